//! Tests `import`, which writes settings from the files of VPL, GitHub Classroom and CodeRunner.
//!
//! Most tests import a file into `out/`, and then grade a small class with it.

use serde_json::{Value, json};

use crate::harness::*;

const VPL_FILE: &str = "vpl_evaluate.cases";
const ONE_VPL_CASE: &str = "Case = one\nInput = 1\nOutput = 2\n";

fn import(folder: &TestFolder, name: &str, content: impl AsRef<[u8]>) -> Run {
    folder.write(name, content);
    folder.run(&format!("import {name} --out out"))
}

fn import_tests(folder: &TestFolder, tests: Value) -> Run {
    let document = json!({ "tests": tests });
    import(folder, "autograding.json", format!("{document:#}"))
}

fn import_questions(folder: &TestFolder, questions: &[String]) -> Run {
    let document = format!("<quiz>\n{}\n</quiz>", questions.join("\n"));
    import(folder, "quiz.xml", document)
}

fn grade(folder: &TestFolder, problem: &str) -> Run {
    folder.run(&format!("grade class --problem {problem} --format json"))
}

/// A CodeRunner question on one line, which is worth 4 points.
fn question(name: &str, question_type: &str, fields: &str, tests: &str) -> String {
    format!(
        "<question type='coderunner'><name><text>{name}</text></name>\
         <defaultgrade>4.000</defaultgrade><coderunnertype>{question_type}</coderunnertype>\
         {fields}<testcases>{tests}</testcases></question>"
    )
}

fn test(code: &str, stdin: &str, expected: &str) -> String {
    format!(
        "<testcase mark='1.0'><testcode><text><![CDATA[{code}]]></text></testcode>\
         <stdin><text>{stdin}</text></stdin><expected><text>{expected}</text></expected>\
         <display><text>SHOW</text></display></testcase>"
    )
}

fn model(source: &str) -> String {
    format!("<answer><![CDATA[{source}]]></answer>")
}

#[test]
fn vpl_words_and_numbers_are_weighed_by_their_reductions() {
    let folder = TestFolder::new();
    let cases = "Case = Número uno\nFail message = Divide by 3.\nGrade reduction = 75%\n\
                 Input =1\nOutput = 0.33333\n\n\
                 CASE=Zero\ngrade reduction=25%\ninput=0\noutput=Nothing, left\n";
    import(&folder, VPL_FILE, cases).exits(0);
    let settings = folder.read("out/fleetgrade.toml");
    assert_contains(&settings, "[cases.numero-uno]\ntitle = \"Número uno\"");
    assert_contains(&settings, "hint = \"Divide by 3.\"");

    folder.write_class(&[
        (
            "s01.py",
            "print(1 / 3 if input('n? ') == '1' else 'NOTHING left!')\nexit(3)",
        ),
        (
            "s02.py",
            "print(0.33 if input() == '1' else 'nothing left')",
        ),
    ]);
    grade(&folder, "out").has_marks("s01=100.0 s02=25.0");
}

#[test]
fn vpl_patterns_alternatives_and_stars_are_kept() {
    let folder = TestFolder::new();
    let cases = "Case = a\nInput =a\nOutput = /^id [[:digit:]]{2}$/im\n\
                 Case = b\nInput =b\nOutput = 3\nOutput = three\n\
                 Case = c\nInput =c\nOutput = * 1 2.5\n\
                 Case = d\nInput =d\nOutput = \"Hi!\"\n\
                 Case = e\nInput =e\nOutput = good bye\n";
    import(&folder, VPL_FILE, cases)
        .exits(0)
        .says(&["check.py"]);
    let program = |outputs: &str| format!("print({outputs}['abcde'.index(input())])");
    folder.write_class(&[
        (
            "s01.py",
            &program("['x\\nID 42', 'Three.', '9 1 2.50001', 'Hi!', 'Good-bye, good bye']"),
        ),
        (
            "s02.py",
            &program("['id dd', '4', '1 2.5 9', 'hi!', 'bye']"),
        ),
    ]);
    grade(&folder, "out").has_marks("s01=100.0 s02=0.0");
}

#[test]
fn vpl_arguments_exit_codes_and_end_markers_are_kept() {
    let folder = TestFolder::new();
    let cases = "Input end = EOF\nCase = text\nProgram arguments = 'a b' c\\d\n\
                 Input =x\ncase = y\nEOF\nMultiline end = END\nOutput = /a b.c.d.x\ncase = y/\nEND\n\
                 Case = exit\nExpected exit code = 4\n";
    import(&folder, VPL_FILE, cases).exits(0);
    let echo = "import sys\nprint(*sys.argv[1:], sys.stdin.read())\n";
    folder.write_class(&[("s01.py", &format!("{echo}exit(4)")), ("s02.py", echo)]);
    grade(&folder, "out").has_marks("s01=100.0 s02=50.0");
}

#[test]
fn what_vpl_does_differently_is_listed_on_the_terminal_and_in_the_file() {
    let folder = TestFolder::new();
    folder.write(
        VPL_FILE,
        "Case = sample\nGrade reduction = 100%\nOutput = 1\nTime limit = 3\n\
         Case = b\nGrade reduction = 20%\nOutput = 2\n\
         Case = c\nProgram to run = /bin/true\nOutput = 3\nCase = d\n",
    );
    let losses = [
        "add up to 120%",
        "line 4: Left out",
        "c: Left out",
        "d: Left out",
    ];
    folder
        .run("import vpl_evaluate.cases --out out --quiet")
        .exits(0)
        .says(&losses);
    let settings = folder.read("out/fleetgrade.toml");
    for loss in losses {
        assert_contains(&settings, loss);
    }
    assert_contains(&settings, "public = false");
}

#[test]
fn each_vpl_variation_gets_a_folder_with_the_common_cases() {
    let folder = TestFolder::new();
    let cases = "Case = all\nOutput = 1\nCase = x\nVariation = ../A\nOutput = 2\n\
                 Case = y\nVariation = B\nOutput = 3\n";
    import(&folder, VPL_FILE, cases).exits(0);
    let settings = folder.read("out/a/fleetgrade.toml");
    assert_contains(&settings, "[cases.all]");
    assert_contains(&settings, "[cases.x]");
    assert_omits(&settings, "[cases.y]");
}

#[test]
fn classroom_tests_of_one_program_keep_their_points_and_comparisons() {
    let folder = TestFolder::new();
    let run = "python3 main.py";
    let tests = json!([
        { "name": "A", "run": run, "input": "1\r\n", "output": "is 2", "points": 1 },
        { "name": "A", "run": run, "input": "2", "output": "It is 4", "comparison": "exact", "points": "2" },
        { "name": "", "run": run, "input": "3", "output": "^It \\w+ 6$", "comparison": "regex", "points": 4 },
        { "name": "No points", "run": run, "input": "4", "output": "9", "points": null },
        { "name": "Units", "setup": "sudo pip3 install pytest", "run": "pytest", "points": 5 },
    ]);
    import_tests(&folder, tests).exits(0).says(&[
        "units (points: 5): Left out",
        "`sudo pip3 install pytest` is not run",
    ]);
    folder.write_class(&[
        ("s01/main.py", "print('It is', 2 * int(input()))"),
        ("s02/main.py", "print('That is', 2 * int(input()))"),
    ]);
    grade(&folder, "out").has_marks("s01=7.0 s02=1.0");
}

#[test]
fn classroom_builds_that_write_the_same_file_are_kept_apart() {
    if lacks_tools(&["gcc"]) {
        return;
    }
    let folder = TestFolder::new();
    let tests = json!([
        { "name": "a", "setup": "gcc a.c", "run": "./a.out | tr a-z A-Z", "output": "ONE", "points": 1 },
        { "name": "b", "run": "gcc b.c && ./a.out", "output": "two", "points": 2 },
    ]);
    import_tests(&folder, tests).exits(0);
    let program = |word: &str| format!("#include <stdio.h>\nint main() {{ puts(\"{word}\"); }}");
    folder.write_class(&[
        ("s01/a.c", &program("one")),
        ("s01/b.c", &program("two")),
        ("s02/a.c", "broken"),
        ("s02/b.c", &program("two")),
    ]);
    grade(&folder, "out").has_marks("s01=3.0 s02=2.0");
}

#[test]
fn a_classroom_setup_that_fails_costs_its_own_test() {
    let folder = TestFolder::new();
    let run = "python3 main.py";
    let tests = json!([
        { "name": "a", "setup": "test -f notes.txt", "run": run, "output": "1", "points": 1 },
        { "name": "b", "setup": "test -f main.py", "run": run, "output": "1", "points": 2 },
    ]);
    import_tests(&folder, tests).exits(0);
    folder.write_class(&[
        ("s01/main.py", "print(1)"),
        ("s01/notes.txt", "x"),
        ("s02/main.py", "print(1)"),
    ]);
    grade(&folder, "out").has_marks("s01=3.0 s02=2.0");
}

#[test]
fn digits_among_vpl_words_are_text_and_a_foreign_pattern_is_named() {
    let folder = TestFolder::new();
    import(&folder, VPL_FILE, "Case = a\nOutput = Pay 2.50 euros\n").exits(0);
    folder.write_class(&[
        ("s01.sh", "echo pay 2.50 euros"),
        ("s02.sh", "echo Pay 2.5 euros"),
    ]);
    grade(&folder, "out").has_marks("s01=100.0 s02=0.0");

    import(
        &TestFolder::new(),
        VPL_FILE,
        "Case = edge\nOutput = /\\<12/\n",
    )
    .says(&["edge: Python's patterns have no `\\<`"]);
}

#[test]
fn no_command_is_run_by_import() {
    let folder = TestFolder::new();
    let tests = json!([{ "name": "a", "setup": "touch ran", "run": "touch ran", "output": "1" }]);
    import_tests(&folder, tests).exits(0);
    assert!(!folder.path("ran").exists());
    assert_eq!(folder.read_files("out").len(), 1);
}

#[test]
fn python_questions_get_a_driver_that_runs_the_whole_file() {
    let folder = TestFolder::new();
    let source = "def twice(n):\n    return 2 * n\ndef ask():\n    return int(input('n? '))";
    let prints = test("print(twice(1))", "", "2") + &test("x = 3\nprint(twice(x))", "", "6");
    let reads = test("twice(1)\nprint(twice(ask()))", "4", "n? 8")
        + &test("print(open('1.in').read())", "", "data")
        + "<file name='1.in'>ZGF0YQ==</file>";
    let echoes = test("print(ask())", "4", "n? 4\n4");
    let by_case = model(source) + "<allornothing>0</allornothing>";
    let questions = [
        question("Calls", "python3", &model(source), &prints),
        question("Driver", "python3", &by_case, &reads),
        question("Echo", "python3_w_input", &model(source), &echoes),
    ];
    import_questions(&folder, &questions).exits(0);

    folder.write_class(&[
        ("s01.py", source),
        ("s02.py", &edited(source, "2 * n", "n + 1")),
        ("s03.py", &format!("{source}\nprint(1 / 0)")),
    ]);
    grade(&folder, "out/calls").has_marks("s01=4.0 s02=0.0 s03=0.0");
    grade(&folder, "out/driver").has_marks("s01=4.0 s02=2.0 s03=0.0");
    grade(&folder, "out/echo").has_marks("s01=4.0 s02=4.0 s03=0.0");
}

#[test]
fn a_model_answer_keeps_its_attached_files() {
    let folder = TestFolder::new();
    // The file holds `n = 7`.
    let fields = model("from data import n")
        + "<answerfiles><file name='data.py'>biA9IDc=</file></answerfiles>";
    let questions = [question(
        "q",
        "python3",
        &fields,
        &test("print(n)", "", "7"),
    )];
    import_questions(&folder, &questions).exits(0);
    folder.run("diff out/q/solution --problem out/q").exits(0);
}

#[test]
fn compiled_questions_get_a_driver() {
    if lacks_tools(&["gcc", "g++", "javac"]) {
        return;
    }
    let java_class = "import java.math.BigInteger;\npublic class Box { int size(String s) { return s.length(); } }";
    let kinds = [
        (
            "c_function",
            "c",
            "int size(char *s) { return strlen(s); }",
            "printf(\"%d\", size(\"ab\"))",
        ),
        (
            "cpp_function",
            "cpp",
            "int count(string s) { return s.size(); }",
            "cout << count(R\"(\nb)\");",
        ),
        (
            "java_method",
            "java",
            "private int size(String s) { return s.length(); }",
            "System.out.print(size(\"ab\"))",
        ),
        (
            "java_class",
            "java",
            java_class,
            "System.out.print(new Box().size(BigInteger.TEN + \"\"))",
        ),
    ];
    for (question_type, extension, source, code) in kinds {
        let folder = TestFolder::new();
        let tests = test("", "", "") + &test(code, "", "2");
        import_questions(
            &folder,
            &[question("q", question_type, &model(source), &tests)],
        )
        .exits(0);
        let solution = folder.read(&format!("out/q/solution.{extension}"));
        folder.write(&format!("class/s01.{extension}"), solution);
        grade(&folder, "out/q").has_marks("s01=4.0");
    }
}

#[test]
fn the_other_graders_of_coderunner_are_kept() {
    let folder = TestFolder::new();
    let near = "<grader>NearEqualityGrader</grader>";
    let regex = "<grader>RegexGrader</grader>";
    let questions = [
        question("near", "python3", near, &test("", "", "a b\nc")),
        question("regex", "python3", regex, &test("", "", "^A +B.+c$")),
    ];
    import_questions(&folder, &questions).exits(0);
    folder.write_class(&[
        ("s01.py", "print('A  B\\n\\nc')"),
        ("s02.py", "print('a b')"),
    ]);
    grade(&folder, "out/near").has_marks("s01=4.0 s02=0.0");
    grade(&folder, "out/regex").has_marks("s01=4.0 s02=0.0");
}

#[test]
fn a_hidden_test_gets_no_title_and_a_warning_about_its_driver() {
    let folder = TestFolder::new();
    let tests = edited(&test("f(7)", "", "1"), "SHOW", "HIDE");
    import_questions(&folder, &[question("q", "c_function", "", &tests)])
        .says(&["a hidden test is no secret"]);
    let settings = folder.read("out/q/fleetgrade.toml");
    assert_omits(&settings, "public");
    assert_omits(&settings, "f(7)");
}

#[test]
fn a_question_that_cannot_be_kept_is_listed_and_no_name_leaves_the_folder() {
    let folder = TestFolder::new();
    let tests = test("", "1", "1");
    let escaping_file = format!("{tests}<file name='../../../x'>eA==</file>");
    let questions = [
        question("../../up", "python3", "", &tests),
        question("Up", "python3", "", &tests),
        question("query", "sql", "", &tests),
        question("custom", "python3", "<template>x</template>", &tests),
        question(
            "random",
            "python3",
            "<twigall>1</twigall>",
            &test("", "", "{{ n }}"),
        ),
        question("file", "python3", "", &escaping_file),
        question("empty", "python3", "", ""),
    ];
    import_questions(&folder, &questions).exits(0).says(&[
        "query (line 4): Left out: its type `sql`",
        "custom (line 5): Left out: it has a template",
        "random (line 6): Left out: Twig",
        "file (line 7): Left out: its file `../../../x`",
        "empty: Left out",
    ]);
    let written = folder.shell("find out x up -type f 2>/dev/null | LC_ALL=C sort");
    assert_eq!(
        written.stdout,
        "out/up-2/fleetgrade.toml\nout/up/fleetgrade.toml\n"
    );
}

#[test]
fn nothing_is_replaced_without_force() {
    let folder = TestFolder::new();
    folder.write("out/check.py", "mine");
    import(&folder, VPL_FILE, "Case = a\nOutput = /a/\n")
        .exits(2)
        .says(&["already has check.py", "--force"]);
    assert_eq!(folder.read("out/check.py"), "mine");
    assert_eq!(folder.read_files("out").len(), 1);

    folder
        .run("import vpl_evaluate.cases --out out --force")
        .exits(0);
    assert_eq!(folder.read_files("out").len(), 2);
}

#[test]
fn an_obstacle_is_found_before_anything_is_written() {
    let folder = TestFolder::new();
    folder.shell("mkdir out elsewhere; ln -s ../elsewhere out/b");
    let tests = test("", "1", "1");
    let questions = ["a", "b"].map(|name| question(name, "python3", "", &tests));
    import_questions(&folder, &questions)
        .exits(2)
        .says(&["out/b is a file or a link"]);
    assert!(!folder.path("out/a").exists());
    assert!(folder.read_files("elsewhere").is_empty());
}

#[test]
fn every_way_of_saving_gives_the_same_settings() {
    let cases = "Case = Año y café\nInput =1\n2\nOutput = él está aquí\n";
    let latin1: Vec<u8> = cases.chars().map(|letter| letter as u8).collect();
    let with_crlf = format!("\u{FEFF}{}", cases.replace('\n', "\r\n"));
    let settings = [cases.into(), latin1, with_crlf.into(), utf16(cases)].map(|bytes| {
        let folder = TestFolder::new();
        import(&folder, VPL_FILE, bytes).exits(0);
        folder.read("out/fleetgrade.toml")
    });
    assert!(settings.iter().all(|other| *other == settings[0]));
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_nothing_is_written() {
    let deep_json = format!("{{\"tests\": [{{\"x\": {}", "[".repeat(100_000));
    let deep_xml = "<a>".repeat(100_000) + &"</a>".repeat(100_000);
    let bad_files = [
        (VPL_FILE, "", "no line such as `Case = ...`"),
        (
            VPL_FILE,
            "Case = a\nImput = 1",
            "line 2: `Imput` is no statement",
        ),
        (
            VPL_FILE,
            "Case = a\nGrade reduction = nan",
            "line 2: `nan` is no grade reduction",
        ),
        (
            VPL_FILE,
            "Case = a\nOutput = /usr/bin",
            "line 2: VPL reads this output as a /pattern/",
        ),
        (
            VPL_FILE,
            "Output end = X\nOutput = 1",
            "line 2: this text never ends",
        ),
        (VPL_FILE, &ONE_VPL_CASE.repeat(2001), "more than 2000 cases"),
        (
            "a.json",
            "{\"tests\": [\n{\"name\": \"a\"}]}",
            "missing field `run` at line 2",
        ),
        (
            "a.json",
            "{\"tests\": [{\"points\": -1}]}",
            "`points` is no number",
        ),
        (
            "a.json",
            "{\"tests\": [{\"run\": \"npm test\"}]}",
            "nothing was written",
        ),
        ("a.json", &deep_json, "recursion limit"),
        ("a.xml", "<quiz>\n<question>\n</quiz>", "line 3"),
        ("a.xml", "<!DOCTYPE q [<!ENTITY e 'x'>]><quiz/>", "DTD"),
        ("a.xml", "<quiz/>", "no questions"),
        ("a.xml", &deep_xml, "nested over 100 deep"),
    ];
    for (name, content, cause) in bad_files {
        let folder = TestFolder::new();
        import(&folder, name, content).exits(2).says(&[name, cause]);
        assert!(!folder.path("out").exists());
    }
}
