//! Turns another grader's file of cases into settings, for the command `import`.
//!
//! Each tool has a folder, which reads its file into `Exercise`s. An exercise has a note for
//! everything that was lost or is judged differently. `writing.rs` turns it into files.
//! Nothing here runs a program or writes to the disk. Start with `exercise.rs`.

mod classroom;
mod coderunner;
mod exercise;
mod names;
mod notes;
#[cfg(test)]
mod tests;
mod vpl;
mod writing;

use std::path::Path;

use anyhow::{Context, Result};

use crate::problem::NamedBytes;
use crate::{files, text};
use exercise::Exercise;
use notes::Notes;

/// One settings file can hold no more cases.
const MAX_CASES: usize = 2000;

/// All that one file gives.
#[derive(Default)]
pub struct Import {
    exercises: Vec<Exercise>,
    /// The notes that belong to no exercise, such as why a question was left out.
    notes: Notes,
}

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
        Ok(import)
    }

    /// `grade` would refuse settings in which no case is worth anything.
    fn leave_out_worthless_exercises(&mut self) {
        for exercise in std::mem::take(&mut self.exercises) {
            if exercise.is_worth_points() {
                self.exercises.push(exercise);
                continue;
            }
            for line in exercise.notes.left_out_lines() {
                self.notes.add_about(&exercise.folder, line);
            }
            self.notes
                .leave_out(&exercise.folder, "no case that is worth points remains");
        }
    }

    /// The files to write. Each name is a path below the folder that the teacher chose.
    pub fn files(&self) -> Vec<NamedBytes> {
        self.exercises.iter().flat_map(writing::files_of).collect()
    }

    /// What was lost or is judged differently. A note that several exercises share is given once.
    pub fn warnings(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        for exercise in &self.exercises {
            for line in exercise.notes.lines() {
                notes.add_about(&exercise.folder, line);
            }
        }
        notes.lines()
    }

    /// The folder of each exercise. It is empty for one that goes into the chosen folder itself.
    pub fn folders(&self) -> Vec<&str> {
        self.exercises
            .iter()
            .map(|exercise| exercise.folder.as_str())
            .collect()
    }

    pub fn case_count(&self) -> usize {
        self.exercises
            .iter()
            .map(|exercise| exercise.cases.len())
            .sum()
    }
}
