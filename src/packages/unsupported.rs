//! Refuses a feature of another judge that would change marks, and that fleetgrade does not have.

use std::path::Path;

use anyhow::anyhow;

/// The error for a feature that the file or folder at `path` asks for.
pub fn unsupported(path: &Path, feature: &str) -> anyhow::Error {
    anyhow!(
        "{}: fleetgrade does not support {feature}, so it will not grade this problem",
        path.display()
    )
}
