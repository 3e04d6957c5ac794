//! Tells the teacher which marks have changed since the results were last saved.
//!
//! The results have a row for each owner, which is a student or a team.

use super::format::StoredResults;
use super::naming::printable_id;
use crate::marks::Mark;
use crate::results::{MarkedResults, MarkedRow, Results};
use crate::submission::{Person, successors};
use crate::text;

const NO_ROW: &str = "no row";

/// A message with a line such as `s01: 50 -> 100` for each mark that differs between two gradings.
pub fn describe_changed_marks(earlier: &MarkedResults, later: &MarkedResults) -> String {
    // `later_indices[earlier_index]` is the later row of the same owner.
    let later_indices = later_row_indices(earlier.results, later.results);
    let mut lines = Vec::new();
    for (later_index, row) in later.rows.iter().enumerate() {
        // Several rows may have been merged into this one. The one with its id is then its past.
        let earlier_row = (0..earlier.rows.len())
            .filter(|&index| later_indices[index] == Some(later_index))
            .map(|index| &earlier.rows[index])
            .min_by_key(|candidate| candidate.id() != row.id());
        lines.extend(changes_in_row(earlier, earlier_row, row));
    }
    // These are the rows that have disappeared.
    for (row, later_index) in earlier.rows.iter().zip(later_indices) {
        if later_index.is_none() {
            lines.push(change_line(row.id(), &mark_text(row.mark.score), NO_ROW));
        }
    }

    if lines.is_empty() {
        return "no mark changed".to_owned();
    }
    format!(
        "{} changed:\n  {}",
        text::count(lines.len(), "mark"),
        lines.join("\n  ")
    )
}

/// The lines for one row, and for those of its members who had their mark from another row.
fn changes_in_row(
    earlier: &MarkedResults,
    earlier_row: Option<&MarkedRow>,
    row: &MarkedRow,
) -> Vec<String> {
    let newcomers = find_newcomers(earlier, earlier_row, row);
    let member_count = row.facts.owner.members().len();
    let has_only_newcomers = member_count > 0 && newcomers.len() == member_count;

    let mut lines = Vec::new();
    if let Some(earlier_row) = earlier_row {
        if let Some((old_mark, new_mark)) = differing_texts(&earlier_row.mark, &row.mark) {
            lines.push(change_line(row.id(), &old_mark, &new_mark));
        }
    } else if !has_only_newcomers {
        lines.push(change_line(row.id(), NO_ROW, &mark_text(row.mark.score)));
    }
    for (person, former_row) in newcomers {
        if let Some((old_mark, new_mark)) = differing_texts(&former_row.mark, &row.mark) {
            let before = mark_in_row(&old_mark, former_row);
            let now = mark_in_row(&new_mark, row);
            lines.push(change_line(person.id(), &before, &now));
        }
    }
    lines
}

/// The members of a row who were in another than its `earlier_row`, each with that other row.
fn find_newcomers<'a>(
    earlier: &'a MarkedResults,
    earlier_row: Option<&MarkedRow>,
    row: &'a MarkedRow,
) -> Vec<(&'a Person, &'a MarkedRow<'a>)> {
    let mut newcomers = Vec::new();
    for person in row.facts.owner.members() {
        let had_person = |candidate: &MarkedRow| candidate.facts.owner.includes(person);
        if earlier_row.is_some_and(had_person) {
            continue;
        }
        if let Some(former_row) = earlier.rows.iter().find(|other| had_person(other)) {
            newcomers.push((person, former_row));
        }
    }
    newcomers
}

fn mark_in_row(mark: &str, row: &MarkedRow) -> String {
    format!("{mark} (row {})", printable_id(row.id()))
}

/// A warning for each score in `results.json` that differs from the recomputed mark, which happens
/// when the teacher edits that file by hand.
pub fn warnings_about_edited_scores(stored: &StoredResults, marked: &MarkedResults) -> Vec<String> {
    let mut warnings = Vec::new();
    for (stored_row, row) in stored.rows.iter().zip(&marked.rows) {
        let stored_mark = mark_text(stored_row.score);
        let recomputed_mark = mark_text(row.mark.score);
        if stored_mark != recomputed_mark {
            warnings.push(format!(
                "results.json gives {} {stored_mark}, and the reports give {recomputed_mark}, \
                 which comes from the runs. An edit there does not count; put your own marks in a \
                 file for --overrides",
                printable_id(row.id())
            ));
        }
    }
    warnings
}

/// For each earlier row, the index of the later row of the same student or team, if there is one.
pub fn later_row_indices(earlier: &Results, later: &Results) -> Vec<Option<usize>> {
    // For each earlier student or team, this finds their index in `later.owners()`.
    let later_owner_indices = successors(&earlier.owners(), &later.owners());

    // `owners()` lists the owners of the rows first, in the order of the rows. So a small index is
    // also the index of a row, and a larger index means an owner who has no row.
    let mut row_indices = Vec::new();
    for &owner_index in &later_owner_indices[..earlier.rows.len()] {
        let row_index = owner_index.filter(|&index| index < later.rows.len());
        row_indices.push(row_index);
    }
    row_indices
}

/// The two marks as they are shown, unless they would read the same.
fn differing_texts(earlier: &Mark, later: &Mark) -> Option<(String, String)> {
    let text_of = |mark: &Mark| {
        // Work that still waits for its marker has no mark, but the points for its cases can change.
        if earlier.awaits_marker && later.awaits_marker {
            format!("computed {}", mark_text(mark.computed_score))
        } else {
            mark_text(mark.score)
        }
    };
    let old_text = text_of(earlier);
    let new_text = text_of(later);
    (old_text != new_text).then_some((old_text, new_text))
}

fn mark_text(score: Option<f64>) -> String {
    match score {
        Some(score) => text::format_number(score),
        None => "no mark".to_owned(),
    }
}

fn change_line(id: &str, old_mark: &str, new_mark: &str) -> String {
    format!("{}: {old_mark} -> {new_mark}", printable_id(id))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::graded;

    #[test]
    fn changed_marks_include_rows_that_came_and_went() {
        // Each row is an id and the verdicts of two cases. An accepted case (AC) earns 50, and a
        // wrong answer (WA) earns nothing. A judge error (JE) leaves the student without a mark.
        let earlier = graded(&["s01 AC WA", "s02 AC AC"]);
        let later = graded(&["s01 AC AC", "s03 JE AC"]);
        let message = describe_changed_marks(
            &MarkedResults::without_doubts(&earlier),
            &MarkedResults::without_doubts(&later),
        );
        assert_eq!(
            message,
            "3 marks changed:\n  s01: 50 -> 100\n  s03: no row -> no mark\n  s02: 100 -> no row"
        );
    }

    #[test]
    fn the_same_mark_from_other_cases_is_no_change() {
        let earlier = graded(&["s01 AC WA"]);
        let later = graded(&["s01 WA AC"]);
        let message = describe_changed_marks(
            &MarkedResults::without_doubts(&earlier),
            &MarkedResults::without_doubts(&later),
        );
        assert_eq!(message, "no mark changed");
    }
}
