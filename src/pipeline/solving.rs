//! Checks the answers of a set against the teacher's solution, and writes those that are missing.
//! This is the work of `fleetgrade solve`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Error, Result};
use rayon::prelude::*;

use crate::cases::{
    self, AnswerFault, AnswerReview, AnswersToWrite, CaseFiles, Reviewer, TablePlace, Transcripts,
    WrittenCase,
};
use crate::problem::{Case, Expected, Problem, add_file_to_error};
use crate::resolve::ProblemSetup;
use crate::sandbox::interrupt;

/// If the teacher names no problem, the existing answers show which problem is meant. At most this
/// many cases are read for that.
const MAX_CASES_FOR_RECOGNITION: usize = 40;

/// The cases that `solve` was given.
pub struct CasesToSolve {
    pub stored: Vec<CaseFiles>,
    pub written: Vec<WrittenCase>,
    /// Whether `gen` wrote the stored cases. Their answers then never hold typed lines.
    pub is_generated_set: bool,
}

/// What became of one case's answer.
pub enum AnswerStatus {
    Right,
    Written,
    /// The case is at fault, as this message explains.
    Wrong(String),
    Failed(Error),
}

/// Returns a status for each stored case, and then for each written one.
pub fn solve_cases(
    setup: &ProblemSetup,
    cases: &CasesToSolve,
    answers_to_write: AnswersToWrite,
) -> Result<Vec<AnswerStatus>> {
    let problem = problem_to_solve(setup, cases)?;
    let reviewer = Reviewer {
        problem: &problem,
        answers_to_write,
    };
    let settings = &setup.settings;
    let has_pasted_files = settings.echo && !cases.is_generated_set;
    let mut pasted_cases: Vec<Case> = cases
        .written
        .iter()
        .map(|written| written.case.clone())
        .collect();
    if has_pasted_files {
        pasted_cases.extend(
            cases
                .stored
                .iter()
                .filter_map(|case_files| case_files.read().ok()),
        );
    }
    let transcripts = settings.echo.then(|| Transcripts::new(&pasted_cases));

    // From here on, Ctrl-C only sets a flag. So no file is left half written.
    interrupt::defer();
    let solve_stored = |case_files| {
        let stored_transcripts = transcripts.as_ref().filter(|_| has_pasted_files);
        solve_stored_case(
            &reviewer,
            case_files,
            settings.compare_stderr,
            stored_transcripts,
        )
        .unwrap_or_else(AnswerStatus::Failed)
    };
    let mut statuses: Vec<AnswerStatus> = cases.stored.par_iter().map(solve_stored).collect();
    statuses.extend(solve_written_cases(
        &reviewer,
        &cases.written,
        transcripts.as_ref(),
    )?);
    interrupt::check()?;
    Ok(statuses)
}

/// The problem to solve. If neither a flag nor a settings file names a problem, the default
/// built-in problem is assumed. That problem has several variants, and the variant that fits the
/// existing answers is chosen.
fn problem_to_solve(setup: &ProblemSetup, cases: &CasesToSolve) -> Result<Problem> {
    let mut recognised_problem = None;
    if !setup.names_a_problem() {
        let answered_cases: Vec<Case> = cases
            .stored
            .iter()
            .filter(|case_files| case_files.answer.is_some())
            .take(MAX_CASES_FOR_RECOGNITION)
            .filter_map(|case_files| case_files.read().ok())
            .collect();
        if !answered_cases.is_empty() {
            recognised_problem = setup.problem_for_cases(&answered_cases)?;
        }
    }
    let mut problem = recognised_problem.map_or_else(|| setup.problem(), Ok)?;

    let stored_names = cases
        .stored
        .iter()
        .map(|case_files| case_files.name.as_str());
    let written_names = cases
        .written
        .iter()
        .map(|written| written.case.name.as_str());
    let names: Vec<&str> = stored_names.chain(written_names).collect();
    setup.apply_comparisons_of_cases(&mut problem, &names)?;
    Ok(problem)
}

fn solve_stored_case(
    reviewer: &Reviewer,
    case_files: &CaseFiles,
    compares_stderr: bool,
    transcripts: Option<&Transcripts>,
) -> Result<AnswerStatus> {
    let mut case = case_files.read()?;
    if !compares_stderr {
        case.expected.stderr = None;
    }
    let review = reviewer
        .review(&case, case_files.answer.is_some(), transcripts)
        .map_err(|error| add_file_to_error(error, case_files.input.display()))?;
    match review {
        AnswerReview::Right => Ok(AnswerStatus::Right),
        AnswerReview::Wrong(fault) => Ok(AnswerStatus::Wrong(describe_stored_fault(
            &fault, case_files,
        ))),
        AnswerReview::Write(answer) => {
            cases::write_answer_files(case_files, &answer)?;
            Ok(AnswerStatus::Written)
        }
    }
}

fn solve_written_cases(
    reviewer: &Reviewer,
    written_cases: &[WrittenCase],
    transcripts: Option<&Transcripts>,
) -> Result<Vec<AnswerStatus>> {
    let reviews: Vec<Result<AnswerReview>> = written_cases
        .par_iter()
        .map(|written| reviewer.review(&written.case, written.has_answer, transcripts))
        .collect();
    interrupt::check()?;

    let mut statuses = Vec::new();
    let mut solved_by_file: BTreeMap<&Path, Vec<Case>> = BTreeMap::new();
    for (WrittenCase { case, place, .. }, review) in written_cases.iter().zip(reviews) {
        statuses.push(match review {
            Err(error) => {
                AnswerStatus::Failed(error.context(format!("{place}: in `{}`", case.name)))
            }
            Ok(AnswerReview::Right) => AnswerStatus::Right,
            Ok(AnswerReview::Wrong(fault)) => {
                AnswerStatus::Wrong(describe_written_fault(&fault, &case.name, place))
            }
            Ok(AnswerReview::Write(expected)) if !fits_in_settings(reviewer.problem, case, &expected) => AnswerStatus::Wrong(format!(
                "{place}: the answer to `{}` has no last line end, which an `output` always gains; end the solution's last line, or choose another `compare`",
                case.name
            )),
            Ok(AnswerReview::Write(expected)) => {
                let solved_case = Case {
                    expected,
                    ..case.clone()
                };
                solved_by_file
                    .entry(&place.file)
                    .or_default()
                    .push(solved_case);
                AnswerStatus::Written
            }
        });
    }
    for (file, solved_cases) in solved_by_file {
        cases::write_answers_into_settings(file, &solved_cases)?;
    }
    Ok(statuses)
}

/// Whether the solution would still pass its answer, once that has gained a last line end.
fn fits_in_settings(problem: &Problem, case: &Case, answer: &Expected) -> bool {
    let mut written_case = case.clone();
    written_case.expected.stdout = cases::with_last_line_end(&answer.stdout);
    let judging = problem.judging_of(&case.name);
    !judging
        .rejects_output(&written_case, &answer.stdout)
        .unwrap_or(false)
}

fn describe_stored_fault(fault: &AnswerFault, case_files: &CaseFiles) -> String {
    let answer_file = case_files.answer_path().display();
    match fault {
        AnswerFault::InvalidInput(flaw) => flaw.describe_in_file(case_files.input.display()),
        AnswerFault::FileNotWritten(name) => {
            let folder = case_files
                .extras
                .expected_folder
                .clone()
                .unwrap_or_default();
            format!(
                "{} is not a file that the reference writes; remove it",
                folder.join(name).display()
            )
        }
        AnswerFault::Differs => {
            format!("{answer_file} differs from the reference answer; `solve --force` replaces it")
        }
        AnswerFault::Missing => {
            format!("{answer_file} is missing; `solve` on its folder writes it")
        }
        AnswerFault::ExtrasDiffer => format!(
            "{answer_file} is missing, and the case's exit code or files differ from the \
             reference; `solve --force` replaces them"
        ),
    }
}

fn describe_written_fault(fault: &AnswerFault, name: &str, place: &TablePlace) -> String {
    match fault {
        AnswerFault::InvalidInput(flaw) => {
            flaw.describe_in_file(format!("{place}: the input of `{name}`"))
        }
        AnswerFault::FileNotWritten(file_name) => {
            format!(
                "{place}: `{name}` expects {file_name}, which the reference does not write; remove it"
            )
        }
        AnswerFault::Differs | AnswerFault::ExtrasDiffer => {
            format!(
                "{place}: the reference fails `{name}`; correct the case, or `solve --force` replaces its answer"
            )
        }
        AnswerFault::Missing => format!("{place}: `{name}` has no `output`; `solve` writes it"),
    }
}
