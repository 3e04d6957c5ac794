//! Unit tests with the rest of fleetgrade: feedback, kits, labs, regrades, mutants and the page.

use super::{RIGHT, UNITTEST_FILE, lacks_junit, with_tests};
use crate::browser::Browser;
use crate::harness::*;
use crate::manual::run_commands_in_page;

#[test]
fn the_page_on_unit_tests_can_be_followed() {
    if lacks_tools(&["python3"]) {
        return;
    }
    assert_contains(&run_commands_in_page("docs/unit-tests.md"), "mutants");
}

#[test]
fn the_example_works_in_every_language() {
    if lacks_junit() || lacks_tools(&["g++", "python3"]) {
        return;
    }
    for language in ["c", "cpp", "rust", "python", "java"] {
        let folder = TestFolder::new();
        folder
            .run(&format!("new week --kind tests --language {language}"))
            .exits(0);
        folder
            .run("grade week/wrong --problem week --format json")
            .has_marks("skips-last-number=66.67 starts-from-zero=66.67");
    }
}

#[test]
fn nothing_of_a_hidden_test_reaches_the_feedback_or_a_kit() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let prying = "def add(a, b):\n    raise ValueError(open('test_calc.py').read())\n\ndef half(x):\n    raise ValueError(x)\n";
    let folder = with_tests(UNITTEST_FILE, &[("s01.py", prying), ("s02.py", RIGHT)]);
    folder.append(
        "cases/fleetgrade.toml",
        "[cases.\"*odd\"]\nhint = \"Keep the fraction.\"\n",
    );

    folder
        .grade("--out results")
        .has_marks("s01=0.0 s02=100.0")
        .says(&["[tampering]", "s01.py:2"]);
    let feedback = folder.read("results/feedback/s01.txt");
    for phrase in [
        "Halves an odd number.",
        "Keep the fraction.",
        "from calc import add",
        "s01.py:2",
    ] {
        assert_contains(&feedback, phrase);
    }
    assert_omits(&feedback, "4711");

    folder.run("kit --cases cases --out kit").exits(0);
    let copy = folder.read("kit/given/test_calc.py") + &folder.read("kit/fleetgrade.toml");
    assert_omits(&copy, "4711");
    assert_omits(&copy, "odd");
    folder
        .run("diff class/s02.py --cases kit")
        .exits(0)
        .says(&["1 of 1 case"]);

    folder.grade("--out results --reveal");
    assert_contains(&folder.read("results/feedback/s01.txt"), "ValueError: 4711");
}

#[test]
fn a_regrade_runs_nothing_until_a_test_changes_and_keeps_the_overrides() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_tests(UNITTEST_FILE, &[("s01.py", RIGHT), ("s02.py", "")]).tracing();
    folder.write("marks.csv", "id,score\ns02,30\n");
    folder
        .grade("--out results --overrides marks.csv")
        .has_marks("s01=100.0 s02=30.0");
    folder.take_trace();

    folder.append("cases/fleetgrade.toml", "[cases.\"*sample\"]\nweight = 3\n");
    folder
        .grade("--out results")
        .has_marks("s01=100.0 s02=30.0");
    assert!(!folder.take_trace().contains("run"));

    folder.edit("cases/test_calc.py", "= 4711", "= 4712");
    folder.grade("--out results").has_marks("s01=75.0 s02=30.0");
}

#[test]
fn a_lab_has_a_problem_with_tests_beside_one_with_outputs() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write(
        "lab/fleetgrade.toml",
        "compare = \"tokens\"\n[[problems]]\nname = \"ex1\"\n[[problems]]\nname = \"ex2\"\n",
    );
    folder.write("lab/ex1/fleetgrade.toml", "tests = \"test_calc.py\"\n");
    folder.write("lab/ex1/test_calc.py", UNITTEST_FILE);
    folder.write("lab/ex2/sample.in", "");
    folder.write("lab/ex2/sample.out", "ok\n");
    folder.write_class(&[
        ("s01/calc.py", RIGHT),
        ("s01/ex2.py", "print('ok')\n"),
        ("s02/ex1.ipynb", &notebook(&[RIGHT])),
        ("s03/ex2.py", "print('ok')\n"),
    ]);
    folder
        .run("grade class --problem lab --format json")
        .has_marks("s01=100.0 s02=50.0 s03=50.0");
    folder.run("kit --problem lab --out kit").exits(0);
    folder.run("diff class/s01 --cases kit").exits(0);
}

#[test]
fn mutants_show_what_the_tests_miss() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_tests(UNITTEST_FILE, &[]);
    folder.write(
        "cases/calc.py",
        edited(
            RIGHT,
            "    return x",
            "    if x < 0:\n        return 0\n    return x",
        ),
    );
    folder.append("cases/fleetgrade.toml", "solution = \"calc.py\"\n");
    let audit = folder.run("audit cases --mutants --format json").json();
    let survivors = audit["mutants"]["survivors"].as_array().unwrap();
    assert!(
        survivors
            .iter()
            .any(|mutant| mutant["source"] == "if x < 0:"),
        "{audit}"
    );
    assert!(
        survivors
            .iter()
            .all(|mutant| mutant["source"] != "return a + b"),
        "{audit}"
    );
}

#[test]
fn the_report_shows_a_test_and_what_it_said() {
    if lacks_tools(&["python3", "chromium", "chromedriver"]) {
        return;
    }
    let folder = with_tests(
        UNITTEST_FILE,
        &[("s01.py", &edited(RIGHT, "a + b", "'<b>x'"))],
    );
    folder.grade("--out results").has_marks("s01=50.0");
    let browser = Browser::open(&folder, "results/report.html#student=s01");
    let panes = browser.texts(".case .panes");
    assert_contains(&panes, "def test_sample(self)");
    assert_contains(&panes, "AssertionError: '<b>x' != 3");
}
