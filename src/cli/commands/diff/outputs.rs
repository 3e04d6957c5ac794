//! `fleetgrade diff --expected FILE --actual FILE`, which compares two outputs and runs no program.

use std::path::Path;

use anyhow::{Result, bail};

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

/// Compares two outputs, and prints the verdict. `request` holds the flags that name a problem, and
/// that problem says how to compare, for example line by line or word by word.
pub fn compare_outputs(
    console: &Console,
    format: Format,
    request: &ProblemRequest,
    expected_path: &Path,
    actual_path: &Path,
) -> Result<Status> {
    // The path `-` stands for standard input, which can be read only once.
    if is_standard_input(expected_path) && is_standard_input(actual_path) {
        bail!("only one side can be standard input");
    }
    // Other commands can learn the problem from a folder of cases, but this command has no folder.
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
    let (verdict, difference) = match comparison.rejection(no_input, &expected, &actual) {
        Some(rejection) => (rejection.verdict, Some(rejection.difference)),
        None => (Verdict::Ac, None),
    };

    print_verdict(console, format, verdict, difference.as_ref())?;
    // The exit status says whether the outputs match, as that of the Unix `diff` does.
    let outputs_match = verdict == Verdict::Ac;
    Ok(Status::from_answer(outputs_match))
}

/// Reads an output, and converts it to UTF-8, since PowerShell saves redirected output as UTF-16.
/// The exact comparison, and that of the judge Jutge.org, look at bytes, so they get no conversion.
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
            // JSON is data for another program, so it is printed byte for byte.
            console.print_raw(to_printable_json(&document)?)
        }
        Format::Csv => {
            let row = [verdict.to_string(), message];
            print_rows(console, format, ["verdict", "message"], &[row])
        }
    }
}
