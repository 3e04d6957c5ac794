//! Renders the reports that a results folder holds.

use anyhow::Result;

use crate::report;
use crate::results::Marked;
use crate::store::Reports;

/// Renders `grades.csv`, `report.html` and each student's feedback. Nothing is written yet.
pub fn render_reports(marked: &Marked) -> Result<Reports> {
    Ok(Reports {
        grades: report::grades_csv(marked)?,
        page: report::page(marked)?,
        feedback: marked
            .rows
            .iter()
            .map(|row| report::feedback(marked.terms, row))
            .collect(),
    })
}
