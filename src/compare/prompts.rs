//! Finds an answer among a program's prompts and sentences.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// Words and numbers, without the punctuation between them.
fn items(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    static ITEM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-?[0-9]+(?:\.[0-9]+)?|[^\W0-9]+").expect("our own patterns are valid"));
    ITEM.find_iter(text).map(|found| found.as_bytes())
}

/// Whether the output has all of the answer in order, and words of its own besides.
pub fn holds_answer(expected: &[u8], actual: &[u8]) -> bool {
    let mut wanted = items(expected).peekable();
    let (has_answer, mut has_own_words) = (wanted.peek().is_some(), false);
    for item in items(actual) {
        if wanted.next_if(|next| *next == item).is_none() {
            has_own_words |= !item[item.len() - 1].is_ascii_digit();
        }
    }
    has_answer && wanted.peek().is_none() && has_own_words
}
