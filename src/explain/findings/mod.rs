//! Reruns a failing program in ways that show the line at which it goes wrong. Nothing here changes the
//! graded build, and where a tool is missing or fails there is simply no finding.

mod checked;
mod exceptions;
mod finding;
mod memory_rules;
mod native;
mod probe;
mod sanitizers;
mod search;
mod spinning;
mod trial;
mod valgrind;

pub use finding::{Defect, Dependence, Finding, Findings};
pub use memory_rules::{memory_breach, undefined_behaviour};
pub use search::findings;
pub use trial::tools_for_findings;
