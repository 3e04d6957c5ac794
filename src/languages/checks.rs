//! How a failing program is rebuilt and rerun so that it shows the line where it goes wrong.

use serde::Serialize;

/// What one language adds to its build command and its run command, in order to find that line.
#[derive(Default)]
pub struct Checks {
    /// More flags for the build, such as those that turn on sanitizers.
    pub flags: Vec<&'static str>,
    /// Those of the flags that only turn on warnings. They are free, so the graded build gets them too.
    pub warning_flags: &'static [&'static str],
    /// A source file of ours to build into the program, as its name and its text.
    pub extra_source_file: Option<(&'static str, &'static str)>,
    /// If one build can have both the checks and the tracer, this takes the place of that file.
    pub helper_with_tracer: Option<LinkedHelper>,
    /// Arguments that go before the program's name in the run command. They start a wrapper that
    /// samples the program's stack, which shows where a slow program spends its time.
    pub sampler_arguments: Vec<&'static str>,
    /// Whether programs manage their own memory, as in C, and so can corrupt it.
    pub manages_own_memory: bool,
}

/// A source file of ours that is the same for every program.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LinkedHelper {
    pub name: &'static str,
    pub text: &'static str,
}

impl LinkedHelper {
    pub const OBJECT_NAME: &str = "fleetgrade_helper.o";
}
