//! Compares the names of people and teams.
//!
//! A course platform changes a name when it writes it into a download: Canvas turns "Ann O'Neil"
//! into `oneilann`. In this file, `listed` is a name as the teacher's sheet has it, and `other` is
//! the name to compare it with, which usually comes from a download.

use crate::text;

/// A word that starts with one of these means "team", in one language or another.
const TEAM_WORDS: &[&str] = &[
    "team", "group", "grup", "equip", "pair", "parella", "pareja", "project", "binome",
];

/// Whether two names are the same, apart from punctuation, accents and the order of the words.
///
/// The words may also be run together: "Ann Lee" is the same as `annlee` and as `leeann`.
pub fn is_same(listed: &str, other: &str) -> bool {
    let mut listed_words = words(listed);
    let mut other_words = words(other);
    if listed_words.is_empty() {
        return false;
    }

    if listed_words.concat() == other_words.concat() {
        return true;
    }
    if let [single_word] = &other_words[..]
        && is_rotation(&listed_words, single_word)
    {
        return true;
    }

    listed_words.sort_unstable();
    other_words.sort_unstable();
    listed_words == other_words
}

/// Whether `joined` is all the words run together, starting from any of them and wrapping around.
fn is_rotation(words: &[String], joined: &str) -> bool {
    (0..words.len()).any(|start| {
        let (before, from_start) = words.split_at(start);
        from_start.concat() + &before.concat() == joined
    })
}

/// Like `is_same`, but either name may leave out a middle name or a second surname. This is enough
/// to identify a person whose id matches too.
pub fn agrees(listed: &str, other: &str) -> bool {
    if is_same(listed, other) {
        return true;
    }
    if looks_like_a_team(other) {
        return false;
    }

    let listed_words = words(listed);
    let other_words = words(other);
    is_short_form(&listed_words, &other_words) || is_short_form(&other_words, &listed_words)
}

/// Whether `short_name` has at least two words, and `full_name` has them all.
fn is_short_form(short_name: &[String], full_name: &[String]) -> bool {
    short_name.len() > 1 && short_name.iter().all(|word| full_name.contains(word))
}

/// Whether two names share enough that they could be one person's, spelt in two ways. Initials do
/// not count.
pub fn resembles(listed: &str, other: &str) -> bool {
    const MIN_SHARED_LETTERS: usize = 3;

    let other_joined = squashed(other);
    let shared_letters: usize = words(listed)
        .iter()
        .filter(|word| other_joined.contains(word.as_str()))
        .map(|word| word.chars().count())
        .filter(|&length| length > 1)
        .sum();
    shared_letters >= MIN_SHARED_LETTERS
}

/// Whether `other` contains every word of `listed`, or is made of nothing but words of `listed`.
/// Both `leeannmarie` and `lee` are spelt from "Ann Lee".
pub fn is_spelt_from(listed: &str, other: &str) -> bool {
    let listed_words = words(listed);
    let other_joined = squashed(other);
    if listed_words.iter().all(|word| other_joined.contains(word)) {
        return true;
    }

    let mut leftover = other_joined;
    for word in &listed_words {
        leftover = leftover.replacen(word, "", 1);
    }
    leftover.is_empty()
}

/// Whether a name is like "Team 3" or "Lab group B".
pub fn looks_like_a_team(name: &str) -> bool {
    words(name)
        .iter()
        .any(|word| TEAM_WORDS.iter().any(|start| word.starts_with(start)))
}

/// Whether a name is like "Ann Lee": several words, with no digit and no word for a team.
pub fn looks_like_a_person(name: &str) -> bool {
    let has_digit = name.contains(|character: char| character.is_ascii_digit());
    words(name).len() > 1 && !looks_like_a_team(name) && !has_digit
}

/// A name as Moodle writes it in a download: "Ann O'Neil" becomes "Ann ONeil".
pub fn cleaned(name: &str) -> String {
    let spaced_name = name
        .replace(['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/'], "")
        .replace('_', " ");
    spaced_name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Only the letters and digits of a name, as Canvas writes it: "Ann O'Neil" becomes `annoneil`.
pub fn squashed(name: &str) -> String {
    words(name).concat()
}

/// The letters and digits of a name in sorted order. Names that are the same have the same letters,
/// so this serves as a key to look a name up by.
pub fn sorted_letters(name: &str) -> Vec<char> {
    let mut letters: Vec<char> = squashed(name).chars().collect();
    letters.sort_unstable();
    letters
}

/// The words of a name, in lower case and without accents or punctuation.
fn words(name: &str) -> Vec<String> {
    let without_curly_apostrophes = name.replace('’', "");
    text::plain_words(&cleaned(&without_curly_apostrophes))
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}
