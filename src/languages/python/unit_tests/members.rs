//! Says what each statement in a Python file of tests is.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use crate::languages::edits::{Edit, apply_edits};
use crate::languages::syntax::{Syntax, descendants, named_children};
use crate::languages::unit_tests::members::{Description, Grammar, MemberKind};
use crate::text;

pub static GRAMMAR: Grammar = Grammar {
    language: || tree_sitter_python::LANGUAGE.into(),
    describe,
    empty_class: "pass",
};

/// Matches the names by which a framework finds something that no test names.
static FRAMEWORKS_NAME: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"(?i)^(?:setup|teardown|async|pytest|load_tests|__)"));
/// Matches a decorator that skips a test whatever the circumstances.
static SKIP_MARK: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"^@(?:unittest\.|(?:pytest\.)?mark\.)?skip\b"));

fn describe<'tree>(syntax: &Syntax, statement: Node<'tree>) -> Description<'tree> {
    let definition = statement
        .child_by_field_name("definition")
        .unwrap_or(statement);
    let decorators = &syntax.text(statement)[..definition.start_byte() - statement.start_byte()];
    let names = defined_names(definition);
    let name = names.first().map_or("", |node| syntax.text(*node));
    let is_fixture = decorators.contains("fixture");

    let kind = if definition.kind() == "function_definition"
        && name.starts_with("test")
        && !is_fixture
    {
        MemberKind::Test
    } else if names.is_empty() || FRAMEWORKS_NAME.is_match(name) || decorators.contains("autouse") {
        MemberKind::Fixed
    } else {
        MemberKind::Optional
    };
    let is_class = definition.kind() == "class_definition";
    Description {
        kind,
        names,
        body: definition.child_by_field_name("body").filter(|_| is_class),
    }
}

/// A statement that does more than to define names has none.
fn defined_names(statement: Node) -> Vec<Node> {
    match statement.kind() {
        "function_definition" | "class_definition" => {
            Vec::from_iter(statement.child_by_field_name("name"))
        }
        "import_statement" | "import_from_statement" => {
            let mut cursor = statement.walk();
            let imported = statement.children_by_field_name("name", &mut cursor);
            // `import a.b` defines `a`, and `import a as b` defines `b`.
            imported
                .filter_map(|name| name.child_by_field_name("alias").or(name.named_child(0)))
                .collect()
        }
        "expression_statement" => {
            let assignment = named_children(statement).into_iter().next();
            let target = assignment.and_then(|node| node.child_by_field_name("left"));
            let is_assignment = assignment.is_some_and(|node| node.kind().ends_with("assignment"));
            match target {
                Some(node) if is_assignment && is_made_of_variables(node) => descendants(node)
                    .filter(|part| part.kind() == "identifier")
                    .collect(),
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}

fn is_made_of_variables(target: Node) -> bool {
    descendants(target).all(|node| !matches!(node.kind(), "attribute" | "subscript"))
}

pub fn without_skip_marks(text: &str) -> String {
    let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, text);
    let edits = syntax
        .nodes_of_kind("decorator")
        .filter(|decorator| SKIP_MARK.is_match(syntax.text(*decorator)))
        .map(|decorator| Edit::remove(decorator.byte_range()))
        .collect();
    apply_edits(text, edits).unwrap_or_else(|| text.to_owned())
}
