//! Tells from a file's path which case it belongs to, and whether it is the input or the answer.
//!
//! Some sets show that by extension, as with `1.in` and `1.out`. Other sets show it by folder, as
//! with `input/1.txt` and `output/1.txt`. Every path here is relative to the folder of the set.

use std::path::Path;

use crate::{files, text};

/// Each usual name for a folder of inputs, with the name of the folder of answers beside it.
const FOLDER_NAMES: [(&str, &str); 2] = [("in", "out"), ("input", "output")];

pub struct ClassifiedFile {
    pub case_name: String,
    pub role: Role,
}

pub enum Role {
    Input {
        /// Where this input's answer would normally be, such as `output/1.txt` for `input/1.txt`.
        default_answer_path: String,
    },
    Answer,
}

pub fn is_input_folder_name(name: &str) -> bool {
    FOLDER_NAMES
        .iter()
        .any(|(input_folder, _)| name.eq_ignore_ascii_case(input_folder))
}

/// Classifies a file by its folders, or else by its extension. `answer_extension` is the extension
/// that this set gives to its answers, such as `out` or `ans`.
pub fn classify(path: &str, set_folder: &Path, answer_extension: &str) -> Option<ClassifiedFile> {
    classify_by_folder(path, set_folder).or_else(|| classify_by_extension(path, answer_extension))
}

/// Classifies a file such as `1.in` or `1.out`. Jutge.org uses `1.inp` and `1.cor`.
pub fn classify_by_extension(path: &str, answer_extension: &str) -> Option<ClassifiedFile> {
    let (stem, extension) = text::split_extension(path);
    let role = match extension.as_str() {
        "in" => Role::Input {
            default_answer_path: format!("{stem}.{answer_extension}"),
        },
        "inp" => Role::Input {
            default_answer_path: format!("{stem}.cor"),
        },
        "out" | "ans" | "cor" => Role::Answer,
        _ => return None,
    };
    Some(ClassifiedFile {
        case_name: stem.to_owned(),
        role,
    })
}

/// Classifies a file by the innermost folder of inputs or of answers that it lies in. That folder
/// is left out of the case's name, so `big/input/1.txt` belongs to the case `big/1`.
fn classify_by_folder(path: &str, set_folder: &Path) -> Option<ClassifiedFile> {
    let (stem, _) = text::split_extension(path);
    let folder_count = path.matches('/').count();
    for depth in (0..folder_count).rev() {
        if let Some(role) = role_from_folder_at(depth, path, set_folder) {
            let mut name_parts: Vec<&str> = stem.split('/').collect();
            name_parts.remove(depth);
            let case_name = name_parts.join("/");
            return Some(ClassifiedFile { case_name, role });
        }
    }
    None
}

/// Looks at one folder in a file's path, and returns the file's role if that folder holds inputs or
/// answers. In `big/input/1.txt`, depth 0 is `big` and depth 1 is `input`.
fn role_from_folder_at(depth: usize, path: &str, set_folder: &Path) -> Option<Role> {
    let parts: Vec<&str> = path.split('/').collect();
    let folder_name = parts[depth];
    let parent = set_folder.join(parts[..depth].join("/"));

    for (input_folder, answer_folder) in FOLDER_NAMES {
        if folder_name.eq_ignore_ascii_case(answer_folder) {
            // A folder such as `output` only holds answers if a folder `input` lies beside it.
            let has_inputs_beside = find_ignoring_case(&parent, input_folder).is_some();
            return has_inputs_beside.then_some(Role::Answer);
        }
        if !folder_name.eq_ignore_ascii_case(input_folder) {
            continue;
        }

        let existing_answer_folder = find_ignoring_case(&parent, answer_folder);
        let (_, extension) = text::split_extension(path);
        if existing_answer_folder.is_none() && extension == "out" {
            // With no folder of answers beside the inputs, a file such as `input/1.out` is an
            // answer that lies among the inputs. `classify` will recognise it by its extension.
            return None;
        }
        // The answer's path is the input's path, with the folder of answers in place of this
        // folder.
        let mut answer_parts = parts.clone();
        answer_parts[depth] = existing_answer_folder.as_deref().unwrap_or(answer_folder);
        let default_answer_path = answer_parts.join("/");
        return Some(Role::Input {
            default_answer_path,
        });
    }
    None
}

/// Looks for a name in a folder, in upper or lower case, and returns it as it is spelt on disk.
fn find_ignoring_case(folder: &Path, wanted_name: &str) -> Option<String> {
    let entries = files::entries(folder).unwrap_or_default();
    entries
        .iter()
        .map(|entry| files::name_of(entry))
        .find(|name| name.eq_ignore_ascii_case(wanted_name))
}
