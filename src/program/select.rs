//! Finds the one program among the files that a student handed in. It never guesses between several.

use std::path::Path;

use anyhow::Result;

use super::assemble::assemble;
use super::description::Program;
use super::survey::{Kind, Surveyed};
use crate::languages::{Java, Languages, Obstacle, Source};
use crate::text;
use crate::tree::NamedFile;

/// Why some files give no program.
#[derive(Clone, Debug, PartialEq)]
pub enum Unselected {
    /// None of these files is one.
    NoProgram(Vec<String>),
    SeveralPrograms(Vec<String>),
    /// The settings name an entry that is no program among the files.
    NoSuchEntry {
        entry: String,
        files: Vec<String>,
    },
    Obstructed {
        file: String,
        obstacle: Obstacle,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// Names that mark a file as this problem's, such as `ships`.
    pub problem_names: &'a [String],
    /// The file that the settings name for this student.
    pub entry: Option<&'a str>,
}

pub fn select(
    files: &[NamedFile],
    languages: &Languages,
    hints: Hints,
) -> Result<Result<Program, Unselected>> {
    let files = files.iter().map(|file| Surveyed::read(file, languages)).collect::<Result<Vec<_>>>()?;
    let name_of = |file: &Surveyed| file.source.name.clone();
    let mut candidates = match hints.entry {
        Some(entry) => {
            files.iter().filter(|file| file.is_named(entry) && file.kind.rank().is_some()).collect()
        }
        None => candidates(&files),
    };
    narrow(&mut candidates, hints.problem_names);
    Ok(match (&candidates[..], hints.entry) {
        ([main], _) => assemble(main, &files)
            .map_err(|obstacle| Unselected::Obstructed { file: main.handed_in_as.clone(), obstacle }),
        ([], Some(entry)) => Err(Unselected::NoSuchEntry {
            entry: entry.to_owned(),
            files: files.iter().map(name_of).collect(),
        }),
        ([], None) => Err(Unselected::NoProgram(files.iter().map(name_of).collect())),
        (several, _) => Err(Unselected::SeveralPrograms(several.iter().copied().map(name_of).collect())),
    })
}

/// The files of the best kind that could each start a program.
fn candidates(files: &[Surveyed]) -> Vec<&Surveyed> {
    let best = |files: Vec<&'_ Surveyed>| files.iter().filter_map(|file| file.kind.rank()).min();
    let starts = |file: &&Surveyed| {
        !file.is_source() || (file.source.outline().has_main && !is_a_part(&file.source, files))
    };
    let mut pool: Vec<&Surveyed> = files.iter().filter(starts).collect();
    if best(pool.clone()) != best(files.iter().collect()) && !pool.iter().any(|file| file.is_source()) {
        // Source without a `main` that we can see: its compiler has the last word.
        pool = files.iter().collect();
    }
    let rank = best(pool.clone());
    pool.retain(|file| rank.is_some() && file.kind.rank() == rank);
    pool
}

/// Whether the file serves another one: an imported module, a test, or a build script.
fn is_a_part(file: &Source, files: &[Surveyed]) -> bool {
    let is_test = |file: &Source| {
        let names_a_framework =
            file.outline().imports.iter().any(|name| name == "pytest" || name == "unittest");
        file.outline().is_test || (names_a_framework && file.name.to_lowercase().contains("test"))
    };
    // A module that can also run by itself is a rival to a script that imports it, though not to `main`.
    let imports_it = |other: &Source| {
        other.name != file.name
            && other.name.ends_with(".py")
            && !is_test(other)
            && (!file.outline().has_main_guard || other.stem() == "main")
            && other.outline().imports.iter().any(|name| name.rsplit('.').next() == Some(file.stem()))
    };
    is_test(file)
        || matches!(file.base_name(), "__init__.py" | "setup.py" | "build.rs")
        || (file.name.ends_with(".py")
            && file.stem() != "main"
            && files.iter().any(|other| imports_it(&other.source)))
}

fn narrow(candidates: &mut Vec<&Surveyed>, problem_names: &[String]) {
    let plain = |name: &str| text::folded(name).replace(' ', "");
    let is_chosen_class = |file: &Surveyed| match &file.kind {
        Kind::Source(language) => {
            language.commands.main_class.as_ref().is_some_and(|wanted| Java::starts_in(&file.source, wanted))
        }
        _ => false,
    };
    let is_well_named = |file: &Surveyed| {
        let stem = plain(file.source.stem());
        stem == "main" || problem_names.iter().any(|name| plain(name) == stem)
    };
    let is_cargo_main = |file: &Surveyed| Path::new(&file.source.name).ends_with("src/main.rs");
    for prefers in [&is_chosen_class as &dyn Fn(&Surveyed) -> bool, &is_well_named, &is_cargo_main] {
        if candidates.iter().any(|file| prefers(file)) {
            candidates.retain(|file| prefers(file));
        }
    }
    // Copies of one file are one program.
    if candidates.iter().all(|file| file.hash == candidates[0].hash) {
        candidates.truncate(1);
    }
}
