//! The code that the built-in problems share.
//!
//! Start with `rules.rs`, which has the trait that each problem implements. `assemble.rs` turns an
//! implementation into a `Problem`, and `reader.rs` helps to parse inputs. `grid.rs`, `fleet.rs`
//! and `drawing.rs` serve the problems that are played on a grid.

pub mod assemble;
pub mod case_maker;
pub mod drawing;
pub mod fleet;
pub mod grid;
pub mod reader;
pub mod rules;
