//! Parses a teacher's description of an input into a syntax tree.
//!
//! One `Parser`, defined in `state`, does the work. Start reading at `lines`, which handles lines
//! and directives such as `@repeat`. It leaves what stands in braces to `fields`, which in turn
//! uses `expressions` for arithmetic and `pattern` for regular expressions.

mod error;
mod expressions;
mod fields;
mod lines;
mod pattern;
mod scanner;
mod state;

pub use error::DescriptionError;
pub use lines::parse;
