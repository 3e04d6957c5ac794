//! Decides which line of the answer is shown beside which line of a program's output.

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The indices of two lines that are shown side by side. An index is `None` if that side is blank.
pub struct LinePair {
    pub expected: Option<usize>,
    pub actual: Option<usize>,
    pub differs: bool,
}

/// Pairs up the lines of an answer and an output.
///
/// There are two ways to pair lines: by a diff, and simply by their position. A diff shows a
/// missing or an extra line well, but it can pair the wrong lines when many lines are equal. So the
/// diff is used only if it gives fewer differing pairs.
pub fn align_lines(expected: &[&[u8]], actual: &[&[u8]]) -> Vec<LinePair> {
    let by_diff = pair_by_diff(expected, actual);
    let by_position = pair_by_position(expected, actual);
    if count_differing(&by_diff) < count_differing(&by_position) {
        by_diff
    } else {
        by_position
    }
}

fn pair_by_diff(expected: &[&[u8]], actual: &[&[u8]]) -> Vec<LinePair> {
    let mut pairs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, expected, actual) {
        // An operation covers a range of lines on each side. The longer range is paired with blanks
        // once the shorter range runs out.
        let (tag, mut expected_indices, mut actual_indices) = operation.as_tag_tuple();
        while !expected_indices.is_empty() || !actual_indices.is_empty() {
            pairs.push(LinePair {
                expected: expected_indices.next(),
                actual: actual_indices.next(),
                differs: tag != DiffTag::Equal,
            });
        }
    }
    pairs
}

fn pair_by_position(expected: &[&[u8]], actual: &[&[u8]]) -> Vec<LinePair> {
    let mut pairs = Vec::new();
    for index in 0..expected.len().max(actual.len()) {
        pairs.push(LinePair {
            expected: (index < expected.len()).then_some(index),
            actual: (index < actual.len()).then_some(index),
            differs: expected.get(index) != actual.get(index),
        });
    }
    pairs
}

fn count_differing(pairs: &[LinePair]) -> usize {
    pairs.iter().filter(|pair| pair.differs).count()
}
