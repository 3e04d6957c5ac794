//! Problem D of AtCoder Beginner Contest 184: a bag holds coins of three colours, and each draw
//! adds a coin of the colour drawn. Print the expected number of draws until one colour has 100
//! coins.
//!
//! This file reads and generates inputs. It also imitates students' mistakes, which means that it
//! predicts what a program with such a mistake prints. `bag.rs` is the solution.

mod bag;

use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::contest::{Publication, contest_problem, prints_line};
use crate::builtin::common::case_maker::CaseMaker;
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{KnownMistake, Rules, find_fault, include_samples};
use crate::compare::Comparison;
use crate::problem::shrinking::with_one_number_moved;
use crate::problem::{Flaw, Imitation, Judging, Problem, Rng, SizeBounds, TitleTable};
use bag::{Bag, Chances, GOAL};

/// An input has at most this many coins of each colour.
const MAX_COUNT: usize = GOAL - 1;
/// The error that the statement allows in a printed number.
const ALLOWED_ERROR: f64 = 1e-6;

pub fn problem() -> Problem {
    let publication = Publication {
        letter: 'd',
        title: "increment of coins",
        statement: include_str!("statement.md"),
        sample_inputs: include_samples!(1, 2, 3, 4),
    };
    // The answer is not a whole number, so the outputs are compared with a tolerance.
    let comparison = Comparison::Tokens {
        tolerance: Some(ALLOWED_ERROR),
    };
    Problem {
        // `judging` grades the students, and a teacher's settings can change it. `comparison` is
        // used only while cases are generated, and never changes.
        judging: Judging::Compare(comparison.clone()),
        comparison,
        ..contest_problem(CoinRules, publication)
    }
}

/// One exact way in which a student's program is wrong.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// The answer is printed with only this many decimals.
    Decimals(usize),
    /// The answer is printed with six significant digits, as C++ streams do by default.
    SixDigits,
    ColoursEquallyLikely,
    /// The drawing stops at this many coins.
    Goal(usize),
    /// The program recurses without remembering the bags that it has solved.
    NoMemoisation,
}

/// Defines the problem: how its inputs are read, solved, generated and simplified, and which bugs
/// (faults) of students' programs can be imitated.
#[derive(Clone, Copy)]
struct CoinRules;

impl Rules for CoinRules {
    type Input = Bag;
    type Fault = Fault;

    const CASE_TITLES: &TitleTable = &[
        ("one-coin-of-each", "The bag has one coin of each kind"),
        ("one-coin", "The bag has a single coin"),
        ("one-colour", "The bag has one kind of coin"),
        ("two-colours", "The bag has two kinds of coin"),
        ("one-draw-from-the-goal", "One draw may be enough"),
    ];
    const MISTAKES: &[KnownMistake<Fault>] = &[
        KnownMistake {
            name: "too-few-digits",
            advice: "Your value is right but rounded. Compare the digits that you print with the \
                     allowed error.",
            faults: &[Fault::SixDigits, Fault::Decimals(2), Fault::Decimals(4)],
        },
        KnownMistake {
            name: "colours-equally-likely",
            advice: "It is a coin that is drawn at random, not a colour.",
            faults: &[Fault::ColoursEquallyLikely],
        },
        KnownMistake {
            name: "goal-off-by-one",
            advice: "Check at how many coins the drawing stops.",
            faults: &[Fault::Goal(GOAL - 1), Fault::Goal(GOAL + 1)],
        },
        KnownMistake {
            name: "repeats-work",
            advice: "Many orders of draws lead to the same bag. Count how often you solve each.",
            faults: &[Fault::NoMemoisation],
        },
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Bag, Flaw> {
        let counts = [
            reader.read_integer("A", 0..=MAX_COUNT)?,
            reader.read_integer("B", 0..=MAX_COUNT)?,
            reader.read_integer("C", 0..=MAX_COUNT)?,
        ];
        if counts == [0, 0, 0] {
            return Err(reader.flaw_at_token("the bag must hold at least one coin"));
        }
        Ok(Bag { counts })
    }

    fn solve(&self, bag: &Bag, answer: &mut dyn Write) -> io::Result<()> {
        let draws = bag.expected_draws(GOAL, Chances::EqualPerCoin);
        writeln!(answer, "{draws:.9}")
    }

    /// Lists the named cases, each of which tests one thing on purpose.
    fn case_makers(&self) -> Vec<CaseMaker<Bag>> {
        vec![
            CaseMaker::new("one-coin-of-each", |_| Bag { counts: [1, 1, 1] }),
            CaseMaker::new("one-coin", |_| Bag { counts: [1, 0, 0] }),
            CaseMaker::new("one-colour", |rng| random_bag([2..=98, 0..=0, 0..=0], rng)),
            CaseMaker::new("two-colours", |rng| {
                random_bag([1..=98, 1..=98, 0..=0], rng)
            }),
            CaseMaker::new("one-draw-from-the-goal", |rng| {
                random_bag([99..=99, 1..=50, 1..=50], rng)
            }),
        ]
    }

    fn random_input(&self, size: u32, _size_flags: &SizeBounds, rng: &mut Rng) -> Option<Bag> {
        // A larger case has an emptier bag, because an emptier bag takes more work to solve.
        // `size` goes from 1 to 100, so `min_count` goes from 95 down to 1.
        let min_count_at_size_zero: usize = 96;
        let min_count = min_count_at_size_zero.saturating_sub(size as usize).max(1);
        // One colour stays close to the minimum, so that the size really decides the work.
        let any_count = min_count..=MAX_COUNT - 1;
        let low_count = min_count..=min_count + 3;
        let count_ranges = [any_count.clone(), any_count, low_count];
        Some(random_bag(count_ranges, rng))
    }

    /// Names each extreme kind of input, and says whether this bag is of that kind.
    fn extremes_reached(&self, bag: &Bag) -> Vec<(&'static str, bool)> {
        let coin_count: usize = bag.counts.iter().sum();
        let missing_colours = bag.counts.iter().filter(|&&count| count == 0).count();
        vec![
            ("a single coin", coin_count == 1),
            ("one colour missing", missing_colours == 1),
            // From this bag, the draws can lead to the greatest number of different bags.
            ("the most states", bag.counts == [1, 1, 1]),
            ("99 of each colour", bag.counts == [MAX_COUNT; 3]),
        ]
    }

    fn imitate(&self, faults: &[Fault], bag: &Bag) -> Imitation {
        if faults.contains(&Fault::NoMemoisation) {
            return imitate_plain_recursion(*bag);
        }

        let goal = find_fault!(faults, Fault::Goal(goal) => goal).unwrap_or(GOAL);
        let chances = if faults.contains(&Fault::ColoursEquallyLikely) {
            Chances::EqualPerColour
        } else {
            Chances::EqualPerCoin
        };
        let draws = bag.expected_draws(goal, chances);

        // A number can be printed in only one way, so only the first fault decides the format.
        let printed_number = match faults.first() {
            Some(Fault::Decimals(decimals)) => format!("{draws:.decimals$}"),
            Some(Fault::SixDigits) => with_six_significant_digits(draws),
            _ => format!("{draws:.9}"),
        };
        prints_line(printed_number)
    }

    /// A fuller bag counts as simpler, because fewer draws are left.
    fn simpler_inputs(&self, bag: Bag) -> impl Iterator<Item = Bag> {
        let signed_counts = bag.counts.map(|count| count as i64);
        // In each new list, one of the three counts has moved towards `MAX_COUNT`.
        let fuller_counts = with_one_number_moved(signed_counts, MAX_COUNT as i64);
        fuller_counts.into_iter().map(|counts| Bag {
            counts: counts.map(|count| count as usize),
        })
    }
}

/// Draws a count from each range, and gives the counts to the colours in a random order.
fn random_bag(count_ranges: [RangeInclusive<usize>; 3], rng: &mut Rng) -> Bag {
    let mut counts = [0; 3];
    for (index, range) in count_ranges.into_iter().enumerate() {
        counts[index] = rng.between(range);
    }
    rng.shuffle(&mut counts);
    Bag { counts }
}

/// Predicts whether a program that follows every order of draws runs out of time.
fn imitate_plain_recursion(bag: Bag) -> Imitation {
    // If two colours are each this far from the goal, there are over 10^11 orders of draws.
    const MIN_MISSING_COINS: usize = 20;

    let colour_count = bag.counts.iter().filter(|&&count| count > 0).count();
    let is_far_from_goal = bag
        .counts
        .iter()
        .all(|&count| count <= GOAL - MIN_MISSING_COINS);
    if colour_count >= 2 && is_far_from_goal {
        Imitation::TooSlow
    } else {
        Imitation::Unknown
    }
}

/// Formats a number as a C++ stream does by default: 91.835008202 becomes `91.835`.
fn with_six_significant_digits(number: f64) -> String {
    let whole_digits = (number as u64).to_string().len();
    let decimals = 6 - whole_digits;
    let rounded = format!("{number:.decimals$}");
    rounded
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}
