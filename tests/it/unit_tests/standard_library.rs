//! Tests for unittest and doctest, and how the teacher's files are told from the student's.

use super::{RIGHT, UNITTEST_FILE, first_doubts, verdicts_by_name, with_tests};
use crate::harness::*;

#[test]
fn set_up_mocks_and_subtests_work_and_no_state_passes_between_tests() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let tests = r#"import unittest
from unittest import mock
import calc
seen = []

class TestCalc(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.two = 2

    def setUp(self): seen.append(self)

    def test_asks(self):
        with mock.patch("builtins.input", return_value="4"):
            self.assertEqual(calc.ask(), 4)
        self.assertEqual(len(seen), 1)

    def test_halves(self):
        for x in 2, 4, 6:
            with self.subTest(x=x):
                self.assertEqual(calc.half(x), x / self.two)
        self.assertEqual(len(seen), 1)

    @unittest.skip("later")
    def test_adds(self): self.assertEqual(calc.add(1, 1), 2)
"#;
    let right = format!("{RIGHT}def ask():\n    return int(input())\n");
    let wrong = edited(&right, "x / 2", "x / 2 + (x == 4)");
    let folder = with_tests(
        tests,
        &[("s01.py", &right), ("s02.py", &wrong), ("s03.py", RIGHT)],
    );
    folder
        .grade("")
        .has_verdicts("s01=AC s02=WA s03=RE")
        .has_marks("s01=100.0 s02=50.0 s03=50.0");

    folder.append("cases/fleetgrade.toml", "run-disabled-tests = true\n");
    folder.grade("").has_marks("s01=100.0 s02=66.67 s03=66.67");
}

#[test]
fn a_missing_name_fails_only_its_tests_unless_they_are_ready_for_that() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let tests = r#"import unittest
from calc import add, Error
try:
    from calc import halve as half
except ImportError:
    from calc import half

class Tests(unittest.TestCase):
    def test_add(self): self.assertEqual(add(1, 2), 3)
    def test_half(self): self.assertEqual(half(4), 2)
    def test_error(self): self.assertIsNotNone(Error)
"#;
    let whole = format!("{RIGHT}class Error(Exception): pass\n");
    let renamed = RIGHT.replace("half", "halve");
    let folder = with_tests(tests, &[("s01.py", &whole), ("s02.py", &renamed)]);
    folder.grade("").has_marks("s01=100.0 s02=66.67");
}

#[test]
fn each_docstring_of_the_teachers_module_is_a_case() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let module = r#"def add(a, b):
    """Adds two numbers.

    >>> add(1, 2)
    3
    """
    return a + b + 0 * 4711

class Box:
    def sample(self):
        """
        >>> half("a")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        TypeError: ...
        """
"#;
    let folder = TestFolder::new();
    folder.write("calc.py", module);
    folder.write(
        "halves.txt",
        "Halving\n\n>>> from calc import half\n>>> half(3)\n1.5\n",
    );
    let with_trials = format!("{RIGHT}print(add(int(input()), 1))\n");
    folder.write_class(&[
        ("s01.py", &with_trials),
        ("s02.py", &RIGHT.replace("+", "*")),
        ("s03.py", ""),
    ]);

    let tests = "--tests calc.py --tests halves.txt";
    let run = folder
        .run(&format!("grade class {tests} --format json"))
        .has_marks("s01=100.0 s02=66.67 s03=0.0");
    assert_eq!(
        verdicts_by_name(&run, "s02"),
        ["calc/Box/sample=AC", "calc/add=WA", "halves=AC"]
    );
    let titles = Vec::from_iter(
        run.json()["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["title"].clone()),
    );
    assert_eq!(
        serde_json::json!(titles),
        serde_json::json!([null, "Adds two numbers.", "Halving"])
    );

    folder.run(&format!("kit {tests} --out kit")).exits(0);
    let copy = folder.read("kit/given/calc.py");
    assert_contains(&copy, "half(\"a\")");
    assert_omits(&copy, "add");
}

#[test]
fn the_teachers_solution_beside_the_tests_is_never_given_to_a_program() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let tests = format!(
        "import values\n{}",
        edited(UNITTEST_FILE, "= 4711", "= values.read('odd.txt')")
    );
    let folder = with_tests(&tests, &[("s01.py", RIGHT), ("s02/notes.py", "")]);
    folder.write("cases/calc.py", RIGHT);
    folder.write("cases/odd.txt", "4711");
    folder.write(
        "cases/values.py",
        "def read(name):\n    return int(open(name).read())\n",
    );
    folder
        .grade("")
        .exits(2)
        .says(&["the tests use values.py", "`submit`", "`provide`"]);

    folder.append("cases/fleetgrade.toml", "submit = \"calc.py\"\n");
    folder
        .grade("")
        .has_marks("s01=100.0 s02=0.0")
        .says(&["beside your values.py, odd.txt"]);
}

#[test]
fn modules_are_found_in_any_folder_and_under_a_name_that_python_has() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let tests = r#"import unittest
class Tests(unittest.TestCase):
    def test_add(self):
        from src.calc import add
        self.assertEqual(add(1, 2), 3)
    def test_queue(self):
        import queue
        self.assertEqual(queue.SIZE, 7)
"#;
    let folder = with_tests(
        tests,
        &[
            ("s01/work/src/calc.py", RIGHT),
            ("s01/work/queue.py", "SIZE = 7\n"),
            ("s02/Calc (1).py", RIGHT),
            ("s02/queue (1).py", "SIZE = 7\n"),
            ("s03/calc.py", RIGHT),
            ("s03/queue.py", "SIZE =\n"),
            ("s04/calc.py", RIGHT),
        ],
    );
    folder.append(
        "cases/fleetgrade.toml",
        "submit = [\"calc.py\", \"queue.py\"]\n",
    );
    folder
        .grade("")
        .has_marks("s01=100.0 s02=100.0 s03=50.0 s04=50.0");
}

#[test]
fn a_slip_in_the_tests_is_an_error_that_names_it() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_tests("import calc\n", &[("s01.py", RIGHT)]);
    folder
        .grade("")
        .exits(2)
        .says(&["test_calc.py has no tests"]);

    folder.write(
        "cases/test_calc.py",
        edited(UNITTEST_FILE, "(1, 2), 3)", "(1, 2), 3"),
    );
    folder
        .grade("")
        .exits(2)
        .says(&["test_calc.py", "line 9", "SyntaxError"]);

    folder.write(
        "cases/test_calc.py",
        edited(UNITTEST_FILE, "2355.5", "2355"),
    );
    folder.write("cases/answer.py", RIGHT);
    folder.append("cases/fleetgrade.toml", "solution = \"answer.py\"\n");
    folder.grade("").exits(2).says(&[
        "the solution fails test_calc/TestCalc/test_odd",
        "2355.5 != 2355",
    ]);

    folder.append("cases/fleetgrade.toml", "calls = true\n");
    folder
        .grade("")
        .exits(2)
        .says(&["`calls` does not go with `tests`"]);
}

#[test]
fn a_test_that_nobody_passes_is_a_doubt_until_a_solution_does() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let wrong = RIGHT.replace("/ 2", "// 2");
    let folder = with_tests(
        UNITTEST_FILE,
        &[("s01.py", &wrong), ("s02.py", &wrong), ("s03.py", &wrong)],
    );
    let doubt_kinds = || first_doubts(&folder.grade(""));
    assert_eq!(
        doubt_kinds(),
        "s01=shared-cause s02=shared-cause s03=shared-cause"
    );

    folder.write("cases/calc.py", RIGHT);
    folder.append("cases/fleetgrade.toml", "solution = \"calc.py\"\n");
    assert_eq!(doubt_kinds(), "s01=null s02=null s03=null");
}

#[test]
fn a_wrong_program_that_passes_a_broken_test_does_not_clear_it() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let in_order = "import unittest\nfrom calc import add\ntotals = [1]\n\nclass T(unittest.TestCase):\n    \
        def test_1(self):\n        totals.append(add(totals[-1], 1))\n        assert totals[-1] == 2\n    \
        def test_2(self):\n        assert add(totals[-1], 1) == 3\n";
    let constant = "def add(a, b):\n    return 3\n";
    let folder = with_tests(
        in_order,
        &[("s01.py", RIGHT), ("s02.py", RIGHT), ("s03.py", constant)],
    );
    let run = folder.grade("").says(&["nobody passes them all"]);
    assert_eq!(
        first_doubts(&run),
        "s01=shared-cause s02=shared-cause s03=shared-cause"
    );
}

#[test]
fn three_dots_match_anything_only_where_the_teacher_asks() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", "tests = \"lab.py\"\n");
    folder.write(
        "cases/lab.py",
        "def status():\n    \"\"\"\n    >>> status()\n    'Loading...'\n    \"\"\"\n",
    );
    folder.write_class(&[("s01.py", "def status():\n    return 'Loading failed'\n")]);
    folder.grade("").has_marks("s01=0.0");
    folder.append(
        "cases/lab.py",
        "import doctest\ndoctest.testmod(optionflags=doctest.ELLIPSIS)\n",
    );
    folder.grade("").has_marks("s01=100.0");
}

#[test]
fn an_error_while_the_tests_load_is_told_as_that() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let tests = edited(
        UNITTEST_FILE,
        "ODD_VALUE = 4711",
        "ODD_VALUE = add(4710, 1)",
    );
    let folder = with_tests(&tests, &[("s01.py", &edited(RIGHT, "(a, b)", "(a)"))]);
    folder
        .grade("")
        .has_marks("s01=0.0")
        .says(&["while the tests were being loaded"]);
}
