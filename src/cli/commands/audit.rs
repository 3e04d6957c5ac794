use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cli::flags::{Format, FormatFlag, JudgingFlags, ProblemFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::explain::Agreement;
use crate::resolve::Cases;
use crate::store::format::json;
use crate::verdict::Verdict;
use crate::{pipeline, report};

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
        let cases = Cases::in_folder(self.folder.as_deref().or(self.cases.as_deref()));
        let coursework = session.coursework(&self.problem, cases, &self.judging)?;
        let audit = pipeline::audit(coursework, self.mutants, session.console)?;
        match self.output.format {
            Format::Table => session.console.print(&report::audit_text(&audit))?,
            Format::Json => session.console.emit(json(&audit)?)?,
            Format::Csv => session.console.emit(report::audit_csv(&audit)?)?,
        }
        let is_unjudged = audit
            .solutions
            .iter()
            .any(|own| own.verdict == Verdict::Je && own.status == Agreement::Differs);
        Ok(if is_unjudged {
            Status::Failed
        } else {
            Status::answer(audit.passes())
        })
    }
}
