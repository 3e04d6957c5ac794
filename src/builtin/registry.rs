//! The built-in problems.

use anyhow::{Result, anyhow};

use super::battlesalvo::{self, Transport};
use super::{abc184, battleship, ships};
use crate::problem::Problem;
use crate::text;

pub fn all(transport: Transport) -> Vec<Problem> {
    vec![
        ships::SHIPS.problem(),
        ships::SHIPS_CA.problem(),
        ships::SHIPS_EN.problem(),
        abc184::a::problem(),
        abc184::b::problem(),
        abc184::c::problem(),
        abc184::d::problem(),
        abc184::e::problem(),
        abc184::f::problem(),
        battleship::problem(),
        battlesalvo::problem(transport),
    ]
}

/// The problem that is meant when nothing names one.
pub fn default_problem() -> Problem {
    ships::SHIPS.problem()
}

pub fn named(name: &str, transport: Transport) -> Result<Problem> {
    let problems = all(transport);
    problems.iter().find(|problem| problem.label().eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
        let names = text::list(problems.iter().map(Problem::label));
        anyhow!("`{name}` is neither a built-in problem nor a folder; the built-in problems are {names}")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::{CaseKind, Rng, Sizes};

    static PROBLEMS: std::sync::LazyLock<Vec<Problem>> =
        std::sync::LazyLock::new(|| all(Transport::Tcp));

    fn small_input(problem: &Problem, seed: u64) -> Vec<u8> {
        let kind = CaseKind::Random {
            size: 1 + (seed % 30) as u32,
        };
        let make = |attempt| {
            problem
                .generator
                .as_ref()
                .unwrap()
                .generate(kind, &Sizes::default(), &mut Rng::new(seed, attempt))
                .unwrap()
        };
        (0..).find_map(make).unwrap()
    }

    fn edits() -> impl Strategy<Value = Vec<(prop::sample::Index, usize, Vec<u8>)>> {
        let word = prop_oneof![
            prop::collection::vec(any::<u8>(), 0..3),
            "[ \n.SVTGa-z0-9#+-]{0,4}|[0-9]{5,25}|\u{A0}".prop_map(String::into_bytes),
        ];
        prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, word), 1..4)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn generated_inputs_are_valid_and_tidy(problem in 0..PROBLEMS.len(), seed: u64) {
            let problem = &PROBLEMS[problem];
            let valid = problem.validate(&small_input(problem, seed)).unwrap();
            prop_assert!(valid.warnings.is_empty() && valid.tidied.is_none());
        }

        #[test]
        fn a_damaged_input_is_refused_with_its_place_or_wholly_usable(
            problem in 0..PROBLEMS.len(), seed: u64, edits in edits(),
        ) {
            let problem = &PROBLEMS[problem];
            let mut input = small_input(problem, seed);
            for (at, removed, inserted) in edits {
                let at = at.index(input.len() + 1);
                input.splice(at..input.len().min(at + removed), inserted);
            }
            match problem.validate(&input) {
                Err(error) => prop_assert!(error.downcast::<crate::problem::Flaw>().unwrap().place.is_some()),
                Ok(valid) => {
                    let tidy = valid.tidied.unwrap_or(input.clone());
                    let answer = |input: &Vec<u8>| problem.answer(&input.clone().into()).unwrap();
                    prop_assert_eq!(answer(&input), answer(&tidy));
                    if let Some(illustrator) = &problem.illustrator {
                        prop_assert!(illustrator.draw(&input, Some((1 + seed as usize % 9, 2))).is_some());
                    }
                    let shrinker = problem.shrinker.as_ref().unwrap();
                    prop_assert!(shrinker.smaller(&input).take(20).all(|smaller| smaller.input != tidy));
                }
            }
        }
    }
}
