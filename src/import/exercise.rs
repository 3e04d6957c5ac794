//! What is read from another grader's file, in the terms of our settings.

use std::sync::LazyLock;

use regex::Regex;
use toml_edit::{Table, Value};

use super::notes::{Notes, quote};
use crate::problem::NamedBytes;
use crate::text;

/// One settings file can hold no more cases.
pub const MAX_CASES: usize = 2000;
/// The greatest weight or `max-score` that the settings accept.
pub const MAX_POINTS: f64 = 1e9;

/// One problem, which becomes one settings file.
#[derive(Default)]
pub struct Exercise {
    /// Empty if the exercise goes into the chosen folder itself.
    pub folder: String,
    /// The name of the grader that it comes from.
    pub tool: &'static str,
    /// The keys above the cases, apart from those that say how to compare.
    pub settings: Table,
    pub cases: Vec<ImportedCase>,
    /// Whether one failed case costs the whole mark.
    pub is_all_or_nothing: bool,
    /// The files beside the settings, such as a solution.
    pub files: Vec<NamedBytes>,
    pub notes: Notes,
}

/// One table `[cases.NAME]`. What is empty is not written.
#[derive(Default)]
pub struct ImportedCase {
    pub name: String,
    pub title: String,
    pub hint: String,
    pub arguments: Vec<String>,
    pub input: String,
    /// The Python code that the driver runs after the student's.
    pub test_code: Option<String>,
    pub answer: Option<Answer>,
    pub exit_code: Option<u8>,
    pub weight: f64,
    pub is_public: bool,
}

pub struct Answer {
    pub text: String,
    pub mode: Mode,
}

/// How an output is compared with an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Lines,
    Numbers,
    Ending,
    Contains,
    /// No value of `compare` fits, so `check.py` decides. Its head describes such answers.
    Checker,
}

impl Exercise {
    pub fn new(tool: &'static str, folder: &str) -> Self {
        Self {
            tool,
            folder: folder.to_owned(),
            ..Self::default()
        }
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.settings[key] = toml_edit::value(value);
    }

    /// Leaves the usual full mark if the settings could not hold this one.
    pub fn set_max_score(&mut self, points: f64) {
        if (0.01..=MAX_POINTS).contains(&points) {
            self.set("max-score", number(points));
        } else {
            self.notes
                .add("The full mark is 100 here; set `max-score` for another.");
        }
    }

    pub fn add_file(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.push(NamedBytes {
            name: name.to_owned(),
            bytes: bytes.into(),
        });
    }

    pub fn total_weight(&self) -> f64 {
        self.cases.iter().map(|case| case.weight).sum()
    }

    pub fn is_worth_points(&self) -> bool {
        !self.cases.is_empty() && (self.is_all_or_nothing || self.total_weight() > 0.0)
    }

    /// The mode of each case that compares the output.
    pub fn modes(&self) -> impl Iterator<Item = Mode> {
        self.cases
            .iter()
            .filter_map(|case| Some(case.answer.as_ref()?.mode))
    }

    /// Names each case whose pattern has a form that `check.py` would refuse or misread.
    pub fn note_foreign_patterns(&mut self) {
        static FOREIGN_FORM: LazyLock<Regex> =
            LazyLock::new(|| text::regex(r"\\[<>cehkpzGHKPQR]|\(\?<[A-Za-z]|\[:[a-z]+:\]"));
        for case in &self.cases {
            if let Some(answer) = &case.answer
                && answer.mode == Mode::Checker
                && let Some(form) = FOREIGN_FORM.find(&answer.text)
            {
                let message = format!(
                    "Python's patterns have no {}; rewrite the `output` before you grade.",
                    quote(form.as_str())
                );
                self.notes.add_about(&case.name, message);
            }
        }
    }

    pub fn uses(&self, wanted_mode: Mode) -> bool {
        self.modes().any(|mode| mode == wanted_mode)
    }
}

impl Answer {
    pub fn new(text: impl Into<String>, mode: Mode) -> Self {
        Self {
            text: text.into(),
            mode,
        }
    }
}

/// Reads a number that can be a weight.
pub fn parse_points(text: &str) -> Option<f64> {
    let points: f64 = text.trim().parse().ok()?;
    (0.0..=MAX_POINTS).contains(&points).then_some(points)
}

/// A number as a person writes it: `2` and not `2.0`, and `0.3` for the sum of 0.1 and 0.2.
pub fn number(value: f64) -> Value {
    let rounded = (value * 1e9).round() / 1e9;
    if rounded.fract() == 0.0 {
        Value::from(rounded as i64)
    } else {
        Value::from(rounded)
    }
}

/// A text that was escaped in JSON or XML may hold carriage returns even in a clean file.
pub fn with_lf_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
