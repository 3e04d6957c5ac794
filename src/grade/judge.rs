//! Runs one program on one case, and decides the verdict.
//!
//! Most cases give the program an input and then look at its output. In a game, the program instead
//! exchanges messages with a referee. The referee's decision is called its ruling.
//!
//! A `JudgedCase` is a case together with its way of judging. An `Outcome` holds the verdict, and
//! for a failure its `Cause`. It may also hold a `Hint` that the failure is not what it seems.

use std::cell::RefCell;

use anyhow::{Result, ensure};

use super::ending;
use super::outcome::{Cause, Hint, Outcome};
use super::output::{apply_ruling, judge_output};
use super::prompts::{Rerun, limits_for_reruns};
use super::suite::JudgedCase;
use super::unit_tests::{Request, limits_with_start_up, run_test};
use crate::compare;
use crate::execute::{Executable, RunResult, WarmExecutable};
use crate::problem::{
    Case, CaseScore, ExitCode, Invocation, Judging, PlayedGame, Referee, UnitTest,
};
use crate::program::Program;
use crate::sandbox::{
    Ending, FinishedRun, Limits, SandboxMode, WantedFiles, inherited_limits, without_scratch_paths,
};
use crate::text;
use crate::verdict::Verdict;

/// How much of a wrong output is kept to be shown.
const SHOWN_OUTPUT_LINES: usize = 12;
const SHOWN_OUTPUT_BYTES: usize = 400;
/// A timeout is near the limit if the program finished within this multiple of the limit.
const NEAR_LIMIT_FACTOR: f64 = 1.5;
/// A trial may never end, so a whole load gets only a quarter of the time limit.
const WHOLE_LOAD_DIVISOR: u32 = 4;

/// Runs the case, and returns its outcome and the run itself. A failure of the program is a normal
/// outcome. An error means that the case could not be judged, for example because the disk is full.
pub fn judge(
    executable: &Executable,
    judged_case: &JudgedCase,
    limits: Limits,
) -> Result<(Outcome, FinishedRun)> {
    let (mut outcome, run) = run_case_with_either_load(executable, judged_case, limits)?;
    if outcome.has_failed() {
        complete_failure(executable, judged_case, limits, &run, &mut outcome)?;
    }
    Ok((outcome, run))
}

/// Adds the details of a failure, or returns an error if the failure is not the student's fault.
pub fn complete_failure(
    executable: &Executable,
    judged_case: &JudgedCase,
    limits: Limits,
    run: &FinishedRun,
    outcome: &mut Outcome,
) -> Result<()> {
    run.rule_out_machine_faults()?;
    executable.rule_out_missing_libraries(&run.stderr)?;
    // A foreign build is a submitted binary that was compiled for another kind of machine.
    ending::rule_out_foreign_builds(&executable.program, run)?;
    rule_out_crowded_stacks(executable, judged_case, limits, outcome)?;
    add_failure_details(outcome, executable, run);
    Ok(())
}

/// A harness only guesses which lines of the student's are trials. So a failed case is run again
/// with a *whole load*, which leaves nothing out. That run counts if it does better.
fn run_case_with_either_load(
    executable: &Executable,
    judged_case: &JudgedCase,
    limits: Limits,
) -> Result<(Outcome, FinishedRun)> {
    let (outcome, mut run) = run_case(executable, judged_case, limits)?;
    if !outcome.has_failed() || !executable.program.was_loaded_altered(&run) {
        return Ok((outcome, run));
    }

    let with_whole_load = executable.with_whole_load(limits.cpu / WHOLE_LOAD_DIVISOR);
    let (retry, retry_run) = match run_case(&with_whole_load, judged_case, limits) {
        // What a trial prints may break the teacher's checker.
        Err(_) if matches!(judged_case.judging, Judging::Check(_)) => return Ok((outcome, run)),
        result => result?,
    };
    if !retry.has_failed()
        || has_only_spacing_left(&retry, &outcome)
        || earns_more(&retry, &outcome)
    {
        return Ok((retry, retry_run));
    }
    executable
        .program
        .add_remarks_of_whole_load(&mut run, retry_run);
    Ok((outcome, run))
}

fn earns_more(retry: &Outcome, failure: &Outcome) -> bool {
    let share_of = |outcome: &Outcome| match outcome.score {
        Some(CaseScore::Share(share)) => share,
        _ => 0.0,
    };
    matches!(retry.cause.as_deref(), Some(Cause::PartlyRight))
        && share_of(retry) > share_of(failure)
}

fn has_only_spacing_left(retry: &Outcome, failure: &Outcome) -> bool {
    retry.verdict == Verdict::Pe && failure.verdict != Verdict::Pe
}

fn run_case(
    executable: &Executable,
    judged_case: &JudgedCase,
    limits: Limits,
) -> Result<(Outcome, FinishedRun)> {
    let case = &judged_case.case;
    if let Judging::Play(referee) = &judged_case.judging {
        return play_game(executable, referee.as_ref(), case, limits);
    }
    if let Judging::Test(test) = &judged_case.judging {
        return run_test(executable, test, case, limits);
    }
    let run = executable.run(&case.input, limits, files_to_collect(case))?;
    let rerun_limits = limits_for_reruns(&run, limits);
    let rerun = |input: &Invocation| executable.run(input, rerun_limits, WantedFiles::Nothing);
    let outcome = judge_run(&executable.program, &run, judged_case, &limits, &rerun)?;
    Ok((outcome, run))
}

/// Under a shell's `ulimit -v`, the stacks of a program's threads may not fit, and the program need
/// not say so. It is therefore run again with small stacks. If it then does better, this fails.
fn rule_out_crowded_stacks(
    executable: &Executable,
    judged_case: &JudgedCase,
    limits: Limits,
    failure: &Outcome,
) -> Result<()> {
    let Some(shell_limit) = inherited_limits().on_reservations() else {
        return Ok(());
    };
    if shell_limit.fitting_stack >= limits.memory {
        return Ok(());
    }
    let with_small_stacks = executable.with_stack(shell_limit.fitting_stack);
    let (retry, _) = run_case(&with_small_stacks, judged_case, limits)?;
    // A spacing error and a checker's score can earn a part of the case's credit.
    let has_other_score = retry.score.is_some() && retry.score != failure.score;
    let does_better =
        !retry.has_failed() || has_only_spacing_left(&retry, failure) || has_other_score;
    ensure!(!does_better, shell_limit.fault);
    Ok(())
}

/// Runs the case *warm*, that is, in an interpreter that is already running. The outcome has none
/// of the details that explain a failure. After an error, the caller must use `judge` instead.
pub fn judge_warm(
    warm: &mut WarmExecutable,
    judged_case: &JudgedCase,
    limits: Limits,
) -> Result<(Outcome, FinishedRun)> {
    let program = warm.executable.program.clone();
    if let Judging::Test(UnitTest::Alone(test)) = &judged_case.judging {
        let request = Request::new(&test.selector);
        let wider_limits = limits_with_start_up(test, limits);
        let run = warm.run(&request.input, wider_limits, Request::wanted_files())?;
        let outcome = request.judge(&run, &program, test, &judged_case.case, limits)?;
        return Ok((outcome, run));
    }

    let run = warm.run(
        &judged_case.case.input,
        limits,
        files_to_collect(&judged_case.case),
    )?;
    let rerun_limits = limits_for_reruns(&run, limits);
    let interpreter = RefCell::new(warm);
    let rerun = |input: &Invocation| {
        interpreter
            .borrow_mut()
            .run(input, rerun_limits, WantedFiles::Nothing)
    };
    let outcome = judge_run(&program, &run, judged_case, &limits, &rerun)?;
    Ok((outcome, run))
}

fn files_to_collect(case: &Case) -> WantedFiles {
    let expected_files = &case.expected.files;
    if expected_files.is_empty() {
        return WantedFiles::Nothing;
    }
    WantedFiles::Named(
        expected_files
            .iter()
            .map(|file| file.name.clone())
            .collect(),
    )
}

/// Adds what a reader needs to understand a failure, such as excerpts of stdout and stderr.
fn add_failure_details(outcome: &mut Outcome, executable: &Executable, run: &FinishedRun) {
    let program = &executable.program;
    let is_confined = executable.executor.confinement().sandbox != SandboxMode::Off;
    let stderr = String::from_utf8_lossy(&run.stderr);
    let was_denied_access =
        is_confined && program.language.message_reader().says_not_allowed(&stderr);
    if was_denied_access && outcome.hint.is_none() {
        outcome.hint = Some(Hint::Refused);
    }

    outcome.loading_remarks = program.loading_remarks(run);
    outcome.stderr = ending::stderr_excerpt(&without_scratch_paths(&run.stderr));
    outcome.output = text::excerpt(&run.stdout, SHOWN_OUTPUT_LINES, SHOWN_OUTPUT_BYTES);
    // A teacher's driver may print which of its checks failed, and then end with an error. Its
    // last lines matter most, so the output is cut as stderr is.
    let has_teachers_driver = program
        .driver
        .as_ref()
        .is_some_and(|driver| !driver.evaluates_calls);
    if has_teachers_driver && !program.runs_unit_tests() && outcome.verdict == Verdict::Re {
        outcome.output = ending::stderr_excerpt(&run.stdout);
        outcome.is_output_a_message = true;
    }

    // If the program threw an exception, a look at its source may narrow down the kind of error.
    if let Some(Cause::Ended { exception, .. }) = outcome.cause.as_deref_mut()
        && let Some(reported_exception) = *exception
    {
        *exception = Some(program.refine_exception(reported_exception));
    }
}

/// Judges a finished run: by how it ended if that was a failure, and otherwise by its output.
fn judge_run(
    program: &Program,
    run: &FinishedRun,
    judged_case: &JudgedCase,
    limits: &Limits,
    rerun: &Rerun,
) -> Result<Outcome> {
    let failure = ending::find_failure(program, run, limits, judged_case.allowed_exit_code)?;
    let Some((verdict, mut cause)) = failure else {
        if let Some(outcome) = failure_by_leaving_early(program, run, judged_case, rerun) {
            return Ok(outcome);
        }
        return judge_output(program, run, judged_case, rerun);
    };
    // The run has failed already, so it does no harm if the teacher's checker breaks on its output.
    let judge_only_output = || judge_output(program, run, judged_case, rerun).ok();

    let mut outcome = Outcome::pass_with_measurements(run);
    let case = &judged_case.case;
    if verdict == Verdict::Re {
        if let Some(exact_cause) = more_exact_cause(program, run, case, &cause) {
            cause = exact_cause;
        } else if let Some(code) = forgivable_exit_code(run, case)
            && let Some(by_output) = judge_only_output()
        {
            if by_output.verdict == Verdict::Ac {
                cause = Cause::WrongExitCode(code);
            }
            note_what_exit_code_hides(by_output, &mut outcome);
        }
    }
    if verdict == Verdict::Tle
        && has_ended_just_too_late(run, judged_case, limits)
        && judge_only_output().is_some_and(|by_output| by_output.verdict == Verdict::Ac)
    {
        outcome.hint = Some(Hint::NearLimit);
    }

    outcome.fail(verdict, cause);
    Ok(outcome)
}

/// Fails a run that ended before the teacher's code did, since a check may never have been reached.
fn failure_by_leaving_early(
    program: &Program,
    run: &FinishedRun,
    judged_case: &JudgedCase,
    rerun: &Rerun,
) -> Option<Outcome> {
    let expected = &judged_case.case.expected;
    let expects_output = expected.size() > 0;
    // A teacher who expects or forgives an exit code allows the student's code to exit. But if
    // nothing is to be printed either, only the end of the run can show that the checks passed.
    let may_leave = match judged_case.allowed_exit_code {
        ExitCode::Any(_) => expects_output,
        ExitCode::Is(code) => code != 0 || expected.exit_code.is_some(),
    };
    if may_leave || !program.left_early(run) {
        return None;
    }

    let mut outcome = Outcome::pass_with_measurements(run);
    let is_right = |by_output: Outcome| by_output.verdict == Verdict::Ac;
    if expects_output && judge_output(program, run, judged_case, rerun).is_ok_and(is_right) {
        if program.left_at_end(run) {
            return None;
        }
        outcome.hint = Some(Hint::OnlyExitCode);
    }
    outcome.fail(Verdict::Re, Cause::LeftEarly);
    Some(outcome)
}

/// A cause that explains a runtime error better than `cause` does, if there is one.
fn more_exact_cause(
    program: &Program,
    run: &FinishedRun,
    case: &Case,
    cause: &Cause,
) -> Option<Cause> {
    // Perhaps the teacher's code calls a function that the student has not defined.
    if let Some(name) = ending::undefined_name(program, case, run) {
        return Some(Cause::Undefined(name));
    }
    let Ending::Exited(actual) = run.ending else {
        return None;
    };
    // Perhaps the case asks for a particular exit code, and the program gave another. But if the
    // program threw an exception, that is the better explanation, and `cause` already names it.
    let expected = case.expected.exit_code?;
    is_exit_without_exception(cause).then_some(Cause::OtherExitCode { actual, expected })
}

/// The run's exit code, if a setting could forgive it and the output could show that this is fair.
/// An empty output shows nothing, since a program that crashes at once also prints nothing.
fn forgivable_exit_code(run: &FinishedRun, case: &Case) -> Option<i32> {
    let Ending::Exited(code) = run.ending else {
        return None;
    };
    (case.expected.exit_code.is_none() && case.expected.size() > 0).then_some(code)
}

/// Notes whether a run that failed by its exit code has the answer, by itself or among prompts.
fn note_what_exit_code_hides(by_output: Outcome, outcome: &mut Outcome) {
    outcome.depends_on_joiner = by_output.depends_on_joiner;
    if by_output.verdict.has_right_content() {
        outcome.hint = Some(Hint::OnlyExitCode);
    } else if by_output.answer_inside.is_some() {
        outcome.answer_inside = by_output.answer_inside;
        outcome.earlier_numbers = by_output.earlier_numbers;
        outcome.fingerprint = by_output.fingerprint;
    }
}

fn is_exit_without_exception(cause: &Cause) -> bool {
    match cause {
        Cause::Ended { exception, .. } => exception.is_none(),
        _ => false,
    }
}

fn has_ended_just_too_late(run: &FinishedRun, judged_case: &JudgedCase, limits: &Limits) -> bool {
    let Ending::Exited(code) = run.ending else {
        return false;
    };
    judged_case.allowed_exit_code.allows(code)
        && run.usage.cpu <= limits.cpu.mul_f64(NEAR_LIMIT_FACTOR)
}

fn play_game(
    executable: &Executable,
    referee: &dyn Referee,
    case: &Case,
    limits: Limits,
) -> Result<(Outcome, FinishedRun)> {
    referee.prepare()?;
    let PlayedGame {
        mut run,
        ruling,
        run_failure_overrides_ruling,
    } = executable.run_with(limits, |runner, player| referee.play(case, runner, &player))?;
    executable.program.separate_harness_report(&mut run);

    let mut outcome = Outcome::pass_with_measurements(&run);
    // The fingerprint is a hash by which two failures are recognised as alike. It normally covers
    // the output. A game has no single output, so the referee's message is hashed instead.
    outcome.fingerprint = compare::fingerprint(ruling.message.as_bytes());
    apply_ruling(&ruling, &mut outcome);
    outcome.game = ruling.game;
    outcome.replay = ruling.replay;

    // The referee says whether a crash outweighs its ruling. Using too much time always does.
    let is_over_time = run.usage.cpu > limits.cpu;
    if (run_failure_overrides_ruling || is_over_time)
        && let Some((verdict, cause)) =
            ending::find_failure(&executable.program, &run, &limits, ExitCode::default())?
    {
        outcome.fail(verdict, cause);
    }

    // The replay has a picture of each round. If the game went well, only the last one is kept.
    if !outcome.has_failed() {
        let earlier_round_count = outcome.replay.len().saturating_sub(1);
        outcome.replay.drain(..earlier_round_count);
    }
    Ok((outcome, run))
}

/// `Executable::run_with` uses these facts to decide whether a busy machine may have spoilt a game,
/// which it then plays again.
impl RunResult for PlayedGame {
    fn finished(&self) -> &FinishedRun {
        &self.run
    }

    fn missed_a_deadline(&self) -> bool {
        self.ruling.verdict == Verdict::Tle
    }
}
