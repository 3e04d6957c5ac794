//! Tells which judge a folder is for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml::Table;

use super::{icpc, jutge};
use crate::execute::Machine;
use crate::files;
use crate::problem::Problem;
use crate::program::Recipe;
use crate::submission::unpack_whole;
use crate::tools::Tools;
use crate::tree::NamedFile;

pub enum Package {
    Icpc(Box<icpc::Icpc>),
    Jutge(Box<jutge::Jutge>),
}

pub fn is_package(folder: &Path) -> bool {
    folder.join(icpc::DESCRIPTION).is_file() || jutge::is_jutge(folder)
}

/// The package in an archive, in a folder that is named after it and lasts as long as the command.
pub fn unpacked(archive: &Path, machine: &Machine) -> Result<PathBuf> {
    let stem = archive.file_stem().unwrap_or_default();
    let root = machine.workspace()?.lasting_folder()?.join(stem);
    std::fs::create_dir(&root)?;
    unpack_whole(archive, &root).with_context(|| format!("cannot unpack {}", archive.display()))?;
    let entries = files::entries(&root)?;
    // The archive's own name may end in `.pbm` too.
    let wrapped = entries
        .iter()
        .find(|own| own.extension().is_some_and(|end| end == "pbm"));
    let mut candidates = wrapped.into_iter().chain([&root]).chain(&entries);
    candidates.find(|folder| is_package(folder)).cloned().with_context(|| {
        format!(
            "{} holds neither a problem.yaml nor a handler.yml; name a package, or a problem's folder",
            archive.display()
        )
    })
}

impl Package {
    pub fn read(folder: &Path, machine: &Machine) -> Result<Self> {
        Ok(match folder.join(icpc::DESCRIPTION).is_file() {
            true => Self::Icpc(Box::new(icpc::Icpc::read(folder, machine)?)),
            false => Self::Jutge(Box::new(jutge::Jutge::read(folder, machine)?)),
        })
    }

    pub fn case_folder(&self) -> PathBuf {
        match self {
            Self::Icpc(package) => package.folder.join("data"),
            Self::Jutge(package) => package.folder.clone(),
        }
    }

    /// The way from its top to its cases.
    pub fn case_prefix(&self) -> &'static str {
        if matches!(self, Self::Icpc(_)) {
            "data/"
        } else {
            ""
        }
    }

    /// All that it takes to judge its public cases, but for those cases.
    pub fn files_for_judging(&self) -> Result<Vec<NamedFile>> {
        match self {
            Self::Icpc(package) => package.files_for_judging(),
            Self::Jutge(package) => package.files_for_judging(),
        }
    }

    /// What it says that a `fleetgrade.toml` could say too, and the file that says it.
    pub fn settings(&self) -> (PathBuf, Table) {
        match self {
            Self::Icpc(package) => (package.folder.join(icpc::DESCRIPTION), package.settings()),
            Self::Jutge(package) => (package.folder.join(jutge::HANDLER), package.settings()),
        }
    }

    /// Adds what no setting can say.
    pub fn complete(&self, recipe: &mut Recipe) -> Result<()> {
        if let Self::Icpc(package) = self {
            recipe.by_language = package.recipes_by_language(recipe)?;
        }
        Ok(())
    }

    /// `named` has no more than the name of the folder.
    pub fn open(&self, named: Problem, recipe: &Recipe, tools: &Tools) -> Result<Problem> {
        match self {
            Self::Icpc(package) => package.open(named, recipe, tools),
            Self::Jutge(package) => package.open(named, recipe, tools),
        }
    }
}
