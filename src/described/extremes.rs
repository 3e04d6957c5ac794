//! Works out what a description's smallest or largest input would be like, without writing it.
//!
//! A description is the teacher's template for valid inputs, and a `Quote` is a piece of it. Writing
//! an input takes seconds to find out that it is too large, and trying words at random takes as long
//! to find out that a `distinct` list cannot be filled. Arithmetic shows both at once.

use super::decimal::Decimal;
use super::expression::{Expression, NameIndex};
use super::interval::Interval;
use super::tree::{Count, Description, List, Node, Number, Quote, Repeat};

/// A generated input has at most 64 MiB.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

/// The end of its range that every number and count is put at.
#[derive(Clone, Copy)]
pub enum End {
    Least,
    Greatest,
}

/// A `distinct` list whose count asks for more items than there are different ones.
pub struct CrowdedList<'a> {
    pub quote: &'a Quote,
    /// The name that is the list's count, such as the `n` of `{list n ...}`.
    pub count_name: Option<NameIndex>,
    pub different_items: i128,
    pub holds_texts: bool,
}

/// What is known about the input in which everything is at one end of its range.
pub struct ExtremeInput<'a> {
    pub crowded_lists: Vec<CrowdedList<'a>>,
    description: &'a Description,
    end: End,
    name_values: Vec<Decimal>,
    /// The innermost piece that has more bytes than an input may.
    oversized_piece: Option<&'a Quote>,
    /// Whether a constraint may rule this input out. Its size then proves nothing.
    may_be_invalid: bool,
}

impl<'a> ExtremeInput<'a> {
    pub fn new(description: &'a Description, end: End) -> Self {
        let mut input = Self {
            crowded_lists: Vec::new(),
            description,
            end,
            name_values: vec![Decimal::default(); description.names.len()],
            oversized_piece: None,
            may_be_invalid: false,
        };
        input.measure(&description.body.nodes);
        input
    }

    /// The piece of the description that makes this input too large, if that is certain.
    pub fn oversized_piece(&self) -> Option<&'a Quote> {
        if self.may_be_invalid {
            return None;
        }
        self.oversized_piece
    }

    /// Returns how many bytes the nodes take at least.
    fn measure(&mut self, nodes: &'a [Node]) -> i128 {
        let mut total_bytes: i128 = 0;
        for node in nodes {
            total_bytes = total_bytes.saturating_add(self.measure_node(node));
        }
        total_bytes
    }

    fn measure_node(&mut self, node: &'a Node) -> i128 {
        match node {
            Node::Literal(literal) => literal.len() as i128,
            Node::LineEnd | Node::ArgumentEnd => 1,
            Node::Number(number) => {
                let allowed = number.bounds.interval(&self.name_values, number.decimals);
                let value = Decimal {
                    units: self.end_of(allowed),
                    decimals: number.decimals,
                };
                self.set_name(number.name, value);
                // A number has at least one digit.
                1
            }
            Node::Text(text) => {
                let length = self.measure(&text.nodes);
                self.set_length(text.name, length);
                length
            }
            Node::Characters(characters) => self.measure_series(&characters.count, 1),
            Node::Repeat(repeat) => {
                let item_bytes = self.measure(&repeat.body.nodes);
                if let Some(list) = repeat.list {
                    self.examine_list(repeat, list);
                }
                self.measure_series(&repeat.count, item_bytes)
            }
            Node::Either(either) => {
                let mut fewest_bytes = i128::MAX;
                for branch in &either.branches {
                    fewest_bytes = fewest_bytes.min(self.measure(&branch.nodes));
                }
                fewest_bytes
            }
            Node::Grid(grid) => {
                let row_bytes = self.measure_series(&grid.cells.count, 1);
                self.measure_series(&grid.rows, row_bytes)
            }
            Node::Graph(_) => {
                // A graph's nodes may leave no room for its edges.
                self.may_be_invalid = true;
                0
            }
            Node::Require(condition, _quote) => {
                self.may_be_invalid |= !condition.holds(&self.name_values);
                0
            }
        }
    }

    fn measure_series(&mut self, count: &'a Count, item_bytes: i128) -> i128 {
        let total_bytes = self.length_of(count).saturating_mul(item_bytes);
        if total_bytes > MAX_INPUT_BYTES as i128 {
            self.oversized_piece.get_or_insert(count.quote());
        }
        total_bytes
    }

    fn examine_list(&mut self, repeat: &'a Repeat, list: List) {
        let length = self.length_of(&repeat.count);
        self.set_length(list.name, length);
        if !list.is_distinct {
            return;
        }

        let (different_items, holds_texts) = match &repeat.body.nodes[..] {
            [Node::Number(number)] => (count_values(number), false),
            nodes => (count_texts(self.description, nodes), true),
        };
        let Some(different_items) = different_items else {
            self.may_be_invalid = true;
            return;
        };
        if length > different_items {
            self.may_be_invalid = true;
            let count_name = match repeat.count.bounds.high {
                Expression::Name(name) => Some(name),
                _ => None,
            };
            self.crowded_lists.push(CrowdedList {
                quote: repeat.count.quote(),
                count_name,
                different_items,
                holds_texts,
            });
        }
    }

    fn length_of(&mut self, count: &Count) -> i128 {
        self.end_of(count.interval(&self.name_values))
    }

    /// `None` stands for a range that the names' values leave empty.
    fn end_of(&mut self, range: Option<Interval>) -> i128 {
        match (range, self.end) {
            (Some(interval), End::Least) => interval.low,
            (Some(interval), End::Greatest) => interval.high,
            (None, _) => {
                self.may_be_invalid = true;
                0
            }
        }
    }

    /// In expressions, the name of a text or a list stands for its length.
    fn set_length(&mut self, name: Option<NameIndex>, length: i128) {
        // A longer text is refused anyway, and its length could overflow an expression.
        let bounded_length = length.min(MAX_INPUT_BYTES as i128);
        self.set_name(name, Decimal::whole(bounded_length));
    }

    fn set_name(&mut self, name: Option<NameIndex>, value: Decimal) {
        if let Some(name) = name {
            self.name_values[name] = value;
        }
    }
}

/// How many values a number may have. That is unknown if its bounds depend on other fields.
fn count_values(number: &Number) -> Option<i128> {
    if !number.bounds.are_constant() {
        return None;
    }
    let allowed = number.bounds.interval(&[], number.decimals)?;
    Some(allowed.width() + 1)
}

/// At most how many different texts the nodes of a `text` or `chars` field can give. That is unknown
/// if a length depends on other fields.
pub fn count_texts(description: &Description, nodes: &[Node]) -> Option<i128> {
    let mut total: i128 = 1;
    for node in nodes {
        let choices = match node {
            Node::Literal(_) => 1,
            Node::Text(text) => count_texts(description, &text.nodes)?,
            Node::Characters(characters) => {
                let class = description.character_class(characters.site);
                count_sequences(&characters.count, class.len() as i128)?
            }
            Node::Repeat(repeat) => {
                let item_choices = count_texts(description, &repeat.body.nodes)?;
                count_sequences(&repeat.count, item_choices)?
            }
            Node::Either(either) => {
                let mut sum: i128 = 0;
                for branch in &either.branches {
                    sum = sum.saturating_add(count_texts(description, &branch.nodes)?);
                }
                sum
            }
            _ => return None,
        };
        total = total.saturating_mul(choices);
    }
    Some(total)
}

/// How many sequences of the allowed lengths there are. For `[ab]{1,2}` that is 2 + 4.
fn count_sequences(count: &Count, item_choices: i128) -> Option<i128> {
    if !count.bounds.are_constant() {
        return None;
    }
    let lengths = count.interval(&[])?;
    if item_choices == 1 {
        return Some(lengths.width() + 1);
    }
    // With two choices or more, this many items give more sequences than an `i128` can count.
    if lengths.high >= i128::BITS.into() {
        return Some(i128::MAX);
    }
    let mut total: i128 = 0;
    for length in lengths.low..=lengths.high {
        total = total.saturating_add(item_choices.saturating_pow(length as u32));
    }
    Some(total)
}
