use crate::lab::*;

#[test]
fn the_shipped_set_is_what_gen_makes_at_any_job_count() {
    let lab = Lab::new();
    for jobs in [1, 8] {
        lab.run(&format!("gen --seed 1 --out set{jobs} --jobs {jobs}"))
            .exits(0);
        assert!(
            lab.files(format!("set{jobs}")) == lab.files(in_repository("cases/ships")),
            "regenerate cases/ships"
        );
    }
    lab.write("s01.c", source("demo/class/s01.c"));
    let hash = |cases| {
        lab.run(&format!("diff s01.c --format json {cases}"))
            .exits(0)
            .json()["cases_hash"]
            .clone()
    };
    assert_eq!(hash(""), hash("--cases set1"));
}

/// A change here changes what teachers' seeds give, so it needs a new generator version in the manifest.
#[test]
fn every_problems_default_set_is_valid_strong_and_as_it_always_was() {
    let (golden, mut hashes) = (source("tests/fixtures/golden-sets.txt"), String::new());
    for line in golden.lines() {
        let [problem, version, _] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let lab = Lab::new();
        let made = lab.run(&format!(
            "gen --problem {problem} --generator-version {version} --seed 7 --out set"
        ));
        assert!(!made.exits(0).stderr.contains("warning"));
        let hash = blake3::hash(lab.read("set/manifest.json").as_bytes()).to_hex();
        hashes += &format!("{problem} {version} {hash:.16}\n");
        lab.run("validate --strict set").exits(0);
        lab.run("solve --check set").exits(0);
        let audit = lab.run("audit set --format json").exits(0).json();
        assert_eq!(
            (
                plain(&audit["unreached_boundaries"]),
                plain(&audit["duplicates"])
            ),
            ("[]".into(), "[]".into()),
            "{problem}"
        );
    }
    assert_eq!(hashes, golden);
}

fn version_of(lab: &Lab, set: &str) -> serde_json::Value {
    let manifest: serde_json::Value =
        serde_json::from_str(&lab.read(&format!("{set}/manifest.json"))).unwrap();
    manifest["generator_version"].clone()
}

#[test]
fn a_set_that_is_made_again_keeps_its_generator_version() {
    let lab = Lab::new();
    lab.run("gen --problem abc184-c --seed 5 --generator-version 1 --out set")
        .exits(0);
    let old = lab.files("set");
    for flags in ["", "--problem abc184-c --force"] {
        lab.run(&format!("gen --seed 5 --out set {flags}"))
            .exits(0)
            .says(&["--generator-version 2"]);
        assert!(lab.files("set") == old);
    }
    lab.run("gen --seed 6 --out set").exits(0);
    assert_eq!(version_of(&lab, "set"), 2);
    lab.run("gen --seed 6 --out set --generator-version 1")
        .exits(0);
    assert_eq!(version_of(&lab, "set"), 1);
}

#[test]
fn an_unknown_generator_version_is_refused() {
    let lab = Lab::new();
    for version in [0, 3] {
        lab.run(&format!(
            "gen --problem abc184-c --generator-version {version}"
        ))
        .exits(2)
        .says(&[&format!(
            "abc184-c has no generator version {version}; its newest is 2"
        )]);
    }
    lab.run("gen --problem abc184-a --seed 5 --out set")
        .exits(0);
    let later = lab
        .read("set/manifest.json")
        .replace("\"generator_version\": 1", "\"generator_version\": 9");
    lab.write("set/manifest.json", later);
    lab.run("gen --seed 5 --out set")
        .exits(2)
        .says(&["cannot be made again", "no generator version 9"]);
}

#[test]
fn a_regrade_on_the_default_set_keeps_its_cases() {
    let lab = Lab::new();
    lab.write("class/ada/abc184-c.c", fixture("abc184/c.c", &[]));
    lab.write(
        "week/fleetgrade.toml",
        "[[problems]]\nname = \"abc184-c\"\nproblem = \"abc184-c\"\n",
    );
    lab.run("gen --problem abc184-c --seed 1 --generator-version 1 --out old/abc184-c")
        .exits(0);
    let grade = |flags: String| {
        lab.run(&format!("grade class --format json {flags}"))
            .exits(0)
    };
    for (problem, old_cases) in [("abc184-c", "old/abc184-c"), ("week", "old")] {
        let old = grade(format!(
            "--problem {problem} --cases {old_cases} --out old-{problem}"
        ))
        .json();
        let again = grade(format!("--problem {problem} --out old-{problem}"))
            .says(&["from generator version 1"]);
        assert_eq!(again.json()["cases_hash"], old["cases_hash"]);
        for _ in 0..2 {
            let new = grade(format!("--problem {problem} --out new-{problem}"));
            assert!(
                new.json()["cases_hash"] != old["cases_hash"]
                    && !new.stderr.contains("generator version")
            );
        }
    }
}

#[test]
fn every_case_obeys_every_size_flag() {
    let lab = Lab::new();
    lab.run(
        "gen --seed 3 --out set --count 33 --rows 5..7 --cols 12 --ships 4..6 --ship-len 2..3 --shots 9..11",
    )
    .exits(0);
    let inputs: Vec<_> = lab
        .files("set")
        .into_iter()
        .filter(|(name, _)| name.ends_with(".in"))
        .collect();
    assert_eq!(inputs.len(), 33);
    for (name, input) in inputs {
        let input = String::from_utf8(input).unwrap();
        let (grid, shots) = input.split_once("\n\n").unwrap();
        let ships: Vec<usize> = grid
            .split(|c| c != 'S')
            .map(str::len)
            .filter(|&length| length > 0)
            .collect();
        assert!(
            ["5 12", "6 12", "7 12"].contains(&grid.lines().next().unwrap()),
            "{name}"
        );
        assert!(
            (4..=6).contains(&ships.len()) && ships.iter().all(|length| (2..=3).contains(length)),
            "{name}"
        );
        assert!((9..=11).contains(&shots.lines().count()), "{name}");
    }
    assert_eq!(
        lab.run("gen --seed 1 --rows 26 --cols 21 --ships 120")
            .exits(0)
            .stdout
            .matches('S')
            .count(),
        120
    );
}

#[test]
fn flags_that_cannot_be_met_are_refused_with_what_would_fit() {
    let lab = Lab::new();
    lab.run("gen --out set --rows 3 --cols 5 --ships 40")
        .exits(2)
        .says(&["at most 2"]);
    lab.run("gen --out set --rows 30").exits(2).says(&["3..26"]);
    lab.run("gen --out set --rows 3 --cols 3 --ships 0 --shots 1")
        .exits(2)
        .says(&["--count 9"]);
    lab.run("gen --problem abc184-a --rows 3")
        .exits(2)
        .says(&["takes no --rows"]);
    assert!(!lab.path("set").exists());
}

#[test]
fn a_set_that_the_flags_make_weak_is_written_with_its_survivors() {
    Lab::new()
        .run("gen --seed 1 --out set --cols 3..9")
        .exits(0)
        .says(&["survive", "one-digit-columns"]);
}

#[test]
fn gen_without_a_seed_says_which_it_took() {
    let lab = Lab::new();
    let first = lab.run("gen").exits(0);
    assert_eq!(
        lab.run(&format!("gen {}", first.stderr.trim_start_matches("using")))
            .stdout,
        first.stdout
    );
}

#[test]
fn a_folder_with_other_files_needs_force_and_keeps_them() {
    let lab = Lab::new();
    lab.write("set/fleetgrade.toml", "time-limit = 1\n");
    lab.run("gen --seed 1 --out set").exits(0);
    lab.run("gen --seed 2 --out set --count 30").exits(0);
    lab.write("set/notes.txt", "mine");
    lab.run("gen --seed 3 --out set --count 20")
        .exits(2)
        .says(&["notes.txt", "--force"]);
    lab.run("gen --seed 3 --out set --count 20 --force")
        .exits(0);
    assert_eq!(lab.files("set").len(), 2 * 20 + 3);
    assert_eq!(
        [lab.read("set/notes.txt"), lab.read("set/fleetgrade.toml")],
        ["mine", "time-limit = 1\n"]
    );
    lab.write("other/manifest.json", "{}");
    lab.run("gen --seed 3 --out other --force")
        .exits(2)
        .says(&["another tool's"]);
}

#[test]
fn the_judges_layouts_are_written_and_read_back() {
    let lab = Lab::new();
    lab.write("s01.c", source("demo/class/s01.c"));
    for (layout, files) in [
        ("jutge", ["sample-1.inp", "004-only-misses.cor"]),
        (
            "icpc",
            ["data/sample/sample-1.in", "data/secret/004-only-misses.ans"],
        ),
    ] {
        lab.run(&format!(
            "gen --seed 1 --count 20 --layout {layout} --out {layout}"
        ))
        .exits(0);
        assert!(
            files
                .iter()
                .all(|file| lab.path(layout).join(file).is_file())
        );
        lab.run(&format!("diff s01.c --cases {layout}"))
            .exits(0)
            .says(&["20 of 20"]);
    }
}

#[test]
fn hunted_cases_outlive_a_new_set() {
    let lab = Lab::new();
    lab.write("class/s07.c", source("demo/class/s07.c"));
    lab.run("gen --seed 1 --count 5 --shots 1 --out cases")
        .exits(0);
    lab.run("hunt class --cases cases --seed 1 --add").exits(1);
    let hunted = lab.read("cases/hunt-001.in");
    for seed in [2, 3] {
        lab.run(&format!(
            "gen --seed {seed} --count 5 --shots 1 --out cases --force"
        ))
        .exits(0);
        assert_eq!(lab.read("cases/hunt-001.in"), hunted);
    }
    assert!(lab.read("cases/manifest.json").contains("hunt-001.out"));
}

#[test]
fn a_half_written_set_is_refused_until_gen_is_run_again() {
    let lab = Lab::new();
    lab.write("class/s01.sh", SAYS_OK);
    let generate = |seed| {
        lab.run(&format!(
            "gen --problem abc184-a --seed {seed} --count 12 --out cases --force"
        ))
    };
    generate(1).exits(0);
    // A folder in a file's place stops the renames part of the way, as a kill would.
    lab.shell("cp cases/012-random-large.in first.in; rm cases/012-random-large.out; mkdir cases/012-random-large.out");
    generate(2).exits(2);
    lab.shell("rmdir cases/012-random-large.out");
    lab.grade("").exits(2).says(&["half written", "run `gen`"]);
    lab.run("gen --seed 2 --count 12 --out cases").exits(0);
    lab.grade("").exits(0);

    lab.shell("cp first.in cases/012-random-large.in");
    lab.grade("")
        .exits(2)
        .says(&["half written", "012-random-large.in", "solve --force"]);
    lab.run("solve --force cases").exits(0);
    lab.grade("").exits(0);
}

#[test]
fn hunted_cases_get_the_answers_of_a_mended_solution() {
    let lab = Lab::new();
    lab.write(
        "p/fleetgrade.toml",
        "solution = 'sol.sh'\ngenerator = 'gen.sh'\n",
    );
    lab.write("p/gen.sh", "#!/bin/sh\necho $1\n");
    lab.write("p/sol.sh", "#!/bin/sh\necho before\n");
    lab.run("gen --problem p --seed 1 --count 1 --out cases")
        .exits(0);
    let known = lab
        .files("cases")
        .into_iter()
        .find(|(name, _)| name.ends_with(".in"))
        .unwrap()
        .1;
    let known = String::from_utf8(known).unwrap();
    lab.write(
        "class/s01.sh",
        format!(
            "#!/bin/sh\nread n\n[ $n = {} ] && echo before\ntrue\n",
            known.trim()
        ),
    );
    lab.run("hunt class --cases cases --seed 2 --count 5 --add")
        .exits(1);
    lab.write("p/sol.sh", SAYS_OK);
    lab.write("class/s01.sh", SAYS_OK);
    lab.run("gen --seed 1 --count 1 --out cases --force")
        .exits(0);
    assert_eq!(lab.read("cases/hunt-001.out"), "ok\n");
    lab.grade("").has_verdicts("s01=AC");
}

#[test]
fn a_set_can_be_made_again_in_another_layout() {
    let lab = Lab::new();
    for layout in ["", "--layout jutge", ""] {
        lab.run(&format!("gen --seed 1 --count 5 --out cases {layout}"))
            .exits(0);
        assert_eq!(lab.files("cases").len(), 11);
    }
}
