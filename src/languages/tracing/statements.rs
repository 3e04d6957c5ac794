//! Finds the statements of a C, C++ or Java file that could print, or that end a function.

use std::ops::Range;

use tree_sitter::Node;

use super::variables::{Variables, declared_names};
use crate::languages::syntax::{Syntax, ancestors, descendants, first_line, named_children};

const CALL_KINDS: &[&str] = &[
    "call_expression",
    "method_invocation",
    "object_creation_expression",
];
const FUNCTION_KINDS: &[&str] = &["function_definition", "method_declaration"];

pub struct TracedStatement<'a> {
    pub range: Range<usize>,
    pub line: usize,
    pub is_return: bool,
    pub variables: Variables<'a>,
}

pub struct FunctionBody<'a> {
    /// The bytes between the braces.
    pub range: Range<usize>,
    pub last_line: usize,
    pub result_type: &'a str,
}

/// An outer statement comes before those within it.
pub fn find_statements<'a>(syntax: &Syntax<'a>) -> Vec<TracedStatement<'a>> {
    let names = declared_names(syntax);
    let mut statements = Vec::new();
    for node in syntax.nodes() {
        let is_return = node.kind() == "return_statement";
        let may_print = node.kind() == "expression_statement" && has_call_or_shift(node);
        if (is_return || may_print) && can_be_put_in_a_block(syntax, node) {
            statements.push(TracedStatement {
                range: node.byte_range(),
                line: first_line(node),
                is_return,
                variables: Variables::in_statement(syntax, node, &names),
            });
        }
    }
    statements
}

pub fn find_function_bodies<'a>(syntax: &Syntax<'a>) -> Vec<FunctionBody<'a>> {
    let mut bodies = Vec::new();
    for function in syntax.nodes() {
        if FUNCTION_KINDS.contains(&function.kind())
            && !is_constexpr(syntax, function)
            && let Some(body) = function.child_by_field_name("body")
            && syntax.text(body).starts_with('{')
            && syntax.text(body).ends_with('}')
        {
            bodies.push(FunctionBody {
                range: body.start_byte() + 1..body.end_byte() - 1,
                last_line: body.end_position().row + 1,
                result_type: syntax.field_text(function, "type"),
            });
        }
    }
    bodies
}

/// Any call may print, since it may be a macro or a function of the teacher's. C++ prints with `<<`.
fn has_call_or_shift(statement: Node) -> bool {
    descendants(statement).any(|node| CALL_KINDS.contains(&node.kind()) || node.kind() == "<<")
}

fn can_be_put_in_a_block(syntax: &Syntax, statement: Node) -> bool {
    let is_in_a_body = |node: &Node| {
        matches!(
            node.kind(),
            "compound_statement" | "block" | "constructor_body"
        )
    };
    !statement.has_error()
        && ancestors(statement).any(|node| is_in_a_body(&node))
        && !ancestors(statement).any(|node| is_constexpr(syntax, node))
        && !gives_a_value(statement)
}

/// The compiler may run such a function itself, and cannot call a tracer then.
fn is_constexpr(syntax: &Syntax, node: Node) -> bool {
    node.kind() == "function_definition"
        && named_children(node)
            .into_iter()
            .any(|child| matches!(syntax.text(child), "constexpr" | "consteval"))
}

/// Whether this is a branch of Java's `x = switch ...`, or stands in GNU's `({ ... })`.
fn gives_a_value(statement: Node) -> bool {
    let outer_kinds: Vec<&str> = ancestors(statement)
        .take(4)
        .map(|node| node.kind())
        .collect();
    match outer_kinds[..] {
        ["switch_rule", _, _, around_switch] => {
            !matches!(around_switch, "block" | "expression_statement")
        }
        ["compound_statement", "parenthesized_expression", ..] => true,
        _ => false,
    }
}
