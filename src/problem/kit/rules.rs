//! A built-in problem works on its own parsed input. This turns it into a `Problem`, which works on bytes.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;

use super::reader::Reader;
use crate::problem::Rng;
use crate::problem::{
    About, Edition, Flaw, Form, Imitation, Judging, Kind, Mistake, Picture, Problem, Referee, Sizes, Smaller,
    Valid,
};

pub trait Rules: Send + Sync + 'static {
    /// Displays as the statement lays it out.
    type Input: Display;
    /// One form of one mistake.
    type Fault: Copy + Send + Sync + 'static;

    /// Each mistake's name, its advice and its forms.
    const MISTAKES: &[(&str, &str, &[Self::Fault])];

    fn about(&self) -> About;
    fn parse(&self, reader: &mut Reader) -> Result<Self::Input, Flaw>;
    fn solve(&self, input: &Self::Input, answer: &mut dyn Write) -> io::Result<()>;
    fn recipes(&self) -> Vec<Recipe<Self::Input>>;
    fn random(&self, size: u32, sizes: &Sizes, rng: &mut Rng) -> Option<Self::Input>;
    fn boundaries(&self, input: &Self::Input) -> Vec<(&'static str, bool)>;
    fn imitate(&self, faults: &[Self::Fault], input: &Self::Input) -> Imitation;
    fn smaller(&self, input: Self::Input) -> impl Iterator<Item = Self::Input>;

    fn check_sizes(&self, _sizes: &Sizes) -> Result<()> {
        Ok(())
    }

    fn obeys(&self, _input: &Self::Input, _sizes: &Sizes) -> bool {
        true
    }

    fn draw(&self, _input: &Self::Input, _answer_line: Option<usize>) -> Option<Picture> {
        None
    }

    fn editions(&self) -> Vec<Edition> {
        Vec::new()
    }

    fn adopt(&self, input: Self::Input) -> Self::Input {
        input
    }

    fn referee(&self) -> Option<Arc<dyn Referee>> {
        None
    }
}

type Make<Input> = dyn Fn(&Sizes, &mut Rng) -> Option<Input> + Send + Sync;

/// A way to make the kind of case that its name says.
pub struct Recipe<Input> {
    name: &'static str,
    make: Box<Make<Input>>,
}

impl<Input> Recipe<Input> {
    pub fn new(name: &'static str, make: impl Fn(&mut Rng) -> Input + Send + Sync + 'static) -> Self {
        Self::sized(name, move |_, rng| Some(make(rng)))
    }

    pub fn sized(
        name: &'static str,
        make: impl Fn(&Sizes, &mut Rng) -> Option<Input> + Send + Sync + 'static,
    ) -> Self {
        Self { name, make: Box::new(make) }
    }
}

/// The inputs in the `samples` folder beside the calling file.
macro_rules! samples {
    ($($number:literal),+) => {
        &[$(include_str!(concat!("samples/sample-", $number, ".in"))),+]
    };
}
pub(in crate::problem) use samples;

/// The fields of the first fault that matches a pattern.
macro_rules! find_fault {
    ($faults:expr, $pattern:pat => $value:expr) => {
        $faults.iter().find_map(|fault| if let $pattern = *fault { Some($value) } else { None })
    };
}
pub(in crate::problem) use find_fault;

pub fn problem<R: Rules>(rules: R) -> Arc<dyn Problem> {
    let recipes = rules.recipes();
    let describe = |(name, advice, forms): &(&str, &str, &[R::Fault])| Mistake {
        name: (*name).to_owned(),
        advice: (*advice).to_owned(),
        forms: forms.len(),
    };
    let about = About {
        recipes: recipes.iter().map(|recipe| recipe.name).collect(),
        mistakes: R::MISTAKES.iter().map(describe).collect(),
        has_reference: true,
        has_generator: true,
        has_validator: true,
        is_interactive: rules.referee().is_some(),
        ..rules.about()
    };
    Arc::new(BuiltIn { rules, about, recipes })
}

struct BuiltIn<R: Rules> {
    rules: R,
    about: About,
    recipes: Vec<Recipe<R::Input>>,
}

impl<R: Rules> BuiltIn<R> {
    fn parse_with_warnings(&self, input: &[u8]) -> Result<(R::Input, Vec<Flaw>), Flaw> {
        let mut reader = Reader::new(input);
        let parsed = self.rules.parse(&mut reader)?;
        reader.finish()?;
        Ok((parsed, reader.warnings))
    }

    fn parse(&self, input: &[u8]) -> Result<R::Input, Flaw> {
        Ok(self.parse_with_warnings(input)?.0)
    }
}

fn written(input: impl Display) -> Vec<u8> {
    input.to_string().into_bytes()
}

impl<R: Rules> Problem for BuiltIn<R> {
    fn about(&self) -> &About {
        &self.about
    }

    fn validate(&self, input: &[u8]) -> Result<Valid> {
        let (parsed, warnings) = self.parse_with_warnings(input)?;
        Ok(Valid { warnings, tidied: Some(written(parsed)).filter(|tidy| tidy != input) })
    }

    fn solve(&self, input: &[u8], answer: &mut dyn Write) -> Result<()> {
        Ok(self.rules.solve(&self.parse(input)?, answer)?)
    }

    fn judging(&self, _: &str) -> Result<Judging> {
        Ok(self
            .rules
            .referee()
            .map_or_else(|| Judging::Compare(self.about.comparison.clone()), Judging::Play))
    }

    fn check_sizes(&self, sizes: &Sizes) -> Result<()> {
        self.rules.check_sizes(sizes)
    }

    fn obeys(&self, input: &[u8], sizes: &Sizes) -> bool {
        self.parse(input).is_ok_and(|input| self.rules.obeys(&input, sizes))
    }

    fn generate(&self, kind: Kind, sizes: &Sizes, rng: &mut Rng) -> Result<Option<Vec<u8>>> {
        let input = match kind {
            Kind::Recipe(position) => (self.recipes[position].make)(sizes, rng),
            Kind::Random { size } => self.rules.random(size, sizes, rng),
        };
        Ok(input.filter(|input| self.rules.obeys(input, sizes)).map(|input| written(self.rules.adopt(input))))
    }

    fn boundaries(&self, input: &[u8]) -> Vec<(&'static str, bool)> {
        self.parse(input).map(|input| self.rules.boundaries(&input)).unwrap_or_default()
    }

    fn imitate(&self, forms: &[Form], input: &[u8]) -> Result<Imitation> {
        let faults: Vec<R::Fault> = forms.iter().map(|form| R::MISTAKES[form.mistake].2[form.form]).collect();
        Ok(self.rules.imitate(&faults, &self.parse(input)?))
    }

    fn smaller<'a>(&'a self, input: &[u8]) -> Box<dyn Iterator<Item = Smaller> + 'a> {
        let parsed = self.parse(input).ok();
        let original = parsed.as_ref().map(written);
        let candidates = parsed.into_iter().flat_map(|input| self.rules.smaller(input)).map(written);
        Box::new(
            candidates
                .filter(move |input| Some(input) != original.as_ref())
                .map(|input| Smaller { input, is_new: true }),
        )
    }

    fn draw(&self, input: &[u8], answer_line: Option<usize>) -> Option<Picture> {
        self.rules.draw(&self.parse(input).ok()?, answer_line)
    }

    fn editions(&self) -> Vec<Edition> {
        self.rules.editions()
    }

    fn adopt(&self, input: &[u8]) -> Result<Vec<u8>> {
        Ok(written(self.rules.adopt(self.parse(input)?)))
    }
}
