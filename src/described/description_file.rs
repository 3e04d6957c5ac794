//! Finds the line and column of an error in a settings file.
//!
//! The teacher describes the form of an input in the setting `input`. The parser sees only the text
//! of that setting, so its errors count bytes from the start of that text.

use anyhow::anyhow;

use super::parser::DescriptionError;
use crate::problem::Flaw;
use crate::text;

/// Matches the key that holds the description, as in `input =` or `"input" =`.
const INPUT_KEY: &str = r#"(?m)^\s*["']?input["']?\s*="#;

/// The settings file that holds a description.
#[derive(Clone)]
pub struct DescriptionFile {
    /// The file's name, as messages show it.
    pub name: String,
    /// The whole text of the file.
    pub text: String,
}

impl DescriptionFile {
    /// Turns an error at a byte of the description into an error at a line and column of the file.
    pub(super) fn locate(&self, description: &str, error: DescriptionError) -> anyhow::Error {
        let file_text = self.text.replace("\r\n", "\n");
        let Some(description_start) = find_description(description, &file_text) else {
            // The description is not in the file word for word, as when the file writes a line
            // break as `\n`. The line and column are then counted from the description's start.
            let flaw = flaw_at(description, error.offset, error.message);
            return anyhow!(flaw.describe_in_file(format!("{}: `input`", self.name)));
        };

        let flaw = flaw_at(&file_text, description_start + error.offset, error.message);
        anyhow!(flaw.describe_in_file(&self.name))
    }
}

/// The byte of the file at which the description starts. The search begins after `input =`, since
/// the same text might also occur earlier in the file.
fn find_description(description: &str, file_text: &str) -> Option<usize> {
    let search_start = match text::regex(INPUT_KEY).find(file_text) {
        Some(key) => key.end(),
        None => 0,
    };
    let distance = file_text[search_start..].find(description)?;
    Some(search_start + distance)
}

/// Makes a flaw, which is an error that knows its line and column and shows that line. A flaw can
/// also show an earlier line for context, which is not wanted here.
fn flaw_at(text: &str, offset: usize, message: String) -> Flaw {
    let earlier_line_to_quote = None;
    Flaw::at_offset(text.as_bytes(), offset, earlier_line_to_quote, message)
}
