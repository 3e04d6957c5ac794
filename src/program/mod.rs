//! From the files of a submission to the programs among them.

mod assemble;
mod candidates;
mod fitting;
mod kind;
mod loans;
mod places;
mod project;
mod recipe;
mod run_folder;
mod starts;
mod student_code;
mod survey;
mod value;

pub use candidates::{Candidates, SelectionHints, Unselected, candidates, the_one_program};
pub use places::{Place, StudentFiles, recursive_call};
pub use recipe::{ProjectCommands, Recipe, Streams, Submit};
pub use starts::{MOST_CANDIDATES, Role};
pub use student_code::FileUsage;
pub use value::Program;
