//! A source file's syntax tree, and the walks that the languages share.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Tree};

/// Recovering from errors can take quadratic time. The parser reports its progress every hundred
/// steps, and real source needs a small part of this many reports for each kilobyte.
const REPORTS_PER_KILOBYTE: usize = 200;

pub struct Syntax<'a> {
    text: &'a str,
    /// `None` for a file that is nothing like source.
    tree: Option<Tree>,
}

impl<'a> Syntax<'a> {
    pub fn parse(grammar: impl Into<Language>, text: &'a str) -> Self {
        let mut parser = Parser::new();
        parser
            .set_language(&grammar.into())
            .expect("the grammars are built with the parser");
        let mut reports = 0..REPORTS_PER_KILOBYTE * (1 + text.len() / 1024);
        let mut within_budget = |_: &ParseState| match reports.next() {
            Some(_) => ControlFlow::Continue(()),
            None => ControlFlow::Break(()),
        };
        let options = ParseOptions::new().progress_callback(&mut within_budget);
        let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        Self {
            text,
            tree: parser.parse_with_options(&mut read, None, Some(options)),
        }
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of one of a node's named parts.
    pub fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name)
            .map_or("", |part| self.text(part))
    }

    pub fn top_level(&self) -> Vec<Node<'_>> {
        self.tree
            .iter()
            .flat_map(|tree| children(tree.root_node()))
            .collect()
    }

    /// Every node, each before those inside it.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree
            .iter()
            .flat_map(|tree| descendants(tree.root_node()))
    }

    pub fn of_kind(&self, kind: &'static str) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(move |node| node.kind() == kind)
    }

    /// The text with these nodes blanked, so that every other line keeps its number. `None` if there are none.
    pub fn without<'n>(&self, nodes: impl IntoIterator<Item = Node<'n>>) -> Option<String> {
        let ranges: Vec<_> = nodes.into_iter().map(|node| node.byte_range()).collect();
        let is_kept = |&(at, own): &(usize, char)| {
            own == '\n' || ranges.iter().all(|range| !range.contains(&at))
        };
        (!ranges.is_empty()).then(|| {
            self.text
                .char_indices()
                .filter(is_kept)
                .map(|(_, own)| own)
                .collect()
        })
    }

    /// The names in the code. Comments and strings hold none.
    pub fn identifiers(&self) -> BTreeSet<String> {
        let names = self
            .nodes()
            .filter(|node| is_identifier(*node))
            .map(|node| self.text(node));
        names
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(str::to_owned)
            .collect()
    }
}

pub fn is_identifier(node: Node) -> bool {
    node.child_count() == 0 && node.kind().ends_with("identifier")
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

/// A node and all that is inside it. A cursor takes no stack, however deep the source nests.
pub fn descendants(node: Node) -> impl Iterator<Item = Node> {
    let mut cursor = Some(node.walk());
    std::iter::from_fn(move || {
        let walker = cursor.as_mut()?;
        let current = walker.node();
        if !walker.goto_first_child() {
            while !walker.goto_next_sibling() {
                if !walker.goto_parent() {
                    cursor = None;
                    break;
                }
            }
        }
        Some(current)
    })
}

/// The nodes around one, the innermost first.
pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}
