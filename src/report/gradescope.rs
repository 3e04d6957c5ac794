//! The results.json that Gradescope's autograder reads.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::feedback::feedback;
use crate::results::{MarkedRow, Terms};
use crate::verdict::Verdict;

pub fn gradescope(terms: &Terms, row: &MarkedRow) -> Result<Value> {
    // Any results file gives a score there. With none, Gradescope reports that the autograder failed.
    let Some(score) = row.mark.score else {
        bail!(
            "{} has no mark (JE), so there is nothing to send: {}",
            row.id(),
            row.facts.message()
        )
    };
    let mut tests = Vec::new();
    for result in &row.facts.problems {
        for case in &result.cases {
            tests.push(json!({
                "name": result.label.qualify(&case.name),
                "name_format": "text",
                "status": if case.verdict == Verdict::Ac { "passed" } else { "failed" },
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
