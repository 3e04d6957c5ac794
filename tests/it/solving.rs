//! `solve` and `validate`, on the problem of ships.

use crate::harness::*;

const SAMPLE: &str = "src/builtin/ships/samples/sample-1";

#[test]
fn solve_reproduces_the_published_samples_byte_for_byte() {
    let folder = TestFolder::new().with_ships_samples();
    for number in 1..=3 {
        let solved = folder
            .run(&format!("solve cases/sample-{number}.in"))
            .exits(0);
        assert_eq!(
            solved.stdout,
            folder.read(&format!("cases/sample-{number}.out"))
        );
    }
}

#[test]
fn an_input_saved_another_way_gets_the_same_answer() {
    let folder = TestFolder::new();
    let input = read_repository_file(&format!("{SAMPLE}.in"));
    let (grid, shots) = input.split_once("\n\n").unwrap();
    for saved in [
        input.replace('\n', "\r\n").into_bytes(),
        format!("\u{FEFF}{input}").into_bytes(),
        utf16(&input.replace('\n', "\r\n")),
        input.replace('\n', " \n\n\u{A0}\t ").into_bytes(),
        format!("{grid}\n{}", shots.replace('\n', " ").to_uppercase()).into_bytes(),
    ] {
        folder.write("game.in", saved);
        let stdin = std::fs::File::open(folder.path("game.in")).unwrap();
        let solved = Run::from(folder.command("solve").stdin(stdin).output().unwrap());
        assert_eq!(
            solved.exits(0).stdout,
            read_repository_file(&format!("{SAMPLE}.out"))
        );
    }
}

#[test]
fn each_edition_has_its_words_and_keeps_the_inputs_letter() {
    let folder = TestFolder::new();
    folder.write("game.in", "3 6\n......\n.VV.V.\n......\nb1 b4 a0\n");
    let grid = "\n......\n.TV...\n......\n";
    assert_eq!(
        folder.run("solve game.in").stdout,
        format!("b1: tocat\nb4: enfonsat\na0: aigua\n{grid}")
    );
    assert_eq!(
        folder.run("solve game.in --problem ships-en").stdout,
        format!("b1: hit\nb4: sunk\na0: water\n{grid}")
    );
}

#[test]
fn every_broken_rule_is_located_and_nothing_is_printed() {
    let folder = TestFolder::new();
    for (input, place, rule) in [
        ("3 3\n...\nS..\n...\na0\n", "3:1", "touches the border"),
        (
            "4 4\n....\n.SS.\n..S.\n....\na0\n",
            "4:3",
            "two ships touch; leave water between them | 3 | .SS. 4 | ..S.",
        ),
        ("4 3\n...\n.S.\n.S.\n...\na0\n", "4:2", "vertical"),
        (
            "3 3\n...\n..\n...\na0\n",
            "3:3",
            "has 2 characters, and must have 3",
        ),
        (
            "3 3\n...\n...\n...\n\na0\nb3\n",
            "7:2",
            "b3 is off the grid",
        ),
        (
            "3 3\n...\n...\n...\n\nb99999999999999999999999\n",
            "6:2",
            "off the grid",
        ),
        ("3 3\n...\n...\n...\n\n", "4:4", "no shots"),
        ("3 999999999\n...\n", "1:3", "the header claims"),
        ("27 3\n", "1:1", "from 3 to 26"),
        (
            "3 5\n.....\n.S.V.\n.....\na0\n",
            "3:4",
            "mixes the ship letters",
        ),
        ("", "1:1", "the input ends"),
    ] {
        folder.write("bad.in", input);
        let location = format!("bad.in:{place}:");
        let solved = folder.run("solve bad.in").exits(1).says(&[&location, rule]);
        assert_eq!(solved.stdout, "");
        folder
            .run("validate bad.in")
            .exits(1)
            .says(&[&location, rule]);
    }
}

#[test]
fn what_the_statement_leaves_open_is_a_warning_until_strict() {
    let folder = TestFolder::new();
    folder.write("corner.in", "4 4\n....\n.S..\n..S.\n....\n\nb01\n");
    folder
        .run("validate corner.in")
        .exits(0)
        .says(&["meet at a corner", "leading zero"]);
    folder.run("validate --strict corner.in").exits(1);
}

#[test]
fn solve_writes_missing_answers_and_replaces_others_only_by_force() {
    let folder = TestFolder::new().with_ships_samples();
    let right = folder.read_files("cases");
    folder.shell("rm cases/sample-1.out; echo mine > cases/sample-2.out");
    folder
        .run("solve --check cases")
        .exits(1)
        .says(&["sample-1.out is missing", "sample-2.out differs"]);
    assert!(!folder.path("cases/sample-1.out").exists());
    folder.run("solve cases").exits(1).says(&["--force"]);
    assert_eq!(folder.read("cases/sample-2.out"), "mine\n");
    folder.run("solve cases --force").exits(0);
    assert_eq!(folder.read_files("cases"), right);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = TestFolder::new();
    let script = format!(
        "{BINARY} gen --seed 1 --shots 200000 > big.in; ({BINARY} solve big.in; echo $? >&2) | head -c 1"
    );
    assert_eq!(folder.shell(&script).stderr, "0\n");
}

#[test]
fn inputs_of_another_exercise_are_said_to_be_read_as_ships() {
    let folder = TestFolder::new().with_ok_cases(2);
    for command in ["validate", "solve"] {
        folder
            .run(&format!("{command} cases"))
            .exits(1)
            .says(&["read as ships", "--problem"]);
        let told_the_problem = folder
            .run(&format!("{command} cases --problem ships"))
            .exits(1);
        assert!(!told_the_problem.stderr.contains("read as"));
    }
}
