//! Java: one virtual machine, with a fresh class loader for each case. The server reads the classes, and
//! declines a program that could leave anything behind.

use super::WarmStart;

/// The optimising compiler would cost more than it saves on short cases.
const OPTIONS: [&str; 5] = ["-XX:TieredStopAtLevel=1", "-cp", "{helper}", "FleetgradeServer", "{binary}"];

pub fn start() -> WarmStart {
    let helper = Some(("FleetgradeServer.java", include_str!("FleetgradeServer.java")));
    WarmStart { options: OPTIONS.map(str::to_owned).into(), helper }
}
