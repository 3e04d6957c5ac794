//! Adds the C or C++ compiler's warnings to the findings from running a program. A finding is a
//! line at which the program goes wrong. Only warnings that often explain a failure are used.

use super::finding::{Defect, Dependence, Finding, Findings};
use crate::languages::{self, CompilerWarning};
use crate::program::StudentFiles;

/// The warning for `scanf("%d", n)`, where `&n` was meant.
const MISSING_AMPERSAND: Defect = Defect::Warning(CompilerWarning::MissingAmpersand);
/// The warning for a format such as `%d` with an argument of another type.
const FORMAT_MISMATCH: Defect = Defect::Warning(CompilerWarning::FormatMismatch);

/// Returns the findings and the warnings in one list, with the likeliest cause first.
pub fn merge_with_warnings(
    findings_from_runs: Findings,
    compiler_output: &str,
    files: &StudentFiles,
) -> Findings {
    let warnings = parse_warnings(compiler_output, files, findings_from_runs.dependence);
    let mut merged_findings = Findings {
        dependence: findings_from_runs.dependence,
        ..Findings::default()
    };

    // A public finding is one whose details the student may see. Every warning is public, since it
    // quotes nothing from a hidden case.

    // A missing `&` is almost certainly the cause, so that warning goes first.
    for warning in &warnings {
        if warning.defect == MISSING_AMPERSAND {
            merged_findings.add_public(warning.clone());
        }
    }
    // The findings from the runs come next. Adding drops a finding whose line is already listed.
    for finding in findings_from_runs.list {
        if let Some(warning) = format_warning_behind(&finding, &warnings) {
            merged_findings.add_public(warning.clone());
        } else {
            let is_public = finding.is_public;
            merged_findings.add(finding, is_public);
        }
    }
    // The remaining warnings are the least sure, and come last.
    for warning in warnings {
        if warning.defect != MISSING_AMPERSAND {
            merged_findings.add_public(warning);
        }
    }
    merged_findings
}

/// Turns the compiler's warnings into findings. `dependence` says whether earlier runs showed that
/// the program's result changes with the optimiser or with unset memory.
fn parse_warnings(
    compiler_output: &str,
    files: &StudentFiles,
    dependence: Option<Dependence>,
) -> Vec<Finding> {
    let depends_on_optimiser = matches!(dependence, Some(Dependence::Optimiser { .. }));
    let with_plain_quotes = compiler_output.replace(['‘', '’'], "'");

    let mut warnings = Vec::new();
    for warning in languages::likely_mistake_warnings(&with_plain_quotes) {
        let defect = match warning.kind {
            // In C, a missing `return` does harm only if the caller uses the value. So this warning
            // is kept only if the program's result changes with the optimiser, which is a sign that
            // the value is used.
            CompilerWarning::NoReturn if depends_on_optimiser => Defect::MissingReturn,
            CompilerWarning::NoReturn => continue,
            kind => Defect::Warning(kind),
        };
        let place = files.place_in(warning.place);
        warnings.push(Finding::new(defect, place).with_detail(warning.text));
    }
    warnings
}

/// If a finding is a bad pointer, looks for a warning about a `scanf` or `printf` format on the
/// same line. Such a warning tells the student more than "bad pointer" does.
fn format_warning_behind<'a>(finding: &Finding, warnings: &'a [Finding]) -> Option<&'a Finding> {
    if !matches!(finding.defect, Defect::NullPointer | Defect::StrayPointer) {
        return None;
    }
    warnings.iter().find(|warning| {
        let is_about_format =
            warning.defect == MISSING_AMPERSAND || warning.defect == FORMAT_MISMATCH;
        is_about_format && warning.place == finding.place
    })
}
