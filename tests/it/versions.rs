//! Tests that a mark, and its explanation, hold under other compilers and other versions of Java.
//!
//! Each test of another tool finds the tool's `bin` folder in a variable of the environment, which
//! `scripts/install-tools.sh` sets.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::choosing::{doubt_kinds, java_major_version, with_sum_cases};
use crate::findings::{first_findings, in_c, in_cpp};
use crate::harness::*;

/// The folder with the newest GCC, JDK and Python.
const NEWEST_TOOLS: &str = "FLEETGRADE_NEWEST_TOOLS";
const CLANG_TOOLS: &str = "FLEETGRADE_CLANG_TOOLS";
const GCC_11_TOOLS: &str = "FLEETGRADE_GCC_11_TOOLS";

const ZEROING_FLAG: &str = "-ftrivial-auto-var-init=zero";
const PRINT_SUM_IN_JAVA: &str = "java.util.Scanner in = new java.util.Scanner(System.in); \
    System.out.println(in.nextInt() + in.nextInt());";

/// Returns the folder that a variable names, or `None` if the test must be skipped.
pub fn tools_from(variable: &str) -> Option<PathBuf> {
    let tools = std::env::var_os(variable).map(PathBuf::from);
    if skips_unless(tools.is_some(), variable) {
        return None;
    }
    tools
}

pub fn put_first_on_path(folder: &mut TestFolder, tools: &Path) {
    let path = format!("{}:{}", tools.display(), std::env::var("PATH").unwrap());
    folder.environment.push(("PATH", path));
}

/// Returns a class in C and C++. The first four programs are right under some standard, and the
/// rest each have a fault.
fn with_c_family_class() -> TestFolder {
    let has_bare_bool = in_c(r#"bool done = true; if (done) printf("%d\n", a + b);"#);
    let has_implicit_int = r#"#include <stdio.h>
main() { int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b)); }
add(a, b) { return a + b; }
"#;
    let has_own_getline = in_c(r#"int getline(int); printf("%d\n", a + b);"#);
    // C++20 no longer allows `std::cin >> s` where `s` is a pointer.
    let reads_into_pointer = in_cpp(
        "void skip(char s[]) { std::cin >> s; }",
        r"std::cout << a + b << '\n';",
    );
    let lacks_ampersand = "#include <stdio.h>\nint main(void) {\nint n;\nscanf(\"%d\", n);\n}\n";
    let reads_past_a_vector = in_cpp("", "std::vector<int> v(2);\nstd::cout << (v[a] & 0);");
    // `soil` leaves sevens where `add` then has its array.
    let reads_unset_array = r#"#include <stdio.h>
__attribute__((noinline)) void soil(void) { volatile int v[99]; for (int i = 0; i < 99; i++) v[i] = 7; }
__attribute__((noinline)) int add(int a, int b) {
volatile int v[50]; return a + b + v[9 + a % 2]; }
int main(void) { int a = 0, b = 0; scanf("%d %d", &a, &b); soil(); printf("%d\n", add(a, b)); }
"#;
    with_sum_cases(&[
        ("s01.c", &has_bare_bool),
        ("s02.c", has_implicit_int),
        ("s03.c", &has_own_getline),
        ("s04.cpp", &reads_into_pointer),
        ("s05.c", &in_c("no such thing;")),
        ("s06.c", lacks_ampersand),
        ("s07.cpp", &reads_past_a_vector),
        ("s08.c", &in_c(r#"if (a = 0) puts("none");"#)),
        ("s09.c", reads_unset_array),
    ])
}

/// Grades that class, and checks what must hold under every compiler.
fn grade_c_family_class(folder: &TestFolder) -> Run {
    let run = folder.grade("--out out --no-shrink");
    let verdicts = run.column("verdict");
    assert!(
        verdicts.starts_with("s01=AC s02=AC s03=AC s04=AC s05=CE"),
        "{verdicts}\n{}",
        run.column("compiler_message")
    );
    assert_contains(&notes_of(&run, "s01"), "a newer standard");
    assert_contains(&notes_of(&run, "s03"), "without its extensions");

    assert_contains(
        &first_findings(&run),
        "s06=warning@4 s07=out-of-bounds@6 s08=warning@5 s09=uninitialised@4",
    );
    assert_contains(&as_text(&run.row("s06")["findings"][0]["message"]), "`&`");
    assert_contains(&doubt_kinds(&run), "s09=undefined-behaviour");
    run
}

fn notes_of(run: &Run, id: &str) -> String {
    run.row(id)["notes"].to_string()
}

/// Checks that s09's doubt promises a flag, and that the flag keeps the promise.
fn assert_zeroing_is_a_remedy(folder: &TestFolder, run: &Run) {
    let advice = as_text(&run.row("s09")["doubts"][0]["message"]);
    assert_contains(
        &advice,
        &format!("{ZEROING_FLAG}\"` under [languages.c] forgives"),
    );
    let settings = format!("[languages.c]\nflags = '{ZEROING_FLAG}'\n");
    folder.write("cases/fleetgrade.toml", settings);
    let regrade = folder.grade("--only s09").has_verdicts("s09=AC");
    assert_eq!(doubt_kinds(&regrade), "s09=");
}

#[test]
fn the_systems_compiler_builds_and_explains_a_class() {
    if lacks_tools(&["g++"]) {
        return;
    }
    grade_c_family_class(&with_c_family_class());
}

#[test]
fn the_newest_gcc_builds_and_explains_a_class() {
    let Some(tools) = tools_from(NEWEST_TOOLS) else {
        return;
    };
    let mut folder = with_c_family_class();
    put_first_on_path(&mut folder, &tools);

    let run = grade_c_family_class(&folder);
    assert_contains(&notes_of(&run, "s02"), "an older standard");
    assert_contains(&notes_of(&run, "s04"), "an older standard");
    assert_zeroing_is_a_remedy(&folder, &run);
}

#[test]
fn clang_builds_and_explains_a_class() {
    let Some(tools) = tools_from(CLANG_TOOLS) else {
        return;
    };
    // On macOS too, Clang goes by these two names.
    let mut folder = with_c_family_class();
    let aliases = folder.path("aliases");
    std::fs::create_dir(&aliases).unwrap();
    symlink(tools.join("clang"), aliases.join("cc")).unwrap();
    symlink(tools.join("clang++"), aliases.join("g++")).unwrap();
    put_first_on_path(&mut folder, &aliases);

    let run = grade_c_family_class(&folder);
    assert_contains(&notes_of(&run, "s02"), "an older standard");
    assert_zeroing_is_a_remedy(&folder, &run);
}

#[test]
fn gcc_11_builds_and_explains_a_class_and_is_advised_no_flag_that_it_lacks() {
    let Some(tools) = tools_from(GCC_11_TOOLS) else {
        return;
    };
    let mut folder = with_c_family_class();
    put_first_on_path(&mut folder, &tools);

    let run = grade_c_family_class(&folder).says(&["--overrides"]);
    assert_omits(&run.stdout, ZEROING_FLAG);
}

#[test]
fn a_teachers_standard_or_strictness_is_never_relaxed() {
    let folder = with_c_family_class();
    for (flag, id) in [
        ("-std=gnu17", "s01"),
        ("-Werror", "s01"),
        ("-Werror", "s02"),
    ] {
        let settings = format!("[languages.c]\nflags = '{flag}'\n");
        folder.write("cases/fleetgrade.toml", settings);
        folder
            .grade(&format!("--only {id}"))
            .has_verdicts(&format!("{id}=CE"));
    }
}

/// GCC's `-fleading-underscore` names symbols as macOS does.
#[test]
#[cfg(target_os = "linux")]
fn the_helper_of_the_checks_names_the_sanitizers_functions_as_the_system_does() {
    let Some(tools) = tools_from(NEWEST_TOOLS) else {
        return;
    };
    let mut folder = TestFolder::new();
    put_first_on_path(&mut folder, &tools);
    folder.write(
        "helper.c",
        read_repository_file("src/languages/c_family/helper.c"),
    );

    for language in ["c", "c++"] {
        folder
            .shell(&format!(
                "gcc -x {language} -fleading-underscore -S helper.c -o -"
            ))
            .says(&[
                "___asan_on_error:",
                "___ubsan_on_report:",
                "___sanitizer_symbolize_pc",
            ]);
    }
}

/// Returns a Java class `Sum` whose `main` has this code.
fn in_main(code: &str) -> String {
    format!("public class Sum {{ public static void main(String[] a) {{ {code} }} }}")
}

/// Returns right programs, each with the oldest release of Java that can run it.
fn programs_by_release() -> Vec<(u32, String)> {
    let sum = PRINT_SUM_IN_JAVA;
    let prints_by_io = edited(sum, "System.out", "IO");
    let early_statement = "class Pair { Pair() {} Pair(int n) { n++; this(); } }";
    vec![
        (
            25,
            format!("import module java.base;\nvoid main() {{ {sum} }}"),
        ),
        (25, format!("import module java.base;\n{}", in_main(sum))),
        (25, format!("{early_statement}\nvoid main() {{ {sum} }}")),
        (25, format!("{early_statement}\n{}", in_main(sum))),
        (
            25,
            format!("class Sum {{ void main(String[] a) {{ {sum} }} }}"),
        ),
        (
            25,
            format!("class Sum {{ static void main(String... a) {{ {sum} }} }}"),
        ),
        (25, in_main(&prints_by_io)),
        (
            21,
            in_main(&format!(
                "switch ((Object) a) {{ case String s -> {{}} default -> {{ {sum} }} }}"
            )),
        ),
        (
            21,
            in_main(&format!("java.util.List.of(1).getLast(); {sum}")),
        ),
        (
            8,
            format!("interface Sum {{ static void main(String a[]) {{ {sum} }} }}"),
        ),
    ]
}

/// Checks that right programs in the forms of Java 21 and 25 pass where the installed Java knows
/// those forms, and get no mark elsewhere. Plainly wrong programs must get their mark anyway.
fn assert_new_java_passes_or_gets_no_mark(folder: &TestFolder) {
    let sum = PRINT_SUM_IN_JAVA;
    let own_io = "class IO { static void println(int n) {} }";
    let wrong_programs = [
        in_main("IO.println(undefined);") + own_io,
        format!("public class Sum {{ }} public static void main(String[] a) {{ {sum} }} }}"),
    ];

    let installed_release = java_major_version(folder);
    let mut programs = Vec::new();
    for (release, program) in programs_by_release() {
        let verdict = if release <= installed_release {
            "AC"
        } else {
            "JE"
        };
        programs.push((program, verdict));
    }
    programs.extend(wrong_programs.map(|program| (program, "CE")));

    folder.write_case("1", "10 7\n", "17\n");
    let mut expected_verdicts = Vec::new();
    for (index, (program, verdict)) in programs.iter().enumerate() {
        folder.write(&format!("class/s{index:02}.java"), program);
        expected_verdicts.push(format!("s{index:02}={verdict}"));
    }
    let run = folder.grade("").has_verdicts(&expected_verdicts.join(" "));
    if installed_release < 25 {
        assert_contains(&as_text(&run.row("s06")["message"]), "it needs java 25");
    }
}

#[test]
fn new_forms_of_java_pass_or_get_no_mark_under_the_systems_jdk() {
    if lacks_tools(&["javac"]) {
        return;
    }
    assert_new_java_passes_or_gets_no_mark(&TestFolder::new());
}

#[test]
fn new_forms_of_java_pass_under_the_newest_jdk() {
    let Some(tools) = tools_from(NEWEST_TOOLS) else {
        return;
    };
    let mut folder = TestFolder::new();
    put_first_on_path(&mut folder, &tools);
    assert!(java_major_version(&folder) >= 25);
    assert_new_java_passes_or_gets_no_mark(&folder);
}

#[test]
fn javas_sampler_starts_any_main_and_counts_processor_time() {
    let Some(tools) = tools_from(NEWEST_TOOLS) else {
        return;
    };
    // By the clock, the samples would fall in the first loop.
    let sleeps_and_then_loops = "long total;
void main() throws Exception {
for (int nap = 0; nap < 9; nap++) Thread.sleep(100);
for (long n = 0; n < 1e11; n++) {
total = total * 3 + 1;
}
}
";
    let mut folder = TestFolder::new().with_ok_cases(1);
    put_first_on_path(&mut folder, &tools);
    folder.write("class/s01.java", sleeps_and_then_loops);

    let run = folder.grade("--out out --time-limit 1");
    assert_eq!(first_findings(&run), "s01=endless-loop@4");
}

/// Without the sandbox, this variable can give the JVM other defaults, as a Mac's preferences do.
#[test]
fn javas_locale_and_encoding_are_the_same_whatever_the_system_prefers() {
    let Some(tools) = tools_from(NEWEST_TOOLS) else {
        return;
    };
    let mut folder = TestFolder::new();
    put_first_on_path(&mut folder, &tools);
    let preferences = "-Duser.language=de -Duser.country=DE -Dstdout.encoding=US-ASCII";
    folder
        .environment
        .push(("JAVA_TOOL_OPTIONS", preferences.to_owned()));
    folder.write_case("1", "", "é 0.5 en\n");
    folder.write(
        "class/s01.java",
        r#"void main() { System.out.printf("é %.1f %s%n", 0.5, Locale.getDefault()); }"#,
    );

    folder.grade("--sandbox off").has_verdicts("s01=AC");
}

#[test]
fn only_a_jars_own_bytes_show_that_it_cannot_run_here() {
    if lacks_tools(&["javac"]) {
        return;
    }
    let calls_library = in_main(&format!("org.lib.Lib.call(); {PRINT_SUM_IN_JAVA}"));
    let folder = TestFolder::new();
    folder.write_case("1", "10 7\n", "17\n");
    folder.write("Sum.java", &calls_library);
    folder.write(
        "Lib.java",
        "package org.lib; public class Lib { public static void call() {} }",
    );
    folder.shell("javac -d built Sum.java Lib.java");

    let sum_class = std::fs::read(folder.path("built/Sum.class")).unwrap();
    let library_class = std::fs::read(folder.path("built/org/lib/Lib.class")).unwrap();
    // The eighth byte is the major version, and 143 means Java 99.
    let mut future_class = library_class.clone();
    future_class[7] = 143;
    let manifest = ("META-INF/MANIFEST.MF", &b"Main-Class: Sum\n"[..]);
    let main = ("Sum.class", &sum_class[..]);
    let library = ("org/lib/Lib.class", &library_class[..]);
    let future_library = ("org/lib/Lib.class", &future_class[..]);

    folder.write("class/s01.jar", zip(&[manifest, main, library]));
    folder.write("class/s02.jar", zip(&[manifest, main, future_library]));
    folder.write("class/s03.jar", zip(&[manifest, main]));
    folder.write("class/s04/Sum.java", &calls_library);
    folder.write("class/s04/lib.jar", zip(&[future_library]));
    // s05 and s06 only claim to have these faults, and s07 never loads its library.
    for (id, claim, jar) in [
        ("s05", "UnsupportedClassVersionError", library),
        ("s06", "NoClassDefFoundError: com/google/Gson", library),
        ("s07", "nothing", future_library),
    ] {
        let crash = format!("throw new RuntimeException(\"{claim}\");");
        folder.write(&format!("class/{id}/Sum.java"), in_main(&crash));
        folder.write(&format!("class/{id}/lib.jar"), zip(&[jar]));
    }

    folder
        .grade("")
        .has_verdicts("s01=AC s02=JE s03=JE s04=JE s05=RE s06=RE s07=RE")
        .says(&["needs java 99", "a Java library is missing"]);
}

#[test]
fn a_zipped_package_keeps_its_hidden_time_limit() {
    let folder = TestFolder::new();
    let package = zip(&[
        ("sum/problem.yaml", b"name: Sum\n"),
        ("sum/.timelimit", b"7\n"),
        ("sum/data/secret/1.in", b"1\n"),
        ("sum/data/secret/1.ans", b"ok\n"),
        ("sum/data/secret/._1.in", b"attributes"),
    ]);
    folder.write("sum.zip", package);
    folder.write("class/s01.sh", PRINTS_OK);

    let run = folder
        .run("grade class --problem sum.zip --format json")
        .has_verdicts("s01=AC");
    assert_contains(&run.stdout, r#""time_limit": 7.0"#);
}
