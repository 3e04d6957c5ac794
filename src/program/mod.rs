//! From the files of a hand-in to the programs among them.

mod assemble;
mod candidates;
mod fitting;
mod kind;
mod loans;
mod own_code;
mod places;
mod project;
mod recipe;
mod run_folder;
mod starts;
mod survey;
mod value;

pub use candidates::{Candidates, Hints, Unselected, candidates, the_one_program};
pub use own_code::FileUsage;
pub use places::{OwnFiles, Place, recursive_call};
pub use recipe::{ProjectCommands, Recipe, Streams, Submit};
pub use starts::{MOST_CANDIDATES, Role};
pub use value::Program;
