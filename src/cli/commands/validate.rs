use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::{folder_around, note_assumed_problem, print_rows, read_argument, shown};
use crate::cli::flags::{Format, FormatFlag, ProblemFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::problem::{Flaw, located};
use crate::{cases, text};

/// Check inputs against the problem's rules
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade validate --strict cases")]
pub struct Validate {
    /// Input files, or folders of cases; `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    output: FormatFlag,
}

impl Validate {
    pub fn run(self, session: &Session) -> Result<Status> {
        let (console, format) = (session.console, self.output.format);
        let (mut rows, mut checked, mut invalid) = (Vec::new(), 0, 0);
        for path in &self.paths {
            let exercise = session.exercise(&self.problem, folder_around(path))?;
            let (problem, invalid_before) = (exercise.problem()?, invalid);
            ensure!(
                problem.validator.is_some(),
                "this problem has no validator; describe its `input`, or name a `validator`, in its fleetgrade.toml"
            );
            let inputs = if path.is_dir() {
                cases::find(path)?
                    .pairs
                    .into_iter()
                    .filter(cases::Pair::has_stdin)
                    .map(|pair| pair.input)
                    .collect()
            } else {
                vec![path.clone()]
            };
            ensure!(
                !inputs.is_empty(),
                "{} holds no inputs, such as 1.in; check the path",
                path.display()
            );
            let flaws_of =
                |input: &PathBuf| match problem.validate(&text::clean(read_argument(input)?)) {
                    Ok(valid) => Ok((self.strict, valid.warnings)),
                    Err(error) => error
                        .downcast::<Flaw>()
                        .map(|flaw| (true, vec![flaw]))
                        .map_err(|error| located(error, shown(input))),
                };
            for (input, finding) in inputs
                .iter()
                .zip(inputs.par_iter().map(flaws_of).collect::<Vec<_>>())
            {
                let (is_error, flaws) = finding?;
                (checked, invalid) = (
                    checked + 1,
                    invalid + usize::from(is_error && !flaws.is_empty()),
                );
                for flaw in flaws {
                    match (format, is_error) {
                        (Format::Table, true) => console.error(flaw.in_file(shown(input))),
                        (Format::Table, false) => console.warn(flaw.in_file(shown(input))),
                        _ => {}
                    }
                    let [line, column] = flaw
                        .place
                        .map(|(line, column)| [line, column].map(|at| at.to_string()))
                        .unwrap_or_default();
                    rows.push([
                        shown(input),
                        line,
                        column,
                        if is_error { "error" } else { "warning" }.to_owned(),
                        flaw.rule,
                    ]);
                }
            }
            if invalid - invalid_before == inputs.len() {
                note_assumed_problem(console, &exercise);
            }
        }
        match format {
            Format::Table => console.print(&format!(
                "{} of {} valid\n",
                checked - invalid,
                text::count(checked, "input")
            ))?,
            _ => print_rows(
                console,
                format,
                ["file", "line", "column", "severity", "rule"],
                &rows,
            )?,
        }
        Ok(Status::answer(invalid == 0))
    }
}
