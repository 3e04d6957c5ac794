//! How an interpreter is started "warm": once, to run case after case.
//!
//! The interpreter then runs a small server of ours, which in turn runs the student's program.
//! `sandbox/server.rs` describes the protocol that such a server speaks.

/// What turns a language's usual run command into one that starts its server.
pub struct WarmStart {
    /// Arguments that go before the last word of the usual command. They may use placeholders:
    /// `{binary}` is the built program, `{helper}` is the built helper, and `{memory}` is the
    /// number of MiB that a warm run may use.
    pub options: Vec<String>,
    /// A source file of ours that must be built first, as its name and its text.
    pub helper: Option<(&'static str, &'static str)>,
}
