//! A quiz and its final score. A right answer adds a point, and a wrong answer takes one away
//! unless the player has none. Students' bugs, called faults, can be injected into the scoring.

use std::fmt;

pub const MAX_ANSWERS: usize = 200_000;
pub const MAX_STARTING_POINTS: usize = 200_000;

pub const RIGHT_ANSWER: u8 = b'o';
pub const WRONG_ANSWER: u8 = b'x';

#[derive(Clone)]
pub struct Quiz {
    pub starting_points: usize,
    /// A `RIGHT_ANSWER` or a `WRONG_ANSWER` for each question.
    pub answers: Vec<u8>,
}

/// One exact way in which a student's program is wrong. The floor is the rule that the score never
/// goes below zero.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    NoFloor,
    /// The floor is applied only once, after the last answer.
    FloorAtEnd,
    /// A wrong answer never takes away the last point.
    FloorAtOne,
    /// A player with no points gains nothing from a right answer.
    StuckAtZero,
    SkipsFirstAnswer,
    SkipsLastAnswer,
    /// The score is kept in a 16-bit integer, which overflows.
    SixteenBitScore,
    /// The program has room for only this many answers, and fails unpredictably on a longer quiz.
    /// That gives no score, so `mod.rs` handles this fault and `final_score` ignores it.
    MaxAnswers(usize),
}

impl Quiz {
    /// The score that a program with these faults computes. With no faults, the score is right.
    pub fn final_score(&self, faults: &[Fault]) -> i64 {
        let has_floor_during_quiz =
            !faults.contains(&Fault::NoFloor) && !faults.contains(&Fault::FloorAtEnd);
        let floor = if faults.contains(&Fault::FloorAtOne) {
            1
        } else {
            0
        };
        let sticks_at_zero = faults.contains(&Fault::StuckAtZero);

        let mut points = self.starting_points as i64;
        for &answer in self.counted_answers(faults) {
            if answer == RIGHT_ANSWER {
                let is_stuck = sticks_at_zero && points == 0;
                if !is_stuck {
                    points += 1;
                }
            } else {
                let is_at_floor = has_floor_during_quiz && points <= floor;
                if !is_at_floor {
                    points -= 1;
                }
            }
        }

        if faults.contains(&Fault::SixteenBitScore) {
            i64::from(points as i16)
        } else if faults.contains(&Fault::FloorAtEnd) {
            points.max(0)
        } else {
            points
        }
    }

    /// The answers that the program's loop goes through.
    fn counted_answers(&self, faults: &[Fault]) -> &[u8] {
        let mut answers = self.answers.as_slice();
        if faults.contains(&Fault::SkipsLastAnswer) {
            answers = &answers[..answers.len() - 1];
        }
        if faults.contains(&Fault::SkipsFirstAnswer) && !answers.is_empty() {
            answers = &answers[1..];
        }
        answers
    }
}

/// Writes the quiz as an input of the problem.
impl fmt::Display for Quiz {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} {}", self.answers.len(), self.starting_points)?;
        writeln!(formatter, "{}", String::from_utf8_lossy(&self.answers))
    }
}
