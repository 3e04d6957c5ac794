//! Tests the warnings about cases that would give unfair marks: stored answers that the teacher's
//! solution does not give, and sets that a program can mostly pass with one constant output.

use crate::choosing::with_sum_cases;
use crate::harness::*;

const SUM_SCRIPT: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";
const DIFFERS: &str = "differs from what the solution prints today";
const WOULD_EARN: &str = "would earn";

/// Returns a folder with these answers to the cases `1`, `2` and so on, and with these settings.
fn with_answers(answers: &[&str], settings: &str) -> TestFolder {
    let folder = TestFolder::new();
    for (number, answer) in (1..).zip(answers) {
        folder.write_case(&number.to_string(), format!("{number}\n"), answer);
    }
    folder.write("cases/fleetgrade.toml", settings);
    folder
}

/// Checks that the warning names this percentage, and that a script with this body really earns it.
#[track_caller]
fn assert_constant_earns(folder: &TestFolder, body: &str, behaviour: &str, percent: u32) -> Run {
    folder.write("class/s01.sh", format!("#!/bin/sh\n{body}\n"));
    let warning = format!("a program that {behaviour} would earn {percent}% of the mark");
    folder
        .grade("")
        .exits(0)
        .has_marks(&format!("s01={percent}.0"))
        .says(&[&warning])
}

#[track_caller]
fn assert_no_constant_warning(folder: &TestFolder) {
    folder.write("class/s01.sh", PRINTS_OK);
    assert_omits(&folder.grade("").stderr, WOULD_EARN);
}

#[test]
fn one_answer_that_earns_more_than_half_is_named_by_grade_and_audit() {
    let folder = with_answers(&["yes\n", "no\n", "no\n", "no\n"], "");
    assert_constant_earns(&folder, "echo no", "always prints `no`", 75).says(&["[weights]"]);
    folder.run("audit cases").says(&["`no` would earn 75%"]);

    // Either remedy ends the warning. Exactly half is not too much.
    let group = "[[groups]]\nname = 'both'\ncases = ['1', '2']\npoints = 2\n";
    for remedy in ["[weights]\n1 = 3\n", group] {
        folder.write("cases/fleetgrade.toml", remedy);
        assert_no_constant_warning(&folder);
    }

    folder.write("cases/fleetgrade.toml", "[weights]\n1 = 7\n");
    assert_constant_earns(&folder, "echo yes", "always prints `yes`", 70);
}

#[test]
fn a_constant_output_is_judged_by_the_real_comparison() {
    let close_numbers = ["1.001\n", "1.002\n", "1.003\n", "7\n"];
    assert_no_constant_warning(&with_answers(&close_numbers, ""));
    let folder = with_answers(&close_numbers, "tolerance = 0.1\n");
    assert_constant_earns(&folder, "echo 1.001", "always prints `1.001`", 75);

    let capitals = with_answers(&["no\n", "No\n", "NO\n", "yes\n"], "pe-credit = 0.7\n");
    assert_constant_earns(&capitals, "echo no", "always prints `no`", 60);
}

#[test]
fn exit_codes_and_files_count_for_and_against_a_constant_program() {
    let folder = with_answers(&["", "", "", "x\n"], "");
    assert_constant_earns(&folder, "", "prints nothing", 75);

    folder.write("cases/1.exit", "3\n");
    assert_no_constant_warning(&folder);
    folder.write("cases/2.exit", "3\n");
    folder.write("cases/3.exit", "3\n");
    assert_constant_earns(
        &folder,
        "exit 3",
        "prints nothing and ends with exit code 3",
        75,
    );

    let with_files = with_answers(&["", ""], "");
    with_files.write("cases/1.expect/result.txt", "1\n");
    with_files.write("cases/2.expect/result.txt", "2\n");
    assert_no_constant_warning(&with_files);
    with_files.write("cases/2.expect/result.txt", "1\n");
    let behaviour = "prints nothing and writes the same result.txt";
    assert_constant_earns(&with_files, "echo 1 > result.txt", behaviour, 100);
}

#[test]
fn a_checker_that_accepts_an_empty_output_is_found_out() {
    let answers = ["a\n", "b\n", "c\n", "d\n", "e\n", "f\n", "g\n", "h\n"];
    let folder = with_answers(
        &answers,
        "checker = '../check.sh'\nchecker-convention = 'testlib'\n",
    );
    // This checker looks only for lines that the answer lacks.
    folder.write("check.sh", "#!/bin/sh\n! grep -qvxFf \"$3\" \"$2\"\n");
    assert_constant_earns(&folder, "", "prints nothing", 100).says(&["mend the checker"]);

    folder.write("check.sh", "#!/bin/sh\ncmp -s \"$3\" \"$2\"\n");
    assert_no_constant_warning(&folder);
}

#[test]
fn a_checker_that_crashes_on_an_empty_output_is_found_out() {
    let settings = "checker = '../check.sh'\nchecker-convention = 'testlib'\n";
    let folder = with_answers(&["a\n", "b\n"], settings);
    folder.write(
        "check.sh",
        "#!/bin/sh\n[ -s \"$2\" ] || exit 3\ncmp -s \"$3\" \"$2\"\n",
    );
    folder.write("class/s01.sh", ECHOES_INPUT);
    folder
        .grade("")
        .says(&["a program that prints nothing would get no mark"]);
}

#[test]
fn a_single_case_gets_the_warning_unless_the_exercise_has_no_input() {
    let folder = with_answers(&["Hello\n"], "");
    assert_constant_earns(&folder, "echo Hello", "always prints `Hello`", 100)
        .says(&["only one case"]);

    folder.write("cases/1.in", "\n");
    assert_no_constant_warning(&folder);
}

#[test]
fn calls_get_the_warning_unless_they_check_the_function_themselves() {
    let folder = with_answers(&["True\n", "True\n"], "calls = true\n");
    folder.write("cases/1.in", "is_even(2)\n");
    folder.write("cases/2.in", "is_even(4)\n");
    folder.run("audit cases").says(&["`True` would earn 100%"]);

    folder.write("cases/1.in", "half(2) == 1\n");
    folder.write("cases/2.in", "half(4) == 2\n");
    assert_omits(&folder.run("audit cases").stderr, WOULD_EARN);
}

#[test]
fn each_problem_of_a_lab_is_looked_at() {
    let folder = TestFolder::new();
    for (name, answer) in [
        ("ex1/1", "1"),
        ("ex1/2", "2"),
        ("ex2/1", "0"),
        ("ex2/2", "0"),
    ] {
        folder.write_case(name, name, answer);
    }
    let problems = "[[problems]]\nname = 'ex1'\npoints = 9\n[[problems]]\nname = 'ex2'\n";
    folder.write("cases/fleetgrade.toml", problems);
    folder.write("class/s01/ex1.sh", PRINTS_OK);

    let run = folder
        .run("grade class --problem cases")
        .says(&["ex2: a program that always prints `0` would earn 100%"]);
    assert_eq!(run.stderr.matches(WOULD_EARN).count(), 1);
}

#[test]
fn answers_that_the_solution_does_not_give_are_named_until_they_are_renewed() {
    let folder = with_sum_cases(&[("s01.sh", SUM_SCRIPT)]);
    folder.write("solution.sh", SUM_SCRIPT);
    folder.write("cases/fleetgrade.toml", "solution = '../solution.sh'\n");
    folder.write("cases/3.out", "43\n");

    folder.grade("").exits(0).has_verdicts("s01=WA").says(&[
        DIFFERS,
        "in 1 case: 3.",
        "`fleetgrade solve --check",
    ]);
    folder.run("audit cases").says(&[DIFFERS]);

    folder.run("solve --force cases").exits(0);
    let renewed = folder.grade("").has_verdicts("s01=AC");
    assert_omits(&renewed.stderr, DIFFERS);

    folder.write("solution.sh", "#!/bin/sh\nexit 3\n");
    folder
        .grade("")
        .exits(0)
        .has_verdicts("s01=AC")
        .says(&["could not be compared with the solution"]);
}

/// A library that makes the clock of every program stand at the time in `FIXED_TIME`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
const FIXED_CLOCK_C: &str = r#"#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
int clock_gettime(clockid_t clock, struct timespec *now) {
    int status = syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_REALTIME) now->tv_sec = atol(getenv("FIXED_TIME"));
    return status;
}
"#;

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn an_answer_that_holds_the_year_is_noticed_on_a_later_day_despite_the_cache() {
    let mut folder = with_answers(&["2030\n"], "solution = '../solution.sh'\n").tracing();
    folder.write("solution.sh", "#!/bin/sh\ndate +%Y\n");
    folder.write("class/s01.sh", "#!/bin/sh\necho 2030\n");
    folder.write("clock.c", FIXED_CLOCK_C);
    folder.shell("cc -shared -fPIC clock.c -o clock.so");
    let library = folder.path("clock.so").display().to_string();
    folder.environment.push(("LD_PRELOAD", library));

    let last_noon_of_2030 = 1_924_948_800;
    let seconds_per_hour = 3600;
    let grade_after_hours = |hours: u64| {
        let time = last_noon_of_2030 + hours * seconds_per_hour;
        let mut command = folder.command("grade class --cases cases");
        Run::from(
            command
                .env("FIXED_TIME", time.to_string())
                .output()
                .unwrap(),
        )
        .exits(0)
    };
    assert_omits(&grade_after_hours(0).stderr, DIFFERS);
    assert!(folder.take_trace().contains("run"));
    grade_after_hours(1);
    assert!(!folder.take_trace().contains("run"));
    grade_after_hours(24).says(&[DIFFERS]);
}

#[test]
fn the_solution_and_the_students_run_in_one_zone_and_locale() {
    let program = "#!/bin/sh\ndate +%z\necho \"$LANG/$LC_ALL/$LC_NUMERIC/$LANGUAGE\"\n";
    let mut folder = TestFolder::new();
    for (name, value) in [
        ("TZ", "JST-9"),
        ("LC_ALL", "C"),
        ("LC_NUMERIC", "C"),
        ("LANGUAGE", "es"),
    ] {
        folder.environment.push((name, value.to_owned()));
    }
    folder.write("cases/1.in", "");
    folder.write("cases/fleetgrade.toml", "solution = '../solution.sh'\n");
    folder.write("solution.sh", program);
    folder.write("class/s01.sh", program);

    folder.run("solve cases").exits(0);
    assert_eq!(folder.read("cases/1.out"), "+0000\nC.UTF-8///\n");
    folder.grade("").has_verdicts("s01=AC");
}
