//! Checks one case's stored answer against the teacher's solution. It can also write the solution's
//! answer in place of a missing or wrong answer.
//!
//! An answer is the expected output. It may also have extras: an exit code and expected files.

use std::path::PathBuf;

use anyhow::Result;

use super::case_files::CaseFiles;
use crate::files::Batch;
use crate::problem::{Case, Expected, Flaw, Judging, Problem, add_file_to_error};
use crate::sandbox::interrupt;

/// Which answers may be written.
#[derive(Clone, Copy, PartialEq)]
pub enum AnswersToWrite {
    Nothing,
    Missing,
    All,
}

/// What became of a case's stored answer.
pub enum AnswerStatus {
    /// The stored answer was right already.
    Right,
    /// The solution's answer was written.
    Written,
    /// Something is wrong, and the files were left as they are.
    Wrong(AnswerFault),
}

pub enum AnswerFault {
    InvalidInput(anyhow::Error),
    /// The case expects this file, and the solution does not write it.
    FileNotWritten(PathBuf),
    /// The stored answer differs from the solution's answer.
    Differs,
    /// The case has no stored output.
    Missing,
    /// The case has no stored output, and its exit code or files differ from the solution's.
    ExtrasDiffer,
}

/// Runs the solution on a stored case, and compares the answers. If the stored answer is missing or
/// wrong, the solution's answer is written as far as `answers_to_write` allows.
pub fn check_or_write_answer(
    problem: &Problem,
    case_files: &CaseFiles,
    answers_to_write: AnswersToWrite,
) -> Result<AnswerStatus> {
    interrupt::check()?;
    let stored_case = case_files.read()?;
    let stored_answer = &stored_case.expected;
    let solved_case = match run_solution_on(problem, &stored_case) {
        Ok(case) => case,
        Err(error) => {
            // A `Flaw` says which of the problem's constraints the input breaks.
            let is_input_invalid = error.is::<Flaw>();
            let error_with_path = add_file_to_error(error, case_files.input.display());
            if is_input_invalid {
                let fault = AnswerFault::InvalidInput(error_with_path);
                return Ok(AnswerStatus::Wrong(fault));
            }
            return Err(error_with_path);
        }
    };
    if let Some(path) = find_file_not_written(case_files, stored_answer, &solved_case.expected) {
        return Ok(AnswerStatus::Wrong(AnswerFault::FileNotWritten(path)));
    }

    let judging = problem.judging_of(&solved_case.name);
    let has_stored_output = case_files.answer.is_some();
    if has_stored_output && is_stored_answer_right(judging, stored_answer, &solved_case)? {
        return Ok(AnswerStatus::Right);
    }

    // From here on, the stored answer is either wrong or missing.
    let may_overwrite = answers_to_write == AnswersToWrite::All;
    if !may_overwrite {
        if has_stored_output {
            return Ok(AnswerStatus::Wrong(AnswerFault::Differs));
        }
        if answers_to_write == AnswersToWrite::Nothing {
            return Ok(AnswerStatus::Wrong(AnswerFault::Missing));
        }
        // Writing the missing output would also overwrite any stored exit code and files.
        if extras_differ(judging, stored_answer, &solved_case)? {
            return Ok(AnswerStatus::Wrong(AnswerFault::ExtrasDiffer));
        }
    }
    write_answer(case_files, &solved_case.expected)?;
    Ok(AnswerStatus::Written)
}

/// Returns a case with the stored case's name and input, and with the answer that the solution
/// gives. That answer has no extras if the stored case uses only standard input and output.
fn run_solution_on(problem: &Problem, stored_case: &Case) -> Result<Case> {
    problem.solve_case_like(stored_case, stored_case.input.clone())
}

/// The path of a file that the stored answer expects and the solution does not write.
fn find_file_not_written(
    case_files: &CaseFiles,
    stored_answer: &Expected,
    solution_answer: &Expected,
) -> Option<PathBuf> {
    let unwritten_file = stored_answer
        .files
        .iter()
        .find(|file| !has_file(solution_answer, &file.name))?;
    let folder = case_files
        .extras
        .expected_folder
        .clone()
        .unwrap_or_default();
    Some(folder.join(&unwritten_file.name))
}

fn has_file(answer: &Expected, name: &str) -> bool {
    answer.files.iter().any(|file| file.name == name)
}

/// Whether the stored answer is right. It is judged as if a program had printed it, against the
/// answer of the solution.
fn is_stored_answer_right(
    judging: &Judging,
    stored_answer: &Expected,
    solved_case: &Case,
) -> Result<bool> {
    // An interactive problem has no rule for comparing outputs, so the answers must be equal.
    if let Judging::Play(_) = judging {
        return Ok(solved_case.expected == *stored_answer);
    }

    // The teacher may have deleted the expected files that do not matter. So if any expected files
    // are stored, only those files are compared.
    let mut trimmed_case = solved_case.clone();
    if !stored_answer.files.is_empty() {
        let expected_files = &mut trimmed_case.expected.files;
        expected_files.retain(|file| has_file(stored_answer, &file.name));
    }
    let is_rejected = judging.rejects_run(&trimmed_case, stored_answer)?;
    Ok(!is_rejected)
}

/// Whether the stored exit code or the stored files disagree with what the solution does.
///
/// Here the stored extras serve as the expected answer, and the solution is judged against them as
/// if it were a student's program. So a file that the solution writes need not be stored.
fn extras_differ(judging: &Judging, stored_answer: &Expected, solved_case: &Case) -> Result<bool> {
    if stored_answer.is_stdout_only() {
        return Ok(false);
    }

    let mut case_with_stored_extras = solved_case.clone();
    case_with_stored_extras.expected.files = stored_answer.files.clone();
    if stored_answer.exit_code.is_some() {
        case_with_stored_extras.expected.exit_code = stored_answer.exit_code;
    }
    let solution_run = &solved_case.expected;
    judging.rejects_run(&case_with_stored_extras, solution_run)
}

fn write_answer(case_files: &CaseFiles, answer: &Expected) -> Result<()> {
    let output_path = case_files
        .answer
        .as_ref()
        .unwrap_or(&case_files.default_answer_path);
    let mut batch = Batch::default();
    batch.add(output_path, &answer.stdout)?;
    case_files
        .extras
        .add_answer_to_batch(&mut batch, &case_files.input, answer)?;
    batch.commit()
}
