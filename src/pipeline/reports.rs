//! Renders the reports that a results folder holds.

use std::path::Path;

use anyhow::Result;

use crate::assess;
use crate::report::{self, EarlierMarks, News};
use crate::results::{MarkedResults, Results};
use crate::store::{self, Reports};

pub fn render_reports(marked_results: &MarkedResults) -> Result<Reports> {
    let mut member_feedback = Vec::new();
    for row in &marked_results.rows {
        for (person, member_row) in &row.members {
            let feedback = report::feedback(marked_results.terms, member_row);
            member_feedback.push((format!("{}+{}", row.id(), person.id()), feedback));
        }
    }
    Ok(Reports {
        member_feedback,
        grades_csv: report::grades_csv(marked_results)?,
        html_page: report::render_page(marked_results)?,
        // A row is one student's results. The terms are the problems, cases and settings.
        feedback: marked_results
            .rows
            .iter()
            .map(|row| report::feedback(marked_results.terms, row))
            .collect(),
    })
}

/// What has changed since the earlier results in `folder`. The rows of `asked_ids` are shown anyway.
pub fn news_since(
    earlier: &Results,
    marked_results: &MarkedResults,
    asked_ids: &[&str],
    folder: &Path,
) -> News {
    let earlier_marks = EarlierMarks {
        marked: &assess::mark_with_doubts(earlier),
        later_indices: store::later_row_indices(earlier, marked_results.results),
    };
    let folder_name = folder.display().to_string();
    News::new(marked_results, &earlier_marks, asked_ids, &folder_name)
}
