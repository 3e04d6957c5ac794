//! Tests students' files that serve several problems of an assignment, or that have an unexpected
//! name.
//!
//! The assignment is marked out of 8. `ex1` asks for a sum and is worth 2, and `ex2` asks for a
//! product and is worth 6. A "doubt" tells the teacher that a mark deserves a look.

use crate::choosing::doubt_kinds;
use crate::harness::*;
use crate::labs::{PRODUCT_SH, SUM_SH, grade_assignment, with_sum_and_product};

const ADD: &str = "def add(a, b):\n    return a + b\n";
const MULTIPLY: &str = "def multiply(a, b):\n    return a * b\n";
const ADD_TEMPLATE: &str = "def add(a, b):\n    pass\n";
const MULTIPLY_TEMPLATE: &str = "def multiply(a, b):\n    pass\n";

/// Returns a test folder where the two problems ask for the Python functions `add` and `multiply`.
fn with_function_problems(class_files: &[(&str, &str)]) -> TestFolder {
    let folder = with_sum_and_product(class_files);
    let settings = folder.read("lab/fleetgrade.toml");
    folder.write("lab/fleetgrade.toml", format!("calls = true\n{settings}"));
    folder.write("lab/ex1/sample.in", "add(2, 2)\n");
    folder.write("lab/ex1/other.in", "add(3, 5)\n");
    folder.write("lab/ex2/sample.in", "multiply(2, 2)\n");
    folder.write("lab/ex2/other.in", "multiply(3, 5)\n");
    folder
}

/// Adds a rule to `ex2` that forbids a function or a header. Breaking it costs 3 of the 6 marks.
fn forbid_in_ex2(folder: &TestFolder, name: &str) {
    let rule = format!("[[rules]]\nforbid = '{name}'\npenalty = 50\n");
    folder.write("lab/ex2/fleetgrade.toml", rule);
}

/// Returns a Java class that has a method `add`, reads `a` and `b`, and prints the expression.
fn java_class(name: &str, expression: &str) -> String {
    format!(
        "public class {name} {{
    static int add(int a, int b) {{ return a + b; }}
    public static void main(String[] words) {{
        var in = new java.util.Scanner(System.in);
        int a = in.nextInt(), b = in.nextInt();
        System.out.println({expression});
    }}
}}
"
    )
}

/// Returns a C program that includes a header, reads `a` and `b`, and prints the expression.
fn c_program(header: &str, expression: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include "{header}"
int main(void) {{ int a, b; scanf("%d %d", &a, &b); printf("%d\n", {expression}); }}
"#
    )
}

#[test]
fn a_java_class_may_call_a_class_in_another_problems_file() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let ex1 = java_class("Ex1", "add(a, b)");
    let helper = "class Helper { static int times(int a, int b) { return a * b; } }\n";
    let folder = with_sum_and_product(&[
        ("s01/Ex1.java", &ex1),
        ("s01/Ex2.java", &java_class("Ex2", "Ex1.add(a * b, 0)")),
        ("s02/Ex1.java", &format!("{ex1}{helper}")),
        ("s02/Ex2.java", &java_class("Ex2", "Helper.times(a, b)")),
        // A broken file does not harm a problem that does not use it.
        ("s03/Ex1.java", "public class Ex1 { broken }"),
        ("s03/Ex2.java", &java_class("Ex2", "a * b")),
    ]);
    grade_assignment(&folder, "").has_marks("s01=8.0 s02=8.0 s03=6.0");
}

#[test]
fn a_c_program_and_a_script_may_use_another_problems_files() {
    let add_in_c = "int add(int a, int b) { return a + b; }\n";
    let script_calling_ex1 = "#!/bin/sh\nread a b\necho $((a * b)) 0 | sh ex1.sh\n";
    let folder = with_sum_and_product(&[
        ("s01/ex1/main.c", &c_program("sums.h", "add(a, b)")),
        ("s01/ex1/sums.h", "int add(int a, int b);\n"),
        ("s01/ex1/sums.c", add_in_c),
        ("s01/ex2/main.c", &c_program("sums.h", "add(a * b, 0)")),
        ("s02/ex1.sh", SUM_SH),
        ("s02/ex2.sh", script_calling_ex1),
    ]);
    grade_assignment(&folder, "").has_marks("s01=8.0 s02=8.0");
}

#[test]
fn a_finished_function_is_graded_in_place_of_the_untouched_template() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_function_problems(&[
        ("s01/ex2.py", MULTIPLY_TEMPLATE),
        ("s01/ex2 (1).py", MULTIPLY),
        ("s02/ex2.py", MULTIPLY_TEMPLATE),
        ("s02/exercise2.py", MULTIPLY),
    ]);

    let run = grade_assignment(&folder, "").has_marks("s01=6.0 s02=6.0");
    assert_eq!(doubt_kinds(&run), "s01= s02=");
    assert_contains(
        &folder.read("out/feedback/s01.txt"),
        "ran ex2 (1).py, and not ex2.py",
    );
}

#[test]
fn a_finished_program_is_graded_in_place_of_the_untouched_template() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let product = "a, b = input().split()\nprint(int(a) * int(b))\n";
    let folder = with_sum_and_product(&[
        ("s01/ex2.py", "# Your code here\n"),
        ("s01/ex2 (1).py", product),
    ]);
    grade_assignment(&folder, "").has_marks("s01=6.0");
}

#[test]
fn one_file_with_the_functions_of_two_problems_is_graded_for_both() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let both_functions = format!("{ADD}{MULTIPLY}");
    let folder = with_function_problems(&[
        ("s01/lab.py", &both_functions),
        ("s02/lab1.py", &both_functions),
        ("s03/lab.py", &both_functions.replace("a * b", "0")),
        ("s04/lab.py", ADD),
        ("s05/ex1.py", &both_functions),
        ("s06/ex1.py", ADD),
    ]);

    // `NS` means that one of the problems has no program.
    grade_assignment(&folder, "")
        .has_verdicts("s01=AC s02=AC s03=WA s04=NS s05=AC s06=NS")
        .has_marks("s01=8.0 s02=8.0 s03=2.0 s04=2.0 s05=8.0 s06=2.0");
}

#[test]
fn a_template_hides_no_finished_function_in_another_file() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let both_functions = format!("{ADD}{MULTIPLY}");
    let folder = with_function_problems(&[
        ("s01/lab.py", &both_functions),
        ("s01/ex2.py", MULTIPLY_TEMPLATE),
        ("s02/ex1.py", &both_functions),
        ("s02/ex2.py", MULTIPLY_TEMPLATE),
        ("s03/lab.py", &both_functions),
        ("s03/ex1.py", ADD_TEMPLATE),
        ("s03/ex2.py", MULTIPLY_TEMPLATE),
        // This stub passes the sample by luck, but no other case.
        ("s04/ex2.py", "def multiply(a, b):\n    return 4\n"),
        ("s04/ex2 (1).py", MULTIPLY),
    ]);
    folder.write("lab/ex2/third.in", "multiply(2, 3)\n");
    folder.write("lab/ex2/third.out", "6\n");

    grade_assignment(&folder, "").has_marks("s01=8.0 s02=8.0 s03=8.0 s04=6.0");
}

#[test]
fn a_file_that_passes_the_problem_with_its_number_is_tried_on_no_other_problem() {
    const PROBLEM_COUNT: usize = 20;
    let folder = TestFolder::new().tracing();
    let mut settings = String::new();
    for number in 1..=PROBLEM_COUNT {
        settings += &format!("[[problems]]\nname = 'ex{number}'\n");
        folder.write(&format!("lab/ex{number}/1.in"), "1\n");
        folder.write(&format!("lab/ex{number}/1.out"), format!("{number}\n"));
        let script = format!("#!/bin/sh\nread line\necho {number}\n");
        folder.write(&format!("class/s01/exercise{number}.sh"), script);
    }
    folder.write("lab/fleetgrade.toml", settings);

    grade_assignment(&folder, "").has_verdicts("s01=AC");
    // The trace has a line `run` for each time that a program was started.
    let trace = folder.read("trace");
    let run_count = trace.lines().filter(|&event| event == "run").count();
    assert_eq!(run_count, PROBLEM_COUNT);
}

#[test]
fn a_file_with_the_wrong_number_still_finds_its_problem() {
    let folder = with_sum_and_product(&[
        ("s01/exercise1.sh", PRODUCT_SH),
        ("s01/exercise2.sh", SUM_SH),
    ]);
    grade_assignment(&folder, "").has_verdicts("s01=AC");
}

#[test]
fn a_rule_charges_only_the_shared_code_that_its_problem_uses() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let average_with_sum = "def average(numbers):\n    return sum(numbers) / len(numbers)\n";
    let add_with_sum = ADD.replace("a + b", "sum([a, b])");
    let multiply_with_add = MULTIPLY.replace("a * b", "add(a * b, 0)");
    let imports_from_ex1 = format!("from ex1 import add\n{multiply_with_add}");
    let imports_from_tools = format!("from tools import add\n{multiply_with_add}");
    let folder = with_function_problems(&[
        // s01 is not charged, because `multiply` never reaches `average`.
        ("s01/ex1.py", &format!("{ADD}{average_with_sum}")),
        ("s01/ex2.py", &imports_from_ex1),
        // s02 is charged, because `multiply` calls `add`, which calls `sum`.
        ("s02/ex1.py", &add_with_sum),
        ("s02/ex2.py", &imports_from_ex1),
        // s03 and s04 are not charged, for the same reason as s01.
        ("s03/lab.py", &format!("{add_with_sum}{MULTIPLY}")),
        ("s04/ex1.py", "from tools import add\n"),
        ("s04/tools.py", &format!("{ADD}{average_with_sum}")),
        ("s04/ex2.py", &imports_from_tools),
        // s05 is charged, because all the code in a file counts if only `ex2` uses that file.
        ("s05/ex2.py", &format!("{MULTIPLY}{average_with_sum}")),
    ]);
    forbid_in_ex2(&folder, "sum");

    grade_assignment(&folder, "").has_marks("s01=8.0 s02=5.0 s03=8.0 s04=8.0 s05=3.0");
}

#[test]
fn a_rule_charges_all_of_a_helper_file_that_only_its_problem_uses() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let product_with_sum = "a, b = map(int, input().split())\nprint(sum([a * b]))\n";
    let folder = with_sum_and_product(&[
        ("s01/ex1.sh", SUM_SH),
        ("s01/ex2.py", "import helper\n"),
        ("s01/helper.py", product_with_sum),
    ]);
    forbid_in_ex2(&folder, "sum");

    grade_assignment(&folder, "").has_marks("s01=5.0");
}

#[test]
fn a_forbidden_header_is_charged_in_a_private_helper_but_only_doubted_in_a_shared_helper() {
    let helper = "#include <string.h>\nstatic int same(int a) { return a; }\n";
    let folder = with_sum_and_product(&[
        ("s01/ex1.sh", SUM_SH),
        ("s01/ex2.c", &c_program("util.h", "same(a * b)")),
        ("s01/util.h", helper),
        // s02 may have included the header for the sake of `ex1`, which allows it.
        ("s02/ex1.c", &c_program("util.h", "same(a + b)")),
        ("s02/ex2.c", &c_program("util.h", "same(a * b)")),
        ("s02/util.h", helper),
    ]);
    forbid_in_ex2(&folder, "string.h");

    let run = grade_assignment(&folder, "").has_marks("s01=5.0 s02=8.0");
    assert_eq!(doubt_kinds(&run), "s01= s02=rule");
}

#[test]
fn a_program_gets_its_data_file_but_not_the_input_that_the_student_tried_it_on() {
    // The script passes only if it finds `sample_factor.txt`, and does not find `input.txt`.
    let script = "\
#!/bin/sh
[ -f 'input.txt' ] && exec < 'input.txt'
read a b
echo $((a * b * $(cat 'sample_factor.txt')))
";
    let folder = with_sum_and_product(&[
        ("s01/ex2.sh", script),
        ("s01/input.txt", "7 7\n"),
        ("s01/sample_factor.txt", "1\n"),
    ]);
    grade_assignment(&folder, "").has_marks("s01=6.0");
}
