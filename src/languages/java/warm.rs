//! Starts Java "warm": one virtual machine runs case after case, with a fresh class loader for
//! each.
//!
//! The server in `FleetgradeServer.java` does that work. It first inspects the program's classes,
//! and refuses a program whose run on one case could affect the next case.

use crate::languages::warm::WarmStart;

/// The options for `java` that start the server. The words in braces are filled in later.
const OPTIONS: [&str; 7] = [
    // This turns off the JVM's optimising compiler, which costs more than it saves on short cases.
    "-XX:TieredStopAtLevel=1",
    // A warm run has a smaller heap than a normal run. If a program fills that heap, the JVM exits.
    // Otherwise the program could catch the error, and go on to behave unlike in a normal run.
    "-Xmx{memory}m",
    "-XX:+ExitOnOutOfMemoryError",
    // These start the server, whose class is in the folder `{helper}`. Its argument `{binary}` is
    // the folder of the program's classes.
    "-cp",
    "{helper}",
    "FleetgradeServer",
    "{binary}",
];

/// Describes how to start the server, whose source file must be compiled first.
pub fn start() -> WarmStart {
    let server_source = include_str!("FleetgradeServer.java");
    WarmStart {
        options: OPTIONS.map(str::to_owned).into(),
        server_source: Some(("FleetgradeServer.java", server_source)),
    }
}
