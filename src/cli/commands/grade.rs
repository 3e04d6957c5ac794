use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};

use super::print_results;
use crate::cli::flags::{FormatFlag, JudgingFlags, LatenessFlags, ProblemFlags};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::pipeline::{self, Order};
use crate::report;
use crate::resolve::Cases;
use crate::results::Marked;
use crate::store::Edits;

/// Grade a folder or a course platform's download, in parallel
#[derive(Args)]
#[command(group = ArgGroup::new("exercise").args(["cases", "problem"]).required(true).multiple(true), after_help = "Examples:
  fleetgrade grade submissions --cases cases
  fleetgrade grade download.zip --cases cases --roster class.csv --out results")]
pub struct Grade {
    /// A folder with one entry for each student, or a course platform's download
    submissions: PathBuf,
    /// The folder of cases [default: the problem's own set]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlags,
    /// Also write results.json, grades.csv, report.html and feedback/ here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The class list, as CSV; who handed in nothing gets a row too
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Your own marks, adjustments, comments and extensions, as CSV; once for each marker
    #[arg(long, value_name = "FILE")]
    overrides: Vec<PathBuf>,
    /// Copy each student's graded files into DIR/ID, for JPlag, Dolos or MOSS
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    /// Take each entry for one student, even if its name looks like a platform's
    #[arg(long)]
    plain: bool,
    /// Grade one student, by id or name, and keep the other rows in --out
    #[arg(long, value_name = "ID")]
    only: Option<String>,
    /// Let the feedback quote hidden cases, as after the deadline
    #[arg(long)]
    reveal: bool,
    /// Overwrite reports that were edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    lateness: LatenessFlags,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Grade {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let order = Order {
            request: session
                .request(&self.problem)
                .with_flags(&self.judging)?
                .with_flags(&self.lateness)?,
            submissions: &self.submissions,
            cases: Cases::in_folder(self.cases.as_deref()),
            out: self.out.as_deref(),
            roster: self.roster.as_deref(),
            overrides: &self.overrides,
            sources: self.sources.as_deref(),
            only: self.only.as_deref(),
            is_plain: self.plain,
            reveal: self.reveal,
            edits: if self.force {
                Edits::Overwrite
            } else {
                Edits::Refuse
            },
            graded_from: self.as_for_diff()?,
        };
        let show = |marked: &Marked| {
            print_results(console, self.output.format, marked, report::marks_table)
        };
        let has_every_mark =
            pipeline::grade(&order, console, |total| console.progress(total), &show)?;
        Ok(if has_every_mark {
            Status::Done
        } else {
            Status::Failed
        })
    }

    /// The arguments with which `diff` judges as this command does.
    fn as_for_diff(&self) -> Result<Vec<String>> {
        let mut flags = toml::Table::try_from(&self.judging)?;
        let shown = |path: &PathBuf| path.display().to_string();
        let places = [
            ("cases", self.cases.as_ref().map(shown)),
            ("problem", self.problem.problem.clone()),
            ("config", self.problem.config.as_ref().map(shown)),
        ];
        flags.extend(
            places
                .into_iter()
                .filter_map(|(flag, value)| Some((flag.to_owned(), value?.into()))),
        );
        flags.insert("plain".to_owned(), self.plain.into());
        let words = flags.into_iter().flat_map(|(flag, value)| match value {
            toml::Value::Boolean(is_on) => Vec::from_iter(is_on.then(|| format!("--{flag}"))),
            value => vec![
                format!("--{flag}"),
                value.as_str().map_or(value.to_string(), str::to_owned),
            ],
        });
        Ok([shown(&self.submissions)]
            .into_iter()
            .chain(words)
            .collect())
    }
}
