//! What fleetgrade knows about programming languages.
//!
//! Each built-in language has a folder, which says how its programs are built and run, what its
//! syntax trees contain, and what its tools' error messages mean. The other files serve all the
//! languages. Start with `support.rs`, which has the trait that each language implements, and then
//! read `table.rs`, which lists them.
//!
//! To build another language in:
//!
//! 1. Make a folder with a type that implements `LanguageSupport`; `rust/` is the smallest. Give it a
//!    `smoke_test_program`, so that a broken compiler is `JE` and not `CE`. Add its tree-sitter grammar
//!    to `Cargo.toml`.
//! 2. List the type in `table.rs`, and take its extension out of `OTHER_LANGUAGE_EXTENSIONS` in
//!    `program/kind.rs`. The language can now be graded.
//! 3. Add what it can offer: a `Reader` for rules, a `Dialect` for mutants, a `TestSupport` for unit
//!    tests, an `OutputTracer` for wrong answers, and `ErrorPhrases` for its tools' messages.
//! 4. Name it in the messages of `settings.rs` and `explain/mutants.rs`, and give `new` an example in
//!    `cli/commands/new/templates.rs`.
//! 5. If teachers will write solutions in it, add its extension in `packages/jutge/`. Unless it uses C
//!    headers, add it to `tools/neighbours.rs` too. `tools/rulings.rs` lists the signs of a crashed checker.
//! 6. If its crashes name their place in a form of their own, teach that to `program/places.rs`.

mod added;
mod c_family;
mod checks;
mod commands;
mod definitions;
mod dialect;
mod edits;
mod error_phrases;
mod escape_search;
mod escapes;
mod installation;
mod java;
mod loops;
mod mutations;
mod native;
mod obstacle;
mod outline;
mod plain;
mod plan;
mod python;
mod reach;
mod reader;
mod reading;
mod rust;
mod settings;
mod shims;
mod support;
mod syntax;
mod table;
mod tampering;
mod tracing;
mod unit_tests;
mod warm;

pub use added::suggested_settings;
pub use c_family::{
    CompilerWarning, Header, UninitialisedVariable, insert_fill_macros,
    insert_fill_macros_and_tracer, likely_mistake_warnings,
};
pub use checks::{Checks, LinkedHelper};
pub use commands::Commands;
pub use definitions::{Definition, DefinitionKind};
pub use error_phrases::{Exception, Missing};
pub use escape_search::{Silence, find_escape};
pub use installation::{Installation, ask_tool};
pub use java::{Java, RESOURCES_FOLDER};
pub use loops::find_loops;
pub use mutations::{Change, Mutation, make_mutations};
pub use obstacle::Obstacle;
pub use outline::Outline;
pub use plan::{Attempt, BUILT_NAME, Concession, Plan, Renaming, RenamingKind, TextOrPaths};
pub use python::{Notebook, NotebookError, Python};
pub use reader::{Author, Compilation, Question, Reader, ToolOutput, Tools};
pub use reading::{GLOBAL, GOTO, LOOP, LinkKind, Meaning, Place, RECURSION, Reading, Role, Use};
pub use settings::{LanguageSettings, PATH_OPTIONS, Words};
pub use support::{DrivenFiles, HarnessSetup, LanguageSupport, Recoding, Source, folder_part};
pub use table::{Language, Languages};
pub use tampering::TamperingSign;
pub use tracing::{OutputTracer, TracedFile};
pub use unit_tests::{
    TestFile, TestName, TestSupport, TestedFiles, is_folder_of_tests, public_copy, sources_of_tests,
};
pub use warm::{BuildServer, WarmStart, WarmTests};
