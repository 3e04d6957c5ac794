//! Adds cases to an existing set. The command `hunt --add` does this with the inputs that it has
//! found to break students' programs.

use std::path::Path;

use anyhow::Result;

use super::naming::{CaseNaming, add_cases_to_batch};
use crate::cases::case_files::CaseFiles;
use crate::cases::find::find_cases;
use crate::cases::find_single::find_case_of_input;
use crate::cases::manifest::{self, Manifest};
use crate::files::Batch;
use crate::problem::Case;

/// Where a set keeps its files, and what it calls them.
struct SetLayout<'a> {
    /// The folder that the cases' paths are relative to. For an ICPC package, whose paths start
    /// with `data/`, this is the folder above `data`.
    root: &'a Path,
    naming: CaseNaming,
}

/// Writes the cases in the set's own layout, under the first free names such as `hunt-001`. Returns
/// those names.
pub fn add_to_set(folder: &Path, mut cases: Vec<Case>) -> Result<Vec<String>> {
    let existing_cases = find_cases(folder)?.case_files;
    let layout = SetLayout::detect(folder, &existing_cases);

    let mut number = 0;
    for case in &mut cases {
        loop {
            number += 1;
            case.name = format!("hunt-{number:03}");
            if layout.is_name_free(case) {
                break;
            }
        }
    }

    // A batch writes all its files together when it is committed.
    let mut batch = Batch::default();
    let hashes = add_cases_to_batch(&mut batch, layout.root, &cases, layout.naming)?;
    // A generated set has a manifest, which lists the hashes of its files. The new files are listed
    // apart from the generated ones, because no seed can make them again.
    if let Some(mut manifest) = Manifest::read(layout.root)? {
        manifest.hunted.extend(hashes);
        batch.add(&layout.root.join(manifest::FILE_NAME), &manifest.to_json()?)?;
    }
    batch.commit()?;
    Ok(cases.into_iter().map(|case| case.name).collect())
}

impl<'a> SetLayout<'a> {
    fn detect(folder: &'a Path, existing_cases: &[CaseFiles]) -> Self {
        // An ICPC package keeps its cases in `data/secret`. The teacher may have named either the
        // package or its `data` folder.
        let is_data_folder_of_package = folder.ends_with("data") && folder.join("secret").is_dir();
        if is_data_folder_of_package && let Some(package) = folder.parent() {
            return Self {
                root: package,
                naming: CaseNaming::Icpc,
            };
        }

        let naming = if folder.join("data/secret").is_dir() {
            CaseNaming::Icpc
        } else if existing_cases.iter().any(has_jutge_extension) {
            CaseNaming::Jutge
        } else {
            CaseNaming::Flat
        };
        Self {
            root: folder,
            naming,
        }
    }

    fn is_name_free(&self, case: &Case) -> bool {
        let paths = self.naming.paths(case);
        let input_path = self.root.join(paths.input);
        // A file that was left behind, such as `hunt-001.exit`, would become part of the new case.
        let has_any_file = find_case_of_input(&input_path)
            .paths()
            .any(|path| path.exists());
        !has_any_file && !self.root.join(paths.answer).exists()
    }
}

/// The online judge Jutge.org names its inputs like `1.inp`.
fn has_jutge_extension(case_files: &CaseFiles) -> bool {
    case_files.input.extension().unwrap_or_default() == "inp"
}
