//! Joins each submission's results on the separate problems into one row of the results.

use super::record::{PortionRecord, word_notes};
use crate::results::Row;
use crate::submission::Submission;
use crate::tree::NamedFile;

/// A submission's row, together with the files that were graded for it.
pub struct GradedRow {
    pub row: Row,
    /// Each file is named under its problem, as in `ex1/main.c`. The files may be in an unpacked
    /// download, and so exist only while the class that they were read from is open.
    pub files: Vec<NamedFile>,
}

/// Makes a row for each submission that has a record for every problem. After an interrupt, some
/// submissions may not.
pub fn join_into_rows(
    submissions: &[Submission],
    records_by_problem: Vec<Vec<PortionRecord>>,
) -> Vec<GradedRow> {
    let problem_count = records_by_problem.len();
    let mut rows: Vec<GradedRow> = submissions.iter().map(GradedRow::without_results).collect();

    for record in records_by_problem.into_iter().flatten() {
        let graded = &mut rows[record.submission_index];
        graded.row.problems.push(record.result);
        graded.files.extend(record.files);
    }

    rows.retain(|graded| graded.row.problems.len() == problem_count);
    rows
}

impl GradedRow {
    pub(super) fn without_results(submission: &Submission) -> Self {
        // A submission that was refused has no files either, but the student did hand in something.
        let is_empty = submission.files.is_empty() && submission.refusal.is_none();
        let row = Row {
            owner: submission.owner.clone(),
            arrival: submission.arrival,
            notes: word_notes(&submission.notes),
            is_empty,
            ..Row::default()
        };
        Self {
            row,
            files: Vec::new(),
        }
    }
}
