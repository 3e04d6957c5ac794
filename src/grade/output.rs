//! Judges what a run printed and the files that it wrote, by a comparison with the expected output
//! or by the teacher's checker. A checker is a program that decides whether an output is right.

use anyhow::Result;

use super::outcome::{Cause, OtherText, Outcome, fingerprint};
use super::prompts::{self, PromptEnd, Rerun};
use super::rivals::weigh_rivals;
use super::suite::JudgedCase;
use crate::compare::{self, Analysis, Comparison, Contains, Rejection, Rivalry, Shape, WrongSpot};
use crate::problem::{CaseScore, Judging, NamedBytes, Ruling, WrongFile};
use crate::program::Program;
use crate::sandbox::{FinishedRun, without_scratch_paths};
use crate::verdict::Verdict;

/// Judges a run's output, whatever its exit code was and however much time or memory it used.
///
/// A program that failed at a last pause is judged without the prompt of that pause, so that
/// `input("Press Enter")` fares as a bare `input()` does.
pub fn judge_output(
    program: &Program,
    run: &FinishedRun,
    judged_case: &JudgedCase,
    rerun: &Rerun,
) -> Result<Outcome> {
    let outcome = judge_printed_text(program, run, &run.stdout, judged_case, rerun)?;
    let Some(before_pause) = prompts::output_before_pause(run) else {
        return Ok(outcome);
    };
    // Without its last line, one fixed output could give a second answer.
    let gives_an_answer = match &judged_case.judging {
        Judging::Compare(comparison) => comparison.gives_an_answer(&run.stdout),
        Judging::Check(_) | Judging::Play(_) | Judging::Test(_) => false,
    };
    if outcome.verdict == Verdict::Ac || gives_an_answer {
        return Ok(outcome);
    }

    let shorter = judge_printed_text(program, run, before_pause, judged_case, rerun)?;
    let has_answer = shorter.verdict.has_right_content() || shorter.answer_inside.is_some();
    if has_answer && prompts::has_failed_at_a_pause(program, &judged_case.case, run, rerun)? {
        return Ok(shorter);
    }
    Ok(outcome)
}

/// Judges a run as if `printed` were all of its stdout.
fn judge_printed_text(
    program: &Program,
    run: &FinishedRun,
    printed: &[u8],
    judged_case: &JudgedCase,
    rerun: &Rerun,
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
    if !case.expected.ignores_stdout {
        judge_main_output(program, run, printed, judged_case, rerun, &mut outcome)?;
    }

    // An output that earns something, by its spacing or by its right lines, must not hide a wrong
    // file or a wrong error.
    let earns_something = |so_far: &Outcome| {
        so_far.verdict != Verdict::Wa || (judged_case.pays_right_lines && so_far.score.is_some())
    };
    if earns_something(&outcome)
        && let Some(wrong_file) = judging.find_wrong_file(case, &written_files)
    {
        fail_for_wrong_file(wrong_file, &mut outcome);
    }
    let mut stderr = Vec::new();
    if case.expected.stderr.is_some() {
        // A crash may quote the very line that should have printed the message.
        let reader = program.language.message_reader();
        stderr = reader.without_quoted_source(without_scratch_paths(&run.stderr));
    }
    if earns_something(&outcome) {
        judge_stderr(judged_case, &stderr, printed, &mut outcome);
    }

    // The fingerprint is a hash of the wrong output. It shows which programs fail in the same way.
    if outcome.has_failed() {
        outcome.fingerprint = fingerprint(case, printed, &stderr, &written_files);
    }
    Ok(outcome)
}

/// Judges what was printed. Some problems want the answer in a named file instead of on stdout. For
/// such a problem, `printed` already holds the content of that file.
fn judge_main_output(
    program: &Program,
    run: &FinishedRun,
    printed: &[u8],
    judged_case: &JudgedCase,
    rerun: &Rerun,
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
            let ruling = checker.check(case, printed)?;
            apply_ruling(&ruling, outcome);
            if outcome.has_failed() && printed.trim_ascii().is_empty() {
                let analysis = Analysis::new(Shape::Empty, Some(WrongSpot::StoppedShort));
                outcome.analysis = Some(Box::new(analysis));
            }
        }
        Judging::Compare(comparison) => {
            let comparison = match comparison {
                // Text that only looks like a set or a dictionary has its order.
                Comparison::ByValue(as_text) if program.printed_only_text(run) => as_text,
                _ => comparison,
            };
            let rejection = match comparison {
                Comparison::Contains(contains) => {
                    compare_and_weigh_rivals(contains, judged_case, printed, rerun, outcome)?
                }
                _ => compare_output(comparison, judged_case, printed, rerun, outcome)?,
            };
            if let Some(rejection) = rejection {
                outcome.reject(rejection, |difference| match output_file {
                    Some(name) => Cause::FileDiffers(name.clone(), difference),
                    None => Cause::Differs(difference),
                });
                if judged_case.pays_right_lines {
                    pay_right_lines(comparison, &case.expected.stdout, printed, outcome);
                }
            }
        }
        // A game or a unit test is judged while it runs, and leaves no output to judge.
        Judging::Play(_) | Judging::Test(_) => {}
    }
    Ok(())
}

/// Gives a failed outcome the share of its lines that are right. A rival leaves it nothing.
fn pay_right_lines(
    comparison: &Comparison,
    expected: &[u8],
    printed: &[u8],
    outcome: &mut Outcome,
) {
    if matches!(
        outcome.other_text,
        Some(OtherText::Rival | OtherText::RivalInstead)
    ) {
        return;
    }
    let lines = comparison.count_right_lines(expected, printed);
    outcome.score = lines.share().map(CaseScore::Share);
    // An output that is only misspaced has a doubt and a credit of its own.
    if lines.is_doubtful && outcome.verdict == Verdict::Wa {
        outcome.other_text = Some(OtherText::AffectsCredit);
    }
}

fn judge_stderr(judged_case: &JudgedCase, stderr: &[u8], stdout: &[u8], outcome: &mut Outcome) {
    let JudgedCase { case, judging, .. } = judged_case;
    let Some(mut rejection) = judging.find_wrong_stderr(case, stderr) else {
        return;
    };
    if stderr.is_empty() && judging.find_wrong_stderr(case, stdout).is_none() {
        rejection.difference.summary =
            "the message was printed on standard output instead".to_owned();
    }
    if judging
        .without_rivals()
        .find_wrong_stderr(case, stderr)
        .is_none()
    {
        outcome.other_text = Some(OtherText::Rival);
    }
    // An error that is only misspaced does not mend a wrong output.
    if rejection.verdict == Verdict::Wa || outcome.verdict != Verdict::Wa {
        outcome.reject(without_wrong_spot(rejection), Cause::StderrDiffers);
    }
}

fn fail_for_wrong_file(wrong_file: WrongFile, outcome: &mut Outcome) {
    let name = wrong_file.name;
    match wrong_file.rejection {
        Some(rejection) => outcome.reject(without_wrong_spot(rejection), |difference| {
            Cause::FileDiffers(name, difference)
        }),
        // There is no difference to show, because the file is missing.
        None => outcome.fail(Verdict::Wa, Cause::NotWritten(name)),
    }
}

/// A wrong spot is an offset into standard output, and so means nothing for another text.
fn without_wrong_spot(mut rejection: Rejection) -> Rejection {
    rejection.analysis.wrong_spot = None;
    rejection
}

fn is_wrong_answer(rejection: Option<&Rejection>) -> bool {
    rejection.is_some_and(|found| found.verdict == Verdict::Wa)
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

/// Looks for the case's own answer first, and then for the answers to other cases.
fn compare_and_weigh_rivals(
    contains: &Contains,
    judged_case: &JudgedCase,
    output: &[u8],
    rerun: &Rerun,
    outcome: &mut Outcome,
) -> Result<Option<Rejection>> {
    let case = &judged_case.case;
    let expected = &case.expected.stdout;
    let own_answer_only = Comparison::Contains(Contains::new(contains.tolerance));
    let rejection = compare_output(&own_answer_only, judged_case, output, rerun, outcome)?;
    if output == expected || is_wrong_answer(rejection.as_ref()) {
        return Ok(rejection);
    }

    let rivalry = weigh_rivals(contains, judged_case, output, rerun)?;
    if let Some(mismatch) = rivalry.mismatch(output) {
        outcome.other_text = Some(match rivalry {
            Rivalry::Instead(_) => OtherText::RivalInstead,
            _ => OtherText::Rival,
        });
        return Ok(Some(Rejection::new(
            &own_answer_only,
            expected,
            output,
            mismatch,
        )));
    }
    if rivalry == Rivalry::Excused {
        outcome.other_text = Some(OtherText::Excused);
    }
    let input = case.input.stdin_and_arguments();
    outcome.earlier_numbers =
        compare::numbers_beside_answer(&input, expected, output, contains.tolerance);
    Ok(rejection)
}

/// Says how the output differs, if it is rejected. Any text around the answer is
/// noted in the outcome, for the teacher's review.
fn compare_output(
    comparison: &Comparison,
    judged_case: &JudgedCase,
    output: &[u8],
    rerun: &Rerun,
    outcome: &mut Outcome,
) -> Result<Option<Rejection>> {
    let case = &judged_case.case;
    let stdin = &case.input.stdin;
    let expected = &case.expected.stdout;
    let tolerance = comparison.tolerance();

    let compare_after_prompt = |offset: usize| {
        let rewritten_output = comparison.after_prompt(output, offset);
        let rejection = comparison.rejection(stdin, expected, &rewritten_output);
        rejection.map(without_wrong_spot)
    };
    if output == expected {
        return Ok(None);
    }

    let mut rejection = comparison.rejection(stdin, expected, output);
    if !is_wrong_answer(rejection.as_ref()) {
        outcome.depends_on_joiner = comparison.has_forgiven_a_hyphen(expected, output);
        if let Some(offset) =
            prompts::find_prompt_within_answer(comparison, judged_case, output, rerun)?
        {
            rejection = compare_after_prompt(offset);
        }
    } else if !matches!(comparison, Comparison::Extract(..)) {
        // With `extract`, the teacher has already said which part of the output is the answer.
        match prompts::find_prompt_end(comparison, judged_case, output, rerun)? {
            PromptEnd::At(offset) => rejection = compare_after_prompt(offset),
            PromptEnd::AtJoiner(offset) => {
                rejection = compare_after_prompt(offset);
                outcome.depends_on_joiner = true;
            }
            PromptEnd::Unknown => {
                outcome.depends_on_joiner = comparison
                    .is_right_but_for_hyphens(stdin, expected, output)
                    || comparison.is_right_but_for_echoes(stdin, expected, output);
                let inside = compare::find_answer_inside(expected, output, tolerance);
                outcome.answer_inside = inside.map(Box::new);
            }
            PromptEnd::RuledOut => {
                outcome.depends_on_joiner =
                    comparison.is_right_but_for_echoes(stdin, expected, output);
            }
        }
    }

    // If only its end is compared, a program might print several guesses, with the right one last.
    let passes_by_ending = rejection.is_none() && matches!(comparison, Comparison::Ending { .. });
    if passes_by_ending || outcome.answer_inside.is_some() {
        let input = case.input.stdin_and_arguments();
        outcome.earlier_numbers =
            compare::numbers_before_answer(&input, expected, output, tolerance);
    }
    Ok(rejection)
}
