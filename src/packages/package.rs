//! A package is a problem's folder in another judge's format. This file recognises a package, and
//! gives the two formats, ICPC and Jutge.org, one interface.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toml::Table;

use super::icpc::{self, IcpcPackage};
use super::jutge::{self, JutgePackage};
use crate::execute::Machine;
use crate::files;
use crate::problem::Problem;
use crate::program::Recipe;
use crate::submission::unpack_teachers_archive;
use crate::tools::ToolOpener;
use crate::tree::NamedFile;

pub enum Package {
    Icpc(Box<IcpcPackage>),
    Jutge(Box<JutgePackage>),
}

pub fn is_package(folder: &Path) -> bool {
    icpc::is_icpc_package(folder) || jutge::is_jutge_package(folder)
}

/// Unpacks an archive, and returns the folder of the package in it. The files last until the
/// command ends.
pub fn unpack_package(archive: &Path, machine: &Machine) -> Result<PathBuf> {
    // A problem is named after its folder, so this folder gets the name of the archive.
    let archive_name = archive.file_stem().unwrap_or_default();
    let root = machine
        .workspace()?
        .create_lasting_folder()?
        .join(archive_name);
    std::fs::create_dir(&root)?;
    unpack_teachers_archive(archive, &root)
        .with_context(|| format!("cannot unpack {}", archive.display()))?;

    // A Jutge.org package is recognised by a folder name such as `sum.pbm`. The archive
    // `sum.pbm.zip` gives `root` that name, even if the package is really a folder inside `root`.
    // So such an inner folder must be tried first.
    let entries = files::entries(&root)?;
    if let Some(inner) = entries.iter().find(|path| jutge::has_jutge_extension(path)) {
        return Ok(inner.clone());
    }
    if is_package(&root) {
        return Ok(root);
    }
    match entries.into_iter().find(|entry| is_package(entry)) {
        Some(package) => Ok(package),
        // `problem.yaml` is the main file of an ICPC package, and `handler.yml` of a Jutge.org one.
        None => bail!(
            "{} holds neither a problem.yaml nor a handler.yml; name a package, or a problem's \
             folder",
            archive.display()
        ),
    }
}

impl Package {
    pub fn read(folder: &Path, machine: &Machine) -> Result<Self> {
        if icpc::is_icpc_package(folder) {
            Ok(Self::Icpc(Box::new(IcpcPackage::read(folder, machine)?)))
        } else {
            Ok(Self::Jutge(Box::new(JutgePackage::read(folder, machine)?)))
        }
    }

    pub fn case_folder(&self) -> PathBuf {
        match self {
            Self::Icpc(package) => package.folder.join("data"),
            Self::Jutge(package) => package.folder.clone(),
        }
    }

    /// The subfolder of the package that holds the cases, with a `/` at its end. It is empty if the
    /// cases lie at the top of the package.
    pub fn case_prefix(&self) -> &'static str {
        match self {
            Self::Icpc(_) => "data/",
            Self::Jutge(_) => "",
        }
    }

    /// The files, such as a checker, that students need in order to judge the sample cases on their
    /// own machines.
    pub fn files_for_judging(&self) -> Result<Vec<NamedFile>> {
        match self {
            Self::Icpc(package) => package.files_for_judging(),
            Self::Jutge(package) => package.files_for_judging(),
        }
    }

    /// Translates the package into the settings of a `fleetgrade.toml`, as far as settings can
    /// express it. Returns the path of the package's main file, and the settings. Messages about
    /// the settings name that path as their source.
    pub fn settings(&self) -> (PathBuf, Table) {
        match self {
            Self::Icpc(package) => (package.description_path(), package.settings()),
            Self::Jutge(package) => (package.handler_path(), package.settings()),
        }
    }

    /// Adds an ICPC package's included files to the recipe, which says how submissions are built.
    /// For example, the files in `include/java` are added to every Java submission. `settings`
    /// cannot express this, because no setting gives files for just one language.
    pub fn add_included_files(&self, recipe: &mut Recipe) -> Result<()> {
        if let Self::Icpc(package) = self {
            recipe.by_language = package.recipes_by_language(recipe)?;
        }
        Ok(())
    }

    /// Makes the problem. `blank_problem` has the folder's name, and default values for the rest.
    pub fn to_problem(
        &self,
        blank_problem: Problem,
        recipe: &Recipe,
        tools: &ToolOpener,
    ) -> Result<Problem> {
        match self {
            Self::Icpc(package) => package.to_problem(blank_problem, recipe, tools),
            Self::Jutge(package) => package.to_problem(blank_problem, recipe, tools),
        }
    }
}
