//! What a case set can catch, why a program fails, and on how small an input.

mod audit;
mod diagnosis;
mod doubts;
mod hunt;
mod naming;
mod rules;
mod shrink;

pub use audit::{Audit, Declared, Depth};
pub use diagnosis::{Diagnosis, Explainer};
pub use doubts::{Lack, Suspicion, lack, suspicions};
pub use hunt::Hunter;
pub use rules::{CONSTRUCTS, Code, Finding, Rule, Unreadable};
pub use shrink::{Counterexample, Shrinking};
