//! Tells which nodes of tree-sitter's C and C++ grammars are functions, loops, imports and so on.

use tree_sitter::Node;

use crate::languages::dialect::{Declaration, Dialect, MemberAccess};
use crate::languages::syntax::{Syntax, descendants, named_children};

pub const C_DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_c::LANGUAGE.into(),
    has_overloads: false,
    ..CPP_DIALECT
};

pub const CPP_DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    // Macros count as functions.
    functions: &["function_definition", "preproc_function_def", "preproc_def"],
    types: &["class_specifier", "struct_specifier"],
    imports: &["preproc_include"],
    // Each of these is a kind of node, with the field in which it holds the new names.
    declarations: &[
        Declaration::new("declaration", "declarator"),
        Declaration::new("field_declaration", "declarator"),
        Declaration::new("parameter_declaration", "declarator"),
        Declaration::new("optional_parameter_declaration", "declarator"),
        Declaration::new("for_range_loop", "declarator"),
        Declaration::new("type_definition", "declarator"),
    ],
    // These two describe `list.size` and `std::sort`.
    member_accesses: &[
        MemberAccess {
            kind: "field_expression",
            qualifier_field: "argument",
            member_field: "field",
        },
        MemberAccess {
            kind: "qualified_identifier",
            qualifier_field: "scope",
            member_field: "name",
        },
    ],
    loops: &[
        "for_statement",
        "for_range_loop",
        "while_statement",
        "do_statement",
    ],
    is_global_variable,
    // A self-test is code with which a student tries out their own functions. In C and C++ that is
    // the student's `main`, which is removed before the teacher's code calls those functions. So no
    // node needs to be marked as a self-test.
    is_self_test: |_, _| false,
    has_overloads: true,
};

/// Whether a node defines a variable that is outside every function, and is not a constant.
fn is_global_variable(syntax: &Syntax, node: Node) -> bool {
    node.kind() == "declaration"
        && is_at_file_or_namespace_level(node)
        && !is_constant_or_extern(syntax, node)
        && !is_prototype(node)
}

fn is_at_file_or_namespace_level(declaration: Node) -> bool {
    // A "translation_unit" is a whole file, and a "declaration_list" is the body of a namespace.
    declaration
        .parent()
        .is_some_and(|parent| matches!(parent.kind(), "translation_unit" | "declaration_list"))
}

fn is_constant_or_extern(syntax: &Syntax, declaration: Node) -> bool {
    has_specifier(syntax, declaration, &["const", "constexpr", "extern"])
}

fn is_prototype(declaration: Node) -> bool {
    descendants(declaration).any(|node| node.kind() == "function_declarator")
}

/// Whether a declaration or a definition has any of these keywords, such as `static`.
pub fn has_specifier(syntax: &Syntax, declaration: Node, keywords: &[&str]) -> bool {
    named_children(declaration)
        .into_iter()
        .any(|child| keywords.contains(&syntax.text(child)))
}
