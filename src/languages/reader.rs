//! What a language needs in order to make a `Reading` of a program: the question that it is asked,
//! and a way to run its tools.
//!
//! The *scratch copy* is the temporary folder that holds the program's files. A *compilation* is
//! one command by which the program's build started a compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use super::reading::Reading;
use crate::{files, text};

const MAX_QUOTED_LENGTH: usize = 200;

/// One language's way to read a program.
pub struct Reader {
    /// The usual names of the language's compilers. There are none if it needs no compiler.
    pub compilers: &'static [&'static str],
    pub read: fn(&mut dyn Tools, &Question, &[Compilation]) -> Result<Reading>,
}

/// Everything besides the program that decides its reading.
#[derive(Serialize)]
pub struct Question {
    /// The student's main file.
    pub main: String,
    pub files: BTreeMap<String, Author>,
    pub has_driver: bool,
    /// Whether the driver runs unit tests, which are compiled apart from the student's code.
    pub runs_unit_tests: bool,
    /// The names that the teacher's driver or cases mention, and so may call.
    pub called_names: BTreeSet<String>,
    /// The names and constructs that the rules are about. A reader may leave out all others.
    pub names: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Author {
    Teacher,
    Student,
    /// The file is the student's, and other problems of the assignment use it too.
    Shared,
}

#[derive(Clone)]
pub struct Compilation {
    /// The absolute path of the folder in which the compiler ran.
    pub folder: PathBuf,
    pub compiler: String,
    pub arguments: Vec<String>,
}

/// Runs commands, confined, in a scratch copy that is thrown away afterwards.
pub trait Tools {
    /// The absolute path of the scratch copy.
    fn root(&self) -> &Path;

    /// The command that runs the program.
    fn run_command(&self) -> &[String];

    /// Runs a command in `folder`. It is an error if the command is cut short.
    fn run(&self, folder: &Path, command: &[String], input: &[u8]) -> Result<ToolOutput>;

    /// Builds a program of ours, and returns the path of what was built, which commands may read.
    fn build_helper(&mut self, language: &str, file_name: &str, source: &str) -> Result<PathBuf>;

    /// A student's build may have turned any file into a link, so even this runs confined.
    fn read_file(&self, name: &str) -> Result<String> {
        let command = ["cat".to_owned(), format!("./{name}")];
        self.run(self.root(), &command, b"")?.into_text()
    }

    fn write_file(&self, name: &str, text: &str) -> Result<()> {
        let command = ["sh", "-c", r#"cat > "./$0""#, name].map(str::to_owned);
        let output = self.run(self.root(), &command, text.as_bytes())?;
        output.into_text().map(drop)
    }
}

pub struct ToolOutput {
    pub has_succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl ToolOutput {
    /// What the tool printed. If it failed, the error quotes its complaint.
    pub fn into_text(self) -> Result<String> {
        if self.has_succeeded {
            return Ok(self.stdout);
        }
        let mut lines = self.stderr.lines();
        let first_error = lines.clone().find(|line| line.contains("error"));
        let complaint = first_error.or(lines.next_back()).unwrap_or_default();
        bail!(
            "a tool failed with `{}`",
            text::one_line(complaint, MAX_QUOTED_LENGTH)
        )
    }
}

impl Reader {
    /// Whether a command such as `gcc`, `gcc-12` or `/usr/bin/x86_64-linux-gnu-gcc` is a compiler
    /// of this language.
    pub fn has_compiler(&self, command: &str) -> bool {
        let is_version = |part: &&str| part.starts_with(|first: char| first.is_ascii_digit());
        let mut parts_from_the_end = text::base_name(command).rsplit('-');
        parts_from_the_end
            .find(|part| !is_version(part))
            .is_some_and(|name| self.compilers.contains(&name))
    }
}

impl Question {
    /// A file that the program's build made is the student's.
    pub fn author_of(&self, file: &str) -> Author {
        self.files.get(file).copied().unwrap_or(Author::Student)
    }
}

impl Compilation {
    /// The name in the scratch copy of a path that the compiler printed, if the file is in there.
    pub fn file_at(&self, path: &str, root: &Path) -> Option<String> {
        // A compiler has names such as `<built-in>` for what is in no file.
        if text::base_name(path).starts_with('<') {
            return None;
        }
        let mut full_path = PathBuf::new();
        for component in self.folder.join(path).components() {
            if component == Component::ParentDir {
                full_path.pop();
            } else {
                full_path.push(component);
            }
        }
        let full_text = full_path.to_string_lossy();
        let (_, name) = full_text.split_once(&mark_of(root))?;
        Some(name.to_owned())
    }

    /// The command that starts the same compiler with these options, and then with further ones.
    pub fn command(&self, options: &[String], further_options: &[&str]) -> Vec<String> {
        let mut command = vec![self.compiler.clone()];
        command.extend_from_slice(options);
        command.extend(further_options.iter().map(|&option| option.to_owned()));
        command
    }
}

/// The part that every path into a scratch copy has: its own name, and that of the folder above it.
/// The start of such a path may differ, since the sandbox shows the copy in another place too.
pub fn mark_of(root: &Path) -> String {
    let parent_name = files::name_of(files::folder_of(root));
    format!("/{parent_name}/{}/", files::name_of(root))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compiler_is_known_with_any_target_and_version() {
        let reader = Reader {
            compilers: &["gcc", "clang"],
            read: |_, _, _| Ok(Reading::default()),
        };
        for command in ["gcc", "/usr/bin/gcc-12", "x86_64-linux-gnu-gcc-4.9"] {
            assert!(reader.has_compiler(command), "{command}");
        }
        for command in ["gcc-ar-12", "clang-format", "make", "12"] {
            assert!(!reader.has_compiler(command), "{command}");
        }
    }
}
