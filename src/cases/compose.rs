//! Composes a set: the samples, the problem's named cases, and random ones from tiny to large.

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::spec::SetSpec;
use super::strengthen::strengthen;
use super::vary::{Traits, most_varied};
use crate::problem::{Case, CaseKind, Generator, Invocation, Problem, Rng, Sizes};
use crate::{files, text};

/// The most small inputs that are solved in the search for variety, unless they reach so many bytes first.
const CANDIDATES: usize = 300;
const CANDIDATE_BYTES: usize = 4 << 20;
const MOST_VARIED: usize = 200;

/// The reference failed on a generated input.
#[derive(Debug, thiserror::Error)]
#[error("no set was written, since case {name} of seed {seed} has no answer")]
pub struct Unanswered {
    name: String,
    seed: u64,
    pub input: Vec<u8>,
}

pub fn generator_of(problem: &Problem) -> Result<&dyn Generator> {
    problem.generator.as_deref().context(
        "this problem has no generator; describe its `input`, or name a `generator`, in its fleetgrade.toml",
    )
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
    add_named(
        generator,
        spec,
        sample_count + (spec.count - sample_count) * 3 / 4,
        &mut inputs,
    )?;
    let named_count = inputs.list.len();
    add_random(generator, spec, &mut inputs)?;

    let width = spec.count.to_string().len().max(3);
    let numbered = |position: usize, name: &str| {
        if position < sample_count {
            name.to_owned()
        } else {
            format!("{:0width$}-{name}", position + 1)
        }
    };
    let solve = |(name, input): (String, Vec<u8>), shown_as: String| {
        let input = Invocation::from(input);
        match problem.answer(&input) {
            Ok(expected) => Ok(Case {
                name,
                input,
                expected,
            }),
            Err(error) => Err(error.context(Unanswered {
                name: shown_as,
                seed: spec.seed,
                input: input.stdin,
            })),
        }
    };
    let solve_all = |inputs: Vec<(String, Vec<u8>)>, are_numbered: bool| {
        let solved = inputs.into_par_iter().enumerate().map(|(position, own)| {
            let shown_as = if are_numbered {
                numbered(position, &own.0)
            } else {
                own.0.clone()
            };
            solve(own, shown_as)
        });
        solved
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<Vec<_>>>()
    };
    let mut cases = solve_all(std::mem::take(&mut inputs.list), true)?;
    // The largest third of the random cases stay, and the rest compete with fresh ones.
    let rivals = named_count..cases.len() - (cases.len() - named_count) / 3;
    if !rivals.is_empty() && generator.traits(&cases[named_count].input.stdin).is_some() {
        add_candidates(
            generator,
            spec,
            CANDIDATES.min(20 * rivals.len()),
            &mut inputs,
        )?;
        vary(
            generator,
            &mut cases,
            rivals,
            solve_all(inputs.list, false)?,
        );
    }
    if !spec.is_huge() {
        strengthen(problem, generator, spec, &mut cases, named_count)?;
    }
    cases
        .iter_mut()
        .enumerate()
        .for_each(|(position, case)| case.name = numbered(position, &case.name));
    for extra in solve_all(
        problem
            .extra_cases
            .iter()
            .map(|own| (own.name.clone(), own.input.clone()))
            .collect(),
        false,
    )? {
        add_extra(&mut cases, extra);
    }
    Ok(cases)
}

/// The teacher's case takes the place of a hidden one with the same input.
fn add_extra(cases: &mut Vec<Case>, mut extra: Case) {
    cases.retain(|own| own.is_public() || own.input != extra.input);
    while cases
        .iter()
        .any(|own| own.name.eq_ignore_ascii_case(&extra.name))
    {
        extra.name += "-extra";
    }
    if cases.iter().all(|own| own.input != extra.input) {
        let place = if extra.is_public() {
            cases.iter().take_while(|own| own.is_public()).count()
        } else {
            cases.len()
        };
        cases.insert(place, extra);
    }
}

fn add_candidates(
    generator: &dyn Generator,
    spec: &SetSpec,
    count: usize,
    inputs: &mut Inputs,
) -> Result<()> {
    let mut bytes = 0;
    for position in 0..count {
        let kind = CaseKind::Random {
            size: 1 + position as u32 % 30,
        };
        if let Some(input) = generator.generate(kind, &spec.sizes, &mut spec.rng(4, position, 0))? {
            bytes += input.len();
            inputs.add("random-varied", input);
        }
        if bytes > CANDIDATE_BYTES {
            break;
        }
    }
    Ok(())
}

/// Fills the places of the `rivals` with the most varied of them and the candidates.
fn vary(
    generator: &dyn Generator,
    cases: &mut Vec<Case>,
    rivals: Range<usize>,
    mut candidates: Vec<Case>,
) {
    candidates.extend(cases.drain(rivals.clone()));
    let traits = |cases: &[Case]| -> Vec<Traits> {
        cases
            .par_iter()
            .map(|case| {
                Traits::of(
                    case,
                    generator.traits(&case.input.stdin).unwrap_or_default(),
                )
            })
            .collect()
    };
    let mut chosen = most_varied(
        &traits(cases),
        &traits(&candidates),
        rivals.len().min(MOST_VARIED),
    );
    let rest = (0..candidates.len())
        .rev()
        .filter(|at| !chosen.contains(at))
        .collect::<Vec<_>>();
    chosen.extend(rest.into_iter().take(rivals.len() - chosen.len()));
    cases.splice(
        rivals.start..rivals.start,
        chosen.into_iter().map(|at| candidates[at].clone()),
    );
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

fn add_named(
    generator: &dyn Generator,
    spec: &SetSpec,
    until: usize,
    inputs: &mut Inputs,
) -> Result<()> {
    let names = generator.recipes();
    let attempts = if spec.is_huge() { 1 } else { 60 };
    let follow = |recipe: usize| {
        let attempt = |attempt| {
            generator.generate(
                CaseKind::Recipe(recipe),
                &spec.sizes,
                &mut spec.rng(0, recipe, attempt),
            )
        };
        (0..attempts)
            .find_map(|number| attempt(number).transpose())
            .transpose()
    };
    let mut next = 0;
    while inputs.list.len() < until && next < names.len() {
        let recipes = next..names.len().min(next + until - inputs.list.len());
        next = recipes.end;
        let made = recipes
            .clone()
            .into_par_iter()
            .map(follow)
            .collect::<Result<Vec<_>>>()?;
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
    let size_of = |position: usize| {
        if wanted == 1 {
            50
        } else {
            (1 + 99 * position / (wanted - 1)) as u32
        }
    };
    let make = |position: usize, attempt: usize| {
        // A small size has few inputs, so each retry asks for a larger one.
        let kind = CaseKind::Random {
            size: (size_of(position) + attempt as u32).min(100),
        };
        let input = generator.generate(kind, &spec.sizes, &mut spec.rng(1, position, attempt));
        input.with_context(|| {
            format!(
                "cannot make case {} of seed {}",
                spec.count - wanted + position + 1,
                spec.seed
            )
        })
    };
    let first_attempts: Vec<_> = (0..wanted)
        .into_par_iter()
        .map(|position| make(position, 0))
        .collect();
    for (position, first) in first_attempts.into_iter().enumerate() {
        let name = format!(
            "random-{}",
            ["tiny", "small", "medium", "large"][(size_of(position) as usize - 1) / 25]
        );
        let (mut latest, mut retries) = (first?, 1..if is_seeded { 2000 } else { 4 });
        while !latest.clone().is_some_and(|input| inputs.add(&name, input)) {
            match (retries.next(), latest) {
                (Some(attempt), _) => latest = make(position, attempt)?,
                // A teacher's generator that repeats itself gets a warning, and its cases.
                (None, Some(input)) if !is_seeded => {
                    inputs.list.push((name, input));
                    break;
                }
                // The set then has every input that there is, or nearly.
                (None, _) if generator.parameters().is_empty() && !inputs.list.is_empty() => {
                    return Ok(());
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
            0 => CaseKind::Random { size: 50 },
            _ if recipes > 0 && attempt == 0 && position % 4 == 3 => {
                CaseKind::Recipe(position / 4 % recipes)
            }
            _ => CaseKind::Random {
                size: rng.between(1..=(10 + position).min(100)) as u32,
            },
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
    let make = |seed| {
        generator.generate(
            CaseKind::Random { size: 50 },
            &Sizes::default(),
            &mut Rng::new(seed, 0),
        )
    };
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
