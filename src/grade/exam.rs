//! What submissions are tried on, and on which terms.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};

use crate::cases::{self, Case};
use crate::compare::{Comparison, JutgeRule};
use crate::files::{self, MIB};
use crate::problem::{About, Edition, Judging, Problem, TimeLimit};
use crate::sandbox::Limits;
use crate::settings::{Mode, Settings, Transport};

const USUAL_OUTPUT_LIMIT: u64 = 8 * MIB;

/// Everything but the program and the case that a verdict depends on.
#[derive(Clone, Debug)]
pub struct Terms {
    pub seconds: f64,
    /// Whether slower languages get their multiple of `seconds`.
    pub is_multiplied: bool,
    pub memory: u64,
    pub output: Option<u64>,
    pub transport: Transport,
    /// Whether a game keeps every round, and not only its last.
    pub keeps_replay: bool,
}

impl Terms {
    /// `is_explicit` says that the time limit comes from the flag, and so is taken as it is.
    pub fn new(about: &About, settings: &Settings, is_explicit: bool) -> Self {
        let own_seconds = if let TimeLimit::Seconds(seconds) = about.time_limit { seconds } else { 60.0 };
        let bytes = |mebibytes: f64| (mebibytes * MIB as f64) as u64;
        Self {
            seconds: settings.time_limit.map_or(own_seconds, |limit| limit.0),
            is_multiplied: !is_explicit,
            memory: bytes(settings.memory_limit.map_or(about.memory_mib, |limit| limit.0)),
            output: settings.output_limit.map(|limit| limit.0).or(about.output_mib).map(bytes),
            transport: settings.transport.unwrap_or(Transport::Tcp),
            keeps_replay: false,
        }
    }

    pub fn limits(&self, multiplier: f64, case: &Case) -> Limits {
        let cpu = Duration::from_secs_f64(self.seconds * if self.is_multiplied { multiplier } else { 1.0 });
        let output = self.output.unwrap_or(USUAL_OUTPUT_LIMIT.max(2 * case.answer.len() as u64));
        Limits { cpu, idle: cpu + cpu.max(Duration::from_secs(1)), memory: self.memory, output }
    }
}

/// A case with the way that it is judged.
pub struct Trial {
    pub case: Case,
    pub judging: Judging,
    /// Changes with either.
    pub key: String,
}

impl Trial {
    pub fn new(case: Case, judging: Judging) -> Self {
        Self { key: files::hash([case.hash(), judging.identity()]), case, judging }
    }
}

pub struct Exam {
    pub problem: Arc<dyn Problem>,
    pub trials: Vec<Trial>,
    /// The positions of the trials, from the smallest input up.
    pub by_size: Vec<usize>,
    editions: OnceLock<Vec<(Exam, Vec<&'static str>)>>,
}

impl Exam {
    pub fn new(problem: Arc<dyn Problem>, cases: Vec<Case>, settings: &Settings) -> Result<Self> {
        let by_size = cases::by_size(&cases);
        let trial = |case: Case| {
            let judging = overruled(problem.judging(&case.name)?, settings)?;
            Ok(Trial::new(case, judging))
        };
        Ok(Self {
            trials: cases.into_iter().map(trial).collect::<Result<_>>()?,
            problem,
            by_size,
            editions: OnceLock::new(),
        })
    }

    /// The same exam in each other edition, with the mistakes that a solution to that edition amounts to.
    pub fn editions(&self) -> &[(Exam, Vec<&'static str>)] {
        // Rewriting fails only on an invalid input, and the cases have been vetted.
        let rewrite = |edition: Edition| Some((self.in_edition(edition.problem).ok()?, edition.mistakes));
        self.editions.get_or_init(|| self.problem.editions().into_iter().filter_map(rewrite).collect())
    }

    fn in_edition(&self, problem: Arc<dyn Problem>) -> Result<Self> {
        let cases = cases::adopt(&*problem, self.cases())?.into_iter().zip(&self.trials);
        // A stored answer that is not the reference's cannot be rewritten, and counts in every edition.
        let rewritten = |(case, own): (Case, &Trial)| {
            let reference = self.problem.answer(&own.case.input)?;
            let is_teachers = own.judging.rejects(&own.case.input, &own.case.answer, &reference)?;
            Ok(Trial::new(if is_teachers { own.case.clone() } else { case }, own.judging.clone()))
        };
        let trials = cases.map(rewritten).collect::<Result<_>>()?;
        Ok(Self { problem, trials, by_size: self.by_size.clone(), editions: OnceLock::new() })
    }

    /// A new input, judged as the stored case `like` is.
    pub fn trial_of(&self, input: Vec<u8>, like: &Trial) -> Result<Trial> {
        let answer = self.problem.answer(&input)?;
        Ok(Trial::new(Case { name: like.case.name.clone(), input, answer }, like.judging.clone()))
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.trials.iter().map(|trial| &trial.case)
    }

    pub fn hash(&self) -> String {
        files::hash(self.cases().flat_map(|case| [case.name.clone(), case.hash()]))
    }
}

/// The problem's own judging, unless the teacher chose a comparison or a tolerance.
pub fn overruled(own: Judging, settings: &Settings) -> Result<Judging> {
    let own_tolerance = match &own {
        Judging::Compare(Comparison::Lines { tolerance } | Comparison::Tokens { tolerance }) => *tolerance,
        _ => None,
    };
    let chosen = match (settings.compare, own) {
        (None, own) if settings.tolerance.is_none() => return Ok(own),
        (_, Judging::Play(_)) => {
            bail!("this problem is interactive, so nothing is compared; drop --compare and --tolerance")
        }
        (None, Judging::Check(_)) => {
            bail!("this problem has a checker, which takes no --tolerance; add --compare to replace it")
        }
        (None, Judging::Compare(comparison)) => comparison,
        (Some(Mode::Lines), _) => Comparison::Lines { tolerance: own_tolerance },
        (Some(Mode::Tokens), _) => Comparison::Tokens { tolerance: own_tolerance },
        (Some(Mode::Exact), _) => Comparison::Exact,
        (Some(Mode::Jutge), _) => Comparison::Jutge(JutgeRule::STANDARD),
    };
    Ok(Judging::Compare(match (chosen, settings.tolerance.map(|tolerance| tolerance.0)) {
        (comparison, None) => comparison,
        (Comparison::Lines { .. }, tolerance) => Comparison::Lines { tolerance },
        (Comparison::Tokens { .. }, tolerance) => Comparison::Tokens { tolerance },
        (Comparison::Icpc(rule), Some(tolerance)) => Comparison::Icpc(rule.with_tolerance(tolerance)),
        (other, _) => {
            bail!("--tolerance does not go with --compare {}; use lines or tokens", other.describe())
        }
    }))
}
