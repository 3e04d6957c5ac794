//! Counts the right lines of a wrong output, for the setting `credit = "lines"`.

use super::comparison::Comparison;
use super::split::{Piece, trimmed_lines};
use crate::verdict::Verdict;

/// Lining two texts up takes time in proportion to the product of their lengths. Past this many
/// lines on both sides, a line is right only in its own place.
pub(super) const MAX_ALIGNED_LINES: usize = 2000;

#[derive(Debug, PartialEq)]
pub struct RightLines {
    pub right_count: usize,
    /// The number of lines that the case's points are divided among.
    pub total_count: usize,
    /// Whether other text, spacing or capitals may have given or taken some lines.
    pub is_doubtful: bool,
}

impl RightLines {
    /// The share that the output earns, if it is only partly right.
    pub fn share(&self) -> Option<f64> {
        let is_partly_right = (1..self.total_count).contains(&self.right_count);
        is_partly_right.then(|| self.right_count as f64 / self.total_count as f64)
    }
}

impl Comparison {
    pub fn count_right_lines(&self, expected: &[u8], actual: &[u8]) -> RightLines {
        match self {
            Self::Contains(contains) => contains.count_right_lines(expected, actual),
            Self::Extract(pattern, inner_comparison) => inner_comparison.count_right_lines(
                &pattern.extract_matches(expected),
                &pattern.extract_matches(actual),
            ),
            _ => {
                let answer = self.compared_lines(expected);
                let output = self.compared_lines(actual);
                let are_alike = |wanted: &[u8], printed: &[u8]| {
                    self.check_with_input(b"", wanted, printed).is_none()
                };
                let right_count = count_shared_lines(&answer, &output, &are_alike);
                let are_nearly_alike = |wanted: &[u8], printed: &[u8]| {
                    let mismatch = self.check_with_input(b"", wanted, printed);
                    mismatch.is_none_or(|found| found.verdict == Verdict::Pe)
                };
                RightLines {
                    right_count,
                    total_count: answer.len().max(output.len()),
                    is_doubtful: count_shared_lines(&answer, &output, &are_nearly_alike)
                        > right_count,
                }
            }
        }
    }

    /// The lines of a text, without those in which this comparison sees nothing.
    fn compared_lines<'a>(&self, text: &'a [u8]) -> Vec<&'a [u8]> {
        trimmed_lines(Piece::without_bom(text))
            .map(|line| line.bytes)
            .filter(|line| self.compares_some_of(line))
            .collect()
    }
}

/// The length of the longest run of lines that both texts have in the same order.
fn count_shared_lines(
    answer: &[&[u8]],
    output: &[&[u8]],
    are_alike: &dyn Fn(&[u8], &[u8]) -> bool,
) -> usize {
    if answer.len() * output.len() > MAX_ALIGNED_LINES * MAX_ALIGNED_LINES {
        let pairs = answer.iter().zip(output);
        return pairs
            .filter(|(wanted, printed)| are_alike(wanted, printed))
            .count();
    }
    // Entry `n` is the count for the answer's lines so far, and the output's first `n` lines.
    let mut counts = vec![0; output.len() + 1];
    for wanted in answer {
        let earlier_counts = counts.clone();
        for (index, printed) in output.iter().enumerate() {
            let with_this_pair = earlier_counts[index] + usize::from(are_alike(wanted, printed));
            counts[index + 1] = with_this_pair
                .max(counts[index])
                .max(earlier_counts[index + 1]);
        }
    }
    counts[output.len()]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::compare::Contains;

    fn fraction(comparison: &Comparison, expected: &str, actual: &str) -> String {
        let lines = comparison.count_right_lines(expected.as_bytes(), actual.as_bytes());
        format!("{}/{}", lines.right_count, lines.total_count)
    }

    #[test]
    fn right_lines_count_in_order_against_the_longer_text() {
        for (actual, expected_fraction) in [
            ("a\nb\nc\n", "3/4"),
            ("a\r\nX\r\nc  \r\nd", "3/4"),
            ("a\nb\nc\nd\nbye\n", "4/5"),
            ("d\nc\nb\na\n", "1/4"),
            ("", "0/4"),
        ] {
            assert_eq!(
                fraction(&Comparison::LINES, "a\nb\nc\nd\n", actual),
                expected_fraction
            );
        }
    }

    #[test]
    fn a_line_is_compared_as_the_whole_output_is() {
        let close = Comparison::Lines {
            tolerance: Some(0.01),
        };
        assert_eq!(fraction(&close, "0.333\n0.5\n", "0.3334\n0.7\n"), "1/2");
        let numbers = Comparison::Numbers { tolerance: None };
        assert_eq!(
            fraction(&numbers, "Results\n1\n2\n", "Hello\nfirst: 1\nsecond: 3\n"),
            "1/2"
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn contains_finds_as_many_whole_lines_as_lines_does(expected in "([abc]\n){1,8}", actual in "([abcd]\n){0,8}") {
            let count = |comparison: Comparison| comparison.count_right_lines(expected.as_bytes(), actual.as_bytes()).right_count;
            prop_assert_eq!(count(Comparison::Contains(Contains::new(None))), count(Comparison::LINES));
        }
    }
}
