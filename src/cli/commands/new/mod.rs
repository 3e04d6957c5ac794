mod example;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::cli::flags::one_of;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::files::Batch;
use crate::text;
use example::{EXAMPLES, ExampleKind};

/// Start a problem of your own from a small working example
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade new week3
  fleetgrade new lab4 --language python --kind lab")]
pub struct New {
    /// The folder for the problem
    dir: PathBuf,
    /// The language of the solutions
    #[arg(long, default_value = "c", ignore_case = true, value_parser = EXAMPLES.map(|example| example.language))]
    language: String,
    /// A whole program, one function, a lab of several problems, a program whose input is described, or a class in C to try grading on
    #[arg(long, default_value = "program", value_parser = one_of::<ExampleKind>(&["program", "function", "lab", "described", "demo"]))]
    kind: ExampleKind,
    /// Replace files that have the names of the example's
    #[arg(long)]
    force: bool,
}

impl New {
    pub fn run(self, session: &Session) -> Result<Status> {
        let folder = self.dir.display();
        let example = EXAMPLES
            .iter()
            .find(|example| example.language.eq_ignore_ascii_case(&self.language));
        let files = example
            .context("there is no example in this language")?
            .files(self.kind);
        let taken: Vec<&String> = files
            .iter()
            .map(|(name, _)| name)
            .filter(|name| self.dir.join(name).exists())
            .collect();
        ensure!(
            taken.is_empty() || self.force,
            "{folder} already has {}; choose another folder, or add --force",
            text::list(taken)
        );
        let mut batch = Batch::default();
        for (name, content) in &files {
            batch.add(&self.dir.join(name), content.as_bytes())?;
        }
        batch.commit()?;
        let commands = match self.kind {
            ExampleKind::Lab => {
                format!(
                    "gen --problem {folder}\n  fleetgrade grade {folder}/ex1/wrong --problem {folder}"
                )
            }
            ExampleKind::Demo => format!("grade {folder} --problem ships --out results"),
            ExampleKind::Described => {
                format!(
                    "gen --problem {folder} --out {folder}/cases\n  fleetgrade audit {folder}/cases --mutants"
                )
            }
            _ => format!(
                "gen --problem {folder} --out {folder}/cases\n  fleetgrade grade {folder}/wrong --cases {folder}/cases"
            ),
        };
        let start = if self.kind == ExampleKind::Demo {
            ""
        } else {
            "; start from its fleetgrade.toml"
        };
        session.console.note(format!(
            "wrote an example in {folder}{start}. Try it with:\n  fleetgrade {commands}"
        ));
        Ok(Status::Done)
    }
}
