//! Tests problems whose input is described, and the checks on a teacher's cases and answers.
//!
//! A description such as `{int 1..100}` lets fleetgrade generate, validate and shrink inputs. A
//! "mutant" is the teacher's solution with one small change, which good cases should catch. `hunt`
//! searches for new cases that fail programs which pass the present ones.

use serde_json::Value;

use crate::choosing::doubts;
use crate::lab::*;
use crate::manual::{blocks, follow};

/// A right program for the example that `new --kind described` writes: add up `n` numbers.
const SUM_OF_LIST: &str = r#"#include <stdio.h>
int main(void) { int n; long long x, sum = 0; scanf("%d", &n);
while (n--) { scanf("%lld", &x); sum += x; }
printf("%lld\n", sum); }
"#;

/// Returns a test folder that has a problem in `p/`, with this description and solution in C.
fn with_problem(description: &str, solution: &str) -> Lab {
    let lab = Lab::new();
    let settings = format!("solution = 'solution.c'\ninput = '''\n{description}\n'''\n");
    lab.write("p/fleetgrade.toml", settings);
    lab.write("p/solution.c", solution);
    lab
}

/// Returns a C program that reads `n`, and prints the expression on its line 3.
fn program_printing(expression: &str) -> String {
    format!(
        r#"#include <stdio.h>
int main(void) {{ int n; scanf("%d", &n);
printf("%d\n", {expression}); }}
"#
    )
}

/// Returns a test folder with the described example in `c/`, one right program and two wrong ones.
fn with_described_example() -> Lab {
    let overflows = SUM_OF_LIST.replace("sum += x", "sum = (int)(sum + x)");
    let drops_signs = SUM_OF_LIST.replace("sum += x", "sum += x < 0 ? -x : x");

    let lab = Lab::new();
    lab.run("new c --kind described --language c").exits(0);
    lab.write_class(&[
        ("s01.c", SUM_OF_LIST),
        ("s02.c", &overflows),
        ("s03.c", &drops_signs),
    ]);
    lab
}

#[test]
fn the_commands_in_the_manual_work() {
    let output = follow("docs/describing.md");
    assert_contains(&output, "they may be right");
    assert_contains(&output, "n, a whole number from 1 to 100");
}

#[test]
fn the_described_example_is_short_and_works_in_every_language() {
    let lab = Lab::new();
    lab.write("one.in", "2\n1000000000 1000000000\n");
    for (language, tool) in [
        ("c", "cc"),
        ("cpp", "g++"),
        ("python", "python3"),
        ("java", "javac"),
        ("rust", "rustc"),
    ] {
        let problem = language;
        lab.run(&format!(
            "new {problem} --kind described --language {language}"
        ))
        .exits(0);

        let mut line_count = 0;
        for (_, content) in lab.files(problem) {
            line_count += content.iter().filter(|&&byte| byte == b'\n').count();
        }
        assert!(line_count < 15, "{language}: {line_count} lines");

        if !lacks(&[tool]) {
            let run = lab
                .run(&format!("solve one.in --problem {problem}"))
                .exits(0);
            assert_eq!(run.stdout, "2000000000\n");
        }
    }
}

#[test]
fn a_description_gives_cases_that_catch_wrong_programs() {
    let lab = with_described_example();

    // The job count does not change the cases.
    lab.run("gen --problem c --out cases --seed 3").exits(0);
    lab.run("gen --problem c --out again --seed 3 --jobs 1")
        .exits(0);
    assert_eq!(lab.files("cases"), lab.files("again"));

    // The audit would list any boundary of the description that no case reaches.
    assert_omits(&lab.run("audit cases").exits(0).stdout, "Boundaries");
    lab.grade("").has_verdicts("s01=AC s02=WA s03=WA");

    // The description also shrinks a failing input.
    let diff = lab
        .run("diff class/s03.c --cases cases --format json")
        .exits(1);
    assert_eq!(diff.row("s03")["smallest"]["input"], "1\n-1\n");
}

#[test]
fn a_description_lets_hunt_strengthen_weak_cases() {
    let lab = with_described_example();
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

/// The built-in problems `abc184-a` to `abc184-f` serve as real examples of input formats.
#[test]
fn each_task_of_abc184_can_be_described() {
    let lab = Lab::new();
    for (task, description) in [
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
        let settings = format!("problem = 'abc184-{task}'\ninput = '''\n{description}\n'''");
        lab.write(&format!("{task}/fleetgrade.toml"), settings);

        // The description's inputs are valid, or else the built-in solver would refuse them.
        lab.run(&format!(
            "gen --problem {task} --out described-{task} --seed 1 --count 20"
        ))
        .exits(0);

        // The description accepts all of the built-in generator's inputs.
        lab.run(&format!(
            "gen --problem abc184-{task} --out built-in-{task} --seed 1"
        ))
        .exits(0);
        lab.run(&format!("validate built-in-{task} --problem {task}"))
            .exits(0)
            .says(&["50 of 50"]);
    }
}

/// Returns a test folder that has in `p/` the first description of the manual, with two cases
/// written by hand. The solution just counts the words of the input.
fn with_the_manuals_description() -> Lab {
    let manuals_settings = &blocks("docs/describing.md", "toml")[0];

    let lab = Lab::new();
    lab.write(
        "p/fleetgrade.toml",
        edited(manuals_settings, "solution.py", "count.sh"),
    );
    lab.write("p/count.sh", "#!/bin/sh\nwc -w\n");
    lab.write("p/by-hand/sample-1.in", "1 1\n5\nfind abc\n");
    lab.write("p/by-hand/Public.txt", "1 1\r\n7\r\nadd 1 0.50");
    lab
}

/// Generates four cases for the manual's description, which the two written by hand then join.
fn generate_six_cases(lab: &Lab) {
    lab.run("gen --problem p --out cases --seed 1 --count 4")
        .exits(0)
        .says(&["wrote 6 cases"]);
}

#[test]
fn cases_written_by_hand_join_the_generated_ones() {
    let lab = with_the_manuals_description();
    generate_six_cases(&lab);
    assert_eq!(lab.read("cases/sample-1.out").trim(), "5");
    assert_eq!(lab.read("cases/extra-Public.out").trim(), "6");

    // They also join the 50 cases that are generated when no folder of cases is given.
    lab.run("diff p/count.sh --problem p")
        .exits(0)
        .says(&["52 of 52"]);
}

#[test]
fn a_description_saved_on_windows_gives_the_same_cases() {
    let lab = with_the_manuals_description();
    generate_six_cases(&lab);
    let original_cases = lab.files("cases");

    let with_crlf = lab.read("p/fleetgrade.toml").replace('\n', "\r\n");
    lab.write("p/fleetgrade.toml", format!("\u{FEFF}{with_crlf}"));
    generate_six_cases(&lab);
    assert_eq!(lab.files("cases"), original_cases);
}

#[test]
fn a_case_that_breaks_the_description_is_refused_with_its_position() {
    let lab = with_the_manuals_description();
    lab.write("p/by-hand/bad.in", "1 1\n5\nadd 2 0.50\n");
    lab.run("gen --problem p").exits(2).says(&[
        "bad.in:3:5: 2 is out of range",
        "`{int 1..n}`, where n is 1",
    ]);
}

#[test]
fn an_unknown_name_in_a_description_is_refused_with_its_position() {
    let lab = with_the_manuals_description();
    lab.edit("p/fleetgrade.toml", "1..n}", "1..N}");
    // Windows line ends must not shift the position.
    lab.edit("p/fleetgrade.toml", "\n", "\r\n");
    lab.run("gen --problem p")
        .exits(2)
        .says(&["fleetgrade.toml:8:17: the name `N` is not known here; did you mean `n`?"]);
}

#[test]
fn generated_cases_include_a_rare_answer() {
    let lab = with_problem("{int 1..100000}", &program_printing("n % 37 == 5 ? -1 : n"));
    lab.run("gen --problem p --out cases --seed 1 --count 20")
        .exits(0);
    assert!(
        lab.files("cases")
            .iter()
            .any(|(_, content)| content == b"-1\n")
    );
}

#[test]
fn no_more_cases_are_generated_than_there_are_inputs() {
    let lab = with_problem("{int 1..12}", &program_printing("n"));
    lab.run("gen --problem p --out cases --seed 1")
        .exits(0)
        .says(&["wrote 12 cases"]);
}

/// Returns a test folder whose solution has two comparisons for mutants to change. Its two cases
/// catch neither change. `n <= 5` is wrong on the input 5, and `n >= 20` is wrong on no input.
fn with_cases_that_miss_mutants() -> Lab {
    let lab = with_problem("{int 0..9}", &program_printing("n < 5 ? n : n > 20"));
    lab.case("1", "1\n", "1\n");
    lab.case("2", "9\n", "0\n");
    lab
}

/// Finds, by its change, a mutant that passed every case of an audit.
fn surviving_mutant<'a>(audit: &'a Value, change: &str) -> &'a Value {
    let survivors = audit["mutants"]["survivors"].as_array().unwrap();
    survivors
        .iter()
        .find(|mutant| mutant["change"] == change)
        .unwrap()
}

#[test]
fn audit_shows_an_input_on_which_a_surviving_mutant_is_wrong() {
    let lab = with_cases_that_miss_mutants();

    let audit = lab
        .run("audit cases --problem p --mutants --format json")
        .exits(1)
        .json();
    assert_eq!(surviving_mutant(&audit, "`<=` for `<`")["input"], "5\n");
    assert_eq!(
        surviving_mutant(&audit, "`>=` for `>`")["input"],
        Value::Null
    );

    lab.run("audit cases --problem p --mutants")
        .exits(1)
        .says(&["solution.c:3: `<=` for `<`", "is WRONG on this input"]);
}

#[test]
fn gen_adds_cases_that_catch_mutants() {
    let lab = with_cases_that_miss_mutants();
    lab.run("gen --problem p --out strong --seed 1 --count 2 --mutants")
        .exits(0)
        .says(&["added case"]);
    assert_contains(&lab.read("strong/manifest.json"), "mutant-001.in");

    // The mutants that still survive are wrong on no known input, so the audit passes.
    lab.run("audit strong --mutants")
        .exits(0)
        .says(&["they may be right"]);
}

#[test]
fn mutants_need_a_solution_with_source_code() {
    Lab::new()
        .run("audit --problem abc184-a --mutants")
        .exits(2)
        .says(&["name one as `solution`"]);
}

#[test]
fn mutants_need_a_solution_that_passes_the_cases() {
    let lab = with_cases_that_miss_mutants();
    lab.case("2", "9\n", "7\n");
    lab.run("audit cases --problem p --mutants")
        .exits(2)
        .says(&["the solution itself fails 2"]);
}

#[test]
fn a_solution_whose_answers_rest_on_an_overflow_is_named_with_its_line() {
    let lab = with_problem("{int 1..10^9}", &program_printing("n * 3"));
    let warning = [
        "solution.c has undefined behaviour on",
        "solution.c:3:",
        "signed integer overflow",
    ];
    lab.run("gen --problem p --out cases --seed 1 --count 5")
        .exits(0)
        .says(&warning);
    lab.run("audit cases").says(&warning);
}

/// A doubt tells the teacher that a mark deserves a look.
#[test]
fn programs_that_agree_against_a_stored_answer_raise_a_doubt() {
    // The task is to double a number, and the stored answer to case 4 is wrong.
    let lab = Lab::new();
    lab.case("1", "1\n", "2\n");
    lab.case("2", "2\n", "4\n");
    lab.case("3", "3\n", "6\n");
    lab.case("4", "4\n", "9\n");

    // Two copies of one program count as a single witness, which is not enough.
    lab.write("class/s01.c", program_printing("2 * n"));
    lab.write("class/s02.c", program_printing("2 * n"));
    lab.write("class/s03.c", program_printing("n == 4 ? 0 : 2 * n"));
    assert_eq!(doubts(&lab.grade("")), "s01= s02= s03=");

    // A second, different program that prints 8 raises the doubt.
    lab.write("class/s04.c", program_printing("n + n"));
    let run = lab
        .grade("--out out")
        .says(&["[answer] 3 submissions lost 4", "expected `9`, got `8`"]);
    assert_eq!(doubts(&run), "s01=answer s02=answer s03= s04=answer");

    // The doubt stays when only one student is graded again.
    let regrade = lab.grade("--out out --only s04");
    assert_eq!(doubts(&regrade), "s01=answer s02=answer s03= s04=answer");

    // The doubt goes when as many different programs print the stored answer.
    lab.write("class/s05.c", program_printing("2 * n + n / 4"));
    lab.write("class/s06.c", program_printing("2 * n + (n > 3)"));
    assert_omits(&doubts(&lab.grade("")), "answer");
}

#[test]
fn hunt_adds_a_single_case_if_that_fails_every_program_even_a_slow_one() {
    let spin_function = "#include <time.h>\n\
        int spin(void) { while (clock() < 9 * CLOCKS_PER_SEC) {} return 0; }\n";
    let calls_spin = program_printing("n > 0 ? spin() : n");
    let lab = with_problem("{int 0..1000}", &program_printing("n"));
    lab.case("1", "0\n", "0\n");
    lab.write("class/s01.c", program_printing("n > 10 ? 0 : n"));
    lab.write("class/s02.c", program_printing("n > 500 ? 0 : n"));
    lab.write("class/s03.c", format!("{spin_function}{calls_spin}"));

    lab.run("hunt class --cases cases --problem p --seed 1 --add --time-limit 0.2")
        .exits(1)
        .says(&["fail 3 of the 3", "added hunt-001 to"]);
    lab.grade("--time-limit 0.2")
        .has_verdicts("s01=WA s02=WA s03=TLE");
}
