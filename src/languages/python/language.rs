//! Python's side of `LanguageSupport`: how its programs are read, checked and run.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use tree_sitter::Node;

use super::{error_phrases, harness, imports, interpreter, reading, tampering, warm};
use crate::languages::checks::Checks;
use crate::languages::commands::Commands;
use crate::languages::dialect::Dialect;
use crate::languages::error_phrases::ErrorPhrases;
use crate::languages::installation::Installation;
use crate::languages::obstacle::Obstacle;
use crate::languages::outline::Outline;
use crate::languages::plan::Plan;
use crate::languages::reader::Reader;
use crate::languages::support::{HarnessSetup, LanguageSupport, Recoding, Source};
use crate::languages::syntax::Syntax;
use crate::languages::tampering::TamperingSign;
use crate::languages::tracing::OutputTracer;
use crate::languages::warm::{WarmStart, WarmTests};

/// Python's "build" only compiles each file, so that a syntax error is a compile error, as it is in
/// the other languages. `-I -S` keeps the student's files and the installed packages from being
/// imported. `tracebacklimit = 0` keeps this script's own lines out of the error message.
const BUILD_COMMAND: &str = "python3 -I -S -c 'import sys; sys.tracebacklimit = 0\n\
    for name in sys.argv[1:]: compile(open(name, \"rb\").read(), name, \"exec\")' {sources}";
/// `-B` keeps Python from writing `.pyc` files.
const RUN_COMMAND: &str = "python3 -B {main}";

/// The packages that well-known courses and judges provide.
#[rustfmt::skip]
pub const COURSE_PACKAGES: &[&str] = &[
    "atcoder", "cs50", "easyinput", "emoji", "inflect", "jutge", "matplotlib", "more_itertools",
    "networkx", "numba", "numpy", "pandas", "pyfiglet", "pytokr", "requests", "scipy",
    "sortedcontainers", "stdio", "sympy", "tabulate", "yogi",
];

/// Tells which nodes of tree-sitter's Python grammar are functions, loops and so on.
pub const DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_python::LANGUAGE.into(),
    functions: &["function_definition"],
    types: &["class_definition"],
    loops: &["for_statement", "while_statement", "for_in_clause"],
    // A self-test is code with which the student tries out their own functions.
    is_self_test: is_main_guard,
    has_overloads: false,
};

pub struct Python;

impl Python {
    /// The program that looks for the teacher's slips in cases that hold calls.
    pub fn calls_vetter() -> String {
        harness::calls_vetter()
    }

    /// If a run crashed in a case's own calls, and not in a function, this is the line of the case.
    pub fn line_of_crash_in_calls(stderr: &str) -> Option<usize> {
        let (_, innermost_frame) = stderr.rsplit_once("  File \"")?;
        let number_onwards = innermost_frame.strip_prefix("<input>\", line ")?;
        number_onwards.split([',', '\n']).next()?.parse().ok()
    }

    /// The everyday module, such as `math`, that a run crashed on because it was not imported.
    pub fn unimported_module(stderr: &str) -> Option<&str> {
        let (_, name_onwards) = stderr.rsplit_once("NameError: name '")?;
        let (name, _) = name_onwards.split_once('\'')?;
        warm::PRELOADABLE_MODULES.contains(&name).then_some(name)
    }

    /// Whether a source file is written in Python 2.
    pub fn is_version_2(text: &str) -> bool {
        static PYTHON_2_SIGN: LazyLock<Regex> = LazyLock::new(|| {
            crate::text::regex(concat!(
                // The first line is like `#!/usr/bin/python2`.
                r"\A#!.*python2",
                // The code uses a function that Python 3 removed.
                r"|\b(?:raw_input|xrange)\b",
                // A line is like `print total`, without brackets.
                r"|(?m)^\s*print +[^\s(=]",
            ))
        });
        PYTHON_2_SIGN.is_match(text)
    }
}

impl LanguageSupport for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    /// Sums up what a file imports and mentions.
    fn outline(&self, text: &str) -> Outline {
        let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, text);
        let imports: Vec<String> = syntax
            .nodes()
            .flat_map(|node| imports::imported_modules(&syntax, node))
            .collect();
        let mentioned_names = syntax.identifiers();

        let imports_test_framework = imports
            .iter()
            .any(|module| module == "pytest" || module == "unittest");
        Outline {
            // Any Python file can be run as a program.
            has_main: true,
            has_main_guard: mentioned_names.contains("__name__"),
            is_test: imports_test_framework && has_test_function(&syntax),
            imports,
            mentioned_names,
            ..Outline::default()
        }
    }

    fn plan(&self, main: &Source, files: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        let mut python_files = files.to_vec();
        python_files.retain(|file| file.is_in_language(self));
        Ok(imports::plan(main, &python_files))
    }

    fn default_commands(&self) -> Commands {
        let extensions = "py py3 pyw";
        Commands {
            // The teacher's `flags` are options for the interpreter, and not for the build.
            flags_are_for_run: true,
            // Python is slow, so its programs get this multiple of the time limit.
            time_multiplier: 3.0,
            ..Commands::new(extensions, BUILD_COMMAND, RUN_COMMAND)
        }
    }

    fn smoke_test_program(&self) -> Option<&'static str> {
        Some("import json, math\nprint('ok')\n")
    }

    fn locate(&self, tool_on_path: &Path, _command: &[String]) -> Result<Installation> {
        interpreter::locate(tool_on_path)
    }

    /// Says how to start one interpreter that runs many cases, if the program's source files allow
    /// that. `read_texts` returns those files.
    fn warm_start(&self, read_texts: &dyn Fn() -> Vec<String>) -> Option<WarmStart> {
        warm::start(&read_texts())
    }

    fn warm_tests(
        &self,
        _file_names: &[&str],
        read_texts: &dyn Fn() -> Vec<String>,
    ) -> Option<WarmTests> {
        let can_be_forked = warm::start(&read_texts()).is_some();
        can_be_forked.then_some(WarmTests::InBatches)
    }

    /// A file is normally converted to UTF-8. But a file that declares another encoding in its
    /// first two lines must stay in that encoding, so only its line ends are changed.
    fn recoding(&self, text: &str) -> Recoding {
        if text.lines().take(2).any(declares_legacy_encoding) {
            Recoding::UnixLineEnds
        } else {
            Recoding::Utf8
        }
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&DIALECT)
    }

    fn reader(&self) -> Option<&'static Reader> {
        Some(&reading::READER)
    }

    fn can_run_any_file(&self) -> bool {
        true
    }

    /// Whether a file might use another file without containing that file's name. In Python that is
    /// always possible, since a program can work out a module's name as it runs.
    fn may_use_without_naming(&self, _text: &str, _read_other_text: &dyn Fn() -> String) -> bool {
        true
    }

    fn is_used_as_module(&self, stem: &str, outline: &Outline) -> bool {
        outline.imports.iter().any(|import| import == stem)
    }

    fn is_build_script(&self, file_name: &str) -> bool {
        matches!(file_name, "__init__.py" | "setup.py")
    }

    fn harness_name(&self) -> Option<&'static str> {
        Some(harness::FILE_NAME)
    }

    fn harness_text(&self, setup: &HarnessSetup) -> Option<String> {
        harness::generate(setup)
    }

    fn shadows(&self, student_name: &str, provided_name: &str) -> bool {
        harness::shadows(student_name, provided_name)
    }

    fn tampering_signs(&self, text: &str, teacher_files: &[Source]) -> Vec<TamperingSign> {
        tampering::find_signs(text, teacher_files)
    }

    fn error_phrases(&self) -> Option<&'static ErrorPhrases> {
        Some(&error_phrases::ERROR_PHRASES)
    }

    /// A slow program is rerun under `sampler.py`, which shows where it spends its time.
    fn diagnostic_checks(&self) -> Checks {
        Checks {
            sampler_arguments: vec!["-c", include_str!("sampler.py")],
            ..Checks::default()
        }
    }

    fn output_tracer(&self) -> Option<OutputTracer> {
        Some(OutputTracer {
            // Python calls the tracer by itself, so no file is changed.
            rewrite: |_| None,
            checks: Checks::default(),
            wrapper_arguments: vec!["-c", include_str!("tracer.py")],
        })
    }

    fn is_course_library(&self, import: &str) -> bool {
        COURSE_PACKAGES.contains(&import)
    }

    fn library_remedy(&self, import: &str) -> String {
        format!("run `python3 -m pip install {import}`")
    }

    fn reports_missing_import(&self, import: &str, message: &str) -> bool {
        message.contains(&format!("No module named '{import}'"))
    }
}

/// Whether a node is a statement like `if __name__ == "__main__":`.
fn is_main_guard(syntax: &Syntax, node: Node) -> bool {
    node.kind() == "if_statement" && syntax.field_text(node, "condition").contains("__name__")
}

fn has_test_function(syntax: &Syntax) -> bool {
    syntax
        .nodes_of_kind("function_definition")
        .any(|function| syntax.field_text(function, "name").starts_with("test"))
}

/// Whether a line is like `# coding: latin-1`, with an encoding other than UTF-8.
fn declares_legacy_encoding(line: &str) -> bool {
    line.starts_with('#') && line.contains("coding") && !line.to_lowercase().contains("utf")
}
