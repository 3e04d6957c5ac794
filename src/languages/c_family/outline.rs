//! Reads what one C or C++ file includes, defines and mentions, and whether it has a `main`.
//!
//! The quoted node kinds are those of tree-sitter's grammars. A *declarator* is the part of a
//! declaration that holds the name, such as the `*find(int)` of `int *find(int);`.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::dialect::has_specifier;
use crate::languages::dialect::Dialect;
use crate::languages::outline::{Outline, Symbol};
use crate::languages::syntax::{
    Syntax, ancestors, descendants, is_identifier, is_leaf, named_children, split_into_words,
};

/// A file that includes a header with one of these in its name holds unit tests.
const TEST_FRAMEWORKS: &[&str] = &["gtest/gtest.h", "catch2/", "catch.hpp", "doctest.h"];

/// Summarises a source file. `dialect` holds the grammar of either C or C++.
pub fn outline(dialect: &Dialect, text: &str) -> Outline {
    let syntax = dialect.parse(text);

    let imports: Vec<String> = syntax
        .nodes_of_kind("preproc_include")
        .map(|include| syntax.field_text(include, "path"))
        .map(|path| path.trim_matches(['"', '<', '>']).to_owned())
        .collect();

    let has_main = has_main(&syntax);
    let mut defined_symbols = linker_symbols(&syntax, dialect);
    if !has_main {
        // `linker_symbols` looks into every `#if`, so it may have listed a `main` that is switched
        // off, as under `#ifdef TEST`. The linker will never see that function.
        defined_symbols.retain(|symbol| symbol.name != "main");
    }

    Outline {
        has_main,
        is_test: imports.iter().any(|header| is_test_framework(header)),
        defined_symbols,
        imports,
        mentioned_names: mentioned_names(&syntax),
        ..Outline::default()
    }
}

fn is_test_framework(header: &str) -> bool {
    TEST_FRAMEWORKS
        .iter()
        .any(|framework| header.contains(framework))
}

/// Every name in the code, including the words in macro bodies and names like `operator+`.
fn mentioned_names(syntax: &Syntax) -> BTreeSet<String> {
    let mut names = syntax.identifiers();
    for macro_body in syntax.nodes_of_kind("preproc_arg") {
        names.extend(split_into_words(syntax.text(macro_body)).map(str::to_owned));
    }
    for operator in syntax.nodes_of_kind("operator_name") {
        names.insert(without_spaces(syntax.text(operator)));
    }
    names
}

/// Whether the file defines `main`.
///
/// This looks for the tokens `main (`, since a macro or an old-fashioned `main() {` without a
/// return type can hide the function from the parser.
fn has_main(syntax: &Syntax) -> bool {
    // A "missing" node is one that the parser invented to recover from an error.
    let tokens: Vec<Node> = syntax
        .nodes()
        .filter(|node| is_leaf(*node) && node.kind() != "comment" && !node.is_missing())
        .collect();

    let mut previous_text = "";
    for token_and_next in tokens.windows(2) {
        let token = token_and_next[0];
        let text = syntax.text(token);
        let next_text = syntax.text(token_and_next[1]);
        let starts_main = text == "main" && is_identifier(token) && next_text == "(";
        // Neither `app.main(`, `App::main(` nor `return main(` defines the program's `main`.
        let is_member_or_call = matches!(previous_text, "." | "->" | "::" | "return");
        if starts_main && !is_member_or_call && !is_switched_off(syntax, token) {
            return true;
        }
        previous_text = text;
    }
    false
}

/// Whether a node is under `#if 0`, or under `#ifdef NAME` where the file does not define `NAME`.
/// A helper file often keeps a `main` for testing under `#ifdef TEST`.
fn is_switched_off(syntax: &Syntax, node: Node) -> bool {
    // Only the nearest enclosing preprocessor directive is looked at.
    let Some(directive) = ancestors(node).find(|ancestor| ancestor.kind().starts_with("preproc_"))
    else {
        return false;
    };

    let is_ifdef = syntax.text(directive).starts_with("#ifdef");
    let macro_name = syntax.field_text(directive, "name");
    let is_macro_defined = syntax
        .nodes_of_kind("preproc_def")
        .any(|definition| syntax.field_text(definition, "name") == macro_name);
    let is_if_zero = syntax.field_text(directive, "condition") == "0";
    is_if_zero || (is_ifdef && !is_macro_defined)
}

/// The text without its `main` function, or `None` if it has none.
pub fn text_without_main(dialect: &Dialect, text: &str) -> Option<String> {
    let syntax = dialect.parse(text);
    let main_functions = syntax
        .nodes_of_kind("function_definition")
        .filter(|function| is_named_main(&syntax, *function));
    syntax.text_without(main_functions)
}

fn is_named_main(syntax: &Syntax, function: Node) -> bool {
    let Some(declarator) = function.child_by_field_name("declarator") else {
        return false;
    };
    let name = Declarator::parse(declarator).name;
    name.kind() == "identifier" && syntax.text(name) == "main"
}

/// The functions and variables of this file that the linker would see.
fn linker_symbols(syntax: &Syntax, dialect: &Dialect) -> Vec<Symbol> {
    let mut symbols = Vec::new();

    // Each node is paired with the namespaces around it, written as `outer::inner::`.
    let mut stack: Vec<(Node, String)> = Vec::new();
    for node in syntax.top_level_nodes() {
        stack.push((node, String::new()));
    }

    while let Some((node, scope)) = stack.pop() {
        if matches!(node.kind(), "function_definition" | "declaration") {
            symbols.extend(declared_symbols(syntax, dialect, node, &scope));
        } else if let Some(inner_scope) = scope_inside(syntax, node, scope) {
            for child in named_children(node) {
                stack.push((child, inner_scope.clone()));
            }
        }
    }
    symbols
}

/// The scope of a node's children, or `None` if the linker can see nothing inside the node.
fn scope_inside(syntax: &Syntax, node: Node, outer_scope: String) -> Option<String> {
    match node.kind() {
        "namespace_definition" => match syntax.field_text(node, "name") {
            // What is in an unnamed namespace is private to its file.
            "" => None,
            namespace => Some(format!("{outer_scope}{namespace}::")),
        },
        // These are an `extern "C"`, the braces of a block, and code that did not parse.
        "linkage_specification" | "declaration_list" | "ERROR" => Some(outer_scope),
        // These are the branches of an `#if`. The prefix `preproc_el` covers `#else` and `#elif`.
        kind if kind.starts_with("preproc_if") || kind.starts_with("preproc_el") => {
            Some(outer_scope)
        }
        _ => None,
    }
}

/// The symbols that one function definition or one declaration gives to the linker.
fn declared_symbols(syntax: &Syntax, dialect: &Dialect, node: Node, scope: &str) -> Vec<Symbol> {
    // A dialect does not name its language, but of these two languages only C++ has overloads.
    let is_cpp = dialect.has_overloads;
    let is_function = node.kind() == "function_definition";

    // These keywords let several files define the same name, so it can cause no clash.
    if has_specifier(syntax, node, &["static", "inline", "constexpr"]) {
        return Vec::new();
    }
    if !is_function {
        let is_defined_elsewhere = has_specifier(syntax, node, &["extern"]);
        // In C++, but not in C, a global constant is private to its file.
        let is_private_constant = is_cpp && has_specifier(syntax, node, &["const"]);
        if is_defined_elsewhere || is_private_constant {
            return Vec::new();
        }
    }

    let mut symbols = Vec::new();
    for declarator_node in node.children_by_field_name("declarator", &mut node.walk()) {
        let declarator = Declarator::parse(declarator_node);
        let has_parameters = declarator.parameters.is_some();
        if has_parameters && !is_function {
            // This is a prototype, such as `int area(int);`, which defines nothing.
            continue;
        }
        if is_function && !has_parameters {
            // The parser has mistaken something else for a function, such as a macro with a block.
            continue;
        }

        let full_name = without_spaces(syntax.text(declarator.name));
        // C++ tells functions of one name apart by the types of their parameters.
        let types = match declarator.parameters {
            Some(parameters) if is_cpp => parameter_types(syntax, parameters),
            _ => String::new(),
        };
        symbols.push(Symbol {
            name: name_that_callers_mention(&full_name).to_owned(),
            signature: format!("{scope}{full_name}{types}"),
        });
    }
    symbols
}

/// The name that another file must contain in order to use a symbol.
///
/// For a method such as `Stack::push`, this is the class, `Stack`. The method's own name would not
/// do, because some methods are called without being named, as destructors are. A name without `::`
/// stays as it is.
fn name_that_callers_mention(full_name: &str) -> &str {
    let mut parts_from_end = full_name.rsplit("::");
    let last_part = parts_from_end.next().unwrap_or_default();
    let class_name = parts_from_end.next();
    class_name.unwrap_or(last_part)
}

/// What is inside a declarator such as `*find(int)`.
struct Declarator<'tree> {
    name: Node<'tree>,
    parameters: Option<Node<'tree>>,
}

impl<'tree> Declarator<'tree> {
    /// Goes down through the nested declarators, for pointers, arrays and so on, to the name.
    fn parse(mut node: Node<'tree>) -> Self {
        let mut parameters = None;
        while node.kind().ends_with("declarator") {
            if parameters.is_none() {
                parameters = node.child_by_field_name("parameters");
            }
            // The inner declarator is usually in the field "declarator". A reference such as
            // `&row`, or brackets such as `(*row)`, have no such field. There it is the first
            // child.
            let inner_field = node.child_by_field_name("declarator");
            let Some(inner) = inner_field.or(node.named_child(0)) else {
                break;
            };
            node = inner;
        }
        Self {
            name: node,
            parameters,
        }
    }
}

/// A parameter list without its names and spaces: `(const Row &row)` becomes `(constRow&)`.
fn parameter_types(syntax: &Syntax, parameters: Node) -> String {
    descendants(parameters)
        .filter(|node| is_leaf(*node) && !matches!(node.kind(), "identifier" | "comment"))
        .map(|token| syntax.text(token))
        .collect()
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::c_family::dialect::CPP_DIALECT;

    fn starts_a_program(text: &str) -> bool {
        outline(&CPP_DIALECT, text).has_main
    }

    #[test]
    fn main_is_found_after_a_quote_and_across_lines() {
        let text = r#"char quote = '"'; int
            main (void) {}"#;
        assert!(starts_a_program(text));
    }

    #[test]
    fn main_is_found_without_a_return_type() {
        assert!(starts_a_program("main() { puts(\"old\"); }"));
    }

    #[test]
    fn a_main_in_a_comment_or_a_string_starts_no_program() {
        let text = r#"// int main() {}
            /* int main() */ auto s = "int main("; auto t = R"(
            int main() {})";"#;
        assert!(!starts_a_program(text));
    }

    #[test]
    fn a_method_named_main_starts_no_program() {
        assert!(!starts_a_program("void App::main() { other.main(); }"));
    }

    #[test]
    fn only_what_the_linker_sees_is_a_definition() {
        let text = "int count;
            extern int other;
            static int hidden() {}
            int later(int);
            const int size = 3;
            namespace a { int *find(const Row &row) {} }
            Stack::~Stack() {}";

        let symbols = outline(&CPP_DIALECT, text).defined_symbols;
        let mut names_and_signatures: Vec<(&str, &str)> = symbols
            .iter()
            .map(|symbol| (symbol.name.as_str(), symbol.signature.as_str()))
            .collect();
        names_and_signatures.sort();

        assert_eq!(
            names_and_signatures,
            [
                ("Stack", "Stack::~Stack()"),
                ("count", "count"),
                ("find", "a::find(constRow&)")
            ]
        );
    }
}
