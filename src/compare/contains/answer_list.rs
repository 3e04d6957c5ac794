//! The answers of a whole set, among which rivals are looked for.

use std::collections::BTreeSet;

use super::search::{WantedLine, wanted_lines};
use crate::files;

/// The different answers of a set.
#[derive(Debug, Default, PartialEq)]
pub struct AnswerList {
    pub(super) answers: Vec<Vec<WantedLine>>,
    /// A hash of the answers, which stands for them when a comparison is serialised.
    hash: String,
}

impl AnswerList {
    pub(super) fn new(texts: &[&[u8]], tolerance: Option<f64>) -> Self {
        let different_texts: BTreeSet<&[u8]> = texts.iter().copied().collect();
        let mut answers: Vec<_> = different_texts
            .iter()
            .map(|text| wanted_lines(text, tolerance))
            .collect();
        answers.retain(|lines| !lines.is_empty());
        Self {
            answers,
            hash: files::hash(different_texts),
        }
    }
}

impl serde::Serialize for AnswerList {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.hash.serialize(serializer)
    }
}
