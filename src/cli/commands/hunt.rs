use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};
use clap::Args;

use super::print_rows;
use crate::cases::{self, SetSpec};
use crate::cli::Status;
use crate::cli::assignment::{Assignment, Cases};
use crate::cli::flags::{Format, FormatFlag, JudgingFlags, ProblemFlags, SizeFlags};
use crate::cli::session::Session;
use crate::explain::Hunter;
use crate::grade::{Assessment, Contestant, Row, Smallest};
use crate::report::{self, style};
use crate::sandbox::interrupt;
use crate::submission::Class;
use crate::verdict::Verdict;
use crate::{files, text};

/// Look for new cases that fail submissions which pass the whole set
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade hunt submissions --cases cases --add")]
pub struct Hunt {
    /// A folder with one entry for each student, or a course platform's download
    submissions: PathBuf,
    /// The folder of cases
    #[arg(long, value_name = "DIR")]
    cases: PathBuf,
    /// Store what is found among the cases
    #[arg(long)]
    add: bool,
    /// How many fresh cases to try
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=50_000))]
    count: u32,
    /// The same seed tries the same cases [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    sizes: SizeFlags,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Hunt {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let mut assignment =
            Assignment::open(session, &self.problem, Cases::Folder(&self.cases), &self.judging)?;
        let store = assignment
            .folder
            .clone()
            .filter(|_| self.add)
            .map_or(Ok(None), |folder| files::ensure_writable(&folder).map(|()| Some(folder)))?;
        anyhow::ensure!(
            !self.add || store.is_some(),
            "--add needs a stored set; write one with `fleetgrade gen --out`"
        );
        let sizes = self.sizes.for_problem(assignment.about())?;
        assignment.exam.problem.check_sizes(&sizes)?;
        let hunter = Hunter::new(
            &assignment.exam,
            &SetSpec { seed: session.seed(self.seed)?, count: self.count as usize, sizes },
        )?;
        let class =
            Class::read(&self.submissions, &[self.cases.canonicalize()?], None, session.workspace()?)?;
        let judge = assignment.judge(session, vec![self.submissions.clone()])?;
        let (bar, fault) = (console.progress(class.submissions.len()), Mutex::new(None));
        // Here the search is the job, so its failure is the command's.
        let search = |contestant: &Contestant, assessment: &mut Assessment| {
            if let (Err(error), Ok(mut fault)) = (hunter.hunt(contestant, assessment), fault.lock()) {
                *fault = Some(error);
            }
            Ok(())
        };
        let rows = assignment.grader(&judge).grade(&class.submissions, &search, &|done| bar.inc(done as u64));
        drop(bar);
        interrupt::check()?;
        fault.into_inner().ok().flatten().map_or(Ok(()), Err).context("the hunt could not be finished")?;

        let found: Vec<(&Row, &Smallest)> =
            rows.iter().filter_map(|row| Some((row, row.diagnosis.smallest.as_ref()?))).collect();
        let passing = rows.iter().filter(|row| row.verdict == Verdict::Ac).count();
        print_findings(session, self.output.format, &found, passing)?;
        if let Some(folder) = store.filter(|_| !found.is_empty()) {
            let names = cases::add(
                &folder,
                Hunter::catch(&assignment.exam, found.iter().map(|(_, smallest)| *smallest))?,
            )?;
            console.note(format!(
                "added {} to {}; grade the class again",
                text::list(names),
                folder.display()
            ));
        } else if !found.is_empty() {
            console.note("--add stores these cases");
        }
        let unjudged: Vec<&Row> = rows.iter().filter(|row| row.verdict == Verdict::Je).collect();
        console
            .warn_all(unjudged.iter().map(|row| format!("{} was not tried (JE): {}", row.id, row.message)));
        Ok(if unjudged.is_empty() { Status::answer(found.is_empty()) } else { Status::Failed })
    }
}

fn print_findings(
    session: &Session,
    format: Format,
    found: &[(&Row, &Smallest)],
    passing: usize,
) -> Result<()> {
    if format != Format::Table {
        let cells = |(row, own): &(&Row, &Smallest)| {
            [
                row.id.clone(),
                own.failure.verdict.to_string(),
                own.failure.message.clone(),
                own.input.clone(),
                own.expected.clone(),
            ]
        };
        return print_rows(
            session.console,
            format,
            ["id", "verdict", "message", "input", "expected"],
            &found.iter().map(cells).collect::<Vec<_>>(),
        );
    }
    for (row, smallest) in found {
        let (id, verdict) = (
            style::paint(style::STRONG, text::one_line(&row.id, 40)),
            style::verdict(smallest.failure.verdict),
        );
        session.console.print(&format!(
            "{id} passes the set, and gets {verdict} on a fresh case.\n{}\n",
            report::smallest_text(smallest)
        ))?;
    }
    session.console.print(&format!(
        "Fresh cases fail {} of the {} that passed the set.\n",
        found.len(),
        text::count(passing, "submission")
    ))
}
