//! What a repeated command tells the teacher: only the rows, doubts and warnings that are new.

use super::table::{rows_table, summary_line};
use super::warnings::{
    doubt_warnings, has_open_doubt, missing_mark_warnings, warnings_without_doubts,
};
use crate::results::{MarkedResults, MarkedRow};
use crate::text;

pub struct News {
    /// The table of the changed rows, with a line that sums up the whole class.
    pub table: String,
    pub warnings: Vec<String>,
}

/// The results of the last command.
pub struct EarlierMarks<'a> {
    pub marked: &'a MarkedResults<'a>,
    /// For each of their rows, the index of the present row of the same student or team.
    pub later_indices: Vec<Option<usize>>,
}

impl News {
    /// The rows of `asked_ids` are shown even if they have not changed. `folder` names the results
    /// folder.
    pub fn new(
        marked: &MarkedResults,
        earlier: &EarlierMarks,
        asked_ids: &[&str],
        folder: &str,
    ) -> Self {
        let mut earlier_rows = vec![None; marked.rows.len()];
        for (row, later_index) in earlier.marked.rows.iter().zip(&earlier.later_indices) {
            if let Some(index) = later_index {
                earlier_rows[*index] = Some(row);
            }
        }

        let mut changed_rows = Vec::new();
        let mut rows_with_new_doubts = Vec::new();
        for (row, earlier_row) in marked.rows.iter().zip(earlier_rows) {
            let mut with_new_doubts = row.clone();
            match earlier_row {
                Some(old) if is_unchanged(row, old) && !asked_ids.contains(&row.id()) => {
                    let is_old = |doubt: &_| old.open_doubts().any(|known| known == doubt);
                    with_new_doubts.doubts.retain(|doubt| !is_old(doubt));
                }
                _ => changed_rows.push(row.clone()),
            }
            rows_with_new_doubts.push(with_new_doubts);
        }

        let mut table = String::new();
        if !changed_rows.is_empty() {
            table = rows_table(marked.terms, &changed_rows) + "\n";
        }
        Self {
            table: format!("{table}{}\n", summary_line(marked)),
            warnings: new_warnings(marked, earlier.marked, &rows_with_new_doubts, folder),
        }
    }
}

fn is_unchanged(row: &MarkedRow, earlier_row: &MarkedRow) -> bool {
    row.mark.score == earlier_row.mark.score
        && row.mark.computed_score == earlier_row.mark.computed_score
        && row.facts.verdict() == earlier_row.facts.verdict()
        && row.facts.owner.hand_ins.all().len() == earlier_row.facts.owner.hand_ins.all().len()
}

/// What was said before is only counted, so that the teacher knows that it still holds.
fn new_warnings(
    marked: &MarkedResults,
    earlier: &MarkedResults,
    rows_with_new_doubts: &[MarkedRow],
    folder: &str,
) -> Vec<String> {
    let earlier_warnings = warnings_without_doubts(earlier);
    // A missing mark makes the command fail, so its cause is always given.
    let causes_of_failure = missing_mark_warnings(marked);
    let (old_warnings, mut warnings): (Vec<String>, Vec<String>) = warnings_without_doubts(marked)
        .into_iter()
        .partition(|warning| {
            earlier_warnings.contains(warning) && !causes_of_failure.contains(warning)
        });

    let doubted_count = |rows: &[MarkedRow]| rows.iter().filter(|row| has_open_doubt(row)).count();
    let old_doubted_count = doubted_count(&marked.rows) - doubted_count(rows_with_new_doubts);
    let mut remainders = Vec::new();
    if old_doubted_count > 0 {
        remainders.push(text::count(old_doubted_count, "mark") + " in doubt");
    }
    if !old_warnings.is_empty() {
        remainders.push(text::count(old_warnings.len(), "warning"));
    }
    if !remainders.is_empty() {
        let remainder = remainders.join(" and ");
        warnings.push(format!(
            "as before, {remainder}; `fleetgrade report {folder}` prints everything"
        ));
    }
    warnings.extend(doubt_warnings(rows_with_new_doubts));
    warnings
}
