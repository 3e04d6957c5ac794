//! The loops of a source file, and which of them cannot be endless.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use crate::languages::syntax::{Syntax, descendants};
use crate::languages::usage::Dialect;

pub struct Loop {
    pub lines: RangeInclusive<usize>,
    pub plainly_ends: bool,
}

/// Outer ones first.
pub fn loops(dialect: &Dialect, text: &str) -> Vec<Loop> {
    let syntax = Syntax::parse((dialect.grammar)(), text);
    let of_node = |node: Node| Loop {
        lines: node.start_position().row + 1..=node.end_position().row + 1,
        plainly_ends: goes_over_a_range(&syntax, node)
            || counts_to_a_bound(&syntax, node) == Some(true),
    };
    syntax
        .nodes()
        .filter(|node| dialect.loops.contains(&node.kind()))
        .map(of_node)
        .collect()
}

/// A list that grows in the loop has no end, so of Python's only `range` counts.
fn goes_over_a_range(syntax: &Syntax, node: Node) -> bool {
    matches!(node.kind(), "for_range_loop" | "enhanced_for_statement")
        || syntax.field(node, "right").starts_with("range(")
}

/// As in `for (…; i < n; i++)`, where the body changes neither `i` nor `n`.
fn counts_to_a_bound(syntax: &Syntax, node: Node) -> Option<bool> {
    let (condition, update) = (
        node.child_by_field_name("condition")?,
        syntax.field(node, "update"),
    );
    let (counter, bound) = (
        syntax.field(condition, "left"),
        syntax.field(condition, "right"),
    );
    let step = match syntax.field(condition, "operator") {
        "<" | "<=" => "++",
        ">" => "--",
        _ => return None,
    };
    let changes = |own: Node| {
        matches!(own.kind(), "assignment_expression" | "update_expression")
            && own
                .named_child(0)
                .is_some_and(|changed| [counter, bound].contains(&syntax.text(changed)))
    };
    Some(
        [format!("{counter}{step}"), format!("{step}{counter}")]
            .iter()
            .any(|own| own == update)
            && !descendants(node.child_by_field_name("body")?).any(changes),
    )
}
