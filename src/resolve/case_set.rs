//! Finds the case set that is stored in a problem's folder.
//!
//! A set that `fleetgrade gen` wrote is a subfolder with a manifest, which is a file that records
//! how the set was made. Cases that the teacher wrote lie in the problem's folder, and are either
//! public (samples) or hidden from students.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cases::{self, Manifest};
use crate::{files, text};

/// The folder whose cases are to be used, or `None` if new cases are to be generated.
///
/// A stored set from `fleetgrade gen` is preferred. Without such a set, the teacher's own cases are
/// used, unless they are only samples and the problem can generate more.
///
/// The cases in `extra_cases_folder` are meant to be added to a generated set, so they do not count
/// as a set of the teacher's own.
pub fn find_case_set(
    problem_folder: &Path,
    can_generate: bool,
    extra_cases_folder: Option<&Path>,
) -> Result<Option<PathBuf>> {
    let mut generated_sets = files::entries(problem_folder)?;
    generated_sets.retain(|folder| has_manifest(folder));

    match &generated_sets[..] {
        [only_set] => Ok(Some(only_set.clone())),
        [] => {
            let has_only_samples = !has_hidden_cases(problem_folder, extra_cases_folder)?;
            if has_only_samples && can_generate {
                Ok(None)
            } else {
                Ok(Some(problem_folder.to_owned()))
            }
        }
        several_sets => bail!(
            "the problem has several case sets: {}; choose one with --cases",
            text::list(several_sets.iter().map(|folder| folder.display()))
        ),
    }
}

fn has_manifest(folder: &Path) -> bool {
    Manifest::read(folder).is_ok_and(|manifest| manifest.is_some())
}

/// Whether the problem's folder has a hidden case that is not one of the extra cases.
fn has_hidden_cases(problem_folder: &Path, extra_cases_folder: Option<&Path>) -> Result<bool> {
    for case_files in cases::find_cases(problem_folder)?.case_files {
        let is_extra =
            extra_cases_folder.is_some_and(|folder| case_files.input.starts_with(folder));
        if !case_files.is_public() && !is_extra {
            return Ok(true);
        }
    }
    Ok(false)
}
