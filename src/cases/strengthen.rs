//! Swaps cases until each known mistake is caught by several, or no swap helps.

use std::sync::OnceLock;

use anyhow::Result;
use rayon::prelude::*;

use super::read::by_size;
use super::spec::SetSpec;
use crate::problem::{Case, CaseKind, Form, Generator, Judging, Problem};

/// How many cases should catch each form of each mistake.
const ENOUGH: usize = 3;
const MOST_CANDIDATES: usize = 400;
const MOST_CANDIDATE_BYTES: usize = 20 << 20;

/// A case, and for each form whether it catches it, found out when first asked.
struct Entry {
    case: Case,
    catches: Vec<OnceLock<bool>>,
}

struct Catching<'a> {
    problem: &'a Problem,
    judging: Judging,
    forms: Vec<Form>,
}

/// The first `fixed` cases stay. A case that was swapped in may give way to one that is needed more.
pub fn strengthen(
    problem: &Problem,
    generator: &dyn Generator,
    spec: &SetSpec,
    cases: &mut Vec<Case>,
    fixed: usize,
) -> Result<()> {
    // Running wrong solutions on hundreds of candidates would take too long.
    let mut forms = problem.forms();
    forms.retain(|form| problem.mistakes[form.mistake].is_modelled());
    let catching = Catching {
        problem,
        judging: Judging::Compare(problem.comparison.clone()),
        forms,
    };
    let mut set: Vec<Entry> = cases.drain(..).map(|case| catching.entry(case)).collect();
    let (recipes, mut bytes) = (generator.recipes(), 0);
    let mut shortfalls = catching.shortfalls(&set);
    for number in 0..MOST_CANDIDATES {
        if weakness(&shortfalls) == 0 || bytes > MOST_CANDIDATE_BYTES {
            break;
        }
        let (kind, name) = match recipes.get(number % (recipes.len() + 4)) {
            Some(name) => (CaseKind::Recipe(number % (recipes.len() + 4)), *name),
            None => (CaseKind::Random { size: 60 }, "random-medium"),
        };
        let Some(input) = generator.generate(kind, &spec.sizes, &mut spec.rng(2, number, 0))?
        else {
            continue;
        };
        bytes += input.len();
        let mut candidate = catching.entry(problem.case(name, input)?);
        let helps = (0..shortfalls.len())
            .any(|form| shortfalls[form] > 0 && catching.catches(&candidate, form));
        if !helps
            || set
                .iter()
                .any(|entry| entry.case.input == candidate.case.input)
        {
            continue;
        }
        for slot in fixed..set.len() {
            std::mem::swap(&mut set[slot], &mut candidate);
            let after = catching.shortfalls(&set);
            if weakness(&after) < weakness(&shortfalls) {
                shortfalls = after;
                break;
            }
            std::mem::swap(&mut set[slot], &mut candidate);
        }
    }
    cases.extend(set.into_iter().map(|entry| entry.case));
    Ok(())
}

/// A form that nothing catches outweighs any number that few cases do.
fn weakness(shortfalls: &[usize]) -> usize {
    shortfalls
        .iter()
        .map(|&shortfall| {
            if shortfall == ENOUGH {
                10_000
            } else {
                shortfall * shortfall
            }
        })
        .sum()
}

impl Catching<'_> {
    fn entry(&self, case: Case) -> Entry {
        Entry {
            case,
            catches: self.forms.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    fn catches(&self, Entry { case, catches }: &Entry, form: usize) -> bool {
        *catches[form].get_or_init(|| {
            let behaviour = self.problem.imitate(&[self.forms[form]], &case.input);
            behaviour
                .and_then(|behaviour| self.judging.catches(case, &behaviour))
                .unwrap_or(false)
        })
    }

    /// For each form, how many more cases should catch it.
    fn shortfalls(&self, set: &[Entry]) -> Vec<usize> {
        let order = by_size(set.iter().map(|entry| &entry.case));
        let shortfall = |form| {
            ENOUGH
                - order
                    .iter()
                    .filter(|&&at| self.catches(&set[at], form))
                    .take(ENOUGH)
                    .count()
        };
        (0..self.forms.len())
            .into_par_iter()
            .map(shortfall)
            .collect()
    }
}
