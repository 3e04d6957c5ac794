//! The rules that a program breaks, in its row and in words.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::findings::finding_in_words;
use super::style::heading;
use crate::explain::{Code, Diagnosis, MEMORY_CONSTRUCTS, Offence, Rule, Unreadable};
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
pub fn add_breaches(
    row: &mut Row,
    program: &Program,
    rules: &[Rule],
    in_calls: &BTreeSet<String>,
    diagnosis: Option<&Diagnosis>,
) {
    let code = LazyCell::new(|| Code::of(program));
    let called = match &program.driver {
        Some(driver) if driver.is_calls => in_calls,
        Some(driver) => &driver.mentions,
        None => &BTreeSet::new(),
    };
    for (position, rule) in rules.iter().enumerate() {
        let (of_runs, forbid): (Vec<String>, _) =
            rule.forbid.iter().cloned().partition(|own| MEMORY_CONSTRUCTS.contains(&own.as_str()));
        let of_source = Rule { forbid, ..rule.clone() };
        let mut checks = Vec::new();
        if !of_source.forbid.is_empty() || !of_source.require.is_empty() {
            let readable = code.as_ref().map_err(|Unreadable(name)| Unreadable(name.clone()));
            let unread = |Unreadable(name)| {
                format!("the syntax of {} cannot be read; mend it", text::one_line(name, 80))
            };
            checks
                .push(readable.and_then(|code| code.breaches(position, &of_source, called)).map_err(unread));
        }
        for construct in of_runs {
            checks.push(offences_in_runs(row, program, position, construct, diagnosis));
        }
        for check in checks {
            match check {
                Ok(offences) => {
                    row.breaches.extend(offences.into_iter().take(MOST_BREACHES).map(|own| breach(own, rule)))
                }
                Err(cause) => {
                    let cause = format!("rule {} cannot be checked, since {cause}", position + 1);
                    if rule.penalty > 0.0 && row.cases.iter().any(|case| case.verdict.has_right_content()) {
                        (row.verdict, row.message) =
                            (Verdict::Je, format!("{cause}, or give this mark with --overrides"));
                    } else {
                        row.notes.push(cause);
                    }
                }
            }
        }
    }
}

/// What a checked run showed becomes a finding too.
fn offences_in_runs(
    row: &mut Row,
    program: &Program,
    rule: usize,
    subject: String,
    diagnosis: Option<&Diagnosis>,
) -> Result<Vec<Offence>, String> {
    let checked = diagnosis.and_then(|own| own.checked_rules.get(subject.as_str()).cloned());
    let Some(found) = checked.ok_or("the checked runs were not made; grade again")?? else {
        return Ok(Vec::new());
    };
    let finding = finding_in_words(&found, program);
    let (file, line) =
        finding.as_ref().map_or((program.entry().to_owned(), None), |own| (own.file.clone(), Some(own.line)));
    row.findings.extend(finding.filter(|new| row.findings.iter().all(|own| own.kind != new.kind)));
    Ok(vec![Offence { rule, subject, file, line }])
}

fn breach(Offence { rule: position, subject, file, line }: Offence, rule: &Rule) -> Breach {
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
    let place = breach.line.map_or(file.clone(), |line| format!("{file}:{line}"));
    let subject = match breach.rule.as_str() {
        "@leak" => return format!("{place} leaks memory"),
        "@memory-error" => return format!("{place} has a memory error"),
        "@loop" => "a loop".to_owned(),
        "@global" => "a global variable".to_owned(),
        "@recursion" => "recursion".to_owned(),
        name => format!("`{}`", name.trim_start_matches('@')),
    };
    format!("{place} {} {subject}", if breach.line.is_some() { "uses" } else { "does not use" })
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
