//! Reads a program in a language that compiles to machine code: C, C++ or Rust.
//!
//! The compiler is asked for unoptimised assembly with line numbers, which shows every function
//! that is built and every call, with overloads and templates resolved. `assembly.rs` parses that,
//! and `graph/` makes pieces and links of it. The language adds the *words* of the student's
//! source, and `names.rs` finds out which of those are the student's own.

mod assembly;
mod graph;
mod labels;
mod names;
mod word;

pub use assembly::{Assembly, quoted_texts};
pub use graph::Graph;
pub use labels::Mangling;
pub use names::{RenamedBuild, add_name, renamed};
pub use word::{Site, Word};
