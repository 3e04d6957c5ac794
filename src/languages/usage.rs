//! What a source file defines and uses, in the same form for every language.
//!
//! The teacher's rules about source code, such as "must not call `sort`", are checked against this.

use std::ops::RangeInclusive;

#[derive(Debug, Default)]
pub struct Usage {
    pub definitions: Vec<Definition>,
    pub uses: Vec<Use>,
    pub imports: Vec<Import>,
    /// Whether some of the file did not parse.
    pub has_syntax_errors: bool,
}

impl Usage {
    /// The definitions that are not local to a function.
    pub fn top_level_definitions(self) -> impl Iterator<Item = Definition> {
        self.definitions
            .into_iter()
            .filter(|definition| definition.enclosing_function.is_none())
    }
}

/// Identifies a statement that is not inside any function, such as an import or the declaration of
/// a global variable. An id is unique within one file.
pub type StatementId = usize;

/// One place where a name is defined.
#[derive(Debug)]
pub struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
    /// The function that the name is local to, as an index into `Usage::definitions`.
    pub enclosing_function: Option<usize>,
    /// The statement that holds the definition, or `None` if the definition is inside a function.
    pub top_level_statement: Option<StatementId>,
    /// How many arguments a function takes. It is set only in languages that have overloading.
    pub arity: Option<RangeInclusive<usize>>,
}

/// The kind of thing that a definition names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DefinitionKind {
    Function,
    Method,
    Type,
    Variable,
}

/// One place where a name, a keyword or a construct is used.
#[derive(Debug)]
pub struct Use {
    /// The name or the keyword. The special names `@loop`, `@goto` and `@global` stand for any
    /// loop, any `goto` and any global variable.
    pub name: String,
    pub line: usize,
    /// The function that holds the use, as an index into `Usage::definitions`.
    pub enclosing_function: Option<usize>,
    /// The statement that holds the use, or `None` if the use is inside a function.
    pub top_level_statement: Option<StatementId>,
    /// What stands before the name's `.` or `::`, such as the `std` of `std::sort`.
    pub qualifier: Option<String>,
    /// The number of arguments, if the name is called.
    pub argument_count: Option<usize>,
    /// Whether the name could mean a method even without a qualifier. In C++ and Java, a bare
    /// `size()` can call the current object's method.
    pub may_mean_method: bool,
    /// Whether the name is evaluated. In a prototype or an import it is only declared.
    pub is_evaluated: bool,
}

/// One import or include statement.
#[derive(Debug)]
pub struct Import {
    pub statement: StatementId,
    /// The names in the statement, without their packages: `import java.util.List` gives `List`.
    pub names: Vec<String>,
    /// Pairs of a name and its alias: `import numpy as np` gives `("numpy", "np")`.
    pub aliases: Vec<(String, String)>,
    /// Whether it brings in names that it does not list, as `#include` and `import *` do.
    pub is_wildcard: bool,
}
