//! Tells the grader how to read, build and run C++ programs. Most of the work is shared with C, and
//! is done by the other files in this folder.

use std::path::Path;

use anyhow::Result;
use tree_sitter::Node;

use super::c_language::CLanguage;
use super::dialect::CPP_DIALECT;
use super::standards::{CPP_FALLBACKS, fallback_attempts};
use super::{checks, compiler, driven, error_phrases, header, linking, outline, tampering};
use crate::languages::checks::Checks;
use crate::languages::commands::Commands;
use crate::languages::dialect::Dialect;
use crate::languages::error_phrases::ErrorPhrases;
use crate::languages::escapes::Escapes;
use crate::languages::installation::Installation;
use crate::languages::obstacle::Obstacle;
use crate::languages::outline::Outline;
use crate::languages::plan::{Attempt, Plan};
use crate::languages::reader::Reader;
use crate::languages::support::{DrivenFiles, LanguageSupport, Recoding, Source};
use crate::languages::syntax::Syntax;
use crate::languages::tampering::TamperingSign;
use crate::languages::tracing::OutputTracer;

/// `{standard}` stands for the newest C++ standard that the installed compiler knows.
const BUILD_COMMAND: &str = "g++ -O2 -std={standard} -pthread {sources} -o {binary}";
const RUN_COMMAND: &str = "{binary}";

/// The command of the compiler that Jutge.org calls P1++, under which a warning is an error.
const P1_BUILD_COMMAND: &str = "g++ -D_JUDGE_ -DNDEBUG -O2 -Wall -Wextra -Werror \
    -Wno-sign-compare -Wshadow {sources} -o {binary}";

pub struct Cpp;

impl LanguageSupport for Cpp {
    fn name(&self) -> &'static str {
        "cpp"
    }

    /// Sums up what a file defines and includes.
    fn outline(&self, text: &str) -> Outline {
        outline::outline(&CPP_DIALECT, text)
    }

    /// Plans the build as a list of attempts, which are tried in order until one compiles. Each
    /// attempt has its source files and its extra flags.
    fn plan(
        &self,
        main: &Source,
        files: &[&Source],
        commands: &Commands,
    ) -> Result<Plan, Obstacle> {
        let is_linkable =
            |file: &Source| file.is_in_language(self) || file.is_in_language(&CLanguage);
        let mut plan = linking::plan(main, files, is_linkable);
        let first_attempt = plan.attempts[0].clone();

        // The standard headers at the top of a lone source file can be precompiled, to save time.
        // That is unsafe if the student's folders are searched for headers too, since `<map>` might
        // then mean a file of the student's.
        // The only flags that the attempt can have so far are those that add such folders.
        let searches_student_folders = !first_attempt.flags.is_empty();
        if first_attempt.sources.len() == 1 && !searches_student_folders {
            plan.leading_includes = leading_includes(&main.text);
        }

        let mut variants = Vec::new();
        if let Some(attempt) = with_c_files_compiled_as_c(&first_attempt) {
            // Clang refuses to compile C if the command names a standard of C++.
            let for_clang = Attempt {
                omits_standard: true,
                ..attempt.clone()
            };
            variants.extend([attempt, for_clang]);
        }
        variants.extend(fallback_attempts(
            &first_attempt,
            CPP_FALLBACKS,
            self,
            commands,
        ));
        // The variants of the first attempt are tried right after it.
        let later_attempts = plan.attempts.split_off(1);
        plan.attempts.extend(variants);
        plan.attempts.extend(later_attempts);
        Ok(plan)
    }

    fn default_commands(&self) -> Commands {
        let extensions = "cpp cc cxx c++";
        // A large stack is requested with a linker option. Some compilers need a prefix to pass
        // such an option on to the linker, but `g++` needs none.
        let linker_option_prefix = "";
        Commands::new(extensions, BUILD_COMMAND, RUN_COMMAND).with_large_stack(linker_option_prefix)
    }

    fn smoke_test_program(&self) -> Option<&'static str> {
        Some("#include <cstdio>\nint main() { std::puts(\"ok\"); }\n")
    }

    /// The build command that the teacher's setting `preset = NAME` stands for.
    fn preset(&self, name: &str) -> Option<&'static str> {
        name.eq_ignore_ascii_case("P1++")
            .then_some(P1_BUILD_COMMAND)
    }

    fn locate(&self, tool_on_path: &Path, command: &[String]) -> Result<Installation> {
        let mut installation = compiler::locate(tool_on_path)?;
        if command.iter().any(|word| word.contains("{standard}")) {
            let standard = compiler::newest_standard(tool_on_path).to_owned();
            installation.placeholders.push(("{standard}", standard));
        }
        Ok(installation)
    }

    /// Says how a file's encoding and line ends are changed before the file is compiled.
    fn recoding(&self, _text: &str) -> Recoding {
        header::RECODING
    }

    /// Says which nodes of the syntax tree are functions, loops and so on.
    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&CPP_DIALECT)
    }

    fn reader(&self) -> Option<&'static Reader> {
        Some(&super::reading::READER)
    }

    fn include_line(&self, quoted_name: &str) -> Option<String> {
        Some(header::include_line(quoted_name))
    }

    /// A driver is the teacher's code that calls the student's functions. It has its own `main`, so
    /// this removes the student's `main`.
    fn adapt_to_driver(&self, file: &Source, files: &DrivenFiles) -> Option<String> {
        driven::without_trial(file, files)
    }

    fn plan_with_driver(&self, files: &DrivenFiles, commands: &Commands) -> Result<Plan, Obstacle> {
        driven::plan(self, files, commands)
    }

    fn escapes(&self) -> Option<&'static Escapes> {
        Some(&tampering::ESCAPES)
    }

    fn tampering_signs(&self, text: &str, teacher_files: &[Source]) -> Vec<TamperingSign> {
        tampering::signs(&Self, text, teacher_files)
    }

    fn error_phrases(&self) -> Option<&'static ErrorPhrases> {
        Some(&error_phrases::ERROR_PHRASES)
    }

    fn diagnostic_checks(&self) -> Checks {
        checks::for_cpp()
    }

    fn output_tracer(&self) -> Option<OutputTracer> {
        Some(super::tracing::for_cpp())
    }

    /// Whether a header is one that well-known courses provide, such as `cs50.h`.
    fn is_course_library(&self, import: &str) -> bool {
        header::is_course_header(import)
    }

    fn library_remedy(&self, import: &str) -> String {
        header::library_remedy(import, self.name())
    }

    fn reports_missing_import(&self, import: &str, message: &str) -> bool {
        header::reports_missing_header(import, message)
    }
}

/// A variant of `attempt` that compiles its `.c` files as C, or `None` if it has no such files.
///
/// `g++` normally compiles a `.c` file as C++. Linking then fails if the C++ code declares that
/// file's functions as `extern "C"`.
fn with_c_files_compiled_as_c(attempt: &Attempt) -> Option<Attempt> {
    let (c_files, cpp_files): (Vec<String>, Vec<String>) = attempt
        .sources
        .iter()
        .cloned()
        .partition(|name| name.ends_with(".c"));
    if c_files.is_empty() {
        return None;
    }

    // `-xc` makes the compiler read the files after it as C. So the `.c` files are moved from the
    // sources to the end of the flags.
    let mut flags = attempt.flags.clone();
    flags.push("-xc".to_owned());
    flags.extend(c_files.iter().map(|name| format!("./{name}")));
    Some(Attempt {
        sources: cpp_files,
        flags,
        ..Attempt::default()
    })
}

/// The headers of the `#include <...>` lines that come before any other code, in order.
fn leading_includes(text: &str) -> Vec<String> {
    let syntax = Syntax::parse(tree_sitter_cpp::LANGUAGE, text);
    let mut headers = Vec::new();
    for node in syntax.top_level_nodes() {
        // A backslash at the end of a `//` comment makes the next line a comment too, even if that
        // line is an `#include`. To be safe, the list ends at any backslash, and at `??`, since old
        // C++ lets a backslash be written as `??/`.
        let node_text = syntax.text(node);
        if node.has_error() || node_text.contains('\\') || node_text.contains("??") {
            break;
        }
        if node.kind() == "comment" {
            continue;
        }
        match included_system_header(&syntax, node) {
            Some(header) => headers.push(header.to_owned()),
            None => break,
        }
    }
    headers
}

/// The `map` of `#include <map>`, if the node is such a line.
fn included_system_header<'a>(syntax: &Syntax<'a>, node: Node) -> Option<&'a str> {
    if node.kind() != "preproc_include" {
        return None;
    }
    syntax
        .field_text(node, "path")
        .strip_prefix('<')?
        .strip_suffix('>')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leading_includes_go_past_comments_and_blank_lines() {
        let text = "/* a **/\n// b\n#include<iostream> // c\r\n\n#include <map>\nint x;";
        assert_eq!(leading_includes(text), ["iostream", "map"]);
    }

    #[test]
    fn leading_includes_stop_at_a_macro() {
        let text = "#include <iostream>\n#define int long\n#include <map>\n";
        assert_eq!(leading_includes(text), ["iostream"]);
    }

    #[test]
    fn leading_includes_stop_at_a_continued_comment() {
        let text = "// a \\\n#include <iostream>\n";
        assert!(leading_includes(text).is_empty());
    }

    #[test]
    fn an_include_in_a_comment_or_after_code_does_not_lead() {
        let text = "/*\n#include <map>\n*/ int x; /* */\n#include <set>\n";
        assert!(leading_includes(text).is_empty());
    }
}
