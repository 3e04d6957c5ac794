//! A source file's syntax tree, as tree-sitter parses it, and the ways to walk it.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Tree};

use crate::sandbox::interrupt;

/// The parser reports its progress every hundred steps. It is stopped after this many reports for
/// each kilobyte of text.
///
/// There must be a limit, because recovering from syntax errors can take quadratic time. Real
/// source code needs far fewer steps.
const MAX_REPORTS_PER_KILOBYTE: usize = 200;

/// A text together with its syntax tree.
pub struct Syntax<'a> {
    text: &'a str,
    /// This is `None` if the parser gave up, because the text is nothing like source code or
    /// because the teacher pressed Ctrl-C.
    tree: Option<Tree>,
}

impl<'a> Syntax<'a> {
    pub fn parse(grammar: impl Into<Language>, text: &'a str) -> Self {
        let mut parser = Parser::new();
        parser
            .set_language(&grammar.into())
            // This fails only for a grammar that was made for another version of tree-sitter.
            .expect("the grammars are built with the parser");

        // The 1 is added so that a text of less than a kilobyte gets some reports too.
        let kilobytes = 1 + text.len() / 1024;
        let mut reports_left = MAX_REPORTS_PER_KILOBYTE * kilobytes;
        let mut on_progress = |_: &ParseState| {
            if reports_left == 0 || interrupt::was_interrupted() {
                return ControlFlow::Break(());
            }
            reports_left -= 1;
            ControlFlow::Continue(())
        };
        let options = ParseOptions::new().progress_callback(&mut on_progress);

        // The parser pulls in its input by asking for the bytes from some offset onward.
        let bytes = text.as_bytes();
        let mut bytes_from = |offset: usize, _position| bytes.get(offset..).unwrap_or_default();
        let previous_tree = None;
        let tree = parser.parse_with_options(&mut bytes_from, previous_tree, Some(options));
        Self { text, tree }
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of one field of a node, such as a function's `name`. It is empty if the node has
    /// no such field.
    pub fn field_text(&self, node: Node, field_name: &str) -> &'a str {
        match node.child_by_field_name(field_name) {
            Some(child) => self.text(child),
            None => "",
        }
    }

    pub fn root(&self) -> Option<Node<'_>> {
        self.tree.as_ref().map(Tree::root_node)
    }

    /// The statements and declarations that stand directly in the file.
    pub fn top_level_nodes(&self) -> Vec<Node<'_>> {
        self.root().map(named_children).unwrap_or_default()
    }

    /// Every node in source order. A node comes before the nodes inside it.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().map(descendants).unwrap_or_default()
    }

    pub fn nodes_of_kind(&self, kind: &'static str) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(move |node| node.kind() == kind)
    }

    /// The names in the code. Words in comments and strings are not among them.
    pub fn identifiers(&self) -> BTreeSet<String> {
        // Duplicates are dropped first, so that each name is allocated only once.
        let distinct_names: BTreeSet<&str> = self
            .nodes()
            .filter(|node| is_identifier(*node))
            .map(|node| self.text(node))
            .collect();
        distinct_names.into_iter().map(str::to_owned).collect()
    }
}

/// Whether a node is one token, with no nodes inside it.
pub fn is_leaf(node: Node) -> bool {
    node.child_count() == 0
}

/// Whether a node is a single name of any sort, such as a `type_identifier`.
pub fn is_identifier(node: Node) -> bool {
    is_leaf(node) && node.kind().ends_with("identifier")
}

/// The line on which a node starts, counted from 1.
pub fn first_line(node: Node) -> usize {
    node.start_position().row + 1
}

/// A node's children, apart from punctuation and keywords.
pub fn named_children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

/// The nodes around `node`, the innermost first.
pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

/// A node itself, and then every node inside it, in source order.
pub fn descendants(node: Node) -> Descendants {
    Descendants {
        cursor: Some(node.walk()),
    }
}

/// A walk through a tree. It uses a cursor and not recursion, so that deeply nested source code
/// cannot overflow the stack. The default is an empty walk.
#[derive(Default)]
pub struct Descendants<'tree> {
    /// This points at the next node, and is `None` once the walk is over.
    cursor: Option<tree_sitter::TreeCursor<'tree>>,
}

impl<'tree> Iterator for Descendants<'tree> {
    type Item = Node<'tree>;

    fn next(&mut self) -> Option<Self::Item> {
        let cursor = self.cursor.as_mut()?;
        let node = cursor.node();
        let has_next_node = advance(cursor);
        if !has_next_node {
            self.cursor = None;
        }
        Some(node)
    }
}

/// Moves a cursor to the next node in source order. Returns false if there is none.
fn advance(cursor: &mut tree_sitter::TreeCursor) -> bool {
    if cursor.goto_first_child() {
        return true;
    }
    // The node has no children, so climb until some node has a next sibling.
    while !cursor.goto_next_sibling() {
        if !cursor.goto_parent() {
            return false;
        }
    }
    true
}

/// Splits text that the grammar leaves unparsed, such as a macro's body, at every character that
/// cannot be in a name. Some of the pieces are empty.
pub fn split_into_words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_')
}
