//! Reports an audit, as text for a terminal and as CSV.
//!
//! An *audit* measures how good a set of cases is, by running two kinds of wrong program on it. A
//! *mistake* is a known way to get the problem wrong. A *mutant* is the teacher's solution with one
//! small change. A wrong program *survives* if no case catches it.

use anyhow::Result;

use super::columns::align_columns;
use super::mutants::mutants_text;
use super::phrases::short_name;
use super::safe_csv::write_csv;
use super::style::{self, BAD, GOOD, paint, paragraph};
use crate::explain::{Agreement, Audit};
use crate::text;

pub fn audit_text(audit: &Audit) -> String {
    let mut sections = Vec::new();
    if !audit.mistakes.is_empty() {
        sections.push(mistakes_table(audit));
    }
    if !audit.solutions.is_empty() {
        sections.push(solutions_table(audit));
    }
    if let Some(mutants) = &audit.mutants {
        sections.push(mutants_text(mutants).trim_start().to_owned());
    }
    sections.push(conclusions_text(audit));
    sections.join("\n")
}

/// Says how many cases catch each mistake. A mistake may be tried in several forms, which are
/// different ways of making it.
fn mistakes_table(audit: &Audit) -> String {
    const CAUGHT_BY_COLUMN: usize = 1;

    let remark_heading = "";
    let mut rows = vec![to_strings(&["mistake", "caught by", remark_heading])];
    for mistake in &audit.mistakes {
        let surviving_forms = mistake.surviving_forms;
        let form_count = mistake.forms;
        let remark = if surviving_forms == 0 {
            String::new()
        } else if surviving_forms == form_count {
            paint(BAD, "SURVIVES")
        } else {
            paint(
                BAD,
                format!("SURVIVES in {surviving_forms} of its {form_count} forms"),
            )
        };
        rows.push(vec![
            short_name(&mistake.name),
            mistake.caught_by.to_string(),
            remark,
        ]);
    }
    let right_aligned = [CAUGHT_BY_COLUMN];
    align_columns(&rows, &right_aligned)
}

/// A problem package may come with right and wrong solutions, and declare a verdict for each. This
/// table says whether each solution really gets its declared verdict.
fn solutions_table(audit: &Audit) -> String {
    let mut rows = vec![to_strings(&["solution", "verdict", "as declared"])];
    for solution in &audit.solutions {
        let remark = match solution.status {
            Agreement::AsDeclared => paint(GOOD, "yes"),
            Agreement::Differs => paint(BAD, format!("NO: {}", solution.message)),
            Agreement::NotRun => format!("not run: {}", solution.message),
            Agreement::NothingDeclared => "nothing declared".to_owned(),
        };
        rows.push(vec![
            short_name(&solution.name),
            style::paint_verdict(solution.verdict),
            remark,
        ]);
    }
    let right_aligned = [];
    align_columns(&rows, &right_aligned)
}

/// Lists the set's other weaknesses, and then sums up the audit.
fn conclusions_text(audit: &Audit) -> String {
    let mut sentences = Vec::new();
    if !audit.unreached_boundaries.is_empty() {
        // A boundary is an extreme of the valid inputs, such as the largest size.
        let boundaries = audit.unreached_boundaries.join("; ");
        sentences.push(format!("Boundaries that no case reaches: {boundaries}."));
    }
    for case_names in &audit.duplicates {
        let names = text::list(case_names);
        sentences.push(format!("Duplicates, with the same input: {names}."));
    }
    if audit.answers_all_alike {
        sentences.push("The answers are all the same.".to_owned());
    }
    sentences.push(summary_sentence(audit));

    sentences
        .iter()
        .map(|sentence| paragraph(&text::printable(sentence)))
        .collect()
}

fn summary_sentence(audit: &Audit) -> String {
    // This is a phrase such as "12 cases".
    let cases = text::count(audit.cases, "case");
    let mistake_count = audit.mistakes.len();
    if mistake_count == 0 && audit.mutants.is_some() {
        // The mutants were tried in place of mistakes, and they have their own section.
        format!("The set has {cases}.")
    } else if mistake_count == 0 {
        format!("This problem lists no mistakes to try the {cases} on.")
    } else if audit.survivors.is_empty() {
        format!("Every known mistake ({mistake_count}) is caught by the set of {cases}.")
    } else {
        let survivor_count = audit.survivors.len();
        let survivors = audit.survivors.join(", ");
        format!("{survivor_count} of {mistake_count} survive the set of {cases}: {survivors}.")
    }
}

/// Writes a row for each mistake, each solution and each surviving mutant.
pub fn audit_csv(audit: &Audit) -> Result<String> {
    let mut rows = vec![to_strings(&["kind", "name", "result", "ok"])];
    for mistake in &audit.mistakes {
        // `caught_by` counts the cases that catch the mistake in its hardest form.
        let is_caught = mistake.caught_by > 0;
        rows.push(csv_row(
            "mistake",
            &mistake.name,
            &mistake.caught_by.to_string(),
            is_caught,
        ));
    }
    for solution in &audit.solutions {
        let result = solution.verdict.to_string();
        rows.push(csv_row(
            "solution",
            &solution.name,
            &result,
            solution.as_declared,
        ));
    }
    if let Some(mutants) = &audit.mutants {
        for mutant in &mutants.survivors {
            let place = format!("{}:{}", mutant.file, mutant.line);
            // `input` is an input outside the set on which the mutant goes wrong. If none was
            // found, the change might be harmless. The set is then not at fault, and the row is ok.
            let may_be_right = mutant.input.is_none();
            rows.push(csv_row("mutant", &place, &mutant.change, may_be_right));
        }
    }
    write_csv(rows)
}

fn csv_row(kind: &str, name: &str, result: &str, is_ok: bool) -> Vec<String> {
    to_strings(&[kind, name, result, &is_ok.to_string()])
}

fn to_strings(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|&cell| cell.to_owned()).collect()
}

/// Lists only the weaknesses of the set. `fleetgrade gen` prints these after it has made a set.
pub fn audit_warnings(audit: &Audit) -> Vec<String> {
    let mut warnings = Vec::new();
    if !audit.survivors.is_empty() {
        warnings.push(format!(
            "these mistakes survive the set: {}. More cases or wider sizes would catch them",
            audit.survivors.join(", ")
        ));
    }

    // In each group of cases with the same input, all but the first are duplicates.
    let duplicate_count: usize = audit.duplicates.iter().map(|group| group.len() - 1).sum();
    if duplicate_count > 0 {
        warnings.push(format!(
            "the set has {}; check that the generator uses its seed",
            text::count(duplicate_count, "duplicate")
        ));
    }

    if audit.answers_all_alike {
        warnings.push(
            "the answers are all the same, so a program that prints that alone gets full marks"
                .to_owned(),
        );
    }
    warnings
}
