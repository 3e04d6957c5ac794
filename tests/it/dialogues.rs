//! Programs that talk to their user: `contains`, credit for each line, and pasted answers.

use crate::coursework::settings_from_manual;
use crate::harness::*;
use crate::written_cases::with_settings;

const AREA: &str = "w = int(input('Width: '))\nh = int(input('Height: '))\nprint('Area:', w * h)\n";
const AREA_IN_C: &str = r#"#include <stdio.h>
int main(void) {
    int w = 0, h = 0;
    printf("Width: ");
    scanf("%d", &w);
    printf("Height: ");
    scanf("%d", &h);
    printf("Area: %d\n", w + h);
}"#;

fn doubted_ids(run: &Run) -> String {
    let rows = run.rows();
    let doubted = rows
        .iter()
        .filter(|row| row["doubts"][0]["kind"] == "prompts");
    doubted
        .map(|row| as_text(&row["id"]))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn contains_passes_the_answer_among_other_words_but_not_among_other_answers() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let settings = "compare = 'contains'\ncases.a = { input = '7', output = 'prime' }\ncases.b = { input = '8', output = 'not prime' }";
    let program = |prompt: &str, words: &str| {
        format!("n = int(input('{prompt}'))\nprint(n, 'is', {words})\nprint('Bye')")
    };
    let right_words = "'prime' if n % 2 else 'not prime'";
    let folder = with_settings(
        settings,
        &[
            ("s01.py", &program("Number: ", right_words)),
            (
                "s02.py",
                &program("Is it prime or not prime? ", right_words),
            ),
            ("s03.py", &program("", "'not prime'")),
            ("s04.py", &program("", &format!("({right_words}).upper()"))),
        ],
    );
    let run = folder.grade("").has_verdicts("s01=AC s02=AC s03=WA s04=PE");
    assert_eq!(run.row("s03")["score"], 50.0);
    assert_contains(&doubted_ids(&run), "s02");
    assert_omits(&doubted_ids(&run), "s01");
}

#[test]
fn each_right_line_earns_its_share() {
    let class = [
        ("s01.sh", "printf '%s\\n' a b c"),
        ("s02.sh", "printf '%s\\n' a b c d bye"),
        ("s03.sh", "printf '%s\\n' a b c; exit 3"),
        ("s04.sh", "printf '%s\\n' a b c d e"),
    ];
    let settings = "credit = 'lines'\ncases.one = { input = '1', output = \"a\\nb\\nc\\nd\" }\ncases.two = { input = '2', output = 'e', weight = 0 }";
    let folder = with_settings(settings, &class);
    folder
        .grade("--out results")
        .has_marks("s01=75.0 s02=80.0 s03=0.0 s04=80.0");
    folder
        .grade("--compare contains")
        .has_marks("s01=75.0 s02=100.0 s03=0.0 s04=0.0");

    folder.edit("cases/fleetgrade.toml", "credit = 'lines'", "");
    folder
        .grade("--out results")
        .has_marks("s01=0.0 s02=0.0 s03=0.0 s04=0.0");
}

#[test]
fn a_model_answer_passes_its_own_pasted_transcript() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let settings = settings_from_manual("docs/one-file.md", "pasted");
    let folder = with_settings(&settings, &[("s01.py", AREA), ("s02.c", AREA_IN_C)]);
    folder.write_case(
        "square",
        "1\r\n1\r\n",
        "Width: 1\r\nHeight: 1\r\nArea: 1\r\n",
    );
    for flags in ["", "--compare contains", "--compare exact"] {
        folder.grade(flags).has_verdicts("s01=AC s02=WA");
    }
    folder.run("kit --cases cases --out kit").exits(0);
    folder.run("diff class/s01.py --cases kit").exits(0);

    folder.write_case("square", "5\n6\n", "Width: 5\nArea: 30\n");
    folder
        .grade("")
        .exits(2)
        .says(&["square.out", "lacks `6`, line 2 of the input"]);
}

#[test]
#[cfg(target_os = "linux")]
fn feedback_shows_the_run_with_the_typed_lines_in_place() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let settings = "compare = 'contains'\ncases.sample = { input = \"3\\n4\", output = '12' }\ncases.other = { input = \"77\\n2\", output = '154' }";
    let only_hidden_fails = edited(AREA, "w * h", "12");
    let folder = with_settings(
        settings,
        &[
            ("s01.py", &edited(AREA, "*", "+")),
            ("s02.c", AREA_IN_C),
            ("s03.py", &only_hidden_fails),
        ],
    );
    folder.grade("--out results");
    for id in ["s01", "s02"] {
        let feedback = folder.read(&format!("results/feedback/{id}.txt"));
        let lines: Vec<&str> = feedback.lines().map(str::trim).collect();
        assert_contains(&lines.join("\n"), "Width: 3\nHeight: 4\nArea: 7");
    }
    assert_omits(&folder.read("results/feedback/s03.txt"), "77");
}

#[test]
#[cfg(target_os = "linux")]
fn solve_writes_a_transcript_under_echo_and_prompts_get_a_warning_without_it() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let settings = "solution = 'area.py'\ncompare = 'contains'\n[cases.a]\ninput = \"3\\n1\"\n";
    let folder = with_settings(&format!("echo = true\n{settings}"), &[("s01.py", AREA)]);
    folder.write("cases/area.py", AREA);
    folder.run("solve cases").exits(0);
    assert_contains(
        &folder.read("cases/fleetgrade.toml"),
        "Width: 3\nHeight: 1\nArea: 3\n",
    );
    folder.run("solve --check cases").exits(0);
    assert_omits(&folder.grade("").has_marks("s01=100.0").stderr, "prompts");

    folder.write("cases/fleetgrade.toml", settings);
    folder.run("solve cases").exits(0);
    folder.grade("").says(&["holds the solution's prompts"]);
}

#[test]
fn the_teacher_is_warned_if_the_solution_prints_another_cases_answer() {
    let settings = "solution = 'a.sh'\ncompare = 'contains'\ncases.a = { input = '4', output = '8' }\ncases.b = { input = '1', output = '2' }";
    let solution = "#!/bin/sh\nread -r n; echo \"2 times $n is $((2 * n))\"";
    let folder = with_settings(settings, &[("s01.sh", solution)]);
    folder.write("cases/a.sh", solution);
    folder
        .grade("")
        .says(&["on a, the solution's output also holds the answer to another case"]);
    folder.run("solve --check cases").exits(0);
}

#[test]
fn a_number_too_many_gets_a_doubt_even_if_it_is_always_the_same() {
    let settings = "compare = 'contains'\ncases.a = { input = '4', output = '8' }\ncases.b = { input = '7', output = '14' }";
    let class = [
        ("s01.sh", "read -r n; echo 'Give 1 number'; echo $((2 * n))"),
        ("s02.sh", "read -r n; echo $((2 * n)); echo 0"),
    ];
    let run = with_settings(settings, &class)
        .grade("")
        .has_verdicts("s01=AC s02=AC");
    assert_eq!(doubted_ids(&run), "s02");
}

#[test]
fn fixed_text_that_gives_or_takes_marks_gets_a_doubt() {
    let settings = "compare = 'contains'\ncases.a = { input = '3', output = '6' }\ncases.b = { input = '7', output = '14' }\ncases.c = { input = '9', output = '18' }";
    let class = [
        ("s01.sh", "read -r n; echo \"Exercise 6 gives $((n + 1))\""),
        (
            "s02.sh",
            "read -r n; echo \"Exercise 6 gives $((n == 9 ? 0 : 2 * n))\"",
        ),
        ("s03.sh", "echo 6"),
    ];
    assert_eq!(
        doubted_ids(&with_settings(settings, &class).grade("")),
        "s01 s02"
    );
}

#[test]
fn a_drawing_under_contains_gets_a_warning() {
    let folder = with_settings(
        "compare = 'contains'\ncases.a.output = \"#\\n##\"",
        &[("s01.sh", "echo '#'")],
    );
    folder
        .grade("")
        .says(&["ignores the shape of a drawing such as the answer to a"]);
}
