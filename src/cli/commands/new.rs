use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::files::Batch;
use crate::text;
use crate::tools::EXAMPLE;

/// Start a problem of your own from a small working example
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade new week3")]
pub struct New {
    /// The folder for the problem
    dir: PathBuf,
    /// Replace files that have the names of the example's
    #[arg(long)]
    force: bool,
}

impl New {
    pub fn run(self, session: &Session) -> Result<Status> {
        let folder = self.dir.display();
        let taken: Vec<&str> =
            EXAMPLE.iter().map(|(name, _)| *name).filter(|name| self.dir.join(name).exists()).collect();
        ensure!(
            taken.is_empty() || self.force,
            "{folder} already has {}; choose another folder, or add --force",
            text::list(taken)
        );
        let mut batch = Batch::default();
        for (name, content) in EXAMPLE {
            batch.add(&self.dir.join(name), content.as_bytes())?;
        }
        batch.commit()?;
        session.console.note(format!(
            "wrote an example in {folder}; its fleetgrade.toml says what each file is for. Try it with:\n  \
             fleetgrade gen --problem {folder} --out {folder}/cases\n  fleetgrade grade {folder}/wrong --cases {folder}/cases"
        ));
        Ok(Status::Done)
    }
}
