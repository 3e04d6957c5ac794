//! The variables of C and C++ that may be read before they are set.

use tree_sitter::Node;

use crate::languages::syntax::{Syntax, ancestors, children, descendants};
use crate::languages::usage::Dialect;

/// A local variable of C or C++ that is declared with no value.
pub struct BareVariable {
    pub name: String,
    pub line: usize,
    /// Where it is read before anything in the text could have set it.
    pub first_read: Option<usize>,
    /// An array or a structure.
    pub has_parts: bool,
}

/// The file with each such variable filled by the helper as it is declared, and those variables, which
/// are numbered from `first`. Every line keeps its number.
pub fn with_fills(dialect: &Dialect, text: &str, first: usize) -> (String, Vec<BareVariable>) {
    let syntax = Syntax::parse((dialect.grammar)(), text);
    let (mut insertions, mut variables) = (Vec::new(), Vec::new());
    for declaration in syntax
        .of_kind("declaration")
        .filter(|own| is_automatic(&syntax, *own))
    {
        for declarator in declaration.children_by_field_name("declarator", &mut declaration.walk())
        {
            let Some(name) = bare_name(declarator) else {
                continue;
            };
            let (own, number) = (syntax.text(name), first + variables.len());
            match declaration.parent().map(|parent| parent.kind()) {
                Some("compound_statement") => {
                    insertions.push((
                        declaration.end_byte(),
                        format!(" FLEETGRADE_FILL({own}, {number})"),
                    ));
                }
                // The head of a loop has no room for a statement, but for an expression that holds one.
                Some("for_statement")
                    if syntax.field(declaration, "type") == "int" && name == declarator =>
                {
                    let value = format!(
                        " = __extension__({{ int own; FLEETGRADE_FILL(own, {number}) own; }})"
                    );
                    insertions.push((declarator.end_byte(), value));
                }
                _ => continue,
            }
            let is_plain = declaration
                .child_by_field_name("type")
                .is_some_and(|kind| kind.kind() != "struct_specifier");
            let has_parts =
                !is_plain || descendants(declarator).any(|node| node.kind() == "array_declarator");
            let first_read = first_read(&syntax, declaration, name).filter(|_| !has_parts);
            variables.push(BareVariable {
                name: own.to_owned(),
                line: name.start_position().row + 1,
                first_read,
                has_parts,
            });
        }
    }
    insertions.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
    let mut filled = text.to_owned();
    insertions
        .into_iter()
        .for_each(|(at, words)| filled.insert_str(at, &words));
    (filled, variables)
}

fn is_automatic(syntax: &Syntax, declaration: Node) -> bool {
    let is_special = |own: &Node| {
        matches!(
            syntax.text(*own),
            "static" | "extern" | "register" | "const" | "thread_local"
        )
    };
    !declaration.has_error()
        && !children(declaration).iter().any(is_special)
        && ancestors(declaration).any(|own| own.kind() == "function_definition")
}

/// `None` for a function, a reference, and what has a value.
fn bare_name(mut declarator: Node) -> Option<Node> {
    while matches!(declarator.kind(), "pointer_declarator" | "array_declarator") {
        declarator = declarator.child_by_field_name("declarator")?;
    }
    (declarator.kind() == "identifier").then_some(declarator)
}

/// The line of the variable's next mention, if that is plainly a reading of it.
fn first_read(syntax: &Syntax, declaration: Node, name: Node) -> Option<usize> {
    let is_mention = |node: &Node| {
        node.start_byte() > name.start_byte()
            && node.kind() == "identifier"
            && syntax.text(*node) == syntax.text(name)
    };
    let mention = descendants(declaration.parent()?).find(is_mention)?;
    let parent = mention.parent()?;
    let is_read = match (parent.kind(), syntax.field(parent, "operator")) {
        ("assignment_expression", "=") => parent.child_by_field_name("left") != Some(mention),
        ("binary_expression", operator) => operator != ">>",
        (kind, _) => [
            "assignment_expression",
            "update_expression",
            "return_statement",
        ]
        .contains(&kind),
    };
    // A branch may never have run. To add to an unset counter is a mistake even so.
    let is_in_branch = ancestors(mention)
        .take_while(|own| Some(*own) != declaration.parent())
        .any(|own| {
            own.parent().is_some_and(|branching| {
                matches!(
                    branching.kind(),
                    "if_statement" | "switch_statement" | "conditional_expression"
                ) && branching.child_by_field_name("condition") != Some(own)
            })
        });
    let is_counted_up = parent.kind() == "update_expression"
        || (parent.kind() == "assignment_expression"
            && parent.child_by_field_name("left") == Some(mention));
    (is_read && (is_counted_up || !is_in_branch)).then_some(mention.start_position().row + 1)
}
