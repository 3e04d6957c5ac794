//! The `audit` command, which measures how good a case set is by trying wrong programs on it.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cli::flags::{CASES_HELP, Format, FormatArgs, JudgingArgs, ProblemArgs, grading_flags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::explain::{Agreement, SolutionAudit};
use crate::store::format::to_printable_json;
use crate::verdict::Verdict;
use crate::{pipeline, report};

/// Show which known mistakes a set of cases catches
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade audit cases
  fleetgrade audit icpc-package.zip")]
pub struct AuditArgs {
    #[arg(value_name = "CASES", help = CASES_HELP)]
    folder: Option<PathBuf>,
    /// The same as CASES
    #[arg(long, value_name = "DIR", conflicts_with = "folder")]
    cases: Option<PathBuf>,
    /// Also try small automatic changes to the reference solution
    #[arg(long)]
    mutants: bool,
    #[command(flatten)]
    problem_args: ProblemArgs,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl AuditArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let cases_folder = self.folder.or(self.cases);
        let flags = grading_flags(cases_folder.as_deref(), &self.problem_args, &self.judging)?;
        let assignment = session.load_assignment(&flags)?;
        let audit = pipeline::audit(assignment, self.mutants, console)?;

        match self.output.format {
            Format::Table => console.print(&report::audit_text(&audit))?,
            Format::Json => console.print_raw(to_printable_json(&audit)?)?,
            Format::Csv => console.print_raw(report::audit_csv(&audit)?)?,
        }

        if audit.solutions.iter().any(has_judge_error) {
            return Ok(Status::Failed);
        }
        // An audit asks whether the case set is good enough, and the exit status gives the answer.
        Ok(Status::from_answer(audit.passes()))
    }
}

/// Whether one of a problem package's solutions got a judge error (`JE`), which means that the
/// grader or the checker failed on it.
///
/// A solution whose compiler this machine lacks also has the verdict `JE`. But the audit lists such
/// a solution as `NotRun`, and does not count it as an error.
fn has_judge_error(solution: &SolutionAudit) -> bool {
    let was_run = solution.status != Agreement::NotRun;
    was_run && solution.verdict == Verdict::Je
}
