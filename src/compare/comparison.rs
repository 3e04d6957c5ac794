//! The ways in which a program's output can be compared with the expected answer.

use std::sync::Arc;

use super::contains::Contains;
use super::ending::compare_ending;
use super::extract::Pattern;
use super::icpc::IcpcRule;
use super::jutge::JutgeRule;
use super::known_answers::KnownAnswers;
use super::lexemes::{Lexeme, lexemes, numbers};
use super::mismatch::Mismatch;
use super::numbers::compare_numbers;
use super::plain_data::rewrite_by_value;
use super::plain_text::{compare_exactly, compare_lines, compare_tokens};
use crate::text;

/// How many bytes a right output may have besides the answer, under a comparison that allows
/// prompts.
const ROOM_FOR_PROMPTS: usize = 64 * 1024;

/// A way of comparing. A `tolerance` is the error that is allowed in numbers.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Comparison {
    /// The lines must match, apart from trailing spaces and trailing blank lines.
    Lines { tolerance: Option<f64> },
    /// Every byte must match.
    Exact,
    /// The tokens, which are the pieces between whitespace, must match. The spacing is free.
    Tokens { tolerance: Option<f64> },
    /// Compares as one of the checkers of the online judge Jutge.org does.
    Jutge(JutgeRule),
    /// Compares as the default validator of ICPC problem packages does.
    Icpc(IcpcRule),
    /// The output must end with the answer. Prompts may come before it.
    Ending {
        tolerance: Option<f64>,
        /// The answers to all cases. They expose a program that hedges by printing several possible
        /// answers, such as `YES NO`.
        answers: Arc<KnownAnswers>,
    },
    /// Each line of the answer must be found in the output. Other text is allowed anywhere.
    Contains(Contains),
    /// The numbers must match, and everything else is ignored.
    Numbers { tolerance: Option<f64> },
    /// A regular expression picks out parts of the answer and of the output. Those parts are then
    /// compared by the inner comparison.
    Extract(Pattern, Box<Comparison>),
    /// Compares as the inner comparison does, but Python's dictionaries and sets count by value.
    ByValue(Box<Comparison>),
}

impl Default for Comparison {
    fn default() -> Self {
        Self::LINES
    }
}

impl Comparison {
    pub const LINES: Self = Self::Lines { tolerance: None };

    /// Returns `None` if `actual` is accepted as the output for this input. Otherwise it gives the
    /// verdict and the offsets of the difference. Under `Extract`, the offsets are into the text
    /// that the pattern picks out. Only `Ending` and `Contains` look at the input.
    pub fn check_with_input(
        &self,
        input: &[u8],
        expected: &[u8],
        actual: &[u8],
    ) -> Option<Mismatch> {
        let mismatch = self.compare_bytes(input, expected, actual)?;

        // A C program prints its string literals in the encoding that its source was saved in, such
        // as Latin-1. So output that is not UTF-8 is decoded and compared a second time.
        let may_be_other_encoding =
            self.compares_text() && !expected.is_ascii() && std::str::from_utf8(actual).is_err();
        // Decoding is slow, so a flood of output is left as it is.
        let is_too_long_to_be_right = actual.len() > 2 * expected.len() + ROOM_FOR_PROMPTS;
        if may_be_other_encoding && !is_too_long_to_be_right {
            let (decoded, _encoding) = text::decode(actual);
            let matches_when_decoded = self
                .compare_bytes(input, expected, decoded.as_bytes())
                .is_none();
            if matches_when_decoded {
                return None;
            }
        }
        Some(mismatch)
    }

    fn compare_bytes(&self, input: &[u8], expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        if expected == actual {
            return None;
        }
        match self {
            Self::Exact => compare_exactly(expected, actual),
            Self::Lines { tolerance } => compare_lines(expected, actual, *tolerance),
            Self::Tokens { tolerance } => compare_tokens(expected, actual, *tolerance),
            Self::Numbers { tolerance } => compare_numbers(expected, actual, *tolerance),
            Self::Ending { tolerance, answers } => {
                compare_ending(input, expected, actual, answers, *tolerance)
            }
            Self::Contains(contains) => contains.compare(input, expected, actual),
            Self::Extract(pattern, inner_comparison) => inner_comparison.check_with_input(
                input,
                &pattern.extract_matches(expected),
                &pattern.extract_matches(actual),
            ),
            Self::ByValue(inner_comparison) => {
                let mismatch = inner_comparison.compare_bytes(input, expected, actual)?;
                let Some((answer, output)) = rewrite_by_value(expected, actual) else {
                    return Some(mismatch);
                };
                // The mismatch that is shown must be the one in what was really printed.
                inner_comparison.compare_bytes(input, answer.as_bytes(), output.as_bytes())?;
                Some(mismatch)
            }
            Self::Jutge(rule) => rule.compare(expected, actual),
            Self::Icpc(rule) => rule.compare(expected, actual),
        }
    }

    /// Whether the comparison is about text and not bytes, so that the same text in another
    /// encoding is accepted.
    pub fn compares_text(&self) -> bool {
        !matches!(self, Self::Exact | Self::Jutge(_) | Self::Icpc(_))
    }

    /// Whether this comparison leaves anything of a text to compare.
    pub fn compares_some_of(&self, text: &[u8]) -> bool {
        self.compared_part(text).is_none_or(|part| !part.is_empty())
    }

    /// The part of an output that is compared, or `None` if this comparison looks at all of it.
    pub fn compared_part(&self, output: &[u8]) -> Option<Vec<u8>> {
        // A lexeme is a word or a number. `canonical_text` drops a number's needless zeros, so that
        // `1.50` and `1.5` are alike.
        let compared_words: Vec<String> = match self {
            Self::Ending { .. } => lexemes(output).map(Lexeme::canonical_text).collect(),
            Self::Numbers { .. } => numbers(output).map(Lexeme::canonical_text).collect(),
            Self::Contains(contains) => return Some(contains.compared_part(output)),
            Self::Extract(pattern, inner_comparison) => {
                let extracted = pattern.extract_matches(output);
                // If the inner comparison looks at everything, the whole extracted text is
                // compared.
                let compared_part = inner_comparison.compared_part(&extracted);
                return Some(compared_part.unwrap_or(extracted));
            }
            _ => return None,
        };
        Some(compared_words.join(" ").into_bytes())
    }

    /// Returns the comparison for a file that the program must write. That is this comparison,
    /// unless it would ignore all of the expected content, as `Numbers` does with a file that has
    /// no numbers. Such a file is compared line by line.
    pub fn for_file(&self, expected: &[u8]) -> Self {
        if self.compares_some_of(expected) {
            self.without_rivals()
        } else {
            Self::LINES
        }
    }

    /// Returns the comparison for what a program must print on standard error.
    pub fn for_stderr(&self, expected: &[u8]) -> Self {
        match (self, self.for_file(expected)) {
            (Self::Contains(contains), Self::Contains(_)) => Self::Contains(contains.for_stderr()),
            (_, comparison) => comparison,
        }
    }

    /// This comparison, but with no regard for the answers to other cases if it is `Contains`.
    pub fn without_rivals(&self) -> Self {
        match self {
            Self::Contains(contains) => Self::Contains(Contains::new(contains.tolerance)),
            _ => self.clone(),
        }
    }

    /// The error that a decimal number may have, as the setting `tolerance` gives it.
    pub fn tolerance(&self) -> Option<f64> {
        match self {
            Self::Lines { tolerance }
            | Self::Tokens { tolerance }
            | Self::Ending { tolerance, .. }
            | Self::Numbers { tolerance } => *tolerance,
            Self::Contains(contains) => contains.tolerance,
            Self::ByValue(inner_comparison) => inner_comparison.tolerance(),
            _ => None,
        }
    }

    /// Whether judging one case also depends on the answers to the other cases.
    pub fn needs_all_answers(&self) -> bool {
        match self {
            Self::Ending { .. } | Self::Contains(_) => true,
            Self::Extract(_, inner_comparison) => inner_comparison.needs_all_answers(),
            _ => false,
        }
    }

    /// Gives the comparison the answers to all cases. Only `Ending` and `Contains` use them.
    pub fn set_all_answers(&mut self, all_answers: &[&[u8]]) {
        match self {
            Self::Ending { answers, .. } => *answers = Arc::new(KnownAnswers::new(all_answers)),
            Self::Contains(contains) => contains.set_all_answers(all_answers),
            Self::Extract(pattern, inner_comparison) => {
                let extracted: Vec<Vec<u8>> = all_answers
                    .iter()
                    .map(|answer| pattern.extract_matches(answer))
                    .collect();
                let extracted_slices: Vec<&[u8]> = extracted.iter().map(Vec::as_slice).collect();
                inner_comparison.set_all_answers(&extracted_slices);
            }
            _ => {}
        }
    }

    /// A short description, such as `tokens, tolerance 1e-6`.
    pub fn describe(&self) -> String {
        let name = match self {
            Self::Lines { .. } => "lines",
            Self::Tokens { .. } => "tokens",
            Self::Ending { .. } => "ending",
            Self::Numbers { .. } => "numbers",
            Self::Contains(_) => "contains",
            Self::Exact => "exact",
            Self::Jutge(_) => "jutge",
            Self::Icpc(_) => "icpc",
            Self::ByValue(inner_comparison) => return inner_comparison.describe(),
            Self::Extract(pattern, inner_comparison) => {
                return format!(
                    "{}, extract '{}'",
                    inner_comparison.describe(),
                    pattern.as_str()
                );
            }
        };
        match self.tolerance() {
            Some(tolerance) => format!("{name}, tolerance {tolerance:e}"),
            None => name.to_owned(),
        }
    }

    /// Compares the output of a case that has no input. Returns `None` if `actual` is accepted.
    #[cfg(test)]
    pub fn check(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        self.check_with_input(b"", expected, actual)
    }
}
