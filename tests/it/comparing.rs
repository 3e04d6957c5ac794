//! Tests how an output is compared with the answer, and how a difference is shown.
//!
//! The verdict `WA` means a wrong answer, and `PE` an answer that is right except for its layout.

use crate::harness::*;

/// Compares two texts with `diff`, which exits with 0 if they match and with 1 if they differ. This
/// also checks that whatever `diff` prints fits in 80 columns.
fn compare(expected: &str, actual: &str, flags: &str) -> Run {
    let folder = TestFolder::new();
    folder.write("expected", expected);
    folder.write("actual", actual);

    let run = folder.run(&format!("diff --expected expected --actual actual {flags}"));
    for line in run.stdout.lines() {
        assert!(line.chars().count() <= 80, "{}", run.stdout);
    }
    run
}

#[test]
fn the_encoding_and_line_ends_of_case_files_do_not_matter() {
    let folder = TestFolder::new();
    folder.write_case("crlf", "a b\r\nc\r\n", "a b\nc\n");
    folder.write_case("bom", "\u{FEFF}a\n", "a\r\n");
    folder.write_case("utf16", utf16("é\r\n"), "\u{FEFF}é\n");
    folder.write_case("utf16-answer", "b\n", utf16("b\n"));
    folder.write("class/s01.sh", ECHOES_INPUT);

    folder
        .grade("--compare exact")
        .exits(0)
        .has_verdicts("s01=AC");
}

/// The built-in problem `ships` promises an input with no indentation, and with one shot in
/// lowercase on each line.
#[test]
fn a_loosely_typed_ships_input_is_tidied_before_a_program_gets_it() {
    let folder = TestFolder::new();
    let loose_input = "  3 3\n  ...\n  .S.\n  ...\nB1 A0\n";
    folder.write_case(
        "1",
        loose_input,
        "b1: enfonsat\na0: aigua\n\n...\n...\n...\n",
    );
    folder.write("class/s01.c", read_repository_file("demo/class/s01.c"));

    folder.grade("").exits(0).has_verdicts("s01=AC");
}

#[test]
fn line_ends_and_trailing_space_are_forgiven() {
    for actual in ["4 5", "4 5 \n", "4 5\n\n", "\u{FEFF}4 5\r\n"] {
        compare("4 5\n", actual, "").exits(0);
    }
}

#[test]
fn other_spacing_is_a_presentation_error() {
    compare("4 5\n", "4\n5\n", "").exits(1).says(&["PE:"]);
    compare("a0: aigua\n", "A0:aigua\n", "--compare exact")
        .exits(1)
        .says(&["PE:"]);
}

#[test]
fn comparing_tokens_ignores_all_spacing() {
    compare("4 5\n", "4\n5\n", "--compare tokens").exits(0);
}

#[test]
fn comparing_as_jutge_does_names_a_character_outside_ascii() {
    compare("4 5\n", "4 é\n", "--compare jutge")
        .exits(1)
        .says(&["WA:", "U+00E9"]);
}

#[test]
fn a_trailing_space_is_made_visible() {
    compare("ab\n", "ab \n", "--compare exact")
        .exits(1)
        .says(&["line 1, column 3", "1 ab↵ | 1 ab·"]);
}

#[test]
fn a_long_line_is_shown_around_its_difference() {
    let padding = "x".repeat(249);
    let expected = format!("{padding}1{padding}");
    let actual = format!("{padding}2{padding}");
    compare(&expected, &actual, "")
        .exits(1)
        .says(&["column 250", "xx1xx", "xx2xx"]);
}

#[test]
fn a_character_that_looks_like_another_is_shown_by_its_number() {
    let with_cyrillic_a = "\u{430}igua\n";
    compare("aigua\n", with_cyrillic_a, "")
        .exits(1)
        .says(&["U+0430"]);

    let with_no_break_space = "a\u{A0}b\n";
    compare("a b\n", with_no_break_space, "")
        .exits(1)
        .says(&["a·b", "a\\u{A0}b"]);
}

#[test]
fn bad_bytes_and_escape_codes_reach_no_terminal_and_no_report() {
    const TERMINAL_CONTROLS: [char; 3] = ['\x1b', '\x07', '\u{9B}'];
    // The script prints invalid UTF-8, clears the screen and sets the window's title.
    let hostile_script = r"#!/bin/sh
printf '\340\033[2J\302\233\n'; printf '\033]0;x\007' >&2
";
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", hostile_script);
    // This student's id holds the code for red text.
    folder.write("class/s\x1b[31m.sh", PRINTS_OK);

    let json_run = folder
        .grade("--out out")
        .has_verdicts("s\x1b[31m=AC s01=WA");
    let diff_run = folder.run("diff class/s01.sh").says(&["\\xE0\\x1B[2J"]);
    let table_run = folder.run("grade class --cases cases").says(&["s01"]);

    let mut outputs = Vec::new();
    for run in [json_run, diff_run, table_run] {
        outputs.extend([run.stdout, run.stderr]);
    }
    for report in [
        "results.json",
        "grades.csv",
        "report.html",
        "feedback/s01.txt",
    ] {
        outputs.push(folder.read(&format!("out/{report}")));
    }
    for output in outputs {
        assert!(!output.contains(TERMINAL_CONTROLS), "{output:.2000}");
    }
}

#[test]
fn only_a_few_lines_of_a_huge_wrong_output_are_shown() {
    let mut lines: Vec<String> = (1..=200_000).map(|number| format!("{number}\n")).collect();
    let expected = lines.concat();
    lines.reverse();
    let actual = lines.concat();

    let run = compare(&expected, &actual, "")
        .exits(1)
        .says(&["line 1, column 1"]);
    assert!(run.stdout.lines().count() < 16);
}

#[test]
fn a_tolerance_forgives_only_small_errors_in_decimals() {
    const MATCH: i32 = 0;
    const DIFFER: i32 = 1;
    for (expected, actual, exit_code) in [
        ("1.5", "nan", DIFFER),
        ("inf", "0", DIFFER),
        ("-5.5", "5.5", DIFFER),
        ("0.00", "-0.00", MATCH),
        // Whole numbers must be exact, even those that are equal as floating-point numbers.
        ("1000000007 0.5", "1000000008 0.5", DIFFER),
        ("9007199254740993", "9007199254740992", DIFFER),
        ("1000000007 0.5", "1000000007 0.5000009", MATCH),
    ] {
        compare(expected, actual, "--tolerance 1e-6").exits(exit_code);
        compare(expected, actual, "--tolerance 1e-6 --compare tokens").exits(exit_code);
    }
}

#[test]
fn a_missing_line_is_reported_where_it_belongs_and_not_after_the_empty_lines() {
    compare("a\nb\n", "a\n\n\n\n", "")
        .exits(1)
        .says(&["line 2, column 1: expected `b`, got an empty line"]);
}
