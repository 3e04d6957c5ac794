//! The *shape* of a wrong output, which says in what way it differs from the answer.
//!
//! Students are told the shape even for a hidden case. So it holds no text of the case, and no
//! count that a program could choose freely.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Empty,
    MissingLines(Lines),
    ExtraLines(Lines),
    LineOrder,
    WordOrder,
    Spacing(SpacingFault),
    Capitals {
        has_other_spacing: bool,
    },
    /// The numbers agree as far as both go.
    Decimals {
        /// How many decimals the answer has, if that is the same wherever the output differs.
        wanted: Option<usize>,
        /// Whether the first such number has more decimals than the answer's.
        has_too_many: bool,
        /// Whether it has the six decimals that `%f` gives unasked.
        has_default_count: bool,
    },
    /// A number has the right value and as many decimals, as `007` has for `7`.
    NumberForm,
    Number {
        has_words: bool,
    },
    Text(TextFault),
}

/// Which lines are missing or extra.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lines {
    First,
    Last,
    OneOther,
    SeveralAtStart,
    SeveralAtEnd,
    SeveralOthers,
    All,
}

/// The first difference in spacing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SpacingFault {
    MissingLastLineEnd,
    ExtraLastLineEnd,
    MissingLineBreak,
    ExtraLineBreak,
    MissingBlankLine,
    ExtraBlankLine,
    MissingSpace,
    ExtraSpace,
    MissingSpaceAtLineEnd,
    ExtraSpaceAtLineEnd,
    /// There is a tab for a space, or another kind of line end.
    OtherCharacter,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TextFault {
    Spelling,
    Punctuation,
    OtherWord,
    /// The output has characters that cannot be seen.
    Garbage,
    SomeMissing,
    SomeExtra,
    /// Under a comparison that allows other text, nothing in the output resembles the answer.
    NoAnswer,
    /// The answer is there, and the text beside it makes it wrong.
    TextBesideAnswer,
    Other,
}

/// The shapes as `results.json` names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ShapeKind {
    Empty,
    MissingLines,
    ExtraLines,
    Order,
    Spacing,
    Capitals,
    Decimals,
    Number,
    Text,
}

impl Shape {
    pub const OTHER: Self = Self::Text(TextFault::Other);

    pub fn kind(self) -> ShapeKind {
        match self {
            Self::Empty => ShapeKind::Empty,
            Self::MissingLines(_) => ShapeKind::MissingLines,
            Self::ExtraLines(_) => ShapeKind::ExtraLines,
            Self::LineOrder | Self::WordOrder => ShapeKind::Order,
            Self::Spacing(_) => ShapeKind::Spacing,
            Self::Capitals { .. } => ShapeKind::Capitals,
            Self::Decimals { .. } | Self::NumberForm => ShapeKind::Decimals,
            Self::Number { .. } => ShapeKind::Number,
            Self::Text(_) => ShapeKind::Text,
        }
    }
}
