//! Describes one hand-in, so that it can later be graded exactly as it was at first.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files::{self, DATA_LIMIT};
use crate::results::is_default;
use crate::submission::{Arrival, Note, Origin, Submission};
use crate::tree::NamedFile;

/// What a download says about a hand-in. It holds nothing from the roster, which is read afresh.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Origin,
    #[serde(skip_serializing_if = "is_default")]
    pub arrival: Arrival,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Vec<Note>,
    /// Why the hand-in could not be read. It then has no files.
    #[serde(skip_serializing_if = "is_default")]
    pub read_error: Option<String>,
    pub files: Vec<KeptFile>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct KeptFile {
    pub name: String,
    pub hash: String,
    /// The file's name in the download, if a platform renamed it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub downloaded_name: Option<String>,
}

/// A hand-in that has just been read, and whose files are still where they came from.
pub struct Receipt {
    pub key: String,
    pub(super) owner_id: String,
    pub(super) record: Record,
    /// Where each of the record's files is.
    pub(super) paths: Vec<PathBuf>,
}

impl Record {
    pub fn has_same_files(&self, other_record: &Self) -> bool {
        let is_same = |(first, second): (&KeptFile, &KeptFile)| {
            first.name == second.name && first.hash == second.hash
        };
        self.read_error.is_some() == other_record.read_error.is_some()
            && self.files.len() == other_record.files.len()
            && self.files.iter().zip(&other_record.files).all(is_same)
    }
}

impl KeptFile {
    fn read(file: &NamedFile) -> Result<Self> {
        let downloaded_name = files::name_of(&file.path);
        let is_renamed = file.name.rsplit('/').next() != Some(&downloaded_name);
        Ok(Self {
            name: file.name.clone(),
            hash: files::hash([files::read(&file.path, DATA_LIMIT)?]),
            downloaded_name: is_renamed.then_some(downloaded_name),
        })
    }
}

impl Receipt {
    pub fn for_submission(submission: &Submission) -> Result<Self> {
        let mut record = Record {
            origin: submission.owner.origin.clone(),
            arrival: submission.arrival,
            notes: submission.notes.clone(),
            read_error: submission.read_error.clone(),
            files: Vec::new(),
        };
        // One student's unreadable file must not stop the grading of the others.
        match submission.files.iter().map(KeptFile::read).collect() {
            Ok(kept_files) => record.files = kept_files,
            Err(error) => record.read_error = Some(format!("{error:#}")),
        }
        let paths = submission.files.iter().map(|file| file.path.clone());
        Ok(Self {
            key: files::hash([serde_json::to_vec(&record)?]),
            owner_id: submission.owner.id.clone(),
            record,
            paths: paths.collect(),
        })
    }
}
