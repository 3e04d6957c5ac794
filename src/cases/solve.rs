//! Checks one case's stored answer against the teacher's solution, and rewrites it if that is
//! asked.
//!
//! An answer is the expected output. It may also have extras: an exit code and expected files.

use std::path::PathBuf;

use anyhow::Result;

use super::pair::CaseFiles;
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
    StaleFile(PathBuf),
    /// The stored answer differs from the solution's answer.
    Differs,
    /// The case has no stored output.
    Missing,
    /// The case has no stored output, and its exit code or files differ from the solution's.
    ExtrasDiffer,
}

/// Runs the solution on a stored case, compares the answers, and writes the solution's answer if
/// `writing` allows that.
pub fn check_or_write_answer(
    problem: &Problem,
    pair: &CaseFiles,
    writing: AnswersToWrite,
) -> Result<AnswerStatus> {
    interrupt::check()?;
    let stored = pair.read()?;
    let solved = match problem.make_case_in_shape_of(&stored, stored.input.clone()) {
        Ok(solved) => solved,
        Err(error) => {
            let is_input_invalid = error.is::<Flaw>();
            let error_with_path = add_file_to_error(error, pair.input.display());
            if is_input_invalid {
                let fault = AnswerFault::InvalidInput(error_with_path);
                return Ok(AnswerStatus::Wrong(fault));
            }
            return Err(error_with_path);
        }
    };
    if let Some(path) = find_stale_file(pair, &stored.expected, &solved.expected) {
        return Ok(AnswerStatus::Wrong(AnswerFault::StaleFile(path)));
    }

    let judging = problem.judging_of(&solved.name);
    let has_stored_output = pair.answer.is_some();
    if has_stored_output && is_stored_answer_right(judging, &stored.expected, &solved)? {
        return Ok(AnswerStatus::Right);
    }

    if writing != AnswersToWrite::All {
        if has_stored_output {
            return Ok(AnswerStatus::Wrong(AnswerFault::Differs));
        }
        if writing == AnswersToWrite::Nothing {
            return Ok(AnswerStatus::Wrong(AnswerFault::Missing));
        }
        if extras_differ(judging, &stored.expected, &solved)? {
            return Ok(AnswerStatus::Wrong(AnswerFault::ExtrasDiffer));
        }
    }
    write_answer(pair, &solved.expected)?;
    Ok(AnswerStatus::Written)
}

/// The path of a file that the stored answer expects and the solution does not write.
fn find_stale_file(pair: &CaseFiles, stored: &Expected, solved: &Expected) -> Option<PathBuf> {
    let stale_file = stored
        .files
        .iter()
        .find(|file| !has_file(solved, &file.name))?;
    let folder = pair.extras.expected_folder.clone().unwrap_or_default();
    Some(folder.join(&stale_file.name))
}

fn has_file(answer: &Expected, name: &str) -> bool {
    answer.files.iter().any(|file| file.name == name)
}

/// Whether a program that gave the stored answer would pass the case as the solution answers it.
fn is_stored_answer_right(judging: &Judging, stored: &Expected, solved: &Case) -> Result<bool> {
    // An interactive problem has no rule for comparing outputs, so the answers must be equal.
    if let Judging::Play(_) = judging {
        return Ok(solved.expected == *stored);
    }

    // The teacher may have deleted some of the expected files, because they do not matter.
    let mut trimmed_case = solved.clone();
    if !stored.files.is_empty() {
        let expected_files = &mut trimmed_case.expected.files;
        expected_files.retain(|file| has_file(stored, &file.name));
    }
    let is_rejected = judging.rejects_run(&trimmed_case, stored)?;
    Ok(!is_rejected)
}

/// Whether the solution fails the case because of the stored exit code or the stored files.
fn extras_differ(judging: &Judging, stored: &Expected, solved: &Case) -> Result<bool> {
    if stored.is_stdout_only() {
        return Ok(false);
    }

    let mut case_with_stored_extras = solved.clone();
    case_with_stored_extras.expected.files = stored.files.clone();
    if stored.exit.is_some() {
        case_with_stored_extras.expected.exit = stored.exit;
    }
    judging.rejects_run(&case_with_stored_extras, &solved.expected)
}

fn write_answer(pair: &CaseFiles, answer: &Expected) -> Result<()> {
    let output_path = pair.answer.as_ref().unwrap_or(&pair.default_answer_path);
    let mut batch = Batch::default();
    batch.add(output_path, &answer.stdout)?;
    pair.extras
        .add_answer_to_batch(&mut batch, &pair.input, answer)?;
    batch.commit()
}
