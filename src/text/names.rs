//! Takes file names apart, and compares students' ids.

use unicode_normalization::UnicodeNormalization;

/// Splits `src/Main.JAVA` into `src/Main` and `java`. A name with no extension gets an empty one.
pub fn split_extension(name: &str) -> (&str, String) {
    match name.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => (stem, extension.to_lowercase()),
        _ => (name, String::new()),
    }
}

/// Whether two ids name the same student. Ids are text, so `007` is not `7`. Letter case and the
/// Unicode form of an accent do not matter.
pub fn same_id(first: &str, second: &str) -> bool {
    // Most ids are ASCII, and those can be compared without allocating.
    if first.is_ascii() && second.is_ascii() {
        first.eq_ignore_ascii_case(second)
    } else {
        id_key(first) == id_key(second)
    }
}

/// Normalises an id for use as a key in a map. Two ids get equal keys exactly when `same_id` is
/// true for them.
pub fn id_key(id: &str) -> String {
    id.nfc().flat_map(char::to_lowercase).collect()
}

/// The last part of a name: `main.c` for `src/main.c`.
pub fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or_default()
}

/// The first number in a name: 2 for `ex02_v3`.
pub fn first_number(name: &str) -> Option<u64> {
    let first_digits = name
        .split(|character: char| !character.is_ascii_digit())
        .find(|digits| !digits.is_empty())?;
    first_digits.parse().ok()
}

/// Whether both names have a number, and their first numbers are equal, as in `ex02` and `task2`.
pub fn have_same_first_number(first_name: &str, second_name: &str) -> bool {
    let number = first_number(first_name);
    number.is_some() && number == first_number(second_name)
}
