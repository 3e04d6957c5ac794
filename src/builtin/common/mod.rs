//! What the built-in problems are made from.

pub mod fleet;
pub mod reader;
pub mod rules;
