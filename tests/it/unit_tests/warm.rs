//! Tests that share one start of their framework must end as each would in a process of its own.
#![cfg(all(target_os = "linux", not(feature = "portable")))]

use super::{lacks_junit, lacks_pytest, with_tests};
use crate::harness::*;

/// Each test passes only if it is the first to run.
const PYTHON_TESTS: &str = r#"import random, unittest
from calc import visit

class TestVisits(unittest.TestCase):
    def check(self, number):
        self.assertEqual(visit(number), 1)
        self.assertEqual(random.randrange(1000), 864)

    def test_sample_1(self): self.check(1)
    def test_sample_2(self): self.check(2)
    def test_3(self): self.check(3)
    def test_4(self): self.check(4)
    def test_5(self): self.check(5)
    def test_6(self): self.check(6)
"#;

/// The first five are right, but keep something from one call to the next.
const PYTHON_CLASS: &[(&str, &str)] = &[
    (
        "s01.py",
        "seen = []\ndef visit(n):\n    seen.append(n)\n    return len(seen)\n",
    ),
    (
        "s02.py",
        "def visit(n):\n    with open('log', 'a') as log: log.write('x')\n    return len(open('log').read())\n",
    ),
    (
        "s03.py",
        "import os, tempfile\ndef visit(n):\n    os.mkdir(tempfile.gettempdir() + '/seen')\n    return 1\n",
    ),
    (
        "s04.py",
        "source = open(__file__)\ndef visit(n):\n    return source.read().count('sourc' + 'e =')\n",
    ),
    (
        "s05.py",
        "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor()\n\
                first = pool.submit(int, 0).result()\ndef visit(n):\n    return first + pool.submit(int, 1).result()\n",
    ),
    (
        "s06.py",
        "def visit(n):\n    print('é', n)\n    return n % 2\n",
    ),
    ("s07.py", "def visit(n):\n    return 1 // (n % 2)\n"),
    (
        "s08.py",
        "import os\ndef visit(n):\n    return os._exit(0) if n == 4 else 1\n",
    ),
    (
        "s09.py",
        "def visit(n):\n    return sum(range(10**10)) if n == 4 else 1\n",
    ),
    ("s10.py", "def visit(n):\n    return n\nprint(visit(7))\n"),
    ("s11.py", "def visits(n):\n    return 1\n"),
];

const PYTHON_VERDICTS: &str =
    "s01=AC s02=AC s03=AC s04=AC s05=AC s06=WA s07=RE s08=RE s09=TLE s10=WA s11=RE";

#[test]
fn a_batch_of_unittest_ends_as_its_tests_would_alone() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_tests(PYTHON_TESTS, PYTHON_CLASS);
    let (run, events) = folder.assert_same_without("warm", "--time-limit 0.5");
    run.has_verdicts(PYTHON_VERDICTS);
    assert!(!events.contains("warm-refuted"));
}

#[test]
fn a_batch_of_pytest_ends_as_its_tests_would_alone() {
    let tests = "import pytest\nfrom calc import visit\n\
                 @pytest.fixture(scope='module')\ndef calls(): return []\n\
                 @pytest.mark.parametrize('number', range(1, 6))\n\
                 def test_visit(number, calls):\n    calls.append(number)\n    assert visit(number) == len(calls)\n";
    let class = [0, 1, 5, 6].map(|index| PYTHON_CLASS[index]);
    let mut folder = with_tests(tests, &class);
    if lacks_pytest(&mut folder) {
        return;
    }
    let (run, _) = folder.assert_same_without("warm", "");
    run.has_marks("s01=100.0 s02=100.0 s06=60.0 s07=60.0");
}

#[test]
fn a_slow_test_in_a_batch_does_not_set_off_the_teachers_alarm() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let alarm = "import signal\ndef give_up(*_): raise AssertionError('too slow')\nsignal.signal(signal.SIGALRM, give_up)\n";
    let program = "import time\ndef visit(n):\n    time.sleep(0.6 if n == 5 else 0)\n    return int(n != 3)\n";
    let folder = with_tests(&format!("{alarm}{PYTHON_TESTS}"), &[("s01.py", program)]);
    let (run, _) = folder.assert_same_without("warm", "--time-limit 0.5");
    run.has_marks("s01=83.33");
}

#[test]
fn a_set_of_the_teachers_objects_is_not_forked() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let tests = format!("class Card: pass\n{PYTHON_TESTS}");
    let folder = with_tests(
        &tests,
        &[("s01.py", "def visit(n):\n    return len({n})\n")],
    )
    .tracing();
    folder.grade("").has_marks("s01=100.0");
    assert!(!folder.take_trace().contains("warm"));
}

#[test]
fn junit_tests_that_have_resources_run_alone() {
    if lacks_junit() {
        return;
    }
    let folder = TestFolder::new().tracing();
    folder.write("course/src/test/resources/sums.csv", "1\n2\n3\n4\n");
    folder.write(
        "course/src/test/java/CalcTest.java",
        "import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;\nclass CalcTest {\n  \
         @ParameterizedTest @CsvFileSource(resources = \"/sums.csv\")\n  void visits(int n) { assert Calc.visit(n) == 1; }\n}\n",
    );
    write_java_student(&folder, "s01", "return 1;");
    let command = "grade class --tests course/src/test/java --format json";
    folder.run(command).has_marks("s01=100.0");
    let events = folder.take_trace();
    assert!(!events.contains("warm") && !events.contains("warm-refuted"));
}

fn with_java_tests(imports: &str, annotation: &str) -> TestFolder {
    let mut tests = format!("{imports}\nimport java.io.*;\npublic class CalcTest {{\n");
    for number in 1..=5 {
        tests += &format!(
            "  {annotation} public void visit{number}() {{\n    assertEquals(1, Calc.visit({number}));\n    \
             System.setOut(new PrintStream(new ByteArrayOutputStream()));\n  }}\n"
        );
    }
    let folder = TestFolder::new();
    folder.write("cases/CalcTest.java", tests + "}\n");
    folder.write("cases/fleetgrade.toml", "tests = \"CalcTest.java\"\n");
    folder
}

fn write_java_student(folder: &TestFolder, id: &str, body: &str) {
    let source =
        format!("class Calc {{ static int seen; static int visit(int n) {{ {body} }} }}\n");
    folder.write(&format!("class/{id}/Calc.java"), source);
}

#[test]
fn junit_tests_in_one_jvm_end_as_they_would_alone() {
    if lacks_junit() {
        return;
    }
    let junit_4 = "import static org.junit.Assert.*; import org.junit.Test;";
    let junit_5 =
        "import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.Test;";
    for imports in [junit_4, junit_5] {
        let folder = with_java_tests(imports, "@Test");
        write_java_student(&folder, "s01", "return ++seen;");
        write_java_student(
            &folder,
            "s02",
            "System.out.println(n); return n == 5 ? 1 / seen : n % 2;",
        );
        if imports == junit_4 {
            write_java_student(&folder, "s03", "if (n == 2) System.exit(0); return 1;");
            write_java_student(
                &folder,
                "s04",
                "return System.setProperty(\"seen\", \"\") == null ? 1 : 2;",
            );
        }
        let (run, events) = folder.assert_same_without("warm", "");
        assert_eq!(
            run.verdict_grid()[..2],
            [["AC"; 5], ["AC", "WA", "AC", "WA", "RE"]]
        );
        assert!(!events.contains("warm-refuted"));
    }
}

#[test]
fn junit_tests_with_a_timeout_of_their_own_run_alone() {
    if lacks_junit() {
        return;
    }
    let imports = "import static org.junit.Assert.*; import org.junit.Test;";
    let folder = with_java_tests(imports, "@Test(timeout = 9000)").tracing();
    write_java_student(&folder, "s01", "return 1;");
    folder.grade("").has_marks("s01=100.0");
    assert!(!folder.take_trace().contains("warm"));
}
