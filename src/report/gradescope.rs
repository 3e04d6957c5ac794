//! Writes the `results.json` that Gradescope expects from an autograder, for one submission.

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::feedback::feedback;
use crate::results::{MarkedRow, Terms};
use crate::verdict::Verdict;

/// Gives the score, the feedback and the result of each case. `terms` describes the assignment, and
/// `row` holds the submission's mark and the facts of its grading.
///
/// This fails if a judge error (JE) left the submission without a mark. Gradescope takes a score
/// from any `results.json`, so no such file must be written then. Without the file, Gradescope
/// reports that the autograder failed.
pub fn gradescope_results(terms: &Terms, row: &MarkedRow) -> Result<Value> {
    ensure!(
        !row.mark.awaits_marker,
        "{} is not yet marked for {}, so there is nothing to send",
        row.id(),
        row.mark.unmarked_parts().join(", ")
    );
    let Some(score) = row.mark.score else {
        bail!(
            "{} has no mark (JE), so there is nothing to send: {}",
            row.id(),
            row.facts.message()
        )
    };

    let mut tests = Vec::new();
    for result in &row.facts.problems {
        for case in result.cases.iter() {
            let has_passed = case.verdict == Verdict::Ac;
            // If there are several problems, the problem's name comes first, as in `ex1/sample`.
            let full_case_name = result.label.qualify(&case.name);
            tests.push(json!({
                "name": full_case_name,
                "name_format": "text",
                "status": if has_passed { "passed" } else { "failed" },
                "output": case.verdict.meaning(),
                "output_format": "text",
                "visibility": "visible",
            }));
        }
    }
    Ok(json!({
        "score": score,
        "output": feedback(terms, row),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    }))
}
