//! How good a case set is: the mistakes that it catches, and the boundaries that it reaches.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::grade::{Exam, Row};
use crate::problem::{Form, Solution};
use crate::text;
use crate::verdict::Verdict;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Counts every case that catches each mistake.
    Full,
    /// Only finds out which mistakes survive.
    Survivors,
}

#[derive(Serialize)]
pub struct Audit {
    pub format: u32,
    pub problem: String,
    pub cases: usize,
    pub mistakes: Vec<Caught>,
    pub survivors: Vec<String>,
    pub unreached_boundaries: Vec<&'static str>,
    /// Groups of cases with the same input.
    pub duplicates: Vec<Vec<String>>,
    pub answers_all_alike: bool,
    pub solutions: Vec<Declared>,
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
    pub message: String,
}

impl Audit {
    pub fn of(exam: &Exam, depth: Depth) -> Result<Self> {
        let about = exam.problem.about();
        let catches = |form: Form| {
            let mut caught = 0;
            for trial in exam.by_size.iter().map(|&at| &exam.trials[at]) {
                let behaviour = exam.problem.imitate(&[form], &trial.case.input)?;
                caught +=
                    usize::from(trial.judging.catches(&trial.case.input, &trial.case.answer, &behaviour)?);
                if caught > 0 && depth == Depth::Survivors {
                    break;
                }
            }
            Ok((form.mistake, caught))
        };
        let counts = about.forms().into_par_iter().map(catches).collect::<Result<Vec<_>>>()?;
        let caught = |forms: &[(usize, usize)]| Caught {
            name: about.mistakes[forms[0].0].name.clone(),
            caught_by: forms.iter().map(|(_, caught)| *caught).min().unwrap_or(0),
            forms: forms.len(),
            surviving_forms: forms.iter().filter(|(_, caught)| *caught == 0).count(),
        };
        let mistakes: Vec<Caught> = counts.chunk_by(|a, b| a.0 == b.0).map(caught).collect();

        let reached: Vec<_> =
            exam.trials.par_iter().map(|trial| exam.problem.boundaries(&trial.case.input)).collect();
        let is_unreached =
            |at: &usize| reached.iter().all(|own| own.get(*at).is_none_or(|(_, reached)| !reached));
        let mut by_input: BTreeMap<&[u8], Vec<String>> = BTreeMap::new();
        exam.cases().for_each(|case| by_input.entry(&case.input).or_default().push(case.name.clone()));
        Ok(Self {
            format: 1,
            problem: about.name.clone(),
            cases: exam.trials.len(),
            survivors: mistakes
                .iter()
                .filter(|mistake| mistake.caught_by == 0)
                .map(|mistake| mistake.name.clone())
                .collect(),
            mistakes,
            unreached_boundaries: (0..reached[0].len())
                .filter(is_unreached)
                .map(|at| reached[0][at].0)
                .collect(),
            duplicates: by_input.into_values().filter(|names| names.len() > 1).collect(),
            answers_all_alike: !about.is_interactive
                && exam.trials.len() > 2
                && exam.cases().all(|case| case.answer == exam.trials[0].case.answer),
            solutions: Vec::new(),
        })
    }

    pub fn add_solutions(&mut self, solutions: &[Solution], rows: &[Row]) {
        let declared = |(solution, row): (&Solution, &Row)| {
            let verdicts = || row.cases.iter().map(|case| case.verdict);
            let stray = row.cases.iter().find(|case| !solution.permitted.contains(&case.verdict));
            let has_required = verdicts().any(|verdict| solution.required.contains(&verdict));
            let message = match stray {
                _ if row.cases.is_empty() || row.verdict == Verdict::Je => row.message.clone(),
                Some(case) => format!("{} on {} is not permitted", case.verdict, case.name),
                None if has_required => String::new(),
                None => format!("no case gives {}", solution.required[0]),
            };
            Declared {
                name: solution.name.clone(),
                verdict: row.verdict,
                as_declared: stray.is_none() && has_required,
                message,
            }
        };
        self.solutions = solutions.iter().zip(rows).map(declared).collect();
    }

    pub fn passes(&self) -> bool {
        self.survivors.is_empty() && self.solutions.iter().all(|solution| solution.as_declared)
    }

    /// What is weak about the set, for a command whose job is something else.
    pub fn warnings(&self) -> Vec<String> {
        let repeated: usize = self.duplicates.iter().map(|names| names.len() - 1).sum();
        let warnings = [
            (!self.survivors.is_empty()).then(|| {
                format!(
                    "these mistakes survive the set: {}. More cases or wider sizes would catch them",
                    self.survivors.join(", ")
                )
            }),
            (repeated > 0).then(|| {
                format!(
                    "the set has {}; check that the generator uses its seed",
                    text::count(repeated, "duplicate")
                )
            }),
            self.answers_all_alike.then(|| {
                "the answers are all the same, so a program that prints that alone gets full marks".to_owned()
            }),
        ];
        warnings.into_iter().flatten().collect()
    }
}
