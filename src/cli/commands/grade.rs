//! The `grade` command, which grades a whole class. `pipeline::grade_class` does the work.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use toml::{Table, Value};

use crate::cli::flags::{
    FormatArgs, JudgingArgs, LatenessArgs, ProblemArgs, cases_or_problem_required,
};
use crate::cli::output::print_results;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::pipeline::{self, GradingOptions};
use crate::report;
use crate::resolve::CaseSelection;
use crate::results::MarkedResults;
use crate::store::EditPolicy;

/// Grade a folder or a course platform's download, in parallel
#[derive(Args)]
#[command(group = cases_or_problem_required())]
#[command(after_help = "Examples:
  fleetgrade grade submissions --cases cases
  fleetgrade grade download.zip --tests test_calc.py --out results
  fleetgrade grade download.zip --cases cases --roster class.csv --out results")]
pub struct GradeArgs {
    /// A folder with one entry for each student, or a course platform's download
    submissions: PathBuf,
    /// The folder of cases [default: the problem's own set]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    problem_args: ProblemArgs,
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
    output: FormatArgs,
    #[command(flatten)]
    lateness: LatenessArgs,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl GradeArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let options = self.grading_options(session)?;
        let start_progress = |total_steps| console.start_progress(total_steps);
        let show_marks = |marked_results: &MarkedResults| {
            print_results(
                console,
                self.output.format,
                marked_results,
                report::marks_table,
            )
        };

        let has_every_mark = pipeline::grade_class(&options, console, start_progress, &show_marks)?;
        // A student is left without a mark if judging failed, for example for lack of a compiler.
        if has_every_mark {
            Ok(Status::Done)
        } else {
            Ok(Status::Failed)
        }
    }

    fn grading_options<'a>(&'a self, session: &'a Session) -> Result<GradingOptions<'a>> {
        // The request says which problem to open. These flags override its settings files.
        let request = session
            .request(&self.problem_args)
            .with_flags(&self.judging)?
            .with_flags(&self.lateness)?;
        let edit_policy = if self.force {
            EditPolicy::Overwrite
        } else {
            EditPolicy::Refuse
        };
        Ok(GradingOptions {
            request,
            submissions: &self.submissions,
            cases: CaseSelection::folder_or_default(self.cases.as_deref()),
            results_folder: self.out.as_deref(),
            roster_file: self.roster.as_deref(),
            overrides_files: &self.overrides,
            sources_folder: self.sources.as_deref(),
            only_id: self.only.as_deref(),
            is_plain_layout: self.plain,
            reveals_hidden_cases: self.reveal,
            edit_policy,
            diff_arguments: self.diff_arguments()?,
        })
    }

    /// The arguments with which `fleetgrade diff` would judge as this command does. The report
    /// shows them, so that the teacher can look into one submission.
    fn diff_arguments(&self) -> Result<Vec<String>> {
        let mut arguments = vec![self.submissions.display().to_string()];
        for (name, value) in self.flags_shared_with_diff()? {
            let flag = format!("--{name}");
            match value {
                // A switch is written only if it is on, and takes no value.
                Value::Boolean(false) => {}
                Value::Boolean(true) => arguments.push(flag),
                Value::String(text) => arguments.extend([flag, text]),
                Value::Array(texts) => {
                    for text in texts.iter().filter_map(Value::as_str) {
                        arguments.extend([flag.clone(), text.to_owned()]);
                    }
                }
                number => arguments.extend([flag, number.to_string()]),
            }
        }
        Ok(arguments)
    }

    /// The values of the flags that `diff` takes too, by the flags' names.
    fn flags_shared_with_diff(&self) -> Result<Table> {
        // Serialising the judging flags gives a table whose keys are the names of those flags.
        let mut flags = Table::try_from(&self.judging)?;
        if let Some(folder) = &self.cases {
            flags.insert("cases".to_owned(), folder.display().to_string().into());
        }
        if let Some(name) = &self.problem_args.problem {
            flags.insert("problem".to_owned(), name.clone().into());
        }
        if let Some(file) = &self.problem_args.config {
            flags.insert("config".to_owned(), file.display().to_string().into());
        }
        flags.insert("plain".to_owned(), self.plain.into());
        Ok(flags)
    }
}
