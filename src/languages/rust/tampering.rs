//! The signs that a student's Rust code gets round a driver's checks.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::driven::{includes, parse};
use crate::languages::escapes::Escapes;
use crate::languages::support::Source;
use crate::languages::syntax::{Syntax, first_line};
use crate::languages::tampering::TamperingSign;
use crate::text;

pub static ESCAPES: Escapes = Escapes {
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    compiled_text: str::to_owned,
    function_name,
    exit_call: &EXIT_CALL,
    handler: &HANDLER,
    others: &[(
        &LINKER_NAME,
        "can replace a function of the system's library",
    )],
};

/// A method such as `maze.exit(2)` does not match, and nor does a definition `exit(code: i32)`.
static EXIT_CALL: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"(?:^|[^\w.:]|process::)_?exit\s*\((?<status>[^):&]*)\)"));
static HANDLER: LazyLock<Regex> = LazyLock::new(|| text::regex(r"\b(?:set_hook|atexit)\b"));
static LINKER_NAME: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"#\[(?:unsafe\()?(?:no_mangle|export_name|link_section)"));

/// A driver reports by these macros, and finds the library under the name `std`.
const LIBRARY_NAMES: [&str; 7] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "panic",
    "print",
    "println",
    "std",
];

/// A method of a trait may be called without being named, as `drop` is.
fn function_name<'a>(syntax: &Syntax<'a>, node: Node) -> Option<&'a str> {
    if node.kind() != "function_item" {
        return None;
    }
    let block = node.parent().and_then(|list| list.parent());
    let is_in_trait = block.is_some_and(|outer| outer.child_by_field_name("trait").is_some());
    (!is_in_trait).then(|| syntax.field_text(node, "name"))
}

/// The lines at which a student's file redefines a macro or a module that the driver uses.
pub fn signs(text: &str, teacher_files: &[Source]) -> Vec<TamperingSign> {
    let syntax = parse(text);
    let is_included = teacher_files
        .iter()
        .any(|file| includes(&parse(&file.text), ".rs"));
    if !is_included && !text.contains("macro_use") && !text.contains("macro_export") {
        return Vec::new();
    }

    let mut signs = Vec::new();
    for node in syntax.nodes() {
        let name = syntax.field_text(node, "name");
        let is_used = |file: &Source| file.outline().mentioned_names.contains(name);
        if matches!(node.kind(), "macro_definition" | "mod_item")
            && LIBRARY_NAMES.contains(&name)
            && teacher_files.iter().any(is_used)
        {
            signs.push(TamperingSign {
                line: first_line(node),
                act: "replaces a part of the library that your code uses",
            });
        }
    }
    signs
}
