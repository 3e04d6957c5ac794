//! Grades a class on one problem: each distinct program once, with builds and runs overlapping on every core.
//!
//! `grade_group` has the steps for one submission: run the candidates, assess each, choose one, and explain it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::portion::Portion;
use super::task::Task;
use crate::assess::{Assessment, RunChecks};
use crate::cache::Key;
use crate::execute::{Executable, Executor};
use crate::grade::{
    CandidateSummary, Choice, Contest, EditionChoice, ProgramStatus, Runs, Tester,
    runs_in_its_edition,
};
use crate::program::{Candidates, Program, SelectionHints, candidates};
use crate::sandbox::interrupt::{self, Interrupted};
use crate::switches::{is_disabled, trace};

pub struct Grader<'a> {
    pub task: &'a Task,
    pub executor: &'a Arc<Executor>,
}

/// The facts about one portion. `T` is whatever the caller finds out about its program while that is still built.
pub struct Graded<'a, T> {
    /// Its place among the portions.
    pub position: usize,
    pub program: Option<Arc<Program>>,
    pub choice: Choice,
    /// Students who handed in the same program share it.
    pub status: Arc<ProgramStatus<'a>>,
    pub assessment: Assessment,
    /// `None` for a program that was not run.
    pub explanation: Option<Arc<Result<T>>>,
}

/// Looks into the program that counts.
pub type Explain<'e, T> = dyn Fn(&Tester, &Runs) -> Result<T> + Sync + 'e;

/// Is told each time that this many more portions are done.
pub type Progress<'p> = dyn Fn(usize) + Sync + 'p;

/// One of the students who handed in the same programs, with their own copies of them.
struct Member {
    position: usize,
    candidates: Candidates,
}

/// A program that was run as far as it would go. The tester keeps its build.
pub(super) struct Run<'a> {
    pub status: Arc<ProgramStatus<'a>>,
    tester: Option<Tester>,
}

/// A candidate that was run and checked against the rules.
struct Assessed<'a> {
    run: Run<'a>,
    checks: RunChecks,
    assessment: Assessment,
}

impl<'a> Grader<'a> {
    /// The facts about each portion, in their order. After an interrupt, only about those that were finished.
    pub fn grade<T: Send + Sync>(
        &self,
        portions: &[Portion],
        explain: &Explain<T>,
        progress: &Progress,
    ) -> Vec<Graded<'a, T>> {
        let surveys: Vec<_> = portions
            .par_iter()
            .map(|portion| self.candidates(portion))
            .collect();
        if interrupt::happened() {
            return Vec::new();
        }
        let mut graded = Vec::new();
        let mut groups: BTreeMap<Key, Vec<Member>> = BTreeMap::new();
        for (position, survey) in surveys.into_iter().enumerate() {
            match survey {
                Ok(candidates) => {
                    let member = Member {
                        position,
                        candidates,
                    };
                    groups.entry(member.group_key()).or_default().push(member);
                }
                Err(status) => graded.push(Graded::without_program(position, *status)),
            }
        }
        progress(graded.len());

        let mut groups: Vec<Vec<Member>> = groups.into_values().collect();
        let headers = self.plan_headers(&mut groups);
        let do_job = |job: usize| {
            let Some(group) = job.checked_sub(headers).map(|position| &groups[position]) else {
                self.executor.build_header(job);
                return Vec::new();
            };
            let members = self.grade_group(group, explain).unwrap_or_default();
            progress(members.len());
            members
        };
        graded.par_extend(
            (0..headers + groups.len())
                .par_bridge()
                .flat_map_iter(do_job),
        );
        graded.sort_by_key(|student| student.position);
        graded
    }

    fn grade_group<T>(
        &self,
        group: &[Member],
        explain: &Explain<T>,
    ) -> Result<Vec<Graded<'a, T>>, Interrupted> {
        let candidates = &group[0].candidates;
        let mut contest = Contest::of(candidates);
        let mut assessed = BTreeMap::new();
        for (position, candidate) in candidates.programs.iter().enumerate() {
            if contest.is_worth_trying(position) {
                let tried = self.assess(&candidate.program, self.run(&candidate.program)?);
                contest.record(position, self.summary(&tried));
                assessed.insert(position, tried);
            }
        }
        if group.len() > 1 {
            trace("sharing");
        }
        let (winner, choice) = match contest.decide() {
            Ok(decision) => decision,
            Err(cause) => {
                interrupt::check()?;
                let unselected = |member: &Member| {
                    Graded::without_program(
                        member.position,
                        ProgramStatus::Unselected(cause.clone()),
                    )
                };
                return Ok(group.iter().map(unselected).collect());
            }
        };

        let chosen = &assessed[&winner];
        let explanation = chosen
            .run
            .tester_and_runs()
            .map(|(tester, runs)| Arc::new(explain(tester, runs)));
        interrupt::check()?;
        let mut graded = Vec::new();
        for member in group {
            let program = &member.candidates.programs[winner].program;
            // A breach names the student's own file, and others in the group may call theirs otherwise.
            let assessment = match chosen.run.tester_and_runs() {
                Some((_, runs)) if !graded.is_empty() => {
                    self.task.assessor.assess(program, runs, &chosen.checks)
                }
                _ => chosen.assessment.clone(),
            };
            graded.push(Graded {
                position: member.position,
                program: Some(program.clone()),
                choice: choice.clone(),
                status: chosen.run.status.clone(),
                assessment,
                explanation: explanation.clone(),
            });
        }
        Ok(graded)
    }

    /// The programs that a portion could mean, or else how it stands with none.
    pub(super) fn candidates(
        &self,
        portion: &Portion,
    ) -> Result<Candidates, Box<ProgramStatus<'a>>> {
        if let Some(refusal) = &portion.refusal {
            return Err(Box::new(ProgramStatus::Fault(refusal.clone())));
        }
        let hints = SelectionHints {
            problem_names: &self.task.suite.problem.about.file_names,
            entry: portion.entry.as_deref(),
            recipe: Some(self.task.recipe()),
            borrowed: &portion.borrowed,
            shared: &portion.shared,
        };
        match candidates(&portion.files, &self.executor.languages, hints) {
            Ok(Ok(found)) => Ok(found),
            Ok(Err(cause)) => Err(Box::new(ProgramStatus::Unselected(cause))),
            Err(error) => Err(Box::new(ProgramStatus::Fault(format!("{error:#}")))),
        }
    }

    /// An error of ours or of the machine's becomes a fault, and so `JE`.
    pub(super) fn run(&self, program: &Arc<Program>) -> Result<Run<'a>, Interrupted> {
        interrupt::check()?;
        let run = self
            .build_and_run(program)
            .unwrap_or_else(|error| Run::stopped_at(ProgramStatus::Fault(format!("{error:#}"))));
        interrupt::check()?;
        Ok(run)
    }

    fn build_and_run(&self, program: &Arc<Program>) -> Result<Run<'a>> {
        let suite = &self.task.suite;
        let settings = &self.task.assigned.exercise.settings;
        let size_kib =
            || program.sources().map(|(_, text)| text.len()).sum::<usize>() as f64 / 1024.0;
        if let Some(most) = suite
            .problem
            .limits
            .code_kib
            .filter(|most| size_kib() > *most)
        {
            let message =
                format!("error: the source is larger than the problem's limit of {most} KiB");
            return Ok(Run::stopped_at(ProgramStatus::Rejected(message)));
        }
        let tester = Tester::new(
            Executable::new(program.clone(), self.executor),
            suite.problem.limits,
            settings.run_all,
        )?;
        if let Some(message) = tester.rejection()? {
            return Ok(Run::stopped_at(ProgramStatus::Rejected(message.to_owned())));
        }
        let edition = if settings.any_edition {
            EditionChoice::Best {
                misspaced: self.task.weighting.pe_credit,
            }
        } else {
            EditionChoice::Own
        };
        let runs = runs_in_its_edition(&tester, suite, edition)?;
        Ok(Run {
            status: Arc::new(ProgramStatus::Ran(runs)),
            tester: Some(tester),
        })
    }

    /// The part of the mark that a program would get for this run.
    pub(super) fn final_share(&self, program: &Program, run: Run<'a>) -> f64 {
        self.summary(&self.assess(program, run)).share
    }

    fn assess(&self, program: &Program, run: Run<'a>) -> Assessed<'a> {
        let Some((tester, runs)) = run.tester_and_runs() else {
            return Assessed {
                run,
                checks: RunChecks::default(),
                assessment: Assessment::default(),
            };
        };
        let checks = self.task.assessor.check_runs(tester, runs);
        let assessment = self.task.assessor.assess(program, runs, &checks);
        Assessed {
            run,
            checks,
            assessment,
        }
    }

    /// How a candidate did, with the mark that it would finally get.
    fn summary(&self, tried: &Assessed) -> CandidateSummary {
        let status = &tried.run.status;
        let earned = self.task.share_earned(status.outcomes());
        CandidateSummary::of(
            status,
            tried.assessment.part_left().map(|left| earned * left),
        )
    }

    /// Returns how many headers are to be precompiled. The groups that wait for the slowest of them go last.
    fn plan_headers(&self, groups: &mut [Vec<Member>]) -> usize {
        let programs: Vec<&Program> = groups
            .iter()
            .map(|group| group[0].likeliest_program())
            .collect();
        let headers = self.executor.plan_headers(&programs);
        groups.sort_by_cached_key(|group| {
            (
                self.executor
                    .header_of(group[0].likeliest_program())
                    .map(Reverse),
                group[0].position,
            )
        });
        headers
    }
}

impl<'a> Run<'a> {
    fn stopped_at(status: ProgramStatus<'a>) -> Self {
        Self {
            status: Arc::new(status),
            tester: None,
        }
    }

    fn tester_and_runs(&self) -> Option<(&Tester, &Runs<'a>)> {
        match (&self.tester, &*self.status) {
            (Some(tester), ProgramStatus::Ran(runs)) => Some((tester, runs)),
            _ => None,
        }
    }
}

impl Member {
    fn likeliest_program(&self) -> &Program {
        &self.candidates.programs[0].program
    }

    /// Equal for submissions of one plain program. A choice names a student's own files, so it is never shared.
    fn group_key(&self) -> Key {
        let is_plain = self.candidates.programs.len() == 1 && self.candidates.obstructed.is_none();
        let is_shared = is_plain && !is_disabled("sharing");
        Key::of(
            "group",
            &(
                self.likeliest_program(),
                (!is_shared).then_some(self.position),
            ),
        )
    }
}

impl<'a, T> Graded<'a, T> {
    fn without_program(position: usize, status: ProgramStatus<'a>) -> Self {
        Self {
            position,
            program: None,
            choice: Choice::default(),
            status: Arc::new(status),
            assessment: Assessment::default(),
            explanation: None,
        }
    }
}
