//! The `solve` command, which prints the answer to an input, or writes or checks answers.
//!
//! The answers come from the problem's reference solution.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use crate::cases::{self, AnswersToWrite, Manifest, SETTINGS_FILE};
use crate::cli::console::Console;
use crate::cli::flags::ProblemArgs;
use crate::cli::inputs::{context_folder, input_name, note_if_problem_was_assumed, read_input};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::pipeline::{self, AnswerStatus, CasesToSolve};
use crate::problem::{Flaw, Invocation, Problem, add_file_to_error};
use crate::resolve::ProblemSetup;
use crate::{files, text};

/// Print the reference answer to an input, or write a folder's missing answers
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade solve cases/1.in
  fleetgrade solve --check cases")]
pub struct SolveArgs {
    /// Input files, folders of cases, or settings files with cases; `-` is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,
    /// Write nothing; report the answers that are wrong or missing
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Replace answer files that differ from the reference
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    problem_args: ProblemArgs,
}

impl SolveArgs {
    pub fn run(self, session: &Session) -> Result<Status> {
        // From best to worst, a status is `Done`, `AnswerIsNo` (some input or answer file is wrong)
        // or `Failed` (the command could not do its job).
        let mut worst_status = Status::Done;
        for path in &self.paths {
            worst_status = worst_status.max(self.solve_path(session, path)?);
        }
        Ok(worst_status)
    }

    fn solve_path(&self, session: &Session, path: &Path) -> Result<Status> {
        let is_settings_file = path.is_file()
            && path
                .extension()
                .is_some_and(|extension| extension == "toml");
        let mut problem_args = self.problem_args.clone();
        if is_settings_file {
            problem_args.config = Some(path.to_owned());
        }
        // The settings in the path's folder may say which problem the inputs belong to.
        let folder = context_folder(path);
        let setup = session.open_problem_setup(&problem_args, folder)?;

        let mut cases = CasesToSolve {
            stored: Vec::new(),
            written: Vec::new(),
            is_generated_set: folder.map(Manifest::read).transpose()?.flatten().is_some(),
        };
        if path.is_dir() || is_settings_file {
            // A file that was only reached through `problem` is not the one to be rewritten.
            let named_file = problem_args.config.unwrap_or(path.join(SETTINGS_FILE));
            cases.written = setup.settings.cases.written_cases()?;
            cases
                .written
                .retain(|written| files::is_same_file(&written.place.file, &named_file));
        } else if self.check {
            cases.stored.push(cases::find_case_of_input(path));
        } else {
            return print_answer(session.console, &setup.problem()?, path);
        }
        if path.is_dir() {
            cases.stored = cases::find_cases(path)?.case_files;
        }
        self.update_answers(session.console, &setup, path, &cases)
    }

    /// Checks the answer of each case, and writes those that the flags allow.
    fn update_answers(
        &self,
        console: &Console,
        setup: &ProblemSetup,
        path: &Path,
        cases: &CasesToSolve,
    ) -> Result<Status> {
        let case_count = cases.stored.len() + cases.written.len();
        ensure!(
            case_count > 0,
            "{} holds no inputs, such as 1.in; check the path",
            path.display()
        );
        ensure!(
            cases.written.is_empty() || setup.names_a_problem(),
            "{} names no `solution`, which `solve` needs; add one, or write each `output` yourself",
            setup.settings.describe_origin("cases")
        );

        let mut status = Status::Done;
        let mut right_count = 0;
        let mut written_count = 0;
        for answer_status in pipeline::solve_cases(setup, cases, self.answers_to_write())? {
            match answer_status {
                AnswerStatus::Right => right_count += 1,
                AnswerStatus::Written => written_count += 1,
                AnswerStatus::Wrong(message) => {
                    console.error(message);
                    status = status.max(Status::AnswerIsNo);
                }
                AnswerStatus::Failed(error) => {
                    console.error(format!("{error:#}"));
                    status = Status::Failed;
                }
            }
        }

        // If every case went wrong, the cause may be that the wrong problem was assumed.
        if right_count == 0 && written_count == 0 {
            note_if_problem_was_assumed(console, setup);
        }
        console.note(format!(
            "{}: {}, {right_count} right already, {written_count} written",
            path.display(),
            text::count(case_count, "answer")
        ));
        Ok(status)
    }

    fn answers_to_write(&self) -> AnswersToWrite {
        if self.check {
            AnswersToWrite::Nothing
        } else if self.force {
            AnswersToWrite::All
        } else {
            AnswersToWrite::Missing
        }
    }
}

fn print_answer(console: &Console, problem: &Problem, input_path: &Path) -> Result<Status> {
    let case_files = cases::find_case_of_input(input_path);
    // A case's extras are further files beside it, which may give arguments or input files.
    let has_arguments_or_files = case_files.extras.input_path().is_some();
    let input = if has_arguments_or_files {
        case_files.read()?.input
    } else {
        Invocation::from(text::normalise(read_input(input_path)?))
    };

    let Err(error) = solve_to_stdout(problem, &input) else {
        return Ok(Status::Done);
    };
    // A `Flaw` is a place where the input breaks the problem's rules.
    let is_input_invalid = error.is::<Flaw>();
    let located_error = add_file_to_error(error, input_name(input_path));
    if is_input_invalid {
        console.error(located_error.to_string());
        return Ok(Status::AnswerIsNo);
    }
    Err(located_error)
}

fn solve_to_stdout(problem: &Problem, input: &Invocation) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    problem.solver()?.write_answer(input, &mut stdout)?;
    stdout.flush()?;
    Ok(())
}
