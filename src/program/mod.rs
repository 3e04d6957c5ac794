//! From the files of a hand-in to the programs among them.

mod assemble;
mod candidates;
mod description;
mod fitting;
mod project;
mod recipe;
mod run_folder;
mod survey;

pub use candidates::{
    Candidate, Candidates, Hints, MOST_CANDIDATES, Role, Unselected, candidates, the_one_program,
};
pub use description::Program;
pub use recipe::{ProjectCommands, Recipe, Streams, Submit};
