//! `fleetgrade diff --expected FILE --actual FILE`, which compares two outputs and runs no program.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::cli::console::Console;
use crate::cli::flags::Format;
use crate::cli::inputs::{is_standard_input, read_input};
use crate::cli::output::print_rows;
use crate::cli::status::Status;
use crate::compare::{Comparison, Difference};
use crate::problem::Judging;
use crate::report::{self, style};
use crate::resolve::{ProblemRequest, ProblemSetup};
use crate::store::format::to_printable_json;
use crate::text;
use crate::verdict::Verdict;

const JSON_FORMAT_VERSION: u32 = 1;

/// Compares two outputs in the way that the requested problem does, and prints the verdict.
pub fn compare_outputs(
    console: &Console,
    format: Format,
    request: &ProblemRequest,
    expected_path: &Path,
    actual_path: &Path,
) -> Result<Status> {
    ensure!(
        !(is_standard_input(expected_path) && is_standard_input(actual_path)),
        "only one side can be standard input"
    );
    // There is no folder of cases, so only the flags can name the problem.
    let cases_folder = None;
    let problem = ProblemSetup::open(request, cases_folder)?.problem()?;
    let Judging::Compare(comparison) = problem.judging else {
        bail!(
            "this problem is judged by a program, which needs the input too; use `diff PROGRAM`, \
             or choose --compare"
        );
    };

    let expected = read_output(expected_path, &comparison)?;
    let actual = read_output(actual_path, &comparison)?;
    // Some comparisons also look at the case's input, and this command has none.
    let no_input = b"";
    let (verdict, difference) = match comparison.difference(no_input, &expected, &actual) {
        Some((verdict, difference)) => (verdict, Some(difference)),
        None => (Verdict::Ac, None),
    };

    print_verdict(console, format, verdict, difference.as_ref())?;
    Ok(Status::from_answer(verdict == Verdict::Ac))
}

/// Reads an output, and converts it to UTF-8, since PowerShell saves redirected output as UTF-16.
/// The two comparisons that look at exact bytes get the file unconverted.
fn read_output(path: &Path, comparison: &Comparison) -> Result<Vec<u8>> {
    let bytes = read_input(path)?;
    match comparison {
        Comparison::Exact | Comparison::Jutge(_) => Ok(bytes),
        _ => Ok(text::to_utf8(bytes)),
    }
}

fn print_verdict(
    console: &Console,
    format: Format,
    verdict: Verdict,
    difference: Option<&Difference>,
) -> Result<()> {
    let message = difference.map(Difference::headline).unwrap_or_default();
    match format {
        Format::Table => {
            let coloured_verdict = style::paint_verdict(verdict);
            let meaning = verdict.meaning();
            let differing_lines = difference.map(report::difference_text).unwrap_or_default();
            console.print(&format!("{coloured_verdict}: {meaning}\n{differing_lines}"))
        }
        Format::Json => {
            let document = serde_json::json!({
                "format": JSON_FORMAT_VERSION,
                "verdict": verdict,
                "message": message,
                "difference": difference,
            });
            console.print_raw(to_printable_json(&document)?)
        }
        Format::Csv => {
            let row = [verdict.to_string(), message];
            print_rows(console, format, ["verdict", "message"], &[row])
        }
    }
}
