//! Makes Python's *harness*, the file that runs the teacher's code and loads the student's. Its
//! parts are in the folder `harness/`, where `start.py` has the steps.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use crate::languages::support::{HarnessSetup, Source};
use crate::languages::syntax::Syntax;
use crate::text;

pub const FILE_NAME: &str = "fleetgrade_harness.py";

/// The parts are joined into one file, which a warm start compiles once for all the cases.
static HARNESS_TEXT: LazyLock<String> = LazyLock::new(|| {
    join_parts(&[
        include_str!("harness/names.py"),
        include_str!("harness/effects.py"),
        include_str!("harness/wishes.py"),
        include_str!("harness/trials.py"),
        include_str!("harness/hiding.py"),
        include_str!("harness/report.py"),
        include_str!("harness/quiet.py"),
        include_str!("harness/whole.py"),
        include_str!("harness/loader.py"),
        include_str!("harness/finder.py"),
        include_str!("harness/calls.py"),
        include_str!("harness/sharing.py"),
        include_str!("harness/leaving.py"),
        include_str!("harness/start.py"),
    ])
});

/// Returns `None` for a driver that wants the student's file to run as a program. A whole load
/// would pass a right program too, but could not explain a wrong one.
pub fn generate(setup: &HarnessSetup) -> Option<String> {
    if let Some(driver) = setup.driver
        && !setup.joins_driver
        && imports_only_to_run(driver, setup.student_main.stem())
    {
        return None;
    }

    // JSON's strings, numbers and lists are valid Python too.
    let arguments = json!({
        "student_main": setup.student_main.name,
        "student_files": names_of(&setup.student_files),
        "provided_files": names_of(&setup.provided_files),
        "requested_modules": requested_modules(setup),
        "driver": setup.driver.map_or("", |driver| &driver.name),
        "is_joined": u8::from(setup.joins_driver),
    });
    Some(format!("{}\nstart(**{arguments})\n", *HARNESS_TEXT))
}

/// The harness that runs unit tests. `arguments` are those of the function `start_tests`.
pub fn for_tests(arguments: &serde_json::Value) -> String {
    static PARTS_FOR_TESTS: LazyLock<String> = LazyLock::new(|| {
        join_parts(&[
            include_str!("harness/stand_ins.py"),
            include_str!("harness/batch.py"),
            include_str!("harness/found_test.py"),
            include_str!("harness/by_unittest.py"),
            include_str!("harness/by_pytest.py"),
            include_str!("harness/by_doctest.py"),
            include_str!("harness/test_list.py"),
            include_str!("harness/test_result.py"),
            include_str!("harness/start_tests.py"),
        ])
    });
    format!(
        "{}\n{}\nstart_tests(**{arguments})\n",
        *HARNESS_TEXT, *PARTS_FOR_TESTS
    )
}

/// The program that looks for the teacher's slips in cases that hold calls.
pub fn calls_vetter() -> String {
    let parts = join_parts(&[
        include_str!("harness/names.py"),
        include_str!("harness/calls.py"),
        include_str!("harness/vet.py"),
    ]);
    format!("{parts}\nvet_cases()\n")
}

/// Joins Python files into one, without the statements by which they import from each other.
fn join_parts(parts: &[&str]) -> String {
    static IMPORT_OF_PART: LazyLock<Regex> =
        LazyLock::new(|| text::regex(r"(?m)^from \.\w+ import (?:\([^)]*\)|.*)"));
    IMPORT_OF_PART
        .replace_all(&parts.join("\n"), "")
        .into_owned()
}

fn names_of<'a>(files: &[&'a Source]) -> Vec<&'a str> {
    files.iter().map(|file| file.name.as_str()).collect()
}

/// Whether a driver says `import hello` and never uses the name `hello`.
fn imports_only_to_run(driver: &Source, module_name: &str) -> bool {
    let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, &driver.text);
    let mut mentions = syntax
        .nodes_of_kind("identifier")
        .filter(|node| syntax.text(*node) == module_name);
    let (Some(only_mention), None) = (mentions.next(), mentions.next()) else {
        return false;
    };
    let statement = only_mention.parent().and_then(|name| name.parent());
    // A string such as `"hello.greet"` may stand for a use.
    let is_quoted = driver.text.contains(&format!("{module_name}."));
    !is_quoted && statement.is_some_and(|node| node.kind() == "import_statement")
}

/// The student's modules that the teacher means, even if Python has a module of the same name, as
/// it has for `queue.py`.
fn requested_modules<'a>(setup: &'a HarnessSetup) -> Vec<&'a str> {
    if !setup.requested_names.is_empty() {
        return setup
            .requested_names
            .iter()
            .map(|name| text::split_extension(name).0)
            .collect();
    }

    // A driver must get the student's code from somewhere, so its only import of theirs is meant.
    let Some(driver) = setup.driver.filter(|_| !setup.joins_driver) else {
        return Vec::new();
    };
    let mut imported: Vec<&str> = setup.student_files.iter().map(|file| file.stem()).collect();
    imported.retain(|stem| driver.outline().imports.iter().any(|name| name == stem));
    imported.retain(|stem| !setup.provided_files.iter().any(|file| file.stem() == *stem));
    if imported == [setup.student_main.stem()] {
        imported
    } else {
        Vec::new()
    }
}

/// Whether Python would import the student's file in place of a provided one, or of its package.
pub fn shadows(student_name: &str, provided_name: &str) -> bool {
    let Some(provided_module) = provided_name.strip_suffix(".py") else {
        return false;
    };
    // A package wins over a module, and a module over a folder that has no `__init__.py`.
    if let Some(package) = student_name.strip_suffix("/__init__.py") {
        return package == provided_module;
    }
    let student_module = student_name.strip_suffix(".py");
    student_module.is_some_and(|module| provided_module.starts_with(&format!("{module}/")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_shadows_a_module_and_a_module_a_folder() {
        assert!(shadows("check/__init__.py", "check.py"));
        assert!(shadows("lib/check/__init__.py", "lib/check.py"));
        assert!(shadows("lib.py", "lib/check.py"));
        assert!(!shadows("check/notes.py", "check.py"));
        assert!(!shadows("lib/__init__.py", "lib/check.py"));
        assert!(!shadows("data.py", "data/words.txt"));
    }

    #[test]
    fn a_module_that_is_imported_and_never_used_is_meant_to_run() {
        let is_run = |text: &str| {
            let driver = Source::new("driver.py".to_owned(), text.to_owned(), None);
            imports_only_to_run(&driver, "hello")
        };
        assert!(is_run("print('start')\nimport hello\n"));
        assert!(!is_run("import hello\nhello.greet()\n"));
        assert!(!is_run("import hello as work\nwork.greet()\n"));
        assert!(!is_run("from hello import *\ngreet()\n"));
        assert!(!is_run("import hello\neval('hello.' + input())\n"));
    }

    #[test]
    fn no_two_parts_of_the_harness_define_one_name() {
        let definition = text::regex(r"(?m)^(?:def|class) (\w+)");
        let mut names = std::collections::HashSet::new();
        for captures in definition.captures_iter(&HARNESS_TEXT) {
            assert!(names.insert(captures[1].to_owned()), "{}", &captures[1]);
        }
        assert!(names.contains("start"));
    }
}
