//! C.

use std::path::Path;

use anyhow::Result;

use super::shared::{self, Header};
use crate::languages::checks::Checks;
use crate::languages::obstacle::Obstacle;
use crate::languages::signs::Signs;
use crate::languages::support::{Commands, Installation, Outline, Plan, Recoding, Source, Support};
use crate::languages::syntax::Syntax;
use crate::languages::usage::Dialect;

pub struct C;

impl Support for C {
    fn name(&self) -> &'static str {
        "c"
    }

    fn defaults(&self) -> Commands {
        Commands::new(
            "c",
            "cc -O2 -std=gnu17 -pthread {sources} -o {binary} -lm",
            "{binary}",
        )
        .with_large_stack("")
    }

    fn known_program(&self) -> Option<&'static str> {
        Some("#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }\n")
    }

    fn locate(&self, found: &Path, _: &[String]) -> Result<Installation> {
        shared::locate(found)
    }

    fn really_in(&self, text: &str) -> Option<&'static str> {
        let syntax = Syntax::parse(tree_sitter_cpp::LANGUAGE, text);
        let is_cpp = syntax.nodes().any(|node| match node.kind() {
            "system_lib_string" => !syntax.text(node).contains('.'),
            "using_declaration" => true,
            "namespace_identifier" => syntax.text(node) == "std",
            _ => false,
        });
        is_cpp.then_some("cpp")
    }

    fn recoding(&self, text: &str) -> Recoding {
        Header.recoding(text)
    }

    fn outline(&self, text: &str) -> Outline {
        shared::outline(&Syntax::parse(tree_sitter_c::LANGUAGE, text), false)
    }

    fn is_course_library(&self, import: &str) -> bool {
        Header.is_course_library(import)
    }

    fn says_missing(&self, import: &str, message: &str) -> bool {
        Header.says_missing(import, message)
    }

    fn joining_line(&self, name: &str) -> Option<String> {
        Some(shared::joining_line(name))
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&shared::C_DIALECT)
    }

    fn signs(&self) -> Option<&'static Signs> {
        Some(&super::signs::SIGNS)
    }

    fn checks(&self) -> Checks {
        super::checks::for_c()
    }

    fn beside_driver(&self, text: &str, _: &str) -> Option<String> {
        shared::without_main(&Syntax::parse(tree_sitter_c::LANGUAGE, text))
    }

    fn plan(&self, main: &Source, files: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        Ok(shared::plan(main, files, |file| file.is_in(self)))
    }
}
