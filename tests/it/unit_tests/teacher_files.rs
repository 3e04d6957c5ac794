//! Which of the teacher's files the tests get, and which of them reach a kit.

use super::{RIGHT, UNITTEST_FILE, first_doubts, lacks_junit, lacks_pytest, with_tests};
use crate::harness::*;

/// A file with one public test, whose body is given.
fn sample_test(head: &str, body: &str) -> String {
    format!(
        "import glob, unittest\nfrom calc import add\n{head}\n\
         class T(unittest.TestCase):\n    def test_sample(self):\n        {body}\n"
    )
}

fn text_of_kit(folder: &TestFolder) -> String {
    folder.run("kit --cases cases --out kit").exits(0);
    let text = folder
        .shell("find kit -type f -print -exec cat {} +")
        .stdout;
    assert_contains(&text, "sample");
    text
}

#[test]
fn files_that_a_pattern_names_are_given_and_others_of_their_kind_are_named() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let body = "for name in glob.glob('case*.csv'): assert add(1, 2) == int(open(name).read())";
    let folder = with_tests(
        &sample_test("", body),
        &[("s01.py", RIGHT), ("s02.py", &edited(RIGHT, "+", "*"))],
    );
    folder.write("cases/case1.csv", "3");
    folder.write("cases/marks.csv", "s01,40");
    folder
        .grade("")
        .has_marks("s01=100.0 s02=0.0")
        .says(&["beside your case1.csv", "do not get your marks.csv"]);
}

#[test]
fn a_word_in_quotes_takes_in_no_results_and_no_submissions() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write(
        "cases/test_calc.py",
        sample_test("", "assert add('results', 'class')"),
    );
    folder.write("cases/fleetgrade.toml", "tests = \"test_calc.py\"\n");
    folder.write("cases/class/s01/calc.py", RIGHT);
    folder.write("cases/class/s01/notes.txt", "Mine");
    folder
        .run("grade cases/class --problem cases --out cases/results")
        .exits(0);
    assert_omits(&text_of_kit(&folder), "s01");
}

#[test]
fn tests_in_a_subfolder_get_the_settings_fixtures_and_data_above_them() {
    let mut folder = TestFolder::new();
    if lacks_pytest(&mut folder) {
        return;
    }
    folder.write("cases/fleetgrade.toml", "tests = \"tests\"\n");
    folder.write(
        "cases/pyproject.toml",
        "[tool.pytest.ini_options]\npython_functions = 'check'\n",
    );
    folder.write(
        "cases/tests/conftest.py",
        "import pytest\n@pytest.fixture\ndef total(): return int(open('tests/data/a.txt').read())\n",
    );
    folder.write("cases/tests/data/a.txt", "3");
    folder.write(
        "cases/tests/hidden/test_calc.py",
        "from calc import add\ndef check_sample(total): assert add(1, 2) == total\n",
    );
    folder.write_class(&[("s01.py", RIGHT)]);
    folder.grade("").has_marks("s01=100.0");
}

#[test]
fn a_test_in_a_hidden_folder_is_hidden_whatever_its_name() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", "tests = \"tests\"\n");
    folder.write("cases/tests/hidden/test_calc.py", UNITTEST_FILE);
    folder.write_class(&[("s01.py", RIGHT)]);
    folder.grade("").says(&["2 tests of calc.py (0 public)"]);
}

#[test]
fn a_guessed_helper_that_replaces_a_students_file_is_a_doubt_until_submit_decides() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let stats = "import unittest\ndef mean(values): return sum(values) / len(values)\n";
    let folder = with_tests(
        &sample_test("import stats", "assert stats.mean([add(1, 2)]) == 3"),
        &[
            ("s01/calc.py", RIGHT),
            ("s01/stats.py", stats),
            ("s02/calc.py", RIGHT),
            ("s02/stats.py", "def mean(values): return 0\n"),
        ],
    );
    folder.write("cases/stats.py", stats);
    assert_eq!(first_doubts(&folder.grade("")), "s01=null s02=chosen-file");

    folder.append(
        "cases/fleetgrade.toml",
        "submit = [\"calc.py\", \"stats.py\"]\n",
    );
    let run = folder.grade("").has_marks("s01=100.0 s02=0.0");
    assert_eq!(first_doubts(&run), "s01=null s02=null");
}

#[test]
fn a_module_that_submit_does_not_name_is_no_students_fault() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_tests(
        &sample_test("import rare_library", "pass"),
        &[("s01.py", RIGHT)],
    );
    folder.append("cases/fleetgrade.toml", "submit = \"calc.py\"\n");
    folder
        .grade("")
        .exits(2)
        .says(&["pip install rare-library"]);
}

#[test]
fn a_table_that_only_hidden_tests_use_stays_out_of_a_kit_however_it_is_filled() {
    if lacks_junit() || lacks_tools(&["python3"]) {
        return;
    }
    let tables = "TABLE = [4711]\nTABLE.append(4711)\nfor n in range(4711):\n    TABLE[0] = len(TABLE)\n\
        SHOWN = []\nSHOWN.append(1234)";
    let tests = sample_test(
        tables,
        "assert add(SHOWN, [])\n    def test_more(self): assert TABLE",
    );
    let python_kit = text_of_kit(&with_tests(&tests, &[]));
    assert_omits(&python_kit, "4711");
    assert_contains(&python_kit, "1234");

    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", "tests = \"CalcTest.java\"\n");
    folder.write(
        "cases/CalcTest.java",
        "import org.junit.Test;\npublic class CalcTest {\n static int[] table;\n static int shown;\n enum Row { R4711 }\n \
         static { table = new int[] {4711}; }\n static { shown = 1234; }\n \
         @Test public void sample() { Calc.half(shown); }\n \
         @Test public void more() { Calc.half(table[Row.R4711.ordinal()]); }\n}\n",
    );
    let java_kit = text_of_kit(&folder);
    assert_omits(&java_kit, "4711");
    assert_contains(&java_kit, "1234");
}

#[test]
fn a_hidden_test_that_cannot_be_cut_out_stops_a_kit() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let tests = sample_test(
        "",
        "assert add(1, 2)\n    test_made = lambda self: add(4711, 0)",
    );
    let folder = with_tests(&tests, &[]);
    folder
        .run("kit --cases cases --out kit")
        .exits(2)
        .says(&["test_calc/T/test_made cannot be cut out"]);
}

#[test]
fn a_quoted_folder_with_too_many_files_is_refused_and_not_left_out() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let body = "for name in glob.glob('sums' + '/*'): assert add(1, 2) == int(open(name).read())";
    let folder = with_tests(&sample_test("", body), &[("s01.py", RIGHT)]);
    for number in 0..=1000 {
        folder.write(&format!("cases/sums/{number}.txt"), "3");
    }
    folder.grade("").exits(2).says(&["sums", "at most 1000"]);
}
