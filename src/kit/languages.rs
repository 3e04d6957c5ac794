//! Turns the teacher's changes to the languages back into settings that work on another machine.
//!
//! The settings go into a kit, which is the folder that students get for checking their programs.

use std::path::PathBuf;

use anyhow::Result;
use toml::{Table, Value};

use super::libraries::Libraries;
use crate::languages::{Commands, Languages};

/// Returns the `[languages]` table, with an entry for each language that differs from its default.
/// The teacher's libraries that those entries name are added to `libraries`, which lists what must
/// be copied into the kit.
pub fn language_settings(
    languages: &Languages,
    uses_time_multipliers: bool,
    libraries: &mut Libraries,
) -> Result<Table> {
    let mut settings_by_language = Table::new();
    for language in languages.all() {
        let mut commands = language.commands.clone();
        if !uses_time_multipliers {
            // The teacher gave `--time-limit`, which sets the same limit for every language. The
            // kit stores that limit in a settings file instead. A limit from a file is multiplied
            // for slow languages, so the multiplier must be 1 to keep the limit the same.
            commands.time_multiplier = 1.0;
        }
        libraries.move_into_kit(&mut commands)?;

        let settings = changed_settings(&commands, &language.support.default_commands());
        if !settings.is_empty() {
            settings_by_language.insert(language.name.clone(), settings.into());
        }
    }
    Ok(settings_by_language)
}

/// The settings that turn `defaults` into `commands`.
fn changed_settings(commands: &Commands, defaults: &Commands) -> Table {
    let mut settings = Table::new();
    let mut set = |key: &str, value: Value| {
        settings.insert(key.to_owned(), value);
    };

    // If the teacher only added flags, the kit gives just those flags. A whole `build` command
    // would name the teacher's compiler, which a student may not have.
    if let Some(flags) = added_build_flags(commands, defaults) {
        if !flags.is_empty() {
            set("flags", flags.to_vec().into());
        }
    } else if commands.build != defaults.build {
        set("build", commands.build.clone().into());
    }

    if commands.run != defaults.run {
        set("run", commands.run.clone().into());
    }
    if commands.extensions != defaults.extensions {
        set("extensions", commands.extensions.clone().into());
    }
    if commands.time_multiplier != defaults.time_multiplier {
        set("time-multiplier", commands.time_multiplier.into());
    }
    // `read` lists the extra paths that the sandbox lets this language's programs read.
    if !commands.readable_paths.is_empty() {
        set("read", path_list(&commands.readable_paths));
    }
    if !commands.environment.is_empty() {
        set("environment", commands.environment.clone().into());
    }
    if !commands.class_path.is_empty() {
        set("class-path", path_list(&commands.class_path));
    }
    if let Some(class_name) = &commands.main_class {
        set("main-class", class_name.clone().into());
    }
    settings
}

/// The words that were added to the end of the default build command. Returns `None` if the setting
/// `flags` cannot express the change.
fn added_build_flags<'a>(commands: &'a Commands, defaults: &Commands) -> Option<&'a [String]> {
    // For a language such as Python, the setting `flags` goes to the run command instead.
    if defaults.build.is_empty() || commands.flags_are_for_run {
        return None;
    }
    commands.build.strip_prefix(defaults.build.as_slice())
}

fn path_list(paths: &[PathBuf]) -> Value {
    let texts: Vec<String> = paths
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    texts.into()
}
