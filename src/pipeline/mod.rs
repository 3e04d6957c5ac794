//! The steps of a grading, in their order. The commands `grade`, `report`, `diff`, `hunt` and
//! `audit` all come through here.
//!
//! Start with `grading.rs`, which is one whole `grade` command from the download to the results
//! folder. Then read `steps.rs`, which grades a class on all the problems of an assignment, and
//! `grader.rs`, which grades the class on one problem.

mod added;
mod audit;
mod calls;
mod confinement;
mod constant_program;
mod declared;
mod failure;
mod gathered_cases;
mod grader;
mod grading;
mod hunt;
mod intake;
mod judged_class;
mod kept_submission;
mod loaded_assignment;
mod loaded_problem;
mod marking_session;
mod options;
mod portion;
mod program_run;
mod record;
mod reopened;
mod reports;
mod rows;
mod set_writer;
mod solution;
mod solving;
mod split;
mod steps;
mod stored_answers;
mod strays;
mod suite;
// These tests check that no sequence of commands loses a mark or a comment. The project's
// documentation calls that promise its "third law".
#[cfg(test)]
mod third_law;
mod timing;
mod unit_tests;

pub use audit::audit;
pub use confinement::confined_executor;
pub use failure::Replay;
pub use grader::ignore_progress;
pub use grading::grade_class;
pub use hunt::{CaughtSubmission, HuntResult};
pub use kept_submission::KeptSubmission;
pub use loaded_assignment::LoadedAssignment;
pub use loaded_problem::LoadedProblem;
pub use marking_session::MarkingSession;
pub use options::{CommandFlags, GradingOptions, HandInOrigin};
pub use reopened::ReopenedResults;
pub use set_writer::SetWriter;
pub use solving::{AnswerStatus, CasesToSolve, solve_cases};
pub use steps::Pipeline;
