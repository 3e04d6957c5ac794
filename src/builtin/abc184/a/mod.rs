//! A: the determinant of a 2 x 2 matrix.

use std::io::{self, Write};

use super::{TwoPairs, prints};
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{Recipe, Rules, samples};
use crate::problem::shrinking::each_toward;
use crate::problem::{Flaw, Imitation, Problem, Rng, Sizes};

const MOST: i64 = 100;

#[derive(Clone, Copy)]
pub struct Determinant;

fn determinant([a, b, c, d]: [i64; 4]) -> i64 {
    a * d - b * c
}

pub fn problem() -> Problem {
    super::task(
        Determinant,
        'a',
        "Determinant",
        include_str!("statement.md"),
        samples!(1, 2, 3),
    )
}

impl Rules for Determinant {
    type Input = TwoPairs;
    type Fault = fn([i64; 4]) -> i64;

    const MISTAKES: &[(&str, &str, &[Self::Fault])] = &[
        (
            "wrong-sign",
            "Check which product is subtracted from which.",
            &[|matrix| -determinant(matrix), |[a, b, c, d]| a * d + b * c],
        ),
        (
            "wrong-pairs",
            "Check which entries are multiplied together, and the order in which you read them.",
            &[|[a, b, c, d]| a * b - c * d, |[a, b, c, d]| a * c - b * d],
        ),
        (
            "never-negative",
            "A determinant can be negative, and so can the entries.",
            &[
                |matrix| determinant(matrix).abs(),
                |matrix| determinant(matrix.map(i64::abs)),
                |matrix| i64::from(determinant(matrix) as u32),
            ],
        ),
        (
            "overflow",
            "Work out the largest possible answer, and check that your type holds it.",
            &[|matrix| i64::from(determinant(matrix) as i8)],
        ),
    ];

    fn parse(&self, reader: &mut Reader) -> Result<TwoPairs, Flaw> {
        TwoPairs::parse(reader, ["a", "b", "c", "d"], -MOST..=MOST)
    }

    fn solve(&self, input: &TwoPairs, answer: &mut dyn Write) -> io::Result<()> {
        writeln!(answer, "{}", determinant(input.0))
    }

    fn recipes(&self) -> Vec<Recipe<TwoPairs>> {
        vec![
            Recipe::new("largest-answer", |_| TwoPairs([MOST, -MOST, MOST, MOST])),
            Recipe::new("smallest-answer", |_| TwoPairs([-MOST, MOST, MOST, MOST])),
            Recipe::new("all-zero", |_| TwoPairs([0; 4])),
            Recipe::new("all-negative", |rng| {
                TwoPairs([(); 4].map(|()| rng.signed(-MOST..=-1)))
            }),
            Recipe::new("rows-in-proportion", |rng| {
                let [a, b, factor] = [(); 3].map(|()| rng.signed(-10..=10));
                TwoPairs([a, b, a * factor, b * factor])
            }),
        ]
    }

    fn random(&self, size: u32, _: &Sizes, rng: &mut Rng) -> Option<TwoPairs> {
        let reach = MOST.min(i64::from(size) + 2);
        Some(TwoPairs([(); 4].map(|()| rng.signed(-reach..=reach))))
    }

    fn boundaries(&self, input: &TwoPairs) -> Vec<(&'static str, bool)> {
        vec![
            (
                "the largest answer",
                determinant(input.0) == 2 * MOST * MOST,
            ),
            (
                "the smallest answer",
                determinant(input.0) == -2 * MOST * MOST,
            ),
            ("an answer of 0", determinant(input.0) == 0),
        ]
    }

    fn imitate(&self, faults: &[Self::Fault], input: &TwoPairs) -> Imitation {
        if let [fault] = faults {
            prints(fault(input.0))
        } else {
            Imitation::Unknown
        }
    }

    fn smaller(&self, input: TwoPairs) -> impl Iterator<Item = TwoPairs> {
        each_toward(input.0, 0).map(TwoPairs)
    }
}
