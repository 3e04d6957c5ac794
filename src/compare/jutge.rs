//! The checkers of Jutge.org.

use super::mismatch::{Mismatch, Spot};
use super::numbers;
use super::split::{Piece, first_parting, raw_lines, tokens};
use crate::text;
use crate::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum JutgeRule {
    /// `misspaced` is the verdict of output that is right but for spacing and letter case.
    Standard { misspaced: Verdict },
    /// The pieces between separators may come in any order.
    Elastic {
        separator: String,
        misspaced: Verdict,
    },
    /// So may the pieces inside each, between its brackets.
    DoublyElastic {
        separators: [String; 2],
        brackets: [String; 2],
        misspaced: Verdict,
    },
    /// One number on each line.
    Epsilon { epsilon: f64, relative: bool },
}

impl JutgeRule {
    pub const STANDARD: Self = Self::Standard {
        misspaced: Verdict::Pe,
    };

    pub(super) fn check(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        let (separator, misspaced) = match self {
            Self::Standard { misspaced } => (None, *misspaced),
            Self::Elastic {
                separator,
                misspaced,
            } => (Some(separator.as_str()), *misspaced),
            Self::DoublyElastic { misspaced, .. } => (None, *misspaced),
            Self::Epsilon { epsilon, relative } => {
                return by_epsilon(expected, actual, *epsilon, *relative);
            }
        };
        let (wanted, given) = (with_line_feeds(expected), with_line_feeds(actual));
        if wanted == given {
            return None;
        }
        let spot = parting(expected, actual);
        if let Some(remark) = invalid_character(actual) {
            return Some(Mismatch {
                verdict: Verdict::Wa,
                spot,
                remark: Some(remark),
            });
        }
        let same_as = |form: fn(&str) -> String| {
            sorted_pieces(&wanted, separator, form) == sorted_pieces(&given, separator, form)
        };
        let verdict = if let Self::DoublyElastic {
            separators,
            brackets,
            ..
        } = self
        {
            let [(wanted, wanted_spacing), (given, given_spacing)] =
                [&wanted, &given].map(|text| nested_pieces(text, separators, brackets));
            match given.is_some() && wanted == given {
                true if wanted_spacing == given_spacing => Verdict::Ac,
                true => misspaced,
                false => Verdict::Wa,
            }
        } else if separator.is_some() && same_as(str::to_owned) {
            Verdict::Ac
        } else if same_as(normalised) {
            misspaced
        } else {
            Verdict::Wa
        };
        (verdict != Verdict::Ac).then(|| Mismatch::new(verdict, spot))
    }
}

fn with_line_feeds(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

fn normalised(piece: &str) -> String {
    piece
        .split_ascii_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_ascii_uppercase()
}

fn sorted_pieces(text: &str, separator: Option<&str>, form: fn(&str) -> String) -> Vec<String> {
    let mut pieces: Vec<String> = match separator {
        Some(separator) => text.split(separator).map(form).collect(),
        None => vec![form(text)],
    };
    pieces.sort_unstable();
    pieces
}

/// The sorted pieces, if each has its brackets, and the amounts of whitespace around them.
fn nested_pieces(
    text: &str,
    [outer, inner]: &[String; 2],
    [opening, closing]: &[String; 2],
) -> (Option<Vec<Vec<String>>>, [usize; 2]) {
    let trimmed = text
        .trim()
        .lines()
        .map(str::trim)
        .collect::<Vec<_>>()
        .join("\n");
    let blank_lines = if outer == "\n" { "\n+" } else { "\n\n+" };
    let tidy = text::pattern(blank_lines)
        .replace_all(&trimmed, if outer == "\n\n" { "\n\n" } else { "\n" });
    let inside = |piece: &str| {
        Some(sorted_pieces(
            piece.strip_prefix(opening)?.strip_suffix(closing)?,
            Some(inner),
            normalised,
        ))
    };
    let mut pieces: Option<Vec<_>> = tidy
        .split(outer)
        .filter(|_| !tidy.is_empty())
        .map(inside)
        .collect();
    pieces.iter_mut().for_each(|own| own.sort_unstable());
    (
        pieces,
        [text.len() - text.trim_end().len(), text.len() - tidy.len()],
    )
}

fn invalid_character(actual: &[u8]) -> Option<String> {
    let at = actual
        .iter()
        .position(|byte| !matches!(byte, 32..=126 | b'\n' | b'\r' | b'\t'))?;
    let name = match actual[at..].utf8_chunks().next()?.valid().chars().next() {
        Some(character) => format!(
            "'{}' (U+{:04X})",
            text::draw_character(character),
            u32::from(character)
        ),
        None => format!("the byte 0x{:02X}", actual[at]),
    };
    Some(format!(
        "invalid character {name}, which Jutge reports as IC"
    ))
}

/// The first difference but for the kind of line end; if no line has one, a final line end is missing.
fn parting(expected: &[u8], actual: &[u8]) -> Spot {
    let (expected, actual) = (Piece::whole(expected), Piece::whole(actual));
    let in_lines = first_parting(
        (expected, raw_lines(expected)),
        (actual, raw_lines(actual)),
        |left, right| (left.bytes != right.bytes).then(|| left.parting(right)),
    );
    let last_end = |text| raw_lines(text).last().map_or(0, Piece::end);
    in_lines.unwrap_or_else(|| Spot {
        expected: last_end(expected),
        actual: last_end(actual),
    })
}

fn by_epsilon(expected: &[u8], actual: &[u8], epsilon: f64, relative: bool) -> Option<Mismatch> {
    let number = |line: Piece| {
        let mut tokens = tokens(line);
        tokens
            .next()
            .filter(|_| tokens.next().is_none())
            .and_then(|token| numbers::parse(token.bytes))
    };
    let (expected, actual) = (Piece::whole(expected), Piece::whole(actual));
    let spot = first_parting(
        (expected, raw_lines(expected)),
        (actual, raw_lines(actual)),
        |left, right| {
            let close = number(left)
                .zip(number(right))
                .is_some_and(|(wanted, given)| {
                    let margin = if relative {
                        2.0 * epsilon * wanted.abs() / (1.0 - epsilon)
                    } else {
                        epsilon
                    };
                    numbers::within(wanted, given, margin)
                });
            (left.bytes != right.bytes && !close).then(|| left.parting(right))
        },
    )?;
    Some(Mismatch::new(Verdict::Wa, spot))
}
