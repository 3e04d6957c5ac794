//! What the six problems of AtCoder Beginner Contest 184 share: the form of their names, the
//! memory limit, and an answer of one line.

use std::fmt::Display;

use crate::builtin::common::assemble::assemble_problem;
use crate::builtin::common::rules::Rules;
use crate::problem::{About, Imitation, Problem, ProblemLimits};

const MEMORY_LIMIT_MIB: f64 = 1024.0;

/// What the contest published about one of its problems.
pub struct Publication {
    /// The problem's letter in the contest, in lower case.
    pub letter: char,
    pub title: &'static str,
    pub statement: &'static str,
    pub sample_inputs: &'static [&'static str],
}

/// Builds one problem of the contest, with a name such as `abc184-a`. `rules` is the code that
/// parses, solves and generates the problem's inputs.
pub fn contest_problem(rules: impl Rules, publication: Publication) -> Problem {
    let Publication {
        letter,
        title,
        statement,
        sample_inputs,
    } = publication;
    let name = format!("abc184-{letter}");
    let capital = letter.to_ascii_uppercase();

    let about = About {
        title: format!("{title} (AtCoder ABC184 {capital})"),
        statement: format!(
            "{statement}\n\
             The problem and its samples are task {capital} of AtCoder Beginner Contest 184.\n\
             This wording is fleetgrade's.\n"
        ),
        // A student's file for this problem is likely to have one of these names.
        file_names: vec![name.clone(), letter.to_string(), title.to_owned()],
    };
    let limits = ProblemLimits {
        memory_mib: MEMORY_LIMIT_MIB,
        ..ProblemLimits::default()
    };
    Problem {
        about,
        limits,
        ..assemble_problem(rules, &name, sample_inputs)
    }
}

/// Says that a program with some known mistake would print `answer` on one line. An `Imitation` is
/// such a prediction of what a wrong program does.
pub fn prints_line(answer: impl Display) -> Imitation {
    Imitation::Prints(format!("{answer}\n").into_bytes())
}
