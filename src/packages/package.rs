//! Tells which judge a folder is for.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{icpc, jutge};
use crate::problem::Problem;
use crate::tools::Tools;

#[derive(Clone, Copy, PartialEq)]
pub enum Package {
    Icpc,
    Jutge,
}

impl Package {
    pub fn in_folder(folder: &Path) -> Option<Self> {
        if folder.join("problem.yaml").is_file() {
            return Some(Self::Icpc);
        }
        let is_jutge =
            folder.join("handler.yml").is_file() || folder.extension().is_some_and(|end| end == "pbm");
        is_jutge.then_some(Self::Jutge)
    }

    pub fn case_folder(self, folder: &Path) -> PathBuf {
        match self {
            Self::Icpc => folder.join("data"),
            Self::Jutge => folder.to_owned(),
        }
    }

    /// `named` has no more than the name of the folder.
    pub fn open(self, named: Problem, folder: &Path, tools: &Tools) -> Result<Problem> {
        match self {
            Self::Icpc => icpc::open(named, folder, tools),
            Self::Jutge => jutge::open(named, folder, tools),
        }
    }
}
