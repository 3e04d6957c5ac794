use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;

use super::print_rows;
use crate::cli::flags::{FormatFlag, ProblemFlags, one_of};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::resolve::confined_executor;
use crate::sandbox::{Policy, Sandbox, interrupt};
use crate::text;

/// Show the compilers and the confinement that this machine offers
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade doctor --config cases/fleetgrade.toml")]
pub struct Doctor {
    /// Also try the languages and flags of these settings
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The confinement to try
    #[arg(long, value_name = "WHEN", default_value = "auto", value_parser = one_of::<Sandbox>(&["auto", "require", "off"]))]
    sandbox: Sandbox,
    #[command(flatten)]
    output: FormatFlag,
}

impl Doctor {
    pub fn run(self, session: &Session) -> Result<Status> {
        let exercise = session.exercise(&ProblemFlags { problem: None, config: self.config }, None)?;
        let policy = Policy { sandbox: self.sandbox, ..Policy::default() };
        let executor = confined_executor(&session.machine, exercise.languages, policy, session.console)?;
        let row = |kind: &str, name: &str, finding: Result<String, String>| {
            let status = if finding.is_ok() { "ok" } else { "missing" };
            [
                kind.to_owned(),
                name.to_owned(),
                status.to_owned(),
                text::one_line(finding.unwrap_or_else(|cause| cause), 300),
            ]
        };
        let languages = executor.languages.all().par_iter();
        let mut rows: Vec<_> = languages
            .map(|language| {
                row(
                    "language",
                    &language.name,
                    executor.examine(language).map_err(|error| format!("{error:#}")),
                )
            })
            .collect();
        interrupt::check()?;
        let guards = executor.confinement().guards.iter();
        rows.extend(guards.map(|guard| {
            row("guard", &guard.name, guard.mechanism.clone().ok_or("see docs/confinement.md".to_owned()))
        }));
        print_rows(session.console, self.output.format, ["kind", "name", "status", "detail"], &rows)?;
        Ok(Status::Done)
    }
}
