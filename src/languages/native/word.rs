//! A *word* is one name or keyword in the student's source, as the compiler saw it.

use crate::languages::reading::Place;

#[derive(Clone)]
pub struct Word {
    pub text: String,
    /// What stands before the word's `.`, `->` or `::`.
    pub qualifier: Option<String>,
    pub place: Place,
    pub site: Site,
    /// Whether a `(` follows the word.
    pub opens_brackets: bool,
    /// Whether the student wrote the word. Otherwise somebody else's macro put it there.
    pub is_written: bool,
}

/// Says what kind of code a word is in.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    /// It is in a function, or in a function's prototype.
    Function,
    /// It is in any other declaration, such as that of a type.
    Declaration,
}
