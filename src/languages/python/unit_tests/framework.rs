//! Tells which of Python's frameworks reads a file of tests.

use serde::Serialize;

use super::doctests;
use super::members::GRAMMAR;
use crate::languages::python::imports::{imported_modules, is_named_as_tests};
use crate::languages::syntax::{Syntax, named_children};
use crate::languages::unit_tests::TestFile;
use crate::languages::unit_tests::members::MemberKind;
use crate::text::base_name;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Pytest,
    Unittest,
    Doctest,
}

impl Framework {
    /// pytest could run `unittest`'s files too, but it is slower to start and may not be installed.
    pub fn for_file(file: &TestFile, needs_pytest: bool) -> Self {
        if has_only_doctests(file) {
            Self::Doctest
        } else if needs_pytest || imports(file, "pytest") || has_test_outside_a_test_case(file) {
            Self::Pytest
        } else {
            Self::Unittest
        }
    }
}

/// Whether a set of files has pytest's own, or tests that cannot be in a `TestCase` of `unittest`.
pub fn needs_pytest(files: &[TestFile]) -> bool {
    let has_conftest = files
        .iter()
        .any(|file| base_name(&file.name) == "conftest.py");
    let uses_unittest = files.iter().any(|file| imports(file, "unittest"));
    has_conftest || (!uses_unittest && files.iter().any(has_test_functions))
}

/// A module with doctests may well have a function such as `test_prime`, which is then no test.
pub fn has_only_doctests(file: &TestFile) -> bool {
    if !file.has_tests || !doctests::has_examples(&file.text) {
        return false;
    }
    if !file.name.ends_with(".py") {
        return true;
    }
    let members = GRAMMAR.members(&file.text);
    let has_real_test = members.iter().any(|member| {
        let code = &file.text[member.code.clone()];
        let only_asserts = code.contains("assert") && !doctests::has_examples(code);
        member.kind == MemberKind::Test && (is_named_as_tests(&file.name) || only_asserts)
    });
    !has_real_test && !imports(file, "pytest") && !imports(file, "unittest")
}

pub fn has_test_functions(file: &TestFile) -> bool {
    let members = GRAMMAR.members(&file.text);
    members.iter().any(|member| member.kind == MemberKind::Test)
}

pub fn imports(file: &TestFile, module: &str) -> bool {
    let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, &file.text);
    let mut modules = syntax
        .nodes()
        .flat_map(|node| imported_modules(&syntax, node));
    modules.any(|imported| imported == module)
}

/// Whether the file has a function such as `test_add`, or a class `TestAdd` that is no `TestCase`.
fn has_test_outside_a_test_case(file: &TestFile) -> bool {
    let members = GRAMMAR.members(&file.text);
    let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, &file.text);
    let mut plain_classes = vec!["object"];
    for class in syntax.nodes_of_kind("class_definition") {
        let bases = class
            .child_by_field_name("superclasses")
            .map(named_children);
        if bases
            .into_iter()
            .flatten()
            .all(|base| plain_classes.contains(&syntax.text(base)))
        {
            plain_classes.push(syntax.field_text(class, "name"));
        }
    }
    let has_plain_class = plain_classes.iter().any(|name| name.starts_with("Test"));
    has_plain_class
        || members
            .iter()
            .any(|member| member.kind == MemberKind::Test && member.owner.is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gets_the_simplest_framework_that_finds_all_its_tests() {
        let case = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n";
        let documented =
            "def test_prime(n):\n    \"\"\"\n    >>> test_prime(2)\n    True\n    \"\"\"\n";
        let table = [
            ("test_a.py", case, Framework::Unittest),
            ("test_a.py", "def test_a(): pass\n", Framework::Pytest),
            (
                "a.py",
                "class TestA:\n    def test_a(self): pass\n",
                Framework::Pytest,
            ),
            ("primes.py", documented, Framework::Doctest),
            (
                "checks.py",
                &format!("{documented}def test_a(): assert 1\n"),
                Framework::Pytest,
            ),
            (
                "a.py",
                "import unittest\nclass A: pass\nclass TestA(A): pass\n",
                Framework::Pytest,
            ),
            ("test_primes.py", documented, Framework::Pytest),
            ("a.txt", ">>> 1\n1\n", Framework::Doctest),
        ];
        for (name, text, framework) in table {
            let file = TestFile {
                name: name.to_owned(),
                text: text.to_owned(),
                has_tests: true,
            };
            assert_eq!(
                Framework::for_file(&file, false),
                framework,
                "{name}: {text}"
            );
        }
    }
}
