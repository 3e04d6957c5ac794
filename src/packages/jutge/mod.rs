//! Reads a problem's folder in the format of the online judge Jutge.org.
//!
//! Start reading at `package`, which finds the files, and then at `problem`, which turns them into
//! a `Problem`. `handler` reads `handler.yml`, `scores` reads `scores.yml`, and `case_options`
//! reads the `.ops` files.

mod case_options;
mod handler;
mod package;
mod problem;
mod scores;

pub use package::{JutgePackage, has_jutge_extension, is_jutge_package};
pub use scores::read_jutge_scores;
