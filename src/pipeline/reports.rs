//! Renders the reports that a results folder holds.

use anyhow::Result;

use crate::report;
use crate::results::MarkedResults;
use crate::store::Reports;

/// Renders `grades.csv`, `report.html` and each student's feedback. Nothing is written yet.
pub fn render_reports(marked: &MarkedResults) -> Result<Reports> {
    Ok(Reports {
        grades_csv: report::grades_csv(marked)?,
        html_page: report::render_page(marked)?,
        feedback: marked
            .rows
            .iter()
            .map(|row| report::feedback(marked.terms, row))
            .collect(),
    })
}
