//! Several problems in one submission.

use crate::coursework::recipe;
use crate::lab::*;

pub const SUM: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";
pub const PRODUCT: &str = "#!/bin/sh\nread a b\necho $((a * b))\n";

/// `ex1` is sums, for 1 point, and `ex2` is products, for 3. They agree on their first case.
pub fn two_problems(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    let settings =
        "max-score = 8\n[[problems]]\nname = 'ex1'\n[[problems]]\nname = 'ex2'\npoints = 3\n";
    lab.write("lab/fleetgrade.toml", settings);
    for (name, a, b) in [("sample", 2, 2), ("other", 3, 5)] {
        for (problem, answer) in [("ex1", a + b), ("ex2", a * b)] {
            lab.write(&format!("lab/{problem}/{name}.in"), format!("{a} {b}\n"));
            lab.write(&format!("lab/{problem}/{name}.out"), format!("{answer}\n"));
        }
    }
    files
        .iter()
        .for_each(|(name, text)| lab.write(&format!("class/{name}"), text));
    lab
}

pub fn grade(lab: &Lab, flags: &str) -> Run {
    lab.run(&format!(
        "grade class --problem lab --out out --format json {flags}"
    ))
}

#[test]
fn each_file_goes_to_its_problem_by_name_or_else_by_behaviour() {
    let lab = two_problems(&[
        ("s01/EX1.sh", SUM),
        ("s01/ex2/main.sh", PRODUCT),
        ("s02/ex1.sh", PRODUCT),
        ("s02/ex1 (1).sh", SUM),
        ("s03/first.sh", SUM),
        ("s03/ex2 (1).sh", PRODUCT),
        ("s04/work.sh", PRODUCT),
        ("s05/ex1.sh", SUM),
        ("s05/exercise2.sh", "#!/bin/sh\nexit 1\n"),
        ("s06/ex1.sh", SUM),
        ("s06/second.kt", "fun main() {}\n"),
    ]);
    let run = grade(&lab, "")
        .exits(2)
        .has_verdicts("s01=AC s02=WA s03=AC s04=NS s05=RE s06=JE");
    assert_eq!(
        run.column("score"),
        "s01=8.0 s02=1.0 s03=8.0 s04=6.0 s05=2.0 s06=null"
    );
    let (row, second) = (run.row("s03"), &run.row("s02")["problems"][1]);
    assert_eq!(
        [
            &second["problem"],
            &second["verdict"],
            &row["cases"][2]["name"]
        ],
        ["ex2", "NS", "ex2/sample"]
    );
    let feedback = lab.read("out/feedback/s03.txt");
    assert!(
        feedback.contains("took ex2 (1).sh for ex2")
            && feedback.contains("ex2\n===\nMark: 6 of 6."),
        "{feedback}"
    );
    assert!(
        lab.read("out/grades.csv")
            .lines()
            .any(|line| line.starts_with("s04,") && line.ends_with(",0,6"))
    );
    lab.run("report out").says(&["passed ex1 ex2 score"]);
    lab.run("diff class --only s02 --problem lab")
        .exits(1)
        .says(&["s02 on ex1: WA", "s02 on ex2: NS"]);
}

#[test]
fn rosters_overrides_and_only_work_on_the_total() {
    let lab = two_problems(&[
        ("s01/ex1.sh", SUM),
        ("s01/ex2.kt", "fun main() {}\n"),
        ("s02/ex2.sh", PRODUCT),
    ]);
    lab.write("roster.csv", "id\ns01\ns02\ns03\n");
    lab.write(
        "mine.csv",
        "id,problem,score,comment\ns01,EX2,4.5,Read by hand\ns03,,1,\n",
    );
    let run = grade(&lab, "--roster roster.csv --overrides mine.csv").exits(0);
    assert_eq!(run.column("score"), "s01=6.5 s02=6.0 s03=1.0");
    assert!(lab.read("out/feedback/s01.txt").contains("Read by hand"));
    lab.write("class/s02/ex1.sh", SUM);
    assert_eq!(
        grade(&lab, "--only s02 --max-score 16").column("score"),
        "s01=13.0 s02=16.0 s03=2.0"
    );
    lab.write("mine.csv", "id,problem,score\ns01,ex1,5\n");
    lab.run("report out --overrides mine.csv")
        .exits(2)
        .says(&["mine.csv:2", "from 0 to 4"]);
}

#[test]
fn gen_audit_and_hunt_take_the_whole_folder() {
    let lab = Lab::new();
    lab.run("new lab/ex1").exits(0);
    lab.write("lab/fleetgrade.toml", recipe("docs/labs.md", "lab"));
    lab.write("class/s01/ex1.c", lab.read("lab/ex1/solution.c"));
    lab.write("class/s01/ex2.c", source("demo/class/s07.c"));
    lab.run("gen --problem lab --seed 1 --count 30")
        .exits(0)
        .says(&["ex1/cases", "lab/ex2"]);
    lab.run("audit --problem lab")
        .says(&["ex1/starts-from-zero", "ex2/rehit-counts-twice"]);
    lab.run("hunt class --problem lab --seed 1 --count 10")
        .exits(0)
        .says(&["fail 0 of the 1"]);
    lab.run("gen --problem lab --seed 2 --count 12 --out sets")
        .exits(0);
    let run = grade(&lab, "--cases sets").has_verdicts("s01=WA");
    assert_eq!(
        (
            run.row("s01")["total"].as_u64(),
            run.row("s01")["problems"][0]["score"].as_f64()
        ),
        (Some(24), Some(4.0))
    );
}

#[test]
fn the_demo_goes_from_a_download_to_a_gradebook_in_two_commands() {
    if lacks(&["python3"]) {
        return;
    }
    let printed = crate::manual::follow("docs/labs.md");
    assert!(
        printed.contains("s01,101,,s01,A,10\n") && printed.contains("s04,104,,s04,A,3\n"),
        "{printed}"
    );
}

#[test]
fn a_problem_may_import_anothers_file_and_is_never_graded_by_it() {
    if lacks(&["python3"]) {
        return;
    }
    let first = "def read():\n    return map(int, input().split())\nif __name__ == '__main__':\n    print(sum(read()))\n";
    let second = "from ex1 import read\na, b = read()\nprint(a * b)\n";
    let lab = two_problems(&[
        ("s01/ex1/ex1.py", first),
        ("s01/ex1/ex2.py", second),
        ("s02/ex1.py", first),
    ]);
    assert_eq!(
        grade(&lab, "")
            .has_verdicts("s01=AC s02=NS")
            .column("score"),
        "s01=8.0 s02=2.0"
    );
}
