//! Java, handed in as source files or as a runnable jar.
//!
//! Start with `language.rs`. `parsed_file.rs` reads one source file, `plan.rs` picks
//! the files and the main class of a program, and `jdk.rs` finds the installed tools. `releases.rs`
//! and `class_path.rs` tell when a failure is the fault of those tools. `junit/` runs unit tests.

mod class_path;
mod dialect;
mod driven;
mod error_phrases;
mod jdk;
mod junit;
mod language;
mod libraries;
mod moved_names;
mod parsed_file;
mod plan;
mod reading;
mod releases;
mod tampering;
mod tracing;
mod warm;

pub use class_path::RESOURCES_FOLDER;
pub use junit::JavaTests;
pub use language::Java;
