//! A problem that the teacher writes: its solution, generator, validator and checker.

use crate::lab::*;

/// The example problem that `new` writes, in the folder `week`.
fn example() -> Lab {
    let lab = Lab::new();
    lab.run("new week").exits(0);
    lab
}

/// A problem whose programs are shell scripts.
fn problem(generator: &str, solution: &str) -> Lab {
    let lab = Lab::new();
    lab.write(
        "week/fleetgrade.toml",
        "solution = 'solution.sh'\ngenerator = 'generator.sh'\n",
    );
    lab.write("week/generator.sh", format!("#!/bin/sh\n{generator}\n"));
    lab.write("week/solution.sh", format!("#!/bin/sh\n{solution}\n"));
    lab
}

#[test]
fn new_does_not_overwrite_a_problem_without_force() {
    example().run("new week").exits(2).says(&["--force"]);
}

#[test]
fn new_gen_audit_grade_diff_and_hunt_work_in_a_row() {
    let lab = example();

    let generation = lab
        .run("gen --problem week --seed 5 --out week/cases")
        .exits(0);
    assert!(!generation.stderr.contains("warning"));
    lab.run("validate week/cases").exits(0);
    lab.run("solve --check week/cases").exits(0);
    lab.run("audit week/cases")
        .exits(0)
        .says(&["starts-from-zero", "skips-last-number"]);

    lab.shell("mkdir class; cp week/solution.c class/s01.c");
    lab.shell("sed 's/largest/best/g' week/wrong/starts-from-zero.c > class/s02.c");
    let run = lab
        .run("grade class --problem week --format json")
        .exits(0)
        .has_verdicts("s01=AC s02=WA");
    assert_eq!(run.column("mistakes"), r#"s01=[] s02=["starts-from-zero"]"#);
    assert_eq!(run.column("total"), "s01=50 s02=50");
    lab.run("diff class/s02.c --cases week/cases")
        .exits(1)
        .says(&[
            "All the numbers can be negative",
            "Smallest failing input 1 -1 line",
        ]);

    // The sample alone misses the mistake, until `hunt` adds a case that shows it.
    lab.shell("mkdir few; cp week/sample-1.* few");
    lab.run("audit few --problem week").exits(1);
    lab.run("hunt class --problem week --cases few --seed 1 --count 30 --add")
        .exits(1);
    lab.run("grade class --problem week --cases few --format json")
        .has_verdicts("s01=AC s02=WA");
}

#[test]
fn an_input_that_the_validator_rejects_stops_the_grading() {
    let lab = example();
    lab.case("1", "2\n1 5000\n", "5000\n");
    lab.run("grade week/wrong --problem week --cases cases")
        .exits(2)
        .says(&["1.in", "a number is out of range"]);
}

#[test]
fn an_input_shrunk_from_a_hidden_case_stays_out_of_the_feedback() {
    let lab = Lab::new();
    lab.case("hidden", "a\nMARKER42\nb\n", "ok\n");
    lab.write(
        "cases/fleetgrade.toml",
        "solution = 'ok.sh'\nvalidator = 'ok.sh'\n",
    );
    lab.write("cases/ok.sh", SAYS_OK);
    lab.write("class/s01.sh", "#!/bin/sh\ngrep MARKER || echo ok\n");
    assert_eq!(
        lab.grade("--out out").row("s01")["smallest"]["input"],
        "MARKER42\n"
    );
    assert!(!lab.read("out/feedback/s01.txt").contains("MARKER42"));
}

#[test]
fn a_solution_that_crashes_fails_generation_with_the_case_and_seed() {
    let lab = problem(
        "echo $1 $2",
        "read seed size; [ $size != 100 ] || kill -SEGV $$; echo $seed",
    );
    let run = lab
        .run("gen --problem week --seed 9 --count 5 --out set")
        .exits(2)
        .says(&["005-random-large", "seed 9", "SIGSEGV"]);
    assert!(!lab.path("set").exists());
    let (_, saved_input) = run.stderr.split_once("The input is saved as ").unwrap();
    assert!(lab.read(saved_input.trim()).ends_with(" 100\n"));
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
        let lab = Lab::new().with_ok_cases(1);
        lab.write(
            "cases/fleetgrade.toml",
            format!("checker = 'check.sh'\nchecker-convention = '{convention}'\n"),
        );
        lab.write("cases/check.sh", format!("#!/bin/sh\n{checker}\n"));
        lab.write("class/s01.sh", ECHOES);
        lab.write("class/s02.sh", SAYS_OK);
        let exit_code = if verdicts.contains("JE") { 2 } else { 0 };
        lab.grade("").exits(exit_code).has_verdicts(verdicts);
    }
}

#[test]
fn a_checker_that_rejects_the_solution_gets_a_warning() {
    let lab = problem("echo $1", "cat");
    let checker = "checker = 'check.sh'\nchecker-convention = 'testlib'\n";
    lab.write(
        "week/fleetgrade.toml",
        lab.read("week/fleetgrade.toml") + checker,
    );
    lab.write("class/s01.sh", ECHOES);
    for (script, warns) in [("cmp $2 $3", false), ("! cmp $2 $3", true)] {
        lab.write("week/check.sh", format!("#!/bin/sh\n{script}\n"));
        for command in [
            "gen --problem week --seed 1 --count 3 --out cases",
            "grade class --cases cases",
        ] {
            let stderr = lab.run(command).exits(0).stderr;
            assert_eq!(stderr.contains("rejects the reference solution"), warns);
        }
    }
}

#[test]
fn a_solution_that_contradicts_the_teachers_sample_gets_a_warning() {
    let lab = example();
    lab.write("week/sample-1.out", "13\n");
    lab.run("gen --problem week --seed 1 --count 6 --out set")
        .exits(0)
        .says(&["differs from", "sample-1.out"]);
}

#[test]
fn a_set_that_is_copied_from_its_problem_is_graded_only_if_it_is_judged_alike() {
    for (setting, code, remark) in [
        ("", 0, "limits and weights do not apply"),
        ("tolerance = 0.5", 2, "tolerance"),
    ] {
        let lab = problem("echo $1", "cat");
        lab.write(
            "week/fleetgrade.toml",
            lab.read("week/fleetgrade.toml") + setting,
        );
        lab.write("class/s01.sh", ECHOES);
        lab.run("gen --problem week --seed 1 --count 3 --out week/cases")
            .exits(0);
        lab.shell("cp -r week/cases cases");
        lab.grade("")
            .exits(code)
            .says(&["no longer beside them", remark]);
        lab.grade("--problem week").exits(0).has_verdicts("s01=AC");
    }
}
