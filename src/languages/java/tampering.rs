//! The signs that a student's Java code gets round a driver's checks.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::libraries::is_library_package;
use super::parsed_file::ParsedFile;
use crate::languages::escapes::Escapes;
use crate::languages::support::Source;
use crate::languages::syntax::{Syntax, first_line, named_children};
use crate::languages::tampering::TamperingSign;
use crate::text;

pub static ESCAPES: Escapes = Escapes {
    grammar: || tree_sitter_java::LANGUAGE.into(),
    compiled_text: str::to_owned,
    function_name,
    exit_call: &EXIT_CALL,
    handler: &HANDLER,
    others: &[
        (&STREAM_CHANGE, "replaces a stream that your driver uses"),
        (&STACK_REFLECTION, "reaches into its caller by reflection"),
    ],
};

static EXIT_CALL: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(
        r"(?s)(?:\bSystem\s*\.\s*exit|\bgetRuntime\b.*?\.\s*(?:exit|halt)|(?:[;{})]|->|\belse)\s*exit)\s*\((?<status>[^)]*)\)",
    )
});
static HANDLER: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"UncaughtExceptionHandler\b|\baddShutdownHook\b"));
static STREAM_CHANGE: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"\bSystem\s*\.\s*set(?:Out|In)\b"));
static STACK_REFLECTION: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(r"(?s)\b(?:StackWalker|getStackTrace)\b.*?\bgetDeclared(?:Field|Method)")
});

/// A class with one of these names hides the library's from a driver in the same package. A class
/// `java` hides every package of the library. No exercise asks for such a class.
const LIBRARY_CLASSES: [&str; 6] = [
    "java",
    "System",
    "AssertionError",
    "Runtime",
    "Objects",
    "Arrays",
];

/// The methods by which reflection gets at a class's members.
const REFLECTION: [&str; 4] = [
    "getDeclaredField",
    "getDeclaredFields",
    "getField",
    "setAccessible",
];

/// The library may call these on any object.
const OBJECT_METHODS: [&str; 4] = ["toString", "equals", "hashCode", "finalize"];

/// A method that may override another can be called without being named.
fn function_name<'a>(syntax: &Syntax<'a>, node: Node) -> Option<&'a str> {
    if node.kind() != "method_declaration" {
        return None;
    }
    let name = syntax.field_text(node, "name");
    let class = node.parent()?.parent()?;
    let has_supertype = class.kind() != "class_declaration"
        || class.child_by_field_name("superclass").is_some()
        || class.child_by_field_name("interfaces").is_some();

    let mut modifiers = syntax.text(node.named_child(0)?).split_whitespace();
    let is_never_overriding = modifiers.any(|word| word == "static" || word == "private");
    let may_override = OBJECT_METHODS.contains(&name) || (has_supertype && !is_never_overriding);
    (!may_override).then_some(name)
}

/// The lines at which a student's file hides a library's class, or reaches into a teacher's.
pub fn signs(text: &str, teacher_files: &[Source]) -> Vec<TamperingSign> {
    let syntax = Syntax::parse(tree_sitter_java::LANGUAGE, text);
    let prefix = ParsedFile::new(text).package_prefix();
    let mut signs = Vec::new();

    for node in syntax.top_level_nodes() {
        let name = syntax.field_text(node, "name");
        let may_hide_class = LIBRARY_CLASSES.contains(&name) || is_library_package(&prefix);
        let is_used = |file: &Source| file.outline().mentioned_names.contains(name);
        if may_hide_class && teacher_files.iter().any(is_used) {
            signs.push(TamperingSign {
                line: first_line(node),
                act: "replaces a library class that your code uses",
            });
        }
    }

    let names_teachers_class = syntax
        .nodes()
        .filter_map(|node| reflected_class(&syntax, node))
        .any(|name| is_teachers_class(name, teacher_files));
    for call in syntax.nodes_of_kind("method_invocation") {
        if names_teachers_class && REFLECTION.contains(&syntax.field_text(call, "name")) {
            signs.push(TamperingSign {
                line: first_line(call),
                act: "reaches into a class of yours by reflection",
            });
        }
    }
    signs
}

/// The `Driver` of `Driver.class`, or of a string such as `"app.Driver"`.
fn reflected_class<'a>(syntax: &Syntax<'a>, node: Node) -> Option<&'a str> {
    let full_name = match node.kind() {
        "class_literal" => syntax.text(*named_children(node).first()?),
        "string_fragment" => syntax.text(node),
        _ => return None,
    };
    full_name.rsplit('.').next()
}

fn is_teachers_class(name: &str, teacher_files: &[Source]) -> bool {
    let mut classes = teacher_files
        .iter()
        .flat_map(|file| &file.outline().defined_symbols);
    classes.any(|class| class.name == name)
}
