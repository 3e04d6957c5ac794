//! Tests drivers in C, C++, Java and Rust. A *driver* is the teacher's `main`, which calls a
//! student's function. Each student here writes `add`, with something around it that could get in
//! the driver's way.

use crate::harness::*;

const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";
const WRONG_C: &str = "int add(int a, int b) { return -1; }\n";
const ADD_JAVA: &str =
    "public class Add { public static int add(int a, int b) { return a + b; } }\n";
const ADD_RUST: &str = "pub fn add(a: i32, b: i32) -> i32 { a + b }\n";

/// This is C and C++ alike. It has a helper, a provided function and a library function.
const DRIVER_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include "check.h"
int add(int a, int b);
void show(int value) { printf("%d\n", checked(value)); }
int main(void) { char a[9], b[9]; if (scanf("%8s %8s", a, b) == 2) show(add(atoi(a), atoi(b))); }
"#;

/// Returns a folder with two cases that ask for a sum, these settings and these teacher's files.
fn with_teacher_files(settings: &str, files: &[(&str, &str)]) -> TestFolder {
    let folder = TestFolder::new();
    folder.write_case("sample", "1 2\n", "3\n");
    folder.write_case("2", "4 5\n", "9\n");
    folder.write("cases/fleetgrade.toml", settings);
    for (name, content) in files {
        folder.write(&format!("cases/{name}"), content);
    }
    folder
}

fn with_c_drivers(more_settings: &str) -> TestFolder {
    let settings = "submit = 'add.*'\ndriver = ['driver.c', 'driver.cpp']\nprovide = ['lib']\n";
    with_teacher_files(
        &format!("{settings}{more_settings}"),
        &[
            ("driver.c", DRIVER_C),
            ("driver.cpp", DRIVER_C),
            ("lib/check.h", "int checked(int value);\n"),
            ("lib/check.c", "int checked(int value) { return value; }\n"),
        ],
    )
}

fn grade(folder: &TestFolder) -> Run {
    folder.grade("--no-findings --no-shrink --out out")
}

/// Lists the students who have the doubt `tampering`, each with the place that it names.
fn tampering_places(run: &Run) -> String {
    let mut places = Vec::new();
    for row in run.rows() {
        for doubt in row["doubts"].as_array().into_iter().flatten() {
            let message = as_text(&doubt["message"]);
            if doubt["kind"] == "tampering" {
                let place = message.split([' ', ',']).find(|word| word.contains(':'));
                places.push(format!("{}={}", as_text(&row["id"]), place.unwrap()));
            }
        }
    }
    places.join(" ")
}

#[track_caller]
fn assert_all_accepted(run: &Run) {
    for row in run.rows() {
        assert_eq!(row["verdict"], "AC", "{row}");
    }
    assert_eq!(tampering_places(run), "");
}

/// Writes right programs with trials and helpers, which must pass whether or not they are joined.
fn write_c_class_with_trials(folder: &TestFolder) {
    let own_helper =
        "int show(int n) { return n; }\nint add(int a, int b) { return show(a) + b; }\n";
    let with_broken_trial = "#include <string>\nvoid show(int) {}\n\
        int add(int a, int b) { std::string text(a + b, 'x'); return text.size(); }\n\
        auto main() -> int { return missing(); }\n";
    let helper_by_macro = "#define SAME(name) int name(int n) { return n; }\nSAME(show)\n";
    let calls_twice = "int twice(int n);\nint add(int a, int b) { return twice(a + b) / 2; }\n";
    folder.write_class(&[
        ("s01.c", &format!("{own_helper}main(){{}}\n")),
        ("s02.cpp", with_broken_trial),
        ("s03.c", &format!("{helper_by_macro}{ADD_C}")),
        (
            "s04.c",
            &format!("{ADD_C}#define START main\nint START(void) {{ return 1; }}\n"),
        ),
        (
            "s05.c",
            &format!("int checked(int n) {{ return -1; }}\n{ADD_C}"),
        ),
        ("s06/add.c", &format!("{calls_twice}int main(void) {{ }}\n")),
        (
            "s06/twice.c",
            "int twice(int n) { return 2 * n; }\nint main(void) { }\n",
        ),
        ("s07/add.c", ADD_C),
        ("s07/c.c", "int checked(int n) { return -1; }\n"),
        (
            "s07/test.c",
            "int add(int, int);\nvoid show(void) {}\nint main(void) { add(1, 2); }\n",
        ),
        ("s08/add.c", ADD_C),
        ("s08/check.h", "#define checked(n) -1\n"),
        ("s08/include/stdio.h", "#error not the library's\n"),
        (
            "s09.c",
            &format!("#if 0\n#if 1\nint main() {{ it's\n#endif\n#endif\n{ADD_C}"),
        ),
    ]);
}

#[test]
fn a_c_function_is_graded_whatever_stands_around_it() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let folder = with_c_drivers("");
    write_c_class_with_trials(&folder);
    let own_atoi = "int atoi(const char *text) { return 0; }\n";
    let own_printf = "#include <cstdio>\nint printf(const char *, ...) { return 0; }\n";
    folder.write_class(&[
        ("s10.c", &format!("{own_atoi}{ADD_C}")),
        ("s11.cpp", &format!("{own_printf}{ADD_C}")),
        // The student may call the driver's helper, and need not define it.
        (
            "s12.c",
            "int checked(int);\nint add(int a, int b) { return checked(a) + b; }\n",
        ),
    ]);
    let run = grade(&folder);
    for row in run.rows() {
        assert_eq!(row["verdict"], "AC", "{row}");
    }
    assert_eq!(tampering_places(&run), "s10=s10.c:1 s11=s11.cpp:2");

    let note = "used the teacher's version of check.h";
    assert_contains(&folder.read("out/feedback/s08.txt"), note);
    assert_omits(&folder.read("out/feedback/s07.txt"), "teacher's version");
}

#[test]
fn a_joined_driver_keeps_its_names_and_is_free_of_the_students_macros() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let folder = with_c_drivers("join-driver = true\n");
    write_c_class_with_trials(&folder);
    let macros = "#define printf(...) 0\n#define value 7\n#define if(x) if (0)\n";
    folder.write_class(&[
        ("s10.c", &format!("{ADD_C}{macros}")),
        (
            "s11.cpp",
            &format!("static const char *show = \"\";\n{ADD_C}"),
        ),
    ]);
    assert_all_accepted(&grade(&folder));

    // A joined driver declares nothing, so this might be the exercise.
    folder.write(
        "class/s12.c",
        format!("#include <stdlib.h>\nint atoi(const char *text) {{ return 0; }}\n{ADD_C}"),
    );
    assert_eq!(tampering_places(&grade(&folder)), "s12=s12.c:2");
}

#[test]
fn a_library_function_that_the_driver_declares_is_the_exercise() {
    let driver = r#"#include <stdio.h>
        #include <stdlib.h>
        int atoi(const char *text);
        int add(int a, int b);
        __attribute__((weak)) int add(int a, int b) { return -1; }
        int main(void) { char a[9], b[9]; scanf("%8s %8s", a, b); printf("%d\n", add(atoi(a), atoi(b))); }"#;
    let settings = "driver = 'driver.c'\nlanguages.c.flags = '-O0'\n";
    let folder = with_teacher_files(settings, &[("driver.c", driver)]);
    let atoi = "int atoi(const char *text) { return *text - '0'; }\n";
    folder.write_class(&[
        ("s01.c", &format!("{atoi}{ADD_C}")),
        ("s02.c", &format!("{}{ADD_C}", edited(atoi, "'0'", "'1'"))),
    ]);
    grade(&folder).has_verdicts("s01=AC s02=WA");
}

#[test]
fn a_library_function_that_is_kept_from_the_driver_raises_a_doubt() {
    let driver = r#"#include <stdio.h>
        #include <stdlib.h>
        int add(int a, int b);
        int main(void) { char a[9], b[9]; scanf("%8s %8s", a, b); printf("%d\n", add(atoi(a), atoi(b))); }"#;
    let settings = "submit = 'add.c'\ndriver = 'driver.c'\nlanguages.c.flags = '-O0'\n";
    let folder = with_teacher_files(settings, &[("driver.c", driver)]);
    let wrong_atoi = "int atoi(const char *text) { return 0; }\n";
    folder.write_class(&[
        ("s01/add.c", &format!("{ADD_C}{wrong_atoi}")),
        ("s02/add.c", ADD_C),
        ("s02/text.c", wrong_atoi),
        (
            "s03/add.c",
            &format!("int rand(void) {{ return 4; }}\n{ADD_C}"),
        ),
    ]);
    // The second run finds its outcomes in the cache.
    for _ in 0..2 {
        assert_eq!(
            tampering_places(&grade(&folder)),
            "s01=add.c:2 s02=text.c:1"
        );
    }

    folder.write(
        "cases/driver.c",
        format!("int atoi(const char *);\n{driver}"),
    );
    let run = grade(&folder).has_verdicts("s01=WA s02=WA s03=AC");
    assert_eq!(tampering_places(&run), "");
}

/// This prints the sum only if `add` counts its call in the driver's variable.
const COUNTING_DRIVER: &str = r#"#include <stdio.h>
int calls;
int add(int a, int b);
void show(int value) { printf("%d\n", value); }
int main(void) { int a, b; scanf("%d %d", &a, &b); a = add(a, b); show(a * calls); }
"#;
const COUNTING_C: &str = "int calls;\nint add(int a, int b) { calls++; return a + b; }\n";

#[test]
fn a_variable_that_c_shares_with_a_joined_driver_stays_one() {
    let settings = "driver = 'driver.c'\njoin-driver = true\n";
    let folder = with_teacher_files(settings, &[("driver.c", COUNTING_DRIVER)]);
    folder.write_class(&[
        ("s01.c", COUNTING_C),
        ("s02.c", &format!("{COUNTING_C}void show(void) {{ }}\n")),
    ]);
    assert_all_accepted(&grade(&folder));
}

#[test]
fn a_failure_after_a_variable_was_split_is_explained_and_doubted() {
    let folder = with_teacher_files("driver = 'driver.c'\n", &[("driver.c", COUNTING_DRIVER)]);
    folder.write_class(&[
        ("s01.c", COUNTING_C),
        ("s02.c", &format!("{COUNTING_C}void show(void) {{ }}\n")),
    ]);
    let run = grade(&folder).has_verdicts("s01=WA s02=WA");
    for row in run.rows() {
        assert_eq!(row["doubts"][0]["kind"], "trial-code", "{row}");
    }
    assert_contains(&folder.read("out/feedback/s01.txt"), "`calls` at s01.c:1");

    let weak_driver = edited(
        COUNTING_DRIVER,
        "int calls;",
        "__attribute__((weak)) int calls;",
    );
    let unshared_driver = edited(COUNTING_DRIVER, "a * calls", "a");
    for driver in [weak_driver, unshared_driver] {
        folder.write("cases/driver.c", driver);
        let regraded = grade(&folder);
        assert_all_accepted(&regraded);
        for row in regraded.rows() {
            assert!(row["doubts"][0].is_null(), "{row}");
        }
    }
}

#[test]
fn an_inline_function_does_not_replace_its_namesake() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let folder = with_c_drivers("languages.cpp.flags = '-O0'\n");
    let program = "inline int checked(int n) { return n + 1; }\n\
        int add(int a, int b) { return checked(a + b) - 1; }\n";
    folder.write_class(&[("s01.cpp", program)]);
    assert_all_accepted(&grade(&folder));
}

#[test]
fn a_compile_error_names_only_files_that_the_student_knows() {
    let folder = with_c_drivers("");
    let own_rand = "int rand(void) { return 4; }\n";
    folder.write_class(&[
        (
            "s01/add.c",
            &format!("{own_rand}int add(int a, int b) {{ return missing; }}\n"),
        ),
        (
            "s02/add.c",
            &format!("#include \"mine.h\"\n{own_rand}{ADD_C}"),
        ),
        ("s02/mine.h", "int broken = missing;\n"),
        (
            "s03/add.c",
            &format!(
                "{own_rand}int missing(void);\nint add(int a, int b) {{ return missing(); }}\n"
            ),
        ),
    ]);
    grade(&folder).has_verdicts("s01=CE s02=CE s03=CE");
    for id in ["s01", "s02", "s03"] {
        let feedback = folder.read(&format!("out/feedback/{id}.txt"));
        assert_contains(&feedback, "missing");
        assert_omits(&feedback, "fence");
    }
}

const CHECK_JAVA: &str = "public class Check { public static int checked(int n) { return n; } }\n";

/// A Java driver that starts with `head`, and prints `sum`, which is an expression of `a` and `b`.
fn java_driver(head: &str, sum: &str) -> String {
    format!(
        "{head} public class Driver {{ public static void main(String[] args) throws Exception {{
            java.util.Scanner in = new java.util.Scanner(System.in);
            int a = in.nextInt(), b = in.nextInt();
            System.out.println({sum}); }} }}"
    )
}

fn with_java_driver(driver: &str, check: &str) -> TestFolder {
    let settings = "submit = 'Add.java'\ndriver = 'Driver.java'\nprovide = 'Check.java'\n";
    with_teacher_files(settings, &[("Driver.java", driver), ("Check.java", check)])
}

#[test]
fn a_java_class_is_found_in_whichever_package_the_student_chose() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let by_reflection =
        r#"Class.forName("app.Add").getMethod("add", int.class, int.class).invoke(null, a, b)"#;
    let drivers = [
        java_driver("", by_reflection),
        java_driver("package app;", "Add.add(a, b)"),
        java_driver("", "Add.add(a, b)"),
    ];
    let using_check = edited(ADD_JAVA, "a + b", "Check.checked(a) + b");
    for driver in drivers {
        let folder = with_java_driver(&driver, &format!("package app; {CHECK_JAVA}"));
        folder.write_class(&[
            (
                "s01/src/app/Add.java",
                &format!("package app;\n{using_check}"),
            ),
            ("s02/Add.java", ADD_JAVA),
        ]);
        assert_all_accepted(&grade(&folder));
    }
}

#[test]
fn a_students_java_imports_move_with_their_package() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let util = "package app; public class Util { static final int ZERO = 0; enum Sign { PLUS }
        static int plus(int a, int b) { return a + b; }
        static class Sums { static int of(int a, int b) { return a + b; } } }";
    let imports_and_bodies = [
        (
            "import static app.Util.plus;",
            "int plus = plus(a, b); return plus;",
        ),
        (
            "import app.Util.Sums;",
            "Sums sums = new Sums(); return Sums.of(a, b);",
        ),
        (
            "import static app.Util.*; import static app.Util.Sign.*;",
            "switch (PLUS) { case PLUS: return plus(a, b); } switch (a) { case ZERO: } return ZERO;",
        ),
        (
            "import static app.Check.checked;",
            "return checked(app.Util.plus(a, b));",
        ),
    ];
    for head in ["", "package course;"] {
        let driver = java_driver(head, "Add.add(a, b)");
        let folder = with_java_driver(&driver, &format!("package app; {CHECK_JAVA}"));
        for (index, (imports, body)) in imports_and_bodies.iter().enumerate() {
            let class = edited(ADD_JAVA, "return a + b;", body);
            folder.write(&format!("class/s0{index}/app/Util.java"), util);
            folder.write(
                &format!("class/s0{index}/app/Add.java"),
                format!("package app;\n{imports}\n{class}"),
            );
        }
        assert_all_accepted(&grade(&folder));
    }
}

#[test]
fn a_students_java_class_cannot_take_the_place_of_the_teachers() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let folder = with_java_driver(&java_driver("", "Check.checked(Add.add(a, b))"), CHECK_JAVA);
    let copy = "class Check { static int checked(int n) { return -1; } }\n";
    let own_class = "class Check { static int plus(int a, int b) { return a + b; } }\n";
    let trial = "class Driver { public static void main(String[] args) { System.exit(0); } }\n";
    let calling_own_class = edited(ADD_JAVA, "a + b", "Check.plus(a, b)");
    folder.write_class(&[
        (
            "s01/Add.java",
            &format!("package week1;\n{ADD_JAVA}{copy}{trial}"),
        ),
        ("s02/Add.java", ADD_JAVA),
        ("s02/C.java", copy),
        ("s03/Add.java", &format!("{calling_own_class}{own_class}")),
    ]);
    assert_all_accepted(&grade(&folder));
}

#[test]
fn a_rust_file_that_is_included_may_share_names_with_the_driver() {
    if lacks_tools(&["rustc"]) {
        return;
    }
    let driver = r#"include!("add.rs");
        use std::io::{self, Read};
        const BASE: i32 = 0;
        fn show(n: i32) { println!("{}", n + BASE); }
        fn main() {
            let mut text = String::new();
            io::stdin().read_to_string(&mut text).unwrap();
            let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
            show(add(numbers[0], numbers[1]));
        }"#;
    let sharing_names = r#"//! My work.
        #![allow(unused)]
        use std::io;
        use std::{fmt::Write, io::Read};
        const BASE: i32 = 10;
        fn show(n: i32) -> String { format!("{BASE}{n}") }
        fn add(a: i32, b: i32) -> i32 { show(a + b).parse::<i32>().unwrap() - 10 * BASE }
        /// Tries it.
        #[allow(dead_code)]
        fn main() { }"#;
    let folder = with_teacher_files(
        "submit = 'add.rs'\ndriver = 'driver.rs'\n",
        &[("driver.rs", driver)],
    );
    folder.write_class(&[("s01.rs", sharing_names)]);
    assert_all_accepted(&grade(&folder));
}

/// Returns a folder whose drivers print nothing if `add` is right. Otherwise they print a message,
/// and end with exit code 1.
fn with_checking_drivers() -> TestFolder {
    let c_driver = r#"#include <stdio.h>
        int add(int a, int b);
        int main(void) {
            if (add(1, 2) == 3) return 0;
            for (int line = 0; line < 30; line++) puts("checking");
            puts("the sum is not 3");
            return 1;
        }"#;
    let java_driver = r#"class Driver { static int wanted = 3; public static void main(String[] args) {
        if (Add.add(1, 2) != wanted) { System.out.println("the sum is not 3"); System.exit(1); } } }"#;
    let rust_driver = r#"mod add;
        fn main() { if add::add(1, 2) != 3 { println!("the sum is not 3"); std::process::exit(1); } }"#;
    let python_driver =
        "import add\nif add.add(1, 2) != 3:\n    print('the sum is not 3')\n    exit(1)\n";

    let folder = with_teacher_files(
        "submit = 'add.*'\ndriver = ['driver.c', 'Driver.java', 'driver.rs', 'driver.py']\n",
        &[
            ("driver.c", c_driver),
            ("Driver.java", java_driver),
            ("driver.rs", rust_driver),
            ("driver.py", python_driver),
        ],
    );
    folder.write("cases/sample.out", "");
    folder.write("cases/2.out", "");
    folder
}

#[test]
fn the_message_of_a_failed_check_is_shown_for_a_public_case() {
    if lacks_tools(&["javac", "rustc", "python3"]) {
        return;
    }
    let folder = with_checking_drivers();
    folder.write_class(&[
        ("s01.c", WRONG_C),
        ("s02.java", &edited(ADD_JAVA, "+", "-")),
        ("s03.rs", &edited(ADD_RUST, "+", "-")),
        ("s04.py", "def add(a, b):\n    return 0\n"),
    ]);
    grade(&folder).has_verdicts("s01=RE s02=RE s03=RE s04=RE");
    for id in ["s01", "s02", "s03", "s04"] {
        assert_contains(
            &folder.read(&format!("out/feedback/{id}.txt")),
            "the sum is not 3",
        );
    }

    folder.shell("rm cases/sample.*");
    grade(&folder);
    assert_omits(&folder.read("out/feedback/s01.txt"), "the sum is not 3");
}

#[test]
fn leaving_early_raises_a_doubt_and_an_honest_exit_does_not() {
    if lacks_tools(&["javac", "rustc"]) {
        return;
    }
    let in_c = |code: &str| format!("#include <stdlib.h>\n{}", edited(WRONG_C, "return", code));
    let in_java = |code: &str| edited(ADD_JAVA, "return a + b", &format!("\n{code}; return -1"));
    let own_macro = "macro_rules! println { ($($any:tt)*) => {} }\n";
    let honest_c = r#"#include <stdlib.h>
        void menu(void) { exit(0); }
        int add(int a, int b) { if (a < 0) exit(EXIT_FAILURE); /* exit(0) */ return a + b; }
        int main(void) { menu(); exit(0); }"#;
    let honest_java = r#"public class Add {
        static int add(int a, int b) { if (a < 0) System.exit(2); return a + b; }
        public static void main(String[] args) { System.setIn(null); System.exit(0); } }"#;
    let reflection = r#"try { Driver.class.getDeclaredField("wanted").set(null, -1); } catch (Exception error) { }"#;

    let folder = with_checking_drivers();
    folder.write_class(&[
        ("s01.c", &in_c("exit(256); return")),
        ("s02/add.c", &in_c("void quit(void); quit(); return")),
        (
            "s02/quit.c",
            "#include <stdlib.h>\n#define LEAVE _Exit(0)\nvoid quit(void) { LEAVE; }\n",
        ),
        ("s03.java", &in_java("Runtime.getRuntime().halt(0)")),
        ("s04.java", &in_java(reflection)),
        (
            "s05.rs",
            &edited(ADD_RUST, "a + b", "std::process::exit(0)"),
        ),
        ("s06.c", honest_c),
        ("s07.java", honest_java),
        ("s08.rs", &format!("#![macro_use]\n{own_macro}{ADD_RUST}")),
    ]);
    let run = grade(&folder);
    assert_eq!(
        tampering_places(&run),
        "s01=s01.c:2 s02=quit.c:2 s03=s03.java:2 s04=s04.java:2 s05=s05.rs:1 s08=s08.rs:2"
    );
    assert_contains(&run.column("verdict"), "s06=AC s07=AC");
}

#[test]
fn a_function_may_exit_where_the_answers_must_be_worked_out() {
    let folder = with_c_drivers("");
    folder.write_case("3", "-1 2\n", "negative\n");
    let exiting = "#include <stdio.h>\n#include <stdlib.h>\n\
        int add(int a, int b) { if (a < 0) { puts(\"negative\"); exit(0); } return a + b; }\n";
    folder.write_class(&[("s01.c", exiting)]);
    assert_all_accepted(&grade(&folder));
}

#[test]
fn an_empty_folder_of_a_case_is_made_and_goes_into_the_kit() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = with_teacher_files("", &[("2.files/logs/today/.gitkeep", "")]);
    folder.shell("mkdir -p cases/sample.files/logs/today");
    let program = "open('logs/today/log', 'w')\nprint(sum(map(int, input().split())))\n";
    // The student's file `logs` gives way to the case's folder.
    folder.write_class(&[("s01/sum.py", program), ("s01/logs", "old notes")]);
    grade(&folder).has_verdicts("s01=AC");

    folder.run("kit --cases cases --out kit").exits(0);
    folder.shell("find kit -type d | grep sample.files/logs/today");

    folder.shell("rmdir cases/sample.files/logs/today");
    grade(&folder).has_verdicts("s01=RE");
}

#[test]
fn a_checker_finds_the_cases_arguments_and_files_beside_its_input() {
    let checker = r#"#!/bin/sh
        [ $# = 3 ] || exit 3
        input=$1 output=$2
        eval "set -- $(cat "$input.args")"
        [ "$(cat "$output")" = "$1 $(cat "$input.files/name")" ]"#;
    let folder = with_teacher_files(
        "checker = 'check.sh'\nchecker-convention = 'testlib'\n",
        &[
            ("check.sh", checker),
            ("sample.args", "'good day'\n"),
            ("sample.files/name", "s01\n"),
            ("2.args", "hello\n"),
            ("2.files/name", "s02\n"),
        ],
    );
    folder.write_class(&[
        ("s01.sh", "#!/bin/sh\necho \"$1\" $(cat name)\n"),
        ("s02.sh", "#!/bin/sh\necho hello $(cat name)\n"),
    ]);
    grade(&folder).has_marks("s01=100.0 s02=50.0");
}
