//! How a failing program is rebuilt and rerun so that it shows the line where it goes wrong.

/// What one language adds to its build command and its run command, in order to find that line.
#[derive(Default)]
pub struct Checks {
    /// More flags for the build, such as those that turn on sanitizers.
    pub flags: Vec<&'static str>,
    /// A source file of ours to build into the program, as its name and its text.
    pub extra_source_file: Option<(&'static str, &'static str)>,
    /// Arguments that go before the program's name in the run command. They start a wrapper that
    /// samples the program's stack, which shows where a slow program spends its time.
    pub sampler_arguments: Vec<&'static str>,
    /// Whether programs manage their own memory, as in C, and so can corrupt it.
    pub manages_own_memory: bool,
}
