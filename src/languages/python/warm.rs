//! Starts Python "warm": one interpreter loads the program's first imports, and then forks for each
//! case. `server.py` does that work.
//!
//! A "cold" run starts a new interpreter, as the student does. A warm run must behave just the
//! same, so a program that could tell the difference is not run warm.

use std::collections::HashSet;

use tree_sitter::Node;

use super::imports::name_without_alias;
use crate::languages::syntax::{Syntax, named_children};
use crate::languages::warm::WarmStart;

/// A one-line program that takes the server's source from its first argument, and runs that source.
///
/// The `{}` is a separate dictionary for the server's global names. That keeps them out of the
/// module `__main__`, where the student's program would see them.
const BOOT_SCRIPT: &str = "exec(__import__('sys').argv.pop(1), {})";

/// The modules that are safe to load before the first case. Loading such a module prints nothing,
/// starts nothing and reads no input.
#[rustfmt::skip]
pub const PRELOADABLE_MODULES: &[&str] = &[
    "__future__", "abc", "array", "ast", "bisect", "collections", "contextlib", "copy", "csv",
    "dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "heapq", "io",
    "itertools", "json", "math", "operator", "os", "random", "re", "statistics", "string", "sys",
    "time", "types", "typing",
];

/// A program that uses one of these names depends on how the interpreter manages memory.
const MEMORY_NAMES: &[&str] = &["__del__", "gc", "weakref", "RecursionError", "MemoryError"];

/// The built-in functions that give away an object's address.
const ADDRESS_FUNCTIONS: &[&str] = &["id", "hash"];

/// The built-in functions and classes that a program may well keep in a collection.
#[rustfmt::skip]
const BUILT_IN_CALLABLES: &[&str] = &[
    "abs", "all", "any", "bin", "bool", "chr", "complex", "dict", "divmod", "float", "hex", "int",
    "len", "list", "max", "min", "oct", "ord", "pow", "print", "repr", "reversed", "round", "set",
    "sorted", "str", "sum", "tuple",
];

/// These functions only call or consult a function that they are given, and do not hand it back.
#[rustfmt::skip]
const CONSUMING_FUNCTIONS: &[&str] = &["defaultdict", "filter", "isinstance", "map", "reduce"];

/// Returns the interpreter's options for a warm start, or `None` if the program must run cold.
/// `texts` holds the source of each of the program's files, with the main file first.
pub fn start(texts: &[String]) -> Option<WarmStart> {
    let files: Vec<Syntax> = texts
        .iter()
        .map(|text| Syntax::parse(tree_sitter_python::LANGUAGE, text))
        .collect();
    let main_file = files.first()?;
    if could_behave_differently_in_fork(&files) {
        return None;
    }

    // The command becomes `python3 -c BOOT_SCRIPT SERVER_SOURCE MODULES MAIN_FILE`.
    let modules_to_load = leading_imports(main_file).join(" ");
    let options = [
        "-c",
        BOOT_SCRIPT,
        include_str!("server.py"),
        &modules_to_load,
    ];
    Some(WarmStart {
        options: options.map(str::to_owned).into(),
        // Python runs the server from its source, so no helper program has to be compiled.
        server_source: None,
    })
}

/// Whether a program could behave differently in a fork. Its objects have other addresses there
/// than in a cold run, and are collected at other times.
fn could_behave_differently_in_fork(files: &[Syntax]) -> bool {
    if any_node(files, inspects_memory) {
        return true;
    }
    // A set is ordered by its members' hashes, and an object's hash is its address. So a set of
    // objects may be in another order in a fork. A function is such an object too.
    any_node(files, makes_a_set) && (any_node(files, makes_an_object) || keeps_a_function(files))
}

fn any_node(files: &[Syntax], predicate: fn(&Syntax, Node) -> bool) -> bool {
    files
        .iter()
        .any(|file| file.nodes().any(|node| predicate(file, node)))
}

/// Whether a node depends on addresses or on garbage collection, as do the name `gc`, the call
/// `id(row)` and the argument `key=id`.
fn inspects_memory(file: &Syntax, node: Node) -> bool {
    match node.kind() {
        "identifier" => MEMORY_NAMES.contains(&file.text(node)),
        "call" => ADDRESS_FUNCTIONS.contains(&file.field_text(node, "function")),
        "keyword_argument" => {
            file.field_text(node, "name") == "key"
                && ADDRESS_FUNCTIONS.contains(&file.field_text(node, "value"))
        }
        _ => false,
    }
}

fn makes_a_set(file: &Syntax, node: Node) -> bool {
    match node.kind() {
        "set" | "set_comprehension" => true,
        "identifier" => matches!(file.text(node), "set" | "frozenset"),
        // An operation such as `a.keys() & b` gives a set too.
        "binary_operator" => {
            is_dictionary_view(file.field_text(node, "left"))
                || is_dictionary_view(file.field_text(node, "right"))
        }
        _ => false,
    }
}

fn is_dictionary_view(expression: &str) -> bool {
    expression.ends_with(".keys()") || expression.ends_with(".items()")
}

fn makes_an_object(file: &Syntax, node: Node) -> bool {
    match node.kind() {
        // Only the framework makes objects of a class of tests.
        "class_definition" => !file.text(node).contains("def test_"),
        "identifier" => file.text(node) == "object",
        _ => false,
    }
}

/// Whether a program uses a function as a value, which could then get into a set.
fn keeps_a_function(files: &[Syntax]) -> bool {
    // What is imported counts too, since it may be a function. Nothing in `sys` is kept in a set.
    let mut names: HashSet<&str> = BUILT_IN_CALLABLES.iter().copied().collect();
    for file in files {
        for node in file.nodes() {
            names.extend(names_bound_by(file, node));
        }
    }
    names.retain(|name| !matches!(*name, "sys" | "stdin" | "stdout"));

    files.iter().any(|file| {
        let mut functions = file.nodes().filter(|node| match node.kind() {
            // The keyword `lambda` has this kind too, but is not a named node.
            "lambda" => node.is_named(),
            "identifier" => names.contains(file.text(*node)),
            "attribute" => names.contains(file.field_text(*node, "object")),
            _ => false,
        });
        functions.any(|function| is_kept(file, function))
    })
}

/// The names that a `def` or an import gives to functions and modules.
fn names_bound_by<'a>(file: &Syntax<'a>, node: Node) -> Vec<&'a str> {
    match node.kind() {
        "function_definition" => vec![file.field_text(node, "name")],
        "aliased_import" => vec![file.field_text(node, "alias")],
        "dotted_name" => vec![file.text(node)],
        _ => Vec::new(),
    }
}

/// Whether the program holds on to what a node names, and does not merely call or declare it.
fn is_kept(file: &Syntax, node: Node) -> bool {
    let Some(parent) = node.parent() else {
        return false;
    };
    match parent.kind() {
        "call" | "attribute" | "function_definition" | "dotted_name" | "aliased_import" => false,
        "type" | "generic_type" | "decorator" => false,
        "keyword_argument" => file.field_text(parent, "name") != "key",
        "argument_list" => {
            let callee = parent
                .parent()
                .map(|call| file.field_text(call, "function"));
            let is_consumed = callee.is_some_and(|name| CONSUMING_FUNCTIONS.contains(&name));
            !is_consumed
        }
        _ => true,
    }
}

/// The modules that a file imports before it does anything else. The list stops at the first
/// statement that imports a module which is not safe to load ahead.
fn leading_imports<'a>(file: &Syntax<'a>) -> Vec<&'a str> {
    let mut leading_modules = Vec::new();
    for statement in file.top_level_nodes() {
        let modules = match statement.kind() {
            "comment" => continue,
            "expression_statement" if is_docstring(statement) => continue,
            "future_import_statement" => vec!["__future__"],
            "import_from_statement" => vec![file.field_text(statement, "module_name")],
            "import_statement" => named_children(statement)
                .into_iter()
                .map(|imported| name_without_alias(file, imported))
                .collect(),
            _ => break,
        };
        if !modules
            .iter()
            .all(|module| PRELOADABLE_MODULES.contains(module))
        {
            break;
        }
        leading_modules.extend(modules);
    }
    leading_modules
}

fn is_docstring(statement: Node) -> bool {
    named_children(statement).into_iter().all(is_plain_string)
}

/// Whether a node is a string that runs no code, unlike an f-string with a `{value}` in it.
fn is_plain_string(node: Node) -> bool {
    node.kind() == "string"
        && named_children(node)
            .iter()
            .all(|part| part.kind() != "interpolation")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The modules that a warm start loads ahead, or `None` if the program must run cold.
    fn modules_loaded_ahead(source: &str) -> Option<String> {
        let mut warm_start = start(&[source.to_owned()])?;
        // The list of modules is the last option.
        warm_start.options.pop()
    }

    #[test]
    fn imports_before_any_other_code_are_loaded_ahead() {
        let source = "'''Doc.'''\n\
                      # note\n\
                      import re, math as m\n\
                      from sys import stdin\n\
                      x = 1\n\
                      import json\n";
        assert_eq!(modules_loaded_ahead(source).unwrap(), "re math sys");
    }

    #[test]
    fn loading_ahead_stops_at_a_module_of_the_students() {
        assert_eq!(
            modules_loaded_ahead("import util\nimport re\n").unwrap(),
            ""
        );
        assert_eq!(modules_loaded_ahead("from . import re\n").unwrap(), "");
    }

    #[test]
    fn a_variable_named_id_in_a_set_can_run_warm() {
        let source = "id = 3\nprint({id})\n";
        let no_modules = "";
        assert_eq!(modules_loaded_ahead(source).unwrap(), no_modules);
    }

    #[test]
    fn a_program_with_both_classes_and_sets_runs_cold() {
        for set_code in [
            "print({A()})",
            "edges = defaultdict(set)",
            "both = a.keys() & b",
        ] {
            let source = format!("class A: pass\n{set_code}\n");
            assert_eq!(modules_loaded_ahead(&source), None, "{source}");
        }
    }

    #[test]
    fn a_program_that_could_put_a_function_in_a_set_runs_cold() {
        for source in [
            "def f(): pass\nprint({f})",
            "steps = [lambda: 1]\nprint(set(steps))",
            "print({min, max})",
            "import math as m\nprint({m.sin, m.cos})",
            "from operator import add, sub\nprint({add, sub})",
        ] {
            assert_eq!(modules_loaded_ahead(source), None, "{source}");
        }
    }

    #[test]
    fn a_program_that_only_calls_its_functions_can_run_warm_with_sets() {
        let source = "import math, sys\n\
                      input = sys.stdin.readline\n\
                      def root(n: int): return math.isqrt(n)\n\
                      seen = set(map(int, input().split()))\n\
                      print(sorted(seen, key=lambda n: root(n)))\n";
        assert_eq!(modules_loaded_ahead(source).unwrap(), "math sys");
    }

    #[test]
    fn a_program_that_uses_addresses_runs_cold() {
        assert_eq!(modules_loaded_ahead("print(id(1))\n"), None);
        assert_eq!(modules_loaded_ahead("nodes.sort(key=id)\n"), None);
    }
}
