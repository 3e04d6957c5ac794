//! Composes a set: the samples, the problem's named cases, and random ones from tiny to large.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::spec::SetSpec;
use super::strengthen::strengthen;
use crate::problem::{Case, Generator, Invocation, Kind, Problem, Rng, Sizes};
use crate::{files, text};

/// The reference failed on a generated input.
#[derive(Debug, thiserror::Error)]
#[error("no set was written, since case {name} of seed {seed} has no answer")]
pub struct Unanswered {
    name: String,
    seed: u64,
    pub input: Vec<u8>,
}

pub fn generator_of(problem: &Problem) -> Result<&dyn Generator> {
    problem
        .generator
        .as_deref()
        .context("this problem has no generator; name one as `generator` in its fleetgrade.toml")
}

pub fn compose(problem: &Problem, spec: &SetSpec) -> Result<Vec<Case>> {
    let generator = generator_of(problem)?;
    generator.check_sizes(&spec.sizes)?;
    let mut inputs = Inputs::default();
    for sample in &problem.samples {
        if inputs.list.len() < spec.count / 2 && generator.obeys(&sample.input, &spec.sizes) {
            inputs.add(&sample.name, sample.input.clone());
        }
    }
    let sample_count = inputs.list.len();
    add_named(generator, spec, sample_count + (spec.count - sample_count) * 3 / 4, &mut inputs)?;
    let named_count = inputs.list.len();
    add_random(generator, spec, &mut inputs)?;

    let width = spec.count.to_string().len().max(3);
    let numbered = |position: usize, name: &str| {
        if position < sample_count { name.to_owned() } else { format!("{:0width$}-{name}", position + 1) }
    };
    let solve = |(position, (name, input)): (usize, (String, Vec<u8>))| {
        let input = Invocation::from(input);
        match problem.answer(&input) {
            Ok(expected) => Ok(Case { name, input, expected }),
            Err(error) => Err(error.context(Unanswered {
                name: numbered(position, &name),
                seed: spec.seed,
                input: input.stdin,
            })),
        }
    };
    let solved: Vec<Result<Case>> = inputs.list.into_par_iter().enumerate().map(solve).collect();
    let mut cases = solved.into_iter().collect::<Result<Vec<_>>>()?;
    if !spec.is_huge() {
        strengthen(problem, generator, spec, &mut cases, named_count)?;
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

fn add_named(generator: &dyn Generator, spec: &SetSpec, until: usize, inputs: &mut Inputs) -> Result<()> {
    let names = generator.recipes();
    let attempts = if spec.is_huge() { 1 } else { 60 };
    let follow = |recipe: usize| {
        let attempt = |attempt| {
            generator.generate(Kind::Recipe(recipe), &spec.sizes, &mut spec.rng(0, recipe, attempt))
        };
        (0..attempts).find_map(|number| attempt(number).transpose()).transpose()
    };
    let mut next = 0;
    while inputs.list.len() < until && next < names.len() {
        let recipes = next..names.len().min(next + until - inputs.list.len());
        next = recipes.end;
        let made = recipes.clone().into_par_iter().map(follow).collect::<Result<Vec<_>>>()?;
        for (name, input) in names[recipes].iter().zip(made) {
            if let Some(input) = input {
                inputs.add(name, input);
            }
        }
    }
    Ok(())
}

fn add_random(generator: &dyn Generator, spec: &SetSpec, inputs: &mut Inputs) -> Result<()> {
    let wanted = spec.count - inputs.list.len();
    let is_seeded = generator.is_known_to_be_seeded();
    let size_of = |position: usize| if wanted == 1 { 50 } else { (1 + 99 * position / (wanted - 1)) as u32 };
    let make = |position: usize, attempt: usize| {
        // A small size has few inputs, so each retry asks for a larger one.
        let kind = Kind::Random { size: (size_of(position) + attempt as u32).min(100) };
        let input = generator.generate(kind, &spec.sizes, &mut spec.rng(1, position, attempt));
        input.with_context(|| {
            format!("cannot make case {} of seed {}", spec.count - wanted + position + 1, spec.seed)
        })
    };
    let first_attempts: Vec<_> = (0..wanted).into_par_iter().map(|position| make(position, 0)).collect();
    for (position, first) in first_attempts.into_iter().enumerate() {
        let name =
            format!("random-{}", ["tiny", "small", "medium", "large"][(size_of(position) as usize - 1) / 25]);
        let (mut latest, mut retries) = (first?, 1..if is_seeded { 2000 } else { 4 });
        while !latest.clone().is_some_and(|input| inputs.add(&name, input)) {
            match (retries.next(), latest) {
                (Some(attempt), _) => latest = make(position, attempt)?,
                // A teacher's generator that repeats itself gets a warning, and its cases.
                (None, Some(input)) if !is_seeded => {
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
pub fn random_input(generator: &dyn Generator, spec: &SetSpec, position: usize) -> Result<Vec<u8>> {
    let recipes = generator.recipes().len();
    for attempt in 0..100 {
        let rng = &mut spec.rng(3, position, attempt);
        let kind = match position {
            0 => Kind::Random { size: 50 },
            _ if recipes > 0 && attempt == 0 && position % 4 == 3 => Kind::Recipe(position / 4 % recipes),
            _ => Kind::Random { size: rng.between(1..=(10 + position).min(100)) as u32 },
        };
        if let Some(input) = generator.generate(kind, &spec.sizes, rng)? {
            return Ok(input);
        }
    }
    bail!("no input could be found within these sizes; widen a size flag")
}

/// Tries a teacher's generator for the two faults that make a seed worthless.
pub fn generator_warning(generator: &dyn Generator) -> Result<Option<&'static str>> {
    if generator.is_known_to_be_seeded() {
        return Ok(None);
    }
    let make =
        |seed| generator.generate(Kind::Random { size: 50 }, &Sizes::default(), &mut Rng::new(seed, 0));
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
        return Ok(None);
    };
    Ok(Some(warning))
}
