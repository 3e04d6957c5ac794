//! Translates a regular expression into the nodes of a description.
//!
//! A *description* is the teacher's template for a problem's input. Its *fields* stand in braces,
//! and a field for a text holds a regular expression, called its pattern. The whole description is
//! parsed into a tree of nodes, from which inputs are generated and checked.
//!
//! A *site* is a place where the description leaves a choice open. In `[a-z]{1,5}(x|yz)` there are
//! three: the letter, the count of letters, and the alternative.

use regex_syntax::hir::{Class, ClassBytes, Hir, HirKind, Literal, Look, Repetition};

use super::error::{DescriptionError, ParseResult, fail_at};
use super::scanner::PatternSource;
use crate::described::decimal::Decimal;
use crate::described::expression::Expression;
use crate::described::tree::{
    Block, Bounds, Characters, Count, Either, Node, Quote, Repeat, Site, SiteIndex, SiteKind,
};

/// A pattern whose brackets and repetitions nest deeper than this is refused.
const MAX_NESTING: u32 = 20;

/// A parsed regular expression.
pub struct TextPattern {
    /// The syntax tree, which `regex_syntax` calls a high-level intermediate representation.
    tree: Hir,
    /// The byte of the description at which the regular expression starts.
    offset: usize,
}

impl TextPattern {
    pub fn parse(source: PatternSource) -> ParseResult<Self> {
        let PatternSource { text, offset } = source;
        if let Some(index) = text.find(|character: char| !character.is_ascii()) {
            // A word such as `sí` can be written as plain text instead, outside any field. The
            // directive `@either` offers a choice between such texts.
            let message = "a pattern is ASCII; put other letters outside the braces, under @either";
            return fail_at(offset + index, message);
        }

        let mut parser = regex_syntax::ParserBuilder::new()
            .unicode(false)
            .utf8(false)
            .nest_limit(MAX_NESTING)
            .build();
        match parser.parse(text) {
            Ok(tree) => Ok(Self { tree, offset }),
            Err(error) => Err(convert_error(&error, offset)),
        }
    }

    /// The characters of a pattern that matches exactly one character, such as `[a-z]`.
    pub fn to_character_class(&self) -> ParseResult<Vec<u8>> {
        match character_class(&self.tree) {
            Some(class) => Ok(class),
            None => fail_at(
                self.offset,
                "expected one printable character here, as in /[a-z]/",
            ),
        }
    }

    /// Translates the pattern into nodes, and adds their sites to `sites`. `quote` is the field as
    /// the teacher wrote it, for use in messages.
    ///
    /// `label` is the field's name in the names of generated cases. If it is `word`, the first
    /// count that can vary, such as `{1,5}`, is labelled `word-length`.
    pub fn to_nodes(
        &self,
        quote: &Quote,
        label: &str,
        sites: &mut Vec<Site>,
    ) -> ParseResult<Vec<Node>> {
        let first_site = sites.len();
        let mut translator = Translator {
            pattern_offset: self.offset,
            quote,
            sites,
        };
        let nodes = translator.translate(&self.tree)?;

        if let Some(length_site) = sites[first_site..].iter_mut().find(|site| site.is_count()) {
            length_site.label = Some(format!("{label}-length"));
        }
        Ok(nodes)
    }
}

fn convert_error(error: &regex_syntax::Error, pattern_offset: usize) -> DescriptionError {
    let (offset_in_pattern, cause) = match error {
        regex_syntax::Error::Parse(inner) => (inner.span().start.offset, inner.kind().to_string()),
        regex_syntax::Error::Translate(inner) => {
            (inner.span().start.offset, inner.kind().to_string())
        }
        _ => (0, error.to_string()),
    };
    let message = format!("{cause}; correct the pattern");
    DescriptionError::new(pattern_offset + offset_in_pattern, &message)
}

struct Translator<'a> {
    pattern_offset: usize,
    /// The field that holds the pattern, as the teacher wrote it. Messages quote this text.
    quote: &'a Quote,
    sites: &'a mut Vec<Site>,
}

impl Translator<'_> {
    fn translate(&mut self, tree: &Hir) -> ParseResult<Vec<Node>> {
        match tree.kind() {
            // A field is always matched whole, so `^` and `$` add nothing.
            HirKind::Empty | HirKind::Look(Look::Start | Look::End) => Ok(Vec::new()),
            HirKind::Capture(group) => self.translate(&group.sub),
            HirKind::Concat(parts) => {
                let mut nodes = Vec::new();
                for part in parts {
                    nodes.extend(self.translate(part)?);
                }
                Ok(nodes)
            }
            HirKind::Literal(Literal(literal_bytes)) if is_plain_text(literal_bytes) => {
                Ok(vec![Node::Literal(literal_bytes.to_vec())])
            }
            HirKind::Class(_) if let Some(class) = character_class(tree) => {
                let exactly_one = self.make_count(1, 1);
                Ok(vec![self.make_characters(class, exactly_one)])
            }
            HirKind::Repetition(repetition) => Ok(vec![self.translate_repetition(repetition)?]),
            HirKind::Alternation(branches) => Ok(vec![self.translate_alternation(branches)?]),
            // What remains is a control character such as `\n`, or an assertion such as `\b`.
            _ => fail_at(
                self.pattern_offset,
                "a pattern stands for printable text on one line; take out the rest",
            ),
        }
    }

    fn translate_repetition(&mut self, repetition: &Repetition) -> ParseResult<Node> {
        let Some(max) = repetition.max else {
            // `+` and `*` set no limit, but a generated text needs one.
            let message = "this pattern has no greatest length; write {1,10} for + or *";
            return fail_at(self.pattern_offset, message);
        };
        let count = self.make_count(repetition.min, max);

        // `repetition.sub` is what is repeated. A single character has a simpler node of its own.
        if let Some(class) = character_class(&repetition.sub) {
            return Ok(self.make_characters(class, count));
        }
        let body = self.translate_to_block(&repetition.sub)?;
        Ok(Node::Repeat(Repeat {
            count,
            body,
            // Only a `list` field sets this, to get spaces between its items.
            list: None,
        }))
    }

    fn translate_alternation(&mut self, alternatives: &[Hir]) -> ParseResult<Node> {
        let site = self.add_site(SiteKind::Branch {
            count: alternatives.len(),
        });
        let mut branches = Vec::new();
        for alternative in alternatives {
            branches.push(self.translate_to_block(alternative)?);
        }
        Ok(Node::Either(Either { site, branches }))
    }

    fn translate_to_block(&mut self, tree: &Hir) -> ParseResult<Block> {
        let first_site = self.sites.len();
        let nodes = self.translate(tree)?;
        Ok(Block {
            nodes,
            sites: first_site..self.sites.len(),
        })
    }

    fn make_characters(&mut self, class: Vec<u8>, count: Count) -> Node {
        let site = self.add_site(SiteKind::Character { class });
        Node::Characters(Characters { site, count })
    }

    fn make_count(&mut self, min: u32, max: u32) -> Count {
        let bounds = Bounds {
            low: Expression::Constant(Decimal::whole(min.into())),
            high: Expression::Constant(Decimal::whole(max.into())),
            low_as_written: min.to_string(),
            high_as_written: max.to_string(),
            quote: self.quote.clone(),
        };
        // A fixed count leaves no choice open, so it has no site.
        let site = if min < max {
            Some(self.add_site(SiteKind::Count))
        } else {
            None
        };
        Count { bounds, site }
    }

    /// Adds a site, and returns its index.
    fn add_site(&mut self, kind: SiteKind) -> SiteIndex {
        self.sites.push(Site {
            label: None,
            kind,
            // This field means "inside a list, a repeat or a pattern".
            is_repeated: true,
            list: None,
        });
        self.sites.len() - 1
    }
}

/// The characters that a tree matches, in ascending order, if it matches exactly one character.
fn character_class(tree: &Hir) -> Option<Vec<u8>> {
    let mut class = match tree.kind() {
        HirKind::Literal(Literal(literal_bytes)) if literal_bytes.len() == 1 => {
            literal_bytes.to_vec()
        }
        HirKind::Class(Class::Bytes(class)) => bytes_in(class),
        HirKind::Class(Class::Unicode(class)) => bytes_in(&class.to_byte_class()?),
        _ => return None,
    };

    // `.`, `\s` and `[^a]` match control codes too, which no teacher wants in an input. So those
    // codes are taken out. A class such as `[ \t]`, whose only control code is a tab, is left
    // alone, since the teacher wrote that tab on purpose.
    if !is_plain_text(&class) {
        class.retain(|&byte| is_printable(byte));
    }
    if class.is_empty() {
        return None;
    }
    Some(class)
}

fn bytes_in(class: &ClassBytes) -> Vec<u8> {
    class
        .iter()
        .flat_map(|range| range.start()..=range.end())
        .collect()
}

/// Whether every byte is a printable character or a tab.
fn is_plain_text(bytes: &[u8]) -> bool {
    bytes
        .iter()
        .all(|&byte| is_printable(byte) || byte == b'\t')
}

fn is_printable(byte: u8) -> bool {
    byte == b' ' || byte.is_ascii_graphic()
}
