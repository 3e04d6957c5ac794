use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;

use super::print_rows;
use crate::cli::flags::{FormatFlag, ProblemFlags, one_of};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::explain;
use crate::languages::Language;
use crate::pipeline::confined_executor;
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
        let exercise = session.exercise(
            &ProblemFlags {
                problem: None,
                config: self.config,
            },
            None,
        )?;
        let policy = Policy {
            sandbox: self.sandbox,
            ..Policy::default()
        };
        let executor = confined_executor(
            &session.machine,
            exercise.languages,
            policy,
            session.console,
        )?;
        let row = |kind: &str, name: &str, status: &str, detail: &str| {
            [
                kind.to_owned(),
                name.to_owned(),
                status.to_owned(),
                text::one_line(detail, 300),
            ]
        };
        let language_row = |language: &Language| match (
            executor.examine(language),
            language.support.known_program(),
        ) {
            (Ok(version), Some(_)) => row("language", &language.name, "ok", &version),
            (Ok(tool), None) => row(
                "language",
                &language.name,
                "untried",
                &format!("{tool}; try a right program with `fleetgrade diff`"),
            ),
            (Err(error), _) => row("language", &language.name, "missing", &format!("{error:#}")),
        };
        let mut rows: Vec<_> = executor
            .languages
            .all()
            .par_iter()
            .map(|language| language_row(language))
            .collect();
        interrupt::check()?;
        let confinement = executor.confinement();
        for guard in &confinement.guards {
            rows.push(match &guard.mechanism {
                Some(mechanism) => row("guard", &guard.name, "ok", mechanism),
                None => row("guard", &guard.name, "missing", "see docs/confinement.md"),
            });
        }
        rows.push(match confinement.facilities.fixed_addresses {
            true => row("property", "addresses", "ok", "the same on every run"),
            false => row(
                "property",
                "addresses",
                "missing",
                "random, so undefined behaviour may change a mark",
            ),
        });
        for (name, used_for, found) in explain::tools_for_findings(&executor) {
            rows.push(match found {
                true => row("tool", name, "ok", used_for),
                false => row(
                    "tool",
                    name,
                    "missing",
                    &format!("it does not work here, and is {used_for}"),
                ),
            });
        }
        interrupt::check()?;
        print_rows(
            session.console,
            self.output.format,
            ["kind", "name", "status", "detail"],
            &rows,
        )?;
        Ok(Status::Done)
    }
}
