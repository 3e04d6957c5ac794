//! Does with a driver what CodeRunner's usual templates do.
//!
//! A compiled driver holds the code of all tests, and a case's argument chooses one of them.

use crate::import::exercise::Exercise;
use crate::text;

const PYTHON_DRIVER: &str = include_str!("driver.py");
const MAX_TITLE_CHARS: usize = 80;
/// An answer in C or C++ relies on the template for these.
const C_HEADERS: [&str; 6] = [
    "ctype.h",
    "math.h",
    "stdbool.h",
    "stdio.h",
    "stdlib.h",
    "string.h",
];
const CPP_HEADERS: [&str; 6] = [
    "algorithm",
    "cmath",
    "fstream",
    "iostream",
    "string",
    "vector",
];

#[derive(Clone, Copy, PartialEq)]
pub enum QuestionType {
    Python,
    /// Python in which `input` prints each line that it reads.
    PythonWithEcho,
    CFunction,
    CppFunction,
    JavaClass,
    JavaMethod,
    /// A whole program. The extension is `None` if the student chooses the language.
    Program(Option<&'static str>),
}

pub struct TestCode {
    pub code: String,
    /// Only the template for C++ uses this, and runs it first.
    pub extra: String,
}

impl QuestionType {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "python3" => Self::Python,
            "python3_w_input" => Self::PythonWithEcho,
            "c_function" => Self::CFunction,
            "cpp_function" => Self::CppFunction,
            "java_class" => Self::JavaClass,
            "java_method" => Self::JavaMethod,
            "c_program" => Self::Program(Some("c")),
            "cpp_program" => Self::Program(Some("cpp")),
            "java_program" => Self::Program(Some("java")),
            "multilanguage" => Self::Program(None),
            _ => return None,
        })
    }

    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Python | Self::PythonWithEcho => Some("py"),
            Self::CFunction => Some("c"),
            Self::CppFunction => Some("cpp"),
            Self::JavaClass | Self::JavaMethod => Some("java"),
            Self::Program(extension) => extension,
        }
    }
}

/// `tests` has an entry for each of the exercise's cases.
pub fn add_driver(
    exercise: &mut Exercise,
    question_type: QuestionType,
    tests: &[TestCode],
    model_answer: &str,
) {
    let has_no_code = tests.iter().all(|test| test.code.is_empty());
    if !has_no_code {
        exercise.notes.add(
            "Each test runs by itself, and sees no variable that an earlier test has set or changed.",
        );
    }
    match question_type {
        QuestionType::Program(None) => {}
        QuestionType::Program(_) => note_any_language(exercise),
        QuestionType::Python if has_no_code => note_any_language(exercise),
        QuestionType::Python => add_python_driver(exercise, tests, PYTHON_DRIVER),
        QuestionType::PythonWithEcho => {
            let source = PYTHON_DRIVER.replace("ECHOES_INPUT = False", "ECHOES_INPUT = True");
            add_python_driver(exercise, tests, &source);
        }
        QuestionType::CFunction | QuestionType::CppFunction => {
            add_c_driver(exercise, tests, question_type == QuestionType::CppFunction);
        }
        QuestionType::JavaClass => add_java_driver(exercise, tests, model_answer, ""),
        QuestionType::JavaMethod => {
            add_java_driver(exercise, tests, "", " extends Answer");
            exercise.notes.add(
                "A method alone is no Java file. Students must hand in a `class Answer` that \
                 holds their methods, of which the tested ones may not be private.",
            );
        }
    }
}

fn note_any_language(exercise: &mut Exercise) {
    exercise
        .notes
        .add("A program in another language is graded too.");
}

fn add_python_driver(exercise: &mut Exercise, tests: &[TestCode], source: &str) {
    exercise.set("submit", "answer.py");
    exercise.set("driver", "driver.py");
    exercise.add_file("driver.py", source);
    for (case, test) in exercise.cases.iter_mut().zip(tests) {
        case.test_code = Some(test.code.clone());
    }
}

fn add_c_driver(exercise: &mut Exercise, tests: &[TestCode], is_cpp: bool) {
    let extension = if is_cpp { "cpp" } else { "c" };
    let mut source = String::new();
    for header in if is_cpp { CPP_HEADERS } else { C_HEADERS } {
        source += &format!("#include <{header}>\n");
    }
    if is_cpp {
        source += "using namespace std;\n";
    }
    source += &format!("\n#include \"answer.{extension}\"\n\n");
    source += "int main(int argc, char **argv) {\n";
    source += "    int test_number = argc > 1 ? atoi(argv[1]) : 0;\n";
    source += &test_blocks(tests, is_cpp, "    ");
    source += "    return 0;\n}\n";

    exercise.set("submit", format!("answer.{extension}"));
    add_compiled_driver(exercise, &format!("driver.{extension}"), source, tests);
}

fn add_java_driver(exercise: &mut Exercise, tests: &[TestCode], model_answer: &str, base: &str) {
    // In CodeRunner the tests share a file with the answer, and so may rely on its imports.
    let mut source = String::new();
    for line in model_answer.lines() {
        if line.starts_with("import java") && line.trim_end().ends_with(';') {
            source += &format!("{line}\n");
        }
    }
    source += &format!("import java.util.*;\n\npublic class TestDriver{base} {{\n");
    source += "    public static void main(String[] args) throws Exception {\n";
    source += "        new TestDriver().runTest(Integer.parseInt(args[0]));\n    }\n\n";
    source += "    private void runTest(int test_number) throws Exception {\n";
    source += &test_blocks(tests, false, "        ");
    source += "    }\n}\n";
    add_compiled_driver(exercise, "TestDriver.java", source, tests);
}

/// An `if` for each test, in the syntax that C, C++ and Java share.
fn test_blocks(tests: &[TestCode], runs_extra: bool, margin: &str) -> String {
    let inner_margin = format!("{margin}    ");
    let mut blocks = String::new();
    for (index, test) in tests.iter().enumerate() {
        blocks += &format!("{margin}if (test_number == {}) {{\n", index + 1);
        if runs_extra && !test.extra.is_empty() {
            blocks += &as_statements(&test.extra, &inner_margin);
        }
        blocks += &as_statements(&test.code, &inner_margin);
        blocks += &format!("{margin}}}\n");
    }
    blocks
}

fn as_statements(code: &str, margin: &str) -> String {
    // CodeRunner lets a test leave out its last semicolon.
    let ending = if code.ends_with(';') { "\n" } else { ";\n" };
    let statements = format!("{code}{ending}");
    // Indenting would change a string that runs over several lines.
    if code.contains("R\"") || code.contains("\\\n") {
        statements
    } else {
        textwrap::indent(&statements, margin)
    }
}

fn add_compiled_driver(exercise: &mut Exercise, name: &str, source: String, tests: &[TestCode]) {
    exercise.set("driver", name);
    exercise.add_file(name, source);
    for (index, (case, test)) in exercise.cases.iter_mut().zip(tests).enumerate() {
        case.arguments = vec![(index + 1).to_string()];
        // A title is shown even for a hidden case.
        if case.is_public {
            let words: Vec<&str> = test.code.split_whitespace().collect();
            case.title = text::one_line(words.join(" "), MAX_TITLE_CHARS);
        }
    }
    exercise.notes.add(
        "The code of all tests is in the driver, so a hidden test is no secret: a compiler's \
         message in the feedback may quote it, and `kit --share-code` hands it out. A program \
         fails every case if one test does not compile with it.",
    );
}
