//! Puts a description of an input into English sentences, for a problem's statement.
//!
//! `{n: int 1..9}` becomes "A line with n, a whole number from 1 to 9."
//!
//! The description is a tree of nodes. A node is a field such as `{int 1..9}`, the end of a line,
//! or a directive such as `@repeat`. A quote is the text of a node as the teacher wrote it.

use super::tree::{
    Bounds, Characters, Count, Description, Graph, Grid, List, Node, Number, Quote, Repeat, Text,
};
use crate::text;

/// How many spaces each level of nesting is indented by.
const INDENT_STEP: usize = 2;

/// Describes the arguments and the standard input, each under a heading.
pub fn in_words(description: &Description) -> String {
    let mut sections = String::new();
    let mut stdin_nodes = description.body.nodes.as_slice();
    if description.has_arguments
        && let Some(line_end) = stdin_nodes
            .iter()
            .position(|node| matches!(node, Node::LineEnd))
    {
        sections += "\nArguments\n";
        sections += &describe_arguments(description, &stdin_nodes[..line_end]);
        stdin_nodes = &stdin_nodes[line_end + 1..];
    }
    if !stdin_nodes.is_empty() {
        sections += "\nInput\n";
        sections += &describe_block(description, stdin_nodes, INDENT_STEP);
    }
    sections
}

/// Describes the command line, with a sentence for each argument or list of arguments.
fn describe_arguments(description: &Description, nodes: &[Node]) -> String {
    let mut sentences = Vec::new();
    let mut conditions = Vec::new();
    // These are the phrases for the argument that has not ended yet.
    let mut phrases = Vec::new();
    for node in nodes {
        match node {
            Node::Require(_condition, quote) => {
                conditions.push(format!("It holds that {}.", condition_as_written(quote)));
            }
            Node::ArgumentEnd => {
                sentences.push(format!("An argument with {}.", phrases.join("; then ")));
                phrases.clear();
            }
            Node::Repeat(_) => {
                let list = describe_field(description, node);
                sentences.push(format!("An argument for each of {list}."));
            }
            _ => phrases.push(describe_field(description, node)),
        }
    }
    let all_sentences = sentences.iter().chain(&conditions);
    all_sentences
        .map(|sentence| text::wrap(sentence, INDENT_STEP))
        .collect()
}

/// Describes a sequence of nodes, with a sentence for each line of the input.
fn describe_block(description: &Description, nodes: &[Node], indent: usize) -> String {
    let mut paragraphs = String::new();
    // These are the phrases for the line of input that has not ended yet.
    let mut phrases = Vec::new();
    // A condition waits until the line that it is about has been described.
    let mut conditions = Vec::new();

    for node in nodes {
        match node {
            Node::Require(_condition, quote) => conditions.push(condition_as_written(quote)),
            Node::LineEnd => {
                paragraphs += &text::wrap(&describe_line(&phrases), indent);
                phrases.clear();
            }
            // This is a `@repeat` block of lines. A list within one line is stored as a `Repeat`
            // too, but it falls through to `describe_field` below.
            Node::Repeat(repeat) if repeat.list.is_none() => {
                let heading = format!("{} times:", describe_count(&repeat.count));
                paragraphs += &text::wrap(&heading, indent);
                paragraphs +=
                    &describe_block(description, &repeat.body.nodes, indent + INDENT_STEP);
            }
            Node::Either(either) => {
                for (index, branch) in either.branches.iter().enumerate() {
                    let heading = if index == 0 { "Either:" } else { "Or:" };
                    paragraphs += &text::wrap(heading, indent);
                    paragraphs += &describe_block(description, &branch.nodes, indent + INDENT_STEP);
                }
            }
            Node::Grid(grid) => {
                paragraphs += &text::wrap(&describe_grid(description, grid), indent);
            }
            Node::Graph(graph) => paragraphs += &text::wrap(&describe_graph(graph), indent),
            // The space between two fields goes without saying.
            Node::Literal(literal) if literal == b" " => {}
            _ => phrases.push(describe_field(description, node)),
        }

        let is_between_lines = phrases.is_empty();
        if is_between_lines {
            for condition in conditions.drain(..) {
                paragraphs += &text::wrap(&format!("It holds that {condition}."), indent);
            }
        }
    }
    paragraphs
}

/// Takes `a < b` out of the line `@require a < b`.
fn condition_as_written(quote: &Quote) -> &str {
    let without_at_sign = quote.text.trim_start_matches(['@', ' ', '\t']);
    let after_keyword = without_at_sign.get("require".len()..).unwrap_or_default();
    after_keyword.trim()
}

fn describe_line(phrases: &[String]) -> String {
    if phrases.is_empty() {
        return "An empty line.".to_owned();
    }
    format!("A line with {}.", phrases.join("; then "))
}

/// Describes one part of a line. If the part has a name, the name comes first, as in "n, a whole
/// number from 1 to 9".
fn describe_field(description: &Description, node: &Node) -> String {
    let phrase = match node {
        Node::Number(number) => describe_number(number),
        Node::Text(field) => describe_text(description, field),
        Node::Repeat(repeat) if let Some(list) = repeat.list => {
            describe_list(description, repeat, list)
        }
        Node::Literal(literal) => format!("`{}`", String::from_utf8_lossy(literal).trim()),
        // The other nodes are not part of a line, and `describe_block` handles them.
        _ => String::new(),
    };
    match node.name() {
        Some(name_index) => format!("{}, {phrase}", description.names[name_index]),
        None => phrase,
    }
}

fn describe_number(number: &Number) -> String {
    let kind = match number.decimals as usize {
        0 => "a whole number".to_owned(),
        decimals => format!("a number with {}", text::count(decimals, "decimal")),
    };
    let low = &number.bounds.low_as_written;
    let high = &number.bounds.high_as_written;
    format!("{kind} from {low} to {high}")
}

fn describe_text(description: &Description, field: &Text) -> String {
    // A text that is only some characters of one class, such as `[a-z]{1,5}`, can be put into
    // words. Any other text is described by quoting its pattern.
    if let [Node::Characters(characters)] = &field.nodes[..] {
        return describe_characters(description, characters);
    }

    let field_as_written = &field.quote.text;
    // The pattern of `{text /[a-z]{1,5}/}` is the part from the first slash to the last.
    let pattern = match (field_as_written.find('/'), field_as_written.rfind('/')) {
        (Some(first_slash), Some(last_slash)) => &field_as_written[first_slash..=last_slash],
        _ => field_as_written,
    };
    format!("text that matches {pattern}")
}

fn describe_characters(description: &Description, characters: &Characters) -> String {
    let count = describe_count(&characters.count);
    // The site is the place of these characters in the description. Their class is looked up by it.
    let class = describe_class(description.character_class(characters.site));
    format!("{count} of the characters {class}")
}

fn describe_list(description: &Description, repeat: &Repeat, list: List) -> String {
    let count = describe_count(&repeat.count);
    let different_phrase = if list.is_distinct { " different" } else { "" };
    let order_phrase = if list.is_sorted {
        " in ascending order"
    } else {
        ""
    };
    // The body of a list is one field, which describes every item.
    let element = describe_field(description, &repeat.body.nodes[0]);
    format!("{count}{different_phrase} items{order_phrase}, each {element}")
}

fn describe_grid(description: &Description, grid: &Grid) -> String {
    let row_count = describe_count(&grid.rows);
    let cells = describe_characters(description, &grid.cells);
    // A marker is a character that stands exactly once in the grid, such as the start of a maze.
    let markers = if grid.markers.is_empty() {
        String::new()
    } else {
        format!(
            ", with exactly one each of {}",
            describe_class(&grid.markers)
        )
    };
    format!("{row_count} lines of {cells}{markers}.")
}

fn describe_graph(graph: &Graph) -> String {
    let nodes = format!("the nodes 1 to {}", describe_count(&graph.node_count));
    // Only a tree has no count of edges, since that count follows from its nodes.
    let Some(edge_count) = &graph.edge_count else {
        return format!("The edges of a tree on {nodes}, one to a line.");
    };

    let kind = if graph.is_connected {
        "a connected graph"
    } else {
        "a graph"
    };
    format!(
        "{} edges of {kind} on {nodes}, one to a line, with no loops or double edges.",
        describe_count(edge_count)
    )
}

/// Gives `n` for a single count, and `1 to n` for a range.
fn describe_count(count: &Count) -> String {
    let Bounds {
        low_as_written,
        high_as_written,
        ..
    } = &count.bounds;
    if low_as_written == high_as_written {
        return low_as_written.clone();
    }
    format!("{low_as_written} to {high_as_written}")
}

/// Lists characters. Three or more consecutive characters are shortened to a range, as in "space,
/// `a` to `z`".
fn describe_class(characters: &[u8]) -> String {
    let mut phrases = Vec::new();
    for run in characters.chunk_by(|previous, next| previous + 1 == *next) {
        if run.len() >= 3 {
            let first = describe_character(run[0]);
            let last = describe_character(run[run.len() - 1]);
            phrases.push(format!("{first} to {last}"));
        } else {
            phrases.extend(run.iter().copied().map(describe_character));
        }
    }
    phrases.join(", ")
}

fn describe_character(character: u8) -> String {
    /// A character such as a tab is shown as an escape, which takes up to this many columns.
    const MAX_WIDTH: usize = 4;

    if character == b' ' {
        return "space".to_owned();
    }
    format!("`{}`", text::one_line([character], MAX_WIDTH))
}

/// Words a site's label, such as `word-length`, as the start of a sentence. A field with no name
/// has a label such as `line-3`. That counts lines of the description, which students do not have,
/// so it is left out.
pub fn label_in_words(label: &str) -> String {
    // Each entry has an ending, its meaning, and what the field is called if it has no name.
    const ENDINGS: [(&str, &str, &str); 7] = [
        ("-item-length", "The length of an item of", "a list"),
        ("-item", "An item of", "a list"),
        ("-length", "The length of", "a text or a list"),
        ("-rows", "The height of", "a grid"),
        ("-columns", "The width of", "a grid"),
        ("-edges", "The number of edges of", "a graph"),
        ("-repeats", "The number of", "repeated lines"),
    ];
    let name_or = |field_label: &str, words_for_unnamed: &str| {
        // A name cannot hold a hyphen, and every other label has one.
        if field_label.contains('-') {
            words_for_unnamed.to_owned()
        } else {
            format!("`{field_label}`")
        }
    };

    for (ending, meaning, words_for_unnamed) in ENDINGS {
        if let Some(field_label) = label.strip_suffix(ending) {
            return format!("{meaning} {}", name_or(field_label, words_for_unnamed));
        }
    }
    name_or(label, "One number")
}
