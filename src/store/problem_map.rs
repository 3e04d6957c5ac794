//! Matches the problems of an earlier grading with those of a later one, since the teacher may have
//! renamed, added or removed some in between. It then converts the students' earlier rows, and the
//! overrides, which are the marks that the teacher gave by hand.
//!
//! A `Basis` is what a result depends on besides the program: the cases, limits and settings. A
//! result is stale if it was run on another basis than the present one.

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
                // A submission without files has the same result on every problem, even a new one.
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

    /// The name under which to keep the override for a problem that the two gradings do not share.
    /// An override applies to the later problem of that name, if there is one.
    fn name_for_unmatched_override(&self, name: &str) -> String {
        let Some(problem_with_name) = self.later.problem_named(name) else {
            // The override waits under its name, in case the problem comes back.
            return name.to_owned();
        };

        let replaces_earlier_problem = self.earlier.problem_named(name).is_some();
        let had_another_name = self
            .pairs()
            .iter()
            .any(|pair| pair.later.label == problem_with_name.label);
        if replaces_earlier_problem || had_another_name {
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
        // This hash of the build settings was added in a recent release.
        basis.conditions.recipe_hash = present.recipe_hash.clone();
    }
    basis
}

/// Compares the hashes that cover the languages' commands, the teacher's files and the rules.
fn has_same_build_settings(earlier: &Conditions, later: &Conditions) -> bool {
    earlier.languages_hash == later.languages_hash
        && earlier.coursework_hash == later.coursework_hash
        && earlier.recipe_hash == later.recipe_hash
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::ProblemLabel;
    use crate::results::examples::terms_with_cases;

    /// An assignment of several problems with one case each, which are written as `name:input`.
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

    /// The names under which an override for `ex2` is kept, when `ex1:a ex2:b ex3:c` becomes the
    /// described assignment.
    fn names_of_override_for_ex2(later_description: &str) -> Vec<String> {
        let earlier = assignment("ex1:a ex2:b ex3:c");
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
        assert_eq!(names_of_override_for_ex2("ex1:a ex2:c"), ["ex2 (removed)"]);
    }
}
