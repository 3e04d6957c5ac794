//! AtCoder Beginner Contest 184, one folder for each task.

pub mod a;
pub mod b;
pub mod c;
pub mod d;
pub mod e;
pub mod f;

use std::fmt;

use super::common::reader::Reader;
use super::common::rules::{Rules, problem_of};
use crate::problem::{About, Flaw, Imitation, Problem, ProblemLimits};

fn task(
    rules: impl Rules,
    letter: char,
    title: &str,
    statement: &str,
    samples: &[&str],
) -> Problem {
    let (name, capital) = (format!("abc184-{letter}"), letter.to_ascii_uppercase());
    let about = About {
        title: format!("{title} (AtCoder ABC184 {capital})"),
        statement: format!(
            "{statement}\nThe problem and its samples are task {capital} of AtCoder Beginner Contest 184.\n\
             This wording is fleetgrade's.\n"
        ),
        file_names: vec![name.clone(), letter.to_string(), title.to_owned()],
    };
    let limits = ProblemLimits {
        memory_mib: 1024.0,
        ..ProblemLimits::default()
    };
    Problem {
        about,
        limits,
        ..problem_of(rules, &name, samples)
    }
}

fn prints(answer: impl fmt::Display) -> Imitation {
    Imitation::Prints(format!("{answer}\n").into_bytes())
}

/// Four integers on two lines, which is the whole input of A and of C.
#[derive(Clone, Copy)]
pub struct TwoPairs([i64; 4]);

impl TwoPairs {
    fn parse(
        reader: &mut Reader,
        names: [&str; 4],
        range: std::ops::RangeInclusive<i64>,
    ) -> Result<Self, Flaw> {
        let mut numbers = [0; 4];
        for (number, name) in numbers.iter_mut().zip(names) {
            *number = reader.integer(name, range.clone())?;
        }
        Ok(Self(numbers))
    }
}

impl fmt::Display for TwoPairs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b, c, d] = self.0;
        writeln!(formatter, "{a} {b}\n{c} {d}")
    }
}
