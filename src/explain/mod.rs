//! Explains why a program fails, and measures what a case set can catch. No case's verdict is
//! changed here.
//!
//! For a failing program, start reading with `diagnosis.rs`. It shrinks the failing input
//! (`shrink.rs`), recognises known mistakes (`naming.rs`) and finds the faulty line (`findings/`).
//!
//! For a case set, start with `audit.rs`. Two files look for cases that the set lacks. `hunt.rs`
//! tries fresh inputs on programs that pass. `mutants.rs` makes small changes to the teacher's
//! solution, and sees whether some case notices each change.

mod audit;
mod common_property;
mod counterexample;
mod cover;
mod diagnosis;
mod dialogue;
mod findings;
mod fit;
mod hunt;
mod mutants;
mod naming;
mod prediction;
mod shrink;
mod simpler_inputs;

pub use audit::{Agreement, Audit, AuditDepth, MutantAudit, SolutionAudit, SurvivingMutant};
pub use counterexample::Counterexample;
pub use cover::choose_covering_cases;
pub use diagnosis::{Diagnosis, DiagnosisOptions, Explainer};
pub use findings::{
    Defect, Dependence, Finding, MemoryRuling, Role, ShownValue, WrongOutput, ZEROING_FLAG,
    Zeroing, check_debugging_tools, describe_evasion, find_memory_breach, find_undefined_behaviour,
};
pub use hunt::Hunter;
pub use mutants::MutantResults;
pub use shrink::Shrinking;
