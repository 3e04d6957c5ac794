//! Composes a case set: first the samples, then the named cases, and then random cases from tiny to
//! large. A sample is an example from the problem's statement. A named case is a case that the
//! generator makes on purpose, such as `all-negative`.

use anyhow::Result;
use rayon::prelude::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use super::generator::require_generator;
use super::inputs::{InputCollector, NamedInput};
use super::strengthen::strengthen;
use super::variety::replace_with_most_varied;
use crate::cases::spec::SetSpec;
use crate::problem::{Case, Generator, Invocation, Problem};

/// A case's number is padded with zeros to at least this many digits.
const MIN_DIGITS: usize = 3;
/// Some random cases are replaced by more varied cases. This many alternatives are generated for
/// each case that can be replaced.
const ALTERNATIVES_PER_CASE: usize = 20;

/// The error for a generated input on which the teacher's solution failed.
#[derive(Debug, thiserror::Error)]
#[error("no set was written, since case {name} of seed {seed} has no answer")]
pub struct SolutionFailed {
    name: String,
    seed: u64,
    pub input: Invocation,
}

/// Whether the names of cases start with their positions, as in `007-all-negative`.
#[derive(Clone, Copy)]
enum Numbering {
    Off,
    /// The samples come first and keep their names. Every later case gets a number.
    AfterSamples {
        sample_count: usize,
        digits: usize,
    },
}

impl Numbering {
    fn full_name(self, index: usize, name: &str) -> String {
        let Self::AfterSamples {
            sample_count,
            digits,
        } = self
        else {
            return name.to_owned();
        };
        if index < sample_count {
            return name.to_owned();
        }
        let number = index + 1;
        format!("{number:0digits$}-{name}")
    }
}

pub fn compose_set(problem: &Problem, spec: &SetSpec) -> Result<Vec<Case>> {
    let generator = require_generator(problem)?;
    generator.check_sizes(&spec.sizes)?;

    let mut collector = InputCollector::new(generator, spec);
    collector.add_samples(&problem.samples);
    let sample_count = collector.count();
    collector.add_named_inputs()?;
    let first_random_index = collector.count();
    collector.add_random_inputs()?;

    let numbering = Numbering::AfterSamples {
        sample_count,
        digits: spec.count.to_string().len().max(MIN_DIGITS),
    };
    let mut cases = solve_all(problem, spec.seed, collector.take_inputs(), numbering)?;

    // The largest third of the random cases always stay. The smaller random cases can be replaced
    // by more varied cases. Variety is measured by the features that the generator lists for an
    // input.
    let random_count = cases.len() - first_random_index;
    let first_large_index = cases.len() - random_count / 3;
    let replaceable_places = first_random_index..first_large_index;
    if !replaceable_places.is_empty() && can_list_features(generator, &cases[first_random_index]) {
        collector.add_small_inputs(ALTERNATIVES_PER_CASE * replaceable_places.len())?;
        let alternatives = solve_all(problem, spec.seed, collector.take_inputs(), Numbering::Off)?;
        replace_with_most_varied(generator, &mut cases, replaceable_places, alternatives);
    }

    // `strengthen` replaces random cases until the set catches every mistake that students are
    // known to make. That means trying many new cases, which would take too long if they are huge.
    if !spec.is_huge() {
        cases = strengthen(problem, generator, spec, cases, first_random_index)?;
    }
    for (index, case) in cases.iter_mut().enumerate() {
        case.name = numbering.full_name(index, &case.name);
    }

    for case in solve_handwritten_inputs(problem, spec.seed)? {
        add_handwritten_case(&mut cases, case);
    }
    Ok(cases)
}

/// Whether the generator can list the features that set one input apart from another. A generator
/// does that for all inputs or for none, so one example is enough.
fn can_list_features(generator: &dyn Generator, example: &Case) -> bool {
    generator.distinguishing_features(&example.input).is_some()
}

/// Runs the solution on all the inputs. The seed and the numbering only appear in an error.
fn solve_all(
    problem: &Problem,
    seed: u64,
    inputs: Vec<NamedInput>,
    numbering: Numbering,
) -> Result<Vec<Case>> {
    let solve = |(index, NamedInput { name, input })| match problem.answer(&input) {
        Ok(expected) => Ok(Case::new(name, input, expected)),
        Err(error) => Err(error.context(SolutionFailed {
            name: numbering.full_name(index, &name),
            seed,
            input,
        })),
    };

    // If several cases fail, the error of the first should be reported, whichever thread was
    // fastest. So all the results are collected before any error is returned.
    let results: Vec<Result<Case>> = inputs.into_par_iter().enumerate().map(solve).collect();
    results.into_iter().collect()
}

/// Answers the inputs that the teacher wrote by hand and named with the setting `extra-cases`.
fn solve_handwritten_inputs(problem: &Problem, seed: u64) -> Result<Vec<Case>> {
    let mut inputs = Vec::new();
    for handwritten in &problem.extra_cases {
        inputs.push(NamedInput {
            name: handwritten.name.clone(),
            input: handwritten.input.clone(),
        });
    }
    solve_all(problem, seed, inputs, Numbering::Off)
}

/// Adds a case that the teacher wrote. A case is public if students can see it, and otherwise
/// hidden. If a hidden case has the same input, the new case replaces that case. If a public case
/// has the same input, the new case is left out.
fn add_handwritten_case(cases: &mut Vec<Case>, mut new_case: Case) {
    cases.retain(|case| case.is_public() || case.input != new_case.input);
    if cases.iter().any(|case| case.input == new_case.input) {
        return;
    }

    while is_name_taken(cases, &new_case.name) {
        new_case.name += "-extra";
    }
    if new_case.is_public() {
        // The public cases stay together at the start of the set.
        let public_count = cases.iter().take_while(|case| case.is_public()).count();
        cases.insert(public_count, new_case);
    } else {
        cases.push(new_case);
    }
}

fn is_name_taken(cases: &[Case], name: &str) -> bool {
    cases
        .iter()
        .any(|case| case.name.eq_ignore_ascii_case(name))
}
