//! Grades a class: each distinct program once, with builds and runs overlapping on every core.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::choice::{Choice, choose};
use super::edition::{EditionChoice, runs_in_its_edition};
use super::runs::{Runs, Standing};
use super::suite::Suite;
use super::tester::Tester;
use crate::cache::Key;
use crate::execute::{Executable, Executor};
use crate::program::{Candidate, Candidates, Hints, Program, Recipe, candidates};
use crate::sandbox::interrupt::{self, Interrupted};
use crate::submission::Submission;
use crate::switches::{is_disabled, trace};
use crate::text::same_id;

pub struct Grader<'a> {
    pub executor: &'a Arc<Executor>,
    pub suite: &'a Suite,
    pub recipe: &'a Recipe,
    /// Each student's entry file, where the teacher names one.
    pub entries: &'a BTreeMap<String, String>,
    pub runs_all: bool,
    pub edition: EditionChoice,
}

/// `Explanation` is whatever the caller finds out about a program while it is still built.
pub struct Graded<'a, Explanation> {
    pub submission: &'a Submission,
    pub program: Option<Arc<Program>>,
    pub choice: Choice,
    /// Students who handed in the same program share it.
    pub standing: Arc<Standing<'a, Explanation>>,
}

/// The students who handed in the same programs, by their positions, each with their own copies.
type Group = Vec<(usize, Candidates)>;

impl<'a> Grader<'a> {
    /// The facts about each submission, in their order. After an interrupt, only those that were finished.
    pub fn grade<E: Send + Sync>(
        &self,
        submissions: &'a [Submission],
        explain: impl Fn(&Tester, &Runs) -> Result<E> + Sync,
        on_finished: impl Fn(usize) + Sync,
    ) -> Vec<Graded<'a, E>> {
        let mut finished = Vec::new();
        let mut groups: BTreeMap<Key, Group> = BTreeMap::new();
        let found: Vec<_> = submissions.par_iter().map(|submission| self.candidates(submission)).collect();
        if interrupt::happened() {
            return Vec::new();
        }
        for (at, found) in found.into_iter().enumerate() {
            match found {
                Ok(found) => groups.entry(group_key(at, &found)).or_default().push((at, found)),
                Err(standing) => finished.push((at, Graded::without_program(&submissions[at], *standing))),
            }
        }
        on_finished(finished.len());

        let mut groups: Vec<Group> = groups.into_values().collect();
        let first_program = |group: &Group| group[0].1.programs[0].program.clone();
        let programs: Vec<Arc<Program>> = groups.iter().map(first_program).collect();
        let headers = self.executor.plan_headers(&programs.iter().map(Arc::as_ref).collect::<Vec<_>>());
        // Headers are started first, and the programs that wait for the slowest header come last.
        groups.sort_by_cached_key(|group| {
            (self.executor.header_of(&first_program(group)).map(std::cmp::Reverse), group[0].0)
        });
        let work = |task: usize| {
            let Some(group) = task.checked_sub(headers).map(|position| &groups[position]) else {
                self.executor.build_header(task);
                return Vec::new();
            };
            let graded = self.grade_group(group, submissions, &explain).unwrap_or_default();
            on_finished(graded.len());
            graded
        };
        finished.par_extend((0..headers + groups.len()).par_bridge().flat_map_iter(work));
        finished.sort_by_key(|(at, _)| *at);
        finished.into_iter().map(|(_, graded)| graded).collect()
    }

    fn grade_group<E>(
        &self,
        group: &Group,
        submissions: &'a [Submission],
        explain: &impl Fn(&Tester, &Runs) -> Result<E>,
    ) -> Result<Vec<(usize, Graded<'a, E>)>, Interrupted> {
        let found = &group[0].1;
        let has_rivals = found.programs.len() > 1;
        // Only the program that counts is worth explaining.
        let try_candidate = |candidate: &Candidate| {
            let explain = |tester: &Tester, runs: &Runs| match runs.deciding_case() {
                Some(_) if has_rivals => Err(anyhow::anyhow!("it was not chosen")),
                _ => explain(tester, runs),
            };
            self.try_program(&candidate.program, explain).map(Arc::new)
        };
        let chosen = choose(found, try_candidate)?;
        if group.len() > 1 {
            trace("sharing");
        }
        let (position, mut standing, choice) = match chosen {
            Ok(chosen) => chosen,
            Err(cause) => {
                let unselected = |(at, _): &(usize, _)| {
                    (*at, Graded::without_program(&submissions[*at], Standing::Unselected(cause.clone())))
                };
                return Ok(group.iter().map(unselected).collect());
            }
        };
        if has_rivals && matches!(*standing, Standing::Ran(_, Err(_))) {
            standing = Arc::new(self.try_program(&found.programs[position].program, explain)?);
        }
        let graded = |(at, own): &(usize, Candidates)| {
            let program = Some(own.programs[position].program.clone());
            (
                *at,
                Graded {
                    submission: &submissions[*at],
                    program,
                    choice: choice.clone(),
                    standing: standing.clone(),
                },
            )
        };
        Ok(group.iter().map(graded).collect())
    }

    /// The file that the teacher names for this student.
    pub(super) fn entry_of(&self, student: &str) -> Option<&str> {
        self.entries.iter().find(|(id, _)| same_id(id, student)).map(|(_, entry)| entry.as_str())
    }

    pub(super) fn candidates<E>(&self, submission: &Submission) -> Result<Candidates, Box<Standing<'a, E>>> {
        if let Some(refusal) = &submission.refusal {
            return Err(Box::new(Standing::Fault(refusal.clone())));
        }
        let entry = self
            .entry_of(&submission.id)
            .map(|entry| submission.own_name_of(entry))
            .or(submission.entry.as_deref());
        let hints = Hints {
            problem_names: &self.suite.problem.about.file_names,
            entry,
            recipe: Some(self.recipe),
            borrowed: &submission.borrowed,
        };
        match candidates(&submission.files, &self.executor.languages, hints) {
            Ok(Ok(found)) => Ok(found),
            Ok(Err(cause)) => Err(Box::new(Standing::Unselected(cause))),
            Err(error) => Err(Box::new(Standing::Fault(format!("{error:#}")))),
        }
    }

    pub(super) fn try_program<E>(
        &self,
        program: &Arc<Program>,
        explain: impl Fn(&Tester, &Runs) -> Result<E>,
    ) -> Result<Standing<'a, E>, Interrupted> {
        interrupt::check()?;
        let attempt = || {
            let size = || program.sources().map(|(_, text)| text.len()).sum::<usize>() as f64 / 1024.0;
            if let Some(most) = self.suite.problem.limits.code_kib.filter(|most| size() > *most) {
                return Ok(Standing::Rejected(format!(
                    "error: the source is larger than the problem's limit of {most} KiB"
                )));
            }
            let executable = Executable::new(program.clone(), self.executor);
            let tester = Tester::new(executable, self.suite.problem.limits, self.runs_all)?;
            if let Some(message) = tester.rejection()? {
                return Ok(Standing::Rejected(message.to_owned()));
            }
            let runs = runs_in_its_edition(&tester, self.suite, self.edition)?;
            let explanation = explain(&tester, &runs);
            anyhow::Ok(Standing::Ran(runs, explanation))
        };
        let standing = attempt().unwrap_or_else(|error| Standing::Fault(format!("{error:#}")));
        interrupt::check().map(|()| standing)
    }
}

impl<'a, E> Graded<'a, E> {
    fn without_program(submission: &'a Submission, standing: Standing<'a, E>) -> Self {
        Self { submission, program: None, choice: Choice::default(), standing: Arc::new(standing) }
    }
}

/// Equal for hand-ins of one plain program. A choice names a student's own files, so it is never shared.
fn group_key(position: usize, found: &Candidates) -> Key {
    let is_shared = found.programs.len() == 1 && found.obstructed.is_none() && !is_disabled("sharing");
    Key::of("group", &(&found.programs[0].program, if is_shared { None } else { Some(position) }))
}
