//! Our feedback in a cell that the teacher writes in too.

use std::sync::LazyLock;

use regex::Regex;

use crate::report::feedback::short_feedback;
use crate::results::MarkedRow;
use crate::text;

/// Only what stands between our own brackets is replaced. Moodle shows the cell as HTML.
pub fn with_feedback(cell: &str, row: &MarkedRow) -> String {
    // The first release wrote no brackets, and these are the sentences of it that nobody else would write.
    static OURS: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(
            r"\[Mark: [^\[\]]*\(fleetgrade\)\]|Mark: [\d.]+ of [\d.]+(?:, [a-z ]+\([a-z \d.]+\))?\. Passed \d+ of \d+ cases?\.(?: First failure: [a-z ]+\.)?",
        )
    });
    let plain = short_feedback(row)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    let ours = format!(
        "[{} (fleetgrade)]",
        plain.replace('[', "(").replace(']', ")")
    );
    match OURS.find(cell) {
        Some(earlier) => format!(
            "{}{ours}{}",
            &cell[..earlier.start()],
            &cell[earlier.end()..]
        ),
        None if cell.trim().is_empty() => ours,
        None => format!("{cell} {ours}"),
    }
}
