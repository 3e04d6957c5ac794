//! Finds the student's own lines in what a compiler, a sanitizer or a stack trace says.

use serde::{Deserialize, Serialize};

use super::value::Program;
use crate::languages::{Exception, Python};
use crate::text;

/// A line that the student wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// By its name in the scratch copy, which students with one program share.
    pub file: String,
    pub line: usize,
}

/// The student's source files, by their names in the scratch copy. A driver is none of them.
pub struct StudentFiles(pub Vec<(String, String)>);

impl Program {
    pub fn student_files(&self) -> StudentFiles {
        StudentFiles(
            self.students_files()
                .filter_map(|file| Some((file.name.clone(), file.text()?)))
                .collect(),
        )
    }

    /// By its first line, or by a name that only that version has.
    pub fn is_python_2(&self) -> bool {
        self.student_files()
            .0
            .iter()
            .any(|(name, text)| name.ends_with(".py") && Python::is_version_2(text))
    }

    /// The cause behind an exception, where the source shows one.
    pub fn cause_behind(&self, exception: Exception) -> Exception {
        if exception != Exception::EndOfInput {
            return exception;
        }
        let StudentFiles(files) = self.student_files();
        let readers: usize = files
            .iter()
            .map(|(_, text)| self.language.support.count_stdin_readers(text))
            .sum();
        if readers > 1 {
            Exception::SecondReader
        } else {
            exception
        }
    }

    /// Whether it may have memory of its own to get wrong, whoever builds it.
    pub fn is_native(&self) -> bool {
        let is_c_or_cpp = |name: &str| {
            [".c", ".cc", ".cpp", ".cxx"]
                .iter()
                .any(|end| name.ends_with(end))
        };
        self.language.support.checks().is_native
            || self.language.name == "binary"
            || self
                .students_files()
                .any(|file| self.language.name == "project" && is_c_or_cpp(&file.name))
    }

    /// The file as the student named it, and the line as they wrote it.
    pub fn quote(&self, place: &Place) -> Option<(String, String)> {
        let file = self.files.iter().find(|file| file.name == place.file)?;
        let line = file
            .text()?
            .lines()
            .nth(place.line.checked_sub(1)?)?
            .trim()
            .replace('\t', " ");
        Some((file.handed_in_as.clone(), line))
    }
}

impl StudentFiles {
    /// The place that one line of a message names, as `sum.c:4`, `(Sum.java:4)` or `"sum.py", line 4`.
    pub fn place_in(&self, said: &str) -> Option<Place> {
        self.0.iter().find_map(|(file, source)| {
            // Java's traces give no folder, and name the module of the library's own classes.
            let is_java = file.ends_with(".java");
            let name = if is_java { text::base_name(file) } else { file };
            let (at, _) = said.match_indices(name).find(|&(at, _)| {
                let before = said[..at].trim_end_matches("./");
                if is_java {
                    before.ends_with('(') && !before.contains('/')
                } else {
                    before.is_empty() || before.ends_with([' ', '(', '"'])
                }
            })?;
            let after = &said[at + name.len()..];
            let digits = after
                .strip_prefix(':')
                .or(after.strip_prefix("\", line "))?;
            let line: usize = digits
                .split(|own: char| !own.is_ascii_digit())
                .next()?
                .parse()
                .ok()?;
            source.lines().nth(line.checked_sub(1)?).map(|_| Place {
                file: file.clone(),
                line,
            })
        })
    }

    /// Those of each line in turn.
    pub fn places_in(&self, said: &str) -> Vec<Place> {
        said.lines()
            .filter_map(|line| self.place_in(line))
            .collect()
    }
}

/// The line that a stack repeats most, if it shows recursion.
pub fn recursive_call(stack: &[Place]) -> Option<&Place> {
    let repeats = |place: &&Place| stack.iter().filter(|other| other == place).count();
    stack
        .iter()
        .max_by_key(repeats)
        .filter(|place| repeats(place) > 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_that_exists_in_a_file_of_the_students_is_a_place() {
        let files = StudentFiles(
            ["random.py", "my src/a.c", "p/Scanner.java"]
                .map(|name| (name.into(), "1\n2\n".into()))
                .into(),
        );
        for (said, line) in [
            ("  File \"./random.py\", line 2, in f", Some(2)),
            ("  File \"/usr/lib/python3/random.py\", line 2, in f", None),
            ("  File \"random.py\", line 3", None),
            ("#0 my src/a.c:1:5", Some(1)),
            ("#0 my src/a.c:0", None),
            ("\tat p.Scanner.main(Scanner.java:2)", Some(2)),
            (
                "\tat java.base/java.util.Scanner.next(Scanner.java:2)",
                None,
            ),
        ] {
            assert_eq!(files.place_in(said).map(|place| place.line), line, "{said}");
        }
    }
}
