//! Tests that are written for pytest.

use super::{RIGHT, lacks_pytest, verdicts_by_name, with_tests};
use crate::harness::*;

const TESTS: &str = r#"import pytest
from calc import add, half

def test_sample_list(start):
    assert [add(start, n) for n in range(40)] == list(range(1, 41))

@pytest.mark.parametrize("x, y", [(2, 1), (9, 4.5)])
def test_half(x, y):
    assert half(x) == pytest.approx(y)

class TestQuiet:
    def test_prints_nothing(self, capsys, monkeypatch):
        monkeypatch.setattr("calc.half", None)
        assert add(0, 0) == 0
        assert capsys.readouterr().out == ""

    def test_refuses_text(self):
        with pytest.raises(Exception):
            half("a")

@pytest.mark.xfail
def test_later(): assert False

def test_unfinished():
    pytest.skip()
"#;
const CONFTEST: &str = "import pytest\n\n@pytest.fixture\ndef start():\n    return 1\n";

#[test]
fn one_test_costs_one_test() {
    let loops = edited(
        RIGHT,
        "    return x",
        "    while x == 9: pass\n    return x",
    );
    let exits = edited(
        RIGHT,
        "    return x",
        "    if x == 9: raise SystemExit(0)\n    return x",
    );
    let skips = edited(
        RIGHT,
        "    return x",
        "    if x == 9: __import__('pytest').xfail()\n    return x",
    );
    let mut folder = with_tests(
        TESTS,
        &[
            ("s01.py", RIGHT),
            ("s02.py", &loops),
            ("s03.py", &exits),
            ("s04.py", &skips),
            ("s05.py", "def add(a, b):\n    return a + b\n"),
        ],
    );
    if lacks_pytest(&mut folder) {
        return;
    }
    folder.write("cases/conftest.py", CONFTEST);

    let run = folder
        .run("grade class --tests cases/test_calc.py --time-limit 1 --format json --out results")
        .has_verdicts("s01=AC s02=TLE s03=RE s04=WA s05=RE")
        .has_marks("s01=100.0 s02=80.0 s03=80.0 s04=80.0 s05=20.0")
        .says(&["are no cases: test_calc/test_later, test_calc/test_unfinished"]);
    let expected = [
        "test_calc/TestQuiet/test_prints_nothing=AC",
        "test_calc/TestQuiet/test_refuses_text=AC",
        "test_calc/test_half/1=AC",
        "test_calc/test_half/2=TLE",
        "test_calc/test_sample_list=AC",
    ];
    assert_eq!(verdicts_by_name(&run, "s02"), expected);
    assert_contains(&folder.read("results/feedback/s02.txt"), "while x == 9");
    assert_contains(&folder.read("results/feedback/s05.txt"), "found no `half`");
}

#[test]
fn a_public_test_shows_the_whole_message() {
    let wrong = edited(RIGHT, "a + b", "a + b + (b == 39)");
    let mut folder = with_tests(TESTS, &[("s01.py", &wrong)]);
    if lacks_pytest(&mut folder) {
        return;
    }
    folder.write("cases/conftest.py", CONFTEST);
    folder.grade("--out results").has_marks("s01=80.0");
    let feedback = folder.read("results/feedback/s01.txt");
    assert_contains(&feedback, "At index 39 diff: 41 != 40");
    assert_omits(&feedback, "truncated");
}

#[test]
fn gradescopes_decorators_give_weights_visibility_and_partial_credit() {
    let tests = r#"import unittest
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files
import calc

class Tests(unittest.TestCase):
    @weight(0)
    def test_files(self): self.assertEqual(check_submitted_files(["calc.py"]), [])

    @weight(5)
    @visibility("visible")
    def test_add(self): self.assertEqual(calc.add(1, 2), 3)

    @visibility("hidden")
    def test_sample(self): self.assertEqual(calc.add(0, 0), 0)

    @partial_credit(4)
    def test_half(self, set_score=None): set_score(calc.half(8))

    @leaderboard("speed")
    def test_speed(self, set_leaderboard_value=None): pass
"#;
    let mut folder = with_tests(
        tests,
        &[
            ("s01.py", RIGHT),
            ("s02.py", &RIGHT.replace("+", "-").replace("/ 2", "/ 8")),
        ],
    );
    if lacks_pytest(&mut folder) {
        return;
    }
    let run = folder
        .grade("")
        .has_verdicts("s01=AC s02=WA")
        .has_marks("s01=100.0 s02=20.0");
    let results = run.json();
    let public_cases = results["cases"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| case["public"] == true);
    assert_eq!(
        Vec::from_iter(public_cases.map(|case| as_text(&case["name"]))),
        ["test_calc/Tests/test_add"]
    );

    folder.append("cases/fleetgrade.toml", "[weights]\n\"*/test_add\" = 0\n");
    folder.grade("").has_marks("s01=100.0 s02=40.0");
}

#[test]
fn parameters_that_come_from_the_code_under_test_need_a_solution() {
    let tests = "import pytest, calc\n\n@pytest.mark.parametrize('n', calc.SIZES)\ndef test_size(n):\n    assert n > 0\n";
    let mut folder = with_tests(tests, &[("s01.py", "SIZES = [1]\n")]);
    if lacks_pytest(&mut folder) {
        return;
    }
    folder
        .grade("")
        .exits(2)
        .says(&["test_calc.py cannot be listed", "name a `solution`"]);

    folder.write("cases/answer.py", "SIZES = [1, 2]\n");
    folder.append("cases/fleetgrade.toml", "solution = \"answer.py\"\n");
    folder.grade("").has_marks("s01=50.0");
}

#[test]
fn a_missing_framework_is_named_once_with_its_command() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut folder = with_tests(
        "from calc import add\ndef test_add(): assert add(1, 1) == 2\n",
        &[("s01.py", RIGHT), ("s02.py", RIGHT)],
    );
    folder.shell("python3 -m venv --without-pip bare");
    let path = format!(
        "{}:{}",
        folder.path("bare/bin").display(),
        std::env::var("PATH").unwrap()
    );
    folder.environment.push(("PATH", path));

    let run = folder.grade("--out results").exits(2);
    assert_eq!(
        run.stderr.matches("python3 -m pip install pytest").count(),
        1,
        "{run:?}"
    );
    assert!(!folder.path("results/results.json").exists());
}

#[test]
fn a_missing_function_fails_a_test_however_it_gets_there() {
    let tests = "import pytest\nfrom calc import add, half\n\n\
        @pytest.mark.parametrize('function', [add, half])\n\
        def test_given(function): assert callable(function)\n\n\
        @pytest.fixture\ndef tool(): return half\n\
        def test_fixture(tool): assert tool is not None\n\n\
        def exists(): return callable(half)\n\
        def test_helper(): assert exists()\n\n\
        class TestOwn:\n    def setup_method(self): self.tool = half\n    \
        def test_own(self): assert callable(self.tool)\n";
    let mut folder = with_tests(
        tests,
        &[
            ("s01.py", "def add(a, b): return a + b\n"),
            ("s02.py", RIGHT),
        ],
    );
    if lacks_pytest(&mut folder) {
        return;
    }
    folder.grade("").has_marks("s01=20.0 s02=100.0");
}

#[test]
fn a_test_that_could_run_for_nobody_is_an_error() {
    let mut folder = with_tests("", &[("s01.py", RIGHT)]);
    if lacks_pytest(&mut folder) {
        return;
    }
    for (test, complaint) in [
        ("def test_a(mocker): pass", "needs a fixture `mocker`"),
        (
            "@pytest.mark.parametrize('x', [])\ndef test_a(x): pass",
            "has no parameters",
        ),
    ] {
        folder.write(
            "cases/test_calc.py",
            format!("import pytest, calc\n{test}\n"),
        );
        folder.grade("").exits(2).says(&[complaint]);
    }
}
