//! Finds the programs among the files of a submission.
//!
//! Start with `candidates.rs`, which has the steps in order. `survey.rs` reads each file,
//! `starts.rs` picks the files in which a program could start, `fitting.rs` adds the teacher's
//! files, and `assemble.rs` makes the `Program` that `value.rs` defines.

mod assemble;
mod borrowing;
mod candidates;
mod fitting;
mod kind;
mod places;
mod program_file;
mod project;
mod ranking;
mod recipe;
mod run_folder;
mod selection;
mod starts;
mod student_code;
mod survey;
mod trial_inputs;
mod value;
mod variants;

pub use candidates::{find_candidates, select_single_program};
pub use places::{Place, StudentFiles, recursive_call};
pub use recipe::{ProjectCommands, Recipe, Streams, SubmitPatterns};
pub use selection::{Candidates, MAX_CANDIDATES, Role, SelectionFailure, SelectionHints};
pub use student_code::FileUsage;
pub use value::Program;
