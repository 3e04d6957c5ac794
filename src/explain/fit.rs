//! Measures how well known mistakes fit what a program did on each case.
//!
//! A known mistake, such as "overflow", can be made in several exact ways, which are called its
//! *forms*. For each case, fleetgrade predicts what a program with some forms would do, and
//! compares that with what the student's program really did.

use anyhow::Result;

use super::prediction::{Prediction, Predictor};
use crate::grade::{Outcome, Suite};
use crate::problem::MistakeForm;
use crate::verdict::Verdict;

/// If this many failures have exactly the predicted output, the fit is not a coincidence.
const MIN_EXACT_FAILURES: usize = 2;
/// Failures whose output cannot be predicted are weaker evidence, so more of them are needed.
const MIN_PREDICTED_FAILURES: usize = 3;
/// A program that fails nearly every case would seem to fit any mistake. So failures without an
/// exact output count only if the program passes at least one case in every eight.
const MAX_CASES_PER_PASS: usize = 8;
/// A failure is unexplained if nothing could be predicted for its case. At most this many
/// unexplained failures are tolerated for each predicted failure.
const MAX_UNEXPLAINED_PER_PREDICTED: usize = 6;

/// Says how well forms fit. The variants are ordered from the worst fit to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Mismatch,
    /// The program fails on the predicted cases, but not all of its outputs could be predicted.
    SameCases,
    /// The program does exactly what is predicted on every case that it fails.
    SameOutputs,
}

/// Compares forms with the outcomes of one program.
pub struct FitMeter<'a> {
    pub predictor: &'a Predictor,
    pub suite: &'a Suite,
    /// The program's outcome on each case of the suite.
    pub outcomes: &'a [Outcome],
    /// The indices of all the cases, in the order in which they are compared.
    pub case_order: Vec<usize>,
}

/// Says how the outcome on one case compares with the prediction.
#[derive(PartialEq)]
enum CaseFit {
    PredictedPass,
    /// The program fails in exactly the predicted way.
    ExactFailure,
    /// The program fails as predicted, but the prediction does not say what it prints.
    InexactFailure,
    PassWithoutPrediction,
    FailureWithoutPrediction,
    /// The program passes where it should fail, fails where it should pass, or fails in another
    /// way.
    Contradiction,
}

#[derive(Default)]
struct FailureCounts {
    exact: usize,
    inexact: usize,
    unexplained: usize,
}

impl FitMeter<'_> {
    /// Measures how well these forms, taken together, explain the program's outcomes.
    pub fn measure(&self, forms: &[MistakeForm]) -> Result<Fit> {
        let mut failures = FailureCounts::default();
        for &case_index in &self.case_order {
            let case_fit = self.compare_case(case_index, forms)?;

            // A combination of several forms must fit every case exactly. There are so many
            // combinations that one of them would fit loosely by chance.
            let is_exact = case_fit == CaseFit::PredictedPass || case_fit == CaseFit::ExactFailure;
            if forms.len() > 1 && !is_exact {
                return Ok(Fit::Mismatch);
            }
            match case_fit {
                CaseFit::PredictedPass | CaseFit::PassWithoutPrediction => {}
                CaseFit::ExactFailure => failures.exact += 1,
                CaseFit::InexactFailure => failures.inexact += 1,
                CaseFit::FailureWithoutPrediction => failures.unexplained += 1,
                CaseFit::Contradiction => return Ok(Fit::Mismatch),
            }
        }

        let are_all_exact = failures.inexact == 0 && failures.unexplained == 0;
        if are_all_exact && failures.exact > 0 {
            Ok(Fit::SameOutputs)
        } else if self.is_enough_evidence(&failures) {
            Ok(Fit::SameCases)
        } else {
            Ok(Fit::Mismatch)
        }
    }

    fn compare_case(&self, case_index: usize, forms: &[MistakeForm]) -> Result<CaseFit> {
        let problem = &self.suite.problem;
        let judged_case = &self.suite.judged_cases[case_index];
        let prediction = self.predictor.predict(problem, judged_case, forms)?;
        let outcome = &self.outcomes[case_index];

        // A prediction comes either from a model of the mistake, or from really running a wrong
        // solution that the teacher wrote. A model can only guess at a crash or a timeout, but a
        // real run predicts those exactly.
        let is_from_real_run = forms
            .iter()
            .any(|form| !problem.mistakes[form.mistake_index].is_modelled());

        // The verdicts are accepted (`Ac`), wrong answer (`Wa`), presentation error (`Pe`), runtime
        // error (`Re`), and over the limit of time (`Tle`), memory (`Mle`) or output (`Ole`).
        // A fingerprint is a hash of an output. `Breaks` predicts a crash or an unknown wrong
        // output.
        let case_fit = match (prediction, outcome.verdict) {
            (Prediction::Passes, Verdict::Ac) => CaseFit::PredictedPass,
            (Prediction::WrongOutput { fingerprint }, Verdict::Wa | Verdict::Pe)
                if fingerprint == outcome.fingerprint =>
            {
                CaseFit::ExactFailure
            }
            (Prediction::Breaks, Verdict::Re) if is_from_real_run => CaseFit::ExactFailure,
            (Prediction::TooSlow, Verdict::Tle) if is_from_real_run => CaseFit::ExactFailure,
            (Prediction::Breaks, Verdict::Wa | Verdict::Pe | Verdict::Re | Verdict::Ole) => {
                CaseFit::InexactFailure
            }
            (Prediction::TooSlow, Verdict::Tle | Verdict::Mle) => CaseFit::InexactFailure,
            (Prediction::Unknown, Verdict::Ac) => CaseFit::PassWithoutPrediction,
            (Prediction::Unknown, _) => CaseFit::FailureWithoutPrediction,
            _ => CaseFit::Contradiction,
        };
        Ok(case_fit)
    }

    /// Whether the failures agree with the predictions too often for that to be chance.
    fn is_enough_evidence(&self, failures: &FailureCounts) -> bool {
        let predicted_count = failures.exact + failures.inexact;
        if failures.unexplained > MAX_UNEXPLAINED_PER_PREDICTED * predicted_count {
            return false;
        }
        if failures.exact >= MIN_EXACT_FAILURES {
            return true;
        }
        let pass_count = self
            .outcomes
            .iter()
            .filter(|outcome| outcome.verdict == Verdict::Ac)
            .count();
        let case_count = self.outcomes.len();
        let passes_enough = pass_count * MAX_CASES_PER_PASS >= case_count;
        predicted_count >= MIN_PREDICTED_FAILURES && passes_enough
    }
}
