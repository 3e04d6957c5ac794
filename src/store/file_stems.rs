//! Turns students' ids into names for their files and folders.

use std::collections::HashSet;

/// File systems allow 255 bytes. This leaves room for an extension and for added `+` signs.
const MAX_STEM_BYTES: usize = 200;

/// A safe file name without an extension for each id.
///
/// The names differ even on a disk that ignores letter case: `Ann` and `ann` become `Ann` and
/// `ann+`. A name is never empty or only dots, so `..` becomes `..+`.
pub fn file_stems(ids: &[&str]) -> Vec<String> {
    let mut stems = Vec::new();
    let mut taken_in_lower_case = HashSet::new();
    for id in ids {
        let mut stem = id.replace(is_unsafe_in_file_name, "_");
        stem.truncate(stem.floor_char_boundary(MAX_STEM_BYTES));
        while is_only_dots(&stem) || taken_in_lower_case.contains(&stem.to_lowercase()) {
            stem.push('+');
        }
        taken_in_lower_case.insert(stem.to_lowercase());
        stems.push(stem);
    }
    stems
}

fn is_unsafe_in_file_name(character: char) -> bool {
    character.is_control() || character == '/' || character == '\\'
}

fn is_only_dots(stem: &str) -> bool {
    stem.chars().all(|character| character == '.')
}
