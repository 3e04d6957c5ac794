//! The built-in problems.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};

use super::kit::rules::problem;
use super::{Problem, abc184, battlesalvo, battleship, ships};
use crate::text;

pub fn built_in() -> &'static [Arc<dyn Problem>] {
    static PROBLEMS: LazyLock<Vec<Arc<dyn Problem>>> = LazyLock::new(|| {
        vec![
            problem(ships::SHIPS),
            problem(ships::SHIPS_CA),
            problem(ships::SHIPS_EN),
            problem(abc184::a::Determinant),
            problem(abc184::b::Quizzes),
            problem(abc184::c::SuperRyuma),
            problem(abc184::d::Coins),
            problem(abc184::e::ThirdAvenue),
            problem(abc184::f::Contest),
            problem(battleship::Battleship),
            problem(battlesalvo::BattleSalvo),
        ]
    });
    &PROBLEMS
}

/// The problem that is meant when nothing names one.
pub fn default_problem() -> Arc<dyn Problem> {
    built_in()[0].clone()
}

pub fn named(name: &str) -> Result<Arc<dyn Problem>> {
    let found = built_in().iter().find(|problem| problem.about().name.eq_ignore_ascii_case(name));
    found.cloned().ok_or_else(|| {
        let names = text::list(built_in().iter().map(|problem| &problem.about().name));
        anyhow!("`{name}` is neither a built-in problem nor a folder; the built-in problems are {names}")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::{Kind, Rng, Sizes};

    fn small_input(problem: &dyn Problem, seed: u64) -> Vec<u8> {
        let kind = Kind::Random { size: 1 + (seed % 30) as u32 };
        let make = |attempt| problem.generate(kind, &Sizes::default(), &mut Rng::new(seed, attempt)).unwrap();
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
        fn generated_inputs_are_valid_and_tidy(problem in 0..built_in().len(), seed: u64) {
            let problem = &built_in()[problem];
            let valid = problem.validate(&small_input(&**problem, seed)).unwrap();
            prop_assert!(valid.warnings.is_empty() && valid.tidied.is_none());
        }

        #[test]
        fn a_damaged_input_is_refused_with_its_place_or_wholly_usable(
            problem in 0..built_in().len(), seed: u64, edits in edits(),
        ) {
            let problem = &built_in()[problem];
            let mut input = small_input(&**problem, seed);
            for (at, removed, inserted) in edits {
                let at = at.index(input.len() + 1);
                input.splice(at..input.len().min(at + removed), inserted);
            }
            match problem.validate(&input) {
                Err(error) => prop_assert!(error.downcast::<crate::problem::Flaw>().unwrap().place.is_some()),
                Ok(valid) => {
                    let tidy = valid.tidied.unwrap_or(input.clone());
                    prop_assert_eq!(problem.answer(&input).unwrap(), problem.answer(&tidy).unwrap());
                    problem.draw(&input, Some(1 + seed as usize % 9));
                    prop_assert!(problem.smaller(&input).take(20).all(|smaller| smaller.input != tidy));
                }
            }
        }
    }
}
