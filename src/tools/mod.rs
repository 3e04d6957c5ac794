//! Turns a teacher's own programs into the parts of a problem. Such a program is called a *tool*.
//!
//! Start with `tool.rs`, which builds and runs any tool. `parts.rs` uses a tool as a solution, a
//! validator or a generator. `checker.rs` uses a tool to judge outputs, and `interactor.rs` uses a
//! tool to talk with a student's program.

mod checker;
mod checker_files;
mod cuts;
mod interactor;
mod neighbours;
mod parts;
mod rulings;
mod shrinker;
mod tool;
mod wrong;

pub use checker::{CheckerProgram, Convention, DEFAULT_CHECKER_TIME};
pub use interactor::Interactor;
pub use neighbours::{files_in_use, program_files};
pub use parts::{GeneratorProgram, SolutionProgram, ValidatorPrograms};
pub use rulings::ScorePolicy;
pub use shrinker::ToolShrinker;
pub use tool::{CacheReuse, Tool, ToolOpener};
pub use wrong::read_wrong_solutions;
