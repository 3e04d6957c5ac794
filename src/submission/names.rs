//! Whether a name in a download is one in a sheet, after the platform's own cleaning.

use crate::text;

const TEAM_WORDS: &[&str] = &[
    "team", "group", "grup", "equip", "pair", "parella", "pareja", "project", "binome",
];

/// What Moodle leaves of a name in a download.
pub fn cleaned(name: &str) -> String {
    let kept = name
        .replace(['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/'], "")
        .replace('_', " ");
    kept.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn words(name: &str) -> Vec<String> {
    text::folded(&cleaned(&name.replace('’', "")))
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

/// Its letters and digits alone, as Canvas writes a name.
pub fn squashed(name: &str) -> String {
    words(name).concat()
}

/// Equal for names that may be the same, to look them up by.
pub fn letters(name: &str) -> Vec<char> {
    let mut letters: Vec<char> = squashed(name).chars().collect();
    letters.sort_unstable();
    letters
}

/// The same words in any order, or run together from any of them on, as `surnamegiven`.
pub fn is_same(listed: &str, other: &str) -> bool {
    let (mut own, mut others) = (words(listed), words(other));
    let together = others.concat();
    let is_rotation = others.len() == 1
        && (0..own.len()).any(|at| own[at..].concat() + &own[..at].concat() == together);
    let is_run_together = own.concat() == together;
    own.sort_unstable();
    others.sort_unstable();
    !own.is_empty() && (is_rotation || is_run_together || own == others)
}

/// Also where one leaves out a middle name or a second surname. It is enough beside an equal number.
pub fn agrees(listed: &str, other: &str) -> bool {
    let (own, others) = (words(listed), words(other));
    let is_within = |some: &[String], all: &[String]| {
        some.len() > 1 && some.iter().all(|word| all.contains(word))
    };
    is_same(listed, other)
        || (!looks_like_a_team(other) && (is_within(&own, &others) || is_within(&others, &own)))
}

/// Whether they could be one person's, spelt in two ways.
pub fn resembles(listed: &str, other: &str) -> bool {
    let together = squashed(other);
    let shared = words(listed)
        .into_iter()
        .filter(|word| together.contains(word))
        .map(|word| word.chars().count());
    shared.filter(|length| *length > 1).sum::<usize>() > 2
}

/// Whether a name that is run together has all of these words, or no others.
pub fn is_spelt_from(listed: &str, other: &str) -> bool {
    let (own, together) = (words(listed), squashed(other));
    own.iter().all(|word| together.contains(word))
        || own
            .iter()
            .fold(together, |rest, word| rest.replacen(word, "", 1))
            .is_empty()
}

pub fn looks_like_a_team(name: &str) -> bool {
    words(name)
        .iter()
        .any(|word| TEAM_WORDS.iter().any(|start| word.starts_with(start)))
}

/// Whether it is like "Given Surname".
pub fn looks_like_a_person(name: &str) -> bool {
    words(name).len() > 1
        && !looks_like_a_team(name)
        && !name.contains(|own: char| own.is_ascii_digit())
}
