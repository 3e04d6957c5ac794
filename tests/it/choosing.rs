//! Tests which of a student's files are chosen as the program to grade.
//!
//! The task in every test is to add two numbers. The verdict `JE` means that fleetgrade gives no
//! mark and asks the teacher. A "doubt" is a reason for the teacher to look at a mark that was
//! given.

use std::path::Path;

use serde_json::Value;

use crate::harness::*;

pub const SUM_PY: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }
"#;
/// A wrong program. It passes only the first case, where 2 * 2 equals 2 + 2.
const PRODUCT_PY: &str = "a, b = map(int, input().split())\nprint(a * b)\n";
const UNFINISHED_C: &str = "int main(void) { /* to do */ }\n";

// These three files together are a right program in C or C++.
const MAIN_CALLING_ADD: &str = r#"#include <stdio.h>
#include "add.h"
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b)); }
"#;
const ADD_H: &str = "int add(int a, int b);\n";
const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";

// These two files together are a right shell script.
const MAIN_SOURCING_ADD: &str = "#!/bin/sh\n. ./add.sh\nread a b\nadd $a $b\n";
const ADD_SH: &str = "add() { echo $(($1 + $2)); }\n";

/// Returns a test folder with these students' files, and three cases that ask for a sum.
pub fn with_sum_cases(class_files: &[(&str, &str)]) -> TestFolder {
    let folder = TestFolder::new();
    folder.write_case("1", "2 2\n", "4\n");
    folder.write_case("2", "10 7\n", "17\n");
    folder.write_case("3", "30 12\n", "42\n");
    folder.write_class(class_files);
    folder
}

/// Lists the kinds of each submission's doubts, as in `s01=prompts s02= s03=spacing+rule`.
pub fn doubt_kinds(run: &Run) -> String {
    run.list_rows(|row| {
        let Value::Array(row_doubts) = &row["doubts"] else {
            return String::new();
        };
        let kinds: Vec<String> = row_doubts
            .iter()
            .map(|doubt| as_text(&doubt["kind"]))
            .collect();
        kinds.join("+")
    })
}

#[test]
fn behaviour_decides_among_several_programs() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_sum_cases(&[
        ("s01/main.py", "print('Hi')\n"),
        ("s01/homework1.py", SUM_PY),
        ("s02/credit.c", SUM_C),
        ("s02/credit.py", SUM_PY),
        ("s03/main.py", "input()\nprint('another exercise')\n"),
        ("s03/second.py", SUM_PY),
        // `main.py` passes a case, so it is graded, though the other program does better.
        ("s04/main.py", PRODUCT_PY),
        ("s04/better.py", SUM_PY),
        // Both programs pass a case, and neither name says which one is meant.
        ("s05/first.py", PRODUCT_PY),
        ("s05/second.py", SUM_PY),
        ("s06/old.py", PRODUCT_PY),
        ("s06/new.c", "int main(void) { broken }"),
    ]);

    let run = folder
        .grade("--out out")
        .has_verdicts("s01=AC s02=AC s03=AC s04=WA s05=JE s06=WA")
        .says(&[
            "better.py does better",
            "new.c does not compile",
            "[entries]",
        ]);
    assert_eq!(
        doubt_kinds(&run),
        "s01= s02= s03= s04=chosen-file s05= s06=chosen-file"
    );
    assert_contains(&run.row("s01")["notes"].to_string(), "homework1.py");
    assert_contains(&folder.read("out/feedback/s01.txt"), "homework1.py");

    // The teacher can overrule the choice by naming a student's file.
    let entries = "[entries]\ns01 = 'main.py'\ns04 = 'better.py'\ns05 = 'first.py'\n";
    folder.write("cases/fleetgrade.toml", entries);
    folder
        .grade("")
        .has_verdicts("s01=WA s02=AC s03=AC s04=AC s05=WA s06=WA");
}

#[test]
fn too_many_programs_to_try_give_no_mark_instead_of_a_zero() {
    let folder = with_sum_cases(&[]);
    for number in 0..20 {
        let wrong_script = format!("#!/bin/sh\nread a b\necho no{number}\n");
        folder.write(&format!("class/s01/p{number:02}.sh"), wrong_script);
    }
    folder.grade("").has_verdicts("s01=JE").says(&["[entries]"]);
}

#[test]
fn spare_copies_tests_and_vendored_libraries_do_no_harm() {
    if lacks_tools(&["g++", "python3"]) {
        return;
    }
    let main_importing_calc = "import calc\nprint(calc.add(*map(int, input().split())))\n";
    let vendored_library = "#include <framework/all.h>\nvoid run_all() {}\n";
    let folder = with_sum_cases(&[
        // s01 has a second copy of the project in a folder.
        ("s01/program.cc", MAIN_CALLING_ADD),
        ("s01/add.cc", ADD_C),
        ("s01/add.h", ADD_H),
        ("s01/delivery/program.cc", MAIN_CALLING_ADD),
        ("s01/delivery/add.cc", ADD_C),
        ("s01/delivery/add.h", ADD_H),
        // s02 gets a second copy in an archive, below.
        ("s02/program.cc", MAIN_CALLING_ADD),
        ("s02/add.cc", ADD_C),
        ("s02/add.h", ADD_H),
        // s03 and s04 keep an old, wrong version of one file.
        ("s03/main.c", MAIN_CALLING_ADD),
        ("s03/add.c", ADD_C),
        ("s03/add.h", ADD_H),
        ("s03/v1/add.c", "int add(int a, int b) { return 0; }\n"),
        ("s04/main.py", main_importing_calc),
        ("s04/calc.py", "def add(a, b):\n    return a + b\n"),
        ("s04/old/calc.py", "def add(a, b:\n"),
        // s05 includes a test library that does not compile here.
        (
            "s05/main.cpp",
            &MAIN_CALLING_ADD.replace("add.h", "lib/add.h"),
        ),
        ("s05/lib/add.h", ADD_H),
        ("s05/lib/add.cpp", ADD_C),
        ("s05/tests/vendor/framework.cpp", vendored_library),
        // s06 mixes C++ and C.
        ("s06/main.cpp", MAIN_CALLING_ADD),
        ("s06/add.h", "extern \"C\" int add(int a, int b);\n"),
        ("s06/add.c", ADD_C),
    ]);
    folder.shell("cd class/s02 && tar cf delivery.tar program.cc add.cc add.h");

    let run = folder
        .grade("")
        .has_verdicts("s01=AC s02=AC s03=AC s04=AC s05=AC s06=AC");
    assert_eq!(doubt_kinds(&run), "s01= s02= s03= s04= s05= s06=");
}

/// Reads the number 21 from an output such as `javac 21.0.4` or `javac 21-ea`.
pub fn java_major_version(folder: &TestFolder) -> u32 {
    let output = folder.shell("javac -version").stdout;
    let major_version = output.split([' ', '.', '-', '\n']).nth(1).unwrap();
    major_version.parse().unwrap()
}

#[test]
fn the_main_class_of_a_java_program_is_found_by_parsing() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let body = "var in = new java.util.Scanner(System.in); \
                System.out.println(in.nextInt() + in.nextInt());";
    let sum_class =
        format!("public class Sum {{ public static void main(String[] args) {{ {body} }} }}\n");
    let unit_test = "import org.junit.Test;\nclass SumTest { @Test void adds() {} }\n";
    // The quote and the brace in this text block would mislead anything less than a parser.
    let class_with_text_block = r#"class Help { String text = """
  " {
  """; }
"#;
    let main_without_class = format!("void main() {{ {body} }}\n");
    let folder = with_sum_cases(&[
        ("s01/src/Sum.java", &sum_class),
        ("s01/test/SumTest.java", unit_test),
        (
            "s02/Sum.java",
            &format!("{class_with_text_block}{sum_class}"),
        ),
        ("s03/Sum.java", &main_without_class),
        (
            "s04/Sum.java",
            &format!("import org.example.Typo;\n{sum_class}"),
        ),
    ]);

    // Java allows a `main` outside any class from version 25 on.
    let s03_verdict = if java_major_version(&folder) >= 25 {
        "AC"
    } else {
        "JE"
    };
    folder
        .grade("")
        .has_verdicts(&format!("s01=AC s02=AC s03={s03_verdict} s04=CE"));
}

#[test]
fn a_program_in_an_unsupported_language_gets_no_mark_instead_of_a_zero() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let sum_in_kotlin = "fun main() { println(readln().split(' ').sumOf { it.toInt() }) }\n";
    let sum_in_python2 = "#!/usr/bin/env python2\nprint sum(map(int, raw_input().split()))\n";
    let folder = with_sum_cases(&[
        ("s01/Sum.kt", sum_in_kotlin),
        ("s01/test_sum.py", "import unittest\nunittest.main()\n"),
        ("s02/sum.bash", "read a b\necho $((a + b))\n"),
        ("s03.py", sum_in_python2),
    ]);

    let has_python2 = Path::new("/usr/bin/python2").exists();
    let s03_verdict = if has_python2 { "AC" } else { "JE" };
    folder
        .grade("")
        .has_verdicts(&format!("s01=JE s02=JE s03={s03_verdict}"))
        .says(&["[languages"]);
}

#[test]
fn a_program_that_needs_the_compilers_default_standard_is_built_with_a_note() {
    if lacks_tools(&["g++"]) {
        return;
    }
    // C++20 no longer allows `std::cin >> s` where `s` is a pointer.
    let needs_cpp17 = r"#include <cstdlib>
#include <iostream>
int number(char s[]) { std::cin >> s; return std::atoi(s); }
int main() { char s[20]; int a = number(s); std::cout << a + number(s) << '\n'; }
";
    let folder = with_sum_cases(&[("s01.cpp", needs_cpp17)]);

    let row = folder.grade("").has_verdicts("s01=AC").row("s01");
    assert_contains(&row["notes"].to_string(), "standard");
}

/// Returns a zip of a right program and a Python environment, which has more files than an archive
/// may otherwise hold.
fn zip_with_huge_virtual_environment() -> Vec<u8> {
    let module_paths: Vec<String> = (0..5100)
        .map(|number| format!("venv/lib/site-packages/m{number}.py"))
        .collect();
    let mut entries: Vec<(&str, &[u8])> = Vec::new();
    for path in &module_paths {
        entries.push((path, b"x = 1\n"));
    }
    entries.push(("sum.py", SUM_PY.as_bytes()));
    entries.push(("venv/pyvenv.cfg", b"home = /usr/bin\n"));
    zip(&entries)
}

#[test]
fn a_program_that_runs_on_the_students_computer_runs_here_too() {
    if lacks_tools(&["python3"]) {
        return;
    }
    // Windows attaches this note to a downloaded file, and on Linux it becomes a separate file.
    let download_note = "[ZoneTransfer]\nZoneId=3\n";
    let folder = with_sum_cases(&[
        // s01 works inside a virtual environment's folder.
        ("s01/main.py", SUM_PY),
        ("s01/pyvenv.cfg", "home = /usr/bin\n"),
        ("s02/sum.pyw", SUM_PY),
        ("s03/main.sh", MAIN_SOURCING_ADD),
        ("s03/add.sh", ADD_SH),
        ("s04.c", SUM_C),
        ("s04.c:Zone.Identifier", download_note),
    ]);
    folder.write("class/s05.zip", zip_with_huge_virtual_environment());
    folder.write("cases/1.in:Zone.Identifier", download_note);

    let run = folder
        .grade("")
        .has_verdicts("s01=AC s02=AC s03=AC s04=AC s05=AC");
    assert_eq!(run.row("s01")["total"], 3, "the note is not a case");
}

/// Returns a zip of one file that is compressed with Deflate64, as Windows sometimes does.
///
/// A Deflate stream with no long matches is also valid Deflate64, so only the number of the method
/// has to change. It stands in the file's header and in the central directory.
fn deflate64_zip(name: &str, content: &str) -> Vec<u8> {
    const DEFLATE: u8 = 8;
    const DEFLATE64: u8 = 9;
    const DIRECTORY_SIGNATURE: &[u8] = b"PK\x01\x02";
    const METHOD_OFFSET_IN_HEADER: usize = 8;
    const METHOD_OFFSET_IN_DIRECTORY: usize = 10;

    let mut archive = zip(&[(name, content.as_bytes())]);
    let directory_start = archive
        .windows(DIRECTORY_SIGNATURE.len())
        .position(|bytes| bytes == DIRECTORY_SIGNATURE)
        .unwrap();
    for offset in [
        METHOD_OFFSET_IN_HEADER,
        directory_start + METHOD_OFFSET_IN_DIRECTORY,
    ] {
        assert_eq!(archive[offset], DEFLATE);
        archive[offset] = DEFLATE64;
    }
    archive
}

#[test]
fn an_archive_is_either_opened_or_gives_no_mark() {
    let folder = with_sum_cases(&[("s01/main.c", UNFINISHED_C)]);
    folder.write("class/s01/solution.rar", b"Rar!\x1a\x07\x01\x00 and more");
    folder.write("class/s02/solution.txz", b"\xfd7zXZ\x00 and more");
    folder.write("class/s03/solution", zip(&[("sum.c", SUM_C.as_bytes())]));
    folder.write("class/s04.zip", deflate64_zip("sum.c", SUM_C));

    folder.grade("").has_verdicts("s01=JE s02=JE s03=AC s04=AC");
}

#[test]
fn thousands_of_small_files_are_not_built() {
    let folder = with_sum_cases(&[("s01/main.c", SUM_C)]);
    for number in 0..4000 {
        let broken_part = format!("int part{number}(void) {{ broken }}\n");
        folder.write(&format!("class/s01/parts/p{number}.c"), broken_part);
    }
    folder.grade("").has_verdicts("s01=AC");
}

#[test]
fn the_real_work_is_not_passed_over_for_a_side_file_or_a_draft() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let sum_with_a_test = format!("import unittest, calc\ndef test_it(): pass\n{SUM_PY}");
    let add_returning_0 = ADD_C.replace("a + b", "0");
    let add_returning_1 = ADD_C.replace("a + b", "1");
    let three_mebibytes = "\0".repeat(3 << 20);
    let add_with_optional_main = format!("{ADD_C}#ifdef TEST\nint main(void) {{}}\n#endif\n");
    let sum_with_a_prompt = SUM_PY.replace("input()", "input('Numbers: ')");
    let folder = with_sum_cases(&[
        ("s01/sum.py", &sum_with_a_test),
        ("s01/calc.py", "ONE = 1\n"),
        // The right `add.c` is the one furthest from `main.c`.
        ("s02/main.c", MAIN_CALLING_ADD),
        ("s02/add.h", ADD_H),
        ("s02/add.c", &add_returning_0),
        ("s02/old/add.c", &add_returning_1),
        ("s02/src/impl/add.c", ADD_C),
        // The draft and the final version differ only in a header.
        ("s03/draft/main.c", MAIN_CALLING_ADD),
        ("s03/draft/add.h", &add_returning_0),
        ("s03/final/main.c", MAIN_CALLING_ADD),
        ("s03/final/add.h", ADD_C),
        ("s04/main.sh", MAIN_SOURCING_ADD),
        ("s04/add.sh", ADD_SH),
        ("s04/report.pdf", &three_mebibytes),
        // This script has no `#!` line.
        ("s05/sum.sh", "read a b\necho $((a + b))\n"),
        ("s05/compare.py", "input()\n"),
        ("s06/main.c", MAIN_CALLING_ADD),
        ("s06/add.h", ADD_H),
        ("s06/add.c", &add_with_optional_main),
        // `ex2.py` is the real work, though its prompt makes it fail.
        ("s07/task.html", &format!("<pre>{SUM_PY}</pre>")),
        ("s07/ex1.py", "print(input())\n"),
        ("s07/ex2.py", &sum_with_a_prompt),
        // The real work is in a text file, so the teacher must decide.
        ("s08/main.c", UNFINISHED_C),
        ("s08/answer.txt", SUM_C),
    ]);

    let run = folder
        .grade("")
        .has_verdicts("s01=AC s02=AC s03=AC s04=AC s05=AC s06=AC s07=WA s08=JE");
    assert_eq!(
        doubt_kinds(&run),
        "s01= s02= s03= s04= s05= s06= s07=prompts s08="
    );
}

#[test]
fn programs_that_pass_alike_are_compared_after_their_penalties() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let uses_forbidden_sum = "print(sum(map(int, input().split())))\n";
    let folder = with_sum_cases(&[
        ("s01/a.py", uses_forbidden_sum),
        ("s01/b.py", SUM_PY),
        ("s02/main.py", uses_forbidden_sum),
        ("s02/b.py", SUM_PY),
        ("s03/main.py", SUM_PY),
        ("s03/a.py", uses_forbidden_sum),
    ]);
    folder.write(
        "cases/fleetgrade.toml",
        "[[rules]]\nforbid = 'sum'\npenalty = 50\n",
    );

    let run = folder
        .grade("")
        .has_marks("s01=null s02=50.0 s03=100.0")
        .says(&["several programs: a.py, b.py"]);
    assert_eq!(doubt_kinds(&run), "s01= s02=chosen-file s03=");
}

#[test]
fn programs_are_compared_by_the_partial_credit_that_a_checker_gives() {
    // This checker gives each program the share of the credit that the program prints.
    let checker = "#!/bin/sh\necho points $(cat \"$2\") >&2\nexit 7\n";
    let script_earning = |share: &str| format!("#!/bin/sh\nread a b\necho {share}\n");
    let folder = with_sum_cases(&[
        ("s01/a.sh", &script_earning("0.1")),
        ("s01/b.sh", &script_earning("0.8")),
        ("s02/a.sh", &script_earning("0")),
        ("s02/b.sh", &script_earning("0.8")),
    ]);
    folder.write("cases/check.sh", checker);
    folder.write(
        "cases/fleetgrade.toml",
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n",
    );

    // Both programs of s01 earn something, so the teacher must choose.
    folder.grade("").has_marks("s01=null s02=80.0");
}

/// A file such as `input.txt`, with which a student tried the program, is withheld from the
/// program. A real data file with a similar name must not be.
#[test]
fn a_data_file_is_kept_though_it_is_named_like_a_trial_input() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let sum_needing = |path: &str| format!("assert open({path}).read() == 'words'\n{SUM_PY}");
    let reads_trial_input = format!("import sys\nsys.stdin = open('input.txt')\n{SUM_PY}");
    let folder = with_sum_cases(&[
        ("s01/main.py", &sum_needing("'sample_words.txt'")),
        ("s01/sample_words.txt", "words"),
        ("s02/main.py", &sum_needing("f'data/test{1}.dat'")),
        ("s02/data/test1.dat", "words"),
        ("s03/main.py", &reads_trial_input),
        ("s03/input.txt", "2 2\n"),
    ]);
    folder.grade("").has_marks("s01=100.0 s02=100.0 s03=0.0");
}

#[test]
fn a_finished_copy_is_graded_in_place_of_the_untouched_template() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let template = "# Your code here\n";
    let folder = with_sum_cases(&[
        ("s01/sum.py", template),
        ("s01/sum (1).py", SUM_PY),
        ("s02/sum.py", template),
        ("s02/work.py", SUM_PY),
        ("s03/sum.py", template),
        ("s03/product.py", PRODUCT_PY),
    ]);
    folder.write("cases/fleetgrade.toml", "submit = 'sum.py'\n");

    let run = folder.grade("").has_marks("s01=100.0 s02=100.0 s03=0.0");
    assert_eq!(doubt_kinds(&run), "s01= s02= s03=");
    assert_contains(
        &run.row("s02")["notes"].to_string(),
        "ran work.py, and not sum.py",
    );
}
