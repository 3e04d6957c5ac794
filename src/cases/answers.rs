//! Checks that a comparison which ignores part of an output still tells the answers apart.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use crate::compare;
use crate::problem::{Case, Judging, Problem};
use crate::text;

/// Refuses an answer of which nothing is left. Returns a warning if different answers become alike.
pub fn vet_answers(problem: &Problem, cases: &[Case]) -> Result<Option<String>> {
    let Judging::Compare(comparison) = &problem.judging else {
        return Ok(None);
    };
    let (mut emptied, mut alike) = (Vec::new(), None);
    let mut seen: HashMap<Vec<u8>, &Case> = HashMap::new();
    for case in cases.iter().filter(|case| case.expected.is_plain()) {
        let Some(counted) = comparison.what_counts(&case.expected.stdout) else {
            return Ok(None);
        };
        if counted.is_empty() {
            emptied.push(&case.name);
        }
        let first = *seen.entry(counted).or_insert(case);
        // Where the rest only repeats the input, as in `2 + 2 = 4`, its words are still the same.
        if compare::words(&first.expected.stdout) != compare::words(&case.expected.stdout) {
            alike.get_or_insert((&first.name, &case.name));
        }
    }
    let setting = comparison.describe();
    ensure!(
        emptied.is_empty(),
        "`{setting}` leaves nothing of the answer to {}, so any output would pass; choose another comparison, or \
         mend those answers",
        text::list(emptied)
    );
    Ok(alike.map(|(first, second)| {
        format!("`{setting}` makes the different answers to {first} and {second} alike, so a wrong output may pass")
    }))
}
