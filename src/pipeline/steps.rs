//! The steps that take a class's submissions to their rows in the results.
//!
//! Each submission is split into portions. A portion is the files that are meant for one problem.
//! Each problem's grader grades its portions, and a student's results are then joined into one row.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::failure::{Replay, describe_failure};
use super::grader::{Grader, Progress, ignore_progress};
use super::judged_class::JudgedClass;
use super::loaded_assignment::LoadedAssignment;
use super::portion::Portion;
use super::rows::GradedRow;
use super::split::split_submissions;
use super::timing;
use crate::execute::Executor;
use crate::explain::DiagnosisOptions;
use crate::grade::{Runs, Suite, Tester, judge};
use crate::log::Log;
use crate::report::{self, WholeCase};
use crate::submission::Submission;
use crate::text;
use crate::verdict::Verdict;

/// An assignment together with the sandboxes in which students' programs are run for it.
pub struct Pipeline {
    pub assignment: LoadedAssignment,
    /// An executor for each of the assignment's problems.
    executors: Vec<Arc<Executor>>,
}

/// Where a case is in an assignment.
struct CaseLocation {
    problem_index: usize,
    case_index: usize,
}

impl Pipeline {
    /// Sets up the sandboxes. No program will be able to read the paths in `secrets`, nor any file
    /// of the assignment.
    pub fn new(
        mut assignment: LoadedAssignment,
        secrets: &[PathBuf],
        log: &dyn Log,
    ) -> Result<Self> {
        let secrets = [secrets, &assignment.teacher_paths()].concat();
        let mut executors = Vec::new();
        for problem in &mut assignment.problems {
            let executor = timing::create_executor_and_set_time_limit(
                problem,
                &assignment.machine,
                &secrets,
                log,
            )?;
            executors.push(executor);
        }
        Ok(Self {
            assignment,
            executors,
        })
    }

    /// Grades the submissions, and returns a row of facts for each. The marks are worked out later.
    /// A submission that an interrupt left half graded gets no row.
    ///
    /// `diagnosis_options` says how hard to look for the cause of each failure. If the programs
    /// play a game, `replay` says how much of a failed game to show.
    pub fn grade(
        &self,
        submissions: &[Submission],
        diagnosis_options: DiagnosisOptions,
        replay: Replay,
        progress: &Progress,
    ) -> Vec<GradedRow> {
        let judged_class = self.judge(submissions, diagnosis_options, progress);
        judged_class.explain_failures(&ignore_progress);
        judged_class.into_rows(replay)
    }

    /// Takes the first half of `grade`, which decides the marks.
    pub(super) fn judge<'a>(
        &'a self,
        submissions: &'a [Submission],
        diagnosis_options: DiagnosisOptions,
        progress: &Progress,
    ) -> JudgedClass<'a> {
        JudgedClass::new(self.graders(), submissions, diagnosis_options, progress)
    }

    /// Splits the submissions, and calls `work` with each problem's grader and portions. The
    /// problems are worked on in parallel.
    pub(super) fn for_each_problem<T: Send>(
        &self,
        submissions: &[Submission],
        work: impl Fn(&Grader, &[Portion]) -> T + Sync,
    ) -> Vec<T> {
        let graders = self.graders();
        let portions_by_problem = split_submissions(&graders, submissions);
        graders
            .par_iter()
            .zip(&portions_by_problem)
            .map(|(grader, portions)| work(grader, portions))
            .collect()
    }

    /// Grades one submission, and runs it again on one case to keep all that it prints there.
    pub fn run_whole_case(&self, submission: &Submission, case_name: &str) -> Result<WholeCase> {
        let location = self.find_case(case_name)?;
        let graders = self.graders();
        let portions_by_problem = split_submissions(&graders, std::slice::from_ref(submission));

        let grader = &graders[location.problem_index];
        let portions = &portions_by_problem[location.problem_index];
        if let [portion] = &portions[..]
            && let Some(tester) = grader.build_only_program(portion)
        {
            return run_case(&tester, &grader.problem.suite, location.case_index);
        }

        // The grader calls `rerun` once all the cases have shown which program counts.
        let rerun =
            |tester: &Arc<Tester>, runs: &Runs| run_case(tester, runs.suite, location.case_index);
        let graded_portion = grader
            .grade(portions, &rerun, &ignore_progress)
            .pop()
            .context("nothing was run")?;

        // The grader stores what `rerun` returned in `examination`. That is `None` if the program
        // never ran.
        match graded_portion.examination.as_deref() {
            Some(Ok(whole_case)) => Ok(whole_case.clone()),
            Some(Err(error)) => bail!("{error:#}"),
            None => bail!(
                "the program was not run: {}",
                report::status_text(&graded_portion.status)
            ),
        }
    }

    fn graders(&self) -> Vec<Grader<'_>> {
        self.assignment
            .problems
            .iter()
            .zip(&self.executors)
            .map(|(problem, executor)| Grader { problem, executor })
            .collect()
    }

    /// Finds a case by its name, which with several problems has the form `ex1/sample`.
    fn find_case(&self, name: &str) -> Result<CaseLocation> {
        let mut all_names = Vec::new();
        for (problem_index, problem) in self.assignment.problems.iter().enumerate() {
            for (case_index, case) in problem.suite.cases().enumerate() {
                let qualified_name = problem.label().qualify(&case.name);
                if qualified_name == name {
                    return Ok(CaseLocation {
                        problem_index,
                        case_index,
                    });
                }
                all_names.push(qualified_name);
            }
        }
        // The name comes from `--case`, which also accepts an input file unless `--cases` is given.
        // The message mentions that, since the teacher may have meant a file.
        bail!(
            "no case is named `{name}`, and a file is taken only without --cases; the cases are {}",
            text::list(all_names)
        )
    }
}

/// Runs the program on one case, whatever the cache holds, and keeps all of its output.
fn run_case(tester: &Tester, suite: &Suite, case_index: usize) -> Result<WholeCase> {
    let judged_case = &suite.judged_cases[case_index];
    let limits = tester.limits_for(judged_case);
    let (outcome, run) = judge(&tester.executable, judged_case, limits)?;

    let case = &judged_case.case;
    let failure = if outcome.verdict == Verdict::Ac {
        None
    } else {
        Some(describe_failure(
            &suite.problem,
            case,
            &outcome,
            Replay::Whole,
        ))
    };
    Ok(WholeCase::new(case, failure, [&run.stdout, &run.stderr]))
}
