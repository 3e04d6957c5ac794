//! Finds the loops of a source file, and tells which of them cannot be endless.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::dialect::Dialect;
use super::syntax::{Syntax, descendants, first_line};

pub struct Loop {
    /// The lines that the loop spans, counted from 1.
    pub lines: RangeInclusive<usize>,
    /// Whether the loop's form alone shows that it ends.
    pub is_sure_to_end: bool,
}

/// The loops in `text`. An outer loop comes before the loops inside it. `dialect` holds the grammar
/// of the text's language.
pub fn find_loops(dialect: &Dialect, text: &str) -> Vec<Loop> {
    let syntax = dialect.parse(text);

    let mut all_loops = Vec::new();
    for node in syntax.nodes() {
        if dialect.loops.contains(&node.kind()) {
            let last_line = node.end_position().row + 1;
            all_loops.push(Loop {
                lines: first_line(node)..=last_line,
                is_sure_to_end: goes_over_a_range(&syntax, node)
                    || counts_to_a_bound(&syntax, node),
            });
        }
    }
    all_loops
}

/// Whether a loop is a for-each loop of C++ or Java, or Python's `for ... in range(...)`.
///
/// Python's other `for` loops do not count, because one over a list that grows never ends.
fn goes_over_a_range(syntax: &Syntax, loop_node: Node) -> bool {
    let is_for_each = matches!(
        loop_node.kind(),
        "for_range_loop" | "enhanced_for_statement"
    );
    // In `for row in rows`, Python's grammar calls `rows` the right side.
    let python_iterable = syntax.field_text(loop_node, "right");
    is_for_each || python_iterable.starts_with("range(")
}

/// Whether a loop is like `for (...; i < n; i++)`, with a body that changes neither `i` nor `n`.
fn counts_to_a_bound(syntax: &Syntax, loop_node: Node) -> bool {
    let Some(condition) = loop_node.child_by_field_name("condition") else {
        return false;
    };
    let Some(body) = loop_node.child_by_field_name("body") else {
        return false;
    };

    let counter = syntax.field_text(condition, "left");
    let bound = syntax.field_text(condition, "right");
    // This is the step that would move the counter towards the bound.
    let step = match syntax.field_text(condition, "operator") {
        "<" | "<=" => "++",
        ">" => "--",
        // `>=` is not accepted, because `i >= 0` is true for ever if `i` is unsigned.
        _ => return false,
    };
    let update = syntax.field_text(loop_node, "update");
    let steps_toward_bound =
        update == format!("{counter}{step}") || update == format!("{step}{counter}");

    if !steps_toward_bound {
        return false;
    }

    let body_changes_condition = descendants(body)
        .filter_map(|node| changed_variable(syntax, node))
        .any(|variable| variable == counter || variable == bound);
    !body_changes_condition
}

/// The variable that a node changes, if the node is like `i = 0` or `i++`.
fn changed_variable<'a>(syntax: &Syntax<'a>, node: Node) -> Option<&'a str> {
    if !matches!(node.kind(), "assignment_expression" | "update_expression") {
        return None;
    }
    let target = node.named_child(0)?;
    Some(syntax.text(target))
}
