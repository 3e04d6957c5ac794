//! What a case set can catch, why a program fails, and on how small an input.

mod audit;
mod diagnosis;

mod findings;
mod hunt;
mod mutants;
mod naming;

mod shrink;

pub use audit::{Agreement, Audit, Declared, Depth, MutantAudit, SurvivingMutant};
pub use diagnosis::{Diagnosis, Effort, Explainer};

pub use findings::{
    Defect, Dependence, Finding, memory_breach, tools_for_findings, undefined_behaviour,
};
pub use hunt::{Hunter, fewest_cases};
pub use mutants::Mutants;
pub use shrink::{Counterexample, Shrinking};
