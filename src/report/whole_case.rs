//! Shows what one program did on one case, with nothing cut for size. `fleetgrade diff --case`
//! prints this, as text or as JSON.

use serde::Serialize;

use super::failure::failure_text;
use super::phrases::short_file_name;
use super::style::{self, heading, indented};
use crate::problem::{Case, NamedBytes};
use crate::results::Failure;
use crate::text;
use crate::verdict::Verdict;

const JSON_FORMAT_VERSION: u32 = 1;
const MAX_CASE_NAME_CHARS: usize = 80;

/// A title, and the text that stands under it.
type Section = (String, String);

#[derive(Clone, Serialize)]
pub struct WholeCase {
    /// The version of the JSON format.
    format: u32,
    /// The name of the case.
    case: String,
    pub verdict: Verdict,
    failure: Option<Failure>,
    /// The sections to show: the input, the answer, the program's output and the case's files.
    texts: Vec<Section>,
}

impl WholeCase {
    /// Collects a case and what a program printed on it. `failure` is `None` if the program passed.
    pub fn new(case: &Case, failure: Option<Failure>, printed_streams: [&[u8]; 2]) -> Self {
        let [stdout, stderr] = printed_streams;
        let mut texts = vec![
            section("Input", &case.input.stdin),
            section("Expected output", &case.expected.stdout),
            section("Actual output", stdout),
            section("Standard error", stderr),
        ];
        if let Some(expected_stderr) = &case.expected.stderr {
            texts.push(section("Expected on standard error", expected_stderr));
        }
        for file in &case.input.files {
            texts.push(file_section("The given file", file));
        }
        for file in &case.expected.files {
            texts.push(file_section("The expected file", file));
        }

        Self {
            format: JSON_FORMAT_VERSION,
            case: case.name.clone(),
            verdict: match &failure {
                Some(failure) => failure.verdict,
                None => Verdict::Ac,
            },
            failure: failure.map(without_excerpts),
            texts,
        }
    }

    /// Writes the case for a terminal. The verdict comes last, where it stays on the screen.
    pub fn text(&self) -> String {
        let mut sections_text = String::new();
        for (title, content) in &self.texts {
            if !content.is_empty() {
                sections_text += &heading(title);
                sections_text += &indented(content);
            }
        }

        let mut output = format!(
            "{}\n{}: {}\n",
            sections_text.trim_start(),
            text::one_line(&self.case, MAX_CASE_NAME_CHARS),
            style::paint_verdict(self.verdict)
        );
        if let Some(failure) = &self.failure {
            output += &failure_text(failure);
        }
        output
    }
}

fn section(title: &str, content: &[u8]) -> Section {
    (title.to_owned(), text::printable(content))
}

fn file_section(description: &str, file: &NamedBytes) -> Section {
    let title = format!("{description} {}", short_file_name(&file.name));
    section(&title, &file.bytes)
}

/// A failure carries excerpts of the output, the answer and the files. This removes those excerpts,
/// because the sections show the same texts in full.
fn without_excerpts(failure: Failure) -> Failure {
    Failure {
        input_files: Vec::new(),
        stderr: String::new(),
        output: String::new(),
        expected: String::new(),
        ..failure
    }
}
