//! Judges what a run printed and the files that it wrote, by a comparison with the expected output
//! or by the teacher's checker.

use anyhow::Result;

use super::outcome::{Cause, Hint, Outcome, fingerprint};
use super::suite::JudgedCase;
use crate::compare::{self, Comparison};
use crate::problem::{Case, Judging, NamedBytes, Ruling, WrongFile};
use crate::program::Program;
use crate::sandbox::FinishedRun;
use crate::verdict::Verdict;

/// Judges a run's output, whatever its exit code and measurements were.
pub fn judge_output(program: &Program, run: &FinishedRun, judged: &JudgedCase) -> Result<Outcome> {
    let JudgedCase { case, judging, .. } = judged;
    let written_files: Vec<NamedBytes> = run
        .files
        .iter()
        .map(|(name, bytes)| NamedBytes {
            name: name.clone(),
            bytes: bytes.to_vec(),
        })
        .collect();
    let mut outcome = Outcome::measured(run);

    // Some problems want the answer in a file. `run.stdout` then holds the content of that file.
    let output_file = program.streams.output_file.as_ref();
    if let Some(name) = output_file
        && !written_files.iter().any(|file| file.name == *name)
    {
        outcome.fail(Verdict::Wa, Cause::NotWritten(name.clone()));
    } else {
        match judging {
            Judging::Check(checker) => {
                let ruling = checker.check(case, &run.stdout)?;
                apply_ruling(&ruling, &mut outcome);
            }
            Judging::Compare(comparison) => {
                compare_output(comparison, case, &run.stdout, output_file, &mut outcome);
            }
            Judging::Play(_) => {}
        }
    }

    // The files are checked even if stdout has wrong spacing, since a wrong file is the worse
    // fault.
    if outcome.verdict != Verdict::Wa
        && let Some(WrongFile { name, difference }) = judging.find_wrong_file(case, &written_files)
    {
        match difference {
            Some((verdict, difference)) => {
                outcome.fail(verdict, Cause::FileDiffers(name, difference));
            }
            None => outcome.fail(Verdict::Wa, Cause::NotWritten(name)),
        }
    }

    if outcome.has_failed() {
        outcome.fingerprint = fingerprint(case, &run.stdout, &written_files);
    }
    Ok(outcome)
}

/// Copies the decision of a checker, or of a game's referee, into the outcome.
pub fn apply_ruling(ruling: &Ruling, outcome: &mut Outcome) {
    if ruling.verdict != Verdict::Ac {
        let cause = Cause::Ruled {
            message: ruling.message.clone(),
            for_student: ruling.for_student.clone(),
        };
        outcome.fail(ruling.verdict, cause);
    }
    outcome.score = ruling.score;
}

fn compare_output(
    comparison: &Comparison,
    case: &Case,
    output: &[u8],
    output_file: Option<&String>,
    outcome: &mut Outcome,
) {
    let stdin = &case.input.stdin;
    let expected = &case.expected.stdout;
    let Some((verdict, difference)) = comparison.difference(stdin, expected, output) else {
        // The output passes. If only its end was compared, note the numbers that came before.
        if matches!(comparison, Comparison::Ending { .. }) {
            let arguments = case.input.arguments.join(" ");
            let whole_input = [stdin, arguments.as_bytes()].join(&b' ');
            outcome.earlier_numbers =
                compare::numbers_before_answer(&whole_input, expected, output);
        }
        return;
    };

    if verdict == Verdict::Wa {
        outcome.hint = answer_inside_hint(comparison, expected, output);
    }
    let cause = match output_file {
        Some(name) => Cause::FileDiffers(name.clone(), difference),
        None => Cause::Differs(difference),
    };
    outcome.fail(verdict, cause);
}

/// A hint that a wrong output holds the right answer among other words, such as prompts.
fn answer_inside_hint(comparison: &Comparison, expected: &[u8], output: &[u8]) -> Option<Hint> {
    // The teacher has already said which part of the output is the answer.
    if matches!(comparison, Comparison::Extract(..)) {
        return None;
    }

    // `fitting` says which looser comparisons would accept the output.
    let fitting = compare::find_answer_inside(expected, output)?;
    // A teacher who compares only the end of the output has already allowed for prompts. Then only
    // a sentence after the answer deserves a hint.
    if fitting.ending && matches!(comparison, Comparison::Ending { .. }) {
        return None;
    }
    Some(Hint::AnswerInside(fitting))
}
