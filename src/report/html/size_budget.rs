//! Limits how much source code and how many failed cases the HTML report holds, so that a browser
//! opens it at once. With these limits, the report on a thousand students stays under 20 MB.
//!
//! The details of all failed cases go into one list. Each case refers to its entry in that list by
//! a *failure number*.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::marks::CaseResult;
use crate::results::SourceText;
use crate::text;

const SOURCE_BYTES_FOR_CLASS: usize = 5 * 1024 * 1024;
const FAILURE_BYTES_FOR_CLASS: usize = 7 * 1024 * 1024;

/// The failure number of a case whose details are not in the report. Real numbers start at 1.
const NO_FAILURE: usize = 0;

/// Divides the bytes among the students' programs. Each program's *allowance* is the bytes that are
/// left, divided by the programs that are left. So what one program does not use goes to the
/// others.
pub struct SizeBudget {
    programs_left: usize,
    source_bytes_left: usize,
    failure_bytes_left: usize,
    /// The details of the failed cases. Programs that fail in the same way share one entry.
    failures: Vec<Value>,
    /// The number of each entry in `failures`, by the entry's JSON text.
    failure_numbers: HashMap<String, usize>,
}

impl SizeBudget {
    pub fn new(program_count: usize) -> Self {
        Self {
            programs_left: program_count,
            source_bytes_left: SOURCE_BYTES_FOR_CLASS,
            failure_bytes_left: FAILURE_BYTES_FOR_CLASS,
            failures: Vec::new(),
            failure_numbers: HashMap::new(),
        }
    }

    /// Cuts a program's sources to its allowance, and stores as many of its failures as fit.
    /// Returns the failure number of each of its cases. An entry of `case_results` is `None` if the
    /// case has no result, as when the program did not compile.
    pub fn add_program(
        &mut self,
        sources: &mut [SourceText],
        case_results: &[Option<&CaseResult>],
    ) -> Vec<usize> {
        self.cut_sources(sources);
        let numbers = self.store_failures(case_results);
        self.programs_left = self.programs_left.saturating_sub(1);
        numbers
    }

    /// The stored failures, in the order of their numbers.
    pub fn into_failures(self) -> Vec<Value> {
        self.failures
    }

    fn allowance_from(&self, bytes_left: usize) -> usize {
        bytes_left / self.programs_left.max(1)
    }

    fn cut_sources(&mut self, sources: &mut [SourceText]) {
        let no_line_limit = usize::MAX;
        let mut allowance = self.allowance_from(self.source_bytes_left);
        for source in sources {
            source.text = text::excerpt(&source.text, no_line_limit, allowance);
            allowance = allowance.saturating_sub(source.text.len());
            self.source_bytes_left = self.source_bytes_left.saturating_sub(source.text.len());
        }
    }

    fn store_failures(&mut self, case_results: &[Option<&CaseResult>]) -> Vec<usize> {
        let mut allowance = self.allowance_from(self.failure_bytes_left);
        let mut numbers = Vec::new();
        for case_result in case_results {
            // Only a failed case has a message.
            let number = match case_result {
                Some(result) if !result.message.is_empty() => {
                    self.store_failure(result, &mut allowance)
                }
                _ => NO_FAILURE,
            };
            numbers.push(number);
        }
        numbers
    }

    /// Stores one failure if it is new and fits into `allowance`, and returns its number.
    fn store_failure(&mut self, result: &CaseResult, allowance: &mut usize) -> usize {
        // A list takes less room than an object. `failures.js` reads the fields in this order.
        // What a unit test says includes any stack trace, and so takes the place of standard error.
        let last_words = match result.test_message.as_str() {
            "" => &result.stderr,
            _ => &result.test_message,
        };
        let failure = json!([
            result.message,
            result.difference,
            result.output,
            last_words,
            result.shape_message
        ]);
        let failure_text = failure.to_string();
        if let Some(&number) = self.failure_numbers.get(&failure_text) {
            return number;
        }
        if failure_text.len() > *allowance {
            return NO_FAILURE;
        }

        *allowance -= failure_text.len();
        self.failure_bytes_left -= failure_text.len();
        self.failures.push(failure);
        // Numbers start at 1, so the new entry's number is the length of the list.
        let number = self.failures.len();
        self.failure_numbers.insert(failure_text, number);
        number
    }
}
