//! A class whose programs have run on all the cases, so that its marks are known.
//!
//! Explaining the failures takes longer than finding them, and changes no mark. So it is a second
//! step, for which the failing programs are kept built.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::Result;
use rayon::prelude::*;

use super::failure::Replay;
use super::grader::{GradedPortion, Grader, Progress};
use super::portion::Portion;
use super::record::{PortionRecord, record_portion};
use super::rows::{GradedRow, join_into_rows};
use super::split::split_submissions;
use crate::explain::{Diagnosis, DiagnosisOptions, Explainer};
use crate::grade::{Outcome, ProgramStatus, Runs, Tester};
use crate::submission::Submission;

pub struct JudgedClass<'a> {
    submissions: &'a [Submission],
    problems: Vec<JudgedProblem<'a>>,
}

struct JudgedProblem<'a> {
    grader: Grader<'a>,
    explainer: Explainer,
    portions: Vec<Portion>,
    graded_portions: Vec<GradedPortion<'a, Inquiry>>,
}

/// The search for why one program fails. Students who handed in the same program share it.
struct Inquiry {
    /// The built program, until the search starts.
    tester: Mutex<Option<Arc<Tester>>>,
    diagnosis: OnceLock<Result<Diagnosis>>,
}

impl<'a> JudgedClass<'a> {
    /// Grades the submissions with a grader for each problem. The problems are worked on in parallel.
    pub fn new(
        graders: Vec<Grader<'a>>,
        submissions: &'a [Submission],
        options: DiagnosisOptions,
        progress: &Progress,
    ) -> Self {
        let portions_by_problem = split_submissions(&graders, submissions);
        let problems = graders
            .into_par_iter()
            .zip(portions_by_problem)
            .map(|(grader, portions)| JudgedProblem::new(grader, portions, options, progress))
            .collect();
        Self {
            submissions,
            problems,
        }
    }

    pub fn unexplained_count(&self) -> usize {
        self.open_inquiries().len()
    }

    pub fn explain_failures(&self, progress: &Progress) {
        let inquiries = self.open_inquiries().into_iter();
        inquiries
            .par_bridge()
            .for_each(|(explainer, inquiry, runs)| {
                inquiry.pursue(explainer, runs);
                progress(1);
            });
    }

    /// The rows as they stand, with or without the explanations.
    pub fn rows(&self, replay: Replay) -> Vec<GradedRow> {
        let mut records_by_problem = Vec::new();
        for problem in &self.problems {
            let records = problem
                .graded_portions
                .iter()
                .map(|graded| problem.record(graded, replay));
            records_by_problem.push(records.collect());
        }
        join_into_rows(self.submissions, records_by_problem)
    }

    /// Like `rows`, but frees each program's outcomes once they are recorded, since a large class has many.
    pub fn into_rows(self, replay: Replay) -> Vec<GradedRow> {
        let mut records_by_problem = Vec::new();
        for mut problem in self.problems {
            let mut records = Vec::new();
            for graded in std::mem::take(&mut problem.graded_portions) {
                records.push(problem.record(&graded, replay));
            }
            records_by_problem.push(records);
        }
        join_into_rows(self.submissions, records_by_problem)
    }

    fn open_inquiries(&self) -> Vec<(&Explainer, &Inquiry, &Runs<'a>)> {
        let mut seen_addresses = HashSet::new();
        let mut inquiries = Vec::new();
        for problem in &self.problems {
            for graded in &problem.graded_portions {
                if let Some(inquiry) = inquiry_of(graded)
                    && let ProgramStatus::Ran(runs) = &*graded.status
                    && inquiry.diagnosis.get().is_none()
                    && seen_addresses.insert(std::ptr::from_ref(inquiry))
                {
                    inquiries.push((&problem.explainer, inquiry, runs));
                }
            }
        }
        inquiries
    }
}

impl<'a> JudgedProblem<'a> {
    fn new(
        grader: Grader<'a>,
        portions: Vec<Portion>,
        options: DiagnosisOptions,
        progress: &Progress,
    ) -> Self {
        let explainer = Explainer::new(grader.problem.restrict_diagnosis(options));
        let open_inquiry = |tester: &Arc<Tester>, runs: &Runs| {
            let inquiry = Inquiry {
                tester: Mutex::new(Some(tester.clone())),
                diagnosis: OnceLock::new(),
            };
            // The builds of a class's projects could fill the disk, so none is kept for later.
            let is_project = tester.executable.program.run_folder.is_build_output;
            if is_project || !runs.outcomes.iter().any(Outcome::has_failed) {
                inquiry.pursue(&explainer, runs);
            }
            Ok(inquiry)
        };
        let graded_portions = grader.grade(&portions, &open_inquiry, progress);
        Self {
            grader,
            explainer,
            portions,
            graded_portions,
        }
    }

    fn record(&self, graded: &GradedPortion<Inquiry>, replay: Replay) -> PortionRecord {
        let diagnosis = inquiry_of(graded).and_then(|inquiry| inquiry.diagnosis.get());
        let portion = &self.portions[graded.portion_index];
        record_portion(&self.grader, portion, graded, diagnosis, replay)
    }
}

impl Inquiry {
    /// Makes the diagnosis, and lets go of the build.
    fn pursue(&self, explainer: &Explainer, runs: &Runs) {
        let kept_tester = self
            .tester
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        if let Some(tester) = kept_tester {
            self.diagnosis
                .get_or_init(|| explainer.explain(&tester, runs));
        }
    }
}

/// A program that never ran has none.
fn inquiry_of<'g>(graded: &'g GradedPortion<Inquiry>) -> Option<&'g Inquiry> {
    graded.examination.as_deref()?.as_ref().ok()
}
