//! Predicts what a program with known mistakes would do on a case.
//!
//! A *form* is one exact way of making a known mistake. For example, "the column is off by one" has
//! the forms "one too low" and "one too high". To name a student's mistakes, a search compares the
//! student's results with the predictions for each form, and then for each pair of forms.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::cache::Key;
use crate::compare;
use crate::grade::{self, JudgedCase};
use crate::problem::{Imitation, MistakeForm, Problem};

#[derive(Clone, Copy, PartialEq)]
pub enum Prediction {
    Passes,
    /// The program prints a wrong output. The fingerprint is a hash of that output.
    WrongOutput {
        fingerprint: u64,
    },
    /// The program crashes, or fails with output that cannot be predicted.
    Breaks,
    TooSlow,
    /// The program may pass or fail.
    Unknown,
}

/// Holds the prediction for each combination of a case's key and a single form.
type PredictionCache = HashMap<(Key, MistakeForm), Prediction>;

/// Makes predictions and caches them, since they are the same for every student.
#[derive(Default)]
pub struct Predictor {
    cache: Mutex<PredictionCache>,
}

impl Predictor {
    /// Predicts what a program with all of these forms does on the case.
    pub fn predict(
        &self,
        problem: &Problem,
        judged_case: &JudgedCase,
        forms: &[MistakeForm],
    ) -> Result<Prediction> {
        // Only the predictions for a single form are cached. There are too many pairs of forms to
        // keep, and the search rules most pairs out on the first case that it tries.
        let &[form] = forms else {
            return compute_prediction(problem, judged_case, forms);
        };
        let key = (judged_case.key.clone(), form);
        if let Some(&cached) = self.lock_cache().get(&key) {
            return Ok(cached);
        }
        let prediction = compute_prediction(problem, judged_case, forms)?;
        self.lock_cache().insert(key, prediction);
        Ok(prediction)
    }

    fn lock_cache(&self) -> MutexGuard<'_, PredictionCache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn compute_prediction(
    problem: &Problem,
    judged_case: &JudgedCase,
    forms: &[MistakeForm],
) -> Result<Prediction> {
    let case = &judged_case.case;
    // An imitation is what a program with these forms would print, write and exit with.
    let imitation = problem.imitate(forms, &case.input)?;

    // An error code is an exit code other than zero.
    let expected_error_code = case.expected.exit_code.filter(|&code| code != 0);
    // Below, `catches` tells whether the imitated program would fail the case.
    let prediction = match &imitation {
        Imitation::Prints(output) => {
            // A program that only prints exits with zero, which is wrong if an error is expected.
            if expected_error_code.is_some() {
                Prediction::Breaks
            } else if judged_case.judging.catches(case, &imitation)? {
                let fingerprint = compare::fingerprint(output);
                Prediction::WrongOutput { fingerprint }
            } else {
                Prediction::Passes
            }
        }
        // This program may also write files, or exit with an error code.
        Imitation::PrintsWithFilesOrExitCode(effects) => {
            if effects.exit_code != expected_error_code {
                Prediction::Breaks
            } else if judged_case.judging.catches(case, &imitation)? {
                let fingerprint = grade::fingerprint(
                    case,
                    &effects.stdout,
                    effects.stderr.as_deref().unwrap_or_default(),
                    &effects.files,
                );
                Prediction::WrongOutput { fingerprint }
            } else {
                Prediction::Passes
            }
        }
        Imitation::FailsUnpredictably => Prediction::Breaks,
        Imitation::TooSlow => Prediction::TooSlow,
        Imitation::Unknown => Prediction::Unknown,
    };
    Ok(prediction)
}
