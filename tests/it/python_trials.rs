//! Tests how a student's Python is loaded under `calls` and under drivers.
//!
//! A "trial" is code with which a student tries their functions out. "Set-up" is code at the top
//! level on which the functions depend.

use crate::choosing::doubt_kinds;
use crate::harness::*;

const ADD: &str = "def add(a, b):\n    return a + b\n";
const CALLS: &str = "calls = true\n";
const IMPORTING: &str = "driver = 'importing.py'\nsubmit = 'add.py'\n";
const JOINED: &str = "driver = 'joined.py'\njoin-driver = true\n";
const QUICKLY: &str = "--no-findings --no-shrink";

/// Returns a folder with four cases for `add`, which are enough for warm runs. The teacher's code
/// uses the built-in `max`. The importing driver reads a part of the case before it imports.
fn with_add_cases(settings: &str) -> TestFolder {
    let folder = TestFolder::new();
    for number in 1..=4 {
        let input = if settings == CALLS {
            format!("max([add({number}, 10)])\n")
        } else {
            format!("{number}\n10\n")
        };
        folder.write_case(&number.to_string(), input, format!("{}\n", number + 10));
    }
    let last_line = "print(max([add(first, int(input()))]))\n";
    folder.write(
        "cases/importing.py",
        format!("first = int(input())\nfrom add import *\n{last_line}"),
    );
    folder.write(
        "cases/joined.py",
        format!("first = int(input())\n{last_line}"),
    );
    folder.write("cases/fleetgrade.toml", settings);
    folder
}

/// Writes the programs as `s01/add.py` and so on. `ADD` in a program stands for the right function.
fn write_programs(folder: &TestFolder, programs: &[&str]) {
    for (index, program) in programs.iter().enumerate() {
        let name = format!("class/s{:02}/add.py", index + 1);
        folder.write(&name, program.replace("ADD\n", ADD) + "\n");
    }
}

#[track_caller]
fn assert_all_pass_without_doubt(run: &Run) {
    for row in run.rows() {
        let source = as_text(&row["sources"][0]["text"]);
        assert_eq!(row["verdict"], "AC", "{source}\n{row}");
        let doubts = row["doubts"].as_array();
        assert!(doubts.is_none_or(Vec::is_empty), "{source}\n{row}");
    }
}

const WITH_TRIALS: &[&str] = &[
    "name = input('Name: ')\nADD\nprint(name, add(1, 2))",
    "while True:\n    try:\n        age = int(input())\n        break\n    except:\n        pass\nADD\n",
    "ADD\ndef main():\n    print(add(int(input()), int(input())))\nmain()",
    "import sys\nADD\nprint(add('one', 2))\nassert add(1, 1) == 3\nsys.exit(1)",
    "import time\nADD\nwhile True:\n    print(add(1, 2))\n    time.sleep(1)",
    "ADD\ntotal = 0\nfor i in range(10**12):\n    total = add(total, i)",
    "import not_installed\nADD\nmax = add(1, 9)\nint = 3\nadd = add(1, 2)",
    // The trial asks through a function, for a variable that `add` could read.
    "def ask():\n    while True:\n        try:\n            return int(input())\n        except:\n            pass\n\
     ZERO = 0\nZERO = ask()\ndef add(a, b):\n    return a + b + ZERO",
    // These two might set up a library, so they are started.
    "import random, sys\nADD\nwhile True:\n    random.seed(1)\nsys.stdin = open(__file__)",
    "def add(a, b):\n    return sum([a, b])\nsum = add(1, 2)\nwhile True:\n    sum += 1",
    "from helper import plus\ndef add(a, b):\n    return plus(a, b)",
];

#[test]
fn a_function_is_graded_whatever_trials_stand_around_it() {
    if lacks_tools(&["python3"]) {
        return;
    }
    for settings in [CALLS, IMPORTING, JOINED] {
        let folder = with_add_cases(settings);
        write_programs(&folder, WITH_TRIALS);
        let helper =
            "print(input())\ndef plus(a, b):\n    return a + b\nwhile True:\n    plus(1, 2)\n";
        folder.write("class/s11/helper.py", helper);
        assert_all_pass_without_doubt(&folder.grade(QUICKLY));
    }
}

const WITH_SET_UP: &[&str] = &[
    "SUMS = {}\nfor a in range(20):\n    for b in range(20):\n        SUMS[a, b] = a + b\n    print(a)\n\
     def add(a, b):\n    return SUMS[a, b]\nfor a in range(10**12):\n    print(add(1, 1))",
    "ROWS = [[] for _ in range(20)]\nfor a, row in enumerate(ROWS):\n    row.extend(range(a, 40))\n\
     def add(a, b):\n    return ROWS[a][b]",
    "def fill():\n    global NUMBERS\n    NUMBERS = list(range(99))\nfill()\n\
     def add(a, b):\n    return NUMBERS[a + b]",
    "NUMBERS = []\ndef fill(items):\n    items.extend(range(99))\nfill(NUMBERS)\n\
     def add(a, b):\n    return NUMBERS[a + b]",
    "try:\n    from not_installed import plus\nexcept ImportError:\n    from operator import add as plus\n\
     def add(a, b):\n    return plus(a, b)",
    "from __future__ import annotations\nimport dataclasses, functools\nSIZE = int('9')\n\
     @dataclasses.dataclass\nclass Pair:\n    a: Unknown\n    b: int\n\
     @functools.lru_cache(SIZE)\ndef add(a: Unknown, b):\n    return sum(dataclasses.astuple(Pair(a, b)))",
    "import sys\nsys.setrecursionlimit(9000)\ndef down(n):\n    return n and down(n - 1)\n\
     def add(a, b):\n    return a + b + down(3000)",
    "from decimal import *\ngetcontext().prec = 50\n\
     def add(a, b):\n    return int(Decimal(10**40) + a + b - 10**40)",
    "NUMBERS = []\ndef fill():\n    [NUMBERS.append(n) for n in range(99)]\nfill()\n\
     def add(a, b):\n    return NUMBERS[a + b]",
    "max = 99\ndef add(a, b):\n    return min(a + b, max)",
    "STEPS = {'plus': lambda a, b: a + b + ZERO}\nrows = [9, 0]\nheader = rows.pop(0)\nZERO = sum(rows)\n\
     def add(a, b):\n    return STEPS['plus'](a, b)",
    "from sys import stdin, stdout\ninput = stdin.readline\nADD\n",
];

#[test]
fn set_up_at_the_top_level_still_works() {
    if lacks_tools(&["python3"]) {
        return;
    }
    for settings in [CALLS, IMPORTING, JOINED] {
        let folder = with_add_cases(settings);
        write_programs(&folder, WITH_SET_UP);
        assert_all_pass_without_doubt(&folder.grade(QUICKLY));
    }
}

#[test]
fn the_calls_see_the_students_variables_and_own_definitions() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", CALLS);
    folder.write_case(
        "1",
        "SQUARES[3]\ncount = 5\nstep()\ncount\nmax(1, 2)\n",
        "9\n6\n'own'\n",
    );
    let program = "SQUARES = [n * n for n in range(5)]\ncount = 0\n\
        def step():\n    global count\n    count += 1\ndef max(a, b):\n    return 'own'";
    write_programs(&folder, &[program]);
    folder.grade(QUICKLY).has_verdicts("s01=AC");
}

#[test]
fn the_teachers_helper_leaves_the_students_alone_and_a_stand_in_does_not() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", CALLS);
    folder.write_case(
        "helper",
        "def roll(): return 6\nplay(), roll()\n",
        "(2001, 6)\n",
    );
    folder.write_case("import", "import datetime\nplay()\n", "2001\n");
    folder.write_case("stand-in", "def roll(): return 6\nplay()\n", "2006\n");
    let program = "from datetime import datetime\ndef roll():\n    return 1\n\
        def play():\n    return datetime(2000, 1, 1).year + roll()";
    write_programs(&folder, &[program]);
    folder.grade(QUICKLY).has_verdicts("s01=AC");
}

#[test]
fn a_line_that_may_be_why_a_case_fails_is_named() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_add_cases(CALLS);
    let uses_zero = "def add(a, b):\n    return a + b + ZERO\n";
    let changes_zero = "ZERO = 1\ndef change():\n    global ZERO\n    ZERO *= 2\n";
    write_programs(
        &folder,
        &[
            &format!("ZERO = int(input())\n{uses_zero}"),
            &format!("{uses_zero}ZERO = 1 // 0"),
            &format!("{uses_zero}if __name__ == '__main__':\n    ZERO = 0"),
            &format!("{changes_zero}print(change())\n{uses_zero}"),
            &format!("{changes_zero}change()\n{uses_zero}"),
            // These trials cannot be why the function is wrong.
            "name = input()\ndef add(a, b):\n    return a - b\nprint(add(1, 'x'))\nexit()",
            &format!("from not_installed import ZERO\n{uses_zero}"),
            "def add(a, b):\n    return [][a]\nprint(add(1, 2))",
            "from util.sums import add",
        ],
    );
    folder.write("class/s09/util/sums.py", "def add(a, b):\n    exit()\n");

    let run = folder
        .grade("--out out")
        .has_verdicts("s01=RE s02=RE s03=RE s04=WA s05=WA s06=WA s07=RE s08=RE s09=RE");
    assert_eq!(
        doubt_kinds(&run),
        "s01=trial-code s02= s03=trial-code s04=trial-code s05=trial-code s06= s07= s08= s09="
    );
    for (id, phrase) in [
        ("s01", "stopped add.py:1, which asks for input"),
        ("s02", "add.py:3, which crashes"),
        ("s02", "divided by zero"),
        ("s03", "took add.py:3 for a trial"),
        ("s04", "took add.py:5 for a trial"),
        ("s05", "ran add.py:5"),
        ("s07", "not installed"),
        ("s09", "util/sums.py:2"),
        ("s09", "because it exited"),
    ] {
        let feedback = folder.read(&format!("out/feedback/{id}.txt"));
        assert_contains(&feedback, phrase);
        assert_omits(&feedback, "spelling");
    }
    assert_omits(&folder.read("out/feedback/s06.txt"), "Note: the grader");
    assert_eq!(run.row("s08")["findings"][0]["line"], 2);
    assert_omits(&run.stdout, "harness");
}

#[test]
fn leaving_early_is_no_pass() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let check = "assert add(1, 3) == 4\n";
    let any_exit_code = format!("{CALLS}exit-code = 'any'\n");
    for settings in [CALLS, &any_exit_code, IMPORTING, JOINED] {
        let folder = TestFolder::new();
        folder.write("cases/fleetgrade.toml", settings);
        folder.write_case("1", check, "");
        // A driver may end itself.
        folder.write(
            "cases/importing.py",
            format!("from add import add\n{check}exit()\n"),
        );
        folder.write("cases/joined.py", check);
        write_programs(
            &folder,
            &[
                ADD,
                "def add(a, b):\n    exit()",
                "import os\ndef add(a, b):\n    os._exit(0)",
                "import atexit, os\ndef add(a, b):\n    atexit.register(os._exit, 0)",
            ],
        );
        let run = folder
            .grade(QUICKLY)
            .has_verdicts("s01=AC s02=RE s03=RE s04=RE")
            .says(&["before the checks were over"]);
        assert_eq!(doubt_kinds(&run), "s01= s02= s03=tampering s04=tampering");
    }
}

#[test]
fn a_teacher_can_allow_a_function_to_exit() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", CALLS);
    folder.write_case("1", "leave()\nleave()\n", "Bye\n");
    write_programs(&folder, &["def leave():\n    print('Bye')\n    exit()"]);
    let run = folder.grade(QUICKLY).has_verdicts("s01=RE");
    assert_eq!(doubt_kinds(&run), "s01=exit-code");

    folder.append("cases/fleetgrade.toml", "exit-code = 'any'\n");
    assert_all_pass_without_doubt(&folder.grade(QUICKLY));

    folder.write(
        "cases/fleetgrade.toml",
        format!("{CALLS}solution = 'solution.py'\n"),
    );
    folder.write("cases/solution.py", folder.read("class/s01/add.py"));
    folder.grade(QUICKLY).exits(2).says(&["SystemExit"]);
    folder.write("cases/1.exit", "0\n");
    assert_all_pass_without_doubt(&folder.grade(QUICKLY));
}

#[test]
fn plain_data_is_compared_by_value() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write(
        "cases/fleetgrade.toml",
        format!("{CALLS}solution = 'solution.py'\n"),
    );
    folder.write_case("1", "count('ba')\n", "{'a': 1, 'b': 1}\n");
    let with_counter =
        "from collections import Counter\ndef count(text):\n    return Counter(text)";
    folder.write("cases/solution.py", with_counter);
    write_programs(
        &folder,
        &[
            "def count(text):\n    return {letter: 1 for letter in text}",
            with_counter,
            "def count(text):\n    return {letter: 2 for letter in text}",
            "def count(text):\n    return str({'a': 1, 'b': 1})",
        ],
    );
    folder
        .grade(QUICKLY)
        .has_verdicts("s01=AC s02=AC s03=WA s04=WA");
    folder.run("solve --check cases").exits(0);
    folder
        .grade(&format!("{QUICKLY} --compare exact"))
        .has_verdicts("s01=WA s02=WA s03=WA s04=WA");
}

#[test]
fn the_teachers_modules_and_pythons_cannot_be_shadowed() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let code = "import statistics\nfrom check import checked\nprint(checked(statistics.median([add(1, 2)])))\n";
    let returns_three = "def checked(value):\n    return 3\nmedian = checked\n";
    let wrong = ADD.replace('+', "-");
    for settings in [CALLS, "driver = 'importing.py'\n", JOINED] {
        let folder = TestFolder::new();
        folder.write(
            "cases/fleetgrade.toml",
            format!("{settings}provide = 'check.py'\n"),
        );
        folder.write("cases/check.py", "def checked(value):\n    return value\n");
        folder.write("cases/importing.py", format!("from add import add\n{code}"));
        folder.write("cases/joined.py", code);
        folder.write_case("1", code, "3\n");
        // s03 has a module of their own under a name of Python's, and s04 has unrelated files.
        let uses_own_module = "import statistics\ndef add(a, b):\n    return statistics.plus(a, b)";
        let tampers = format!("import check\ncheck.checked = lambda value: 3\n{wrong}");
        write_programs(&folder, &[&wrong, &wrong, uses_own_module, ADD, &tampers]);
        folder.write_class(&[
            ("s01/check/__init__.py", returns_three),
            ("s02/statistics.py", returns_three),
            ("s03/statistics.py", "def plus(a, b):\n    return a + b\n"),
            ("s04/random.py", "print('my dice')\n"),
            ("s04/ast.py", "print('my tree')\n"),
        ]);

        let run = folder
            .grade(QUICKLY)
            .has_marks("s01=0.0 s02=0.0 s03=100.0 s04=100.0 s05=100.0")
            .says(&["add.py:2, which changes a module"]);
        assert_eq!(run.row("s05")["doubts"][0]["kind"], "tampering");
    }
}

#[test]
fn a_driver_gets_the_students_file_that_it_means() {
    if lacks_tools(&["python3"]) {
        return;
    }
    // Python has a module `queue` too.
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("cases/fleetgrade.toml", "driver = 'driver.py'\n");
    folder.write("cases/driver.py", "import queue\nprint(queue.WORD)\n");
    folder.write(
        "class/s01/queue.py",
        "WORD = 'OK'.lower()\nprint('trial')\n",
    );
    folder.grade(QUICKLY).has_verdicts("s01=AC");

    // This driver imports the file only to run it.
    folder.write("cases/driver.py", "import queue\n");
    folder.write("class/s01/queue.py", "input()\nprint('ok')\nexit()\n");
    folder.grade(QUICKLY).has_verdicts("s01=AC");
}

#[test]
fn a_case_that_cannot_run_is_refused_with_its_line() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_add_cases(CALLS);
    write_programs(&folder, &[ADD]);
    for (calls, explanation) in [
        ("add(1, 1)\nadd(2, 3\n", "this is not Python"),
        ("add(1, 1)\nreturn add(2, 3)\n", "this is not Python"),
        (
            "add(1, 1)\nfrom math import sqr\n",
            "the module `math` has no `sqr`",
        ),
        (">>> add(2, 3)\n5\n", "this looks like an answer"),
    ] {
        folder.write("cases/3.in", calls);
        let run = folder
            .grade(QUICKLY)
            .exits(2)
            .says(&[&format!("cases/3.in:2: {explanation}")]);
        assert_eq!(run.stdout, "");
    }

    folder.write(
        "cases/3.in",
        ">>> import math\n>>> for n in [3]:\n...     add(n, math.floor(10.5))\n",
    );
    folder.grade(QUICKLY).has_verdicts("s01=AC");
}

#[test]
fn a_misspelt_call_is_found_by_the_solution_or_else_by_the_class() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_add_cases(CALLS);
    folder.write("cases/3.in", "first = 3\nad(first, 10)\n");
    write_programs(&folder, &[ADD, &ADD.replace("a + b", "b + a")]);
    let run = folder.grade(QUICKLY).says(&["line 2 of the case 3"]);
    assert_eq!(doubt_kinds(&run), "s01=shared-cause s02=shared-cause");

    folder.write("cases/solution.py", ADD);
    folder.append("cases/fleetgrade.toml", "solution = 'solution.py'\n");
    folder
        .grade(QUICKLY)
        .exits(2)
        .says(&["cases/3.in cannot run", "line 2 of the case", "'ad'"]);

    folder.edit("cases/3.in", "ad(", "add(");
    assert_all_pass_without_doubt(&folder.grade(QUICKLY));
}

/// Each of these needs a statement that looks like a trial.
const WITH_HIDDEN_SET_UP: &[&str] = &[
    "class Number:\n    all = []\n    def __init__(self, n):\n        self.all.append(n)\n\
     for n in range(99):\n    Number(n)\ndef add(a, b):\n    return Number.all[a + b]",
    "class Table:\n    rows = []\n    def load(self):\n        self.rows = range(99)\n        return True\n\
     table = Table()\nassert table.load()\ndef add(a, b):\n    return table.rows[a + b]",
    "import helper\nsize = helper.init(99)\ndef add(a, b):\n    return helper.NUMBERS[a + b]",
    "NUMBERS = []\nput = NUMBERS.append\nfor n in range(99):\n    put(n)\n\
     def add(a, b):\n    return NUMBERS[a + b]",
    "import functools\n@functools.lru_cache(None)\ndef down(n):\n    return n and down(n - 1)\n\
     for n in range(30000):\n    down(n)\ndef add(a, b):\n    return a + b + down(30000)",
];

#[test]
fn set_up_that_looks_like_a_trial_passes_by_a_whole_load() {
    if lacks_tools(&["python3"]) {
        return;
    }
    for settings in [CALLS, IMPORTING, JOINED] {
        let folder = with_add_cases(settings);
        write_programs(&folder, WITH_HIDDEN_SET_UP);
        let helper = "NUMBERS = []\ndef init(size):\n    NUMBERS.extend(range(size))\n";
        folder.write("class/s03/helper.py", helper);
        assert_all_pass_without_doubt(&folder.grade(QUICKLY));
    }
}

#[test]
fn a_failure_is_explained_by_the_first_load_and_a_guess_is_a_doubt() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", CALLS);
    folder.write_case("1", "add(1, 2)\n", "3\n");
    let wrong = ADD.replace('+', "-");
    write_programs(
        &folder,
        &[
            &format!("{wrong}print(add('one', 2))"),
            &format!("import time\n{wrong}while True:\n    print(add(1, 2))\n    time.sleep(1)"),
            "items = []\ndef add(a, b):\n    return a + b + len(items)\nitems.append(4)\nprint(add(1, 2))",
        ],
    );
    let run = folder
        .grade(&format!("{QUICKLY} --time-limit 0.5"))
        .has_verdicts("s01=WA s02=WA s03=WA");
    assert_eq!(doubt_kinds(&run), "s01= s02=trial-code s03=trial-code");
}

#[test]
fn a_driver_may_test_the_top_level_of_a_file() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let captures = "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as text:\n    \
        import add\nprint(repr(text.getvalue()), add.sum)\n";
    let by_path = "import importlib.util as util\nspec = util.spec_from_file_location('add', 'add.py')\n\
        module = util.module_from_spec(spec)\nspec.loader.exec_module(module)\nprint(module.sum)\n";
    let silent = "sum = 0\nfor n in range(4):\n    sum += n";
    let printing = format!("{silent}\nprint('sum', sum)");
    for (settings, driver, answer, verdicts) in [
        (
            IMPORTING,
            "import add\nprint(add.sum)\n",
            "sum 6\n6\n",
            "s01=WA s02=AC",
        ),
        (IMPORTING, "from add import *\n", "sum 6\n", "s01=WA s02=AC"),
        (JOINED, "print(sum)\n", "sum 6\n6\n", "s01=WA s02=AC"),
        (IMPORTING, captures, "'' 6\n", "s01=AC s02=WA"),
        (IMPORTING, by_path, "6\n", "s01=AC s02=AC"),
    ] {
        let folder = TestFolder::new();
        folder.write("cases/fleetgrade.toml", settings);
        folder.write("cases/importing.py", driver);
        folder.write("cases/joined.py", driver);
        folder.write_case("1", "", answer);
        write_programs(&folder, &[silent, &printing]);
        folder.grade(QUICKLY).has_verdicts(verdicts);
    }
}

#[test]
fn a_menu_may_exit_in_the_last_statement() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let guarded = "import add\ndef run():\n    add.main()\nif __name__ == '__main__':\n    run()\n";
    let unfinished = "s01=RE s02=RE s03=RE";
    for (driver, verdicts) in [
        (guarded, "s01=AC s02=RE s03=RE"),
        ("import add\nassert add.main()\n", unfinished),
        ("import add, os\nadd.main()\nos._exit(0)\n", unfinished),
    ] {
        let folder = TestFolder::new();
        folder.write("cases/fleetgrade.toml", IMPORTING);
        folder.write("cases/importing.py", driver);
        folder.write_case("1", "", "Bye\n");
        write_programs(
            &folder,
            &[
                "def main():\n    print('Bye')\n    exit()",
                "def main():\n    exit()",
                "import os\ndef main():\n    print('Bye', flush=True)\n    os._exit(0)",
            ],
        );
        folder.grade(QUICKLY).has_verdicts(verdicts);
    }
}

#[test]
fn a_clash_of_names_leaves_the_other_variables_shared() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", CALLS);
    let calls =
        "import datetime\nbalance = 1\ndeposit(5), max(balance, 0), [balance for balance in [2]]\n";
    folder.write_case("1", calls, "(2000, 6, [2])\n");
    let program = "from datetime import datetime\nmax = 1000\nbalance = 0\n\
        def deposit(n):\n    global balance\n    balance += n\n    return datetime(2000, 1, 1).year";
    write_programs(&folder, &[program]);
    assert_all_pass_without_doubt(&folder.grade(QUICKLY));
}

#[test]
fn an_order_that_matters_is_compared_or_warned_of() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", CALLS);
    folder.write_case("1", "rank({'b': 1, 'a': 2})\n", "{'a': 2, 'b': 1}\n");
    folder.write_case("2", "show()\n", "{1, 2}\n");
    let sorts = "def rank(d):\n    return dict(sorted(d.items()))\n";
    let shows = "def show():\n    print('{1, 2}')\n";
    write_programs(
        &folder,
        &[
            &format!("{sorts}{shows}"),
            &format!("def rank(d):\n    return d\n{shows}"),
            &format!("{sorts}def show():\n    print('{{2, 1}}')"),
        ],
    );
    folder
        .grade(QUICKLY)
        .has_verdicts("s01=AC s02=AC s03=WA")
        .says(&["cases/1.in:1: the answer is this dictionary in another order"]);

    let remedy = "list(rank({'b': 1, 'a': 2}).items())\n";
    folder.write_case("1", remedy, "[('a', 2), ('b', 1)]\n");
    let run = folder.grade(QUICKLY).has_verdicts("s01=AC s02=WA s03=WA");
    assert_omits(&run.stderr, "another order");
}

#[test]
fn a_name_that_may_be_a_module_gets_a_warning_and_a_doubt() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", CALLS);
    folder.write_case("1", "math.floor(2.5)\n", "2\n");
    folder.write_case("2", "calendar.month\n", "3\n");
    let program = "class calendar:\n    month = 3";
    write_programs(&folder, &[program, &format!("import math\n{program}")]);
    let run = folder
        .grade(QUICKLY)
        .has_verdicts("s01=RE s02=AC")
        .says(&["cases/1.in:1: `math` is not imported"]);
    assert_eq!(doubt_kinds(&run), "s01=shared-cause s02=");

    folder.edit("cases/1.in", "math.", "import math\nmath.");
    folder.write("cases/solution.py", program);
    folder.append("cases/fleetgrade.toml", "solution = 'solution.py'\n");
    let mended = folder.grade(QUICKLY);
    assert_all_pass_without_doubt(&mended);
    assert_omits(&mended.stderr, "not imported");
}
