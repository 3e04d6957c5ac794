use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::print_rows;
use crate::cases::{self, SetSpec};
use crate::cli::flags::{Format, FormatFlag, JudgingFlags, ProblemFlags, SizeFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::pipeline::{Catch, Pipeline, Task};
use crate::report::{self, style};
use crate::resolve::Cases;
use crate::results::Smallest;
use crate::sandbox::interrupt;
use crate::submission::{Class, ReadOptions};
use crate::{files, text};

/// Look for new cases that fail submissions which pass the whole set
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade hunt submissions --cases cases --add")]
pub struct Hunt {
    /// A folder with one entry for each student, or a course platform's download
    submissions: PathBuf,
    /// The folder of cases [default: the problem's own set]
    #[arg(long, value_name = "DIR", required_unless_present = "problem")]
    cases: Option<PathBuf>,
    /// Store the fewest cases that fail all those found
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
        let coursework = session.coursework(
            &self.problem,
            Cases::in_folder(self.cases.as_deref()),
            &self.judging,
        )?;
        for task in coursework
            .tasks
            .iter()
            .filter(|task| self.add && is_hunted(task))
        {
            files::ensure_writable(
                task.set_folder()
                    .context("--add needs a stored set; write one with `fleetgrade gen --out`")?,
            )?;
        }
        let seed = session.seed(self.seed)?;
        let excluded: Vec<PathBuf> = coursework
            .teacher_paths()
            .iter()
            .flat_map(|path| path.canonicalize())
            .collect();
        let reading = ReadOptions {
            excluded: &excluded,
            ..ReadOptions::default()
        };
        let class = Class::read(&self.submissions, reading, session.workspace()?)?;
        let pipeline =
            Pipeline::confine(coursework, std::slice::from_ref(&self.submissions), console)?;
        let tasks = &pipeline.coursework.tasks;

        let progress = console.progress(class.submissions.len() * tasks.len());
        let catches = pipeline.hunt(
            &class.submissions,
            |task| self.spec_for(task, seed),
            &progress,
        );
        drop(progress);
        interrupt::check()?;
        let catches = catches?;

        let mut caught = Vec::new();
        for (task, catch) in tasks.iter().zip(&catches) {
            let problem = task.assigned.label.between("/", "");
            caught.extend(
                catch
                    .caught
                    .iter()
                    .map(|(id, smallest)| (format!("{id}{problem}"), smallest.clone())),
            );
        }
        print_findings(
            session,
            self.output.format,
            &caught,
            catches.iter().map(|catch| catch.passing).sum(),
        )?;
        let is_complete = catches.iter().all(|catch| catch.untried.is_empty());
        for (task, catch) in tasks.iter().zip(catches) {
            self.store(session, task, catch)?;
        }
        Ok(if is_complete {
            Status::answer(caught.is_empty())
        } else {
            Status::Failed
        })
    }

    fn spec_for(&self, task: &Task, seed: u64) -> Result<Option<SetSpec>> {
        if !is_hunted(task) {
            return Ok(None);
        }
        let sizes = self.sizes.for_problem(&task.suite.problem)?;
        Ok(Some(SetSpec {
            seed,
            count: self.count as usize,
            sizes,
            ..SetSpec::default()
        }))
    }

    fn store(&self, session: &Session, task: &Task, catch: Catch) -> Result<()> {
        let console = session.console;
        match task.set_folder().filter(|_| self.add) {
            _ if catch.cases.is_empty() => {}
            Some(folder) => {
                let names = text::list(cases::add(folder, catch.cases)?);
                console.note(format!(
                    "added {names} to {}; grade the class again",
                    folder.display()
                ));
            }
            None => console.note("--add stores these cases"),
        }
        console.warn_all(catch.untried);
        Ok(())
    }
}

/// A lab's problem may have only cases that were written by hand. A problem alone must have a generator.
fn is_hunted(task: &Task) -> bool {
    task.assigned.label.name_in_lab().is_none() || task.suite.problem.generator.is_some()
}

fn print_findings(
    session: &Session,
    format: Format,
    found: &[(String, Smallest)],
    passing: usize,
) -> Result<()> {
    if format != Format::Table {
        let cells = |(id, own): &(String, Smallest)| {
            [
                id.clone(),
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
        let (id, verdict) = (
            style::paint(style::STRONG, text::one_line(id, 40)),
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
