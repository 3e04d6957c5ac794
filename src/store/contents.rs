//! The files of a results folder: their names, and the text that goes into each.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::file_stems::file_stems;
use super::format;
use super::history::HISTORY_FOLDER;
use super::kept::KEPT_FOLDER;
use super::marking::{JOURNAL_FOLDER, MARKS_FILE};
use crate::files;
use crate::results::MarkedResults;

pub const RESULTS_FILE: &str = "results.json";
pub const PARTIAL_RESULTS_FILE: &str = "results.partial.json";
pub const GRADES_FILE: &str = "grades.csv";
pub const HTML_REPORT_FILE: &str = "report.html";
pub const FEEDBACK_FOLDER: &str = "feedback";
pub const LEDGER_FILE: &str = ".fleetgrade-written.json";

/// The content of each file to write, by its path relative to the folder.
pub type FileContents = BTreeMap<String, String>;

/// Whether a folder holds nothing but what a grading writes, and so no submission.
pub fn holds_only_results(folder: &Path) -> bool {
    let written_names = [
        RESULTS_FILE,
        PARTIAL_RESULTS_FILE,
        GRADES_FILE,
        HTML_REPORT_FILE,
        FEEDBACK_FOLDER,
        HISTORY_FOLDER,
        KEPT_FOLDER,
        JOURNAL_FOLDER,
        MARKS_FILE,
    ];
    let entries = files::entries(folder).unwrap_or_default();
    entries
        .iter()
        .all(|path| written_names.contains(&&*files::name_of(path)))
}

/// The texts that are written beside the results.
pub struct Reports {
    /// The table of marks, as CSV.
    pub grades_csv: String,
    /// The HTML report.
    pub html_page: String,
    /// The feedback for each student, in the order of the rows of the results.
    pub feedback: Vec<String>,
    /// The feedback for the members of teams who are treated apart, by an id such as `Reds+s04`.
    pub member_feedback: Vec<(String, String)>,
}

impl Reports {
    pub(super) fn into_file_contents(self, marked: &MarkedResults) -> FileContents {
        let mut contents = FileContents::new();
        // Without a byte order mark, Excel assumes the system's encoding and garbles accents.
        contents.insert(
            GRADES_FILE.to_owned(),
            format!("\u{FEFF}{}", self.grades_csv),
        );
        contents.insert(HTML_REPORT_FILE.to_owned(), self.html_page);

        let (member_ids, member_texts): (Vec<String>, Vec<String>) =
            self.member_feedback.into_iter().unzip();
        let mut ids = marked.ids();
        ids.extend(member_ids.iter().map(String::as_str));
        let texts = self.feedback.into_iter().chain(member_texts);
        contents.extend(feedback_file_names(&ids).into_iter().zip(texts));
        contents
    }
}

pub fn results_json(marked: &MarkedResults) -> Result<String> {
    format::to_printable_json(&format::to_document(marked))
}

pub fn feedback_file_names(ids: &[&str]) -> Vec<String> {
    // Each id is turned into a stem that is safe and unique as a file name.
    file_stems(ids)
        .into_iter()
        .map(|stem| format!("{FEEDBACK_FOLDER}/{stem}.txt"))
        .collect()
}
