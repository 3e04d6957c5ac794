//! Reads `scores.yml`, with which a problem from Jutge.org divides its cases into parts that each
//! give points.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::files;
use crate::packages::yaml::as_text;
use crate::problem::Part;

/// The upper end is arbitrary. It only keeps out absurd values, such as infinity.
const VALID_POINTS: Range<f64> = 0.0..1e9;

/// One entry of `scores.yml`. YAML reads a name such as `1` as a number, so the names are `Value`s.
#[derive(Deserialize)]
struct ScoreEntry {
    /// The name of the part.
    part: Value,
    /// The part holds the cases whose names start with this.
    prefix: Value,
    points: f64,
}

/// Reads the parts from the `scores.yml` in a folder of cases. Returns `None` if the file is
/// missing or lists no parts.
pub fn read_jutge_scores(folder: &Path, case_names: &[&str]) -> Result<Option<Vec<Part>>> {
    let path = folder.join("scores.yml");
    let entries: Vec<ScoreEntry> = files::read_yaml(&path)?;
    if entries.is_empty() {
        return Ok(None);
    }

    let mut parts = Vec::new();
    for entry in entries {
        let name = as_text(&entry.part);
        let prefix = as_text(&entry.prefix);
        let case_indices: Vec<usize> = (0..case_names.len())
            .filter(|&index| case_names[index].starts_with(&prefix))
            .collect();
        ensure!(
            !case_indices.is_empty(),
            "{}: no case starts with `{prefix}`; correct the prefix of {name}",
            path.display()
        );
        ensure!(
            VALID_POINTS.contains(&entry.points),
            "{}: the points of {name} must be 0 or more",
            path.display()
        );
        parts.push(Part::new(&name, entry.points, case_indices));
    }
    Ok(Some(parts))
}
