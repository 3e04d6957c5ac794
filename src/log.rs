//! Where work below the command line tells the teacher what it noticed.

pub trait Log {
    fn note(&self, message: &str);

    /// For what bears on marks.
    fn warn(&self, message: &str);
}
