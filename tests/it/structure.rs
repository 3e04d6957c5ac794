//! The rules of docs/architecture.md that a program can check.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use crate::lab::in_repository;

/// Each module of `src/` may use only those before it.
const LAYERS: &str = "testing switches log text moment verdict files tree sheet cache compare sandbox problem described builtin \
                      languages program execute cases submission grade explain marks results assess store report tools \
                      packages resolve pipeline kit cli";

/// Every source file's module path, with its text up to its unit tests.
fn sources() -> BTreeMap<Vec<String>, String> {
    let root = in_repository("src");
    let mut sources = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().path().to_owned();
        let Some(name) = path
            .strip_prefix(&root)
            .unwrap()
            .to_str()
            .unwrap()
            .strip_suffix(".rs")
        else {
            continue;
        };
        if !["lib", "main"].contains(&name) && !name.ends_with("/tests") {
            let text = std::fs::read_to_string(&path).unwrap();
            let module = name
                .trim_end_matches("/mod")
                .replace("linux", "system")
                .split('/')
                .map(str::to_owned)
                .collect();
            sources.insert(
                module,
                text.split("#[cfg(test)]\nmod tests {")
                    .next()
                    .unwrap()
                    .to_owned(),
            );
        }
    }
    sources
}

/// The paths that a file names, with groups spread out, and whether each is only passed on by `pub use`.
fn paths_in(text: &str) -> Vec<(Vec<String>, bool)> {
    fn spread(node: Node, text: &str, prefix: &[String]) -> Vec<Vec<String>> {
        let words = |node: Node| {
            text[node.byte_range()]
                .split("::")
                .map(|word| word.trim().to_owned())
                .collect::<Vec<_>>()
        };
        let field = |name| node.child_by_field_name(name).unwrap();
        match node.kind() {
            "use_list" => node
                .named_children(&mut node.walk())
                .flat_map(|item| spread(item, text, prefix))
                .collect(),
            "scoped_use_list" => spread(
                field("list"),
                text,
                &[prefix, &words(field("path"))].concat(),
            ),
            _ => vec![[prefix, &words(node)].concat()],
        }
    }
    let mut parser = tree_sitter::Parser::new();
    parser
        .set_language(&tree_sitter_rust::LANGUAGE.into())
        .unwrap();
    let tree = parser.parse(text, None).unwrap();
    let (mut pending, mut paths) = (vec![tree.root_node()], Vec::new());
    while let Some(node) = pending.pop() {
        let (named, is_public) = match node.kind() {
            "use_declaration" => (
                node.child_by_field_name("argument").unwrap(),
                text[node.byte_range()].starts_with("pub"),
            ),
            "scoped_identifier" | "scoped_type_identifier" => (node, false),
            _ => {
                pending.extend(node.named_children(&mut node.walk()));
                continue;
            }
        };
        paths.extend(
            spread(named, text, &[])
                .into_iter()
                .map(|path| (path, is_public)),
        );
    }
    paths
}

/// For each file, the files that define what it uses.
fn imports(
    sources: &BTreeMap<Vec<String>, String>,
) -> BTreeMap<Vec<String>, BTreeSet<Vec<String>>> {
    let absolute = |module: &[String], path: &[String]| {
        let climbs = path.iter().take_while(|word| *word == "super").count();
        match path[0].as_str() {
            "crate" => Some(path[1..].to_vec()),
            "super" => Some([&module[..module.len() - climbs], &path[climbs..]].concat()),
            _ => sources
                .contains_key(&[module, &path[..1]].concat())
                .then(|| [module, path].concat()),
        }
    };
    let (mut passed_on, mut used) = (BTreeMap::new(), Vec::new());
    for (module, text) in sources {
        for (path, is_public) in paths_in(text) {
            match absolute(module, &path) {
                Some(target) if is_public => {
                    drop(passed_on.insert([module, &path[path.len() - 1..]].concat(), target))
                }
                Some(target) => used.push((module, target)),
                None => {}
            }
        }
    }
    let mut imports: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (module, mut path) in used {
        while let Some(target) = (1..=path.len())
            .find_map(|end| passed_on.get(&path[..end]))
            .filter(|new| **new != path)
        {
            path = target.clone();
        }
        let file = (1..=path.len())
            .rev()
            .map(|end| path[..end].to_vec())
            .find(|file| sources.contains_key(file));
        imports
            .entry(module.clone())
            .or_default()
            .extend(file.filter(|file| file != module));
    }
    imports
}

/// The files that are left once those that import nothing else are taken away, again and again.
fn in_circles(mut imports: BTreeMap<Vec<String>, BTreeSet<Vec<String>>>) -> Vec<String> {
    loop {
        let before = imports.clone();
        imports.retain(|file, used| {
            used.iter().any(|other| before.contains_key(other))
                && before.values().any(|own| own.contains(file))
        });
        if imports.len() == before.len() {
            return imports.keys().map(|file| file.join("/")).collect();
        }
    }
}

#[test]
fn data_flows_one_way_and_no_files_import_each_other_in_a_circle() {
    let imports = imports(&sources());
    let layer = |file: &[String]| {
        LAYERS
            .split_whitespace()
            .position(|layer| layer == file[0])
            .unwrap()
    };
    for (file, used) in &imports {
        for other in used {
            assert!(layer(other) <= layer(file), "{file:?} uses {other:?}");
        }
    }
    assert_eq!(in_circles(imports), [""; 0]);
}

#[test]
fn the_check_of_imports_sees_through_groups_and_re_exports() {
    let files = [
        ("a", "mod inner; pub use inner::Thing;"),
        ("a/inner", "use crate::{c::{self, Other}, b};"),
        ("b", "fn f() { crate::a::Thing::new() }"),
        ("c", ""),
    ];
    let sources = files.map(|(name, text)| {
        (
            name.split('/').map(str::to_owned).collect(),
            text.to_owned(),
        )
    });
    assert_eq!(in_circles(imports(&sources.into())), ["a/inner", "b"]);
}

#[test]
fn only_the_owning_folder_knows_of_clap_of_ships_and_of_processes_and_files() {
    for (module, text) in sources() {
        let path = module.join("/");
        let says = |words: &[&str]| words.iter().any(|word| text.contains(word));
        assert!(path.starts_with("cli") || !says(&["clap"]), "{path}");
        assert!(
            path.starts_with("builtin/ships") || !says(&["tocat", "enfonsat"]),
            "{path}"
        );
        assert!(
            !path.starts_with("marks") || !says(&["fs::", "files::", "sandbox::", "execute::"]),
            "{path}"
        );
    }
}

/// The files of one folder of `src/`, by their paths, with their texts.
fn files_in(folder: &str) -> Vec<(String, String)> {
    let inside = sources()
        .into_iter()
        .filter(|(module, _)| module[0] == folder);
    inside
        .map(|(module, text)| (module.join("/"), text))
        .collect()
}

/// The paths of the files that one folder of `src/` imports from.
fn imported_by(folder: &str) -> BTreeSet<String> {
    let inside = imports(&sources())
        .into_iter()
        .filter(|(module, _)| module[0] == folder);
    inside
        .flat_map(|(_, used)| used)
        .map(|module| module.join("/"))
        .collect()
}

#[test]
fn reports_can_change_no_verdict_and_write_or_delete_no_file() {
    let changes_a_fact = regex::Regex::new(r"&mut (Results|Row|ProblemResult|Marked\w*)\b|\bverdict\b[^;{}(=<>!]* = Verdict|\.verdict\b[^;{}(=<>!]* = ").unwrap();
    for (path, text) in files_in("report") {
        assert_eq!(
            changes_a_fact.find(&text).map(|found| found.as_str()),
            None,
            "{path}"
        );
        assert!(!text.contains("fs::") && !text.contains("File::"), "{path}");
        assert!(
            !text.replace("files::MIB", "").contains("files::"),
            "{path}"
        );
    }
    for path in imported_by("report") {
        assert!(
            !path.starts_with("store") || path.starts_with("store/format"),
            "report/ uses {path}"
        );
    }
}

#[test]
fn resolving_runs_nothing() {
    let runs_programs = [
        "grade",
        "explain",
        "execute/exec",
        "sandbox/runner",
        "cases/compose",
        "cases/solve",
        "cases/vet",
    ];
    for path in imported_by("resolve") {
        assert!(
            !runs_programs.iter().any(|start| path.starts_with(start)),
            "resolve/ uses {path}"
        );
    }
    // It puts the teacher's programs together as parts of a problem, and must ask nothing of them.
    let starts_a_program = regex::Regex::new(
        r"\.(run|perform|output|answer|solve|validate|case_like)\(|tool\.build\(",
    )
    .unwrap();
    for (path, text) in [files_in("resolve"), files_in("packages")].concat() {
        assert_eq!(
            starts_a_program.find(&text).map(|found| found.as_str()),
            None,
            "{path}"
        );
    }
}

#[test]
fn few_files_know_whether_an_assignment_is_a_lab() {
    let asks = regex::Regex::new(
        r"name_in_lab|is_lab|\bLab::|\bproblems\s*\.(is_empty\(|len\(\) (==|>) 1)",
    )
    .unwrap();
    let mut knowing = Vec::new();
    for (module, text) in sources() {
        let path = module.join("/");
        if asks.is_match(&text) && !path.starts_with("cli") && !path.starts_with("report/html") {
            knowing.push(path);
        }
    }
    assert_eq!(
        knowing,
        [
            "problem/label",
            "report/feedback",
            "resolve/exercise",
            "resolve/lab",
            "store/format/shape"
        ]
    );
}
