//! Compares outputs as the checkers of the online judge Jutge.org do.
//!
//! The *answer*, or `expected`, is the right output. The *output*, or `actual`, is what a student's
//! program printed. "Elastic" is Jutge's word for a checker that allows any order.

use super::mismatch::{Mismatch, Offsets};
use super::numbers::{are_within_margin, parse_number};
use super::split::{Piece, first_character, first_difference, lines, tokens};
use crate::text;
use crate::verdict::Verdict;

/// One of Jutge's checkers. `spacing_verdict` is the verdict for an output that is right except for
/// spacing and letter case.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum JutgeRule {
    /// The output must equal the answer.
    Standard {
        #[serde(rename = "misspaced")]
        spacing_verdict: Verdict,
    },
    /// The output is a list whose elements may come in any order.
    Elastic {
        separator: String,
        #[serde(rename = "misspaced")]
        spacing_verdict: Verdict,
    },
    /// The output is a list of bracketed lists, such as `{1,2}` on each line. The order is free at
    /// both levels.
    DoublyElastic {
        /// The separator of the outer list, and that of the inner lists.
        separators: [String; 2],
        /// The opening and the closing bracket of an inner list.
        brackets: [String; 2],
        #[serde(rename = "misspaced")]
        spacing_verdict: Verdict,
    },
    /// Each line has one number, which is allowed to be off by `epsilon`. If `relative` is set, the
    /// allowed error is in proportion to the answer.
    Epsilon { epsilon: f64, relative: bool },
}

impl JutgeRule {
    pub const STANDARD: Self = Self::Standard {
        spacing_verdict: Verdict::Pe,
    };

    /// Returns `None` if the output is accepted.
    pub(super) fn compare(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        match self {
            Self::Standard { spacing_verdict } => {
                compare_texts(expected, actual, |answer, output| {
                    standard_verdict(answer, output, *spacing_verdict)
                })
            }
            Self::Elastic {
                separator,
                spacing_verdict,
            } => compare_texts(expected, actual, |answer, output| {
                elastic_verdict(answer, output, separator, *spacing_verdict)
            }),
            Self::DoublyElastic {
                separators,
                brackets,
                spacing_verdict,
            } => compare_texts(expected, actual, |answer, output| {
                let answer = NestedLists::parse(answer, separators, brackets);
                let output = NestedLists::parse(output, separators, brackets);
                doubly_elastic_verdict(answer, output, *spacing_verdict)
            }),
            Self::Epsilon { epsilon, relative } => {
                compare_with_epsilon(expected, actual, *epsilon, *relative)
            }
        }
    }
}

/// Does what every checker but `Epsilon` does. An output that equals the answer is accepted, and an
/// output with an invalid character is rejected. For any other output, `verdict_for` decides.
fn compare_texts(
    expected: &[u8],
    actual: &[u8],
    verdict_for: impl Fn(&str, &str) -> Verdict,
) -> Option<Mismatch> {
    let answer = normalise_line_endings(expected);
    let output = normalise_line_endings(actual);
    if answer == output {
        return None;
    }

    let offsets = locate_difference(expected, actual);
    if let Some(remark) = describe_invalid_character(actual) {
        return Some(Mismatch::wrong_answer_with_remark(offsets, remark));
    }
    match verdict_for(&answer, &output) {
        Verdict::Ac => None,
        verdict => Some(Mismatch::new(verdict, offsets)),
    }
}

fn standard_verdict(answer: &str, output: &str, spacing_verdict: Verdict) -> Verdict {
    if normalise_spacing_and_case(answer) == normalise_spacing_and_case(output) {
        spacing_verdict
    } else {
        Verdict::Wa
    }
}

fn elastic_verdict(
    answer: &str,
    output: &str,
    separator: &str,
    spacing_verdict: Verdict,
) -> Verdict {
    if sorted_elements(answer, separator) == sorted_elements(output, separator) {
        Verdict::Ac
    } else if normalised_elements(answer, separator) == normalised_elements(output, separator) {
        spacing_verdict
    } else {
        Verdict::Wa
    }
}

/// `answer` or `output` is `None` if that text could not be parsed as a list of lists.
fn doubly_elastic_verdict(
    answer: Option<NestedLists>,
    output: Option<NestedLists>,
    spacing_verdict: Verdict,
) -> Verdict {
    let (Some(answer), Some(output)) = (answer, output) else {
        return Verdict::Wa;
    };
    let has_same_spacing = answer.trailing_whitespace == output.trailing_whitespace
        && answer.removed_whitespace == output.removed_whitespace;
    if answer.lists != output.lists {
        Verdict::Wa
    } else if has_same_spacing {
        Verdict::Ac
    } else {
        spacing_verdict
    }
}

/// A text as the doubly elastic checker sees it. That checker compares the spacing of two texts
/// only by their amounts of whitespace.
struct NestedLists {
    /// The elements, sorted at both levels.
    lists: Vec<Vec<String>>,
    /// The number of bytes of whitespace at the end of the text.
    trailing_whitespace: usize,
    /// How many bytes of whitespace `tidy_lines` removed.
    removed_whitespace: usize,
}

impl NestedLists {
    /// Returns `None` if an inner list lacks its brackets.
    fn parse(text: &str, separators: &[String; 2], brackets: &[String; 2]) -> Option<Self> {
        let [outer_separator, inner_separator] = separators;
        let [opening, closing] = brackets;
        let tidy_text = tidy_lines(text, outer_separator);

        let mut lists = Vec::new();
        if !tidy_text.is_empty() {
            for bracketed_list in tidy_text.split(outer_separator) {
                let list = bracketed_list
                    .strip_prefix(opening)?
                    .strip_suffix(closing)?;
                lists.push(normalised_elements(list, inner_separator));
            }
        }
        lists.sort_unstable();
        Some(Self {
            lists,
            trailing_whitespace: text.len() - text.trim_end().len(),
            removed_whitespace: text.len() - tidy_text.len(),
        })
    }
}

/// Trims every line and removes blank lines. If the list's separator is itself a blank line, each
/// run of blank lines becomes a single blank line instead.
fn tidy_lines(text: &str, separator: &str) -> String {
    let trimmed_lines: Vec<&str> = text.trim().lines().map(str::trim).collect();
    let trimmed_text = trimmed_lines.join("\n");
    let replacement = if separator == "\n\n" { "\n\n" } else { "\n" };
    let blank_lines = text::regex("\n\n+");
    blank_lines
        .replace_all(&trimmed_text, replacement)
        .into_owned()
}

fn sorted_elements<'a>(list: &'a str, separator: &str) -> Vec<&'a str> {
    let mut elements: Vec<&str> = list.split(separator).collect();
    elements.sort_unstable();
    elements
}

/// The sorted elements of a list, each with its spacing and letter case normalised.
fn normalised_elements(list: &str, separator: &str) -> Vec<String> {
    let mut elements: Vec<String> = list
        .split(separator)
        .map(normalise_spacing_and_case)
        .collect();
    elements.sort_unstable();
    elements
}

fn normalise_line_endings(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

fn normalise_spacing_and_case(text: &str) -> String {
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    words.join(" ").to_ascii_uppercase()
}

/// Describes the first character that Jutge does not allow, which is anything but printable ASCII,
/// tabs and line endings.
fn describe_invalid_character(output: &[u8]) -> Option<String> {
    let is_allowed = |byte: &u8| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t');
    let offset = output.iter().position(|byte| !is_allowed(byte))?;
    let name = match first_character(&output[offset..]) {
        Some(character) => {
            let code_point = u32::from(character);
            format!("'{}' (U+{code_point:04X})", text::draw_character(character))
        }
        None => format!("the byte 0x{:02X}", output[offset]),
    };
    // IC is Jutge's verdict "invalid character".
    Some(format!(
        "invalid character {name}, which Jutge reports as IC"
    ))
}

/// Finds where two unequal texts first differ, ignoring the kind of line ending.
fn locate_difference(expected: &[u8], actual: &[u8]) -> Offsets {
    // A `Piece` is a part of a text that knows its own position in that text.
    let expected = Piece::whole(expected);
    let actual = Piece::whole(actual);
    if let Some(offsets) = first_difference(expected, actual, lines, Piece::difference_from) {
        return offsets;
    }

    // All lines are equal, so one text must lack its final line ending.
    let end_of_last_line = |text| lines(text).last().map_or(0, Piece::end);
    Offsets {
        expected: end_of_last_line(expected),
        actual: end_of_last_line(actual),
    }
}

fn compare_with_epsilon(
    expected: &[u8],
    actual: &[u8],
    epsilon: f64,
    is_relative: bool,
) -> Option<Mismatch> {
    // This gives the place where two lines differ, or `None` if they match. Lines that are not
    // close numbers are compared as text.
    let compare_line = |expected_line: Piece, actual_line: Piece| {
        if let Some(expected_number) = only_number(expected_line)
            && let Some(actual_number) = only_number(actual_line)
        {
            let margin = if is_relative {
                // This margin follows Jutge's checker. For a small `epsilon`, it is about
                // `2 * epsilon` times the answer.
                2.0 * epsilon * expected_number.abs() / (1.0 - epsilon)
            } else {
                epsilon
            };
            if are_within_margin(expected_number, actual_number, margin) {
                return None;
            }
        }
        expected_line.difference_from(actual_line)
    };
    // If no pair of lines differs, the `?` returns `None`, which accepts the output.
    let offsets = first_difference(
        Piece::whole(expected),
        Piece::whole(actual),
        lines,
        compare_line,
    )?;
    Some(Mismatch::new(Verdict::Wa, offsets))
}

/// The number on a line, or `None` unless the line has exactly one number and nothing else.
fn only_number(line: Piece) -> Option<f64> {
    let mut line_tokens = tokens(line);
    let first_token = line_tokens.next()?;
    if line_tokens.next().is_some() {
        return None;
    }
    parse_number(first_token.bytes)
}
