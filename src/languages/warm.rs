//! How an interpreter is made to run case after case. `sandbox/server.rs` has the protocol that its servers speak.

pub struct WarmStart {
    /// They go before the last word of the usual command. `{binary}` is the program's build, `{helper}` the helper's,
    /// and `{memory}` the MiB that a warm run may use.
    pub options: Vec<String>,
    /// A program of ours that is built first, by name and text.
    pub helper: Option<(&'static str, &'static str)>,
}
