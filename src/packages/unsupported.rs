//! Refuses a problem that was written for another judge, if it needs a feature that fleetgrade
//! lacks. Ignoring such a feature would change the marks.

use std::path::Path;

use anyhow::anyhow;

/// The error for a feature that the file or folder at `path` asks for.
pub fn unsupported(path: &Path, feature: &str) -> anyhow::Error {
    anyhow!(
        "{}: fleetgrade does not support {feature}, so it will not grade this problem",
        path.display()
    )
}
