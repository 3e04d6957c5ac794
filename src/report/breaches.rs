//! Describes breaches. A *breach* is a place where a student's program breaks one of the teacher's
//! rules, such as "do not use `sorted`" or "use recursion".

use super::phrases::short_file_name;
use super::style::{heading, indented_paragraph};
use crate::marks::Breach;
use crate::text;

/// Describes one breach, as in "sum.py:3 uses `sorted`" or "sum.py does not use recursion".
pub fn breach_text(breach: &Breach) -> String {
    let file = short_file_name(&breach.file);
    // A breach with a line is a use of something forbidden. A breach without a line means that
    // something required is missing.
    let (place, verb) = match (&breach.cell, breach.line) {
        (Some(cell), _) => (format!("{file} ({cell})"), "uses"),
        (None, Some(line)) => (format!("{file}:{line}"), "uses"),
        (None, None) => (file, "does not use"),
    };

    // The subject is what the rule forbids or requires. It is either a construct, such as `@loop`,
    // or a name, such as `sorted`. A construct that is not listed here, such as `@goto`, is quoted
    // like a name, without its `@`.
    match breach.subject.as_str() {
        "@leak" => format!("{place} leaks memory"),
        "@memory-error" => format!("{place} has a memory error"),
        "@loop" => format!("{place} {verb} a loop"),
        "@global" => format!("{place} {verb} a global variable"),
        "@recursion" => format!("{place} {verb} recursion"),
        name => format!("{place} {verb} `{}`", name.trim_start_matches('@')),
    }
}

/// Writes a section for each broken rule. The breaches of one rule must stand next to each other.
pub fn breaches_text(breaches: &[Breach]) -> String {
    let are_of_same_rule =
        |first: &Breach, second: &Breach| first.rule_number == second.rule_number;
    breaches
        .chunk_by(are_of_same_rule)
        .map(broken_rule_text)
        .collect()
}

/// Lists the breaches of a single rule, with the rule's penalty and the teacher's message.
fn broken_rule_text(breaches: &[Breach]) -> String {
    // Every breach of a rule carries the same penalty and message.
    let Breach {
        penalty, message, ..
    } = &breaches[0];

    let mut title = "A rule is broken".to_owned();
    if *penalty > 0.0 {
        title += &format!(
            ", which costs {}% of the mark",
            text::format_number(*penalty)
        );
    }

    let mut output = heading(&title);
    for breach in breaches {
        output += &indented_paragraph(&breach_text(breach));
    }
    if !message.is_empty() {
        output += &indented_paragraph(&text::printable(message));
    }
    output
}
