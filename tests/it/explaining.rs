use crate::lab::*;

const IN_THE_RULES: [&str; 12] = [
    "rehit-counts-twice",
    "rehit-is-water",
    "rehit-has-no-answer",
    "sunk-ship-stays",
    "one-side-checked",
    "only-neighbours-checked",
    "other-ships-checked",
    "never-sinks",
    "wreck-partly-cleared",
    "sinking-clears-other-ships",
    "hit-and-sunk-both-printed",
    "miss-is-marked",
];
const ELSEWHERE: [&str; 5] = [
    "one-digit-columns",
    "last-shot-repeated",
    "missing-empty-line",
    "stale-final-grid",
    "assumes-few-columns",
];

fn with_mistakes(names: &[&str]) -> String {
    let defined: Vec<String> = names
        .iter()
        .map(|name| name.to_uppercase().replace('-', "_"))
        .collect();
    fixture(
        "ships/solution.cpp",
        &defined.iter().map(String::as_str).collect::<Vec<_>>(),
    )
}

/// `FLEETGRADE_SEEDS=200` makes this the long check.
#[test]
fn default_sets_catch_the_whole_catalogue_at_every_seed() {
    let lab = Lab::new();
    // At the last two, a small set has barely room for the cases that it needs.
    for seed in (0..std::env::var("FLEETGRADE_SEEDS").map_or(3, |seeds| seeds.parse().unwrap()))
        .chain([50, 54])
    {
        for (count, enough) in [(20, 1), (50, 3)] {
            lab.run(&format!("gen --seed {seed} --count {count} --out cases"))
                .exits(0);
            let audit = lab.run("audit cases --format json").exits(0).json();
            let mistakes = audit["mistakes"].as_array().unwrap();
            assert!(
                mistakes.len() >= 25
                    && mistakes
                        .iter()
                        .all(|own| own["caught_by"].as_u64() >= Some(enough)),
                "seed {seed}: {audit}"
            );
        }
    }
}

#[test]
fn the_samples_alone_fail_the_audit_with_survivors_boundaries_and_duplicates() {
    let lab = Lab::new().with_ships_samples();
    lab.case(
        "again",
        lab.read("cases/sample-3.in"),
        lab.read("cases/sample-3.out"),
    );
    lab.run("audit cases").exits(1).says(&[
        "assumes-few-rows 0 SURVIVES",
        "no case reaches: 26 rows",
        "sample-3, again",
    ]);
}

#[test]
fn separately_written_faulty_programs_get_their_names_and_small_inputs() {
    if lacks(&["g++"]) {
        return;
    }
    let lab = Lab::new();
    IN_THE_RULES
        .iter()
        .chain(&ELSEWHERE)
        .for_each(|name| lab.write(&format!("class/{name}.cpp"), with_mistakes(&[name])));
    lab.write("class/right.cpp", with_mistakes(&[]));
    lab.write(
        "class/pair.cpp",
        with_mistakes(&["rehit-is-water", "missing-empty-line"]),
    );
    lab.write("class/unknown.c", source("demo/class/s12.c"));
    // It fails on wide grids only, and yet not for their width.
    lab.write(
        "class/lookalike.c",
        source("demo/class/s01.c").replace("letter, col, word", "letter, col + col / 10, word"),
    );
    let run = lab
        .run("grade class --problem ships --out out --format json")
        .exits(0);
    for name in IN_THE_RULES.iter().chain(&ELSEWHERE) {
        assert_eq!(run.row(name)["mistakes"], serde_json::json!([name]));
    }
    assert_eq!(
        run.row("pair")["mistakes"],
        serde_json::json!(["rehit-is-water", "missing-empty-line"])
    );
    assert_eq!(
        ["right", "unknown", "lookalike"].map(|id| plain(&run.row(id)["mistakes"])),
        ["[]"; 3]
    );
    for name in IN_THE_RULES {
        let input = plain(&run.row(name)["smallest"]["input"]);
        let words: Vec<&str> = input.split_whitespace().collect();
        assert!(
            words[0] == "3" && words[2].len() <= 12 && words.len() - 5 <= 4,
            "{name}:\n{input}"
        );
        lab.write("small.in", input);
        lab.run("validate --strict small.in").exits(0);
    }
}

#[test]
fn mistakes_that_the_cases_cannot_tell_apart_are_alternatives() {
    let lab = Lab::new();
    lab.write("game.in", "3 4\n....\n.SS.\n....\n\nb1\nb1\n");
    lab.write("s07.c", source("demo/class/s07.c"));
    lab.run("diff s07.c --case game.in")
        .exits(1)
        .says(&["rehit-counts-twice or rehit-sinks"]);
}

#[test]
fn diff_shows_the_shot_and_the_board_and_saves_an_input_that_repeats() {
    let lab = Lab::new();
    lab.write("s07.c", source("demo/class/s07.c"));
    let shown = lab
        .run("diff s07.c --save small.in --no-cache")
        .exits(1)
        .says(&["line 4, column 5", "before shot 4 of 11, b3", "S [T] ."]);
    assert!(shown.stdout.lines().all(|line| line.chars().count() <= 80));
    assert_eq!(lab.read("small.in"), "3 4\n....\n.SS.\n....\n\nb1\nb1\n");
    assert_eq!(
        lab.run("diff s07.c --no-cache --jobs 1").stdout,
        shown.stdout
    );
    assert!(lab.run("diff s07.c --no-shrink --format json").row("s07")["smallest"].is_null());
    lab.run("diff s07.c --save s07.c")
        .exits(2)
        .says(&["--force"]);
}

#[test]
fn another_editions_solution_is_named_and_any_edition_marks_it() {
    let lab = Lab::new();
    lab.write("class/s01.c", source("demo/class/s01.c"));
    lab.write("class/s02.c", source("demo/class/s08.c"));
    lab.write(
        "class/s03.rs",
        source("demo/class/s02.rs").replace("b'S'", "b'V'"),
    );
    let run = lab
        .run("grade class --problem ships --format json")
        .exits(0);
    assert!(
        run.stderr
            .ends_with("that it was written for.\n  Look at s02, s03\n"),
        "{}",
        run.stderr
    );
    assert_eq!(
        run.column("mistakes"),
        r#"s01=[] s02=["wrong-edition-words"] s03=["wrong-edition-letter"]"#
    );
    let run = lab
        .run("grade class --problem ships --format json --any-edition")
        .has_verdicts("s01=AC s02=AC s03=AC");
    assert_eq!(run.column("edition"), "s01=ships s02=ships-en s03=ships-ca");
}

#[test]
fn a_program_that_is_not_deterministic_is_reported_and_gets_no_name() {
    let lab = Lab::new().with_ships_samples();
    lab.write("class/s01.sh", "#!/bin/sh\nod -N8 /dev/urandom\n");
    let row = lab
        .grade("--out out")
        .says(&["different results on the same input"])
        .row("s01");
    assert!(
        row["nondeterministic"] == true
            && row["smallest"].is_null()
            && plain(&row["mistakes"]) == "[]"
    );
}

#[test]
fn hunt_exposes_a_program_that_passes_the_samples() {
    let lab = Lab::new().with_ships_samples();
    lab.write("class/s01.c", source("demo/class/s01.c"));
    lab.write("class/s12.c", source("demo/class/s12.c"));
    lab.grade("").has_verdicts("s01=AC s12=AC");
    lab.run("hunt class --cases cases --seed 1")
        .exits(1)
        .says(&["s12 passes the set", "1 of the 2"]);
    assert_eq!(lab.files("cases").len(), 6);
    lab.run("hunt class --cases cases --seed 1 --add")
        .exits(1)
        .says(&["hunt-001"]);
    lab.grade("").has_verdicts("s01=AC s12=WA");
    lab.run("hunt class --cases cases --seed 1").exits(0);
}

#[test]
fn the_default_set_fails_programs_that_the_catalogue_lacks_and_misnames_none() {
    let lab = Lab::new();
    let shots = "while (scanf(\" %c%d\", &letter, &col) == 2)";
    let at_most =
        |most| format!("for (int n = 0; n < {most} && scanf(\" %c%d\", &letter, &col) == 2; n++)");
    for (id, right, wrong) in [
        (
            "s01",
            "const char *word",
            "col = (unsigned short)col; const char *word".to_owned(),
        ),
        ("s02", shots, at_most("rows * cols")),
        ("s03", shots, at_most("10000")),
        // It fails on tall grids only, and yet not for their height.
        (
            "s04",
            "letter - 'a'",
            "(letter == 'w' ? 'v' : letter == 'v' ? 'w' : letter) - 'a'".to_owned(),
        ),
    ] {
        lab.write(
            &format!("class/{id}.c"),
            source("demo/class/s01.c").replace(right, &wrong),
        );
    }
    let run = lab
        .run("grade class --problem ships --format json")
        .has_verdicts("s01=WA s02=WA s03=WA s04=WA");
    assert_eq!(run.row("s04")["mistakes"], serde_json::json!([]));
}

#[test]
fn a_faulty_program_for_another_edition_is_named_and_marked_in_that_edition() {
    let lab = Lab::new();
    let for_v = source("demo/class/s02.rs").replace("b'S'", "b'V'");
    lab.write(
        "class/s01.rs",
        source("demo/class/s04.rs").replace("b'S'", "b'V'"),
    );
    lab.write("class/s02.rs", for_v.replace("}: ", "}:"));
    let run = lab
        .run("grade class --problem ships --format json")
        .says(&["ANOTHER EDITION"]);
    assert_eq!(
        run.row("s02")["mistakes"],
        serde_json::json!(["shot-line-format", "wrong-edition-letter"])
    );
    let run = lab.run("grade class --problem ships --format json --any-edition --pe-credit 1");
    assert_eq!(
        (run.column("edition"), plain(&run.row("s02")["score"])),
        ("s01=ships-ca s02=ships-ca".into(), "100.0".into())
    );
}

#[test]
fn a_stray_case_of_another_edition_costs_a_right_program_nothing() {
    let lab = Lab::new().with_ships_samples();
    lab.case(
        "own",
        "3 4\n....\n.VV.\n....\n\nb1\n",
        "b1: tocat\n\n....\n.TV.\n....\n",
    );
    lab.write("class/s01.rs", source("demo/class/s02.rs"));
    lab.grade("--problem ships")
        .has_verdicts("s01=AC")
        .says(&["rewritten for ships: own"]);
}

#[test]
fn neither_silence_nor_a_wrong_stored_answer_gets_a_name() {
    let lab = Lab::new().with_ships_samples();
    lab.write(
        "cases/sample-1.out",
        lab.read("cases/sample-1.out").replacen("tocat", "aigua", 1),
    );
    lab.write("class/s01.c", source("demo/class/s01.c"));
    lab.write("class/s02.sh", "#!/bin/sh\n");
    assert_eq!(
        lab.grade("")
            .has_verdicts("s01=WA s02=WA")
            .column("mistakes"),
        "s01=[] s02=[]"
    );
}
