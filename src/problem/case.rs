//! One case: how a program is started, and what it must do.

use serde::{Deserialize, Serialize};

use crate::{files, text};

const PUBLIC_WORDS: [&str; 2] = ["sample", "public"];
const HIDDEN_WORDS: [&str; 3] = ["secret", "hidden", "private"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub input: Invocation,
    pub expected: Expected,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Invocation {
    #[serde(with = "serde_bytes")]
    pub stdin: Vec<u8>,
    pub arguments: Vec<String>,
    /// They are put in the program's folder.
    pub files: Vec<NamedBytes>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expected {
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    /// Where it is not the problem's usual one.
    pub exit: Option<u8>,
    /// Those that the program writes.
    pub files: Vec<NamedBytes>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NamedBytes {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl From<Vec<u8>> for Invocation {
    fn from(stdin: Vec<u8>) -> Self {
        Self {
            stdin,
            ..Self::default()
        }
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

impl Expected {
    /// Whether it is standard output and no more.
    pub fn is_plain(&self) -> bool {
        self.exit.is_none() && self.files.is_empty()
    }

    pub fn size(&self) -> usize {
        self.stdout.len()
            + self
                .files
                .iter()
                .map(|file| file.bytes.len())
                .sum::<usize>()
    }
}

impl NamedBytes {
    /// Text gets its clean form, and any other file stays as it is.
    pub fn cleaned(name: String, bytes: Vec<u8>) -> Self {
        let is_binary = !text::is_text(&text::to_utf8(bytes.clone()));
        Self {
            name,
            bytes: if is_binary { bytes } else { text::clean(bytes) },
        }
    }
}

impl Invocation {
    /// Whether it is standard input and no more.
    pub fn is_plain(&self) -> bool {
        self.arguments.is_empty() && self.files.is_empty()
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        let arguments: usize = self.arguments.iter().map(String::len).sum();
        self.stdin.len()
            + arguments
            + self
                .files
                .iter()
                .map(|file| file.bytes.len())
                .sum::<usize>()
    }

    pub fn hash(&self) -> String {
        let mut parts = vec![&self.stdin[..]];
        let count = self.arguments.len().to_le_bytes();
        parts.push(&count);
        parts.extend(self.arguments.iter().map(String::as_bytes));
        parts.extend(
            self.files
                .iter()
                .flat_map(|file| [file.name.as_bytes(), &file.bytes]),
        );
        files::hash(parts)
    }
}

impl Case {
    pub fn is_public(&self) -> bool {
        is_public(&self.name)
    }

    /// Stored results hold this, so for a plain input and answer it must stay as it is.
    pub fn hash(&self) -> String {
        let plain = files::hash([&self.input.stdin, &self.expected.stdout]);
        if self.input.is_plain() && self.expected.is_plain() {
            return plain;
        }
        let exit = self
            .expected
            .exit
            .map_or("None".to_owned(), |code| format!("Some({code})"));
        let written = self
            .expected
            .files
            .iter()
            .flat_map(|file| [file.name.as_bytes(), &file.bytes]);
        files::hash([plain, self.input.hash(), exit, files::hash(written)])
    }
}
/// A case is public if its name or a folder's says so, and none of them says the opposite.
pub fn is_public(case_name: &str) -> bool {
    let starts_as = |part: &str, words: &[&str]| words.iter().any(|word| part.starts_with(word));
    let mut is_public = false;
    for part in case_name.to_lowercase().split('/') {
        // Above the public part, a folder such as `secret-santa` may be the problem's name.
        if HIDDEN_WORDS.contains(&part) || (is_public && starts_as(part, &HIDDEN_WORDS)) {
            return false;
        }
        is_public |= starts_as(part, &PUBLIC_WORDS);
    }
    is_public
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_that_hides_a_case_beats_one_that_shows_it() {
        for name in [
            "sample-1",
            "Public/1",
            "ex1/samples/2",
            "secret-santa/sample-1",
        ] {
            assert!(is_public(name), "{name}");
        }
        for name in [
            "1",
            "secret/sample-1",
            "public/secret/1",
            "public/Hidden-2",
            "private/public/1",
        ] {
            assert!(!is_public(name), "{name}");
        }
    }
}
