//! The refusal of a feature of another judge that would change marks, and that we do not have.

use std::path::Path;

use anyhow::anyhow;

pub fn unsupported(path: &Path, feature: &str) -> anyhow::Error {
    anyhow!(
        "{}: fleetgrade does not support {feature}, so it will not grade this problem",
        path.display()
    )
}
