//! Finds out whether a word of the student's source, such as `sum`, is their own or from outside.
//!
//! The assembly shows most calls, but no type, constant or field. For those the compiler is asked:
//! the word is renamed throughout the program's own files, which are then compiled again. If that
//! works, every such word was the program's own. An error shows a line that needs the old name.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::assembly::Assembly;
use super::graph::Graph;
use super::word::Word;
use crate::languages::reader::ToolOutput;
use crate::languages::reading::{Meaning, Place};
use crate::text;

/// Captures the file and the line of an error of GCC, Clang or rustc.
static ERROR: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"(?m)^(\S.*?):(\d+):(?:\d+:)? (?:fatal )?error"));

/// What the compiler said about the program with one name changed.
#[derive(Default)]
pub struct RenamedBuild {
    /// The place of each error, in order. It is `None` outside the student's files.
    errors: Vec<Option<Place>>,
    /// Where the student's code refers to a function or a variable that has the new name, and that
    /// its file does not define. C allows a call of a function that was never declared.
    unresolved: Vec<Place>,
    is_defined: bool,
    has_failed_silently: bool,
}

pub fn renamed(name: &str) -> String {
    format!("{name}_renamed_by_fleetgrade")
}

impl RenamedBuild {
    /// Adds the result of compiling one file to assembly.
    pub fn add(
        &mut self,
        output: &ToolOutput,
        name: &str,
        student_file_at: &dyn Fn(&str) -> Option<String>,
    ) {
        for error in ERROR.captures_iter(&output.stderr) {
            let line = error[2].parse().unwrap_or_default();
            self.errors
                .push(student_file_at(&error[1]).map(|file| Place { file, line }));
        }
        self.has_failed_silently |= !output.has_succeeded && !ERROR.is_match(&output.stderr);

        let new_name = renamed(name);
        for symbol in Assembly::parse(&output.stdout, student_file_at).symbols {
            self.is_defined |= symbol.label == new_name;
            let references = symbol
                .references
                .into_iter()
                .filter(|reference| reference.label == new_name);
            self.unresolved
                .extend(references.filter_map(|reference| reference.place));
        }
    }
}

/// Adds a use for each of the `words`, which all have the same text.
pub fn add_name(
    graph: &mut Graph,
    words: &[&Word],
    build_renamed: impl FnOnce() -> Result<RenamedBuild>,
) -> Result<()> {
    let (outside_words, other_words): (Vec<&Word>, Vec<&Word>) =
        words.iter().partition(|word| graph.refers_outside(word));
    for word in outside_words {
        graph.add_use(&word.text, word, Meaning::Outside);
    }
    let Some(first_word) = other_words.first() else {
        return Ok(());
    };

    let build = build_renamed()?;
    let has_word_at = |place: &Place| words.iter().any(|word| word.place == *place);
    // A function of the student's may need its name, to override a library's or to be found by one.
    let is_own_function = graph.defines_function(&first_word.text);
    let is_first_error_telling = build
        .errors
        .first()
        .is_some_and(|error| error.as_ref().is_some_and(has_word_at));
    let errors: Vec<&Place> = build.errors.iter().flatten().collect();
    let is_unexplained = build.has_failed_silently
        || (!errors.is_empty()
            && !is_own_function
            && !errors.iter().any(|place| has_word_at(place)));
    let is_unresolved = !build.is_defined && !build.unresolved.is_empty();

    for word in other_words {
        let has_error = errors.contains(&&word.place);
        let meaning = if has_error && is_first_error_telling && !is_own_function {
            Meaning::Outside
        } else if has_error || is_unexplained {
            Meaning::Unclear
        } else if is_unresolved
            && !is_own_function
            && !graph.global_variables().contains_key(&word.text)
        {
            // A call that takes several lines has the line of any of its parts.
            let is_referred_to = build.unresolved.contains(&word.place) || word.opens_brackets;
            if is_referred_to {
                Meaning::Outside
            } else {
                Meaning::Own
            }
        } else {
            Meaning::Own
        };
        graph.add_use(&word.text, word, meaning);
    }
    Ok(())
}
