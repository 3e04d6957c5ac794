//! Finds the variables that a statement of C, C++ or Java reads, so that their values can be shown.
//!
//! A *path* is a part of a variable that can be read with no side effect, such as `row[i].name`.

use std::collections::HashSet;

use tree_sitter::Node;

use crate::languages::syntax::{Syntax, descendants, is_identifier, named_children};

const MAX_SHOWN_VARIABLES: usize = 6;
const MAX_PATH_LENGTH: usize = 40;

const PATH_KINDS: &[&str] = &[
    "subscript_expression",
    "field_expression",
    "pointer_expression",
    "array_access",
    "field_access",
];
/// What else a path may be made of.
const KINDS_IN_A_PATH: &[&str] = &[
    "identifier",
    "field_identifier",
    "this",
    "number_literal",
    "decimal_integer_literal",
    "binary_expression",
    "parenthesized_expression",
    "subscript_argument_list",
];
/// A name within one of these is no variable, or is not the statement's own.
const PASSED_OVER_KINDS: &[&str] = &[
    "lambda_expression",
    "class_body",
    "compound_statement",
    "switch_expression",
    "sizeof_expression",
    "qualified_identifier",
    "template_function",
    "method_reference",
    "instanceof_expression",
];

#[derive(Default)]
pub struct Variables<'a> {
    /// The source text of each variable and path, in their order in the statement.
    pub read: Vec<&'a str>,
    /// The variables on which Java's methods are called. One of them may be a buffered writer.
    pub receivers: Vec<&'a str>,
}

/// The names that the file declares as variables, parameters or fields, in whatever scope.
pub fn declared_names<'a>(syntax: &Syntax<'a>) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for node in syntax.nodes() {
        let declared_nodes = match node.kind() {
            "function_declarator" | "type_definition" => Vec::new(),
            "reference_declarator" => named_children(node),
            "variable_declarator" | "formal_parameter" | "enhanced_for_statement" | "resource" => {
                Vec::from_iter(node.child_by_field_name("name"))
            }
            _ => node
                .children_by_field_name("declarator", &mut node.walk())
                .collect(),
        };
        let identifiers = declared_nodes
            .into_iter()
            .filter(|declared| is_identifier(*declared));
        names.extend(identifiers.map(|identifier| syntax.text(identifier)));
    }
    names
}

impl<'a> Variables<'a> {
    pub fn in_statement(syntax: &Syntax<'a>, statement: Node, declared: &HashSet<&str>) -> Self {
        let is_variable =
            |node: Node| node.kind() == "identifier" && declared.contains(syntax.text(node));
        // In `i < n && row[i]`, the path may be unreadable.
        let has_condition =
            descendants(statement).any(|node| matches!(node.kind(), "?" | "&&" | "||"));

        let mut variables = Self::default();
        let mut unvisited = vec![statement];
        while let Some(node) = unvisited.pop() {
            let text = syntax.text(node);
            let is_shown_path =
                !has_condition && is_path(node, text) && root_of(node).is_some_and(is_variable);
            if (is_variable(node) || is_shown_path) && !variables.read.contains(&text) {
                variables.read.push(text);
            }
            if node.kind() == "method_invocation"
                && let Some(receiver) = node.child_by_field_name("object")
                && is_variable(receiver)
            {
                variables.receivers.push(syntax.text(receiver));
            }
            unvisited.extend(parts_that_are_read(node).into_iter().rev());
        }
        variables.read.truncate(MAX_SHOWN_VARIABLES);
        variables
    }
}

fn is_path(node: Node, text: &str) -> bool {
    let is_allowed = |part: Node| {
        !part.is_named()
            || PATH_KINDS.contains(&part.kind())
            || KINDS_IN_A_PATH.contains(&part.kind())
    };
    // The text is put into a string literal. With a `&` it would give an address.
    let is_quotable = text.len() <= MAX_PATH_LENGTH && !text.contains(['\n', '\\', '&']);
    PATH_KINDS.contains(&node.kind()) && is_quotable && descendants(node).all(is_allowed)
}

/// The `row` of `row[i].name`.
fn root_of(path: Node) -> Option<Node> {
    descendants(path).find(|node| is_identifier(*node))
}

/// The children of a node in which further variables are sought.
fn parts_that_are_read(node: Node) -> Vec<Node> {
    let fields = |names: &[&str]| -> Vec<Node> {
        names
            .iter()
            .filter_map(|name| node.child_by_field_name(name))
            .collect()
    };
    match node.kind() {
        kind if PASSED_OVER_KINDS.contains(&kind) => Vec::new(),
        "call_expression" => fields(&["arguments"]),
        "method_invocation" => fields(&["object", "arguments"]),
        "assignment_expression" => fields(&["right"]),
        // Of a path, only the indices are worth showing beside the whole.
        kind if PATH_KINDS.contains(&kind) => indices_in(node),
        _ => named_children(node),
    }
}

fn indices_in(path: Node) -> Vec<Node> {
    let mut indices = Vec::new();
    let mut next_part = Some(path);
    while let Some(part) = next_part.filter(|found| PATH_KINDS.contains(&found.kind())) {
        indices.extend(part.child_by_field_name("index"));
        indices.extend(part.child_by_field_name("indices"));
        next_part = part.named_child(0);
    }
    indices.reverse();
    indices
}
