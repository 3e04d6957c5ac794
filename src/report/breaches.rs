//! The rules that a program breaks, in its row and in words.

use std::collections::BTreeSet;

use super::style::heading;
use crate::explain::{Code, Finding, Rule, Unreadable};
use crate::grade::Suite;
use crate::marks::Breach;
use crate::program::Program;
use crate::results::Row;
use crate::text;
use crate::verdict::Verdict;

/// For each rule.
const MOST_BREACHES: usize = 20;

/// The names in the cases, for a problem whose inputs are calls.
pub fn called_names(suite: &Suite) -> BTreeSet<String> {
    let texts = suite.cases().map(|case| String::from_utf8_lossy(&case.input.stdin));
    let words = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned).collect::<Vec<_>>()
    };
    texts.flat_map(|text| words(&text)).collect()
}

/// A rule with a penalty that cannot be checked leaves the row with no mark.
pub fn add_breaches(row: &mut Row, program: &Program, rules: &[Rule], in_calls: &BTreeSet<String>) {
    let code = Code::of(program);
    let called = match &program.driver {
        Some(driver) if driver.is_calls => in_calls,
        Some(driver) => &driver.mentions,
        None => &BTreeSet::new(),
    };
    for (position, rule) in rules.iter().enumerate() {
        let checked = code.as_ref().map_err(|Unreadable(name)| Unreadable(name.clone()));
        match checked.and_then(|code| code.breaches(position, rule, called)) {
            Ok(findings) => {
                row.breaches.extend(findings.into_iter().take(MOST_BREACHES).map(|own| breach(own, rule)))
            }
            Err(Unreadable(name)) => {
                let cause = format!(
                    "rule {} cannot be checked, since the syntax of {} cannot be read",
                    position + 1,
                    text::one_line(name, 80)
                );
                if rule.penalty > 0.0 && row.cases.iter().any(|case| case.verdict.has_right_content()) {
                    (row.verdict, row.message) =
                        (Verdict::Je, format!("{cause}; read it, and give this mark with --overrides"));
                } else {
                    row.notes.push(cause);
                }
            }
        }
    }
}

fn breach(Finding { rule: position, subject, file, line }: Finding, rule: &Rule) -> Breach {
    Breach {
        rule: subject,
        file,
        line,
        number: position + 1,
        penalty: rule.penalty,
        message: rule.message.clone(),
    }
}

/// "sum.py:3 uses `sorted`".
pub fn breach_text(breach: &Breach) -> String {
    let file = text::one_line(&breach.file, 80);
    let subject = match breach.rule.as_str() {
        "@loop" => "a loop".to_owned(),
        "@global" => "a global variable".to_owned(),
        "@recursion" => "recursion".to_owned(),
        name => format!("`{}`", name.trim_start_matches('@')),
    };
    breach
        .line
        .map_or(format!("{file} does not use {subject}"), |line| format!("{file}:{line} uses {subject}"))
}

pub fn breaches_text(row: &Row) -> String {
    let of_rule = |breaches: &[Breach]| {
        let Breach { penalty, message, .. } = &breaches[0];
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
    row.breaches.chunk_by(|a, b| a.number == b.number).map(of_rule).collect()
}
