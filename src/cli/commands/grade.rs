//! The `grade` command, which grades a whole class. `pipeline::grade_class` does the work.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use toml::Table;

use crate::cli::console::Console;
use crate::cli::flags::{
    CASES_HELP, JudgingArgs, LatenessArgs, MarksFormatArgs, ProblemArgs, grading_flags,
};
use crate::cli::output::print_marks;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::files;
use crate::pipeline::{self, CommandFlags, GradingOptions, HandInOrigin};
use crate::report::{News, early_marks};
use crate::results::{GradingFlags, MarkedResults};
use crate::store::{self, EditPolicy};
use crate::submission::is_archive;

/// Grade a folder or a course platform's download, in parallel
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade grade submissions --cases cases
  fleetgrade grade download.zip --tests test_calc.py --out results
  fleetgrade grade download.zip --cases cases --roster class.csv --out results
  fleetgrade grade mailed.c --as s07 --out results
  fleetgrade grade results")]
pub struct GradeArgs {
    /// A folder with one entry for each student, a course platform's download, or a results folder to grade again
    submissions: PathBuf,
    #[arg(long, value_name = "DIR", help = CASES_HELP)]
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
    /// Add one hand-in to --out, such as a mailed file, for the student of this id or name
    #[arg(
        long = "as",
        value_name = "ID",
        requires = "out",
        conflicts_with = "only"
    )]
    recipient: Option<String>,
    /// Let the feedback quote hidden cases, as after the deadline
    #[arg(long)]
    reveal: bool,
    /// Overwrite reports that were edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    output: MarksFormatArgs,
    #[command(flatten)]
    lateness: LatenessArgs,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl GradeArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        let console = session.console;
        let options = self.grading_options(session)?;
        let start_progress =
            |total_steps, step_name| console.start_progress(total_steps, step_name);
        let note_marks = |marked_results: &MarkedResults| console.note(early_marks(marked_results));
        // Only a results folder has explanations that take long.
        let shows_early_marks = console.is_watched() && options.results_folder.is_some();
        let show_early_marks = shows_early_marks.then_some::<&dyn Fn(&MarkedResults)>(&note_marks);
        let show_marks = |marked_results: &MarkedResults, news: Option<&News>| {
            print_marks(console, self.output.format, marked_results, news)
        };
        let has_every_mark = pipeline::grade_class(
            &options,
            console,
            start_progress,
            show_early_marks,
            &show_marks,
        )?;
        // A student is left without a mark if judging failed, for example for lack of a compiler.
        if has_every_mark {
            Ok(Status::Done)
        } else {
            Ok(Status::Failed)
        }
    }

    fn grading_options<'a>(&'a self, session: &'a Session) -> Result<GradingOptions<'a>> {
        let mut typed_flags =
            grading_flags(self.cases.as_deref(), &self.problem_args, &self.judging)?;
        typed_flags
            .settings
            .extend(Table::try_from(&self.lateness)?);
        typed_flags.roster.clone_from(&self.roster);
        typed_flags.is_plain_layout = self.plain;

        let (source, results_folder) =
            self.source_and_results_folder(&typed_flags, session.console)?;
        let is_released_command =
            matches!(source, HandInOrigin::Download(_)) && typed_flags.names_assignment();
        let takes_remembered_flags = self.recipient.is_some() || !typed_flags.names_assignment();
        let flags = match results_folder {
            _ if !takes_remembered_flags => CommandFlags::as_typed(typed_flags),
            Some(folder) if store::is_results_folder(folder) => {
                CommandFlags::with_remembered(typed_flags, folder, session.console)?
            }
            Some(folder) if self.recipient.is_some() => bail!(
                "--as adds a hand-in to earlier results, and {} has none; grade the class into it first",
                folder.display()
            ),
            _ => bail!(
                "say what to grade on with --cases or --tests, or name a folder that \
                 `grade --out` wrote"
            ),
        };

        let edit_policy = if self.force {
            EditPolicy::Overwrite
        } else {
            EditPolicy::Refuse
        };
        Ok(GradingOptions {
            machine: &session.machine,
            source,
            flags,
            results_folder,
            overrides_files: &self.overrides,
            sources_folder: self.sources.as_deref(),
            only_id: self.only.as_deref(),
            reveals_hidden_cases: self.reveal,
            edit_policy,
            prints_only_news: self.output.prints_only_news(is_released_command),
        })
    }

    fn source_and_results_folder(
        &self,
        typed_flags: &GradingFlags,
        console: &Console,
    ) -> Result<(HandInOrigin<'_>, Option<&Path>)> {
        let path = &self.submissions;
        if let Some(owner) = &self.recipient {
            return Ok((HandInOrigin::Added { path, owner }, self.out.as_deref()));
        }
        if let Some(folder) = store::results_folder_named(path, typed_flags) {
            ensure!(
                self.out
                    .as_ref()
                    .is_none_or(|out| files::is_same_file(out, folder)),
                "a results folder is graded into itself; leave out --out, or copy the folder first"
            );
            return Ok((HandInOrigin::Kept, Some(folder)));
        }
        if store::is_results_folder(path) {
            let advice = format!(
                "with --cases or --tests, each file in {} is taken for a submission. To \
                 grade the hand-ins that it keeps, name {}",
                path.display(),
                path.join(store::KEPT_FOLDER).display()
            );
            let is_out = self
                .out
                .as_ref()
                .is_some_and(|out| files::is_same_file(out, path));
            ensure!(!(is_out && store::holds_only_results(path)), "{advice}");
            console.warn(advice);
        }
        let is_one_program = path.is_file() && !is_archive(&files::name_of(path));
        ensure!(
            !is_one_program || typed_flags.names_assignment() || self.out.is_none(),
            "{} would take the place of the whole class; say whose it is with --as",
            path.display()
        );
        Ok((HandInOrigin::Download(path), self.out.as_deref()))
    }
}
