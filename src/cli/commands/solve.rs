//! The `solve` command, which prints the answer to an input, or writes or checks answer files.
//!
//! The answers come from the problem's reference solution. `CaseFiles` holds the paths of one
//! case's input and answer.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use crate::cases::{self, AnswerFault, AnswerStatus, AnswersToWrite, CaseFiles};
use crate::cli::console::Console;
use crate::cli::flags::ProblemArgs;
use crate::cli::inputs::{context_folder, input_name, note_if_problem_was_assumed, read_input};
use crate::cli::session::Session;
use crate::cli::status::Status;
use crate::problem::{Case, Flaw, Invocation, Problem, add_file_to_error};
use crate::resolve::ProblemSetup;
use crate::sandbox::interrupt;
use crate::text;

/// If the teacher names no problem, the existing answers show which problem is meant. At most this
/// many cases are read for that.
const MAX_CASES_FOR_RECOGNITION: usize = 40;

/// Print the reference answer to an input, or write a folder's missing answers
#[derive(Args)]
#[command(after_help = "Examples:
  fleetgrade solve game.in
  fleetgrade solve --check cases")]
pub struct SolveArgs {
    /// Input files, or folders of cases; `-` is standard input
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
        let console = session.console;
        // From best to worst, a status is `Done`, `AnswerIsNo` (some input or answer file is wrong)
        // or `Failed` (the command could not do its job).
        let mut worst_status = Status::Done;
        for path in &self.paths {
            // The settings in the path's folder may say which problem the inputs belong to.
            let setup = session.open_problem_setup(&self.problem_args, context_folder(path))?;
            let status = if path.is_dir() {
                let all_case_files = cases::find_cases(path)?.case_files;
                self.update_answer_files(console, &setup, path, &all_case_files)?
            } else if self.check {
                let case_files = cases::find_case_of_input(path);
                self.update_answer_files(console, &setup, path, &[case_files])?
            } else {
                print_answer(console, &setup.problem()?, path)?
            };
            worst_status = worst_status.max(status);
        }
        Ok(worst_status)
    }

    /// Checks the answer file of each case under `path`, and writes those that the flags allow.
    fn update_answer_files(
        &self,
        console: &Console,
        setup: &ProblemSetup,
        path: &Path,
        all_case_files: &[CaseFiles],
    ) -> Result<Status> {
        ensure!(
            !all_case_files.is_empty(),
            "{} holds no inputs, such as 1.in; check the path",
            path.display()
        );
        let problem = problem_to_solve(setup, all_case_files)?;

        // From here on, Ctrl-C only sets a flag, which `interrupt::check` reads below. So no file
        // is left half written.
        interrupt::defer();
        let answer_statuses: Vec<Result<AnswerStatus>> = all_case_files
            .par_iter()
            .map(|case_files| {
                cases::check_or_write_answer(&problem, case_files, self.answers_to_write())
            })
            .collect();
        interrupt::check()?;

        let mut status = Status::Done;
        let mut right_count = 0;
        let mut written_count = 0;
        for (case_files, answer_status) in all_case_files.iter().zip(answer_statuses) {
            match answer_status {
                Ok(AnswerStatus::Right) => right_count += 1,
                Ok(AnswerStatus::Written) => written_count += 1,
                Ok(AnswerStatus::Wrong(fault)) => {
                    console.error(describe_fault(&fault, case_files));
                    status = status.max(Status::AnswerIsNo);
                }
                Err(error) => {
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
            text::count(all_case_files.len(), "answer")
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

/// The problem to solve. If neither a flag nor a settings file names a problem, the default
/// built-in problem is assumed. That problem has several variants, and the variant that fits the
/// existing answers is chosen.
fn problem_to_solve(setup: &ProblemSetup, all_case_files: &[CaseFiles]) -> Result<Problem> {
    if !setup.names_a_problem() {
        let answered_cases: Vec<Case> = all_case_files
            .iter()
            .filter(|case_files| case_files.answer.is_some())
            .take(MAX_CASES_FOR_RECOGNITION)
            .filter_map(|case_files| case_files.read().ok())
            .collect();
        if !answered_cases.is_empty()
            && let Some(problem) = setup.problem_for_cases(&answered_cases)?
        {
            return Ok(problem);
        }
    }
    setup.problem()
}

fn describe_fault(fault: &AnswerFault, case_files: &CaseFiles) -> String {
    let answer_file = case_files
        .answer
        .as_ref()
        .unwrap_or(&case_files.default_answer_path)
        .display();
    match fault {
        AnswerFault::InvalidInput(flaw) => flaw.to_string(),
        // The case expects an output file that the reference solution does not write.
        AnswerFault::FileNotWritten(path) => format!(
            "{} is not a file that the reference writes; remove it",
            path.display()
        ),
        AnswerFault::Differs => {
            format!("{answer_file} differs from the reference answer; `solve --force` replaces it")
        }
        AnswerFault::Missing => {
            format!("{answer_file} is missing; `solve` on its folder writes it")
        }
        // A case's extras are its expected exit code and output files.
        AnswerFault::ExtrasDiffer => format!(
            "{answer_file} is missing, and the case's exit code or files differ from the \
             reference; `solve --force` replaces them"
        ),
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
