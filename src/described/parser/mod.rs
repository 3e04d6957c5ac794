//! Parses a teacher's description of an input into a syntax tree. A description is a template of
//! the input, in which each value is a field in braces, such as `{n: int 1..9}`.
//!
//! One `Parser`, defined in `state`, does the work. Start reading at `lines`, which handles lines
//! and directives such as `@repeat`. Each field is parsed by `fields`, which in turn
//! uses `expressions` for arithmetic and `pattern` for regular expressions. `command_line` parses
//! the one line that describes the arguments.

mod command_line;
mod error;
mod expressions;
mod fields;
mod lines;
mod pattern;
mod scanner;
mod state;

pub use error::DescriptionError;
pub use lines::parse;
