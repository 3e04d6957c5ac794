//! A description of one language's grammar, so that the same code can read any language's trees.
//!
//! The strings here are tree-sitter's names. Each node has a *kind*, such as `for_statement`, and
//! may hold its children in *fields*, such as `body`.

use tree_sitter::Node;

use super::syntax::Syntax;

/// Tells which nodes of one grammar are functions, loops and so on.
pub struct Dialect {
    pub grammar: fn() -> tree_sitter::Language,
    /// The kinds of node that define a function.
    pub functions: &'static [&'static str],
    /// The kinds of node that define a class or the like, whose functions are methods.
    pub types: &'static [&'static str],
    pub loops: &'static [&'static str],
    /// Tells whether a node is a self-test, which is code with which the student tries out their
    /// own functions, such as a Java `main`. A self-test does not run when the teacher's code calls
    /// those functions.
    pub is_self_test: fn(&Syntax, Node) -> bool,
    /// Whether several functions may have one name, as in C++ and Java.
    pub has_overloads: bool,
}

impl Dialect {
    pub fn parse<'a>(&self, text: &'a str) -> Syntax<'a> {
        let grammar = (self.grammar)();
        Syntax::parse(grammar, text)
    }
}
