//! Finds an *escape*: a line by which a student's function may get away from a driver's checks,
//! such as a call that ends the program as if all were well.
//!
//! A *driver* is code of the teacher's that starts the program and calls the student's functions.
//! Only *live code* counts. That is the code that the driver can reach, without its comments and
//! strings. So an `exit` in a menu that only the student's own `main` calls is no escape.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use tree_sitter::Node;

use super::edits::{Edit, apply_edits, blank_out};
use super::escapes::Escapes;
use super::support::Source;
use super::syntax::{Syntax, split_into_words};
use super::tampering::TamperingSign;
use crate::text::line_at;

/// Whether a program can pass a case without giving an answer that it had to work out.
#[derive(Clone, Copy, PartialEq)]
pub enum Silence {
    MayPass,
    /// Leaving early then earns nothing, and may be just what the exercise asks for.
    Fails,
}

/// The first escape in the student's files, with the index of its file.
pub fn find_escape(
    student_files: &[Source],
    teacher_files: &[Source],
    silence: Silence,
) -> Option<(usize, TamperingSign)> {
    let files: Vec<Code> = student_files.iter().map(Code::read).collect();
    let live_names = live_names(&files, teacher_files);
    let live_texts: Vec<String> = files
        .iter()
        .map(|file| file.live_text(&live_names))
        .collect();

    let mut first_exit = None;
    let mut has_handler = false;
    for (index, text) in live_texts.iter().enumerate() {
        let Some(escapes) = escapes_of(&student_files[index]) else {
            continue;
        };
        for &(pattern, act) in escapes.others {
            if let Some(found) = pattern.find(text) {
                let line = line_at(text, found.end());
                return Some((index, TamperingSign { line, act }));
            }
        }
        has_handler |= escapes.handler.is_match(text);
        if first_exit.is_none() {
            first_exit = line_of_successful_exit(escapes, text).map(|line| (index, line));
        }
    }

    let (index, line) = first_exit?;
    let act = if has_handler {
        "can turn a failure into exit code 0"
    } else if silence == Silence::MayPass {
        "can end the program with exit code 0 before your checks"
    } else {
        return None;
    };
    Some((index, TamperingSign { line, act }))
}

fn escapes_of(file: &Source) -> Option<&'static Escapes> {
    file.language_support?.escapes()
}

/// The line of the first call that may end the program with exit code 0.
fn line_of_successful_exit(escapes: &Escapes, text: &str) -> Option<usize> {
    for captures in escapes.exit_call.captures_iter(text) {
        let status = captures.name("status")?;
        if may_mean_success(status.as_str().trim()) {
            return Some(line_at(text, status.start()));
        }
    }
    None
}

fn may_mean_success(status: &str) -> bool {
    // A call without an argument is of a function of the student's.
    if status.is_empty() || status == "EXIT_FAILURE" {
        return false;
    }
    match status.parse::<i64>() {
        // The system keeps only the lowest byte.
        Ok(code) => code % 256 == 0,
        Err(_) => true,
    }
}

/// A student's file without its comments and strings.
#[derive(Default)]
struct Code {
    text: String,
    /// The outermost functions that run only if they are named, in order.
    functions: Vec<Function>,
}

struct Function {
    name: String,
    range: Range<usize>,
}

impl Code {
    fn read(file: &Source) -> Self {
        let Some(escapes) = escapes_of(file) else {
            return Self::default();
        };
        let compiled_text = (escapes.compiled_text)(&file.text);
        let syntax = Syntax::parse((escapes.grammar)(), &compiled_text);

        let mut bytes = compiled_text.clone().into_bytes();
        let mut functions: Vec<Function> = Vec::new();
        for node in syntax.nodes() {
            let range = node.byte_range();
            if is_comment_or_text(node) {
                blank_out(&mut bytes[range]);
                continue;
            }
            let is_nested = functions
                .last()
                .is_some_and(|outer| outer.range.contains(&range.start));
            if !is_nested && let Some(name) = (escapes.function_name)(&syntax, node) {
                let name = name.to_owned();
                functions.push(Function { name, range });
            }
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Self { text, functions }
    }

    /// The text without the functions whose names are not in `live_names`.
    fn live_text(&self, live_names: &HashSet<String>) -> String {
        let removals = self
            .functions
            .iter()
            .filter(|function| !live_names.contains(&function.name))
            .map(|function| Edit::remove(function.range.clone()))
            .collect();
        apply_edits(&self.text, removals).unwrap_or_else(|| self.text.clone())
    }
}

fn is_comment_or_text(node: Node) -> bool {
    let endings = [
        "comment",
        "string_literal",
        "char_literal",
        "character_literal",
    ];
    endings.iter().any(|ending| node.kind().ends_with(ending))
}

/// The names that the teacher's code mentions, and those that the student's live code does.
fn live_names(files: &[Code], teacher_files: &[Source]) -> HashSet<String> {
    let mut unvisited: Vec<String> = Vec::new();
    for file in teacher_files {
        // The `main` that a driver mentions is its own.
        let mentions = file.outline().mentioned_names.iter();
        unvisited.extend(mentions.filter(|name| *name != "main").cloned());
    }

    let mut bodies_by_name: HashMap<&str, Vec<&str>> = HashMap::new();
    for file in files {
        let text_outside_functions = file.live_text(&HashSet::new());
        unvisited.extend(split_into_words(&text_outside_functions).map(str::to_owned));
        for Function { name, range } in &file.functions {
            let bodies = bodies_by_name.entry(name).or_default();
            bodies.push(&file.text[range.clone()]);
        }
    }

    let mut names = HashSet::new();
    while let Some(name) = unvisited.pop() {
        for body in bodies_by_name.remove(name.as_str()).unwrap_or_default() {
            unvisited.extend(split_into_words(body).map(str::to_owned));
        }
        names.insert(name);
    }
    names
}
