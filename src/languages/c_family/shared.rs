//! What C and C++ share: headers, and a program that is linked from several files.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::Result;
use tree_sitter::Node;

use super::includes::Includes;
use crate::languages::obstacle::Obstacle;
use crate::languages::reach::{mentions_what_it_defines, nearest_first, reached};
use crate::languages::support::{
    Commands, Installation, Outline, Plan, Recoding, Source, Support, Symbol, ask,
};
use crate::languages::syntax::{Syntax, ancestors, children, descendants, is_identifier};
use crate::languages::usage::Dialect;

const TEST_FRAMEWORKS: &[&str] = &["gtest/gtest.h", "catch2/", "catch.hpp", "doctest.h"];

/// The starts of their names.
const COURSE_HEADERS: &[&str] = &[
    "bits/stdc++.h",
    "ext/pb_ds/",
    "atcoder/",
    "boost/",
    "cs50.h",
    "simpio.h",
];

pub const C_DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_c::LANGUAGE.into(),
    has_overloads: false,
    ..CPP_DIALECT
};

pub const CPP_DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    functions: &["function_definition", "preproc_function_def", "preproc_def"],
    types: &["class_specifier", "struct_specifier"],
    imports: &["preproc_include"],
    binders: &[
        ("declaration", "declarator"),
        ("field_declaration", "declarator"),
        ("parameter_declaration", "declarator"),
        ("optional_parameter_declaration", "declarator"),
        ("for_range_loop", "declarator"),
        ("type_definition", "declarator"),
    ],
    accesses: &[
        ("field_expression", "argument", "field"),
        ("qualified_identifier", "scope", "name"),
    ],
    loops: &[
        "for_statement",
        "for_range_loop",
        "while_statement",
        "do_statement",
    ],
    is_global: is_global_in_c,
    is_trial: |_, _| false,
    has_overloads: true,
};

/// A variable outside every function that is not a constant.
fn is_global_in_c(syntax: &Syntax, node: Node) -> bool {
    let is_outside = || {
        node.parent()
            .is_some_and(|own| matches!(own.kind(), "translation_unit" | "declaration_list"))
    };
    let is_constant = || {
        children(node)
            .iter()
            .any(|own| matches!(syntax.text(*own), "const" | "constexpr" | "extern"))
    };
    let is_prototype = || descendants(node).any(|own| own.kind() == "function_declarator");
    node.kind() == "declaration" && is_outside() && !is_constant() && !is_prototype()
}

/// A header of either language. No program starts in one.
pub struct Header;

impl Header {
    pub fn has_extension(extension: &str) -> bool {
        ["h", "hh", "hpp", "hxx", "inc", "ipp", "tpp"].contains(&extension)
    }

    pub fn is_at(path: &Path) -> bool {
        path.extension()
            .is_some_and(|end| Self::has_extension(&end.to_string_lossy().to_lowercase()))
    }
}

pub fn joining_line(quoted_name: &str) -> String {
    format!("#include {quoted_name}\n#line 1\n")
}

impl Support for Header {
    fn name(&self) -> &'static str {
        "header"
    }

    /// The compilers take any bytes in comments and literals, and recoding would change the literals.
    fn recoding(&self, _: &str) -> Recoding {
        Recoding::Clean
    }

    fn outline(&self, text: &str) -> Outline {
        outline(&Syntax::parse(tree_sitter_cpp::LANGUAGE, text), true)
    }

    fn is_course_library(&self, import: &str) -> bool {
        COURSE_HEADERS.iter().any(|start| import.starts_with(start))
    }

    /// As GCC and Clang say it.
    fn says_missing(&self, import: &str, message: &str) -> bool {
        let complaints = [
            format!("fatal error: {import}: No such file"),
            format!("fatal error: '{import}' file not found"),
        ];
        complaints
            .iter()
            .any(|complaint| message.contains(complaint))
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&CPP_DIALECT)
    }

    fn plan(&self, _: &Source, _: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        Err(Obstacle::UnnamedLanguage)
    }
}

pub fn locate(found: &Path) -> Result<Installation> {
    let version = ask(found, &["--version"])?;
    let is_gcc = version.contains("Free Software Foundation");
    Ok(Installation {
        version,
        is_gcc,
        ..Installation::at(found.to_owned())
    })
}

pub fn outline(syntax: &Syntax, has_overloads: bool) -> Outline {
    let included = |node| {
        syntax
            .field(node, "path")
            .trim_matches(['"', '<', '>'])
            .to_owned()
    };
    let imports: Vec<String> = syntax.of_kind("preproc_include").map(included).collect();
    let mut mentions = syntax.identifiers();
    for body in syntax.of_kind("preproc_arg") {
        let words = syntax
            .text(body)
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        mentions.extend(words.map(str::to_owned));
    }
    mentions.extend(
        syntax
            .of_kind("operator_name")
            .map(|name| without_spaces(syntax.text(name))),
    );
    let (has_main, mut defines) = (has_main(syntax), definitions(syntax, has_overloads));
    defines.retain(|symbol| has_main || symbol.name != "main");
    Outline {
        has_main,
        is_test: imports
            .iter()
            .any(|name| TEST_FRAMEWORKS.iter().any(|known| name.contains(known))),
        defines,
        imports,
        mentions,
        ..Outline::default()
    }
}

/// Goes by the tokens, since a macro or an old-fashioned `main() {` can hide the function from the parser.
fn has_main(syntax: &Syntax) -> bool {
    let is_token =
        |node: &Node| node.child_count() == 0 && node.kind() != "comment" && !node.is_missing();
    let tokens: Vec<Node> = syntax.nodes().filter(is_token).collect();
    let text_at = |at: usize| tokens.get(at).map_or("", |token| syntax.text(*token));
    (0..tokens.len()).any(|at| {
        text_at(at) == "main"
            && is_identifier(tokens[at])
            && text_at(at + 1) == "("
            && !matches!(text_at(at.wrapping_sub(1)), "." | "->" | "::" | "return")
            && !is_switched_off(syntax, tokens[at])
    })
}

/// As a helper's self-test is, under `#ifdef TEST`.
fn is_switched_off(syntax: &Syntax, node: Node) -> bool {
    let Some(condition) = ancestors(node).find(|own| own.kind().starts_with("preproc_")) else {
        return false;
    };
    let (text, name) = (syntax.text(condition), syntax.field(condition, "name"));
    let is_defined = syntax
        .of_kind("preproc_def")
        .any(|own| syntax.field(own, "name") == name);
    (text.starts_with("#ifdef") && !is_defined) || syntax.field(condition, "condition") == "0"
}

pub fn without_main(syntax: &Syntax) -> Option<String> {
    let is_main = |function: &Node| {
        let name = function
            .child_by_field_name("declarator")
            .map(|own| unwrap_declarator(own).0);
        name.is_some_and(|name| name.kind() == "identifier" && syntax.text(name) == "main")
    };
    syntax.without(syntax.of_kind("function_definition").filter(is_main))
}

/// The functions and variables that the linker would see.
fn definitions(syntax: &Syntax, has_overloads: bool) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    let mut pending: Vec<(String, Node)> = syntax
        .top_level()
        .into_iter()
        .map(|node| (String::new(), node))
        .collect();
    while let Some((scope, node)) = pending.pop() {
        let inner_scope = match node.kind() {
            "function_definition" | "declaration" => {
                symbols.extend(symbols_of(syntax, node, &scope, has_overloads));
                continue;
            }
            "namespace_definition" if syntax.field(node, "name").is_empty() => continue,
            "namespace_definition" => format!("{scope}{}::", syntax.field(node, "name")),
            "linkage_specification" | "declaration_list" | "ERROR" => scope,
            kind if kind.starts_with("preproc_if") || kind.starts_with("preproc_el") => scope,
            _ => continue,
        };
        pending.extend(
            children(node)
                .into_iter()
                .map(|child| (inner_scope.clone(), child)),
        );
    }
    symbols
}

fn symbols_of(syntax: &Syntax, node: Node, scope: &str, has_overloads: bool) -> Vec<Symbol> {
    let is_function = node.kind() == "function_definition";
    let has = |word: &str| {
        children(node)
            .iter()
            .any(|child| syntax.text(*child) == word)
    };
    let is_shared = !has("static") && !has("inline") && !has("constexpr");
    if !is_shared || (!is_function && (has("extern") || (has_overloads && has("const")))) {
        return Vec::new();
    }
    let symbol = |declarator: Node| {
        let (name, parameters) = unwrap_declarator(declarator);
        // A declaration with parameters is a prototype.
        if parameters.is_some() != is_function {
            return None;
        }
        let name = without_spaces(syntax.text(name));
        let types = parameters
            .filter(|_| has_overloads)
            .map(|list| parameter_types(syntax, list));
        Some(Symbol {
            signature: format!("{scope}{name}{}", types.unwrap_or_default()),
            // Who uses a method need not name it, as with a constructor, but does name its class.
            name: name
                .rsplit("::")
                .take(2)
                .last()
                .unwrap_or_default()
                .to_owned(),
        })
    };
    node.children_by_field_name("declarator", &mut node.walk())
        .filter_map(symbol)
        .collect()
}

/// The name inside a declarator such as `*f(int)`, and the parameters if it has any.
fn unwrap_declarator(mut node: Node) -> (Node, Option<Node>) {
    let mut parameters = None;
    while node.kind().ends_with("declarator") {
        parameters = parameters.or(node.child_by_field_name("parameters"));
        let Some(inner) = node
            .child_by_field_name("declarator")
            .or(node.named_child(0))
        else {
            break;
        };
        node = inner;
    }
    (node, parameters)
}

fn parameter_types(syntax: &Syntax, parameters: Node) -> String {
    let is_part_of_a_type =
        |node: &Node| node.child_count() == 0 && !matches!(node.kind(), "identifier" | "comment");
    descendants(parameters)
        .filter(is_part_of_a_type)
        .map(|token| syntax.text(token))
        .collect()
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

pub fn plan(main: &Source, files: &[&Source], is_linkable: impl Fn(&Source) -> bool) -> Plan {
    let mut includes = Includes::among(files);
    let is_helper =
        |file: &&Source| is_linkable(file) && !file.outline().has_main && !file.outline().is_test;
    let mut helpers = nearest_first(
        main,
        files
            .iter()
            .copied()
            .filter(|file| file.name != main.name)
            .filter(is_helper),
    );
    let mut seen: HashMap<&str, Vec<&Source>> = HashMap::new();
    for &file in helpers.iter().chain([&main]) {
        seen.insert(&file.name, includes.follow(file));
    }
    let is_included_by = |user: &Source, file: &Source| {
        seen[&*user.name][1..]
            .iter()
            .any(|own| own.name == file.name)
    };
    let has_its_header_in = |user: &Source, file: &Source| {
        let is_pair =
            |header: &&Source| header.stem() == file.stem() && is_included_by(file, header);
        seen[&*user.name][1..].iter().any(is_pair)
    };
    helpers.retain(|file| !is_included_by(main, file));
    helpers.sort_by_key(|file| !has_its_header_in(main, file));

    let is_needed = |user: &Source, file: &Source| {
        has_its_header_in(user, file)
            || seen[&*user.name]
                .iter()
                .any(|part| mentions_what_it_defines(part, file))
    };
    let lists = [
        reached(main, &helpers, is_needed),
        reached(main, &helpers, |_, _| true),
        reached(main, &helpers, has_its_header_in),
    ];
    // A file that another includes would be defined twice.
    let [needed, all, paired] = lists.map(|list| {
        let included: BTreeSet<&str> = list
            .iter()
            .flat_map(|file| &seen[&*file.name][1..])
            .map(|file| &*file.name)
            .collect();
        list.iter()
            .copied()
            .filter(|file| file.name == main.name || !included.contains(&*file.name))
            .collect::<Vec<_>>()
    });

    // Only what the program itself includes may add to the search path.
    let mut includes = Includes::among(files);
    for file in &needed {
        includes.follow(file);
    }
    let flags: Vec<String> = includes.search_flags.into_iter().collect();
    Plan {
        aliases: includes.aliases,
        imports: includes.outside,
        ..Plan::trying(&[&needed, &all, &paired, &[main]], &flags)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_main_in_a_comment_or_a_string_starts_no_program() {
        for (text, has_main) in [
            ("char q = '\"'; int\nmain (void) {}", true),
            ("main() { puts(\"old\"); }", true),
            (
                "// int main() {}\n/* int main() */ auto s = \"int main(\"; auto t = R\"(\nint main() {})\";",
                false,
            ),
            ("void App::main() { other.main(); }", false),
        ] {
            assert_eq!(Header.outline(text).has_main, has_main, "{text}");
        }
    }

    #[test]
    fn only_what_the_linker_sees_is_a_definition() {
        let text = "int count; extern int other; static int own() {} int later(int); const int size = 3;\n\
                    namespace a { int *find(const Row &row) {} } Stack::~Stack() {}";
        let mut found: Vec<String> = Header
            .outline(text)
            .defines
            .iter()
            .map(|own| format!("{} {}", own.name, own.signature))
            .collect();
        found.sort();
        assert_eq!(
            found,
            [
                "Stack Stack::~Stack()",
                "count count",
                "find a::find(constRow&)"
            ]
        );
    }
}
