//! Computes the marks of a class, and adds the doubts about them. A doubt is a reason for the
//! teacher to look at a mark before publishing it.
//!
//! Some doubts are stored with the results. The doubts in this file depend on the marks or on the
//! rest of the class, so they are found again each time.

use std::collections::{BTreeSet, HashMap};

use super::added_languages::ProvenCommands;
use super::broken_cases::BrokenCases;
use super::disputes::Votes;
use super::unpassed_tests::UnpassedTests;
use crate::marks::Mark;
use crate::results::{Doubt, DoubtKind, MarkedProblem, MarkedResults, ProblemResult, Results};
use crate::text;
use crate::verdict::Verdict;

// A doubt's message is addressed to the teacher, and has no subject. The students whom it is about
// are the subject, as in "[these students] lost marks to spacing".
const SPACING_MESSAGE: &str = "\
    lost marks to spacing or letter case alone (PE). \
    --pe-credit 1 forgives that, and a fraction forgives part.";
const EDITION_MESSAGE: &str = "\
    lost marks for solving ANOTHER EDITION of the problem. \
    --any-edition marks each in the edition that it was written for.";
const OUTDATED_OVERRIDE_MESSAGE: &str = "\
    kept your own mark, though the computed one has changed since you gave it. \
    `report --overrides` confirms or replaces it.";

/// Returns the results with their marks and all their doubts.
pub fn mark_with_doubts(results: &Results) -> MarkedResults<'_> {
    let evidence = ClassEvidence::gather(results);
    let mut marked = MarkedResults::without_doubts(results);
    for row in &mut marked.rows {
        for problem in &mut row.problems {
            let is_checked = row.mark.is_checked() || problem.mark.is_checked();
            for doubt in doubts_about_problem(problem, &evidence) {
                // A check is about the computed mark, so it cannot vouch for the teacher's numbers.
                if is_checked && doubt.kind != DoubtKind::Override {
                    problem.checked_doubts.push(doubt);
                } else {
                    problem.doubts.push(doubt);
                }
            }

            // The student's row repeats the open doubts, which are those that the teacher has not
            // settled by giving a score. The prefix is like `(on ex1) `, and is empty if the
            // assignment has only one problem.
            let prefix = problem.terms.label.name_between("(on ", ") ");
            for doubt in problem.open_doubts() {
                row.doubts.push(Doubt {
                    kind: doubt.kind,
                    message: format!("{prefix}{}", doubt.message),
                });
            }
        }
        if let Some(doubt) = doubt_about_override(&row.mark) {
            row.doubts.push(doubt);
        }
    }
    marked
}

fn doubts_about_problem(problem: &MarkedProblem, evidence: &ClassEvidence) -> Vec<Doubt> {
    let mark = &problem.mark;
    let mut doubts = problem.result.doubts.clone();
    if let Some(doubt) = doubt_about_override(mark) {
        doubts.push(doubt);
    }
    let has_lost_marks = mark
        .computed_score
        .is_some_and(|score| score < mark.max_score);
    if has_lost_marks {
        doubts.extend(evidence.doubts_about_lost_marks(problem));
    }
    doubts
}

/// An override is a mark that the teacher gave by hand. It is in doubt if the maximum mark or the
/// computed mark has changed since the teacher gave it.
fn doubt_about_override(mark: &Mark) -> Option<Doubt> {
    let message = if let Some(teacher_override) = &mark.teacher_override
        && let Some(earlier_max_score) = teacher_override.earlier_max_score
    {
        // For example, the teacher wrote 8 when marks were out of 10, and that same 8 now counts
        // out of 100. The teacher might have forgotten to convert it.
        format!(
            "got your own numbers out of {}, and they were first given out of {}. \
             `report --overrides` confirms or replaces them.",
            text::format_number(mark.max_score),
            text::format_number(earlier_max_score)
        )
    } else if mark.has_changed_since_override() {
        OUTDATED_OVERRIDE_MESSAGE.to_owned()
    } else {
        return None;
    };
    Some(Doubt {
        kind: DoubtKind::Override,
        message,
    })
}

/// What the results of the whole class show.
struct ClassEvidence<'a> {
    /// For each case, how many programs printed each output. If many agree on an output that is not
    /// the teacher's answer, that answer is *disputed*, since it might be wrong.
    votes: Votes<'a>,
    proven_commands: ProvenCommands<'a>,
    broken_cases: BrokenCases<'a>,
    unpassed_tests: UnpassedTests<'a>,
    /// For each missing header, module or file, the ids of the students who failed for lack of it.
    students_by_missing_dependency: HashMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> ClassEvidence<'a> {
    fn gather(results: &'a Results) -> Self {
        let mut students_by_missing_dependency: HashMap<&str, BTreeSet<&str>> = HashMap::new();
        for row in &results.rows {
            for result in &row.problems {
                if let Some(dependency) = &result.missing_dependency {
                    let students = students_by_missing_dependency
                        .entry(dependency)
                        .or_default();
                    students.insert(&row.owner.id);
                }
            }
        }
        Self {
            votes: Votes::count(results),
            proven_commands: ProvenCommands::gather(results),
            broken_cases: BrokenCases::find(results),
            unpassed_tests: UnpassedTests::find(results),
            students_by_missing_dependency,
        }
    }

    fn doubts_about_lost_marks(&self, problem: &MarkedProblem) -> Vec<Doubt> {
        let result = problem.result;
        let mut doubts = self.votes.disputed_answers(result);
        doubts.extend(self.broken_cases.doubt_about(result));
        doubts.extend(self.unpassed_tests.doubt_about(problem));
        // A teacher who gives any credit for spacing has already decided what it costs.
        let has_credit_for_spacing = problem.terms.weighting.pe_credit > 0.0;
        if fails_only_on_spacing(result) && !has_credit_for_spacing {
            doubts.push(Doubt {
                kind: DoubtKind::Spacing,
                message: SPACING_MESSAGE.to_owned(),
            });
        }

        // A problem can be published in several editions, such as translations, whose outputs
        // differ.
        let solves_another_edition = result.explanation.other_edition.is_some();
        if solves_another_edition {
            doubts.push(Doubt {
                kind: DoubtKind::Edition,
                message: EDITION_MESSAGE.to_owned(),
            });
        }

        // A command that does not work explains a missing module too, so one doubt is enough.
        let command_doubt = self.proven_commands.doubt_about(result, problem.terms);
        doubts.extend(command_doubt.or_else(|| self.doubt_about_dependency(result)));
        doubts
    }

    /// If several students lack the same module, the fault might lie with the grading machine.
    fn doubt_about_dependency(&self, result: &ProblemResult) -> Option<Doubt> {
        let dependency = result.missing_dependency.as_deref()?;
        if self.students_by_missing_dependency[dependency].len() == 1 {
            return None;
        }
        let message = format!(
            "failed for lack of {dependency}. If the course provides it, make it available and \
             grade again."
        );
        Some(Doubt {
            kind: DoubtKind::SharedCause,
            message,
        })
    }
}

/// A presentation error (PE) is an output that is wrong only in spacing or letter case.
fn fails_only_on_spacing(result: &ProblemResult) -> bool {
    let all_content_is_right = result
        .cases
        .iter()
        .all(|case| case.verdict.has_right_content());
    all_content_is_right && result.count_verdict(Verdict::Pe) > 0
}

#[cfg(test)]
mod tests {
    //! `graded` makes results from rows such as `"s01 PE AC"`: an id and the verdicts of two cases.
    //! AC is accepted, PE a presentation error, WA a wrong answer, and RE a runtime error.
    //! `pe_credit` is the share of its marks that a case with a presentation error earns.

    use super::*;
    use crate::results::examples::graded;

    /// The kinds of each student's doubts, joined into one string. `""` means that there are none.
    fn doubt_kinds(results: &Results) -> Vec<String> {
        let mut kinds_by_row = Vec::new();
        for row in mark_with_doubts(results).rows {
            let kinds = row.doubts.iter().map(|doubt| doubt.kind.to_string());
            kinds_by_row.push(kinds.collect());
        }
        kinds_by_row
    }

    #[test]
    fn a_missing_module_is_a_doubt_only_if_several_students_lack_it() {
        let mut results = graded(&["s01 RE RE", "s02 RE RE", "s03 RE RE"]);
        for (row, dependency) in results.rows.iter_mut().zip(["numpy", "numpy", "scipy"]) {
            row.problems[0].missing_dependency = Some(dependency.to_owned());
        }
        assert_eq!(doubt_kinds(&results), ["shared-cause", "shared-cause", ""]);

        // Full credit for spacing has no bearing on this doubt.
        results.terms.problems[0].weighting.pe_credit = 1.0;
        assert_eq!(doubt_kinds(&results), ["shared-cause", "shared-cause", ""]);
    }

    #[test]
    fn spacing_is_a_doubt_only_if_nothing_else_is_wrong() {
        let results = graded(&["s01 PE AC", "s02 PE WA"]);
        assert_eq!(doubt_kinds(&results), ["spacing", ""]);
    }

    #[test]
    fn spacing_is_no_doubt_once_it_has_any_credit() {
        let mut results = graded(&["s01 PE AC", "s02 PE WA"]);
        results.terms.problems[0].weighting.pe_credit = 0.8;
        assert_eq!(doubt_kinds(&results), ["", ""]);
    }
}
