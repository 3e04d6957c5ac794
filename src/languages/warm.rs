//! Says how to start an interpreter or a compiler just once, and reuse it. That is a *warm* start.
//!
//! The process runs a small server of ours, which takes one case or one build after another.
//! `sandbox/server.rs` describes the protocol that such a server speaks.

/// What turns a language's usual run command into one that starts its server.
pub struct WarmStart {
    /// The arguments to insert before the last word of the usual command. For example, options
    /// `-c SERVER` turn `python3 sum.py` into `python3 -c SERVER sum.py`.
    ///
    /// The arguments can hold these placeholders:
    /// - `{binary}` is the student's built program.
    /// - `{helper}` is the compiled server, whose source is in `server_source`.
    /// - `{libraries}` is the language's class path.
    /// - `{memory}` is the memory limit of a warm run, in MiB.
    pub options: Vec<String>,
    /// The name and the text of the server's source file, if the server must be compiled first.
    pub server_source: Option<(&'static str, &'static str)>,
}

/// How a program's unit tests share one start of their framework.
pub enum WarmTests {
    /// A server runs one test after another, as it would run cases.
    InServer(WarmStart),
    /// The usual runner is given a *batch* of tests, and forks for each.
    InBatches,
}

/// A compiler that stays running, and builds one program after another.
///
/// Its standard input has the arguments of the usual build command, and then those of the plan's
/// second step. A zero byte parts them, and its own only argument says how many are the command's.
pub struct BuildServer {
    /// The tool that runs the server. It is installed beside the compiler.
    pub tool: &'static str,
    /// The tool's arguments, which `source_name` follows.
    pub options: &'static [&'static str],
    pub source_name: &'static str,
    pub source: fn() -> String,
    /// The server is given only the files with this ending.
    pub source_ending: &'static str,
    /// A file with one of these endings holds code that the compiler might run. It must never get
    /// into a process that builds other students' programs.
    pub unsafe_endings: &'static [&'static str],
}
