//! Finds an answer among a program's prompts and sentences.

use serde::{Deserialize, Serialize};

use super::items::{Answers, by_ending, by_numbers, is_number, items, numbers_in, plain};

/// Of those before an answer, the last are kept.
const MOST_NUMBERS: usize = 32;

/// The comparisons that would accept an output with the answer inside it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fitting {
    pub ending: bool,
    pub numbers: bool,
}

/// `None` unless the output has all of the answer in order, and words of its own besides.
pub fn answer_inside(expected: &[u8], actual: &[u8]) -> Option<Fitting> {
    let mut wanted = items(expected).peekable();
    let (has_answer, mut has_own_words) = (wanted.peek().is_some(), false);
    for item in items(actual) {
        if wanted
            .next_if(|next| next.as_bytes() == item.as_bytes())
            .is_none()
        {
            has_own_words |= !is_number(&item);
        }
    }
    (has_answer && wanted.peek().is_none() && has_own_words).then(|| Fitting {
        ending: by_ending(b"", (expected, actual), &Answers::default(), None).is_none(),
        numbers: items(expected).all(|item| is_number(&item))
            && by_numbers(expected, actual, None).is_none(),
    })
}

/// A number that a program printed before its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierNumber {
    pub text: String,
    pub is_in_input: bool,
}

pub fn earlier_numbers(input: &[u8], expected: &[u8], actual: &[u8]) -> Vec<EarlierNumber> {
    let mut given: Vec<_> = items(actual).collect();
    given.truncate(given.len().saturating_sub(items(expected).count()));
    given.retain(is_number);
    let echoed = if given.is_empty() {
        Default::default()
    } else {
        numbers_in(input)
    };
    let number = |text: String| EarlierNumber {
        is_in_input: echoed.contains(&text),
        text,
    };
    given
        .iter()
        .rev()
        .take(MOST_NUMBERS)
        .map(plain)
        .map(number)
        .collect()
}
