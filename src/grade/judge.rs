//! Runs one program on one case, and decides the verdict.

use anyhow::Result;

use super::ending;
use super::exception::Exception;
use super::outcome::{Cause, Hint, Outcome};
use super::suite::JudgedCase;
use crate::compare::{self, Difference};
use crate::execute::{Executable, Timed};
use crate::problem::{Case, ExitCode, Judging, Played, Referee, Ruling};
use crate::sandbox::{Ending, Finished, Limits, Sandbox, without_scratch_paths};
use crate::verdict::Verdict;

/// The outcome and the program's output. An error is never the program's fault.
pub fn judge(executable: &Executable, judged: &JudgedCase, limits: Limits) -> Result<(Outcome, Vec<u8>)> {
    let (mut outcome, run) = match &judged.judging {
        Judging::Play(referee) => play(executable, &**referee, &judged.case, limits)?,
        _ => {
            let run = executable.run(&judged.case.input, limits)?;
            (check(&run, judged, &limits)?, run)
        }
    };
    if outcome.has_failed() {
        run.rule_out_the_machine()?;
        executable.rule_out_missing_libraries(&run.stderr)?;
        ending::rule_out_foreign_builds(&executable.program, &run)?;
        if executable.executor.confinement().sandbox != Sandbox::Off
            && Exception::NotAllowed.is_in(&String::from_utf8_lossy(&run.stderr))
        {
            outcome.hint.get_or_insert(Hint::Refused);
        }
        outcome.stderr = ending::stderr_excerpt(&without_scratch_paths(&run.stderr));
    }
    Ok((outcome, run.stdout))
}

fn accepted(run: &Finished) -> Outcome {
    let (cpu_ms, memory_kib) = (run.usage.cpu.as_millis() as u64, run.usage.memory / 1024);
    Outcome { verdict: Verdict::Ac, cpu_ms, memory_kib, read_input: run.read_input, ..Outcome::default() }
}

fn check(run: &Finished, judged: &JudgedCase, limits: &Limits) -> Result<Outcome> {
    let Some((verdict, mut cause)) = ending::failure(run, limits, judged.exit_code)? else {
        return check_output(run, judged);
    };
    let mut outcome = accepted(run);
    // A checker that fails on the output of a crash changes nothing.
    let is_right = || check_output(run, judged).is_ok_and(|own| own.verdict == Verdict::Ac);
    match (verdict, run.ending) {
        (Verdict::Re, Ending::Exited(code)) if is_right() => {
            (outcome.hint, cause) = (Some(Hint::OnlyExitCode), Cause::WrongExitCode(code));
        }
        (Verdict::Tle, Ending::Exited(code))
            if judged.exit_code.allows(code) && run.usage.cpu <= limits.cpu.mul_f64(1.5) && is_right() =>
        {
            outcome.hint = Some(Hint::NearLimit);
        }
        _ => {}
    }
    outcome.fail(verdict, cause);
    Ok(outcome)
}

fn check_output(run: &Finished, JudgedCase { case, judging, .. }: &JudgedCase) -> Result<Outcome> {
    let mut outcome = accepted(run);
    if let Judging::Check(checker) = judging {
        follow(&checker.check(case, &run.stdout)?, &mut outcome);
    } else if let Judging::Compare(comparison) = judging
        && let Some(mismatch) = comparison.check(&case.expected.stdout, &run.stdout)
    {
        let difference = Difference::new(&case.expected.stdout, &run.stdout, &mismatch);
        outcome.fail(mismatch.verdict, Cause::Differs(difference));
        if mismatch.verdict == Verdict::Wa && compare::holds_answer(&case.expected.stdout, &run.stdout) {
            outcome.hint = Some(Hint::AnswerInside);
        }
    }
    if outcome.has_failed() {
        outcome.fingerprint = compare::fingerprint(&run.stdout);
    }
    Ok(outcome)
}

fn play(
    executable: &Executable,
    referee: &dyn Referee,
    case: &Case,
    limits: Limits,
) -> Result<(Outcome, Finished)> {
    referee.prepare()?;
    let Played { run, ruling, run_decides_first } =
        executable.run_with(limits, |runner, player| referee.play(case, runner, &player))?;
    let mut outcome =
        Outcome { fingerprint: compare::fingerprint(ruling.message.as_bytes()), ..accepted(&run) };
    follow(&ruling, &mut outcome);
    (outcome.game, outcome.replay) = (ruling.game, ruling.replay);
    if (run_decides_first || run.usage.cpu > limits.cpu)
        && let Some((verdict, cause)) = ending::failure(&run, &limits, ExitCode::default())?
    {
        outcome.fail(verdict, cause);
    }
    if !outcome.has_failed() {
        outcome.replay.drain(..outcome.replay.len().saturating_sub(1));
    }
    Ok((outcome, run))
}

fn follow(ruling: &Ruling, outcome: &mut Outcome) {
    if ruling.verdict != Verdict::Ac {
        let cause = Cause::Ruled { message: ruling.message.clone(), for_student: ruling.for_student.clone() };
        outcome.fail(ruling.verdict, cause);
    }
}

impl Timed for Played {
    fn run(&self) -> &Finished {
        &self.run
    }

    fn was_silent(&self) -> bool {
        self.ruling.verdict == Verdict::Tle
    }
}
