//! Every key works wherever the settings come from.

use crate::lab::*;

const ACCEPTS_ALL: &str = "#!/bin/sh\nexit 0\n";
const CHECKER: &str = "checker = 'check.sh'\nchecker-convention = 'testlib'\n";

#[test]
fn a_checker_is_used_from_a_config_file() {
    let lab = Lab::new().with_ships_samples();
    lab.write("class/s01.sh", SAYS_OK);
    lab.grade("").has_verdicts("s01=WA");
    lab.write("term/check.sh", ACCEPTS_ALL);
    lab.write("term/week3.toml", CHECKER);
    lab.grade("--config term/week3.toml").has_verdicts("s01=AC");
}

#[test]
fn a_checker_beside_a_built_in_problem_judges_until_a_flag_says_otherwise() {
    let lab = Lab::new().with_ships_samples();
    lab.write("class/s01.sh", SAYS_OK);
    lab.write("cases/check.sh", ACCEPTS_ALL);
    lab.write(
        "cases/fleetgrade.toml",
        format!("problem = 'ships'\n{CHECKER}"),
    );
    assert_eq!(
        lab.grade("").has_verdicts("s01=AC").json()["problem"],
        "ships"
    );
    lab.run("grade class --problem cases --format json")
        .has_verdicts("s01=AC");
    lab.grade("--compare lines").has_verdicts("s01=WA");
}

#[test]
fn false_beside_the_cases_wins_over_true_in_the_problems_settings() {
    let lab = Lab::new().with_ok_cases(6);
    lab.write(
        "week/fleetgrade.toml",
        "solution = 'ok.sh'\nrun-all = true\ntime-limit = 0.05\n",
    );
    lab.write("week/ok.sh", SAYS_OK);
    lab.write("class/s01.c", fixture("runaway/runaway.c", &["LOOPS"]));
    assert_eq!(lab.grade("--problem week").grid()[0][5], "TLE");
    lab.write("cases/fleetgrade.toml", "run-all = false\n");
    assert_eq!(lab.grade("--problem week").grid()[0][5], "SKIP");
}

#[test]
fn a_checker_beside_a_generated_set_is_added_to_the_sets_problem() {
    let lab = Lab::new();
    lab.run("new week").exits(0);
    lab.run("gen --problem week --seed 1 --count 4 --out week/cases")
        .exits(0);
    lab.write("week/cases/check.sh", ACCEPTS_ALL);
    lab.write("week/cases/fleetgrade.toml", CHECKER);
    lab.write("class/s01.sh", SAYS_OK);
    for source in ["--problem week", "--cases week/cases"] {
        let results = lab
            .run(&format!("grade class {source} --format json"))
            .has_verdicts("s01=AC")
            .json();
        assert_eq!(results["problem"], "week");
        assert_eq!(plain(&results["settings"]["time_limit"]), "1.0");
    }
}

#[test]
fn a_key_that_does_nothing_gets_a_warning() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01.sh", SAYS_OK);
    lab.write("cases/fleetgrade.toml", "transport = 'stdio'\n");
    lab.grade("")
        .exits(0)
        .says(&["cases/fleetgrade.toml: `transport` has no effect"]);
}
