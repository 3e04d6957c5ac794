//! Lists the functions and types that a source file offers to other files, going by its syntax
//! tree. This helps to tell which file is meant for which problem.

use tree_sitter::Node;

use super::dialect::Dialect;
use super::syntax::{Syntax, is_identifier, named_children};

#[derive(Debug, PartialEq)]
pub struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DefinitionKind {
    Function,
    Method,
    Type,
}

impl Dialect {
    /// The definitions that are in no function, and not in the student's own test code.
    pub fn definitions(&self, text: &str) -> Vec<Definition> {
        let syntax = self.parse(text);
        let mut definitions = Vec::new();
        let mut define = |name: Node, kind| {
            let name = syntax.text(name).to_owned();
            definitions.push(Definition { name, kind });
        };

        // Each node comes with whether it is inside a type.
        let mut unvisited = Vec::from_iter(syntax.root().map(|root| (root, false)));
        while let Some((node, is_in_type)) = unvisited.pop() {
            if (self.is_self_test)(&syntax, node) {
                continue;
            }
            if let Some(name) = lambda_name(node) {
                define(name, DefinitionKind::Function);
            } else if self.functions.contains(&node.kind()) {
                let (name, kind) = name_and_kind(&syntax, node, is_in_type);
                define(name, kind);
            } else {
                // The `struct S` of `struct S *p` has no body, and defines nothing.
                let is_type =
                    self.types.contains(&node.kind()) && node.child_by_field_name("body").is_some();
                if let Some(name) = node.child_by_field_name("name").filter(|_| is_type) {
                    define(name, DefinitionKind::Type);
                }
                let children = named_children(node).into_iter().rev();
                unvisited.extend(children.map(|child| (child, is_in_type || is_type)));
            }
        }
        definitions
    }
}

fn name_and_kind<'tree>(
    syntax: &Syntax,
    function: Node<'tree>,
    is_in_type: bool,
) -> (Node<'tree>, DefinitionKind) {
    // In C and C++ the name lies several nodes deep.
    let mut name = function;
    let mut is_member = is_in_type;
    while let Some(inner) = child_toward_name(name) {
        // A member may be defined outside its class, as in `void Stack::push() {}`.
        is_member |= inner.kind() == "qualified_identifier";
        name = inner;
    }

    // A static method of Java is called as a plain function is.
    let is_static = function
        .named_child(0)
        .is_some_and(|first| first.kind() == "modifiers" && syntax.text(first).contains("static"));
    if is_member && !is_static {
        (name, DefinitionKind::Method)
    } else {
        (name, DefinitionKind::Function)
    }
}

/// The `f` of `f = lambda ...`.
fn lambda_name(node: Node) -> Option<Node> {
    // The two sides are "declarator" and "value" in C++, and "left" and "right" in Python.
    let value = node
        .child_by_field_name("value")
        .or(node.child_by_field_name("right"))?;
    let name = node
        .child_by_field_name("declarator")
        .or(node.child_by_field_name("left"))?;
    let is_named_lambda = value.kind().starts_with("lambda") && is_identifier(name);
    is_named_lambda.then_some(name)
}

/// The child that is one step nearer to the name that a function definition declares.
fn child_toward_name(node: Node) -> Option<Node> {
    if node.kind() == "reference_declarator" {
        // In `&name`, the name is not in any field, so it is taken by its position.
        return node.named_child(0);
    }
    node.child_by_field_name("declarator")
        .or(node.child_by_field_name("name"))
}

#[cfg(test)]
mod tests {
    use crate::languages::Languages;

    fn definitions(language: &str, source: &str) -> String {
        let languages = Languages::default();
        let dialect = languages
            .named(language)
            .unwrap()
            .support
            .dialect()
            .unwrap();
        let mut descriptions = Vec::new();
        for definition in dialect.definitions(source) {
            descriptions.push(format!("{}:{:?}", definition.name, definition.kind));
        }
        descriptions.join(" ")
    }

    #[test]
    fn a_local_function_and_a_self_test_are_not_offered() {
        let python =
            "def f():\n def g(): pass\nh = lambda: 1\nif __name__ == '__main__':\n def t(): pass";
        assert_eq!(definitions("python", python), "f:Function h:Function");
        let java = "class A { static void f() {} void g() {} static void main() {} }";
        assert_eq!(definitions("java", java), "A:Type f:Function g:Method");
        let cpp = "struct S *p; int &f() {} void S::g() {}";
        assert_eq!(definitions("cpp", cpp), "f:Function g:Method");
    }
}
