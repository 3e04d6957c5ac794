//! A folder with each student's graded files, for a tool that looks for copying.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::folder::file_stems;
use crate::files::{self, Batch, DATA_LIMIT};
use crate::results::Results;

/// Shows that the folder's content is ours to replace.
const MARKER: &str = ".fleetgrade-sources";

pub fn check_sources_folder(folder: &Path) -> Result<()> {
    files::ensure_writable(folder)?;
    ensure!(
        folder.join(MARKER).exists() || files::entries(folder)?.is_empty(),
        "{} holds files that --sources did not write; name a new folder",
        folder.display()
    );
    Ok(())
}

/// Rows that were kept from an earlier grading have no files at hand, and keep their folders.
pub fn write_sources(folder: &Path, results: &Results) -> Result<()> {
    let marker = folder.join(MARKER);
    let earlier = files::read_document(&marker).unwrap_or_default();
    let (mut batch, mut written, mut stems) = (Batch::default(), Vec::new(), Vec::new());
    for (row, stem) in results.submissions.iter().zip(file_stems(&results.ids())) {
        for own in row.problems.iter().chain([row]) {
            let problem = own.problem.as_ref().map(|name| format!("{name}/")).unwrap_or_default();
            for file in &own.graded_files {
                written.push(format!("{stem}/{problem}{}", file.name));
                batch
                    .add(&folder.join(&written[written.len() - 1]), &files::read(&file.path, DATA_LIMIT)?)?;
                stems.push(format!("{stem}/"));
            }
        }
    }
    // Only what we wrote for these students earlier is removed.
    let (stale, kept): (Vec<&str>, Vec<&str>) = earlier
        .lines()
        .filter(|name| !written.iter().any(|own| own == name))
        .partition(|name| stems.iter().any(|stem| name.starts_with(stem)));
    batch.add(
        &marker,
        kept.into_iter().chain(written.iter().map(String::as_str)).collect::<Vec<_>>().join("\n").as_bytes(),
    )?;
    batch.commit()?;
    for path in stale
        .into_iter()
        .filter(|name| !name.contains(".."))
        .map(|name| folder.join(name))
        .filter(|path| path.is_file())
    {
        std::fs::remove_file(&path)
            .with_context(|| format!("cannot remove the earlier {}", path.display()))?;
    }
    Ok(())
}
