//! Reads the fields and the attached files of Moodle's XML.

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use roxmltree::{Document, Node, ParsingOptions};

use crate::import::exercise::with_lf_line_ends;
use crate::import::notes::quote;
use crate::problem::NamedBytes;
use crate::text;

const MAX_NODES: u32 = 2_000_000;
const MAX_DEPTH: usize = 100;
const MAX_FILE_NAME_BYTES: usize = 255;
const NEXT_STEP: &str = "export the questions again in the format Moodle XML";

pub fn parse(document: &str) -> Result<Document<'_>> {
    let options = ParsingOptions {
        nodes_limit: MAX_NODES,
        ..ParsingOptions::default()
    };
    let tree = Document::parse_with_options(document, options).map_err(|error| {
        use roxmltree::Error::{NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
        let line_number = match error {
            NodesLimitReached => {
                return anyhow!("it has more than {MAX_NODES} nodes; export fewer questions");
            }
            UnclosedRootNode | UnexpectedEndOfStream => document.lines().count(),
            _ => error.pos().row as usize,
        };
        anyhow!("line {line_number}: {error}; {NEXT_STEP}")
    })?;

    let is_too_deep = |node: &Node| node.ancestors().nth(MAX_DEPTH).is_some();
    if let Some(node) = tree.descendants().find(is_too_deep) {
        let line_number = text::line_at(document, node.range().start);
        bail!("line {line_number}: elements are nested over {MAX_DEPTH} deep; {NEXT_STEP}");
    }
    Ok(tree)
}

pub fn children<'a>(parent: Node<'a, 'a>, tag: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(move |node| node.has_tag_name(tag))
}

pub fn child<'a>(parent: Node<'a, 'a>, tag: &str) -> Option<Node<'a, 'a>> {
    children(parent, tag).next()
}

/// The text of a field, which is empty if the field is absent. Moodle wraps some in `<text>`.
pub fn field(parent: Node, tag: &str) -> String {
    match child(parent, tag) {
        Some(node) => text_of(child(node, "text").unwrap_or(node)),
        None => String::new(),
    }
}

/// The text of a field that holds a word or a number.
pub fn option(parent: Node, tag: &str) -> String {
    field(parent, tag).trim().to_owned()
}

fn text_of(node: Node) -> String {
    let pieces = node.children().filter(Node::is_text);
    let text: String = pieces.filter_map(|piece| piece.text()).collect();
    with_lf_line_ends(&text)
}

/// The files that are attached to a field. Each has a plain name of its own, which is no path.
pub fn attached_files(parent: Node, tag: &str) -> Result<Vec<NamedBytes>> {
    let mut files: Vec<NamedBytes> = Vec::new();
    for node in children(parent, tag).flat_map(|holder| children(holder, "file")) {
        let name = node.attribute("name").unwrap_or_default();
        let is_plain = !matches!(name, "" | "." | "..")
            && !name.contains(['/', '\\'])
            && !name.contains(char::is_control)
            && name.len() <= MAX_FILE_NAME_BYTES;
        let is_taken = files.iter().any(|file| text::same_id(&file.name, name));
        ensure!(
            is_plain && !is_taken,
            "its file {} needs a plain name of its own; rename it",
            quote(name)
        );

        let encoded: String = text_of(node).split_whitespace().collect();
        let bytes = BASE64_STANDARD
            .decode(encoded)
            .ok()
            .with_context(|| format!("its file {} is damaged; {NEXT_STEP}", quote(name)))?;
        files.push(NamedBytes {
            name: name.to_owned(),
            bytes,
        });
    }
    Ok(files)
}
