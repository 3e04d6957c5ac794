//! Turns another grader's file of cases into settings, for the command `import`.
//!
//! Each tool has a folder, which reads its file into `Exercise`s. An exercise has a note for
//! everything that was lost or is judged differently. `writing.rs` turns it into files.
//! Nothing here runs a program or writes to the disk. Start with `exercise.rs`.

mod classroom;
mod coderunner;
mod exercise;
mod imported;
mod names;
mod notes;
#[cfg(test)]
mod tests;
mod vpl;
mod writing;

use std::path::Path;

use anyhow::{Context, Result};

use crate::{files, text};
pub use imported::Import;

impl Import {
    pub fn read(path: &Path) -> Result<Self> {
        let document = files::read_document(path)?;
        Self::parse(&document, &files::name_of(path)).with_context(|| path.display().to_string())
    }

    fn parse(document: &str, file_name: &str) -> Result<Self> {
        let (_, extension) = text::split_extension(file_name);
        let start = document.trim_start();
        let mut import = if extension == "xml" || start.starts_with('<') {
            coderunner::read(document)?
        } else if extension == "json" || start.starts_with('{') {
            classroom::read(document)?
        } else {
            vpl::read(document)?
        };

        import.leave_out_worthless_exercises();
        for exercise in &mut import.exercises {
            exercise.note_foreign_patterns();
        }
        Ok(import)
    }
}
