//! Which marks deserve a look, and outputs that differ without being plainly wrong.

use crate::choosing::{SUM_C, SUM_PY, doubts, summing};
use crate::lab::*;

#[test]
fn each_doubt_names_its_remedy_and_a_plainly_wrong_program_raises_none() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = summing(&[
        ("s01.py", &SUM_PY.replace("input()", "input('Numbers: ')")),
        ("s02.c", &SUM_C.replace("b); }", "b); return 1; }")),
        ("s03.c", &SUM_C.replace("int main", "void main")),
        ("s04.py", &SUM_PY.replace("a + b", "' ', a + b")),
        ("s05.py", &SUM_PY.replace("a + b", "a - b")),
        ("s06.py", "input()\nraise SystemExit(1)\n"),
        ("s07.c", "int main(void) { broken }\n"),
        (
            "s08.py",
            "import sys\nprint('No space left on device', file=sys.stderr)\nsys.exit(1)\n",
        ),
    ]);
    let run = lab.grade("--out out").exits(0);
    let run = run.has_verdicts("s01=WA s02=RE s03=RE s04=PE s05=WA s06=RE s07=CE s08=RE");
    assert_eq!(
        doubts(&run),
        "s01=prompts s02=exit-code s03=exit-code s04=spacing s05= s06= s07= s08="
    );
    assert!(
        run.stderr.trim_end().ends_with("Look at s02, s03"),
        "{}",
        run.stderr
    );
    run.says(&[
        "[exit-code] 2 submissions",
        "exit-code = \"any\"",
        "--pe-credit 1",
    ]);
    assert!(
        lab.read("out/feedback/s02.txt")
            .contains("output was right")
    );
    assert!(lab.read("out/grades.csv").contains("exit-code"));
    assert!(
        lab.read("out/report.html")
            .contains("lost the case to the exit code alone")
    );

    lab.write(
        "cases/fleetgrade.toml",
        "exit-code = 'any'\npe-credit = 1\n",
    );
    let run = lab
        .grade("")
        .has_verdicts("s01=WA s02=AC s03=AC s04=PE s05=WA s06=WA s07=CE s08=WA");
    assert_eq!(
        doubts(&run),
        "s01=prompts s02= s03= s04= s05= s06= s07= s08="
    );
}

#[test]
fn a_right_answer_just_past_the_time_limit_is_in_doubt_and_an_endless_loop_is_not() {
    let lab = Lab::new().with_ok_cases(1);
    let spins = "#include <stdio.h>\n#include <time.h>\n\
        int main(void) { while (clock() < CLOCKS_PER_SEC * SECONDS) {} puts(\"ok\"); }\n";
    lab.write("class/s01.c", spins.replace("SECONDS", "0.6"));
    lab.write("class/s02.c", spins.replace("SECONDS", "20"));
    let run = lab
        .grade("--time-limit 0.5")
        .has_verdicts("s01=TLE s02=TLE");
    assert_eq!(doubts(&run), "s01=near-limit s02=");
}

#[test]
fn a_library_that_is_not_installed_is_no_silent_zero() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = summing(&[
        ("s01.c", &format!("#include <cs50.h>\n{SUM_C}")),
        ("s02.py", &format!("import cs50\n{SUM_PY}")),
        ("s03.c", &format!("#include <ourcourse.h>\n{SUM_C}")),
        ("s04.c", &format!("#include <ourcourse.h>\n{SUM_C}\n")),
        ("s05.c", &format!("#include <stdoi.h>\n{SUM_C}")),
    ]);
    let run = lab
        .grade("")
        .has_verdicts("s01=JE s02=JE s03=CE s04=CE s05=CE");
    assert_eq!(
        doubts(&run),
        "s01= s02= s03=shared-cause s04=shared-cause s05="
    );
    run.says(&["the header ourcourse.h"]);
}

/// Grades one program that prints `output`, on one case.
fn verdict_on(answer: &[u8], output: &str, flags: &str) -> Run {
    let lab = Lab::new();
    lab.case("1", "\n", answer);
    lab.write(
        "class/s01.sh",
        format!("#!/bin/sh\nprintf '%s\\n' '{output}'\n"),
    );
    lab.grade(flags)
}

#[test]
fn a_split_number_is_no_matter_of_spacing() {
    verdict_on(b"12 3\n", "1 23", "").has_verdicts("s01=WA");
    verdict_on(b"12 3\n", "12  3", "").has_verdicts("s01=PE");
}

#[test]
fn a_tolerance_reaches_numbers_between_punctuation() {
    verdict_on(b"(0.333333, 1.5)\n", "(0.3333333, 1.5)", "--tolerance 1e-4").has_verdicts("s01=AC");
    verdict_on(b"(0.333333, 1.5)\n", "(0.34, 1.5)", "--tolerance 1e-4").has_verdicts("s01=WA");
}

#[test]
fn an_answer_in_a_code_page_means_what_a_clean_one_does() {
    verdict_on(b"a\xF1o\n", "año", "").has_verdicts("s01=AC");
    verdict_on(b"a\xF1o\n", "ano", "").has_verdicts("s01=WA");
}

#[test]
fn the_two_sides_of_a_difference_never_look_alike() {
    let message =
        plain(&verdict_on(b"Enter > 6 found\n", "Enter > ", "").row("s01")["failure"]["message"]);
    assert!(
        message.contains("`6`") && !message.contains("a space"),
        "{message}"
    );
}

#[test]
fn another_answer_is_no_prompt_and_a_crash_prints_no_right_output() {
    let lab = Lab::new();
    for (input, answer) in [
        ("2", "prime\n"),
        ("3", "prime\n"),
        ("5", "prime\n"),
        ("4", "not prime\n"),
        ("0", ""),
    ] {
        lab.case(input, input, answer);
    }
    lab.write(
        "class/s01.sh",
        "#!/bin/sh\n[ $(cat) = 4 ] && echo prime || echo not prime\n",
    );
    lab.write("class/s02.sh", "#!/bin/sh\nexit 1\n");
    assert_eq!(
        doubts(&lab.grade("").has_verdicts("s01=WA s02=RE")),
        "s01= s02="
    );
}
