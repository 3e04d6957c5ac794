//! Picks cases by a glob pattern for their names, such as `*-large`.

use std::path::Path;

use anyhow::Result;
use globset::GlobBuilder;

/// The indices of the cases that a pattern matches, by their name or by a folder in their name. So
/// `large` matches the case `large/1`.
pub fn matching_cases(pattern: &str, case_names: &[&str]) -> Result<Vec<usize>> {
    let glob = GlobBuilder::new(pattern)
        .case_insensitive(true)
        .build()?
        .compile_matcher();

    let mut indices = Vec::new();
    for (index, &name) in case_names.iter().enumerate() {
        let mut name_and_folders = Path::new(name).ancestors();
        if name == pattern || name_and_folders.any(|path| glob.is_match(path)) {
            indices.push(index);
        }
    }
    Ok(indices)
}

/// Orders the patterns that match one case. The case's exact name beats any other pattern, and a
/// longer pattern beats a shorter one.
pub fn pattern_strength(pattern: &str, case_names: &[&str]) -> impl Ord + use<> {
    let is_exact_name = case_names.contains(&pattern);
    (is_exact_name, pattern.len())
}
