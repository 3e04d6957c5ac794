//! The results.json that Gradescope's autograder reads.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::feedback::feedback;
use crate::marks::CaseResult;
use crate::results::{Results, Row};
use crate::verdict::Verdict;

pub fn gradescope(results: &Results, row: &Row) -> Result<Value> {
    // Any results file gives a score there. With none, Gradescope reports that the autograder failed.
    let Some(score) = row.score else {
        bail!("{} has no mark (JE), so there is nothing to send: {}", row.id, row.message)
    };
    let test = |case: &CaseResult| {
        json!({
            "name": case.name,
            "name_format": "text",
            "status": if case.verdict == Verdict::Ac { "passed" } else { "failed" },
            "output": case.verdict.meaning(),
            "output_format": "text",
            "visibility": "visible",
        })
    };
    Ok(json!({
        "score": score,
        "output": feedback(results, row),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": row.cases.iter().map(test).collect::<Vec<_>>(),
    }))
}
