//! Says what each declaration in a Java file of tests is.

use tree_sitter::Node;

use crate::languages::edits::{Edit, apply_edits};
use crate::languages::syntax::{Syntax, named_children};
use crate::languages::unit_tests::members::{Description, Grammar, MemberKind};

pub static GRAMMAR: Grammar = Grammar {
    language: || tree_sitter_java::LANGUAGE.into(),
    describe,
    empty_class: "",
};

const TEST_MARKS: &[&str] = &[
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "Theory",
];
const FILLING_METHODS: &[&str] = &["add", "addAll", "put", "putAll"];
const DISABLING_MARKS: &[&str] = &["Disabled", "Ignore"];

fn describe<'tree>(syntax: &Syntax, declaration: Node<'tree>) -> Description<'tree> {
    let names = defined_names(syntax, declaration);
    let marks = marks_of(syntax, declaration);
    let is_class = declaration.kind() == "class_declaration";
    let is_method = declaration.kind() == "method_declaration";
    let name = syntax.field_text(declaration, "name");
    // JUnit 3 knows its tests and their set-up by name, in a class that extends `TestCase`.
    let class = declaration.parent().and_then(|body| body.parent());
    let is_in_test_case =
        class.is_some_and(|node| syntax.field_text(node, "superclass").ends_with("TestCase"));

    let is_marked_as_test = marks.iter().any(|mark| TEST_MARKS.contains(mark));
    let is_for_framework =
        (!marks.is_empty() && !is_class) || matches!(name, "setUp" | "tearDown" | "suite");
    let kind = if is_method && (is_marked_as_test || (is_in_test_case && name.starts_with("test")))
    {
        MemberKind::Test
    } else if names.is_empty() || is_for_framework {
        MemberKind::Fixed
    } else {
        MemberKind::Optional
    };
    Description {
        kind,
        names,
        body: declaration.child_by_field_name("body").filter(|_| is_class),
    }
}

fn defined_names<'tree>(syntax: &Syntax, declaration: Node<'tree>) -> Vec<Node<'tree>> {
    match declaration.kind() {
        "class_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "interface_declaration"
        | "method_declaration" => Vec::from_iter(declaration.child_by_field_name("name")),
        "field_declaration" => {
            let mut cursor = declaration.walk();
            let declarators = declaration.children_by_field_name("declarator", &mut cursor);
            declarators
                .filter_map(|declarator| declarator.child_by_field_name("name"))
                .collect()
        }
        // An import with a `*` has a second child, and defines no name.
        "import_declaration" => match named_children(declaration)[..] {
            [path] => Vec::from_iter(path.child_by_field_name("name")),
            _ => Vec::new(),
        },
        _ => filled_fields(syntax, declaration).unwrap_or_default(),
    }
}

/// The fields that an initialiser sets or adds to, or `None` if it does anything else.
fn filled_fields<'tree>(syntax: &Syntax, node: Node<'tree>) -> Option<Vec<Node<'tree>>> {
    let field = |name: &str| node.child_by_field_name(name);
    match node.kind() {
        "identifier" => Some(vec![node]),
        "line_comment" | "block_comment" => Some(Vec::new()),
        "static_initializer" | "block" | "expression_statement" => {
            let parts = named_children(node).into_iter();
            let fields: Option<Vec<_>> = parts.map(|part| filled_fields(syntax, part)).collect();
            Some(fields?.concat())
        }
        "for_statement" | "enhanced_for_statement" => filled_fields(syntax, field("body")?),
        "assignment_expression" => filled_fields(syntax, field("left")?),
        "array_access" => filled_fields(syntax, field("array")?),
        "method_invocation" if FILLING_METHODS.contains(&syntax.field_text(node, "name")) => {
            filled_fields(syntax, field("object")?)
        }
        _ => None,
    }
}

/// The names of a declaration's annotations, without their packages.
fn marks_of<'a>(syntax: &Syntax<'a>, declaration: Node) -> Vec<&'a str> {
    let modifiers = declaration
        .named_child(0)
        .filter(|node| node.kind() == "modifiers");
    let annotations = modifiers.map(named_children).unwrap_or_default();
    annotations
        .into_iter()
        .filter(|node| node.kind().ends_with("annotation"))
        .map(|annotation| name_of_mark(syntax, annotation))
        .collect()
}

fn name_of_mark<'a>(syntax: &Syntax<'a>, annotation: Node) -> &'a str {
    let full_name = syntax.field_text(annotation, "name");
    full_name.rsplit('.').next().unwrap_or_default()
}

pub fn without_disabling_marks(text: &str) -> String {
    let syntax = Syntax::parse(tree_sitter_java::LANGUAGE, text);
    let edits = syntax
        .nodes()
        .filter(|node| node.kind().ends_with("annotation"))
        .filter(|node| DISABLING_MARKS.contains(&name_of_mark(&syntax, *node)))
        .map(|node| Edit::remove(node.byte_range()))
        .collect();
    apply_edits(text, edits).unwrap_or_else(|| text.to_owned())
}
