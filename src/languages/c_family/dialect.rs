//! Tells which nodes of tree-sitter's C and C++ grammars are functions, loops and so on.

use tree_sitter::Node;

use crate::languages::dialect::Dialect;
use crate::languages::syntax::{Syntax, named_children};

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
    loops: &[
        "for_statement",
        "for_range_loop",
        "while_statement",
        "do_statement",
    ],
    // A self-test is code with which a student tries out their own functions. In C and C++ that is
    // the student's `main`, which is removed before the teacher's code calls those functions. So no
    // node needs to be marked as a self-test.
    is_self_test: |_, _| false,
    has_overloads: true,
};

/// Whether a declaration or a definition has any of these keywords, such as `static`.
pub fn has_specifier(syntax: &Syntax, declaration: Node, keywords: &[&str]) -> bool {
    named_children(declaration)
        .into_iter()
        .any(|child| keywords.contains(&syntax.text(child)))
}
