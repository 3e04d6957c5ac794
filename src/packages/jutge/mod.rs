//! Reads a problem's folder in the format of the online judge Jutge.org.
//!
//! Start reading at `package.rs`, which finds the files, and then at `problem.rs`, which turns them
//! into a `Problem`. `handler.rs` reads how the problem is judged from `handler.yml`, `scores.rs`
//! reads the points from `scores.yml`, and `case_options.rs` reads the `.ops` files, which hold the
//! options of single cases.

mod case_options;
mod handler;
mod package;
mod problem;
mod scores;

pub use package::{JutgePackage, has_jutge_extension, is_jutge_package};
pub use scores::read_jutge_scores;
