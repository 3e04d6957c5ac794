//! The steps of a grading, in their order. `grade`, `diff`, `hunt` and `audit` all come through here.
//!
//! `steps.rs` has the steps for a class, and `grader.rs` those for one submission and one problem.
//! `sitting.rs` puts a results folder around them.

mod audit;
mod confinement;
mod coursework;
mod declared;
mod grader;
mod hunt;
mod portion;
mod record;
mod reopened;
mod reports;
mod share_out;
mod sitting;
mod solution;
mod steps;
mod strays;
mod suite;
mod task;
#[cfg(test)]
mod third_law;
mod timing;

pub use audit::audit;
pub use confinement::confined_executor;
pub use coursework::Coursework;
pub use hunt::Catch;
pub use record::Replay;
pub use reopened::Reopened;
pub use sitting::{Order, grade};
pub use solution::{mutants, solution_warning};
pub use steps::Pipeline;
pub use task::Task;
