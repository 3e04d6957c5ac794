//! The list of built-in problems, and how to find one by name.

use anyhow::{Result, bail};

use super::battlesalvo::{self, Transport};
use super::{abc184, battleship, ships};
use crate::problem::Problem;
use crate::text;

/// Every built-in problem. `transport` says how a BattleSalvo player talks to its referee.
pub fn all_problems(transport: Transport) -> Vec<Problem> {
    vec![
        ships::SHIPS.problem(),
        // These two are the same exercise with other formats of input and output.
        ships::SHIPS_CA.problem(),
        ships::SHIPS_EN.problem(),
        // These six are the problems of AtCoder Beginner Contest 184.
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

/// The problem to use when the teacher names none.
pub fn default_problem() -> Problem {
    ships::SHIPS.problem()
}

pub fn has_problem_named(name: &str) -> bool {
    // The transport is a setting for games. It has no effect on whether the name is known.
    problem_named(name, Transport::default()).is_ok()
}

/// Finds the built-in problem with this name, in any letter case.
pub fn problem_named(name: &str, transport: Transport) -> Result<Problem> {
    let problems = all_problems(transport);
    for problem in &problems {
        if problem.display_name().eq_ignore_ascii_case(name) {
            return Ok(problem.clone());
        }
    }

    // The teacher could also have named a problem's folder, so the message mentions both.
    let names = text::list(problems.iter().map(Problem::display_name));
    bail!("`{name}` is neither a built-in problem nor a folder; the built-in problems are {names}")
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::problem::{CaseKind, Flaw, Invocation, Rng, SizeBounds};

    static PROBLEMS: LazyLock<Vec<Problem>> = LazyLock::new(|| all_problems(Transport::Tcp));

    /// The size of a random case goes from 1 to 100. The tests go up to this size, to be quick.
    const MAX_SMALL_SIZE: u64 = 30;

    fn small_input(problem: &Problem, seed: u64) -> Vec<u8> {
        let generator = problem.generator.as_ref().unwrap();
        let size = 1 + (seed % MAX_SMALL_SIZE) as u32;
        let kind = CaseKind::Random { size };

        // A generator may fail to make an input. Each new attempt gets other random numbers.
        let mut attempt = 0;
        loop {
            let mut rng = Rng::new(seed, attempt);
            if let Some(input) = generator
                .generate(kind, &SizeBounds::default(), &mut rng)
                .unwrap()
            {
                return input.stdin;
            }
            attempt += 1;
        }
    }

    /// Damage to an input: a few bytes at some position are replaced with other bytes.
    #[derive(Debug)]
    struct Edit {
        position: Index,
        removed_length: usize,
        inserted: Vec<u8>,
    }

    impl Edit {
        fn apply(self, input: &mut Vec<u8>) {
            let start = self.position.index(input.len() + 1);
            let end = input.len().min(start + self.removed_length);
            input.splice(start..end, self.inserted);
        }
    }

    fn random_edits() -> impl Strategy<Value = Vec<Edit>> {
        let arbitrary_bytes = prop::collection::vec(any::<u8>(), 0..3);
        // This matches a few characters that inputs use (`S.\n`), a long number (`9081726354`), or
        // a no-break space.
        let plausible_text = "[ \n.SVTGa-z0-9#+-]{0,4}|[0-9]{5,25}|\u{A0}";
        let insertion = prop_oneof![arbitrary_bytes, plausible_text.prop_map(String::into_bytes)];

        let removed_lengths = 0..6usize;
        let edit = (any::<Index>(), removed_lengths, insertion).prop_map(
            |(position, removed_length, inserted)| Edit {
                position,
                removed_length,
                inserted,
            },
        );
        let edit_counts = 1..4;
        prop::collection::vec(edit, edit_counts)
    }

    /// Checks that a valid input can be solved, drawn and shrunk. `tidy_input` is the same input
    /// with standard spacing. `answer_line` is any line of the answer, and chooses the moment that
    /// the picture shows.
    fn assert_usable(problem: &Problem, input: &[u8], tidy_input: &[u8], answer_line: usize) {
        let answer = problem.answer(&Invocation::from(input.to_vec())).unwrap();
        let tidy_answer = problem
            .answer(&Invocation::from(tidy_input.to_vec()))
            .unwrap();
        assert_eq!(answer, tidy_answer);

        if let Some(illustrator) = &problem.illustrator {
            let arbitrary_column = 2;
            let picture = illustrator.draw(input, Some((answer_line, arbitrary_column)));
            assert!(picture.is_some());
        }

        let shrinker = problem.shrinker.as_ref().unwrap();
        // A shrinker that offered the same input again would make no progress.
        let inputs_to_check = 20;
        let invocation = Invocation::from(input.to_vec());
        for simpler in shrinker.simpler_inputs(&invocation).take(inputs_to_check) {
            assert_ne!(simpler.input.stdin, tidy_input);
        }
    }

    #[test]
    fn every_named_case_of_every_generator_version_has_a_title() {
        for problem in PROBLEMS.iter() {
            for generator in problem.earlier_generators.iter().chain(&problem.generator) {
                for name in generator.named_cases() {
                    let title = problem.title_of_generated_case(&format!("001-{name}"));
                    assert!(title.is_some(), "{}: {name}", problem.display_name());
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn generated_inputs_are_valid_and_tidy(problem_index in 0..PROBLEMS.len(), seed: u64) {
            let problem = &PROBLEMS[problem_index];

            let valid = problem.validate(&small_input(problem, seed).into()).unwrap();

            prop_assert!(valid.warnings.is_empty());
            // A tidied copy is made only of an input whose spacing is not standard.
            prop_assert!(valid.tidied_input.is_none());
        }

        #[test]
        fn a_damaged_input_is_either_usable_or_refused_with_a_line_and_column(
            problem_index in 0..PROBLEMS.len(),
            seed: u64,
            edits in random_edits(),
            answer_line in 1..=9usize,
        ) {
            let problem = &PROBLEMS[problem_index];
            let mut input = small_input(problem, seed);
            for edit in edits {
                edit.apply(&mut input);
            }

            match problem.validate(&input.clone().into()) {
                Err(error) => {
                    let flaw = error.downcast::<Flaw>().unwrap();
                    prop_assert!(flaw.line_and_column.is_some());
                }
                Ok(valid) => {
                    let tidy_input = valid.tidied_input.unwrap_or(input.clone());
                    assert_usable(problem, &input, &tidy_input, answer_line);
                }
            }
        }
    }
}
