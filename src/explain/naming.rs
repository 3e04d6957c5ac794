//! Names a mistake when a program does on every case just what that mistake does. It never guesses.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use crate::compare;
use crate::grade::{Assessment, Exam, Outcome};
use crate::problem::{Form, Imitation};
use crate::verdict::Verdict;

/// What a faulty program does on one case.
#[derive(Clone, Copy, PartialEq)]
enum Prediction {
    Passes,
    Prints(u64),
    Breaks,
    TooSlow,
    Unknown,
}

/// How well an explanation fits. A later kind beats an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    /// It fails where it should, with outputs that nobody could predict.
    Cases,
    Outputs,
}

type Explanations = Vec<Vec<String>>;

/// Remembers its work, since students repeat each other's mistakes.
#[derive(Default)]
pub struct Namer {
    predictions: Mutex<HashMap<(String, Form), Prediction>>,
    explanations: Mutex<HashMap<Vec<(Verdict, u64)>, Explanations>>,
}

impl Namer {
    pub fn name(&self, Assessment { exam, outcomes, diagnosis }: &mut Assessment) -> Result<()> {
        let behaviour: Vec<_> =
            outcomes.iter().map(|outcome| (outcome.verdict, outcome.fingerprint)).collect();
        let remembered = || self.explanations.lock().unwrap_or_else(PoisonError::into_inner);
        let known = remembered().get(&behaviour).cloned();
        let explanations = known.map_or_else(|| self.search(exam, outcomes), Ok)?;
        remembered().insert(behaviour, explanations.clone());
        for name in explanations.iter().flatten() {
            if !diagnosis.mistakes.contains(name) {
                diagnosis.mistakes.push(name.clone());
            }
        }
        if explanations.len() > 1 {
            diagnosis.alternatives = explanations;
        }
        Ok(())
    }

    fn search(&self, exam: &Exam, outcomes: &[Outcome]) -> Result<Explanations> {
        let about = exam.problem.about();
        // A player's moves are its own, so no model of ours can match them.
        if about.is_interactive
            || outcomes.iter().any(|outcome| matches!(outcome.verdict, Verdict::Skip | Verdict::Je))
        {
            return Ok(Vec::new());
        }
        // Small failing cases rule out the most explanations for the least work.
        let mut order = exam.by_size.clone();
        let first_failure = order.iter().position(|&at| outcomes[at].has_failed()).unwrap_or(0);
        order[..=first_failure].rotate_right(1);

        let forms = about.forms();
        let fit = |forms: &[Form]| Ok((self.fit(exam, outcomes, &order, forms)?, forms.to_vec()));
        let mut fits = forms.iter().map(|&form| fit(&[form])).collect::<Result<Vec<_>>>()?;
        if fits.iter().all(|(fit, _)| *fit != Fit::Outputs) {
            let pairs = forms
                .iter()
                .flat_map(|&a| forms.iter().filter(move |b| a.mistake < b.mistake).map(move |&b| [a, b]));
            for pair in pairs {
                fits.extend(Some(fit(&pair)?).filter(|(fit, _)| *fit == Fit::Outputs));
            }
        }
        let best = fits.iter().map(|(fit, _)| *fit).max().filter(|&best| best != Fit::None);
        let names =
            |forms: &[Form]| forms.iter().map(|form| about.mistakes[form.mistake].name.clone()).collect();
        let mut explanations: Explanations =
            fits.iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, forms)| names(forms)).collect();
        explanations.sort();
        explanations.dedup();
        Ok(explanations)
    }

    fn fit(&self, exam: &Exam, outcomes: &[Outcome], order: &[usize], forms: &[Form]) -> Result<Fit> {
        let (mut fit, mut confirmations, mut unexplained) = (Fit::Outputs, 0, 0);
        for &at in order {
            let Outcome { verdict, fingerprint, .. } = outcomes[at];
            match (self.predict(exam, at, forms)?, verdict) {
                (Prediction::Passes, Verdict::Ac) => {}
                (Prediction::Prints(own), Verdict::Wa | Verdict::Pe) if own == fingerprint => {
                    confirmations += 2
                }
                _ if forms.len() > 1 => return Ok(Fit::None),
                // One wrong answer where a mistake would break is too little to go on.
                (Prediction::Breaks, Verdict::Wa | Verdict::Pe) => {
                    (fit, confirmations) = (Fit::Cases, confirmations + 1)
                }
                (Prediction::Breaks, Verdict::Re | Verdict::Ole)
                | (Prediction::TooSlow, Verdict::Tle | Verdict::Mle) => {
                    (fit, confirmations) = (Fit::Cases, confirmations + 2);
                }
                (Prediction::Unknown, Verdict::Ac) => {}
                (Prediction::Unknown, _) => (fit, unexplained) = (Fit::Cases, unexplained + 1),
                _ => return Ok(Fit::None),
            }
        }
        let passes = outcomes.iter().filter(|outcome| outcome.verdict == Verdict::Ac).count();
        // A program that fails nearly everything would fit any mistake that breaks often.
        let is_telling =
            fit == Fit::Outputs || (8 * passes >= outcomes.len() && unexplained <= 4 * confirmations);
        Ok(if confirmations >= 2 && is_telling { fit } else { Fit::None })
    }

    fn predict(&self, exam: &Exam, at: usize, forms: &[Form]) -> Result<Prediction> {
        let (trial, case) = (&exam.trials[at], &exam.trials[at].case);
        let remembered = || self.predictions.lock().unwrap_or_else(PoisonError::into_inner);
        // There are too many pairs to remember, and few get past their first case.
        let key = if let [form] = forms { Some((trial.key.clone(), *form)) } else { None };
        if let Some(known) = key.as_ref().and_then(|key| remembered().get(key).copied()) {
            return Ok(known);
        }
        let behaviour = exam.problem.imitate(forms, &case.input)?;
        let prediction = match &behaviour {
            Imitation::Prints(_) if !trial.judging.catches(&case.input, &case.answer, &behaviour)? => {
                Prediction::Passes
            }
            Imitation::Prints(output) => Prediction::Prints(compare::fingerprint(output)),
            Imitation::Breaks => Prediction::Breaks,
            Imitation::TooSlow => Prediction::TooSlow,
            Imitation::Unknown => Prediction::Unknown,
        };
        remembered().extend(key.map(|key| (key, prediction)));
        Ok(prediction)
    }
}
