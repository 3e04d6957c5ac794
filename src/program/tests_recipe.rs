//! The part of a recipe that holds the teacher's unit tests.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::languages::{Language, TestFile, TestSupport};
use crate::tree::NamedFile;

/// Tests whose framework fleetgrade starts itself. They are serialised only to tell whether they
/// have changed.
#[derive(Clone, Serialize)]
pub struct UnitTests {
    #[serde(skip)]
    pub language: Arc<Language>,
    #[serde(skip)]
    pub support: &'static dyn TestSupport,
    /// The frameworks' jars that were found on this machine.
    #[serde(skip)]
    pub libraries: Vec<PathBuf>,
    /// The files that the tests expect of a student, such as `calc.py`.
    pub wanted_files: Vec<String>,
    /// The helpers that no setting says are the teacher's.
    pub guessed_helpers: Vec<String>,
    pub all: TestSet,
    /// The copy without the hidden tests. It is `None` if no test is public.
    pub public: Option<TestSet>,
}

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct TestSet {
    pub files: Vec<TestFile>,
    /// The files that the tests read.
    #[serde(serialize_with = "serialize_names_and_hashes")]
    pub data: Vec<NamedFile>,
}

/// Files are serialised by their content and not by their paths, so that editing a file changes the
/// recipe, and moving the file does not.
pub(super) fn serialize_names_and_hashes<S: Serializer>(
    files: &[NamedFile],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(files.iter().map(|file| (&file.name, file.content_hash())))
}
