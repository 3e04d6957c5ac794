//! Tests the manual's recipes for languages that are not built in. The task is to add two numbers.

use crate::choosing::{doubt_kinds, with_sum_cases};
use crate::coursework::settings_from_manual;
use crate::harness::*;
use crate::versions::{put_first_on_path, tools_from};

const GO_AND_KOTLIN_TOOLS: &str = "FLEETGRADE_GO_AND_KOTLIN_TOOLS";

/// Grades a class with the line that the message gives, which must say the same as the manual.
fn grade_as_advised(folder: &TestFolder, language: &str) -> Run {
    let unprepared = folder.grade("").exits(2);
    let message = as_text(&unprepared.row("s01")["message"]);
    let (_, line) = message.split_once("fleetgrade.toml: ").unwrap();
    assert_contains(&unprepared.stderr, line);

    let recipes: toml::Table = settings_from_manual("docs/recipes.md", "languages")
        .parse()
        .unwrap();
    let advised: toml::Table = line.parse().unwrap();
    assert_eq!(
        advised["languages"][language],
        recipes["languages"][language]
    );

    folder.write("cases/fleetgrade.toml", line);
    folder.grade("")
}

#[test]
fn javascript_is_graded_as_advised() {
    if lacks_tools(&["node"]) {
        return;
    }
    let read = "const [a, b] = fs.readFileSync(0, 'utf8').split(' ').map(Number);";
    let script = format!("const fs = require('fs'); {read}");
    let folder = with_sum_cases(&[
        ("s01.js", &format!("{script} console.log(a + b);")),
        (
            "s02.mjs",
            &format!("import fs from 'fs'; {read} console.log(a + b);"),
        ),
        ("s03.js", &format!("{script} console.log(a * b);")),
        ("s04.js", &format!("{script} console.log(a + c);")),
    ]);
    let run = grade_as_advised(&folder, "javascript").has_verdicts("s01=AC s02=AC s03=WA s04=RE");
    assert_eq!(doubt_kinds(&run), "s01= s02= s03= s04=");
}

#[test]
fn go_is_graded_as_advised() {
    let Some(tools) = tools_from(GO_AND_KOTLIN_TOOLS) else {
        return;
    };
    let main = "package main\nimport \"fmt\"\n\
        func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }\n";
    let mut folder = with_sum_cases(&[
        ("s01/main.go", main),
        (
            "s01/add.go",
            "package main\nfunc add(a, b int) int { return a + b }\n",
        ),
        ("s02.go", "package main\nfunc main() { total++ }\n"),
    ]);
    put_first_on_path(&mut folder, &tools);
    let run = grade_as_advised(&folder, "go").has_verdicts("s01=AC s02=CE");
    assert_contains(&as_text(&run.row("s02")["message"]), "undefined: total");
}

#[test]
fn kotlin_is_graded_as_advised() {
    let Some(tools) = tools_from(GO_AND_KOTLIN_TOOLS) else {
        return;
    };
    let program = "fun main() { println(readln().trim().split(\" \").sumOf { it.toInt() }) }\n";
    let mut folder = with_sum_cases(&[("s01.kt", program)]);
    // conda-forge's launcher in `bin` works only in an activated environment.
    put_first_on_path(&mut folder, &tools.join("../libexec/kotlin/bin"));
    grade_as_advised(&folder, "kotlin").has_verdicts("s01=AC");
}

#[test]
fn a_courses_library_is_linked_as_the_manual_says() {
    let program = "#include <cs50.h>\n#include <stdio.h>\n\
        int main(void) { int a = get_int(\"\"); printf(\"%d\\n\", a + get_int(\"\")); }\n";
    let folder = with_sum_cases(&[("s01.c", program)]);
    folder.write("cases/cs50.h", "int get_int(const char *prompt);\n");
    folder.write(
        "cases/cs50.c",
        "#include <stdio.h>\nint get_int(const char *prompt) { int n; scanf(\"%d\", &n); return n; }\n",
    );
    let settings = settings_from_manual("docs/recipes.md", "library");
    folder.write("cases/fleetgrade.toml", settings);
    folder.grade("").has_verdicts("s01=AC");
}
