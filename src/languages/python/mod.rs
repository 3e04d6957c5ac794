//! Tells the grader how to read, check and run Python 3 programs.
//!
//! Start with `language.rs`. `imports.rs` follows a program's imports, and `warm.rs` lets one
//! interpreter run many cases. `harness.rs` loads a student's functions for the teacher's code, which
//! may be the tests in `unit_tests/`. The `.py` files here are ours, and run beside a student's code.

mod error_phrases;
mod harness;
mod imports;
mod interpreter;
mod language;
mod notebook;
mod reading;
mod tampering;
mod unit_tests;
mod warm;

pub use language::Python;
pub use notebook::{Notebook, NotebookError};
pub use unit_tests::PythonTests;
