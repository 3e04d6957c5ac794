//! Every key works wherever the settings come from.

use crate::harness::*;

const ACCEPTS_ALL: &str = "#!/bin/sh\nexit 0\n";
const CHECKER: &str = "checker = 'check.sh'\nchecker-convention = 'testlib'\n";

#[test]
fn a_checker_is_used_from_a_config_file() {
    let folder = TestFolder::new().with_ships_samples();
    folder.write("class/s01.sh", PRINTS_OK);
    folder.grade("").has_verdicts("s01=WA");
    folder.write("term/check.sh", ACCEPTS_ALL);
    folder.write("term/week3.toml", CHECKER);
    folder
        .grade("--config term/week3.toml")
        .has_verdicts("s01=AC");
}

#[test]
fn a_checker_beside_a_built_in_problem_judges_until_a_flag_says_otherwise() {
    let folder = TestFolder::new().with_ships_samples();
    folder.write("class/s01.sh", PRINTS_OK);
    folder.write("cases/check.sh", ACCEPTS_ALL);
    folder.write(
        "cases/fleetgrade.toml",
        format!("problem = 'ships'\n{CHECKER}"),
    );
    assert_eq!(
        folder.grade("").has_verdicts("s01=AC").json()["problem"],
        "ships"
    );
    folder
        .run("grade class --problem cases --format json")
        .has_verdicts("s01=AC");
    folder.grade("--compare lines").has_verdicts("s01=WA");
}

#[test]
fn false_beside_the_cases_wins_over_true_in_the_problems_settings() {
    let folder = TestFolder::new().with_ok_cases(6);
    folder.write(
        "week/fleetgrade.toml",
        "solution = 'ok.sh'\nrun-all = true\ntime-limit = 0.05\n",
    );
    folder.write("week/ok.sh", PRINTS_OK);
    folder.write("class/s01.c", fixture("runaway/runaway.c", &["LOOPS"]));
    assert_eq!(folder.grade("--problem week").verdict_grid()[0][5], "TLE");
    folder.write("cases/fleetgrade.toml", "run-all = false\n");
    assert_eq!(folder.grade("--problem week").verdict_grid()[0][5], "SKIP");
}

#[test]
fn a_checker_beside_a_generated_set_is_added_to_the_sets_problem() {
    let folder = TestFolder::new();
    folder.run("new week").exits(0);
    folder
        .run("gen --problem week --seed 1 --count 4 --out week/cases")
        .exits(0);
    folder.write("week/cases/check.sh", ACCEPTS_ALL);
    folder.write("week/cases/fleetgrade.toml", CHECKER);
    folder.write("class/s01.sh", PRINTS_OK);
    for source in ["--problem week", "--cases week/cases"] {
        let results = folder
            .run(&format!("grade class {source} --format json"))
            .has_verdicts("s01=AC")
            .json();
        assert_eq!(results["problem"], "week");
        assert_eq!(as_text(&results["settings"]["time_limit"]), "1.0");
    }
}

#[test]
fn a_key_that_does_nothing_gets_a_warning() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", PRINTS_OK);
    folder.write("cases/fleetgrade.toml", "transport = 'stdio'\n");
    folder
        .grade("")
        .exits(0)
        .says(&["cases/fleetgrade.toml: `transport` has no effect"]);
}
