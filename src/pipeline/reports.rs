//! The reports that a results folder holds.

use anyhow::Result;

use crate::report;
use crate::results::Marked;
use crate::store::Reports;

pub fn reports_of(marked: &Marked) -> Result<Reports> {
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
