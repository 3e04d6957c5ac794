use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::print_rows;
use crate::cases::{self, SetSpec};
use crate::cli::flags::{Format, FormatFlag, JudgingFlags, ProblemFlags, SizeFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::explain::Hunter;
use crate::grade::Standing;
use crate::report::{self, Replay, style};
use crate::resolve::Cases;
use crate::results::Smallest;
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
        let mut assignment = session.assignment(&self.problem, Cases::Folder(&self.cases), &self.judging)?;
        let store = self
            .add
            .then(|| {
                assignment
                    .set_folder()
                    .map(PathBuf::from)
                    .context("--add needs a stored set; write one with `fleetgrade gen --out`")
            })
            .transpose()?;
        if let Some(folder) = &store {
            files::ensure_writable(folder)?;
        }
        let sizes = self.sizes.for_problem(&assignment.suite.problem)?;
        let spec = SetSpec { seed: session.seed(self.seed)?, count: self.count as usize, sizes };
        let hunter = Hunter::new(&assignment.suite, &spec)?;
        let class =
            Class::read(&self.submissions, &[self.cases.canonicalize()?], None, session.workspace()?)?;
        let executor = assignment.executor(vec![self.submissions.clone()], console)?;
        let bar = console.progress(class.submissions.len());
        let graded = assignment.grader(&executor).grade(
            &class.submissions,
            |tester, runs| hunter.hunt(tester, runs),
            |done| bar.inc(done as u64),
        );
        drop(bar);
        interrupt::check()?;

        let (mut found, mut shown) = (Vec::new(), Vec::new());
        for own in &graded {
            match &*own.standing {
                // Here the search is the job, so its failure is the command's.
                Standing::Ran(_, Err(error)) => bail!("the hunt could not be finished: {error:#}"),
                Standing::Ran(runs, Ok(Some(counterexample))) => {
                    let smallest = report::smallest(counterexample, &runs.suite.problem, Replay::LastRound);
                    shown.push((own.submission.id.as_str(), smallest));
                    found.push(counterexample);
                }
                _ => {}
            }
        }
        let with_verdict = |verdict| graded.iter().filter(move |own| own.standing.verdict() == verdict);
        print_findings(session, self.output.format, &shown, with_verdict(Verdict::Ac).count())?;
        match store {
            _ if found.is_empty() => {}
            Some(folder) => {
                let names =
                    cases::add(&folder, Hunter::distinct_cases(&assignment.suite, found.into_iter())?)?;
                console.note(format!(
                    "added {} to {}; grade the class again",
                    text::list(names),
                    folder.display()
                ));
            }
            None => console.note("--add stores these cases"),
        }
        for own in with_verdict(Verdict::Je) {
            console.warn(format!(
                "{} was not tried (JE): {}",
                own.submission.id,
                report::standing_text(&own.standing)
            ));
        }
        Ok(if with_verdict(Verdict::Je).count() == 0 {
            Status::answer(shown.is_empty())
        } else {
            Status::Failed
        })
    }
}

fn print_findings(
    session: &Session,
    format: Format,
    found: &[(&str, Smallest)],
    passing: usize,
) -> Result<()> {
    if format != Format::Table {
        let cells = |(id, own): &(&str, Smallest)| {
            [
                (*id).to_owned(),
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
    for (id, smallest) in found {
        let (id, verdict) =
            (style::paint(style::STRONG, text::one_line(id, 40)), style::verdict(smallest.failure.verdict));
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
