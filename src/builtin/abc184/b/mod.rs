//! B: a score that never goes below zero.

use std::fmt;
use std::io::{self, Write};

use super::prints;
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{Recipe, Rules, samples};
use crate::problem::shrinking::{stretches, toward, without};
use crate::problem::{Flaw, Imitation, Problem, Rng, Sizes};

const MOST: usize = 200_000;

#[derive(Clone, Copy)]
pub struct Quizzes;

#[derive(Clone)]
pub struct Quiz {
    start: usize,
    answers: Vec<u8>,
}

impl fmt::Display for Quiz {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            formatter,
            "{} {}\n{}",
            self.answers.len(),
            self.start,
            String::from_utf8_lossy(&self.answers)
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    NoFloor,
    FloorAtEnd,
    FloorAtOne,
    StuckAtZero,
    SkipsFirst,
    SkipsLast,
    Short,
    MostAnswers(usize),
}

fn score(quiz: &Quiz, faults: &[Fault]) -> i64 {
    let has = |fault| faults.contains(&fault);
    let end = quiz.answers.len() - usize::from(has(Fault::SkipsLast));
    let mut points = quiz.start as i64;
    for &answer in quiz.answers[..end]
        .iter()
        .skip(usize::from(has(Fault::SkipsFirst)))
    {
        if answer == b'o' {
            points += i64::from(points != 0 || !has(Fault::StuckAtZero));
        } else if points > i64::from(has(Fault::FloorAtOne))
            || has(Fault::NoFloor)
            || has(Fault::FloorAtEnd)
        {
            points -= 1;
        }
    }
    match points {
        _ if has(Fault::Short) => i64::from(points as i16),
        ..0 if has(Fault::FloorAtEnd) => 0,
        _ => points,
    }
}

fn quiz(length: usize, start: usize, percent_right: usize, rng: &mut Rng) -> Quiz {
    Quiz {
        start,
        answers: (0..length)
            .map(|_| {
                if rng.percent(percent_right) {
                    b'o'
                } else {
                    b'x'
                }
            })
            .collect(),
    }
}

pub fn problem() -> Problem {
    super::task(
        Quizzes,
        'b',
        "Quizzes",
        include_str!("statement.md"),
        samples!(1, 2, 3),
    )
}

impl Rules for Quizzes {
    type Input = Quiz;
    type Fault = Fault;

    const MISTAKES: &[(&str, &str, &[Fault])] = &[
        (
            "goes-below-zero",
            "Reread what a wrong answer does to a player with no points, at any moment.",
            &[Fault::NoFloor, Fault::FloorAtEnd],
        ),
        (
            "floor-misplaced",
            "Check what happens at one point and at none.",
            &[Fault::FloorAtOne, Fault::StuckAtZero],
        ),
        (
            "answer-skipped",
            "Check the first and last values of your loop.",
            &[Fault::SkipsFirst, Fault::SkipsLast],
        ),
        (
            "overflow",
            "Work out the largest possible score, and check that your type holds it.",
            &[Fault::Short],
        ),
        (
            "assumes-few-answers",
            "Check how long S can be.",
            &[Fault::MostAnswers(1000), Fault::MostAnswers(100_000)],
        ),
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Quiz, Flaw> {
        let (length, start) = (
            reader.integer("N", 1..=MOST)?,
            reader.integer("X", 0..=MOST)?,
        );
        let answers = reader.row("S", length, "o and x", |byte| b"oxOX".contains(&byte))?;
        Ok(Quiz {
            start,
            answers: answers.to_ascii_lowercase(),
        })
    }

    fn solve(&self, quiz: &Quiz, answer: &mut dyn Write) -> io::Result<()> {
        writeln!(answer, "{}", score(quiz, &[]))
    }

    fn recipes(&self) -> Vec<Recipe<Quiz>> {
        vec![
            Recipe::new("one-right-answer", |rng| quiz(1, 0, 100, rng)),
            Recipe::new("one-wrong-answer", |rng| quiz(1, 1, 0, rng)),
            Recipe::new("largest-score", |rng| quiz(MOST, MOST, 100, rng)),
            Recipe::new("longest-fall", |rng| quiz(MOST, MOST, 0, rng)),
            Recipe::new("longest-near-zero", |rng| quiz(MOST, 0, 50, rng)),
            Recipe::new("down-to-zero-and-up", |rng| {
                let answers = [quiz(12, 0, 10, rng).answers, quiz(8, 0, 90, rng).answers].concat();
                Quiz {
                    start: rng.between(1..=4),
                    answers,
                }
            }),
        ]
    }

    fn random(&self, size: u32, _: &Sizes, rng: &mut Rng) -> Option<Quiz> {
        let length = rng.scaled(2..=MOST, size);
        let start = if rng.percent(60) {
            rng.between(0..=3)
        } else {
            rng.scaled(0..=MOST, size)
        };
        Some(quiz(length, start, rng.pick(&[35, 48, 50, 60]), rng))
    }

    fn boundaries(&self, quiz: &Quiz) -> Vec<(&'static str, bool)> {
        vec![
            ("N = 1", quiz.answers.len() == 1),
            ("N = 200000", quiz.answers.len() == MOST),
            ("X = 0", quiz.start == 0),
            ("X = 200000", quiz.start == MOST),
            ("the largest score", score(quiz, &[]) == 2 * MOST as i64),
        ]
    }

    fn imitate(&self, faults: &[Fault], quiz: &Quiz) -> Imitation {
        let overruns =
            |fault: &Fault| matches!(*fault, Fault::MostAnswers(most) if quiz.answers.len() > most);
        if faults.iter().any(overruns) {
            Imitation::Breaks
        } else {
            prints(score(quiz, faults))
        }
    }

    fn smaller(&self, quiz: Quiz) -> impl Iterator<Item = Quiz> {
        let Quiz { start, answers } = quiz.clone();
        let lower = toward(start as i64, 0).map(move |start| Quiz {
            start: start as usize,
            ..quiz.clone()
        });
        lower.chain(stretches(answers.len()).map(move |stretch| Quiz {
            start,
            answers: without(&answers, stretch),
        }))
    }
}
