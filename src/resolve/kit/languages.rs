//! The teacher's languages as settings that work on another machine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use toml::Table;

use crate::files;
use crate::languages::{Commands, Languages};

/// What lies here was installed, and students must install it too.
const SYSTEM: [&str; 6] = ["/usr", "/opt", "/etc", "/lib", "/nix", "/Library"];

/// The teacher's own headers and jars, by their paths in the kit.
pub type Libraries = BTreeMap<String, PathBuf>;

/// A table for each language that is not as fleetgrade has it.
pub fn settings(languages: &Languages, is_multiplied: bool) -> Result<(Table, Libraries)> {
    let (mut tables, mut libraries) = (Table::new(), Libraries::new());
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

fn move_into_kit(commands: &mut Commands, libraries: &mut Libraries) -> Result<()> {
    let is_teachers =
        |path: &Path| path.is_absolute() && !SYSTEM.iter().any(|system| path.starts_with(system));
    let Commands { read, class_path, build, run, .. } = commands;
    for path in read.iter_mut().chain(class_path).filter(|path| is_teachers(path)) {
        let known = libraries.iter().find(|(_, own)| *own == path).map(|(name, _)| name.clone());
        let name =
            known.unwrap_or_else(|| format!("libraries/{}/{}", libraries.len() + 1, files::name_of(path)));
        let original = path.display().to_string();
        for words in [&mut *build, &mut *run] {
            for at in 0..words.len() {
                // Only after an option is a path read as starting from the settings.
                let follows_option = at > 0 && words[at - 1].starts_with("-i");
                match words[at].strip_suffix(&original) {
                    Some(option) if follows_option || !option.is_empty() => {
                        words[at] = format!("{option}{name}")
                    }
                    _ => {}
                }
            }
        }
        libraries.insert(name.clone(), std::mem::replace(path, name.into()));
    }
    for word in build.iter().chain(&*run).flat_map(|word| word.split_whitespace()) {
        let is_local =
            is_teachers(Path::new(word)) && !word.starts_with("/bin/") && !word.starts_with("/dev/");
        ensure!(
            !is_local,
            "your command names {word}, which students lack; give a tool by its name, and a file under `provide`"
        );
    }
    Ok(())
}

fn changes(own: &Commands, usual: &Commands) -> Table {
    let mut table = Table::new();
    let mut set = |key: &str, is_changed: bool, value: toml::Value| {
        table.extend(is_changed.then(|| (key.to_owned(), value)));
    };
    let spelt = |paths: &[PathBuf]| paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>();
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
    set("extensions", own.extensions != usual.extensions, own.extensions.clone().into());
    set("time-multiplier", own.time_multiplier != usual.time_multiplier, own.time_multiplier.into());
    set("read", !own.read.is_empty(), spelt(&own.read).into());
    set("class-path", !own.class_path.is_empty(), spelt(&own.class_path).into());
    set("main-class", own.main_class.is_some(), own.main_class.clone().unwrap_or_default().into());
    table
}
