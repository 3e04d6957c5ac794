//! Puts fleetgrade's feedback into the comment cell of a Moodle worksheet.
//!
//! The teacher may write in the same cell. So the feedback stands in square brackets, as in
//! `[Mark: 5 of 10. Passed 1 of 2 cases. (fleetgrade)]`, and a regrade replaces only that part.

use std::sync::LazyLock;

use regex::Regex;

use crate::report::feedback::short_feedback;
use crate::results::MarkedRow;
use crate::text;

/// Matches feedback that fleetgrade has written into a cell before.
static EARLIER_FEEDBACK: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(concat!(
        // The present form is "[Mark: ... (fleetgrade)]".
        r"\[Mark: [^\[\]]*\(fleetgrade\)\]",
        "|",
        // Fleetgrade's first release wrote no brackets. The remaining patterns together match its
        // feedback, which starts like "Mark: 4.5 of 10".
        r"Mark: [\d.]+ of [\d.]+",
        // A reason may follow, like ", set by your teacher (the cases gave 5)".
        r"(?:, [a-z ]+\([a-z \d.]+\))?",
        // Then comes the count, like ". Passed 1 of 2 cases."
        r"\. Passed \d+ of \d+ cases?\.",
        // The end may be like " First failure: wrong answer."
        r"(?: First failure: [a-z ]+\.)?",
    ))
});

/// Returns the cell with a submission's feedback added, or with its earlier feedback replaced.
pub fn with_feedback(cell: &str, row: &MarkedRow) -> String {
    let feedback = bracketed_feedback(row);
    if let Some(earlier_feedback) = EARLIER_FEEDBACK.find(cell) {
        let before = &cell[..earlier_feedback.start()];
        let after = &cell[earlier_feedback.end()..];
        format!("{before}{feedback}{after}")
    } else if cell.trim().is_empty() {
        feedback
    } else {
        format!("{cell} {feedback}")
    }
}

fn bracketed_feedback(row: &MarkedRow) -> String {
    // Moodle shows the cell as HTML.
    let html = short_feedback(row)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    // A square bracket inside the feedback would keep it from being recognised next time.
    let without_brackets = html.replace('[', "(").replace(']', ")");
    format!("[{without_brackets} (fleetgrade)]")
}
