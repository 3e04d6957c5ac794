//! How a program in each language is rebuilt and rerun so that it shows where it goes wrong.

#[derive(Default)]
pub struct Checks {
    /// Added to the build.
    pub flags: Vec<&'static str>,
    /// One more source file, by name and text.
    pub helper: Option<(&'static str, &'static str)>,
    /// What goes before the program's name in its command, to take samples of where it is.
    pub sampler: Vec<&'static str>,
    /// Whether the program has memory of its own to get wrong.
    pub is_native: bool,
}
