//! A few lines that describe an input, as a problem's generator, validator and shrinker.
//!
//! An input is a series of choices, each made at a `Site` of the description. `writer` turns choices into
//! bytes and `reader` turns bytes back into choices, so a shrunk input is as valid as a generated one.

mod decimal;
mod drawing;
mod edges;
mod events;
mod expression;
mod fields;
mod lines;
mod parts;
mod pattern;
mod reader;
mod recipes;
mod scanner;
mod shrinking;
mod styles;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod words;
mod writer;

pub use parts::{Described, Origin};
