//! Makes the temporary folder through which a case is given to a checker. A checker is a teacher's
//! program that decides whether a student's output is right.
//!
//! The folder holds files such as `input` and `answer`. It also has a subfolder, `feedback`. A
//! checker that was written for the online judge Kattis puts its messages and its score there.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

use super::tool::Tool;
use crate::files::{self, DOCUMENT_LIMIT};
use crate::problem::NamedBytes;
use crate::sandbox::TemporaryFolder;

/// The paths that are passed to a Kattis checker, in order.
pub const KATTIS_ARGUMENTS: [&str; 3] = ["input", "answer", "feedback/"];

/// The files for one run of a checker. Their folder is removed when this value is dropped.
pub struct CheckerFiles {
    folder: TemporaryFolder,
}

impl CheckerFiles {
    /// Makes a folder for one run of `checker`. Each file is given as its name and its content.
    pub fn create(checker: &Tool, files: &[(&str, &[u8])]) -> Result<Self> {
        let machine = &checker.executable.executor.machine;
        let folder = machine.workspace()?.create_folder()?;
        fill_folder(&folder, files).context("cannot write the checker's files")?;
        Ok(Self { folder })
    }

    /// Adds a subfolder that holds these files. It is not made if there are none.
    pub fn add_folder(&self, folder_name: &str, contents: &[NamedBytes]) -> Result<()> {
        for file in contents {
            let path = files::join_inside(&self.folder.join(folder_name), &file.name)?;
            fs::create_dir_all(files::folder_of(&path))
                .and_then(|()| fs::write(&path, &file.bytes))
                .context("cannot write the checker's files")?;
        }
        Ok(())
    }

    /// The full paths of the named files, for the checker's command line.
    pub fn paths(&self, names: [&str; 3]) -> Vec<String> {
        names
            .iter()
            .map(|name| format!("{}/{name}", self.folder.display()))
            .collect()
    }

    /// The content of a file in `feedback`, or `None` if the checker did not write that file.
    pub fn read_feedback(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.folder.join("feedback").join(name);
        files::read(&path, DOCUMENT_LIMIT).ok()
    }
}

fn fill_folder(folder: &Path, files: &[(&str, &[u8])]) -> io::Result<()> {
    for (name, content) in files {
        fs::write(folder.join(name), content)?;
    }
    fs::create_dir(folder.join("feedback"))
}
