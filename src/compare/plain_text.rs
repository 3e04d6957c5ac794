//! Compares an output with the expected answer byte by byte, line by line or token by token.
//!
//! A token is the text between whitespace. A `Piece` is a slice of text that remembers its offset.
//! A tolerance is the error that is allowed in numbers. Each comparison returns `None` if it
//! accepts the output. Only the exact comparison notices a byte order mark (BOM) at the start.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::mismatch::{Mismatch, Offsets};
use super::numbers::{first_unequal_numbers, match_within_tolerance};
use super::split::{Piece, first_difference, tokens, trimmed_lines};
use crate::verdict::Verdict;

pub fn compare_exactly(expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
    // Each `?` in this file returns `None`, and so accepts, where no difference is found.
    let offsets = Piece::whole(expected).difference_from(Piece::whole(actual))?;
    Some(Mismatch::new(
        verdict_for_unequal(expected, actual),
        offsets,
    ))
}

/// Ignores trailing spaces, trailing blank lines and the kind of line ending. With a tolerance,
/// two lines that differ are compared again token by token.
pub fn compare_lines(expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> Option<Mismatch> {
    let compare_line = |expected_line: Piece, actual_line: Piece| {
        let offsets = expected_line.difference_from(actual_line)?;
        match tolerance {
            Some(_) => first_differing_token(expected_line, actual_line, tolerance),
            None => Some(offsets),
        }
    };
    let expected_text = Piece::without_bom(expected);
    let actual_text = Piece::without_bom(actual);
    // This splits both texts with `trimmed_lines`, and compares the lines in pairs.
    let offsets = first_difference(expected_text, actual_text, trimmed_lines, compare_line)?;
    Some(Mismatch::new(
        verdict_for_unequal(expected, actual),
        offsets,
    ))
}

/// Ignores the whitespace between tokens.
pub fn compare_tokens(expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> Option<Mismatch> {
    let expected_text = Piece::without_bom(expected);
    let actual_text = Piece::without_bom(actual);
    let offsets = first_differing_token(expected_text, actual_text, tolerance)?;
    Some(Mismatch::new(Verdict::Wa, offsets))
}

/// Hashes an output. Two outputs get the same hash if `compare_lines`, with no tolerance, finds no
/// difference between them.
pub fn fingerprint(output: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for line in trimmed_lines(Piece::without_bom(output)) {
        line.bytes.hash(&mut hasher);
    }
    hasher.finish()
}

fn first_differing_token<'a>(
    expected: Piece<'a>,
    actual: Piece<'a>,
    tolerance: Option<f64>,
) -> Option<Offsets> {
    let compare_token = |expected_token: Piece, actual_token: Piece| {
        let offsets = expected_token.difference_from(actual_token)?;
        if let Some(tolerance) = tolerance
            && match_within_tolerance(expected_token.bytes, actual_token.bytes, tolerance)
        {
            return None;
        }
        Some(offsets)
    };
    first_difference(expected, actual, tokens, compare_token)
}

/// Returns a presentation error (PE) if the answer and the output differ only in spacing or letter
/// case, and otherwise a wrong answer (WA).
pub fn verdict_for_unequal(expected: &[u8], actual: &[u8]) -> Verdict {
    // Equal lines at the start cannot change the verdict, and are quick to skip.
    let byte_pairs = expected.iter().zip(actual);
    let equal_length = byte_pairs
        .take_while(|(wanted, printed)| wanted == printed)
        .count();
    let line_start = memchr::memrchr(b'\n', &expected[..equal_length]).unwrap_or(0);
    let has_same_characters = significant_characters(&expected[line_start..])
        .eq(significant_characters(&actual[line_start..]));
    // The numbers must match too, since `12 3` and `1 23` differ in more than spacing.
    let has_same_content =
        has_same_characters && first_unequal_numbers(expected, actual, None).is_none();
    if has_same_content {
        Verdict::Pe
    } else {
        Verdict::Wa
    }
}

#[derive(PartialEq)]
enum Character {
    Valid(char),
    /// A byte that is not valid UTF-8.
    Invalid(u8),
}

/// The characters of a text in lower case, without whitespace.
fn significant_characters(text: &[u8]) -> impl Iterator<Item = Character> {
    // Each chunk is some valid UTF-8, followed by any invalid bytes.
    let chunks = Piece::without_bom(text).bytes.utf8_chunks();
    chunks.flat_map(|chunk| {
        let valid = chunk
            .valid()
            .chars()
            .filter(|character| !character.is_whitespace())
            .flat_map(char::to_lowercase)
            .map(Character::Valid);
        let invalid = chunk.invalid().iter().copied().map(Character::Invalid);
        valid.chain(invalid)
    })
}
