//! Which of a student's files make the program that is graded.

use crate::lab::*;

pub const SUM_PY: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
pub const SUM_C: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
/// Right on the first of the sums alone.
const PRODUCT_PY: &str = "a, b = map(int, input().split())\nprint(a * b)\n";
const CALLS_ADD: &str = "#include <stdio.h>\n#include \"add.h\"\n\
    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
const ADD_H: &str = "int add(int a, int b);\n";
const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";
const SUM_IN_JAVA: &str =
    "var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt());";

/// A class of these files, and three sums to grade it on.
pub fn summing(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    for (name, a, b) in [("1", 2, 2), ("2", 10, 7), ("3", 30, 12)] {
        lab.case(name, format!("{a} {b}\n"), format!("{}\n", a + b));
    }
    files
        .iter()
        .for_each(|(name, text)| lab.write(&format!("class/{name}"), text));
    lab
}

/// "s01=prompts s02=", by the kinds of each row's doubts.
pub fn doubts(run: &Run) -> String {
    let of_row = |row: &serde_json::Value| {
        let kinds = row["doubts"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|doubt| plain(&doubt["kind"]));
        format!(
            "{}={}",
            plain(&row["id"]),
            kinds.collect::<Vec<_>>().join("+")
        )
    };
    run.rows().iter().map(of_row).collect::<Vec<_>>().join(" ")
}

#[test]
fn behaviour_decides_among_several_programs() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = summing(&[
        ("s01/main.py", "print('Hi')\n"),
        ("s01/homework1.py", SUM_PY),
        ("s02/credit.c", SUM_C),
        ("s02/credit.py", SUM_PY),
        ("s03/main.py", "input()\nprint('another exercise')\n"),
        ("s03/second.py", SUM_PY),
        ("s04/main.py", PRODUCT_PY),
        ("s04/better.py", SUM_PY),
        ("s05/first.py", PRODUCT_PY),
        ("s05/second.py", SUM_PY),
        ("s06/old.py", PRODUCT_PY),
        ("s06/new.c", "int main(void) { broken }"),
    ]);
    let run = lab
        .grade("--out out")
        .has_verdicts("s01=AC s02=AC s03=AC s04=WA s05=JE s06=WA");
    assert_eq!(
        doubts(&run),
        "s01= s02= s03= s04=chosen-file s05= s06=chosen-file"
    );
    assert!(run.row("s01")["notes"].to_string().contains("homework1.py"));
    assert!(lab.read("out/feedback/s01.txt").contains("homework1.py"));
    run.says(&[
        "better.py does better",
        "new.c does not compile",
        "[entries]",
    ]);

    lab.write(
        "cases/fleetgrade.toml",
        "[entries]\ns01 = 'main.py'\ns04 = 'better.py'\ns05 = 'first.py'\n",
    );
    lab.grade("")
        .has_verdicts("s01=WA s02=AC s03=AC s04=AC s05=WA s06=WA");
}

#[test]
fn past_the_stated_number_of_candidates_nobody_gets_a_silent_zero() {
    let lab = summing(&[]);
    for number in 0..20 {
        lab.write(
            &format!("class/s01/p{number:02}.sh"),
            format!("#!/bin/sh\nread a b\necho no{number}\n"),
        );
    }
    lab.grade("").has_verdicts("s01=JE").says(&["[entries]"]);
}

#[test]
fn spare_copies_tests_and_vendored_libraries_do_no_harm() {
    if lacks(&["g++", "python3"]) {
        return;
    }
    let project = [
        ("program.cc", CALLS_ADD),
        ("add.cc", ADD_C),
        ("add.h", ADD_H),
    ];
    let lab = summing(&[
        ("s03/main.c", CALLS_ADD),
        ("s03/add.c", ADD_C),
        ("s03/add.h", ADD_H),
        ("s03/v1/add.c", "int add(int a, int b) { return 0; }\n"),
        (
            "s04/main.py",
            "import calc\nprint(calc.add(*map(int, input().split())))\n",
        ),
        ("s04/calc.py", "def add(a, b):\n    return a + b\n"),
        ("s04/old/calc.py", "def add(a, b:\n"),
        ("s05/main.cpp", &CALLS_ADD.replace("add.h", "lib/add.h")),
        ("s05/lib/add.h", ADD_H),
        ("s05/lib/add.cpp", ADD_C),
        (
            "s05/tests/vendor/framework.cpp",
            "#include <framework/all.h>\nvoid run_all() {}\n",
        ),
        ("s06/main.cpp", CALLS_ADD),
        ("s06/add.h", "extern \"C\" int add(int a, int b);\n"),
        ("s06/add.c", ADD_C),
    ]);
    for folder in ["s01", "s01/delivery", "s02"] {
        project
            .iter()
            .for_each(|(name, text)| lab.write(&format!("class/{folder}/{name}"), text));
    }
    lab.shell("cd class/s02 && tar cf delivery.tar program.cc add.cc add.h");
    let run = lab
        .grade("")
        .has_verdicts("s01=AC s02=AC s03=AC s04=AC s05=AC s06=AC");
    assert_eq!(doubts(&run), "s01= s02= s03= s04= s05= s06=");
}

#[test]
fn java_is_read_by_its_grammar() {
    if lacks(&["javac"]) {
        return;
    }
    let sum = format!(
        "public class Sum {{ public static void main(String[] args) {{ {SUM_IN_JAVA} }} }}\n"
    );
    let lab = summing(&[
        ("s01/src/Sum.java", &sum),
        (
            "s01/test/SumTest.java",
            "import org.junit.Test;\nclass SumTest { @Test void adds() {} }\n",
        ),
        (
            "s02/Sum.java",
            &format!("class Help {{ String text = \"\"\"\n  \" {{\n  \"\"\"; }}\n{sum}"),
        ),
        (
            "s03/Sum.java",
            &format!("void main() {{ {SUM_IN_JAVA} }}\n"),
        ),
        ("s04/Sum.java", &format!("import org.example.Typo;\n{sum}")),
    ]);
    let said = lab.shell("javac -version").stdout;
    let version: u32 = said
        .split([' ', '.', '-', '\n'])
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    let without_class = if version >= 25 { "AC" } else { "JE" };
    lab.grade("")
        .has_verdicts(&format!("s01=AC s02=AC s03={without_class} s04=CE"));
}

#[test]
fn source_in_a_language_that_we_lack_is_never_a_zero() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = summing(&[
        (
            "s01/Sum.kt",
            "fun main() { println(readln().split(' ').sumOf { it.toInt() }) }\n",
        ),
        ("s01/test_sum.py", "import unittest\nunittest.main()\n"),
        ("s02/sum.bash", "read a b\necho $((a + b))\n"),
        (
            "s03.py",
            "#!/usr/bin/env python2\nprint sum(map(int, raw_input().split()))\n",
        ),
    ]);
    let with_python2 = if std::path::Path::new("/usr/bin/python2").exists() {
        "AC"
    } else {
        "JE"
    };
    lab.grade("")
        .has_verdicts(&format!("s01=JE s02=JE s03={with_python2}"))
        .says(&["[languages"]);
}

#[test]
fn what_only_the_compilers_own_standard_accepts_is_built_with_a_note() {
    if lacks(&["g++"]) {
        return;
    }
    let lab = summing(&[(
        "s01.cpp",
        "#include <cstdlib>\n#include <iostream>\n\
         int number(char s[]) { std::cin >> s; return std::atoi(s); }\n\
         int main() { char s[20]; int a = number(s); std::cout << a + number(s) << '\\n'; }\n",
    )]);
    let notes = lab.grade("").has_verdicts("s01=AC").row("s01")["notes"].to_string();
    assert!(notes.contains("standard"), "{notes}");
}

#[test]
fn a_program_sees_its_own_folder_as_at_home() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = summing(&[
        ("s01/main.py", SUM_PY),
        ("s01/pyvenv.cfg", "home = /usr/bin\n"),
        ("s02/sum.pyw", SUM_PY),
        (
            "s03/main.sh",
            "#!/bin/sh\n. ./add.sh\nread a b\nadd $a $b\n",
        ),
        ("s03/add.sh", "add() { echo $(($1 + $2)); }\n"),
        ("s04.c", SUM_C),
        ("s04.c:Zone.Identifier", "[ZoneTransfer]\nZoneId=3\n"),
    ]);
    lab.write("cases/1.in:Zone.Identifier", "[ZoneTransfer]\nZoneId=3\n");
    let names: Vec<String> = (0..5100)
        .map(|number| format!("venv/lib/site-packages/m{number}.py"))
        .collect();
    let mut entries: Vec<(&str, &[u8])> = names
        .iter()
        .map(|name| (&**name, &b"x = 1\n"[..]))
        .collect();
    entries.extend([
        ("sum.py", SUM_PY.as_bytes()),
        ("venv/pyvenv.cfg", b"home = /usr/bin\n"),
    ]);
    lab.write("class/s05.zip", zip(&entries));
    let run = lab
        .grade("")
        .has_verdicts("s01=AC s02=AC s03=AC s04=AC s05=AC");
    assert_eq!(run.row("s01")["total"], 3);
}

#[test]
fn an_archive_is_opened_or_else_nobody_gets_a_zero_for_it() {
    let lab = summing(&[("s01/main.c", "int main(void) { /* to do */ }\n")]);
    lab.write("class/s01/solution.rar", b"Rar!\x1a\x07\x01\x00 and more");
    lab.write("class/s02/solution.txz", b"\xfd7zXZ\x00 and more");
    lab.write("class/s03/solution", zip(&[("sum.c", SUM_C.as_bytes())]));
    // A stream with no long matches is the same in Deflate64, which is method 9.
    let mut as_windows_does = zip(&[("sum.c", SUM_C.as_bytes())]);
    let directory = as_windows_does
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    for method in [8, directory + 10] {
        assert_eq!(std::mem::replace(&mut as_windows_does[method], 9), 8);
    }
    lab.write("class/s04.zip", as_windows_does);
    lab.grade("").has_verdicts("s01=JE s02=JE s03=AC s04=AC");
}

#[test]
fn thousands_of_small_files_are_not_built() {
    let lab = summing(&[("s01/main.c", SUM_C)]);
    for number in 0..4000 {
        lab.write(
            &format!("class/s01/parts/p{number}.c"),
            format!("int part{number}(void) {{ broken }}\n"),
        );
    }
    lab.grade("").has_verdicts("s01=AC");
}

#[test]
fn the_real_work_is_not_passed_over_for_a_side_file_or_a_draft() {
    if lacks(&["python3"]) {
        return;
    }
    let stub = ADD_C.replace("a + b", "0");
    let lab = summing(&[
        (
            "s01/sum.py",
            &format!("import unittest, calc\ndef test_it(): pass\n{SUM_PY}"),
        ),
        ("s01/calc.py", "ONE = 1\n"),
        ("s02/main.c", CALLS_ADD),
        ("s02/add.h", ADD_H),
        ("s02/add.c", &stub),
        ("s02/old/add.c", &stub.replace('0', "1")),
        ("s02/src/impl/add.c", ADD_C),
        ("s03/draft/main.c", CALLS_ADD),
        ("s03/draft/add.h", &stub),
        ("s03/final/main.c", CALLS_ADD),
        ("s03/final/add.h", ADD_C),
        (
            "s04/main.sh",
            "#!/bin/sh\n. ./add.sh\nread a b\nadd $a $b\n",
        ),
        ("s04/add.sh", "add() { echo $(($1 + $2)); }\n"),
        ("s04/report.pdf", &"\0".repeat(3 << 20)),
        ("s05/sum.sh", "read a b\necho $((a + b))\n"),
        ("s05/compare.py", "input()\n"),
        ("s06/main.c", CALLS_ADD),
        ("s06/add.h", ADD_H),
        (
            "s06/add.c",
            &format!("{ADD_C}#ifdef TEST\nint main(void) {{}}\n#endif\n"),
        ),
        ("s07/task.html", &format!("<pre>{SUM_PY}</pre>")),
        ("s07/ex1.py", "print(input())\n"),
        (
            "s07/ex2.py",
            &SUM_PY.replace("input()", "input('Numbers: ')"),
        ),
        ("s08/main.c", "int main(void) { /* to do */ }\n"),
        ("s08/answer.txt", SUM_C),
    ]);
    let run = lab
        .grade("")
        .has_verdicts("s01=AC s02=AC s03=AC s04=AC s05=AC s06=AC s07=WA s08=JE");
    assert_eq!(
        doubts(&run),
        "s01= s02= s03= s04= s05= s06= s07=prompts s08="
    );
}

#[test]
fn programs_that_pass_alike_are_compared_after_their_penalties() {
    if lacks(&["python3"]) {
        return;
    }
    let with_sum = "print(sum(map(int, input().split())))\n";
    let lab = summing(&[
        ("s01/a.py", with_sum),
        ("s01/b.py", SUM_PY),
        ("s02/main.py", with_sum),
        ("s02/b.py", SUM_PY),
        ("s03/main.py", SUM_PY),
        ("s03/a.py", with_sum),
    ]);
    lab.write(
        "cases/fleetgrade.toml",
        "[[rules]]\nforbid = 'sum'\npenalty = 50\n",
    );
    let run = lab.grade("").says(&["several programs: a.py, b.py"]);
    assert_eq!(run.column("score"), "s01=null s02=50.0 s03=100.0");
    assert_eq!(doubts(&run), "s01= s02=chosen-file s03=");
}

#[test]
fn programs_are_compared_by_what_a_checker_pays() {
    let printing = |share: &str| format!("#!/bin/sh\nread a b\necho {share}\n");
    let lab = summing(&[
        ("s01/a.sh", &printing("0.1")),
        ("s01/b.sh", &printing("0.8")),
        ("s02/a.sh", &printing("0")),
        ("s02/b.sh", &printing("0.8")),
    ]);
    lab.write(
        "cases/check.sh",
        "#!/bin/sh\necho points $(cat \"$2\") >&2\nexit 7\n",
    );
    lab.write(
        "cases/fleetgrade.toml",
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n",
    );
    assert_eq!(lab.grade("").column("score"), "s01=null s02=80.0");
}

#[test]
fn a_program_gets_its_own_data_though_it_is_named_like_a_trial_input() {
    if lacks(&["python3"]) {
        return;
    }
    let reading = |path: &str| format!("assert open({path}).read() == 'words'\n{SUM_PY}");
    let leftover = format!("import sys\nsys.stdin = open('input.txt')\n{SUM_PY}");
    let lab = summing(&[
        ("s01/main.py", &reading("'sample_words.txt'")),
        ("s01/sample_words.txt", "words"),
        ("s02/main.py", &reading("f'data/test{1}.dat'")),
        ("s02/data/test1.dat", "words"),
        ("s03/main.py", &leftover),
        ("s03/input.txt", "2 2\n"),
    ]);
    assert_eq!(lab.grade("").column("score"), "s01=100.0 s02=100.0 s03=0.0");
}

#[test]
fn the_finished_copy_beside_the_template_that_was_asked_for_is_graded() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = summing(&[
        ("s01/sum.py", "# Your code here\n"),
        ("s01/sum (1).py", SUM_PY),
        ("s02/sum.py", "# Your code here\n"),
        ("s02/work.py", SUM_PY),
        ("s03/sum.py", "# Your code here\n"),
        ("s03/product.py", PRODUCT_PY),
    ]);
    lab.write("cases/fleetgrade.toml", "submit = 'sum.py'\n");
    let run = lab.grade("");
    assert_eq!(run.column("score"), "s01=100.0 s02=100.0 s03=0.0");
    assert_eq!(doubts(&run), "s01= s02= s03=");
    assert!(
        run.row("s02")["notes"]
            .to_string()
            .contains("ran work.py, and not sum.py")
    );
}
