//! All that one imported file gives: its exercises, and the notes about them.

use super::exercise::Exercise;
use super::notes::Notes;
use super::writing;
use crate::problem::NamedBytes;

#[derive(Default)]
pub struct Import {
    pub(super) exercises: Vec<Exercise>,
    /// The notes that belong to no exercise, such as why a question was left out.
    pub(super) notes: Notes,
}

impl Import {
    /// `grade` would refuse settings in which no case is worth anything.
    pub(super) fn leave_out_worthless_exercises(&mut self) {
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
