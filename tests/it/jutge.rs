//! Tests grading on a problem folder in the format of the online judge Jutge.
//!
//! In such a folder, a case is an input `.inp` and an answer `.cor`, and `handler.yml` says how to
//! judge. The verdict `PE` means an output that is right except for its layout, and `JE` that
//! fleetgrade gives no mark.

use crate::harness::*;

/// Returns a test folder that has a problem with these files in `P1.pbm/`.
fn with_problem(problem_files: &[(&str, &str)]) -> TestFolder {
    let folder = TestFolder::new();
    for (name, content) in problem_files {
        folder.write(&format!("P1.pbm/{name}"), content);
    }
    folder
}

fn grade(folder: &TestFolder) -> Run {
    folder.run("grade class --problem P1.pbm --format json")
}

/// Writes a student's script that prints exactly this output.
fn write_script_printing(folder: &TestFolder, id: &str, output: &str) {
    let escaped_output = output.replace('\n', r"\n");
    let script = format!("#!/bin/sh\nprintf '{escaped_output}'\n");
    folder.write(&format!("class/{id}.sh"), script);
}

/// Returns a test folder with one case whose answer is two numbers, and this `handler.yml`.
fn with_handler(handler: &str) -> TestFolder {
    with_problem(&[
        ("handler.yml", handler),
        ("sample.inp", ""),
        ("sample.cor", "1.5\n2.5\n"),
    ])
}

#[test]
fn the_handler_chooses_how_outputs_are_compared() {
    let folder = with_handler("");
    write_script_printing(&folder, "exact", "1.5\n2.5\n");
    write_script_printing(&folder, "inline", "1.5 2.5");
    write_script_printing(&folder, "near", "1.501\n2.5\n");
    write_script_printing(&folder, "swapped", "2.5\n1.5\n");

    for (handler, expected_verdicts) in [
        ("handler: std\n", "exact=AC inline=PE near=WA swapped=WA"),
        (
            "presentation_error: 0\n",
            "exact=AC inline=WA near=WA swapped=WA",
        ),
        ("checker: loosy\n", "exact=AC inline=AC near=WA swapped=WA"),
        (
            "checker: elastic\nseparator: \"\\n\"\n",
            "exact=AC inline=WA near=WA swapped=AC",
        ),
        (
            "checker: epsilon\nepsilon: 0.01\n",
            "exact=AC inline=WA near=AC swapped=WA",
        ),
    ] {
        folder.write("P1.pbm/handler.yml", handler);
        grade(&folder).has_verdicts(expected_verdicts);
    }
}

#[test]
fn the_epsilon_checker_refuses_an_extra_empty_line() {
    let folder = with_handler("checker: epsilon\nepsilon: 0.01\n");
    write_script_printing(&folder, "s01", "1.5\n2.5\n\n");
    grade(&folder).has_verdicts("s01=WA");
}

#[test]
fn an_unsupported_handler_or_an_unknown_key_is_refused() {
    for (handler, error) in [
        ("handler: graphic\n", "`handler: graphic`"),
        ("colour: red\n", "`colour`"),
    ] {
        let folder = with_handler(handler);
        folder.write("class/s01.sh", PRINTS_OK);
        grade(&folder).exits(2).says(&[error]);
    }
}

#[test]
fn the_elastic2_checker_allows_any_order_of_lines_and_of_items_in_a_line() {
    let handler = r#"checker: elastic2
separator1: "\n"
separator2: ','
starting: '{'
ending: '}'
"#;
    let folder = with_problem(&[
        ("handler.yml", handler),
        ("1.inp", ""),
        ("1.cor", "{}\n{a,b}\n"),
    ]);
    write_script_printing(&folder, "s0", "{b,a}\n{}\n");
    write_script_printing(&folder, "s1", "{b,a}\n\n{}\n");
    write_script_printing(&folder, "s2", "{a}\n{b}\n");
    write_script_printing(&folder, "s3", "a,b\n{}\n");
    write_script_printing(&folder, "s4", "");

    grade(&folder).has_verdicts("s0=AC s1=PE s2=WA s3=WA s4=WA");
}

/// A right function in C. It exists only if the macros that Jutge defines are defined.
const SUM_OF_PAIR: &str = "struct Pair { int a, b; };
#if defined _JUDGE_ && defined NDEBUG
int sum(struct Pair p) { return p.a + p.b; }
#endif
";

/// Returns a test folder with a problem that asks for a function, and supplies `main`. The problem
/// has a folder for Catalan (`ca`) and for English (`en`), and only the English folder has cases.
fn with_function_problem() -> TestFolder {
    let handler = "source_modifier: structs\nfunc_name: sum\nsolution: C\n";
    let main_in_c = r#"#include <stdio.h>
int main(void) { struct Pair p = {2, 3}; printf("%d\n", sum(p)); }
"#;
    let wrong_solution_in_python = "def total(a, b):\n    return a - b\n";
    with_problem(&[
        ("ca/handler.yml", "handler: quiz\n"),
        ("en/handler.yml", handler),
        ("en/main.c", main_in_c),
        ("en/main.py", "print(total(2, 3))\n"),
        ("en/solution.c", SUM_OF_PAIR),
        ("en/solution.py", wrong_solution_in_python),
        ("en/1.inp", ""),
        ("en/1.cor", "5\n"),
        // Jutge's tools leave `.out` files behind, which are not answers.
        ("en/1.out", "stray\n"),
        ("en/1.ops", "--maxtime=8 --maxmem=900\n"),
    ])
}

#[test]
fn the_problems_main_takes_the_place_of_the_students() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let c_with_a_main = format!("{SUM_OF_PAIR}int main(void) {{ return 1; }}\n");
    let python_with_a_main = "\
def total(a, b):
    return a + b
if __name__ == '__main__':
    print('my test')
";
    let folder = with_function_problem();
    folder.write("class/s01.c", c_with_a_main);
    folder.write("class/s02.py", python_with_a_main);
    folder.write("class/s03.c", SUM_OF_PAIR.replace('+', "*"));

    let run = grade(&folder)
        .says(&["`en` is used"])
        .has_verdicts("s01=AC s02=AC s03=WA");
    // The memory limit comes from `1.ops`.
    assert_eq!(run.json()["settings"]["memory_limit"], 900.0);
}

#[test]
fn audit_checks_the_solution_in_each_language() {
    if lacks_tools(&["python3"]) {
        return;
    }
    // Each line has a solution, its verdict, and whether that verdict was expected.
    with_function_problem()
        .run("audit --problem P1.pbm")
        .exits(1)
        .says(&["solution.c AC yes", "solution.py WA NO"]);
}

const ADD_PY: &str = "def add(a, b):\n    return a + b\n";

/// Returns a test folder with a `RunPython` problem, whose inputs are Python code that runs after
/// the student's code.
fn with_run_python_problem() -> TestFolder {
    let handler = "\
compilers: RunPython
solution: Python3
time_factor: [2, 4, 16]
time_constant: [0.1, 0.1, 0.1]
";
    with_problem(&[
        ("handler.yml", handler),
        ("solution.py", ADD_PY),
        ("1.inp", "add(1, 1)\nprint(add(2, 3))\n"),
        ("1.cor", "5\n"),
    ])
}

#[test]
fn run_python_runs_each_input_after_the_students_code() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_run_python_problem();
    // This import hides the built-in `compile`, which must not disturb the running of the input.
    folder.write("class/s01.py", format!("from re import *\n{ADD_PY}"));
    folder.write("class/s02.py", ADD_PY.replace('+', "-"));

    grade(&folder).has_verdicts("s01=AC s02=WA");
}

#[test]
fn python_gets_the_handlers_time_factor_for_slow_languages() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_run_python_problem();
    folder.write("P1.pbm/fleetgrade.toml", "time-limit = 0.05\n");
    let slow_function = "def add(a, b):\n    for n in range(10**10):\n        pass\n";
    folder.write("class/s01.py", slow_function);

    // The factors are 2 for the fastest languages and 16 for the slowest, so Python gets 8 times
    // the limit.
    let row = grade(&folder).row("s01");
    assert_contains(&as_text(&row["message"]), "0.4 s");
}

#[test]
fn a_program_that_cannot_run_here_is_nobodys_failure() {
    if lacks_tools(&["python3", "g++"]) {
        return;
    }
    let main_in_cpp = "#include <iostream>\nint main() { std::cout << one() << std::endl; }\n";
    // With `-S`, Python finds no installed package, so the solution cannot import `yogi`.
    let settings = "[languages.python]\nrun = 'python3 -S {main}'\n";
    let folder = with_problem(&[
        ("handler.yml", "source_modifier: no_main\n"),
        ("main.cc", main_in_cpp),
        ("main.py", "print(one())\n"),
        ("solution.cc", "int one() { return 1; }\n"),
        (
            "solution.py",
            "import yogi\ndef one():\n    return yogi.ONE\n",
        ),
        ("fleetgrade.toml", settings),
        ("1.inp", ""),
        ("1.cor", "1\n"),
    ]);
    // The problem has no `main` in C, and this function is not valid as C++.
    let function_in_c = "int one(void) { int class = 1; return class; }\n";
    folder.write("class/s01.c", function_in_c);

    grade(&folder).has_verdicts("s01=JE");
    folder
        .run("audit --problem P1.pbm")
        .exits(0)
        .says(&["solution.py JE not run"]);
}
