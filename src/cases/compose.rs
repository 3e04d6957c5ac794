//! Composes a set: the samples, the problem's named cases, and random ones from tiny to large.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::strengthen::strengthen;
use super::{Case, Pair, find};
use crate::problem::{Kind, Problem, Rng, Sizes};
use crate::{files, text};

pub const DEFAULT_COUNT: usize = 50;
/// The seed of the sets that are used when no folder of cases is named.
pub const BUILT_IN_SEED: u64 = 1;

pub struct SetSpec {
    pub seed: u64,
    pub count: usize,
    pub sizes: Sizes,
}

impl SetSpec {
    /// The random numbers for one attempt at one case. They depend on nothing else, so neither does the case.
    pub(super) fn rng(&self, purpose: u64, position: usize, attempt: usize) -> Rng {
        Rng::new(self.seed, purpose << 56 | (position as u64) << 24 | attempt as u64)
    }

    /// Huge cases are too slow to throw away and try again.
    pub(super) fn is_huge(&self) -> bool {
        self.sizes.0.values().any(|span| span.least > 2000)
    }
}

pub fn compose(problem: &dyn Problem, order: &SetSpec) -> Result<Vec<Case>> {
    problem.check_sizes(&order.sizes)?;
    let mut inputs = Inputs::default();
    for (name, input) in samples(problem)? {
        if inputs.list.len() < order.count / 2 && problem.obeys(&input, &order.sizes) {
            inputs.add(&name, input);
        }
    }
    let sample_count = inputs.list.len();
    add_named(problem, order, sample_count + (order.count - sample_count) * 3 / 4, &mut inputs)?;
    let named_count = inputs.list.len();
    add_random(problem, order, &mut inputs)?;

    let width = order.count.to_string().len().max(3);
    let numbered = |position: usize, name: &str| {
        if position < sample_count { name.to_owned() } else { format!("{:0width$}-{name}", position + 1) }
    };
    let solve = |(position, (name, input)): (usize, (String, Vec<u8>))| {
        let failure = || {
            format!(
                "no set was written, since case {} of seed {} has no answer",
                numbered(position, &name),
                order.seed
            )
        };
        Ok(Case { answer: problem.answer(&input).with_context(failure)?, name, input })
    };
    let solved: Vec<Result<Case>> = inputs.list.into_par_iter().enumerate().map(solve).collect();
    let mut cases = solved.into_iter().collect::<Result<Vec<_>>>()?;
    if problem.about().folder.is_none() && !order.is_huge() {
        strengthen(problem, order, &mut cases, named_count)?;
    }
    cases.iter_mut().enumerate().for_each(|(position, case)| case.name = numbered(position, &case.name));
    Ok(cases)
}

#[derive(Default)]
struct Inputs {
    list: Vec<(String, Vec<u8>)>,
    hashes: HashSet<String>,
}

impl Inputs {
    /// False for a duplicate, which is left out.
    fn add(&mut self, name: &str, input: Vec<u8>) -> bool {
        let is_new = self.hashes.insert(files::hash([&input]));
        self.list.extend(is_new.then(|| (name.to_owned(), input)));
        is_new
    }
}

fn samples(problem: &dyn Problem) -> Result<Vec<(String, Vec<u8>)>> {
    let about = problem.about();
    let adopted =
        |(number, input): (usize, &&str)| Ok((format!("sample-{number}"), problem.adopt(input.as_bytes())?));
    let stored = stored_samples(problem)?.into_iter();
    let stored = stored.map(|pair| Ok((pair.name.replace('/', "-"), pair.read()?.input)));
    (1..).zip(about.samples).map(adopted).chain(stored).collect()
}

/// The samples in the folder of a problem that is not built in.
pub fn stored_samples(problem: &dyn Problem) -> Result<Vec<Pair>> {
    let Some(folder) = &problem.about().case_folder else { return Ok(Vec::new()) };
    // Those further down belong to sets that were generated before.
    let is_own = |pair: &Pair| super::is_public(pair.name.split('/').next().unwrap_or_default());
    Ok(find(folder)?.pairs.into_iter().filter(is_own).collect())
}

fn add_named(problem: &dyn Problem, order: &SetSpec, until: usize, inputs: &mut Inputs) -> Result<()> {
    let names = &problem.about().recipes;
    let attempts = if order.is_huge() { 1 } else { 60 };
    let follow = |recipe: usize| {
        let attempt = |attempt| {
            problem.generate(Kind::Recipe(recipe), &order.sizes, &mut order.rng(0, recipe, attempt))
        };
        (0..attempts).find_map(|number| attempt(number).transpose()).transpose()
    };
    let mut next = 0;
    while inputs.list.len() < until && next < names.len() {
        let recipes = next..names.len().min(next + until - inputs.list.len());
        next = recipes.end;
        let made = recipes.clone().into_par_iter().map(follow).collect::<Result<Vec<_>>>()?;
        for (name, input) in names[recipes].iter().zip(made) {
            input.map(|input| inputs.add(name, input));
        }
    }
    Ok(())
}

fn add_random(problem: &dyn Problem, order: &SetSpec, inputs: &mut Inputs) -> Result<()> {
    let wanted = order.count - inputs.list.len();
    let is_built_in = problem.about().folder.is_none();
    let size_of = |position: usize| if wanted == 1 { 50 } else { (1 + 99 * position / (wanted - 1)) as u32 };
    let make = |position: usize, attempt: usize| {
        // A small size has few inputs, so each retry asks for a larger one.
        let kind = Kind::Random { size: (size_of(position) + attempt as u32).min(100) };
        let input = problem.generate(kind, &order.sizes, &mut order.rng(1, position, attempt));
        input.with_context(|| {
            format!("cannot make case {} of seed {}", order.count - wanted + position + 1, order.seed)
        })
    };
    let first_attempts: Vec<_> = (0..wanted).into_par_iter().map(|position| make(position, 0)).collect();
    for (position, first) in first_attempts.into_iter().enumerate() {
        let name =
            format!("random-{}", ["tiny", "small", "medium", "large"][(size_of(position) as usize - 1) / 25]);
        let (mut latest, mut retries) = (first?, 1..if is_built_in { 2000 } else { 4 });
        while !latest.clone().is_some_and(|input| inputs.add(&name, input)) {
            match (retries.next(), latest) {
                (Some(attempt), _) => latest = make(position, attempt)?,
                // A teacher's generator that repeats itself gets a warning, and its cases.
                (None, Some(input)) if !is_built_in => {
                    inputs.list.push((name, input));
                    break;
                }
                (None, _) => bail!(
                    "only {} could be found within these sizes; ask for --count {}, or widen a size flag",
                    text::count(inputs.list.len(), "different case"),
                    inputs.list.len()
                ),
            }
        }
    }
    Ok(())
}

/// One input that belongs to no set. Later positions go through the named kinds and all the sizes.
pub fn random_input(problem: &dyn Problem, order: &SetSpec, position: usize) -> Result<Vec<u8>> {
    let recipes = problem.about().recipes.len();
    for attempt in 0..100 {
        let rng = &mut order.rng(3, position, attempt);
        let kind = match position {
            0 => Kind::Random { size: 50 },
            _ if recipes > 0 && attempt == 0 && position % 4 == 3 => Kind::Recipe(position / 4 % recipes),
            _ => Kind::Random { size: rng.between(1..=(10 + position).min(100)) as u32 },
        };
        if let Some(input) = problem.generate(kind, &order.sizes, rng)? {
            return Ok(input);
        }
    }
    bail!("no input could be found within these sizes; widen a size flag")
}

/// Tries a teacher's generator for the two faults that make a seed worthless.
pub fn generator_warnings(problem: &dyn Problem) -> Result<Vec<String>> {
    if problem.about().folder.is_none() {
        return Ok(Vec::new());
    }
    let make = |seed| problem.generate(Kind::Random { size: 50 }, &Sizes::default(), &mut Rng::new(seed, 0));
    let first = make(1)?;
    let started = Instant::now();
    let ignores_seed = make(2)? == first && make(3)? == first;
    // A generator that is seeded with the time changes only when the second does.
    std::thread::sleep(Duration::from_secs(1).saturating_sub(started.elapsed()));
    let warning = if make(1)? != first {
        "the generator gives different inputs for one seed, so this set cannot be made again; it should take all \
         its randomness from its first argument, and none from the clock"
    } else if ignores_seed {
        "the generator ignores its seed: different seeds give the same input; it should use its first argument"
    } else {
        return Ok(Vec::new());
    };
    Ok(vec![warning.to_owned()])
}
