//! Helps to find the C and C++ variables that are read before they are set.
//!
//! The macro `FLEETGRADE_FILL(variable, number)` is inserted after each declaration that gives no
//! value. It fills the variable with a byte that we choose for each run. If the program's output
//! changes with that byte, then the program reads the variable before setting it. The number
//! identifies the variable, so that a run can single it out.

use tree_sitter::Node;

use super::dialect::has_specifier;
use crate::languages::dialect::Dialect;
use crate::languages::edits::{Edit, apply_edits};
use crate::languages::syntax::{Syntax, ancestors, descendants, first_line};

/// A variable with one of these keywords needs no filling, or cannot be filled.
const SPECIAL_SPECIFIERS: &[&str] = &["static", "extern", "register", "const", "thread_local"];

/// A local variable that is declared with no value.
pub struct UninitialisedVariable {
    pub name: String,
    /// The line of the declaration.
    pub line: usize,
    /// The line of the variable's first mention after its declaration. This is `None` unless the
    /// source alone shows that this mention reads the variable.
    pub first_read: Option<usize>,
    /// Whether the variable is an array or a structure.
    pub is_array_or_struct: bool,
}

/// Returns `text` with the macro inserted for each variable that is declared with no value, and the
/// list of those variables. They are numbered from `first_number`. Every line keeps its number.
pub fn insert_fill_macros(
    dialect: &Dialect,
    text: &str,
    first_number: usize,
) -> (String, Vec<UninitialisedVariable>) {
    let (edits, variables) = filling_edits(&dialect.parse(text), first_number);
    let filled_text = apply_edits(text, edits).unwrap_or_else(|| text.to_owned());
    (filled_text, variables)
}

pub fn filling_edits(
    syntax: &Syntax,
    first_number: usize,
) -> (Vec<Edit>, Vec<UninitialisedVariable>) {
    let mut insertions = Vec::new();
    let mut variables = Vec::new();
    for declaration in syntax.nodes_of_kind("declaration") {
        if !is_ordinary_local(syntax, declaration) {
            continue;
        }
        for variable in declarations_without_value(declaration) {
            let number = first_number + variables.len();
            if let Some(insertion) = variable.filling_code(syntax, number) {
                insertions.push(insertion);
                variables.push(variable.describe(syntax));
            }
        }
    }
    (insertions, variables)
}

/// Whether a declaration is of variables on a function's stack, whose first values are arbitrary.
fn is_ordinary_local(syntax: &Syntax, declaration: Node) -> bool {
    !declaration.has_error()
        && !has_specifier(syntax, declaration, SPECIAL_SPECIFIERS)
        && ancestors(declaration).any(|node| node.kind() == "function_definition")
}

/// The nodes that declare one variable with no value. The examples are for `int *p, n = 0;`.
struct DeclarationWithoutValue<'tree> {
    /// The whole statement.
    statement: Node<'tree>,
    /// The part for this variable: `*p`.
    declarator: Node<'tree>,
    /// The variable's name: `p`.
    name: Node<'tree>,
}

fn declarations_without_value(statement: Node) -> Vec<DeclarationWithoutValue> {
    let mut declarations = Vec::new();
    for declarator in statement.children_by_field_name("declarator", &mut statement.walk()) {
        if let Some(name) = name_if_without_value(declarator) {
            declarations.push(DeclarationWithoutValue {
                statement,
                declarator,
                name,
            });
        }
    }
    declarations
}

/// The name in a declarator such as `n`, `*p` or `row[9]`. This is `None` for a function, a
/// reference, and a variable that is given a value.
fn name_if_without_value(mut declarator: Node) -> Option<Node> {
    while matches!(declarator.kind(), "pointer_declarator" | "array_declarator") {
        declarator = declarator.child_by_field_name("declarator")?;
    }
    (declarator.kind() == "identifier").then_some(declarator)
}

impl DeclarationWithoutValue<'_> {
    /// The code that fills the variable, or `None` if there is no place to put it.
    fn filling_code(&self, syntax: &Syntax, number: usize) -> Option<Edit> {
        // The declarator of a plain variable is just its name, while `*p` and `row[9]` have more.
        let is_pointer_or_array = self.name != self.declarator;
        let is_plain_int =
            syntax.field_text(self.statement, "type") == "int" && !is_pointer_or_array;

        match self.statement.parent()?.kind() {
            // The declaration stands in a block, so the macro can follow it as a statement.
            "compound_statement" => Some(Edit::insert(
                self.statement.end_byte(),
                format!(" FLEETGRADE_FILL({}, {number})", syntax.text(self.name)),
            )),
            // `for (int i; ...)` has no room for another statement, so `i` gets an initial value.
            // GNU's `({ ... })` is a block that has a value: here, a temporary that is filled.
            "for_statement" if is_plain_int => Some(Edit::insert(
                self.declarator.end_byte(),
                format!(
                    " = __extension__({{ int filled; FLEETGRADE_FILL(filled, {number}) filled; }})"
                ),
            )),
            _ => None,
        }
    }

    fn describe(&self, syntax: &Syntax) -> UninitialisedVariable {
        let is_structure = match self.statement.child_by_field_name("type") {
            Some(type_node) => type_node.kind() == "struct_specifier",
            // The type is unknown. Calling it a structure is the cautious choice, since no first
            // read is reported for a structure.
            None => true,
        };
        let is_array = descendants(self.declarator).any(|node| node.kind() == "array_declarator");
        let is_array_or_struct = is_structure || is_array;

        // A mention of an array or a structure does not show which of its parts is read.
        let first_read = if is_array_or_struct {
            None
        } else {
            self.first_read(syntax)
        };
        UninitialisedVariable {
            name: syntax.text(self.name).to_owned(),
            line: first_line(self.name),
            first_read,
            is_array_or_struct,
        }
    }

    /// The line of the variable's next mention, if that mention plainly reads it.
    fn first_read(&self, syntax: &Syntax) -> Option<usize> {
        let scope = self.statement.parent()?;
        let mention = descendants(scope).find(|node| {
            node.start_byte() > self.name.start_byte()
                && node.kind() == "identifier"
                && syntax.text(*node) == syntax.text(self.name)
        })?;

        let expression = mention.parent()?;
        let operator = syntax.field_text(expression, "operator");
        let is_left_side = expression.child_by_field_name("left") == Some(mention);
        let is_plain_read = match expression.kind() {
            // `sum = 0` sets the variable.
            "assignment_expression" if is_left_side && operator == "=" => false,
            // `sum += n` and `sum++` on an unset counter are mistakes even inside a branch.
            "assignment_expression" if is_left_side => true,
            "update_expression" => true,
            // `cin >> n` sets the variable.
            "binary_expression" if operator == ">>" => false,
            // A read inside a branch proves nothing, since the branch may never have run.
            // Any other mention is a read, as in `total = n`, `n + 1` or `return n`.
            "assignment_expression" | "binary_expression" | "return_statement" => {
                !is_in_branch(mention, scope)
            }
            _ => false,
        };
        is_plain_read.then_some(first_line(mention))
    }
}

/// Whether a node lies in a branch of an `if`, a `switch` or a `?:` that is inside `scope`.
fn is_in_branch(node: Node, scope: Node) -> bool {
    ancestors(node)
        .take_while(|ancestor| *ancestor != scope)
        .any(is_branch)
}

/// Whether a node is a child of an `if`, a `switch` or a `?:`, other than its condition.
fn is_branch(node: Node) -> bool {
    let Some(parent) = node.parent() else {
        return false;
    };
    let is_conditional = matches!(
        parent.kind(),
        "if_statement" | "switch_statement" | "conditional_expression"
    );
    is_conditional && parent.child_by_field_name("condition") != Some(node)
}
