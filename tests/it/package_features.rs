//! What ICPC packages use beyond plain cases: scores, included files, constants and expectations.

use crate::harness::*;

/// The start of a `problem.yaml` in the newest version of the format.
const CURRENT: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";

/// Each case's input and answer are its number. `s01` echoes, and `s02` fails case 2.
fn package(description: &str, cases: &[&str], files: &[(&str, &str)]) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("package/problem.yaml", description);
    folder.write("package/.timelimit", "1\n");
    for name in cases {
        let (_group, number) = name.rsplit_once('/').unwrap();
        folder.write(&format!("package/data/{name}.in"), format!("{number}\n"));
        folder.write(&format!("package/data/{name}.ans"), format!("{number}\n"));
    }
    for (name, text) in files {
        folder.write(&format!("package/{name}"), text);
    }
    folder.write("class/s01.sh", ECHOES_INPUT);
    folder.write("class/s02.sh", "#!/bin/sh\nsed s/2/x/\n");
    folder
}

fn grade(folder: &TestFolder) -> Run {
    folder.run("grade class --problem package --format json")
}

#[test]
fn only_sample_and_secret_hold_cases() {
    let folder = package(
        CURRENT,
        &[
            "sample/1",
            "secret/input/3",
            "secret/output/4",
            "bad/2",
            "invalid_inputs/2",
        ],
        &[],
    );
    assert_eq!(grade(&folder).column("total"), "s01=3 s02=3");
}

#[test]
fn a_zip_of_a_package_opens() {
    let folder = package(CURRENT, &[], &[]);
    let archive = zip(&[
        ("echo/problem.yaml", CURRENT.as_bytes()),
        ("echo/data/secret/1.in", b"1"),
        ("echo/data/secret/1.ans", b"1"),
    ]);
    folder.write("echo.zip", archive);
    let run = folder
        .run("grade class --problem echo.zip --format json")
        .has_verdicts("s01=AC s02=AC");
    assert_eq!(run.json()["problem"], "echo");
}

#[test]
fn the_default_grader_takes_the_least_the_most_or_the_mean_of_groups() {
    let cases = ["secret/a/1", "secret/a/2", "secret/b/3", "secret/b/4"];
    let summed = "grader_flags: sum\n";
    for (flag, score) in [("min", 50), ("max", 100), ("avg", 75)] {
        let top = format!("on_reject: continue\naccept_score: 25\ngrader_flags: {flag}\n");
        let files = [
            ("data/secret/testdata.yaml", &*top),
            ("data/secret/a/testdata.yaml", summed),
            ("data/secret/b/testdata.yaml", summed),
        ];
        for version in ["legacy", "2023-07-draft"] {
            let folder = package(
                &format!("problem_format_version: {version}\ntype: scoring\n"),
                &cases,
                &files,
            );
            assert_eq!(
                grade(&folder).column("score"),
                format!("s01=100.0 s02={score}.0")
            );
        }
    }
}

/// Writes an output validator that must be built by its script, and that accepts every output.
/// It writes `right_score` into `score_file`, or `wrong_score` if the output is `x`.
fn add_scoring_validator(
    folder: &TestFolder,
    validator_path: &str,
    score_file: &str,
    right_score: &str,
    wrong_score: &str,
) {
    let judge = format!(
        "#!/bin/sh\n\
         read output\n\
         if [ $output = x ]; then score={wrong_score}; else score={right_score}; fi\n\
         echo $score >$3{score_file}\n\
         exit 42\n"
    );
    let build = "#!/bin/sh\ncp judge.txt judge; chmod +x judge\n";
    let run = "#!/bin/sh\nexec \"$(dirname \"$0\")/judge\" \"$@\"\n";
    folder.write(&format!("package/{validator_path}/judge.txt"), judge);
    folder.write(&format!("package/{validator_path}/build"), build);
    folder.write(&format!("package/{validator_path}/run"), run);
}

#[test]
fn a_validators_multiplier_is_credit_within_a_case() {
    let folder = package(
        &format!("{CURRENT}type: scoring\n"),
        &["secret/1", "secret/2"],
        &[],
    );
    add_scoring_validator(
        &folder,
        "output_validator",
        "score_multiplier.txt",
        "1",
        "0.5",
    );
    assert_eq!(grade(&folder).column("score"), "s01=100.0 s02=75.0");
}

#[test]
fn a_score_in_a_pass_or_fail_problem_gives_no_mark() {
    let folder = package(CURRENT, &["secret/1", "secret/2"], &[]);
    add_scoring_validator(
        &folder,
        "output_validator",
        "score_multiplier.txt",
        "1",
        "0.5",
    );
    grade(&folder)
        .has_verdicts("s01=JE s02=JE")
        .says(&["does not allow"]);
}

#[test]
fn a_legacy_validators_scores_count_against_the_range() {
    let folder = package(
        "type: scoring\nvalidation: custom score\n",
        &["secret/1", "secret/2"],
        &[("data/testdata.yaml", "range: 0 20\n")],
    );
    add_scoring_validator(&folder, "output_validators/check", "score.txt", "9", "2");
    assert_eq!(grade(&folder).column("score"), "s01=90.0 s02=55.0");
}

#[test]
fn testlibs_points_are_a_share_of_the_case_and_other_words_are_none() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", PRINTS_OK);
    folder.write(
        "cases/fleetgrade.toml",
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n",
    );
    for (message, code, verdict, score) in [
        ("a log line\\npartially correct (0) none", 0, "WA", 0.0),
        ("partially correct (40) some", 40, "WA", 40.0),
        ("points 0.25 some", 7, "WA", 25.0),
        ("points are all on the line", 0, "AC", 100.0),
        ("partially correct (99999999999)", 1, "WA", 0.0),
    ] {
        folder.write(
            "cases/check.sh",
            format!(
                "#!/bin/sh\ncmp -s \"$2\" \"$3\" || exit 1\nprintf '{message}\\n' >&2\nexit {code}\n"
            ),
        );
        let row = folder.grade("").row("s01");
        assert_eq!(row["verdict"], verdict, "{message}");
        assert_eq!(row["score"], score, "{message}");
    }
}

#[test]
fn a_program_gets_its_arguments_its_files_and_the_included_ones_with_their_constants() {
    let description = format!("{CURRENT}constants: {{n: {{value: 1, word: one}}}}\n");
    let files = [
        ("data/secret/test_group.yaml", "args: [given]\n"),
        ("data/secret/1.files/case.txt", "file\n"),
        ("data/secret/1.ans", "given file 1 one\n"),
        ("include/default/more.txt", "{{n}} {{n.word}}\n"),
    ];
    let folder = package(&description, &["secret/1"], &files);
    folder.write(
        "class/s01.sh",
        "#!/bin/sh\necho $1; cat case.txt more.txt\n",
    );
    grade(&folder).has_verdicts("s01=AC s02=WA");
}

#[test]
fn stated_limits_hold_for_code_validators_and_python() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let description = "problem_format_version: 2025-09\nlimits: {time_limit: 0.2, code: 1, validation_time: 0.1, compilation_time: 9}\n";
    let folder = package(
        description,
        &["secret/1"],
        &[("input_validators/old.py", "print 'valid'\n")],
    );
    folder.write(
        "class/s02.sh",
        ECHOES_INPUT.to_owned() + &"# long\n".repeat(200),
    );
    folder.write("class/s03.py", "for n in range(10**10):\n    pass\n");
    let run = grade(&folder).has_verdicts("s01=AC s02=CE s03=TLE").says(&[
        "`compilation_time` is not applied",
        "old.py cannot run here",
    ]);
    assert!(as_text(&run.row("s03")["message"]).contains("0.2 s"));
    folder.write(
        "package/output_validator/slow.py",
        "for n in range(3 * 10**7):\n    pass\nexit(42)\n",
    );
    assert_eq!(grade(&folder).row("s01")["verdict"], "JE");
}

#[test]
fn a_player_sees_the_interactor_close_its_output() {
    let closes =
        "#!/bin/sh\ncat $1; exec >&-; read reply; [ \"$reply\" = 1 ] && exit 42; exit 43\n";
    let folder = package(
        &format!("{CURRENT}type: interactive\n"),
        &["secret/1"],
        &[("output_validator/run", closes)],
    );
    folder.write("class/s02.sh", "#!/bin/sh\nsort\n");
    grade(&folder).has_verdicts("s01=AC s02=AC");
}

#[test]
fn audit_checks_every_expectation_and_tells_what_it_could_not() {
    let fails = "#!/bin/sh\nsed s/2/x/\n";
    let expectations = "accepted/slow.sh: {use_for_time_limit: false}\naccepted/two: {entrypoint: b.sh}\n\
        rejected/a.sh: {sample: {permitted: [AC]}, score: [40, 60]}\nrejected/b.sh: {secret: {permitted: [AC]}}\nrejected/c.sh: {score: 10}\n";
    let files = [
        ("submissions/submissions.yaml", expectations),
        (
            "submissions/accepted/slow.sh",
            "#!/bin/sh\nn=0; while [ $n -lt 60000 ]; do n=$((n + 1)); done; cat\n",
        ),
        ("submissions/accepted/two/a.sh", fails),
        ("submissions/accepted/two/b.sh", ECHOES_INPUT),
        ("submissions/accepted/other.hs", "main = interact id\n"),
        (
            "submissions/compiler_error/a.c",
            "int main(void) { oops }\n",
        ),
        ("submissions/drafts/a.sh", ECHOES_INPUT),
        ("submissions/rejected/a.sh", fails),
        ("submissions/rejected/b.sh", fails),
        ("submissions/rejected/c.sh", fails),
    ];
    let description = "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_multipliers: {ac_to_time_limit: 100}, time_resolution: 4}\n";
    let folder = package(description, &["sample/1", "secret/2", "secret/3"], &files);
    std::fs::remove_file(folder.path("package/.timelimit")).unwrap();
    let audit = folder
        .run("audit --problem package --format json")
        .exits(1)
        .says(&["a time limit of 4 s"])
        .json();
    let statuses: Vec<_> = audit["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|solution| as_text(&solution["status"]))
        .collect();
    assert_eq!(
        statuses.join(" "),
        "not-run as-declared as-declared as-declared nothing-declared as-declared differs differs"
    );
}

#[test]
fn each_language_gets_its_own_included_files_and_its_included_main_starts_the_program() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let files = [
        ("include/default/word.txt", "1\n"),
        (
            "include/c/main.c",
            "#include <stdio.h>\nint one(void);\nint main(void) { printf(\"%d\\n\", one()); }\n",
        ),
        (
            "include/python3/__main__.py",
            "import os, work\nprint(work.one() + os.path.exists('word.txt'))\n",
        ),
    ];
    let folder = package(CURRENT, &["secret/1"], &files);
    folder.write("class/s01.sh", "#!/bin/sh\ncat word.txt\n");
    folder.write("class/s03.c", "int one(void) { return 1; }\n");
    folder.write("class/s04/work.py", "def one():\n    return 1\n");
    folder.write("class/s05/work.py", "def one():\n    return 2\n");
    folder.write("class/s06.rs", "fn main() { println!(\"1\"); }\n");
    grade(&folder).has_verdicts("s01=AC s02=AC s03=AC s04=AC s05=WA s06=AC");
    folder.write(
        "package/include/c/main.c",
        "#include <stdio.h>\n#include \"work.h\"\nint main(void) { printf(\"%d\\n\", one()); }\n",
    );
    folder.write("class/s07/work.h", "int one(void) { return 1; }\n");
    assert_eq!(grade(&folder).row("s07")["verdict"], "AC");
}

#[test]
fn a_zips_links_are_followed_inside_it_and_refused_where_they_lead_out() {
    let folder = package(CURRENT, &[], &[]);
    let grade_with_link_to = |original: &str| {
        let without_link = zip(&[
            ("problem.yaml", CURRENT.as_bytes()),
            ("data/sample/1.in", b"2"),
            ("data/sample/1.ans", b"2"),
            ("data/secret/1.ans", b"2"),
        ]);
        let mut writer = ::zip::ZipWriter::new_append(std::io::Cursor::new(without_link)).unwrap();
        writer
            .add_symlink(
                "data/secret/1.in",
                original,
                ::zip::write::SimpleFileOptions::default(),
            )
            .unwrap();
        folder.write("echo.zip", writer.finish().unwrap().into_inner());
        folder.run("grade class --problem echo.zip --format json")
    };
    assert_eq!(
        grade_with_link_to("../sample/1.in")
            .has_verdicts("s01=AC s02=WA")
            .column("total"),
        "s01=2 s02=2"
    );
    grade_with_link_to(folder.path("class/s01.sh").to_str().unwrap())
        .exits(2)
        .says(&["data/secret/1.in leads out of it"]);
    grade_with_link_to(".").exits(2).says(&["in a circle"]);
}

#[test]
fn a_group_that_always_accepts_breaks_nothing_at_any_depth() {
    let files = [(
        "data/secret/a/inner/testdata.yaml",
        "grader_flags: always_accept\n",
    )];
    let folder = package(
        "type: scoring\n",
        &["secret/a/inner/2", "secret/b/3"],
        &files,
    );
    assert_eq!(grade(&folder).column("score"), "s01=100.0 s02=50.0");
    folder.write(
        "package/data/secret/a/inner/testdata.yaml",
        "grader_flags: sum\n",
    );
    assert_eq!(grade(&folder).column("score"), "s01=100.0 s02=0.0");
}

#[test]
fn a_group_with_points_and_no_cases_is_refused() {
    let files = [
        ("data/secret/a/test_group.yaml", "max_score: 30\n"),
        ("data/secret/b/test_group.yaml", "max_score: 70\n"),
    ];
    let description = format!("{CURRENT}type: scoring\n");
    let folder = package(&description, &["secret/a/2"], &files);
    grade(&folder)
        .exits(2)
        .says(&["data/secret/b has no cases"]);
}

#[test]
fn each_mistake_in_a_package_is_named() {
    let files = [("data/secret/a/test_group.yaml", "max_score: 30\n")];
    let folder = package(
        &format!("{CURRENT}type: scoring\n"),
        &["secret/a/1"],
        &files,
    );
    grade(&folder)
        .exits(0)
        .says(&["add up to 30 points, and `secret` is out of 100"]);
    folder.write("package/data/secret/2.in", "2");
    folder.write("package/data/secret/2.ans", "2");
    grade(&folder).exits(2).says(&["a case in no group"]);
    folder.write("package/submissions/accepted/a.sh", ECHOES_INPUT);
    folder.write(
        "package/submissions/submissions.yaml",
        "accepted: {colour: red}\n",
    );
    grade(&folder)
        .exits(2)
        .says(&["submissions.yaml", "does not know the key `colour`"]);
    std::fs::remove_dir_all(folder.path("package/data")).unwrap();
    grade(&folder).exits(2).says(&["has no folder `data`"]);
}

#[test]
fn constants_reach_an_output_validator() {
    let files = [("output_validators/check/run", "#!/bin/sh\nexit {{code}}\n")];
    let folder = package(
        &format!("{CURRENT}constants: {{code: 43}}\n"),
        &["secret/1"],
        &files,
    );
    grade(&folder).has_verdicts("s01=WA s02=WA");
}
