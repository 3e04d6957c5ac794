//! Reads what the preprocessor makes of one source file, with all that the file includes.
//!
//! A *marker* such as `# 7 "a.c"` says where the lines after it come from. The options `-dD` and
//! `-dI` keep each `#define` and `#include` that took effect. Whatever an `#if` left out is gone.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::tokens::{is_word, tokens};
use crate::languages::c_family::driven;
use crate::languages::native::quoted_texts;
use crate::languages::reader::{Author, Question};
use crate::languages::reading::Place;

#[derive(Default)]
pub struct Preprocessed {
    /// The code with its markers, as a compiler can take it.
    pub code: String,
    /// The parts of `code` that come from the program's files, be they the student's or the teacher's.
    pub passages: Vec<Passage>,
    /// Each `#include` in those files, with the name between its quotes or brackets.
    pub includes: Vec<(String, Place)>,
    /// The last definition of each macro.
    pub macros: HashMap<String, Macro>,
    /// The paths of the included files that are not the program's.
    pub outside_paths: BTreeSet<String>,
}

pub struct Passage {
    pub start: Place,
    pub bytes: Range<usize>,
}

pub struct Macro {
    /// Where the macro is defined, if that is in one of the program's files.
    pub place: Option<Place>,
    /// What follows the name in the `#define`.
    definition: String,
}

impl Preprocessed {
    /// `file_at` gives the name of the file at a path, if that file is the program's.
    pub fn parse(output: &str, file_at: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut parsed = Self::default();
        let mut place: Option<Place> = None;
        for line in output.lines() {
            if let Some((line_number, path)) = parse_marker(line) {
                parsed.code.extend([line, "\n"]);
                place = file_at(&path).map(|file| Place {
                    file,
                    line: line_number,
                });
                match &place {
                    Some(start) => parsed.passages.push(Passage {
                        start: start.clone(),
                        bytes: parsed.code.len()..parsed.code.len(),
                    }),
                    None => _ = parsed.outside_paths.insert(path),
                }
                continue;
            }

            if !parsed.take_directive(line, place.as_ref()) {
                parsed.code += line;
            }
            parsed.code.push('\n');
            if let (Some(current), Some(passage)) = (&mut place, parsed.passages.last_mut()) {
                current.line += 1;
                passage.bytes.end = parsed.code.len();
            }
        }
        parsed
    }

    /// Notes a directive. Returns whether the line must be kept from the compiler.
    fn take_directive(&mut self, line: &str, place: Option<&Place>) -> bool {
        if let Some(rest) = line.strip_prefix("#define ") {
            let name_length = rest.find([' ', '(']).unwrap_or(rest.len());
            let (name, definition) = rest.split_at(name_length);
            let definition = Macro {
                place: place.cloned(),
                definition: definition.to_owned(),
            };
            self.macros.insert(name.to_owned(), definition);
            return true;
        }
        if line.starts_with("#include") || line.starts_with("#import") {
            if let (Some(name), Some(known)) = (line.split(['"', '<', '>']).nth(1), place) {
                self.includes.push((name.to_owned(), known.clone()));
            }
            return true;
        }
        if let Some(name) = line.strip_prefix("#undef ") {
            // The program's own macro was in force for the lines above.
            if self
                .macros
                .get(name)
                .is_some_and(|definition| definition.place.is_none())
            {
                self.macros.remove(name);
            }
            return true;
        }
        // An optimiser would turn recursion into a loop.
        line.starts_with("#pragma") && line.contains("optimize")
    }

    /// Whether `name` is the student's own, and has been changed to keep it apart from a driver's.
    pub fn is_fenced(&self, name: &str) -> bool {
        let definition = self.macros.get(name);
        definition.is_some_and(|found| found.definition.trim() == driven::renamed(name))
    }

    pub fn is_cpp(&self) -> bool {
        self.macros.contains_key("__cplusplus")
    }
}

impl Macro {
    pub fn is_students(&self, question: &Question) -> bool {
        let place = self.place.as_ref();
        place.is_some_and(|known| question.author_of(&known.file) != Author::Teacher)
    }

    pub fn takes_arguments(&self) -> bool {
        self.definition.starts_with('(')
    }

    /// The tokens that the macro stands for, without its parameters.
    pub fn body(&self) -> Vec<&str> {
        let all: Vec<&str> = tokens(&self.definition)
            .iter()
            .map(|token| token.text)
            .collect();
        let parameter_count = match all.iter().position(|token| *token == ")") {
            Some(index) if self.takes_arguments() => index + 1,
            _ => 0,
        };
        let (parameters, body) = all.split_at(parameter_count);
        let is_parameter = |token: &&str| is_word(token) && parameters.contains(token);
        body.iter()
            .copied()
            .filter(|token| !is_parameter(token))
            .collect()
    }
}

fn parse_marker(line: &str) -> Option<(usize, String)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(' ')?;
    Some((number.parse().ok()?, quoted_texts(rest).into_iter().next()?))
}
