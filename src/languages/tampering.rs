//! A sign of *tampering*: a line at which a student's code reaches into the code that checks it.
//!
//! That code is the teacher's driver, a file that the teacher provides, or fleetgrade's own
//! harness. It shares a process with the student's code, so tampering cannot be prevented. It can
//! only be pointed out to the teacher.

#[derive(Clone, Debug, PartialEq)]
pub struct TamperingSign {
    /// The line's number, counted from 1.
    pub line: usize,
    /// What the line does, in words that can follow "which", such as "reads its caller's
    /// variables".
    pub act: &'static str,
}
