//! Builds a `Problem` from a built-in problem's `Rules`.
//!
//! A `Problem` is made of parts, such as a solver and a generator, that work on inputs as bytes.
//! The rules work on parsed inputs. An `Adapter` serves as each part: it parses the bytes, calls
//! the rules, and turns the result back into bytes.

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
    SizeParameter, Solver, ValidInput, Validator, look_up_title,
};

/// Builds a problem with a solution, generators, a validator, a shrinker, samples and mistakes.
pub fn assemble_problem<R: Rules>(
    rules: R,
    name: &str,
    sample_inputs: &[impl AsRef<[u8]>],
) -> Problem {
    // Old versions of the generator are kept, so that a teacher can make an old case set again.
    // Each version gets an adapter. `case_makers` gives the first version, and `later_case_makers`
    // gives the others in order.
    let mut newest_adapter = Adapter::new(rules, name, rules.case_makers());
    let mut earlier_generators: Vec<Arc<dyn Generator>> = Vec::new();
    for case_makers in rules.later_case_makers() {
        earlier_generators.push(newest_adapter);
        newest_adapter = Adapter::new(rules, name, case_makers);
    }

    Problem {
        name: Some(name.to_owned()),
        samples: tidy_samples(&rules, sample_inputs),
        mistakes: list_mistakes(&newest_adapter),
        // The newest adapter serves as each of these parts. A shrinker simplifies a failing input.
        solution: Some(newest_adapter.clone()),
        generator: Some(newest_adapter.clone()),
        earlier_generators,
        validator: Some(newest_adapter.clone()),
        shrinker: Some(newest_adapter),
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
            input: to_bytes(parsed).into(),
            stored_answer: None,
        });
    }
    samples
}

/// Lists the problem's known mistakes. The adapter predicts what a program with a mistake prints.
fn list_mistakes<R: Rules>(adapter: &Arc<Adapter<R>>) -> Vec<Mistake> {
    R::MISTAKES
        .iter()
        .map(|mistake| Mistake {
            name: mistake.name.to_owned(),
            advice: mistake.advice.to_owned(),
            // A program with this mistake fails on the confirming input, while a program that only
            // has similar symptoms passes.
            confirming_input: adapter.rules.input_to_confirm(mistake.name).map(to_bytes),
            imitator: Imitator::Model {
                model: adapter.clone(),
                // A mistake such as "off by one" can take several forms. Each form is one exact
                // bug, which the rules call a fault.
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

/// Turns a parsed input back into text.
pub fn to_bytes(input: impl Display) -> Vec<u8> {
    input.to_string().into_bytes()
}

/// Implements the traits of a problem's parts by calling its rules.
struct Adapter<R: Rules> {
    rules: R,
    problem_name: String,
    /// One version of the generator. Each maker builds a named case, which tests one thing on
    /// purpose.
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
    fn validate(&self, input: &Invocation) -> Result<ValidInput> {
        let mut reader = Reader::new(&input.stdin);
        let parsed = read_to_end(&self.rules, &mut reader)?;

        // Printing the parsed input gives it the statement's spacing.
        let reprinted_input = to_bytes(parsed);
        let tidied_input = if reprinted_input == input.stdin {
            None
        } else {
            Some(reprinted_input)
        };
        Ok(ValidInput {
            warnings: reader.warnings,
            tidied_input,
        })
    }

    /// Names each extreme that the constraints allow, and says whether the input reaches it.
    fn boundaries(&self, input: &Invocation) -> Vec<(&'static str, bool)> {
        match parse_input(&self.rules, &input.stdin) {
            Ok(parsed) => self.rules.extremes_reached(&parsed),
            Err(_) => Vec::new(),
        }
    }
}

impl<R: Rules> Generator for Adapter<R> {
    fn generate(
        &self,
        kind: CaseKind,
        size_flags: &SizeBounds,
        rng: &mut Rng,
    ) -> Result<Option<Invocation>> {
        let generated = match kind {
            CaseKind::Named(index) => self.case_makers[index].make(size_flags, rng),
            CaseKind::Random { size } => self.rules.random_input(size, size_flags, rng),
        };
        match generated {
            Some(input) if self.rules.fits_sizes(&input, size_flags) => {
                Ok(Some(to_bytes(input).into()))
            }
            _ => Ok(None),
        }
    }

    /// A built-in generator takes all of its randomness from the seed.
    fn is_known_to_be_seeded(&self) -> bool {
        true
    }

    fn named_cases(&self) -> Vec<&'static str> {
        self.case_makers.iter().map(|maker| maker.name).collect()
    }

    fn title_of_case(&self, case_name: &str) -> Option<String> {
        look_up_title(R::CASE_TITLES, case_name)
    }

    fn parameters(&self) -> &'static [SizeParameter] {
        R::PARAMETERS
    }

    fn check_sizes(&self, size_flags: &SizeBounds) -> Result<()> {
        self.rules.check_sizes(size_flags)
    }

    fn fits_sizes(&self, input: &Invocation, size_flags: &SizeBounds) -> bool {
        parse_input(&self.rules, &input.stdin)
            .is_ok_and(|parsed| self.rules.fits_sizes(&parsed, size_flags))
    }
}

impl<R: Rules> Shrinker for Adapter<R> {
    fn simpler_inputs<'a>(
        &'a self,
        input: &'a Invocation,
    ) -> Box<dyn Iterator<Item = SimplerInput> + 'a> {
        let Ok(parsed) = parse_input(&self.rules, &input.stdin) else {
            return Box::new(std::iter::empty());
        };

        let original = to_bytes(&parsed);
        let simpler_inputs = self
            .rules
            .simpler_inputs(parsed)
            .map(to_bytes)
            .filter(move |simpler| *simpler != original)
            // The text was printed from a parsed input, and not cut out of the original text.
            .map(|simpler| SimplerInput::with_new_stdin(input, simpler));
        Box::new(simpler_inputs)
    }

    fn key(&self) -> Result<Key> {
        Solver::key(self)
    }
}

impl<R: Rules> Model for Adapter<R> {
    /// Predicts what a program does on the input if it has all these forms of mistakes.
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

/// A function that draws a parsed input. Its last argument is the line and the column at which a
/// student's output first differs from the answer, if it does.
type DrawInput<R> = fn(&R, &<R as Rules>::Input, Option<(usize, usize)>) -> Picture;

/// Makes an illustrator from a function that draws a parsed input.
pub fn make_illustrator<R: Rules>(rules: R, draw_input: DrawInput<R>) -> Arc<dyn Illustrator> {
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
