//! Cases that are written in the settings, with their titles, hints and errors.

use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::coursework::settings_from_manual;
use crate::harness::*;

const COINS: &str = r#"
while printf 'Cents: '; read -r cents; do
    case $cents in -*) continue ;; *[!0-9]*) echo 'That is not a number' >&2; exit 1 ;; esac
    echo "You get $((cents / 25 + cents % 25 / 10 + cents % 25 % 10 / 5 + cents % 5)) coins"
    exit
done"#;
const DOUBLE: &str = "read -r n; echo $((2 * n))";

pub fn with_settings(settings: &str, class_files: &[(&str, &str)]) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", settings);
    folder.write_class(class_files);
    folder
}

fn with_coins() -> TestFolder {
    with_settings(
        &settings_from_manual("docs/one-file.md", "coins"),
        &[
            ("s01.sh", COINS),
            (
                "s02.sh",
                &edited(COINS, "-*) continue ;; *[!0-9]*", "[a-z]*"),
            ),
            ("s03.sh", "exit 1"),
            ("s04.sh", &edited(COINS, " >&2", "")),
        ],
    )
}

#[test]
fn the_manuals_exercise_gives_fair_marks_however_it_is_named() {
    let folder = with_coins();
    for flag in [
        "--cases cases",
        "--problem cases",
        "--cases cases --config cases/fleetgrade.toml",
    ] {
        folder
            .run(&format!("grade class {flag} --format json"))
            .has_marks("s01=100.0 s02=50.0 s03=0.0 s04=75.0")
            .says(&["printed on standard output instead"]);
    }
}

#[test]
fn feedback_shows_the_title_and_hint_of_a_hidden_case_and_nothing_else_of_it() {
    let folder = with_coins();
    folder.grade("--out results");
    for _ in ["after grading", "after reading the results again"] {
        let feedback = folder.read("results/feedback/s02.txt");
        assert_contains(&feedback, "Asks again after a negative amount");
        assert_contains(&feedback, "Keep asking until");
        assert_omits(&feedback, "15");
        assert_omits(&feedback, "Refuses an amount");
        folder.run("report results").exits(0);
    }
}

#[test]
fn a_file_that_is_saved_another_way_gives_the_same_cases() {
    let folder = with_coins();
    let cases_hash = || folder.grade("--only s01").json()["cases_hash"].clone();
    let clean_hash = cases_hash();
    let for_windows = folder.read("cases/fleetgrade.toml").replace('\n', "\r\n");
    for bytes in [
        format!("\u{FEFF}{for_windows}").into_bytes(),
        utf16(&for_windows),
    ] {
        folder.write("cases/fleetgrade.toml", bytes);
        assert_eq!(cases_hash(), clean_hash);
    }
}

#[test]
fn patterns_describe_cases_on_disk_and_a_cases_own_name_beats_them() {
    let own_tables = r#"
[cases.b-large]
weight = 5
public = true
title = "Doubles a million"
[cases.sample]
public = false
[cases.c-large]
input = "7"
output = "14"
"#;
    let settings = settings_from_manual("docs/one-file.md", "patterns") + own_tables;
    let folder = with_settings(
        &settings,
        &[("s01.sh", "echo 2000"), ("s02.sh", "echo 2000000")],
    );
    folder.write_case("sample", "4321\n", "8642\n");
    folder.write_case("a-large", "1000\n", "2000\n");
    folder.write_case("b-large", "1000000\n", "2000000\n");

    folder
        .grade("--out results")
        .has_marks("s01=25.0 s02=41.67");
    let feedback = folder.read("results/feedback/s01.txt");
    for phrase in ["Doubles a million", "how large the sum", "1000000"] {
        assert_contains(&feedback, phrase);
    }
    assert_omits(&folder.read("results/feedback/s02.txt"), "4321");
}

#[test]
fn written_cases_stand_beside_generated_ones_and_may_break_the_description() {
    let settings = "solution = 'double.sh'\ninput = '{int 1..99}'\n[cases.negative]\ninput = '-4'\noutput = '-8'";
    let folder = with_settings(
        settings,
        &[
            ("s01.sh", DOUBLE),
            ("s02.sh", "read -r n; echo $((2 * ${n#-}))"),
        ],
    );
    folder.write("cases/double.sh", format!("#!/bin/sh\n{DOUBLE}"));
    folder.grade("").has_marks("s01=100.0 s02=98.04");
    folder
        .run("gen --problem cases --out cases/set --count 4")
        .exits(0);
    folder
        .run("grade class --cases cases/set --format json")
        .has_marks("s01=100.0 s02=80.0");
}

#[test]
fn a_case_may_have_files_and_a_comparison_of_its_own() {
    let settings = r#"
[cases.copies]
args = ["my list.txt", "copy.txt"]
files = { "my list.txt" = "one" }
expect = { "copy.txt" = "one" }
[cases.greets]
output = "hello"
compare = "contains"
"#;
    let class = [
        ("s01.sh", "[ $# = 0 ] || cp \"$1\" \"$2\"; echo Oh hello"),
        ("s02.sh", "echo hello"),
    ];
    let folder = with_settings(settings, &class);
    folder.grade("").has_marks("s01=100.0 s02=50.0");
    folder
        .grade("--compare lines")
        .has_marks("s01=50.0 s02=50.0");
}

#[test]
fn bad_tables_get_the_line_the_cause_and_the_next_step() {
    for (tables, message) in [
        (
            "[cases.a]\ninput = '1'",
            ":2: the case `a` has no `output`, `error` or `exit`; write one",
        ),
        (
            "[cases.a]\noutput = 4",
            ":3: invalid type: integer `4`, expected a string; put the value in quotes",
        ),
        ("[cases.a]\nexit = 256", "write a number from 0 to 255"),
        ("[cases.a]\nouput = '4'", ":3: unknown field `ouput`"),
        ("[cases.a]\noutput = '4'\necho = true", "move that line up"),
        (
            "[cases.a]\nexit = 1\nargs = '\"x'",
            ":4: a quote within the arguments is not closed",
        ),
        ("[cases.*-a]", "with quotes around a name"),
        ("[cases.'*-a']\noutput = '4'", ":2: `*-a` is a pattern"),
        (
            "[cases.'../a']\noutput = '4'",
            ":2: `../a` cannot be the name of a case",
        ),
        (
            "[cases.a]\nexit = 1\nfiles = { '../x' = '' }",
            "`../x` is no file in the program's folder",
        ),
        ("[cases.ONE]\noutput = '4'", ":2: the name `ONE` is taken"),
        ("[cases.'*-a']\nweight = 2", ":2: `*-a` matches no case"),
        ("[cases.'[']\nhint = 'x'", ":2: `[` is not a valid pattern"),
    ] {
        let folder = with_settings(&format!("format = 1\n{tables}"), &[("s01.sh", DOUBLE)]);
        folder.write_case("one", "1\n", "2\n");
        folder
            .grade("")
            .exits(2)
            .says(&["fleetgrade.toml:", message]);
    }
}

#[test]
fn a_key_without_effect_gets_a_warning() {
    let settings = "compare-stderr = true\n[[groups]]\nname = 'g'\ncases = ['one']\npoints = 1\n[cases.one]\nweight = 2\n[cases.two]\nhint = 'x'";
    let folder = with_settings(settings, &[("s01.sh", DOUBLE)]);
    folder.write_case("one", "1\n", "2\n");
    folder.grade("").has_marks("s01=100.0").says(&[
        "`compare-stderr` has no effect",
        "the `weight` of `one` has no effect",
        ":8: `two` matches no case",
    ]);
}

#[test]
fn solve_fills_in_what_is_missing_and_keeps_the_rest_of_the_file() {
    let before = "# Café\nsolution = 'coins.sh'\ncompare = 'contains'\n\n[cases.a] # by hand\ninput = '41'\noutput = '4'\n\n[cases.b]\n  input = '15' # why\n@b\n# The last one.\n[cases.c]\ninput = 'x'\n@c";
    let after = before
        .replace("@b", "  output = \"Cents: You get 2 coins\"\n")
        .replace("@c", "output = \"Cents: \"\nexit = 1\n");
    let saved = |text: &str| {
        format!(
            "\u{FEFF}{}",
            text.replace("@b", "")
                .replace("@c", "")
                .replace('\n', "\r\n")
        )
    };
    let folder = with_settings(&saved(before), &[("s01.sh", COINS)]);
    folder.write("cases/coins.sh", format!("#!/bin/sh\n{COINS}"));
    let path = folder.path("cases/fleetgrade.toml");
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o600)).unwrap();

    folder
        .run("solve --check cases")
        .exits(1)
        .says(&[":9: `b` has no `output`"]);
    assert_eq!(folder.read("cases/fleetgrade.toml"), saved(before));
    folder
        .run("solve cases")
        .exits(0)
        .says(&["1 right already, 2 written"]);
    assert_eq!(folder.read("cases/fleetgrade.toml"), saved(&after));
    assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o600);
    folder.grade("").has_marks("s01=100.0");
}

#[test]
fn solve_replaces_a_wrong_output_only_by_force() {
    let settings = "solution = 'double.sh'\n[cases.a]\ninput = '4'\noutput = '9' # mine\n";
    let folder = with_settings(settings, &[("s01.sh", DOUBLE)]);
    folder.write("cases/double.sh", format!("#!/bin/sh\n{DOUBLE}"));
    folder.grade("").says(&[
        "differs from what the solution prints",
        "solve --check cases/fleetgrade.toml",
    ]);
    folder
        .run("solve cases/fleetgrade.toml")
        .exits(1)
        .says(&[":2: the reference fails `a`"]);
    assert_eq!(folder.read("cases/fleetgrade.toml"), settings);
    folder.run("solve --force cases/fleetgrade.toml").exits(0);
    assert_eq!(
        folder.read("cases/fleetgrade.toml"),
        settings.replace("'9'", "\"8\"")
    );
}

#[test]
fn an_error_file_counts_only_when_the_settings_say_so() {
    let complains = "echo \"no file $1\" >&2; exit 1";
    let folder = with_settings(
        "solution = 'tool.sh'\n",
        &[("s01.sh", complains), ("s02.sh", "exit 1")],
    );
    folder.write("cases/tool.sh", format!("#!/bin/sh\n{complains}"));
    folder.write("cases/1.args", "a.txt\n");
    folder.write("cases/2.args", "b.txt\n");
    folder.write("cases/1.err", "no file a.txt\r\n");
    folder.run("solve cases").exits(0);
    folder
        .grade("")
        .has_marks("s01=100.0 s02=100.0")
        .says(&["not compared with 1.err"]);

    folder.append("cases/fleetgrade.toml", "compare-stderr = true\n");
    folder
        .run("solve cases")
        .exits(0)
        .says(&["1 right already, 1 written"]);
    assert_eq!(folder.read("cases/2.err"), "no file b.txt\n");
    folder.grade("").has_marks("s01=100.0 s02=0.0");
}

#[test]
fn a_kit_has_the_public_cases_with_their_hints_and_no_hidden_one() {
    let folder = with_coins();
    folder.append(
        "cases/fleetgrade.toml",
        "public = true\nhint = 'Say so on standard error.'\n",
    );
    folder.run("kit --cases cases --out kit").exits(0);
    for (_, bytes) in folder.read_files("kit") {
        assert_omits(&String::from_utf8(bytes).unwrap(), "again");
    }
    folder
        .run("diff class/s01.sh --cases kit")
        .exits(0)
        .says(&["2 of 2"]);
    folder
        .run("diff class/s04.sh --cases kit")
        .exits(1)
        .says(&["Say so on standard error."]);
}

#[test]
fn each_problem_of_a_lab_may_be_one_file() {
    let folder = with_settings(
        "[[problems]]\nname = 'a'\n[[problems]]\nname = 'b'\n",
        &[("s01/a.sh", DOUBLE), ("s01/b.sh", DOUBLE)],
    );
    folder.write(
        "cases/a/fleetgrade.toml",
        "cases.one = { input = '1', output = '2' }",
    );
    folder.write(
        "cases/b/fleetgrade.toml",
        "cases.one = { input = '1', output = '3' }",
    );
    folder.grade("").has_marks("s01=50.0");
    folder.append("cases/fleetgrade.toml", "[cases.one]\nhint = 'x'\n");
    folder
        .grade("")
        .exits(2)
        .says(&["`cases` belongs to one problem"]);
}

#[test]
fn an_error_counts_neither_in_a_tracebacks_source_nor_in_silence_beside_another() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let settings = "compare = 'contains'\ncases.a = { args = 'x', error = 'cannot open', exit = 1 }\ncases.b = { args = '', error = 'usage', exit = 1 }";
    let class = [
        ("s01.py", "print('cannot open', file=sys.stderr)"),
        (
            "s02.sh",
            "[ $# = 0 ] || echo cannot open >&2; echo usage >&2; exit 1",
        ),
    ];
    let run = with_settings(settings, &class)
        .grade("")
        .has_marks("s01=0.0 s02=50.0");
    assert_eq!(run.row("s02")["doubts"][0]["kind"], "prompts");
}

#[test]
fn solve_keeps_the_parts_that_are_right_and_writes_nothing_that_its_solution_would_fail() {
    let settings = "solution = 'a.sh'\ncompare = 'contains'\n[cases.a]\noutput = 'Sum ... 3'\nerror = 'warn'\nexit = 2\n";
    let folder = with_settings(settings, &[]);
    folder.write(
        "cases/a.sh",
        "#!/bin/sh\nprintf 'Sum is 3'; echo a warn >&2; exit 1",
    );
    folder.run("solve --force cases").exits(0);
    assert_eq!(
        folder.read("cases/fleetgrade.toml"),
        settings.replace('2', "1")
    );

    folder.write(
        "cases/fleetgrade.toml",
        "solution = 'a.sh'\ncompare = 'exact'\ncases.a.input = '1'",
    );
    folder
        .run("solve cases")
        .exits(1)
        .says(&["has no last line end"]);
}
