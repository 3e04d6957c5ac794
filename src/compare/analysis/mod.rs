//! Says how a rejected output differs from the answer, and where in it that starts. Nothing here
//! decides a verdict.
//!
//! Start with `rejection.rs`. If the comparison passes over some text, such as prompts,
//! `compared_part.rs` first leaves that text out. `classify.rs` then finds the `Shape`.

mod classify;
mod compared_part;
mod pairing;
mod rejection;
mod shape;
mod slip;
mod spacing;
#[cfg(test)]
mod tests;
mod units;

pub use rejection::{Analysis, Rejection, WrongSpot};
pub use shape::{Lines, Shape, ShapeKind, SpacingFault, TextFault};
pub use slip::Slip;
