//! The `problems` command, which lists the built-in problems or describes one problem.

use anyhow::Result;
use clap::Args;

use crate::builtin::{self, Transport};
use crate::cli::console::Console;
use crate::cli::flags::{Format, FormatArgs, ProblemArgs};
use crate::cli::output::{print_rows, render_rows};
use crate::cli::session::Session;
use crate::cli::size_flags::generator_parameters;
use crate::cli::status::Status;
use crate::problem::{Problem, ProblemLimits, TimeLimit};
use crate::text;

/// List the built-in problems, or print one's statement and parameters
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade problems ships")]
pub struct ProblemsArgs {
    /// A built-in problem, or a problem's folder
    name: Option<String>,
    #[command(flatten)]
    output: FormatArgs,
}

impl ProblemsArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let format = self.output.format;
        if self.name.is_none() {
            list_built_in_problems(session.console, format)?;
            return Ok(Status::Done);
        }

        let problem_args = ProblemArgs {
            problem: self.name,
            config: None,
        };
        let cases_folder = None;
        let setup = session.open_problem_setup(&problem_args, cases_folder)?;
        print_problem(session.console, format, &setup.problem()?)?;
        Ok(Status::Done)
    }
}

fn list_built_in_problems(console: &Console, format: Format) -> Result<()> {
    let mut rows = Vec::new();
    // The transport is how a game's program talks to the grader. It has no effect on this list.
    for problem in builtin::all_problems(Transport::default()) {
        rows.push([problem.display_name().to_owned(), problem.about.title]);
    }
    print_rows(console, format, ["name", "title"], &rows)
}

fn print_problem(console: &Console, format: Format, problem: &Problem) -> Result<()> {
    let title = &problem.about.title;
    let statement = &problem.about.statement;
    let limits = describe_limits(&problem.limits);

    if format == Format::Table {
        let introduction = format!("{title}\n\n{statement}\nLimits for each case: {limits}.\n");
        let mut page = text::printable(introduction);
        page += &render_sample(problem)?;
        page += &render_size_flags(problem);
        return console.print(&page);
    }

    let headings = ["name", "title", "limits", "statement"];
    let row = [problem.display_name(), title, &limits, statement].map(str::to_owned);
    print_rows(console, format, headings, &[row])
}

fn describe_limits(limits: &ProblemLimits) -> String {
    let time = match limits.time {
        TimeLimit::Seconds(seconds) => format!("{} s", text::format_number(seconds)),
        // Such a limit is measured when grading starts, by timing the problem's right solutions.
        TimeLimit::FromSolutions { .. } => "a time that the accepted solutions set".to_owned(),
    };
    format!("{time} and {} MiB", limits.memory_mib)
}

/// Shows the first sample with its answer.
///
/// The text is empty for an interactive problem, which has no fixed answer. It is also empty unless
/// the solver is built in, since compiling the teacher's solution would be slow.
fn render_sample(problem: &Problem) -> Result<String> {
    // Only a solver that is built into fleetgrade is "instant".
    let has_built_in_solver = problem
        .solution
        .as_ref()
        .is_some_and(|solver| solver.is_instant());
    // A referee is what a program talks to in an interactive problem.
    let is_interactive = problem.referee().is_some();
    if !has_built_in_solver || is_interactive {
        return Ok(String::new());
    }
    let Some(sample) = problem.samples.first() else {
        return Ok(String::new());
    };

    let answer = problem.answer(&sample.input)?;
    Ok(format!(
        "\nSample input\n{}\nSample output\n{}",
        text::printable(&sample.input.stdin),
        text::printable(answer.stdout)
    ))
}

/// A table of the flags that `fleetgrade gen` takes for this problem, if it takes any.
fn render_size_flags(problem: &Problem) -> String {
    let mut rows = Vec::new();
    for parameter in generator_parameters(problem) {
        let allowed_range = &parameter.allowed;
        rows.push([
            format!("--{}", parameter.name),
            format!("{}..{}", allowed_range.start(), allowed_range.end()),
            parameter.help.to_owned(),
        ]);
    }
    if rows.is_empty() {
        return String::new();
    }
    format!("\n{}", render_rows(["gen flag", "range", "meaning"], &rows))
}
