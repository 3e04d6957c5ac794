//! Grades a class: each distinct program once, with builds and runs overlapping on every core.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::contestant::Contestant;
use super::exam::{Exam, Terms};
use super::judge::Judge;
use super::outcome::Outcome;
use super::results::{Diagnosis, Row};
use super::scheme::Scheme;
use crate::compile::{Hints, Program, Selection, select};
use crate::problem::TimeLimit;
use crate::sandbox::interrupt::{self, Interrupted};
use crate::settings::Settings;
use crate::submission::{Submission, same_id};
use crate::switches::is_disabled;
use crate::text;
use crate::verdict::Verdict;

/// A program that times out on this many of the smallest inputs is not run on the rest.
const TIMEOUTS_TO_GIVE_UP: usize = 5;

pub struct Grader<'a> {
    pub judge: &'a Judge,
    pub exam: &'a Exam,
    pub terms: &'a Terms,
    pub scheme: &'a Scheme,
    pub settings: &'a Settings,
}

/// How one program did on one exam.
pub struct Assessment<'a> {
    pub exam: &'a Exam,
    pub outcomes: Vec<Outcome>,
    pub diagnosis: Diagnosis,
    /// How it did in the other edition that it was written for, and the mistakes that this amounts to.
    pub elsewhere: Option<(Box<Assessment<'a>>, &'a [&'static str])>,
}

impl<'a> Assessment<'a> {
    pub(super) fn new(exam: &'a Exam, outcomes: Vec<Outcome>) -> Self {
        Self { exam, outcomes, diagnosis: Diagnosis::default(), elsewhere: None }
    }
}

/// Looks further into a program while it is still built.
pub type Explain<'e> = &'e (dyn Fn(&Contestant, &mut Assessment) -> Result<()> + Sync);

impl<'a> Grader<'a> {
    /// One row for each submission, in their order. After an interrupt, only those that were finished.
    pub fn grade(
        &self,
        submissions: &[Submission],
        explain: Explain,
        on_finished: &(dyn Fn(usize) + Sync),
    ) -> Vec<Row> {
        let mut rows: Vec<(usize, Row)> = Vec::new();
        let mut programs: BTreeMap<String, Vec<(usize, Box<Program>)>> = BTreeMap::new();
        let selections: Vec<Selection> =
            submissions.par_iter().map(|submission| self.select(submission)).collect();
        for (at, selection) in selections.into_iter().enumerate() {
            match selection {
                Selection::Program(program) => {
                    let apart = if is_disabled("sharing") { at } else { 0 };
                    programs
                        .entry(format!("{} {apart}", program.identity()))
                        .or_default()
                        .push((at, program));
                }
                Selection::Nothing(message) => {
                    rows.push((at, self.unrun_row(Verdict::Ns, message).of(&submissions[at], None)))
                }
                Selection::Undecided(message) => {
                    rows.push((at, self.unrun_row(Verdict::Je, message).of(&submissions[at], None)))
                }
            }
        }
        on_finished(rows.len());

        let (builder, mut groups) = (&self.judge.builder, programs.into_values().collect::<Vec<_>>());
        let headers = builder.plan_headers(&groups.iter().map(|group| &*group[0].1).collect::<Vec<_>>());
        // Headers are started first, and the programs that wait for the slowest header come last.
        groups
            .sort_by_cached_key(|group| (builder.header_of(&group[0].1).map(std::cmp::Reverse), group[0].0));
        let work = |task: usize| {
            let Some(group) = task.checked_sub(headers).map(|position| &groups[position]) else {
                self.judge.among_others(|| builder.build_header(task));
                return Vec::new();
            };
            let Ok(row) = self.grade_program(&group[0].1, explain) else { return Vec::new() };
            on_finished(group.len());
            group
                .iter()
                .map(|(at, program)| (*at, row.clone().of(&submissions[*at], Some(program))))
                .collect()
        };
        rows.par_extend((0..headers + groups.len()).par_bridge().flat_map_iter(work));
        rows.sort_by_key(|(at, _)| *at);
        rows.into_iter().map(|(_, row)| row).collect()
    }

    fn select(&self, submission: &Submission) -> Selection {
        if let Some(refusal) = &submission.refusal {
            return Selection::Undecided(refusal.clone());
        }
        let entry = self
            .settings
            .entries
            .iter()
            .find(|(id, _)| same_id(id, &submission.id))
            .map(|(_, entry)| entry.as_str());
        let hints = Hints { problem_names: &self.exam.problem.about().file_names, entry };
        let selection = select(&submission.files_with(entry), self.judge.builder.languages(), hints);
        selection.unwrap_or_else(|error| Selection::Undecided(text::one_line(format!("{error:#}"), 400)))
    }

    fn grade_program(&self, program: &Program, explain: Explain) -> Result<Row, Interrupted> {
        interrupt::check()?;
        let attempt = || {
            let contestant = Contestant::new(self.judge, program, self.terms)?;
            if let Some(message) = contestant.rejection()? {
                return Ok(self.rejected_row(message));
            }
            let mut assessment = self.assess_in_its_edition(&contestant)?;
            let explained = explain(&contestant, &mut assessment);
            let mut row = self.assessed_row(assessment);
            // The mark stands without its explanation.
            row.notes.extend(
                explained.err().map(|error| text::one_line(format!("no diagnosis, since {error:#}"), 400)),
            );
            anyhow::Ok(row)
        };
        let row = attempt()
            .unwrap_or_else(|error| self.unrun_row(Verdict::Je, text::one_line(format!("{error:#}"), 600)));
        interrupt::check().map(|()| row)
    }

    pub(super) fn assess(
        &self,
        contestant: &Contestant,
        exam: &'a Exam,
    ) -> Result<Assessment<'a>, Interrupted> {
        let mut outcomes = vec![Outcome::unrun(Verdict::Skip, ""); exam.trials.len()];
        let (smallest, rest) = exam.by_size.split_at(TIMEOUTS_TO_GIVE_UP.min(exam.trials.len()));
        for stage in [smallest, rest] {
            let run = |&at: &usize| Ok((at, contestant.outcome(&exam.trials[at])?));
            for (at, outcome) in stage.par_iter().with_max_len(1).map(run).collect::<Result<Vec<_>, _>>()? {
                outcomes[at] = outcome;
            }
            if !self.settings.run_all && smallest.iter().all(|&at| outcomes[at].verdict == Verdict::Tle) {
                break;
            }
        }
        Ok(Assessment::new(exam, outcomes))
    }

    /// The time limit of a problem that derives it from its accepted solutions; `None` for any other.
    pub fn derived_time_limit(&self) -> Result<Option<f64>> {
        let about = self.exam.problem.about();
        let (TimeLimit::FromSolutions { factor, margin, step }, None) =
            (about.time_limit, self.settings.time_limit)
        else {
            return Ok(None);
        };
        let accepted = about.solutions.iter().filter(|solution| solution.permitted == [Verdict::Ac]);
        let accepted: Vec<_> =
            accepted.map(|solution| Submission::of_files(&solution.name, solution.files.clone())).collect();
        let rows = self.grade(&accepted, &|_, _| Ok(()), &|_| ());
        interrupt::check()?;
        let timed = rows
            .iter()
            .filter(|row| !matches!(row.verdict, Verdict::Je | Verdict::Ce | Verdict::Ns | Verdict::Tle));
        let Some(slowest) = timed.flat_map(|row| &row.cases).map(|case| case.cpu_ms).max() else {
            bail!(
                "this problem takes its time limit from its accepted solutions, and none of them runs; give --time-limit"
            );
        };
        Ok(Some(((slowest as f64 / 1000.0 * factor + margin) / step).ceil().max(1.0) * step))
    }
}
