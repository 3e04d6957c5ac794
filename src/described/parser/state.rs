//! The state of the parser that reads a teacher's description of a problem's input.
//!
//! A description has fields in braces, such as `{n: int 1..9}`, and directives, such as
//! `@repeat n`. A site is a place where the description leaves a choice open, such as the `1..9` of
//! `{int 1..9}`.

use super::scanner::Scanner;
use crate::described::expression::NameIndex;
use crate::described::tree::{Quote, Site, SiteIndex, SiteKind};

#[derive(Default)]
pub struct Parser<'a> {
    /// The whole description, without the white space at its end.
    pub text: &'a str,
    /// The byte at which the next line starts.
    pub next_line_start: usize,
    /// The number of the current line, from 1.
    pub line_number: usize,
    pub scanner: Scanner<'a>,
    pub sites: Vec<Site>,
    pub names: Vec<Name>,
    /// How many `@repeat` and `@either` blocks are open.
    pub open_blocks: usize,
    /// How many `@repeat` blocks and lists are open.
    pub open_repeats: usize,
    /// Whether the current line describes the command-line arguments.
    pub is_in_arguments: bool,
    pub current_field: CurrentField,
}

/// What has been read of the field or the directive that the parser is in.
#[derive(Default)]
pub struct CurrentField {
    /// The byte at which the field starts.
    pub offset: usize,
    pub text: String,
    /// The indices of the names that its expressions mention.
    pub mentioned_names: Vec<NameIndex>,
    /// The most decimals of any value in the bounds that were read last. It is 2 for `0.5..1.25`.
    pub most_decimals: u32,
    /// How many terms, such as numbers and names, the field's expressions have together.
    pub term_count: usize,
    /// Whether a condition is being read. Only there can brackets hold a comparison, as in `(a <
    /// b)`.
    pub is_condition: bool,
    /// Whether a comparison such as `<` has been read. A condition must have one.
    pub has_comparison: bool,
}

/// A name that the teacher gave to a field, such as the `n` of `{n: int 1..9}`.
pub struct Name {
    pub text: String,
    pub meaning: Meaning,
    /// The sites whose choices decide the name's value. For `{n: int 1..9}`, that is the `1..9`.
    pub deciding_sites: Vec<SiteIndex>,
    /// Whether the name can still be used. A name that is given inside a `@repeat` block, or in a
    /// branch of an `@either` block, cannot be used after that block or branch.
    pub is_in_scope: bool,
}

/// What a name stands for in an expression.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// The name stands for the number that is chosen at `site`.
    Number { site: SiteIndex, decimals: u32 },
    /// The name belongs to a text or a list, and `len(name)` is its length.
    Length,
    /// The name belongs to a grid or a graph. It has no value, and is only used to name cases, as
    /// in `maze-rows-at-most`.
    Label,
}

impl Parser<'_> {
    /// Starts on a field or a directive that takes up the next `length` bytes.
    pub fn start_field(&mut self, length: usize) {
        self.current_field = CurrentField {
            offset: self.scanner.offset,
            text: self.scanner.remaining()[..length].to_owned(),
            ..CurrentField::default()
        };
    }

    /// Makes a `Quote` of the current field or directive, which lets a later error message show its
    /// text. The quote also lists the names that the field has mentioned so far.
    pub fn current_quote(&self) -> Quote {
        let mut names = self.current_field.mentioned_names.clone();
        names.sort_unstable();
        names.dedup();

        let mut deciding_sites = Vec::new();
        for &name_index in &names {
            deciding_sites.extend(&self.names[name_index].deciding_sites);
        }
        deciding_sites.sort_unstable();
        deciding_sites.dedup();

        Quote {
            offset: self.current_field.offset,
            text: self.current_field.text.clone(),
            names,
            deciding_sites,
        }
    }

    /// Adds a site, and returns its index. `label` is what the names of generated cases call the
    /// site, such as the `n` of `n-at-most`.
    pub fn add_site(&mut self, label: Option<String>, kind: SiteKind) -> SiteIndex {
        self.sites.push(Site {
            label,
            kind,
            is_repeated: self.open_repeats > 0,
            list: None,
        });
        self.sites.len() - 1
    }

    /// Looks a word up among the names that are in scope.
    pub fn find_name_in_scope(&self, word: &str) -> Option<NameIndex> {
        self.names
            .iter()
            .rposition(|name| name.is_in_scope && name.text == word)
    }
}
