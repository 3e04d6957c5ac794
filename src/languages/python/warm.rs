//! Python: a fork for each case, of an interpreter that has loaded the program's first imports.

use tree_sitter::Node;

use crate::languages::syntax::{Syntax, children};
use crate::languages::warm::WarmStart;

/// Gives the server names of its own, so that `__main__` stays as a program would find it.
const BOOT: &str = "exec(__import__('sys').argv.pop(1), {})";

/// Loading one of these prints nothing, starts nothing and reads no input.
#[rustfmt::skip]
const QUIET_MODULES: &[&str] = &[
    "__future__", "abc", "array", "ast", "bisect", "collections", "contextlib", "copy", "csv", "dataclasses",
    "datetime", "decimal", "enum", "fractions", "functools", "heapq", "io", "itertools", "json", "math", "operator",
    "os", "random", "re", "statistics", "string", "sys", "time", "types", "typing",
];

/// `texts` are the program's files, the one that it starts in first.
pub fn start(texts: &[String]) -> Option<WarmStart> {
    let files: Vec<Syntax> = texts
        .iter()
        .map(|text| Syntax::parse(tree_sitter_python::LANGUAGE, text))
        .collect();
    let modules = leading_imports(files.first()?).join(" ");
    let options = ["-c", BOOT, include_str!("server.py"), &modules]
        .map(str::to_owned)
        .into();
    (!may_notice_the_heap(&files)).then_some(WarmStart {
        options,
        helper: None,
    })
}

/// A fork's objects have other addresses than a cold run's, and are collected at other times.
fn may_notice_the_heap(files: &[Syntax]) -> bool {
    let has = |fits: fn(&Syntax, Node) -> bool| {
        files
            .iter()
            .any(|file| file.nodes().any(|node| fits(file, node)))
    };
    // A set is ordered by its members' hashes, and an object's is its address.
    has(looks_at_the_runtime) || (has(makes_a_set) && has(makes_an_object))
}

fn looks_at_the_runtime(file: &Syntax, node: Node) -> bool {
    let is_an_address = |part| matches!(file.field(node, part), "id" | "hash");
    match node.kind() {
        "identifier" => {
            matches!(
                file.text(node),
                "__del__" | "gc" | "weakref" | "RecursionError" | "MemoryError"
            )
        }
        "call" => is_an_address("function"),
        "keyword_argument" => file.field(node, "name") == "key" && is_an_address("value"),
        _ => false,
    }
}

fn makes_a_set(file: &Syntax, node: Node) -> bool {
    match node.kind() {
        "set" | "set_comprehension" => true,
        "identifier" => matches!(file.text(node), "set" | "frozenset"),
        "binary_operator" => ["left", "right"]
            .map(|side| file.field(node, side))
            .iter()
            .any(|side| side.ends_with(".keys()") || side.ends_with(".items()")),
        _ => false,
    }
}

fn makes_an_object(file: &Syntax, node: Node) -> bool {
    node.kind() == "class_definition"
        || (node.kind() == "identifier" && file.text(node) == "object")
}

/// The quiet modules that a file imports before it does anything else.
fn leading_imports<'a>(file: &Syntax<'a>) -> Vec<&'a str> {
    let mut modules = Vec::new();
    for statement in file.top_level() {
        let named = match statement.kind() {
            "comment" => continue,
            "expression_statement" if children(statement).iter().all(is_plain_string) => continue,
            "future_import_statement" => vec!["__future__"],
            "import_from_statement" => vec![file.field(statement, "module_name")],
            "import_statement" => children(statement)
                .into_iter()
                .map(|name| file.text(name.child_by_field_name("name").unwrap_or(name)))
                .collect(),
            _ => break,
        };
        if !named.iter().all(|name| QUIET_MODULES.contains(name)) {
            break;
        }
        modules.extend(named);
    }
    modules
}

fn is_plain_string(node: &Node) -> bool {
    node.kind() == "string"
        && children(*node)
            .iter()
            .all(|part| part.kind() != "interpolation")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_quiet_imports_before_any_other_code_are_loaded_ahead() {
        for (text, modules) in [
            (
                "'''Doc.'''\n# note\nimport re, math as m\nfrom sys import stdin\nx = 1\nimport json\n",
                Some("re math sys"),
            ),
            ("import own\nimport re\n", Some("")),
            ("from . import re\n", Some("")),
            ("id = 3\nprint({id})\n", Some("")),
            ("class A: pass\nprint({A()})\n", None),
            ("class A: pass\nedges = defaultdict(set)\n", None),
            ("class A: pass\nboth = a.keys() & b\n", None),
            ("print(id(1))\n", None),
            ("nodes.sort(key=id)\n", None),
        ] {
            assert_eq!(
                start(&[text.to_owned()])
                    .map(|own| own.options[3].clone())
                    .as_deref(),
                modules,
                "{text}"
            );
        }
    }
}
