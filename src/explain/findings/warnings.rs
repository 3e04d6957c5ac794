//! The compiler's warnings that are worth a beginner's attention.

use super::finding::{Defect, Finding, Telling};
use crate::program::OwnFiles;

/// A warning has all the words of its row. The likeliest causes come first.
const SIGNS: &[(&[&str], Telling)] = &[
    (&["-Wformat", "*', but argument"], Telling::FormatMismatch),
    (&["-Wformat", "but argument"], Telling::FormatMismatch),
    (&["-Wformat", "expects a matching"], Telling::FormatMismatch),
    (&["too many arguments for format"], Telling::FormatMismatch),
    (&["assignment used as truth value"], Telling::AssignmentAsCondition),
    (&["do not have their mathematical meaning"], Telling::ChainedComparison),
    (&["-Wreturn-local-addr"], Telling::AddressOfLocal),
    (&["comparison with string literal"], Telling::ComparedPointers),
    (&["comparison between pointer and integer"], Telling::ComparedPointers),
    (&["-Wsequence-point"], Telling::OrderOfEvaluation),
    (&["-Wempty-body"], Telling::MisleadingIndentation),
    (&["-Wmisleading-indentation"], Telling::MisleadingIndentation),
    (&["-Wreturn-type", "non-void"], Telling::NoReturn),
    (&["-Wunused-value", "value computed is not used"], Telling::NoEffect),
    (&["-Wunused-value", "left-hand operand of comma"], Telling::NoEffect),
];

pub fn telling_warnings(said: &str, files: &OwnFiles) -> Vec<Finding> {
    let mut found = Vec::new();
    for line in said.replace(['‘', '’'], "'").lines() {
        let Some((place, warning)) = line.split_once(" warning: ") else { continue };
        let Some(rank) = SIGNS.iter().position(|(words, _)| words.iter().all(|word| warning.contains(word)))
        else {
            continue;
        };
        let given = warning.rsplit_once("has type '").map_or("", |(_, given)| given);
        let telling = match SIGNS[rank].1 {
            _ if rank == 0 && !given.contains(['*', '[']) && !warning.contains("'%s'") => {
                Telling::MissingAmpersand
            }
            // `%d` for a size and `%s` for `&text` are wrong, and work.
            Telling::FormatMismatch
                if given.contains("long unsigned")
                    || given.contains("size_t")
                    || given.contains("char (*)") =>
            {
                continue;
            }
            telling => telling,
        };
        found.push((rank, Finding::new(Defect::Warning(telling), files.place_in(place), warning)));
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, finding)| finding).collect()
}
