//! Fits a student's Rust file to a driver, which is the teacher's code that calls it.
//!
//! A driver that has `mod sum;` keeps the student's names apart from its own. One that has
//! `include!("sum.rs");` puts them into one module, so those that both define must be changed.

use std::collections::BTreeMap;

use tree_sitter::Node;

use crate::languages::edits::{Edit, apply_edits};
use crate::languages::support::{DrivenFiles, Source};
use crate::languages::syntax::Syntax;

/// The kinds of item that can be renamed without a look at any types.
const RENAMEABLE_KINDS: [&str; 3] = ["function_item", "const_item", "static_item"];

/// The text of a student's file as it is compiled with the driver, or `None` if it needs no change.
pub fn adapt(file: &Source, files: &DrivenFiles) -> Option<String> {
    if !files.is_beside_driver(file) {
        return None;
    }
    let syntax = parse(&file.text);
    let mut edits = Vec::new();
    for node in syntax.top_level_nodes() {
        if node.kind() == "function_item" && syntax.field_text(node, "name") == "main" {
            edits.push(removal_with_attributes(node));
        }
    }

    let driver = parse(&files.driver.text);
    if includes(&driver, file.base_name()) {
        edits.extend(edits_for_one_module(&syntax, &driver));
    }
    apply_edits(&file.text, edits)
}

pub fn parse(text: &str) -> Syntax<'_> {
    Syntax::parse(tree_sitter_rust::LANGUAGE, text)
}

/// Whether the driver has an `include!` whose argument has this text, outside any module.
pub fn includes(driver: &Syntax, file_name: &str) -> bool {
    driver.top_level_nodes().into_iter().any(|node| {
        let code = driver.text(node);
        code.starts_with("include!") && code.contains(file_name)
    })
}

/// An attribute or a comment that is left behind would apply to the next item, or to none.
fn removal_with_attributes(definition: Node) -> Edit {
    let mut first = definition;
    while let Some(previous) = first.prev_named_sibling()
        && (previous.kind() == "attribute_item" || previous.kind().ends_with("comment"))
    {
        first = previous;
    }
    Edit::remove(first.start_byte()..definition.end_byte())
}

fn edits_for_one_module(syntax: &Syntax, driver: &Syntax) -> Vec<Edit> {
    let mut drivers_items = BTreeMap::new();
    let mut drivers_imports = Vec::new();
    for node in driver.top_level_nodes() {
        if let Some(name) = node.child_by_field_name("name") {
            drivers_items.insert(driver.text(name), driver.text(node));
        }
        drivers_imports.extend(imports_of(driver, node).iter().map(|import| import.name));
    }

    let mut edits = Vec::new();
    for node in syntax.top_level_nodes() {
        // Only a module of its own may start with `#![allow(unused)]` or with `//!`.
        let is_inner_comment = node.child_by_field_name("inner").is_some();
        if node.kind() == "inner_attribute_item" || is_inner_comment {
            edits.push(Edit::remove(node.byte_range()));
        }
        for import in imports_of(syntax, node) {
            if drivers_imports.contains(&import.name) {
                edits.push(import.hiding_edit);
            }
        }

        let name = syntax.field_text(node, "name");
        let Some(&drivers_text) = drivers_items.get(name) else {
            continue;
        };
        if syntax.text(node) == drivers_text {
            edits.push(removal_with_attributes(node));
        } else if RENAMEABLE_KINDS.contains(&node.kind()) && name != "main" {
            edits.extend(renaming_edits(syntax, name));
        }
    }
    edits
}

/// A name that a `use` brings in.
struct Import<'a> {
    name: &'a str,
    /// Turns the import into one `as _`, which binds no name, and keeps a trait's methods.
    hiding_edit: Edit,
}

fn imports_of<'a>(syntax: &Syntax<'a>, declaration: Node) -> Vec<Import<'a>> {
    if declaration.kind() != "use_declaration" {
        return Vec::new();
    }
    // Each part of the declaration is paired with the path before its braces.
    let argument = declaration.child_by_field_name("argument");
    let mut stack = Vec::from_iter(argument.map(|node| (node, "")));
    let mut imports = Vec::new();
    while let Some((node, path)) = stack.pop() {
        if let Some(list) = node.child_by_field_name("list") {
            stack.push((list, syntax.field_text(node, "path")));
        } else if node.kind() == "use_list" {
            stack.extend(
                node.named_children(&mut node.walk())
                    .map(|child| (child, path)),
            );
        } else if let Some(alias) = node.child_by_field_name("alias") {
            imports.push(Import {
                name: syntax.text(alias),
                hiding_edit: Edit::replace(alias.byte_range(), "_"),
            });
        } else if node.kind() != "use_wildcard" && !node.is_extra() {
            let full_name = if node.kind() == "self" {
                path
            } else {
                syntax.text(node)
            };
            imports.push(Import {
                name: full_name.rsplit("::").next().unwrap_or_default(),
                hiding_edit: Edit::insert(node.end_byte(), " as _"),
            });
        }
    }
    imports
}

/// Adds `_` to each use of a top-level name. A method or a library's item of that name keeps it.
fn renaming_edits(syntax: &Syntax, name: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for node in syntax.nodes() {
        if node.kind() == "string_content" {
            // A format string such as "{LIMIT}" names a constant.
            for ending in ['}', ':'] {
                let slot = format!("{{{name}{ending}");
                for (offset, _) in syntax.text(node).match_indices(&slot) {
                    edits.push(Edit::insert(
                        node.start_byte() + offset + slot.len() - 1,
                        "_",
                    ));
                }
            }
        } else if node.kind() == "identifier" && syntax.text(node) == name && !is_member(node) {
            edits.push(Edit::insert(node.end_byte(), "_"));
        }
    }
    edits
}

fn is_member(name: Node) -> bool {
    let follows_path = name
        .prev_sibling()
        .is_some_and(|previous| matches!(previous.kind(), "." | "::"));
    let definition = name.parent();
    let is_in_block_of_methods = definition
        .and_then(|node| node.parent())
        .is_some_and(|node| node.kind() == "declaration_list");
    follows_path || is_in_block_of_methods
}
