//! ICPC problem packages, in the legacy format and the current one.

use crate::harness::*;

/// The package `halves` of the fixtures, with a class of its accepted and its wrong solution.
fn halves() -> TestFolder {
    let folder = TestFolder::new();
    folder.shell(&format!(
        "cp -r {} package; mkdir class; cp package/submissions/[aw]*/*.c class",
        repository_path("tests/fixtures/packages/halves").display()
    ));
    folder
}

fn grade(folder: &TestFolder) -> Run {
    folder.run("grade class --problem package --format json")
}

#[test]
fn audit_checks_that_a_packages_submissions_get_their_declared_verdicts() {
    let folder = halves();
    folder.run("audit --problem package").exits(0).says(&[
        "accepted/halves.c AC yes",
        "quits.c RE yes",
        "counts.c TLE yes",
        "rounds.c WA yes",
    ]);
    folder.shell("cp class/rounds.c package/submissions/accepted");
    folder
        .run("audit package")
        .exits(1)
        .says(&["NO: WA on secret/2"]);
    folder.write(
        "package/submissions/submissions.yaml",
        "accepted: {permitted: [AC, WA]}\n",
    );
    folder.run("audit package").exits(0);
}

#[test]
fn a_legacy_package_has_its_flags_its_validators_folder_and_a_derived_time_limit() {
    let folder = halves();
    folder.write("package/problem.yaml", "name: Halves\nvalidation: custom\n");
    folder.shell("mkdir package/output_validators; mv package/output_validator package/output_validators/check");
    grade(&folder)
        .says(&["a time limit of 1 s"])
        .has_verdicts("halves=AC rounds=WA");
    folder.write("package/problem.yaml", "name: Halves\n");
    assert_eq!(grade(&folder).verdict_grid()[0], ["WA", "AC", "WA", "WA"]);
    folder.write(
        "package/data/secret/testdata.yaml",
        "output_validator_flags: float_absolute_tolerance 2\n",
    );
    assert_eq!(grade(&folder).verdict_grid()[0], ["WA", "AC", "AC", "WA"]);
}

#[test]
fn scoring_groups_divide_the_mark() {
    let folder = halves();
    folder.shell("cd package/data/secret; mkdir a b; mv 1.* a; mv 2.* 3.* b");
    folder.write(
        "package/problem.yaml",
        "problem_format_version: 2025-09\nname: Halves\ntype: scoring\nlimits: {time_limit: 1}\n",
    );
    folder.write("package/data/secret/a/test_group.yaml", "max_score: 30\n");
    folder.write("package/data/secret/b/test_group.yaml", "max_score: 70\n");
    assert_eq!(grade(&folder).column("score"), "halves=100.0 rounds=30.0");
    folder.write(
        "package/data/secret/b/test_group.yaml",
        "max_score: 70\nscore_aggregation: sum\n",
    );
    assert_eq!(grade(&folder).column("score"), "halves=100.0 rounds=65.0");
}

#[test]
fn scoring_groups_divide_the_mark_in_the_legacy_format() {
    let folder = halves();
    folder.shell("cd package/data/secret; mkdir a b; mv 1.* a; mv 2.* 3.* b");
    folder.shell("cd package; mkdir output_validators; mv output_validator output_validators");
    folder.write(
        "package/problem.yaml",
        "type: scoring\nvalidation: custom\n",
    );
    folder.write(
        "package/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\n",
    );
    folder.write(
        "package/data/secret/a/testdata.yaml",
        "accept_score: 20\ngrader_flags: min\n",
    );
    folder.write(
        "package/data/secret/b/testdata.yaml",
        "accept_score: 80\ngrader_flags: min\n",
    );
    assert_eq!(grade(&folder).column("score"), "halves=100.0 rounds=20.0");
}

#[test]
fn a_feature_that_we_lack_is_refused_by_name() {
    for (file, content, name) in [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: multi-pass\n",
            "`multi-pass`",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2031-01\n",
            "`2031-01`",
        ),
        ("problem.yaml", "limits: {threads: 2}\n", "`threads`"),
        ("graders/grader.py", "", "custom graders"),
        (
            "data/secret/1.yaml",
            "static_validation_score: 1\n",
            "`static_validation_score`",
        ),
    ] {
        let folder = halves();
        folder.write(&format!("package/{file}"), content);
        assert_eq!(
            grade(&folder)
                .exits(2)
                .says(&["does not support", name])
                .stdout,
            ""
        );
    }
}

#[test]
fn an_interactive_packages_validator_is_the_referee() {
    let folder = TestFolder::new();
    folder.write(
        "package/problem.yaml",
        "problem_format_version: 2023-07-draft\nname: Double\ntype: interactive\nlimits: {time_limit: 0.5}\n",
    );
    folder.write("package/data/secret/1.in", "21\n");
    folder.write(
        "package/output_validator/run",
        "#!/bin/sh\ncat $1; read reply; [ \"$reply\" = 42 ] && exit 42; exit 43\n",
    );
    let scripts = [
        "read n; echo $((2 * n))",
        "echo 1; sleep 30",
        "read n; read more",
        "exit 3",
        "read n; echo 42; exit 3",
        "exit 0",
    ];
    for (id, script) in scripts.iter().enumerate() {
        folder.write(&format!("class/s{id}.sh"), format!("#!/bin/sh\n{script}\n"));
    }
    grade(&folder)
        .exits(0)
        .has_verdicts("s0=AC s1=WA s2=TLE s3=RE s4=RE s5=WA");
    folder.write("package/output_validator/run", "#!/bin/sh\nexit 1\n");
    assert_eq!(grade(&folder).exits(2).verdict_grid(), [["JE"]; 6]);
}

/// A package whose groups a, b and c have one case each, with a program that fails only the first.
fn failing_the_first_group(description: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write(
        "package/problem.yaml",
        format!("type: scoring\nlimits: {{time_limit: 1}}\n{description}"),
    );
    for (group, input) in [("a", "MARKER42"), ("b", "ok"), ("c", "ok")] {
        folder.write(
            &format!("package/data/secret/{group}/public-transport.in"),
            input,
        );
        folder.write(
            &format!("package/data/secret/{group}/public-transport.ans"),
            "ok",
        );
    }
    folder.write("class/s01.sh", ECHOES_INPUT);
    folder
}

#[test]
fn a_required_group_passes_on_its_requirements() {
    let folder = failing_the_first_group("problem_format_version: 2025-09\n");
    let settings = |group, more| {
        folder.write(
            &format!("package/data/secret/{group}/test_group.yaml"),
            format!("max_score: 10\n{more}"),
        );
    };
    settings("a", "");
    settings("b", "");
    settings("c", "require_pass: secret/b");
    assert_eq!(grade(&folder).column("score"), "s01=66.67");
    settings("b", "require_pass: secret/a");
    assert_eq!(grade(&folder).column("score"), "s01=0.0");
}

#[test]
fn always_accept_lets_the_next_group_run_but_not_the_next_case() {
    let folder = failing_the_first_group("");
    folder.shell("cd package/data/secret; cp b/*.in a/z.in; cp b/*.ans a/z.ans");
    assert_eq!(grade(&folder).column("score"), "s01=0.0");
    folder.write(
        "package/data/secret/a/testdata.yaml",
        "grader_flags: always_accept\n",
    );
    assert_eq!(grade(&folder).column("score"), "s01=50.0");
    folder.write(
        "package/data/secret/a/testdata.yaml",
        "grader_flags: accept_if_any_accepted\n",
    );
    grade(&folder)
        .exits(2)
        .says(&["does not support `accept_if_any_accepted`"]);
}

#[test]
fn feedback_has_neither_a_secret_case_nor_the_message_for_judges() {
    let folder = failing_the_first_group("validation: custom\n");
    let validator =
        "#!/bin/sh\necho JUDGES > $3judgemessage.txt; echo TEAM > $3teammessage.txt; exit 43\n";
    folder.write("package/output_validators/check.sh", validator);
    folder
        .run("grade class --problem package --out out")
        .exits(0);
    assert!(!folder.read("out/feedback/s01.txt").contains("MARKER42"));
    folder.shell("cp -r package/data/secret/b package/data/sample");
    folder
        .run("grade class --problem package --out out")
        .exits(0)
        .says(&["checker: JUDGES"]);
    let feedback = folder.read("out/feedback/s01.txt");
    assert!(
        feedback.contains("checker: TEAM") && !feedback.contains("JUDGES"),
        "{feedback}"
    );
}
