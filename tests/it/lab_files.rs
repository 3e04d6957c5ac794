//! Files of a lab that serve several problems, or that have another name than was asked for.

use crate::choosing::doubts;
use crate::lab::*;
use crate::labs::{PRODUCT, SUM, grade, two_problems};

const ADD: &str = "def add(a, b):\n    return a + b\n";
const MULTIPLY: &str = "def multiply(a, b):\n    return a * b\n";
const AVERAGE: &str = "def average(numbers):\n    return sum(numbers) / len(numbers)\n";
const FORBIDS_SUM: &str = "[[rules]]\nforbid = 'sum'\npenalty = 50\n";

/// The two problems as calls of `add` and `multiply`.
fn two_functions(files: &[(&str, &str)]) -> Lab {
    let lab = two_problems(files);
    lab.write(
        "lab/fleetgrade.toml",
        format!("calls = true\n{}", lab.read("lab/fleetgrade.toml")),
    );
    for (problem, function) in [("ex1", "add"), ("ex2", "multiply")] {
        lab.write(
            &format!("lab/{problem}/sample.in"),
            format!("{function}(2, 2)\n"),
        );
        lab.write(
            &format!("lab/{problem}/other.in"),
            format!("{function}(3, 5)\n"),
        );
    }
    lab
}

#[test]
fn a_java_class_may_call_another_problems() {
    if lacks(&["javac"]) {
        return;
    }
    let class = |name: &str, result: &str| {
        format!(
            "public class {name} {{ static int add(int a, int b) {{ return a + b; }}\n\
             public static void main(String[] words) {{ var in = new java.util.Scanner(System.in);\n\
             int a = in.nextInt(), b = in.nextInt(); System.out.println({result}); }} }}\n"
        )
    };
    let with_helper = class("Ex1", "add(a, b)")
        + "class Helper { static int times(int a, int b) { return a * b; } }\n";
    let lab = two_problems(&[
        ("s01/Ex1.java", &class("Ex1", "add(a, b)")),
        ("s01/Ex2.java", &class("Ex2", "Ex1.add(a * b, 0)")),
        ("s02/Ex1.java", &with_helper),
        ("s02/Ex2.java", &class("Ex2", "Helper.times(a, b)")),
        ("s03/Ex1.java", "public class Ex1 { broken }"),
        ("s03/Ex2.java", &class("Ex2", "a * b")),
    ]);
    assert_eq!(grade(&lab, "").column("score"), "s01=8.0 s02=8.0 s03=6.0");
}

#[test]
fn a_c_program_and_a_script_may_use_another_problems_files() {
    let main = |result: &str| {
        format!(
            "#include <stdio.h>\n#include \"sums.h\"\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", {result}); }}\n"
        )
    };
    let lab = two_problems(&[
        ("s01/ex1/main.c", &main("add(a, b)")),
        ("s01/ex1/sums.h", "int add(int a, int b);\n"),
        (
            "s01/ex1/sums.c",
            "int add(int a, int b) { return a + b; }\n",
        ),
        ("s01/ex2/main.c", &main("add(a * b, 0)")),
        ("s02/ex1.sh", SUM),
        (
            "s02/ex2.sh",
            "#!/bin/sh\nread a b\necho $((a * b)) 0 | sh ex1.sh\n",
        ),
    ]);
    assert_eq!(grade(&lab, "").column("score"), "s01=8.0 s02=8.0");
}

#[test]
fn an_untouched_template_gives_way_to_the_finished_file_beside_it() {
    if lacks(&["python3"]) {
        return;
    }
    let template = "def multiply(a, b):\n    pass\n";
    let lab = two_functions(&[
        ("s01/ex2.py", template),
        ("s01/ex2 (1).py", MULTIPLY),
        ("s02/ex2.py", template),
        ("s02/exercise2.py", MULTIPLY),
    ]);
    let run = grade(&lab, "");
    assert_eq!(run.column("score"), "s01=6.0 s02=6.0");
    assert_eq!(doubts(&run), "s01= s02=");
    assert!(
        lab.read("out/feedback/s01.txt")
            .contains("ran ex2 (1).py, and not ex2.py")
    );

    let lab = two_problems(&[
        ("s01/ex2.py", "# Your code here\n"),
        (
            "s01/ex2 (1).py",
            "a, b = input().split()\nprint(int(a) * int(b))\n",
        ),
    ]);
    assert_eq!(grade(&lab, "").column("score"), "s01=6.0");
}

#[test]
fn one_file_with_the_functions_of_two_problems_is_graded_for_both() {
    if lacks(&["python3"]) {
        return;
    }
    let both = format!("{ADD}{MULTIPLY}");
    let one_wrong = both.replace("a * b", "0");
    let lab = two_functions(&[
        ("s01/lab.py", &both),
        ("s02/lab1.py", &both),
        ("s03/lab.py", &one_wrong),
        ("s04/lab.py", ADD),
        ("s05/ex1.py", &both),
        ("s06/ex1.py", ADD),
    ]);
    let run = grade(&lab, "").has_verdicts("s01=AC s02=AC s03=WA s04=NS s05=AC s06=NS");
    assert_eq!(
        run.column("score"),
        "s01=8.0 s02=8.0 s03=2.0 s04=2.0 s05=8.0 s06=2.0"
    );
}

#[test]
fn a_rule_charges_only_the_shared_code_that_its_problem_uses() {
    if lacks(&["python3"]) {
        return;
    }
    let summing_add = ADD.replace("a + b", "sum([a, b])");
    let importing = |module: &str| {
        format!(
            "from {module} import add\n{}",
            MULTIPLY.replace("a * b", "add(a * b, 0)")
        )
    };
    let lab = two_functions(&[
        ("s01/ex1.py", &format!("{ADD}{AVERAGE}")),
        ("s01/ex2.py", &importing("ex1")),
        ("s02/ex1.py", &summing_add),
        ("s02/ex2.py", &importing("ex1")),
        ("s03/lab.py", &format!("{summing_add}{MULTIPLY}")),
        ("s04/ex1.py", "from tools import add\n"),
        ("s04/tools.py", &format!("{ADD}{AVERAGE}")),
        ("s04/ex2.py", &importing("tools")),
        ("s05/ex2.py", &format!("{MULTIPLY}{AVERAGE}")),
    ]);
    lab.write("lab/ex2/fleetgrade.toml", FORBIDS_SUM);
    assert_eq!(
        grade(&lab, "").column("score"),
        "s01=8.0 s02=5.0 s03=8.0 s04=8.0 s05=3.0"
    );
}

#[test]
fn a_file_that_passes_the_problem_with_its_number_is_tried_on_no_other() {
    const PROBLEMS: usize = 20;
    let lab = Lab::new().tracing();
    let mut settings = String::new();
    for number in 1..=PROBLEMS {
        settings += &format!("[[problems]]\nname = 'ex{number}'\n");
        lab.write(&format!("lab/ex{number}/1.in"), "1\n");
        lab.write(&format!("lab/ex{number}/1.out"), format!("{number}\n"));
        lab.write(
            &format!("class/s01/exercise{number}.sh"),
            format!("#!/bin/sh\nread line\necho {number}\n"),
        );
    }
    lab.write("lab/fleetgrade.toml", settings);
    grade(&lab, "").has_verdicts("s01=AC");
    assert_eq!(
        lab.read("trace")
            .lines()
            .filter(|event| *event == "run")
            .count(),
        PROBLEMS
    );
}

#[test]
fn a_file_with_the_wrong_number_still_finds_its_problem() {
    let lab = two_problems(&[("s01/exercise1.sh", PRODUCT), ("s01/exercise2.sh", SUM)]);
    grade(&lab, "").has_verdicts("s01=AC");
}

#[test]
fn a_template_hides_no_finished_function_in_another_file() {
    if lacks(&["python3"]) {
        return;
    }
    let both = format!("{ADD}{MULTIPLY}");
    let template = "def multiply(a, b):\n    pass\n";
    let lab = two_functions(&[
        ("s01/lab.py", &both),
        ("s01/ex2.py", template),
        ("s02/ex1.py", &both),
        ("s02/ex2.py", template),
        ("s03/lab.py", &both),
        ("s03/ex1.py", "def add(a, b):\n    pass\n"),
        ("s03/ex2.py", template),
        ("s04/ex2 (1).py", MULTIPLY),
        ("s04/ex2.py", "def multiply(a, b):\n    return 4\n"),
    ]);
    lab.write("lab/ex2/third.in", "multiply(2, 3)\n");
    lab.write("lab/ex2/third.out", "6\n");
    assert_eq!(
        grade(&lab, "").column("score"),
        "s01=8.0 s02=8.0 s03=8.0 s04=6.0"
    );
}

#[test]
fn a_rule_charges_all_of_a_helper_that_only_its_problem_uses() {
    if lacks(&["python3"]) {
        return;
    }
    let program = "a, b = map(int, input().split())\nprint(sum([a * b]))\n";
    let lab = two_problems(&[
        ("s01/ex1.sh", SUM),
        ("s01/ex2.py", "import helper\n"),
        ("s01/helper.py", program),
    ]);
    lab.write("lab/ex2/fleetgrade.toml", FORBIDS_SUM);
    assert_eq!(grade(&lab, "").column("score"), "s01=5.0");
}

#[test]
fn a_forbidden_header_is_charged_in_a_private_helper_and_a_doubt_in_a_shared_one() {
    let main = |result: &str| {
        format!(
            "#include <stdio.h>\n#include \"util.h\"\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", same({result})); }}\n"
        )
    };
    let helper = "#include <string.h>\nstatic int same(int a) { return a; }\n";
    let lab = two_problems(&[
        ("s01/ex1.sh", SUM),
        ("s01/ex2.c", &main("a * b")),
        ("s01/util.h", helper),
        ("s02/ex1.c", &main("a + b")),
        ("s02/ex2.c", &main("a * b")),
        ("s02/util.h", helper),
    ]);
    lab.write(
        "lab/ex2/fleetgrade.toml",
        FORBIDS_SUM.replace("sum", "string.h"),
    );
    let run = grade(&lab, "");
    assert_eq!(run.column("score"), "s01=5.0 s02=8.0");
    assert_eq!(doubts(&run), "s01= s02=rule");
}

#[test]
fn a_programs_own_data_is_not_lost_beside_its_trial_input() {
    let program = "#!/bin/sh\n[ -f 'input.txt' ] && exec < 'input.txt'\nread a b\necho $((a * b * $(cat 'sample_factor.txt')))\n";
    let lab = two_problems(&[
        ("s01/ex2.sh", program),
        ("s01/input.txt", "7 7\n"),
        ("s01/sample_factor.txt", "1\n"),
    ]);
    assert_eq!(grade(&lab, "").column("score"), "s01=6.0");
}
