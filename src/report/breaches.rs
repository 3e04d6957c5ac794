//! The rules that a program breaks, in words.

use super::style::heading;
use crate::marks::Breach;
use crate::text;

/// "sum.py:3 uses `sorted`".
pub fn breach_text(breach: &Breach) -> String {
    let file = text::one_line(&breach.file, 80);
    let place = breach
        .line
        .map_or(file.clone(), |line| format!("{file}:{line}"));
    let subject = match breach.rule.as_str() {
        "@leak" => return format!("{place} leaks memory"),
        "@memory-error" => return format!("{place} has a memory error"),
        "@loop" => "a loop".to_owned(),
        "@global" => "a global variable".to_owned(),
        "@recursion" => "recursion".to_owned(),
        name => format!("`{}`", name.trim_start_matches('@')),
    };
    format!(
        "{place} {} {subject}",
        if breach.line.is_some() {
            "uses"
        } else {
            "does not use"
        }
    )
}

pub fn breaches_text(all: &[Breach]) -> String {
    let of_rule = |breaches: &[Breach]| {
        let Breach {
            penalty, message, ..
        } = &breaches[0];
        let cost = if *penalty > 0.0 {
            format!(", which costs {}% of the mark", text::number(*penalty))
        } else {
            String::new()
        };
        let lines = breaches
            .iter()
            .map(breach_text)
            .chain(Some(text::printable(message)).filter(|own| !own.is_empty()));
        heading(&format!("A rule is broken{cost}"))
            + &lines.map(|line| text::wrap(&line, 2)).collect::<String>()
    };
    all.chunk_by(|a, b| a.number == b.number)
        .map(of_rule)
        .collect()
}
