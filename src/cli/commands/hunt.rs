use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::print_rows;
use crate::cases::{self, SetSpec};
use crate::cli::flags::{Format, FormatFlag, JudgingFlags, ProblemFlags, SizeFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::explain::{self, Hunter};
use crate::grade::{Grader, Runs, Standing, Tester};
use crate::problem::Case;
use crate::report::{self, Replay, style};
use crate::resolve::{Assignment, Cases};
use crate::results::Smallest;
use crate::sandbox::interrupt;
use crate::submission::{Class, ReadOptions, Submission};
use crate::verdict::Verdict;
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

/// What the hunt found for one problem.
#[derive(Default)]
struct Catch {
    shown: Vec<(String, Smallest)>,
    cases: Vec<Case>,
    passing: usize,
    /// A warning for each submission with `JE`.
    untried: Vec<String>,
}

impl Hunt {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let cases = self.cases.as_deref().map_or(Cases::Default, Cases::Folder);
        let mut work = session.coursework(&self.problem, cases, &self.judging)?;
        // A lab's other problems may have only cases that were written by hand.
        let is_lab = work.lab.is_some();
        let is_hunted = |own: &Assignment| !is_lab || own.suite.problem.generator.is_some();
        for assignment in work.assignments.iter().filter(|own| self.add && is_hunted(own)) {
            let folder = assignment.set_folder();
            files::ensure_writable(
                folder.context("--add needs a stored set; write one with `fleetgrade gen --out`")?,
            )?;
        }
        let seed = session.seed(self.seed)?;
        let own_paths: Vec<PathBuf> = work.own_paths().iter().flat_map(|path| path.canonicalize()).collect();
        let class = Class::read(
            &self.submissions,
            ReadOptions { excluded: &own_paths, ..ReadOptions::default() },
            session.workspace()?,
        )?;
        work.confine(std::slice::from_ref(&self.submissions), console)?;
        let bar = console.progress(class.submissions.len() * work.assignments.len());
        let catches = work.for_each_problem(&class.submissions, |assignment, grader, own| {
            match is_hunted(assignment) {
                true => self.hunt(grader, own, seed, |done| bar.inc(done as u64)),
                false => Ok(Catch::default()),
            }
        });
        drop(bar);
        interrupt::check()?;

        let catches = catches.into_iter().collect::<Result<Vec<_>>>()?;
        let mut shown = Vec::new();
        for ((problem, _), catch) in work.graders().iter().zip(&catches) {
            let named = |id: &String| if is_lab { format!("{id}/{problem}") } else { id.clone() };
            shown.extend(catch.shown.iter().map(|(id, smallest)| (named(id), smallest.clone())));
        }
        print_findings(session, self.output.format, &shown, catches.iter().map(|own| own.passing).sum())?;
        let is_complete = catches.iter().all(|own| own.untried.is_empty());
        for (assignment, catch) in work.assignments.iter().zip(catches) {
            match assignment.set_folder().filter(|_| self.add) {
                _ if catch.cases.is_empty() => {}
                Some(folder) => {
                    let names = text::list(cases::add(folder, catch.cases)?);
                    console.note(format!("added {names} to {}; grade the class again", folder.display()));
                }
                None => console.note("--add stores these cases"),
            }
            console.warn_all(catch.untried);
        }
        Ok(if is_complete { Status::answer(shown.is_empty()) } else { Status::Failed })
    }

    fn hunt(
        &self,
        grader: &Grader,
        class: &[Submission],
        seed: u64,
        on_finished: impl Fn(usize) + Sync,
    ) -> Result<Catch> {
        let suite = grader.suite;
        let spec = SetSpec {
            seed,
            count: self.count as usize,
            sizes: self.sizes.for_problem(&suite.problem)?,
            ..SetSpec::default()
        };
        let hunter = Hunter::new(suite, &spec)?;
        let hunt = |tester: &Tester, runs: &Runs| match runs.count(Verdict::Ac) == runs.outcomes.len() {
            true => hunter.search(tester, runs.suite),
            false => Ok(None),
        };
        let graded = grader.grade(class, hunt, on_finished);
        let (mut catch, mut found) = (Catch::default(), Vec::new());
        for own in &graded {
            let (id, verdict) = (&own.submission.id, own.standing.verdict());
            catch.passing += usize::from(verdict == Verdict::Ac);
            if verdict == Verdict::Je {
                catch
                    .untried
                    .push(format!("{id} was not tried (JE): {}", report::standing_text(&own.standing)));
            }
            match &*own.standing {
                // Here the search is the job, so its failure is the command's.
                Standing::Ran(_, Err(error)) => bail!("the hunt could not be finished: {error:#}"),
                Standing::Ran(runs, Ok(Some(counterexample))) => {
                    let smallest = report::smallest(counterexample, &runs.suite.problem, Replay::LastRound);
                    catch.shown.push((id.clone(), smallest));
                    found.extend(own.program.as_ref().map(|program| (program, counterexample)));
                }
                _ => {}
            }
        }
        Ok(Catch { cases: explain::fewest_cases(&found, grader.executor, suite)?, ..catch })
    }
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
