//! Tests `gen`, which generates a set of cases, and records how in the set's `manifest.json`.
//!
//! Without `--problem`, `gen` makes cases for the set's earlier problem, or else for the built-in
//! problem `ships`. A "generator version" keeps old seeds giving the same cases after a generator is
//! improved. `hunt` adds cases that fail programs which pass the present ones.

use serde_json::{Value, json};

use crate::harness::*;

fn generator_version(folder: &TestFolder, set: &str) -> Value {
    let manifest = folder.read(&format!("{set}/manifest.json"));
    serde_json::from_str::<Value>(&manifest).unwrap()["generator_version"].take()
}

/// Returns the text of every input in a set.
fn read_inputs(folder: &TestFolder, set: &str) -> Vec<String> {
    folder
        .read_files(set)
        .into_iter()
        .filter(|(name, _)| name.ends_with(".in"))
        .map(|(_, content)| String::from_utf8(content).unwrap())
        .collect()
}

#[test]
fn the_set_in_the_repository_is_what_gen_makes_at_any_job_count() {
    let folder = TestFolder::new();
    let shipped_files = folder.read_files(repository_path("cases/ships"));
    for jobs in [1, 8] {
        let set = format!("set{jobs}");
        folder
            .run(&format!("gen --seed 1 --out {set} --jobs {jobs}"))
            .exits(0);
        assert!(
            folder.read_files(set) == shipped_files,
            "regenerate cases/ships"
        );
    }
}

#[test]
fn the_default_cases_are_those_of_seed_1() {
    let folder = TestFolder::new();
    folder.write("s01.c", read_repository_file("demo/class/s01.c"));
    folder.run("gen --seed 1 --out set").exits(0);

    let on_default = folder.run("diff s01.c --format json").exits(0).json();
    let on_set = folder
        .run("diff s01.c --format json --cases set")
        .exits(0)
        .json();
    assert_eq!(on_default["cases_hash"], on_set["cases_hash"]);
}

/// Each line of `golden-sets.txt` has a problem, a generator version and the hash of a set. A hash
/// must never change, because teachers' seeds would give other cases. Add a new version instead.
#[test]
fn every_problems_set_is_valid_strong_and_as_it_always_was() {
    let golden_lines = read_repository_file("tests/fixtures/golden-sets.txt");
    let mut actual_lines = String::new();
    for line in golden_lines.lines() {
        let fields: Vec<&str> = line.split(' ').collect();
        let [problem, version, _hash] = fields[..] else {
            panic!("{line}")
        };
        let folder = TestFolder::new();
        let command =
            format!("gen --problem {problem} --generator-version {version} --seed 7 --out set");
        assert_omits(&folder.run(&command).exits(0).stderr, "warning");

        let hash = blake3::hash(folder.read("set/manifest.json").as_bytes()).to_hex();
        actual_lines += &format!("{problem} {version} {hash:.16}\n");

        folder.run("validate --strict set").exits(0);
        folder.run("solve --check set").exits(0);
        let audit = folder.run("audit set --format json").exits(0).json();
        assert_eq!(audit["unreached_boundaries"], json!([]), "{problem}");
        assert_eq!(audit["duplicates"], json!([]), "{problem}");
    }
    assert_eq!(actual_lines, golden_lines);
}

#[test]
fn a_set_keeps_its_generator_version_until_its_seed_changes() {
    let folder = TestFolder::new();
    folder
        .run("gen --problem abc184-c --seed 5 --generator-version 1 --out set")
        .exits(0);
    let original_files = folder.read_files("set");

    // The same seed gives the same files, with a hint about the newer version.
    for flags in ["", "--problem abc184-c --force"] {
        folder
            .run(&format!("gen --seed 5 --out set {flags}"))
            .exits(0)
            .says(&["--generator-version 2"]);
        assert!(folder.read_files("set") == original_files);
    }

    // Another seed gets the newest version, unless the flag asks for an older version.
    folder.run("gen --seed 6 --out set").exits(0);
    assert_eq!(generator_version(&folder, "set"), 2);
    folder
        .run("gen --seed 6 --out set --generator-version 1")
        .exits(0);
    assert_eq!(generator_version(&folder, "set"), 1);
}

#[test]
fn an_unknown_generator_version_is_refused() {
    for version in [0, 3] {
        let command = format!("gen --problem abc184-c --generator-version {version}");
        let error = format!("abc184-c has no generator version {version}; its newest is 2");
        TestFolder::new().run(&command).exits(2).says(&[&error]);
    }
}

#[test]
fn a_set_from_a_later_release_cannot_be_made_again() {
    let folder = TestFolder::new();
    folder
        .run("gen --problem abc184-a --seed 5 --out set")
        .exits(0);
    folder.edit(
        "set/manifest.json",
        r#""generator_version": 1"#,
        r#""generator_version": 9"#,
    );

    folder
        .run("gen --seed 5 --out set")
        .exits(2)
        .says(&["cannot be made again", "no generator version 9"]);
}

#[test]
fn a_regrade_on_the_default_cases_keeps_their_generator_version() {
    let folder = TestFolder::new();
    folder.write("class/s01/abc184-c.c", fixture("abc184/c.c", &[]));
    // `week` is an assignment that lists the built-in problem as its only problem.
    folder.write(
        "week/fleetgrade.toml",
        "[[problems]]\nname = 'abc184-c'\nproblem = 'abc184-c'\n",
    );
    // These are the cases that an earlier release had as its default.
    folder
        .run("gen --problem abc184-c --seed 1 --generator-version 1 --out old/abc184-c")
        .exits(0);

    for (problem, old_cases) in [("abc184-c", "old/abc184-c"), ("week", "old")] {
        let grade = format!("grade class --format json --problem {problem}");
        let first_run = folder
            .run(&format!("{grade} --cases {old_cases} --out old-{problem}"))
            .exits(0);
        let old_hash = first_run.json()["cases_hash"].take();

        let regrade = folder
            .run(&format!("{grade} --out old-{problem}"))
            .exits(0)
            .says(&["from generator version 1"]);
        assert_eq!(regrade.json()["cases_hash"], old_hash);

        // A new results folder gets the newest cases, at its first grading and at its second.
        for _ in 0..2 {
            let new_run = folder.run(&format!("{grade} --out new-{problem}")).exits(0);
            assert_ne!(new_run.json()["cases_hash"], old_hash);
            assert_omits(&new_run.stderr, "generator version");
        }
    }
}

#[test]
fn every_case_obeys_every_size_flag() {
    let size_flags = "--rows 5..7 --cols 12 --ships 4..6 --ship-len 2..3 --shots 9..11";
    let folder = TestFolder::new();
    folder
        .run(&format!("gen --seed 3 --out set --count 33 {size_flags}"))
        .exits(0);

    let inputs = read_inputs(&folder, "set");
    assert_eq!(inputs.len(), 33);
    for input in inputs {
        // An input is a line with the size, then the grid, an empty line and the shots.
        let (size_and_grid, shots) = input.split_once("\n\n").unwrap();
        let (size, grid) = size_and_grid.split_once('\n').unwrap();
        assert!(["5 12", "6 12", "7 12"].contains(&size), "{input}");
        assert!((9..=11).contains(&shots.lines().count()), "{input}");

        // A ship is a run of `S`.
        let ships: Vec<&str> = grid
            .split(|cell| cell != 'S')
            .filter(|ship| !ship.is_empty())
            .collect();
        assert!((4..=6).contains(&ships.len()), "{input}");
        for ship in ships {
            assert!((2..=3).contains(&ship.len()), "{input}");
        }
    }
}

#[test]
fn a_grid_can_be_packed_with_as_many_ships_as_fit() {
    // Ships may not touch, so 120 of them fit only if each has a single cell.
    let run = TestFolder::new()
        .run("gen --seed 1 --rows 26 --cols 21 --ships 120")
        .exits(0);
    assert_eq!(run.stdout.matches('S').count(), 120);
}

#[test]
fn flags_that_cannot_be_met_are_refused_with_what_would_fit() {
    let folder = TestFolder::new();
    folder
        .run("gen --out set --rows 3 --cols 5 --ships 40")
        .exits(2)
        .says(&["at most 2"]);
    folder
        .run("gen --out set --rows 30")
        .exits(2)
        .says(&["3..26"]);
    // One shot at an empty grid of nine cells allows only nine different cases.
    folder
        .run("gen --out set --rows 3 --cols 3 --ships 0 --shots 1")
        .exits(2)
        .says(&["--count 9"]);
    folder
        .run("gen --problem abc184-a --rows 3")
        .exits(2)
        .says(&["takes no --rows"]);
    assert!(!folder.path("set").exists());
}

#[test]
fn a_set_that_the_flags_make_weak_is_written_with_a_list_of_uncaught_mistakes() {
    TestFolder::new()
        .run("gen --seed 1 --out set --cols 3..9")
        .exits(0)
        .says(&["survive", "one-digit-columns"]);
}

#[test]
fn gen_without_a_seed_says_which_seed_it_took() {
    let folder = TestFolder::new();
    let first_run = folder.run("gen").exits(0);

    // The message looks like `using --seed 4711`.
    let seed_flag = first_run.stderr.trim_start_matches("using");
    let second_run = folder.run(&format!("gen {seed_flag}"));
    assert_eq!(second_run.stdout, first_run.stdout);
}

#[test]
fn a_folder_with_other_files_needs_force_and_keeps_those_files() {
    // Neither settings nor an earlier set stand in the way.
    let folder = TestFolder::new();
    folder.write("set/fleetgrade.toml", "time-limit = 1\n");
    folder.run("gen --seed 1 --out set").exits(0);
    folder.run("gen --seed 2 --out set --count 30").exits(0);

    folder.write("set/notes.txt", "mine");
    folder
        .run("gen --seed 3 --out set --count 20")
        .exits(2)
        .says(&["notes.txt", "--force"]);

    // The folder ends up with two files for each case, the manifest, the notes and the settings.
    folder
        .run("gen --seed 3 --out set --count 20 --force")
        .exits(0);
    assert_eq!(folder.read_files("set").len(), 2 * 20 + 3);
    assert_eq!(folder.read("set/notes.txt"), "mine");
    assert_eq!(folder.read("set/fleetgrade.toml"), "time-limit = 1\n");
}

#[test]
fn another_tools_manifest_is_never_overwritten() {
    let folder = TestFolder::new();
    folder.write("other/manifest.json", "{}");
    folder
        .run("gen --seed 3 --out other --force")
        .exits(2)
        .says(&["another tool's"]);
}

#[test]
fn the_layouts_of_online_judges_are_written_and_read_back() {
    let folder = TestFolder::new();
    folder.write("s01.c", read_repository_file("demo/class/s01.c"));
    for layout in ["jutge", "icpc"] {
        let command = format!("gen --seed 1 --count 20 --layout {layout} --out {layout}");
        folder.run(&command).exits(0);
        folder
            .run(&format!("diff s01.c --cases {layout}"))
            .exits(0)
            .says(&["20 of 20"]);
    }

    for path in [
        "jutge/sample-1.inp",
        "jutge/004-only-misses.cor",
        "icpc/data/sample/sample-1.in",
        "icpc/data/secret/004-only-misses.ans",
    ] {
        assert!(folder.path(path).is_file(), "{path}");
    }
}

#[test]
fn a_set_made_again_in_another_layout_leaves_no_old_files() {
    let folder = TestFolder::new();
    for layout_flag in ["", "--layout jutge", ""] {
        folder
            .run(&format!("gen --seed 1 --count 5 --out cases {layout_flag}"))
            .exits(0);
        // There are two files for each case, and the manifest.
        assert_eq!(folder.read_files("cases").len(), 2 * 5 + 1);
    }
}

#[test]
fn cases_that_hunt_added_outlive_a_new_set() {
    // This program is wrong only on a repeated shot, so cases with a single shot miss its mistake.
    let folder = TestFolder::new();
    folder.write("class/s07.c", read_repository_file("demo/class/s07.c"));
    let generate = "gen --count 5 --shots 1 --out cases";
    folder.run(&format!("{generate} --seed 1")).exits(0);
    folder
        .run("hunt class --cases cases --seed 1 --add")
        .exits(1);
    let hunted_input = folder.read("cases/hunt-001.in");

    for seed in [2, 3] {
        folder
            .run(&format!("{generate} --seed {seed} --force"))
            .exits(0);
        assert_eq!(folder.read("cases/hunt-001.in"), hunted_input);
    }
    assert_contains(&folder.read("cases/manifest.json"), "hunt-001.out");
}

#[test]
fn cases_that_hunt_added_get_the_answers_of_a_corrected_solution() {
    let folder = TestFolder::new();
    folder.write(
        "p/fleetgrade.toml",
        "solution = 'sol.sh'\ngenerator = 'gen.sh'\n",
    );
    folder.write("p/gen.sh", "#!/bin/sh\necho $1\n");
    folder.write("p/sol.sh", "#!/bin/sh\necho before\n");
    folder
        .run("gen --problem p --seed 1 --count 1 --out cases")
        .exits(0);

    // The student's script is right on the only input and no other, so `hunt` adds a case.
    let inputs = read_inputs(&folder, "cases");
    let only_input = inputs[0].trim();
    let script = format!("#!/bin/sh\nread n\n[ $n = {only_input} ] && echo before\ntrue\n");
    folder.write("class/s01.sh", script);
    folder
        .run("hunt class --cases cases --seed 2 --count 5 --add")
        .exits(1);

    folder.write("p/sol.sh", PRINTS_OK);
    folder.write("class/s01.sh", PRINTS_OK);
    folder
        .run("gen --seed 1 --count 1 --out cases --force")
        .exits(0);
    assert_eq!(folder.read("cases/hunt-001.out"), "ok\n");
    folder.grade("").has_verdicts("s01=AC");
}

/// Returns a test folder with one program and 12 cases. The last case is `012-random-large`.
fn with_twelve_cases() -> TestFolder {
    let folder = TestFolder::new();
    folder.write("class/s01.sh", PRINTS_OK);
    folder
        .run("gen --problem abc184-a --seed 1 --count 12 --out cases")
        .exits(0);
    folder
}

#[test]
fn a_half_written_set_is_refused_until_gen_is_run_again() {
    // A folder in the place of the last answer makes `gen` stop part of the way, as a kill would.
    let folder = with_twelve_cases();
    folder.shell("rm cases/012-random-large.out; mkdir cases/012-random-large.out");
    folder
        .run("gen --problem abc184-a --seed 2 --count 12 --out cases --force")
        .exits(2);
    folder.shell("rmdir cases/012-random-large.out");
    folder
        .grade("")
        .exits(2)
        .says(&["half written", "run `gen`"]);

    folder.run("gen --seed 2 --count 12 --out cases").exits(0);
    folder.grade("").exits(0);
}

#[test]
fn an_input_from_an_earlier_set_is_refused_until_it_is_solved_again() {
    let folder = with_twelve_cases();
    let earlier_input = folder.read("cases/012-random-large.in");
    folder.run("gen --seed 2 --count 12 --out cases").exits(0);

    folder.write("cases/012-random-large.in", earlier_input);
    folder
        .grade("")
        .exits(2)
        .says(&["half written", "012-random-large.in", "solve --force"]);

    folder.run("solve --force cases").exits(0);
    folder.grade("").exits(0);
}
