//! The *journal* of one assignment has a line of JSON for each action of a marker. Lines are only ever
//! added, so saving takes the same time in any class, and nothing that was entered is ever lost.
//!
//! The caller must hold the results folder's lock.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::marks::{Action, Marking};
use crate::store::history::folder_with_history;

pub const JOURNAL_FOLDER: &str = "marking";
const FORMAT_VERSION: u32 = 1;

/// The first line.
#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
}

pub struct Journal {
    id: String,
    path: PathBuf,
    pub actions: Vec<Action>,
    /// The length of the whole lines that have been read. A killed command may have left half of one.
    whole_length: u64,
}

impl Journal {
    pub fn open(results_folder: &Path, id: &str) -> Result<Self> {
        let folder = folder_with_history(results_folder).join(JOURNAL_FOLDER);
        let mut journal = Self {
            id: id.to_owned(),
            path: files::join_inside(&folder, &format!("{id}.jsonl"))?,
            actions: Vec::new(),
            whole_length: 0,
        };
        journal.read_new_actions()?;
        Ok(journal)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads what other commands have added since this was last called.
    pub fn read_new_actions(&mut self) -> Result<()> {
        let new_bytes = self
            .read_end()
            .with_context(|| format!("cannot read {}", self.path.display()))?;
        let whole_lines = new_bytes.split_inclusive(|&byte| byte == b'\n');
        for line in whole_lines.filter(|line| line.ends_with(b"\n")) {
            let is_header = self.whole_length == 0;
            let line_number = if is_header { 1 } else { self.actions.len() + 2 };
            let damaged = || {
                let path = self.path.display();
                format!("{path}:{line_number} is not as fleetgrade wrote it; restore the file")
            };
            if is_header {
                let header: Header = serde_json::from_slice(line).with_context(damaged)?;
                files::check_format(&self.path, header.format, FORMAT_VERSION)?;
            } else {
                let action = serde_json::from_slice(line).with_context(damaged)?;
                self.actions.push(action);
            }
            self.whole_length += line.len() as u64;
        }
        Ok(())
    }

    fn read_end(&self) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match File::open(&self.path) {
            Ok(mut file) => {
                file.seek(SeekFrom::Start(self.whole_length))?;
                file.read_to_end(&mut bytes)?;
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        Ok(bytes)
    }

    /// The marking after the first `version` actions.
    pub fn marking_at(&self, version: usize) -> Marking {
        let mut marking = Marking::new(&self.id);
        for action in self.actions.iter().take(version) {
            marking.apply(action);
        }
        marking
    }

    pub fn latest_marking(&self) -> Marking {
        self.marking_at(self.actions.len())
    }

    /// Returns once the action is on the disk itself.
    pub fn append(&mut self, action: Action) -> Result<()> {
        let mut lines = String::new();
        if self.whole_length == 0 {
            let format = FORMAT_VERSION;
            lines = serde_json::to_string(&Header { format })? + "\n";
        }
        lines += &(serde_json::to_string(&action)? + "\n");
        self.write_end(lines.as_bytes())
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        self.whole_length += lines.len() as u64;
        self.actions.push(action);
        Ok(())
    }

    fn write_end(&self, bytes: &[u8]) -> std::io::Result<()> {
        fs::create_dir_all(files::folder_of(&self.path))?;
        let mut file = File::options().create(true).append(true).open(&self.path)?;
        file.set_len(self.whole_length)?;
        file.write_all(bytes)?;
        file.sync_data()
    }
}
