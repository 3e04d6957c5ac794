//! One `[languages.NAME]` table of the settings, and how it changes a language's commands.
//!
//! Students' programs run in a sandbox, in a scratch folder. So each of the teacher's files that
//! the table names must be given an absolute path, and the sandbox must be told to allow that path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::commands::Commands;
use super::support::LanguageSupport;
use crate::files;

/// The compiler options whose value is a file or a folder.
pub const PATH_OPTIONS: &[&str] = &["-I", "-L", "-isystem", "-iquote", "-idirafter", "-include"];

/// The placeholders that lead a run to what the build made.
const BUILD_PLACEHOLDERS: &[&str] = &["{binary}", "{folder}", "{classpath}"];
/// The placeholders that lead a run to the student's source.
const SOURCE_PLACEHOLDERS: &[&str] = &["{main}", "{sources}"];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LanguageSettings {
    /// The name of a well-known build command. `P1++` is the C++ command of the judge Jutge.org.
    preset: Option<String>,
    extensions: Option<Vec<String>>,
    build: Option<Words>,
    flags: Option<Words>,
    run: Option<Words>,
    time_multiplier: Option<f64>,
    /// More paths that programs may read.
    read: Vec<PathBuf>,
    /// The environment variables that the build and the runs need.
    environment: BTreeMap<String, String>,
    class_path: Vec<PathBuf>,
    main_class: Option<String>,
}

/// A command or a list of flags, written either as one line or as a list of words.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
pub enum Words {
    Line(String),
    List(Vec<String>),
}

impl Words {
    /// The separate words. A line is split as a shell would split it.
    pub fn split(&self) -> Result<Vec<String>> {
        match self {
            Self::Line(line) => {
                shlex::split(line).with_context(|| format!("a quote is not closed in `{line}`"))
            }
            Self::List(words) => Ok(words.clone()),
        }
    }
}

impl LanguageSettings {
    /// Changes `commands` as this table says. Relative paths start from `settings_folder`.
    pub(super) fn apply(
        &self,
        commands: &mut Commands,
        support: &dyn LanguageSupport,
        settings_folder: &Path,
    ) -> Result<()> {
        if let Some(preset_name) = &self.preset {
            let build_line = support
                .preset(preset_name)
                .context("the only preset is P1++, which belongs in [languages.cpp]")?;
            commands.build = Words::Line(build_line.to_owned()).split()?;
        }
        if let Some(build) = &self.build {
            let words = build.split()?;
            commands.build = resolve_command(words, settings_folder, &mut commands.readable_paths)?;
        }
        if let Some(run) = &self.run {
            set_run_command(commands, run.split()?, settings_folder)?;
        }
        if let Some(flags) = &self.flags {
            add_flags(commands, flags.split()?, settings_folder)?;
        }
        if let Some(extensions) = &self.extensions {
            commands.extensions = extensions
                .iter()
                .map(|extension| extension.trim_start_matches('.').to_lowercase())
                .collect();
        }

        if commands.run.is_empty() && !commands.build.is_empty() {
            // With no run command, the program is whatever the build makes.
            let built_file_placeholder = "{binary}";
            commands.run = vec![built_file_placeholder.to_owned()];
        }
        if commands.extensions.is_empty() || commands.run.is_empty() {
            bail!(
                "a new language needs `extensions`, and `run` or `build`; \
                 built in are c, cpp, rust, java, python"
            );
        }

        if let Some(multiplier) = self.time_multiplier {
            commands.time_multiplier = multiplier;
        }
        ensure!(
            (0.1..=100.0).contains(&commands.time_multiplier),
            "`time-multiplier` must be from 0.1 to 100"
        );

        for path in &self.read {
            commands
                .readable_paths
                .push(resolve_readable_path(path, settings_folder)?);
        }
        for (name, value) in &self.environment {
            ensure!(
                !name.is_empty() && !name.contains('='),
                "`{name}` is no name of a variable; write `environment = {{ NAME = \"value\" }}`"
            );
            commands.environment.insert(name.clone(), value.clone());
        }
        for entry in &self.class_path {
            let libraries = expand_class_path_entry(entry, settings_folder)?;
            commands.class_path.extend(libraries);
        }
        if let Some(main_class) = &self.main_class {
            commands.main_class = Some(main_class.clone());
        }
        Ok(())
    }
}

fn set_run_command(
    commands: &mut Commands,
    run: Vec<String>,
    settings_folder: &Path,
) -> Result<()> {
    commands.runs_files_by_name = !run.is_empty() && !mentions_any(&run, BUILD_PLACEHOLDERS);

    // If no placeholder leads to the student's program, then a command such as `./prog` is that
    // program. A file of the same name beside the settings must not be run in its place.
    let may_start_with_program =
        commands.runs_files_by_name && !mentions_any(&run, SOURCE_PLACEHOLDERS);
    ensure!(
        !may_start_with_program || !commands.build.is_empty(),
        "`run` does not name the student's file, and there is no `build`; write {{main}} for that \
         file, as in `run = \"ruby {{main}}\"`"
    );
    let readable_paths = &mut commands.readable_paths;
    commands.run = if may_start_with_program {
        resolve_paths(run, settings_folder, readable_paths)?
    } else {
        resolve_command(run, settings_folder, readable_paths)?
    };
    Ok(())
}

fn mentions_any(command: &[String], placeholders: &[&str]) -> bool {
    let line = command.join(" ");
    placeholders.iter().any(|name| line.contains(name))
}

/// Adds the teacher's flags to the build command, or for Python and the like to the run command.
fn add_flags(commands: &mut Commands, flags: Vec<String>, settings_folder: &Path) -> Result<()> {
    let flags = resolve_paths(flags, settings_folder, &mut commands.readable_paths)?;

    if commands.flags_are_for_run {
        // The flags go right after the first word, which is the interpreter.
        let position = if commands.run.is_empty() { 0 } else { 1 };
        let later_words = commands.run.split_off(position);
        commands.run.extend(flags);
        commands.run.extend(later_words);
        return Ok(());
    }

    ensure!(
        !commands.build.is_empty(),
        "`flags` are added to `build`, and there is none"
    );
    commands.build.extend(flags);
    Ok(())
}

/// Makes the paths in a command absolute. That includes the path of its tool, as in
/// `bin/compile {main}`. The teacher's files that the command names are added to `readable_paths`.
fn resolve_command(
    mut words: Vec<String>,
    settings_folder: &Path,
    readable_paths: &mut Vec<PathBuf>,
) -> Result<Vec<String>> {
    if let Some(tool) = words.first_mut() {
        let is_path = tool.contains('/');
        // A placeholder, such as `{binary}`, is filled in later for each student's program.
        let has_placeholder = tool.contains('{');
        if is_path && !has_placeholder {
            let absolute_path = std::path::absolute(settings_folder.join(&tool))?;
            *tool = absolute_path.display().to_string();
        }
    }
    resolve_paths(words, settings_folder, readable_paths)
}

/// Finds the teacher's files and folders that `words` name, and adds them to `readable_paths`.
/// Returns the words with those paths made absolute, so that `-Ilib` becomes `-I/course/lib`.
fn resolve_paths(
    mut words: Vec<String>,
    settings_folder: &Path,
    readable_paths: &mut Vec<PathBuf>,
) -> Result<Vec<String>> {
    let settings_folder = settings_folder.canonicalize()?;

    for index in 0..words.len() {
        let word = words[index].clone();
        if let Some(prefix) = prefix_before_path(&words, index)
            && let Some(path) = find_teacher_path(&word[prefix.len()..], &settings_folder)
        {
            // The word is the value of an option, such as `-Ilib`.
            words[index] = format!("{prefix}{}", path.display());
            readable_paths.push(path);
        } else if word.starts_with('/') {
            // The word is an absolute path, such as `/course/lib.a`, so it needs no rewriting.
            if let Some(path) = find_teacher_path(&word, &settings_folder)
                && path.is_file()
            {
                readable_paths.push(path);
            }
        } else if word.contains(' ') {
            // The word is a whole command line, such as the quoted part of `sh -c '...'`.
            allow_paths_in_script(&word, &settings_folder, readable_paths)?;
        }
    }
    Ok(words)
}

/// If the word at `index` holds the value of a path option, returns the text before that path.
/// It is `-I` for the word `-Ilib`, and empty for the second word of `-I lib`.
fn prefix_before_path(words: &[String], index: usize) -> Option<&'static str> {
    let follows_option = index > 0 && PATH_OPTIONS.contains(&words[index - 1].as_str());
    if follows_option {
        return Some("");
    }
    PATH_OPTIONS
        .iter()
        .copied()
        .find(|option| words[index].starts_with(option))
}

/// The real path of one of the teacher's files or folders, or `None` if there is none to allow.
fn find_teacher_path(path: &str, settings_folder: &Path) -> Option<PathBuf> {
    // If the teacher has no such path, then `-Iinclude` means a folder in each submission.
    let real_path = settings_folder.join(path).canonicalize().ok()?;

    // The settings folder holds the answers. Programs must not read it, or any folder around it.
    let would_expose_answers = settings_folder.starts_with(&real_path);
    if would_expose_answers {
        return None;
    }
    Some(real_path)
}

/// Adds to `readable_paths` the paths inside a shell script, as in `sh -c 'SCRIPT'`. The script
/// itself is not rewritten, so only the absolute paths in it can work.
fn allow_paths_in_script(
    script: &str,
    settings_folder: &Path,
    readable_paths: &mut Vec<PathBuf>,
) -> Result<()> {
    let mut options_and_paths = shlex::split(script).unwrap_or_default();
    // A word with a space would be a script inside the script, which we do not look into.
    options_and_paths.retain(|word| word.starts_with(['-', '/']) && !word.contains(' '));
    // This call is made only to fill `readable_paths`.
    let _rewritten_words = resolve_paths(options_and_paths, settings_folder, readable_paths)?;
    Ok(())
}

/// The real path of something that the teacher lets programs read.
fn resolve_readable_path(path: &Path, settings_folder: &Path) -> Result<PathBuf> {
    let full_path = settings_folder.join(path);
    let real_path = full_path
        .canonicalize()
        .with_context(|| format!("cannot find {}", full_path.display()))?;
    ensure!(
        !settings_folder.canonicalize()?.starts_with(&real_path),
        "`{}` would let programs read the answers; name a folder that does not hold these settings",
        path.display()
    );
    Ok(real_path)
}

/// The paths that one entry of a Java class path stands for. `lib/*` means every jar in `lib`.
fn expand_class_path_entry(entry: &Path, settings_folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wildcard = matches!(files::name_of(entry).as_str(), "*" | "*.jar");
    if !is_wildcard {
        return Ok(vec![resolve_readable_path(entry, settings_folder)?]);
    }

    let library_folder = settings_folder.join(files::folder_of(entry));
    let mut jars = Vec::new();
    for path in files::entries(&library_folder)? {
        if let Ok(real_path) = path.canonicalize()
            && real_path.extension() == Some("jar".as_ref())
        {
            jars.push(real_path);
        }
    }
    Ok(jars)
}
