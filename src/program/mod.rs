//! Finds the programs among the files of a submission.
//!
//! Start with `candidates.rs`, which has the steps in order. `survey.rs` reads each file,
//! `entry_points.rs` picks the files in which a program could start, `assembler.rs` adds the
//! teacher's files, and `construct.rs` makes the `Program` that `value.rs` defines.

mod assembler;
mod borrowing;
mod candidates;
mod construct;
mod entry_points;
mod harness;
mod kind;
mod places;
mod program_file;
mod project;
mod ranking;
mod recipe;
mod run_folder;
mod selection;
mod student_code;
mod survey;
mod tampering;
mod tested;
mod tests_recipe;
mod traced;
mod trial_inputs;
mod value;
mod variants;

pub use candidates::{find_candidates, select_single_program};
pub use harness::{Fate, LoadingRemark};
pub use places::{Place, StudentFiles, recursive_call};
pub use recipe::{ProjectCommands, Recipe, Streams, SubmitPatterns};
pub use selection::{Candidates, MAX_CANDIDATES, Role, SelectionFailure, SelectionHints};
pub use tampering::Tampering;
pub use tested::TestBench;
pub use tests_recipe::{TestSet, UnitTests};
pub use value::Program;
