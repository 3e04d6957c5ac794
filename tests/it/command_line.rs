//! Tests that the help is short where it should be, and that flags which look alike hold no surprise.

use crate::choosing::{SUM_C, SUM_PY, with_sum_cases};
use crate::harness::*;

fn flags_in(help: &str) -> Vec<&str> {
    let lines = help.lines().map(str::trim_start);
    let flag_lines = lines.filter(|line| line.starts_with('-'));
    flag_lines
        .filter_map(|line| line.split(' ').find(|word| word.starts_with("--")))
        .collect()
}

#[test]
fn the_short_help_has_few_flags_and_the_long_help_keeps_those_of_games_apart() {
    const FLAGS_OF_BUILT_IN_PROBLEMS: &str =
        "--transport --any-edition --rows --cols --ships --ship-len --shots";
    let folder = TestFolder::new();
    for command in "grade diff report gen kit audit hunt solve validate".split(' ') {
        let short_help = folder.run(&format!("{command} -h")).exits(0).stdout;
        let short_flags = flags_in(&short_help);
        assert!((2..=8).contains(&short_flags.len()), "{short_help}");

        let long_help = folder.run(&format!("{command} --help")).exits(0).stdout;
        let mut groups = long_help.split("Only for the built-in problems:");
        let general_flags = flags_in(groups.next().unwrap());
        for flag in FLAGS_OF_BUILT_IN_PROBLEMS.split(' ') {
            assert!(!general_flags.contains(&flag), "{command} {flag}");
        }
        // A new flag that nobody has put into a group would land under the last heading.
        let last_group = groups
            .next()
            .unwrap_or_default()
            .split("Everywhere:")
            .next();
        for flag in flags_in(last_group.unwrap()) {
            assert_contains(FLAGS_OF_BUILT_IN_PROBLEMS, flag);
        }
    }
}

#[test]
fn cases_and_problem_each_take_what_the_other_does() {
    let folder = with_sum_cases(&[("s01.sh", "echo 5")]);
    folder.write("pointer/fleetgrade.toml", "problem = 'abc184-a'");
    folder.write(
        "package.zip",
        zip(&[
            ("problem.yaml", b"limits:\n  time_limit: 1\n"),
            ("data/secret/1.in", b"2 3\n"),
            ("data/secret/1.ans", b"5\n"),
        ]),
    );

    for name in ["cases", "pointer", "package.zip", "abc184-a"] {
        let [by_cases, by_problem] = ["cases", "problem"].map(|flag| {
            let grade = format!("grade class --{flag} {name} --no-shrink --format json");
            folder.run(&grade).exits(0).json()
        });
        for field in ["problem", "cases_hash", "settings"] {
            assert_eq!(by_cases[field], by_problem[field], "{name} {field}");
        }
    }
    folder.run("audit abc184-a").exits(0);
    folder.run("kit --cases abc184-a --out kit").exits(0);
    folder
        .run("grade class --cases abc184-a --out out")
        .exits(0);
    folder.run("grade out").exits(0).says(&["no mark changed"]);
}

#[test]
fn a_generated_set_after_problem_keeps_its_released_meaning_and_gets_a_warning() {
    let folder = with_sum_cases(&[("s01.sh", "echo 5")]);
    folder.run("new week --kind described").exits(0);
    let settings = folder.read("week/fleetgrade.toml");
    folder.write("week/fleetgrade.toml", format!("max-score = 7\n{settings}"));
    folder
        .run("gen --problem week --count 3 --seed 1 --out set")
        .exits(0);

    let warning = "--cases set applies them";
    let by_problem = folder.run("grade class --problem set --format json");
    assert_eq!(by_problem.json()["settings"]["max_score"], 100.0);
    assert_contains(&by_problem.stderr, warning);
    let by_cases = folder.run("grade class --cases set --format json");
    assert_eq!(by_cases.json()["settings"]["max_score"], 7.0);
    assert_omits(&by_cases.stderr, warning);
}

#[test]
fn a_folder_of_cases_wins_over_the_built_in_problem_of_its_name() {
    let folder = with_sum_cases(&[("s01.c", SUM_C)]);
    folder.shell("mv cases ships");
    let run = folder.run("grade class --cases ships --format json");
    run.has_verdicts("s01=AC");
}

#[test]
fn the_flag_for_the_time_limit_warns_only_where_the_key_would_give_more() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let warning = "`time-limit = 4` in fleetgrade.toml would give 12 s to python";
    let folder = with_sum_cases(&[("s01.c", SUM_C), ("s02.py", SUM_PY)]);
    folder.grade("--time-limit 4 --out out").says(&[warning]);
    folder
        .run("diff class/s02.py --cases cases --time-limit 4")
        .says(&[warning]);
    assert_omits(&folder.grade("--time-limit 4 --only s01").stderr, warning);
    assert_omits(&folder.run("grade out").stderr, warning);
}
