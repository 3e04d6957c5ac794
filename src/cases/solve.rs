//! Checks one case's answer against the teacher's solution, and says what should be written in
//! place of a missing or wrong answer.
//!
//! An answer is the expected output. It may also have extras: an exit code, an error and files.

use anyhow::Result;

use super::case_files::CaseFiles;
use super::transcript::Transcripts;
use crate::files::Batch;
use crate::problem::{Case, Expected, Flaw, Judging, Problem};
use crate::sandbox::interrupt;

/// Which answers may be written.
#[derive(Clone, Copy, PartialEq)]
pub enum AnswersToWrite {
    Nothing,
    Missing,
    All,
}

pub enum AnswerReview {
    /// The stored answer is right already.
    Right,
    /// This answer should be written.
    Write(Expected),
    /// Something is wrong, and the case must be left as it is.
    Wrong(AnswerFault),
}

pub enum AnswerFault {
    InvalidInput(Flaw),
    /// The case expects the file of this name, and the solution does not write it.
    FileNotWritten(String),
    /// The stored answer differs from the solution's answer.
    Differs,
    /// The case has no stored output.
    Missing,
    /// The case has no stored output, and its extras differ from the solution's.
    ExtrasDiffer,
}

pub struct Reviewer<'a> {
    pub problem: &'a Problem,
    pub answers_to_write: AnswersToWrite,
}

impl Reviewer<'_> {
    /// Runs the solution on a case, and compares the answers. `transcripts` is given if the case's
    /// answer holds the typed lines.
    pub fn review(
        &self,
        stored_case: &Case,
        has_output: bool,
        transcripts: Option<&Transcripts>,
    ) -> Result<AnswerReview> {
        interrupt::check()?;
        let stored_answer = &stored_case.expected;
        let mut solved_case = match self
            .problem
            .solve_case_like(stored_case, stored_case.input.clone())
        {
            Ok(case) => case,
            Err(error) => {
                return Ok(AnswerReview::Wrong(AnswerFault::InvalidInput(
                    error.downcast()?,
                )));
            }
        };
        if let Some(file) = stored_answer
            .files
            .iter()
            .find(|file| !has_file(&solved_case.expected, &file.name))
        {
            return Ok(AnswerReview::Wrong(AnswerFault::FileNotWritten(
                file.name.clone(),
            )));
        }

        let judging = self.problem.judging_of(&stored_case.name);
        let printed_case = self
            .without_typed_lines(stored_case, transcripts)
            .filter(|_| has_output);
        if let Some(case) = &printed_case
            && is_stored_answer_right(judging, case, &solved_case)?
        {
            return Ok(self.add_missing_error(stored_answer, solved_case.expected));
        }

        // From here on, the stored answer is either wrong or missing.
        if self.answers_to_write != AnswersToWrite::All {
            if has_output {
                return Ok(AnswerReview::Wrong(AnswerFault::Differs));
            }
            if self.answers_to_write == AnswersToWrite::Nothing {
                return Ok(AnswerReview::Wrong(AnswerFault::Missing));
            }
            // Writing the missing output would also overwrite any stored extras.
            if extras_differ(judging, stored_answer, &solved_case)? {
                return Ok(AnswerReview::Wrong(AnswerFault::ExtrasDiffer));
            }
        }

        // An output or an error that the solution passes stays, since it may be cut short on purpose.
        if let (Some(case), Judging::Compare(_)) = (&printed_case, judging)
            && !judging.rejects_output(case, &solved_case.expected.stdout)?
        {
            solved_case
                .expected
                .stdout
                .clone_from(&stored_answer.stdout);
        } else if transcripts.is_some() {
            self.show_typed_lines(&mut solved_case)?;
        }
        if stored_answer.stderr.is_some() && passes_stored_error(judging, stored_case, &solved_case)
        {
            solved_case
                .expected
                .stderr
                .clone_from(&stored_answer.stderr);
        }
        Ok(AnswerReview::Write(solved_case.expected))
    }

    /// Returns `None` for a transcript that does not show the case's input.
    fn without_typed_lines(
        &self,
        stored_case: &Case,
        transcripts: Option<&Transcripts>,
    ) -> Option<Case> {
        let mut case = stored_case.clone();
        if let Some(transcripts) = transcripts {
            case.expected.stdout = transcripts
                .printed_text(self.problem, stored_case)
                .ok()?
                .bytes;
        }
        Some(case)
    }

    /// A set gets its errors once the teacher turns on `compare-stderr`.
    fn add_missing_error(
        &self,
        stored_answer: &Expected,
        solution_answer: Expected,
    ) -> AnswerReview {
        let lacks_error = stored_answer.stderr.is_none() && solution_answer.stderr.is_some();
        if !lacks_error || self.answers_to_write == AnswersToWrite::Nothing {
            return AnswerReview::Right;
        }
        AnswerReview::Write(Expected {
            stderr: solution_answer.stderr,
            ..stored_answer.clone()
        })
    }

    /// Turns the output into a transcript, if a run at a terminal prints just the same. If not, the
    /// plain output stays, which is understood too as long as the solution gives it.
    fn show_typed_lines(&self, solved_case: &mut Case) -> Result<()> {
        if let Some(dialogue) = self.problem.solver()?.dialogue(&solved_case.input)?
            && dialogue.printed == solved_case.expected.stdout
        {
            solved_case.expected.stdout = dialogue.screen;
        }
        Ok(())
    }
}

fn has_file(answer: &Expected, name: &str) -> bool {
    answer.files.iter().any(|file| file.name == name)
}

fn is_stored_answer_right(
    judging: &Judging,
    stored_case: &Case,
    solved_case: &Case,
) -> Result<bool> {
    let solution_answer = &solved_case.expected;
    let mut stored_answer = stored_case.expected.clone();
    match judging {
        // An interactive problem has no rule for comparing outputs, so the answers must be equal.
        Judging::Play(_) | Judging::Test(_) => return Ok(*solution_answer == stored_answer),
        // An answer may be only a part of a right output, so the solution is the one to be judged.
        Judging::Compare(_) => {
            if judging.rejects_output(stored_case, &solution_answer.stdout)? {
                return Ok(false);
            }
            stored_answer.stdout.clone_from(&solution_answer.stdout);
        }
        Judging::Check(_) => {}
    }
    if !passes_stored_error(judging, stored_case, solved_case) {
        return Ok(false);
    }

    // The rest of the stored answer is judged as if a program had given it. The teacher may have
    // deleted the expected files that do not matter, so if any are stored, only those are compared.
    let mut trimmed_case = solved_case.clone();
    trimmed_case.expected.stderr = None;
    if !stored_answer.files.is_empty() || stored_answer.ignores_stdout {
        let expected_files = &mut trimmed_case.expected.files;
        expected_files.retain(|file| has_file(&stored_answer, &file.name));
    }
    let is_rejected = judging.rejects_run(&trimmed_case, &stored_answer)?;
    Ok(!is_rejected)
}

fn passes_stored_error(judging: &Judging, stored_case: &Case, solved_case: &Case) -> bool {
    let error = solved_case.expected.stderr.as_deref().unwrap_or_default();
    judging.find_wrong_stderr(stored_case, error).is_none()
}

/// Whether the stored extras disagree with what the solution does.
///
/// Here the stored extras serve as the expected answer, and the solution is judged against them as
/// if it were a student's program. So a file that the solution writes need not be stored.
fn extras_differ(judging: &Judging, stored_answer: &Expected, solved_case: &Case) -> Result<bool> {
    if stored_answer.is_stdout_only() {
        return Ok(false);
    }

    let mut case_with_stored_extras = solved_case.clone();
    case_with_stored_extras.expected.files = stored_answer.files.clone();
    case_with_stored_extras.expected.stderr = stored_answer.stderr.clone();
    if stored_answer.exit_code.is_some() {
        case_with_stored_extras.expected.exit_code = stored_answer.exit_code;
    }
    let solution_run = &solved_case.expected;
    judging.rejects_run(&case_with_stored_extras, solution_run)
}

pub fn write_answer_files(case_files: &CaseFiles, answer: &Expected) -> Result<()> {
    let mut batch = Batch::default();
    batch.add(case_files.answer_path(), &answer.stdout)?;
    case_files
        .extras
        .add_answer_to_batch(&mut batch, &case_files.input, answer)?;
    batch.commit()
}
