//! A short summary of one source file. It is enough to tell which files make up a program.

use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Whether a program can start in this file.
    pub has_main: bool,
    /// Whether some of the code runs only if the file is started, and not if it is imported, as
    /// under Python's `if __name__ == "__main__"`.
    pub has_main_guard: bool,
    /// Whether the file holds unit tests, which need a framework and start no program.
    pub is_test: bool,
    /// The headers or modules that the file includes or imports.
    pub imports: Vec<String>,
    /// The functions, variables or classes that the file offers to other files.
    pub defined_symbols: Vec<Symbol>,
    /// Every name in the file's code.
    pub mentioned_names: BTreeSet<String>,
}

/// One thing that a file defines.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    /// The name that another file must mention in order to use the symbol.
    pub name: String,
    /// What tells the symbol from others of the same name, such as overloaded functions. Two
    /// definitions with equal signatures cannot be in one program.
    pub signature: String,
}
