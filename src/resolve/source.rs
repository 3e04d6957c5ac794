//! Which problem is meant.

use std::path::{Path, PathBuf};

use super::layers::Layer;
use crate::builtin::{self, Transport};
use crate::cases::Manifest;
use crate::packages::is_package;

pub enum ProblemSource {
    BuiltIn(String),
    Folder(PathBuf),
    /// A zipped package.
    Archive(PathBuf),
    /// Settings that only judge some cases, and may serve every week of a course.
    Nameless,
    /// The manifest's problem is no longer where the manifest says.
    Lost,
}

impl ProblemSource {
    /// The first of these names the problem: the flag, the settings, the folder of cases, its manifest.
    pub fn find(
        flag: Option<&str>,
        file: Option<&Layer>,
        cases: Option<&Path>,
        manifest: Option<&Manifest>,
    ) -> Option<Self> {
        if let Some(name) = flag {
            return Some(Self::named(name, Path::new("")));
        }
        if let Some((file, name)) =
            file.and_then(|file| Some((file, file.settings.problem.as_ref()?)))
        {
            return Some(Self::named(name, file.folder()));
        }
        let from_manifest = manifest
            .zip(cases)
            .map(|(manifest, folder)| Self::of_manifest(manifest, folder));
        let from_folder = cases
            .filter(|folder| describes_problem(folder))
            .map(|own| Self::Folder(own.into()));
        let Some(file) = file.filter(|file| file.settings.has_programs()) else {
            return from_folder.or(from_manifest);
        };
        // Another solution makes another problem. A checker or the like is added to the cases' own.
        if file.settings.solution.is_some() || cases.is_none() {
            return Some(Self::Folder(file.folder().to_owned()));
        }
        from_manifest
            .filter(|source| !matches!(source, Self::Lost))
            .or(from_folder)
            .or(Some(Self::Nameless))
    }

    /// A built-in name wins over a folder that happens to share it; `./ships` names the folder.
    pub fn named(name: &str, base: &Path) -> Self {
        let folder = base.join(name);
        match builtin::named(name, Transport::default()) {
            Err(_) if folder.is_dir() => Self::Folder(folder),
            Err(_)
                if folder.is_file()
                    && folder
                        .extension()
                        .is_some_and(|end| end == "zip" || end == "kpp") =>
            {
                Self::Archive(folder)
            }
            _ => Self::BuiltIn(name.to_owned()),
        }
    }

    fn of_manifest(manifest: &Manifest, set: &Path) -> Self {
        let Some(way) = &manifest.problem_folder else {
            return Self::named(&manifest.problem, set);
        };
        let folder = set.join(way);
        // Settings that do not parse are worth their own error.
        let names_another = Layer::beside(&folder).map_or(true, |own| {
            own.is_some_and(|own| own.settings.problem.is_some())
        });
        if describes_problem(&folder) || names_another {
            Self::Folder(folder)
        } else {
            Self::Lost
        }
    }
}

/// Whether the folder says anything about its problem, beyond holding cases.
fn describes_problem(folder: &Path) -> bool {
    is_package(folder)
        || Layer::beside(folder).is_ok_and(|own| own.is_some_and(|own| own.settings.has_programs()))
}
