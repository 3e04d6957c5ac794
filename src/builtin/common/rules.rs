//! A built-in problem works on its own parsed input. This makes of it the parts that work on bytes.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;

use super::reader::Reader;
use crate::cache::Key;
use crate::problem::{
    CaseKind, Expected, Flaw, Form, Generator, Illustrator, Imitation, Imitator, Invocation,
    Mistake, Model, Parameter, Picture, Problem, Rng, Sample, Shrinker, Sizes, Smaller, Solver,
    Valid, Validator,
};

pub trait Rules: Copy + Send + Sync + 'static {
    /// Displays as the statement lays it out.
    type Input: Display;
    /// One form of one mistake.
    type Fault: Copy + Send + Sync + 'static;

    /// Each mistake's name, its advice and its forms.
    const MISTAKES: &[(&str, &str, &[Self::Fault])];
    /// The size flags that `check_sizes` and `obeys` enforce.
    const PARAMETERS: &[Parameter] = &[];

    fn parse(&self, reader: &mut Reader) -> Result<Self::Input, Flaw>;
    fn solve(&self, input: &Self::Input, answer: &mut dyn Write) -> io::Result<()>;
    /// Those of generator version 1.
    fn recipes(&self) -> Vec<Recipe<Self::Input>>;
    fn random(&self, size: u32, sizes: &Sizes, rng: &mut Rng) -> Option<Self::Input>;
    fn boundaries(&self, input: &Self::Input) -> Vec<(&'static str, bool)>;
    fn imitate(&self, faults: &[Self::Fault], input: &Self::Input) -> Imitation;
    fn smaller(&self, input: Self::Input) -> impl Iterator<Item = Self::Input>;

    /// The recipes of each version from 2 on. `random` and `MISTAKES` shape the sets of every version.
    fn later_recipes(&self) -> Vec<Vec<Recipe<Self::Input>>> {
        Vec::new()
    }

    fn witness(&self, _mistake: &str) -> Option<Self::Input> {
        None
    }

    fn check_sizes(&self, _sizes: &Sizes) -> Result<()> {
        Ok(())
    }

    fn obeys(&self, _input: &Self::Input, _sizes: &Sizes) -> bool {
        true
    }
}

type Make<Input> = dyn Fn(&Sizes, &mut Rng) -> Option<Input> + Send + Sync;

/// A way to make the kind of case that its name says.
pub struct Recipe<Input> {
    name: &'static str,
    make: Box<Make<Input>>,
}

impl<Input: 'static> Recipe<Input> {
    pub fn new(
        name: &'static str,
        make: impl Fn(&mut Rng) -> Input + Send + Sync + 'static,
    ) -> Self {
        Self::sized(name, move |_, rng| Some(make(rng)))
    }

    pub fn sized(
        name: &'static str,
        make: impl Fn(&Sizes, &mut Rng) -> Option<Input> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            make: Box::new(make),
        }
    }

    pub fn map(self, change: impl Fn(Input) -> Input + Send + Sync + 'static) -> Self {
        Self::sized(self.name, move |sizes, rng| {
            (self.make)(sizes, rng).map(&change)
        })
    }
}

/// Puts each new recipe in the place of the last one of some name, since a set has room for only so many.
pub fn replaced<Input>(
    mut recipes: Vec<Recipe<Input>>,
    replacements: impl IntoIterator<Item = (&'static str, Recipe<Input>)>,
) -> Vec<Recipe<Input>> {
    for (name, recipe) in replacements {
        *recipes
            .iter_mut()
            .rfind(|old| old.name == name)
            .expect("a recipe has this name") = recipe;
    }
    recipes
}

/// The inputs in the `samples` folder beside the calling file.
macro_rules! samples {
    ($($number:literal),+) => {
        &[$(include_str!(concat!("samples/sample-", $number, ".in"))),+]
    };
}
pub(in crate::builtin) use samples;

/// The fields of the first fault that matches a pattern.
macro_rules! find_fault {
    ($faults:expr, $pattern:pat => $value:expr) => {
        $faults.iter().find_map(|fault| {
            if let $pattern = *fault {
                Some($value)
            } else {
                None
            }
        })
    };
}
pub(in crate::builtin) use find_fault;

/// A problem with every part that its rules give.
pub fn problem_of<R: Rules>(rules: R, name: &str, samples: &[impl AsRef<[u8]>]) -> Problem {
    let parts_with = |recipes| {
        Arc::new(Parts {
            rules,
            name: name.to_owned(),
            recipes,
        })
    };
    let mut parts = parts_with(rules.recipes());
    let mut earlier_generators: Vec<Arc<dyn Generator>> = Vec::new();
    for recipes in rules.later_recipes() {
        earlier_generators.push(parts);
        parts = parts_with(recipes);
    }
    let mistake = |(name, advice, forms): &(&str, &str, &[R::Fault])| Mistake {
        name: (*name).to_owned(),
        advice: (*advice).to_owned(),
        witness: rules.witness(name).map(written),
        imitator: Imitator::Model {
            model: parts.clone(),
            forms: forms.len(),
        },
    };
    let sample = |(number, input): (usize, &[u8])| Sample {
        name: format!("sample-{number}"),
        input: written(parse(&rules, input).expect("the published samples are valid")),
        stored_answer: None,
    };
    Problem {
        name: Some(name.to_owned()),
        samples: (1..)
            .zip(samples.iter().map(AsRef::as_ref))
            .map(sample)
            .collect(),
        mistakes: R::MISTAKES.iter().map(mistake).collect(),
        reference: Some(parts.clone()),
        generator: Some(parts.clone()),
        earlier_generators,
        validator: Some(parts.clone()),
        shrinker: Some(parts),
        ..Problem::default()
    }
}

type Draw<R> = fn(&R, &<R as Rules>::Input, Option<(usize, usize)>) -> Picture;

pub fn illustrator<R: Rules>(rules: R, draw: Draw<R>) -> Option<Arc<dyn Illustrator>> {
    struct Drawing<R: Rules>(R, Draw<R>);
    impl<R: Rules> Illustrator for Drawing<R> {
        fn draw(&self, input: &[u8], spot: Option<(usize, usize)>) -> Option<Picture> {
            let Self(rules, draw) = self;
            Some(draw(rules, &parse(rules, input).ok()?, spot))
        }
    }
    Some(Arc::new(Drawing(rules, draw)))
}

pub fn parse<R: Rules>(rules: &R, input: &[u8]) -> Result<R::Input, Flaw> {
    Ok(parse_with_warnings(rules, input)?.0)
}

fn parse_with_warnings<R: Rules>(rules: &R, input: &[u8]) -> Result<(R::Input, Vec<Flaw>), Flaw> {
    let mut reader = Reader::new(input);
    let parsed = rules.parse(&mut reader)?;
    reader.finish()?;
    Ok((parsed, reader.warnings))
}

pub fn written(input: impl Display) -> Vec<u8> {
    input.to_string().into_bytes()
}

struct Parts<R: Rules> {
    rules: R,
    name: String,
    recipes: Vec<Recipe<R::Input>>,
}

impl<R: Rules> Solver for Parts<R> {
    fn solve(&self, input: &Invocation) -> Result<Expected> {
        let mut answer = Vec::new();
        self.print(input, &mut answer)?;
        Ok(answer.into())
    }

    fn key(&self) -> Result<Key> {
        Ok(Key::of("built in", &self.name))
    }

    fn is_instant(&self) -> bool {
        true
    }

    fn print(&self, input: &Invocation, output: &mut dyn Write) -> Result<()> {
        Ok(self
            .rules
            .solve(&parse(&self.rules, &input.stdin)?, output)?)
    }
}

impl<R: Rules> Validator for Parts<R> {
    fn validate(&self, input: &[u8]) -> Result<Valid> {
        let (parsed, warnings) = parse_with_warnings(&self.rules, input)?;
        Ok(Valid {
            warnings,
            tidied: Some(written(parsed)).filter(|tidy| tidy != input),
        })
    }

    fn boundaries(&self, input: &[u8]) -> Vec<(&'static str, bool)> {
        parse(&self.rules, input)
            .map(|input| self.rules.boundaries(&input))
            .unwrap_or_default()
    }
}

impl<R: Rules> Generator for Parts<R> {
    fn generate(&self, kind: CaseKind, sizes: &Sizes, rng: &mut Rng) -> Result<Option<Vec<u8>>> {
        let input = match kind {
            CaseKind::Recipe(position) => (self.recipes[position].make)(sizes, rng),
            CaseKind::Random { size } => self.rules.random(size, sizes, rng),
        };
        Ok(input
            .filter(|input| self.rules.obeys(input, sizes))
            .map(written))
    }

    fn is_known_to_be_seeded(&self) -> bool {
        true
    }

    fn recipes(&self) -> Vec<&'static str> {
        self.recipes.iter().map(|recipe| recipe.name).collect()
    }

    fn parameters(&self) -> &'static [Parameter] {
        R::PARAMETERS
    }

    fn check_sizes(&self, sizes: &Sizes) -> Result<()> {
        self.rules.check_sizes(sizes)
    }

    fn obeys(&self, input: &[u8], sizes: &Sizes) -> bool {
        parse(&self.rules, input).is_ok_and(|input| self.rules.obeys(&input, sizes))
    }
}

impl<R: Rules> Shrinker for Parts<R> {
    fn smaller<'a>(&'a self, input: &[u8]) -> Box<dyn Iterator<Item = Smaller> + 'a> {
        let Ok(parsed) = parse(&self.rules, input) else {
            return Box::new(std::iter::empty());
        };
        let original = written(&parsed);
        let candidates = self
            .rules
            .smaller(parsed)
            .map(written)
            .filter(move |input| *input != original);
        Box::new(candidates.map(|input| Smaller {
            input,
            is_new: true,
        }))
    }

    fn key(&self) -> Result<Key> {
        Solver::key(self)
    }
}

impl<R: Rules> Model for Parts<R> {
    fn imitate(&self, forms: &[Form], input: &[u8]) -> Result<Imitation> {
        let faults: Vec<R::Fault> = forms
            .iter()
            .map(|form| R::MISTAKES[form.mistake].2[form.form])
            .collect();
        Ok(self.rules.imitate(&faults, &parse(&self.rules, input)?))
    }
}
