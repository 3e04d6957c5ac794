use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cli::flags::{Format, FormatFlag, JudgingFlags, ProblemFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::explain::{self, Agreement, Depth};
use crate::report;
use crate::resolve::{Assignment, Cases};
use crate::sandbox::interrupt;
use crate::submission::Submission;
use crate::verdict::Verdict;

/// It is fixed, so that an audit repeats.
const SEARCH_SEED: u64 = 0;

/// Show which known mistakes a set of cases catches
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade audit cases
  fleetgrade audit --problem icpc-package")]
pub struct Audit {
    /// The folder of cases [default: the problem's own set]
    #[arg(value_name = "CASES")]
    folder: Option<PathBuf>,
    /// The same as CASES
    #[arg(long, value_name = "DIR", conflicts_with = "folder")]
    cases: Option<PathBuf>,
    /// Also try small automatic changes to the reference solution
    #[arg(long)]
    mutants: bool,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Audit {
    pub fn run(self, session: &Session) -> Result<Status> {
        let cases = self.folder.as_deref().or(self.cases.as_deref()).map_or(Cases::Default, Cases::Folder);
        let mut work = session.coursework(&self.problem, cases, &self.judging)?;
        // A lab's problem may have only stored answers.
        let has_no_solution = work.assignments.iter().all(|own| !own.exercise.has_solution_source());
        let audits = work.assignments.iter_mut().map(|own| {
            audit_of(session, self.mutants && (has_no_solution || own.exercise.has_solution_source()), own)
        });
        let mut audits = audits.collect::<Result<Vec<_>>>()?;
        let audit = match &work.lab {
            Some(lab) => {
                explain::Audit::joined(lab.name(), lab.problems.iter().map(|own| &*own.name).zip(audits))
            }
            None => audits.remove(0),
        };
        match self.output.format {
            Format::Table => session.console.print(&report::audit_text(&audit))?,
            Format::Json => session.console.emit(report::json(&audit)?)?,
            Format::Csv => session.console.emit(report::audit_csv(&audit)?)?,
        }
        let is_unjudged =
            audit.solutions.iter().any(|own| own.verdict == Verdict::Je && own.status == Agreement::Differs);
        Ok(if is_unjudged { Status::Failed } else { Status::answer(audit.passes()) })
    }
}

fn audit_of(session: &Session, tries_mutants: bool, assignment: &mut Assignment) -> Result<explain::Audit> {
    let mut audit = explain::Audit::of(&assignment.suite, Depth::Full)?;
    let Assignment { exercise, suite, .. } = assignment;
    session.console.warn_all(exercise.solution_warning(&session.machine, suite)?);
    if tries_mutants {
        let (mutants, _) = exercise.mutants(&session.machine, suite, SEARCH_SEED, session.console)?;
        audit.mutants = Some(report::mutant_audit(&mutants));
    }
    let solutions = assignment.suite.problem.solutions.clone();
    if !solutions.is_empty() {
        assignment.judge_as_declared();
        let executor = assignment.prepare(Vec::new(), session.console)?;
        let submissions: Vec<_> = solutions.iter().map(Submission::of_solution).collect();
        let graded = assignment.grader(&executor).grade(&submissions, |_, _| Ok(()), |_| ());
        interrupt::check()?;
        let pairs = solutions.iter().zip(&graded);
        audit.solutions = pairs
            .map(|(solution, graded)| {
                report::declared(solution, graded, &assignment.suite, &assignment.scheme)
            })
            .collect();
    }
    Ok(audit)
}
