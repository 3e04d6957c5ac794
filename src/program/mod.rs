//! From the files of a hand-in to the programs among them.

mod assemble;
mod candidates;
mod description;
mod fitting;
mod own_code;
mod places;
mod project;
mod recipe;
mod run_folder;
mod starts;
mod survey;

pub use candidates::{Candidate, Candidates, Hints, Unselected, candidates, the_one_program};
pub use description::Program;
pub use places::{OwnFiles, Place, recursive_call};
pub use recipe::{ProjectCommands, Recipe, Streams, Submit};
pub use starts::{MOST_CANDIDATES, Role};
