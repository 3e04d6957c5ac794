//! Builds a `Problem` from a built-in problem's `Rules`.
//!
//! The rules work on parsed inputs, while the rest of fleetgrade works on bytes. The adapters in
//! this file parse and print in between.

use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;

use anyhow::Result;

use super::case_maker::CaseMaker;
use super::reader::Reader;
use super::rules::Rules;
use crate::cache::Key;
use crate::problem::{
    CaseKind, Expected, Flaw, Generator, Illustrator, Imitation, Imitator, Invocation, Mistake,
    MistakeForm, Model, Picture, Problem, Rng, Sample, Shrinker, SimplerInput, SizeBounds,
    SizeParameter, Solver, ValidInput, Validator,
};

/// Builds a problem with a solution, generators, a validator, a shrinker, samples and mistakes.
pub fn assemble_problem<R: Rules>(
    rules: R,
    name: &str,
    sample_inputs: &[impl AsRef<[u8]>],
) -> Problem {
    // Each generator version has an adapter. The newest adapter also serves as every other part.
    let mut newest = Adapter::new(rules, name, rules.case_makers());
    let mut earlier_generators: Vec<Arc<dyn Generator>> = Vec::new();
    for case_makers in rules.later_case_makers() {
        earlier_generators.push(newest);
        newest = Adapter::new(rules, name, case_makers);
    }

    Problem {
        name: Some(name.to_owned()),
        samples: tidy_samples(&rules, sample_inputs),
        mistakes: modelled_mistakes(&newest),
        reference: Some(newest.clone()),
        generator: Some(newest.clone()),
        earlier_generators,
        validator: Some(newest.clone()),
        shrinker: Some(newest),
        ..Problem::default()
    }
}

/// Numbers the samples, and gives them the spacing that the statement prescribes.
fn tidy_samples<R: Rules>(rules: &R, sample_inputs: &[impl AsRef<[u8]>]) -> Vec<Sample> {
    let mut samples = Vec::new();
    for (index, input) in sample_inputs.iter().enumerate() {
        let parsed = parse_input(rules, input.as_ref()).expect("the published samples are valid");
        samples.push(Sample {
            name: format!("sample-{}", index + 1),
            input: to_bytes(parsed),
            stored_answer: None,
        });
    }
    samples
}

fn modelled_mistakes<R: Rules>(adapter: &Arc<Adapter<R>>) -> Vec<Mistake> {
    R::MISTAKES
        .iter()
        .map(|mistake| Mistake {
            name: mistake.name.to_owned(),
            advice: mistake.advice.to_owned(),
            witness: adapter.rules.witness(mistake.name).map(to_bytes),
            imitator: Imitator::Model {
                model: adapter.clone(),
                forms: mistake.faults.len(),
            },
        })
        .collect()
}

/// Parses a whole input, and discards any warnings.
pub fn parse_input<R: Rules>(rules: &R, input: &[u8]) -> Result<R::Input, Flaw> {
    read_to_end(rules, &mut Reader::new(input))
}

fn read_to_end<R: Rules>(rules: &R, reader: &mut Reader) -> Result<R::Input, Flaw> {
    let parsed = rules.parse(reader)?;
    reader.expect_end()?;
    Ok(parsed)
}

/// Prints a parsed input.
pub fn to_bytes(input: impl Display) -> Vec<u8> {
    input.to_string().into_bytes()
}

/// Implements the traits of a problem's parts by calling its rules.
struct Adapter<R: Rules> {
    rules: R,
    problem_name: String,
    /// The named cases of one generator version.
    case_makers: Vec<CaseMaker<R::Input>>,
}

impl<R: Rules> Adapter<R> {
    fn new(rules: R, problem_name: &str, case_makers: Vec<CaseMaker<R::Input>>) -> Arc<Self> {
        Arc::new(Self {
            rules,
            problem_name: problem_name.to_owned(),
            case_makers,
        })
    }
}

impl<R: Rules> Solver for Adapter<R> {
    fn solve(&self, input: &Invocation) -> Result<Expected> {
        let mut answer = Vec::new();
        self.write_answer(input, &mut answer)?;
        Ok(Expected::from(answer))
    }

    fn key(&self) -> Result<Key> {
        Ok(Key::new("built in", &self.problem_name))
    }

    fn is_instant(&self) -> bool {
        true
    }

    fn write_answer(&self, input: &Invocation, output: &mut dyn Write) -> Result<()> {
        let parsed = parse_input(&self.rules, &input.stdin)?;
        self.rules.solve(&parsed, output)?;
        Ok(())
    }
}

impl<R: Rules> Validator for Adapter<R> {
    fn validate(&self, input: &[u8]) -> Result<ValidInput> {
        let mut reader = Reader::new(input);
        let parsed = read_to_end(&self.rules, &mut reader)?;

        let tidy_input = to_bytes(parsed);
        let tidied = if tidy_input == input {
            None
        } else {
            Some(tidy_input)
        };
        Ok(ValidInput {
            warnings: reader.warnings,
            tidied_input: tidied,
        })
    }

    fn boundaries(&self, input: &[u8]) -> Vec<(&'static str, bool)> {
        match parse_input(&self.rules, input) {
            Ok(parsed) => self.rules.boundaries(&parsed),
            Err(_) => Vec::new(),
        }
    }
}

impl<R: Rules> Generator for Adapter<R> {
    fn generate(
        &self,
        kind: CaseKind,
        sizes: &SizeBounds,
        rng: &mut Rng,
    ) -> Result<Option<Vec<u8>>> {
        let generated = match kind {
            CaseKind::Named(index) => self.case_makers[index].make(sizes, rng),
            CaseKind::Random { size } => self.rules.random_input(size, sizes, rng),
        };
        match generated {
            Some(input) if self.rules.fits_sizes(&input, sizes) => Ok(Some(to_bytes(input))),
            _ => Ok(None),
        }
    }

    fn is_known_to_be_seeded(&self) -> bool {
        true
    }

    fn named_cases(&self) -> Vec<&'static str> {
        self.case_makers.iter().map(|maker| maker.name).collect()
    }

    fn parameters(&self) -> &'static [SizeParameter] {
        R::PARAMETERS
    }

    fn check_sizes(&self, sizes: &SizeBounds) -> Result<()> {
        self.rules.check_sizes(sizes)
    }

    fn fits_sizes(&self, input: &[u8], sizes: &SizeBounds) -> bool {
        parse_input(&self.rules, input).is_ok_and(|parsed| self.rules.fits_sizes(&parsed, sizes))
    }
}

impl<R: Rules> Shrinker for Adapter<R> {
    fn simpler_inputs<'a>(&'a self, input: &[u8]) -> Box<dyn Iterator<Item = SimplerInput> + 'a> {
        let Ok(parsed) = parse_input(&self.rules, input) else {
            return Box::new(std::iter::empty());
        };

        let original = to_bytes(&parsed);
        let candidates = self
            .rules
            .simpler_inputs(parsed)
            .map(to_bytes)
            .filter(move |candidate| *candidate != original)
            .map(|candidate| SimplerInput {
                input: candidate,
                is_written_afresh: true,
            });
        Box::new(candidates)
    }

    fn key(&self) -> Result<Key> {
        Solver::key(self)
    }
}

impl<R: Rules> Model for Adapter<R> {
    fn imitate(&self, forms: &[MistakeForm], input: &[u8]) -> Result<Imitation> {
        let mut faults = Vec::new();
        for form in forms {
            let mistake = &R::MISTAKES[form.mistake_index];
            faults.push(mistake.faults[form.form_index]);
        }

        let parsed = parse_input(&self.rules, input)?;
        Ok(self.rules.imitate(&faults, &parsed))
    }
}

/// A function that draws a parsed input as it stands at a line and a column of the answer.
type DrawInput<R> = fn(&R, &<R as Rules>::Input, Option<(usize, usize)>) -> Picture;

/// Makes an illustrator from a function that draws a parsed input.
pub fn illustrator<R: Rules>(rules: R, draw_input: DrawInput<R>) -> Arc<dyn Illustrator> {
    Arc::new(DrawingAdapter { rules, draw_input })
}

struct DrawingAdapter<R: Rules> {
    rules: R,
    draw_input: DrawInput<R>,
}

impl<R: Rules> Illustrator for DrawingAdapter<R> {
    fn draw(&self, input: &[u8], answer_position: Option<(usize, usize)>) -> Option<Picture> {
        let parsed = parse_input(&self.rules, input).ok()?;
        Some((self.draw_input)(&self.rules, &parsed, answer_position))
    }
}
