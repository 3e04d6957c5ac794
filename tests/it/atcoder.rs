//! Tests the built-in problems `abc184-a` to `abc184-f`, the six tasks of an AtCoder contest.
//!
//! The fixtures in `tests/fixtures/abc184/` solve the tasks, and a macro switches on a mistake.
//! fleetgrade should name a known mistake, and shrink a failing input to a small one.

use serde_json::{Value, json};

use crate::harness::*;

/// Runs `diff` on the fixture for a task, with these macros defined, and returns its results.
fn diff_fixture(task: char, macros: &[&str], flags: &str) -> Value {
    let folder = TestFolder::new();
    folder.write("s01.c", fixture(&format!("abc184/{task}.c"), macros));
    let command = format!("diff s01.c --problem abc184-{task} --format json {flags}");
    folder.run(&command).row("s01")
}

/// Reads a file of a generated case by the end of its name, since the name starts with a number.
fn read_generated_file(folder: &TestFolder, name_ending: &str) -> String {
    let (_, content) = folder
        .read_files("cases")
        .into_iter()
        .find(|(name, _)| name.ends_with(name_ending))
        .unwrap();
    String::from_utf8(content).unwrap()
}

/// Returns a submission's verdicts on the cases whose names contain `name_part`.
fn verdicts_on_cases_named(run: &Run, id: &str, name_part: &str) -> Vec<String> {
    let cases = run.json()["cases"].clone();
    let mut matching_verdicts = Vec::new();
    for (case_index, verdict) in case_verdicts(&run.row(id)).into_iter().enumerate() {
        if as_text(&cases[case_index]["name"]).contains(name_part) {
            matching_verdicts.push(verdict);
        }
    }
    matching_verdicts
}

#[test]
fn all_21_published_samples_are_reproduced() {
    let folder = TestFolder::new();
    let mut sample_count = 0;
    for task in 'a'..='f' {
        let samples_folder = repository_path(&format!("src/builtin/abc184/{task}/samples"));
        for (name, answer) in folder.read_files(&samples_folder) {
            if !name.ends_with(".out") {
                continue;
            }
            let input_path = samples_folder.join(name).with_extension("in");
            let run = folder.run(&format!("solve --problem abc184-{task} {input_path:?}"));
            assert_eq!(run.exits(0).stdout.as_bytes(), answer);
            sample_count += 1;
        }
    }
    assert_eq!(sample_count, 21);
}

#[test]
fn a_right_program_for_task_c_passes() {
    assert_eq!(diff_fixture('c', &[], "")["verdict"], "AC");
}

#[test]
fn a_mistake_in_task_c_is_named_and_shrunk() {
    let row = diff_fixture('c', &["NO_ZERO_MOVES"], "");
    assert_eq!(row["mistakes"][0], "no-zero-moves");
    assert_eq!(row["smallest"]["input"], "1 1\n1 1\n");
}

#[test]
fn a_parity_mistake_in_task_c_is_named() {
    let row = diff_fixture('c', &["PARITY_OF_ONE_TERM"], "");
    assert_eq!(row["mistakes"][0], "parity-of-one-term");
}

#[test]
fn a_stray_abs_in_task_c_fails_on_mirrored_squares_at_any_seed() {
    let folder = TestFolder::new();
    folder.write(
        "class/near.c",
        fixture("abc184/c.c", &["ABS_NEAR_A_DIAGONAL"]),
    );
    folder.write("class/on.c", fixture("abc184/c.c", &["ABS_ON_A_DIAGONAL"]));

    for seed in 1..=5 {
        folder
            .run(&format!("gen --problem abc184-c --seed {seed} --out cases"))
            .exits(0);
        let run = folder.grade("").exits(0);
        for (id, case_name) in [("near", "nearly-mirrored"), ("on", "mirrored-same-colour")] {
            let case_verdicts = verdicts_on_cases_named(&run, id, case_name);
            assert_eq!(case_verdicts, ["WA", "WA"], "{id} at seed {seed}");
        }
    }
}

#[test]
fn task_d_accepts_an_answer_within_its_tolerance() {
    let row = diff_fixture('d', &[r#"FORMAT "%.7f""#], "");
    assert_eq!(row["verdict"], "AC");
}

#[test]
fn printing_too_few_digits_in_task_d_is_named() {
    let row = diff_fixture('d', &[r#"FORMAT "%g""#], "");
    assert_eq!(row["mistakes"][0], "too-few-digits");
}

#[test]
fn a_right_program_for_task_e_passes() {
    assert_eq!(diff_fixture('e', &[], "")["verdict"], "AC");
}

/// Task E asks for the shortest way from `S` through a maze. Lowercase letters are teleporters, and
/// the answer is -1 if there is no way.
#[test]
fn the_cases_of_task_e_cover_the_corners_of_the_maze() {
    let folder = TestFolder::new();
    folder
        .run("gen --problem abc184-e --seed 1 --count 23 --out cases")
        .exits(0);

    // One case has its start walled in, in the last cell.
    let walled_in_maze = read_generated_file(&folder, "start-walled-in.in");
    assert!(walled_in_maze.ends_with("#S\n"), "{walled_in_maze}");
    assert_eq!(read_generated_file(&folder, "start-walled-in.out"), "-1\n");

    // Two cases have a way, but only through a teleporter.
    for name in ["teleport-to-the-first-cell", "teleport-to-the-last-cell"] {
        assert_ne!(read_generated_file(&folder, &format!("{name}.out")), "-1\n");

        let maze = read_generated_file(&folder, &format!("{name}.in"));
        let without_teleporters = maze.replace(|cell: char| cell.is_ascii_lowercase(), ".");
        folder.write("plain.in", without_teleporters);
        let run = folder.run("solve --problem abc184-e plain.in").exits(0);
        assert_eq!(run.stdout, "-1\n");
    }
}

/// The input of task F is a count, the time available, and then the duration of each job. The
/// answer is the most time that some of the jobs can fill.
#[test]
fn task_f_has_cases_where_the_first_or_the_last_job_fills_the_time() {
    let folder = TestFolder::new();
    folder
        .run("gen --problem abc184-f --seed 1 --count 21 --out cases")
        .exits(0);

    for (name, job_index) in [
        ("first-task-fills-the-time", 0),
        ("last-task-fills-the-time", 5),
    ] {
        let input = read_generated_file(&folder, &format!("{name}.in"));
        let answer = read_generated_file(&folder, &format!("{name}.out"));
        let numbers: Vec<&str> = input.split_whitespace().collect();
        let time_available = numbers[1];
        let durations = &numbers[2..];
        assert_eq!(answer.trim(), time_available);
        assert_eq!(durations[job_index], time_available);
    }
}

#[test]
fn the_default_cases_of_tasks_e_and_f_time_out_the_naive_algorithms() {
    for (task, naive_macro, mistake) in [
        ('e', "RESCANS", "teleports-rescanned"),
        ('f', "PRUNES", "tries-every-subset"),
    ] {
        let row = diff_fixture(task, &[naive_macro], "--no-shrink");
        assert_eq!(row["verdict"], "TLE", "{:?}", case_verdicts(&row));
        assert_eq!(row["mistakes"][0], mistake, "{:?}", case_verdicts(&row));
    }
}

/// The fixture has the right algorithm for task F, which is to meet in the middle, but it is slow.
#[test]
fn a_slow_right_algorithm_for_task_f_is_not_taken_for_the_naive_one() {
    let folder = TestFolder::new();
    folder.write("s01.c", fixture("abc184/f_halves.c", &[]));

    let flags = "--problem abc184-f --format json --no-shrink --no-findings --time-limit 0.3";
    let row = folder.run(&format!("diff s01.c {flags}")).row("s01");
    assert_eq!(row["verdict"], "TLE");
    assert_eq!(row["mistakes"], json!([]));
}
