//! A description in words, for a statement.

use super::tree::{Bounds, Description, Graph, Grid, Node, Repeat};
use crate::text;

pub fn in_words(description: &Description) -> String {
    block(description, &description.body.nodes, 2)
}

fn block(description: &Description, nodes: &[Node], indent: usize) -> String {
    let (mut text, mut parts, mut conditions) = (String::new(), Vec::new(), Vec::new());
    let sentence = |words: String| text::wrap(&words, indent);
    for node in nodes {
        match node {
            Node::Require(_, source) => conditions.push(
                source
                    .text
                    .trim_start_matches(['@', ' ', '\t'])
                    .get("require".len()..)
                    .unwrap_or_default()
                    .trim(),
            ),
            Node::LineEnd if parts.is_empty() => text += &sentence("An empty line.".to_owned()),
            Node::LineEnd => {
                text += &sentence(format!(
                    "A line with {}.",
                    std::mem::take(&mut parts).join("; then ")
                ))
            }
            Node::Repeat(Repeat {
                count,
                body,
                list: None,
            }) => {
                text += &sentence(format!("{} times:", amount(&count.bounds)));
                text += &block(description, &body.nodes, indent + 2);
            }
            Node::Either { branches, .. } => {
                for (at, branch) in branches.iter().enumerate() {
                    text += &sentence(if at == 0 { "Either:" } else { "Or:" }.to_owned());
                    text += &block(description, &branch.nodes, indent + 2);
                }
            }
            Node::Grid(own) => text += &sentence(grid(description, own)),
            Node::Graph(own) => text += &sentence(graph(own)),
            Node::Literal(space) if space == b" " => {}
            _ => parts.push(field(description, node)),
        }
        if parts.is_empty() {
            text.extend(
                conditions
                    .drain(..)
                    .map(|condition| sentence(format!("It holds that {condition}."))),
            );
        }
    }
    text
}

fn field(description: &Description, node: &Node) -> String {
    let (name, what) = match node {
        Node::Number(number) => {
            let kind = match number.decimals {
                0 => "a whole number".to_owned(),
                decimals => format!(
                    "a number with {}",
                    text::count(decimals as usize, "decimal")
                ),
            };
            (
                number.name,
                format!(
                    "{kind} from {} to {}",
                    number.bounds.spelt[0], number.bounds.spelt[1]
                ),
            )
        }
        Node::Text {
            name,
            nodes,
            source,
        } => match &nodes[..] {
            [Node::Characters(own)] => (
                *name,
                format!(
                    "{} of the characters {}",
                    amount(&own.count.bounds),
                    class(description.class(own.site))
                ),
            ),
            _ => {
                let pattern = source
                    .text
                    .find('/')
                    .zip(source.text.rfind('/'))
                    .map(|(from, to)| &source.text[from..=to]);
                (
                    *name,
                    format!("text that matches {}", pattern.unwrap_or(&source.text)),
                )
            }
        },
        Node::Repeat(Repeat {
            count,
            body,
            list: Some(list),
        }) => {
            let distinct = if list.is_distinct { " different" } else { "" };
            let order = if list.is_sorted {
                " in ascending order"
            } else {
                ""
            };
            let item = field(description, &body.nodes[0]);
            (
                list.name,
                format!(
                    "{}{distinct} items{order}, each {item}",
                    amount(&count.bounds)
                ),
            )
        }
        Node::Literal(literal) => (
            None,
            format!("`{}`", String::from_utf8_lossy(literal).trim()),
        ),
        _ => (None, String::new()),
    };
    name.map_or(what.clone(), |name| {
        format!("{}, {what}", description.names[name])
    })
}

fn grid(
    description: &Description,
    Grid {
        rows, cells, once, ..
    }: &Grid,
) -> String {
    let once = if once.is_empty() {
        String::new()
    } else {
        format!(", with exactly one each of {}", class(once))
    };
    let cells = format!(
        "{} of the characters {}",
        amount(&cells.count.bounds),
        class(description.class(cells.site))
    );
    format!("{} lines of {cells}{once}.", amount(&rows.bounds))
}

fn graph(
    Graph {
        nodes,
        edges,
        is_connected,
        ..
    }: &Graph,
) -> String {
    let nodes = format!("the nodes 1 to {}", amount(&nodes.bounds));
    let Some(edges) = edges else {
        return format!("The edges of a tree on {nodes}, one to a line.");
    };
    let kind = if *is_connected {
        "a connected graph"
    } else {
        "a graph"
    };
    format!(
        "{} edges of {kind} on {nodes}, one to a line, with no loops or double edges.",
        amount(&edges.bounds)
    )
}

fn amount(
    Bounds {
        spelt: [low, high], ..
    }: &Bounds,
) -> String {
    if low == high {
        low.clone()
    } else {
        format!("{low} to {high}")
    }
}

fn class(characters: &[u8]) -> String {
    let shown = |byte: u8| {
        if byte == b' ' {
            "space".to_owned()
        } else {
            format!("`{}`", text::one_line([byte], 4))
        }
    };
    let stretch = |own: &[u8]| match own {
        [first, _, .., last] => vec![format!("{} to {}", shown(*first), shown(*last))],
        _ => own.iter().copied().map(shown).collect(),
    };
    characters
        .chunk_by(|a, b| a + 1 == *b)
        .flat_map(stretch)
        .collect::<Vec<_>>()
        .join(", ")
}
