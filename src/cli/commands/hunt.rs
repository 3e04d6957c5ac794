//! The `hunt` command, which tries fresh random cases on the submissions that pass the whole set.
//! The set is the teacher's existing collection of test cases.
//!
//! A submission that fails a fresh case is caught. The cases that catch submissions can be added
//! to the set.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use crate::cases::{self, SetSpec};
use crate::cli::console::Console;
use crate::cli::flags::{CASES_HELP, Format, FormatArgs, JudgingArgs, ProblemArgs, grading_flags};
use crate::cli::output::print_rows;
use crate::cli::session::Session;
use crate::cli::size_flags::SizeArgs;
use crate::cli::status::Status;
use crate::pipeline::{CaughtSubmission, HuntResult, LoadedAssignment, LoadedProblem, Pipeline};
use crate::problem::Case;
use crate::report::{self, style};
use crate::sandbox::interrupt;
use crate::submission::{Class, ReadOptions};
use crate::{files, text};

const MAX_ID_WIDTH: usize = 40;

/// Look for new cases that fail submissions which pass the whole set
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade hunt submissions --cases cases --add")]
pub struct HuntArgs {
    /// A folder with one entry for each student, or a course platform's download
    submissions: PathBuf,
    #[arg(long, value_name = "DIR", required_unless_present = "problem", help = CASES_HELP)]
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
    problem_args: ProblemArgs,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    sizes: SizeArgs,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl HuntArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let flags = grading_flags(self.cases.as_deref(), &self.problem_args, &self.judging)?;
        let assignment = session.load_assignment(&flags)?;
        if self.add {
            ensure_sets_are_writable(&assignment)?;
        }
        let seed = session.choose_seed(self.seed)?;
        let class = self.read_class(session, &assignment)?;
        // No program may read the other students' files.
        let secrets = [self.submissions.clone()];
        let pipeline = Pipeline::new(assignment, &secrets, console)?;

        let problems = &pipeline.assignment.problems;
        let results = self.hunt(console, &pipeline, &class, seed)?;
        let caught_submissions = all_caught(problems, &results);
        if self.output.format == Format::Table {
            let passing_count = results.iter().map(|result| result.passing_count).sum();
            print_as_text(console, &caught_submissions, passing_count)?;
        } else {
            print_as_rows(console, self.output.format, &caught_submissions)?;
        }

        // A submission that could not be judged was not tried, so the hunt is incomplete.
        let has_untried_submissions = results
            .iter()
            .any(|result| !result.untried_warnings.is_empty());
        for (problem, result) in problems.iter().zip(results) {
            self.store_new_cases(console, problem, result.new_cases)?;
            console.warn_all(result.untried_warnings);
        }
        if has_untried_submissions {
            return Ok(Status::Failed);
        }
        // The exit status answers a yes-or-no question: does the set catch every faulty submission?
        let is_set_sufficient = caught_submissions.is_empty();
        Ok(Status::from_answer(is_set_sufficient))
    }

    fn read_class(&self, session: &Session, assignment: &LoadedAssignment) -> Result<Class> {
        // The teacher's files may lie among the submissions, and must not be taken for a student's.
        let teacher_paths: Vec<PathBuf> = assignment
            .teacher_paths()
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let read_options = ReadOptions {
            excluded_paths: &teacher_paths,
            ..ReadOptions::default()
        };
        Class::read(&self.submissions, read_options, session.workspace()?)
    }

    /// Hunts with a progress bar, and returns a result for each problem.
    fn hunt(
        &self,
        console: &Console,
        pipeline: &Pipeline,
        class: &Class,
        seed: u64,
    ) -> Result<Vec<HuntResult>> {
        let total_steps = class.submissions.len() * pipeline.assignment.problems.len();
        let progress = console.start_progress(total_steps, "submissions");
        let fresh_cases_for = |problem: &LoadedProblem| self.fresh_cases_for(problem, seed);
        let results = pipeline.hunt(&class.submissions, fresh_cases_for, &progress);
        // Ctrl-C can make the hunt fail. The teacher should then hear of the interrupt and not of
        // that failure, so the interrupt is checked first.
        interrupt::check()?;
        results
    }

    /// Says what cases to generate for a problem. Returns `None` if the problem is skipped.
    fn fresh_cases_for(&self, problem: &LoadedProblem, seed: u64) -> Result<Option<SetSpec>> {
        if is_skipped(problem) {
            return Ok(None);
        }
        Ok(Some(SetSpec {
            seed,
            count: self.count as usize,
            sizes: self.sizes.checked_for(problem.definition())?,
            ..SetSpec::default()
        }))
    }

    /// Adds the cases to the problem's set if `--add` was given, and otherwise suggests that flag.
    fn store_new_cases(
        &self,
        console: &Console,
        problem: &LoadedProblem,
        new_cases: Vec<Case>,
    ) -> Result<()> {
        if new_cases.is_empty() {
            return Ok(());
        }
        match problem.set_folder() {
            Some(folder) if self.add => {
                let names = cases::add_to_set(folder, new_cases)?;
                console.note(format!(
                    "added {} to {}; grade the class again",
                    text::list(names),
                    folder.display()
                ));
            }
            _ => console.note("--add stores these cases"),
        }
        Ok(())
    }
}

/// In a lab (an assignment of several problems), a problem that has no generator is skipped. A
/// single problem is never skipped, so that the teacher gets an error about the missing generator.
fn is_skipped(problem: &LoadedProblem) -> bool {
    let is_in_lab = problem.label().name_in_lab().is_some();
    is_in_lab && problem.definition().generator.is_none()
}

/// Checks before the long work that `--add` will be able to store the new cases.
fn ensure_sets_are_writable(assignment: &LoadedAssignment) -> Result<()> {
    for problem in &assignment.problems {
        if !is_skipped(problem) {
            let folder = problem
                .set_folder()
                .context("--add needs a stored set; write one with `fleetgrade gen --out`")?;
            files::ensure_writable(folder)?;
        }
    }
    Ok(())
}

/// The caught submissions of all the problems. In a lab each id names its problem, as in `s07/ex1`.
fn all_caught(problems: &[LoadedProblem], results: &[HuntResult]) -> Vec<CaughtSubmission> {
    let mut caught_submissions = Vec::new();
    for (problem, result) in problems.iter().zip(results) {
        let problem_suffix = match problem.label().name_in_lab() {
            Some(name) => format!("/{name}"),
            None => String::new(),
        };
        for submission in &result.caught {
            caught_submissions.push(CaughtSubmission {
                owner_id: format!("{}{problem_suffix}", submission.owner_id),
                smallest: submission.smallest.clone(),
            });
        }
    }
    caught_submissions
}

fn print_as_text(
    console: &Console,
    caught_submissions: &[CaughtSubmission],
    passing_count: usize,
) -> Result<()> {
    for submission in caught_submissions {
        let plain_id = text::one_line(&submission.owner_id, MAX_ID_WIDTH);
        let id = style::paint(style::STRONG, plain_id);
        let verdict = style::paint_verdict(submission.smallest.failure.verdict);
        let failing_case = report::smallest_failure_text(&submission.smallest);
        console.print(&format!(
            "{id} passes the set, and gets {verdict} on a fresh case.\n{failing_case}\n"
        ))?;
    }
    console.print(&format!(
        "Fresh cases fail {} of the {} that passed the set.\n",
        caught_submissions.len(),
        text::count(passing_count, "submission")
    ))
}

fn print_as_rows(
    console: &Console,
    format: Format,
    caught_submissions: &[CaughtSubmission],
) -> Result<()> {
    let headings = ["id", "verdict", "message", "input", "expected", "arguments"];
    let mut rows = Vec::new();
    // `smallest` is the smallest input that was found on which the submission fails.
    for CaughtSubmission { owner_id, smallest } in caught_submissions {
        rows.push([
            owner_id.clone(),
            smallest.failure.verdict.to_string(),
            smallest.failure.message.clone(),
            smallest.input.clone(),
            smallest.expected.clone(),
            smallest.failure.arguments.clone(),
        ]);
    }
    print_rows(console, format, headings, &rows)
}
