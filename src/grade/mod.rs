//! Schedules the work, decides verdicts and scores, and yields one `Results` value.

mod class;
mod contestant;
mod edition;
mod exam;
mod judge;
mod outcome;
mod overrides;
mod results;
mod row;
mod scheme;

pub use class::{Assessment, Grader};
pub use contestant::Contestant;
pub use exam::{Exam, Terms, Trial, overruled};
pub use judge::Judge;
pub use outcome::Outcome;
pub use overrides::Overrides;
pub use results::{CaseResult, Failure, Results, Row, Smallest};
pub use scheme::Scheme;
