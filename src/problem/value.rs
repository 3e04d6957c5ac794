//! The `Problem` value. A part that a problem lacks is `None`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::case::{Case, Expected, Invocation};
use super::declared::DeclaredSolution;
use super::judging::{ExitCode, Judging, Referee};
use super::mistakes::{Form, Imitation, Imitator, Mistake};
use super::parts::{Generator, Illustrator, Scoring, Shrinker, Solver, Valid, Validator};
use crate::compare::Comparison;
use crate::files::MIB;
use crate::sandbox::Limits;

const USUAL_OUTPUT_LIMIT: u64 = 8 * MIB;
/// The limit while the accepted solutions are being timed.
const TIMING_SECONDS: f64 = 60.0;

/// The default is the problem of stored cases that are only compared.
#[derive(Clone, Default)]
pub struct Problem {
    pub name: Option<String>,
    pub about: About,
    pub limits: ProblemLimits,
    pub judging: Judging,
    /// For the cases and folders of cases that are judged in another way.
    pub judging_by_name: BTreeMap<String, Judging>,
    /// For the cases and folders of cases whose arguments a package gives.
    pub arguments_by_name: BTreeMap<String, Vec<String>>,
    pub exit_code: ExitCode,
    /// How the reference's answers compare with each other. Unlike `judging`, no setting changes
    /// it, so none changes the cases that a seed gives.
    pub comparison: Comparison,
    pub reference: Option<Arc<dyn Solver>>,
    pub generator: Option<Arc<dyn Generator>>,
    /// The versions before `generator`, from version 1, with which old sets are made again.
    pub earlier_generators: Vec<Arc<dyn Generator>>,
    pub validator: Option<Arc<dyn Validator>>,
    pub shrinker: Option<Arc<dyn Shrinker>>,
    pub illustrator: Option<Arc<dyn Illustrator>>,
    pub scoring: Option<Arc<dyn Scoring>>,
    pub editions: Option<Arc<dyn Editions>>,
    /// They go into every generated set.
    pub samples: Vec<Sample>,
    /// The teacher's hand-written inputs, which go into every set on top of its count.
    pub extra_cases: Vec<Sample>,
    pub mistakes: Vec<Mistake>,
    pub solutions: Vec<DeclaredSolution>,
    /// Where its own judge would do something else, for the teacher to know.
    pub caveats: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct About {
    pub title: String,
    pub statement: String,
    /// What students call their file for this problem.
    pub file_names: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct ProblemLimits {
    pub time: TimeLimit,
    /// Whether slower languages get their multiple of the time.
    pub is_multiplied: bool,
    pub memory_mib: f64,
    /// `None` leaves it to the size of each answer.
    pub output_mib: Option<f64>,
    /// The size of the source, past which it is not compiled.
    #[serde(skip)]
    pub code_kib: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum TimeLimit {
    Seconds(f64),
    /// The slowest accepted solution's time, times `factor`, plus `margin`, rounded up to a multiple of `step`.
    FromSolutions {
        factor: f64,
        margin: f64,
        step: f64,
    },
}

#[derive(Clone)]
pub struct Sample {
    pub name: String,
    pub input: Vec<u8>,
    /// The answer that the teacher stored, with its file as messages name it.
    pub stored_answer: Option<(String, Vec<u8>)>,
}

/// One exercise that is published in several wordings.
pub trait Editions: Send + Sync {
    fn others(&self) -> Vec<Edition>;

    /// An input of any edition, as this edition writes it.
    fn adopt(&self, input: &[u8]) -> Result<Vec<u8>>;
}

pub struct Edition {
    pub problem: Problem,
    /// The mistakes that a solution to it amounts to.
    pub mistakes: Vec<&'static str>,
    /// False for a mixture of editions, which explains a program and never marks it.
    pub is_published: bool,
}

/// What is given for the case, or else for the nearest folder around it.
fn nearest<'a, T>(by_name: &'a BTreeMap<String, T>, case_name: &str) -> Option<&'a T> {
    std::path::Path::new(case_name)
        .ancestors()
        .find_map(|name| by_name.get(name.to_str()?))
}

impl Problem {
    /// Its name, as messages and manifests give it.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    pub fn generator_version(&self) -> u32 {
        self.earlier_generators.len() as u32 + 1
    }

    /// The problem as it was when that version was its newest.
    pub fn with_generator_version(mut self, version: u32) -> Result<Self> {
        let newest = self.generator_version();
        ensure!(
            (1..=newest).contains(&version),
            "{} has no generator version {version}; its newest is {newest}, so use --generator-version {newest}",
            self.label()
        );
        if version < newest {
            self.earlier_generators.truncate(version as usize);
            self.generator = self.earlier_generators.pop();
        }
        Ok(self)
    }

    pub fn judging_of(&self, case_name: &str) -> &Judging {
        nearest(&self.judging_by_name, case_name).unwrap_or(&self.judging)
    }

    pub fn arguments_of(&self, case_name: &str) -> Option<&Vec<String>> {
        nearest(&self.arguments_by_name, case_name)
    }

    /// Present where a game stands in for answers.
    pub fn referee(&self) -> Option<&dyn Referee> {
        if let Judging::Play(referee) = &self.judging {
            Some(&**referee)
        } else {
            None
        }
    }

    pub fn solver(&self) -> Result<&dyn Solver> {
        self.reference.as_deref().context(
            "this problem has no reference solution; name one with --problem, or write the answer yourself",
        )
    }

    pub fn answer(&self, input: &Invocation) -> Result<Expected> {
        self.solver()?.solve(input)
    }

    /// A case with the reference's answer.
    pub fn case(&self, name: &str, input: impl Into<Invocation>) -> Result<Case> {
        let input = input.into();
        Ok(Case {
            name: name.to_owned(),
            expected: self.answer(&input)?,
            input,
        })
    }

    /// The same for a case that is to be like `stored`.
    pub fn case_like(&self, stored: &Case, input: Invocation) -> Result<Case> {
        let expected = self.solver()?.solve_like(&input, &stored.expected)?;
        Ok(Case {
            name: stored.name.clone(),
            input,
            expected,
        })
    }

    /// With no validator, anything is valid.
    pub fn validate(&self, input: &[u8]) -> Result<Valid> {
        self.validator.as_ref().map_or_else(
            || Ok(Valid::default()),
            |validator| validator.validate(input),
        )
    }

    /// Every form of every mistake.
    pub fn forms(&self) -> Vec<Form> {
        let forms_of = |(mistake, own): (usize, &Mistake)| {
            (0..own.forms()).map(move |form| Form { mistake, form })
        };
        self.mistakes
            .iter()
            .enumerate()
            .flat_map(forms_of)
            .collect()
    }

    /// What a program with all of these faults does. Only a model can combine them, or have none.
    pub fn imitate(&self, forms: &[Form], input: &Invocation) -> Result<Imitation> {
        let are_modelled = forms
            .iter()
            .all(|form| self.mistakes[form.mistake].is_modelled());
        let first = self
            .mistakes
            .get(forms.first().map_or(0, |form| form.mistake));
        match first.map(|mistake| &mistake.imitator) {
            Some(Imitator::Model { model, .. }) if are_modelled => {
                model.imitate(forms, &input.stdin)
            }
            Some(Imitator::Program(program)) if forms.len() == 1 => program.imitate(input),
            _ => Ok(Imitation::Unknown),
        }
    }
}

impl Default for ProblemLimits {
    fn default() -> Self {
        Self {
            time: TimeLimit::Seconds(2.0),
            is_multiplied: true,
            memory_mib: 256.0,
            output_mib: None,
            code_kib: None,
        }
    }
}

impl ProblemLimits {
    pub fn seconds(&self) -> f64 {
        if let TimeLimit::Seconds(seconds) = self.time {
            seconds
        } else {
            TIMING_SECONDS
        }
    }

    /// For a language with this multiplier, on a case with an answer of this many bytes.
    pub fn for_run(&self, multiplier: f64, answer_size: usize) -> Limits {
        let bytes = |mebibytes: f64| (mebibytes * MIB as f64) as u64;
        let cpu = Duration::from_secs_f64(
            self.seconds() * if self.is_multiplied { multiplier } else { 1.0 },
        );
        Limits {
            cpu,
            idle: cpu + cpu.max(Duration::from_secs(1)),
            memory: bytes(self.memory_mib),
            output: self
                .output_mib
                .map_or(USUAL_OUTPUT_LIMIT.max(2 * answer_size as u64), bytes),
        }
    }
}
