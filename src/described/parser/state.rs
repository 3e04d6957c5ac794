//! What the parser of a description of an input knows so far.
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
    /// The most decimals that any number or name in its latest bounds has.
    pub most_decimals: u32,
    /// How many terms its expressions have together.
    pub term_count: usize,
    /// Whether a condition is being read, in which brackets may hold comparisons.
    pub is_condition: bool,
    /// Whether a comparison such as `<` has been read. A condition must have one.
    pub has_comparison: bool,
}

/// A name that the teacher gave to a field, such as the `n` of `{n: int 1..9}`.
pub struct Name {
    pub text: String,
    pub meaning: Meaning,
    /// The sites whose choices decide the value of the name.
    pub deciding_sites: Vec<SiteIndex>,
    /// A name goes out of scope at the end of its repeat or branch.
    pub is_in_scope: bool,
}

/// What a name stands for in an expression.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Number {
        site: SiteIndex,
        decimals: u32,
    },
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

    /// Quotes the current field or directive, with the names that it has mentioned so far.
    pub fn current_quote(&self) -> Quote {
        let mut names = self.current_field.mentioned_names.clone();
        names.sort_unstable();
        names.dedup();

        let mut deciding_sites = Vec::new();
        for &name in &names {
            deciding_sites.extend(&self.names[name].deciding_sites);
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

    /// Adds a site, and returns its index.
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
