//! How an interpreter is started "warm": once, to run case after case.
//!
//! The interpreter then runs a small server of ours, which in turn runs the student's program.
//! `sandbox/server.rs` describes the protocol that such a server speaks.

/// What turns a language's usual run command into one that starts its server.
pub struct WarmStart {
    /// The arguments to insert before the last word of the usual command. For example, options
    /// `-c SERVER` turn `python3 sum.py` into `python3 -c SERVER sum.py`.
    ///
    /// They may use placeholders: `{binary}` is the student's built program, `{helper}` is what is
    /// built from `helper`, and `{memory}` is the number of MiB that a warm run may use.
    pub options: Vec<String>,
    /// The name and the text of the server's source file, if the server must be compiled first.
    pub helper: Option<(&'static str, &'static str)>,
}
