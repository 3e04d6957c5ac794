//! Finds the one program among the files that a student handed in. It never guesses between several.

mod assemble;
mod lookup;
mod survey;

use std::path::Path;

use anyhow::Result;

use super::language::{Family, Languages};
use super::program::Program;
use super::syntax;
use crate::text;
use crate::tree::NamedFile;
use survey::{Kind, Surveyed};

pub enum Selection {
    Program(Box<Program>),
    /// Nothing here is a program. The text lists what is.
    Nothing(String),
    /// The teacher must choose or install something. The text says what.
    Undecided(String),
}

#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// Names that mark a file as this problem's, such as `ships`.
    pub problem_names: &'a [String],
    /// The file that the settings name for this student.
    pub entry: Option<&'a str>,
}

pub fn select(files: &[NamedFile], languages: &Languages, hints: Hints) -> Result<Selection> {
    let files = files.iter().map(|file| Surveyed::read(file, languages)).collect::<Result<Vec<_>>>()?;
    let names =
        |files: &mut dyn Iterator<Item = &Surveyed>| text::list(files.map(|f| text::one_line(&f.name, 80)));
    let mut candidates = match hints.entry {
        Some(entry) => {
            files.iter().filter(|file| file.is_named(entry) && file.kind.rank().is_some()).collect()
        }
        None => candidates(&files),
    };
    narrow(&mut candidates, hints.problem_names);
    Ok(match (&candidates[..], hints.entry) {
        ([main], _) => assemble::program(main, &files, languages),
        ([], Some(entry)) => Selection::Undecided(format!(
            "the settings name `{entry}` as the entry, which is no program among: {}",
            names(&mut files.iter())
        )),
        ([], None) if files.is_empty() => Selection::Nothing("no files were handed in".to_owned()),
        ([], None) => Selection::Nothing(format!("no program among: {}", names(&mut files.iter()))),
        (several, _) => Selection::Undecided(format!(
            "several programs: {}; name one for this student under [entries] in fleetgrade.toml",
            names(&mut several.iter().copied())
        )),
    })
}

/// The files of the best kind that could each start a program.
fn candidates(files: &[Surveyed]) -> Vec<&Surveyed> {
    let best = |files: Vec<&'_ Surveyed>| files.iter().filter_map(|file| file.kind.rank()).min();
    let starts = |file: &&Surveyed| match &file.kind {
        Kind::Source(language) => syntax::has_main(language.family, &file.text) && !is_a_part(file, files),
        _ => true,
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
fn is_a_part(file: &Surveyed, files: &[Surveyed]) -> bool {
    let is_python = |file: &Surveyed| file.family() == Some(Family::Python);
    // A module that can also run by itself is a rival to a script that imports it, though not to `main`.
    let runs_alone = file.text.contains("__main__");
    let imports_it = |other: &Surveyed| {
        is_python(other)
            && !other.is_test()
            && other.name != file.name
            && (!runs_alone || other.stem() == "main")
            && other.imports.iter().any(|name| name == file.stem())
    };
    file.is_test()
        || matches!(file.base_name(), "__init__.py" | "setup.py" | "build.rs")
        || (is_python(file) && file.stem() != "main" && files.iter().any(imports_it))
}

fn narrow(candidates: &mut Vec<&Surveyed>, problem_names: &[String]) {
    let plain = |name: &str| text::folded(name).replace(' ', "");
    let is_chosen_class = |file: &Surveyed| match &file.kind {
        Kind::Source(language) => language.main_class.as_ref().is_some_and(|wanted| {
            syntax::java_outline(&file.text)
                .main_classes
                .iter()
                .any(|class| assemble::is_class(class, wanted))
        }),
        _ => false,
    };
    let is_well_named = |file: &Surveyed| {
        plain(file.stem()) == "main" || problem_names.iter().any(|name| plain(name) == plain(file.stem()))
    };
    let is_cargo_main = |file: &Surveyed| Path::new(&file.name).ends_with("src/main.rs");
    for prefers in [&is_chosen_class as &dyn Fn(&Surveyed) -> bool, &is_well_named, &is_cargo_main] {
        let is_preferred = |file: &&Surveyed| prefers(file);
        if candidates.iter().any(is_preferred) {
            candidates.retain(is_preferred);
        }
    }
    // Copies of one file are one program.
    if candidates.iter().all(|file| file.hash == candidates[0].hash) {
        candidates.truncate(1);
    }
}
