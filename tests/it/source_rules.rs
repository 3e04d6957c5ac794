//! Tests the teacher's rules about the source, with each language's real tools.
//!
//! Each file in tests/fixtures/rules is a class, in which every program is right and prints nothing.

use std::collections::BTreeMap;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::harness::*;

type Files = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Class {
    settings: String,
    /// The input of the only case.
    input: Option<String>,
    /// The teacher's further files.
    #[serde(default)]
    files: Files,
    /// Whether the settings are those of `ex2`, in a lab that has `ex1` too.
    #[serde(default)]
    lab: bool,
    /// What a student hands in unless they have a file of the same stem.
    #[serde(default)]
    common_files: Files,
    students: Vec<Student>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Student {
    about: String,
    files: Files,
    /// Each breach as `subject:file:line`, and then each doubt with a `?` before it. The file is left
    /// out if it is the main one, and the line if something required is missing.
    found: String,
}

fn write_class(folder: &TestFolder, name: &str) -> Class {
    let text = read_repository_file(&format!("tests/fixtures/rules/{name}.toml"));
    let class: Class = toml::from_str(&text).unwrap();
    let mut problem_folders = vec!["cases"];
    if class.lab {
        let lab_settings = "[[problems]]\nname = 'ex1'\n[[problems]]\nname = 'ex2'\n";
        folder.write("cases/fleetgrade.toml", lab_settings);
        problem_folders = vec!["cases/ex2", "cases/ex1"];
    }
    folder.write(
        &format!("{}/fleetgrade.toml", problem_folders[0]),
        &class.settings,
    );
    for problem_folder in problem_folders {
        folder.write(
            &format!("{problem_folder}/1.in"),
            class.input.as_deref().unwrap_or("1\n"),
        );
        folder.write(&format!("{problem_folder}/1.out"), "");
    }
    for (file, content) in &class.files {
        folder.write(&format!("cases/{file}"), content);
    }

    let stem = |file: &str| file.split('.').next().unwrap().to_lowercase();
    for (index, student) in class.students.iter().enumerate() {
        let is_replaced =
            |common: &str| student.files.keys().any(|file| stem(file) == stem(common));
        let common_files = class
            .common_files
            .iter()
            .filter(|(file, _)| !is_replaced(file));
        for (file, content) in common_files.chain(&student.files) {
            folder.write_class(&[(&format!("s{:02}/{file}", index + 1), content)]);
        }
    }
    class
}

/// Describes a row's breaches and doubts as `Student::found` does.
fn found_in(row: &Value) -> String {
    let result = row["problems"].get(1).unwrap_or(row);
    assert_eq!(result["verdict"], "AC", "{result:#}");
    let mut found = Vec::new();
    for breach in result["breaches"].as_array().into_iter().flatten() {
        let parts = ["rule", "file", "line"].map(|field| as_text(&breach[field]));
        found.push(if breach["line"].is_null() {
            parts[0].clone()
        } else {
            parts.join(":")
        });
    }
    let suspicion = Regex::new(r"since (\S+:\d+) [a-z ]+`(.+?)`").unwrap();
    for doubt in result["doubts"].as_array().into_iter().flatten() {
        if doubt["kind"] == "rule" {
            found.push(match suspicion.captures(&as_text(&doubt["message"])) {
                Some(parts) => format!("?{}:{}", &parts[2], &parts[1]),
                None => "?unread".to_owned(),
            });
        }
    }
    found
        .join(" ")
        .replace(&format!(":{}:", as_text(&result["entry"])), ":")
}

#[track_caller]
fn assert_class(name: &str, tools: &[&str]) {
    if lacks_tools(tools) {
        return;
    }
    let folder = TestFolder::new();
    let class = write_class(&folder, name);
    let run = if class.lab {
        folder.run("grade class --problem cases --format json --no-findings --no-shrink")
    } else {
        folder.grade("--no-findings --no-shrink")
    };

    let rows = run.rows();
    assert_eq!(rows.len(), class.students.len());
    let mut mistakes = Vec::new();
    for (student, row) in class.students.iter().zip(&rows) {
        let found = found_in(row);
        if found != student.found {
            mistakes.push(format!(
                "{}: `{found}`, and not `{}`; {}",
                student.about, student.found, row["doubts"]
            ));
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn c_is_read_as_the_preprocessor_and_the_compiler_see_it() {
    assert_class("c", &["cc"]);
}

#[test]
fn cpp_is_read_with_its_types_and_overloads() {
    assert_class("cpp", &["g++"]);
}

#[test]
fn python_is_read_by_its_rules_of_scope() {
    assert_class("python", &["python3"]);
}

#[test]
fn java_is_read_as_javac_resolves_it() {
    assert_class("java", &["javac"]);
}

#[test]
fn rust_is_read_as_rustc_builds_it() {
    assert_class("rust", &["rustc"]);
}

#[test]
fn required_recursion_is_found_in_every_form_and_only_where_it_can_run() {
    assert_class("required", &["g++", "python3"]);
}

#[test]
fn under_calls_only_what_the_functions_need_counts() {
    assert_class("calls", &["python3"]);
}

#[test]
fn neither_a_driver_nor_a_trial_counts() {
    assert_class("drivers", &["cc", "javac", "python3", "rustc"]);
}

#[test]
fn a_joined_driver_is_kept_apart_from_the_students_code() {
    assert_class("joined", &["cc", "g++"]);
}

#[test]
fn only_what_make_really_compiled_counts() {
    assert_class("make", &["make", "gcc"]);
}

#[test]
fn only_the_part_of_a_shared_file_that_a_problem_uses_counts() {
    assert_class("shared", &["cc", "javac", "python3"]);
}

#[test]
fn the_tools_run_only_for_rules_and_their_reading_is_cached_until_the_rules_change() {
    let folder = TestFolder::new().with_ok_cases(1).tracing();
    let source = "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n";
    folder.write_class(&[("s01.c", source)]);
    let is_read = |expected_marks: &str| {
        folder.grade("").has_marks(expected_marks);
        folder.take_trace().contains("reading")
    };

    assert!(!is_read("s01=100.0"));
    folder.write(
        "cases/fleetgrade.toml",
        "[[rules]]\nforbid = 'printf'\npenalty = 50\n",
    );
    assert!(is_read("s01=100.0"));
    assert!(!is_read("s01=100.0"));
    folder.edit("cases/fleetgrade.toml", "printf", "puts");
    assert!(is_read("s01=50.0"));
}

#[test]
fn a_doubt_about_a_rule_takes_no_penalty_and_goes_with_the_teachers_score() {
    if lacks_tools(&["python3"]) {
        return;
    }
    let folder = TestFolder::new().with_ok_cases(1);
    folder.write_class(&[("s01.py", "\nprint(eval('s' + 'tr')('ok'))\n")]);
    folder.write(
        "cases/fleetgrade.toml",
        "[[rules]]\nforbid = 'str'\npenalty = 50\n",
    );
    folder
        .grade("")
        .has_marks("s01=100.0")
        .says(&["[rule]", "s01.py:2 has `eval`"]);

    folder.write("overrides.csv", "id,score\ns01,50\n");
    let settled = folder
        .grade("--overrides overrides.csv")
        .has_marks("s01=50.0");
    assert_omits(&settled.stderr, "[rule]");
}
