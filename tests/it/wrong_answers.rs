//! Tests how a plain wrong answer is explained: its shape, the line that printed it, and what the
//! failed cases have in common.

use serde_json::Value;

use crate::choosing::{doubt_kinds, with_sum_cases};
use crate::findings::{first_findings, in_c, in_cpp};
use crate::harness::*;

const PRINTS_PRODUCT: &str = "int product = a * b;\nprintf(\"%d\\n\", product);";

/// One public case, whose answer is two lines.
fn with_report_case(class_files: &[(&str, &str)]) -> TestFolder {
    let folder = TestFolder::new();
    folder.write_case("sample-1", "10 7\n", "Result\n17\n");
    folder.write_class(class_files);
    folder
}

/// A student's feedback, with each run of whitespace as one space.
fn feedback_of(folder: &TestFolder, id: &str) -> String {
    let feedback = folder.read(&format!("out/feedback/{id}.txt"));
    Vec::from_iter(feedback.split_whitespace()).join(" ")
}

fn first_message(run: &Run, id: &str) -> String {
    as_text(&run.row(id)["findings"][0]["message"])
}

fn python_sum(body: &str) -> String {
    format!("a, b = map(int, input().split())\n{body}\n")
}

#[test]
fn each_wrong_case_has_a_shape_and_the_summary_groups_by_it() {
    let folder = TestFolder::new();
    folder.write_case("1", "", "Mean 2.50\nDone\n");
    let outputs = [
        ("capitals", r"mean 2.50\nDone"),
        ("decimals", r"Mean 2.500000\nDone"),
        ("empty", ""),
        ("extra-lines", r"Hi\nMean 2.50\nDone"),
        ("missing-lines", "Mean 2.50"),
        ("number", r"Mean 2.00\nDone"),
        ("order", r"Done\nMean 2.50"),
        ("spacing", r"Mean  2.50\nDone"),
        ("text", r"Average 2.50\nDone"),
    ];
    for (shape, output) in outputs {
        folder.write(
            &format!("class/{shape}.sh"),
            format!("#!/bin/sh\nprintf '{output}'\n"),
        );
    }

    for row in folder.grade("--out out").rows() {
        assert_eq!(row["cases"][0]["shape"], row["id"]);
    }
    assert_contains(
        &feedback_of(&folder, "decimals"),
        "Your numbers are right, but have 6 decimals where 2 are wanted.",
    );
    folder.run("report out").says(&[
        "1 student left out lines: missing-lines",
        "1 student printed nothing: empty",
    ]);
}

#[test]
fn a_hidden_case_gets_its_shape_its_line_and_its_hint() {
    let folder = with_sum_cases(&[("s01.c", &in_c(PRINTS_PRODUCT))]);
    folder.write(
        "cases/fleetgrade.toml",
        "[cases.2]\nhint = \"Try two different numbers.\"\n",
    );

    let run = folder
        .grade("--out out")
        .says(&["no case is public", "`sample`"]);
    let feedback = feedback_of(&folder, "s01");
    for phrase in [
        "a number is wrong",
        "Hint: Try two different numbers.",
        "s01.c:6, on the case 2",
        "is printed here",
    ] {
        assert_contains(&feedback, phrase);
    }
    assert_omits(&feedback, "70");
    assert_contains(
        &as_text(&run.row("s01")["findings"][0]["detail"]),
        "`product` was 70",
    );

    folder.run("report out --reveal");
    assert_contains(&feedback_of(&folder, "s01"), "`product` was 70");
    folder.write_case("sample-1", "1 2\n", "3\n");
    assert_omits(&folder.grade("").stderr, "no case is public");
}

#[test]
fn the_line_that_printed_is_found_in_c() {
    let in_a_helper = "void show(int); puts(\"Result\"); show(a - b); }\n\
                       void show(int value) {\nprintf(\"%d\\n\", value);";
    let with_parts = "struct { int sum[2]; } r = {{0, a - b}}; int i = 1; char name[] = \"Result\";\n\
                      printf(\"%s\\n%d\\n\", name, r.sum[i++]);";
    let folder = with_report_case(&[
        (
            "s01.c",
            &in_c(&format!("puts(\"Result\");\n{PRINTS_PRODUCT}")),
        ),
        ("s02.c", &in_c(in_a_helper)),
        (
            "s03.c",
            &in_c("puts(\"Result\");\nif (a > b) return 0;\nputs(\"17\");"),
        ),
        ("s04.c", &in_c("puts(\"Result\");")),
        (
            "s05.c",
            &in_c("#define SAY(x) puts(x)\nSAY(\"Result\");\nSAY(\"18\");"),
        ),
        ("s06.c", &in_c(&with_parts.replace("i++", "i"))),
        // The value of `i` is read before the statement changes it.
        ("s07.c", &in_c(with_parts)),
        ("s08.c", &in_c("puts(\"result\");\nputs(\"17\");")),
    ]);

    let run = folder.grade("--out out");
    assert_eq!(
        first_findings(&run),
        "s01=wrong-output@7 s02=wrong-output@7 s03=wrong-output@6 s04=wrong-output@6 \
         s05=wrong-output@7 s06=wrong-output@6 s07=wrong-output@6 s08=wrong-output@5"
    );
    assert_contains(
        &first_message(&run, "s01"),
        "printed here. Before this line ran, `product` was 70.",
    );
    assert_contains(&first_message(&run, "s03"), "The program ended here");
    assert_contains(
        &first_message(&run, "s06"),
        "`name` was \"Result\", `r.sum[i]` was 3 and `i` was 1",
    );
    assert_contains(&first_message(&run, "s07"), "`i` was 1");
}

#[test]
fn the_line_that_printed_is_found_in_cpp_under_its_own_buffer() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let body = "std::ios::sync_with_stdio(false);\n\
                std::string title = \"Result\"; std::vector<long> sums{a - b};\n\
                std::cout << title << \"\\n\" << twice(0) + sums[0]\n<< \"\\n\";\n\
                std::cout << std::flush;";
    let declarations =
        "constexpr int zero() { return 0; } int twice(int n) { return 2 * n + zero(); }";
    let folder = with_report_case(&[("s01.cpp", &in_cpp(declarations, body))]);

    let run = folder.grade("--out out");
    assert_eq!(first_findings(&run), "s01=wrong-output@7");
    assert_contains(
        &first_message(&run, "s01"),
        "`title` was \"Result\" and `sums[0]` was 3",
    );
}

#[test]
fn the_line_that_printed_is_found_in_python() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let with_own_stream =
        "import sys\nsys.stdout.write('Result\\n')\nsys.stdout.write(f'{a - b}\\n')\nprint()";
    let folder = with_report_case(&[
        (
            "s01.py",
            &python_sum("sums = [a * b]\nprint('Result')\nprint(sums[0])"),
        ),
        ("s02.py", &python_sum(with_own_stream)),
        (
            "s03.py",
            &python_sum("print('Result')\nif a < b:\n    print(17)"),
        ),
        ("s04/main.py", &python_sum("import show\nshow.both(a - b)")),
        (
            "s04/show.py",
            "def both(total):\n    print('Result')\n    print(total)\n",
        ),
    ]);

    let run = folder.grade("--out out");
    assert_eq!(
        first_findings(&run),
        "s01=wrong-output@4 s02=wrong-output@4 s03=wrong-output@3 s04=wrong-output@3"
    );
    assert_contains(&first_message(&run, "s01"), "`sums[0]` was 70");
    assert_contains(&first_message(&run, "s03"), "ended here");
    assert_eq!(run.row("s04")["findings"][0]["file"], "show.py");
}

#[test]
fn the_line_that_printed_is_found_in_java_under_a_buffered_writer() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let in_java = |body: &str| {
        format!(
            "package week1; import java.io.*;\npublic class Sum {{\n\
             public static void main(String[] arguments) {{\n\
             int a = new java.util.Scanner(System.in).nextInt(); PrintWriter out = new PrintWriter(System.out);\n\
             {body}\n}}\n}}\n"
        )
    };
    let folder = with_report_case(&[
        (
            "s01/Sum.java",
            &in_java("out.println(\"Result\");\nout.println(a + 1);\nout.close();"),
        ),
        // This writer is never flushed.
        ("s02/Sum.java", &in_java("out.println(\"Result\\n17\");")),
    ]);

    let run = folder.grade("--out out");
    assert_eq!(
        first_findings(&run),
        "s01=wrong-output@6 s02=wrong-output@6"
    );
    assert_contains(&first_message(&run, "s01"), "`a` was 10");
    assert_contains(&first_message(&run, "s02"), "output was still empty");
}

#[test]
fn under_a_driver_the_line_is_the_students_return() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let recursive =
        "int add(int a, int b) {\nif (b == 0) return a;\nreturn add(a, b - 1) + 2;\n}\n";
    let folder = with_report_case(&[("s01.c", recursive)]);
    folder.write("cases/fleetgrade.toml", "driver = \"driver.c\"\n");
    folder.write(
        "cases/driver.c",
        in_c("int add(int, int); printf(\"Result\\n%d\\n\", add(a, b));"),
    );
    let run = folder.grade("--out out");
    assert_eq!(first_findings(&run), "s01=wrong-output@3");
    assert_contains(&first_message(&run, "s01"), "last function to return");
    assert_contains(&first_message(&run, "s01"), "`a` was 10 and `b` was 7");

    let with_calls = TestFolder::new();
    with_calls.write_case("sample-1", "add(10, 7)\n", "17\n");
    with_calls.write("cases/fleetgrade.toml", "calls = true\n");
    with_calls.write_class(&[
        (
            "s01.py",
            "def add(a, b):\n    total = a - b\n    return total\nprint(add(1, 1))\n",
        ),
        ("s02.py", "def add(a, b):\n    a + b\n"),
    ]);
    let calls_run = with_calls.grade("--out out");
    assert_eq!(
        first_findings(&calls_run),
        "s01=wrong-output@3 s02=wrong-output@2"
    );
    assert_contains(&first_message(&calls_run, "s01"), "`total` was 3");
}

#[test]
fn a_finding_that_explains_more_comes_first_and_names_its_case() {
    let body = "if (a == 30) *(volatile int *)0 = 1;\nprintf(\"%d\\n\", a * b);";
    let folder = with_sum_cases(&[("s01.c", &in_c(body))]);

    let findings = folder.grade("--out out").row("s01")["findings"].clone();
    assert_eq!(findings[0]["kind"], "null-pointer");
    assert_eq!(findings[1]["kind"], "wrong-output");
    assert_eq!(findings[1]["case"], "2");
    assert_contains(&feedback_of(&folder, "s01"), "s01.c:5, on the case 3");
}

#[test]
fn a_rerun_that_fails_in_another_way_gives_no_line() {
    let body = "printf(\"%d\\n\", getenv(\"FLEETGRADE_WRONG_OFFSET\") ? 98 : 99);";
    let folder = with_sum_cases(&[("s01.c", &in_c(body))]);
    assert_eq!(first_findings(&folder.grade("--out out")), "s01=");
}

#[test]
fn a_program_cannot_smuggle_a_hidden_case_into_its_feedback() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let forges_reports = "for (int i = 0; i < 2; i++) fprintf(stderr, \
        \"\\nfleetgrade-trace %s 1 0 5\\nfleetgrade-value %d\\t%d\\n\", i ? \"shown\" : \"printed\", a, a); \
        puts(\"0\");";
    let prints_at_line_a = python_sum("exec(compile('\\n' * a + 'print(a)', __file__, 'exec'))");
    let folder = TestFolder::new();
    folder.write_case("1", "4711 31\n", "1.50\n");
    folder.write_class(&[
        ("s01.c", &in_c(forges_reports)),
        (
            "s02.c",
            &in_c("fprintf(stderr, \"\\nfleetgrade-trace printed 1 0 %d\\n\", a); puts(\"0\");"),
        ),
        ("s03.py", &python_sum("print(f'{1.5:.{b}f}')")),
        ("s04.py", &python_sum("print('%.2f' % 1.5 + '\\n0' * b)")),
        ("s05.py", &prints_at_line_a),
        ("s06.py", &python_sum("globals()[f'x{a}'] = a\nprint(a, b)")),
        (
            "s07.py",
            &(prints_at_line_a.clone() + &"pass\n".repeat(5000)),
        ),
    ]);

    let run = folder.grade("--out out");
    assert_contains(&run.row("s06")["findings"].to_string(), "4711");
    for (_name, content) in folder.read_files("out/feedback") {
        let feedback = String::from_utf8(content).unwrap();
        for secret in ["471", "31", "1.50"] {
            assert_omits(&feedback, secret);
        }
    }
}

#[test]
fn two_public_cases_that_fail_differently_are_each_shown_whole() {
    let sentence = "The two numbers that were typed in add up to";
    let folder = TestFolder::new();
    folder.write_case("sample-1", "1\n", format!("{sentence} 3 in all\n"));
    folder.write_case("sample-2", "2\n", format!("{sentence} 4 in all\nDone\n"));
    folder.write_case("sample-3", "3\n", format!("{sentence} 5 in all\n"));
    folder.write(
        "class/s01.sh",
        format!("#!/bin/sh\necho {sentence} 4 in all\n"),
    );

    folder.grade("--out out");
    let feedback = feedback_of(&folder, "s01");
    assert_contains(
        &feedback,
        &format!("expected: {sentence} 3 in all actual: {sentence} 4 in all"),
    );
    assert_contains(&feedback, "The public case sample-2");
    assert_omits(&feedback, "The public case sample-3");
}

#[test]
fn ending_names_what_is_missing_and_a_longer_number_is_quoted() {
    let rows: String = (1..=9).map(|number| format!("row {number}\n")).collect();
    let folder = TestFolder::new();
    folder.write_case("1", "9\n", &rows);
    folder.write(
        "class/s01.sh",
        "#!/bin/sh\nprintf 'How many? '; seq -f 'row %g' 8\n",
    );
    folder
        .grade("--compare ending")
        .says(&["`row 9` is missing"]);

    folder.write_case("1", "9\n", "Menu\n-----\nMilk\n");
    folder.write("class/s01.sh", "#!/bin/sh\necho Menu; echo Milk\n");
    folder
        .grade("--compare ending")
        .says(&["`-----` is missing"]);

    folder.write_case("1", "9\n", "5\n");
    folder.write("class/s01.sh", "#!/bin/sh\necho 5.0\n");
    folder.grade("").says(&["expected `5`, got `5.0`"]);
}

#[test]
fn a_reading_loop_and_a_last_pause_each_get_their_own_sentence() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_sum_cases(&[
        (
            "s01.py",
            "while True:\n    a, b = map(int, input().split())\n    print(a + b)\n",
        ),
        ("s02.py", &python_sum("print(a + b)\ninput('Press Enter')")),
        ("s03.py", "a = input()\nb = input()\n"),
    ]);

    let run = folder.grade("--out out");
    assert_contains(
        &first_message(&run, "s01"),
        "goes on reading after the input has ended",
    );
    assert_contains(&first_message(&run, "s02"), "take this last pause out");
    assert_contains(
        &first_message(&run, "s03"),
        "read past the end of the input",
    );
    assert_omits(&feedback_of(&folder, "s02"), "return 0");
}

#[test]
fn a_students_own_build_gets_the_line_that_printed_or_a_word_why_not() {
    if lacks_tools(&["make"]) {
        return;
    }
    let makefile = "sum: sum.c\n\tcc -Wall -Wextra -Werror -Wno-unused-result sum.c -o sum\n";
    let folder = with_sum_cases(&[
        ("s01/Makefile", makefile),
        ("s01/sum.c", &in_c(PRINTS_PRODUCT)),
        ("s02/Makefile", makefile),
        ("s02/sum.c", &in_c("*(volatile int *)0 = a + b;")),
    ]);
    folder.write(
        "cases/fleetgrade.toml",
        "build = \"make\"\nrun = \"./sum\"\n",
    );

    assert_eq!(
        first_findings(&folder.grade("--out out")),
        "s01=wrong-output@6 s02="
    );
    assert_contains(
        &feedback_of(&folder, "s02"),
        "only if the compiler is given `-g`",
    );
}

#[test]
fn only_the_same_slip_in_fixed_text_is_a_typo() {
    let prints = |format: &str, value: &str| in_c(&format!("printf(\"{format}\\n\", {value});"));
    let folder = TestFolder::new();
    folder.write_case("1", "1 0\n", "Passed: 1 test\n");
    folder.write_case("2", "2 1\n", "Passed: 3 tests\n");
    let plural = "a + b, a + b == 1 ? \"test\" : \"tests\"";
    folder.write_class(&[
        ("s01.c", &prints("Pased: %d %s", plural)),
        ("s02.c", &prints("Passed %d %s", plural)),
        (
            "s03.c",
            &prints("Pased: %d %s", &plural.replacen('+', "-", 1)),
        ),
        ("s04.c", &prints("Passed: %d tests", "a + b")),
        ("s05.c", &prints("Failed: %d %s", plural)),
    ]);

    let run = folder
        .grade("")
        .says(&["printed `Pased` for `Passed`", "left out a `:`"]);
    assert_eq!(doubt_kinds(&run), "s01=typo s02=typo s03= s04= s05=");
    run.has_marks("s01=0.0 s02=0.0 s03=0.0 s04=50.0 s05=0.0");
}

#[test]
fn the_teacher_is_told_what_the_failed_inputs_have_in_common() {
    let folder = TestFolder::new();
    folder.write(
        "cases/fleetgrade.toml",
        "input = \"{a: int 1..99} {b: int -99..99}\"\n",
    );
    for (index, (first, second)) in [(1, 5), (1, 9), (7, -3), (8, 8), (20, 4), (31, 6)]
        .iter()
        .enumerate()
    {
        folder.write_case(
            &format!("t{index}"),
            format!("{first} {second}\n"),
            format!("{}\n", first + second),
        );
    }
    let wrong_if = |condition: &str| in_c(&format!("printf(\"%d\\n\", {condition} ? 0 : a + b);"));
    folder.write_class(&[
        ("s01.c", &wrong_if("a == 1")),
        ("s02.c", &wrong_if("b < 0")),
        ("s03.c", &wrong_if("a == 20 || b == 9")),
    ]);

    let property_of = |row: &Value| as_text(&row["fails_when"]["property"]);
    assert_eq!(
        folder.grade("--out out").list_rows(property_of),
        "s01=`a` is 1 s02=`b` is negative s03=null"
    );
    assert_omits(&feedback_of(&folder, "s01"), "`a` is 1");
    folder
        .run("diff class/s01.c --cases cases")
        .says(&["fails exactly when `a` is 1"]);

    folder.write_case("sample-1", "1 1\n", "2\n");
    folder.grade("--out out");
    assert_contains(&feedback_of(&folder, "s01"), "fails exactly when `a` is 1");
}

#[test]
fn a_value_is_shown_exactly_or_not_at_all() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let cuts_off = "double cents = 4.35 * 100; float half = 1234567.5f;\n\
                    printf(\"%d %f\\n\", (int)cents, half);";
    let folder = with_report_case(&[
        ("s01.c", &in_c(cuts_off)),
        ("s02.py", &python_sum("r = 0\nr = a - b; print(r)")),
    ]);
    let run = folder.grade("--out out");
    assert_contains(
        &first_message(&run, "s01"),
        "`cents` was 434.99999999999994 and `half` was 1234567.5",
    );
    assert_omits(&first_message(&run, "s02"), "`r` was");
}

#[test]
fn under_prompts_the_line_with_a_wrong_label_or_decimals_is_the_one_shown() {
    let prints = |first_line: &str| {
        in_c(&format!(
            "printf(\"Enter two numbers: \");\nputs(\"{first_line}\");\nputs(\"Product: 12\");"
        ))
    };
    let folder = TestFolder::new();
    folder.write_case("sample-1", "3 4\n", "Sum: 7\nProduct: 12\n");
    folder.write_class(&[("s01.c", &prints("Total: 7"))]);
    let run = folder.grade("--out out --compare ending");
    assert_eq!(first_findings(&run), "s01=wrong-output@6");

    folder.write_class(&[("s02.c", &prints("Sum: 7.0"))]);
    let contains_run = folder.grade("--out out --compare contains");
    assert_eq!(
        first_findings(&contains_run),
        "s01=wrong-output@6 s02=wrong-output@6"
    );
    assert_eq!(contains_run.row("s02")["cases"][0]["shape"], "decimals");
}

#[test]
fn a_mark_that_came_from_the_input_is_no_typo() {
    let folder = TestFolder::new();
    folder.write_case("1", "red, green\n", "red green\n");
    folder.write("class/s01.sh", "#!/bin/sh\ncat\n");
    assert_eq!(doubt_kinds(&folder.grade("")), "s01=");
}

#[test]
fn a_mark_that_is_left_out_beside_prompts_is_a_typo_although_some_inputs_have_it() {
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", "compare = \"contains\"\n");
    folder.write_case("1", "a! a\n", "Tie!\n");
    folder.write_case("2", "b b\n", "Tie!\n");
    folder.write("class/s01.sh", "#!/bin/sh\necho 'Two words: Tie'\n");
    assert_eq!(doubt_kinds(&folder.grade("")), "s01=typo");
}

#[test]
fn right_numbers_in_other_words_are_in_doubt_unless_the_words_are_the_result() {
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", "compare = \"contains\"\n");
    folder.write_case("1", "7\n", "Number of months: 7\n");
    folder.write_case("2", "8\n", "Number of months: 8\n");
    folder.write_class(&[
        ("s01.sh", "#!/bin/sh\ncat\n"),
        ("s02.sh", "#!/bin/sh\necho 7\n"),
    ]);
    let run = folder.grade("").says(&["lost the cases to the wording"]);
    assert_eq!(doubt_kinds(&run), "s01=prompts s02=");
    folder
        .grade("--compare numbers")
        .has_marks("s01=100.0 s02=50.0");

    folder.write_case("1", "7\n", "7 is prime\n");
    folder.write_case("2", "8\n", "8 is not prime\n");
    assert_eq!(doubt_kinds(&folder.grade("")), "s01= s02=");
}

#[test]
fn a_summary_quotes_the_line_that_it_names() {
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", "compare = \"contains\"\n");
    folder.write_case("1", "", "Due: 50\nChange Owed: 0\n");
    folder.write(
        "class/s01.sh",
        "#!/bin/sh\necho 'due: 50'\necho 'change: 0'\n",
    );
    let message = as_text(&folder.grade("").row("s01")["cases"][0]["message"]);
    assert_eq!(message, "line 1, column 1: expected `Due:`, got `due:`");
}

#[test]
fn the_case_that_passed_with_an_extra_line_is_named() {
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", "compare = \"contains\"\n");
    folder.write_case("change", "", "Due: 50\nOwed: 10\n");
    let prints_extra_line = "#!/bin/sh\necho 'Due: 50'\necho 'Due: -10'\necho 'Owed: 10'\n";
    folder.write("class/s01.sh", prints_extra_line);
    let run = folder.grade("");
    assert_eq!(doubt_kinds(&run), "s01=prompts");
    assert!(
        run.row("s01")
            .to_string()
            .contains("the output for change has other text")
    );
}

#[test]
fn the_space_before_extra_text_is_not_blamed() {
    let body = "printf(\"Result\\n17 \");\nprintf(\"3\");";
    let folder = with_report_case(&[("s01.c", &in_c(body))]);
    assert_eq!(
        first_findings(&folder.grade("--out out")),
        "s01=wrong-output@6"
    );
}
