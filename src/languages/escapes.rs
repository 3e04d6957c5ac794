//! Describes a language's *escapes*: the lines by which a student's function may get away from a
//! driver's checks, such as a call that ends the program as if all were well.
//!
//! A *driver* is code of the teacher's that starts the program and calls the student's functions.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::{Language, Node};

use super::syntax::Syntax;

/// What the escapes of one language look like.
pub struct Escapes {
    pub grammar: fn() -> Language,
    /// The text without what the compiler never sees.
    pub compiled_text: fn(&str) -> String,
    /// The name of the function that a node defines, if only code that names it can call it.
    pub function_name: for<'a> fn(&Syntax<'a>, Node) -> Option<&'a str>,
    /// Matches a call that ends the program. The group `status` is its argument.
    pub exit_call: &'static LazyLock<Regex>,
    /// Matches what makes code run after the driver has failed or ended.
    pub handler: &'static LazyLock<Regex>,
    /// Any other escapes, each with what it does.
    pub others: &'static [(&'static LazyLock<Regex>, &'static str)],
}
