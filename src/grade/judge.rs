//! Runs one program on one case, and decides the verdict.

use anyhow::Result;

use super::ending;

use super::outcome::{Cause, Hint, Outcome, fingerprint};
use super::suite::JudgedCase;
use crate::compare::{self, Comparison, Fitting};
use crate::execute::{Executable, Timed, Warm};
use crate::problem::{Case, ExitCode, FileFault, Judging, NamedBytes, Played, Referee, Ruling};
use crate::program::Program;
use crate::sandbox::{Ending, Finished, Limits, Sandbox, Wanted, without_scratch_paths};
use crate::text;
use crate::verdict::Verdict;

/// The lines and bytes that are kept of a wrong output.
const SHOWN_OUTPUT: (usize, usize) = (12, 400);

/// The outcome, and the run itself. An error is never the program's fault.
pub fn judge(
    executable: &Executable,
    judged: &JudgedCase,
    limits: Limits,
) -> Result<(Outcome, Finished)> {
    let (mut outcome, run) = match &judged.judging {
        Judging::Play(referee) => play(executable, &**referee, &judged.case, limits)?,
        _ => {
            let run = executable.run(&judged.case.input, limits, wanted(&judged.case))?;
            (check(&executable.program, &run, judged, &limits)?, run)
        }
    };
    if outcome.has_failed() {
        run.rule_out_the_machine()?;
        executable.rule_out_missing_libraries(&run.stderr)?;
        ending::rule_out_foreign_builds(&executable.program, &run)?;
        if executable.executor.confinement().sandbox != Sandbox::Off
            && executable
                .program
                .language
                .messages()
                .says_not_allowed(&String::from_utf8_lossy(&run.stderr))
        {
            outcome.hint.get_or_insert(Hint::Refused);
        }
        outcome.stderr = ending::stderr_excerpt(&without_scratch_paths(&run.stderr));
        outcome.output = text::excerpt(&run.stdout, SHOWN_OUTPUT.0, SHOWN_OUTPUT.1);
        if let Some(Cause::Ended {
            exception: Some(exception),
            ..
        }) = outcome.cause.as_deref_mut()
        {
            *exception = executable.program.cause_behind(*exception);
        }
    }
    Ok((outcome, run))
}

/// The outcome of a warm run, without what would explain a failure. An error means that only a cold run can tell.
pub fn judge_warm(
    warm: &mut Warm,
    program: &Program,
    judged: &JudgedCase,
    limits: Limits,
) -> Result<Outcome> {
    let run = warm.run(&judged.case.input, limits, wanted(&judged.case))?;
    check(program, &run, judged, &limits)
}

fn wanted(case: &Case) -> Wanted {
    let names: Vec<String> = case
        .expected
        .files
        .iter()
        .map(|file| file.name.clone())
        .collect();
    if names.is_empty() {
        Wanted::Nothing
    } else {
        Wanted::Named(names)
    }
}

fn accepted(run: &Finished) -> Outcome {
    let (cpu_ms, memory_kib) = (run.usage.cpu.as_millis() as u64, run.usage.memory / 1024);
    Outcome {
        verdict: Verdict::Ac,
        cpu_ms,
        memory_kib,
        read_input: run.read_input,
        ..Outcome::default()
    }
}

fn check(
    program: &Program,
    run: &Finished,
    judged: &JudgedCase,
    limits: &Limits,
) -> Result<Outcome> {
    let Some((verdict, mut cause)) = ending::failure(program, run, limits, judged.exit_code)?
    else {
        return check_output(program, run, judged);
    };
    let mut outcome = accepted(run);
    // A checker that fails on the output of a crash changes nothing.
    let is_right =
        || check_output(program, run, judged).is_ok_and(|own| own.verdict == Verdict::Ac);
    match (verdict, run.ending) {
        (Verdict::Re, _) if let Some(name) = ending::undefined_name(program, &judged.case, run) => {
            cause = Cause::Undefined(name);
        }
        (Verdict::Re, Ending::Exited(actual)) if let Some(expected) = judged.case.expected.exit => {
            if matches!(
                cause,
                Cause::Ended {
                    exception: None,
                    ..
                }
            ) {
                cause = Cause::OtherExitCode { actual, expected };
            }
        }
        // A program that crashes at once has also printed the right nothing.
        (Verdict::Re, Ending::Exited(code)) if judged.case.expected.size() > 0 && is_right() => {
            (outcome.hint, cause) = (Some(Hint::OnlyExitCode), Cause::WrongExitCode(code));
        }
        (Verdict::Tle, Ending::Exited(code))
            if judged.exit_code.allows(code)
                && run.usage.cpu <= limits.cpu.mul_f64(1.5)
                && is_right() =>
        {
            outcome.hint = Some(Hint::NearLimit);
        }
        _ => {}
    }
    outcome.fail(verdict, cause);
    Ok(outcome)
}

fn check_output(program: &Program, run: &Finished, judged: &JudgedCase) -> Result<Outcome> {
    let (JudgedCase { case, judging, .. }, mut outcome) = (judged, accepted(run));
    let written: Vec<NamedBytes> = run
        .files
        .iter()
        .map(|(name, bytes)| NamedBytes {
            name: name.clone(),
            bytes: bytes.to_vec(),
        })
        .collect();
    let output_file = program.streams.output_file.as_ref();
    match judging {
        _ if let Some(name) =
            output_file.filter(|name| written.iter().all(|file| file.name != **name)) =>
        {
            outcome.fail(Verdict::Wa, Cause::NotWritten(name.clone()));
        }
        Judging::Check(checker) => follow(&checker.check(case, &run.stdout)?, &mut outcome),
        Judging::Compare(comparison) => {
            compare_output(comparison, case, &run.stdout, output_file, &mut outcome)
        }
        Judging::Play(_) => {}
    }
    // A wrong file must not hide behind an output that is only misspaced.
    if outcome.verdict != Verdict::Wa
        && let Some(FileFault { name, difference }) = judging.file_fault(case, &written)
    {
        match difference {
            Some((verdict, difference)) => {
                outcome.fail(verdict, Cause::FileDiffers(name, difference))
            }
            None => outcome.fail(Verdict::Wa, Cause::NotWritten(name)),
        }
    }
    if outcome.has_failed() {
        outcome.fingerprint = fingerprint(case, &run.stdout, &written);
    }
    Ok(outcome)
}

fn compare_output(
    comparison: &Comparison,
    case: &Case,
    output: &[u8],
    file: Option<&String>,
    outcome: &mut Outcome,
) {
    let (input, expected) = (&case.input.stdin, &case.expected.stdout);
    let Some((verdict, difference)) = comparison.difference(input, expected, output) else {
        if matches!(comparison, Comparison::Ending { .. }) {
            let given = [input, case.input.arguments.join(" ").as_bytes()].join(&b' ');
            outcome.earlier_numbers = compare::earlier_numbers(&given, expected, output);
        }
        return;
    };
    // Where the teacher has allowed for prompts, only a sentence after the answer is still in doubt.
    if verdict == Verdict::Wa && !matches!(comparison, Comparison::Extract(..)) {
        let is_hedge =
            |own: &Fitting| own.ending && matches!(comparison, Comparison::Ending { .. });
        outcome.hint = compare::answer_inside(expected, output)
            .filter(|own| !is_hedge(own))
            .map(Hint::AnswerInside);
    }
    let cause = match file {
        Some(name) => Cause::FileDiffers(name.clone(), difference),
        None => Cause::Differs(difference),
    };
    outcome.fail(verdict, cause);
}

fn play(
    executable: &Executable,
    referee: &dyn Referee,
    case: &Case,
    limits: Limits,
) -> Result<(Outcome, Finished)> {
    referee.prepare()?;
    let Played {
        run,
        ruling,
        run_decides_first,
    } = executable.run_with(limits, |runner, player| referee.play(case, runner, &player))?;
    let mut outcome = Outcome {
        fingerprint: compare::fingerprint(ruling.message.as_bytes()),
        ..accepted(&run)
    };
    follow(&ruling, &mut outcome);
    (outcome.game, outcome.replay) = (ruling.game, ruling.replay);
    if (run_decides_first || run.usage.cpu > limits.cpu)
        && let Some((verdict, cause)) =
            ending::failure(&executable.program, &run, &limits, ExitCode::default())?
    {
        outcome.fail(verdict, cause);
    }
    if !outcome.has_failed() {
        outcome
            .replay
            .drain(..outcome.replay.len().saturating_sub(1));
    }
    Ok((outcome, run))
}

fn follow(ruling: &Ruling, outcome: &mut Outcome) {
    if ruling.verdict != Verdict::Ac {
        let cause = Cause::Ruled {
            message: ruling.message.clone(),
            for_student: ruling.for_student.clone(),
        };
        outcome.fail(ruling.verdict, cause);
    }
    outcome.score = ruling.score;
}

impl Timed for Played {
    fn run(&self) -> &Finished {
        &self.run
    }

    fn was_silent(&self) -> bool {
        self.ruling.verdict == Verdict::Tle
    }
}
