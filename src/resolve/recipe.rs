//! Reads the recipe from the settings: what students hand in, what the teacher adds to it, and
//! how the result is built and run.
//!
//! A *driver* is the teacher's code that holds `main` and calls the student's functions. With the
//! setting `calls`, each input is a list of function calls, and fleetgrade supplies the driver.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::settings::Settings;
use super::values::Names;
use crate::languages::{Languages, Words};
use crate::program::{ProjectCommands, Recipe, Streams, SubmitPatterns};
use crate::tree::{NamedFile, Tree};
use crate::{files, text};

/// How many files one path under `provide` may hold.
const MAX_PROVIDED_FILES: usize = 1000;

const SHELL_OPERATORS: [&str; 6] = ["&&", "||", "|", ";", "<", ">"];

pub fn read_recipe(settings: &Settings, languages: &Languages) -> Result<Recipe> {
    // Each error starts with its place, as in "week1/fleetgrade.toml: in `driver`".
    let location_of = |key: &str| format!("{}: in `{key}`", settings.describe_origin(key));

    let submit =
        SubmitPatterns::new(settings.submit.to_vec()).with_context(|| location_of("submit"))?;
    let mut provided_files = list_files(settings, "provide", &settings.provide)
        .with_context(|| location_of("provide"))?;
    // fleetgrade does not read the tests of the teacher's own command, and only hands them on.
    if settings.test_command.is_some() {
        provided_files.extend(
            list_files(settings, "tests", &settings.tests).with_context(|| location_of("tests"))?,
        );
    }
    let test_report = checked_file_name(settings.test_report.as_deref())
        .with_context(|| location_of("test-report"))?;
    let drivers = driver_files(settings, languages).with_context(|| location_of("driver"))?;
    let project = project_commands(settings).with_context(|| location_of("build"))?;
    let input_file = checked_file_name(settings.input_file.as_deref())
        .with_context(|| location_of("input-file"))?;
    let output_file = checked_file_name(settings.output_file.as_deref())
        .with_context(|| location_of("output-file"))?;

    let recipe = Recipe {
        submit,
        provided_files,
        drivers,
        solution_extension: solution_extension(settings),
        joins_driver: settings.join_driver,
        inputs_are_calls: settings.calls,
        project,
        streams: Streams {
            input_file,
            output_file,
        },
        // This function reads only the general recipe, and none that is special to a language.
        by_language: BTreeMap::new(),
        tests: None,
        test_report,
    };
    let has_project_and_driver = recipe.project.is_some() && recipe.has_driver();
    ensure!(
        !has_project_and_driver,
        "{}: `build` and `run` start the student's own program, so they take no `driver` or \
         `calls`; name the driver under `provide` instead",
        settings.describe_origin("run")
    );
    Ok(recipe)
}

/// The file extension of the teacher's solution, such as `cpp`. The recipe keeps it to tell which
/// driver is known to work: the driver with which the solution itself is run.
fn solution_extension(settings: &Settings) -> Option<String> {
    let file_name = files::name_of(settings.solution.as_ref()?);
    let (_, extension) = text::split_extension(&file_name);
    Some(extension)
}

/// The teacher's files that are put beside each student's.
///
/// Only the last part of each path is kept: `lib/list.h` is provided as `list.h`, and the folder
/// `week/data` as `data/...`.
fn list_files(settings: &Settings, key: &str, names: &Names) -> Result<Vec<NamedFile>> {
    let mut provided_files = Vec::new();
    for name in names.as_slice() {
        let path = existing_path(settings, key, name)?;
        let folder_prefix = if path.is_dir() {
            files::name_of(&path.canonicalize()?) + "/"
        } else {
            String::new()
        };

        let tree = Tree::read(&path, MAX_PROVIDED_FILES)?;
        for mut file in tree.files.into_iter().chain(tree.links) {
            // This leaves out any link that is broken or that points to a folder.
            if file.path.is_file() {
                file.name = format!("{folder_prefix}{}", file.name);
                provided_files.push(file);
            }
        }
    }
    Ok(provided_files)
}

/// The teacher's drivers, at most one for each language.
fn driver_files(settings: &Settings, languages: &Languages) -> Result<Vec<NamedFile>> {
    let mut drivers = Vec::new();
    let mut languages_with_a_driver = Vec::new();
    for name in settings.driver.as_slice() {
        let path = existing_path(settings, "driver", name)?;
        let (_, extension) = text::split_extension(name);
        let Some(language) = languages.for_extension(&extension) else {
            bail!("{name} is not a source file of a known language; name the file that holds main");
        };
        ensure!(
            !languages_with_a_driver.contains(&language.name),
            "there are two drivers in {}; keep one",
            language.name
        );

        languages_with_a_driver.push(language.name.clone());
        drivers.push(NamedFile {
            name: files::name_of(&path),
            path,
        });
    }
    Ok(drivers)
}

/// Resolves a path that the setting `key` lists, and checks that it exists.
fn existing_path(settings: &Settings, key: &str, name: &str) -> Result<PathBuf> {
    let path = settings.resolve_path(key, Path::new(name));
    ensure!(
        path.exists(),
        "cannot find {}; correct its name",
        path.display()
    );
    Ok(path)
}

/// The commands `build` and `run`, for a submission that is a whole project such as one that
/// is built with `make`.
fn project_commands(settings: &Settings) -> Result<Option<ProjectCommands>> {
    let build = command_words(settings.build.as_ref())?;
    let run = match &settings.test_command {
        // A framework often prints its report, so this one command may use a shell's operators.
        Some(Words::Line(line)) if line.contains(['>', '|', '&', ';', '*', '$']) => {
            Vec::from(["sh", "-c", line].map(str::to_owned))
        }
        Some(words) => words.split()?,
        None => command_words(settings.run.as_ref())?,
    };
    if run.is_empty() {
        ensure!(
            settings.build.is_none(),
            "a build needs `run` too, such as run = \"./prog\"; add it"
        );
        return Ok(None);
    }

    // The commands are started directly, so an operator such as `&&` would be a plain argument.
    for word in build.iter().chain(&run) {
        ensure!(
            !SHELL_OPERATORS.contains(&word.as_str()),
            "no shell is involved; write [\"sh\", \"-c\", \"...\"]"
        );
    }
    Ok(Some(ProjectCommands { build, run }))
}

/// Splits a command into its words. A command that is not set has no words.
fn command_words(command: Option<&Words>) -> Result<Vec<String>> {
    match command {
        Some(words) => words.split(),
        None => Ok(Vec::new()),
    }
}

/// Checks that `input-file` or `output-file` names a file inside the program's folder, and removes
/// any leading `./`.
fn checked_file_name(name: Option<&str>) -> Result<Option<String>> {
    let Some(name) = name else {
        return Ok(None);
    };
    let name = name.trim_start_matches("./");
    let stays_inside = Path::new(name)
        .components()
        .all(|component| matches!(component, Component::Normal(_)));
    ensure!(
        stays_inside && !name.is_empty(),
        "`{name}` is not inside the program's folder; give a plain name"
    );
    Ok(Some(name.to_owned()))
}
