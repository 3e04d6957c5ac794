//! The compiler's warnings that are worth a beginner's attention.

use serde::{Deserialize, Serialize};

/// The compiler's warnings that nearly always mean a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompilerWarning {
    FormatMismatch,
    MissingAmpersand,
    AssignmentAsCondition,
    ChainedComparison,
    MisleadingIndentation,
    NoEffect,
    OrderOfEvaluation,
    AddressOfLocal,
    ComparedPointers,
    NoReturn,
}

/// One such warning in what a compiler said.
pub struct TellingWarning<'a> {
    pub kind: CompilerWarning,
    /// The start of its line, which names the file and the line number.
    pub place: &'a str,
    pub text: &'a str,
}

/// A warning has all the words of its row. The likeliest causes come first.
const SIGNS: &[(&[&str], CompilerWarning)] = &[
    (
        &["-Wformat", "*', but argument"],
        CompilerWarning::FormatMismatch,
    ),
    (
        &["-Wformat", "but argument"],
        CompilerWarning::FormatMismatch,
    ),
    (
        &["-Wformat", "expects a matching"],
        CompilerWarning::FormatMismatch,
    ),
    (
        &["too many arguments for format"],
        CompilerWarning::FormatMismatch,
    ),
    (
        &["assignment used as truth value"],
        CompilerWarning::AssignmentAsCondition,
    ),
    (
        &["do not have their mathematical meaning"],
        CompilerWarning::ChainedComparison,
    ),
    (&["-Wreturn-local-addr"], CompilerWarning::AddressOfLocal),
    (
        &["comparison with string literal"],
        CompilerWarning::ComparedPointers,
    ),
    (
        &["comparison between pointer and integer"],
        CompilerWarning::ComparedPointers,
    ),
    (&["-Wsequence-point"], CompilerWarning::OrderOfEvaluation),
    (&["-Wempty-body"], CompilerWarning::MisleadingIndentation),
    (
        &["-Wmisleading-indentation"],
        CompilerWarning::MisleadingIndentation,
    ),
    (&["-Wreturn-type", "non-void"], CompilerWarning::NoReturn),
    (
        &["-Wunused-value", "value computed is not used"],
        CompilerWarning::NoEffect,
    ),
    (
        &["-Wunused-value", "left-hand operand of comma"],
        CompilerWarning::NoEffect,
    ),
];

/// The likeliest cause comes first. `said` must have plain quotes.
pub fn telling_warnings(said: &str) -> Vec<TellingWarning<'_>> {
    let mut found = Vec::new();
    for line in said.lines() {
        let Some((place, warning)) = line.split_once(" warning: ") else {
            continue;
        };
        let Some(rank) = SIGNS
            .iter()
            .position(|(words, _)| words.iter().all(|word| warning.contains(word)))
        else {
            continue;
        };
        let given = warning
            .rsplit_once("has type '")
            .map_or("", |(_, given)| given);
        let telling = match SIGNS[rank].1 {
            _ if rank == 0 && !given.contains(['*', '[']) && !warning.contains("'%s'") => {
                CompilerWarning::MissingAmpersand
            }
            // `%d` for a size and `%s` for `&text` are wrong, and work.
            CompilerWarning::FormatMismatch
                if given.contains("long unsigned")
                    || given.contains("size_t")
                    || given.contains("char (*)") =>
            {
                continue;
            }
            telling => telling,
        };
        found.push((
            rank,
            TellingWarning {
                kind: telling,
                place,
                text: warning,
            },
        ));
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, warning)| warning).collect()
}
