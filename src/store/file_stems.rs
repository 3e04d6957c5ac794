//! Turns students' ids into names for their files and folders.

use std::collections::HashSet;

/// File systems allow 255 bytes. This leaves room for an extension and for added `+` signs.
const MAX_STEM_BYTES: usize = 200;

/// Makes a safe file name, without an extension, for each id.
///
/// A `+` is added to a name until it is usable. The names must differ even on a disk that ignores
/// letter case, so `S01` and `s01` become `S01` and `s01+`. A name must not be empty or only dots,
/// so `..` becomes `..+`.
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

/// This is true for an empty name too.
fn is_only_dots(stem: &str) -> bool {
    stem.chars().all(|character| character == '.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_and_control_characters_become_underscores() {
        assert_eq!(
            file_stems(&["a/s01", "a\\s02", "a\ns03"]),
            ["a_s01", "a_s02", "a_s03"]
        );
    }

    #[test]
    fn no_name_is_empty_or_only_dots() {
        assert_eq!(file_stems(&["", ".", ".."]), ["+", ".+", "..+"]);
    }
}
