//! The mutants that survive a set, in words.

use super::style::{BAD, heading, indented, paint};
use crate::explain::{MutantAudit, Mutants, SurvivingMutant};
use crate::languages::Change;
use crate::text;

pub fn mutant_audit(mutants: &Mutants) -> MutantAudit {
    let survivors = mutants.survivors.iter().map(|own| SurvivingMutant {
        file: own.program.entry().to_owned(),
        line: own.line,
        source: own.source.clone(),
        change: match &own.change {
            Change::Replaced { before, after } if after.is_empty() => format!("without `{before}`"),
            Change::Replaced { before, after } => format!("`{after}` for `{before}`"),
            Change::Dropped => "without this statement".to_owned(),
            Change::Narrowed => "32 bits for every 64-bit integer".to_owned(),
        },
        input: own
            .told_apart_by
            .as_ref()
            .map(|found| String::from_utf8_lossy(&found.case.input.stdin).into_owned()),
    });
    MutantAudit {
        possible: mutants.possible,
        tried: mutants.tried,
        searched: mutants.searched,
        survivors: survivors.collect(),
    }
}

pub fn mutants_text(audit: &MutantAudit) -> String {
    let mut text = heading(&format!(
        "{} of {} survive the set ({} changes are possible)",
        audit.survivors.len(),
        text::count(audit.tried, "mutant"),
        audit.possible
    ));
    for own in &audit.survivors {
        text += &format!(
            "  {}\n",
            text::one_line(format!("{}:{}: {}", own.file, own.line, own.change), 160)
        );
        text += &indented(&text::one_line(&own.source, 100));
        if let Some(input) = &own.input {
            text += &format!(
                "    {}\n",
                paint(BAD, "is WRONG on this input, which the set lacks:")
            );
            text += &indented(&indented(&text::excerpt(input, 12, 600)));
        }
    }
    let told = audit
        .survivors
        .iter()
        .filter(|own| own.input.is_some())
        .count();
    text + &match audit.searched {
        _ if audit.survivors.is_empty() => String::new(),
        None => text::wrap(
            "With no generator, nothing could look for inputs that tell them from the solution.",
            0,
        ),
        Some(searched) if told == 0 => text::wrap(
            &format!(
                "None differs from the solution on {searched} fresh inputs, so they may be right."
            ),
            0,
        ),
        Some(_) => text::wrap(
            &format!(
                "Fresh inputs show {told} of them to be wrong; `gen --mutants` keeps such cases."
            ),
            0,
        ),
    }
}
