//! Java: one virtual machine, with a fresh class loader for each case. The server reads the classes, and
//! declines a program that could leave anything behind.

use crate::languages::warm::WarmStart;

const OPTIONS: [&str; 7] = [
    // The optimising compiler would cost more than it saves on short cases.
    "-XX:TieredStopAtLevel=1",
    // A program that fills even the smaller heap must not catch that, and go on.
    "-Xmx{memory}m",
    "-XX:+ExitOnOutOfMemoryError",
    "-cp",
    "{helper}",
    "FleetgradeServer",
    "{binary}",
];

pub fn start() -> WarmStart {
    let helper = Some((
        "FleetgradeServer.java",
        include_str!("FleetgradeServer.java"),
    ));
    WarmStart {
        options: OPTIONS.map(str::to_owned).into(),
        helper,
    }
}
