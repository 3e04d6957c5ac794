//! Says what a shell command is for, by its words alone.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// With any of these, a command needs a shell.
const SHELL_SIGNS: [char; 13] = [
    '|', '&', ';', '<', '>', '$', '`', '*', '?', '(', '~', '#', '\n',
];
const COMPILERS: [&str; 8] = [
    "cc", "gcc", "c++", "g++", "clang", "clang++", "javac", "rustc",
];

/// A command that needs no shell.
pub struct PlainCommand {
    /// The words that start the program, such as `python3 main.py`.
    pub program: Vec<String>,
    pub arguments: Vec<String>,
}

impl PlainCommand {
    /// Returns `None` unless it is clear where the program ends and its arguments begin.
    pub fn parse(command: &str) -> Option<Self> {
        let mut program = plain_words(command)?;
        let words: Vec<&str> = program.iter().map(String::as_str).collect();
        let program_length = match words[..] {
            [path, ..] if path.starts_with("./") => 1,
            ["python" | "python3" | "java", file, ..] if !file.starts_with('-') => 2,
            _ => return None,
        };
        let arguments = program.split_off(program_length);
        Some(Self { program, arguments })
    }
}

/// The words of a command, unless it needs a shell.
pub fn plain_words(command: &str) -> Option<Vec<String>> {
    let sets_variable = first_word(command).contains('=');
    if sets_variable || command.contains(SHELL_SIGNS) {
        return None;
    }
    shlex::split(command)
}

fn first_word(command: &str) -> &str {
    command.split_whitespace().next().unwrap_or_default()
}

/// Whether the command is one call of a compiler, and nothing more.
pub fn only_compiles(command: &str) -> bool {
    COMPILERS.contains(&first_word(command)) && !command.contains(['|', '&', ';', '\n'])
}

pub fn names_build_tool(command: &str) -> bool {
    command
        .split([' ', ';', '&', '(', '\n'])
        .any(|word| word == "make" || COMPILERS.contains(&word))
}

pub fn only_builds(command: &str) -> bool {
    only_compiles(command) || matches!(command, "make" | "make all" | "make build")
}

pub fn installs_software(command: &str) -> bool {
    static INSTALLER: LazyLock<Regex> = LazyLock::new(|| {
        text::regex(r"^sudo\b|\b(apt|apt-get|pip3?|npm|yarn|gem|conda) +(install|update|ci)\b")
    });
    INSTALLER.is_match(command)
}

pub fn runs_unit_tests(command: &str) -> bool {
    static TEST_TOOL: LazyLock<Regex> = LazyLock::new(|| {
        text::regex(
            r"(?i)\b(pytest|unittest|junit|mvnw?|gradlew?|npm|jest|(cargo|dotnet|go) test)\b",
        )
    });
    TEST_TOOL.is_match(command)
}

/// Splits `gcc a.c && ./a.out` into its build and the rest. The build is empty if there is none.
pub fn split_off_build(command: &str) -> (&str, &str) {
    for separator in ["&&", ";", "\n"] {
        if let Some((build, rest)) = command.split_once(separator)
            && only_builds(build.trim())
        {
            return (build.trim(), rest.trim());
        }
    }
    ("", command)
}

/// Joins two commands, of which either may be empty.
pub fn in_sequence(first: &str, second: &str) -> String {
    if first.is_empty() || second.is_empty() {
        format!("{first}{second}")
    } else {
        format!("{first} && {second}")
    }
}
