//! The kinds of node that play each part in tree-sitter's C and C++ grammars.

use tree_sitter::Node;

use crate::languages::dialect::{Access, Binder, Dialect};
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
    binders: &[
        Binder::new("declaration", "declarator"),
        Binder::new("field_declaration", "declarator"),
        Binder::new("parameter_declaration", "declarator"),
        Binder::new("optional_parameter_declaration", "declarator"),
        Binder::new("for_range_loop", "declarator"),
        Binder::new("type_definition", "declarator"),
    ],
    accesses: &[
        Access {
            kind: "field_expression",
            qualifier_field: "argument",
            member_field: "field",
        },
        Access {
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
    is_global: is_global_variable,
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
