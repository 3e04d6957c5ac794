//! How code below the command line tells the teacher what it noticed.

pub trait Log {
    /// Tells the teacher something that changes no mark.
    fn note(&self, message: &str);

    /// Tells the teacher something that may bear on marks.
    fn warn(&self, message: &str);
}

/// A log that drops every message, for work whose remarks the teacher has no use for.
pub struct SilentLog;

impl Log for SilentLog {
    fn note(&self, _: &str) {}
    fn warn(&self, _: &str) {}
}
