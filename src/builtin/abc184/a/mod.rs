//! Problem A of AtCoder Beginner Contest 184: print the determinant of a 2 x 2 matrix.

use std::fmt;
use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::contest::{Publication, contest_problem, prints_line};
use crate::builtin::common::case_maker::CaseMaker;
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{KnownMistake, Rules, include_samples};
use crate::problem::shrinking::with_one_number_moved;
use crate::problem::{Flaw, Imitation, Problem, Rng, SizeBounds, TitleTable};

const MIN_ENTRY: i64 = -100;
const MAX_ENTRY: i64 = 100;

pub fn problem() -> Problem {
    let publication = Publication {
        letter: 'a',
        title: "Determinant",
        statement: include_str!("statement.md"),
        // This embeds the input files of the statement's examples 1, 2 and 3.
        sample_inputs: include_samples!(1, 2, 3),
    };
    contest_problem(DeterminantRules, publication)
}

/// The four entries of a matrix, row by row. The statement calls them a, b, c and d.
#[derive(Clone, Copy)]
struct Matrix([i64; 4]);

impl Matrix {
    fn random(entry_range: RangeInclusive<i64>, rng: &mut Rng) -> Self {
        let mut entries = [0; 4];
        for entry in &mut entries {
            *entry = rng.signed_between(entry_range.clone());
        }
        Self(entries)
    }

    /// Makes a matrix whose bottom row is a multiple of its top row, so its determinant is 0.
    fn with_proportional_rows(rng: &mut Rng) -> Self {
        // These ranges keep each product within the limits for an entry.
        let top_left = rng.signed_between(-10..=10);
        let top_right = rng.signed_between(-10..=10);
        let factor = rng.signed_between(-10..=10);
        Self([top_left, top_right, top_left * factor, top_right * factor])
    }

    fn determinant(self) -> i64 {
        let [top_left, top_right, bottom_left, bottom_right] = self.0;
        top_left * bottom_right - top_right * bottom_left
    }
}

impl fmt::Display for Matrix {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [top_left, top_right, bottom_left, bottom_right] = self.0;
        writeln!(formatter, "{top_left} {top_right}")?;
        writeln!(formatter, "{bottom_left} {bottom_right}")
    }
}

/// One exact way in which a student's program is wrong.
#[derive(Clone, Copy)]
enum Fault {
    SubtractsBackwards,
    AddsProducts,
    MultipliesAlongRows,
    MultipliesAlongColumns,
    DropsSignOfAnswer,
    DropsSignsOfEntries,
    UnsignedAnswer,
    EightBitAnswer,
}

/// The number that a program with this fault prints.
fn faulty_determinant(matrix: Matrix, fault: Fault) -> i64 {
    let [top_left, top_right, bottom_left, bottom_right] = matrix.0;
    match fault {
        Fault::SubtractsBackwards => -matrix.determinant(),
        Fault::AddsProducts => top_left * bottom_right + top_right * bottom_left,
        Fault::MultipliesAlongRows => top_left * top_right - bottom_left * bottom_right,
        Fault::MultipliesAlongColumns => top_left * bottom_left - top_right * bottom_right,
        Fault::DropsSignOfAnswer => matrix.determinant().abs(),
        Fault::DropsSignsOfEntries => Matrix(matrix.0.map(i64::abs)).determinant(),
        Fault::UnsignedAnswer => i64::from(matrix.determinant() as u32),
        Fault::EightBitAnswer => i64::from(matrix.determinant() as i8),
    }
}

/// Defines the problem: how its inputs are read, solved, generated and simplified, and which bugs
/// (faults) of students' programs can be imitated.
#[derive(Clone, Copy)]
struct DeterminantRules;

impl Rules for DeterminantRules {
    type Input = Matrix;
    type Fault = Fault;

    const CASE_TITLES: &TitleTable = &[
        ("largest-answer", "The answer is as large as it can be"),
        ("smallest-answer", "The answer is as small as it can be"),
        ("all-zero", "Every entry is zero"),
        ("all-negative", "Every entry is negative"),
        ("rows-in-proportion", "One row is a multiple of the other"),
    ];
    const MISTAKES: &[KnownMistake<Fault>] = &[
        KnownMistake {
            name: "wrong-sign",
            advice: "Check which product is subtracted from which.",
            faults: &[Fault::SubtractsBackwards, Fault::AddsProducts],
        },
        KnownMistake {
            name: "wrong-pairs",
            advice: "Check which entries are multiplied together, and the order in which you read \
                     them.",
            faults: &[Fault::MultipliesAlongRows, Fault::MultipliesAlongColumns],
        },
        KnownMistake {
            name: "never-negative",
            advice: "A determinant can be negative, and so can the entries.",
            faults: &[
                Fault::DropsSignOfAnswer,
                Fault::DropsSignsOfEntries,
                Fault::UnsignedAnswer,
            ],
        },
        KnownMistake {
            name: "overflow",
            advice: "Work out the largest possible answer, and check that your type holds it.",
            faults: &[Fault::EightBitAnswer],
        },
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Matrix, Flaw> {
        Ok(Matrix([
            reader.read_integer("a", MIN_ENTRY..=MAX_ENTRY)?,
            reader.read_integer("b", MIN_ENTRY..=MAX_ENTRY)?,
            reader.read_integer("c", MIN_ENTRY..=MAX_ENTRY)?,
            reader.read_integer("d", MIN_ENTRY..=MAX_ENTRY)?,
        ]))
    }

    fn solve(&self, matrix: &Matrix, answer: &mut dyn Write) -> io::Result<()> {
        writeln!(answer, "{}", matrix.determinant())
    }

    /// Lists the named cases, each of which tests one thing on purpose.
    fn case_makers(&self) -> Vec<CaseMaker<Matrix>> {
        vec![
            CaseMaker::new("largest-answer", |_| {
                Matrix([MAX_ENTRY, MIN_ENTRY, MAX_ENTRY, MAX_ENTRY])
            }),
            CaseMaker::new("smallest-answer", |_| {
                Matrix([MIN_ENTRY, MAX_ENTRY, MAX_ENTRY, MAX_ENTRY])
            }),
            CaseMaker::new("all-zero", |_| Matrix([0; 4])),
            CaseMaker::new("all-negative", |rng| Matrix::random(MIN_ENTRY..=-1, rng)),
            CaseMaker::new("rows-in-proportion", Matrix::with_proportional_rows),
        ]
    }

    fn random_input(&self, size: u32, _size_flags: &SizeBounds, rng: &mut Rng) -> Option<Matrix> {
        // `size` goes from 1 to 100. Adding 2 lets even the tiniest case have entries up to 3.
        let max_magnitude = MAX_ENTRY.min(i64::from(size) + 2);
        Some(Matrix::random(-max_magnitude..=max_magnitude, rng))
    }

    /// Names each extreme that a good case set should include, and says whether this matrix has it.
    fn extremes_reached(&self, matrix: &Matrix) -> Vec<(&'static str, bool)> {
        // The determinant is largest when its two products are at opposite extremes.
        let max_determinant = 2 * MAX_ENTRY * MAX_ENTRY;
        let determinant = matrix.determinant();
        vec![
            ("the largest answer", determinant == max_determinant),
            ("the smallest answer", determinant == -max_determinant),
            ("an answer of 0", determinant == 0),
        ]
    }

    /// Predicts what a program with these faults prints.
    fn imitate(&self, faults: &[Fault], matrix: &Matrix) -> Imitation {
        // Each fault replaces the whole formula, so faults cannot be combined.
        match faults {
            [fault] => prints_line(faulty_determinant(*matrix, *fault)),
            _ => Imitation::Unknown,
        }
    }

    /// Lists copies of the matrix, in each of which one entry is closer to zero.
    fn simpler_inputs(&self, matrix: Matrix) -> impl Iterator<Item = Matrix> {
        let simplest_entry = 0;
        with_one_number_moved(matrix.0, simplest_entry)
            .into_iter()
            .map(Matrix)
    }
}
