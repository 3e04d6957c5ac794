//! Matches the problems of an earlier grading with those of a later one, since the teacher may have
//! renamed, added or removed some in between. It then converts the students' earlier rows, and the
//! overrides, which are the marks that the teacher gave by hand.
//!
//! A grading's `Terms` are its problems, cases and settings. A problem's `Basis` is what a result
//! depends on besides the program: the cases, and the `Conditions` such as limits. A result is
//! stale if it was run on another basis than the present one.

use std::collections::BTreeMap;

use super::same_assignment::is_another_problem;
use crate::marks::Override;
use crate::results::{Basis, Conditions, ProblemResult, ProblemTerms, Row, Terms};
use crate::verdict::Verdict;

/// The tests of whether two problems are the same, with the surest first. Equal cases count for
/// more than an equal name, since problems get renumbered.
const SAMENESS_TESTS: [fn(&ProblemTerms, &ProblemTerms) -> bool; 3] = [
    has_same_name_and_cases,
    has_same_cases,
    has_same_name_and_task,
];

pub struct ProblemMap<'a> {
    earlier: &'a Terms,
    later: &'a Terms,
    /// For each later problem, its index among the earlier problems, or `None` if it is new.
    earlier_indices: Vec<Option<usize>>,
}

/// One problem, as it was in the earlier grading and as it is in the later one.
pub struct ProblemPair<'a> {
    pub earlier: &'a ProblemTerms,
    pub later: &'a ProblemTerms,
    pub earlier_index: usize,
    pub later_index: usize,
}

impl<'a> ProblemMap<'a> {
    pub fn new(earlier: &'a Terms, later: &'a Terms) -> Self {
        let mut map = Self {
            earlier,
            later,
            earlier_indices: vec![None; later.problems.len()],
        };
        for is_same in SAMENESS_TESTS {
            for (later_index, problem) in later.problems.iter().enumerate() {
                if map.earlier_indices[later_index].is_some() {
                    continue;
                }
                let earlier_index = map
                    .unmatched_earlier_indices()
                    .find(|&index| is_same(&earlier.problems[index], problem));
                map.earlier_indices[later_index] = earlier_index;
            }
        }
        map
    }

    /// The problems that both gradings have.
    pub fn pairs(&self) -> Vec<ProblemPair<'a>> {
        let mut pairs = Vec::new();
        for (later_index, later) in self.later.problems.iter().enumerate() {
            if let Some(earlier_index) = self.earlier_indices[later_index] {
                pairs.push(ProblemPair {
                    earlier: &self.earlier.problems[earlier_index],
                    later,
                    earlier_index,
                    later_index,
                });
            }
        }
        pairs
    }

    /// The problems that only the earlier grading has.
    pub fn removed_problems(&self) -> Vec<&'a ProblemTerms> {
        self.unmatched_earlier_indices()
            .map(|index| &self.earlier.problems[index])
            .collect()
    }

    fn unmatched_earlier_indices(&self) -> impl Iterator<Item = usize> {
        let all_indices = 0..self.earlier.problems.len();
        all_indices.filter(|&index| !self.earlier_indices.contains(&Some(index)))
    }

    /// Converts an earlier row, so that it has one result for each later problem.
    pub fn convert_row(&self, row: &Row) -> Row {
        let mut results = Vec::new();
        for (&earlier_index, problem) in self.earlier_indices.iter().zip(&self.later.problems) {
            let result = match earlier_index {
                Some(index) => {
                    convert_result(&row.problems[index], &self.earlier.problems[index], problem)
                }
                // The problem is new. A submission without files has the same result on every
                // problem, so the result on its first problem is copied.
                None if row.is_empty => ProblemResult {
                    label: problem.label.clone(),
                    case_count: problem.cases.len(),
                    stale_basis: None,
                    ..row.problems[0].clone()
                },
                None => ProblemResult::added_later(problem),
            };
            results.push(result);
        }
        Row {
            problems: results,
            ..row.clone()
        }
    }

    /// Converts an earlier override, so that it calls the problems by their later names. The
    /// override for a removed problem is kept, in case that problem comes back.
    pub fn convert_override(&self, earlier_override: &Override) -> Override {
        let mut by_later_name = BTreeMap::new();
        let mut unmatched = earlier_override.problems.clone();
        for pair in self.pairs() {
            if let Some(problem_override) = unmatched.remove(pair.earlier.label.as_str()) {
                by_later_name.insert(pair.later.label.as_str().to_owned(), problem_override);
            }
        }
        for (name, problem_override) in unmatched {
            by_later_name.insert(self.name_for_unmatched_override(&name), problem_override);
        }
        Override {
            problems: by_later_name,
            ..earlier_override.clone()
        }
    }

    /// The name under which to keep an override whose problem is not in both gradings.
    ///
    /// The name matters because an override applies to whichever later problem has that name.
    fn name_for_unmatched_override(&self, name: &str) -> String {
        let Some(problem_with_name) = self.later.problem_named(name) else {
            // The override waits under its name, in case the problem comes back.
            return name.to_owned();
        };

        // The later problem with this name is a different problem in two situations. Either the
        // override's problem was in the earlier grading, and did not match it. Or the later problem
        // matched some earlier problem of another name.
        let was_name_in_earlier_grading = self.earlier.problem_named(name).is_some();
        let is_renamed_problem = self
            .pairs()
            .iter()
            .any(|pair| pair.later.label == problem_with_name.label);
        if was_name_in_earlier_grading || is_renamed_problem {
            // A different problem has taken over the name, and must not get the override.
            format!("{name} (removed)")
        } else {
            // The problem was removed in an even earlier grading, and has now come back.
            problem_with_name.label.as_str().to_owned()
        }
    }
}

fn has_same_name(earlier: &ProblemTerms, later: &ProblemTerms) -> bool {
    earlier
        .label
        .as_str()
        .eq_ignore_ascii_case(later.label.as_str())
}

fn has_same_cases(earlier: &ProblemTerms, later: &ProblemTerms) -> bool {
    earlier.basis.cases_hash == later.basis.cases_hash
}

fn has_same_name_and_cases(earlier: &ProblemTerms, later: &ProblemTerms) -> bool {
    has_same_name(earlier, later) && has_same_cases(earlier, later)
}

/// Whether the name is the same, and nothing shows that the teacher has set a different task.
fn has_same_name_and_task(earlier: &ProblemTerms, later: &ProblemTerms) -> bool {
    has_same_name(earlier, later) && !is_another_problem(earlier, later)
}

/// Gives a result the later problem's label. If the basis has changed in a way that could change
/// the result, the result also records the basis that it was really run on.
fn convert_result(
    result: &ProblemResult,
    earlier: &ProblemTerms,
    later: &ProblemTerms,
) -> ProblemResult {
    let basis_of_run = basis_of_run(result, earlier, later);
    let was_run = !result.cases.is_empty();
    let is_stale = if was_run {
        basis_of_run != later.basis
    } else if result.verdict == Verdict::Ce {
        // A compile error depends on how programs are built, and not on the cases or the limits.
        !has_same_build_settings(&basis_of_run.conditions, &later.basis.conditions)
    } else {
        // No setting changes a result such as "not submitted".
        false
    };
    ProblemResult {
        label: later.label.clone(),
        stale_basis: is_stale.then_some(basis_of_run),
        ..result.clone()
    }
}

/// The basis that a result was run on. Whatever an earlier release of fleetgrade did not record is
/// assumed to have been as it is now.
fn basis_of_run(result: &ProblemResult, earlier: &ProblemTerms, later: &ProblemTerms) -> Basis {
    let mut basis = result
        .stale_basis
        .as_ref()
        .unwrap_or(&earlier.basis)
        .clone();
    let present = &later.basis.conditions;

    if earlier.is_from_first_release() {
        // The first release recorded only these three conditions.
        basis.conditions = Conditions {
            time_limit: basis.conditions.time_limit,
            memory_limit: basis.conditions.memory_limit,
            compare: basis.conditions.compare,
            ..present.clone()
        };
    } else if basis.conditions.recipe_hash.is_none() {
        // The recipe hash covers the settings for what is handed in and how it is built. Older
        // releases did not record it.
        basis.conditions.recipe_hash = present.recipe_hash.clone();
    }
    basis
}

/// Whether programs are built in the same way. Between them, these three hashes cover the
/// languages' commands, the files that the teacher adds, and the rules for the source.
fn has_same_build_settings(earlier: &Conditions, later: &Conditions) -> bool {
    earlier.languages_hash == later.languages_hash
        && earlier.coursework_hash == later.coursework_hash
        && earlier.recipe_hash == later.recipe_hash
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::ProblemLabel;
    use crate::results::examples::{graded, terms_with_cases};

    /// Makes an assignment from a description such as `ex1:a ex2:b`. That example has a problem
    /// `ex1` whose only case has the input `a`, and a problem `ex2` whose only case has the input
    /// `b`.
    fn assignment(description: &str) -> Terms {
        let mut terms = Terms::default();
        for word in description.split(' ') {
            let (name, input) = word.split_once(':').unwrap();
            let mut problem = terms_with_cases(input).problems.remove(0);
            problem.label = ProblemLabel::named(name);
            terms.problems.push(problem);
        }
        terms
    }

    /// The earlier assignment is always `ex1:a ex2:b ex3:c`, with an override for `ex2`. Returns
    /// the problem names that the override has after it is converted to the described later
    /// assignment.
    fn names_of_override_for_ex2(later_description: &str) -> Vec<String> {
        names_of_override_for_ex2_between("ex1:a ex2:b ex3:c", later_description)
    }

    fn names_of_override_for_ex2_between(
        earlier_description: &str,
        later_description: &str,
    ) -> Vec<String> {
        let earlier = assignment(earlier_description);
        let later = assignment(later_description);
        let for_ex2 = Override {
            problems: [("ex2".to_owned(), Override::default())].into(),
            ..Override::default()
        };
        let converted = ProblemMap::new(&earlier, &later).convert_override(&for_ex2);
        converted.problems.into_keys().collect()
    }

    #[test]
    fn an_override_stays_with_a_problem_whose_cases_were_corrected() {
        assert_eq!(
            names_of_override_for_ex2("ex1:a Ex2:corrected ex3:c"),
            ["Ex2"]
        );
    }

    #[test]
    fn an_override_follows_a_renumbered_problem() {
        // The problem with the input `b` was `ex2`, and is now `ex3`.
        assert_eq!(
            names_of_override_for_ex2("ex1:a ex2:new ex3:b ex4:c"),
            ["ex3"]
        );
    }

    #[test]
    fn an_override_waits_for_a_removed_problem() {
        assert_eq!(names_of_override_for_ex2("ex1:a ex3:c"), ["ex2"]);
    }

    #[test]
    fn an_override_does_not_pass_to_a_problem_that_takes_over_the_name() {
        // The old `ex2` is gone, and the old `ex3`, with the input `c`, is now called `ex2`.
        assert_eq!(names_of_override_for_ex2("ex1:a ex2:c"), ["ex2 (removed)"]);
    }

    #[test]
    fn a_waiting_override_applies_when_its_problem_comes_back() {
        assert_eq!(
            names_of_override_for_ex2_between("ex1:a", "ex1:a Ex2:b"),
            ["Ex2"]
        );
    }

    #[test]
    fn a_waiting_override_does_not_pass_to_a_problem_that_is_given_its_name() {
        assert_eq!(
            names_of_override_for_ex2_between("ex1:a ex3:c", "ex1:a ex2:c"),
            ["ex2 (removed)"]
        );
    }

    #[test]
    fn the_name_decides_between_problems_with_the_same_cases() {
        assert_eq!(
            names_of_override_for_ex2_between("ex1:a ex2:a", "ex2:a ex1:a"),
            ["ex2"]
        );
    }

    fn accepted() -> ProblemResult {
        graded(&["s01 AC AC"]).rows[0].problems[0].clone()
    }

    fn not_run(verdict: Verdict) -> ProblemResult {
        ProblemResult {
            verdict,
            ..ProblemResult::default()
        }
    }

    fn problem_with_recipe(hash: &str) -> ProblemTerms {
        let mut problem = ProblemTerms::default();
        problem.basis.conditions.recipe_hash = Some(hash.to_owned());
        problem
    }

    fn becomes_stale(result: &ProblemResult, earlier: &ProblemTerms, later: &ProblemTerms) -> bool {
        convert_result(result, earlier, later).stale_basis.is_some()
    }

    #[test]
    fn another_recipe_makes_a_result_stale_unless_nothing_was_submitted() {
        let earlier = problem_with_recipe("old");
        let later = problem_with_recipe("new");
        assert!(becomes_stale(&accepted(), &earlier, &later));
        assert!(becomes_stale(&not_run(Verdict::Ce), &earlier, &later));
        assert!(!becomes_stale(&not_run(Verdict::Ns), &earlier, &later));
    }

    #[test]
    fn other_provided_files_make_a_compile_error_stale() {
        let earlier = ProblemTerms::default();
        let mut later = ProblemTerms::default();
        later.basis.conditions.coursework_hash = Some("new".to_owned());
        assert!(becomes_stale(&not_run(Verdict::Ce), &earlier, &later));
    }

    #[test]
    fn a_recipe_that_was_not_recorded_counts_as_unchanged() {
        let earlier = ProblemTerms::default();
        let later = problem_with_recipe("new");
        assert!(!becomes_stale(&accepted(), &earlier, &later));
    }

    #[test]
    fn a_result_from_the_first_release_is_stale_only_by_what_that_release_recorded() {
        let mut earlier = ProblemTerms::default();
        earlier.weighting.division = None;
        let mut later = ProblemTerms::default();
        later.basis.conditions.judge_hash = Some("checker".to_owned());
        assert!(!becomes_stale(&accepted(), &earlier, &later));

        later.basis.conditions.time_limit = 5.0;
        assert!(becomes_stale(&accepted(), &earlier, &later));
    }
}
