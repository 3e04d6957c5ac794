//! Problem B of AtCoder Beginner Contest 184: print a player's final score in a quiz. A right
//! answer (`o`) gains a point, and a wrong answer (`x`) loses one, but the score has a floor of
//! zero. The input has N, the number of answers; X, the starting points; and S, the answers.
//!
//! Start with `quiz.rs`, which is the solution. `generate.rs` makes inputs.

mod generate;
mod quiz;

use std::io::{self, Write};

use super::contest::{Publication, contest_problem, prints_line};
use crate::builtin::common::case_maker::CaseMaker;
use crate::builtin::common::reader::Reader;
use crate::builtin::common::rules::{KnownMistake, Rules, include_samples};
use crate::problem::shrinking::{numbers_toward, ranges_to_remove, without_range};
use crate::problem::{Flaw, Imitation, Problem, Rng, SizeBounds, TitleTable};
use quiz::{Fault, MAX_ANSWERS, MAX_STARTING_POINTS, Quiz};

pub fn problem() -> Problem {
    let publication = Publication {
        letter: 'b',
        title: "Quizzes",
        statement: include_str!("statement.md"),
        sample_inputs: include_samples!(1, 2, 3),
    };
    contest_problem(QuizRules, publication)
}

/// Defines the problem: how its inputs are read, solved, generated and simplified, and which bugs
/// (faults) of students' programs can be imitated.
#[derive(Clone, Copy)]
struct QuizRules;

impl Rules for QuizRules {
    type Input = Quiz;
    type Fault = Fault;

    const CASE_TITLES: &TitleTable = generate::CASE_TITLES;
    const MISTAKES: &[KnownMistake<Fault>] = &[
        KnownMistake {
            name: "goes-below-zero",
            advice: "Reread what a wrong answer does to a player with no points, at any moment.",
            faults: &[Fault::NoFloor, Fault::FloorAtEnd],
        },
        KnownMistake {
            name: "floor-misplaced",
            advice: "Check what happens at one point and at none.",
            faults: &[Fault::FloorAtOne, Fault::StuckAtZero],
        },
        KnownMistake {
            name: "answer-skipped",
            advice: "Check the first and last values of your loop.",
            faults: &[Fault::SkipsFirstAnswer, Fault::SkipsLastAnswer],
        },
        KnownMistake {
            name: "overflow",
            advice: "Work out the largest possible score, and check that your type holds it.",
            faults: &[Fault::SixteenBitScore],
        },
        KnownMistake {
            name: "assumes-few-answers",
            advice: "Check how long S can be.",
            faults: &[Fault::MaxAnswers(1000), Fault::MaxAnswers(100_000)],
        },
    ];

    fn parse(&self, reader: &mut Reader) -> Result<Quiz, Flaw> {
        let answer_count = reader.read_integer("N", 1..=MAX_ANSWERS)?;
        let starting_points = reader.read_integer("X", 0..=MAX_STARTING_POINTS)?;
        let is_answer_symbol = |byte| b"oxOX".contains(&byte);
        // An error message calls the row "S", and says that it must consist of "o and x".
        let answers = reader.read_row("S", answer_count, "o and x", is_answer_symbol)?;
        Ok(Quiz {
            starting_points,
            answers: answers.to_ascii_lowercase(),
        })
    }

    fn solve(&self, quiz: &Quiz, output: &mut dyn Write) -> io::Result<()> {
        // `final_score` can also imitate bugs. With none, it gives the right score.
        let no_faults = &[];
        writeln!(output, "{}", quiz.final_score(no_faults))
    }

    fn case_makers(&self) -> Vec<CaseMaker<Quiz>> {
        generate::case_makers()
    }

    fn random_input(&self, size: u32, _size_flags: &SizeBounds, rng: &mut Rng) -> Option<Quiz> {
        Some(generate::random_quiz(size, rng))
    }

    /// Names each extreme kind of input, and says whether this quiz is of that kind.
    fn extremes_reached(&self, quiz: &Quiz) -> Vec<(&'static str, bool)> {
        let no_faults = &[];
        let max_score = (MAX_STARTING_POINTS + MAX_ANSWERS) as i64;
        vec![
            ("N = 1", quiz.answers.len() == 1),
            ("N = 200000", quiz.answers.len() == MAX_ANSWERS),
            ("X = 0", quiz.starting_points == 0),
            ("X = 200000", quiz.starting_points == MAX_STARTING_POINTS),
            (
                "the largest score",
                quiz.final_score(no_faults) == max_score,
            ),
        ]
    }

    /// Predicts what a program with these faults does on the quiz.
    fn imitate(&self, faults: &[Fault], quiz: &Quiz) -> Imitation {
        for &fault in faults {
            // This program has room for only `limit` answers, and writes past the end of its array.
            if let Fault::MaxAnswers(limit) = fault
                && quiz.answers.len() > limit
            {
                return Imitation::FailsUnpredictably;
            }
        }
        prints_line(quiz.final_score(faults))
    }

    fn simpler_inputs(&self, quiz: Quiz) -> impl Iterator<Item = Quiz> {
        with_lower_start(quiz.clone()).chain(with_fewer_answers(quiz))
    }
}

fn with_lower_start(quiz: Quiz) -> impl Iterator<Item = Quiz> {
    numbers_toward(quiz.starting_points as i64, 0).map(move |lower_points| Quiz {
        starting_points: lower_points as usize,
        answers: quiz.answers.clone(),
    })
}

fn with_fewer_answers(quiz: Quiz) -> impl Iterator<Item = Quiz> {
    ranges_to_remove(quiz.answers.len()).map(move |removed| Quiz {
        starting_points: quiz.starting_points,
        answers: without_range(&quiz.answers, removed),
    })
}
