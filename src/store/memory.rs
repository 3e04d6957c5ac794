//! What a results folder remembers of the flags that it was graded with.
//!
//! Paths are stored as they lead from the results folder, so that a course's folder can move as a
//! whole.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml::Value;

use super::contents::{LEDGER_FILE, RESULTS_FILE};
use super::folder::read_results;
use super::history::folder_with_history;
use super::kept::{KEPT_FOLDER, roster_copy_in};
use crate::builtin;
use crate::files;
use crate::log::Log;
use crate::results::GradingFlags;

/// A folder may come from somebody else, so it cannot bring in any other setting, such as `build`.
#[rustfmt::skip]
const REMEMBERED_SETTINGS: &[&str] = &[
    "tests", "time-limit", "memory-limit", "output-limit", "compare", "tolerance", "max-score",
    "pe-credit", "sandbox", "transport", "run-all", "any-edition", "no-shrink", "no-findings", "due",
    "zone", "grace", "late-penalty", "late-per-day",
];

/// Whether `grade --out` wrote this folder. The first release left no ledger there.
pub fn is_results_folder(path: &Path) -> bool {
    let has_ledger = path.join(LEDGER_FILE).is_file();
    path.join(RESULTS_FILE).is_file() && (has_ledger || read_results(path).is_ok())
}

/// The results folder whose kept hand-ins a command means by `path`, if it means any. If the flags
/// name an assignment, only the subfolder of the hand-ins itself has that meaning.
pub fn results_folder_named<'a>(path: &'a Path, flags: &GradingFlags) -> Option<&'a Path> {
    let parent = files::folder_of(path);
    if files::name_of(path) == KEPT_FOLDER && is_results_folder(parent) {
        return Some(parent);
    }
    (!flags.names_assignment() && is_results_folder(path)).then_some(path)
}

/// The flags in the form in which the folder stores them.
pub fn flags_to_remember(flags: &GradingFlags, results_folder: &Path) -> Result<GradingFlags> {
    let real_folder = folder_with_history(results_folder).canonicalize()?;
    let current_folder = std::env::current_dir()?;
    let mut remembered = with_changed_paths(flags, |typed_path| {
        let path = without_links_above(typed_path);
        let may_move_with_results = typed_path.is_relative()
            || path.starts_with(&current_folder)
            || path.starts_with(files::folder_of(&real_folder));
        let stored_path = if may_move_with_results {
            leading_from(&real_folder, &path)
        } else {
            path
        };
        // JSON holds only text.
        Ok(stored_path.to_string_lossy().into_owned().into())
    })?;
    remembered
        .settings
        .retain(|key, value| can_be_remembered(key, value));
    Ok(remembered)
}

/// The flags that a results folder adds to a command.
pub struct Recollection {
    /// Only those that the command does not give itself. Paths start from the current folder.
    pub flags: GradingFlags,
    /// The folder's copy of the roster, if the roster itself is gone.
    pub roster_copy: Option<PathBuf>,
}

impl Recollection {
    /// Fails if the folder remembers nothing, or if what it remembers is gone.
    pub fn read(folder: &Path, typed: &GradingFlags, log: &dyn Log) -> Result<Self> {
        let mut flags = read_flags(folder)?;
        remove_replaced_flags(&mut flags, typed);

        let real_folder = folder_with_history(folder).canonicalize()?;
        let current_folder = std::env::current_dir()?;
        let found_flags = with_changed_paths(&flags, |stored_path| {
            Ok(locate(stored_path, &real_folder, &current_folder))
        })?;
        let arguments = found_flags.arguments();
        if !arguments.is_empty() {
            let words = shlex::try_join(arguments.iter().map(String::as_str))?;
            log.note(&format!("{} remembers {words}", folder.display()));
        }
        // Only the roster has a copy to stand in for it.
        with_changed_paths(&found_flags.without_roster_and_lateness(), |path| {
            ensure!(path.exists(), "{}", describe_loss(path, folder));
            Ok(path.to_owned())
        })?;

        let mut roster_copy = None;
        if found_flags
            .roster
            .as_ref()
            .is_some_and(|path| !path.exists())
        {
            roster_copy = Some(roster_copy_in(folder));
        }
        Ok(Self {
            flags: found_flags,
            roster_copy,
        })
    }

    pub fn add_to(&self, typed: &GradingFlags) -> GradingFlags {
        let remembered = self.flags.clone();
        let mut settings = remembered.settings;
        settings.extend(typed.settings.clone());
        GradingFlags {
            cases: remembered.cases.or(typed.cases.clone()),
            problem: remembered.problem.or(typed.problem.clone()),
            config: remembered.config.or(typed.config.clone()),
            roster: remembered.roster.or(typed.roster.clone()),
            is_plain_layout: remembered.is_plain_layout || typed.is_plain_layout,
            settings,
        }
    }
}

fn read_flags(folder: &Path) -> Result<GradingFlags> {
    /// The rest of the file takes much longer to read.
    #[derive(serde::Deserialize)]
    struct Memory {
        remembered: Option<GradingFlags>,
    }

    let path = folder.join(RESULTS_FILE);
    let memory: Memory =
        files::read_versioned(&path, super::format::StoredResults::FORMAT_VERSION)?;
    let flags = memory.remembered.with_context(|| {
        format!(
            "{0} is from an earlier fleetgrade, which kept neither the hand-ins nor the flags. Grade \
             the download into it once more, with `--out {0}` and its flags; your overrides stay",
            folder.display()
        )
    })?;
    for (key, value) in &flags.settings {
        if !can_be_remembered(key, value) {
            bail!(
                "{}: `{key} = {value}` is nothing that a results folder can remember; take it out of \
                 `remembered`",
                path.display()
            );
        }
    }
    Ok(flags)
}

fn can_be_remembered(key: &str, value: &Value) -> bool {
    let keeps_programs_confined = matches!(value.as_str(), Some("auto" | "require"));
    REMEMBERED_SETTINGS.contains(&key) && (key != "sandbox" || keeps_programs_confined)
}

fn remove_replaced_flags(remembered: &mut GradingFlags, typed: &GradingFlags) {
    if typed.names_assignment() {
        remembered.cases = None;
        remembered.problem = None;
        remembered.settings.remove("tests");
    }
    remembered.config.take_if(|_| typed.config.is_some());
    remembered.roster.take_if(|_| typed.roster.is_some());
    remembered
        .settings
        .retain(|key, _| !typed.settings.contains_key(key));
}

fn describe_loss(lost_path: &Path, folder: &Path) -> String {
    format!(
        "{} was graded with {}, which is no longer there. Put it back, or name {} in place of the \
         folder and give all the flags anew",
        folder.display(),
        lost_path.display(),
        folder.join(KEPT_FOLDER).display()
    )
}

/// Copies the flags, and passes each path in them through `change`.
fn with_changed_paths(
    flags: &GradingFlags,
    change: impl Fn(&Path) -> Result<PathBuf>,
) -> Result<GradingFlags> {
    let mut changed = flags.clone();
    let paths = [&mut changed.cases, &mut changed.config, &mut changed.roster];
    for path in paths.into_iter().flatten() {
        *path = change(path)?;
    }
    if let Some(problem) = &mut changed.problem
        && !builtin::has_problem_named(problem)
    {
        *problem = change(Path::new(problem))?.display().to_string();
        // `ships` is the built-in problem, and `./ships` is a folder.
        if builtin::has_problem_named(problem) {
            problem.insert_str(0, "./");
        }
    }
    if let Some(Value::Array(tests)) = changed.settings.get_mut("tests") {
        for test in tests {
            let path = Path::new(test.as_str().unwrap_or_default());
            *test = change(path)?.display().to_string().into();
        }
    }
    Ok(changed)
}

/// The absolute form of a path. If the path itself is a link, it stays one, since the teacher may
/// point it elsewhere.
fn without_links_above(path: &Path) -> PathBuf {
    let real_path = match path.file_name() {
        Some(name) => files::folder_of(path)
            .canonicalize()
            .map(|folder| folder.join(name)),
        None => path.canonicalize(),
    };
    real_path.unwrap_or_else(|_| path.to_owned())
}

fn leading_from(folder: &Path, path: &Path) -> PathBuf {
    match pathdiff::diff_paths(path, folder) {
        Some(relative_path) if relative_path.as_os_str().is_empty() => PathBuf::from("."),
        Some(relative_path) => relative_path,
        None => path.to_owned(),
    }
}

/// Turns a stored path into the one that the teacher would type.
fn locate(stored_path: &Path, real_folder: &Path, current_folder: &Path) -> PathBuf {
    let mut path = real_folder.to_owned();
    for component in stored_path.components() {
        if component == Component::ParentDir {
            path.pop();
        } else {
            path.push(component);
        }
    }
    if path.starts_with(current_folder) {
        leading_from(current_folder, &path)
    } else {
        path
    }
}
