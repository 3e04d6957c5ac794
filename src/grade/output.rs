//! Judges what a run printed and the files that it wrote, by a comparison with the expected output
//! or by the teacher's checker. A checker is a program that decides whether an output is right.

use anyhow::Result;

use super::outcome::{Cause, Hint, Outcome, fingerprint};
use super::suite::JudgedCase;
use crate::compare::{self, Comparison};
use crate::problem::{Case, Judging, NamedBytes, Ruling, WrongFile};
use crate::program::Program;
use crate::sandbox::FinishedRun;
use crate::verdict::Verdict;

/// Judges a run's output, whatever its exit code was and however much time or memory it used.
pub fn judge_output(
    program: &Program,
    run: &FinishedRun,
    judged_case: &JudgedCase,
) -> Result<Outcome> {
    let JudgedCase { case, judging, .. } = judged_case;
    let written_files: Vec<NamedBytes> = run
        .files
        .iter()
        .map(|(name, bytes)| NamedBytes {
            name: name.clone(),
            bytes: bytes.to_vec(),
        })
        .collect();

    // The outcome starts as a pass, with the run's time and memory. The steps below may fail it.
    let mut outcome = Outcome::pass_with_measurements(run);
    judge_main_output(program, run, judged_case, &mut outcome)?;

    // An output that has only wrong spacing must not hide a wrong file. So the files are checked
    // unless the verdict is already "wrong answer".
    if outcome.verdict != Verdict::Wa
        && let Some(wrong_file) = judging.find_wrong_file(case, &written_files)
    {
        fail_for_wrong_file(wrong_file, &mut outcome);
    }

    // The fingerprint is a hash of the wrong output. It shows which programs fail in the same way.
    if outcome.has_failed() {
        outcome.fingerprint = fingerprint(case, &run.stdout, &written_files);
    }
    Ok(outcome)
}

/// Judges `run.stdout`. Some problems want the answer in a named file instead of on stdout. For
/// such a problem, `run.stdout` already holds the content of that file.
fn judge_main_output(
    program: &Program,
    run: &FinishedRun,
    judged_case: &JudgedCase,
    outcome: &mut Outcome,
) -> Result<()> {
    let output_file = program.streams.output_file.as_ref();
    if let Some(output_name) = output_file {
        let was_written = run.files.iter().any(|(name, _)| name == output_name);
        if !was_written {
            outcome.fail(Verdict::Wa, Cause::NotWritten(output_name.clone()));
            return Ok(());
        }
    }

    let case = &judged_case.case;
    match &judged_case.judging {
        Judging::Check(checker) => {
            let ruling = checker.check(case, &run.stdout)?;
            apply_ruling(&ruling, outcome);
        }
        Judging::Compare(comparison) => {
            compare_output(comparison, case, &run.stdout, output_file, outcome);
        }
        // A game is judged while it is played, and leaves no output to judge.
        Judging::Play(_) => {}
    }
    Ok(())
}

fn fail_for_wrong_file(wrong_file: WrongFile, outcome: &mut Outcome) {
    let name = wrong_file.name;
    match wrong_file.difference {
        Some((verdict, difference)) => outcome.fail(verdict, Cause::FileDiffers(name, difference)),
        // There is no difference to show, because the file is missing.
        None => outcome.fail(Verdict::Wa, Cause::NotWritten(name)),
    }
}

/// Copies the decision of a checker, or of a game's referee, into the outcome.
pub fn apply_ruling(ruling: &Ruling, outcome: &mut Outcome) {
    if ruling.verdict != Verdict::Ac {
        let cause = Cause::RejectedByCheckerOrReferee {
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
        // The output passes. If only its end was compared, the program might have printed several
        // guesses, with the right one last. So the numbers that it printed before the answer are
        // kept for the teacher's review.
        if matches!(comparison, Comparison::Ending { .. }) {
            let input = stdin_and_arguments(case);
            outcome.earlier_numbers = compare::numbers_before_answer(&input, expected, output);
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

/// All that the program was given on its stdin and its command line, as one text.
fn stdin_and_arguments(case: &Case) -> Vec<u8> {
    let mut input = case.input.stdin.to_vec();
    input.push(b' ');
    input.extend(case.input.arguments.join(" ").bytes());
    input
}

/// A hint that a wrong output holds the right answer among other words, such as prompts.
fn answer_inside_hint(comparison: &Comparison, expected: &[u8], output: &[u8]) -> Option<Hint> {
    // The teacher has already said which part of the output is the answer.
    if matches!(comparison, Comparison::Extract(..)) {
        return None;
    }

    // This says which looser comparisons would accept the output.
    let accepting_comparisons = compare::find_answer_inside(expected, output)?;

    // The hint would suggest comparing only the end of the output. That is useless if the teacher
    // already does so.
    let suggests_comparing_the_end = accepting_comparisons.ending;
    let already_compares_the_end = matches!(comparison, Comparison::Ending { .. });
    if suggests_comparing_the_end && already_compares_the_end {
        return None;
    }
    Some(Hint::AnswerInside(accepting_comparisons))
}
