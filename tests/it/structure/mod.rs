//! The rules of docs/architecture.md that a program can check.

mod imports;

use std::collections::BTreeSet;

use regex::Regex;

use crate::harness::{read_repository_file, repository_path};
use imports::{Sources, imports, modules_in_circles};

/// Each module of `src/` may use only those before it.
const LAYERS: &str = "testing switches log text moment verdict files tree sheet cache compare sandbox \
                      problem described builtin languages program execute cases submission grade \
                      explain marks results assess store report tools packages resolve pipeline kit import cli";

/// Every module of `src/`, without its unit tests.
fn sources() -> Sources {
    let root = repository_path("src");
    let mut sources = Sources::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().path().to_owned();
        let relative_path = path.strip_prefix(&root).unwrap().to_str().unwrap();
        let Some(name) = relative_path.strip_suffix(".rs") else {
            continue;
        };
        if name == "lib" || name == "main" || name.ends_with("/tests") {
            continue;
        }
        // The code calls the folder `sandbox/linux` by the name `system`.
        let module = name.trim_end_matches("/mod").replace("linux", "system");
        let text = std::fs::read_to_string(&path).unwrap();
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        sources.insert(module, before_tests.to_owned());
    }
    sources
}

/// The folder of `src/` that a module is in: `store` for `store/format/shape`.
fn top_folder(module: &str) -> &str {
    module.split('/').next().unwrap()
}

fn sources_in(folder: &str) -> Sources {
    let mut sources = sources();
    sources.retain(|module, _| top_folder(module) == folder);
    sources
}

/// The modules that the files of one folder use.
fn modules_used_by(folder: &str) -> BTreeSet<String> {
    let mut imports = imports(&sources());
    imports.retain(|module, _| top_folder(module) == folder);
    imports.into_values().flatten().collect()
}

#[track_caller]
fn assert_no_match(folder: &str, pattern: &str) {
    let forbidden = Regex::new(pattern).unwrap();
    for (module, text) in sources_in(folder) {
        if let Some(offence) = forbidden.find(&text) {
            panic!("{module} has `{}`", offence.as_str());
        }
    }
}

#[test]
fn data_flows_one_way() {
    let layers: Vec<&str> = LAYERS.split_whitespace().collect();
    let layer_of = |module: &str| {
        layers
            .iter()
            .position(|layer| *layer == top_folder(module))
            .unwrap()
    };
    for (module, used_modules) in imports(&sources()) {
        for used in used_modules {
            assert!(layer_of(&used) <= layer_of(&module), "{module} uses {used}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = modules_in_circles(imports(&sources()));
    assert!(circles.is_empty(), "{circles:?}");
}

#[test]
fn only_the_command_line_knows_of_clap() {
    for (module, text) in sources() {
        assert!(
            top_folder(&module) == "cli" || !text.contains("clap"),
            "{module}"
        );
    }
}

#[test]
fn only_the_problem_of_ships_knows_its_words() {
    for (module, text) in sources() {
        let has_its_words = text.contains("tocat") || text.contains("enfonsat");
        assert!(
            module.starts_with("builtin/ships") || !has_its_words,
            "{module}"
        );
    }
}

#[test]
fn marking_touches_no_file_and_no_process() {
    assert_no_match("marks", "fs::|files::|sandbox::|execute::");
}

#[test]
fn reports_can_change_no_verdict() {
    let borrows_facts_mutably = r"&mut (Results|Row|ProblemResult|Marked\w*)\b";
    assert_no_match("report", borrows_facts_mutably);
    let assigns_a_verdict = r"\bverdict\b[^;{}(=<>!]* = Verdict|\.verdict\b[^;{}(=<>!]* = ";
    assert_no_match("report", assigns_a_verdict);
}

#[test]
fn reports_write_and_delete_no_file() {
    assert_no_match("report", "fs::|File::");
    for (module, text) in sources_in("report") {
        // The size of a mebibyte is all that a report may take from `files`.
        assert!(
            !text.replace("files::MIB", "").contains("files::"),
            "{module}"
        );
    }
    for used in modules_used_by("report") {
        let can_touch_the_folder = used.starts_with("store") && !used.starts_with("store/format");
        assert!(!can_touch_the_folder, "report/ uses {used}");
    }
}

#[test]
fn resolving_runs_nothing() {
    let modules_that_run_programs = [
        "grade",
        "explain",
        "execute/exec",
        "sandbox/runner",
        "cases/compose",
        "cases/solve",
        "cases/vet",
    ];
    for used in modules_used_by("resolve") {
        let runs_programs = modules_that_run_programs
            .iter()
            .any(|prefix| used.starts_with(prefix));
        assert!(!runs_programs, "resolve/ uses {used}");
    }

    // These folders put the teacher's programs together as parts of a problem, and must call none.
    let starts_a_program =
        r"\.(run|run_on_case|output|answer|solve|validate|make_case\w*|solve_\w+)\(|tool\.build\(";
    assert_no_match("resolve", starts_a_program);
    assert_no_match("packages", starts_a_program);
}

#[test]
fn few_files_know_whether_an_assignment_is_a_lab() {
    let asks_about_labs =
        Regex::new(r"name_in_lab|is_lab|\bLab::|\bproblems\s*\.(is_empty\(|len\(\) (==|>) 1)")
            .unwrap();
    let mut modules_that_ask = Vec::new();
    for (module, text) in sources() {
        let is_exempt = module.starts_with("cli") || module.starts_with("report/html");
        if !is_exempt && asks_about_labs.is_match(&text) {
            modules_that_ask.push(module);
        }
    }
    assert_eq!(
        modules_that_ask,
        [
            "problem/label",
            "report/feedback",
            "resolve/lab",
            "resolve/setup",
            "store/format/shape"
        ]
    );
}

/// Returns each word that docs/architecture.md has in backticks and that matches the pattern.
fn quoted_in_architecture(pattern: &str) -> Vec<String> {
    let page = read_repository_file("docs/architecture.md");
    let quoted = Regex::new(&format!("`({pattern})`")).unwrap();
    let words: Vec<String> = quoted
        .captures_iter(&page)
        .map(|captures| captures[1].to_owned())
        .collect();
    assert!(!words.is_empty());
    words
}

#[test]
fn every_file_that_the_architecture_names_exists() {
    for path in quoted_in_architecture(r"[\w/]+\.rs") {
        assert!(repository_path("src").join(&path).is_file(), "{path}");
    }
}

#[test]
fn every_type_that_the_architecture_names_exists() {
    let code: String = sources().into_values().collect();
    for name in quoted_in_architecture(r"[A-Z][a-z]\w*") {
        let definition = Regex::new(&format!(r"\b(struct|enum|trait) {name}\b")).unwrap();
        assert!(definition.is_match(&code), "{name}");
    }
}

#[test]
fn every_function_and_constant_that_the_architecture_names_exists() {
    let code: String = sources().into_values().collect();
    // A name with an underscore is taken for a function or a constant.
    for name in quoted_in_architecture(r"\w+_\w+") {
        let definition = Regex::new(&format!(r"\b(fn|const) {name}\b")).unwrap();
        assert!(definition.is_match(&code), "{name}");
    }
}
