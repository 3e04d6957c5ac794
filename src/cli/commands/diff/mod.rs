//! The `diff` command, which judges one program and explains how it fails.
//!
//! With `--expected` and `--actual` it runs no program and only compares two outputs. `outputs.rs`
//! has that form of the command.

mod outputs;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use crate::cli::console::Console;
use crate::cli::flags::{CASES_HELP, Format, FormatArgs, JudgingArgs, ProblemArgs, grading_flags};
use crate::cli::output::print_results;
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::explain::{DiagnosisOptions, Shrinking};
use crate::pipeline::{CommandFlags, KeptSubmission, Pipeline, Replay, ignore_progress};
use crate::resolve::{CaseSelection, ProblemRequest};
use crate::results::{MarkedResults, Results, Row};
use crate::sandbox::interrupt;
use crate::store::format::to_printable_json;
use crate::submission::{Class, ReadOptions, Submission};
use crate::verdict::Verdict;
use crate::{assess, files, report, store};
use outputs::compare_outputs;

/// Only one program is examined, so every way of explaining its failure is worth the time.
/// Shrinking searches for a smaller input that still fails. A finding is a faulty line of the
/// source.
const FULL_DIAGNOSIS: DiagnosisOptions = DiagnosisOptions {
    shrinking: Shrinking::Always,
    seeks_findings: true,
};

/// Show where one program's output differs, name its mistake and shrink the input
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade diff s07.cpp --cases cases
  fleetgrade diff results --only s07
  fleetgrade diff results --only s07 --case sample-2")]
pub struct DiffArgs {
    /// A source file, a folder, an archive or a binary; with --only, the whole class or its results folder
    #[arg(required_unless_present = "expected", conflicts_with = "expected")]
    program: Option<PathBuf>,
    #[arg(long, value_name = "DIR", conflicts_with = "expected", help = CASES_HELP)]
    cases: Option<PathBuf>,
    /// One input, which the reference solves if it has no answer; or the name of a case, to show it whole
    #[arg(long, value_name = "FILE|NAME", conflicts_with = "expected")]
    case: Option<PathBuf>,
    /// The student to pick from a class's folder, download or results, by id or name
    #[arg(long, value_name = "ID", conflicts_with = "expected")]
    only: Option<String>,
    /// With --only: take each entry for one student, even if its name looks like a platform's
    #[arg(long, requires = "only")]
    plain: bool,
    /// Keep the smallest failing input in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["expected", "no_shrink"])]
    save: Option<PathBuf>,
    /// Let --save replace a file
    #[arg(long)]
    force: bool,
    /// Compare two outputs instead: the right one; `-` is standard input
    #[arg(long, value_name = "FILE", requires = "actual")]
    expected: Option<PathBuf>,
    /// The output to compare with --expected
    #[arg(long, value_name = "FILE", requires = "expected")]
    actual: Option<PathBuf>,
    #[command(flatten)]
    problem_args: ProblemArgs,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    judging: JudgingArgs,
}

/// Where a submission was read from.
#[derive(Clone, Copy)]
enum Place<'a> {
    /// The program itself, or the class's folder or download.
    Given(&'a Path),
    Results(&'a Path),
}

impl DiffArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        if let (Some(expected), Some(actual)) = (&self.expected, &self.actual) {
            let flags = grading_flags(None, &self.problem_args, &self.judging)?;
            let request = ProblemRequest::from_flags(&flags, &session.machine);
            let format = self.output.format;
            return compare_outputs(session.console, format, &request, expected, actual);
        }

        let path = self.program.as_deref().context("name a program")?;
        let workspace = session.workspace()?;
        let typed_flags = grading_flags(self.cases.as_deref(), &self.problem_args, &self.judging)?;
        let results_folder = store::results_folder_named(path, &typed_flags);
        let Some(student_id) = &self.only else {
            ensure!(
                results_folder.is_none(),
                "{} is a results folder; say whose hand-in with --only",
                path.display()
            );
            let submission = Submission::open(path, workspace)?;
            let flags = CommandFlags::as_typed(typed_flags);
            return self.judge(session, &flags, Place::Given(path), &[submission]);
        };
        if let Some(folder) = results_folder {
            let flags = if typed_flags.names_assignment() {
                CommandFlags::as_typed(typed_flags)
            } else {
                CommandFlags::with_remembered(typed_flags, folder, session.console)?
            };
            let kept = KeptSubmission::read(folder, student_id, workspace, session.console)?;
            let submissions = std::slice::from_ref(&kept.submission);
            return self.judge(session, &flags, Place::Results(folder), submissions);
        }

        let read_options = ReadOptions {
            only_id: Some(student_id),
            is_plain_layout: self.plain,
            ..ReadOptions::default()
        };
        let mut class = Class::read(path, read_options, workspace)?;
        class.keep_only(student_id)?;
        let flags = CommandFlags::as_typed(typed_flags);
        self.judge(session, &flags, Place::Given(path), &class.submissions)
    }

    /// Judges the one submission in `submissions`.
    fn judge(
        &self,
        session: &Session,
        flags: &CommandFlags,
        place: Place,
        submissions: &[Submission],
    ) -> Result<Status> {
        let console = session.console;
        let (source_path, results_folder) = match place {
            Place::Given(path) => (path, None),
            Place::Results(folder) => (folder, Some(folder)),
        };
        // The sandbox keeps the program from reading these paths. `source_path` is among them,
        // because it can hold the submissions of the whole class.
        let mut secret_paths = vec![source_path.to_owned()];
        let mut cases = CaseSelection::folder_or_default(flags.all.cases.as_deref());
        let mut case_name = None;

        // The value of `--case` is either an input file or the name of a case in the set.
        if let Some(case) = &self.case {
            if case.is_file() && flags.all.cases.is_none() {
                cases = CaseSelection::SingleInput(case);
                // The answer to the input may lie in the same folder.
                secret_paths.push(files::folder_of(case).to_owned());
            } else {
                case_name = Some(case.to_string_lossy());
            }
        }

        let assignment = flags.load_assignment(cases, &session.machine, results_folder, console)?;
        let pipeline = Pipeline::new(assignment, &secret_paths, console)?;
        match case_name {
            Some(name) => self.show_whole_case(console, &pipeline, &submissions[0], &name),
            None => self.diagnose(console, flags, &pipeline, submissions),
        }
    }

    /// Runs the one submission on every case, and prints why it fails.
    fn diagnose(
        &self,
        console: &Console,
        flags: &CommandFlags,
        pipeline: &Pipeline,
        submissions: &[Submission],
    ) -> Result<Status> {
        // If the problem is a game, every round of a failed game is shown.
        let game_replay = Replay::Whole;
        let graded_rows =
            pipeline.grade(submissions, FULL_DIAGNOSIS, game_replay, &ignore_progress);
        interrupt::check()?;
        flags.warn_of_equal_time(&pipeline.assignment, &graded_rows, console);
        // The reports are made from the results of a class, so the submission becomes a class with
        // one row. The terms are the problems, cases and settings that it was graded on.
        let results = Results {
            terms: pipeline.assignment.terms(),
            rows: graded_rows
                .into_iter()
                .map(|graded_row| graded_row.row)
                .collect(),
            is_complete: true,
            ..Results::default()
        };

        // This is no real mark, so lateness must not count. The final score is therefore replaced
        // by `computed_score`, which is what the cases alone earn.
        let mut marked_results = assess::mark_with_doubts(&results);
        let mark = &mut marked_results.rows[0].mark;
        mark.score = mark.computed_score;
        print_results(
            console,
            self.output.format,
            &marked_results,
            render_diagnosis,
        )?;

        let row = &results.rows[0];
        if let Some(path) = &self.save {
            self.save_smallest_input(console, row, path)?;
        }
        // A judge error (JE) makes the command fail. Otherwise the exit code says whether the
        // program was accepted (AC).
        match row.verdict() {
            Verdict::Je => bail!("no verdict could be given: {}", row.message()),
            verdict => Ok(Status::from_answer(verdict == Verdict::Ac)),
        }
    }

    /// Runs the submission on one case, and prints the input, answer and output without cutting
    /// them short.
    fn show_whole_case(
        &self,
        console: &Console,
        pipeline: &Pipeline,
        submission: &Submission,
        case_name: &str,
    ) -> Result<Status> {
        // `--case NAME` goes with neither `--save` nor `--format csv`.
        ensure!(
            self.save.is_none() && self.output.format != Format::Csv,
            "a case is shown whole as text or JSON, and not saved"
        );
        let run_result = pipeline.run_whole_case(submission, case_name);
        // Ctrl-C can make the run fail, so an interrupt is checked for before the run's error.
        interrupt::check()?;
        let whole_case = run_result?;

        match self.output.format {
            Format::Json => console.print_raw(to_printable_json(&whole_case)?)?,
            _ => console.print(&whole_case.text())?,
        }
        ensure!(
            whole_case.verdict != Verdict::Je,
            "no verdict could be given"
        );
        Ok(Status::from_answer(whole_case.verdict == Verdict::Ac))
    }

    fn save_smallest_input(&self, console: &Console, row: &Row, path: &Path) -> Result<()> {
        let shown_path = path.display();
        let Some(input) = smallest_failing_input(row) else {
            console.warn(format!(
                "there is no smallest failing input, so {shown_path} was not written"
            ));
            return Ok(());
        };
        ensure!(
            self.force || can_overwrite_without_loss(path, input),
            "{shown_path} holds something else; choose another file, or add --force"
        );
        files::write(path, input.as_bytes())?;
        console.note(format!("saved the smallest failing input in {shown_path}"));
        Ok(())
    }
}

fn render_diagnosis(marked_results: &MarkedResults) -> String {
    report::diagnosis_text(&marked_results.rows[0])
}

fn smallest_failing_input(row: &Row) -> Option<&str> {
    for result in &row.problems {
        if let Some(smallest) = &result.explanation.smallest_failure {
            return Some(&smallest.input);
        }
    }
    None
}

fn can_overwrite_without_loss(path: &Path, new_text: &str) -> bool {
    match files::read_normalised(path) {
        Ok(old_bytes) => old_bytes.is_empty() || old_bytes == new_text.as_bytes(),
        // A file that exists and cannot be read may hold something of value.
        Err(_) => !path.exists(),
    }
}
