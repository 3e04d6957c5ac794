use anyhow::Result;
use clap::Args;

use super::print_rows;
use crate::cli::Status;
use crate::cli::flags::{Format, FormatFlag, ProblemFlags};
use crate::cli::session::Session;
use crate::problem::{self, Problem, TimeLimit};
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
            let rows = problem::built_in()
                .iter()
                .map(|problem| [problem.about().name.clone(), problem.about().title.clone()]);
            print_rows(console, format, ["name", "title"], &rows.collect::<Vec<_>>())?;
            return Ok(Status::Done);
        }
        let subject = session.subject(&ProblemFlags { problem: self.name, config: None }, None)?;
        let problem = subject.problem_or_default();
        let about = problem.about();
        let seconds = match (subject.settings.time_limit, about.time_limit) {
            (Some(limit), _) => format!("{} s", text::number(limit.0)),
            (None, TimeLimit::Seconds(seconds)) => format!("{} s", text::number(seconds)),
            (None, TimeLimit::FromSolutions { .. }) => "a time that the accepted solutions set".to_owned(),
        };
        let limits = format!(
            "{seconds} and {} MiB",
            subject.settings.memory_limit.map_or(about.memory_mib, |limit| limit.0)
        );
        match format {
            Format::Table => console.print(&describe(&*problem, &limits)?)?,
            _ => {
                let row = [&about.name, &about.title, &limits, &about.statement].map(String::clone);
                print_rows(console, format, ["name", "title", "limits", "statement"], &[row])?;
            }
        }
        Ok(Status::Done)
    }
}

fn describe(problem: &dyn Problem, limits: &str) -> Result<String> {
    let about = problem.about();
    let mut text =
        text::printable(format!("{}\n\n{}\nLimits for each case: {limits}.\n", about.title, about.statement));
    if let Some(sample) = about.samples.first().filter(|_| !about.is_interactive) {
        let input = problem.adopt(sample.as_bytes())?;
        text += &format!(
            "\nSample input\n{}\nSample output\n{}",
            text::printable(&input),
            text::printable(problem.answer(&input)?)
        );
    }
    if !about.parameters.is_empty() {
        let mut rows = vec![["gen flag", "range", "meaning"].map(str::to_owned).into()];
        rows.extend(about.parameters.iter().map(|own| {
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
