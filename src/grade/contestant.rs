//! One program before the judge. It is built only if a case has no outcome in the cache.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Result, anyhow};

use super::exam::{Terms, Trial};
use super::judge::Judge;
use super::outcome::Outcome;
use crate::compile::{Build, Program};
use crate::files;
use crate::sandbox::interrupt::{self, Interrupted};
use crate::text;
use crate::verdict::Verdict;

type Outcomes = BTreeMap<String, Outcome>;

pub struct Contestant<'a> {
    pub judge: &'a Judge,
    pub program: &'a Program,
    pub terms: &'a Terms,
    /// Changes with the program, its tools, the confinement and the terms.
    pub key: String,
    build: OnceLock<Result<Build, String>>,
    /// By the key of their trial.
    outcomes: Mutex<Outcomes>,
    has_news: AtomicBool,
}

impl<'a> Contestant<'a> {
    pub fn new(judge: &'a Judge, program: &'a Program, terms: &'a Terms) -> Result<Self> {
        let key = files::hash([judge.builder.key(program)?, format!("{terms:?}")]);
        let outcomes = Mutex::new(judge.cache.get_value(&format!("outcomes {key}")).unwrap_or_default());
        Ok(Self {
            judge,
            program,
            terms,
            key,
            build: OnceLock::new(),
            outcomes,
            has_news: AtomicBool::new(false),
        })
    }

    /// The compiler's message, if the program does not compile.
    pub fn rejection(&self) -> Result<Option<&str>> {
        // Only a program that compiled has outcomes.
        if !self.outcomes().is_empty() {
            return Ok(None);
        }
        Ok(if let Build::Rejected(message) = self.build()? { Some(message) } else { None })
    }

    /// A fault of ours or of the machine's becomes `JE`, which is never kept.
    pub fn outcome(&self, trial: &Trial) -> Result<Outcome, Interrupted> {
        if let Some(known) = self.outcomes().get(&trial.key) {
            return Ok(known.clone());
        }
        let fresh = self.run(trial);
        interrupt::check()?;
        Ok(match fresh {
            Ok((outcome, _)) => {
                self.has_news.store(true, Ordering::Relaxed);
                self.outcomes().entry(trial.key.clone()).or_insert(outcome).clone()
            }
            Err(error) => Outcome::unrun(Verdict::Je, text::one_line(format!("{error:#}"), 600)),
        })
    }

    /// Runs the case afresh, and returns the program's output too.
    pub fn run(&self, trial: &Trial) -> Result<(Outcome, Vec<u8>)> {
        let Build::Ready(executable) = self.build()? else {
            return Ok((Outcome::unrun(Verdict::Ce, ""), Vec::new()));
        };
        let tried = self.judge.try_case(executable, self.program.time_multiplier(), trial, self.terms)?;
        if tried.0.verdict == Verdict::Re {
            self.judge.among_others(|| self.judge.builder.vouch_for(self.program))?;
        }
        Ok(tried)
    }

    fn build(&self) -> Result<&Build> {
        let build = || {
            self.judge
                .among_others(|| self.judge.builder.build(self.program))
                .map_err(|error| format!("{error:#}"))
        };
        self.build.get_or_init(build).as_ref().map_err(|message| anyhow!(message.clone()))
    }

    fn outcomes(&self) -> MutexGuard<'_, Outcomes> {
        self.outcomes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Contestant<'_> {
    /// Also after an interrupt, which is how grading resumes.
    fn drop(&mut self) {
        if *self.has_news.get_mut() {
            self.judge.cache.put_value(&format!("outcomes {}", self.key), &*self.outcomes());
        }
    }
}
