//! Finds the other files of a case when the teacher names only its input file.
//!
//! Those files are the answer, such as `1.out`, and the *extras*. An extra gives a case something
//! more, such as the command-line arguments in `1.args` or the expected exit code in `1.exit`.

use std::path::{Path, PathBuf};

use super::case_files::CaseFiles;
use super::extras::{ExtraName, Extras};
use super::file_roles::{Role, classify, is_input_folder_name};
use crate::files;

const DEFAULT_ANSWER_EXTENSION: &str = "out";

/// Pairs an input file with the answer beside it. For an input such as `input/1.txt`, the answer is
/// looked for in the folders beside `input`.
pub fn find_case_of_input(input: &Path) -> CaseFiles {
    let stem = input.file_stem().unwrap_or_default();
    let case_name = stem.to_string_lossy().into_owned();

    let parent_folder = files::folder_of(input);
    let is_in_input_folder = is_input_folder_name(&files::name_of(parent_folder));
    // This is the folder of the whole set of cases.
    let set_folder = if is_in_input_folder {
        files::folder_of(parent_folder)
    } else {
        parent_folder
    };
    let nearby_paths = if is_in_input_folder {
        entries_of_subfolders(set_folder)
    } else {
        files::entries(set_folder).unwrap_or_default()
    };

    let extras = find_extras(&case_name, input, &nearby_paths);
    let answer = nearby_paths
        .into_iter()
        .find(|path| is_answer_of(&case_name, path, set_folder));
    CaseFiles {
        name: case_name,
        input: input.to_owned(),
        extras,
        answer,
        default_answer_path: input.with_extension(DEFAULT_ANSWER_EXTENSION),
    }
}

fn entries_of_subfolders(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for subfolder in files::entries(folder).unwrap_or_default() {
        paths.extend(files::entries(&subfolder).unwrap_or_default());
    }
    paths
}

fn find_extras(case_name: &str, input: &Path, nearby_paths: &[PathBuf]) -> Extras {
    let mut extras = Extras::default();
    for path in nearby_paths {
        if !is_extra_of(case_name, path) {
            continue;
        }
        // A case without standard input has no `.in` file, so the teacher may have named its
        // `1.args` as the input. Later code detects this by finding the input's path among the
        // extras. The paths must be spelled alike for that, and `./1.args` does not equal `1.args`.
        if path.file_name() == input.file_name() {
            extras.add(input.to_owned());
        } else {
            extras.add(path.clone());
        }
    }
    extras
}

fn is_extra_of(case_name: &str, path: &Path) -> bool {
    let mut name = files::name_of(path);
    // `ExtraName` only recognises a folder such as `1.files` if a slash follows its name.
    if path.is_dir() {
        name.push('/');
    }
    ExtraName::of_file(&name).is_some_and(|extra| extra.case_name.eq_ignore_ascii_case(case_name))
}

fn is_answer_of(case_name: &str, path: &Path, set_folder: &Path) -> bool {
    let path_in_set = path.strip_prefix(set_folder).unwrap_or(path);
    let name = path_in_set.to_string_lossy();
    // `classify` tells from a path which case a file belongs to, and what its role there is.
    let Some(file) = classify(&name, set_folder, DEFAULT_ANSWER_EXTENSION) else {
        return false;
    };
    matches!(file.role, Role::Answer) && file.case_name.eq_ignore_ascii_case(case_name)
}
