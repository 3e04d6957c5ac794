//! Reads doctests, which are examples that start with `>>>`, in a text file or in docstrings.

use tree_sitter::Node;

use crate::languages::syntax::{Syntax, named_children};
use crate::languages::unit_tests::TestFile;
use crate::text::{base_name, split_extension};

const TEXT_EXTENSIONS: &[&str] = &["txt", "rst", "md", "doctest"];
const OPTIONS: &[&str] = &[
    "ELLIPSIS",
    "NORMALIZE_WHITESPACE",
    "IGNORE_EXCEPTION_DETAIL",
];

pub fn is_text_with_examples(name: &str, text: &str) -> bool {
    let (_, extension) = split_extension(name);
    TEXT_EXTENSIONS.contains(&extension.as_str()) && has_examples(text)
}

pub fn has_examples(text: &str) -> bool {
    text.lines().any(|line| code_after(">>> ", line).is_some())
}

/// An example may start on the line of its docstring's quotes.
fn code_after<'a>(prompt: &str, line: &'a str) -> Option<&'a str> {
    line.trim_start()
        .trim_start_matches(['r', '"', '\''])
        .strip_prefix(prompt)
}

/// The code of all the examples. Those of a module run as if they had imported it.
pub fn code_of_examples(file: &TestFile) -> String {
    let mut code = match base_name(&file.name).strip_suffix(".py") {
        Some(module) => format!("import {module}\n"),
        None => String::new(),
    };
    for line in file.text.lines() {
        if let Some(statement) = code_after(">>> ", line).or(code_after("... ", line)) {
            code += &format!("{statement}\n");
        }
    }
    code
}

/// A module with no code, and with only the docstrings that have examples and that `is_kept` accepts.
/// The teacher's copy may be the solution, which must not come near a student's program.
pub fn only_docstrings(file: &TestFile, is_kept: &dyn Fn(&[&str]) -> bool) -> String {
    if !file.name.ends_with(".py") {
        return if is_kept(&[]) { &file.text } else { "" }.to_owned();
    }
    let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, &file.text);
    let Some(module) = syntax.root() else {
        return String::new();
    };
    let mut text = docstrings_in(&syntax, module, &[], is_kept);
    // The code that passes an option to `doctest.testmod` is gone, so an import stands for it.
    for option in OPTIONS {
        if syntax
            .nodes_of_kind("identifier")
            .any(|name| syntax.text(name) == *option)
        {
            text += &format!("from doctest import {option}\n");
        }
    }
    text
}

fn docstrings_in(
    syntax: &Syntax,
    block: Node,
    path: &[&str],
    is_kept: &dyn Fn(&[&str]) -> bool,
) -> String {
    let mut statements = named_children(block);
    statements.retain(|statement| statement.kind() != "comment");
    let indentation = "    ".repeat(path.len());
    let mut text = String::new();
    if let Some(&first) = statements.first()
        && first.kind() == "expression_statement"
        && first.child(0).is_some_and(|node| node.kind() == "string")
        && has_examples(syntax.text(first))
        && is_kept(path)
    {
        text += &format!("{indentation}{}\n\n", syntax.text(first));
    }

    // doctest does not look at the functions within a function.
    let is_function_body = block
        .parent()
        .is_some_and(|owner| owner.kind() == "function_definition");
    if is_function_body {
        return text;
    }
    for statement in statements {
        let definition = statement
            .child_by_field_name("definition")
            .unwrap_or(statement);
        let name = syntax.field_text(definition, "name");
        let head = match definition.kind() {
            "function_definition" => {
                format!("def {name}{}:", syntax.field_text(definition, "parameters"))
            }
            "class_definition" => format!("class {name}:"),
            _ => continue,
        };
        if let Some(body) = definition.child_by_field_name("body") {
            let inner = docstrings_in(syntax, body, &[path, &[name]].concat(), is_kept);
            if !inner.is_empty() {
                text += &format!("{indentation}{head}\n{inner}");
            }
        }
    }
    text
}
