//! Tests doubts, and outputs that differ from the answer without being plainly wrong.
//!
//! A "doubt" tells the teacher that a mark deserves a look, because the student may have lost
//! points to a technicality. The verdict `PE` means an output that is right except for its layout,
//! and `JE` that fleetgrade gives no mark.

use crate::choosing::{SUM_C, SUM_PY, doubt_kinds, with_sum_cases};
use crate::harness::*;

/// Grades one program that prints `output`, on one case with this answer.
fn grade_output(answer: &[u8], output: &str, flags: &str) -> Run {
    let folder = TestFolder::new();
    folder.write_case("1", "\n", answer);
    folder.write(
        "class/s01.sh",
        format!("#!/bin/sh\nprintf '%s\\n' '{output}'\n"),
    );
    folder.grade(flags)
}

#[test]
fn a_technicality_raises_a_doubt_with_a_remedy_that_works() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let fakes_a_full_disk = "import sys\n\
        print('No space left on device', file=sys.stderr)\n\
        sys.exit(1)\n";
    let folder = with_sum_cases(&[
        // These four are right, except for a prompt, an exit code or a space.
        ("s01.py", &SUM_PY.replace("input()", "input('Numbers: ')")),
        ("s02.c", &SUM_C.replace("b); }", "b); return 1; }")),
        ("s03.c", &SUM_C.replace("int main", "void main")),
        ("s04.py", &SUM_PY.replace("a + b", "' ', a + b")),
        // These four are plainly wrong.
        ("s05.py", &SUM_PY.replace("a + b", "a - b")),
        ("s06.py", "input()\nraise SystemExit(1)\n"),
        ("s07.c", "int main(void) { broken }\n"),
        ("s08.py", fakes_a_full_disk),
    ]);

    let run = folder
        .grade("--out out")
        .exits(0)
        .has_verdicts("s01=WA s02=RE s03=RE s04=PE s05=WA s06=RE s07=CE s08=RE")
        .says(&[
            "[exit-code] 2 submissions",
            "exit-code = \"any\"",
            "--pe-credit 1",
        ]);
    assert_eq!(
        doubt_kinds(&run),
        "s01=prompts s02=exit-code s03=exit-code s04=spacing s05= s06= s07= s08="
    );
    let stderr = run.stderr.trim_end();
    assert!(stderr.ends_with("Look at s02, s03"), "{stderr}");

    // Every report mentions the doubt.
    assert_contains(&folder.read("out/feedback/s02.txt"), "output was right");
    assert_contains(&folder.read("out/grades.csv"), "exit-code");
    assert_contains(
        &folder.read("out/report.html"),
        "lost the case to the exit code alone",
    );

    // The two suggested settings remove their doubts.
    folder.write(
        "cases/fleetgrade.toml",
        "exit-code = 'any'\npe-credit = 1\n",
    );
    let regrade = folder
        .grade("")
        .has_verdicts("s01=WA s02=AC s03=AC s04=PE s05=WA s06=WA s07=CE s08=WA");
    assert_eq!(
        doubt_kinds(&regrade),
        "s01=prompts s02= s03= s04= s05= s06= s07= s08="
    );
}

#[test]
fn a_right_answer_just_past_the_time_limit_is_in_doubt_and_an_endless_loop_is_not() {
    let answers_after_seconds = r#"#include <stdio.h>
#include <time.h>
int main(void) { while (clock() < CLOCKS_PER_SEC * SECONDS) {} puts("ok"); }
"#;
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write(
        "class/s01.c",
        answers_after_seconds.replace("SECONDS", "0.6"),
    );
    folder.write(
        "class/s02.c",
        answers_after_seconds.replace("SECONDS", "20"),
    );

    let run = folder
        .grade("--time-limit 0.5")
        .has_verdicts("s01=TLE s02=TLE");
    assert_eq!(doubt_kinds(&run), "s01=near-limit s02=");
}

#[test]
fn a_library_that_is_not_installed_is_no_silent_zero() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_sum_cases(&[
        // fleetgrade knows that cs50 is a real library.
        ("s01.c", &format!("#include <cs50.h>\n{SUM_C}")),
        ("s02.py", &format!("import cs50\n{SUM_PY}")),
        // Two different programs miss the same unknown header.
        ("s03.c", &format!("#include <ourcourse.h>\n{SUM_C}")),
        ("s04.c", &format!("#include <ourcourse.h>\n{SUM_C}\n")),
        // This is just a typo.
        ("s05.c", &format!("#include <stdoi.h>\n{SUM_C}")),
    ]);

    let run = folder
        .grade("")
        .has_verdicts("s01=JE s02=JE s03=CE s04=CE s05=CE")
        .says(&["the header ourcourse.h"]);
    assert_eq!(
        doubt_kinds(&run),
        "s01= s02= s03=shared-cause s04=shared-cause s05="
    );
}

#[test]
fn splitting_a_number_is_a_wrong_answer_and_not_a_spacing_error() {
    grade_output(b"12 3\n", "1 23", "").has_verdicts("s01=WA");
    grade_output(b"12 3\n", "12  3", "").has_verdicts("s01=PE");
}

#[test]
fn a_tolerance_applies_to_numbers_between_punctuation() {
    let answer = b"(0.333333, 1.5)\n";
    grade_output(answer, "(0.3333333, 1.5)", "--tolerance 1e-4").has_verdicts("s01=AC");
    grade_output(answer, "(0.34, 1.5)", "--tolerance 1e-4").has_verdicts("s01=WA");
}

#[test]
fn an_answer_saved_in_latin_1_matches_the_same_text_in_utf8() {
    let answer_in_latin_1 = b"a\xF1o\n";
    grade_output(answer_in_latin_1, "año", "").has_verdicts("s01=AC");
    grade_output(answer_in_latin_1, "ano", "").has_verdicts("s01=WA");
}

#[test]
fn an_output_that_stops_after_a_space_is_told_the_missing_word() {
    let row = grade_output(b"Enter > 6 found\n", "Enter > ", "").row("s01");
    let message = as_text(&row["failure"]["message"]);
    assert_contains(&message, "`6`");
    assert_omits(&message, "a space");
}

#[test]
fn a_wrong_program_that_only_looks_nearly_right_raises_no_doubt() {
    let folder = TestFolder::new();
    folder.write_case("2", "2", "prime\n");
    folder.write_case("3", "3", "prime\n");
    folder.write_case("5", "5", "prime\n");
    folder.write_case("4", "4", "not prime\n");
    folder.write_case("0", "0", "");
    // The wrong answer `not prime` looks like the prompt `not` followed by the right answer.
    let opposite_answers = "#!/bin/sh\n[ $(cat) = 4 ] && echo prime || echo not prime\n";
    folder.write("class/s01.sh", opposite_answers);
    // This crash prints nothing, which happens to be the right output for the case `0`.
    folder.write("class/s02.sh", "#!/bin/sh\nexit 1\n");

    let run = folder.grade("").has_verdicts("s01=WA s02=RE");
    assert_eq!(doubt_kinds(&run), "s01= s02=");
}
