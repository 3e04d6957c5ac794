//! Reports the mutants that survive a set of cases.
//!
//! A *mutant* is the teacher's solution with one small change, such as `<` for `<=`. It *survives*
//! if it passes every case. Then either the change is harmless, or the set lacks a case.

use super::style::{BAD, heading, indented, paint, paragraph};
use crate::explain::{MutantAudit, MutantResults, SurvivingMutant};
use crate::languages::Change;
use crate::text;

const MAX_TITLE_CHARS: usize = 160;
const MAX_SOURCE_LINE_CHARS: usize = 100;
const MAX_INPUT_LINES: usize = 12;
const MAX_INPUT_BYTES: usize = 600;

/// Converts the result of trying mutants into the form that is printed, with each change in words.
pub fn describe_mutants(mutants: &MutantResults) -> MutantAudit {
    let mut survivors = Vec::new();
    for survivor in &mutants.survivors {
        // A counterexample is a newly generated case, outside the set, that the survivor fails.
        let failing_input = survivor.counterexample.as_ref().map(|counterexample| {
            String::from_utf8_lossy(&counterexample.case.input.stdin).into_owned()
        });
        survivors.push(SurvivingMutant {
            file: survivor.program.submitted_main_name().to_owned(),
            line: survivor.line,
            source: survivor.original_line.clone(),
            change: change_text(&survivor.change),
            input: failing_input,
        });
    }
    MutantAudit {
        possible: mutants.possible_count,
        tried: mutants.tried_count,
        searched: mutants.fresh_input_count,
        survivors,
    }
}

fn change_text(change: &Change) -> String {
    match change {
        Change::Replaced { before, after } if after.is_empty() => format!("without `{before}`"),
        // "For" means "in place of", as in "`<` for `<=`".
        Change::Replaced { before, after } => format!("`{after}` for `{before}`"),
        Change::Dropped => "without this statement".to_owned(),
        // Every 64-bit type was replaced with a 32-bit type, to see whether any case overflows.
        Change::Narrowed => "32 bits for every 64-bit integer".to_owned(),
    }
}

/// Lists the surviving mutants, and says whether they are really wrong.
pub fn mutants_text(audit: &MutantAudit) -> String {
    // An example is "2 of 50 mutants survive the set (130 changes are possible)". The last number
    // is how many mutants could be made, of which only some were tried.
    let mut output = heading(&format!(
        "{} of {} survive the set ({} changes are possible)",
        audit.survivors.len(),
        text::count(audit.tried, "mutant"),
        audit.possible
    ));
    for survivor in &audit.survivors {
        output += &survivor_text(survivor);
    }
    if !audit.survivors.is_empty() {
        output += &paragraph(&search_conclusion(audit));
    }
    output
}

fn survivor_text(survivor: &SurvivingMutant) -> String {
    let title = format!("{}:{}: {}", survivor.file, survivor.line, survivor.change);
    let mut output = format!("  {}\n", text::one_line(title, MAX_TITLE_CHARS));
    output += &indented(&text::one_line(&survivor.source, MAX_SOURCE_LINE_CHARS));

    if let Some(failing_input) = &survivor.input {
        let warning = paint(BAD, "is WRONG on this input, which the set lacks:");
        let input_block = indented(&text::excerpt(
            failing_input,
            MAX_INPUT_LINES,
            MAX_INPUT_BYTES,
        ));
        output += &indented(&format!("{warning}\n{input_block}"));
    }
    output
}

/// Says whether the survivors are really wrong. If the problem has a generator, each survivor has
/// been compared with the solution on fresh inputs, and `audit.searched` is the number of inputs.
///
/// The sentence follows the list of survivors, so "them" and "they" in it are the survivors.
fn search_conclusion(audit: &MutantAudit) -> String {
    let Some(input_count) = audit.searched else {
        return "With no generator, nothing could look for inputs that tell them from the solution."
            .to_owned();
    };

    let wrong_count = audit
        .survivors
        .iter()
        .filter(|survivor| survivor.input.is_some())
        .count();
    if wrong_count == 0 {
        format!(
            "None differs from the solution on {input_count} fresh inputs, so they may be right."
        )
    } else {
        format!(
            "Fresh inputs show {wrong_count} of them to be wrong; `gen --mutants` keeps such cases."
        )
    }
}
