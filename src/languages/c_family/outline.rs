//! Reads what one C or C++ file includes, defines and mentions, and whether it has a `main`.
//!
//! The quoted node kinds are those of tree-sitter's grammars. A *declarator* is the part of a
//! declaration that holds the name, such as the `*find(int)` of `int *find(int);`.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::dialect::has_specifier;
use super::tokens::{FunctionTokens, Switch, compiled_text, tokens, top_level_functions};
use crate::languages::dialect::Dialect;
use crate::languages::edits::{Edit, apply_edits};
use crate::languages::outline::{Outline, Symbol};
use crate::languages::syntax::{Syntax, descendants, is_leaf, named_children, split_into_words};

/// A file that includes a header with one of these in its name holds unit tests.
const TEST_FRAMEWORKS: &[&str] = &["gtest/gtest.h", "catch2/", "catch.hpp", "doctest.h"];

/// Summarises a source file. `dialect` holds the grammar of either C or C++.
pub fn outline(dialect: &Dialect, text: &str) -> Outline {
    let compiled_text = compiled_text(text);
    let syntax = dialect.parse(&compiled_text);

    let imports: Vec<String> = syntax
        .nodes_of_kind("preproc_include")
        .map(|include| syntax.field_text(include, "path"))
        .map(|path| path.trim_matches(['"', '<', '>']).to_owned())
        .collect();

    let functions = top_level_functions(&tokens(text));
    let has_main = functions.iter().any(is_live_main);
    let mut defined_symbols = linker_symbols(&syntax, dialect);
    if !dialect.has_overloads {
        defined_symbols.extend(functions.iter().filter_map(symbol_without_type));
    }
    if !has_main {
        // A helper file often keeps a `main` for testing under `#ifdef TEST`.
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

fn is_live_main(function: &FunctionTokens) -> bool {
    function.name.text == "main" && function.name.switch > Switch::ProbablyOff
}

/// The symbol of a C function such as `twice(n) { }`, which the grammar does not know.
fn symbol_without_type(function: &FunctionTokens) -> Option<Symbol> {
    let name = function.name.text;
    // A name in capitals is a macro that is followed by a block.
    let is_untyped_function = function.is_untyped && name.contains(char::is_lowercase);
    is_untyped_function.then(|| Symbol {
        name: name.to_owned(),
        signature: name.to_owned(),
    })
}

/// The text without its `main` function, or `None` if it has none. Any directives in `main` stay,
/// since the code after it may need them.
pub fn text_without_main(text: &str) -> Option<String> {
    let mut removals = Vec::new();
    for function in top_level_functions(&tokens(text)) {
        // The handlers of `main() try { } catch (...) { }` would be left behind.
        let before_body = function.rest.iter().take_while(|token| token.text != "{");
        let has_handlers = before_body.last().is_some_and(|token| token.text == "try");
        if function.name.text != "main" || function.rest.is_empty() || has_handlers {
            continue;
        }
        let main_tokens = function.specifiers.iter().chain(&function.rest);
        let code = main_tokens.filter(|token| !token.is_directive());
        removals.extend(code.map(|token| Edit::remove(token.range())));
    }
    apply_edits(text, removals)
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

    // These keywords let several files define the same name, so it can cause no clash. In C,
    // `extern inline` makes an ordinary definition.
    let is_extern = has_specifier(syntax, node, &["extern"]);
    let is_inline = has_specifier(syntax, node, &["inline"]) && (is_cpp || !is_extern);
    if is_inline || has_specifier(syntax, node, &["static", "constexpr"]) {
        return Vec::new();
    }

    let mut symbols = Vec::new();
    for declarator in Declarator::all_defined_by(syntax, node) {
        // In C++, but not in C, a global constant is private to its file. In `const char *name`
        // the variable itself is no constant.
        let is_constant = match declarator.nearest {
            Some(nearest) if nearest.kind() == "pointer_declarator" => {
                has_specifier(syntax, nearest, &["const"])
            }
            _ => has_specifier(syntax, node, &["const"]),
        };
        if is_cpp && is_constant && !is_function && !is_extern {
            continue;
        }

        let full_name = without_spaces(syntax.text(declarator.name));
        // C++ tells functions of one name apart by the types of their parameters.
        let types = match declarator.parameters() {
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
pub struct Declarator<'tree> {
    pub name: Node<'tree>,
    /// The part that is applied to the name first. It tells the function `*find(int)` from the
    /// pointer `(*find)(int)`.
    nearest: Option<Node<'tree>>,
}

impl<'tree> Declarator<'tree> {
    /// The functions and variables that a node defines. A prototype defines nothing, and nor does
    /// `extern int count;`.
    pub fn all_defined_by(syntax: &Syntax, node: Node<'tree>) -> Vec<Self> {
        let is_function = node.kind() == "function_definition";
        let is_extern = has_specifier(syntax, node, &["extern"]);

        let mut declarators = Vec::new();
        for declarator_node in node.children_by_field_name("declarator", &mut node.walk()) {
            let declarator = Self::parse(declarator_node);
            let has_value = declarator_node.kind() == "init_declarator";
            let is_defined = match declarator.parameters() {
                Some(_) => is_function,
                // The parser can mistake a macro with a block for a function.
                None => !is_function && (has_value || !is_extern),
            };
            if is_defined {
                declarators.push(declarator);
            }
        }
        declarators
    }

    /// Goes down through the nested declarators, for pointers, arrays and so on, to the name.
    fn parse(mut node: Node<'tree>) -> Self {
        let mut nearest = None;
        while node.kind().ends_with("declarator") {
            if !matches!(
                node.kind(),
                "parenthesized_declarator" | "attributed_declarator"
            ) {
                nearest = Some(node);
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
            nearest,
        }
    }

    /// The parameter list, if the name is a function's.
    pub fn parameters(&self) -> Option<Node<'tree>> {
        self.nearest?.child_by_field_name("parameters")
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
    fn only_a_main_that_is_defined_and_switched_on_starts_a_program() {
        for text in [
            "int main(void);",
            "void menu() { main(); }",
            "struct App { void main() { } };",
            "#if 0\n#if 1\nint main() {}\n#endif\n#endif\n",
            "#if 1\n#else\nint main() {}\n#endif\n",
            "#if defined(TEST)\nint main() {}\n#endif\n",
        ] {
            assert!(!starts_a_program(text), "{text}");
        }
        for text in [
            "#if 0\nit's { no code\n#else\nint main() {}\n#endif\n",
            "#ifndef LIBRARY\nint main() {}\n#endif\n",
            "#ifdef __linux__\nint main() {}\n#endif\n",
            "int main() try { } catch (...) { }",
            "void f() {\n#ifdef A\nif (a) {\n#else\nif (b) {\n#endif\n} }\nint main() {}",
        ] {
            assert!(starts_a_program(text), "{text}");
        }
    }

    #[test]
    fn the_linker_sees_pointers_and_extern_variables_with_values() {
        let text = r#"extern int limit = 3; extern const int size = 4; int (*compare)(int, int);
            const char *title = "t"; const char *const fixed = "f";"#;
        let symbols = outline(&CPP_DIALECT, text).defined_symbols;
        let names: BTreeSet<&str> = symbols.iter().map(|symbol| symbol.name.as_str()).collect();
        assert_eq!(names, ["compare", "limit", "size", "title"].into());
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
