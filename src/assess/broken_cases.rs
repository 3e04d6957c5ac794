//! Finds the cases that probably cannot run, where each input holds *calls* such as `area(2, 3)`.
//!
//! Without a solution, a misspelt function in a case looks like one that the student forgot. Only
//! the whole class shows the difference: nobody passes, and most crash on one line of the case.
//! A case that forgets `import math` is different, since it passes those who import that themselves.

use std::collections::HashMap;

use crate::languages::Python;
use crate::marks::CaseResult;
use crate::results::{Doubt, DoubtKind, ProblemResult, Results};
use crate::text;
use crate::verdict::Verdict;

const MIN_CRASHES: usize = 2;
const MAX_PRINTED_NAME_LENGTH: usize = 60;

pub struct BrokenCases<'a> {
    /// What the class did on each case, by the names of the problem and of the case.
    tallies: HashMap<(&'a str, &'a str), Tally>,
}

#[derive(Default)]
struct Tally {
    run_count: usize,
    is_passed: bool,
    crash_count_by_line: HashMap<usize, usize>,
}

impl<'a> BrokenCases<'a> {
    pub fn find(results: &'a Results) -> Self {
        let mut tallies: HashMap<_, Tally> = HashMap::new();
        for result in results.rows.iter().flat_map(|row| &row.problems) {
            for case in result.cases.iter() {
                let names = (result.label.as_str(), case.name.as_str());
                let tally = tallies.entry(names).or_default();
                tally.run_count += 1;
                tally.is_passed |= case.verdict.has_right_content();
                if let Some(line) = line_of_crash(case) {
                    *tally.crash_count_by_line.entry(line).or_default() += 1;
                }
            }
        }
        Self { tallies }
    }

    /// The doubt about the first broken case on which a program crashed.
    pub fn doubt_about(&self, result: &ProblemResult) -> Option<Doubt> {
        result.cases.iter().find_map(|case| {
            let line = line_of_crash(case)?;
            let name = text::one_line(&case.name, MAX_PRINTED_NAME_LENGTH);
            if let Some(module) = Python::unimported_module(&case.stderr) {
                return Some(Doubt {
                    kind: DoubtKind::SharedCause,
                    message: format!(
                        "crashed on line {line} of the case {name}, which uses `{module}`. If that \
                         is Python's module, add the line `import {module}` to the case."
                    ),
                });
            }

            let tally = self.tallies.get(&(result.label.as_str(), &case.name))?;
            let crash_count = *tally.crash_count_by_line.get(&line)?;
            if tally.is_passed || crash_count < MIN_CRASHES || crash_count <= tally.run_count / 2 {
                return None;
            }
            Some(Doubt {
                kind: DoubtKind::SharedCause,
                message: format!(
                    "crashed on line {line} of the case {name}, which nobody passes. Check that \
                     line; with a `solution`, every case is tried before anybody is marked."
                ),
            })
        })
    }
}

fn line_of_crash(case: &CaseResult) -> Option<usize> {
    if case.verdict != Verdict::Re {
        return None;
    }
    Python::line_of_crash_in_calls(&case.stderr)
}
