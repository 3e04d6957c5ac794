//! C and C++.
//!
//! Start with `c_language.rs`. Like `cpp.rs` and `header.rs`, it implements `LanguageSupport` by
//! calling the other files here. `outline.rs` reads one file, and `linking.rs` picks the files of a
//! program. `standards.rs` has the other standards that a program is tried under, and `driven.rs`
//! keeps a student's names apart from a driver's. `checks.rs`, `unset.rs` and `warnings.rs` help to
//! find the line at which a program goes wrong.

mod c_language;
mod checks;
mod compiler;
mod cpp;
mod dialect;
mod driven;
mod error_phrases;
mod header;
mod includes;
mod linking;
mod names;
mod outline;
mod reading;
mod standards;
mod tampering;
mod tokens;
mod tracing;
mod unset;
mod warnings;

pub use c_language::CLanguage;
pub use cpp::Cpp;
#[cfg(test)]
pub use dialect::{C_DIALECT, CPP_DIALECT};
pub use header::Header;
pub use tracing::insert_fill_macros_and_tracer;
pub use unset::{UninitialisedVariable, insert_fill_macros};
pub use warnings::{CompilerWarning, likely_mistake_warnings};
