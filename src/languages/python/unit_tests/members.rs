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
const FILLING_METHODS: &[&str] = &["append", "extend", "insert", "add", "update"];
/// Matches a decorator that skips a test whatever the circumstances.
static SKIP_MARK: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"^@(?:unittest\.|(?:pytest\.)?mark\.)?skip\b"));

fn describe<'tree>(syntax: &Syntax, statement: Node<'tree>) -> Description<'tree> {
    let definition = statement
        .child_by_field_name("definition")
        .unwrap_or(statement);
    let decorators = &syntax.text(statement)[..definition.start_byte() - statement.start_byte()];
    let names = defined_names(syntax, definition);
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

/// A statement that does more than to define names, or to fill the tables that they stand for, has none.
fn defined_names<'tree>(syntax: &Syntax, statement: Node<'tree>) -> Vec<Node<'tree>> {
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
        _ => filled_variables(syntax, statement).unwrap_or_default(),
    }
}

/// The variables that a statement sets or adds to, or `None` if it does anything else.
fn filled_variables<'tree>(syntax: &Syntax, node: Node<'tree>) -> Option<Vec<Node<'tree>>> {
    let field = |name: &str| node.child_by_field_name(name);
    let target = match node.kind() {
        "comment" => return Some(Vec::new()),
        "for_statement" if field("alternative").is_none() => {
            return filled_variables(syntax, field("body")?);
        }
        "block" | "expression_statement" => {
            let parts = named_children(node).into_iter();
            let variables: Option<Vec<_>> =
                parts.map(|part| filled_variables(syntax, part)).collect();
            return Some(variables?.concat());
        }
        "assignment" | "augmented_assignment" => {
            let left = field("left")?;
            left.child_by_field_name("value").unwrap_or(left)
        }
        "call" => {
            let method = field("function")?;
            let is_filling = FILLING_METHODS.contains(&syntax.field_text(method, "attribute"));
            method
                .child_by_field_name("object")
                .filter(|_| is_filling)?
        }
        _ => return None,
    };
    let variables = descendants(target).filter(|part| part.kind() == "identifier");
    is_made_of_variables(target).then(|| variables.collect())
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
