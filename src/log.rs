//! Lets any part of fleetgrade send the teacher a message, without knowing how it will be printed.

pub trait Log {
    /// Tells the teacher something that changes no mark.
    fn note(&self, message: &str);

    /// Tells the teacher something that may bear on marks.
    fn warn(&self, message: &str);
}

/// A log that drops every message. It is used where the messages would not help the teacher.
pub struct SilentLog;

impl Log for SilentLog {
    fn note(&self, _: &str) {}
    fn warn(&self, _: &str) {}
}
