//! Measures and checks pieces of an input: numbers, line ends, whole lists and whole graphs. These
//! functions look only at the bytes that they are given.

use std::collections::HashSet;

use crate::described::decimal::{Decimal, NO_DECIMALS};
use crate::described::edges::{Edge, GrowingGraph};
use crate::described::tree::{ARGUMENT_END, List};
use crate::text;

/// A message shows at most this many characters of a word from the input.
const MAX_WORD_WIDTH: usize = 24;

/// A constraint that an input breaks.
pub struct Violation {
    /// The byte at which the input goes wrong.
    pub offset: usize,
    pub message: String,
}

impl Violation {
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self {
            offset,
            message: message.into(),
        }
    }
}

/// The length of the number at the start of a text, with its sign. A point and the digits after it
/// only count if the number should have decimals.
pub fn number_length(text: &[u8], decimals: u32) -> usize {
    let mut length = 0;
    if text.starts_with(b"-") {
        length += 1;
    }
    length += count_leading_digits(&text[length..]);

    if decimals > 0 && text[length..].starts_with(b".") {
        length += 1;
        length += count_leading_digits(&text[length..]);
    }
    length
}

fn count_leading_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Reads a number that has exactly `decimals` digits after its point, and returns it without the
/// point: `1.50` gives 150. Spellings that a generated input never has are refused, such as `.5`,
/// `5.`, `05` and `-0`.
pub fn parse_number(token: &[u8], decimals: u32) -> Option<i128> {
    let number = Decimal::parse(token)?;
    if number.decimals != decimals {
        return None;
    }

    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let lacks_digits =
        unsigned.is_empty() || unsigned.starts_with(b".") || unsigned.ends_with(b".");
    let has_leading_zero = matches!(unsigned, [b'0', b'0'..=b'9', ..]);
    // `units` is the number without its point.
    let is_negative_zero = number.units == 0 && token.starts_with(b"-");
    if lacks_digits || has_leading_zero || is_negative_zero {
        return None;
    }
    Some(number.units)
}

/// The length of the line end at the start of a text, with any spaces and tabs before it. The end
/// of the text counts as a line end of one byte. Returns `None` if the line goes on.
pub fn line_end_length(text: &[u8]) -> Option<usize> {
    let blanks = text
        .iter()
        .take_while(|&&byte| byte == b' ' || byte == b'\t')
        .count();
    match text.get(blanks) {
        Some(b'\n') | None => Some(blanks + 1),
        Some(_) => None,
    }
}

/// Says what stands at the start of a text, for a message.
pub fn describe_start(text: &[u8]) -> String {
    match text.first() {
        None => "the end of the input".to_owned(),
        Some(b'\n') => "the end of the line".to_owned(),
        Some(b' ') => "a space".to_owned(),
        Some(_) => {
            let mut words = text.split(|&byte| byte == b' ' || byte == b'\n');
            quote_word(words.next().unwrap_or_default())
        }
    }
}

/// Says what stands at the start of a text that holds arguments, for a message.
pub fn describe_rest_of_argument(text: &[u8]) -> String {
    match text.first() {
        None | Some(b'\n') => "no more arguments".to_owned(),
        Some(&ARGUMENT_END) => "the end of the argument".to_owned(),
        Some(_) => {
            let mut arguments = text.split(|&byte| byte == ARGUMENT_END);
            quote_word(arguments.next().unwrap_or_default())
        }
    }
}

fn quote_word(word: &[u8]) -> String {
    format!("`{}`", text::one_line(word, MAX_WORD_WIDTH))
}

/// Checks that the words of a list are sorted and distinct, if `list` demands that. `holds_numbers`
/// says whether the words are to be ordered as numbers or as texts.
pub fn check_list(bytes: &[u8], list: List, holds_numbers: bool) -> Result<(), Violation> {
    let mut earlier_words = HashSet::new();
    let mut previous_key = None;
    let mut offset = 0;

    // Unlike the last word of a line, the last argument is followed by a separator too.
    let items = bytes.strip_suffix(&[ARGUMENT_END]).unwrap_or(bytes);
    for word in items.split(|&byte| byte == list.separator()) {
        let key = SortKey::new(word, holds_numbers);
        if list.is_sorted && previous_key.is_some_and(|previous| previous > key) {
            let message = format!("{} is less than the item before it", quote_word(word));
            return Err(Violation { offset, message });
        }
        if list.is_distinct {
            let is_new = earlier_words.insert(word);
            if !is_new {
                let message = format!("{} is in the list twice", quote_word(word));
                return Err(Violation { offset, message });
            }
        }
        previous_key = Some(key);
        offset += word.len() + " ".len();
    }
    Ok(())
}

/// Orders the words of a list. Numbers are ordered by `value`. Texts have no `value`, so they are
/// ordered by `bytes`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct SortKey<'a> {
    value: Option<i128>,
    bytes: &'a [u8],
}

impl<'a> SortKey<'a> {
    fn new(word: &'a [u8], is_number: bool) -> Self {
        let number = if is_number {
            Decimal::parse(word)
        } else {
            None
        };
        Self {
            value: number.map(|number| number.units),
            bytes: word,
        }
    }
}

/// Checks that a graph has no loop (an edge from a node to itself) and no double edge, and that it
/// is connected if it must be. Each line is already known to hold two valid nodes.
pub fn check_edges(
    lines: &[u8],
    node_count: usize,
    must_be_connected: bool,
) -> Result<(), Violation> {
    // `GrowingGraph` needs memory for each node whose connections it tracks. A connected graph has
    // a line of input for nearly every node, so that memory is affordable. Any other graph could
    // have a billion nodes and few edges. Such a graph need not be connected, so none of its nodes
    // is tracked.
    let tracked_nodes = if must_be_connected { node_count } else { 0 };
    let mut graph = GrowingGraph::new(tracked_nodes);

    let mut offset = 0;
    for line in lines.split_inclusive(|&byte| byte == b'\n') {
        let Some(edge) = parse_edge(line) else {
            // This cannot happen, since the caller has already read each line as an edge.
            return Ok(());
        };
        let was_added = graph.try_add(edge);
        if !was_added {
            return Err(Violation::new(
                offset,
                "this edge is a loop, or is there twice",
            ));
        }
        offset += line.len();
    }

    // A component is a group of nodes that are joined to each other. If no nodes are tracked, there
    // are no components, and this check passes.
    if graph.component_count > 1 {
        let start_of_graph = 0;
        return Err(Violation::new(
            start_of_graph,
            "the edges do not join all the nodes",
        ));
    }
    Ok(())
}

/// Reads a line such as `1 2`. The nodes of the result are numbered from 0.
fn parse_edge(line: &[u8]) -> Option<Edge> {
    let space = line.iter().position(|&byte| byte == b' ')?;
    let from = parse_number(line[..space].trim_ascii(), NO_DECIMALS)?;
    let to = parse_number(line[space..].trim_ascii(), NO_DECIMALS)?;
    Some((from as usize - 1, to as usize - 1))
}
