//! Parses the fields of a description of an input, which stand in braces, as in `{n: int 1..9}`.
//!
//! A site is a place where the description leaves a choice open, such as the `1..9` of
//! `{int 1..9}`. Each site has a label, which is made from the field's name. The label appears in
//! the names of cases, as in `n-at-most` or `word-length-at-least`.
//!
//! A quote is a field's text as the teacher wrote it, for use in messages. It also lists the names
//! that the field mentions, such as the `n` in `{int 1..n}`.

use super::error::{ParseResult, fail_at};
use super::pattern::TextPattern;
use super::scanner::starts_with_digit;
use super::state::{Meaning, Name, Parser};
use crate::described::decimal::Decimal;
use crate::described::expression::{Expression, NameIndex};
use crate::described::tree::{
    Block, Bounds, Characters, Count, Graph, Grid, List, Node, Number, Repeat, SiteIndex, SiteKind,
    Text,
};

/// The kinds of field that a list may hold.
const LIST_ITEM_KINDS: [&str; 4] = ["int", "real", "text", "chars"];
/// The item of a list has no name of its own.
const NO_NAME: Option<NameIndex> = None;
/// A site is given no label if no case should be named after it.
const NO_LABEL: Option<String> = None;
/// Bounds that mention no names can be calculated without any values.
const NO_NAME_VALUES: &[Decimal] = &[];

#[derive(Clone, Copy, PartialEq)]
enum NumberKind {
    Int,
    Real,
}

#[derive(Clone, Copy)]
enum GraphKind {
    Tree,
    General,
}

/// Bounds as they were read: a range such as `1..n`, or a single number.
struct ParsedBounds {
    bounds: Bounds,
    is_range: bool,
    /// The most decimals that any number or name in the bounds has.
    decimals: u32,
}

impl<'a> Parser<'a> {
    /// Parses a field from its opening brace. `default_label` is used if the field has no name.
    pub(super) fn parse_field(&mut self, default_label: &str) -> ParseResult<Node> {
        self.start_field(field_length(self.scanner.remaining()));
        self.scanner.take("{");
        let name = self.parse_field_name()?;
        // The name is added to `self.names` only once the field is complete. It will go at the end
        // of that list, so its index is already known.
        let next_name_index = self.names.len();
        let name_index = name.is_some().then_some(next_name_index);
        let first_site = self.sites.len();

        let mut node = self.parse_field_body(name.unwrap_or(default_label), name_index)?;
        let remedy = "close the field, and write numbers with no commas or spaces inside";
        self.scanner.expect("}", remedy)?;

        // More digits can follow a number with no space between, as in `{int 0..99}{int 0..9}`.
        if let Node::Number(number) = &mut node {
            let after_field = self.scanner.remaining();
            number.may_touch_digits =
                after_field.starts_with('{') || starts_with_digit(after_field);
        }
        if let Some(name) = name {
            self.add_name(name, &node, first_site);
        }
        Ok(node)
    }

    /// Parses the `n:` at the start of a field, if it is there.
    fn parse_field_name(&mut self) -> ParseResult<Option<&'a str>> {
        let start = self.scanner.skip_spaces();
        let word = self.scanner.take_word();
        if word.is_empty() || !self.scanner.take(":") {
            self.scanner.offset = start;
            return Ok(None);
        }

        if self.find_name_in_scope(word).is_some() {
            return fail_at(
                start,
                &format!("the name `{word}` is taken; choose another"),
            );
        }
        Ok(Some(word))
    }

    /// Brings the name of the field that was just parsed into scope.
    fn add_name(&mut self, name: &str, field: &Node, first_site_of_field: SiteIndex) {
        // The name of a number stands for its value, and the name of a text or a list is used in
        // `len(name)`. The name of a grid or a graph serves only as a label.
        let meaning = match field {
            Node::Number(number) => Meaning::Number {
                site: number.site,
                decimals: number.decimals,
            },
            Node::Grid(_) | Node::Graph(_) => Meaning::Label,
            _ => Meaning::Length,
        };
        // The deciding sites are all the sites that affect the field's value: the sites behind the
        // names that the field mentions, and the field's own sites.
        let mut deciding_sites = self.current_quote().deciding_sites;
        deciding_sites.extend(first_site_of_field..self.sites.len());

        self.names.push(Name {
            text: name.to_owned(),
            meaning,
            deciding_sites,
            is_in_scope: true,
        });
    }

    /// Parses the kind of a field and all that follows it, as in `int 1..9`.
    fn parse_field_body(
        &mut self,
        label: &str,
        name_index: Option<NameIndex>,
    ) -> ParseResult<Node> {
        let start = self.scanner.skip_spaces();
        match self.scanner.take_word().to_lowercase().as_str() {
            "int" => self.parse_number(NumberKind::Int, label, name_index),
            "real" => self.parse_number(NumberKind::Real, label, name_index),
            "text" => self.parse_text(label, name_index),
            "chars" => self.parse_chars(label, name_index),
            "list" => self.parse_list(label, name_index),
            "grid" => self.parse_grid(label),
            "tree" => self.parse_graph(GraphKind::Tree, label, start),
            "graph" => self.parse_graph(GraphKind::General, label, start),
            _ => fail_at(
                start,
                "expected int, real, text, chars, grid, list, tree or graph here; \
                 a brace that stands for itself is \\{",
            ),
        }
    }

    /// Parses a count, such as the length of a list. A count that is a range, such as `1..9`,
    /// leaves a choice open, and so gets a site with this label.
    pub(super) fn parse_count(&mut self, label: String) -> ParseResult<Count> {
        let start = self.scanner.skip_spaces();
        let first_mention_in_count = self.current_field.mentioned_names.len();
        let ParsedBounds {
            bounds,
            is_range,
            decimals,
        } = self.parse_bounds()?;
        if decimals > 0 {
            return fail_at(start, "a count is a whole number; take out the decimals");
        }

        // In `{list n int 1..9}`, the number `n` decides how long the input is. So its site is
        // treated as a count from now on.
        for &name in &self.current_field.mentioned_names[first_mention_in_count..] {
            if let Meaning::Number { site, .. } = self.names[name].meaning {
                self.sites[site].kind = SiteKind::Count;
            }
        }

        let mut count = Count { bounds, site: None };
        if is_range {
            count.site = Some(self.add_site(Some(label), SiteKind::Count));
        }
        let is_constant = count.quote().names.is_empty();
        if is_constant && count.interval(NO_NAME_VALUES).is_none() {
            let message = "no count lies in this range; write the smaller end first, from 0 up";
            return fail_at(start, message);
        }
        Ok(count)
    }

    fn parse_bounds(&mut self) -> ParseResult<ParsedBounds> {
        self.current_field.most_decimals = 0;
        let (low, low_as_written) = self.parse_bound()?;
        let is_range = self.scanner.take("..");
        let (high, high_as_written) = if is_range {
            self.parse_bound()?
        } else {
            (low.clone(), low_as_written.clone())
        };

        let quote = self.current_quote();
        Ok(ParsedBounds {
            bounds: Bounds {
                low,
                high,
                low_as_written,
                high_as_written,
                quote,
            },
            is_range,
            decimals: self.current_field.most_decimals,
        })
    }

    /// Parses one end of a range, and returns it with its text.
    fn parse_bound(&mut self) -> ParseResult<(Expression, String)> {
        let start = self.scanner.skip_spaces();
        let expression = self.parse_sum()?;
        let as_written = &self.scanner.text[start..self.scanner.offset];
        Ok((expression, as_written.to_owned()))
    }

    fn parse_number(
        &mut self,
        kind: NumberKind,
        label: &str,
        name_index: Option<NameIndex>,
    ) -> ParseResult<Node> {
        let start = self.scanner.skip_spaces();
        let parsed_bounds = self.parse_bounds()?;
        // A number field must be a range. Otherwise `expect` fails and reports the missing `..`.
        if !parsed_bounds.is_range {
            self.scanner
                .expect("..", "a range is written as in 1..100")?;
        }

        let is_constant = parsed_bounds.bounds.quote.names.is_empty();
        if kind == NumberKind::Int && is_constant && parsed_bounds.decimals > 0 {
            return fail_at(
                start,
                "an `int` has no decimals; write `real`, or take them out",
            );
        }
        if kind == NumberKind::Real && parsed_bounds.decimals == 0 {
            let message = "the bounds of a `real` show its decimals; write them as in 0.00..9.99";
            return fail_at(start, message);
        }

        let decimals = match kind {
            NumberKind::Int => 0,
            NumberKind::Real => parsed_bounds.decimals,
        };
        if is_constant
            && parsed_bounds
                .bounds
                .interval(NO_NAME_VALUES, decimals)
                .is_none()
        {
            return fail_at(
                start,
                "no number lies in this range; write the smaller end first",
            );
        }

        // A number is stored without its decimal point. `unit` is how 1 is stored: 1.00 is 100.
        let unit = 10_i128.pow(decimals);
        Ok(Node::Number(Number {
            site: self.add_site(Some(label.to_owned()), SiteKind::Number { unit }),
            name: name_index,
            bounds: parsed_bounds.bounds,
            decimals,
            // `parse_field` sets this once it sees what follows the field.
            may_touch_digits: false,
        }))
    }

    /// Parses the rest of `{text /[a-z]{1,5}/}`.
    fn parse_text(&mut self, label: &str, name_index: Option<NameIndex>) -> ParseResult<Node> {
        let pattern = TextPattern::parse(self.scanner.take_pattern()?)?;
        let quote = self.current_quote();
        let nodes = pattern.to_nodes(&quote, label, &mut self.sites)?;
        Ok(Node::Text(Text {
            name: name_index,
            nodes,
            quote,
        }))
    }

    /// Parses the rest of `{chars 5 /[a-z]/}`.
    fn parse_chars(&mut self, label: &str, name_index: Option<NameIndex>) -> ParseResult<Node> {
        let characters = self.parse_count_and_class(format!("{label}-length"))?;
        Ok(Node::Text(Text {
            name: name_index,
            nodes: vec![Node::Characters(characters)],
            quote: self.current_quote(),
        }))
    }

    /// Parses a count and a class of characters, as in `5 /[a-z]/`.
    fn parse_count_and_class(&mut self, count_label: String) -> ParseResult<Characters> {
        let count = self.parse_count(count_label)?;
        let pattern = TextPattern::parse(self.scanner.take_pattern()?)?;
        let class = pattern.to_character_class()?;
        let site = self.add_site(NO_LABEL, SiteKind::Character { class });
        Ok(Characters { site, count })
    }

    /// Parses the rest of `{list n int 1..9 sorted distinct}`. The item may have braces of its own.
    fn parse_list(&mut self, label: &str, name_index: Option<NameIndex>) -> ParseResult<Node> {
        let count = self.parse_count(format!("{label}-length"))?;
        let has_braces = self.scanner.take("{");
        let item_start = self.scanner.skip_spaces();
        let body = self.parse_list_item(label)?;
        if has_braces {
            self.scanner.expect("}", "close the item")?;
        }

        // The two keywords may come in either order.
        let is_sorted_first = self.scanner.take_keyword("sorted");
        let is_distinct = self.scanner.take_keyword("distinct");
        let is_sorted_last = self.scanner.take_keyword("sorted");
        let is_sorted = is_sorted_first || is_sorted_last;
        // Spaces separate the items, so an item with a space inside would be read as two items.
        let holds_arguments = self.is_in_arguments;
        if (is_sorted || is_distinct) && !holds_arguments && self.can_contain_space(&body.nodes) {
            let message = "items that may hold a space cannot be told apart; \
                           take it out of the pattern";
            return fail_at(item_start, message);
        }

        let list = Some(List {
            name: name_index,
            is_sorted,
            is_distinct,
            holds_arguments,
        });
        // The generator must know whether the numbers will be sorted or made distinct afterwards.
        if let [Node::Number(number)] = &body.nodes[..] {
            self.sites[number.site].list = list;
        }
        // The syntax tree has no node for a list. A list is a repetition of its item.
        Ok(Node::Repeat(Repeat { count, body, list }))
    }

    fn parse_list_item(&mut self, list_label: &str) -> ParseResult<Block> {
        let kind = self.scanner.peek_word().to_lowercase();
        if !LIST_ITEM_KINDS.contains(&kind.as_str()) {
            let message = "expected int, real, text or chars here; for lines of lists, use @repeat";
            return fail_at(self.scanner.offset, message);
        }

        let first_site = self.sites.len();
        // While `open_repeats` is above zero, each new site is marked as repeated.
        self.open_repeats += 1;
        let node = self.parse_field_body(&format!("{list_label}-item"), NO_NAME)?;
        self.open_repeats -= 1;
        Ok(Block {
            nodes: vec![node],
            sites: first_site..self.sites.len(),
        })
    }

    fn can_contain_space(&self, nodes: &[Node]) -> bool {
        nodes.iter().any(|node| match node {
            Node::Literal(literal) => literal.contains(&b' '),
            Node::Characters(characters) => match &self.sites[characters.site].kind {
                SiteKind::Character { class } => class.contains(&b' '),
                _ => false,
            },
            Node::Text(text) => self.can_contain_space(&text.nodes),
            Node::Repeat(repeat) => self.can_contain_space(&repeat.body.nodes),
            Node::Either(either) => either
                .branches
                .iter()
                .any(|branch| self.can_contain_space(&branch.nodes)),
            _ => false,
        })
    }

    /// Parses the rest of `{grid 3 4 /[.#]/ once "SG"}`.
    fn parse_grid(&mut self, label: &str) -> ParseResult<Node> {
        let rows = self.parse_count(format!("{label}-rows"))?;
        let cells = self.parse_count_and_class(format!("{label}-columns"))?;
        let markers = if self.scanner.take_keyword("once") {
            self.parse_markers(cells.site)?
        } else {
            Vec::new()
        };
        // This site chooses the cells in which the markers stand.
        let marker_site = self.add_site(NO_LABEL, SiteKind::Cell);
        Ok(Node::Grid(Grid {
            rows,
            cells,
            markers,
            marker_site,
        }))
    }

    /// Parses the `"SG"` after `once`. These markers occur exactly once in the grid, so they are
    /// removed from the characters that the other cells may have.
    fn parse_markers(&mut self, cell_site: SiteIndex) -> ParseResult<Vec<u8>> {
        self.scanner
            .expect("\"", "write the characters as in once \"SG\"")?;
        let start = self.scanner.offset;
        let quoted_text = self
            .scanner
            .remaining()
            .split('"')
            .next()
            .unwrap_or_default();
        self.scanner.offset += quoted_text.len();
        self.scanner.expect("\"", "close the quote")?;

        let mut markers = Vec::new();
        for marker in quoted_text.bytes() {
            if !marker.is_ascii_graphic() || markers.contains(&marker) {
                let message = "these must be different ASCII characters, with no space; \
                               correct them";
                return fail_at(start, message);
            }
            markers.push(marker);
        }

        if let SiteKind::Character { class } = &mut self.sites[cell_site].kind {
            class.retain(|character| !markers.contains(character));
            if class.is_empty() {
                return fail_at(
                    start,
                    "nothing is left for the other cells; widen the class",
                );
            }
        }
        Ok(markers)
    }

    /// Parses the rest of `{tree n}` or `{graph n m connected}`, whose keyword is at `start`.
    fn parse_graph(&mut self, kind: GraphKind, label: &str, start: usize) -> ParseResult<Node> {
        let node_count = self.parse_count(format!("{label}-nodes"))?;
        // Only a count that is a range, such as `1..9`, has a site.
        let is_range = node_count.site.is_some();
        // The input lists only the edges, so a program could not know a count of nodes that is
        // chosen here. The teacher must write `{n: int 1..9}` first, and then `{tree n}`.
        if is_range {
            let message = "the edges do not show how many nodes there are; name that number first";
            return fail_at(start, message);
        }

        let edge_count = match kind {
            GraphKind::Tree => None,
            GraphKind::General => Some(self.parse_count(format!("{label}-edges"))?),
        };
        let is_tree = matches!(kind, GraphKind::Tree);
        let is_declared_connected = self.scanner.take_keyword("connected");
        let is_connected = is_tree || is_declared_connected;
        let site = self.add_site(NO_LABEL, SiteKind::Edges { is_tree });
        Ok(Node::Graph(Graph {
            site,
            node_count,
            edge_count,
            is_connected,
        }))
    }
}

/// The length of the field at the start of a text, up to its closing brace or else the text's end.
/// An escaped brace in a pattern can make the length wrong. That does no harm, since it is only
/// used for messages and labels.
pub fn field_length(text: &str) -> usize {
    let mut open_braces = 0;
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => open_braces += 1,
            b'}' => open_braces -= 1,
            _ => {}
        }
        if open_braces == 0 {
            return index + 1;
        }
    }
    text.len()
}
