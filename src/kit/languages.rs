//! The teacher's languages as settings that work on another machine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use toml::Table;

use crate::files;
use crate::languages::{Commands, Header, Languages, PATH_OPTIONS};

/// What lies here was installed, and students must install it too.
const SYSTEM: [&str; 8] = [
    "/bin", "/dev", "/usr", "/opt", "/etc", "/lib", "/nix", "/Library",
];

const LIBRARY_EXTENSIONS: [&str; 5] = ["a", "class", "dylib", "jar", "so"];

#[derive(Default)]
pub struct Libraries {
    /// The teacher's own headers and jars, by their paths in the kit.
    pub moved: BTreeMap<String, PathBuf>,
    /// What programs may read, and no command names. They would look for it where it lies.
    pub left_behind: Vec<PathBuf>,
}

/// A folder of headers may hold anything else too.
pub fn is_library(path: &Path) -> bool {
    Header::is_at(path)
        || path
            .extension()
            .is_some_and(|end| LIBRARY_EXTENSIONS.iter().any(|own| end == *own))
}

/// A table for each language that is not as fleetgrade has it.
pub fn settings(languages: &Languages, is_multiplied: bool) -> Result<(Table, Libraries)> {
    let (mut tables, mut libraries) = (Table::new(), Libraries::default());
    for language in languages.all() {
        let (mut own, usual) = (language.commands.clone(), language.support.defaults());
        if !is_multiplied {
            own.time_multiplier = 1.0;
        }
        move_into_kit(&mut own, &mut libraries)?;
        let table = changes(&own, &usual);
        if !table.is_empty() {
            tables.insert(language.name.clone(), table.into());
        }
    }
    Ok((tables, libraries))
}

fn is_teachers(path: &Path) -> bool {
    path.is_absolute() && !SYSTEM.iter().any(|system| path.starts_with(system))
}

fn move_into_kit(commands: &mut Commands, libraries: &mut Libraries) -> Result<()> {
    let Commands {
        read,
        class_path,
        build,
        run,
        ..
    } = commands;
    let is_named = |path: &Path| {
        build
            .iter()
            .chain(&*run)
            .any(|word| word.ends_with(&*path.to_string_lossy()))
    };
    libraries
        .left_behind
        .extend(read.extract_if(.., |path| is_teachers(path) && !is_named(path)));
    for path in read
        .iter_mut()
        .chain(class_path)
        .filter(|path| is_teachers(path))
    {
        let known = libraries
            .moved
            .iter()
            .find(|(_, own)| *own == path)
            .map(|(name, _)| name.clone());
        let name = known.unwrap_or_else(|| {
            format!(
                "libraries/{}/{}",
                libraries.moved.len() + 1,
                files::name_of(path)
            )
        });
        for words in [&mut *build, &mut *run] {
            rename_in(words, &path.to_string_lossy(), &name);
        }
        libraries
            .moved
            .insert(name.clone(), std::mem::replace(path, name.into()));
    }
    refuse_teacher_paths(build.iter().chain(&*run))
}

/// Only after these options is a path read as starting from the settings.
fn rename_in(words: &mut [String], original: &str, name: &str) {
    let is_option = |word: &str| PATH_OPTIONS.contains(&word);
    for at in 0..words.len() {
        let Some(option) = words[at].strip_suffix(original) else {
            continue;
        };
        if is_option(option) || (option.is_empty() && at > 0 && is_option(&words[at - 1])) {
            words[at] = format!("{option}{name}");
        }
    }
}

pub fn refuse_teacher_paths<'a>(words: impl Iterator<Item = &'a String>) -> Result<()> {
    for part in words.flat_map(|word| word.split([' ', '=', ',', ':', '"', '\''])) {
        ensure!(
            part.len() < 2 || !is_teachers(Path::new(part)),
            "your command names {part}, which students lack; give a tool by its name, and a file under `provide`"
        );
    }
    Ok(())
}

fn changes(own: &Commands, usual: &Commands) -> Table {
    let mut table = Table::new();
    let mut set = |key: &str, is_changed: bool, value: toml::Value| {
        table.extend(is_changed.then(|| (key.to_owned(), value)));
    };
    let spelt = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|path| path.display().to_string())
            .collect::<Vec<_>>()
    };
    // The usual command may be another on a student's system.
    match own
        .build
        .strip_prefix(&usual.build[..])
        .filter(|_| !usual.build.is_empty() && !own.flags_are_for_run)
    {
        Some(flags) => set("flags", !flags.is_empty(), flags.to_vec().into()),
        None => set("build", own.build != usual.build, own.build.clone().into()),
    }
    set("run", own.run != usual.run, own.run.clone().into());
    set(
        "extensions",
        own.extensions != usual.extensions,
        own.extensions.clone().into(),
    );
    set(
        "time-multiplier",
        own.time_multiplier != usual.time_multiplier,
        own.time_multiplier.into(),
    );
    set("read", !own.read.is_empty(), spelt(&own.read).into());
    set(
        "class-path",
        !own.class_path.is_empty(),
        spelt(&own.class_path).into(),
    );
    set(
        "main-class",
        own.main_class.is_some(),
        own.main_class.clone().unwrap_or_default().into(),
    );
    table
}
