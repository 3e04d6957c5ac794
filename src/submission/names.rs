//! Compares the names of people and teams.
//!
//! A course platform changes a name when it writes it into a download: Canvas turns "First O'Last"
//! into `olastfirst`. So most functions here compare a `listed` name, which is spelt as in the
//! teacher's sheet, with a `downloaded` name, which a platform may have changed.

use crate::text;

/// A word that starts with one of these means "team", in one language or another.
const TEAM_WORDS: &[&str] = &[
    "team", "group", "grup", "equip", "pair", "parella", "pareja", "project", "binome",
];

/// Whether two names are the same, apart from punctuation, accents and the order of the words.
///
/// The words may also be run together: "First Last" is the same as `firstlast` and as `lastfirst`.
pub fn is_same(listed: &str, downloaded: &str) -> bool {
    let mut listed_words = words(listed);
    let mut downloaded_words = words(downloaded);
    if listed_words.is_empty() {
        return false;
    }

    if listed_words.concat() == downloaded_words.concat() {
        return true;
    }
    if let [single_word] = &downloaded_words[..]
        && is_rotation(&listed_words, single_word)
    {
        return true;
    }

    listed_words.sort_unstable();
    downloaded_words.sort_unstable();
    listed_words == downloaded_words
}

/// Whether `joined` is all the words run together, starting from any of them and wrapping around.
/// For "first middle last", this accepts `firstmiddlelast`, `middlelastfirst` and
/// `lastfirstmiddle`.
fn is_rotation(words: &[String], joined: &str) -> bool {
    (0..words.len()).any(|start| {
        let (before, from_start) = words.split_at(start);
        let rotated = from_start.concat() + &before.concat();
        rotated == joined
    })
}

/// Like `is_same`, but either name is allowed to lack a middle name or a second surname. This
/// looser test serves to confirm that a student and a submission with the same id belong together.
pub fn is_same_or_shortened(listed: &str, downloaded: &str) -> bool {
    if is_same(listed, downloaded) {
        return true;
    }
    // "First Last team" has all the words of "First Last", but is not that student's name.
    if looks_like_a_team(downloaded) {
        return false;
    }

    let listed_words = words(listed);
    let downloaded_words = words(downloaded);
    is_short_form(&listed_words, &downloaded_words)
        || is_short_form(&downloaded_words, &listed_words)
}

/// Whether `short_name` has at least two words, and `full_name` has them all.
fn is_short_form(short_name: &[String], full_name: &[String]) -> bool {
    short_name.len() > 1 && short_name.iter().all(|word| full_name.contains(word))
}

/// Whether two names share enough words that they could be one person's, as "First Last" and
/// `lastfirstjr` do. A word of one letter is only an initial, and does not count.
pub fn resembles(listed: &str, downloaded: &str) -> bool {
    // The shared words must have at least this many letters in total.
    const MIN_SHARED_LETTERS: usize = 3;

    let downloaded_letters = letters_and_digits(downloaded);
    let shared_letters: usize = words(listed)
        .iter()
        .filter(|word| downloaded_letters.contains(word.as_str()))
        .map(|word| word.chars().count())
        .filter(|&length| length > 1)
        .sum();
    shared_letters >= MIN_SHARED_LETTERS
}

/// Whether `downloaded`, whose words may be run together, is a longer or a shorter form of
/// `listed`.
///
/// For "First Last", a longer form such as `lastfirstmiddle` contains all the name's words. A
/// shorter form such as `last` contains nothing but the name's words.
pub fn is_longer_or_shorter_form(listed: &str, downloaded: &str) -> bool {
    let listed_words = words(listed);
    let downloaded_letters = letters_and_digits(downloaded);
    let is_longer_form = listed_words
        .iter()
        .all(|word| downloaded_letters.contains(word));
    if is_longer_form {
        return true;
    }

    // Nothing is left of a shorter form once each of the listed words has been struck out of it.
    let mut leftover = downloaded_letters;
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

/// Whether a name is like "First Last": several words, with no digit and no word for a team.
pub fn looks_like_a_person(name: &str) -> bool {
    let has_digit = name.contains(|character: char| character.is_ascii_digit());
    words(name).len() > 1 && !looks_like_a_team(name) && !has_digit
}

/// A name as Moodle writes it in a download: "First O'Last" becomes "First OLast".
pub fn as_moodle_writes(name: &str) -> String {
    let spaced_name = name
        .replace(['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/'], "")
        .replace('_', " ");
    spaced_name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Only the letters and digits of a name, as Canvas writes it: "First O'Last" becomes `firstolast`.
pub fn letters_and_digits(name: &str) -> String {
    words(name).concat()
}

/// The letters and digits of a name in sorted order. "First Last" and `lastfirst` give the same
/// result, so it serves as a key for looking a name up whatever the order of its words.
pub fn sorted_letters(name: &str) -> Vec<char> {
    let mut letters: Vec<char> = letters_and_digits(name).chars().collect();
    letters.sort_unstable();
    letters
}

/// The words of a name, in lower case and without accents or punctuation.
fn words(name: &str) -> Vec<String> {
    // Apostrophes are removed first, so that "O'Last" stays one word. `as_moodle_writes` removes
    // only the straight kind.
    let without_curly_apostrophes = name.replace('’', "");
    text::plain_words(&as_moodle_writes(&without_curly_apostrophes))
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}
