//! A description as the parts of a problem.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};

use super::drawing::{Drawing, Plan, Sizes as PlannedSizes};
use super::events::{Event, Record, choices};
use super::reader::read;
use super::recipes::{LARGEST, recipes};
use super::scanner::Slip;
use super::shrinking::simpler;
use super::tree::{Description, Quote, Role};
use super::writer::{MOST_BYTES, Stop, write};
use super::{lines, words};
use crate::cache::Key;
use crate::problem::{CaseKind, Flaw, Generator, Rng, Shrinker, Sizes, Smaller, Valid, Validator};
use crate::sandbox::interrupt;

/// Past this, an input's choices take too much memory to shrink.
const MOST_SHRUNK_BYTES: usize = 2 << 20;
/// How many draws show whether a description, or a recipe, can be met.
const PROBES: u64 = 12;
/// The order among so many of an input's first numbers is one of its traits.
const COMPARED_NUMBERS: usize = 5;

/// The file that a description stands in, for messages.
pub struct Origin {
    pub file: String,
    pub document: String,
}

pub struct Described {
    description: Description,
    text: String,
    origin: Origin,
    /// A teacher's program with constraints of its own.
    further: Option<Arc<dyn Validator>>,
    recipes: OnceLock<Vec<(String, Plan)>>,
    /// Each site with a range, and the names of its ends.
    ends: Vec<(usize, [String; 2])>,
}

impl Origin {
    fn error(&self, text: &str, Slip { offset, message }: Slip) -> anyhow::Error {
        let document = self.document.replace("\r\n", "\n");
        let key = crate::text::pattern(r#"(?m)^\s*["']?input["']?\s*="#)
            .find(&document)
            .map_or(0, |key| key.end());
        // A string with escapes is not in the file as it is.
        anyhow!(match document[key..].find(text) {
            Some(start) => Flaw::at(document.as_bytes(), key + start + offset, None, message)
                .in_file(&self.file),
            None => Flaw::at(text.as_bytes(), offset, None, message)
                .in_file(format!("{}: `input`", self.file)),
        })
    }
}

impl Described {
    pub fn new(text: &str, origin: Origin, further: Option<Arc<dyn Validator>>) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let description = lines::parse(&text).map_err(|slip| origin.error(&text, slip))?;
        let ranged = description
            .sites
            .iter()
            .enumerate()
            .filter(|(_, own)| matches!(own.role, Role::Size | Role::Value { .. }));
        let ends = ranged
            .filter_map(|(site, own)| Some((site, own.label.as_ref()?)))
            .map(|(site, label)| {
                (
                    site,
                    ["least", "most"].map(|end| format!("{label} at its {end}")),
                )
            })
            .collect();
        let described = Self {
            description,
            text,
            origin,
            further,
            recipes: OnceLock::new(),
            ends,
        };
        described.ensure_met().map(|()| described)
    }

    pub fn in_words(&self) -> String {
        words::in_words(&self.description)
    }

    /// Refuses a description for which no input can be found.
    fn ensure_met(&self) -> Result<()> {
        let mut unmet = None;
        for probe in 0..PROBES {
            let rng = &mut Rng::new(0, probe);
            match write(
                &self.description,
                &mut Drawing::new(&self.description, Plan::random(1 + 3 * probe as u32), rng),
            ) {
                Ok(_) => return Ok(()),
                Err(Stop::Unmet(source, _)) => unmet = Some(source),
                Err(Stop::TooLarge(source)) => return Err(self.too_large(source)),
            }
        }
        let message = "no input was found that meets this; loosen it, or say it in a field's bounds, as in {b: int a..9}";
        Err(self.error(unmet.map_or(0, |source| source.offset), message.to_owned()))
    }

    fn error(&self, offset: usize, message: String) -> anyhow::Error {
        self.origin.error(&self.text, Slip { offset, message })
    }

    fn too_large(&self, source: &Quote) -> anyhow::Error {
        self.error(
            source.offset,
            format!(
                "an input could pass {} MiB here; lower a count",
                MOST_BYTES >> 20
            ),
        )
    }

    fn draw(&self, plan: Plan, rng: &mut Rng) -> Result<Option<Vec<u8>>> {
        interrupt::check()?;
        let mut drawing = Drawing::new(&self.description, plan, rng);
        match write(&self.description, &mut drawing) {
            Ok(input) => Ok(drawing.has_kept_to_the_plan().then_some(input)),
            Err(Stop::Unmet(..)) => Ok(None),
            Err(Stop::TooLarge(source)) => Err(self.too_large(source)),
        }
    }

    /// Those that apply to this description, as short inputs show.
    fn plans(&self) -> &[(String, Plan)] {
        let applies = |(_, plan): &(String, Plan)| {
            let short = Plan {
                sizes: PlannedSizes::Trial,
                ..*plan
            };
            plan.yields
                || (0..PROBES)
                    .any(|probe| !matches!(self.draw(short, &mut Rng::new(0, probe)), Ok(None)))
        };
        self.recipes.get_or_init(|| {
            recipes(&self.description)
                .into_iter()
                .filter(applies)
                .collect()
        })
    }
}

impl Generator for Described {
    fn generate(&self, kind: CaseKind, _: &Sizes, rng: &mut Rng) -> Result<Option<Vec<u8>>> {
        let plan = match kind {
            CaseKind::Recipe(position) => self.plans()[position].1,
            CaseKind::Random { size } => Plan::random(size),
        };
        let Some(input) = self.draw(plan, rng)? else {
            return Ok(None);
        };
        match self
            .further
            .as_ref()
            .map(|further| further.validate(&input))
        {
            Some(Err(error)) if error.is::<Flaw>() => Ok(None),
            Some(Err(error)) => Err(error),
            _ => Ok(Some(input)),
        }
    }

    fn is_known_to_be_seeded(&self) -> bool {
        true
    }

    fn recipes(&self) -> Vec<&str> {
        self.plans().iter().map(|(name, _)| name.as_str()).collect()
    }

    fn check_sizes(&self, _: &Sizes) -> Result<()> {
        self.draw(LARGEST, &mut Rng::new(0, 0)).map(drop)
    }

    fn traits(&self, input: &[u8]) -> Option<Vec<String>> {
        let events = read(&self.description, input, Record::Numbers).unwrap_or_default();
        let role = |site: usize| &self.description.sites[site].role;
        let numbers =
            choices(&events).filter(|(_, site, _)| matches!(role(*site), Role::Value { .. }));
        let numbers: Vec<i128> = numbers
            .map(|(.., value)| value)
            .take(COMPARED_NUMBERS)
            .collect();
        let ranks: Vec<usize> = numbers
            .iter()
            .map(|own| numbers.iter().filter(|other| *other < own).count())
            .collect();
        let mut traits = vec![format!("order {ranks:?}")];
        for (at, own) in numbers.iter().enumerate() {
            traits.push(format!("sign {at} {}", own.signum()));
            traits.extend(
                numbers[..at]
                    .iter()
                    .enumerate()
                    .map(|(before, other)| format!("pair {before} {at} {:?}", other.cmp(own))),
            );
            // A tie matters most at the least or the greatest value.
            let equals = numbers[..at]
                .iter()
                .enumerate()
                .filter(|(_, other)| *other == own);
            traits.extend(equals.map(|(before, _)| format!("tie {before} {at} at {}", ranks[at])));
        }
        let sizes = choices(&events)
            .filter(|(_, site, _)| matches!(role(*site), Role::Size | Role::Branch { .. }));
        traits.extend(
            sizes
                .take(COMPARED_NUMBERS)
                .map(|(_, site, value)| format!("size {site} {}", value.min(6 + value % 2))),
        );
        Some(traits)
    }
}

impl Validator for Described {
    fn validate(&self, input: &[u8]) -> Result<Valid> {
        read(&self.description, input, Record::Nothing)?;
        self.further
            .as_ref()
            .map_or(Ok(Valid::default()), |further| further.validate(input))
    }

    fn boundaries(&self, input: &[u8]) -> Vec<(&str, bool)> {
        let mut reached = vec![[false; 2]; self.description.sites.len()];
        for event in read(&self.description, input, Record::Numbers).unwrap_or_default() {
            if let Event::Chose {
                site,
                is_least,
                is_most,
                ..
            } = event
            {
                reached[site] = [reached[site][0] || is_least, reached[site][1] || is_most];
            }
        }
        self.ends
            .iter()
            .flat_map(|(site, names)| names.iter().map(String::as_str).zip(reached[*site]))
            .collect()
    }
}

impl Shrinker for Described {
    fn smaller<'a>(&'a self, input: &[u8]) -> Box<dyn Iterator<Item = Smaller> + 'a> {
        let events = (input.len() <= MOST_SHRUNK_BYTES)
            .then(|| read(&self.description, input, Record::Everything));
        let Some(Ok(events)) = events else {
            return Box::new(std::iter::empty());
        };
        let original = input.to_vec();
        let smaller = simpler(&self.description, events)
            .filter(move |own| own.len() <= original.len() && *own != original);
        Box::new(smaller.map(|input| Smaller {
            input,
            is_new: true,
        }))
    }

    fn key(&self) -> Result<Key> {
        Ok(Key::of("description", &self.text))
    }
}
