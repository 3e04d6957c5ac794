//! Finds the line and column of an error in a settings file.
//!
//! The teacher describes the form of an input in the settings `arguments` and `input`, which may
//! stand in different files. The parser sees only their texts, joined by a line end, so its errors
//! count bytes from the start of that joined text.

use anyhow::anyhow;

use super::parser::{self, DescriptionError};
use super::tree::Description;
use crate::problem::Flaw;
use crate::text;

/// Matches a key at the start of a line, as in `input =` or `"input" =`.
const KEY: &str = r#"(?m)^\s*["']?(?<key>\w+)["']?\s*="#;

/// The settings that make up a description. At least one of them is given.
#[derive(Clone, Debug)]
pub struct DescriptionSource {
    pub arguments: Option<DescriptionFile>,
    pub input: Option<DescriptionFile>,
}

/// One setting that holds a description, and the file in which it stands.
#[derive(Clone, Debug)]
pub struct DescriptionFile {
    /// The file's name, as messages show it.
    pub name: String,
    /// The whole text of the file.
    pub text: String,
    pub key: &'static str,
    /// The value of the key, with `\n` for its line ends.
    pub description: String,
}

impl DescriptionSource {
    pub(super) fn arguments_text(&self) -> Option<&str> {
        Some(&self.arguments.as_ref()?.description)
    }

    pub(super) fn input_text(&self) -> Option<&str> {
        Some(&self.input.as_ref()?.description)
    }

    pub(super) fn parse(&self) -> anyhow::Result<Description> {
        parser::parse(self.arguments_text(), self.input_text()).map_err(|error| self.locate(&error))
    }

    /// Turns an error at a byte of the joined text into an error at a line and column of a file.
    pub(super) fn locate(&self, error: &DescriptionError) -> anyhow::Error {
        let mut offset = error.offset;
        for file in self.arguments.iter().chain(&self.input) {
            if offset <= file.description.len() {
                return file.error_at(offset, &error.message);
            }
            offset -= file.description.len() + "\n".len();
        }
        anyhow!("{}", error.message)
    }
}

impl DescriptionFile {
    fn error_at(&self, offset: usize, message: &str) -> anyhow::Error {
        let file_text = self.text.replace("\r\n", "\n");
        let Some(description_start) = self.find_description(&file_text) else {
            // The description is not in the file word for word, as when the file writes a line
            // break as `\n`. The line and column are then counted from the description's start.
            let flaw = flaw_at(&self.description, offset, message);
            return anyhow!(flaw.describe_in_file(format!("{}: `{}`", self.name, self.key)));
        };

        let flaw = flaw_at(&file_text, description_start + offset, message);
        anyhow!(flaw.describe_in_file(&self.name))
    }

    /// The byte of the file at which the description starts. The search begins after the key, since
    /// the same text might also occur earlier in the file.
    fn find_description(&self, file_text: &str) -> Option<usize> {
        let key_pattern = text::regex(KEY);
        let mut keys = key_pattern.captures_iter(file_text);
        let search_start = match keys.find(|found| &found["key"] == self.key) {
            Some(found) => found.get_match().end(),
            None => 0,
        };
        let distance = file_text[search_start..].find(&self.description)?;
        Some(search_start + distance)
    }
}

/// Makes a flaw, which is an error that knows its line and column and shows that line. A flaw can
/// also show an earlier line for context, which is not wanted here.
fn flaw_at(text: &str, offset: usize, message: &str) -> Flaw {
    let earlier_line_to_quote = None;
    Flaw::at_offset(text.as_bytes(), offset, earlier_line_to_quote, message)
}
