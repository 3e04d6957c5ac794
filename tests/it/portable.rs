//! The back end that macOS uses. `cargo test --features portable` selects it on Linux.
#![cfg(any(feature = "portable", not(target_os = "linux")))]

use crate::harness::*;

#[test]
fn the_demo_class_gets_its_marks_with_a_warning() {
    let class = repository_path("demo/class");
    let cases = repository_path("cases/ships");
    let run = TestFolder::new()
        .run(&format!("grade {class:?} --cases {cases:?} --out results"))
        .exits(0);
    run.says(&[
        "no guard for reading",
        "s01 AC 50/50 100",
        "s07 WA 27/50 54 rehit-counts-twice",
        "s10 RE 46/50 92",
    ]);
}

#[test]
fn work_is_told_from_sleep() {
    let folder = TestFolder::new().with_ok_cases(1).disabling("sharing");
    // Sharing the cores, each of these takes far longer on the clock than a program may sleep.
    for number in 1..=16 {
        let busy_program = fixture("runaway/runaway.c", &["WORKS 0.6"]);
        folder.write(&format!("class/s{number:02}.c"), busy_program);
    }
    folder.write("class/s17.sh", "#!/bin/sh\nsleep 20\n");
    folder.write("class/s18.c", fixture("runaway/runaway.c", &["LOOPS"]));
    let run = folder
        .grade("--time-limit 1 --jobs 16")
        .says(&["slept or waited"]);
    assert_eq!(
        run.verdict_grid().concat(),
        [vec!["AC"; 16], vec!["TLE"; 2]].concat()
    );
}

#[test]
fn a_build_that_seems_to_sleep_gives_no_mark() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write(
        "cases/fleetgrade.toml",
        "[languages.slow]\nextensions = ['slow']\nbuild = 'sleep 20'\nrun = 'echo ok'\n",
    );
    folder.write("class/s01.slow", "");
    folder.grade("").has_verdicts("s01=JE");
}
