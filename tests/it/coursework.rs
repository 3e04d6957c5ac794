//! Functions, tools, students' own builds, prompts and rules, each by its recipe in the manual.

use crate::choosing::{SUM_C, SUM_PY, doubts, summing};
use crate::lab::*;
use crate::manual::blocks;

const ADD_C: &str = "#include \"add.h\"\nint add(int a, int b) { return a + b; }\n";
const ADD_PY: &str = "def add(a, b):\n    return a + b\n";

pub fn recipe(page: &str, name: &str) -> String {
    blocks(page, "toml")
        .into_iter()
        .find(|block| block.starts_with(&format!("# {name}\n")))
        .unwrap()
}

fn following(name: &str, files: &[(&str, &str)]) -> Lab {
    let lab = summing(files);
    lab.write("cases/fleetgrade.toml", recipe("docs/recipes.md", name));
    lab
}

fn with_drivers(files: &[(&str, &str)]) -> Lab {
    let lab = following("functions", files);
    lab.write("cases/add.h", "int add(int a, int b);\n");
    lab.write(
        "cases/driver.c",
        format!(
            "#include \"add.h\"\n{}",
            SUM_C.replace("a + b", "add(a, b)")
        ),
    );
    lab.write(
        "cases/driver.py",
        "from add import add\nprint(add(*map(int, input().split())))\n",
    );
    lab
}

#[test]
fn a_driver_calls_the_students_function() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = with_drivers(&[
        (
            "s01/add.c",
            &format!("{ADD_C}int main(void) {{ return add(1, 2); }}\n"),
        ),
        ("s01/add.h", "#error the student's own header\n"),
        ("s02.c", &ADD_C.replace('+', "*")),
        ("s03.c", &ADD_C.replace("a + b", "*(volatile int *)0")),
        ("s04.c", &ADD_C.replace("int add", "int ad")),
        (
            "s05/Homework (1).py",
            &format!("{ADD_PY}if __name__ == '__main__':\n    print(add(1, 2))\n"),
        ),
        ("s06.py", &ADD_PY.replace("add", "Add")),
        ("s07.rs", "fn add(a: i32, b: i32) -> i32 { a + b }\n"),
    ]);
    let run = lab
        .grade("--out out")
        .has_verdicts("s01=AC s02=WA s03=RE s04=CE s05=AC s06=RE s07=JE");
    assert_eq!(run.row("s05")["entry"], "Homework (1).py");
    assert_eq!(run.row("s01")["sources"].as_array().unwrap().len(), 1);
    assert!(plain(&run.row("s04")["message"]).contains("add'"));
    assert!(lab.read("out/feedback/s06.txt").contains("found no `add`"));
}

#[test]
fn a_driver_that_fails_with_the_reference_stops_the_grading() {
    let lab = with_drivers(&[("s01.c", ADD_C)]);
    lab.write("cases/solution.c", ADD_C);
    lab.write(
        "cases/fleetgrade.toml",
        lab.read("cases/fleetgrade.toml") + "solution = 'solution.c'\n",
    );
    lab.grade("").has_verdicts("s01=AC");
    lab.write(
        "cases/driver.c",
        lab.read("cases/driver.c").replace("add(a", "plus(a"),
    );
    assert!(
        lab.grade("")
            .exits(2)
            .says(&["nobody was graded", "plus"])
            .stdout
            .is_empty()
    );
}

#[test]
fn calls_print_as_the_interpreter_does_and_shrink_to_the_one_that_fails() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = following(
        "calls",
        &[
            (
                "s01.py",
                &format!("{ADD_PY}print('trying', add(1, 1))\nadd(input(), 'x')\n"),
            ),
            ("s02.py", &ADD_PY.replace("a + b", "b + a")),
            ("s03.py", &ADD_PY.replace("a + b", "a[9]")),
            ("s04.py", &ADD_PY.replace("add", "plus")),
            ("s05.py", "def add(a, b)\n"),
        ],
    );
    lab.shell("rm cases/*.in cases/*.out");
    lab.case(
        "sample",
        "x = add(1, 2)\nx\nadd('a', 'b')\nfor n in [1]:\n    add(n, n)\n",
        "3\n'ab'\n2\n",
    );
    lab.write("cases/solution.py", ADD_PY);
    lab.write(
        "cases/fleetgrade.toml",
        lab.read("cases/fleetgrade.toml") + "solution = 'solution.py'\n",
    );
    let run = lab
        .grade("--out out")
        .has_verdicts("s01=AC s02=WA s03=RE s04=RE s05=CE");
    assert_eq!(run.row("s02")["smallest"]["input"], "add('a', 'b')\n");
    assert!(plain(&run.row("s04")["message"]).contains("no `add`"));
}

const SORTS: &str = "#!/bin/sh\n[ -f \"$1\" ] || exit 3\nsort \"$1\" > \"$2\"\necho done\n";

#[test]
fn a_tool_gets_arguments_and_files_and_solve_fills_in_what_it_must_do() {
    let lab = following(
        "tools",
        &[
            ("s01.sh", SORTS),
            ("s02.sh", &SORTS.replace("sort ", "cat ")),
            ("s03.sh", &SORTS.replace("exit 3", "exit 0")),
            (
                "s04.sh",
                &SORTS.replace("> \"$2\"", "> real; ln -s real \"$2\""),
            ),
            ("s05.sh", &SORTS.replace("echo done", "kill -SEGV $$")),
            (
                "s06.sh",
                &SORTS.replace("sort \"$1\"", "head -c 9000000 /dev/zero"),
            ),
        ],
    );
    lab.shell("rm cases/*.in cases/*.out");
    lab.write("cases/solution.sh", SORTS);
    lab.write("cases/sample.args", "\u{FEFF}'a list.in' sorted.txt\r\n");
    lab.write("cases/sample.files/a list.in", "a\r\nd\r\nc\r\ne\r\n");
    lab.write("cases/missing.args", "nowhere out\n");
    lab.run("solve cases").exits(0).says(&["2 written"]);
    assert_eq!(
        lab.files("cases/sample.expect"),
        [("sorted.txt".to_owned(), b"a\nc\nd\ne\n".to_vec())]
    );
    assert_eq!(lab.read("cases/missing.exit"), "3\n");
    lab.run("solve --check cases").exits(0);

    lab.write(
        "cases/wrong/does-not-sort.sh",
        SORTS.replace("sort ", "cat "),
    );
    lab.write(
        "cases/fleetgrade.toml",
        lab.read("cases/fleetgrade.toml") + "wrong-solutions = 'wrong'\n",
    );
    lab.run("audit cases").exits(0);
    let run = lab
        .grade("--out out")
        .has_verdicts("s01=AC s02=WA s03=RE s04=WA s05=RE s06=OLE");
    assert_eq!(run.row("s02")["mistakes"][0], "does-not-sort");
    assert_eq!(
        run.row("s02")["smallest"]["failure"]["files"][0]["text"],
        "d\nc\n"
    );
    run.says(&[
        "exit code 0, and not with 3",
        "did not write the file sorted.txt",
    ]);
    let feedback = lab.read("out/feedback/s02.txt");
    assert!(
        feedback.contains("PROGRAM 'a list.in' sorted.txt")
            && feedback.contains("sorted.txt differs"),
        "{feedback}"
    );
}

#[test]
fn files_may_stand_in_for_the_two_streams() {
    let right = "#!/bin/sh\nread a b < sum.in\necho chatter\necho $((a + b)) > sum.out\n";
    let lab = following(
        "streams",
        &[
            ("s01.sh", right),
            ("s02.sh", &right.replace('+', "*")),
            ("s03.sh", &right.replace("echo chatter", "exit 1")),
            ("s04/main.c", SUM_C),
            ("s04/sum.out", "4\n"),
        ],
    );
    let run = lab
        .grade("")
        .has_verdicts("s01=AC s02=WA s03=RE s04=WA")
        .says(&["in sum.out, line 1"]);
    assert_eq!(run.row("s04")["passed"], 0);
}

#[test]
fn a_students_makefile_builds_and_their_binary_is_not_trusted() {
    if lacks(&["make"]) {
        return;
    }
    let makefile = "prog: sum.c\r\n\tcc -c sum.c -o obj/sum.o\r\n\tcc obj/sum.o -o prog\r\n";
    let sources = [
        SUM_C,
        &SUM_C.replace('+', "*"),
        &SUM_C.replace("a + b", "*(volatile int *)0"),
        "broken",
        SUM_C,
    ];
    let lab = following("make", &[]);
    for (number, source) in (1..).zip(sources) {
        lab.write(&format!("class/s0{number}/week 2/sum.c"), source);
        lab.write(&format!("class/s0{number}/week 2/Makefile"), makefile);
    }
    lab.write(
        "class/s05/week 2/Makefile",
        makefile.replace("prog", "other"),
    );
    lab.shell("cc 'class/s01/week 2/sum.c' -o 'class/s02/week 2/prog'");
    for _ in ["built", "from the cache"] {
        lab.grade("")
            .has_verdicts("s01=AC s02=WA s03=RE s04=CE s05=CE")
            .says(&["no program named prog"]);
        lab.case("4", "5 6\n", "11\n");
    }
}

#[test]
fn prompts_pass_and_printing_every_answer_does_not() {
    let says = |line: &str| format!("#!/bin/sh\nread a b\necho \"{line}\"\n");
    let lab = following(
        "prompts",
        &[
            ("s01.sh", &says("Enter 2 numbers: $a + $b = $((a + b)).")),
            ("s02.sh", &says("Numbers: $((a * b))")),
            ("s03.sh", "#!/bin/sh\necho Numbers:\nexit 1\n"),
            ("s04.sh", &says("4 17 42")),
            ("s05.sh", &says("$((a * b + 1)) or $((a + b))")),
        ],
    );
    let run = lab
        .grade("")
        .has_verdicts("s01=AC s02=WA s03=RE s04=WA s05=AC");
    assert_eq!(run.column("passed"), "s01=3 s02=1 s03=0 s04=0 s05=3");
    assert_eq!(doubts(&run), "s01= s02= s03= s04= s05=prompts");
    lab.grade("--compare numbers")
        .has_verdicts("s01=WA s02=WA s03=RE s04=WA s05=WA");
    lab.grade("--compare lines --only s01")
        .says(&["`compare = \"ending\"` allows that"]);
    lab.write("cases/fleetgrade.toml", "extract = '(\\d+)\\.?$'\n");
    assert_eq!(
        lab.grade("").column("passed"),
        "s01=3 s02=1 s03=0 s04=1 s05=3"
    );

    lab.case("4", "0 0\n", "YES 4\n");
    lab.grade("").says(&["different answers to 1 and 4 alike"]);
    lab.case("4", "0 0\n", "none\n");
    lab.grade("")
        .exits(2)
        .says(&["leaves nothing of the answer to 4"]);
}

#[test]
fn a_broken_rule_costs_its_penalty_once_and_one_that_cannot_be_checked_gives_no_mark() {
    if lacks(&["python3"]) {
        return;
    }
    let recursive = "def total(a):\n    return a[0] + total(a[1:]) if a else 0\nprint(total([*map(int, input().split())]))\n";
    let lab = following(
        "rules",
        &[
            ("s01.py", &format!("# no sum here\n{recursive}")),
            ("s02.py", "\nprint(sum(map(int, input().split())))\n"),
            ("s03.py", &SUM_PY.replace("a + b", "a * b")),
            ("s04.py", "raise SystemExit(1)\n"),
            ("s05.sh", "#!/bin/sh\nread a b\necho $((a + b))\n"),
        ],
    );
    let run = lab
        .grade("--out out")
        .has_verdicts("s01=AC s02=AC s03=WA s04=RE s05=JE");
    assert_eq!(
        run.column("score"),
        "s01=100.0 s02=50.0 s03=16.67 s04=0.0 s05=null"
    );
    let first = &run.row("s02")["breaches"][0];
    assert_eq!(
        ["rule", "file", "line"].map(|field| plain(&first[field])),
        ["sum", "s02.py", "2"]
    );
    assert!(
        lab.read("out/feedback/s02.txt")
            .contains("s02.py:2 uses `sum`\n  s02.py does not use recursion")
    );
    assert_eq!(
        lab.run("report out --format json").column("score"),
        run.column("score")
    );
    lab.write("cases/fleetgrade.toml", "[[rules]]\nforbid = '@lop'\n");
    lab.grade("")
        .exits(2)
        .says(&["cannot check `@lop`", "@loop"]);
}

#[test]
fn every_example_works_as_it_is_written() {
    for (language, tool) in [
        ("c", "cc"),
        ("cpp", "g++"),
        ("python", "python3"),
        ("java", "javac"),
        ("rust", "rustc"),
    ] {
        if lacks(&[tool]) {
            continue;
        }
        let lab = Lab::new();
        lab.run(&format!("new lab --language {language} --kind lab"))
            .exits(0);
        lab.run("gen --problem lab --seed 1 --count 12").exits(0);
        lab.shell(
            "for ex in ex1 ex2; do for kind in solution wrong/starts-from-zero; do
                student=class/$(basename $kind); mkdir -p $student/$ex; cp lab/$ex/$kind.* $student/$ex
            done; done",
        );
        let run = lab
            .run("grade class --problem lab --format json")
            .has_verdicts("solution=AC starts-from-zero=WA");
        assert_eq!(
            run.row("starts-from-zero")["mistakes"].to_string(),
            r#"["starts-from-zero","starts-from-zero"]"#
        );
    }
}
