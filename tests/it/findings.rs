//! Tests findings, and how much of a failure a student's feedback shows.
//!
//! A "finding" names a fault in a program and its line, such as an overflow on line 5. A "doubt"
//! tells the teacher that a mark deserves a look. Most tests have three cases, which ask for the sum
//! of 2 and 2, of 10 and 7, and of 30 and 12.

use serde_json::json;

use crate::choosing::{doubt_kinds, with_sum_cases};
use crate::harness::*;

const PRINT_SUM: &str = r#"printf("%d\n", a + b);"#;
const LEAK_MEMORY: &str = "int *volatile p = malloc(4); p = 0;";
const WRITE_TO_NULL: &str = "*(volatile int *)0 = 1;";

/// Returns a C program that reads `a` and `b`. The body starts on line 5.
pub fn in_c(body: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {{
int a, b; scanf("%d %d", &a, &b);
{body}
}}
"#
    )
}

/// Returns a C++ program that reads `a` and `b`. The declarations are on line 3, and the body starts
/// on line 5.
pub fn in_cpp(declarations: &str, body: &str) -> String {
    format!(
        "#include <iostream>
#include <vector>
{declarations}
int main() {{ int a, b; std::cin >> a >> b;
{body}
}}
"
    )
}

/// Returns a Java program that reads `a`. The body starts on line 5.
fn in_java(body: &str) -> String {
    format!(
        "import java.util.*;
public class Sum {{
public static void main(String[] x) {{
int a = new Scanner(System.in).nextInt();
{body}
}} }}
"
    )
}

/// Lists the kind and the line of each submission's first finding. In `s01=overflow@5 s02=`, s02 has
/// no finding.
pub fn first_findings(run: &Run) -> String {
    run.list_rows(|row| match row["findings"].get(0) {
        Some(finding) => format!("{}@{}", as_text(&finding["kind"]), finding["line"]),
        None => String::new(),
    })
}

/// A wrong C program, and what `first_findings` should say about it.
struct Fault {
    id: &'static str,
    body: &'static str,
    finding: &'static str,
}

const FAULTS_IN_C: [Fault; 14] = [
    Fault {
        id: "s01",
        body: "int count, unused, sum = 0;\n\
               count += 1;\n\
               printf(\"%d\\n\", a + b + count + sum - 2);",
        finding: "uninitialised@6",
    },
    Fault {
        id: "s02",
        body: "int v[2] = {0};\n\
               v[a] = 1; printf(\"%d\\n\", v[0]);",
        finding: "out-of-bounds@6",
    },
    Fault {
        id: "s03",
        body: "int *volatile p = 0;\n\
               *p = a;",
        finding: "null-pointer@6",
    },
    Fault {
        id: "s04",
        body: "int *p = calloc(1, 4); free(p);\n\
               printf(\"%d\\n\", *p == 7);",
        finding: "freed-memory@6",
    },
    Fault {
        id: "s05",
        body: r#"printf("%d\n", a * 2000000000);"#,
        finding: "overflow@5",
    },
    Fault {
        id: "s06",
        body: "volatile int zero = 0;\n\
               printf(\"%d\\n\", a / zero);",
        finding: "division-by-zero@6",
    },
    // This body closes `main`, and then defines a function that calls itself without end.
    Fault {
        id: "s07",
        body: "int f(int); f(a); }\n\
               int f(int n) {\n\
               return printf(\"\") + f(n + 1) % 7;",
        finding: "stack-overflow@7",
    },
    // The finding names the outer loop, though the time is spent in the inner loop.
    Fault {
        id: "s08",
        body: "for (volatile long n = 0; n != 20000000000; n++) {\n\
               for (volatile int j = 0; j < 9000; j++)\n\
               b = b % 2;\n\
               }",
        finding: "endless-loop@5",
    },
    Fault {
        id: "s09",
        body: "for (long n = 0; n < 1e8; n++)\n\
               puts(\"again\");",
        finding: "endless-loop@5",
    },
    Fault {
        id: "s10",
        body: r#"if (a = 0) puts("none");"#,
        finding: "warning@5",
    },
    // A plainly wrong answer has only the line that printed it.
    Fault {
        id: "s11",
        body: r#"printf("%d\n", a - b);"#,
        finding: "wrong-output@5",
    },
    // `c` only looks uninitialised, because `a` is positive in every case.
    Fault {
        id: "s12",
        body: "int c; if (a > 0) c = 1; int spare[9];\n\
               printf(\"%d\\n\", c);",
        finding: "wrong-output@6",
    },
    // The first use of `s` never runs, so the finding names the declaration.
    Fault {
        id: "s13",
        body: "int s;\n\
               if (a > 100) printf(\"%d\", s + 1);\n\
               s += a; printf(\"%d\", s);",
        finding: "uninitialised@5",
    },
    // This prints an address, which varies as an uninitialised value would.
    Fault {
        id: "s14",
        body: "int v[2] = {1, 2};\n\
               printf(\"%d\\n\", v);",
        finding: "warning@6",
    },
];

#[test]
fn each_kind_of_fault_in_c_is_found_with_its_line() {
    let flags = "--time-limit 0.3 --out out";
    let folder = with_sum_cases(&[]).disabling("valgrind").tracing();
    let mut expected_findings = Vec::new();
    for Fault { id, body, finding } in FAULTS_IN_C {
        folder.write(&format!("class/{id}.c"), in_c(body));
        expected_findings.push(format!("{id}={finding}"));
    }

    let run_without_findings = folder.grade(&format!("{flags} --no-findings"));
    assert_omits(&first_findings(&run_without_findings), "@");

    // Looking for findings changes no mark.
    let run = folder
        .grade(flags)
        .has_marks(&run_without_findings.column("score"))
        .says(&["-ftrivial-auto-var-init=zero"]);
    assert_eq!(first_findings(&run), expected_findings.join(" "));

    // An uninitialised variable raises a doubt, because the program may work on another machine.
    assert!(doubt_kinds(&run).starts_with("s01=undefined-behaviour"));
    assert_contains(&doubt_kinds(&run), "s10= s11= s12= ");
    assert_omits(&run.row("s14")["doubts"].to_string(), "never set");

    // The reports quote the faulty line of s01, and the repeated output of s09.
    assert_contains(
        &folder.read("out/feedback/s01.txt"),
        "s01.c:6, on the case 1\n    count += 1;\n  `count`, declared on line 5,",
    );
    assert_contains(&folder.read("out/results.json"), r"again\nagain");

    // A regrade takes the findings from the cache, and runs no program.
    folder.take_trace();
    folder
        .run(&format!("grade class --cases cases {flags}"))
        .says(&["2 students looped without end: s08, s09"]);
    assert!(!folder.take_trace().contains("run"));
}

#[test]
fn each_kind_of_fault_in_cpp_is_found_with_its_line() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let returns_nothing = in_cpp(
        r"int show(int x) { std::cout << x << '\n'; }",
        "show(a + b);",
    );
    let reads_past_a_vector = in_cpp("", "std::vector<int> v(2);\nstd::cout << (v[a] & 0);");
    let throws = in_cpp("", r#"std::cout << std::stoi("x");"#);
    let adds_to_unset_sum = in_cpp(
        "",
        "long long sum;\nfor (int x : {a, b}) sum += x;\nstd::cout << sum + 1;",
    );
    let folder = with_sum_cases(&[
        ("s01.cpp", &returns_nothing),
        ("s02.cpp", &reads_past_a_vector),
        ("s03.cpp", &throws),
        ("s04.cpp", &adds_to_unset_sum),
    ]);

    // s01 would pass without optimisation, so the teacher is told about `-O0`.
    let run = folder.grade("--out out --time-limit 0.3").says(&["-O0"]);
    assert_eq!(
        first_findings(&run),
        "s01=missing-return@3 s02=out-of-bounds@6 s03=exception@5 s04=uninitialised@6"
    );
    assert!(doubt_kinds(&run).starts_with("s01=undefined-behaviour"));
}

#[test]
fn a_result_that_varies_beside_a_bad_index_is_in_doubt() {
    if lacks_tools(&["cc"]) {
        return;
    }
    // Random bytes stand for those that the system puts on each new stack.
    let prints_noise = r#"long noise = 0; fread(&noise, sizeof noise, 1, fopen("/dev/urandom", "r"));
printf("%ld\n", noise);"#;
    let reads_past_an_array = "volatile int two[2] = {0}; b = two[a];";
    let folder = with_sum_cases(&[
        (
            "s01.c",
            &in_c(&format!("{reads_past_an_array}\n{prints_noise}")),
        ),
        ("s02.c", &in_c(prints_noise)),
        (
            "s03.c",
            &in_c(&format!("{reads_past_an_array}\nputs(\"0\");")),
        ),
    ]);

    let run = folder.grade("--out out").says(&[
        "depends on memory that is not its own",
        "2 submissions gave different results on the same input",
    ]);
    assert_eq!(doubt_kinds(&run), "s01=undefined-behaviour s02= s03=");
}

#[test]
fn only_valgrind_gives_the_line_for_uninitialised_heap_memory() {
    if lacks_tools(&["valgrind"]) {
        return;
    }
    let program = in_c("int *p = malloc(4);\nif (*p) puts(\"set\");");
    let folder = with_sum_cases(&[("s01.c", &program)]);
    let run = folder.grade("--out out");
    assert_eq!(first_findings(&run), "s01=uninitialised@6");

    let run_without_valgrind = folder.disabling("valgrind").grade("--out out");
    assert_eq!(first_findings(&run_without_valgrind), "s01=wrong-output@7");
    assert_eq!(
        doubt_kinds(&run_without_valgrind),
        "s01=undefined-behaviour"
    );
}

/// Returns the status that `doctor` gives each tool for findings. The last tool is valgrind.
fn tool_statuses(folder: &TestFolder) -> Vec<String> {
    const STATUS_COLUMN: usize = 2;
    let csv = folder.run("doctor --format csv").stdout;
    csv.lines()
        .filter(|line| line.starts_with("tool,"))
        .map(|line| line.split(',').nth(STATUS_COLUMN).unwrap().to_owned())
        .collect()
}

#[test]
fn doctor_says_whether_valgrind_is_installed() {
    if lacks_tools(&["valgrind"]) {
        return;
    }
    assert_eq!(tool_statuses(&TestFolder::new()), ["ok", "ok"]);

    let without_valgrind = TestFolder::new().disabling("valgrind");
    assert_eq!(tool_statuses(&without_valgrind), ["ok", "missing"]);
}

/// Grades with a short time limit, because some of the programs loop without end.
fn grade_briefly(folder: &TestFolder) -> Run {
    folder.grade("--out out --time-limit 0.6")
}

#[test]
fn a_python_exception_is_placed_on_the_deepest_line_that_the_student_wrote() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let fails_inside_json = "import json\n\ndef look(text):\n    json.loads(text)\n";
    let folder = with_sum_cases(&[
        ("s01/main.py", "import helper\nhelper.look(input())\n"),
        ("s01/helper.py", fails_inside_json),
    ]);

    let run = grade_briefly(&folder);
    assert_eq!(first_findings(&run), "s01=exception@4");
    assert_eq!(run.row("s01")["findings"][0]["file"], "helper.py");
}

#[test]
fn each_kind_of_fault_in_python_is_found_with_its_line() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let loops = "a = input()\nfor n in range(10**10):\n    a = a[:1]\n";
    let raises_a_custom_exception = "class bad(Exception): pass\nraise bad(1)\n";
    let recurses_without_end = "\
def f(n):
    if n == 0.5:
        return 0
    return f(n + 1)
f(1)
";
    let folder = with_sum_cases(&[
        ("s01.py", loops),
        ("s02.py", raises_a_custom_exception),
        ("s03.py", recurses_without_end),
    ]);

    assert_eq!(
        first_findings(&grade_briefly(&folder)),
        "s01=endless-loop@2 s02=exception@2 s03=exception@4"
    );
}

#[test]
fn each_kind_of_fault_in_java_is_found_with_its_line() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let uses_a_second_scanner = "System.out.println(a + new Scanner(System.in).nextInt());";
    let loops = "for (long n = 0; n < 1e11; n++) {\na = a * 3 + 1;\n}\nSystem.out.println(a);";
    let unboxes_null = "int c = new HashMap<Integer, Integer>().get(1);";
    let throws_a_custom_exception = "class Empty extends RuntimeException {}\nthrow new Empty();";
    let folder = with_sum_cases(&[
        ("s01.java", &in_java(uses_a_second_scanner)),
        ("s02.java", &in_java(loops)),
        ("s03.java", &in_java(unboxes_null)),
        ("s04.java", &in_java(throws_a_custom_exception)),
    ]);

    let run = grade_briefly(&folder);
    assert_eq!(
        first_findings(&run),
        "s01=exception@5 s02=endless-loop@5 s03=exception@5 s04=exception@6"
    );
    // The finding has the student's name for the file, though the class is called `Sum`.
    assert_eq!(run.row("s01")["findings"][0]["file"], "s01.java");
    assert_contains(&as_text(&run.row("s01")["message"]), "two Scanners");
    assert_contains(&as_text(&run.row("s03")["findings"][0]["message"]), "null");
}

#[test]
fn each_kind_of_fault_in_rust_is_found_with_its_line() {
    if lacks_tools(&["rustc"]) {
        return;
    }
    // Both programs count their arguments, so that the compiler cannot foresee the fault.
    let reads_past_a_vector = r#"fn main() {
let v: Vec<i32> = Vec::new();
println!("{}", v[std::env::args().count()]);
}
"#;
    let overflows = r#"fn main() {
let n = std::env::args().count() as i32;
println!("{}", i32::MAX + n);
}
"#;
    let folder = with_sum_cases(&[("s01.rs", reads_past_a_vector), ("s02.rs", overflows)]);

    assert_eq!(
        first_findings(&grade_briefly(&folder)),
        "s01=exception@3 s02=overflow@3"
    );
}

/// The reports group submissions that fail alike, by the field `behaviour`.
#[test]
fn programs_that_crash_in_different_ways_are_not_grouped() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_sum_cases(&[
        ("s01.py", "input()\ninput()\n"),
        ("s02.c", &in_c("return 1;")),
        ("s03.c", &in_c(WRITE_TO_NULL)),
    ]);

    let run = grade_briefly(&folder);
    assert_eq!(
        first_findings(&run),
        "s01=exception@2 s02= s03=null-pointer@5"
    );
    assert_ne!(run.row("s01")["behaviour"], run.row("s02")["behaviour"]);
    assert_ne!(run.row("s01")["behaviour"], run.row("s03")["behaviour"]);
    assert_ne!(run.row("s02")["behaviour"], run.row("s03")["behaviour"]);
}

#[test]
fn a_hidden_input_in_an_exception_is_left_out_of_the_feedback_until_it_is_revealed() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_sum_cases(&[("s01.py", "key = input()\n{}[key]\n")]);
    assert_eq!(first_findings(&grade_briefly(&folder)), "s01=exception@2");

    let feedback = folder.read("out/feedback/s01.txt");
    assert_contains(&feedback, "{}[key]");
    assert_contains(&feedback, "a key was not");
    assert_omits(&feedback, "2 2");

    folder.run("report out --reveal").exits(0);
    assert_contains(&folder.read("out/feedback/s01.txt"), "KeyError: '2 2'");
}

#[test]
fn a_slow_program_is_told_apart_from_an_endless_loop() {
    // The first program times out only on the large case 4, and the second on every case.
    let slow_loop = "for (volatile long n = 0; n < 1000L * a; n++) {}";
    let endless_loop = r#"for (long n = 0; n < 2e10; n++)
if (n % 9000000 == 0) fputs("still here\n", stderr);"#;
    let folder = with_sum_cases(&[
        ("s01.c", &in_c(&format!("{slow_loop}\n{PRINT_SUM}"))),
        ("s02.c", &in_c(endless_loop)),
    ]);
    folder.write_case("4", "20000000 0\n", "20000000\n");

    let run = folder.grade("--out out --time-limit 0.3");
    assert_eq!(first_findings(&run), "s01=warning@5 s02=endless-loop@5");
    folder
        .run("diff class/s02.c --cases cases --time-limit 0.3")
        .says(&["On standard error: still here"]);
}

/// A driver is the teacher's `main`, which calls a student's function.
#[test]
fn a_crash_inside_the_driver_gives_no_finding() {
    let folder = with_sum_cases(&[("s01.c", "int *add(int a, int b) { return 0; }\n")]);
    let driver = in_c(r#"int *add(int, int); printf("%d\n", *add(a, b));"#);
    folder.write("cases/driver.c", driver);
    folder.write("cases/fleetgrade.toml", "driver = 'driver.c'");

    let run = folder.grade("--out out").has_verdicts("s01=RE");
    assert_eq!(first_findings(&run), "s01=");
}

/// Returns the settings for a rule that forbids something. The penalty is a percentage.
fn rule_forbidding(construct: &str, penalty: u32) -> String {
    format!("[[rules]]\nforbid = ['{construct}']\npenalty = {penalty}\n")
}

/// Returns a test folder with three programs that print the right sum, and rules that charge 10% for
/// a leak and 50% for a memory error. s02 leaks, and s03 writes past its memory on one case.
fn with_memory_rules() -> TestFolder {
    let allocating = |line_6: &str| {
        in_c(&format!(
            "volatile int *p = malloc(8);\n{line_6}\n{PRINT_SUM}"
        ))
    };
    let folder = with_sum_cases(&[
        ("s01.c", &allocating("free((void *)p);")),
        ("s02.c", &allocating("p[0] = a;")),
        (
            "s03.c",
            &allocating("if (a == 30) p[2] = a; free((void *)p);"),
        ),
    ]);
    let rules = rule_forbidding("@leak", 10) + &rule_forbidding("@memory-error", 50);
    folder.write("cases/fleetgrade.toml", rules);
    folder
}

#[test]
fn memory_rules_charge_programs_that_pass_every_case() {
    if lacks_tools(&["valgrind"]) {
        return;
    }
    let folder = with_memory_rules();

    let run = folder
        .grade("--out out")
        .exits(0)
        .has_marks("s01=100.0 s02=90.0 s03=50.0");
    assert_eq!(first_findings(&run), "s01= s02=leak@5 s03=out-of-bounds@6");
    assert_contains(&folder.read("out/feedback/s02.txt"), "s02.c:5 leaks memory");
}

#[test]
fn without_valgrind_a_memory_rule_with_a_penalty_gives_no_mark() {
    if lacks_tools(&["valgrind"]) {
        return;
    }
    let folder = with_memory_rules().disabling("valgrind");
    folder
        .grade("--no-cache")
        .has_verdicts("s01=JE s02=JE s03=JE")
        .says(&["valgrind is not installed"]);

    folder.write("cases/fleetgrade.toml", rule_forbidding("@leak", 0));
    folder
        .grade("--no-cache")
        .has_verdicts("s01=AC s02=AC s03=AC");
}

#[test]
fn only_a_real_memory_error_is_charged() {
    if lacks_tools(&["valgrind", "g++"]) {
        return;
    }
    let points_just_past_a_vector = r"std::vector<int> v(2); int *end = &v[2];
std::cout << a + b << '\n';";
    // The exception fails the case where `a` is 30, but it is no memory error.
    let throws_out_of_range = r"std::vector<int> v(20); v.at(a) = 1;
std::cout << a + b << '\n';";
    let copies_overlapping_strings = r#"char *strcpy(), t[9] = "abcd"; strcpy(t, t + (a > 0));
printf("%d\n", a + b);"#;
    let folder = with_sum_cases(&[
        ("s01.cpp", &in_cpp("", points_just_past_a_vector)),
        ("s02.cpp", &in_cpp("", throws_out_of_range)),
        ("s03.c", &in_c(copies_overlapping_strings)),
    ]);
    folder.write(
        "cases/fleetgrade.toml",
        rule_forbidding("@memory-error", 50),
    );

    folder.grade("").has_marks("s01=100.0 s02=66.67 s03=50.0");
}

#[test]
fn a_hidden_memory_error_is_charged_or_doubted() {
    let after = |first_line: &str| {
        let writes_past_its_memory = "volatile int *p = malloc(8); p[2] = a; free((void *)p);";
        in_c(&format!(
            "{first_line}\n{writes_past_its_memory}\n{PRINT_SUM}"
        ))
    };
    let unchecked_main = "__attribute__((no_sanitize(\"address\"))) int main";
    let folder = with_sum_cases(&[
        ("s01.c", &after("fclose(stderr);")),
        ("s02.c", &after(r#"freopen("/dev/null", "w", stderr);"#)),
        ("s03.c", &edited(&after(""), "int main", unchecked_main)),
        (
            "s04.c",
            &after("int close(int); for (int n = 2; n < 99; n++) close(n);"),
        ),
        ("s05.c", &in_c(&format!("int sanitized = 1;\n{PRINT_SUM}"))),
    ]);
    folder.write(
        "cases/fleetgrade.toml",
        rule_forbidding("@memory-error", 50),
    );

    let run = folder
        .grade("")
        .has_marks("s01=50.0 s02=50.0 s03=100.0 s04=100.0 s05=100.0")
        .says(&["s03.c:3 has `no_sanitize`", "did not finish case 1"]);
    assert_eq!(doubt_kinds(&run), "s01= s02= s03=rule s04=rule s05=");
}

#[test]
fn a_leak_is_sought_in_slow_cases_too() {
    if lacks_tools(&["valgrind"]) {
        return;
    }
    // The program works for a fixed time, so Valgrind does not make it slower.
    let leaks_in_a_slow_case = format!(
        "long clock(void); if (a == 10) {{ while (clock() < 200000) {{}} {LEAK_MEMORY} }}\n{PRINT_SUM}"
    );
    let folder = with_sum_cases(&[("s01.c", &in_c(&leaks_in_a_slow_case))]);
    folder.write("cases/fleetgrade.toml", rule_forbidding("@leak", 10));
    folder.grade("").has_marks("s01=90.0");
}

const FORBID_LEAKS_AND_MEMORY_ERRORS: &str =
    "[[rules]]\nforbid = ['@leak', '@memory-error']\npenalty = 50\n";

#[test]
fn a_leak_in_the_driver_is_not_charged_to_the_student() {
    if lacks_tools(&["valgrind"]) {
        return;
    }
    let folder = with_sum_cases(&[("s01.c", "int add(int a, int b) { return a + b; }\n")]);
    let call_add = r#"int add(int, int); printf("%d\n", add(a, b));"#;
    folder.write("cases/driver.c", in_c(&format!("{LEAK_MEMORY} {call_add}")));
    folder.write("cases/fleetgrade.toml", "driver = 'driver.c'\n");
    folder.append("cases/fleetgrade.toml", FORBID_LEAKS_AND_MEMORY_ERRORS);

    folder.grade("").has_marks("s01=100.0");
}

#[test]
fn memory_rules_and_findings_work_with_a_students_makefile() {
    if lacks_tools(&["valgrind", "make"]) {
        return;
    }
    let makefile = "prog: a.c\n\tcc -g a.c -o prog\n";
    let folder = with_sum_cases(&[
        ("s01/a.c", &in_c(PRINT_SUM)),
        ("s02/a.c", &in_c(&format!("{LEAK_MEMORY}\n{PRINT_SUM}"))),
        ("s03/a.c", &in_c(WRITE_TO_NULL)),
    ]);
    for id in ["s01", "s02", "s03"] {
        folder.write(&format!("class/{id}/Makefile"), makefile);
    }
    folder.write("cases/fleetgrade.toml", "build = 'make'\nrun = './prog'\n");
    folder.append("cases/fleetgrade.toml", FORBID_LEAKS_AND_MEMORY_ERRORS);

    let run = folder
        .grade("--out out")
        .has_marks("s01=100.0 s02=50.0 s03=0.0");
    assert_eq!(first_findings(&run), "s01= s02=leak@5 s03=null-pointer@5");
}

/// Returns a test folder with a program that multiplies, and so fails the second and third cases.
fn with_multiplying_program() -> TestFolder {
    with_sum_cases(&[("s01.c", &in_c(r#"printf("%d\n", a * b);"#))])
}

#[test]
fn a_failed_case_keeps_its_message_though_it_is_not_the_first_failure() {
    let row = with_multiplying_program().grade("").row("s01");

    let third_case = &row["cases"][2];
    assert_eq!(third_case["difference"]["expected"], "42");
    assert_eq!(third_case["difference"]["actual"], "360");
    assert_contains(&as_text(&third_case["message"]), "expected `42`, got `360`");
}

#[test]
fn a_checkers_rejection_is_shown_with_the_input_the_output_and_an_answer() {
    let folder = with_multiplying_program();
    folder.write("cases/check.sh", "#!/bin/sh\ncmp -s \"$2\" \"$3\"\n");
    folder.write(
        "cases/fleetgrade.toml",
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n",
    );

    folder
        .run("diff class/s01.c --cases cases")
        .exits(1)
        .says(&["Its input: 10 7", "It printed: 70", "One right answer: 17"]);
}

/// Grades on the built-in problem `ships`, whose input is a grid of ships and a list of shots.
fn grade_ships(folder: &TestFolder) -> Run {
    folder.run("grade class --problem ships --out out --format json")
}

#[test]
fn feedback_omits_a_smallest_input_that_would_give_away_a_hidden_case() {
    if lacks_tools(&["python3"]) {
        return;
    }
    // This program crashes on any long input, so a failing input can hardly be shrunk.
    let crashes_on_long_inputs = edited(
        &read_repository_file("tests/fixtures/ships/solution.py"),
        "words = sys.stdin.read().split()",
        "text = sys.stdin.read()\nassert len(text) <= 158\nwords = text.split()",
    );
    let folder = TestFolder::new();
    folder.write("class/s01.py", crashes_on_long_inputs);

    let row = grade_ships(&folder).row("s01");
    assert_eq!(row["smallest"]["shareable"], false);
    assert_omits(&folder.read("out/feedback/s01.txt"), "Smallest");
}

/// Other editions of `ships` have English words for a shot's result, or `V` for a ship.
#[test]
fn a_program_that_mixes_two_editions_of_ships_is_accused_of_nothing_else() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new();
    folder.write(
        "class/s01.py",
        read_repository_file("tests/fixtures/ships/solution.py"),
    );
    folder.edit("class/s01.py", "aigua", "water");
    folder.edit("class/s01.py", "tocat", "hit");
    folder.edit("class/s01.py", "enfonsat", "sunk");
    folder.edit(
        "class/s01.py",
        r#"row[left] == row[right] == ".""#,
        r#""V" not in (row[left], row[right])"#,
    );

    assert_eq!(
        grade_ships(&folder).row("s01")["mistakes"],
        json!(["wrong-edition-words", "wrong-edition-letter"])
    );
}

#[test]
fn feedback_draws_a_tall_grid_only_once() {
    if lacks_tools(&["rustc"]) {
        return;
    }
    // The smallest input that fails this program is an empty grid of 26 rows and 3 columns.
    let folder = TestFolder::new();
    folder.write("class/s10.rs", read_repository_file("demo/class/s10.rs"));
    grade_ships(&folder);

    let feedback = folder.read("out/feedback/s10.txt");
    let grid_rows = feedback
        .lines()
        .filter(|line| line.matches('.').count() == 3 && line.len() < 20);
    assert_eq!(grid_rows.count(), 26);
}
