//! What a case set can catch, why a program fails, and on how small an input.

mod audit;
mod diagnosis;
mod hunt;
mod naming;
mod shrink;

pub use audit::{Audit, Declared, Depth};
pub use diagnosis::{Diagnosis, Explainer};
pub use hunt::Hunter;
pub use shrink::{Counterexample, Shrinking};
