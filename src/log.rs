//! Where work below the command line tells the teacher what it noticed.

pub trait Log {
    fn note(&self, message: &str);

    /// For what bears on marks.
    fn warn(&self, message: &str);
}

/// For work whose remarks the teacher has no use for.
pub struct Silence;

impl Log for Silence {
    fn note(&self, _: &str) {}
    fn warn(&self, _: &str) {}
}
