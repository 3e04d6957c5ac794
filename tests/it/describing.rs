//! Tests problems whose input is described, and the checks on a teacher's cases and answers.
//!
//! A description such as `{int 1..100}` lets fleetgrade generate, validate and shrink inputs. A
//! "mutant" is the teacher's solution with one small change, which good cases should catch. `hunt`
//! searches for new cases that fail programs which pass the present ones.

use serde_json::Value;

use crate::choosing::doubt_kinds;
use crate::harness::*;
use crate::manual::{code_blocks, run_commands_in_page};

/// A right program for the example that `new --kind described` writes: add up `n` numbers.
const SUM_OF_LIST: &str = r#"#include <stdio.h>
int main(void) { int n; long long x, sum = 0; scanf("%d", &n);
while (n--) { scanf("%lld", &x); sum += x; }
printf("%lld\n", sum); }
"#;

/// Returns a test folder that has a problem in `p/`, with this description and solution in C.
fn with_problem(description: &str, solution: &str) -> TestFolder {
    let folder = TestFolder::new();
    let settings = format!("solution = 'solution.c'\ninput = '''\n{description}\n'''\n");
    folder.write("p/fleetgrade.toml", settings);
    folder.write("p/solution.c", solution);
    folder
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
fn with_described_example() -> TestFolder {
    let overflows = SUM_OF_LIST.replace("sum += x", "sum = (int)(sum + x)");
    let drops_signs = SUM_OF_LIST.replace("sum += x", "sum += x < 0 ? -x : x");

    let folder = TestFolder::new();
    folder.run("new c --kind described --language c").exits(0);
    folder.write_class(&[
        ("s01.c", SUM_OF_LIST),
        ("s02.c", &overflows),
        ("s03.c", &drops_signs),
    ]);
    folder
}

#[test]
fn the_commands_in_the_manual_work() {
    let output = run_commands_in_page("docs/describing.md");
    assert_contains(&output, "they may be right");
    assert_contains(&output, "n, a whole number from 1 to 100");
}

#[test]
fn the_described_example_is_short_and_works_in_every_language() {
    let folder = TestFolder::new();
    folder.write("one.in", "2\n1000000000 1000000000\n");
    for (language, tool) in [
        ("c", "cc"),
        ("cpp", "g++"),
        ("python", "python3"),
        ("java", "javac"),
        ("rust", "rustc"),
    ] {
        let problem = language;
        folder
            .run(&format!(
                "new {problem} --kind described --language {language}"
            ))
            .exits(0);

        let mut line_count = 0;
        for (_, content) in folder.read_files(problem) {
            line_count += content.iter().filter(|&&byte| byte == b'\n').count();
        }
        assert!(line_count < 15, "{language}: {line_count} lines");

        if !lacks_tools(&[tool]) {
            let run = folder
                .run(&format!("solve one.in --problem {problem}"))
                .exits(0);
            assert_eq!(run.stdout, "2000000000\n");
        }
    }
}

#[test]
fn a_description_gives_cases_that_catch_wrong_programs() {
    let folder = with_described_example();

    // The job count does not change the cases.
    folder.run("gen --problem c --out cases --seed 3").exits(0);
    folder
        .run("gen --problem c --out again --seed 3 --jobs 1")
        .exits(0);
    assert_eq!(folder.read_files("cases"), folder.read_files("again"));

    // The audit would list any boundary of the description that no case reaches.
    assert_omits(&folder.run("audit cases").exits(0).stdout, "Boundaries");
    folder.grade("").has_verdicts("s01=AC s02=WA s03=WA");

    // The description also shrinks a failing input.
    let diff = folder
        .run("diff class/s03.c --cases cases --format json")
        .exits(1);
    assert_eq!(diff.row("s03")["smallest"]["input"], "1\n-1\n");
}

#[test]
fn a_description_lets_hunt_strengthen_weak_cases() {
    let folder = with_described_example();
    folder.write("weak/1.in", "1\n5\n");
    folder.write("weak/1.out", "5\n");
    folder
        .run("audit weak --problem c")
        .says(&["no case reaches: n at its most; line-2-item at its least"]);

    folder
        .run("hunt class --cases weak --problem c --seed 1 --add")
        .exits(1)
        .says(&["fail 2 of the 3"]);
    folder
        .run("grade class --cases weak --problem c --format json")
        .has_verdicts("s01=AC s02=WA s03=WA");
}

/// The built-in problems `abc184-a` to `abc184-f` serve as real examples of input formats.
#[test]
fn each_task_of_abc184_can_be_described() {
    let folder = TestFolder::new();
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
        folder.write(&format!("{task}/fleetgrade.toml"), settings);

        // The description's inputs are valid, or else the built-in solver would refuse them.
        folder
            .run(&format!(
                "gen --problem {task} --out described-{task} --seed 1 --count 20"
            ))
            .exits(0);

        // The description accepts all of the built-in generator's inputs.
        folder
            .run(&format!(
                "gen --problem abc184-{task} --out built-in-{task} --seed 1"
            ))
            .exits(0);
        folder
            .run(&format!("validate built-in-{task} --problem {task}"))
            .exits(0)
            .says(&["50 of 50"]);
    }
}

/// Returns a test folder that has in `p/` the first description of the manual, with two cases
/// written by hand. The solution just counts the words of the input.
fn with_the_manuals_description() -> TestFolder {
    let manuals_settings = &code_blocks("docs/describing.md", "toml")[0];

    let folder = TestFolder::new();
    folder.write(
        "p/fleetgrade.toml",
        edited(manuals_settings, "solution.py", "count.sh"),
    );
    folder.write("p/count.sh", "#!/bin/sh\nwc -w\n");
    folder.write("p/by-hand/sample-1.in", "1 1\n5\nfind abc\n");
    folder.write("p/by-hand/Public.txt", "1 1\r\n7\r\nadd 1 0.50");
    folder
}

/// Generates four cases for the manual's description, which the two written by hand then join.
fn generate_six_cases(folder: &TestFolder) {
    folder
        .run("gen --problem p --out cases --seed 1 --count 4")
        .exits(0)
        .says(&["wrote 6 cases"]);
}

#[test]
fn cases_written_by_hand_join_the_generated_ones() {
    let folder = with_the_manuals_description();
    generate_six_cases(&folder);
    assert_eq!(folder.read("cases/sample-1.out").trim(), "5");
    assert_eq!(folder.read("cases/extra-Public.out").trim(), "6");

    // They also join the 50 cases that are generated when no folder of cases is given.
    folder
        .run("diff p/count.sh --problem p")
        .exits(0)
        .says(&["52 of 52"]);
}

#[test]
fn a_description_saved_on_windows_gives_the_same_cases() {
    let folder = with_the_manuals_description();
    generate_six_cases(&folder);
    let original_cases = folder.read_files("cases");

    let with_crlf = folder.read("p/fleetgrade.toml").replace('\n', "\r\n");
    folder.write("p/fleetgrade.toml", format!("\u{FEFF}{with_crlf}"));
    generate_six_cases(&folder);
    assert_eq!(folder.read_files("cases"), original_cases);
}

#[test]
fn a_case_that_breaks_the_description_is_refused_with_its_position() {
    let folder = with_the_manuals_description();
    folder.write("p/by-hand/bad.in", "1 1\n5\nadd 2 0.50\n");
    folder.run("gen --problem p").exits(2).says(&[
        "bad.in:3:5: 2 is out of range",
        "`{int 1..n}`, where n is 1",
    ]);
}

#[test]
fn an_unknown_name_in_a_description_is_refused_with_its_position() {
    let folder = with_the_manuals_description();
    folder.edit("p/fleetgrade.toml", "1..n}", "1..N}");
    // Windows line ends must not shift the position.
    folder.edit("p/fleetgrade.toml", "\n", "\r\n");
    folder
        .run("gen --problem p")
        .exits(2)
        .says(&["fleetgrade.toml:8:17: the name `N` is not known here; did you mean `n`?"]);
}

#[test]
fn generated_cases_include_a_rare_answer() {
    let folder = with_problem("{int 1..100000}", &program_printing("n % 37 == 5 ? -1 : n"));
    folder
        .run("gen --problem p --out cases --seed 1 --count 20")
        .exits(0);
    assert!(
        folder
            .read_files("cases")
            .iter()
            .any(|(_, content)| content == b"-1\n")
    );
}

#[test]
fn no_more_cases_are_generated_than_there_are_inputs() {
    let folder = with_problem("{int 1..12}", &program_printing("n"));
    folder
        .run("gen --problem p --out cases --seed 1")
        .exits(0)
        .says(&["wrote 12 cases"]);
}

/// Returns a test folder whose solution has two comparisons for mutants to change. Its two cases
/// catch neither change. `n <= 5` is wrong on the input 5, and `n >= 20` is wrong on no input.
fn with_cases_that_miss_mutants() -> TestFolder {
    let folder = with_problem("{int 0..9}", &program_printing("n < 5 ? n : n > 20"));
    folder.write_case("1", "1\n", "1\n");
    folder.write_case("2", "9\n", "0\n");
    folder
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
    let folder = with_cases_that_miss_mutants();

    let audit = folder
        .run("audit cases --problem p --mutants --format json")
        .exits(1)
        .json();
    assert_eq!(surviving_mutant(&audit, "`<=` for `<`")["input"], "5\n");
    assert_eq!(
        surviving_mutant(&audit, "`>=` for `>`")["input"],
        Value::Null
    );

    folder
        .run("audit cases --problem p --mutants")
        .exits(1)
        .says(&["solution.c:3: `<=` for `<`", "is WRONG on this input"]);
}

#[test]
fn gen_adds_cases_that_catch_mutants() {
    let folder = with_cases_that_miss_mutants();
    folder
        .run("gen --problem p --out strong --seed 1 --count 2 --mutants")
        .exits(0)
        .says(&["added case"]);
    assert_contains(&folder.read("strong/manifest.json"), "mutant-001.in");

    // The mutants that still survive are wrong on no known input, so the audit passes.
    folder
        .run("audit strong --mutants")
        .exits(0)
        .says(&["they may be right"]);
}

#[test]
fn mutants_need_a_solution_with_source_code() {
    TestFolder::new()
        .run("audit --problem abc184-a --mutants")
        .exits(2)
        .says(&["name one as `solution`"]);
}

#[test]
fn mutants_need_a_solution_that_passes_the_cases() {
    let folder = with_cases_that_miss_mutants();
    folder.write_case("2", "9\n", "7\n");
    folder
        .run("audit cases --problem p --mutants")
        .exits(2)
        .says(&["the solution itself fails 2"]);
}

#[test]
fn a_solution_whose_answers_rest_on_an_overflow_is_named_with_its_line() {
    let folder = with_problem("{int 1..10^9}", &program_printing("n * 3"));
    let warning = [
        "solution.c has undefined behaviour on",
        "solution.c:3:",
        "signed integer overflow",
    ];
    folder
        .run("gen --problem p --out cases --seed 1 --count 5")
        .exits(0)
        .says(&warning);
    folder.run("audit cases").says(&warning);
}

/// A doubt tells the teacher that a mark deserves a look.
#[test]
fn programs_that_agree_against_a_stored_answer_raise_a_doubt() {
    // The task is to double a number, and the stored answer to case 4 is wrong.
    let folder = TestFolder::new();
    folder.write_case("1", "1\n", "2\n");
    folder.write_case("2", "2\n", "4\n");
    folder.write_case("3", "3\n", "6\n");
    folder.write_case("4", "4\n", "9\n");

    // Two copies of one program count as a single witness, which is not enough.
    folder.write("class/s01.c", program_printing("2 * n"));
    folder.write("class/s02.c", program_printing("2 * n"));
    folder.write("class/s03.c", program_printing("n == 4 ? 0 : 2 * n"));
    assert_eq!(doubt_kinds(&folder.grade("")), "s01= s02= s03=");

    // A second, different program that prints 8 raises the doubt.
    folder.write("class/s04.c", program_printing("n + n"));
    let run = folder
        .grade("--out out")
        .says(&["[answer] 3 submissions lost 4", "expected `9`, got `8`"]);
    assert_eq!(doubt_kinds(&run), "s01=answer s02=answer s03= s04=answer");

    // The doubt stays when only one student is graded again.
    let regrade = folder.grade("--out out --only s04");
    assert_eq!(
        doubt_kinds(&regrade),
        "s01=answer s02=answer s03= s04=answer"
    );

    // The doubt goes when as many different programs print the stored answer.
    folder.write("class/s05.c", program_printing("2 * n + n / 4"));
    folder.write("class/s06.c", program_printing("2 * n + (n > 3)"));
    assert_omits(&doubt_kinds(&folder.grade("")), "answer");
}

#[test]
fn hunt_adds_a_single_case_if_that_fails_every_program_even_a_slow_one() {
    let spin_function = "#include <time.h>\n\
        int spin(void) { while (clock() < 9 * CLOCKS_PER_SEC) {} return 0; }\n";
    let calls_spin = program_printing("n > 0 ? spin() : n");
    let folder = with_problem("{int 0..1000}", &program_printing("n"));
    folder.write_case("1", "0\n", "0\n");
    folder.write("class/s01.c", program_printing("n > 10 ? 0 : n"));
    folder.write("class/s02.c", program_printing("n > 500 ? 0 : n"));
    folder.write("class/s03.c", format!("{spin_function}{calls_spin}"));

    folder
        .run("hunt class --cases cases --problem p --seed 1 --add --time-limit 0.2")
        .exits(1)
        .says(&["fail 3 of the 3", "added hunt-001 to"]);
    folder
        .grade("--time-limit 0.2")
        .has_verdicts("s01=WA s02=WA s03=TLE");
}
