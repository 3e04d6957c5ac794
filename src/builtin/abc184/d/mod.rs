//! D: the expected draws until one colour has 100 coins.

use std::fmt;
use std::io::{self, Write};

use super::prints;
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{Recipe, Rules, find_fault, samples};
use crate::compare::Comparison;
use crate::problem::shrinking::each_toward;
use crate::problem::{Flaw, Imitation, Judging, Problem, Rng, Sizes};

const GOAL: usize = 100;

#[derive(Clone, Copy)]
pub struct Coins;

#[derive(Clone, Copy)]
pub struct Bag([usize; 3]);

impl fmt::Display for Bag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {} {}", self.0[0], self.0[1], self.0[2])
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Decimals(usize),
    /// What C++ streams print by default.
    SixDigits,
    EqualChances,
    Goal(usize),
    NoMemory,
}

/// Works back from the goal, keeping one layer of the table.
fn expected_draws(Bag([gold, silver, bronze]): Bag, goal: usize, equal_chances: bool) -> f64 {
    let mut draws = vec![vec![0.0; goal + 1]; goal + 1];
    for a in (gold..goal).rev() {
        for b in (silver..goal).rev() {
            for c in (bronze..goal).rev() {
                let [x, y, z] = if equal_chances {
                    [1.0; 3]
                } else {
                    [a, b, c].map(|count| count as f64)
                };
                draws[b][c] = 1.0
                    + (x * draws[b][c] + y * draws[b + 1][c] + z * draws[b][c + 1]) / (x + y + z);
            }
        }
    }
    draws[silver][bronze]
}

fn bag(ranges: [std::ops::RangeInclusive<usize>; 3], rng: &mut Rng) -> Bag {
    let mut counts = ranges.map(|range| rng.between(range));
    rng.shuffle(&mut counts);
    Bag(counts)
}

pub fn problem() -> Problem {
    let comparison = Comparison::Tokens {
        tolerance: Some(1e-6),
    };
    let task = super::task(
        Coins,
        'd',
        "increment of coins",
        include_str!("statement.md"),
        samples!(1, 2, 3, 4),
    );
    Problem {
        judging: Judging::Compare(comparison.clone()),
        comparison,
        ..task
    }
}

impl Rules for Coins {
    type Input = Bag;
    type Fault = Fault;

    const MISTAKES: &[(&str, &str, &[Fault])] = &[
        (
            "too-few-digits",
            "Your value is right but rounded. Compare the digits that you print with the allowed error.",
            &[Fault::SixDigits, Fault::Decimals(2), Fault::Decimals(4)],
        ),
        (
            "colours-equally-likely",
            "It is a coin that is drawn at random, not a colour.",
            &[Fault::EqualChances],
        ),
        (
            "goal-off-by-one",
            "Check at how many coins the drawing stops.",
            &[Fault::Goal(GOAL - 1), Fault::Goal(GOAL + 1)],
        ),
        (
            "repeats-work",
            "Many orders of draws lead to the same bag. Count how often you solve each.",
            &[Fault::NoMemory],
        ),
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Bag, Flaw> {
        let mut count = |name| reader.integer(name, 0..=GOAL - 1);
        match [count("A")?, count("B")?, count("C")?] {
            [0, 0, 0] => Err(reader.flaw(0, "the bag must hold at least one coin")),
            counts => Ok(Bag(counts)),
        }
    }

    fn solve(&self, bag: &Bag, answer: &mut dyn Write) -> io::Result<()> {
        writeln!(answer, "{:.9}", expected_draws(*bag, GOAL, false))
    }

    fn recipes(&self) -> Vec<Recipe<Bag>> {
        vec![
            Recipe::new("one-coin-of-each", |_| Bag([1; 3])),
            Recipe::new("one-coin", |_| Bag([1, 0, 0])),
            Recipe::new("one-colour", |rng| bag([2..=98, 0..=0, 0..=0], rng)),
            Recipe::new("two-colours", |rng| bag([1..=98, 1..=98, 0..=0], rng)),
            Recipe::new("one-draw-from-the-goal", |rng| {
                bag([99..=99, 1..=50, 1..=50], rng)
            }),
        ]
    }

    fn random(&self, size: u32, _: &Sizes, rng: &mut Rng) -> Option<Bag> {
        let fewest = 96usize.saturating_sub(size as usize).max(1);
        Some(bag([fewest..=98, fewest..=98, fewest..=fewest + 3], rng))
    }

    fn boundaries(&self, Bag(counts): &Bag) -> Vec<(&'static str, bool)> {
        vec![
            ("a single coin", counts.iter().sum::<usize>() == 1),
            (
                "one colour missing",
                counts.iter().filter(|&&count| count == 0).count() == 1,
            ),
            ("the most states", *counts == [1; 3]),
            ("99 of each colour", *counts == [GOAL - 1; 3]),
        ]
    }

    fn imitate(&self, faults: &[Fault], bag: &Bag) -> Imitation {
        if faults.contains(&Fault::NoMemory) {
            let mut counts = bag.0;
            counts.sort_unstable();
            // Two colours that are each 20 short give over 10^11 orders of draws.
            return if counts[1] > 0 && counts[2] <= GOAL - 20 {
                Imitation::TooSlow
            } else {
                Imitation::Unknown
            };
        }
        let goal = find_fault!(faults, Fault::Goal(goal) => goal);
        let draws = expected_draws(
            *bag,
            goal.unwrap_or(GOAL),
            faults.contains(&Fault::EqualChances),
        );
        prints(match faults.first() {
            Some(Fault::Decimals(decimals)) => format!("{draws:.decimals$}"),
            Some(Fault::SixDigits) => {
                let decimals = 6 - format!("{}", draws as u64).len();
                format!("{draws:.decimals$}")
                    .trim_end_matches('0')
                    .trim_end_matches('.')
                    .to_owned()
            }
            _ => format!("{draws:.9}"),
        })
    }

    /// A fuller bag is a simpler one: fewer draws are left.
    fn smaller(&self, bag: Bag) -> impl Iterator<Item = Bag> {
        each_toward(bag.0.map(|count| count as i64), GOAL as i64 - 1)
            .map(|counts| Bag(counts.map(|count| count as usize)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn by_every_order(counts: [usize; 3]) -> f64 {
        let after = |colour: usize| {
            by_every_order(std::array::from_fn(|at| {
                counts[at] + usize::from(at == colour)
            }))
        };
        let drawn = (0..3)
            .filter(|&colour| counts[colour] > 0)
            .map(|colour| counts[colour] as f64 * after(colour));
        if counts.contains(&GOAL) {
            0.0
        } else {
            1.0 + drawn.sum::<f64>() / counts.iter().sum::<usize>() as f64
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_table_agrees_with_trying_every_order(a in 96..GOAL, b in 96..GOAL, c in prop_oneof![0..1usize, 96..GOAL]) {
            prop_assert!((expected_draws(Bag([a, c, b]), GOAL, false) - by_every_order([a, c, b])).abs() < 1e-9);
        }
    }
}
