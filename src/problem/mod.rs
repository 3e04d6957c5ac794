//! What a problem is: a value made of parts. This folder knows no problem in particular, and no files.

mod case;
mod declared;
mod flaw;
mod judging;
mod label;
mod mistakes;
mod parts;
mod picture;
mod points;
mod rng;
pub mod shrinking;
mod sizes;
mod value;

pub use case::{Case, Expected, Invocation, NamedBytes, is_public};
pub use declared::{DeclaredSolution, Expectation};
pub use flaw::{Flaw, located};
pub use judging::{
    Checker, ExitCode, FileFault, Game, GameResult, Judging, Played, Referee, Ruling,
};
pub use label::ProblemLabel;
pub use mistakes::{Form, Imitation, Imitator, Mistake, Model, WrongSolution};
pub use parts::{
    CaseKind, Generator, Illustrator, Scoring, Shrinker, Smaller, Solver, Valid, Validator,
};
pub use picture::{Board, Picture};
pub use points::{Aggregation, CaseScore, Part};
pub use rng::Rng;
pub use sizes::{Parameter, Sizes, Span};
pub use value::{About, Edition, Editions, Problem, ProblemLimits, Sample, TimeLimit};
