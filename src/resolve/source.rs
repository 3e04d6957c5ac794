//! Which problem is meant.

use std::path::{Path, PathBuf};

use super::layers::Layer;
use crate::builtin::{self, Transport};
use crate::cases::Manifest;
use crate::packages::Package;

pub enum ProblemSource {
    BuiltIn(String),
    Folder(PathBuf),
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
        let from_manifest = manifest.zip(cases).map(|(manifest, folder)| Self::of_manifest(manifest, folder));
        if let Some(file) = file {
            if let Some(name) = &file.settings.problem {
                return Some(Self::named(name, file.folder()));
            }
            // A checker or the like is added to the set's problem. Another solution makes another problem.
            let is_addition =
                file.settings.solution.is_none() && !matches!(from_manifest, None | Some(Self::Lost));
            if file.settings.has_programs() {
                return if is_addition {
                    from_manifest
                } else {
                    Some(Self::Folder(file.folder().to_owned()))
                };
            }
        }
        match cases {
            Some(folder) if describes_problem(folder) => Some(Self::Folder(folder.to_owned())),
            _ => from_manifest,
        }
    }

    /// A built-in name wins over a folder that happens to share it; `./ships` names the folder.
    pub fn named(name: &str, base: &Path) -> Self {
        let folder = base.join(name);
        if folder.is_dir() && builtin::named(name, Transport::default()).is_err() {
            Self::Folder(folder)
        } else {
            Self::BuiltIn(name.to_owned())
        }
    }

    fn of_manifest(manifest: &Manifest, set: &Path) -> Self {
        let Some(way) = &manifest.problem_folder else { return Self::named(&manifest.problem, set) };
        let folder = set.join(way);
        // Settings that do not parse are worth their own error.
        let names_another =
            Layer::beside(&folder).map_or(true, |own| own.is_some_and(|own| own.settings.problem.is_some()));
        if describes_problem(&folder) || names_another { Self::Folder(folder) } else { Self::Lost }
    }
}

/// Whether the folder says anything about its problem, beyond holding cases.
fn describes_problem(folder: &Path) -> bool {
    Package::in_folder(folder).is_some()
        || Layer::beside(folder).is_ok_and(|own| own.is_some_and(|own| own.settings.has_programs()))
}
