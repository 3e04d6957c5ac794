//! One file for each command: its arguments, and the steps that it takes.

pub mod audit;
pub mod cache;
pub mod diff;
pub mod doctor;
pub mod generate;
pub mod grade;
pub mod hunt;
pub mod kit;
pub mod manual;
pub mod new;
pub mod problems;
pub mod report;
pub mod solve;
pub mod validate;

use std::path::Path;

use anyhow::{Context, Result};

use super::console::Console;
use super::flags::Format;
use crate::files::{self, DATA_LIMIT};
use crate::resolve::Exercise;
use crate::results::Marked;
use crate::sandbox::InterruptibleStdin;
use crate::store::format::{document_of, json};

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file, or standard input for `-`.
fn read_argument(path: &Path) -> Result<Vec<u8>> {
    if is_standard_input(path) {
        return files::read_within(InterruptibleStdin, 0, DATA_LIMIT)
            .context("cannot read standard input");
    }
    files::read(path, DATA_LIMIT)
}

/// How a message names a path argument.
fn shown(path: &Path) -> String {
    if is_standard_input(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The folder whose manifest and settings say what a path argument is.
fn folder_around(path: &Path) -> Option<&Path> {
    (!is_standard_input(path)).then(|| {
        if path.is_dir() {
            path
        } else {
            files::folder_of(path)
        }
    })
}

/// Inputs that break the default problem's rules may belong to another problem.
fn note_assumed_problem(console: &Console, exercise: &Exercise) {
    if !exercise.names_a_problem() {
        let assumed = crate::builtin::default_problem();
        console.note(format!(
            "read as {}, since nothing names a problem; --problem does",
            assumed.label()
        ));
    }
}

/// Prints results in the chosen format. `table` draws them for a terminal.
fn print_results(
    console: &Console,
    format: Format,
    marked: &Marked,
    table: impl FnOnce(&Marked) -> String,
) -> Result<()> {
    match format {
        Format::Table => console.print(&table(marked)),
        Format::Json => console.emit(json(&document_of(marked))?),
        Format::Csv => console.emit(crate::report::grades_csv(marked)?),
    }
}

/// Prints rows of text under their headings in the chosen format. In JSON each row is an object.
fn print_rows<const N: usize>(
    console: &Console,
    format: Format,
    headings: [&str; N],
    rows: &[[String; N]],
) -> Result<()> {
    let all = || {
        [headings.map(str::to_owned)]
            .into_iter()
            .chain(rows.iter().cloned())
            .map(Vec::from)
    };
    match format {
        Format::Table => console.print(&crate::report::columns(&all().collect::<Vec<_>>(), &[])),
        Format::Csv => console.emit(crate::report::csv_of(all())?),
        Format::Json => {
            let objects = rows.iter().map(|row| {
                headings
                    .iter()
                    .zip(row)
                    .collect::<std::collections::BTreeMap<_, _>>()
            });
            console.emit(json(&objects.collect::<Vec<_>>())?)
        }
    }
}
