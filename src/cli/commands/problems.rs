use anyhow::Result;
use clap::Args;

use super::print_rows;
use crate::builtin::{self, Transport};
use crate::cli::flags::{Format, FormatFlag, ProblemFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::problem::{Problem, TimeLimit};
use crate::{report, text};

/// List the built-in problems, or print one's statement and parameters
#[derive(Args)]
#[command(after_help = "Example:
  fleetgrade problems ships")]
pub struct Problems {
    /// A built-in problem, or a problem's folder
    name: Option<String>,
    #[command(flatten)]
    output: FormatFlag,
}

impl Problems {
    pub fn run(self, session: &Session) -> Result<Status> {
        let (console, format) = (session.console, self.output.format);
        if self.name.is_none() {
            let problems = builtin::all(Transport::default());
            let rows = problems
                .iter()
                .map(|problem| [problem.label().to_owned(), problem.about.title.clone()]);
            print_rows(
                console,
                format,
                ["name", "title"],
                &rows.collect::<Vec<_>>(),
            )?;
            return Ok(Status::Done);
        }
        let problem = session
            .exercise(
                &ProblemFlags {
                    problem: self.name,
                    config: None,
                },
                None,
            )?
            .problem()?;
        let seconds = match problem.limits.time {
            TimeLimit::Seconds(seconds) => format!("{} s", text::number(seconds)),
            TimeLimit::FromSolutions { .. } => "a time that the accepted solutions set".to_owned(),
        };
        let (about, limits) = (
            &problem.about,
            format!("{seconds} and {} MiB", problem.limits.memory_mib),
        );
        match format {
            Format::Table => console.print(&describe(&problem, &limits)?)?,
            _ => {
                let row =
                    [problem.label(), &about.title, &limits, &about.statement].map(str::to_owned);
                print_rows(
                    console,
                    format,
                    ["name", "title", "limits", "statement"],
                    &[row],
                )?;
            }
        }
        Ok(Status::Done)
    }
}

fn describe(problem: &Problem, limits: &str) -> Result<String> {
    let about = &problem.about;
    let mut text = text::printable(format!(
        "{}\n\n{}\nLimits for each case: {limits}.\n",
        about.title, about.statement
    ));
    let has_instant_answers = problem.referee().is_none()
        && problem
            .reference
            .as_ref()
            .is_some_and(|own| own.is_instant());
    if has_instant_answers && let Some(sample) = problem.samples.first() {
        let answer = problem.answer(&sample.input.clone().into())?.stdout;
        text += &format!(
            "\nSample input\n{}\nSample output\n{}",
            text::printable(&sample.input),
            text::printable(answer)
        );
    }
    let parameters = problem
        .generator
        .as_ref()
        .map_or(&[][..], |generator| generator.parameters());
    if !parameters.is_empty() {
        let mut rows = vec![["gen flag", "range", "meaning"].map(str::to_owned).into()];
        rows.extend(parameters.iter().map(|own| {
            vec![
                format!("--{}", own.name),
                format!("{}..{}", own.allowed.start(), own.allowed.end()),
                own.help.to_owned(),
            ]
        }));
        text += &format!("\n{}", report::columns(&rows, &[]));
    }
    Ok(text)
}
