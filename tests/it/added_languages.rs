//! Tests the languages that the teacher adds in the settings, and the teacher's slips in their
//! commands. The task is to add two numbers. A "doubt" is a reason to look at a mark.

use crate::choosing::{SUM_C, SUM_PY, doubt_kinds, with_sum_cases};
use crate::harness::*;

const SUM_SH: &str = "read a b; echo $((a + b))\n";
const BROKEN_SH: &str = "if then\n";
const SUM_JS: &str = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ');\n\
    console.log(Number(a) + Number(b));\n";

/// Adds the language `own`, whose files end with `.own`. `commands` has the other lines of its
/// table.
fn add_language(folder: &TestFolder, commands: &str) {
    let settings = format!("[languages.own]\nextensions = ['own']\n{commands}\n");
    folder.write("cases/fleetgrade.toml", settings);
}

fn write_tool(folder: &TestFolder, name: &str, script: &str) {
    folder.write(name, format!("#!/bin/sh\n{script}\n"));
    folder.shell(&format!("chmod +x {name}"));
}

fn put_first_on_path(folder: &mut TestFolder, subfolder: &str) {
    let old_path = std::env::var("PATH").unwrap();
    let new_path = format!("{}:{old_path}", folder.path(subfolder).display());
    folder.environment.push(("PATH", new_path));
}

fn is_confined(run: &Run) -> bool {
    run.json()["confinement"].to_string().contains("Landlock")
}

#[test]
fn a_build_that_has_never_worked_is_in_doubt_until_it_is_mended() {
    let mut folder = with_sum_cases(&[("s01.own", SUM_SH), ("s02.own", BROKEN_SH)]);
    folder
        .environment
        .push(("TOOL_HOME", "set for the teacher alone".into()));
    let runtime = folder.path("runtime/prelude");
    folder.write("runtime/prelude", "#!/bin/sh\n");
    write_tool(
        &folder,
        "tools/compile",
        &format!(
            "[ -n \"$TOOL_HOME\" ] || {{ echo TOOL_HOME is not set; exit 1; }}\n\
             sh -n \"$1\" && cat {runtime:?} \"$1\" > \"$2\""
        ),
    );
    let mut commands = "build = '../tools/compile {main} {binary}'\n".to_owned();
    add_language(&folder, &commands);

    let run = folder
        .grade("--out out")
        .has_verdicts("s01=CE s02=CE")
        .says(&[
            "2 submissions did not build (TOOL_HOME is not set)",
            "`environment`",
        ]);
    assert_eq!(doubt_kinds(&run), "s01=shared-cause s02=shared-cause");
    folder
        .run("report out")
        .says(&["no program in own has been built"]);

    commands += "environment = { TOOL_HOME = 'here' }\n";
    add_language(&folder, &commands);
    if is_confined(&run) {
        // One student is enough for the doubt, whatever the compiler says to the others.
        let hidden_runtime = folder.grade("--only s01").has_verdicts("s01=CE");
        hidden_runtime.says(&["[shared-cause]", "prelude", "`read`"]);
    }

    commands += "read = ['../runtime']\n";
    add_language(&folder, &commands);
    let mended = folder.grade("").has_verdicts("s01=AC s02=CE");
    assert_eq!(doubt_kinds(&mended), "s01= s02=");
}

#[test]
fn the_same_ordinary_error_is_no_doubt_once_the_commands_have_worked() {
    let folder = with_sum_cases(&[
        ("s01.own", SUM_SH),
        ("s02.own", BROKEN_SH),
        ("s03.own", BROKEN_SH),
        ("s04.own", "exit 1\n"),
        ("s05.own", "exit 1\n"),
    ]);
    add_language(&folder, "build = 'sh -n {main}'\nrun = 'sh {main}'");
    let run = folder
        .grade("--out out")
        .has_verdicts("s01=AC s02=CE s03=CE s04=RE s05=RE");
    assert_eq!(doubt_kinds(&run), "s01= s02= s03= s04= s05=");

    // The kept row of s01 proves the old command, and says nothing of a new one.
    add_language(&folder, "build = 'false {main}'\nrun = 'sh {main}'");
    let regrade = folder.grade("--out out --only s04");
    assert_eq!(
        doubt_kinds(&regrade),
        "s01= s02= s03= s04=shared-cause s05="
    );
}

#[test]
fn run_may_name_what_the_build_writes_without_a_placeholder() {
    let folder = with_sum_cases(&[
        ("s01.own", SUM_SH),
        ("s02/src/sum.own", SUM_SH),
        ("s02/notes.txt", "Adds two numbers.\n"),
        ("s03/sum.own", "echo 0\n"),
        // Neither this old build nor the teacher's file below may be run.
        ("s03/p.out", SUM_SH),
    ]);
    write_tool(&folder, "cases/prog", SUM_SH);
    for commands in [
        "build = 'cp {main} p.out'\nrun = 'sh p.out'",
        "build = ['sh', '-c', '(echo \"#!/bin/sh\"; cat {main}) > prog']\nrun = './prog'",
    ] {
        add_language(&folder, commands);
        folder.grade("").has_verdicts("s01=AC s02=AC s03=WA");
    }

    add_language(&folder, "build = 'cp {main} p.out'\nrun = './prog'");
    folder
        .grade("--only s01")
        .says(&["[shared-cause]", "the build made no program named prog"]);

    add_language(&folder, "run = 'sh main.own'");
    folder
        .grade("")
        .exits(2)
        .says(&["[languages.own]", "write {main} for that file"]);
}

#[test]
fn a_built_in_language_may_name_its_build_too_and_a_wrong_name_is_a_judge_error() {
    let folder = with_sum_cases(&[("s01.c", SUM_C)]);
    let settings = "[languages.c]\nbuild = 'cc {sources}'\nrun = './a.out'\n";
    folder.write("cases/fleetgrade.toml", settings);
    folder.grade("").has_verdicts("s01=AC");

    folder.edit("cases/fleetgrade.toml", "a.out", "prog");
    folder
        .grade("")
        .has_verdicts("s01=JE")
        .says(&["no program named prog"]);
}

#[test]
fn run_may_name_a_jar_that_the_build_writes() {
    if lacks_tools(&["javac", "jar"]) {
        return;
    }
    let source = "class Sum { public static void main(String[] arguments) {\n\
        var input = new java.util.Scanner(System.in);\n\
        System.out.println(input.nextInt() + input.nextInt()); } }\n";
    let folder = with_sum_cases(&[("s01.own", source)]);
    add_language(
        &folder,
        "build = ['sh', '-c', 'cp {main} Sum.java && javac Sum.java && jar cfe p.jar Sum Sum.class']\n\
         run = 'java -Xmx64m -jar p.jar'",
    );
    folder.grade("--time-limit 10").has_verdicts("s01=AC");
}

#[test]
fn a_missing_module_is_quoted_and_in_doubt_until_the_language_has_worked() {
    if lacks_tools(&["node"]) {
        return;
    }
    let needs_module = format!("require('course-helpers');\n{SUM_JS}");
    let folder = with_sum_cases(&[("s01.own", &needs_module)]);
    add_language(&folder, "run = 'node {main}'");
    let error = "Cannot find module 'course-helpers'";

    let alone = folder
        .grade("--out out")
        .has_verdicts("s01=RE")
        .says(&[error]);
    assert_eq!(doubt_kinds(&alone), "s01=shared-cause");
    assert_contains(&alone.column("message"), error);
    assert_contains(&folder.read("out/feedback/s01.txt"), error);

    folder.edit(
        "cases/fleetgrade.toml",
        "[languages",
        "exit-code = 'any'\n[languages",
    );
    folder
        .grade("")
        .has_verdicts("s01=WA")
        .says(&["[shared-cause]", error]);
    add_language(&folder, "run = 'node {main}'");

    let leaks_input = "console.error(require('fs').readFileSync('/dev/stdin', 'utf8'));\n\
        process.exit(1);\n";
    folder.write_class(&[("s02.own", SUM_JS), ("s03.own", leaks_input)]);
    let in_class = folder
        .grade("--out out")
        .has_verdicts("s01=RE s02=AC s03=RE");
    assert_eq!(doubt_kinds(&in_class), "s01= s02= s03=");
    assert_omits(&folder.read("out/feedback/s03.txt"), "standard error");

    folder.write("class/s04.own", needs_module + "\n");
    let shared = folder
        .grade("")
        .says(&["lack of the module course-helpers"]);
    assert_eq!(
        doubt_kinds(&shared),
        "s01=shared-cause s02= s03= s04=shared-cause"
    );
}

#[test]
fn installing_what_an_added_language_lacks_is_noticed() {
    let folder = with_sum_cases(&[("s01.own", SUM_SH)]);
    // A tool may read the `lib` beside its `bin`, whose content is in no cache key.
    let library = folder.path("tool/lib");
    folder.write("tool/lib/readme", "");
    write_tool(
        &folder,
        "tool/bin/own",
        &format!("[ -f {library:?}/$1 ] || exit 1\n[ $1 = build ] || sh \"$2\""),
    );
    add_language(
        &folder,
        "build = '../tool/bin/own build {main}'\nrun = '../tool/bin/own run {main}'",
    );
    folder
        .grade("")
        .has_verdicts("s01=CE")
        .says(&["with no message"]);
    folder.write("tool/lib/build", "");
    folder
        .grade("")
        .has_verdicts("s01=RE")
        .says(&["[shared-cause]"]);
    folder.write("tool/lib/run", "");
    let run = folder.grade("").has_verdicts("s01=AC");
    assert_eq!(doubt_kinds(&run), "s01=");
}

#[test]
fn python_is_found_behind_a_shim() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let mut folder = with_sum_cases(&[("s01.own", SUM_PY)]);
    let python = folder.shell("python3 -c 'import sys; print(sys.executable)'");
    folder
        .environment
        .push(("CHOSEN_PYTHON", python.stdout.trim().to_owned()));
    write_tool(
        &folder,
        "launchers/python3",
        "exec \"$CHOSEN_PYTHON\" \"$@\"",
    );
    put_first_on_path(&mut folder, "launchers");

    add_language(&folder, "run = 'python3 {main}'");
    folder.grade("").has_verdicts("s01=AC");
}

#[test]
fn a_version_manager_is_asked_for_the_tool_behind_its_shim() {
    let mut folder = with_sum_cases(&[("s01.own", SUM_SH)]);
    let real_tool = ".ownenv/versions/2/bin/own";
    write_tool(&folder, real_tool, "exec sh \"$@\"");
    let manager = format!(
        "[ \"$*\" = 'which own' ] && echo {:?}",
        folder.path(real_tool)
    );
    write_tool(&folder, ".ownenv/bin/ownenv", &manager);
    write_tool(
        &folder,
        ".ownenv/shims/own",
        "echo no version is chosen >&2; exit 1",
    );
    put_first_on_path(&mut folder, ".ownenv/shims");

    for run in [
        "'own {main}'",
        "['sh', '-c', 'own {main}']",
        "'env A=1 own {main}'",
    ] {
        add_language(&folder, &format!("run = {run}"));
        folder.grade("").has_verdicts("s01=AC");
    }
}

#[test]
fn two_files_that_lack_a_course_header_get_only_the_judge_error_with_a_line_to_copy() {
    let uses_cs50 = "#include <cs50.h>\n#include <stdio.h>\n\
        int main(void) { int a = get_int(\"\"); printf(\"%d\\n\", a + get_int(\"\")); }\n";
    let folder = with_sum_cases(&[
        ("s01/a.c", uses_cs50),
        ("s01/b.c", &format!("{uses_cs50}\n")),
        ("s02.c", &format!("#include <atcoder/small.h>\n{SUM_C}")),
        ("s03.c", SUM_C),
    ]);
    let provide = r#"provide = ["cs50.h", "cs50.c"]"#;
    let flags = r#"flags = "-Ilibrary""#;
    let run = folder
        .grade("")
        .has_verdicts("s01=JE s02=JE s03=AC")
        .says(&[provide, &format!("`{flags}` under [languages.c]")]);
    assert_eq!(doubt_kinds(&run), "s01= s02= s03=");

    folder.write("cases/cs50.h", "int get_int(const char *prompt);\n");
    folder.write(
        "cases/cs50.c",
        "#include <stdio.h>\nint get_int(const char *prompt) { int n; scanf(\"%d\", &n); return n; }\n",
    );
    folder.write("cases/library/atcoder/small.h", "");
    folder.write(
        "cases/fleetgrade.toml",
        format!("{provide}\n[languages.c]\n{flags}\n"),
    );
    folder.grade("").has_verdicts("s01=AC s02=AC s03=AC");
}

#[test]
fn a_kit_keeps_a_languages_variables_unless_they_name_the_teachers_paths() {
    let folder = with_sum_cases(&[]);
    folder.write_case("sample", "1 1\n", "2\n");
    add_language(
        &folder,
        "run = 'sh {main}'\nenvironment = { MODE = 'strict' }",
    );
    folder.run("kit --problem cases --out kit").exits(0);
    assert_contains(
        &folder.shell("cat $(find kit -name '*.toml')").stdout,
        "MODE = \"strict\"",
    );

    folder.edit("cases/fleetgrade.toml", "strict", "/home/teacher/tool");
    folder
        .run("kit --problem cases --out other-kit")
        .exits(2)
        .says(&["/home/teacher/tool, which students lack"]);
}

#[test]
fn settings_that_would_open_the_answers_or_name_no_variable_are_refused() {
    let folder = with_sum_cases(&[("s01.own", SUM_SH)]);
    folder.write_case("secret/1", "1 1\n", "2\n");
    for (setting, error) in [
        ("read = ['..']", "would let programs read the answers"),
        ("read = ['secret']", "would let programs read the answers"),
        ("read = ['1.out']", "would let programs read the answers"),
        (
            "environment = { 'A=1' = '' }",
            "`A=1` is no name of a variable",
        ),
    ] {
        add_language(&folder, &format!("run = 'sh {{main}}'\n{setting}"));
        folder.grade("").exits(2).says(&["[languages.own]", error]);
    }
}
