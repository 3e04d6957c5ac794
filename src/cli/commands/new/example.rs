//! Puts together the example that `fleetgrade new` writes. Most examples ask students to find the
//! largest of some numbers.
//!
//! A template has one language's pieces: a function `largest`, and a driver whose `main` calls that
//! function. The whole programs and the wrong solutions are made from those two by editing them.

use serde::Deserialize;

use super::templates::{
    DEMO_SUBMISSIONS, Edit, EmbeddedFile, SAMPLE_ANSWER, SAMPLE_INPUT, Template,
};
use crate::cases::SETTINGS_FILE;
use crate::text;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExampleKind {
    /// A problem for which students hand in a whole program.
    Program,
    /// A problem for which students hand in one function.
    Function,
    /// A function that is graded by unit tests.
    Tests,
    /// An assignment of two problems: a whole program, and a function.
    Lab,
    /// A problem whose settings describe its input, so that it needs no generator or validator.
    Described,
    /// A class's submissions for the built-in problem `ships`.
    Demo,
}

/// What students hand in for a problem.
#[derive(Clone, Copy, PartialEq)]
enum SubmissionForm {
    WholeProgram,
    FunctionOnly,
}

pub struct ExampleFile {
    /// The path inside the example's folder.
    pub name: String,
    pub text: String,
}

impl ExampleFile {
    fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
        }
    }

    fn copy_of(file: EmbeddedFile) -> Self {
        Self::new(file.name, file.text)
    }
}

/// A wrong solution that comes with the example.
struct Mistake {
    name: &'static str,
    /// What a student who makes this mistake is told.
    advice: &'static str,
    /// The replacement of text that turns the right function into the wrong one.
    edit: Edit,
}

pub fn example_files(template: &Template, kind: ExampleKind) -> Vec<ExampleFile> {
    match kind {
        ExampleKind::Program => problem_files(template, SubmissionForm::WholeProgram),
        ExampleKind::Function => problem_files(template, SubmissionForm::FunctionOnly),
        ExampleKind::Tests => tested_problem_files(template),
        ExampleKind::Lab => lab_files(template),
        ExampleKind::Described => described_problem_files(template),
        ExampleKind::Demo => DEMO_SUBMISSIONS.map(ExampleFile::copy_of).into(),
    }
}

/// This example is a different problem, which asks for the sum of the numbers.
fn described_problem_files(template: &Template) -> Vec<ExampleFile> {
    let solution_name = with_extension("solution", template);
    let settings = include_str!("example/described.toml").replace("solution.c", &solution_name);
    vec![
        ExampleFile::new(SETTINGS_FILE, settings),
        ExampleFile::new(solution_name, template.sum_solution.text),
        ExampleFile::new("sample-1.in", "3\n5 -2 4\n"),
    ]
}

fn tested_problem_files(template: &Template) -> Vec<ExampleFile> {
    let function_file = template.function.name;
    let (test_file, tests, compile_command) = tests_in(template.language);
    let mut settings = format!(
        "format = 1\ntests = \"{test_file}\"\nsubmit = \"{function_file}\"\n\
         # The solution is tried on every test before anybody is marked.\nsolution = \"{function_file}\"\n"
    );
    if let Some(command) = compile_command {
        settings += "\n# Any framework will do that writes a report in JUnit's XML or in TAP.\n";
        settings += &format!("test-command = \"{command} -o tests && ./tests > report.tap\"\n");
        settings += "test-report = \"report.tap\"\n";
    }
    settings += "\n[cases.\"*negative\"]\nhint = \"What does your search start from?\"\n";

    let mut files = vec![
        ExampleFile::new(SETTINGS_FILE, settings),
        ExampleFile::new(test_file, tests),
        ExampleFile::copy_of(template.function),
    ];
    for mistake in mistakes(template) {
        let source = template
            .function
            .text
            .replace(mistake.edit.right, mistake.edit.wrong);
        files.push(ExampleFile::new(
            format!("wrong/{}/{function_file}", mistake.name),
            source,
        ));
    }
    files
}

/// The name and the text of a language's tests, and the command that compiles them if fleetgrade
/// does not know their framework.
fn tests_in(language: &str) -> (&'static str, &'static str, Option<&'static str>) {
    match language {
        "python" => (
            "test_largest.py",
            include_str!("example/tests/test_largest.py"),
            None,
        ),
        "java" => (
            "LargestTest.java",
            include_str!("example/tests/LargestTest.java"),
            None,
        ),
        "rust" => (
            "test_largest.rs",
            include_str!("example/tests/test_largest.rs"),
            Some("rustc test_largest.rs"),
        ),
        "cpp" => (
            "test_largest.cpp",
            include_str!("example/tests/test_largest.cpp"),
            Some("g++ test_largest.cpp largest.cpp"),
        ),
        _ => (
            "test_largest.c",
            include_str!("example/tests/test_largest.c"),
            Some("cc test_largest.c largest.c"),
        ),
    }
}

fn lab_files(template: &Template) -> Vec<ExampleFile> {
    let problems = [
        ("ex1", SubmissionForm::WholeProgram),
        ("ex2", SubmissionForm::FunctionOnly),
    ];
    let mut files = Vec::new();
    for (folder, form) in problems {
        for file in problem_files(template, form) {
            let path = format!("{folder}/{}", file.name);
            files.push(ExampleFile::new(path, file.text));
        }
    }
    let settings = include_str!("example/lab.toml");
    files.push(ExampleFile::new(SETTINGS_FILE, settings));
    files
}

fn problem_files(template: &Template, form: SubmissionForm) -> Vec<ExampleFile> {
    let solution_name = with_extension("solution", template);
    // The settings are written for C, and get the file names of the template's language.
    let mut settings = include_str!("example/fleetgrade.toml")
        .replace("solution.c", &solution_name)
        .replace("generator.c", template.generator.name)
        .replace("validator.c", template.validator.name);
    let mut statement = include_str!("example/statement.md").to_owned();

    let solution = as_submitted(template.function.text, template, form);
    let mut files = vec![ExampleFile::new(solution_name, solution)];
    for mistake in mistakes(template) {
        files.push(wrong_solution(&mistake, template, form));
    }
    files.push(ExampleFile::copy_of(template.generator));
    files.push(ExampleFile::copy_of(template.validator));
    files.push(ExampleFile::copy_of(SAMPLE_INPUT));
    files.push(ExampleFile::copy_of(SAMPLE_ANSWER));

    if form == SubmissionForm::FunctionOnly {
        let function_file = template.function.name;
        settings +=
            "\n# Students hand in the function alone. The driver holds main, and calls it.\n";
        settings += &format!("submit = \"{function_file}\"\n");
        settings += &format!("driver = \"{}\"\n", template.driver.name);
        statement += &format!(
            "\nWrite only the function `largest`, in {function_file}. Reading and printing are \
             done for you.\n"
        );
        files.push(ExampleFile::copy_of(template.driver));
    }

    files.push(ExampleFile::new(SETTINGS_FILE, settings));
    files.push(ExampleFile::new("statement.md", statement));
    files
}

fn mistakes(template: &Template) -> [Mistake; 2] {
    [
        Mistake {
            name: "starts-from-zero",
            advice: "All the numbers can be negative.",
            edit: Edit {
                right: "best = numbers[0]",
                wrong: "best = 0",
            },
        },
        Mistake {
            name: "skips-last-number",
            advice: "Check how many numbers your loop reads.",
            // Loops differ between languages, so each template has its own edit.
            edit: template.skip_last_number,
        },
    ]
}

fn wrong_solution(mistake: &Mistake, template: &Template, form: SubmissionForm) -> ExampleFile {
    let Edit { right, wrong } = mistake.edit;
    let wrong_function = template.function.text.replace(right, wrong);
    let source = as_submitted(&wrong_function, template, form);

    let advice_comment = format!("{} advice: {}", template.comment_marker, mistake.advice);
    let path = format!("wrong/{}", with_extension(mistake.name, template));
    ExampleFile::new(path, format!("{advice_comment}\n{source}"))
}

/// Turns a function into the source that a student would hand in. For a whole program, the function
/// is pasted into the driver, in place of the line that declares or imports the function.
fn as_submitted(function: &str, template: &Template, form: SubmissionForm) -> String {
    if form == SubmissionForm::FunctionOnly {
        return function.to_owned();
    }
    let placeholder = template.function_placeholder;
    // Java's driver neither declares nor imports the function. Its placeholder is the line
    // `import java.util.Scanner;`, which must stay, so the function goes after that line.
    let replacement = if template.language == "java" {
        format!("{placeholder}\n{function}")
    } else {
        function.to_owned()
    };
    template.driver.text.replace(placeholder, &replacement)
}

/// Adds the language's extension to a name, so that `solution` becomes `solution.py`.
fn with_extension(stem: &str, template: &Template) -> String {
    let (_, extension) = text::split_extension(template.function.name);
    format!("{stem}.{extension}")
}
