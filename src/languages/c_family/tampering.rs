//! The signs that a student's C or C++ code gets round a driver's checks, in ways that no fence of
//! `driven.rs` prevents.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::names::{NameSet, Names};
use super::outline::Declarator;
use super::tokens::{Token, compiled_text, tokens, top_level_functions};
use crate::languages::escapes::Escapes;
use crate::languages::support::{LanguageSupport, Source};
use crate::languages::syntax::Syntax;
use crate::languages::tampering::TamperingSign;
use crate::text;
use crate::text::line_at;

pub static ESCAPES: Escapes = Escapes {
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    compiled_text,
    function_name,
    exit_call: &EXIT_CALL,
    handler: &HANDLER,
    others: &[],
};

/// A member such as `maze.exit(2)` does not match, and nor does a declaration `exit(int code)`.
static EXIT_CALL: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(
        r"(?:^|[^\w.>])(?:exit|_exit|_Exit|quick_exit|pthread_exit|thrd_exit)\s*\((?<status>\s*\w*\s*(?:[^\w\s)][^)]*)?)\)",
    )
});

static HANDLER: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(r"\b(?:atexit|on_exit|set_terminate|SIGABRT|SIGSEGV|destructor)\b")
});

/// The library knows these by other names, such as `__isoc99_scanf`, so they cannot be renamed.
const READING_FUNCTIONS: [&str; 3] = ["scanf", "fscanf", "sscanf"];

/// A member may be called without being named, as a destructor is. So may a function with an
/// attribute such as `constructor`.
fn function_name<'a>(syntax: &Syntax<'a>, node: Node) -> Option<&'a str> {
    if node.kind() != "function_definition" || syntax.text(node).contains("__attribute__") {
        return None;
    }
    let name = Declarator::all_defined_by(syntax, node).pop()?.name;
    let has_return_type = node.child_by_field_name("type").is_some();
    (name.kind() == "identifier" && has_return_type).then(|| syntax.text(name))
}

/// The lines at which a student's file redefines what the teacher's code uses.
pub fn signs(
    language: &'static dyn LanguageSupport,
    text: &str,
    teacher_files: &[Source],
) -> Vec<TamperingSign> {
    let teacher = Names::of(teacher_files);
    let student = Names::of([&Source::new(String::new(), text.to_owned(), Some(language))]);
    let mut library_names = NameSet::new();
    if includes_students_source(&teacher, teacher_files) {
        library_names =
            &teacher.library_names_among(&student.globals, &student) & &teacher.mentions;
    }

    let tokens = tokens(text);
    let mut signs = Vec::new();
    let mut add_sign = |token: &Token, act| {
        let line = line_at(text, token.offset);
        signs.push(TamperingSign { line, act });
    };
    for function in top_level_functions(&tokens) {
        let name = function.name.text;
        let is_internal = name.starts_with("__assert") || name.starts_with("__isoc");
        let is_reader = READING_FUNCTIONS.contains(&name) && !teacher.outer_words.contains(name);
        if is_internal || is_reader || library_names.contains(name) {
            add_sign(
                &function.name,
                "replaces a library function that your code calls",
            );
        }
    }
    for token in &tokens {
        if let Some(name) = token.changed_macro()
            && teacher.macros.contains(name)
            && includes_students_source(&teacher, teacher_files)
            && switches_off_macro(token, name)
        {
            add_sign(token, "switches off a macro or a header of yours");
        }
    }
    signs
}

/// Whether the teacher's code and the student's are compiled as one file.
fn includes_students_source(teacher: &Names, teacher_files: &[Source]) -> bool {
    teacher.includes.iter().any(|path| {
        let (_, extension) = text::split_extension(path);
        let is_source = ["c", "cc", "cpp", "cxx", "c++"].contains(&extension.as_str());
        is_source && !teacher_files.iter().any(|file| file.name.ends_with(path))
    })
}

/// Whether a directive undefines a macro, or defines the guard of a header, such as `CHECK_H`.
fn switches_off_macro(token: &Token, name: &str) -> bool {
    match token.directive() {
        Some(("undef", _)) => true,
        _ => name.trim_end_matches('_').ends_with("_H") || name.ends_with("_HPP"),
    }
}
