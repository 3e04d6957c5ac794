//! What a problem is: a programming exercise with its limits, its way of judging, and optional
//! parts such as a solution and an input generator.
//!
//! This folder has only types and traits. It knows no particular problem, and reads no files.
//! Start with `Problem` in `value.rs`, then read `case.rs`, `judging.rs` and `parts.rs`.

mod case;
mod declared;
mod flaw;
mod judging;
mod label;
mod limits;
mod mistakes;
mod parts;
mod patterns;
mod picture;
mod points;
mod rng;
pub mod shrinking;
mod sizes;
mod titles;
mod unit_test;
mod value;

pub use case::{
    Caption, Case, Expected, Invocation, NamedBytes, has_hidden_part, is_public, is_public_test,
};
pub use declared::{DeclaredSolution, Expectation};
pub use flaw::{Flaw, add_file_to_error};
pub use judging::{
    Checker, ExitCode, GameResult, GameSummary, Judging, PlayedGame, Referee, Ruling, WrongFile,
};
pub use label::ProblemLabel;
pub use limits::{ProblemLimits, TimeLimit};
pub use mistakes::{Imitation, Imitator, Mistake, MistakeForm, Model, WrongSolution};
pub use parts::{
    CaseKind, Generator, Illustrator, InputProperty, Scoring, Shrinker, SimplerInput, Simplicity,
    Solver, ValidInput, Validator,
};
pub use patterns::{matching_cases, pattern_strength};
pub use picture::{Board, Picture};
pub use points::{Aggregation, CaseScore, Part};
pub use rng::Rng;
pub use sizes::{SizeBounds, SizeParameter, Span};
pub use titles::{TitleTable, look_up_title};
pub use unit_test::{LoneTest, ReportPosition, ReportedTest, UnitTest};
pub use value::{About, Edition, Editions, Problem, Sample};
