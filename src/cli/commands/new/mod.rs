//! The `new` command, which writes a small working example for the teacher to start from.
//!
//! `example.rs` puts an example together from the pieces that `templates.rs` has for each language.

mod example;
mod templates;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::cli::flags::enum_parser;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::files::Batch;
use crate::text;
use example::{ExampleFile, ExampleKind, example_files};
use templates::TEMPLATES;

const EXAMPLE_KINDS: &[&str] = &["program", "function", "tests", "lab", "described", "demo"];

/// Start a problem of your own from a small working example
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade new week3
  fleetgrade new lab4 --language python --kind lab")]
pub struct NewArgs {
    /// The folder for the problem
    dir: PathBuf,
    /// The language of the solutions
    #[arg(long, default_value = "c", ignore_case = true, value_parser = TEMPLATES.map(|template| template.language))]
    language: String,
    /// A whole program, one function, a function with unit tests, a lab of several problems, a program whose input is described, or a class in C to try grading on
    #[arg(long, default_value = "program", value_parser = enum_parser::<ExampleKind>(EXAMPLE_KINDS))]
    kind: ExampleKind,
    /// Replace files that have the names of the example's
    #[arg(long)]
    force: bool,
}

impl NewArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let template = TEMPLATES
            .iter()
            .find(|template| template.language.eq_ignore_ascii_case(&self.language))
            .context("there is no example in this language")?;
        let files = example_files(template, self.kind);
        if !self.force {
            refuse_to_overwrite(&self.dir, &files)?;
        }

        let mut batch = Batch::default();
        for file in &files {
            batch.add(&self.dir.join(&file.name), file.text.as_bytes())?;
        }
        batch.commit()?;

        session.console.note(next_steps(self.kind, &self.dir));
        Ok(Status::Done)
    }
}

fn refuse_to_overwrite(folder: &Path, files: &[ExampleFile]) -> Result<()> {
    let existing_names: Vec<&String> = files
        .iter()
        .map(|file| &file.name)
        .filter(|name| folder.join(name).exists())
        .collect();
    ensure!(
        existing_names.is_empty(),
        "{} already has {}; choose another folder, or add --force",
        folder.display(),
        text::list(existing_names)
    );
    Ok(())
}

/// Tells the teacher what was written, and which commands to try on it.
fn next_steps(kind: ExampleKind, path: &Path) -> String {
    let folder = path.display();
    let commands = match kind {
        ExampleKind::Program | ExampleKind::Function => vec![
            format!("gen --problem {folder} --out {folder}/cases"),
            format!("grade {folder}/wrong --cases {folder}/cases"),
        ],
        ExampleKind::Tests => vec![format!("grade {folder}/wrong --cases {folder}")],
        ExampleKind::Lab => vec![
            format!("gen --problem {folder}"),
            format!("grade {folder}/ex1/wrong --cases {folder}"),
        ],
        ExampleKind::Described => vec![
            format!("gen --problem {folder} --out {folder}/cases"),
            format!("audit {folder}/cases --mutants"),
        ],
        ExampleKind::Demo => vec![format!("grade {folder} --cases ships --out results")],
    };

    let mut message = format!("wrote an example in {folder}");
    if kind != ExampleKind::Demo {
        message += "; start from its fleetgrade.toml";
    }
    message += ". Try it with:";
    for command in commands {
        message += &format!("\n  fleetgrade {command}");
    }
    message
}
