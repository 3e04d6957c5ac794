//! The list of what an import lost, or judges differently.

use std::collections::HashMap;

use crate::text;

const LEFT_OUT: &str = "Left out:";
const MAX_QUOTED_CHARS: usize = 100;

/// Notes in the order in which they were made. Those with the same words are joined.
#[derive(Clone, Default)]
pub struct Notes {
    notes: Vec<Note>,
    index_by_message: HashMap<String, usize>,
}

#[derive(Clone)]
struct Note {
    message: String,
    /// The cases, lines or questions that it is about. A note without any is about the whole.
    subjects: Vec<String>,
}

impl Notes {
    pub fn add(&mut self, message: impl Into<String>) {
        self.add_about("", message);
    }

    pub fn add_about(&mut self, subject: &str, message: impl Into<String>) {
        let message = message.into();
        let new_index = self.notes.len();
        let entry = self.index_by_message.entry(message.clone());
        let index = *entry.or_insert(new_index);
        if index == new_index {
            let subjects = Vec::new();
            self.notes.push(Note { message, subjects });
        }
        if !subject.is_empty() {
            self.notes[index].subjects.push(subject.to_owned());
        }
    }

    pub fn leave_out(&mut self, subject: &str, reason: &str) {
        self.add_about(subject, format!("{LEFT_OUT} {reason}."));
    }

    pub fn lines(&self) -> Vec<String> {
        self.notes.iter().map(Note::line).collect()
    }

    pub fn left_out_lines(&self) -> Vec<String> {
        self.notes
            .iter()
            .filter(|note| note.message.starts_with(LEFT_OUT))
            .map(Note::line)
            .collect()
    }
}

impl Note {
    /// Every subject is named, however many there are, since this is the only record of a loss.
    fn line(&self) -> String {
        if self.subjects.is_empty() {
            self.message.clone()
        } else {
            format!("{}: {}", self.subjects.join(", "), self.message)
        }
    }
}

/// A piece of the imported file, made fit for a message.
pub fn quote(piece: &str) -> String {
    format!("`{}`", text::one_line(piece.trim(), MAX_QUOTED_CHARS))
}
