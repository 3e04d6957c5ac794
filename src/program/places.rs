//! Finds the student's lines in the messages of a compiler, a sanitizer or a crash.
//!
//! Such messages name files as they are named in the *scratch copy*, which is the temporary copy of
//! the submission in which the program is built.

use serde::{Deserialize, Serialize};

use super::value::Program;
use crate::languages::Notebook;
use crate::text;

/// A stack shows recursion if one line is in it at least this many times.
const MIN_RECURSIVE_CALLS: usize = 3;

/// A line that the student wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The file's name in the scratch copy. Two students who hand in the same code under different
    /// file names get the same name there. So a cached place is right for both students.
    pub file: String,
    /// The line's number, counted from 1.
    pub line: usize,
}

/// The student's source files, each as its name in the scratch copy and its text.
pub struct StudentFiles(pub Vec<(String, String)>);

impl Program {
    /// Reads the student's source files. A file that cannot be read is left out.
    pub fn student_files(&self) -> StudentFiles {
        StudentFiles(self.student_texts())
    }

    /// Says where a line is, as in `cell 3, line 2`, if the file is a notebook.
    pub fn cell_of_line(&self, scratch_name: &str, line: usize) -> Option<String> {
        Notebook::describe_line(&self.file_named(scratch_name)?.notebook_source()?, line)
    }

    /// The student's name for each notebook, with each cell that was left out for a syntax error.
    pub fn broken_cells(&self) -> Vec<(&str, usize)> {
        let mut cells = Vec::new();
        for file in self.compiled_files() {
            let numbers = Notebook::broken_cells(&file.notebook_source().unwrap_or_default());
            cells.extend(
                numbers
                    .into_iter()
                    .map(|number| (file.submitted_name.as_str(), number)),
            );
        }
        cells
    }

    /// Returns the name that the student gave to a place's file, and the code on the place's line.
    pub fn name_and_code_at(&self, place: &Place) -> Option<(String, String)> {
        let file = self.file_named(&place.file)?;
        let text = file.text()?;
        let code = line_of(&text, place.line)?.trim().replace('\t', " ");
        Some((file.submitted_name.clone(), code))
    }
}

impl StudentFiles {
    /// The place that one line of a message names, in a form such as `sum.c:4`, `(Sum.java:4)` or
    /// `"sum.py", line 4`.
    pub fn place_in(&self, message_line: &str) -> Option<Place> {
        for (file_name, source_text) in &self.0 {
            // A number counts only if the file really has such a line.
            if let Some(line) = find_line_number(message_line, file_name)
                && line_of(source_text, line).is_some()
            {
                return Some(Place {
                    file: file_name.clone(),
                    line,
                });
            }
        }
        None
    }

    /// The places that the lines of a message name, in order.
    pub fn places_in(&self, message: &str) -> Vec<Place> {
        message
            .lines()
            .filter_map(|line| self.place_in(line))
            .collect()
    }
}

/// The line number that follows a file's name in one line of a message.
fn find_line_number(message_line: &str, file_name: &str) -> Option<usize> {
    let after_name = text_after_file_name(message_line, file_name)?;
    // The name is followed by `:4`, or in Python's messages by `", line 4`.
    let number_onwards = after_name
        .strip_prefix(':')
        .or(after_name.strip_prefix("\", line "))?;
    let digits = number_onwards
        .split(|character: char| !character.is_ascii_digit())
        .next()?;
    digits.parse().ok()
}

/// The text after the first mention of a student's file. A library's file of the same name, such as
/// `/usr/lib/python3/random.py`, does not count.
fn text_after_file_name<'a>(message_line: &'a str, file_name: &str) -> Option<&'a str> {
    // Java's stack traces name a file without its folder.
    let is_java = file_name.ends_with(".java");
    let printed_name = if is_java {
        text::base_name(file_name)
    } else {
        file_name
    };

    for (offset, _) in message_line.match_indices(printed_name) {
        // A `./` just before the name is ignored, since `./sum.py` is the same file as `sum.py`.
        let before_name = message_line[..offset].trim_end_matches("./");
        let is_students_file = if is_java {
            // A frame looks like `at Sum.main(Sum.java:4)`. Only a frame in Java's library has a
            // slash, as in `at java.base/java.util.Scanner.next(Scanner.java:9)`.
            before_name.ends_with('(') && !before_name.contains('/')
        } else {
            // The name must be a whole path, and not the end of a longer path.
            before_name.is_empty() || before_name.ends_with([' ', '(', '"'])
        };
        if is_students_file {
            return Some(&message_line[offset + printed_name.len()..]);
        }
    }
    None
}

/// The line of a text that has this number, counted from 1.
fn line_of(text: &str, line_number: usize) -> Option<&str> {
    let index = line_number.checked_sub(1)?;
    text.lines().nth(index)
}

/// The line that a stack repeats most often, if it repeats often enough to show recursion.
pub fn recursive_call(stack: &[Place]) -> Option<&Place> {
    let commonest = stack.iter().max_by_key(|place| count_in(stack, place))?;
    if count_in(stack, commonest) < MIN_RECURSIVE_CALLS {
        return None;
    }
    Some(commonest)
}

fn count_in(stack: &[Place], place: &Place) -> usize {
    stack.iter().filter(|frame| *frame == place).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line that a message names, for a student who has three files of two lines each.
    fn line_named_by(message_line: &str) -> Option<usize> {
        let mut files = Vec::new();
        for name in ["random.py", "my src/a.c", "p/Scanner.java"] {
            files.push((name.to_owned(), "first\nsecond\n".to_owned()));
        }
        let place = StudentFiles(files).place_in(message_line)?;
        Some(place.line)
    }

    #[test]
    fn a_line_is_found_in_each_languages_form() {
        assert_eq!(
            line_named_by("  File \"./random.py\", line 2, in f"),
            Some(2)
        );
        assert_eq!(line_named_by("#0 my src/a.c:1:5"), Some(1));
        assert_eq!(
            line_named_by("\tat p.Scanner.main(Scanner.java:2)"),
            Some(2)
        );
    }

    #[test]
    fn a_library_file_of_the_same_name_is_not_the_students() {
        let python_frame = "  File \"/usr/lib/python3/random.py\", line 2, in f";
        assert_eq!(line_named_by(python_frame), None);

        let java_frame = "\tat java.base/java.util.Scanner.next(Scanner.java:2)";
        assert_eq!(line_named_by(java_frame), None);
    }

    #[test]
    fn a_line_that_the_file_does_not_have_is_no_place() {
        assert_eq!(line_named_by("  File \"random.py\", line 3"), None);
        assert_eq!(line_named_by("#0 my src/a.c:0"), None);
    }
}
