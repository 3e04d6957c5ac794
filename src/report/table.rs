//! The table of marks that a terminal shows after a grading, with a row for each submission.

use super::columns::align_columns;
use super::findings::causes_text;
use super::phrases::{score_or, short_id, win_rates};
use super::remarks::remarks_text;
use super::style;
use crate::results::{MarkedResults, MarkedRow, Terms};
use crate::text;
use crate::verdict::Verdict;

const MAX_PROBLEM_NAME_CHARS: usize = 20;
const MAX_OWNER_NAME_CHARS: usize = 28;

// These lay out the early list of marks.
const LINE_WIDTH: usize = 80;
const SCORE_WIDTH: usize = 5;
const ENTRY_GAP: &str = "    ";

/// What the table shows in place of a score that is missing.
const NO_SCORE: &str = "-";

/// The index of the column "passed". The scores of the problems and the total score follow it.
const PASSED_COLUMN: usize = 3;

/// Writes the table, a line that sums it up, and the commonest causes of failure.
pub fn marks_table(marked: &MarkedResults) -> String {
    format!(
        "{}\n{}\n{}",
        rows_table(marked.terms, &marked.rows),
        summary_line(marked),
        causes_text(marked.results)
    )
}

/// Lists the marks alone, several to a line, for a teacher who is waiting for the feedback.
pub fn early_marks(marked: &MarkedResults) -> String {
    let ids: Vec<String> = marked.rows.iter().map(|row| short_id(row.id())).collect();
    let id_width = ids.iter().map(|id| id.chars().count()).max().unwrap_or(0);
    let mut entries = Vec::new();
    for (id, row) in ids.iter().zip(&marked.rows) {
        let score = score_or(row.mark.score, NO_SCORE);
        entries.push(format!("{id:id_width$} {score:>SCORE_WIDTH$}"));
    }

    let entry_width = id_width + 1 + SCORE_WIDTH + ENTRY_GAP.len();
    let mut list =
        "The marks are known. Doubts about them and the feedback will follow.\n".to_owned();
    for line in entries.chunks((LINE_WIDTH / entry_width).max(1)) {
        list += &format!("{}\n", line.join(ENTRY_GAP));
    }
    list
}

pub fn rows_table(terms: &Terms, rows: &[MarkedRow]) -> String {
    // This list is empty if the assignment has only one problem.
    let problem_names = terms.problem_column_names();
    let body: Vec<Vec<String>> = rows.iter().map(|row| cells(row, &problem_names)).collect();

    // A column with nothing in it should not be shown. `align_columns` leaves such a column out
    // only if its heading is empty too, so that heading is cleared.
    let mut header = headings(&problem_names);
    for (column, heading) in header.iter_mut().enumerate() {
        if body.iter().all(|row| row[column].is_empty()) {
            heading.clear();
        }
    }

    let score_column = PASSED_COLUMN + problem_names.len() + 1;
    let numeric_columns: Vec<usize> = (PASSED_COLUMN..=score_column).collect();

    let mut table_rows = vec![header];
    table_rows.extend(body);
    align_columns(&table_rows, &numeric_columns)
}

fn headings(problem_names: &[&str]) -> Vec<String> {
    let mut headings = Vec::new();
    headings.extend(["id", "name", "verdict", "passed"].map(str::to_owned));
    for name in problem_names {
        headings.push(text::one_line(name, MAX_PROBLEM_NAME_CHARS));
    }
    headings.extend(["score", "wins", "what went wrong"].map(str::to_owned));
    headings
}

/// The cells of one submission, in the order of `headings`. `row.facts` says whose the submission
/// is, and how it did on the cases.
fn cells(row: &MarkedRow, problem_names: &[&str]) -> Vec<String> {
    let owner_name = row.facts.owner.display_name().unwrap_or_default();
    let passed_count = row.facts.count_verdict(Verdict::Ac);
    let case_count = row.facts.case_count();
    let mut cells = vec![
        short_id(row.id()),
        text::one_line(owner_name, MAX_OWNER_NAME_CHARS),
        style::paint_verdict(row.facts.verdict()),
        format!("{passed_count}/{case_count}"),
    ];
    for name in problem_names {
        let score = row
            .problem_named(name)
            .and_then(|problem| problem.mark.score);
        cells.push(score_or(score, NO_SCORE));
    }
    cells.push(score_or(row.mark.score, NO_SCORE));
    // Only a problem in which the program plays a game has wins.
    cells.push(win_rates(row.wins()));
    cells.push(remarks_text(row));
    cells
}

/// A line such as "3 submissions, 1 fully right; mean 75 of 100".
pub fn summary_line(marked: &MarkedResults) -> String {
    let submissions = text::count(marked.rows.len(), "submission");
    let accepted_count = marked
        .rows
        .iter()
        .filter(|row| row.facts.verdict() == Verdict::Ac)
        .count();
    let mean = score_or(mean_score(marked), NO_SCORE);
    let max_score = text::format_number(marked.terms.scheme.max_score);
    format!("{submissions}, {accepted_count} fully right; mean {mean} of {max_score}")
}

/// The mean over the submissions that have a score.
fn mean_score(marked: &MarkedResults) -> Option<f64> {
    let scores: Vec<f64> = marked
        .rows
        .iter()
        .filter_map(|row| row.mark.score)
        .collect();
    if scores.is_empty() {
        return None;
    }
    let sum: f64 = scores.iter().sum();
    Some(sum / scores.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::graded;

    #[test]
    fn a_row_without_a_mark_stays_out_of_the_mean() {
        // Each row is an id, and then the verdict of each case. A judge error (JE) gives no mark.
        let results = graded(&["s01 AC AC", "s02 AC WA", "s03 JE AC"]);
        let table = marks_table(&MarkedResults::without_doubts(&results));
        insta::assert_snapshot!("table", style::strip_styles(&table));
    }
}
