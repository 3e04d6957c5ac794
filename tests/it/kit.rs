//! Tests `kit`, which writes a folder that students use to check their programs at home.
//!
//! A kit must judge as the teacher's folder does, but hold only what is public. Cases named `sample`
//! are public, and the other cases are hidden. `--share-code` lets a kit hold the teacher's checker
//! or driver, which is a `main` that calls a student's function.

use serde_json::Value;

use crate::harness::*;

/// Returns the path and the content of every file in `kit/`, as one text.
fn dump_kit(folder: &TestFolder) -> String {
    let script = r#"cd kit
        find . -type f | sort | while read -r name; do echo "$name"; cat "$name"; done"#;
    folder.shell(script).stdout
}

/// The part of a result that must be the same with a kit as with the teacher's folder.
#[derive(Debug, PartialEq)]
struct PublicResult {
    sample_verdicts: Vec<String>,
    /// The kind of the first fault that was found in the program, or null.
    first_finding: Value,
    /// The first rule about the source that the program breaks, or null.
    first_broken_rule: Value,
}

/// Runs `diff` with these arguments on one program.
fn public_result(folder: &TestFolder, arguments: &str) -> PublicResult {
    let rows = folder
        .run(&format!("diff {arguments} --format json"))
        .rows();
    let row = &rows[0];
    let cases = row["cases"].as_array().unwrap();
    PublicResult {
        sample_verdicts: cases
            .iter()
            .filter(|case| as_text(&case["name"]).contains("sample"))
            .map(|case| as_text(&case["verdict"]))
            .collect(),
        first_finding: row["findings"][0]["kind"].clone(),
        first_broken_rule: row["breaches"][0]["rule"].clone(),
    }
}

/// Returns a test folder with a problem in `week/` that asks for a function. Its files and settings
/// mix what students need with secrets, such as the student id `s4711` and the seed 987654.
fn with_function_problem() -> TestFolder {
    let more_settings = "\
time-limit = 0.5
compare = 'tokens'
provide = ['words']
due = 2026-03-01
[weights]
'*random*' = 2
[entries]
s4711 = 'a.c'
[languages.c]
flags = '-I headers -DSTEP=1'
[[rules]]
forbid = ['@goto']
";
    let folder = TestFolder::new();
    folder.run("new week --kind function").exits(0);
    folder.write("week/headers/limit.h", "#define LIMIT 3\n");
    folder.write("week/headers/roster.csv", "s4711\n");
    folder.write("week/words/list.txt", "shared words\n");

    // The example's time limit is commented out, because a key may not appear twice.
    let example_settings = folder.read("week/fleetgrade.toml");
    let settings = example_settings.replace("time-limit", "# time-limit") + more_settings;
    folder.write("week/fleetgrade.toml", settings);

    folder
        .run("gen --problem week --seed 987654 --count 8 --out week/cases")
        .exits(0);
    folder
}

#[test]
fn a_kit_is_written_only_with_consent_and_into_an_empty_folder_outside_the_problem() {
    let folder = with_function_problem();
    folder
        .run("kit --problem week --out kit")
        .exits(2)
        .says(&["your driver", "--share-code"]);
    folder
        .run("kit --problem week --out week/kit --share-code")
        .exits(2)
        .says(&["inside the problem"]);
    assert!(!folder.path("kit").exists());

    folder
        .run("kit --problem week --out kit --share-code")
        .exits(0);
    folder
        .run("kit --problem week --out kit --share-code")
        .exits(2)
        .says(&["not empty"]);
}

#[test]
fn a_kit_holds_what_is_public_and_no_secret() {
    let folder = with_function_problem();
    folder
        .run("kit --problem week --out kit --share-code")
        .exits(0);
    let kit = dump_kit(&folder);

    for public_text in ["./statement.md", "./sample-1.in", "shared words", "LIMIT 3"] {
        assert_contains(&kit, public_text);
    }
    let line_of_the_solution = "best = numbers[0]";
    let teachers_path = folder.path("").display().to_string();
    for secret in [
        "987654",
        "s4711",
        "random",
        "solution",
        "generator",
        "due",
        line_of_the_solution,
        &teachers_path,
    ] {
        assert_omits(&kit, secret);
    }
}

#[test]
fn a_kit_judges_as_the_teachers_folder_does_wherever_it_is_moved() {
    let folder = with_function_problem();
    folder
        .run("kit --problem week --out kit --share-code")
        .exits(0);
    // The right program compiles only with the teacher's header and flags.
    let solution = folder.read("week/solution.c");
    let right = format!("#include <limit.h>\nint step = STEP + LIMIT;\n{solution}");
    let crashes_and_uses_goto = "int largest(const int numbers[], int count) { \
        int *none = 0; goto end; end: return *none; }\n";
    folder.write("right.c", right);
    folder.write("wrong.c", crashes_and_uses_goto);

    let right_result = PublicResult {
        sample_verdicts: vec!["AC".into()],
        first_finding: Value::Null,
        first_broken_rule: Value::Null,
    };
    let wrong_result = PublicResult {
        sample_verdicts: vec!["RE".into()],
        first_finding: "null-pointer".into(),
        first_broken_rule: "@goto".into(),
    };
    assert_eq!(
        public_result(&folder, "right.c --problem week"),
        right_result
    );
    assert_eq!(
        public_result(&folder, "wrong.c --problem week"),
        wrong_result
    );

    folder.shell("rm -r week; mkdir home; mv kit home");
    assert_eq!(
        public_result(&folder, "right.c --cases home/kit"),
        right_result
    );
    assert_eq!(
        public_result(&folder, "wrong.c --cases home/kit"),
        wrong_result
    );
}

/// The setting `provide` lists files that every program gets, and so a kit would hold them.
#[test]
fn providing_a_secret_file_or_a_copy_of_it_stops_the_kit() {
    for (provided_path, secret) in [
        ("copy-of-right.sh", "your solution"),
        ("cases/2.out", "a hidden case"),
        ("copy-of-input.txt", "a hidden case"),
        ("cases/fleetgrade.toml", "settings"),
    ] {
        let folder = TestFolder::new().with_ok_cases(2);
        folder.write_case("sample", "", "ok\n");
        folder.write("right.sh", PRINTS_OK);
        folder.write("copy-of-right.sh", PRINTS_OK);
        folder.write("copy-of-input.txt", "2\r\n");
        folder.write(
            "cases/fleetgrade.toml",
            format!("solution = '../right.sh'\nprovide = ['../{provided_path}']"),
        );

        folder
            .run("kit --cases cases --out kit")
            .exits(2)
            .says(&["a kit would hold", secret]);
        assert!(!folder.path("kit").exists());
    }
}

#[test]
fn a_kit_needs_a_public_case() {
    TestFolder::new()
        .with_ok_cases(1)
        .run("kit --cases cases --out kit")
        .exits(2)
        .says(&["no case is public"]);
}

#[test]
fn the_kit_of_an_assignment_with_several_problems_judges_them_all() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.shell(&format!("cp -r {:?} .", repository_path("demo")));
    folder.write(
        "s01/number.c",
        read_repository_file("demo/lab/number/solution.c"),
    );
    folder.write(
        "s01/primes.py",
        read_repository_file("demo/lab/primes/solution.py"),
    );
    folder.write("s01/ships.c", read_repository_file("demo/class/s07.c"));
    folder.run("kit --problem demo/lab --out kit").exits(0);

    let students_result = public_result(&folder, "s01 --cases kit");
    let teachers_result = public_result(&folder, "s01 --problem demo/lab");
    assert_eq!(students_result, teachers_result);
    assert_contains(&students_result.sample_verdicts.join(" "), "AC");

    let name_of_a_hidden_case = "spaces";
    assert_omits(&dump_kit(&folder), name_of_a_hidden_case);
}

/// A package is a problem in the format of the ICPC contests, which call a checker a validator.
#[test]
fn the_kit_of_a_package_keeps_its_checker_and_its_time_limit() {
    // This checker accepts (exit code 42) only the word in its fourth argument, or else `ok`.
    let checker = "#!/bin/sh\nread word\n[ $word = ${4:-ok} ] && exit 42; exit 43\n";
    let folder = TestFolder::new();
    for (name, content) in [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: scoring\n",
        ),
        ("data/sample/1.in", "1\n"),
        ("data/sample/1.ans", "1\n"),
        (
            "data/sample/test_group.yaml",
            "output_validator_args: [ok]\n",
        ),
        ("data/secret/deep.in", "1\n"),
        ("data/secret/deep.ans", "1\n"),
        ("output_validator/run", checker),
        ("submissions/accepted/a.sh", PRINTS_OK),
    ] {
        folder.write(&format!("package/{name}"), content);
    }

    folder
        .run("kit --problem package --out kit")
        .exits(2)
        .says(&["your checker"]);
    folder
        .run("kit --problem package --out kit --share-code")
        .exits(0);
    let kit = dump_kit(&folder);
    assert_contains(&kit, "time-limit = 1.0");
    assert_omits(&kit, "deep");
    assert_omits(&kit, "echo ok");

    // Echoing the input matches the stored answer, so only the checker can reject it.
    folder.write("s01.sh", ECHOES_INPUT);
    folder.run("diff s01.sh --cases kit").exits(1);
    folder
        .run("diff package/submissions/accepted/a.sh --cases kit")
        .exits(0);
}

#[test]
fn a_checker_brings_only_the_files_that_it_imports() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write_case("sample", "", "ok\n");
    // The word `solution` in the comment is no import.
    let checker = "# Any valid solution will do.\nimport helper\n";
    folder.write("cases/check.py", checker);
    folder.write("cases/helper.py", "pass\n");
    folder.write("cases/solution.py", "pass\n");
    folder.write(
        "cases/fleetgrade.toml",
        "checker = 'check.py'\nchecker-convention = 'testlib'\n",
    );

    folder
        .run("kit --cases cases --out kit --share-code")
        .exits(0)
        .says(&["checker/helper.py"]);
    assert!(!folder.path("kit/checker/solution.py").exists());
}

#[test]
fn a_command_with_a_path_on_the_teachers_computer_stops_the_kit() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write_case("sample", "", "ok\n");
    for settings in [
        "run = 'sh /home/tool.sh'",
        "[languages.c]\nflags = '-DDATA=/home/tool.sh'",
    ] {
        folder.write("cases/fleetgrade.toml", settings);
        folder
            .run("kit --cases cases --out kit")
            .exits(2)
            .says(&["names /home/tool.sh"]);
    }
}

#[test]
fn the_built_in_problems_and_the_described_example_have_kits() {
    let folder = TestFolder::new();
    folder.run("new sums --kind described").exits(0);
    for problem in ["sums", "battlesalvo", "abc184-a"] {
        folder
            .run(&format!("kit --problem {problem} --out {problem}-kit"))
            .exits(0)
            .says(&["sample-1.in"]);
    }
}

#[test]
fn a_secret_case_below_a_public_folder_is_in_no_feedback_and_no_kit() {
    let folder = TestFolder::new();
    folder.write_case("public/1", "1\n", "1\n");
    folder.write_case("public/secret/1", "MARKER42\n", "ok\n");
    folder.write("class/s01.sh", ECHOES_INPUT);

    folder.grade("--out out").has_verdicts("s01=WA");
    assert_omits(&folder.read("out/feedback/s01.txt"), "MARKER42");

    folder.run("kit --cases cases --out kit").exits(0);
    assert_omits(&dump_kit(&folder), "MARKER42");
}

#[test]
fn a_statement_that_is_a_program_or_a_hidden_case_is_refused() {
    for (settings, error) in [
        ("statement = 'sol.py'\nsolution = 'sol.py'", "your solution"),
        (
            "statement = 'sol.py'\nvalidator = 'accept.sh'",
            "source code",
        ),
        ("statement = '2.in'\nvalidator = 'accept.sh'", "hidden case"),
    ] {
        let folder = TestFolder::new().with_ok_cases(2);
        folder.write_case("sample", "0\n", "ok\n");
        folder.write("cases/sol.py", "print('ok')\n");
        folder.write("cases/accept.sh", "#!/bin/sh\n");
        folder.write("cases/fleetgrade.toml", settings);

        folder
            .run("kit --problem cases --out kit")
            .exits(2)
            .says(&[error]);
        assert!(!folder.path("kit").exists());
    }
}
