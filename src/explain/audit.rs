//! How good a case set is: the mistakes that it catches, and the boundaries that it reaches.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::grade::Suite;
use crate::problem::{Form, Invocation, ProblemLabel};
use crate::verdict::Verdict;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Counts every case that catches each mistake.
    Full,
    /// Only finds out which mistakes survive.
    Survivors,
}

#[derive(Default, Serialize)]
pub struct Audit {
    pub format: u32,
    pub problem: String,
    pub cases: usize,
    pub mistakes: Vec<Caught>,
    pub survivors: Vec<String>,
    pub unreached_boundaries: Vec<String>,
    /// Groups of cases with the same input.
    pub duplicates: Vec<Vec<String>>,
    pub answers_all_alike: bool,
    pub solutions: Vec<Declared>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<MutantAudit>,
}

#[derive(Default, Serialize)]
pub struct MutantAudit {
    pub possible: usize,
    pub tried: usize,
    /// How many fresh inputs each survivor was tried on, if there is a generator.
    pub searched: Option<usize>,
    pub survivors: Vec<SurvivingMutant>,
}

#[derive(Serialize)]
pub struct SurvivingMutant {
    pub file: String,
    pub line: usize,
    pub source: String,
    pub change: String,
    /// One that tells it from the reference.
    pub input: Option<String>,
}

#[derive(Serialize)]
pub struct Caught {
    pub name: String,
    /// How many cases catch the form of the mistake that the fewest do.
    pub caught_by: usize,
    pub forms: usize,
    pub surviving_forms: usize,
}

/// One of a package's own solutions, beside what the package says of it.
#[derive(Serialize)]
pub struct Declared {
    pub name: String,
    pub verdict: Verdict,
    pub as_declared: bool,
    pub status: Agreement,
    pub message: String,
    pub points: f64,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Agreement {
    AsDeclared,
    Differs,
    /// We lack its language or a tool for it.
    NotRun,
    NothingDeclared,
}

impl Audit {
    pub fn of(suite: &Suite, depth: Depth) -> Result<Self> {
        let problem = &suite.problem;
        let catches = |form: Form| {
            let mut caught = 0;
            for judged in suite.by_size.iter().map(|&at| &suite.judged[at]) {
                let behaviour = suite.problem.imitate(&[form], &judged.case.input)?;
                caught += usize::from(judged.judging.catches(&judged.case, &behaviour)?);
                if caught > 0 && depth == Depth::Survivors {
                    break;
                }
            }
            Ok((form.mistake, caught))
        };
        let counts = problem
            .forms()
            .into_par_iter()
            .map(catches)
            .collect::<Result<Vec<_>>>()?;
        let caught = |forms: &[(usize, usize)]| Caught {
            name: problem.mistakes[forms[0].0].name.clone(),
            caught_by: forms.iter().map(|(_, caught)| *caught).min().unwrap_or(0),
            forms: forms.len(),
            surviving_forms: forms.iter().filter(|(_, caught)| *caught == 0).count(),
        };
        let mistakes: Vec<Caught> = counts.chunk_by(|a, b| a.0 == b.0).map(caught).collect();

        let boundaries = |input: &[u8]| {
            problem
                .validator
                .as_ref()
                .map(|own| own.boundaries(input))
                .unwrap_or_default()
        };
        let reached: Vec<_> = suite
            .judged
            .par_iter()
            .map(|judged| boundaries(&judged.case.input.stdin))
            .collect();
        let is_unreached = |at: &usize| {
            reached
                .iter()
                .all(|own| own.get(*at).is_none_or(|(_, reached)| !reached))
        };
        let mut by_input: BTreeMap<&Invocation, Vec<String>> = BTreeMap::new();
        suite.cases().for_each(|case| {
            by_input
                .entry(&case.input)
                .or_default()
                .push(case.name.clone())
        });
        Ok(Self {
            format: 1,
            problem: problem.label().to_owned(),
            cases: suite.judged.len(),
            survivors: mistakes
                .iter()
                .filter(|mistake| mistake.caught_by == 0)
                .map(|mistake| mistake.name.clone())
                .collect(),
            mistakes,
            unreached_boundaries: (0..reached[0].len())
                .filter(is_unreached)
                .map(|at| reached[0][at].0.to_owned())
                .collect(),
            duplicates: by_input
                .into_values()
                .filter(|names| names.len() > 1)
                .collect(),
            answers_all_alike: problem.referee().is_none()
                && suite.judged.len() > 2
                && suite
                    .cases()
                    .all(|case| case.expected == suite.judged[0].case.expected),
            solutions: Vec::new(),
            mutants: None,
        })
    }

    /// The audits of an assignment's problems as one, with each name under its problem's.
    pub fn joined<'a>(name: String, parts: impl Iterator<Item = (&'a ProblemLabel, Self)>) -> Self {
        let mut all = Self {
            format: 1,
            problem: name,
            ..Self::default()
        };
        for (problem, part) in parts {
            let named = |name: &String| problem.qualify(name);
            all.cases += part.cases;
            all.answers_all_alike |= part.answers_all_alike;
            all.mistakes
                .extend(part.mistakes.into_iter().map(|own| Caught {
                    name: named(&own.name),
                    ..own
                }));
            all.survivors.extend(part.survivors.iter().map(named));
            all.unreached_boundaries.extend(part.unreached_boundaries);
            if let Some(own) = part.mutants {
                let sum = all.mutants.get_or_insert_default();
                (sum.possible, sum.tried) = (sum.possible + own.possible, sum.tried + own.tried);
                sum.searched = sum.searched.or(own.searched);
                sum.survivors
                    .extend(own.survivors.into_iter().map(|own| SurvivingMutant {
                        file: named(&own.file),
                        ..own
                    }));
            }
            all.duplicates.extend(
                part.duplicates
                    .iter()
                    .map(|names| names.iter().map(named).collect()),
            );
            all.solutions
                .extend(part.solutions.into_iter().map(|own| Declared {
                    name: named(&own.name),
                    ..own
                }));
        }
        all
    }

    pub fn passes(&self) -> bool {
        self.survivors.is_empty()
            && self
                .mutants
                .iter()
                .flat_map(|own| &own.survivors)
                .all(|own| own.input.is_none())
            && self
                .solutions
                .iter()
                .all(|solution| solution.status != Agreement::Differs)
    }
}
