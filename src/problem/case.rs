//! One test case: how a program is started, and what the program must then do.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::{files, text};

/// Words in a case's name that let students see the case.
const PUBLIC_WORDS: [&str; 2] = ["sample", "public"];
/// Words in a case's name that hide the case from students.
const HIDDEN_WORDS: [&str; 3] = ["secret", "hidden", "private"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// The name includes the folders that hold the case, as in `secret/large-1`.
    pub name: String,
    pub input: Invocation,
    pub expected: Expected,
    pub caption: Caption,
}

/// What students are told about a case. It has no bearing on a verdict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    /// What the case tests. This and the hint are shown even if the case is hidden.
    pub title: String,
    pub hint: String,
    /// Whether students may see the case. With `None`, the case's name decides.
    pub is_public: Option<bool>,
}

/// Everything that a program is given for one run.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Invocation {
    #[serde(with = "serde_bytes")]
    pub stdin: Vec<u8>,
    pub arguments: Vec<String>,
    /// Files that are put in the program's folder before it starts.
    pub files: Vec<NamedBytes>,
    /// Folders that are made there too, so that the program can write into them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub empty_folders: Vec<String>,
}

/// Everything that a correct program produces in one run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expected {
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    /// The exit code, if this case needs a different code from the rest of the problem.
    #[serde(rename = "exit")]
    pub exit_code: Option<u8>,
    /// Files that the program must write.
    pub files: Vec<NamedBytes>,
    /// What the program must print on standard error, or `None` if that is not compared.
    #[serde(with = "serde_bytes")]
    pub stderr: Option<Vec<u8>>,
    /// Whether the program may print anything on standard output. `stdout` is then empty.
    pub ignores_stdout: bool,
}

/// A file held in memory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NamedBytes {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Invocation, expected: Expected) -> Self {
        Self {
            name: name.into(),
            input,
            expected,
            caption: Caption::default(),
        }
    }

    /// Whether students may see this case.
    pub fn is_public(&self) -> bool {
        self.caption
            .is_public
            .unwrap_or_else(|| is_public(&self.name))
    }

    /// A hash of the input and the expected result.
    ///
    /// Stored results contain this hash, so the way in which it is computed must never change.
    pub fn hash(&self) -> String {
        let streams_hash = files::hash([&self.input.stdin, &self.expected.stdout]);
        if self.input.is_stdin_only() && self.expected.is_stdout_only() {
            return streams_hash;
        }

        // Stored hashes depend on this exact spelling of the exit code.
        let exit_code = match self.expected.exit_code {
            Some(code) => format!("Some({code})"),
            None => "None".to_owned(),
        };
        let files_hash = files::hash(names_and_contents(&self.expected.files));
        let mut parts = vec![streams_hash, self.input.hash(), exit_code, files_hash];
        if let Some(stderr) = &self.expected.stderr {
            parts.push(files::hash([stderr]));
        }
        if self.expected.ignores_stdout {
            parts.push("any output".to_owned());
        }
        files::hash(parts)
    }
}

/// Whether students may see the case with this name.
///
/// A case is public if its name, or the name of a folder that holds it, starts with a public word,
/// and no part of the name hides it. So `samples/1` is public, and `secret/sample-1` is not.
pub fn is_public(case_name: &str) -> bool {
    let mut has_public_part = false;
    for part in case_name.to_lowercase().split('/') {
        // After a public part, a part hides the case if it starts with a hidden word, as in
        // `public/hidden-2`. Before any public part, it must be exactly a hidden word. That keeps
        // `secret-santa/sample-1` public, where `secret-santa` is only the problem's name.
        let hides_case = if has_public_part {
            starts_with_any(part, &HIDDEN_WORDS)
        } else {
            HIDDEN_WORDS.contains(&part)
        };
        if hides_case {
            return false;
        }
        if starts_with_any(part, &PUBLIC_WORDS) {
            has_public_part = true;
        }
    }
    has_public_part
}

/// The same rule for a unit test, whose file, class and name may each start with `test`.
pub fn is_public_test(case_name: &str) -> bool {
    let lowercase_name = case_name.to_lowercase();
    let parts = lowercase_name.split('/').map(|part| {
        part.strip_prefix("test")
            .map_or(part, |rest| rest.trim_start_matches('_'))
    });
    is_public(&Vec::from_iter(parts).join("/"))
}

/// Whether a part of a path is a word such as `hidden`.
pub fn has_hidden_part(path: &Path) -> bool {
    let is_hidden_word = |part: &OsStr| {
        HIDDEN_WORDS
            .iter()
            .any(|word| part.eq_ignore_ascii_case(word))
    };
    path.iter().any(is_hidden_word)
}

fn starts_with_any(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.starts_with(word))
}

impl Invocation {
    /// Whether the program gets only standard input, with no arguments or files.
    pub fn is_stdin_only(&self) -> bool {
        self.arguments.is_empty() && self.files.is_empty() && self.empty_folders.is_empty()
    }

    /// The arguments as a file such as `1.args` holds them: one line, quoted as in a shell.
    pub fn arguments_line(&self) -> Result<String> {
        Ok(shlex::try_join(self.arguments.iter().map(String::as_str))? + "\n")
    }

    /// All that the program gets on its stdin and its command line, as one text.
    pub fn stdin_and_arguments(&self) -> Vec<u8> {
        [
            &self.stdin,
            b" ".as_slice(),
            self.arguments.join(" ").as_bytes(),
        ]
        .concat()
    }

    /// The total size in bytes.
    pub fn size(&self) -> usize {
        let arguments_size: usize = self.arguments.iter().map(String::len).sum();
        self.stdin.len() + arguments_size + total_size(&self.files)
    }

    pub fn hash(&self) -> String {
        // The count marks where the arguments end and the files begin.
        let argument_count = self.arguments.len().to_le_bytes();

        let mut parts: Vec<&[u8]> = vec![&self.stdin, &argument_count];
        parts.extend(self.arguments.iter().map(String::as_bytes));
        parts.extend(names_and_contents(&self.files));
        // No file has an empty name, so an empty part marks a folder.
        for name in &self.empty_folders {
            parts.extend([b"", name.as_bytes()]);
        }
        files::hash(parts)
    }
}

impl From<Vec<u8>> for Invocation {
    fn from(stdin: Vec<u8>) -> Self {
        Self {
            stdin,
            ..Self::default()
        }
    }
}

impl Expected {
    /// Whether only standard output is expected, with no special exit code, error or files.
    pub fn is_stdout_only(&self) -> bool {
        self.exit_code.is_none()
            && self.files.is_empty()
            && self.stderr.is_none()
            && !self.ignores_stdout
    }

    /// The total size in bytes.
    pub fn size(&self) -> usize {
        let stderr_size = self.stderr.as_ref().map_or(0, Vec::len);
        self.stdout.len() + stderr_size + total_size(&self.files)
    }
}

impl From<Vec<u8>> for Expected {
    fn from(stdout: Vec<u8>) -> Self {
        Self {
            stdout,
            ..Self::default()
        }
    }
}

impl NamedBytes {
    /// Makes a file, normalising the encoding and line endings of text. Binary data is unchanged.
    pub fn with_normalised_text(name: String, bytes: Vec<u8>) -> Self {
        // The test for text comes after decoding, since UTF-16 text is full of zero bytes.
        let is_text = text::is_text(&text::to_utf8(bytes.clone()));
        let bytes = if is_text {
            text::normalise(bytes)
        } else {
            bytes
        };
        Self { name, bytes }
    }
}

fn total_size(files: &[NamedBytes]) -> usize {
    files.iter().map(|file| file.bytes.len()).sum()
}

/// Each file's name followed by its content, for hashing.
fn names_and_contents(files: &[NamedBytes]) -> impl Iterator<Item = &[u8]> {
    files
        .iter()
        .flat_map(|file| [file.name.as_bytes(), &file.bytes])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_word_in_any_part_of_the_name_shows_a_case() {
        assert!(is_public("sample-1"));
        assert!(is_public("Public/1"));
        assert!(is_public("ex1/samples/2"));
    }

    #[test]
    fn a_case_is_hidden_by_default() {
        assert!(!is_public("1"));
    }

    #[test]
    fn a_hidden_word_beats_a_public_word() {
        assert!(!is_public("secret/sample-1"));
        assert!(!is_public("public/secret/1"));
        assert!(!is_public("public/Hidden-2"));
        assert!(!is_public("private/public/1"));
    }

    #[test]
    fn a_problem_name_that_starts_with_a_hidden_word_hides_nothing() {
        assert!(is_public("secret-santa/sample-1"));
    }
}
