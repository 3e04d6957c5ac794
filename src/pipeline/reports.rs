//! Renders the reports that a results folder holds.

use anyhow::Result;

use crate::report;
use crate::results::MarkedResults;
use crate::store::Reports;

/// Renders `grades.csv`, `report.html` and each student's feedback. Nothing is written yet.
pub fn render_reports(marked_results: &MarkedResults) -> Result<Reports> {
    Ok(Reports {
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
