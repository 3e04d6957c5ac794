//! Finds the source line at which a failing program goes wrong, by running it again under debugging
//! tools. Such a line, with what is wrong there, is a finding.
//!
//! The tools run on separate builds, so they never affect the program that is graded. If a tool is
//! missing or fails, there is simply no finding.
//!
//! Start reading with `search.rs`. It passes C and C++ to `native.rs`, and the other languages to
//! `managed.rs`. In any of them, `wrong_output.rs` finds the line that printed a wrong answer.

mod checked;
mod compiler_warnings;
mod exceptions;
mod finding;
mod managed;
mod memory_checks;
mod native;
mod optimiser;
mod probe;
mod sanitizers;
mod search;
mod stack_samples;
mod tool_check;
mod unset_memory;
mod valgrind;
mod wrong_output;

pub use finding::{
    Defect, Dependence, Finding, Findings, Role, ShownValue, WrongOutput, ZEROING_FLAG, Zeroing,
};
pub use memory_checks::{
    MemoryRuling, describe_evasion, find_memory_breach, find_undefined_behaviour,
};
pub use search::find_faulty_lines;
pub use tool_check::check_debugging_tools;
