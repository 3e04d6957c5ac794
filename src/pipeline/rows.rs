//! Joins each submission's results on the separate problems into one row of the results.
//!
//! A `PortionRecord` holds what one submission did on one problem.

use super::record::{PortionRecord, render_notes};
use crate::results::Row;
use crate::submission::Submission;
use crate::tree::NamedFile;

/// A submission's row, together with the files that were graded for it.
pub struct GradedRow {
    pub row: Row,
    /// With several problems, each file's name starts with the problem's name, as in `ex1/main.c`.
    /// Files from an archive lie in a temporary folder, which lasts only as long as the submission.
    pub files: Vec<NamedFile>,
}

/// Makes a row for each submission that has a record for every problem. After an interrupt, some
/// submissions lack a record, and those submissions get no row.
pub fn join_into_rows(
    submissions: &[Submission],
    records_by_problem: Vec<Vec<PortionRecord>>,
) -> Vec<GradedRow> {
    let problem_count = records_by_problem.len();
    let mut rows: Vec<GradedRow> = submissions.iter().map(GradedRow::without_results).collect();

    for record in records_by_problem.into_iter().flatten() {
        let graded_row = &mut rows[record.submission_index];
        graded_row.row.problems.push(record.result);
        graded_row.files.extend(record.files);
    }

    rows.retain(|graded_row| graded_row.row.problems.len() == problem_count);
    rows
}

impl GradedRow {
    pub(super) fn without_results(submission: &Submission) -> Self {
        // An unreadable submission, such as a broken zip, has no files either. It does not count as
        // empty, since the student did hand in something.
        let is_unreadable = submission.read_error.is_some();
        let is_empty = submission.files.is_empty() && !is_unreadable;
        let row = Row {
            owner: submission.owner.clone(),
            arrival: submission.arrival,
            notes: render_notes(&submission.notes),
            is_empty,
            ..Row::default()
        };
        Self {
            row,
            files: Vec::new(),
        }
    }
}
