//! A folder with each student's graded files, for a tool that looks for copying.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::folder::file_stems;
use crate::files::{self, Batch, DATA_LIMIT};
use crate::results::Results;

/// Shows that the folder's content is ours to replace.
const MARKER: &str = ".fleetgrade-sources";

pub fn check_sources_folder(folder: &Path, submissions: &Path) -> Result<()> {
    ensure!(
        !std::path::absolute(folder)?.starts_with(std::path::absolute(submissions)?),
        "{} would be taken for a student next time; name a folder outside the submissions",
        folder.display()
    );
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
    let earlier: BTreeSet<&str> = earlier.lines().collect();
    let (mut batch, mut listed) = (Batch::default(), BTreeSet::new());
    for (row, stem) in results.submissions.iter().zip(file_stems(&results.ids())) {
        let programs = || row.problems.iter().chain([row]);
        if programs().all(|own| own.graded_files.is_empty()) && programs().any(|own| own.entry.is_some()) {
            let own = earlier.iter().filter(|name| name.starts_with(&format!("{stem}/")));
            listed.extend(own.map(|&name| name.to_owned()));
        }
        for own in programs() {
            let problem = own.problem.as_ref().map(|name| format!("{name}/")).unwrap_or_default();
            for file in &own.graded_files {
                let name = format!("{stem}/{problem}{}", file.name);
                let path = folder.join(&name);
                ensure!(
                    earlier.contains(name.as_str()) || !path.exists(),
                    "--sources did not write {}; move it away, or name a new folder",
                    path.display()
                );
                batch.add(&path, &files::read(&file.path, DATA_LIMIT)?)?;
                listed.insert(name);
            }
        }
    }
    batch.add(&marker, listed.iter().map(|name| format!("{name}\n")).collect::<String>().as_bytes())?;
    batch.commit()?;
    let stale = earlier.into_iter().filter(|name| !listed.contains(*name) && !name.contains(".."));
    for path in stale.map(|name| folder.join(name)).filter(|path| path.is_file()) {
        std::fs::remove_file(&path)
            .with_context(|| format!("cannot remove the earlier {}", path.display()))?;
        // The folders that this leaves empty.
        path.ancestors().skip(1).try_for_each(std::fs::remove_dir).ok();
    }
    Ok(())
}
