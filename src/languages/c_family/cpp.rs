//! C++.

use std::path::Path;

use anyhow::Result;

use super::c::C;
use super::shared::{self, Header};
use crate::languages::checks::Checks;
use crate::languages::obstacle::Obstacle;
use crate::languages::signs::Signs;
use crate::languages::support::{
    Attempt, Commands, Concession, Installation, Outline, Plan, Recoding, Source, Support, ask,
};
use crate::languages::syntax::Syntax;
use crate::languages::usage::Dialect;

/// Jutge.org's flags, under which a warning is an error.
const P1_BUILD: &str = "g++ -D_JUDGE_ -DNDEBUG -O2 -Wall -Wextra -Werror -Wno-sign-compare -Wshadow {sources} -o {binary}";

pub struct Cpp;

impl Support for Cpp {
    fn name(&self) -> &'static str {
        "cpp"
    }

    fn defaults(&self) -> Commands {
        Commands::new(
            "cpp cc cxx c++",
            "g++ -O2 -std={standard} -pthread {sources} -o {binary}",
            "{binary}",
        )
        .with_large_stack("")
    }

    fn known_program(&self) -> Option<&'static str> {
        Some("#include <cstdio>\nint main() { std::puts(\"ok\"); }\n")
    }

    fn preset(&self, name: &str) -> Option<&'static str> {
        name.eq_ignore_ascii_case("P1++").then_some(P1_BUILD)
    }

    fn locate(&self, found: &Path, command: &[String]) -> Result<Installation> {
        let mut installation = shared::locate(found)?;
        if command.iter().any(|word| word.contains("{standard}")) {
            installation
                .placeholders
                .push(("{standard}", newest_standard(found)));
        }
        Ok(installation)
    }

    fn recoding(&self, text: &str) -> Recoding {
        Header.recoding(text)
    }

    fn outline(&self, text: &str) -> Outline {
        Header.outline(text)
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
        Some(&shared::CPP_DIALECT)
    }

    fn signs(&self) -> Option<&'static Signs> {
        Some(&super::signs::SIGNS)
    }

    fn checks(&self) -> Checks {
        super::checks::for_cpp()
    }

    fn beside_driver(&self, text: &str, _: &str) -> Option<String> {
        shared::without_main(&Syntax::parse(tree_sitter_cpp::LANGUAGE, text))
    }

    fn plan(
        &self,
        main: &Source,
        files: &[&Source],
        commands: &Commands,
    ) -> Result<Plan, Obstacle> {
        let mut plan = shared::plan(main, files, |file| file.is_in(self) || file.is_in(&C));
        let first = plan.attempts[0].clone();
        // With folders of its own to search, a student's file could stand where a library's does.
        if first.sources.len() == 1 && first.flags.is_empty() {
            plan.leading_includes = leading_includes(&main.text);
        }
        // `g++` takes a `.c` file for C++, which suits all but a helper that is declared `extern "C"`.
        let (in_c, in_cpp): (Vec<String>, Vec<String>) = first
            .sources
            .iter()
            .cloned()
            .partition(|name| name.ends_with(".c"));
        let mut more = Vec::new();
        if !in_c.is_empty() {
            let as_c = ["-xc".to_owned()]
                .into_iter()
                .chain(in_c.iter().map(|name| format!("./{name}")));
            more.push(Attempt {
                sources: in_cpp,
                flags: first.flags.iter().cloned().chain(as_c).collect(),
                concession: None,
            });
        }
        // A newer standard refuses some of what the student's plain `g++` built.
        if commands
            .build
            .iter()
            .rfind(|word| word.starts_with("-std="))
            .is_some_and(|word| word.contains("{standard}"))
        {
            more.push(Attempt {
                concession: Some(Concession::DefaultStandard),
                ..first
            });
        }
        plan.attempts.splice(1..1, more);
        Ok(plan)
    }
}

fn newest_standard(compiler: &Path) -> String {
    let is_known = |name: &&str| {
        ask(
            compiler,
            &[&format!("-std={name}"), "-E", "-x", "c++", "/dev/null"],
        )
        .is_ok()
    };
    ["gnu++20", "gnu++2a", "gnu++17", "gnu++14"]
        .into_iter()
        .find(is_known)
        .unwrap_or("gnu++11")
        .to_owned()
}

/// The `#include <...>` lines that come before anything else, in order.
fn leading_includes(text: &str) -> Vec<String> {
    let syntax = Syntax::parse(tree_sitter_cpp::LANGUAGE, text);
    let mut headers = Vec::new();
    for node in syntax.top_level() {
        // A backslash or a trigraph could continue a comment over the next line.
        if node.has_error() || syntax.text(node).contains('\\') || syntax.text(node).contains("??")
        {
            break;
        }
        let header = syntax
            .field(node, "path")
            .strip_prefix('<')
            .and_then(|rest| rest.strip_suffix('>'));
        match (node.kind(), header) {
            ("comment", _) => {}
            ("preproc_include", Some(header)) => headers.push(header.to_owned()),
            _ => break,
        }
    }
    headers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leading_includes_stop_at_anything_that_could_change_a_header() {
        let headers = |source| leading_includes(source).join(" ");
        assert_eq!(
            headers("/* a **/\n// b\n#include<iostream> // c\r\n\n#include <map>\nint x;"),
            "iostream map"
        );
        assert_eq!(
            headers("#include <iostream>\n#define int long\n#include <map>\n"),
            "iostream"
        );
        assert_eq!(headers("// a \\\n#include <iostream>\n"), "");
        assert_eq!(
            headers("/*\n#include <map>\n*/ int x; /* */\n#include <set>\n"),
            ""
        );
    }
}
