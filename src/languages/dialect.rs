//! A description of one language's grammar, so that the same code can read any language's trees.
//!
//! The strings here are tree-sitter's names. Each node has a *kind*, such as `for_statement`, and
//! may hold its children in *fields*, such as `body`.

use tree_sitter::Node;

use super::syntax::Syntax;

/// Tells which nodes of one grammar are functions, loops, imports and so on.
pub struct Dialect {
    pub grammar: fn() -> tree_sitter::Language,
    /// The kinds of node that define a function.
    pub functions: &'static [&'static str],
    /// The kinds of node that define a class or the like, whose functions are methods.
    pub types: &'static [&'static str],
    pub declarations: &'static [Declaration],
    pub member_accesses: &'static [MemberAccess],
    pub loops: &'static [&'static str],
    /// The kinds of node that import or include something.
    pub imports: &'static [&'static str],
    /// Tells whether a node declares a global variable that can be changed.
    pub is_global_variable: fn(&Syntax, Node) -> bool,
    /// Tells whether a node is a self-test, which is code with which the student tries out their
    /// own functions, such as a Java `main`. A self-test does not run when the teacher's code calls
    /// those functions.
    pub is_self_test: fn(&Syntax, Node) -> bool,
    /// Whether calls work as in C++ and Java. There, functions of one name are told apart by their
    /// number of arguments. Also, `size()` inside a class can call a method, with no `self.` before
    /// it.
    pub has_overloads: bool,
}

impl Dialect {
    pub fn parse<'a>(&self, text: &'a str) -> Syntax<'a> {
        let grammar = (self.grammar)();
        Syntax::parse(grammar, text)
    }
}

/// A kind of node that introduces variable names, such as a `let` statement or a parameter.
pub struct Declaration {
    pub kind: &'static str,
    /// The field that holds the names. With `None`, every child is a name.
    pub names_field: Option<&'static str>,
}

impl Declaration {
    pub const fn new(kind: &'static str, names_field: &'static str) -> Self {
        Self {
            kind,
            names_field: Some(names_field),
        }
    }

    /// Whether a child of a node introduces new names, according to this declaration. `kind` is the
    /// node's kind, and `field` is the field that holds the child, if any.
    pub fn has_names_in(&self, kind: &str, field: Option<&str>) -> bool {
        let is_names_field = self.names_field.is_none() || self.names_field == field;
        self.kind == kind && is_names_field
    }
}

/// A kind of node that accesses a member, such as `list.size` or `std::sort`.
pub struct MemberAccess {
    pub kind: &'static str,
    /// The field that holds the part before the `.` or `::`.
    pub qualifier_field: &'static str,
    /// The field that holds the part after it.
    pub member_field: &'static str,
}
