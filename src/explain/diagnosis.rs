//! Works out why a student's program fails. There are three steps: shrink a failing input, match
//! the failures with known mistakes, and look for the faulty source lines with debugging tools.
//!
//! These steps run the program again, so its build must still exist.

use anyhow::Result;

use super::common_property::{CommonProperty, find_common_property};
use super::counterexample::Counterexample;
use super::dialogue::Dialogues;
use super::findings::{Findings, find_faulty_lines};
use super::naming::MistakeNamer;
use super::shrink::{Shrinking, shrink_first_failure};
use crate::grade::{Outcome, Runs, Tester};
use crate::sandbox::interrupt;

#[derive(Clone, Default)]
pub struct Diagnosis {
    /// The possible explanations. Each is a list of known mistakes, by name, that together would
    /// produce exactly the program's behaviour.
    pub mistake_sets: Vec<Vec<String>>,
    /// Whether the program gave different results on the same input.
    pub is_nondeterministic: bool,
    /// The smallest input that was found on which the program fails.
    pub smallest_failure: Option<Counterexample>,
    /// The source lines at which the program goes wrong.
    pub findings: Findings,
    /// What the inputs of the failed cases have in common.
    pub common_property: Option<CommonProperty>,
    /// The failures as a terminal shows them.
    pub dialogues: Dialogues,
}

/// Says which of the slow steps of a diagnosis are taken.
#[derive(Clone, Copy)]
pub struct DiagnosisOptions {
    /// Says for which failures to search for a smaller input on which the program still fails.
    pub shrinking: Shrinking,
    /// Whether to look for the source lines at which the program goes wrong.
    pub seeks_findings: bool,
}

pub struct Explainer {
    mistake_namer: MistakeNamer,
    options: DiagnosisOptions,
}

impl Explainer {
    pub fn new(options: DiagnosisOptions) -> Self {
        Self {
            mistake_namer: MistakeNamer::default(),
            options,
        }
    }

    /// Diagnoses the program that `tester` runs. The diagnosis is empty if no case failed.
    pub fn explain(&self, tester: &Tester, runs: &Runs) -> Result<Diagnosis> {
        let mut diagnosis = Diagnosis::default();
        if !runs.outcomes.iter().any(Outcome::has_failed) {
            return Ok(diagnosis);
        }
        interrupt::check()?;

        let shrink_result = shrink_first_failure(tester, runs, self.options.shrinking)?;
        diagnosis.smallest_failure = shrink_result.smallest;
        diagnosis.is_nondeterministic = shrink_result.is_nondeterministic;

        diagnosis.dialogues = Dialogues::record(tester, runs, diagnosis.smallest_failure.as_ref());

        // Output that changes from run to run could match a known mistake only by chance.
        if !diagnosis.is_nondeterministic {
            diagnosis.mistake_sets = self.mistake_namer.name_mistakes(tester, runs)?;
        }

        if self.options.seeks_findings {
            let search_result =
                find_faulty_lines(tester, runs, diagnosis.smallest_failure.as_ref());
            // If a debugging tool fails, its error is ignored, and there are simply no findings.
            diagnosis.findings = search_result.unwrap_or_default();
            if diagnosis.is_nondeterministic {
                diagnosis.findings.explain_varying_results();
            }
            diagnosis.common_property =
                find_common_property(runs, diagnosis.smallest_failure.as_ref());
        }
        // The error that was ignored above might have come from Ctrl-C, which must stop the
        // grading.
        interrupt::check()?;
        Ok(diagnosis)
    }
}
