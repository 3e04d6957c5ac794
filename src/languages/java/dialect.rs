//! Tells which nodes of tree-sitter's Java grammar are functions, loops, imports and so on.

use tree_sitter::Node;

use crate::languages::dialect::{Declaration, Dialect, MemberAccess};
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
    imports: &["import_declaration"],
    // Each of these is a kind of node, with the field in which it holds the new names.
    declarations: &[
        Declaration::new("variable_declarator", "name"),
        Declaration::new("formal_parameter", "name"),
        Declaration::new("enhanced_for_statement", "name"),
    ],
    // In `Math.abs`, the qualifier is `Math` and the member is `abs`.
    member_accesses: &[
        MemberAccess {
            kind: "method_invocation",
            qualifier_field: "object",
            member_field: "name",
        },
        MemberAccess {
            kind: "field_access",
            qualifier_field: "object",
            member_field: "field",
        },
        MemberAccess {
            kind: "scoped_identifier",
            qualifier_field: "scope",
            member_field: "name",
        },
    ],
    loops: &[
        "for_statement",
        "enhanced_for_statement",
        "while_statement",
        "do_statement",
    ],
    is_global_variable: is_mutable_static_field,
    // A self-test is code with which students try out their own methods. In Java that is `main`,
    // which does not run when the teacher's code calls those methods.
    is_self_test: is_main_method,
    has_overloads: true,
};

fn is_mutable_static_field(syntax: &Syntax, node: Node) -> bool {
    if node.kind() != "field_declaration" {
        return false;
    }
    // If a declaration has modifiers, they are its first child.
    let modifiers = node.named_child(0).map_or("", |child| syntax.text(child));
    modifiers.contains("static") && !modifiers.contains("final")
}

fn is_main_method(syntax: &Syntax, node: Node) -> bool {
    node.kind() == "method_declaration" && syntax.field_text(node, "name") == "main"
}
