//! Works out which source files use which, from their syntax trees.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

/// The text of each source file, by its module's path, such as `store/format/shape`.
pub type Sources = BTreeMap<String, String>;

/// For each module, the modules that define what it uses.
pub type Imports = BTreeMap<String, BTreeSet<String>>;

/// A path that a file names, with `/` in place of `::`.
struct NamedPath {
    path: String,
    /// Whether it stands in a `pub use`, which only passes the name on.
    is_re_export: bool,
}

pub fn imports(sources: &Sources) -> Imports {
    // This maps the path under which a name is offered to the path that it comes from.
    let mut re_exports = BTreeMap::new();
    let mut uses = Vec::new();
    for (module, text) in sources {
        for named in named_paths(text) {
            let Some(target) = from_crate_root(&named.path, module, sources) else {
                continue;
            };
            if named.is_re_export {
                let name = named.path.rsplit('/').next().unwrap();
                re_exports.insert(format!("{module}/{name}"), target);
            } else {
                uses.push((module, target));
            }
        }
    }

    let mut imports = Imports::new();
    for (module, path) in uses {
        let definition = follow_re_exports(path, &re_exports);
        let used_modules = imports.entry(module.clone()).or_default();
        if let Some(defining_module) = module_of(&definition, sources)
            && defining_module != module
        {
            used_modules.insert(defining_module.to_owned());
        }
    }
    imports
}

/// The modules that import each other in circles, and any that lie between two such circles.
pub fn modules_in_circles(mut imports: Imports) -> Vec<String> {
    // A module in a circle both uses and is used by another. All others are removed, in rounds.
    loop {
        let remaining = imports.clone();
        imports.retain(|module, used_modules| {
            let uses_another = used_modules.iter().any(|used| remaining.contains_key(used));
            let is_used = remaining.values().any(|used| used.contains(module));
            uses_another && is_used
        });
        if imports.len() == remaining.len() {
            return imports.into_keys().collect();
        }
    }
}

/// Every path that a file names, in a `use` or in its code.
fn named_paths(text: &str) -> Vec<NamedPath> {
    let mut parser = tree_sitter::Parser::new();
    parser
        .set_language(&tree_sitter_rust::LANGUAGE.into())
        .unwrap();
    let tree = parser.parse(text, None).unwrap();

    let mut paths = Vec::new();
    let mut unvisited = vec![tree.root_node()];
    while let Some(node) = unvisited.pop() {
        let path_node = match node.kind() {
            "use_declaration" => node.child_by_field_name("argument").unwrap(),
            "scoped_identifier" | "scoped_type_identifier" => node,
            _ => {
                unvisited.extend(node.named_children(&mut node.walk()));
                continue;
            }
        };
        let is_re_export =
            node.kind() == "use_declaration" && text[node.byte_range()].starts_with("pub");
        for path in expand_groups(path_node, text) {
            paths.push(NamedPath { path, is_re_export });
        }
    }
    paths
}

/// Turns `a::{b, c::d}` into `a/b` and `a/c/d`.
fn expand_groups(node: Node, text: &str) -> Vec<String> {
    match node.kind() {
        "use_list" => node
            .named_children(&mut node.walk())
            .flat_map(|member| expand_groups(member, text))
            .collect(),
        "scoped_use_list" => {
            let prefix = path_text(node.child_by_field_name("path").unwrap(), text);
            let members = expand_groups(node.child_by_field_name("list").unwrap(), text);
            members
                .iter()
                .map(|member| format!("{prefix}/{member}"))
                .collect()
        }
        _ => vec![path_text(node, text)],
    }
}

fn path_text(node: Node, text: &str) -> String {
    let parts: Vec<&str> = text[node.byte_range()].split("::").map(str::trim).collect();
    parts.join("/")
}

/// Resolves a path that stands in `module`. It gives `None` for a path into another crate or a type.
fn from_crate_root(path: &str, module: &str, sources: &Sources) -> Option<String> {
    let (first_part, remainder) = path.split_once('/').unwrap_or((path, ""));
    match first_part {
        "crate" => Some(remainder.to_owned()),
        "super" => {
            let mut parts: Vec<&str> = module.split('/').collect();
            for part in path.split('/') {
                if part == "super" {
                    parts.pop();
                } else {
                    parts.push(part);
                }
            }
            Some(parts.join("/"))
        }
        child if sources.contains_key(&format!("{module}/{child}")) => {
            Some(format!("{module}/{path}"))
        }
        _ => None,
    }
}

fn follow_re_exports(mut path: String, re_exports: &BTreeMap<String, String>) -> String {
    loop {
        match prefixes(&path)
            .iter()
            .find_map(|prefix| re_exports.get(*prefix))
        {
            Some(origin) if *origin != path => path = origin.clone(),
            _ => return path,
        }
    }
}

/// The innermost module that holds what a path names.
fn module_of<'a>(path: &'a str, sources: &Sources) -> Option<&'a str> {
    prefixes(path)
        .into_iter()
        .rfind(|prefix| sources.contains_key(*prefix))
}

/// For `a/b/c`, these are `a`, `a/b` and `a/b/c`.
fn prefixes(path: &str) -> Vec<&str> {
    let mut prefixes: Vec<&str> = path
        .match_indices('/')
        .map(|(end, _)| &path[..end])
        .collect();
    prefixes.push(path);
    prefixes
}

#[test]
fn a_circle_is_seen_through_groups_and_re_exports() {
    let files = [
        ("a", "mod inner; pub use inner::Thing;"),
        ("a/inner", "use crate::{c::{self, Other}, b};"),
        ("b", "fn f() { crate::a::Thing::new() }"),
        ("c", ""),
    ];
    let sources = Sources::from(files.map(|(module, text)| (module.to_owned(), text.to_owned())));
    assert_eq!(modules_in_circles(imports(&sources)), ["a/inner", "b"]);
}
