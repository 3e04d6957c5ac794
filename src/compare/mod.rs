//! Compares a program's output with the expected answer, and finds their first difference.
//!
//! Start reading with `comparison.rs`, which lists the ways of comparing. Each way has a file that
//! returns a `Mismatch` or accepts the output. `difference.rs` turns a mismatch into the few lines
//! that a report shows, and `analysis/` finds its shape. `lexemes.rs` says for all of them what a whole word or number is, and
//! `prompts.rs` what a prompt is.
//!
//! This code runs on every case of every submission, so the usual comparisons make one pass over
//! the bytes and copy nothing.

mod alignment;
mod analysis;
mod answer_inside;
mod comparison;
mod contains;
mod difference;
mod ending;
mod extract;
mod icpc;
mod joiners;
mod jutge;
mod known_answers;
mod lead;
mod lexemes;
mod mismatch;
mod numbers;
mod plain_data;
mod plain_text;
mod prompts;
mod right_lines;
mod side;
mod split;
#[cfg(test)]
mod tests;

pub use analysis::{
    Analysis, Lines, Rejection, Shape, ShapeKind, Slip, SpacingFault, TextFault, WrongSpot,
};
pub use answer_inside::{
    AnswerInside, NumberBeforeAnswer, find_answer_inside, numbers_before_answer,
    numbers_beside_answer,
};
pub use comparison::Comparison;
pub use contains::{Contains, Rivalry, Span};
pub use difference::{Difference, DifferingLine};
pub use extract::Pattern;
pub use icpc::IcpcRule;
pub use joiners::PATTERN_WITHOUT_JOINERS;
pub use jutge::JutgeRule;
pub use lead::Lead;
pub use lexemes::{has_word, words};
pub use plain_text::fingerprint;
pub use side::SIDE_WIDTH;
