//! `FLEETGRADE_DISABLE`: turns off kernel facilities and shortcuts, to test the paths without them.

/// Whether the comma-separated list in the variable names `feature`.
pub fn is_disabled(feature: &str) -> bool {
    std::env::var("FLEETGRADE_DISABLE").is_ok_and(|list| list.split(',').any(|name| name.trim() == feature))
}
