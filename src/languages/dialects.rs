//! What each grammar calls the things that rules are about.

use tree_sitter::Node;

use super::syntax::{Syntax, children, descendants};
use super::usage::Dialect;

pub const C: Dialect = Dialect { grammar: || tree_sitter_c::LANGUAGE.into(), has_overloads: false, ..CPP };

pub const CPP: Dialect = Dialect {
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    functions: &["function_definition", "preproc_function_def", "preproc_def"],
    types: &["class_specifier", "struct_specifier"],
    binders: &[
        ("declaration", "declarator"),
        ("field_declaration", "declarator"),
        ("parameter_declaration", "declarator"),
        ("optional_parameter_declaration", "declarator"),
        ("for_range_loop", "declarator"),
        ("type_definition", "declarator"),
    ],
    accesses: &[("field_expression", "argument", "field"), ("qualified_identifier", "scope", "name")],
    loops: &["for_statement", "for_range_loop", "while_statement", "do_statement"],
    is_global: is_global_in_c,
    has_overloads: true,
};

pub const JAVA: Dialect = Dialect {
    grammar: || tree_sitter_java::LANGUAGE.into(),
    functions: &["method_declaration", "constructor_declaration"],
    types: &["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"],
    binders: &[
        ("variable_declarator", "name"),
        ("formal_parameter", "name"),
        ("enhanced_for_statement", "name"),
    ],
    accesses: &[
        ("method_invocation", "object", "name"),
        ("field_access", "object", "field"),
        ("scoped_identifier", "scope", "name"),
    ],
    loops: &["for_statement", "enhanced_for_statement", "while_statement", "do_statement"],
    is_global: |syntax, node| {
        let modifiers = || node.named_child(0).map_or("", |first| syntax.text(first));
        node.kind() == "field_declaration" && modifiers().contains("static") && !modifiers().contains("final")
    },
    has_overloads: true,
};

pub const PYTHON: Dialect = Dialect {
    grammar: || tree_sitter_python::LANGUAGE.into(),
    functions: &["function_definition"],
    types: &["class_definition"],
    binders: &[
        ("assignment", "left"),
        ("for_statement", "left"),
        ("for_in_clause", "left"),
        ("named_expression", "name"),
        ("as_pattern", "alias"),
        ("function_definition", "parameters"),
        ("lambda", "parameters"),
    ],
    accesses: &[("attribute", "object", "attribute")],
    loops: &["for_statement", "while_statement", "for_in_clause"],
    is_global: |_, node| node.kind() == "global_statement",
    has_overloads: false,
};

pub const RUST: Dialect = Dialect {
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    functions: &["function_item"],
    types: &["impl_item", "trait_item", "struct_item", "enum_item"],
    binders: &[
        ("let_declaration", "pattern"),
        ("parameter", "pattern"),
        ("for_expression", "pattern"),
        ("match_arm", "pattern"),
        ("let_condition", "pattern"),
        ("closure_parameters", ""),
        ("field_declaration", "name"),
    ],
    accesses: &[("field_expression", "value", "field"), ("scoped_identifier", "path", "name")],
    loops: &["for_expression", "while_expression", "loop_expression"],
    is_global: |_, node| {
        node.kind() == "static_item" && children(node).iter().any(|own| own.kind() == "mutable_specifier")
    },
    has_overloads: false,
};

/// A variable outside every function that is not a constant.
fn is_global_in_c(syntax: &Syntax, node: Node) -> bool {
    let is_outside =
        || node.parent().is_some_and(|own| matches!(own.kind(), "translation_unit" | "declaration_list"));
    let is_constant =
        || children(node).iter().any(|own| matches!(syntax.text(*own), "const" | "constexpr" | "extern"));
    let is_prototype = || descendants(node).any(|own| own.kind() == "function_declarator");
    node.kind() == "declaration" && is_outside() && !is_constant() && !is_prototype()
}
