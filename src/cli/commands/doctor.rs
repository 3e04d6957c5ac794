//! The `doctor` command, which tries the compilers, the sandbox and the tools of this machine.
//!
//! It prints a table with one row for each thing that it tried. A guard is one protection that the
//! sandbox gives, such as keeping programs off the network.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;

use crate::cli::flags::{FormatArgs, ProblemArgs, SANDBOX_MODES, enum_parser};
use crate::cli::output::print_rows;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::execute::Executor;
use crate::languages::Language;
use crate::pipeline::confined_executor;
use crate::sandbox::{Confinement, SandboxMode, SandboxPolicy, interrupt};
use crate::{explain, text};

const HEADINGS: [&str; 4] = ["kind", "name", "status", "detail"];
const MAX_DETAIL_WIDTH: usize = 300;

/// A row of the table, with a cell for each of the `HEADINGS`.
type Row = [String; 4];

/// Show the compilers and the confinement that this machine offers
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade doctor --config cases/fleetgrade.toml")]
pub struct DoctorArgs {
    /// Also try the languages and flags of these settings
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The confinement to try
    #[arg(long, value_name = "WHEN", default_value = "auto", value_parser = enum_parser::<SandboxMode>(SANDBOX_MODES))]
    sandbox: SandboxMode,
    #[command(flatten)]
    output: FormatArgs,
}

impl DoctorArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let problem_args = ProblemArgs {
            problem: None,
            config: self.config,
        };
        let no_cases_folder = None;
        let languages = session
            .open_problem_setup(&problem_args, no_cases_folder)?
            .languages;
        let policy = SandboxPolicy {
            sandbox: self.sandbox,
            ..SandboxPolicy::default()
        };
        // The executor builds and runs programs in the sandbox, as it would in a grading.
        let executor = confined_executor(&session.machine, languages, policy, console)?;

        let mut rows: Vec<Row> = executor
            .languages
            .all()
            .par_iter()
            .map(|language| language_row(&executor, language))
            .collect();
        interrupt::check()?;
        rows.extend(sandbox_rows(executor.confinement()));
        rows.extend(tool_rows(&executor));
        interrupt::check()?;

        print_rows(console, self.output.format, HEADINGS, &rows)?;
        Ok(Status::Done)
    }
}

/// Tries a language's compiler and interpreter on a small test program, and reports the result.
fn language_row(executor: &Executor, language: &Language) -> Row {
    // A language that the teacher defined has no test program, so its commands cannot be tried.
    let has_test_program = language.support.smoke_test_program().is_some();
    let (status, detail) = match executor.check_toolchain(language) {
        Ok(version) if has_test_program => ("ok", version),
        Ok(tool_description) => (
            "untried",
            format!("{tool_description}; try a right program with `fleetgrade diff`"),
        ),
        Err(error) => ("missing", format!("{error:#}")),
    };
    row("language", &language.name, status, &detail)
}

/// A row for each guard, and one that says whether memory addresses are the same on every run.
fn sandbox_rows(confinement: &Confinement) -> Vec<Row> {
    let mut rows = Vec::new();
    for guard in &confinement.guards {
        // The mechanism is the feature of the system that gives the protection, if there is one.
        rows.push(match &guard.mechanism {
            Some(mechanism) => row("guard", &guard.name, "ok", mechanism),
            None => row("guard", &guard.name, "missing", "see docs/confinement.md"),
        });
    }

    if confinement.facilities.fixed_addresses {
        rows.push(row("property", "addresses", "ok", "the same on every run"));
    } else {
        let detail = "random, so undefined behaviour may change a mark";
        rows.push(row("property", "addresses", "missing", detail));
    }
    rows
}

/// A row for each tool that helps to find the line at which a program goes wrong.
fn tool_rows(executor: &Arc<Executor>) -> Vec<Row> {
    let mut rows = Vec::new();
    for (name, purpose, is_working) in explain::check_debugging_tools(executor) {
        if is_working {
            rows.push(row("tool", name, "ok", purpose));
        } else {
            let detail = format!("it does not work here, and is {purpose}");
            rows.push(row("tool", name, "missing", &detail));
        }
    }
    rows
}

fn row(kind: &str, name: &str, status: &str, detail: &str) -> Row {
    [
        kind.to_owned(),
        name.to_owned(),
        status.to_owned(),
        text::one_line(detail, MAX_DETAIL_WIDTH),
    ]
}
