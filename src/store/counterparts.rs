//! Which of an assignment's problems is which, after some were renamed, added or removed.

use std::collections::BTreeMap;

use super::lineage::is_another_problem;
use crate::marks::Override;
use crate::results::{Basis, Conditions, ProblemResult, ProblemTerms, Row, Terms};
use crate::verdict::Verdict;

/// Signs that two problems are one, the surest first. The cases go before the name, since problems get renumbered.
const SIGNS: [fn(&ProblemTerms, &ProblemTerms) -> bool; 3] = [
    |old, new| has_same_name(old, new) && has_same_cases(old, new),
    has_same_cases,
    |old, new| has_same_name(old, new) && !is_another_problem(old, new),
];

pub struct Counterparts<'a> {
    earlier: &'a Terms,
    later: &'a Terms,
    /// For each later problem, the position of the earlier one that it is.
    positions: Vec<Option<usize>>,
}

impl<'a> Counterparts<'a> {
    pub fn between(earlier: &'a Terms, later: &'a Terms) -> Self {
        let mut positions = vec![None; later.problems.len()];
        for sign in SIGNS {
            for (new_position, new) in later.problems.iter().enumerate() {
                let mut free =
                    (0..earlier.problems.len()).filter(|&old| !positions.contains(&Some(old)));
                let found = free.find(|&old| sign(&earlier.problems[old], new));
                positions[new_position] = positions[new_position].or(found);
            }
        }
        Self {
            earlier,
            later,
            positions,
        }
    }

    /// Each problem that both gradings have: as it was, and as it is.
    pub fn pairs(&self) -> Vec<(&'a ProblemTerms, &'a ProblemTerms)> {
        let pair = |(old, new): (&Option<usize>, &'a ProblemTerms)| {
            Some((&self.earlier.problems[(*old)?], new))
        };
        self.positions
            .iter()
            .zip(&self.later.problems)
            .filter_map(pair)
            .collect()
    }

    /// What an earlier and a later row did on each problem that both gradings have.
    pub fn results_in_both<'r>(
        &self,
        earlier: &'r Row,
        later: &'r Row,
    ) -> Vec<(&'r ProblemResult, &'r ProblemResult)> {
        let pair = |(old, new): (&Option<usize>, &'r ProblemResult)| {
            Some((&earlier.problems[(*old)?], new))
        };
        self.positions
            .iter()
            .zip(&later.problems)
            .filter_map(pair)
            .collect()
    }

    pub fn removed(&self) -> Vec<&'a ProblemTerms> {
        let is_gone = |position: &usize| !self.positions.contains(&Some(*position));
        (0..self.earlier.problems.len())
            .filter(is_gone)
            .map(|position| &self.earlier.problems[position])
            .collect()
    }

    /// An earlier row under the later terms. Each result records what it was run on, if that has changed since.
    pub fn carry_row(&self, row: &Row) -> Row {
        let mut results = Vec::new();
        for (position, new) in self.positions.iter().zip(&self.later.problems) {
            results.push(match *position {
                Some(old) => carry_result(&row.problems[old], &self.earlier.problems[old], new),
                None if row.is_empty => ProblemResult {
                    label: new.label.clone(),
                    total: new.cases.len(),
                    ran_under: None,
                    ..row.problems[0].clone()
                },
                None => ProblemResult::added_later(new),
            });
        }
        Row {
            problems: results,
            ..row.clone()
        }
    }

    /// An earlier override, with its problems under their later names. That of a removed problem waits for it.
    pub fn carry_override(&self, decision: &Override) -> Override {
        let mut problems = BTreeMap::new();
        let mut unplaced = decision.problems.clone();
        for (old, new) in self.pairs() {
            if let Some(problem_decision) = unplaced.remove(old.label.as_str()) {
                problems.insert(new.label.as_str().to_owned(), problem_decision);
            }
        }
        for (name, problem_decision) in unplaced {
            problems.insert(self.name_for_unplaced(&name), problem_decision);
        }
        Override {
            problems,
            ..decision.clone()
        }
    }

    /// A problem that comes back gets its override again. One that only takes over the name does not.
    fn name_for_unplaced(&self, name: &str) -> String {
        let Some(namesake) = self.later.problem_named(name) else {
            return name.to_owned();
        };
        let has_taken_it_over = self.earlier.problem_named(name).is_some()
            || self
                .pairs()
                .iter()
                .any(|(_, new)| new.label == namesake.label);
        if has_taken_it_over {
            format!("{name} (removed)")
        } else {
            namesake.label.as_str().to_owned()
        }
    }
}

fn has_same_name(old: &ProblemTerms, new: &ProblemTerms) -> bool {
    old.label.as_str().eq_ignore_ascii_case(new.label.as_str())
}

fn has_same_cases(old: &ProblemTerms, new: &ProblemTerms) -> bool {
    old.basis.cases_hash == new.basis.cases_hash
}

fn carry_result(result: &ProblemResult, old: &ProblemTerms, new: &ProblemTerms) -> ProblemResult {
    let then = completed(
        result.ran_under.as_ref().unwrap_or(&old.basis),
        old,
        &new.basis,
    );
    let is_stale = match result.verdict {
        _ if !result.cases.is_empty() => then != new.basis,
        Verdict::Ce => !builds_alike(&then, &new.basis),
        _ => false,
    };
    ProblemResult {
        label: new.label.clone(),
        ran_under: is_stale.then_some(then),
        ..result.clone()
    }
}

/// What an earlier release did not record is taken to have been as it is now.
fn completed(recorded: &Basis, old: &ProblemTerms, now: &Basis) -> Basis {
    let mut basis = recorded.clone();
    let conditions = &mut basis.conditions;
    if conditions.recipe_hash.is_none() {
        conditions
            .recipe_hash
            .clone_from(&now.conditions.recipe_hash);
    }
    let is_from_first_release = old.weighting.division.is_none();
    if is_from_first_release {
        *conditions = Conditions {
            time_limit: conditions.time_limit,
            memory_limit: conditions.memory_limit,
            compare: conditions.compare.clone(),
            ..now.conditions.clone()
        };
    }
    basis
}

fn builds_alike(then: &Basis, now: &Basis) -> bool {
    let (then, now) = (&then.conditions, &now.conditions);
    then.languages_hash == now.languages_hash
        && then.coursework_hash == now.coursework_hash
        && then.recipe_hash == now.recipe_hash
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::ProblemLabel;
    use crate::results::examples::terms_with_cases;

    /// Problems given as `name:input`.
    fn lab(problems: &str) -> Terms {
        let problem = |word: &str| {
            let (name, input) = word.split_once(':').unwrap();
            ProblemTerms {
                label: ProblemLabel::named(name),
                ..terms_with_cases(input).problems.remove(0)
            }
        };
        Terms {
            problems: problems.split(' ').map(problem).collect(),
            ..Terms::default()
        }
    }

    #[test]
    fn an_override_follows_its_problem_and_never_a_name_alone() {
        let decision = Override {
            problems: [("ex2".to_owned(), Override::default())].into(),
            ..Override::default()
        };
        let earlier = lab("ex1:a ex2:b ex3:c");
        for (later, name) in [
            ("ex1:a Ex2:corrected ex3:c", "Ex2"),
            ("ex1:a ex2:new ex3:b ex4:c", "ex3"),
            ("ex1:a ex3:c", "ex2"),
            ("ex1:a ex2:c", "ex2 (removed)"),
        ] {
            let carried = Counterparts::between(&earlier, &lab(later)).carry_override(&decision);
            assert_eq!(
                carried.problems.keys().collect::<Vec<_>>(),
                [name],
                "{later}"
            );
        }
    }
}
