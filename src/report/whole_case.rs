//! One program on one case, with nothing cut.

use serde::Serialize;

use super::failure::failure_text;

use super::style::{self, heading, indented};

use crate::problem::{Case, NamedBytes};
use crate::results::Failure;
use crate::text;
use crate::verdict::Verdict;

#[derive(Clone, Serialize)]
pub struct WholeCase {
    format: u32,
    case: String,
    pub verdict: Verdict,
    failure: Option<Failure>,
    /// Each with its title.
    texts: Vec<(String, String)>,
}

impl WholeCase {
    /// `failure` is `None` if the program passed.
    pub fn new(case: &Case, failure: Option<Failure>, [stdout, stderr]: [&[u8]; 2]) -> Self {
        let of_files = |title: &str, files: &[NamedBytes]| -> Vec<(String, String)> {
            let whole = |file: &NamedBytes| {
                (
                    format!("{title} {}", text::one_line(&file.name, 80)),
                    text::printable(&file.bytes),
                )
            };
            files.iter().map(whole).collect()
        };
        let streams = [
            ("Input", &*case.input.stdin),
            ("Expected output", &*case.expected.stdout),
            ("Actual output", stdout),
            ("Standard error", stderr),
        ];
        let mut texts = streams
            .map(|(title, bytes)| (title.to_owned(), text::printable(bytes)))
            .to_vec();
        texts.extend(of_files("The given file", &case.input.files));
        texts.extend(of_files("The expected file", &case.expected.files));
        let verdict = failure
            .as_ref()
            .map_or(Verdict::Ac, |failure| failure.verdict);
        // The texts have these whole.
        let failure = failure.map(|failure| Failure {
            files: Vec::new(),
            stderr: String::new(),
            output: String::new(),
            expected: String::new(),
            ..failure
        });
        Self {
            format: 1,
            case: case.name.clone(),
            verdict,
            failure,
            texts,
        }
    }

    /// The verdict comes last, where it stays on the screen.
    pub fn text(&self) -> String {
        let texts = self.texts.iter().filter(|(_, text)| !text.is_empty());
        let texts: String = texts
            .map(|(title, text)| heading(title) + &indented(text))
            .collect();
        let failure = self.failure.as_ref().map(failure_text).unwrap_or_default();
        format!(
            "{}\n{}: {}\n{failure}",
            texts.trim_start(),
            text::one_line(&self.case, 80),
            style::verdict(self.verdict)
        )
    }
}
