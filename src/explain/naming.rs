//! Names a mistake when a program does on every case just what that mistake does. It never guesses.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use crate::cache::Key;
use crate::compare;
use crate::grade::{Outcome, Runs, Suite, Tester, fingerprint};
use crate::problem::{Form, Imitation};
use crate::verdict::Verdict;

/// On how many cases a program must fail as a mistake would, where its outputs cannot be predicted.
const CONFIRMATIONS: usize = 3;

/// Every pair of forms can be tried on an input of this many bytes.
const SMALL_INPUT: usize = 400;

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

/// An edition, and what a program did on each of its cases.
type Behaviour = (String, Vec<(Verdict, u64)>);
type Explanations = Vec<Vec<String>>;

/// Remembers its work, since students repeat each other's mistakes.
#[derive(Default)]
pub struct Namer {
    predictions: Mutex<HashMap<(Key, Form), Prediction>>,
    explanations: Mutex<HashMap<Behaviour, Explanations>>,
}

impl Namer {
    /// Each set of mistakes that explains the runs.
    pub fn name(&self, tester: &Tester, runs: &Runs) -> Result<Explanations> {
        let Some((there, edition)) = &runs.elsewhere else {
            return confirmed(self.explanations(runs)?, tester, runs.suite);
        };
        let has_failed = there.outcomes.iter().any(Outcome::has_failed);
        let mut explanations = if has_failed {
            self.explanations(there)?
        } else {
            vec![Vec::new()]
        };
        for names in &mut explanations {
            names.extend(edition.mistakes.iter().map(|&name| name.to_owned()));
        }
        Ok(explanations)
    }

    fn explanations(
        &self,
        Runs {
            suite, outcomes, ..
        }: &Runs,
    ) -> Result<Explanations> {
        let behaviour: Vec<_> = outcomes
            .iter()
            .map(|outcome| (outcome.verdict, outcome.fingerprint))
            .collect();
        let key = (suite.problem.label().to_owned(), behaviour);
        let remembered = || {
            self.explanations
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let known = remembered().get(&key).cloned();
        let explanations = known.map_or_else(|| self.search(suite, outcomes), Ok)?;
        remembered().insert(key, explanations.clone());
        Ok(explanations)
    }

    fn search(&self, suite: &Suite, outcomes: &[Outcome]) -> Result<Explanations> {
        let problem = &suite.problem;
        // A player's moves are its own, so no model of ours can match them.
        if problem.referee().is_some()
            || outcomes
                .iter()
                .any(|outcome| matches!(outcome.verdict, Verdict::Skip | Verdict::Je))
        {
            return Ok(Vec::new());
        }
        // Small failing cases rule out the most explanations for the least work.
        let mut order = suite.by_size.clone();
        let first_failure = order
            .iter()
            .position(|&at| outcomes[at].has_failed())
            .unwrap_or(0);
        let fails_small = suite.judged[order[first_failure]].case.input.size() <= SMALL_INPUT;
        if fails_small {
            order[..=first_failure].rotate_right(1);
        }

        // Mistakes can add up to printing nothing, or cancel out where a stored answer is the wrong one.
        let prints_nothing = outcomes
            .iter()
            .all(|outcome| outcome.fingerprint == compare::fingerprint(b""));
        if prints_nothing || self.fit(suite, outcomes, &order, &[])? == Fit::Outputs {
            return Ok(Vec::new());
        }

        let mut forms = problem.forms();
        let fit = |forms: &[Form]| Ok((self.fit(suite, outcomes, &order, forms)?, forms.to_vec()));
        let mut fits = forms
            .iter()
            .map(|&form| fit(&[form]))
            .collect::<Result<Vec<_>>>()?;
        if fits.iter().all(|(fit, _)| *fit != Fit::Outputs) {
            if !fails_small {
                // Two faults seldom hide each other on every smaller case.
                let passes = |at: &usize, form: Form| {
                    self.predict(suite, *at, &[form])
                        .is_ok_and(|own| own == Prediction::Passes)
                };
                forms.retain(|&form| order[..first_failure].iter().all(|at| passes(at, form)));
            }
            let pairs = forms.iter().flat_map(|&a| {
                forms
                    .iter()
                    .filter(move |b| a.mistake < b.mistake)
                    .map(move |&b| [a, b])
            });
            for pair in pairs {
                fits.extend(Some(fit(&pair)?).filter(|(fit, _)| *fit == Fit::Outputs));
            }
        }
        let best = fits
            .iter()
            .map(|(fit, _)| *fit)
            .max()
            .filter(|&best| best != Fit::None);
        let names = |forms: &[Form]| {
            forms
                .iter()
                .map(|form| problem.mistakes[form.mistake].name.clone())
                .collect()
        };
        let mut explanations: Explanations = fits
            .iter()
            .filter(|(fit, _)| Some(*fit) == best)
            .map(|(_, forms)| names(forms))
            .collect();
        explanations.sort();
        explanations.dedup();
        Ok(explanations)
    }

    fn fit(
        &self,
        suite: &Suite,
        outcomes: &[Outcome],
        order: &[usize],
        forms: &[Form],
    ) -> Result<Fit> {
        // A teacher's wrong solution is run and not modelled, so its crash is as exact as its output.
        let is_observed = forms
            .iter()
            .any(|form| !suite.problem.mistakes[form.mistake].is_modelled());
        let (mut matches, mut confirmations, mut unexplained) = (0, 0, 0);
        for &at in order {
            let Outcome {
                verdict,
                fingerprint,
                ..
            } = outcomes[at];
            match (self.predict(suite, at, forms)?, verdict) {
                (Prediction::Passes, Verdict::Ac) => {}
                (Prediction::Prints(own), Verdict::Wa | Verdict::Pe) if own == fingerprint => {
                    matches += 1
                }
                (Prediction::Breaks, Verdict::Re) | (Prediction::TooSlow, Verdict::Tle)
                    if is_observed =>
                {
                    matches += 1
                }
                _ if forms.len() > 1 => return Ok(Fit::None),
                (Prediction::Breaks, Verdict::Wa | Verdict::Pe | Verdict::Re | Verdict::Ole)
                | (Prediction::TooSlow, Verdict::Tle | Verdict::Mle) => confirmations += 1,
                (Prediction::Unknown, Verdict::Ac) => {}
                (Prediction::Unknown, _) => unexplained += 1,
                _ => return Ok(Fit::None),
            }
        }
        if confirmations + unexplained == 0 {
            return Ok(if matches > 0 { Fit::Outputs } else { Fit::None });
        }
        // A few failures can lie where a mistake breaks by chance, and so can failing nearly everything.
        let passes = outcomes
            .iter()
            .filter(|outcome| outcome.verdict == Verdict::Ac)
            .count();
        let is_telling = matches > 1
            || (matches + confirmations >= CONFIRMATIONS && 8 * passes >= outcomes.len());
        Ok(
            if is_telling && unexplained <= 6 * (matches + confirmations) {
                Fit::Cases
            } else {
                Fit::None
            },
        )
    }

    fn predict(&self, suite: &Suite, at: usize, forms: &[Form]) -> Result<Prediction> {
        let (judged, case) = (&suite.judged[at], &suite.judged[at].case);
        let remembered = || {
            self.predictions
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        // There are too many pairs to remember, and few get past their first case.
        let key = if let [form] = forms {
            Some((judged.key.clone(), *form))
        } else {
            None
        };
        if let Some(known) = key.as_ref().and_then(|key| remembered().get(key).copied()) {
            return Ok(known);
        }
        let behaviour = suite.problem.imitate(forms, &case.input)?;
        let prediction = match &behaviour {
            Imitation::Does(run) if run.exit != case.expected.exit.filter(|&code| code != 0) => {
                Prediction::Breaks
            }
            Imitation::Prints(_) if case.expected.exit.is_some_and(|code| code != 0) => {
                Prediction::Breaks
            }
            Imitation::Prints(_) | Imitation::Does(_)
                if !judged.judging.catches(case, &behaviour)? =>
            {
                Prediction::Passes
            }
            Imitation::Prints(output) => Prediction::Prints(compare::fingerprint(output)),
            Imitation::Does(run) => Prediction::Prints(fingerprint(case, &run.stdout, &run.files)),
            Imitation::Breaks => Prediction::Breaks,
            Imitation::TooSlow => Prediction::TooSlow,
            Imitation::Unknown => Prediction::Unknown,
        };
        remembered().extend(key.map(|key| (key, prediction)));
        Ok(prediction)
    }
}

/// Drops a mistake whose witness the program passes, since it is then slow for another reason.
fn confirmed(explanations: Explanations, tester: &Tester, suite: &Suite) -> Result<Explanations> {
    let mut kept = Vec::new();
    for names in explanations {
        let mistakes = suite
            .problem
            .mistakes
            .iter()
            .filter(|own| names.contains(&own.name));
        let mut is_refuted = false;
        for input in mistakes.filter_map(|own| own.witness.clone()) {
            is_refuted |= !tester
                .outcome(&suite.case_like(&suite.judged[0], input.into())?)?
                .has_failed();
        }
        kept.extend((!is_refuted).then_some(names));
    }
    Ok(kept)
}
