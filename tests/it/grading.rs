//! Tests that `grade` builds and runs programs in the forms that students hand in.
//!
//! In most tests, a program passes if it prints `ok`. The verdict `CE` means that a program did not
//! compile. `JE` means that fleetgrade gives no mark and asks the teacher, and the command then exits
//! with 2.

use serde_json::Value;

use crate::harness::*;

const OK_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n";
const FAILS_IN_C: &str = "int main(void) { return 1; }\n";
/// A C function `say`, which prints `ok`.
const DEFINES_SAY: &str = "#include <stdio.h>\nvoid say(void) { puts(\"ok\"); }\n";
const CALLS_SAY: &str = "void say(void);\nint main(void) { say(); }\n";

#[test]
fn five_languages_and_a_binary_get_the_same_marks_at_any_job_count() {
    if lacks_tools(&["g++", "python3", "javac"]) {
        return;
    }
    // All of these solve the built-in problem `ships`, except that s07 has a mistake.
    let folder = TestFolder::new();
    folder.run("gen --seed 1 --count 12 --out cases").exits(0);
    folder.write("class/s01.c", read_repository_file("demo/class/s01.c"));
    folder.write("class/s02.cxx", fixture("ships/solution.cpp", &[]));
    folder.write("class/s03.rs", read_repository_file("demo/class/s02.rs"));
    folder.write("class/s04.py", fixture("ships/solution.py", &[]));
    folder.write("class/s05.java", fixture("ships/Solution.java", &[]));
    folder.shell("cc class/s01.c -o class/s06; chmod -x class/s06");
    folder.write("class/s07.c", read_repository_file("demo/class/s07.c"));
    let original_files = folder.read_files("class");

    let serial_run = folder
        .grade("--no-cache --jobs 1")
        .exits(0)
        .has_verdicts("s01=AC s02=AC s03=AC s04=AC s05=AC s06=AC s07=WA");
    let parallel_run = folder.grade("--no-cache --jobs 8").exits(0);
    assert_eq!(parallel_run.verdict_grid(), serial_run.verdict_grid());
    assert_eq!(parallel_run.column("score"), serial_run.column("score"));

    assert!(folder.read_files("class") == original_files);
    folder.assert_no_temporary_files();
}

#[test]
fn a_single_file_is_graded_however_it_was_named_and_saved() {
    let comment_in_latin_1 = b"// caf\xE9\r\n";
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01 (1).C", utf16(OK_IN_C));
    folder.write(
        "class/s02.c.txt",
        [comment_in_latin_1, OK_IN_C.as_bytes()].concat(),
    );
    folder.write("class/s03", "#!/bin/sh\r\necho ok\r\n");
    // Two programs with the same stem get a row each.
    folder.write("class/s04.c", OK_IN_C);
    folder.write("class/s04.sh", PRINTS_OK);

    folder
        .grade("")
        .exits(0)
        .has_verdicts("s01 (1)=AC s02.c=AC s03=AC s04.c=AC s04.sh=AC");
}

#[test]
fn a_c_project_is_built_without_its_drafts_and_binaries() {
    let includes_say = "#include \"say.h\"\nint main(void) { say(); }\n";
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write_class(&[
        // The compiler must not take this file's name for a flag.
        ("s01/src/-prog.c", includes_say),
        ("s01/include/say.h", "void say(void);\n"),
        ("s01/src/say.c", DEFINES_SAY),
        ("s01/src/draft.c", "this never compiled\n"),
        ("s02/main.c", OK_IN_C),
        ("s02/try.c", FAILS_IN_C),
    ]);
    folder.shell("cc class/s02/try.c -o class/s02/a.out");

    folder.grade("").exits(0).has_verdicts("s01=AC s02=AC");
}

#[test]
fn a_cargo_project_is_built_in_its_edition_and_without_its_target_folder() {
    let manifest = "[package]\nname = \"x\"\nedition = \"2015\"\n[dependencies]\n";
    // Only the 2015 edition allows `async` as a name.
    let main = r#"mod word;
fn main() { let async = word::OK; println!("{}", async); }
"#;
    let module_in_latin_1 = b"// caf\xE9\npub const OK: &str = \"ok\";\n";
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01/Cargo.toml", manifest);
    folder.write("class/s01/src/main.rs", main);
    folder.write("class/s01/src/word.rs", module_in_latin_1);
    folder.write("class/s01/target/debug/build/main.rs", "fn main() {}\n");

    folder.grade("").exits(0).has_verdicts("s01=AC");
}

#[test]
fn a_python_project_is_run_without_its_tests() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let main_in_latin_1 = b"import unittest\nfrom words import OK  # caf\xE9\nprint(OK)\n";
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01/game.py", main_in_latin_1);
    folder.write("class/s01/words.py", "OK = 'ok'\n");
    folder.write("class/s01/test_game.py", "import unittest\nimport game\n");

    folder.grade("").exits(0).has_verdicts("s01=AC");
}

#[test]
fn a_syntax_error_in_python_is_a_compile_error() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.py", "print('ok'\n");

    let row = folder.grade("").exits(0).has_verdicts("s01=CE").row("s01");
    assert_contains(&as_text(&row["compiler_message"]), "s01.py");
}

#[test]
fn a_java_project_is_built_without_its_tests_and_its_build_script() {
    if lacks_tools(&["javac"]) {
        return;
    }
    // The main file starts with a byte order mark, and its name differs from its class's name.
    let main = "\u{FEFF}package a.b;
public class Game { public static void main(String[] x) { System.out.println(Words.OK); } }";
    let words_in_latin_1 = b"package a.b; // caf\xE9\nclass Words { static String OK = \"ok\"; }";
    let unit_test = "import org.junit.Test; class GameTest {}";
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01/src/a/b/Game-1.java", main);
    folder.write("class/s01/src/a/b/Words.java", words_in_latin_1);
    folder.write("class/s01/src/test/GameTest.java", unit_test);
    folder.write("class/s01/gradlew", "#!/bin/sh\nexit 1\n");

    folder.grade("").exits(0).has_verdicts("s01=AC");
}

#[test]
fn a_program_that_cannot_run_here_gets_no_mark_and_the_teacher_gets_a_remedy() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.exe", b"MZ\x90\0\x03\0");
    folder.write("class/s02.hs", "main = putStrLn \"ok\"\n");
    folder.write("class/s03.py", "print('ok')\n");
    // A document is no program at all, so it gets a zero.
    folder.write("class/s04.pdf", "%PDF");
    let missing_interpreter = "[languages.python]\nbuild = []\nrun = 'no-such-python {main}'\n";
    folder.write("cases/fleetgrade.toml", missing_interpreter);

    folder
        .grade("")
        .exits(2)
        .has_marks("s01=null s02=null s03=null s04=0.0")
        .says(&[
            "for Windows",
            "add .hs",
            "`no-such-python` is not installed",
        ]);
}

#[test]
fn the_version_that_works_is_graded_with_or_without_the_teachers_choice() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01/v1.c", FAILS_IN_C);
    folder.write("class/s01/v2.c", OK_IN_C);
    folder.write("class/s02.sh", PRINTS_OK);
    folder.grade("").has_marks("s01=100.0 s02=100.0");

    folder.write("cases/fleetgrade.toml", "[entries]\ns01 = 'v2.c'\n");
    folder.grade("--only s01").exits(0).has_verdicts("s01=AC");
}

#[test]
fn a_bad_compiler_flag_of_the_teachers_is_not_blamed_on_the_student() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.c", OK_IN_C);
    folder.write(
        "cases/fleetgrade.toml",
        "[languages.c]\nflags = '--no-such-flag'\n",
    );

    folder
        .grade("")
        .exits(2)
        .has_verdicts("s01=JE")
        .says(&["even a right c program fails"]);
}

#[test]
fn the_settings_can_add_a_language() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.awk", "{ print \"ok\" }\n");
    folder.write(
        "cases/fleetgrade.toml",
        "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {main}'\n",
    );
    folder.grade("").has_verdicts("s01=AC");
}

/// `P1++` is a set of flags from the online judge Jutge, which turns warnings into errors.
#[test]
fn the_settings_can_choose_a_preset_of_compiler_flags() {
    if lacks_tools(&["g++"]) {
        return;
    }
    let has_unused_variable = "#include <cstdio>\nint main() { int unused; puts(\"ok\"); }\n";
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.cc", has_unused_variable);
    folder.write("class/s02.sh", PRINTS_OK);
    folder.grade("").has_verdicts("s01=AC s02=AC");

    folder.write(
        "cases/fleetgrade.toml",
        "[languages.cpp]\npreset = 'P1++'\n",
    );
    folder
        .grade("")
        .has_verdicts("s01=CE s02=AC")
        .says(&["s01.cc:2"]);
}

#[test]
fn bad_settings_are_refused_with_the_reason() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", PRINTS_OK);
    for (settings, error) in [
        (
            "\ntime_limit = 1\n",
            "fleetgrade.toml:2: unknown field `time_limit`",
        ),
        ("time-limit = -1\n", "fleetgrade.toml:1: expected seconds"),
        ("format = 2\nnew-key = 1\n", "has format 2"),
        (
            "[languages.java]\nclass-path = ['.']\n",
            "would let programs read the answers",
        ),
        ("[weights]\nbig = 2\n", "`big` matches no case"),
    ] {
        // The file is saved as UTF-16, which must not shift the line numbers.
        folder.write("cases/fleetgrade.toml", utf16(settings));
        folder.grade("").exits(2).says(&[error]);
    }
}

#[test]
fn grading_with_neither_cases_nor_a_problem_is_refused() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.sh", PRINTS_OK);
    folder.run("grade class").exits(2).says(&["--cases"]);
}

#[test]
fn an_input_without_an_answer_is_refused_before_anyone_is_graded() {
    let folder = TestFolder::new().with_ok_cases(3);
    folder.write("cases/4.in", "4\n");
    folder.write("class/s01.sh", PRINTS_OK);

    let run = folder
        .grade("")
        .exits(2)
        .says(&["4.in", "fleetgrade solve cases"]);
    assert_eq!(run.stdout, "");
}

#[test]
fn inputs_and_answers_are_paired_under_every_naming_convention() {
    // This is a valid input of the built-in problem `ships`, but it is no answer of that problem.
    let text = "3 3\n...\n...\n...\n\na0\n";
    let folder = TestFolder::new();
    for (input_path, answer_path) in [
        ("10.in", "10.ANS"),
        ("2.IN", "2.out"),
        ("deep/x.inp", "deep/x.cor"),
        ("in/3.txt", "out/3.txt"),
        ("Public/Input/a", "Public/Output/a"),
    ] {
        folder.write(&format!("cases/{input_path}"), text);
        folder.write(&format!("cases/{answer_path}"), text);
    }
    folder.write("class/s01.sh", ECHOES_INPUT);

    let results = folder.grade("").exits(0).has_verdicts("s01=AC").json();
    let cases = results["cases"].as_array().unwrap();
    let case_names: Vec<String> = cases.iter().map(|case| as_text(&case["name"])).collect();
    // Public cases come first, and numbers are sorted by their value.
    assert_eq!(case_names, ["Public/a", "2", "3", "10", "deep/x"]);
    assert_eq!(results["problem"], Value::Null);
}

#[test]
fn timeouts_on_the_five_smallest_cases_skip_the_other_cases() {
    // The sample is listed first, but it is the largest case.
    let folder = TestFolder::new().with_ok_cases(6);
    folder.write_case("sample", "the largest input\n", "ok\n");
    folder.write("class/s01.c", fixture("runaway/runaway.c", &["LOOPS"]));

    for jobs in [1, 8] {
        let run = folder
            .grade(&format!("--time-limit 0.05 --no-cache --jobs {jobs}"))
            .exits(0)
            .has_verdicts("s01=TLE")
            .says(&["--run-all"]);
        assert_eq!(
            run.verdict_grid(),
            [["SKIP", "TLE", "TLE", "TLE", "TLE", "TLE", "SKIP"]]
        );
    }

    let full_run = folder.grade("--time-limit 0.05 --run-all");
    assert_eq!(full_run.verdict_grid(), [["TLE"; 7]]);
}

#[test]
fn a_missing_python_package_gives_no_mark_until_it_is_installed() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new().with_ok_cases(1);
    folder.shell("python3 -m venv --without-pip python");
    folder.write(
        "cases/fleetgrade.toml",
        "[languages.python]\nbuild = []\nrun = '../python/bin/python {main}'\n",
    );
    // fleetgrade knows that `yogi` is a real package. It does not know `words`.
    folder.write("class/s01.py", "from yogi import OK\nprint(OK)\n");
    folder.write("class/s02.py", "from words import OK\nprint(OK)\n");
    folder
        .grade("")
        .exits(2)
        .has_verdicts("s01=JE s02=RE")
        .says(&["library yogi is not installed"]);

    // Installing the packages must make the cache drop both failures.
    folder
        .shell(r#"cd python/lib/python*/site-packages; echo 'OK = "ok"' | tee yogi.py > words.py"#);
    folder.grade("").exits(0).has_verdicts("s01=AC s02=AC");
}

#[test]
fn a_missing_header_of_an_online_judge_gives_no_mark_until_it_is_installed() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("headers/other.h", "");
    let include_flag = format!("-I{}", folder.path("headers").display());
    folder.write(
        "cases/fleetgrade.toml",
        format!("[languages.c]\nflags = [{include_flag:?}]\nread = ['../headers']\n"),
    );
    // fleetgrade knows that `atcoder/` is a real library. It does not know `course.h`.
    folder.write_class(&[
        ("s01.c", &format!("#include <atcoder/small.h>\n{OK_IN_C}")),
        ("s02.c", &format!("#include <course.h>\n{OK_IN_C}")),
    ]);
    folder
        .grade("")
        .exits(2)
        .has_verdicts("s01=JE s02=CE")
        .says(&["library atcoder/small.h is not installed"]);

    // Installing the headers must make the cache drop both failures.
    folder.write("headers/atcoder/small.h", "");
    folder.write("headers/course.h", "");
    folder.grade("").exits(0).has_verdicts("s01=AC s02=AC");
}

#[test]
fn each_run_gets_a_fresh_copy_of_its_data_files_but_not_the_students_input_file() {
    // The program prints the word in its data file, and then overwrites that file.
    let program = r#"#include <stdio.h>
        int main(void) {
            char word[9];
            if (fopen("input.txt", "r")) return 1;
            if (fscanf(fopen("./data/word.txt", "r"), "%8s", word) != 1) return 1;
            fputs("spoilt", fopen("data/word.txt", "w"));
            puts(word);
        }"#;
    let folder = TestFolder::new().with_ok_cases(3);
    folder.write("class/s01/hw/main.c", program);
    folder.write("class/s01/hw/data/word.txt", "ok");
    folder.write("class/s01/hw/input.txt", "1");

    folder.grade("--jobs 1").exits(0).has_verdicts("s01=AC");
}

#[test]
fn a_python_script_that_only_imports_the_program_is_not_graded_in_its_place() {
    if lacks_tools(&["python3"]) {
        return;
    }
    // This program passes only if it is the main script, and the flag `-O` turns its assertion off.
    let program = "if __name__ == '__main__':\n    assert False\n    print('ok')\n";
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write(
        "cases/fleetgrade.toml",
        "name = 'week'\nsolution = 'ok.sh'\n[languages.python]\nflags = '-O'\n",
    );
    folder.write("cases/ok.sh", PRINTS_OK);
    folder.write_class(&[
        // The program of s01 is named after the problem, and the program of s02 is not.
        ("s01/week.py", program),
        ("s01/check.py", "import week\n"),
        ("s02/mine.py", program),
        ("s02/check.py", "import mine\n"),
    ]);

    folder.grade("").has_verdicts("s01=AC s02=AC");
}

#[test]
fn a_python_import_may_start_from_the_projects_root() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write_class(&[
        (
            "s01/hw/src/main.py",
            "from src.words import OK\nprint(OK)\n",
        ),
        ("s01/hw/src/words.py", "OK = 'ok'\n"),
    ]);
    folder.grade("").has_verdicts("s01=AC");
}

#[test]
fn a_project_builds_beside_spare_copies_of_one_of_its_files() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write_class(&[
        ("s01/main.c", CALLS_SAY),
        ("s01/say.c", DEFINES_SAY),
        ("s01/say - Copy.c", DEFINES_SAY),
        ("s01/old/say.c", DEFINES_SAY),
        ("s01/tempCodeRunnerFile.c", DEFINES_SAY),
    ]);
    folder.grade("").has_verdicts("s01=AC");
}

#[test]
fn an_include_may_use_backslashes_and_other_capitals_as_on_windows() {
    let main = r#"#include "lib\say.h"
#include "empty.h"
int main(void) { say(); }
"#;
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write_class(&[
        ("s01/main.c", main),
        ("s01/Lib/Say.h", DEFINES_SAY),
        ("s01/Empty.h", ""),
    ]);
    folder.grade("").has_verdicts("s01=AC");
}

#[test]
fn a_linker_error_names_the_missing_function() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write("class/s01.c", CALLS_SAY);

    let row = folder.grade("").has_verdicts("s01=CE").row("s01");
    assert_contains(&as_text(&row["message"]), "say");
}

#[test]
fn an_include_folder_in_the_flags_is_relative_to_the_settings_and_may_be_read() {
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write(
        "cases/fleetgrade.toml",
        "[languages.c]\nflags = '-I ../course'\n",
    );
    folder.write("course/word.h", "#define WORD \"ok\"\n");
    folder.write(
        "class/s01.c",
        "#include <stdio.h>\n#include <word.h>\nint main(void) { puts(WORD); }\n",
    );
    folder.grade("").has_verdicts("s01=AC");
}
