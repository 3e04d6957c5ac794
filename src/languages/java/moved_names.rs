//! Keeps a student's full names and imports right when their classes move to another package.
//!
//! A *prefix* is a package's name with a dot after it, and is empty for no package. Java cannot
//! import from a class in no package. There an import such as `import static app.Util.mul;` is
//! removed, and each `mul` that it stood for becomes `Util.mul`.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use tree_sitter::Node;

use crate::languages::edits::Edit;
use crate::languages::syntax::{Syntax, is_identifier, named_children};

/// The kinds of node within which a declaration hides an import.
const SCOPES: &str = "program class_body interface_body enum_body record_declaration \
    method_declaration constructor_declaration constructor_body block switch_block for_statement \
    enhanced_for_statement try_with_resources_statement catch_clause lambda_expression";

pub struct MovedClasses<'a> {
    pub old_prefix: &'a str,
    pub new_prefix: &'a str,
    pub names: BTreeSet<&'a str>,
    /// The files that define the classes.
    pub files: Vec<Syntax<'a>>,
}

impl MovedClasses<'_> {
    /// The edits that let one of the student's files find the classes in their new package.
    pub fn edits(&self, syntax: &Syntax) -> Vec<Edit> {
        let mut edits = Vec::new();
        for node in syntax.nodes() {
            if let Some(class) = syntax.text(node).strip_prefix(self.old_prefix)
                && self.names.contains(class)
            {
                let prefix_range = node.start_byte()..node.end_byte() - class.len();
                edits.push(Edit::replace(prefix_range, self.new_prefix));
            }
        }
        if self.new_prefix.is_empty() {
            edits.extend(self.replace_member_imports(syntax));
        }
        edits
    }

    fn replace_member_imports(&self, syntax: &Syntax) -> Vec<Edit> {
        let mut edits = Vec::new();
        let mut owners = BTreeMap::new();
        for import in syntax.nodes_of_kind("import_declaration") {
            let Some((owner, member)) = self.imported_member(syntax.text(import)) else {
                continue;
            };
            edits.push(Edit::remove(import.byte_range()));
            if member != "*" {
                owners.insert(member, owner);
                continue;
            }
            // An import by name wins over one with a `*`.
            for name in self.static_members(owner) {
                owners.entry(name).or_insert(owner);
            }
        }

        for node in syntax.nodes().filter(|node| is_identifier(*node)) {
            if let Some(owner) = owners.get(syntax.text(node))
                && self.needs_import(syntax, node)
            {
                edits.push(Edit::insert(node.start_byte(), format!("{owner}.")));
            }
        }
        edits
    }

    /// The `Util` and the `mul` of `import static app.Util.mul;`, if that class has moved.
    fn imported_member<'a>(&self, import: &'a str) -> Option<(&'a str, &'a str)> {
        let full_name = import.trim_end_matches(';').split_whitespace().last()?;
        let path = full_name.strip_prefix(self.old_prefix)?;
        let (class, _) = path.split_once('.')?;
        path.rsplit_once('.').filter(|_| self.names.contains(class))
    }

    /// The names that an import of `owner.*` can stand for.
    fn static_members(&self, owner: &str) -> Vec<&str> {
        let class = owner.rsplit('.').next();
        let mut members = Vec::new();
        for syntax in &self.files {
            for name in syntax.nodes().filter(|node| is_declared_name(*node)) {
                let declaration = scope_of(name).and_then(|body| body.parent());
                let class_of_name = declaration.map(|node| syntax.field_text(node, "name"));
                if class_of_name == class && is_static(syntax, name) {
                    members.push(syntax.text(name));
                }
            }
        }
        members
    }

    /// Whether a name stands alone, and no declaration around it gives it a meaning.
    fn needs_import(&self, syntax: &Syntax, name: Node) -> bool {
        let text = syntax.text(name);
        let is_qualified = name
            .prev_sibling()
            .is_some_and(|before| matches!(before.kind(), "." | "::"));
        // Before Java 21, a `case` takes a constant of an enum only by its bare name.
        let is_enum_label = parent_kind(name) == "switch_label" && self.is_enum_constant(text);
        let hides_import = |other: Node| {
            syntax.text(other) == text
                && is_declared_name(other)
                && is_method_name(other) == is_method_name(name)
                && scope_of(other)
                    .is_some_and(|scope| scope.byte_range().contains(&name.start_byte()))
        };
        !is_qualified && !is_enum_label && !syntax.nodes().any(hides_import)
    }

    fn is_enum_constant(&self, name: &str) -> bool {
        self.files.iter().any(|syntax| {
            let mut constants = syntax.nodes_of_kind("enum_constant");
            constants.any(|constant| syntax.field_text(constant, "name") == name)
        })
    }
}

fn is_declared_name(node: Node) -> bool {
    let is_field = |field| {
        node.parent()
            .and_then(|parent| parent.child_by_field_name(field))
            == Some(node)
    };
    match parent_kind(node) {
        "method_invocation" | "scoped_identifier" | "annotation" | "marker_annotation" => false,
        "inferred_parameters" => node.is_named(),
        "lambda_expression" => is_field("parameters"),
        _ => is_field("name"),
    }
}

fn is_method_name(name: Node) -> bool {
    let after = name.next_sibling().map(|after| after.kind());
    parent_kind(name).starts_with("method_")
        && matches!(after, Some("argument_list" | "formal_parameters"))
}

/// The node within which a declared name is known.
fn scope_of(name: Node) -> Option<Node> {
    // A method or a record is a scope itself, but its name is known around it.
    let own_scope_count = usize::from(parent_kind(name).ends_with("_declaration"));
    successors(name.parent(), Node::parent)
        .skip(own_scope_count)
        .find(|node| SCOPES.split_whitespace().any(|kind| kind == node.kind()))
}

/// Whether other classes can use a member without an object.
fn is_static(syntax: &Syntax, name: Node) -> bool {
    let mut ancestors = successors(name.parent(), Node::parent);
    let Some(member) = ancestors.find(|node| node.kind() != "variable_declarator") else {
        return false;
    };
    let has_modifier = |word| {
        named_children(member).into_iter().any(|child| {
            child.kind() == "modifiers"
                && syntax
                    .text(child)
                    .split_whitespace()
                    .any(|found| found == word)
        })
    };
    let needs_modifier = matches!(
        member.kind(),
        "method_declaration" | "field_declaration" | "constructor_declaration"
    );
    !has_modifier("private") && (has_modifier("static") || !needs_modifier)
}

fn parent_kind(node: Node<'_>) -> &str {
    node.parent().map_or("", |parent| parent.kind())
}
