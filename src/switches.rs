//! Reads two environment variables that tests set. `FLEETGRADE_DISABLE` turns off a kernel facility
//! or an optimisation, so that the fallback code gets tested. `FLEETGRADE_TRACE` records which code
//! ran.

use std::io::Write;

/// Whether the comma-separated list in `FLEETGRADE_DISABLE` names `feature`.
pub fn is_disabled(feature: &str) -> bool {
    std::env::var("FLEETGRADE_DISABLE")
        .is_ok_and(|list| list.split(',').any(|name| name.trim() == feature))
}

/// Adds a line to the file that `FLEETGRADE_TRACE` names, to show that `event` happened.
pub fn trace(event: &str) {
    if let Some(path) = std::env::var_os("FLEETGRADE_TRACE")
        && let Ok(mut file) = std::fs::File::options()
            .append(true)
            .create(true)
            .open(path)
    {
        let _ = file.write_all(format!("{event}\n").as_bytes());
    }
}
