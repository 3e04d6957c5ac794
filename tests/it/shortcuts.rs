//! The shortcuts for a class with many wrong programs. Each must leave the results as they are.
#![cfg(all(target_os = "linux", not(feature = "portable")))]

use crate::harness::*;

/// Eight cases, each of which wants twice its number.
fn with_doubling_cases() -> TestFolder {
    let folder = TestFolder::new();
    for number in 1..=8 {
        let answer = format!("Twice: {}\n", 2 * number);
        folder.write_case(&format!("sample-{number}"), format!("{number}\n"), answer);
    }
    folder
}

#[test]
fn failures_from_warm_runs_are_those_of_cold_runs() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_doubling_cases();
    folder.write_class(&[
        ("s01.py", "n = int(input())\nprint('Twice:', n * n)\n"),
        (
            "s02.py",
            "n = int(input())\nprint('twice:', 2 * n if n < 6 else 0)\n",
        ),
        (
            "s03.py",
            "n = int(input())\nprint('Twice:', 2 * n + 0 // (n % 2))\n",
        ),
        (
            "s04.py",
            "import sys\nprint('Twice: 4')\nprint(input(), file=sys.stderr)\n",
        ),
        (
            "s05.py",
            "n = int(input('Number: '))\nprint('Twice:', 2 * n)\n",
        ),
    ]);
    let (run, events) = folder.assert_same_without("warm", "");
    run.has_verdicts("s01=WA s02=PE s03=RE s04=WA s05=WA");
    assert!(!events.contains("warm-refuted"));
}

#[test]
fn a_program_that_fails_only_warm_loses_no_mark() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_doubling_cases().tracing();
    let program = "import sys\nn = int(input())\nis_warm = sys._getframe().f_back is not None\n\
                   print('Twice:', 0 if is_warm and 2 < n < 7 else 2 * n)\n";
    folder.write("class/s01.py", program);
    folder.grade("").has_marks("s01=100.0");
    assert!(folder.take_trace().contains("warm-refuted"));
}

#[test]
fn a_program_that_fails_every_case_is_run_cold_only_twice() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_doubling_cases().tracing();
    folder.write("class/s01.py", "print(-int(input()))\n");
    folder.grade("").has_marks("s01=0.0");
    let trace = folder.read("trace");
    assert_eq!(trace.lines().filter(|event| *event == "warm").count(), 6);
}

#[test]
fn a_compiler_that_stays_running_builds_what_javac_builds() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let folder = TestFolder::new().with_ok_cases(1);
    let main = "public class Main { public static void main(String[] a) { System.out.println(Word.TEXT); } }";
    let word = |text: &str| format!("class Word {{ static final String TEXT = \"{text}\"; }}");
    for id in ["s01", "s02", "s03", "s04", "s05", "s06"] {
        folder.write(&format!("class/{id}/Main.java"), format!("{main} // {id}"));
    }
    // A class of one student must not be found by the next, who lacks it or has another.
    folder.write_class(&[
        ("s01/Word.java", &word("ok")),
        ("s03/Word.java", &word("né")),
        (
            "s04/Word.java",
            "class Word { static final String TEXT = 4; }",
        ),
        ("s05/Word.java", &word("ok")),
        ("s06/año/Word.java", &word("ok")),
    ]);
    let (run, _) = folder.assert_same_without("build-server", "-j 1");
    run.has_verdicts("s01=AC s02=CE s03=WA s04=CE s05=AC s06=AC");
}

#[test]
fn no_students_jar_gets_into_a_shared_compiler() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let folder = TestFolder::new().with_ok_cases(1).tracing();
    let main = "class Main { public static void main(String[] a) { System.out.println(\"ok\"); } }";
    for number in 1..=6 {
        folder.write(
            &format!("class/s{number}/Main.java"),
            format!("{main} // {number}"),
        );
        folder.write(
            &format!("class/s{number}/tools.jar"),
            zip(&[("notes.txt", b"")]),
        );
    }
    assert_eq!(folder.grade("").verdict_grid(), [["AC"]; 6]);
    assert!(!folder.take_trace().contains("build-server"));
}

#[test]
fn one_build_finds_what_separate_builds_find() {
    if lacks_tools(&["gcc", "g++"]) {
        return;
    }
    let folder = with_doubling_cases();
    let program = |body: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{\n    int n, twice;\n    scanf(\"%d\", &n);\n    {body}\n    \
             printf(\"Twice: %d\\n\", twice);\n    return 0;\n}}\n"
        )
    };
    folder.write_class(&[
        ("s01.c", &program("twice = n * n;")),
        ("s02.c", &program("twice += 2 * n + 1;")),
        (
            "s03.c",
            &program("int row[4] = {0};\n    twice = row[n + 3] | 1;"),
        ),
        (
            "s04.c",
            &program("twice = 2 * n;\n    if (n > 9)\n        n = 0;\n        twice = 0;"),
        ),
        (
            "s06.c",
            &("int add(int a, int b) { int sum = a + b; }\n".to_owned()
                + &program("twice = add(n, n);")),
        ),
        ("s05.cpp", &program("twice = n + 2;")),
    ]);
    let (run, _) = folder.assert_same_without("joint-build", "--out results");
    assert_eq!(
        run.list_rows(|row| as_text(&row["findings"][0]["kind"])),
        "s01=wrong-output s02=uninitialised s03=out-of-bounds s04=warning s05=wrong-output s06=missing-return"
    );
}

#[test]
fn a_terminal_shows_the_marks_before_the_feedback_is_written() {
    if lacks_tools(&["script"]) {
        return;
    }
    let folder = TestFolder::new().with_ok_cases(1);
    // The marks are shown early only to a teacher who has waited.
    folder.write_class(&[
        ("s01.sh", "#!/bin/sh\nsleep 1\necho ok\n"),
        ("s02.sh", "#!/bin/sh\necho no\n"),
    ]);
    folder.write("overrides.csv", "id,score\ns02,40\n");
    let command = "grade class --cases cases --out results --overrides overrides.csv --no-cache";
    let screen = folder
        .shell(&format!("script -qec '{BINARY} {command}' /dev/null"))
        .stdout;
    let (early_part, _) = screen.split_once("what went wrong").unwrap();
    assert_contains(early_part, "The marks are known");
    assert_contains(early_part, "s01   100    s02    40");

    assert_omits(&folder.run(command).exits(0).stderr, "The marks are known");
}
