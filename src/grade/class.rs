//! Grades a class: each distinct program once, with builds and runs overlapping on every core.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::edition::{EditionChoice, runs_in_its_edition};
use super::runs::{Graded, Runs, Standing};
use super::suite::Suite;
use super::tester::Tester;
use crate::cache::Key;
use crate::execute::{Executable, Executor};
use crate::program::{Hints, Program, select};
use crate::sandbox::interrupt::{self, Interrupted};
use crate::submission::Submission;
use crate::switches::{is_disabled, trace};
use crate::text::same_id;

pub struct Grader<'a> {
    pub executor: &'a Arc<Executor>,
    pub suite: &'a Suite,
    /// Each student's entry file, where the teacher names one.
    pub entries: &'a BTreeMap<String, String>,
    pub runs_all: bool,
    pub edition: EditionChoice,
}

/// The students who handed in one program, by their positions, each with their own copy.
type Group = Vec<(usize, Arc<Program>)>;

impl<'a> Grader<'a> {
    /// The facts about each submission, in their order. After an interrupt, only those that were finished.
    pub fn grade<E: Send + Sync>(
        &self,
        submissions: &'a [Submission],
        explain: impl Fn(&Tester, &Runs) -> Result<E> + Sync,
        on_finished: impl Fn(usize) + Sync,
    ) -> Vec<Graded<'a, E>> {
        let graded =
            |at: usize, program, standing| (at, Graded { submission: &submissions[at], program, standing });
        let mut finished = Vec::new();
        let mut groups: BTreeMap<Key, Group> = BTreeMap::new();
        let selections: Vec<_> = submissions.par_iter().map(|submission| self.select(submission)).collect();
        for (at, selection) in selections.into_iter().enumerate() {
            match selection {
                Ok(program) => {
                    let apart = if is_disabled("sharing") { at } else { 0 };
                    groups.entry(Key::of("group", &(&*program, apart))).or_default().push((at, program));
                }
                Err(standing) => finished.push(graded(at, None, standing)),
            }
        }
        on_finished(finished.len());

        let mut groups: Vec<Group> = groups.into_values().collect();
        let headers =
            self.executor.plan_headers(&groups.iter().map(|group| &*group[0].1).collect::<Vec<_>>());
        // Headers are started first, and the programs that wait for the slowest header come last.
        groups.sort_by_cached_key(|group| {
            (self.executor.header_of(&group[0].1).map(std::cmp::Reverse), group[0].0)
        });
        let work = |task: usize| {
            let Some(group) = task.checked_sub(headers).map(|position| &groups[position]) else {
                self.executor.build_header(task);
                return Vec::new();
            };
            let Ok(standing) = self.try_program(&group[0].1, &explain).map(Arc::new) else {
                return Vec::new();
            };
            if group.len() > 1 {
                trace("sharing");
            }
            on_finished(group.len());
            group.iter().map(|(at, program)| graded(*at, Some(program.clone()), standing.clone())).collect()
        };
        finished.par_extend((0..headers + groups.len()).par_bridge().flat_map_iter(work));
        finished.sort_by_key(|(at, _)| *at);
        finished.into_iter().map(|(_, graded)| graded).collect()
    }

    fn select<E>(&self, submission: &Submission) -> Result<Arc<Program>, Arc<Standing<'a, E>>> {
        if let Some(refusal) = &submission.refusal {
            return Err(Arc::new(Standing::Fault(refusal.clone())));
        }
        let entry =
            self.entries.iter().find(|(id, _)| same_id(id, &submission.id)).map(|(_, entry)| entry.as_str());
        let hints = Hints { problem_names: &self.suite.problem.about.file_names, entry };
        match select(&submission.files_with(entry), &self.executor.languages, hints) {
            Ok(Ok(program)) => Ok(Arc::new(program)),
            Ok(Err(cause)) => Err(Arc::new(Standing::Unselected(cause))),
            Err(error) => Err(Arc::new(Standing::Fault(format!("{error:#}")))),
        }
    }

    fn try_program<E>(
        &self,
        program: &Arc<Program>,
        explain: impl Fn(&Tester, &Runs) -> Result<E>,
    ) -> Result<Standing<'a, E>, Interrupted> {
        interrupt::check()?;
        let attempt = || {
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
