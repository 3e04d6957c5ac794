//! Grades a class on one problem. Each distinct program is graded once, and builds and runs overlap
//! on every core.
//!
//! A portion is the part of a submission that is for this problem. Its files may make several
//! programs, which are its candidates. `grade_group` has the steps for one portion: run the
//! candidates, check each against the teacher's rules, choose the one that counts, and examine it.
//!
//! The executor builds and runs programs. A tester runs one program on cases.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::loaded_problem::LoadedProblem;
use super::portion::Portion;
use super::program_run::{Built, ProgramRun, build_tester};
use crate::assess::{Assessment, MemoryChecks};
use crate::cache::Key;
use crate::execute::Executor;
use crate::grade::{CandidateSummary, Choice, Contest, ProgramStatus, Runs, Tester};
use crate::program::{Candidates, Program, SelectionHints, find_candidates};
use crate::sandbox::interrupt::{self, Interrupted};
use crate::switches::{is_disabled, trace};

pub struct Grader<'a> {
    pub problem: &'a LoadedProblem,
    pub executor: &'a Arc<Executor>,
}

/// The facts about one portion. `T` is whatever the caller learned by examining its program.
pub struct GradedPortion<'a, T> {
    pub portion_index: usize,
    /// The candidate that counts, or `None` if there was no program to grade.
    pub program: Option<Arc<Program>>,
    /// How that candidate was chosen.
    pub choice: Choice,
    /// What the program did. Students who handed in the same program point to the same status.
    pub status: Arc<ProgramStatus<'a>>,
    /// How the program keeps to the teacher's rules.
    pub assessment: Assessment,
    /// What the caller's `Examine` function returned, or `None` if the program never ran.
    pub examination: Option<Arc<Result<T>>>,
}

/// A function that examines the program which counts, while that program is still built. It may,
/// for example, look for the cause of a failure.
pub type Examine<'e, T> = dyn Fn(&Arc<Tester>, &Runs) -> Result<T> + Sync + 'e;

/// A function that is called as the work goes on, with the number of portions just finished.
pub type Progress<'p> = dyn Fn(usize) + Sync + 'p;

/// The candidates of one portion.
struct PortionCandidates {
    portion_index: usize,
    candidates: Candidates,
}

/// Portions that hold the same program, and so are graded once. A group is never empty.
type Group = Vec<PortionCandidates>;

/// One piece of work for a worker thread.
enum WorkItem<'g> {
    /// Precompiles a C++ header that many programs include, which speeds up their builds. The
    /// number is the header's index in the executor's list.
    BuildHeader(usize),
    GradeGroup(&'g [PortionCandidates]),
}

/// A candidate that was run, and checked against the teacher's rules.
struct AssessedRun<'a> {
    run: ProgramRun<'a>,
    /// The results of the extra runs that some rules need, such as a check for memory leaks.
    memory_checks: MemoryChecks,
    assessment: Assessment,
}

impl<'a> Grader<'a> {
    /// Grades the portions, and returns them in the same order. After an interrupt, only those that
    /// were finished are returned.
    pub fn grade<T: Send + Sync>(
        &self,
        portions: &[Portion],
        examine: &Examine<T>,
        progress: &Progress,
    ) -> Vec<GradedPortion<'a, T>> {
        let candidates_by_portion: Vec<_> = portions
            .par_iter()
            .map(|portion| self.find_candidates(portion))
            .collect();
        if interrupt::was_interrupted() {
            return Vec::new();
        }

        let mut graded_portions = Vec::new();
        let mut groups_by_key: BTreeMap<Key, Group> = BTreeMap::new();
        for (portion_index, search_result) in candidates_by_portion.into_iter().enumerate() {
            match search_result {
                Ok(candidates) => {
                    let member = PortionCandidates {
                        portion_index,
                        candidates,
                    };
                    let group = groups_by_key.entry(member.group_key()).or_default();
                    group.push(member);
                }
                Err(status) => {
                    graded_portions.push(GradedPortion::without_program(portion_index, *status));
                }
            }
        }
        // The portions that have no program are finished already.
        progress(graded_portions.len());

        let mut groups: Vec<Group> = groups_by_key.into_values().collect();
        let work_queue = self.plan_work(&mut groups);
        // Unlike `par_iter`, `par_bridge` starts the pieces of work in the order of the queue.
        let graded_in_groups = work_queue
            .into_iter()
            .par_bridge()
            .flat_map_iter(|work| self.do_work(work, examine, progress));
        graded_portions.par_extend(graded_in_groups);

        graded_portions.sort_by_key(|portion| portion.portion_index);
        graded_portions
    }

    /// Grades portions for their verdicts alone, with no examination and no progress to show.
    pub fn grade_for_verdicts(&self, portions: &[Portion]) -> Vec<GradedPortion<'a, ()>> {
        let examine_nothing = |_: &Arc<Tester>, _: &Runs| Ok(());
        self.grade(portions, &examine_nothing, &ignore_progress)
    }

    /// Orders the work so that threads seldom wait for a precompiled header. The headers go first,
    /// then the groups that need none, and last the groups that need the slowest header.
    fn plan_work<'g>(&self, groups: &'g mut [Group]) -> Vec<WorkItem<'g>> {
        let programs: Vec<&Program> = groups
            .iter()
            .map(|group| group[0].likeliest_program())
            .collect();
        // The executor chooses which headers are worth precompiling for these programs.
        let header_count = self.executor.plan_builds(&programs);

        // Header 0 is the slowest to build, so a higher index must sort earlier. `None`, which
        // means that the group needs no header, sorts before everything else.
        groups.sort_by_cached_key(|group| {
            let header_index = self.executor.header_index_for(group[0].likeliest_program());
            let slowest_header_last = header_index.map(Reverse);
            (slowest_header_last, group[0].portion_index)
        });

        let mut work_queue: Vec<WorkItem> = (0..header_count).map(WorkItem::BuildHeader).collect();
        for group in groups {
            work_queue.push(WorkItem::GradeGroup(group));
        }
        work_queue
    }

    /// Does one piece of work, and returns the portions that it finished.
    fn do_work<T>(
        &self,
        work: WorkItem,
        examine: &Examine<T>,
        progress: &Progress,
    ) -> Vec<GradedPortion<'a, T>> {
        match work {
            WorkItem::BuildHeader(header_index) => {
                self.executor.build_header(header_index);
                Vec::new()
            }
            WorkItem::GradeGroup(group) => {
                // A group that is interrupted gives no results.
                let graded_portions = self.grade_group(group, examine).unwrap_or_default();
                progress(graded_portions.len());
                graded_portions
            }
        }
    }

    /// Grades the first portion of a group, and gives the result to every member.
    fn grade_group<T>(
        &self,
        group: &[PortionCandidates],
        examine: &Examine<T>,
    ) -> Result<Vec<GradedPortion<'a, T>>, Interrupted> {
        let candidates = &group[0].candidates;
        // The contest compares the candidates, and skips any that could no longer win.
        let mut contest = Contest::new(candidates);
        let mut runs_by_candidate = BTreeMap::new();
        for (candidate_index, candidate) in candidates.ranked.iter().enumerate() {
            if contest.is_worth_testing(candidate_index) {
                let run = self.run_program(&candidate.program)?;
                let assessed_run = self.assess(&candidate.program, run);
                contest.record(candidate_index, self.summarize(&assessed_run));
                runs_by_candidate.insert(candidate_index, assessed_run);
            }
        }
        if group.len() > 1 {
            // This logs an event for the tests, which check that one run served several students.
            trace("sharing");
        }

        let (winner_index, choice) = match contest.decide() {
            Ok(decision) => decision,
            Err(reason) => {
                // After Ctrl-C the runs cannot be trusted, so no result is recorded.
                interrupt::check()?;
                let portions_without_program = group.iter().map(|member| {
                    let status = ProgramStatus::NoProgramSelected(reason.clone());
                    GradedPortion::without_program(member.portion_index, status)
                });
                return Ok(portions_without_program.collect());
            }
        };
        let winner = &runs_by_candidate[&winner_index];
        let mut examination = None;
        if let Some((tester, runs)) = winner.run.tester_and_runs() {
            examination = Some(Arc::new(examine(tester, runs)));
        }
        interrupt::check()?;

        let mut graded_portions = Vec::new();
        for (member_index, member) in group.iter().enumerate() {
            let program = &member.candidates.ranked[winner_index].program;
            let is_the_member_that_ran = member_index == 0;
            let assessment = if is_the_member_that_ran {
                winner.assessment.clone()
            } else {
                self.assess_copy(program, winner)
            };
            graded_portions.push(GradedPortion {
                portion_index: member.portion_index,
                program: Some(program.clone()),
                choice: choice.clone(),
                status: winner.run.status.clone(),
                assessment,
                examination: examination.clone(),
            });
        }
        Ok(graded_portions)
    }

    /// Checks another student's copy of a program against the rules, without running the copy.
    ///
    /// The original's assessment cannot be reused. A breach of a rule names the student's file, and
    /// this student may have given the file another name.
    fn assess_copy(&self, copy: &Program, original: &AssessedRun) -> Assessment {
        match original.run.tester_and_runs() {
            Some((tester, runs)) => self.problem.assessor.assess(
                copy,
                &tester.executable,
                runs,
                &original.memory_checks,
            ),
            None => original.assessment.clone(),
        }
    }

    /// The programs that a portion's files could make. The error says why there are none.
    pub(super) fn find_candidates(
        &self,
        portion: &Portion,
    ) -> Result<Candidates, Box<ProgramStatus<'a>>> {
        if let Some(read_error) = &portion.read_error {
            return Err(Box::new(ProgramStatus::Fault(read_error.clone())));
        }

        let hints = SelectionHints {
            problem_names: &self.problem.definition().about.file_names,
            entry_file: portion.entry_file.as_deref(),
            // The recipe says what students hand in, what the teacher adds, and how both are built.
            recipe: Some(self.problem.recipe()),
            import_only_files: &portion.import_only_files,
            common_files: &portion.common_files,
        };
        // The search gives a `Result` within a `Result`. The outer error is a fault of fleetgrade
        // or of the machine, such as a file that cannot be read.
        let selection = find_candidates(&portion.files, &self.executor.languages, hints)
            .map_err(|error| Box::new(ProgramStatus::Fault(format!("{error:#}"))))?;
        // The inner error is about the student's files, which might hold no source file at all.
        selection.map_err(|reason| Box::new(ProgramStatus::NoProgramSelected(reason)))
    }

    /// Builds a portion's program and runs no case. Returns `None` if there is no such program, or
    /// if only the cases can tell which program or which edition of the problem counts.
    pub(super) fn build_only_program(&self, portion: &Portion) -> Option<Box<Tester>> {
        let candidates = self.find_candidates(portion).ok()?;
        if !candidates.leave_nothing_to_choose() || self.problem.settings().any_edition {
            return None;
        }
        match build_tester(&candidates.ranked[0].program, self.problem, self.executor) {
            Ok(Built::Ready(tester)) => Some(tester),
            Ok(Built::Rejected(_)) | Err(_) => None,
        }
    }

    pub(super) fn run_program(
        &self,
        program: &Arc<Program>,
    ) -> Result<ProgramRun<'a>, Interrupted> {
        ProgramRun::perform(program, self.problem, self.executor)
    }

    /// The share of the mark that a program would get for this run, after any penalties.
    pub(super) fn share_of_mark(&self, program: &Program, run: ProgramRun<'a>) -> f64 {
        let assessed_run = self.assess(program, run);
        self.summarize(&assessed_run).share
    }

    fn assess(&self, program: &Program, run: ProgramRun<'a>) -> AssessedRun<'a> {
        let Some((tester, runs)) = run.tester_and_runs() else {
            return AssessedRun {
                run,
                memory_checks: MemoryChecks::default(),
                assessment: Assessment::default(),
            };
        };
        let memory_checks = self.problem.assessor.run_memory_checks(tester, runs);
        let assessment =
            self.problem
                .assessor
                .assess(program, &tester.executable, runs, &memory_checks);
        AssessedRun {
            run,
            memory_checks,
            assessment,
        }
    }

    /// Sums up how a candidate did, for comparing it with the others.
    fn summarize(&self, assessed_run: &AssessedRun) -> CandidateSummary {
        let status = &assessed_run.run.status;
        let share_earned = self.problem.share_earned(status.outcomes());
        // This is `None` if a rule could not be checked, so that the penalty is unknown.
        let share_left_by_penalties = assessed_run.assessment.share_left();
        let share_of_mark = share_left_by_penalties.map(|share_left| share_earned * share_left);
        CandidateSummary::new(status, share_of_mark)
    }
}

/// A `Progress` function that shows nothing.
pub fn ignore_progress(_portions_finished: usize) {}

impl PortionCandidates {
    fn likeliest_program(&self) -> &Program {
        &self.candidates.ranked[0].program
    }

    /// A key that is equal for portions which can be graded as one.
    ///
    /// A portion with several candidates always has a group to itself. Its result says which file
    /// was chosen over which others, and those file names would be wrong for another student.
    fn group_key(&self) -> Key {
        // Tests disable "sharing", which is this grouping, to check that it changes no result.
        let may_join_others = self.candidates.leave_nothing_to_choose() && !is_disabled("sharing");
        // The portion's index makes the key unique, and so keeps the portion out of other groups.
        let unique_tag = if may_join_others {
            None
        } else {
            Some(self.portion_index)
        };
        Key::new("group", &(self.likeliest_program(), unique_tag))
    }
}

impl<'a, T> GradedPortion<'a, T> {
    fn without_program(portion_index: usize, status: ProgramStatus<'a>) -> Self {
        Self {
            portion_index,
            program: None,
            choice: Choice::default(),
            status: Arc::new(status),
            assessment: Assessment::default(),
            examination: None,
        }
    }
}
