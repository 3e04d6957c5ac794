//! Writes `grades.csv`, which has a row for each submission.
//!
//! A row's `facts` say what the submission's programs did, and its `mark` says what that is worth.

use anyhow::Result;

use super::by_hand::comment_sentence;
use super::mistakes::all_mistake_names;
use super::phrases::{score_or, win_rates};
use super::safe_csv::write_csv;
use crate::results::{MarkedResults, MarkedRow};
use crate::text;
use crate::verdict::Verdict;

/// A column's heading, and the function that gives its cell for a submission.
type Column = (&'static str, fn(&MarkedRow) -> String);

/// The columns, in order. Add any new column at the end, because teachers' scripts may find a
/// column by its position.
const COLUMNS: &[Column] = &[
    ("id", |row| row.id().to_owned()),
    ("name", owner_name),
    ("verdict", |row| row.facts.verdict().to_string()),
    ("score", |row| score_cell(row.mark.score)),
    ("max_score", |row| text::format_number(row.mark.max_score)),
    ("passed", |row| {
        row.facts.count_verdict(Verdict::Ac).to_string()
    }),
    ("total", |row| row.facts.case_count().to_string()),
    ("skipped", |row| {
        row.facts.count_verdict(Verdict::Skip).to_string()
    }),
    ("computed_score", |row| score_cell(row.mark.computed_score)),
    ("late", yes_if_late),
    ("comment", |row| row.mark.comment().replace('\n', " ")),
    ("mistakes", |row| all_mistake_names(row.facts)),
    ("first_failure", first_failed_case),
    ("message", |row| row.facts.message()),
    ("notes", notes_for_teacher),
    ("edition", editions),
    ("wins", |row| win_rates(row.wins())),
    ("doubts", doubt_kinds),
    ("cause", likeliest_cause),
    ("days_late", days_late),
    ("late_deduction", late_deduction),
    ("points_added", points_added),
    ("points_taken", points_taken),
];

/// These come last, and only if anything is marked by hand.
const COLUMNS_BY_HAND: &[Column] = &[
    ("unmarked", |row| row.mark.unmarked_parts().join(", ")),
    ("code_comments", |row| {
        Vec::from_iter(row.by_hand.comments.iter().map(comment_sentence)).join(" | ")
    }),
    ("members", member_scores),
    ("markers", |row| row.by_hand.markers.join(", ")),
];

fn member_scores(row: &MarkedRow) -> String {
    let scores = row.members.iter().map(|(person, member_row)| {
        format!(
            "{}: {}",
            person.id(),
            score_or(member_row.mark.score, "none yet")
        )
    });
    Vec::from_iter(scores).join(", ")
}

/// Writes the fixed `COLUMNS`. If the assignment has several problems, a column for the score of
/// each problem follows, and then one for each part of the rubric.
pub fn grades_csv(marked: &MarkedResults) -> Result<String> {
    let problem_names = marked.terms.problem_column_names();

    let mut headings: Vec<String> = COLUMNS
        .iter()
        .map(|&(heading, _)| heading.to_owned())
        .collect();
    headings.extend(problem_names.iter().map(|&name| name.to_owned()));
    let rubric = &marked.terms.scheme.rubric;
    headings.extend(rubric.iter().map(|part| part.name.clone()));
    let has_marks_by_hand = !rubric.is_empty()
        || marked
            .rows
            .iter()
            .any(|row| !row.by_hand.comments.is_empty() || !row.members.is_empty());
    let columns_by_hand = if has_marks_by_hand {
        COLUMNS_BY_HAND
    } else {
        &[]
    };
    headings.extend(
        columns_by_hand
            .iter()
            .map(|&(heading, _)| heading.to_owned()),
    );

    let mut csv_rows = vec![headings];
    for row in &marked.rows {
        let mut cells: Vec<String> = COLUMNS
            .iter()
            .map(|(_, make_cell)| make_cell(row))
            .collect();
        for name in &problem_names {
            let score = row
                .problem_named(name)
                .and_then(|problem| problem.mark.score);
            cells.push(score_cell(score));
        }
        cells.extend(row.mark.rubric.iter().map(|part| score_cell(part.score)));
        cells.extend(columns_by_hand.iter().map(|(_, make_cell)| make_cell(row)));
        csv_rows.push(cells);
    }
    write_csv(csv_rows)
}

/// The cell for a score. It is empty if no score could be given.
fn score_cell(score: Option<f64>) -> String {
    let empty_cell = "";
    score_or(score, empty_cell)
}

/// The name of the student or team, or an empty text if it is unknown.
fn owner_name(row: &MarkedRow) -> String {
    row.facts.owner.display_name().unwrap_or_default()
}

fn yes_if_late(row: &MarkedRow) -> String {
    if row.lateness.is_late {
        "yes".to_owned()
    } else {
        String::new()
    }
}

/// The name of the first failed case in the problem that gave the submission its verdict. If there
/// are several problems, the name includes the problem, as in `ex1/sample`.
fn first_failed_case(row: &MarkedRow) -> String {
    if let Some(result) = row.facts.deciding_problem()
        && let Some(failure) = &result.explanation.failure
    {
        return result.label.qualify(&failure.case_name);
    }
    String::new()
}

/// The notes on the whole submission, and then the notes on each of its problems.
fn notes_for_teacher(row: &MarkedRow) -> String {
    let mut notes = row.facts.notes.for_teacher.clone();
    for result in &row.facts.problems {
        for note in &result.notes.for_teacher {
            notes.push(result.label.prefix_message(note));
        }
    }
    notes.join(". ")
}

/// The editions that the submission was graded on. An edition is one of several variants of a
/// problem that the teacher accepts.
fn editions(row: &MarkedRow) -> String {
    let results = &row.facts.problems;
    text::list(
        results
            .iter()
            .filter_map(|result| result.program.edition.as_ref()),
    )
}

/// The kind of each doubt. A doubt is a reason for the teacher to look at the mark.
fn doubt_kinds(row: &MarkedRow) -> String {
    let kinds: Vec<String> = row
        .doubts
        .iter()
        .map(|doubt| doubt.kind.to_string())
        .collect();
    kinds.join(" ")
}

/// What is wrong at the first faulty source line that was found, such as "divided by zero".
fn likeliest_cause(row: &MarkedRow) -> String {
    match row.facts.findings().next() {
        Some(finding) => finding.cause.clone(),
        None => String::new(),
    }
}

fn days_late(row: &MarkedRow) -> String {
    row.lateness.days.unwrap_or(0).to_string()
}

fn late_deduction(row: &MarkedRow) -> String {
    text::format_number(row.mark.late_deduction)
}

/// The teacher's adjustment of the mark if it is positive, and otherwise 0.
fn points_added(row: &MarkedRow) -> String {
    text::format_number(row.mark.adjustment().max(0.0))
}

/// The size of the teacher's adjustment of the mark if it is negative, and otherwise 0.
fn points_taken(row: &MarkedRow) -> String {
    let deduction = -row.mark.adjustment();
    text::format_number(deduction.max(0.0))
}
