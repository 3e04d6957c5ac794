//! Gives the cases of a generated set titles in words, which students see in their feedback.
//!
//! A title is found from the case's name alone. So a stored set needs to record nothing, and no
//! title can give away the values of a hidden case.

use super::parts::Generator;
use crate::text;

/// The kinds of case that a set can have, whatever its generator.
const COMMON_TITLES: &TitleTable = &[
    ("random-tiny", "A tiny random input"),
    ("random-small", "A small random input"),
    ("random-medium", "A random input of medium size"),
    ("random-large", "A large random input"),
    ("random-varied", "A small input that is unlike the others"),
];

/// The cases that are added to a set, and named as in `hunt-001`.
const ADDED_CASE_TITLES: &TitleTable = &[
    (
        "hunt",
        "An input that finds a mistake which the other cases miss",
    ),
    (
        "mutant",
        "An input that finds a small slip, such as a wrong operator",
    ),
];

/// Pairs of a case's name and its title.
pub type TitleTable = [(&'static str, &'static str)];

pub fn look_up_title(table: &TitleTable, wanted_name: &str) -> Option<String> {
    let (_, title) = table.iter().find(|(name, _)| *name == wanted_name)?;
    Some((*title).to_owned())
}

/// The title for a name such as `007-all-zero`. A case that the teacher named has none.
pub(super) fn title_in_set(case_name: &str, generator: Option<&dyn Generator>) -> Option<String> {
    let (first_word, rest) = text::base_name(case_name).split_once('-')?;
    if is_number(first_word) {
        let generators_title = generator.and_then(|present| present.title_of_case(rest));
        generators_title.or_else(|| look_up_title(COMMON_TITLES, rest))
    } else if is_number(rest) {
        look_up_title(ADDED_CASE_TITLES, first_word)
    } else {
        None
    }
}

fn is_number(word: &str) -> bool {
    word.parse::<u32>().is_ok()
}
