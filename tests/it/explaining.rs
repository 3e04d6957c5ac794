//! Tests how failures on the built-in problem `ships` are explained. In `ships`, a program reads a
//! grid of ships and a list of shots, and prints whether each shot misses, hits or sinks.
//!
//! fleetgrade has a catalogue of known mistakes. It names the mistake that a failing program makes,
//! and shrinks the failing input to a small one. An "edition" is a variant of the problem with other
//! words for a shot's result, or another letter for a ship.

use serde_json::{Value, json};

use crate::harness::*;

/// Mistakes about the rules of the game. A tiny grid is enough to show each.
const RULE_MISTAKES: [&str; 12] = [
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
/// Mistakes in reading the input or printing the output.
const INPUT_OUTPUT_MISTAKES: [&str; 5] = [
    "one-digit-columns",
    "last-shot-repeated",
    "missing-empty-line",
    "stale-final-grid",
    "assumes-few-columns",
];
/// An input with one ship of two cells, and two shots at the same cell of that ship.
const REPEATED_SHOT: &str = "3 4\n....\n.SS.\n....\n\nb1\nb1\n";

fn right_program() -> String {
    read_repository_file("demo/class/s01.c")
}

/// Returns a C program that counts a second shot at the same cell as a second hit.
fn program_counting_rehits() -> String {
    read_repository_file("demo/class/s07.c")
}

/// Returns a C program with a mistake that the catalogue lacks, and that the samples do not show.
fn program_with_unknown_mistake() -> String {
    read_repository_file("demo/class/s12.c")
}

/// Returns a C++ program that makes these mistakes. The fixture has a macro for each mistake.
fn program_with_mistakes(mistakes: &[&str]) -> String {
    let mut program = String::new();
    for mistake in mistakes {
        let macro_name = mistake.to_uppercase().replace('-', "_");
        program += &format!("#define {macro_name}\n");
    }
    program + &read_repository_file("tests/fixtures/ships/solution.cpp")
}

/// Reads a Rust program, and changes it for the edition `ships-ca`, whose ships are `V` and not `S`.
fn source_for_catalan_edition(path: &str) -> String {
    edited(&read_repository_file(path), "b'S'", "b'V'")
}

/// Grades `class/` on the default cases of `ships`.
fn grade_ships(folder: &TestFolder, flags: &str) -> Run {
    folder.run(&format!(
        "grade class --problem ships --format json {flags}"
    ))
}

/// Set `FLEETGRADE_SEEDS=200` to try more seeds.
#[test]
fn generated_cases_catch_the_whole_catalogue_at_every_seed() {
    // At these seeds, a small set has barely room for the cases that it needs.
    const HARD_SEEDS: [u32; 2] = [50, 54];
    let seed_count = number_from_environment("FLEETGRADE_SEEDS").unwrap_or(3);

    let folder = TestFolder::new();
    for seed in (0..seed_count).chain(HARD_SEEDS) {
        for (case_count, minimum_catches) in [(20, 1), (50, 3)] {
            folder
                .run(&format!(
                    "gen --seed {seed} --count {case_count} --out cases"
                ))
                .exits(0);

            let audit = folder.run("audit cases --format json").exits(0).json();
            let mistakes = audit["mistakes"].as_array().unwrap();
            assert!(mistakes.len() >= 25, "seed {seed}: {audit}");
            for mistake in mistakes {
                let catches = mistake["caught_by"].as_u64().unwrap();
                assert!(catches >= minimum_catches, "seed {seed}: {mistake}");
            }
        }
    }
}

#[test]
fn an_audit_of_weak_cases_lists_uncaught_mistakes_boundaries_and_duplicates() {
    let folder = TestFolder::new().with_ships_samples();
    folder.shell("cp cases/sample-3.in cases/again.in; cp cases/sample-3.out cases/again.out");

    folder.run("audit cases").exits(1).says(&[
        "assumes-few-rows 0 SURVIVES",
        "no case reaches: 26 rows",
        "sample-3, again",
    ]);
}

/// Checks that a valid input has 3 rows, at most 12 columns and at most 4 shots.
fn assert_is_tiny_valid_input(folder: &TestFolder, input: &str) {
    // The input is a line with the size, then the grid, an empty line and the shots.
    let (size_and_grid, shots) = input.split_once("\n\n").unwrap();
    let grid_rows: Vec<&str> = size_and_grid.lines().skip(1).collect();
    assert_eq!(grid_rows.len(), 3, "{input}");
    assert!(grid_rows[0].len() <= 12, "{input}");
    assert!(shots.lines().count() <= 4, "{input}");

    folder.write("small.in", input);
    folder.run("validate --strict small.in").exits(0);
}

#[test]
fn each_mistake_about_the_rules_is_named_and_shown_on_a_tiny_input() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let folder = TestFolder::new();
    for name in RULE_MISTAKES {
        folder.write(&format!("class/{name}.cpp"), program_with_mistakes(&[name]));
    }

    let run = grade_ships(&folder, "--out out").exits(0);
    for name in RULE_MISTAKES {
        let row = run.row(name);
        assert_eq!(row["mistakes"], json!([name]));
        assert_is_tiny_valid_input(&folder, &as_text(&row["smallest"]["input"]));
    }
}

#[test]
fn each_mistake_in_input_or_output_is_named() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let folder = TestFolder::new();
    for name in INPUT_OUTPUT_MISTAKES {
        folder.write(&format!("class/{name}.cpp"), program_with_mistakes(&[name]));
    }

    let run = grade_ships(&folder, "--out out").exits(0);
    for name in INPUT_OUTPUT_MISTAKES {
        assert_eq!(run.row(name)["mistakes"], json!([name]));
    }
}

#[test]
fn two_mistakes_in_one_program_are_both_named() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let mistakes = ["rehit-is-water", "missing-empty-line"];
    let folder = TestFolder::new();
    folder.write("class/s01.cpp", program_with_mistakes(&mistakes));

    let run = grade_ships(&folder, "--out out").exits(0);
    assert_eq!(run.row("s01")["mistakes"], json!(mistakes));
}

#[test]
fn a_program_with_no_mistake_from_the_catalogue_gets_no_name() {
    if lacks_tools(&["g++"]) {
        return;
    }
    // This program prints a wrong number for columns from 10 on. It fails only on wide grids, as
    // `assumes-few-columns` does, but for another reason.
    let lookalike = edited(
        &right_program(),
        "letter, col, word",
        "letter, col + col / 10, word",
    );
    let folder = TestFolder::new();
    folder.write("class/lookalike.c", lookalike);
    folder.write("class/right.cpp", program_with_mistakes(&[]));
    folder.write("class/unknown.c", program_with_unknown_mistake());

    let run = grade_ships(&folder, "--out out").exits(0);
    assert_eq!(run.column("mistakes"), "lookalike=[] right=[] unknown=[]");
}

#[test]
fn mistakes_that_the_cases_cannot_tell_apart_are_given_as_alternatives() {
    let folder = TestFolder::new();
    folder.write("game.in", REPEATED_SHOT);
    folder.write("s07.c", program_counting_rehits());

    folder
        .run("diff s07.c --case game.in")
        .exits(1)
        .says(&["rehit-counts-twice or rehit-sinks"]);
}

#[test]
fn diff_draws_the_failing_shot_and_saves_the_smallest_input() {
    let folder = TestFolder::new();
    folder.write("s07.c", program_counting_rehits());

    let run = folder
        .run("diff s07.c --save small.in --no-cache")
        .exits(1)
        .says(&["line 4, column 5", "before shot 4 of 11, b3", "S [T] ."]);
    assert!(run.stdout.lines().all(|line| line.chars().count() <= 80));
    assert_eq!(folder.read("small.in"), REPEATED_SHOT);

    // The number of jobs does not change what is shown.
    let single_job_run = folder.run("diff s07.c --no-cache --jobs 1");
    assert_eq!(single_job_run.stdout, run.stdout);
}

#[test]
fn diff_gives_no_smallest_input_if_shrinking_is_off() {
    let folder = TestFolder::new();
    folder.write("s07.c", program_counting_rehits());

    let row = folder
        .run("diff s07.c --no-shrink --format json")
        .row("s07");
    assert_eq!(row["smallest"], Value::Null);
}

#[test]
fn diff_does_not_save_an_input_over_an_existing_file() {
    let folder = TestFolder::new();
    folder.write("s07.c", program_counting_rehits());

    folder
        .run("diff s07.c --save s07.c")
        .exits(2)
        .says(&["--force"]);
}

/// Returns a test folder with a right program for each of the editions `ships`, `ships-en` and
/// `ships-ca`, in that order.
fn with_a_program_for_each_edition() -> TestFolder {
    let folder = TestFolder::new();
    folder.write("class/s01.c", right_program());
    folder.write("class/s02.c", read_repository_file("demo/class/s08.c"));
    folder.write(
        "class/s03.rs",
        source_for_catalan_edition("demo/class/s02.rs"),
    );
    folder
}

#[test]
fn a_program_for_another_edition_is_pointed_out() {
    let run = grade_ships(&with_a_program_for_each_edition(), "").exits(0);

    let advice_ending = "that it was written for.\n  Look at s02, s03\n";
    assert!(run.stderr.ends_with(advice_ending), "{}", run.stderr);
    assert_eq!(
        run.column("mistakes"),
        r#"s01=[] s02=["wrong-edition-words"] s03=["wrong-edition-letter"]"#
    );
}

#[test]
fn any_edition_grades_each_program_in_the_edition_that_it_was_written_for() {
    let folder = with_a_program_for_each_edition();
    let run = grade_ships(&folder, "--any-edition").has_verdicts("s01=AC s02=AC s03=AC");
    assert_eq!(run.column("edition"), "s01=ships s02=ships-en s03=ships-ca");
}

#[test]
fn the_edition_of_a_faulty_program_is_recognised_too() {
    let wrong_logic = source_for_catalan_edition("demo/class/s04.rs");
    let right = source_for_catalan_edition("demo/class/s02.rs");
    let no_space_after_colon = edited(&right, "}: ", "}:");
    let folder = TestFolder::new();
    folder.write("class/s01.rs", wrong_logic);
    folder.write("class/s02.rs", no_space_after_colon);

    let run = grade_ships(&folder, "").says(&["ANOTHER EDITION"]);
    assert_eq!(
        run.row("s02")["mistakes"],
        json!(["shot-line-format", "wrong-edition-letter"])
    );

    // `--pe-credit 1` gives full credit for an output that is right except for its spacing.
    let lenient_run = grade_ships(&folder, "--any-edition --pe-credit 1");
    assert_eq!(lenient_run.column("edition"), "s01=ships-ca s02=ships-ca");
    assert_eq!(as_text(&lenient_run.row("s02")["score"]), "100.0");
}

#[test]
fn a_stray_case_of_another_edition_costs_a_right_program_nothing() {
    let folder = TestFolder::new().with_ships_samples();
    folder.write_case(
        "stray",
        "3 4\n....\n.VV.\n....\n\nb1\n",
        "b1: tocat\n\n....\n.TV.\n....\n",
    );
    folder.write("class/s01.rs", read_repository_file("demo/class/s02.rs"));

    folder
        .grade("--problem ships")
        .has_verdicts("s01=AC")
        .says(&["rewritten for ships: stray"]);
}

#[test]
fn a_program_with_random_output_is_reported_and_gets_no_name() {
    let folder = TestFolder::new().with_ships_samples();
    folder.write("class/s01.sh", "#!/bin/sh\nod -N8 /dev/urandom\n");

    let row = folder
        .grade("--out out")
        .says(&["different results on the same input"])
        .row("s01");
    assert_eq!(row["nondeterministic"], true);
    assert_eq!(row["smallest"], Value::Null);
    assert_eq!(row["mistakes"], json!([]));
}

/// `hunt` searches for new cases that fail programs which pass the present ones.
#[test]
fn hunt_exposes_a_wrong_program_that_passes_the_samples() {
    let hunt = "hunt class --cases cases --seed 1";
    let folder = TestFolder::new().with_ships_samples();
    folder.write("class/s01.c", right_program());
    folder.write("class/s12.c", program_with_unknown_mistake());
    folder.grade("").has_verdicts("s01=AC s12=AC");

    // Without `--add`, the folder keeps just the inputs and answers of the three samples.
    folder
        .run(hunt)
        .exits(1)
        .says(&["s12 passes the set", "1 of the 2"]);
    assert_eq!(folder.read_files("cases").len(), 6);

    folder
        .run(&format!("{hunt} --add"))
        .exits(1)
        .says(&["hunt-001"]);
    folder.grade("").has_verdicts("s01=AC s12=WA");
    folder.run(hunt).exits(0);
}

/// Returns a C program that is right, except that it ignores every shot after the first `limit`.
fn program_with_shot_limit(limit: &str) -> String {
    edited(
        &right_program(),
        "while (scanf(\" %c%d\", &letter, &col) == 2)",
        &format!("for (int n = 0; n < {limit} && scanf(\" %c%d\", &letter, &col) == 2; n++)"),
    )
}

#[test]
fn the_default_cases_catch_mistakes_that_the_catalogue_lacks() {
    let truncates_columns = edited(
        &right_program(),
        "const char *word",
        "col = (unsigned short)col; const char *word",
    );
    let swaps_rows_v_and_w = edited(
        &right_program(),
        "letter - 'a'",
        "(letter == 'w' ? 'v' : letter == 'v' ? 'w' : letter) - 'a'",
    );
    let folder = TestFolder::new();
    folder.write("class/s01.c", truncates_columns);
    folder.write("class/s02.c", program_with_shot_limit("rows * cols"));
    folder.write("class/s03.c", program_with_shot_limit("10000"));
    folder.write("class/s04.c", swaps_rows_v_and_w);

    let run = grade_ships(&folder, "").has_verdicts("s01=WA s02=WA s03=WA s04=WA");
    // s04 fails only on tall grids, but it must not be taken for `assumes-few-rows`.
    assert_eq!(run.row("s04")["mistakes"], json!([]));
}

#[test]
fn neither_a_wrong_stored_answer_nor_an_empty_output_gets_a_name() {
    let folder = TestFolder::new().with_ships_samples();
    // The answer now calls the first hit (`tocat`) a miss (`aigua`).
    let wrong_answer = folder
        .read("cases/sample-1.out")
        .replacen("tocat", "aigua", 1);
    folder.write("cases/sample-1.out", wrong_answer);
    folder.write("class/s01.c", right_program());
    folder.write("class/s02.sh", "#!/bin/sh\n");

    let run = folder.grade("").has_verdicts("s01=WA s02=WA");
    assert_eq!(run.column("mistakes"), "s01=[] s02=[]");
}
