use crate::lab::*;

const OK_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n";

#[test]
fn five_languages_and_a_binary_get_the_same_marks_at_any_job_count() {
    if lacks(&["g++", "python3", "javac"]) {
        return;
    }
    let lab = Lab::new();
    lab.run("gen --seed 1 --count 12 --out cases").exits(0);
    lab.write("class/s01.c", source("demo/class/s01.c"));
    lab.write("class/s02.cxx", fixture("ships/solution.cpp", &[]));
    lab.write("class/s03.rs", source("demo/class/s02.rs"));
    lab.write("class/s04.py", fixture("ships/solution.py", &[]));
    lab.write("class/s05.java", fixture("ships/Solution.java", &[]));
    lab.write("class/s07.c", source("demo/class/s07.c"));
    lab.shell("cc class/s01.c -o class/s06; chmod -x class/s06");
    let originals = lab.files("class");
    let [one, eight] = [1, 8].map(|jobs| lab.grade(&format!("--no-cache --jobs {jobs}")).exits(0));
    assert_eq!(
        (one.grid(), one.column("score")),
        (eight.grid(), eight.column("score"))
    );
    one.has_verdicts("s01=AC s02=AC s03=AC s04=AC s05=AC s06=AC s07=WA");
    assert!(lab.files("class") == originals && lab.files("tmp").is_empty());
}

#[test]
fn c_and_rust_are_taken_as_students_hand_them_in() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01 (1).C", utf16(OK_IN_C));
    lab.write(
        "class/s02.c.txt",
        [b"// caf\xE9\r\n", OK_IN_C.as_bytes()].concat(),
    );
    lab.write(
        "class/s03/src/-prog.c",
        "#include \"say.h\"\nint main(void) { say(); }\n",
    );
    lab.write("class/s03/include/say.h", "void say(void);\n");
    lab.write(
        "class/s03/src/say.c",
        "#include <stdio.h>\nvoid say(void) { puts(\"ok\"); }\n",
    );
    lab.write("class/s03/src/draft.c", "this never compiled\n");
    lab.write("class/s04/main.c", OK_IN_C);
    lab.write("class/s04/try.c", "int main(void) { return 1; }\n");
    lab.shell("cc class/s04/try.c -o class/s04/a.out");
    lab.write(
        "class/s05/Cargo.toml",
        "[package]\nname = \"x\"\nedition = \"2015\"\n[dependencies]\n",
    );
    lab.write(
        "class/s05/src/main.rs",
        "mod word;\nfn main() { let async = word::OK; println!(\"{}\", async); }\n",
    );
    lab.write(
        "class/s05/src/word.rs",
        b"// caf\xE9\npub const OK: &str = \"ok\";\n",
    );
    lab.write("class/s05/target/debug/build/main.rs", "fn main() {}\n");
    lab.write("class/s06", "#!/bin/sh\r\necho ok\r\n");
    lab.write("class/s07.c", OK_IN_C);
    lab.write("class/s07.sh", SAYS_OK);
    lab.grade("")
        .exits(0)
        .has_verdicts("s01 (1)=AC s02.c=AC s03=AC s04=AC s05=AC s06=AC s07.c=AC s07.sh=AC");
}

#[test]
fn python_and_java_are_taken_as_students_hand_them_in() {
    if lacks(&["python3", "javac"]) {
        return;
    }
    let lab = Lab::new().with_ok_cases(1);
    lab.write(
        "class/s01/game.py",
        b"import unittest\nfrom words import OK  # caf\xE9\nprint(OK)\n",
    );
    lab.write("class/s01/words.py", "OK = 'ok'\n");
    lab.write("class/s01/test_game.py", "import unittest\nimport game\n");
    lab.write("class/s02.py", "print('ok'\n");
    lab.write("class/s03/src/a/b/Game-1.java", "\u{FEFF}package a.b;\npublic class Game { public static void main(String[] x) { System.out.println(Words.OK); } }");
    lab.write(
        "class/s03/src/a/b/Words.java",
        b"package a.b; // caf\xE9\nclass Words { static String OK = \"ok\"; }",
    );
    lab.write(
        "class/s03/src/test/GameTest.java",
        "import org.junit.Test; class GameTest {}",
    );
    lab.write("class/s03/gradlew", "#!/bin/sh\nexit 1\n");
    let run = lab.grade("").exits(0).has_verdicts("s01=AC s02=CE s03=AC");
    assert!(plain(&run.row("s02")["compiler_message"]).contains("s02.py"));
}

#[test]
fn what_we_cannot_run_is_je_with_the_remedy_and_never_a_zero() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01.exe", b"MZ\x90\0\x03\0");
    lab.write("class/s02/v1.c", "int main(void) { return 1; }\n");
    lab.write("class/s02/v2.c", OK_IN_C);
    lab.write("class/s03.go", "package main\n");
    lab.write("class/s04.py", "print('ok')\n");
    lab.write("class/s05.pdf", "%PDF");
    let missing = "[languages.python]\nbuild = []\nrun = 'no-such-python {main}'\n";
    lab.write("cases/fleetgrade.toml", missing);
    let run = lab.grade("").exits(2).says(&[
        "for Windows",
        "add .go",
        "`no-such-python` is not installed",
    ]);
    assert_eq!(
        run.column("score"),
        "s01=null s02=100.0 s03=null s04=null s05=0.0"
    );
    lab.write("cases/fleetgrade.toml", "[entries]\ns02 = 'v2.c'\n");
    lab.grade("--only s02").exits(0).has_verdicts("s02=AC");
    lab.write(
        "cases/fleetgrade.toml",
        "[entries]\ns02 = 'v2.c'\n[languages.c]\nflags = '--no-such-flag'\n",
    );
    lab.grade("--only s02")
        .exits(2)
        .has_verdicts("s02=JE")
        .says(&["even a right c program fails"]);
}

#[test]
fn the_settings_extend_the_languages_and_pick_jutges_flags() {
    if lacks(&["g++"]) {
        return;
    }
    let lab = Lab::new().with_ok_cases(1);
    lab.write(
        "class/s01.cc",
        "#include <cstdio>\nint main() { int unused; puts(\"ok\"); }\n",
    );
    lab.write("class/s02.awk", "{ print \"ok\" }\n");
    let awk = "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {main}'\n";
    lab.write("cases/fleetgrade.toml", awk);
    lab.grade("").has_verdicts("s01=AC s02=AC");
    lab.write(
        "cases/fleetgrade.toml",
        format!("{awk}[languages.cpp]\npreset = 'P1++'\n"),
    );
    lab.grade("")
        .has_verdicts("s01=CE s02=AC")
        .says(&["s01.cc:2"]);
}

#[test]
fn bad_settings_are_refused_with_their_line() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("class/s01.sh", SAYS_OK);
    for (settings, complaint) in [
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
        lab.write("cases/fleetgrade.toml", utf16(settings));
        lab.grade("").exits(2).says(&[complaint]);
    }
    lab.run("grade class").exits(2).says(&["--cases"]);
}

#[test]
fn an_input_without_an_answer_is_refused_before_anyone_is_graded() {
    let lab = Lab::new().with_ok_cases(3);
    lab.write("cases/4.in", "4\n");
    lab.write("class/s01.sh", SAYS_OK);
    assert_eq!(
        lab.grade("")
            .exits(2)
            .says(&["4.in", "fleetgrade solve cases"])
            .stdout,
        ""
    );
}

#[test]
fn every_naming_of_pairs_is_read_in_order_and_belongs_to_no_problem() {
    let lab = Lab::new();
    let files = "10.in 10.ANS 2.IN 2.out deep/x.inp deep/x.cor in/3.txt out/3.txt Public/Input/a Public/Output/a";
    files
        .split(' ')
        .for_each(|name| lab.write(&format!("cases/{name}"), "3 3\n...\n...\n...\n\na0\n"));
    lab.write("class/s01.sh", ECHOES);
    let results = lab.grade("").exits(0).has_verdicts("s01=AC").json();
    let names: Vec<String> = results["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| plain(&case["name"]))
        .collect();
    assert_eq!(
        (names.join(" "), &results["problem"]),
        (
            "Public/a 2 3 10 deep/x".to_owned(),
            &serde_json::Value::Null
        )
    );
}

#[test]
fn timeouts_on_the_five_smallest_skip_the_rest() {
    let lab = Lab::new().with_ok_cases(6);
    lab.case("sample", "the largest input\n", "ok\n");
    lab.write("class/s01.c", fixture("runaway/runaway.c", &["LOOPS"]));
    for jobs in [1, 8] {
        let run = lab
            .grade(&format!("--time-limit 0.05 --no-cache --jobs {jobs}"))
            .exits(0)
            .has_verdicts("s01=TLE")
            .says(&["--run-all"]);
        assert_eq!(
            run.grid(),
            [["SKIP", "TLE", "TLE", "TLE", "TLE", "TLE", "SKIP"]]
        );
    }
    assert_eq!(
        lab.grade("--time-limit 0.05 --run-all").grid(),
        [["TLE"; 7]]
    );
}

#[test]
fn a_missing_python_package_is_je_and_installing_one_gives_a_fresh_result() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = Lab::new().with_ok_cases(1);
    lab.shell("python3 -m venv --without-pip python");
    lab.write(
        "cases/fleetgrade.toml",
        "[languages.python]\nbuild = []\nrun = '../python/bin/python {main}'\n",
    );
    lab.write("class/s01.py", "from yogi import OK\nprint(OK)\n");
    lab.write("class/s02.py", "from words import OK\nprint(OK)\n");
    lab.grade("")
        .exits(2)
        .has_verdicts("s01=JE s02=RE")
        .says(&["library yogi is not installed"]);
    lab.shell("cd python/lib/python*/site-packages; echo 'OK = \"ok\"' | tee yogi.py > words.py");
    lab.grade("").exits(0).has_verdicts("s01=AC s02=AC");
}

#[test]
fn a_missing_header_of_a_judge_is_je_and_installing_one_gives_a_fresh_result() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write("headers/other.h", "");
    let flags = format!("-I{}", lab.path("headers").display());
    lab.write(
        "cases/fleetgrade.toml",
        format!("[languages.c]\nflags = [{flags:?}]\nread = ['../headers']\n"),
    );
    lab.write(
        "class/s01.c",
        format!("#include <atcoder/small.h>\n{OK_IN_C}"),
    );
    lab.write("class/s02.c", format!("#include <course.h>\n{OK_IN_C}"));
    lab.grade("")
        .exits(2)
        .has_verdicts("s01=JE s02=CE")
        .says(&["library atcoder/small.h is not installed"]);
    lab.write("headers/atcoder/small.h", "");
    lab.write("headers/course.h", "");
    lab.grade("").exits(0).has_verdicts("s01=AC s02=AC");
}

#[test]
fn a_program_finds_a_fresh_copy_of_its_data_files_but_not_its_trial_input() {
    let lab = Lab::new().with_ok_cases(3);
    let program = r#"#include <stdio.h>
        int main(void) {
            char word[9];
            if (fopen("input.txt", "r") || fscanf(fopen("./data/word.txt", "r"), "%8s", word) != 1) return 1;
            fputs("spoilt", fopen("data/word.txt", "w"));
            puts(word);
        }"#;
    lab.write("class/s01/hw/main.c", program);
    lab.write("class/s01/hw/data/word.txt", "ok");
    lab.write("class/s01/hw/input.txt", "1");
    lab.grade("--jobs 1").exits(0).has_verdicts("s01=AC");
}

#[test]
fn a_python_script_that_imports_the_solution_is_not_taken_for_it() {
    if lacks(&["python3"]) {
        return;
    }
    let lab = Lab::new().with_ok_cases(1);
    lab.write(
        "cases/fleetgrade.toml",
        "name = 'week'\nsolution = 'ok.sh'\n[languages.python]\nflags = '-O'\n",
    );
    lab.write("cases/ok.sh", SAYS_OK);
    for (id, name) in [("s01", "week"), ("s02", "mine")] {
        lab.write(
            &format!("class/{id}/{name}.py"),
            "if __name__ == '__main__':\n    assert False\n    print('ok')\n",
        );
        lab.write(&format!("class/{id}/check.py"), format!("import {name}\n"));
    }
    lab.write(
        "class/s03/hw/src/main.py",
        "from src.words import OK\nprint(OK)\n",
    );
    lab.write("class/s03/hw/src/words.py", "OK = 'ok'\n");
    lab.grade("").has_verdicts("s01=AC s02=AC s03=AC");
}

#[test]
fn a_project_builds_beside_spare_copies_and_with_includes_as_windows_reads_them() {
    let lab = Lab::new().with_ok_cases(1);
    let say = "#include <stdio.h>\nvoid say(void) { puts(\"ok\"); }\n";
    for name in ["say.c", "say - Copy.c", "old/say.c", "tempCodeRunnerFile.c"] {
        lab.write(&format!("class/s01/{name}"), say);
    }
    lab.write(
        "class/s01/main.c",
        "void say(void);\nint main(void) { say(); }\n",
    );
    lab.write(
        "class/s02/main.c",
        "#include \"lib\\say.h\"\n#include \"empty.h\"\nint main(void) { say(); }\n",
    );
    lab.write("class/s02/Lib/Say.h", say);
    lab.write("class/s02/Empty.h", "");
    lab.write("class/s03.c", lab.read("class/s01/main.c"));
    let run = lab.grade("").has_verdicts("s01=AC s02=AC s03=CE");
    assert!(
        plain(&run.row("s03")["message"]).contains("say"),
        "{}",
        run.column("message")
    );
}

#[test]
fn an_include_folder_in_the_flags_starts_from_the_settings_and_may_be_read() {
    let lab = Lab::new().with_ok_cases(1);
    lab.write(
        "cases/fleetgrade.toml",
        "[languages.c]\nflags = '-I ../course'\n",
    );
    lab.write("course/word.h", "#define WORD \"ok\"\n");
    lab.write(
        "class/s01.c",
        "#include <stdio.h>\n#include <word.h>\nint main(void) { puts(WORD); }\n",
    );
    lab.grade("").has_verdicts("s01=AC");
}
