//! Checks one stored answer against the reference, and writes it where that is wanted.

use std::path::PathBuf;

use anyhow::Result;

use super::find::Pair;
use crate::files::Batch;
use crate::problem::{Case, Expected, Flaw, Judging, Problem, located};
use crate::sandbox::interrupt;

/// Which answers may be written.
#[derive(Clone, Copy, PartialEq)]
pub enum Writing {
    Nothing,
    Missing,
    All,
}

pub enum AnswerFile {
    Right,
    Written,
    /// It was left as it is.
    Wrong(AnswerFault),
}

pub enum AnswerFault {
    InvalidInput(anyhow::Error),
    /// An expected file that the reference does not write.
    StaleFile(PathBuf),
    Differs,
    Missing,
    /// The output is missing, and the stored exit code or files are not the reference's.
    ExtrasDiffer,
}

pub fn settle_answer(problem: &Problem, pair: &Pair, writing: Writing) -> Result<AnswerFile> {
    interrupt::check()?;
    let (stored, place) = (pair.read()?, pair.input.display());
    let solved = match problem.case_like(&stored, stored.input.clone()) {
        Ok(solved) => solved,
        Err(error) if error.is::<Flaw>() => {
            return Ok(AnswerFile::Wrong(AnswerFault::InvalidInput(located(
                error, place,
            ))));
        }
        Err(error) => return Err(located(error, place)),
    };
    if let Some(stale) = stored
        .expected
        .files
        .iter()
        .find(|file| !has_file(&solved, &file.name))
    {
        let folder = pair.extras.expect.clone().unwrap_or_default();
        return Ok(AnswerFile::Wrong(AnswerFault::StaleFile(
            folder.join(&stale.name),
        )));
    }
    let judging = problem.judging_of(&solved.name);
    let fault = match (pair.answer.is_some(), writing) {
        (true, _) if is_right(judging, &stored, &solved)? => return Ok(AnswerFile::Right),
        (_, Writing::All) => None,
        (true, _) => Some(AnswerFault::Differs),
        (false, Writing::Nothing) => Some(AnswerFault::Missing),
        (false, Writing::Missing) => {
            extras_differ(judging, &stored, &solved)?.then_some(AnswerFault::ExtrasDiffer)
        }
    };
    if let Some(fault) = fault {
        return Ok(AnswerFile::Wrong(fault));
    }
    let mut batch = Batch::default();
    batch.add(
        pair.answer.as_ref().unwrap_or(&pair.usual_answer),
        &solved.expected.stdout,
    )?;
    pair.extras
        .stage(&mut batch, &pair.input, &solved.expected)?;
    batch.commit().map(|()| AnswerFile::Written)
}

fn has_file(case: &Case, name: &str) -> bool {
    case.expected.files.iter().any(|file| file.name == name)
}

fn is_right(judging: &Judging, stored: &Case, solved: &Case) -> Result<bool> {
    if let Judging::Play(_) = judging {
        return Ok(solved.expected == stored.expected);
    }
    // The teacher may have removed the files that do not matter.
    let mut kept = solved.clone();
    kept.expected
        .files
        .retain(|file| stored.expected.files.is_empty() || has_file(stored, &file.name));
    Ok(!judging.rejects_run(&kept, &stored.expected)?)
}

fn extras_differ(judging: &Judging, stored: &Case, solved: &Case) -> Result<bool> {
    if stored.expected.is_plain() {
        return Ok(false);
    }
    let exit = stored.expected.exit.or(solved.expected.exit);
    let expected = Expected {
        stdout: solved.expected.stdout.clone(),
        exit,
        ..stored.expected.clone()
    };
    judging.rejects_run(
        &Case {
            expected,
            ..solved.clone()
        },
        &solved.expected,
    )
}
