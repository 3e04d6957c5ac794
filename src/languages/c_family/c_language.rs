//! Tells the grader how to read, build and run C programs. Most of the work is shared with C++, and
//! is done by the other files in this folder.

use std::path::Path;

use anyhow::Result;
use tree_sitter::Node;

use super::dialect::C_DIALECT;
use super::standards::{C_FALLBACKS, fallback_attempts};
use super::{checks, compiler, driven, error_phrases, header, linking, outline, tampering};
use crate::languages::checks::Checks;
use crate::languages::commands::Commands;
use crate::languages::dialect::Dialect;
use crate::languages::error_phrases::ErrorPhrases;
use crate::languages::escapes::Escapes;
use crate::languages::installation::Installation;
use crate::languages::obstacle::Obstacle;
use crate::languages::outline::Outline;
use crate::languages::plan::Plan;
use crate::languages::reader::Reader;
use crate::languages::support::{DrivenFiles, LanguageSupport, Recoding, Source};
use crate::languages::syntax::Syntax;
use crate::languages::tampering::TamperingSign;
use crate::languages::tracing::OutputTracer;

const BUILD_COMMAND: &str = "cc -O2 -std=gnu17 -pthread {sources} -o {binary} -lm";
const RUN_COMMAND: &str = "{binary}";

pub struct CLanguage;

impl LanguageSupport for CLanguage {
    fn name(&self) -> &'static str {
        "c"
    }

    /// Sums up what a file defines and includes.
    fn outline(&self, text: &str) -> Outline {
        outline::outline(&C_DIALECT, text)
    }

    /// Chooses the files to compile and link with `main`. Each choice is tried under every standard
    /// before the next, since a later choice is less likely to be what the student meant.
    fn plan(
        &self,
        main: &Source,
        files: &[&Source],
        commands: &Commands,
    ) -> Result<Plan, Obstacle> {
        let is_linkable = |file: &Source| file.is_in_language(self);
        let mut plan = linking::plan(main, files, is_linkable);
        for attempt in std::mem::take(&mut plan.attempts) {
            let variants = fallback_attempts(&attempt, C_FALLBACKS, self, commands);
            plan.attempts.push(attempt);
            plan.attempts.extend(variants);
        }
        Ok(plan)
    }

    fn default_commands(&self) -> Commands {
        let extensions = "c";
        // A large stack is requested with a linker option. Some compilers need a prefix to pass
        // such an option on to the linker, but `cc` needs none.
        let linker_option_prefix = "";
        Commands::new(extensions, BUILD_COMMAND, RUN_COMMAND).with_large_stack(linker_option_prefix)
    }

    fn smoke_test_program(&self) -> Option<&'static str> {
        Some("#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }\n")
    }

    fn locate(&self, tool_on_path: &Path, _command: &[String]) -> Result<Installation> {
        compiler::locate(tool_on_path)
    }

    /// Returns "cpp" if the text is really C++, which students sometimes save in a `.c` file.
    fn true_language(&self, text: &str) -> Option<&'static str> {
        let syntax = Syntax::parse(tree_sitter_cpp::LANGUAGE, text);
        let is_cpp = syntax.nodes().any(|node| occurs_only_in_cpp(&syntax, node));
        is_cpp.then_some("cpp")
    }

    /// Says how a file's encoding and line ends are changed before the file is compiled.
    fn recoding(&self, _text: &str) -> Recoding {
        header::RECODING
    }

    /// Says which nodes of the syntax tree are functions, loops and so on.
    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&C_DIALECT)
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
        checks::for_c()
    }

    fn output_tracer(&self) -> Option<OutputTracer> {
        Some(super::tracing::for_c())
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

/// Whether a node is something that C does not have.
fn occurs_only_in_cpp(syntax: &Syntax, node: Node) -> bool {
    match node.kind() {
        // Only C++ has headers without an extension, such as `<iostream>`.
        "system_lib_string" => !syntax.text(node).contains('.'),
        "using_declaration" => true,
        "namespace_identifier" => syntax.text(node) == "std",
        _ => false,
    }
}
