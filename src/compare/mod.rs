//! Two byte streams to a match or a first difference, in one linear pass.

mod difference;
mod extract;
mod icpc;
mod items;
mod jutge;
mod mismatch;
mod numbers;
mod prompts;
mod split;

pub use difference::{Difference, DifferingLine, SIDE_WIDTH};
pub use extract::Pattern;
pub use icpc::IcpcRule;
pub use jutge::JutgeRule;
pub use prompts::{EarlierNumber, Fitting, answer_inside, earlier_numbers};

use std::sync::Arc;

use crate::text::{self, BOM};
use crate::verdict::Verdict;
use items::Answers;
use mismatch::{Mismatch, Spot};
use split::{Piece, lines, tokens};

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Comparison {
    Lines {
        tolerance: Option<f64>,
    },
    Exact,
    Tokens {
        tolerance: Option<f64>,
    },
    Jutge(JutgeRule),
    Icpc(IcpcRule),
    Ending {
        tolerance: Option<f64>,
        answers: Arc<Answers>,
    },
    Numbers {
        tolerance: Option<f64>,
    },
    /// Compares what the pattern finds on each side.
    Extract(Pattern, Box<Comparison>),
}

impl Default for Comparison {
    fn default() -> Self {
        Self::LINES
    }
}

impl Comparison {
    pub const LINES: Self = Self::Lines { tolerance: None };

    /// `None` if `actual` is accepted.
    #[cfg(test)]
    pub fn check(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        self.check_on(b"", expected, actual)
    }

    /// `None` if `actual` is accepted as the output for this input.
    pub fn difference(
        &self,
        input: &[u8],
        expected: &[u8],
        actual: &[u8],
    ) -> Option<(Verdict, Difference)> {
        if let Self::Extract(pattern, rest) = self {
            return rest.difference(input, &pattern.cut(expected), &pattern.cut(actual));
        }
        let mismatch = self.check_on(input, expected, actual)?;
        Some((
            mismatch.verdict,
            Difference::new(expected, actual, &mismatch),
        ))
    }

    /// The same without the window. Under `extract`, the spot is in what the pattern finds.
    pub fn check_on(&self, input: &[u8], expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        let mismatch = self.check_bytes(input, expected, actual)?;
        // A C program prints its literals in the code page that its source was saved in.
        let may_be_recoded =
            self.compares_text() && !expected.is_ascii() && std::str::from_utf8(actual).is_err();
        if may_be_recoded && actual.len() <= 2 * expected.len() {
            self.check_bytes(input, expected, text::decode(actual).0.as_bytes())?;
        }
        Some(mismatch)
    }

    /// Whether an answer stands for its text, and not for its bytes.
    pub fn compares_text(&self) -> bool {
        !matches!(self, Self::Exact | Self::Jutge(_) | Self::Icpc(_))
    }

    /// What it looks at in an output, if it ignores any words.
    pub fn what_counts(&self, output: &[u8]) -> Option<Vec<u8>> {
        let joined = |only_numbers: bool| {
            let kept = items::items(output).filter(|item| !only_numbers || items::is_number(item));
            kept.map(|item| items::plain(&item))
                .collect::<Vec<_>>()
                .join(" ")
                .into_bytes()
        };
        match self {
            Self::Ending { .. } => Some(joined(false)),
            Self::Numbers { .. } => Some(joined(true)),
            Self::Extract(pattern, rest) => {
                let found = pattern.cut(output);
                rest.what_counts(&found).or(Some(found))
            }
            _ => None,
        }
    }

    /// For a file with this content. One that would count for nothing is compared whole.
    pub fn for_file(&self, expected: &[u8]) -> Self {
        if self.what_counts(expected).is_some_and(|own| own.is_empty()) {
            Self::LINES
        } else {
            self.clone()
        }
    }

    /// Whether it judges by the other cases' answers too.
    pub fn learns(&self) -> bool {
        match self {
            Self::Extract(_, rest) => rest.learns(),
            other => matches!(other, Self::Ending { .. }),
        }
    }

    /// Lets `ending` know the answers of the whole set.
    pub fn learn(&mut self, all: &[&[u8]]) {
        match self {
            Self::Ending { answers, .. } => *answers = Arc::new(Answers::of(all.iter().copied())),
            Self::Extract(pattern, rest) => {
                let found: Vec<Vec<u8>> = all.iter().map(|answer| pattern.cut(answer)).collect();
                rest.learn(&found.iter().map(Vec::as_slice).collect::<Vec<_>>());
            }
            _ => {}
        }
    }

    fn check_bytes(&self, input: &[u8], expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        if expected == actual {
            return None;
        }
        let wrong_or_misspaced = |spot| {
            // `12 3` and `1 23` differ in more than spacing.
            let same = squeezed(expected).eq(squeezed(actual))
                && digit_runs(expected).eq(digit_runs(actual));
            Mismatch::new(if same { Verdict::Pe } else { Verdict::Wa }, spot)
        };
        match self {
            Self::Exact => Some(wrong_or_misspaced(
                Piece::whole(expected).parting(Piece::whole(actual)),
            )),
            Self::Lines { tolerance } => {
                by_lines(expected, actual, *tolerance).map(wrong_or_misspaced)
            }
            Self::Tokens { tolerance } => {
                by_tokens(Piece::text(expected), Piece::text(actual), *tolerance)
                    .map(|spot| Mismatch::new(Verdict::Wa, spot))
            }
            Self::Ending { tolerance, answers } => {
                items::by_ending(input, (expected, actual), answers, *tolerance)
            }
            Self::Numbers { tolerance } => items::by_numbers(expected, actual, *tolerance),
            Self::Extract(pattern, rest) => {
                rest.check_on(input, &pattern.cut(expected), &pattern.cut(actual))
            }
            Self::Jutge(rule) => rule.check(expected, actual),
            Self::Icpc(rule) => rule
                .check(expected, actual)
                .map(|spot| Mismatch::new(Verdict::Wa, spot)),
        }
    }

    pub fn describe(&self) -> String {
        let (name, tolerance) = match self {
            Self::Lines { tolerance } => ("lines", *tolerance),
            Self::Tokens { tolerance } => ("tokens", *tolerance),
            Self::Ending { tolerance, .. } => ("ending", *tolerance),
            Self::Numbers { tolerance } => ("numbers", *tolerance),
            Self::Exact => ("exact", None),
            Self::Jutge(_) => ("jutge", None),
            Self::Icpc(_) => ("icpc", None),
            Self::Extract(pattern, rest) => {
                return format!("{}, extract '{}'", rest.describe(), pattern.as_str());
            }
        };
        tolerance.map_or(name.to_owned(), |tolerance| {
            format!("{name}, tolerance {tolerance:e}")
        })
    }
}

/// An output's words, without its numbers and punctuation.
pub fn words(output: &[u8]) -> Vec<&[u8]> {
    items::items(output)
        .filter(|item| !items::is_number(item))
        .map(|item| item.as_bytes())
        .collect()
}

/// Equal for two outputs that `lines` takes as equal.
pub fn fingerprint(output: &[u8]) -> u64 {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let mut hasher = DefaultHasher::new();
    lines(Piece::text(output)).for_each(|line| line.bytes.hash(&mut hasher));
    hasher.finish()
}

fn by_lines(expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> Option<Spot> {
    let (expected, actual) = (Piece::text(expected), Piece::text(actual));
    split::first_parting(
        (expected, lines(expected)),
        (actual, lines(actual)),
        |left, right| match tolerance {
            _ if left.bytes == right.bytes => None,
            None => Some(left.parting(right)),
            Some(_) => by_tokens(left, right, tolerance),
        },
    )
}

fn by_tokens(expected: Piece, actual: Piece, tolerance: Option<f64>) -> Option<Spot> {
    split::first_parting(
        (expected, tokens(expected)),
        (actual, tokens(actual)),
        |left, right| {
            let close = || {
                tolerance.is_some_and(|tolerance| {
                    numbers::close_throughout(left.bytes, right.bytes, tolerance)
                })
            };
            (left.bytes != right.bytes && !close()).then(|| left.parting(right))
        },
    )
}

fn digit_runs(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|byte| !byte.is_ascii_digit())
        .filter(|run| !run.is_empty())
}

/// The text without whitespace or letter case.
fn squeezed(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes
        .strip_prefix(BOM)
        .unwrap_or(bytes)
        .utf8_chunks()
        .flat_map(|chunk| {
            let letters = chunk
                .valid()
                .chars()
                .filter(|c| !c.is_whitespace())
                .flat_map(char::to_lowercase);
            letters.map(u32::from).chain(
                chunk
                    .invalid()
                    .iter()
                    .map(|&byte| u32::MAX - u32::from(byte)),
            )
        })
}

#[cfg(test)]
mod tests;
