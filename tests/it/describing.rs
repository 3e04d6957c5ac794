//! Problems whose input is described, mutants of their solutions, and answers that deserve distrust.

use crate::choosing::doubts;
use crate::lab::*;
use crate::manual::{blocks, follow};

const SUM: &str = "#include <stdio.h>\nint main(void) { int n; long long x, sum = 0; scanf(\"%d\", &n);\n\
    while (n--) { scanf(\"%lld\", &x); sum += x; }\nprintf(\"%lld\\n\", sum); }\n";

fn problem(input: &str, solution: &str) -> Lab {
    let lab = Lab::new();
    lab.write(
        "p/fleetgrade.toml",
        format!("solution = 'solution.c'\ninput = '''\n{input}\n'''\n"),
    );
    lab.write("p/solution.c", solution);
    lab
}

/// A solution that reads `n` and prints an expression of it.
fn printing(expression: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n);\nprintf(\"%d\\n\", {expression}); }}\n"
    )
}

#[test]
fn the_described_example_is_short_and_every_command_works_on_it() {
    let printed = follow("docs/describing.md");
    assert!(
        printed.contains("they may be right")
            && printed.contains("n, a whole number from 1 to 100")
    );
    let lab = Lab::new();
    for (language, tool) in [
        ("c", "cc"),
        ("cpp", "g++"),
        ("python", "python3"),
        ("java", "javac"),
        ("rust", "rustc"),
    ] {
        lab.run(&format!(
            "new {language} --kind described --language {language}"
        ))
        .exits(0);
        let lines = lab
            .files(language)
            .into_iter()
            .flat_map(|(_, text)| text)
            .filter(|&byte| byte == b'\n');
        assert!(lines.count() < 15);
        lab.write("one.in", "2\n1000000000 1000000000\n");
        if !lacks(&[tool]) {
            assert_eq!(
                lab.run(&format!("solve one.in --problem {language}"))
                    .exits(0)
                    .stdout,
                "2000000000\n"
            );
        }
    }
    lab.write("class/s01.c", SUM);
    lab.write(
        "class/s02.c",
        SUM.replace("sum += x", "sum = (int)(sum + x)"),
    );
    lab.write(
        "class/s03.c",
        SUM.replace("sum += x", "sum += x < 0 ? -x : x"),
    );
    lab.run("gen --problem c --out cases --seed 3").exits(0);
    lab.run("gen --problem c --out again --seed 3 --jobs 1")
        .exits(0);
    assert_eq!(lab.files("cases"), lab.files("again"));
    assert!(
        !lab.run("audit cases")
            .exits(0)
            .stdout
            .contains("Boundaries")
    );
    lab.grade("").has_verdicts("s01=AC s02=WA s03=WA");
    let run = lab
        .run("diff class/s03.c --cases cases --format json")
        .exits(1);
    assert_eq!(run.rows()[0]["smallest"]["input"], "1\n-1\n");

    lab.write("weak/1.in", "1\n5\n");
    lab.write("weak/1.out", "5\n");
    lab.run("audit weak --problem c")
        .says(&["no case reaches: n at its most; line-2-item at its least"]);
    lab.run("hunt class --cases weak --problem c --seed 1 --add")
        .exits(1)
        .says(&["fail 2 of the 3"]);
    lab.run("grade class --cases weak --problem c --format json")
        .has_verdicts("s01=AC s02=WA s03=WA");
}

#[test]
fn each_task_of_abc184_can_be_described() {
    let lab = Lab::new();
    for (task, input) in [
        ("a", "@repeat 2\n{list 2 int -100..100}\n@end"),
        (
            "b",
            "{N: int 1..200000} {X: int 0..200000}\n{chars N /[ox]/}",
        ),
        ("c", "@repeat 2\n{int 1..10^9} {int 1..10^9}\n@end"),
        (
            "d",
            "{A: int 0..99} {B: int 0..99} {C: int 0..99}\n@require A + B + C >= 1",
        ),
        (
            "e",
            "{H: int 1..2000} {W: int 1..2000}\n{grid H W /[.#a-z]/ once \"SG\"}",
        ),
        ("f", "{N: int 1..40} {T: int 1..10^9}\n{list N int 1..10^9}"),
    ] {
        lab.write(
            &format!("{task}/fleetgrade.toml"),
            format!("problem = 'abc184-{task}'\ninput = '''\n{input}\n'''"),
        );
        // The built-in solver refuses what its validator would.
        lab.run(&format!(
            "gen --problem {task} --out described-{task} --seed 1 --count 20"
        ))
        .exits(0);
        lab.run(&format!(
            "gen --problem abc184-{task} --out built-in-{task} --seed 1"
        ))
        .exits(0);
        lab.run(&format!("validate built-in-{task} --problem {task}"))
            .exits(0)
            .says(&["50 of 50"]);
    }
}

#[test]
fn the_manuals_description_takes_extra_cases_however_its_file_was_saved() {
    let (lab, settings) = (
        Lab::new(),
        blocks("docs/describing.md", "toml")
            .remove(0)
            .replace("solution.py", "count.sh"),
    );
    lab.write("p/count.sh", "#!/bin/sh\nwc -w\n");
    lab.write("p/by-hand/sample-1.in", "1 1\n5\nfind abc\n");
    lab.write("p/by-hand/Public.txt", "1 1\r\n7\r\nadd 1 0.50");
    let set = |settings: &str| {
        lab.write("p/fleetgrade.toml", settings);
        lab.run("gen --problem p --out cases --seed 1 --count 4")
            .exits(0)
            .says(&["wrote 6 cases"]);
        lab.files("cases")
    };
    assert_eq!(
        set(&settings),
        set(&format!("\u{FEFF}{}", settings.replace('\n', "\r\n")))
    );
    assert_eq!(
        [
            lab.read("cases/sample-1.out"),
            lab.read("cases/extra-Public.out")
        ]
        .map(|own| own.trim().to_owned()),
        ["5", "6"]
    );
    lab.run("diff p/count.sh --problem p")
        .exits(0)
        .says(&["52 of 52"]);

    lab.write("p/by-hand/bad.in", "1 1\n5\nadd 2 0.50\n");
    lab.run("gen --problem p").exits(2).says(&[
        "bad.in:3:5: 2 is out of range",
        "`{int 1..n}`, where n is 1",
    ]);
    lab.write(
        "p/fleetgrade.toml",
        settings.replace("1..n}", "1..N}").replace('\n', "\r\n"),
    );
    lab.run("gen --problem p")
        .exits(2)
        .says(&["fleetgrade.toml:8:17: the name `N` is not known here; did you mean `n`?"]);
}

#[test]
fn a_set_has_the_rare_answers_and_no_more_cases_than_there_are_inputs() {
    let lab = problem("{int 1..100000}", &printing("n % 37 == 5 ? -1 : n"));
    lab.run("gen --problem p --out cases --seed 1 --count 20")
        .exits(0);
    assert!(lab.files("cases").iter().any(|(_, text)| text == b"-1\n"));
    let lab = problem("{int 1..12}", &printing("n"));
    lab.run("gen --problem p --out cases --seed 1")
        .exits(0)
        .says(&["wrote 12 cases"]);
}

#[test]
fn audit_fails_for_a_mutant_only_with_an_input_and_gen_keeps_cases_that_catch_it() {
    let lab = problem("{int 0..9}", &printing("n < 5 ? n : n > 20"));
    lab.case("1", "1\n", "1\n");
    lab.case("2", "9\n", "0\n");
    let run = lab
        .run("audit cases --problem p --mutants --format json")
        .exits(1);
    let survivors = run.json()["mutants"]["survivors"]
        .as_array()
        .unwrap()
        .clone();
    let input_of = |change: &str| {
        survivors
            .iter()
            .find(|own| own["change"] == change)
            .unwrap()["input"]
            .clone()
    };
    assert_eq!(
        [input_of("`<=` for `<`"), input_of("`>=` for `>`")],
        ["5\n".into(), serde_json::Value::Null]
    );
    lab.run("audit cases --problem p --mutants")
        .exits(1)
        .says(&["solution.c:3: `<=` for `<`", "is WRONG on this input"]);

    lab.run("gen --problem p --out strong --seed 1 --count 2 --mutants")
        .exits(0)
        .says(&["added case"]);
    assert!(lab.read("strong/manifest.json").contains("mutant-001.in"));
    lab.run("audit strong --mutants")
        .exits(0)
        .says(&["they may be right"]);
    lab.run("audit --problem abc184-a --mutants")
        .exits(2)
        .says(&["name one as `solution`"]);
    lab.case("2", "9\n", "7\n");
    lab.run("audit cases --problem p --mutants")
        .exits(2)
        .says(&["the solution itself fails 2"]);
}

#[test]
fn a_solution_whose_answers_rest_on_an_overflow_is_named_with_its_line() {
    let lab = problem("{int 1..10^9}", &printing("n * 3"));
    let said = [
        "solution.c has undefined behaviour on",
        "solution.c:3:",
        "signed integer overflow",
    ];
    lab.run("gen --problem p --out cases --seed 1 --count 5")
        .exits(0)
        .says(&said);
    lab.run("audit cases").says(&said);
}

#[test]
fn programs_that_agree_against_a_stored_answer_raise_a_doubt_unless_more_accept_it() {
    let lab = Lab::new();
    for (number, answer) in [(1, 2), (2, 4), (3, 6), (4, 9)] {
        lab.case(
            &number.to_string(),
            format!("{number}\n"),
            format!("{answer}\n"),
        );
    }
    for (id, expression) in [
        ("s01", "2 * n"),
        ("s02", "2 * n"),
        ("s03", "n == 4 ? 0 : 2 * n"),
    ] {
        lab.write(&format!("class/{id}.c"), printing(expression));
    }
    assert_eq!(
        doubts(&lab.grade("")),
        "s01= s02= s03=",
        "copies of one program are one witness"
    );
    lab.write("class/s04.c", printing("n + n"));
    let run = lab
        .grade("--out out")
        .says(&["[answer] 3 submissions lost 4", "expected `9`, got `8`"]);
    assert_eq!(doubts(&run), "s01=answer s02=answer s03= s04=answer");
    assert_eq!(
        doubts(&lab.grade("--out out --only s04")),
        "s01=answer s02=answer s03= s04=answer"
    );
    lab.write("class/s05.c", printing("2 * n + n / 4"));
    lab.write("class/s06.c", printing("2 * n + (n > 3)"));
    assert!(!doubts(&lab.grade("")).contains("answer"));
}

#[test]
fn a_hunt_pays_few_time_limits_for_a_loop_and_stores_the_fewest_cases() {
    let lab = problem("{int 0..1000}", &printing("n"));
    lab.case("1", "0\n", "0\n");
    lab.write("class/s01.c", printing("n > 10 ? 0 : n"));
    lab.write("class/s02.c", printing("n > 500 ? 0 : n"));
    let spins =
        "#include <time.h>\nint spin(void) { while (clock() < 9 * CLOCKS_PER_SEC) {} return 0; }\n";
    lab.write(
        "class/s03.c",
        spins.to_owned() + &printing("n > 0 ? spin() : n"),
    );
    let hunt = "hunt class --cases cases --problem p --seed 1 --add --time-limit 0.2";
    lab.run(hunt)
        .exits(1)
        .says(&["fail 3 of the 3", "added hunt-001 to"]);
    lab.grade("--time-limit 0.2")
        .has_verdicts("s01=WA s02=WA s03=TLE");
}
