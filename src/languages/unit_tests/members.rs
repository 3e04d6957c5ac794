//! Takes a file of tests apart into its *members*: its statements and classes, and their methods.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::{Language, Node};

use crate::languages::syntax::{Syntax, descendants, is_identifier, named_children};

/// How one language's files are taken apart.
pub struct Grammar {
    pub language: fn() -> Language,
    pub describe: for<'tree> fn(&Syntax, Node<'tree>) -> Description<'tree>,
    /// What must stand in a class that has no members left.
    pub empty_class: &'static str,
}

/// What a language says of one statement or declaration.
pub struct Description<'tree> {
    pub kind: MemberKind,
    /// The nodes of the names that it defines.
    pub names: Vec<Node<'tree>>,
    /// The node that holds the members of a class.
    pub body: Option<Node<'tree>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MemberKind {
    Test,
    /// It has an effect only where other code names it, as a function or a constant has.
    Optional,
    /// It may have an effect though nothing names it, as a set-up method has.
    Fixed,
}

pub struct Member {
    pub kind: MemberKind,
    pub names: Vec<String>,
    /// The index of the class that it is a member of.
    pub owner: Option<usize>,
    pub code: Range<usize>,
    /// The code with the comments above it and beside it.
    pub extent: Range<usize>,
    /// The words that it uses, also within strings. Those of a class's members are not among them.
    pub mentions: BTreeSet<String>,
}

impl Grammar {
    /// Lists the members of a file. A class comes before its own members.
    pub fn members(&self, text: &str) -> Vec<Member> {
        let syntax = Syntax::parse((self.language)(), text);
        let mut members = Vec::new();
        if let Some(root) = syntax.root() {
            self.add_members(&syntax, text, root, None, &mut members);
        }
        members
    }

    fn add_members(
        &self,
        syntax: &Syntax,
        text: &str,
        container: Node,
        owner: Option<usize>,
        members: &mut Vec<Member>,
    ) {
        for node in named_children(container) {
            if is_comment(node) {
                continue;
            }
            let description = (self.describe)(syntax, node);
            let names = description.names.iter();
            members.push(Member {
                kind: description.kind,
                names: names.map(|name| syntax.text(*name).to_owned()).collect(),
                owner,
                code: node.byte_range(),
                extent: extent_of(node, text),
                mentions: mentions_in(syntax, node, &description),
            });
            if let Some(body) = description.body {
                self.add_members(syntax, text, body, Some(members.len() - 1), members);
            }
        }
    }
}

fn is_comment(node: Node) -> bool {
    node.kind().ends_with("comment")
}

fn mentions_in(syntax: &Syntax, member: Node, description: &Description) -> BTreeSet<String> {
    let body = description.body.map_or(0..0, |body| body.byte_range());
    let mut mentions = BTreeSet::new();
    for node in descendants(member) {
        // JUnit finds the method that gives a test its parameters by the test's own name.
        let is_own_name = description.names.contains(&node) && description.kind != MemberKind::Test;
        let is_string = matches!(node.kind(), "string_content" | "string_fragment");
        if (is_identifier(node) || is_string) && !is_own_name && !body.contains(&node.start_byte())
        {
            let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
            mentions.extend(syntax.text(node).split(is_separator).map(str::to_owned));
        }
    }
    mentions
}

/// Runs from the end of the line before a member's comments to the end of its own last line.
fn extent_of(member: Node, text: &str) -> Range<usize> {
    let earlier_code_end = code_before(member).map_or(0, |node| end_of_line_after(node, text));
    earlier_code_end.min(member.start_byte())..end_of_line_after(member, text)
}

fn code_before(node: Node) -> Option<Node> {
    let mut earlier = std::iter::successors(node.prev_sibling(), Node::prev_sibling);
    earlier
        .find(|sibling| !is_comment(*sibling))
        .or_else(|| code_before(node.parent()?))
}

/// The end of a node's last line, or of the node itself if more code follows on that line.
fn end_of_line_after(node: Node, text: &str) -> usize {
    let rest = text[node.end_byte()..]
        .split('\n')
        .next()
        .unwrap_or_default();
    let words = rest.trim_start();
    if words.is_empty() || words.starts_with('#') || words.starts_with("//") {
        node.end_byte() + rest.len()
    } else {
        node.end_byte()
    }
}
