//! The names of files and of students.

use unicode_normalization::UnicodeNormalization;

/// The name before its extension, and the extension in lower case.
pub fn split_extension(name: &str) -> (&str, String) {
    match name.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => (stem, extension.to_lowercase()),
        _ => (name, String::new()),
    }
}

/// Ids are text, so `007` is not `7`. Letter case and the Unicode form of an accent do not matter.
pub fn same_id(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        a.eq_ignore_ascii_case(b)
    } else {
        id_key(a) == id_key(b)
    }
}

/// Equal for ids that are the same.
pub fn id_key(id: &str) -> String {
    id.nfc().flat_map(char::to_lowercase).collect()
}

/// The last part of a name with `/` between its parts.
pub fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or_default()
}

/// The first number in a name, as the 2 of `ex02_v3`.
pub fn first_number(name: &str) -> Option<u64> {
    name.split(|character: char| !character.is_ascii_digit())
        .find(|digits| !digits.is_empty())?
        .parse()
        .ok()
}

pub fn share_a_number(one: &str, other: &str) -> bool {
    first_number(one).is_some_and(|number| first_number(other) == Some(number))
}
