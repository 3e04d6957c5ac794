//! One case: how a program is started, and what it must do.

use serde::{Deserialize, Serialize};

use crate::files;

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
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NamedBytes {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl From<Vec<u8>> for Invocation {
    fn from(stdin: Vec<u8>) -> Self {
        Self { stdin, ..Self::default() }
    }
}

impl From<Vec<u8>> for Expected {
    fn from(stdout: Vec<u8>) -> Self {
        Self { stdout }
    }
}

impl Invocation {
    /// In bytes.
    pub fn size(&self) -> usize {
        let arguments: usize = self.arguments.iter().map(String::len).sum();
        self.stdin.len() + arguments + self.files.iter().map(|file| file.bytes.len()).sum::<usize>()
    }

    pub fn hash(&self) -> String {
        let mut parts = vec![&self.stdin[..]];
        let count = self.arguments.len().to_le_bytes();
        parts.push(&count);
        parts.extend(self.arguments.iter().map(String::as_bytes));
        parts.extend(self.files.iter().flat_map(|file| [file.name.as_bytes(), &file.bytes]));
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
        if self.input.arguments.is_empty() && self.input.files.is_empty() {
            return plain;
        }
        files::hash([plain, self.input.hash()])
    }
}

/// What a package files under `secret` is hidden, whatever it is called.
pub fn is_public(case_name: &str) -> bool {
    let name = case_name.to_lowercase();
    let mut parts = name.split('/').take_while(|part| *part != "secret");
    parts.any(|part| part.starts_with("sample") || part.starts_with("public"))
}
