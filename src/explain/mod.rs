//! What a case set can catch, why a program fails, and on how small an input.

mod audit;
mod diagnosis;
mod doubts;
mod hunt;
mod mutants;
mod naming;
mod reference;
mod rules;
mod shrink;

pub use audit::{Audit, Declared, Depth, MutantAudit, SurvivingMutant};
pub use diagnosis::{Diagnosis, Explainer};
pub use doubts::{Lack, Suspicion, lack, suspicions};
pub use hunt::{Hunter, fewest_cases};
pub use mutants::Mutants;
pub use reference::undefined_behaviour;
pub use rules::{CONSTRUCTS, Code, Finding, Rule, Unreadable};
pub use shrink::{Counterexample, Shrinking};
