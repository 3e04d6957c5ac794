//! Decides which problem a command is about, and where that problem is to be read from.
//!
//! A manifest is the file in which `fleetgrade gen` records what problem a case set was made for.

use std::path::{Path, PathBuf};

use super::layers::Layer;
use crate::builtin;
use crate::cases::Manifest;
use crate::packages::is_package;

pub enum ProblemSource {
    /// A problem that comes with fleetgrade, by its name.
    BuiltIn(String),
    Folder(PathBuf),
    /// A zipped problem package.
    Archive(PathBuf),
    /// There is no particular problem. The settings only say how to judge, as when one file with a
    /// checker serves a whole course.
    Nameless,
    /// The problem that a manifest names is no longer where the manifest says.
    Lost,
}

impl ProblemSource {
    /// Finds the problem, or gives `None` if nothing names one. The flag `--problem` takes
    /// precedence. Next comes the settings file, and last the folder of cases or its manifest.
    pub fn find(
        problem_flag: Option<&str>,
        settings_file: Option<&Layer>,
        cases_folder: Option<&Path>,
        manifest: Option<&Manifest>,
    ) -> Option<Self> {
        if let Some(name) = problem_flag {
            let current_folder = Path::new("");
            return Some(Self::from_name(name, current_folder));
        }
        if let Some(file) = settings_file
            && let Some(name) = &file.settings.problem
        {
            return Some(Self::from_name(name, file.folder()));
        }

        // Nothing names the problem outright, but the cases may lead to it in two ways.
        let from_manifest = match (manifest, cases_folder) {
            (Some(manifest), Some(folder)) => Some(Self::from_manifest(manifest, folder)),
            _ => None,
        };
        let from_cases_folder = match cases_folder {
            Some(folder) if describes_problem(folder) => Some(Self::Folder(folder.to_owned())),
            _ => None,
        };
        let Some(file) = settings_file else {
            return from_cases_folder.or(from_manifest);
        };
        // Cases that are written in the settings need no folder to be named.
        if file.settings.cases.has_written_cases() && cases_folder.is_none() {
            return Some(Self::Folder(file.folder().to_owned()));
        }
        if !file.settings.names_teacher_programs() {
            return from_cases_folder.or(from_manifest);
        }

        // The settings name some of the teacher's programs, such as a solution or a checker. The
        // settings file's own folder is then the problem if there is a solution or tests, or if there is no
        // folder of cases.
        if file.settings.solution.is_some() || file.settings.has_tests() || cases_folder.is_none() {
            return Some(Self::Folder(file.folder().to_owned()));
        }
        // Otherwise the problem comes from the cases, and the programs only add to it. Here the
        // manifest is preferred, unless its problem is lost.
        match from_manifest {
            None | Some(Self::Lost) => Some(from_cases_folder.unwrap_or(Self::Nameless)),
            Some(source) => Some(source),
        }
    }

    /// Reads `name` as a built-in problem's name, or else as a path that starts from `base_folder`.
    /// So `ships` is the built-in problem, and `./ships` is a folder.
    pub fn from_name(name: &str, base_folder: &Path) -> Self {
        let is_built_in = builtin::has_problem_named(name);
        let path = base_folder.join(name);
        if !is_built_in && path.is_dir() {
            return Self::Folder(path);
        }
        if !is_built_in && is_zipped_package(&path) {
            return Self::Archive(path);
        }
        // A misspelt name ends up here too. It gives an error later, when the problem is opened.
        Self::BuiltIn(name.to_owned())
    }

    fn from_manifest(manifest: &Manifest, set_folder: &Path) -> Self {
        let Some(relative_path) = &manifest.problem_folder else {
            // A manifest records no folder for a built-in problem.
            return Self::from_name(&manifest.problem, set_folder);
        };
        let folder = set_folder.join(relative_path);

        let Ok(settings_file) = Layer::read_in_folder(&folder) else {
            // The settings are broken. Opening the folder will tell the teacher what is wrong.
            return Self::Folder(folder);
        };
        let builds_on_another_problem =
            settings_file.is_some_and(|file| file.settings.problem.is_some());
        if describes_problem(&folder) || builds_on_another_problem {
            Self::Folder(folder)
        } else {
            Self::Lost
        }
    }
}

/// Whether the path is a `.zip` file, or a `.kpp` file (a Kattis problem package).
fn is_zipped_package(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file() && (extension == "zip" || extension == "kpp")
}

/// Whether the folder says anything about its problem, beyond holding cases.
fn describes_problem(folder: &Path) -> bool {
    if is_package(folder) {
        return true;
    }
    let Ok(Some(settings_file)) = Layer::read_in_folder(folder) else {
        return false;
    };
    settings_file.settings.names_teacher_programs()
}
