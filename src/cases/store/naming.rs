//! Gives the files of a case their names, and prepares them for writing. Online judges name these
//! files in different ways, and the teacher chooses which naming to follow.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::cases::extras::{ExtraName, extras_to_store};
use crate::cases::manifest::{self, FileHashes};
use crate::files::Batch;
use crate::problem::Case;
use crate::sandbox::interrupt;
use crate::text;

/// Every extension that an input or an answer has under any of the namings.
const CASE_EXTENSIONS: [&str; 5] = ["in", "out", "inp", "cor", "ans"];

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseNaming {
    /// `1.in` and `1.out`.
    Flat,
    /// `1.inp` and `1.cor`, as on Jutge.org.
    Jutge,
    /// `1.in` and `1.ans` in `data/sample` or `data/secret`, as in an ICPC problem package.
    Icpc,
}

/// The paths of a case's input and answer, relative to the set's folder.
pub struct CasePaths {
    pub input: String,
    pub answer: String,
}

impl CaseNaming {
    pub(super) fn paths(self, case: &Case) -> CasePaths {
        let folder = match self {
            Self::Flat | Self::Jutge => "",
            // A public case is one that students may see.
            Self::Icpc if case.is_public() => "data/sample/",
            Self::Icpc => "data/secret/",
        };
        let (input_extension, answer_extension) = match self {
            Self::Flat => ("in", "out"),
            Self::Jutge => ("inp", "cor"),
            Self::Icpc => ("in", "ans"),
        };
        CasePaths {
            input: format!("{folder}{}.{input_extension}", case.name),
            answer: format!("{folder}{}.{answer_extension}", case.name),
        }
    }
}

/// Adds the files of the cases to a batch, which will move them into `folder` when it is committed.
/// Returns the hashes of those files.
pub fn add_cases_to_batch(
    batch: &mut Batch,
    folder: &Path,
    cases: &[Case],
    naming: CaseNaming,
) -> Result<FileHashes> {
    // The batch writes temporary files, which a sudden exit would leave behind. So from here on,
    // Ctrl-C only makes `interrupt::check` return an error. The batch is then dropped in the normal
    // way, and removes its files.
    interrupt::defer();

    let mut hashes = FileHashes::new();
    for case in cases {
        interrupt::check()?;
        ensure!(
            !case.expected.ignores_stdout,
            "a case that accepts any output cannot be stored in a set; write it in fleetgrade.toml"
        );

        let paths = naming.paths(case);
        let mut add_file = |name: String, content: &[u8]| {
            let path = folder.join(&name);
            hashes.insert(name, manifest::hash(content));
            batch.add(&path, content)
        };
        let (stem, _) = text::split_extension(&paths.input);
        for (name, content) in extras_to_store(stem, case)? {
            add_file(name, &content)?;
        }
        add_file(paths.input, &case.input.stdin)?;
        add_file(paths.answer, &case.expected.stdout)?;
    }
    Ok(hashes)
}

/// Whether a file has a name that some part of a case could have, under any of the namings.
pub fn is_case_file(name: &str) -> bool {
    let (_, extension) = text::split_extension(name);
    CASE_EXTENSIONS.contains(&extension.as_str()) || ExtraName::of_file(name).is_some()
}
