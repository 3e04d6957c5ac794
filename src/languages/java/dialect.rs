//! Tells which nodes of tree-sitter's Java grammar are functions, loops and so on.

use tree_sitter::Node;

use crate::languages::dialect::Dialect;
use crate::languages::syntax::Syntax;

pub const DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_java::LANGUAGE.into(),
    functions: &["method_declaration", "constructor_declaration"],
    types: &[
        "class_declaration",
        "interface_declaration",
        "enum_declaration",
        "record_declaration",
    ],
    loops: &[
        "for_statement",
        "enhanced_for_statement",
        "while_statement",
        "do_statement",
    ],
    // A self-test is code with which students try out their own methods. In Java that is `main`,
    // which does not run when the teacher's code calls those methods.
    is_self_test: is_main_method,
    has_overloads: true,
};

fn is_main_method(syntax: &Syntax, node: Node) -> bool {
    node.kind() == "method_declaration" && syntax.field_text(node, "name") == "main"
}
