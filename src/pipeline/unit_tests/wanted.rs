//! Works out which files the tests *want* of a student: those that they use and nobody else supplies.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::listing::FileListing;
use crate::program::{SubmitPatterns, UnitTests};
use crate::resolve::{FoundTests, ProblemSetup};
use crate::text::{self, base_name};

/// The files that `submit` names in full, and that the tests use.
pub fn named_under_submit(setup: &ProblemSetup, found: &FoundTests) -> Vec<String> {
    let tests = &found.tests;
    let mut names = setup
        .recipe
        .submit
        .exact_names(&tests.language.commands.extensions);
    // The tests may import a name that Python has too, such as `queue`, and would then lack nothing.
    names.retain(|name| {
        let mut files = tests.all.files.iter();
        files.any(|file| {
            tests
                .support
                .possible_dependencies(&tests.support.code(file))
                .contains(name)
        })
    });
    names
}

pub fn wanted_files(
    setup: &ProblemSetup,
    found: &FoundTests,
    listings: &[FileListing],
) -> Result<Vec<String>> {
    let tests = &found.tests;
    let mut wanted: BTreeSet<String> = tests.wanted_files.iter().cloned().collect();
    for file in listings.iter().flat_map(|listing| &listing.absent) {
        if wanted
            .iter()
            .all(|known| base_name(known) != base_name(file))
        {
            wanted.insert(file.clone());
        }
    }
    refuse_missing_libraries(&wanted, setup, tests)?;
    // A package is wanted for the modules in it.
    let all_names = wanted.clone();
    wanted.retain(|name| {
        let package = format!(
            "{}/",
            text::split_extension(name).0.trim_end_matches("/__init__")
        );
        !all_names
            .iter()
            .any(|other| other != name && other.starts_with(&package))
    });
    if wanted.is_empty() {
        wanted.extend(
            setup
                .recipe
                .submit
                .exact_names(&tests.language.commands.extensions),
        );
    }

    let mut undecided = found.undecided_neighbours.clone();
    undecided.retain(|name| wanted.iter().any(|file| base_name(file) == base_name(name)));
    undecided.sort();
    undecided.dedup();
    ensure!(
        undecided.is_empty() || wanted.len() == 1,
        "the tests use {}, which you have beside them; in fleetgrade.toml, name the files that \
         students write under `submit`, or yours under `provide`",
        text::list(undecided)
    );
    Ok(wanted.into_iter().collect())
}

/// A module that is not installed must not pass for one that students have failed to write.
fn refuse_missing_libraries(
    wanted: &BTreeSet<String>,
    setup: &ProblemSetup,
    tests: &UnitTests,
) -> Result<()> {
    let (submitted, others): (Vec<_>, Vec<_>) = wanted
        .iter()
        .partition(|file| setup.recipe.submit.matches(file));
    for file in others {
        let is_known_as_students = tests.wanted_files.contains(file);
        let Some(library) = tests
            .support
            .library_for(file)
            .filter(|_| !is_known_as_students)
        else {
            continue;
        };
        let (name, command) = (&library.name, &library.install_command);
        ensure!(
            !library.is_well_known,
            "the tests need {name}, which is not installed; run `{command}`. Nobody was graded"
        );
        let is_package_of_submitted = submitted
            .iter()
            .any(|module| module.starts_with(&format!("{name}/")));
        ensure!(
            submitted.is_empty() || is_package_of_submitted || !setup.settings.is_given("submit"),
            "the tests need {name}; run `{command}` if it is a library, or add {file} to `submit` if \
             students write it. Nobody was graded"
        );
    }
    Ok(())
}

/// Adds the wanted files to the names that students are asked for.
pub fn add_to_submit(wanted_files: &[String], submit: &SubmitPatterns) -> Result<SubmitPatterns> {
    let mut patterns = submit.patterns().to_vec();
    for file in wanted_files.iter().filter(|file| !submit.matches(file)) {
        let package = file.strip_suffix("/__init__.py");
        patterns.push(globset::escape(package.unwrap_or(base_name(file))));
    }
    SubmitPatterns::new(patterns)
}
