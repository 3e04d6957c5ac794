//! An audit for a terminal, and as CSV.

use anyhow::Result;

use super::data::csv_of;
use super::mutants::mutants_text;
use super::style::{self, BAD, GOOD, paint};
use super::table::columns;
use crate::explain::{Agreement, Audit};
use crate::text;

pub fn audit_text(audit: &Audit) -> String {
    let mut sections = Vec::new();
    if !audit.mistakes.is_empty() {
        let mut rows = vec![vec![
            "mistake".to_owned(),
            "caught by".to_owned(),
            String::new(),
        ]];
        rows.extend(audit.mistakes.iter().map(|mistake| {
            let remark = match mistake.surviving_forms {
                0 => String::new(),
                all if all == mistake.forms => paint(BAD, "SURVIVES"),
                some => paint(
                    BAD,
                    format!("SURVIVES in {some} of its {} forms", mistake.forms),
                ),
            };
            vec![
                text::one_line(&mistake.name, 60),
                mistake.caught_by.to_string(),
                remark,
            ]
        }));
        sections.push(columns(&rows, &[1]));
    }
    if !audit.solutions.is_empty() {
        let mut rows = vec![
            ["solution", "verdict", "as declared"]
                .map(str::to_owned)
                .into(),
        ];
        rows.extend(audit.solutions.iter().map(|solution| {
            let remark = match solution.status {
                Agreement::AsDeclared => paint(GOOD, "yes"),
                Agreement::Differs => paint(BAD, format!("NO: {}", solution.message)),
                Agreement::NotRun => format!("not run: {}", solution.message),
                Agreement::NothingDeclared => "nothing declared".to_owned(),
            };
            vec![
                text::one_line(&solution.name, 60),
                style::verdict(solution.verdict),
                remark,
            ]
        }));
        sections.push(columns(&rows, &[]));
    }
    sections.extend(
        audit
            .mutants
            .as_ref()
            .map(|own| mutants_text(own).trim_start().to_owned()),
    );
    let mut findings = Vec::new();
    if !audit.unreached_boundaries.is_empty() {
        findings.push(format!(
            "Boundaries that no case reaches: {}.",
            audit.unreached_boundaries.join("; ")
        ));
    }
    findings.extend(
        audit
            .duplicates
            .iter()
            .map(|names| format!("Duplicates, with the same input: {}.", text::list(names))),
    );
    findings.extend(
        audit
            .answers_all_alike
            .then(|| "The answers are all the same.".to_owned()),
    );
    let cases = text::count(audit.cases, "case");
    findings.push(match (audit.mistakes.len(), &audit.survivors[..]) {
        (0, _) if audit.mutants.is_some() => format!("The set has {cases}."),
        (0, _) => format!("This problem lists no mistakes to try the {cases} on."),
        (known, []) => format!("Every known mistake ({known}) is caught by the set of {cases}."),
        (known, survivors) => {
            format!(
                "{} of {known} survive the set of {cases}: {}.",
                survivors.len(),
                survivors.join(", ")
            )
        }
    });
    sections.push(
        findings
            .iter()
            .map(|finding| text::wrap(&text::printable(finding), 0))
            .collect(),
    );
    sections.join("\n")
}

pub fn audit_csv(audit: &Audit) -> Result<String> {
    let header = ["kind", "name", "result", "ok"].map(str::to_owned).into();
    let row = |kind: &str, name: &str, result: String, is_fine: bool| {
        vec![
            kind.to_owned(),
            name.to_owned(),
            result,
            is_fine.to_string(),
        ]
    };
    let mistakes = audit.mistakes.iter().map(|own| {
        row(
            "mistake",
            &own.name,
            own.caught_by.to_string(),
            own.caught_by > 0,
        )
    });
    let solutions = audit.solutions.iter().map(|own| {
        row(
            "solution",
            &own.name,
            own.verdict.to_string(),
            own.as_declared,
        )
    });
    let mutants = audit.mutants.iter().flat_map(|own| &own.survivors);
    let mutants = mutants.map(|own| {
        row(
            "mutant",
            &format!("{}:{}", own.file, own.line),
            own.change.clone(),
            own.input.is_none(),
        )
    });
    csv_of(
        [header]
            .into_iter()
            .chain(mistakes)
            .chain(solutions)
            .chain(mutants),
    )
}

/// What is weak about the set, for a command whose job is something else.
pub fn audit_warnings(audit: &Audit) -> Vec<String> {
    let repeated: usize = audit.duplicates.iter().map(|names| names.len() - 1).sum();
    let warnings = [
        (!audit.survivors.is_empty()).then(|| {
            format!(
                "these mistakes survive the set: {}. More cases or wider sizes would catch them",
                audit.survivors.join(", ")
            )
        }),
        (repeated > 0).then(|| {
            format!(
                "the set has {}; check that the generator uses its seed",
                text::count(repeated, "duplicate")
            )
        }),
        audit.answers_all_alike.then(|| {
            "the answers are all the same, so a program that prints that alone gets full marks"
                .to_owned()
        }),
    ];
    warnings.into_iter().flatten().collect()
}
