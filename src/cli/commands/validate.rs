//! The `validate` command, which checks that inputs keep to their problem's rules.
//!
//! A flaw is a place where an input breaks a rule. It is either an error or only a warning.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use crate::cases::{self, CaseFiles};
use crate::cli::console::Console;
use crate::cli::flags::{Format, FormatArgs, ProblemArgs};
use crate::cli::inputs::{context_folder, input_name, note_if_problem_was_assumed, read_input};
use crate::cli::output::print_rows;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::problem::{Flaw, Invocation, Problem, add_file_to_error};
use crate::text;

const HEADINGS: [&str; 5] = ["file", "line", "column", "severity", "rule"];

/// Check inputs against the problem's rules
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade validate cases")]
pub struct ValidateArgs {
    /// Input files, or folders of cases; `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    problem_args: ProblemArgs,
    #[command(flatten)]
    output: FormatArgs,
}

/// The outcome of validating one input.
struct CheckedInput {
    name: String,
    flaws: Vec<Flaw>,
    /// If the input is valid, its flaws are warnings. Otherwise they are errors.
    is_valid: bool,
}

impl ValidateArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let mut inputs = Vec::new();
        for path in &self.paths {
            inputs.extend(self.check_path(session, path)?);
        }

        let valid_count = inputs.iter().filter(|input| input.is_valid).count();
        if self.output.format == Format::Table {
            let total = text::count(inputs.len(), "input");
            let summary = format!("{valid_count} of {total} valid\n");
            session.console.print(&summary)?;
        } else {
            let rows = flaw_rows(&inputs);
            print_rows(session.console, self.output.format, HEADINGS, &rows)?;
        }
        // The exit code says whether every input is valid.
        Ok(Status::from_answer(valid_count == inputs.len()))
    }

    /// Checks the input or the folder of inputs that one argument names.
    fn check_path(&self, session: &Session, path: &Path) -> Result<Vec<CheckedInput>> {
        // The problem is named by the flags, or by the settings in the input's folder.
        let setup = session.open_problem_setup(&self.problem_args, context_folder(path))?;
        let problem = setup.problem()?;
        ensure!(
            problem.validator.is_some(),
            "this problem has no validator; describe its `input` or `arguments`, or name a \
             `validator`, in its fleetgrade.toml"
        );

        let checks_arguments = setup.settings.arguments.is_some();
        let results: Vec<Result<CheckedInput>> = find_inputs(path, checks_arguments)?
            .par_iter()
            .map(|case_files| self.check_input(&problem, case_files))
            .collect();
        let mut inputs = Vec::new();
        for result in results {
            let input = result?;
            // The default format, `table`, shows each flaw at once as a message. For JSON and CSV,
            // `run` prints the flaws of all inputs together at the end.
            if self.output.format == Format::Table {
                print_flaws(session.console, &input);
            }
            inputs.push(input);
        }

        // If every input is invalid, the inputs might be meant for another problem. So if no
        // problem was named, the teacher is told which problem was assumed.
        if inputs.iter().all(|input| !input.is_valid) {
            note_if_problem_was_assumed(session.console, &setup);
        }
        Ok(inputs)
    }

    fn check_input(&self, problem: &Problem, case_files: &CaseFiles) -> Result<CheckedInput> {
        let name = input_name(&case_files.input);
        match problem.validate(&read_invocation(case_files)?) {
            Ok(valid_input) => {
                let has_warnings = !valid_input.warnings.is_empty();
                let fails_strict_check = self.strict && has_warnings;
                Ok(CheckedInput {
                    name,
                    is_valid: !fails_strict_check,
                    flaws: valid_input.warnings,
                })
            }
            // The error is either a flaw in the input, or a failure of the validator itself.
            Err(error) => match error.downcast::<Flaw>() {
                Ok(flaw) => Ok(CheckedInput {
                    name,
                    is_valid: false,
                    flaws: vec![flaw],
                }),
                Err(validator_error) => Err(add_file_to_error(validator_error, name)),
            },
        }
    }
}

/// Finds the cases at a path. A case with no standard input counts only if arguments are checked.
fn find_inputs(path: &Path, checks_arguments: bool) -> Result<Vec<CaseFiles>> {
    if !path.is_dir() {
        return Ok(vec![cases::find_case_of_input(path)]);
    }
    let mut files_of_cases = cases::find_cases(path)?.case_files;
    files_of_cases.retain(|case_files| checks_arguments || case_files.has_stdin());
    ensure!(
        !files_of_cases.is_empty(),
        "{} holds no inputs, such as 1.in; check the path. Cases in the settings are not validated",
        path.display()
    );
    Ok(files_of_cases)
}

fn read_invocation(case_files: &CaseFiles) -> Result<Invocation> {
    if case_files.extras.input_path().is_some() {
        return Ok(case_files.read()?.input);
    }
    // The path may be `-`, which `CaseFiles` cannot read.
    Ok(text::normalise(read_input(&case_files.input)?).into())
}

fn print_flaws(console: &Console, input: &CheckedInput) {
    for flaw in &input.flaws {
        let message = flaw.describe_in_file(&input.name);
        if input.is_valid {
            console.warn(message);
        } else {
            console.error(message);
        }
    }
}

/// A row for each flaw, with a cell for each of the `HEADINGS`.
fn flaw_rows(inputs: &[CheckedInput]) -> Vec<[String; 5]> {
    let mut rows = Vec::new();
    for input in inputs {
        let severity = if input.is_valid { "warning" } else { "error" };
        for flaw in &input.flaws {
            let (line, column) = match flaw.line_and_column {
                Some((line, column)) => (line.to_string(), column.to_string()),
                None => (String::new(), String::new()),
            };
            rows.push([
                input.name.clone(),
                line,
                column,
                severity.to_owned(),
                flaw.message.clone(),
            ]);
        }
    }
    rows
}
