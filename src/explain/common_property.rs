//! Finds one simple property that the inputs of a program's failed cases have, and no others.

use super::counterexample::Counterexample;
use crate::grade::Runs;
use crate::problem::{InputProperty, Simplicity};
use crate::verdict::Verdict;

/// With fewer passes, nearly any property of a failed input would set it apart.
const MIN_PASSES: usize = 3;
/// A broad property counts only if there are this many ways to pick as many cases as failed. It is
/// then unlikely to fit by chance.
const MIN_WAYS_TO_PICK: f64 = 200.0;

#[derive(Clone)]
pub struct CommonProperty {
    pub text: String,
    /// Whether an input that the student may see has the property, so that it gives nothing away.
    pub is_public: bool,
}

pub fn find_common_property(
    runs: &Runs,
    smallest: Option<&Counterexample>,
) -> Option<CommonProperty> {
    let suite = runs.suite;
    let mut of_failures = Vec::new();
    let mut of_passes = Vec::new();
    let mut is_public = false;
    for (index, (case, outcome)) in suite.cases().zip(&runs.outcomes).enumerate() {
        match outcome.verdict {
            Verdict::Skip | Verdict::Je => return None,
            Verdict::Ac => of_passes.push(suite.input_properties(index)?),
            _ => {
                of_failures.push(suite.input_properties(index)?);
                is_public |= case.is_public();
            }
        }
    }
    let property = dividing_property(&of_failures, &of_passes)?;

    if let Some(counterexample) = smallest {
        let validator = suite.problem.validator.as_ref()?;
        // A failing input that lacks the property shows that it fits the cases by chance.
        if !validator
            .properties(&counterexample.case.input)?
            .contains(property)
        {
            return None;
        }
        is_public |= counterexample.is_shareable;
    }
    Some(CommonProperty {
        text: property.text.clone(),
        is_public,
    })
}

fn dividing_property<'a>(
    of_failures: &[&'a [InputProperty]],
    of_passes: &[&[InputProperty]],
) -> Option<&'a InputProperty> {
    if of_passes.len() < MIN_PASSES {
        return None;
    }
    let may_be_broad = ways_to_pick(of_failures.len(), of_passes.len()) >= MIN_WAYS_TO_PICK;
    let divides = |property: &&InputProperty| {
        of_failures
            .iter()
            .all(|properties| properties.contains(property))
            && !of_passes
                .iter()
                .any(|properties| properties.contains(property))
    };
    of_failures
        .first()?
        .iter()
        .filter(|property| may_be_broad || property.simplicity == Simplicity::EdgeCase)
        .filter(divides)
        .min_by_key(|property| property.simplicity)
}

/// The binomial coefficient.
fn ways_to_pick(picked_count: usize, other_count: usize) -> f64 {
    let factors = (1..=picked_count).map(|step| (other_count + step) as f64 / step as f64);
    factors.product()
}
