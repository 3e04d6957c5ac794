//! The line at which a program goes wrong, and what a student may see of it.

use crate::choosing::{doubts, summing};
use crate::lab::*;

/// Reads `a` and `b` on line 4. The body starts on line 5.
fn in_c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\nint a, b; scanf(\"%d %d\", &a, &b);\n{body}\n}}\n"
    )
}

fn in_cpp(before: &str, body: &str) -> String {
    format!(
        "#include <iostream>\n#include <vector>\n{before}\nint main() {{ int a, b; std::cin >> a >> b;\n{body}\n}}\n"
    )
}

fn in_java(body: &str) -> String {
    format!(
        "import java.util.*;\npublic class Sum {{\npublic static void main(String[] x) {{\nint a = new Scanner(System.in).nextInt();\n{body}\n}} }}\n"
    )
}

/// "s01=overflow@5 s02=", by each row's first finding.
fn first_findings(run: &Run) -> String {
    let of_row = |row: &serde_json::Value| {
        let found = row["findings"]
            .get(0)
            .map(|own| format!("{}@{}", plain(&own["kind"]), own["line"]));
        format!("{}={}", plain(&row["id"]), found.unwrap_or_default())
    };
    run.rows().iter().map(of_row).collect::<Vec<_>>().join(" ")
}

const PRINTS: &str = "printf(\"%d\\n\", a + b);";
const SPINS: &str = "for (volatile long n = 0; n != 20000000000; n++) {\nfor (volatile int j = 0; j < 9000; j++)\nb = b % 2;\n}";

#[test]
fn each_kind_of_fault_in_c_gets_its_line_and_a_plainly_wrong_answer_gets_none() {
    let bodies = [
        (
            "int count, unused, sum = 0;\ncount += 1;\nprintf(\"%d\\n\", a + b + count + sum - 2);",
            "uninitialised@6",
        ),
        (
            "int v[2] = {0};\nv[a] = 1; printf(\"%d\\n\", v[0]);",
            "out-of-bounds@6",
        ),
        ("int *volatile p = 0;\n*p = a;", "null-pointer@6"),
        (
            "int *p = calloc(1, 4); free(p);\nprintf(\"%d\\n\", *p == 7);",
            "freed-memory@6",
        ),
        ("printf(\"%d\\n\", a * 2000000000);", "overflow@5"),
        (
            "volatile int zero = 0;\nprintf(\"%d\\n\", a / zero);",
            "division-by-zero@6",
        ),
        (
            "int f(int); f(a); }\nint f(int n) {\nreturn printf(\"\") + f(n + 1) % 7;",
            "stack-overflow@7",
        ),
        (SPINS, "endless-loop@5"),
        (
            "for (long n = 0; n < 1e8; n++)\nputs(\"again\");",
            "endless-loop@5",
        ),
        ("if (a = 0) puts(\"none\");", "warning@5"),
        ("printf(\"%d\\n\", a - b);", ""),
        (
            "int c; if (a > 0) c = 1; int spare[9];\nprintf(\"%d\\n\", c);",
            "",
        ),
        (
            "int s;\nif (a > 100) printf(\"%d\", s + 1);\ns += a; printf(\"%d\", s);",
            "uninitialised@5",
        ),
        ("int v[2] = {1, 2};\nprintf(\"%d\\n\", v);", "warning@6"),
    ];
    let (lab, mut expected) = (summing(&[]), Vec::new());
    for (number, (body, finding)) in (1..).zip(bodies) {
        lab.write(&format!("class/s{number:02}.c"), in_c(body));
        expected.push(format!("s{number:02}={finding}"));
    }
    let (lab, flags) = (
        lab.disabling("valgrind").tracing(),
        "--time-limit 0.3 --out out",
    );
    let plain_run = lab.grade(&format!("{flags} --no-findings"));
    assert!(!first_findings(&plain_run).contains('@'));
    let run = lab.grade(flags);
    assert_eq!(first_findings(&run), expected.join(" "));
    assert_eq!(run.column("score"), plain_run.column("score"));
    assert!(
        doubts(&run).starts_with("s01=undefined-behaviour")
            && doubts(&run).contains("s10= s11= s12= ")
    );
    assert!(!run.row("s14")["doubts"].to_string().contains("never set"));
    run.says(&["-ftrivial-auto-var-init=zero"]);
    let feedback = lab.read("out/feedback/s01.txt");
    assert!(
        feedback.contains("s01.c:6\n    count += 1;\n  `count`, declared on line 5,"),
        "{feedback}"
    );
    assert!(lab.read("out/results.json").contains("again\\nagain"));

    lab.take_trace();
    lab.run(&format!("grade class --cases cases {flags}"))
        .says(&["2 students looped without end: s08, s09"]);
    assert!(!lab.take_trace().contains("run"), "a regrade runs nothing");
}

#[test]
fn cpp_shows_a_missing_return_a_vectors_index_and_an_exception() {
    if lacks(&["g++"]) {
        return;
    }
    let lab = summing(&[
        (
            "s01.cpp",
            &in_cpp(
                "int show(int x) { std::cout << x << '\\n'; }",
                "show(a + b);",
            ),
        ),
        (
            "s02.cpp",
            &in_cpp("", "std::vector<int> v(2);\nstd::cout << (v[a] & 0);"),
        ),
        ("s03.cpp", &in_cpp("", "std::cout << std::stoi(\"x\");")),
        (
            "s04.cpp",
            &in_cpp(
                "",
                "long long sum;\nfor (int x : {a, b}) sum += x;\nstd::cout << sum + 1;",
            ),
        ),
    ]);
    let run = lab.grade("--out out --time-limit 0.3");
    assert_eq!(
        first_findings(&run),
        "s01=missing-return@3 s02=out-of-bounds@6 s03=exception@5 s04=uninitialised@6"
    );
    assert!(doubts(&run).starts_with("s01=undefined-behaviour"));
    run.says(&["-O0"]);
}

#[test]
fn valgrind_gives_the_line_for_unset_memory_on_the_heap() {
    if lacks(&["valgrind"]) {
        return;
    }
    let lab = summing(&[(
        "s01.c",
        &in_c("int *p = malloc(4);\nif (*p) puts(\"set\");"),
    )]);
    assert_eq!(
        first_findings(&lab.grade("--out out")),
        "s01=uninitialised@6"
    );
    let tools = |lab: &Lab| {
        lab.run("doctor --format csv")
            .stdout
            .lines()
            .filter(|own| own.starts_with("tool,"))
            .map(|own| own.split(',').nth(2).unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(tools(&lab), ["ok", "ok"]);
    let lab = lab.disabling("valgrind");
    let run = lab.grade("--out out");
    assert_eq!(
        [first_findings(&run), doubts(&run)],
        ["s01=", "s01=undefined-behaviour"]
    );
    assert_eq!(tools(&lab), ["ok", "missing"]);
}

#[test]
fn an_exception_gets_the_deepest_line_of_the_students_and_a_hidden_value_stays_hidden_until_revealed()
 {
    if lacks(&["python3", "javac", "rustc"]) {
        return;
    }
    let lab = summing(&[
        ("s01/main.py", "import helper\nhelper.look(input())\n"),
        (
            "s01/helper.py",
            "import json\n\ndef look(text):\n    json.loads(text)\n",
        ),
        ("s02.py", "key = input()\n{}[key]\n"),
        (
            "s03.py",
            "a = input()\nfor n in range(10**10):\n    a = a[:1]\n",
        ),
        (
            "s04.java",
            &in_java("System.out.println(a + new Scanner(System.in).nextInt());"),
        ),
        (
            "s05.java",
            &in_java(
                "for (long n = 0; n < 1e11; n++) {\na = a * 3 + 1;\n}\nSystem.out.println(a);",
            ),
        ),
        (
            "s06.rs",
            "fn main() {\nlet v: Vec<i32> = Vec::new();\nprintln!(\"{}\", v[std::env::args().count()]);\n}\n",
        ),
        (
            "s07.rs",
            "fn main() {\nlet n = std::env::args().count() as i32;\nprintln!(\"{}\", i32::MAX + n);\n}\n",
        ),
        ("s08.py", "input()\ninput()\n"),
        ("s09.c", &in_c("return 1;")),
        ("s10.c", &in_c("*(volatile int *)0 = 1;")),
        ("s11.py", "class bad(Exception): pass\nraise bad(1)\n"),
        (
            "s12.py",
            "def f(n):\n    if n == 0.5:\n        return 0\n    return f(n + 1)\nf(1)\n",
        ),
        (
            "s13.java",
            &in_java("int c = new HashMap<Integer, Integer>().get(1);"),
        ),
        (
            "s14.java",
            &in_java("class Empty extends RuntimeException {}\nthrow new Empty();"),
        ),
    ]);
    let run = lab.grade("--out out --time-limit 0.6");
    assert_eq!(
        first_findings(&run),
        "s01=exception@4 s02=exception@2 s03=endless-loop@2 s04=exception@5 s05=endless-loop@5 s06=exception@3 \
         s07=overflow@3 s08=exception@2 s09= s10=null-pointer@5 s11=exception@2 s12=exception@4 \
         s13=exception@5 s14=exception@6"
    );
    assert!(plain(&run.row("s13")["findings"][0]["message"]).contains("null"));
    assert_eq!(
        [
            &run.row("s01")["findings"][0]["file"],
            &run.row("s04")["findings"][0]["file"]
        ],
        ["helper.py", "s04.java"]
    );
    assert!(plain(&run.row("s04")["message"]).contains("two Scanners"));
    let behaviours: std::collections::HashSet<_> = ["s08", "s09", "s10"]
        .map(|id| plain(&run.row(id)["behaviour"]))
        .into();
    assert_eq!(behaviours.len(), 3);

    let feedback = lab.read("out/feedback/s02.txt");
    assert!(
        feedback.contains("{}[key]")
            && feedback.contains("a key was not")
            && !feedback.contains("2 2"),
        "{feedback}"
    );
    lab.run("report out --reveal").exits(0);
    assert!(lab.read("out/feedback/s02.txt").contains("KeyError: '2 2'"));
}

#[test]
fn a_slow_method_is_told_from_an_endless_loop_and_a_driver_is_never_quoted() {
    let slow = in_c(&format!(
        "for (volatile long n = 0; n < 1000L * a; n++) {{}}\n{PRINTS}"
    ));
    let chatty = in_c(
        "for (long n = 0; n < 2e10; n++)\nif (n % 9000000 == 0) fputs(\"still here\\n\", stderr);",
    );
    let lab = summing(&[("s01.c", &slow), ("s02.c", &chatty)]);
    lab.case("4", "20000000 0\n", "20000000\n");
    assert_eq!(
        first_findings(&lab.grade("--out out --time-limit 0.3")),
        "s01=warning@5 s02=endless-loop@5"
    );
    lab.run("diff class/s02.c --cases cases --time-limit 0.3")
        .says(&["On standard error: still here"]);

    let lab = summing(&[("s01.c", "int *add(int a, int b) { return 0; }\n")]);
    lab.write(
        "cases/driver.c",
        in_c("int *add(int, int); printf(\"%d\\n\", *add(a, b));"),
    );
    lab.write("cases/fleetgrade.toml", "driver = 'driver.c'");
    assert_eq!(
        first_findings(&lab.grade("--out out").has_verdicts("s01=RE")),
        "s01="
    );
}

#[test]
fn memory_rules_check_passing_programs_and_give_no_mark_without_their_tool() {
    if lacks(&["valgrind"]) {
        return;
    }
    let with = |body: &str| in_c(&format!("volatile int *p = malloc(8);\n{body}\n{PRINTS}"));
    let lab = summing(&[
        ("s01.c", &with("free((void *)p);")),
        ("s02.c", &with("p[0] = a;")),
        ("s03.c", &with("if (a == 30) p[2] = a; free((void *)p);")),
    ]);
    let rule = |construct: &str, penalty: u32| {
        format!("[[rules]]\nforbid = ['{construct}']\npenalty = {penalty}\n")
    };
    lab.write(
        "cases/fleetgrade.toml",
        rule("@leak", 10) + &rule("@memory-error", 50),
    );
    let run = lab.grade("--out out").exits(0);
    assert_eq!(
        [run.column("score"), first_findings(&run)],
        [
            "s01=100.0 s02=90.0 s03=50.0",
            "s01= s02=leak@5 s03=out-of-bounds@6"
        ]
    );
    assert!(
        lab.read("out/feedback/s02.txt")
            .contains("s02.c:5 leaks memory")
    );

    let lab = lab.disabling("valgrind");
    lab.grade("--no-cache")
        .has_verdicts("s01=JE s02=JE s03=JE")
        .says(&["valgrind is not installed"]);
    lab.write("cases/fleetgrade.toml", rule("@leak", 0));
    lab.grade("--no-cache").has_verdicts("s01=AC s02=AC s03=AC");
}

#[test]
fn a_memory_rule_charges_only_the_students_own_errors_however_the_program_is_built() {
    if lacks(&["valgrind", "g++", "make"]) {
        return;
    }
    let rules = "[[rules]]\nforbid = ['@leak', '@memory-error']\npenalty = 50\n";
    let overlaps = in_c(&format!(
        "char *strcpy(), t[9] = \"abcd\"; strcpy(t, t + (a > 0));\n{PRINTS}"
    ));
    let lab = summing(&[
        (
            "s01.cpp",
            &in_cpp(
                "",
                "std::vector<int> v(2); int *end = &v[2];\nstd::cout << a + b << '\\n';",
            ),
        ),
        (
            "s02.cpp",
            &in_cpp(
                "",
                "std::vector<int> v(20); v.at(a) = 1;\nstd::cout << a + b << '\\n';",
            ),
        ),
        ("s03.c", &overlaps),
    ]);
    lab.write("cases/fleetgrade.toml", rules.replace("'@leak', ", ""));
    assert_eq!(
        lab.grade("").column("score"),
        "s01=100.0 s02=66.67 s03=50.0"
    );

    let lab = summing(&[("s01.c", "int add(int a, int b) { return a + b; }\n")]);
    let leaks = "int *volatile p = malloc(4); p = 0;";
    lab.write(
        "cases/driver.c",
        in_c(&format!(
            "{leaks} int add(int, int); printf(\"%d\\n\", add(a, b));"
        )),
    );
    lab.write(
        "cases/fleetgrade.toml",
        format!("driver = 'driver.c'\n{rules}"),
    );
    assert_eq!(lab.grade("").column("score"), "s01=100.0");

    let make = "prog: a.c\n\tcc -g a.c -o prog\n";
    let lab = summing(&[
        ("s01/a.c", &in_c(PRINTS)),
        ("s02/a.c", &in_c(&format!("{leaks}\n{PRINTS}"))),
        ("s03/a.c", &in_c("*(volatile int *)0 = 1;")),
    ]);
    for id in ["s01", "s02", "s03"] {
        lab.write(&format!("class/{id}/Makefile"), make);
    }
    lab.write(
        "cases/fleetgrade.toml",
        format!("build = 'make'\nrun = './prog'\n{rules}"),
    );
    let run = lab.grade("--out out");
    assert_eq!(
        [run.column("score"), first_findings(&run)],
        [
            "s01=100.0 s02=50.0 s03=0.0",
            "s01= s02=leak@5 s03=null-pointer@5"
        ]
    );
}

#[test]
fn every_failed_case_keeps_its_message_and_a_checkers_rejection_shows_input_and_output() {
    let lab = summing(&[("s01.c", &in_c("printf(\"%d\\n\", a * b);"))]);
    let case = lab.grade("").row("s01")["cases"][2].clone();
    assert_eq!(
        [
            &case["difference"]["expected"],
            &case["difference"]["actual"]
        ],
        ["42", "360"]
    );
    assert!(plain(&case["message"]).contains("expected `42`, got `360`"));
    lab.write("cases/check.sh", "#!/bin/sh\ncmp -s \"$2\" \"$3\"\n");
    lab.write(
        "cases/fleetgrade.toml",
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n",
    );
    lab.run("diff class/s01.c --cases cases").exits(1).says(&[
        "Its input: 10 7",
        "It printed: 70",
        "One right answer: 17",
    ]);
}

#[test]
fn feedback_on_ships_shows_no_hidden_board_no_board_twice_and_no_false_name() {
    if lacks(&["python3", "rustc"]) {
        return;
    }
    let (lab, right) = (Lab::new(), source("tests/fixtures/ships/solution.py"));
    let cuts = "text = sys.stdin.read()\nassert len(text) <= 158\nwords = text.split()";
    lab.write(
        "class/s01.py",
        right.replace("words = sys.stdin.read().split()", cuts),
    );
    let in_english = right
        .replace("aigua", "water")
        .replace("tocat", "hit")
        .replace("enfonsat", "sunk");
    lab.write(
        "class/s02.py",
        in_english.replace(
            "row[left] == row[right] == \".\"",
            "\"V\" not in (row[left], row[right])",
        ),
    );
    lab.write("class/s10.rs", source("demo/class/s10.rs"));
    let run = lab.run("grade class --problem ships --out out --format json");
    assert_eq!(run.row("s01")["smallest"]["shareable"], false);
    assert!(!lab.read("out/feedback/s01.txt").contains("Smallest"));
    assert_eq!(
        run.row("s02")["mistakes"],
        serde_json::json!(["wrong-edition-words", "wrong-edition-letter"])
    );
    let is_a_row = |line: &&str| line.matches('.').count() == 3 && line.len() < 20;
    assert_eq!(
        lab.read("out/feedback/s10.txt")
            .lines()
            .filter(is_a_row)
            .count(),
        26
    );
}
