//! Tests problems whose command-line arguments are described, and the titles of generated cases.

use crate::harness::*;

const CAESAR_SETTINGS: &str = "solution = 'solution.c'
arguments = '{key: int 1..100}'
input = '{text /[A-Za-z ,!]{1,40}/}'
";
const CAESAR: &str = r#"#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    if (argc != 2) { puts("Usage: caesar KEY"); return 1; }
    int key = atoi(argv[1]) % 26;
    for (int c; (c = getchar()) != EOF;) {
        int base = isupper(c) ? 'A' : 'a';
        putchar(isalpha(c) ? base + (c - base + key) % 26 : c);
    }
}
"#;
/// Prints each argument in brackets, and then its standard input.
const SHOWS_ARGUMENTS: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) printf("[%s]\n", argv[i]);
    for (int c; (c = getchar()) != EOF;) putchar(c);
}
"#;
/// Writes a binary file for an even argument, and fails with a message for an odd one.
const HALVES: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int n = atoi(argv[1]);
    if (n % 2) { fprintf(stderr, "%d is odd\n", n); return 3; }
    fprintf(fopen("half.bin", "w"), "%c\r\n%d", 0, n / 2);
    printf("%d\n", n / 2);
}
"#;

/// Returns a test folder that has a problem in `p/`.
fn with_problem(settings: &str, solution: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("p/fleetgrade.toml", settings);
    folder.write("p/solution.c", solution);
    folder
}

fn with_arguments(description: &str, solution: &str) -> TestFolder {
    let settings = format!("solution = 'solution.c'\narguments = '''{description}'''\n");
    with_problem(&settings, solution)
}

/// The names in `cases/` that end in this way.
fn names_ending_in(folder: &TestFolder, ending: &str) -> Vec<String> {
    let names = folder.read_files("cases").into_iter().map(|(name, _)| name);
    names.filter(|name| name.ends_with(ending)).collect()
}

#[test]
fn the_default_set_has_arguments_and_a_failure_is_shrunk_in_both_parts() {
    let folder = with_problem(CAESAR_SETTINGS, CAESAR);
    let ignores_large_keys = edited(
        CAESAR,
        "atoi(argv[1]) % 26",
        "atoi(argv[1]) > 30 ? 0 : atoi(argv[1])",
    );
    folder.write_class(&[("s01.c", CAESAR), ("s02.c", &ignores_large_keys)]);

    folder
        .run("grade class --problem p --format json --out results")
        .has_verdicts("s01=AC s02=WA");

    let feedback = folder.read("results/feedback/s02.txt");
    assert_contains(
        &feedback,
        "Every value is as large as is allowed (002-all-at-most)",
    );
    assert_contains(
        &folder.read("results/results.json"),
        "`key` is at its largest",
    );
    assert_contains(&feedback, "PROGRAM 31\n");
    folder
        .run("problems p")
        .says(&["Arguments An argument with key, a whole number from 1 to 100. Input A line"]);
}

#[test]
fn the_input_uses_the_names_of_the_arguments() {
    let folder = with_arguments("-n {n: int 1..9} {m: int 1..9}", SHOWS_ARGUMENTS);
    folder.append(
        "p/fleetgrade.toml",
        "input = \"{list n int 0..9}\\n@require n <= m\"",
    );
    folder
        .run("gen --problem p --out cases --seed 1 --count 12")
        .exits(0);
    folder
        .run("validate cases")
        .exits(0)
        .says(&["12 of 12 inputs valid"]);
    assert_eq!(folder.read("cases/001-all-at-least.args"), "-n 1 1\n");

    for (arguments, complaint) in [
        (
            "-n 2 2",
            "001-all-at-least.in:1:2: expected a space and item 2",
        ),
        ("-n 1 10", "argument 3 of its `.args`: 10 is out of range"),
        (
            "-n 1",
            "expected a whole number, and found no more arguments",
        ),
        (
            "-n 1 1 ''",
            "argument 4 of its `.args`: expected no more arguments",
        ),
        (
            "-n '1 1'",
            "expected the end of the argument, and found ` 1`",
        ),
        (
            "-n '1\n' 1",
            "argument 2 of its `.args`: a described argument is text on one line",
        ),
        ("-n 2 1", "a condition fails"),
    ] {
        folder.write("cases/001-all-at-least.args", arguments);
        folder
            .run("validate cases/001-all-at-least.in")
            .exits(1)
            .says(&[complaint]);
    }

    folder.write("cases/001-all-at-least.args", "-n 1 \0");
    let run = folder.run("validate cases/001-all-at-least.in").exits(2);
    run.says(&["no argument can hold a zero byte"]);
}

#[test]
fn a_list_of_arguments_is_checked_as_a_whole_without_an_input_file() {
    let folder = with_arguments("{list 1..5 int 1..9 sorted}", SHOWS_ARGUMENTS);
    folder.write("cases/1.args", "3 2\n");
    let run = folder.run("validate cases --problem p").exits(1);
    run.says(&["argument 2 of its `.args`: `2` is less than the item before it"]);
}

#[test]
fn a_text_with_spaces_or_quotes_and_an_empty_text_stay_one_argument() {
    let folder = with_arguments(
        r#"{text /a "b" c's/} {chars 0 /x/} {list 2 text / /} ."#,
        SHOWS_ARGUMENTS,
    );
    folder.write_class(&[("s01.c", SHOWS_ARGUMENTS)]);
    folder.run("gen --problem p --out cases --seed 1").exits(0);

    assert_eq!(
        folder.read("cases/001-all-at-least.out"),
        "[a \"b\" c's]\n[]\n[ ]\n[ ]\n[.]\n"
    );
    folder.grade("").has_verdicts("s01=AC");
}

#[test]
fn a_bad_description_is_refused_with_its_line_and_a_remedy() {
    for (description, complaint) in [
        (
            "{int 9..1}",
            "fleetgrade.toml:2:21: no number lies in this range",
        ),
        ("-s \"a b\"", "fleetgrade.toml:2:19: take this quote out"),
        ("a\nb", "fleetgrade.toml:2:17: `arguments` is one line"),
        ("{tree 3}", "move it to `input`"),
        ("-x{list 2 int 1..9}", "put spaces around the list"),
        ("@repeat 2", "a directive belongs in `input`"),
        (" ", "the description is empty"),
        (
            "{list 1..50000 int 10..99}",
            "the arguments could pass 64 KiB",
        ),
    ] {
        let folder = with_arguments(description, SHOWS_ARGUMENTS);
        folder
            .run("gen --problem p --out cases")
            .exits(2)
            .says(&[complaint]);
    }

    let folder = with_arguments("{n: int 1..9}", SHOWS_ARGUMENTS);
    folder.append("p/fleetgrade.toml", "input = '{int 1..m}'\n");
    folder
        .run("gen --problem p")
        .exits(2)
        .says(&["fleetgrade.toml:3:18: the name `m`"]);
    folder.append("p/fleetgrade.toml", "generator = 'solution.c'\n");
    folder
        .run("gen --problem p")
        .exits(2)
        .says(&["cannot go with `arguments`"]);
}

#[test]
fn a_case_that_happens_to_have_no_arguments_keeps_its_exit_code() {
    let folder = with_arguments("{list 0..1 int 1..9}", CAESAR);
    folder.run("gen --problem p --out cases --seed 1").exits(0);
    assert_eq!(folder.read("cases/001-all-at-least.exit"), "1\n");
}

#[test]
fn exit_codes_errors_and_files_are_stored_and_go_with_their_set() {
    let folder = with_arguments("{int 1..6}", HALVES);
    folder.append("p/fleetgrade.toml", "compare-stderr = true\n");
    folder.write_class(&[
        ("s01.c", HALVES),
        ("s02.c", &edited(HALVES, "is odd", "is bad")),
        ("s03.c", &edited(HALVES, "half.bin", "other.bin")),
    ]);
    folder.run("gen --problem p --out cases --seed 1").exits(0);

    assert_eq!(folder.read("cases/001-all-at-least.exit"), "3\n");
    assert_eq!(folder.read("cases/001-all-at-least.err"), "1 is odd\n");
    assert_eq!(
        folder.read("cases/002-all-at-most.expect/half.bin"),
        "\0\r\n3"
    );
    assert_contains(
        &folder.read("cases/manifest.json"),
        "002-all-at-most.expect/half.bin",
    );
    folder.grade("").has_verdicts("s01=AC s02=WA s03=WA");
    folder.run("solve --check cases").exits(0);

    folder.write("p/solution.c", SHOWS_ARGUMENTS);
    folder.run("gen --out cases --seed 1").exits(0);
    for ending in [".exit", ".err", ".expect"] {
        assert_eq!(names_ending_in(&folder, ending), [""; 0]);
    }
}

#[test]
fn a_file_that_the_teacher_changed_or_added_is_never_passed_over() {
    let folder = with_arguments("{int 1..6}", HALVES);
    folder.write_class(&[("s01.c", HALVES)]);
    folder.run("gen --problem p --out cases --seed 1").exits(0);

    folder.write("cases/001-all-at-least.args", "2\n");
    folder
        .grade("")
        .exits(2)
        .says(&["still have their old answers"]);
    folder
        .run("gen --out cases --seed 1")
        .exits(2)
        .says(&["001-all-at-least.args"]);

    folder.write("cases/002-all-at-most.exit", "7\n");
    folder
        .run("gen --out cases --seed 1 --force")
        .exits(0)
        .says(&["may not fit: 002-all-at-most.exit."]);
    assert_eq!(folder.read("cases/002-all-at-most.exit"), "7\n");
}

#[test]
fn hunted_cases_have_arguments_and_their_whole_answers_are_renewed() {
    let folder = with_arguments("{int 1..99}", HALVES);
    // The last case of the set ignores the output, and must not be the model for fresh cases.
    folder.append(
        "p/fleetgrade.toml",
        "compare-stderr = true\n[cases.last]\nargs = '1'\nexit = 3\n",
    );
    let wrong_error = edited(
        HALVES,
        r#"odd\n", n)"#,
        r#"odd\n", n > 20 && n < 80 ? 0 : n)"#,
    );
    let wrong_output = edited(
        HALVES,
        r#""%d\n", n / 2"#,
        r#""%d\n", n > 20 && n < 80 ? 0 : n / 2"#,
    );
    folder.write_class(&[("s01.c", &wrong_error), ("s02.c", &wrong_output)]);
    folder
        .run("gen --problem p --out cases --seed 1 --count 3")
        .exits(0);
    folder.shell("rm -r cases/003-*");

    folder
        .run("hunt class --cases cases --seed 1 --count 60 --add")
        .exits(1)
        .says(&["Fresh cases fail 2 of the 2"]);
    folder.grade("--out results").has_verdicts("s01=WA s02=WA");
    assert_contains(
        &folder.read("results/feedback/s01.txt"),
        "which the other cases miss",
    );

    folder.write("p/solution.c", SHOWS_ARGUMENTS);
    folder
        .run("gen --out cases --seed 1 --count 3 --force")
        .exits(0);
    assert_eq!(names_ending_in(&folder, ".args").len(), 5);
    assert_eq!(names_ending_in(&folder, ".exit"), [""; 0]);
    assert_omits(&folder.read("cases/manifest.json"), ".exit");
    assert_contains(&folder.read("cases/hunt-001.out"), "[");
}

#[test]
fn samples_and_extra_cases_bring_their_arguments_into_the_set_and_the_kit() {
    let folder = with_problem(
        &format!("{CAESAR_SETTINGS}extra-cases = 'by-hand'\n"),
        CAESAR,
    );
    folder.write("p/sample-1.in", "Hello\n");
    folder.write("p/sample-1.args", "13\n");
    folder.write("p/by-hand/wraps.txt", "xyz\n");
    folder
        .run("gen --problem p --out cases")
        .exits(2)
        .says(&["wraps.txt: argument 1"]);

    folder.write("p/by-hand/wraps.args", "3\n");
    folder
        .run("gen --problem p --out cases --seed 1 --count 8")
        .exits(0);
    assert_eq!(folder.read("cases/sample-1.out"), "Uryyb\n");
    assert_eq!(
        folder.run("solve cases/extra-wraps.in").exits(0).stdout,
        "abc\n"
    );
    assert_omits(&folder.run("audit cases").stdout, "key at its most");

    folder.run("kit --cases cases --out kit").exits(0);
    assert_eq!(
        folder.shell("cat $(find kit -name '*.args')").stdout,
        "13\n"
    );
}

#[test]
fn a_written_case_that_breaks_the_description_is_not_called_the_smallest_failure() {
    let usage_case = "[cases.usage]\nargs = ''\noutput = 'Usage: caesar KEY'\nexit = 1\n";
    let folder = with_problem(&format!("{CAESAR_SETTINGS}{usage_case}"), CAESAR);
    let wrong_usage = edited(CAESAR, "Usage", "Try");
    let wrong_shift_too = edited(&wrong_usage, "base + key", "base + key + 1");
    folder.write_class(&[("s01.c", &wrong_usage), ("s02.c", &wrong_shift_too)]);

    let run = folder.run("grade class --problem p --format json --out results --reveal");
    run.has_verdicts("s01=WA s02=WA");

    assert_omits(
        &folder.read("results/feedback/s01.txt"),
        "Smallest failing input",
    );
    let feedback = folder.read("results/feedback/s02.txt");
    let (_, smallest_failure) = feedback.split_once("Smallest failing input").unwrap();
    assert_contains(smallest_failure, "PROGRAM 1\n");
}

#[test]
fn a_random_case_of_one_number_is_called_neither_small_nor_large() {
    let folder = TestFolder::new();
    let settings = "solution = \"solution.sh\"\ninput = \"{n: int 0..10^7}\"\n";
    folder.write("p/fleetgrade.toml", settings);
    folder.write("p/solution.sh", "#!/bin/sh\ncat\n");
    folder.write("class/s01.sh", PRINTS_OK);
    folder.run("gen --problem p --seed 1 --out cases").exits(0);

    let results = folder.grade("--no-shrink").json();
    let mut random_cases = results["cases"].as_array().unwrap().clone();
    random_cases.retain(|case| as_text(&case["name"]).contains("random-"));
    assert!(!random_cases.is_empty());
    for case in random_cases {
        assert_eq!(case["title"], "A random input");
    }
}
