//! Generates quizzes, which are the inputs of problem B of AtCoder Beginner Contest 184. A player
//! starts with some points, gains one for each right answer, and loses one for each wrong answer.
//! The score never goes below zero.

use super::quiz::{MAX_ANSWERS, MAX_STARTING_POINTS, Quiz, RIGHT_ANSWER, WRONG_ANSWER};
use crate::builtin::common::case_maker::CaseMaker;
use crate::problem::{Rng, TitleTable};

#[rustfmt::skip]
pub const CASE_TITLES: &TitleTable = &[
    ("one-right-answer", "A single answer, which is right"),
    ("one-wrong-answer", "A single answer, which is wrong"),
    ("largest-score", "The score rises as high as it can"),
    ("longest-fall", "The score falls for the whole of a long quiz"),
    ("longest-near-zero", "A long quiz that starts with no points"),
    ("down-to-zero-and-up", "The score falls to zero, and rises again"),
];

/// Lists the named cases, each of which tests one thing on purpose.
pub fn case_makers() -> Vec<CaseMaker<Quiz>> {
    let mut makers = Vec::new();
    for case in PLANNED_CASES {
        makers.push(CaseMaker::new(case.name, move |rng| Quiz {
            starting_points: case.starting_points,
            answers: case.answer_plan.make_answers(rng),
        }));
    }
    makers.push(CaseMaker::new("down-to-zero-and-up", down_to_zero_and_up));
    makers
}

/// Makes a random quiz, whose `size` goes from 1 (tiny) to 100 (large).
pub fn random_quiz(size: u32, rng: &mut Rng) -> Quiz {
    let count = rng.scaled_to_size(2..=MAX_ANSWERS, size);
    // Most quizzes start near zero, where the rule against negative scores matters.
    let starting_points = if rng.percent_chance(60) {
        rng.between(0..=3)
    } else {
        rng.scaled_to_size(0..=MAX_STARTING_POINTS, size)
    };
    let right_percent = rng.pick(&[35, 48, 50, 60]);

    let plan = AnswerPlan {
        count,
        right_percent,
    };
    let answers = plan.make_answers(rng);
    Quiz {
        starting_points,
        answers,
    }
}

/// Says how to draw a random sequence of answers.
#[derive(Clone, Copy)]
struct AnswerPlan {
    count: usize,
    /// The chance that each answer is right.
    right_percent: usize,
}

impl AnswerPlan {
    fn make_answers(self, rng: &mut Rng) -> Vec<u8> {
        let mut answers = Vec::with_capacity(self.count);
        for _ in 0..self.count {
            let is_right = rng.percent_chance(self.right_percent);
            answers.push(if is_right { RIGHT_ANSWER } else { WRONG_ANSWER });
        }
        answers
    }
}

/// A case that has fixed starting points, and whose answers are drawn from a plan.
struct PlannedCase {
    name: &'static str,
    starting_points: usize,
    answer_plan: AnswerPlan,
}

const PLANNED_CASES: [PlannedCase; 5] = [
    PlannedCase {
        name: "one-right-answer",
        starting_points: 0,
        answer_plan: AnswerPlan {
            count: 1,
            right_percent: 100,
        },
    },
    PlannedCase {
        name: "one-wrong-answer",
        starting_points: 1,
        answer_plan: AnswerPlan {
            count: 1,
            right_percent: 0,
        },
    },
    PlannedCase {
        name: "largest-score",
        starting_points: MAX_STARTING_POINTS,
        answer_plan: AnswerPlan {
            count: MAX_ANSWERS,
            right_percent: 100,
        },
    },
    PlannedCase {
        name: "longest-fall",
        starting_points: MAX_STARTING_POINTS,
        answer_plan: AnswerPlan {
            count: MAX_ANSWERS,
            right_percent: 0,
        },
    },
    PlannedCase {
        name: "longest-near-zero",
        starting_points: 0,
        answer_plan: AnswerPlan {
            count: MAX_ANSWERS,
            right_percent: 50,
        },
    },
];

/// Makes a quiz whose score falls to zero, stays there for a while, and then rises.
fn down_to_zero_and_up(rng: &mut Rng) -> Quiz {
    let mostly_wrong = AnswerPlan {
        count: 12,
        right_percent: 10,
    };
    let mostly_right = AnswerPlan {
        count: 8,
        right_percent: 90,
    };

    let mut answers = mostly_wrong.make_answers(rng);
    answers.extend(mostly_right.make_answers(rng));
    Quiz {
        starting_points: rng.between(1..=4),
        answers,
    }
}
