//! Points an error in a description of an input at its line and column in the settings file.

use anyhow::anyhow;

use super::parser::DescriptionError;
use crate::problem::Flaw;
use crate::text;

/// Matches the key that holds the description, as in `input =` or `"input" =`.
const INPUT_KEY: &str = r#"(?m)^\s*["']?input["']?\s*="#;

/// The settings file that holds a description.
pub struct DescriptionFile {
    /// The file's name, as messages show it.
    pub name: String,
    /// The whole text of the file.
    pub text: String,
}

impl DescriptionFile {
    /// Turns an error at a byte of the description into an error at a line and column of the file.
    pub(super) fn locate(&self, description: &str, error: DescriptionError) -> anyhow::Error {
        let document = self.text.replace("\r\n", "\n");
        let input_key = text::regex(INPUT_KEY).find(&document);
        let key_end = input_key.map_or(0, |key| key.end());

        let Some(distance_from_key) = document[key_end..].find(description) else {
            // A string with escapes is spelt differently in the file, so count within the string.
            let flaw = Flaw::at_offset(description.as_bytes(), error.offset, None, error.message);
            return anyhow!(flaw.describe_in_file(format!("{}: `input`", self.name)));
        };

        let offset_in_file = key_end + distance_from_key + error.offset;
        let flaw = Flaw::at_offset(document.as_bytes(), offset_in_file, None, error.message);
        anyhow!(flaw.describe_in_file(&self.name))
    }
}
