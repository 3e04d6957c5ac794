//! Says how to start an interpreter just once, and reuse it for many test cases. This saves the
//! time to start it for each case, and is called a *warm* start.
//!
//! The interpreter runs a small server of ours, which runs the student's program for each case.
//! `sandbox/server.rs` describes the protocol that such a server speaks.

/// What turns a language's usual run command into one that starts its server.
pub struct WarmStart {
    /// The arguments to insert before the last word of the usual command. For example, options
    /// `-c SERVER` turn `python3 sum.py` into `python3 -c SERVER sum.py`.
    ///
    /// The arguments can hold these placeholders:
    /// - `{binary}` is the student's built program.
    /// - `{helper}` is the compiled server, whose source is in the field `helper` below.
    /// - `{memory}` is the memory limit of a warm run, in MiB.
    pub options: Vec<String>,
    /// The name and the text of the server's source file, if the server must be compiled first.
    pub server_source: Option<(&'static str, &'static str)>,
}
