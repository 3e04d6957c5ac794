//! A problem that the teacher writes: its solution, generator, validator and checker.

use crate::harness::*;

/// The example problem that `new` writes, in the folder `week`.
fn example() -> TestFolder {
    let folder = TestFolder::new();
    folder.run("new week").exits(0);
    folder
}

/// A problem whose programs are shell scripts.
fn problem(generator: &str, solution: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write(
        "week/fleetgrade.toml",
        "solution = 'solution.sh'\ngenerator = 'generator.sh'\n",
    );
    folder.write("week/generator.sh", format!("#!/bin/sh\n{generator}\n"));
    folder.write("week/solution.sh", format!("#!/bin/sh\n{solution}\n"));
    folder
}

#[test]
fn new_does_not_overwrite_a_problem_without_force() {
    example().run("new week").exits(2).says(&["--force"]);
}

#[test]
fn new_gen_audit_grade_diff_and_hunt_work_in_a_row() {
    let folder = example();

    let generation = folder
        .run("gen --problem week --seed 5 --out week/cases")
        .exits(0);
    assert!(!generation.stderr.contains("warning"));
    folder.run("validate week/cases").exits(0);
    folder.run("solve --check week/cases").exits(0);
    folder
        .run("audit week/cases")
        .exits(0)
        .says(&["starts-from-zero", "skips-last-number"]);

    folder.shell("mkdir class; cp week/solution.c class/s01.c");
    folder.shell("sed 's/largest/best/g' week/wrong/starts-from-zero.c > class/s02.c");
    let run = folder
        .run("grade class --problem week --format json")
        .exits(0)
        .has_verdicts("s01=AC s02=WA");
    assert_eq!(run.column("mistakes"), r#"s01=[] s02=["starts-from-zero"]"#);
    assert_eq!(run.column("total"), "s01=50 s02=50");
    folder
        .run("diff class/s02.c --cases week/cases")
        .exits(1)
        .says(&[
            "All the numbers can be negative",
            "Smallest failing input 1 -1 A number is wrong. line",
        ]);

    // The sample alone misses the mistake, until `hunt` adds a case that shows it.
    folder.shell("mkdir few; cp week/sample-1.* few");
    folder.run("audit few --problem week").exits(1);
    folder
        .run("hunt class --problem week --cases few --seed 1 --count 30 --add")
        .exits(1);
    folder
        .run("grade class --problem week --cases few --format json")
        .has_verdicts("s01=AC s02=WA");
}

#[test]
fn an_input_that_the_validator_rejects_stops_the_grading() {
    let folder = example();
    folder.write_case("1", "2\n1 5000\n", "5000\n");
    folder
        .run("grade week/wrong --problem week --cases cases")
        .exits(2)
        .says(&["1.in", "a number is out of range"]);
}

#[test]
fn an_input_shrunk_from_a_hidden_case_stays_out_of_the_feedback() {
    let folder = TestFolder::new();
    folder.write_case("hidden", "a\nMARKER42\nb\n", "ok\n");
    folder.write(
        "cases/fleetgrade.toml",
        "solution = 'ok.sh'\nvalidator = 'ok.sh'\n",
    );
    folder.write("cases/ok.sh", PRINTS_OK);
    folder.write("class/s01.sh", "#!/bin/sh\ngrep MARKER || echo ok\n");
    assert_eq!(
        folder.grade("--out out").row("s01")["smallest"]["input"],
        "MARKER42\n"
    );
    assert!(!folder.read("out/feedback/s01.txt").contains("MARKER42"));
}

#[test]
fn a_solution_that_crashes_fails_generation_with_the_case_and_seed() {
    let folder = problem(
        "echo $1 $2",
        "read seed size; [ $size != 100 ] || kill -SEGV $$; echo $seed",
    );
    let run = folder
        .run("gen --problem week --seed 9 --count 5 --out set")
        .exits(2)
        .says(&["005-random-large", "seed 9", "SIGSEGV"]);
    assert!(!folder.path("set").exists());
    let (_, saved_input) = run.stderr.split_once("The input is saved as ").unwrap();
    assert!(folder.read(saved_input.trim()).ends_with(" 100\n"));
}

#[test]
fn weak_generators_and_alike_answers_get_warnings() {
    for (generator, solution, warning) in [
        ("echo $2", "cat", "ignores its seed"),
        (
            "echo $1 $(date +%s)",
            "cat",
            "different inputs for one seed",
        ),
        ("echo $1", "echo 0", "answers are all the same"),
    ] {
        problem(generator, solution)
            .run("gen --problem week --seed 1 --count 5 --out set")
            .exits(0)
            .says(&[warning]);
    }
}

#[test]
fn checkers_of_each_convention_decide_and_their_failures_are_je() {
    for (convention, checker, verdicts) in [
        (
            "kattis",
            "read word; [ $word != $(cat $2) ] && exit 42; echo same > $3judgemessage.txt; exit 43",
            "s01=AC s02=WA",
        ),
        ("testlib", "! cmp -s $2 $3", "s01=AC s02=WA"),
        (
            "jutge",
            "cmp -s $2 $3 && echo PE || echo AC",
            "s01=AC s02=PE",
        ),
        ("kattis", "exit 0", "s01=JE s02=JE"),
        ("testlib", "kill -SEGV $$", "s01=JE s02=JE"),
        (
            "testlib",
            "echo 'Traceback (most recent call last):' >&2; exit 1",
            "s01=JE s02=JE",
        ),
        ("jutge", "echo AC; kill -ABRT $$", "s01=JE s02=JE"),
        (
            "jutge",
            "echo AC; echo 'Traceback (most recent call last):' >&2; exit 1",
            "s01=JE s02=JE",
        ),
        ("testlib", "if true", "s01=JE s02=JE"),
        ("testlib", "sleep 40", "s01=JE s02=JE"),
    ] {
        let folder = TestFolder::new().with_ok_cases(1);
        folder.write(
            "cases/fleetgrade.toml",
            format!("checker = 'check.sh'\nchecker-convention = '{convention}'\n"),
        );
        folder.write("cases/check.sh", format!("#!/bin/sh\n{checker}\n"));
        folder.write("class/s01.sh", ECHOES_INPUT);
        folder.write("class/s02.sh", PRINTS_OK);
        let exit_code = if verdicts.contains("JE") { 2 } else { 0 };
        folder.grade("").exits(exit_code).has_verdicts(verdicts);
    }
}

#[test]
fn a_checker_that_rejects_the_solution_gets_a_warning() {
    let folder = problem("echo $1", "cat");
    let checker = "checker = 'check.sh'\nchecker-convention = 'testlib'\n";
    folder.write(
        "week/fleetgrade.toml",
        folder.read("week/fleetgrade.toml") + checker,
    );
    folder.write("class/s01.sh", ECHOES_INPUT);
    for (script, warns) in [("cmp $2 $3", false), ("! cmp $2 $3", true)] {
        folder.write("week/check.sh", format!("#!/bin/sh\n{script}\n"));
        for command in [
            "gen --problem week --seed 1 --count 3 --out cases",
            "grade class --cases cases",
        ] {
            let stderr = folder.run(command).exits(0).stderr;
            assert_eq!(stderr.contains("rejects the reference solution"), warns);
        }
    }
}

#[test]
fn a_solution_that_contradicts_the_teachers_sample_gets_a_warning() {
    let folder = example();
    folder.write("week/sample-1.out", "13\n");
    folder
        .run("gen --problem week --seed 1 --count 6 --out set")
        .exits(0)
        .says(&["differs from", "sample-1.out"]);
}

#[test]
fn a_set_that_is_copied_from_its_problem_is_graded_only_if_it_is_judged_alike() {
    for (setting, code, remark) in [
        ("", 0, "limits and weights do not apply"),
        ("tolerance = 0.5", 2, "tolerance"),
    ] {
        let folder = problem("echo $1", "cat");
        folder.write(
            "week/fleetgrade.toml",
            folder.read("week/fleetgrade.toml") + setting,
        );
        folder.write("class/s01.sh", ECHOES_INPUT);
        folder
            .run("gen --problem week --seed 1 --count 3 --out week/cases")
            .exits(0);
        folder.shell("cp -r week/cases cases");
        folder
            .grade("")
            .exits(code)
            .says(&["no longer beside them", remark]);
        folder
            .grade("--problem week")
            .exits(0)
            .has_verdicts("s01=AC");
    }
}
