//! Predicts what a program with known mistakes would do on a case.
//!
//! A form is one way of making a mistake. A fingerprint is a hash of a program's output.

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
    /// The program prints the wrong output that has this fingerprint.
    Prints(u64),
    /// The program crashes, or fails with output that cannot be predicted.
    Breaks,
    TooSlow,
    /// The program may pass or fail.
    Unknown,
}

/// The predictions by the key of the case and the form.
type PredictionCache = HashMap<(Key, MistakeForm), Prediction>;

/// Caches its predictions, since they are the same for every student.
#[derive(Default)]
pub struct Predictor {
    cache: Mutex<PredictionCache>,
}

impl Predictor {
    /// Predicts what a program with all of these forms does on the case.
    pub fn predict(
        &self,
        problem: &Problem,
        judged: &JudgedCase,
        forms: &[MistakeForm],
    ) -> Result<Prediction> {
        // Only single forms are cached. There are too many pairs, and few get past their first
        // case.
        let &[form] = forms else {
            return compute_prediction(problem, judged, forms);
        };
        let key = (judged.key.clone(), form);
        if let Some(&cached) = self.lock_cache().get(&key) {
            return Ok(cached);
        }
        let prediction = compute_prediction(problem, judged, forms)?;
        self.lock_cache().insert(key, prediction);
        Ok(prediction)
    }

    fn lock_cache(&self) -> MutexGuard<'_, PredictionCache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn compute_prediction(
    problem: &Problem,
    judged: &JudgedCase,
    forms: &[MistakeForm],
) -> Result<Prediction> {
    let case = &judged.case;
    let imitation = problem.imitate(forms, &case.input)?;

    // An error code is an exit code other than zero.
    let expected_error_code = case.expected.exit.filter(|&code| code != 0);
    let prediction = match &imitation {
        Imitation::Prints(output) => {
            if expected_error_code.is_some() {
                Prediction::Breaks
            } else if judged.judging.catches(case, &imitation)? {
                Prediction::Prints(compare::fingerprint(output))
            } else {
                Prediction::Passes
            }
        }
        Imitation::Does(run) => {
            if run.exit != expected_error_code {
                Prediction::Breaks
            } else if judged.judging.catches(case, &imitation)? {
                Prediction::Prints(grade::fingerprint(case, &run.stdout, &run.files))
            } else {
                Prediction::Passes
            }
        }
        Imitation::Breaks => Prediction::Breaks,
        Imitation::TooSlow => Prediction::TooSlow,
        Imitation::Unknown => Prediction::Unknown,
    };
    Ok(prediction)
}
