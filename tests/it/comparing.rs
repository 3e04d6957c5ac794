use crate::lab::*;

fn compare(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>, flags: &str) -> Run {
    let lab = Lab::new();
    lab.write("expected", expected);
    lab.write("actual", actual);
    let run = lab.run(&format!("diff --expected expected --actual actual {flags}"));
    assert!(
        run.stdout.lines().all(|line| line.chars().count() <= 80),
        "{}",
        run.stdout
    );
    run
}

#[test]
fn case_files_saved_another_way_give_the_same_marks_and_a_clean_input() {
    let lab = Lab::new();
    lab.case("crlf", "a b\r\nc\r\n", "a b\nc\n");
    lab.case("bom", "\u{FEFF}a\n", "a\r\n");
    lab.case("utf16", utf16("é\r\n"), "\u{FEFF}é\n");
    lab.case("utf16-answer", "b\n", utf16("b\n"));
    lab.write("class/s01.sh", ECHOES);
    lab.grade("--compare exact").exits(0).has_verdicts("s01=AC");
}

#[test]
fn a_loosely_typed_ships_input_is_fed_as_the_statement_lays_it_out() {
    let lab = Lab::new();
    lab.case(
        "1",
        "  3 3\n  ...\n  .S.\n  ...\nB1 A0\n",
        "b1: enfonsat\na0: aigua\n\n...\n...\n...\n",
    );
    lab.write("class/s01.c", source("demo/class/s01.c"));
    lab.grade("").exits(0).has_verdicts("s01=AC");
}

#[test]
fn line_ends_and_trailing_space_pass_and_other_spacing_is_pe() {
    for actual in ["4 5", "4 5 \n", "4 5\n\n", "\u{FEFF}4 5\r\n"] {
        compare("4 5\n", actual, "").exits(0);
    }
    compare("4 5\n", "4\n5\n", "").exits(1).says(&["PE:"]);
    compare("a0: aigua\n", "A0:aigua\n", "--compare exact")
        .exits(1)
        .says(&["PE:"]);
    compare("4 5\n", "4\n5\n", "--compare tokens").exits(0);
    compare("4 5\n", "4 é\n", "--compare jutge")
        .exits(1)
        .says(&["WA:", "U+00E9"]);
}

#[test]
fn the_two_sides_never_look_alike() {
    compare("ab\n", "ab \n", "--compare exact")
        .exits(1)
        .says(&["line 1, column 3", "1 ab↵ | 1 ab·"]);
    let long = "x".repeat(249);
    compare(format!("{long}1{long}"), format!("{long}2{long}"), "")
        .exits(1)
        .says(&["column 250", "xx1xx", "xx2xx"]);
    compare("aigua\n", "\u{430}igua\n", "")
        .exits(1)
        .says(&["U+0430"]);
    compare("a b\n", "a\u{A0}b\n", "")
        .exits(1)
        .says(&["a·b", "a\\u{A0}b"]);
}

#[test]
fn bad_bytes_and_escape_codes_are_wa_and_stay_text_in_every_report() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write(
        "class/s01.sh",
        "#!/bin/sh\nprintf '\\340\\033[2J\\302\\233\\n'; printf '\\033]0;x\\007' >&2\n",
    );
    lab.write("class/s\x1b[31m.sh", SAYS_OK);
    let runs = [
        lab.grade("--out out").has_verdicts("s\x1b[31m=AC s01=WA"),
        lab.run("diff class/s01.sh").says(&["\\xE0\\x1B[2J"]),
        lab.run("grade class --cases cases"),
    ];
    let files = [
        "results.json",
        "grades.csv",
        "report.html",
        "feedback/s01.txt",
    ]
    .map(|name| lab.read(&format!("out/{name}")));
    for text in runs
        .iter()
        .flat_map(|run| [&run.stdout, &run.stderr])
        .chain(&files)
    {
        assert!(!text.contains(['\x1b', '\x07', '\u{9B}']), "{text:.2000}");
    }
}

#[test]
fn a_huge_reversed_output_gets_a_small_window() {
    let lines: Vec<String> = (1..=200_000).map(|number| format!("{number}\n")).collect();
    let shown = compare(
        lines.concat(),
        lines.iter().rev().cloned().collect::<String>(),
        "",
    )
    .exits(1)
    .says(&["line 1, column 1"]);
    assert!(shown.stdout.lines().count() < 16);
}

#[test]
fn a_tolerance_forgives_only_small_errors_in_decimals() {
    for (expected, actual, code) in [
        ("1.5", "nan", 1),
        ("inf", "0", 1),
        ("-5.5", "5.5", 1),
        ("0.00", "-0.00", 0),
        ("1000000007 0.5", "1000000008 0.5", 1),
        ("9007199254740993", "9007199254740992", 1),
        ("1000000007 0.5", "1000000007 0.5000009", 0),
    ] {
        compare(expected, actual, "--tolerance 1e-6").exits(code);
        compare(expected, actual, "--tolerance 1e-6 --compare tokens").exits(code);
    }
}

#[test]
fn a_missing_line_is_shown_where_it_belongs_and_not_after_the_empty_ones() {
    let lab = Lab::new();
    lab.write("expected", "a\nb\n");
    lab.write("actual", "a\n\n\n\n");
    lab.run("diff --expected expected --actual actual")
        .exits(1)
        .says(&["line 2, column 1: expected `b`, got an empty line"]);
}
