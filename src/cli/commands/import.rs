//! The `import` command, which writes settings from another grader's file of cases.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::files::{self, Batch};
use crate::import::Import;
use crate::problem::NamedBytes;
use crate::text;

/// Turn the cases of VPL, GitHub Classroom or CodeRunner into settings
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade import vpl_evaluate.cases --out week3
  fleetgrade import .github/classroom/autograding.json --out lab4
  fleetgrade import questions.xml --out quiz")]
pub struct ImportArgs {
    /// A vpl_evaluate.cases, an autograding.json, or CodeRunner questions as Moodle XML
    file: PathBuf,
    /// The folder for the settings; each CodeRunner question gets a folder in it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace files that have the same names
    #[arg(long)]
    force: bool,
}

impl ImportArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let import = Import::read(&self.file)?;
        let new_files = import.files();
        self.check_destinations(&new_files)?;
        session.console.warn_all(import.warnings());
        ensure!(
            !new_files.is_empty(),
            "nothing in {} can be imported, for the reasons above, so nothing was written; \
             `fleetgrade new` starts a problem by hand",
            self.file.display()
        );

        let mut batch = Batch::default();
        for file in &new_files {
            batch.add(&files::join_inside(&self.out, &file.name)?, &file.bytes)?;
        }
        batch.commit()?;

        session.console.note(next_steps(&import, &self.out));
        Ok(Status::Done)
    }

    /// Finds every obstacle before the first file is written.
    fn check_destinations(&self, new_files: &[NamedBytes]) -> Result<()> {
        let mut existing_names = Vec::new();
        for file in new_files {
            let path = files::join_inside(&self.out, &file.name)?;
            for folder in path.ancestors().skip(1) {
                let is_link_inside = folder.is_symlink() && !self.out.starts_with(folder);
                ensure!(
                    !is_link_inside && !folder.is_file(),
                    "{} is a file or a link, where a folder is needed; choose another --out",
                    folder.display()
                );
            }
            ensure!(
                !path.is_dir() && !files::is_same_file(&path, &self.file),
                "{} is in the way, and cannot be replaced; choose another --out",
                path.display()
            );
            if path.symlink_metadata().is_ok() {
                existing_names.push(&file.name);
            }
        }
        ensure!(
            self.force || existing_names.is_empty(),
            "{} already has {}; choose another folder, or add --force",
            self.out.display(),
            text::list(existing_names)
        );
        Ok(())
    }
}

fn next_steps(import: &Import, out: &Path) -> String {
    let folders = import.folders();
    let mut message = format!("wrote {}", text::count(import.case_count(), "case"));
    let first_problem = match folders[..] {
        [] | [""] => out.to_owned(),
        [first, ..] => {
            message += &format!(" for {}", text::count(folders.len(), "problem"));
            out.join(first)
        }
    };
    format!(
        "{message} in {}. Try a right program before you grade a class:\n  \
         fleetgrade diff PROGRAM --cases {}",
        out.display(),
        first_problem.display()
    )
}
