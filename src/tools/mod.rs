//! A teacher's own programs, as the parts of a problem.

mod checker;
mod cuts;
mod interactor;
mod neighbours;
mod parts;
mod tool;
mod wrong;

pub use checker::{CHECKER_TIME, CheckerProgram, Convention, Scores};
pub use interactor::Interactor;
pub use neighbours::{files_in_use, files_of};
pub use parts::{GeneratorProgram, ShrinkingByPrograms, SolutionProgram, ValidatorPrograms};
pub use tool::{Reuse, Tool, Tools};
pub use wrong::wrong_solutions;
