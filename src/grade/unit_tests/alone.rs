//! Runs one unit test in a process of its own.
//!
//! The language's *runner* starts the framework. It reads a secret and a request from its standard
//! input, and writes its reply to a file, together with that secret. So nothing that a student's code
//! prints or writes counts, and a test passes only if the runner lives to say so.

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::cache::Key;
use crate::execute::Executable;
use crate::grade::ending;
use crate::grade::outcome::{Cause, Outcome};
use crate::problem::{Case, CaseScore, ExitCode, Invocation, LoneTest};
use crate::program::Program;
use crate::sandbox::{FinishedRun, Limits, WantedFiles};
use crate::verdict::Verdict;

pub(super) const REPLY_FILE: &str = "fleetgrade-reply.json";

#[derive(Deserialize)]
struct Reply<T> {
    secret: String,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct TestResult {
    status: Status,
    /// The first line of the error's message.
    #[serde(default)]
    headline: String,
    /// The whole message, with the lines that led to it.
    #[serde(default)]
    details: String,
    /// The name that is missing or unfit.
    #[serde(default)]
    name: String,
    /// The share of its points that the test gave.
    share: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Passed,
    /// An assertion failed.
    Failed,
    /// Any other exception ended the test.
    Crashed,
    /// An exception ended the loading of the file of tests.
    Unloaded,
    /// The test has a time limit of its own, which ran out.
    TimedOut,
    Skipped,
    /// The framework did not come to the test.
    Absent,
    /// The test does not compile, for lack of a name.
    Missing,
    /// The test does not compile, since the student's code has a name in another form.
    Unfit,
}

/// A request for the runner, with the secret that its reply must have.
pub struct Request {
    secret: String,
    pub input: Invocation,
}

impl Request {
    pub fn new(text: &str) -> Self {
        let secret = String::from(Key::unique());
        let input = Invocation::from(format!("{secret}\n{text}").into_bytes());
        Self { secret, input }
    }

    pub fn wanted_files() -> WantedFiles {
        WantedFiles::Named(vec![REPLY_FILE.to_owned()])
    }

    /// Returns `None` if the run ended without a reply.
    pub(super) fn reply_in<T: DeserializeOwned>(&self, run: &FinishedRun) -> Option<T> {
        let (_, bytes) = run.files.first()?;
        let reply: Reply<T> = serde_json::from_slice(bytes).ok()?;
        (reply.secret == self.secret).then_some(reply.content)
    }

    fn run(&self, executable: &Executable, limits: Limits) -> Result<FinishedRun> {
        let has_timed_out = |run: &FinishedRun| {
            self.reply_in::<TestResult>(run)
                .is_some_and(|reply| reply.status == Status::TimedOut)
        };
        executable.run_with_deadline(&self.input, limits, Self::wanted_files(), has_timed_out)
    }

    /// Judges the run in which this request for a test was answered. `limits` are the test's own.
    pub fn judge(
        &self,
        run: &FinishedRun,
        program: &Program,
        test: &LoneTest,
        case: &Case,
        limits: Limits,
    ) -> Result<Outcome> {
        let mut outcome = Outcome::pass_with_measurements(run);
        let wider_limits = limits_with_start_up(test, limits);
        let failure = ending::find_failure(program, run, &wider_limits, ExitCode::default())?;
        match (failure, self.reply_in::<TestResult>(run)) {
            (Some((verdict, Cause::OverTime(_))), _) => {
                outcome.fail(verdict, Cause::OverTime(limits.cpu));
            }
            (Some((verdict, cause)), _) => outcome.fail(verdict, cause),
            (None, None) => outcome.fail(Verdict::Re, Cause::LeftEarly),
            (None, Some(result)) => {
                if let Some((verdict, cause)) = failure_in(&result, program, case, run, &limits) {
                    outcome.fail(verdict, cause);
                    outcome.set_test_message(&result.details);
                }
                apply_share(result.share, &mut outcome);
            }
        }
        Ok(outcome.into_outcome_of_test())
    }
}

/// Starts the runner with a request. The reply is `None` if the run ended without one.
pub fn ask_runner<T: DeserializeOwned>(
    executable: &Executable,
    text: &str,
    limits: Limits,
) -> Result<(Option<T>, FinishedRun)> {
    let request = Request::new(text);
    let run = request.run(executable, limits)?;
    Ok((request.reply_in(&run), run))
}

pub fn run(
    executable: &Executable,
    test: &LoneTest,
    case: &Case,
    limits: Limits,
) -> Result<(Outcome, FinishedRun)> {
    let public_executable = test
        .is_public
        .then(|| executable.without_hidden_tests())
        .flatten();
    let tested = public_executable.as_ref().unwrap_or(executable);

    let request = Request::new(&test.selector);
    let run = request.run(tested, limits_with_start_up(test, limits))?;
    let outcome = request.judge(&run, &executable.program, test, case, limits)?;
    Ok((outcome, run))
}

pub fn limits_with_start_up(test: &LoneTest, limits: Limits) -> Limits {
    Limits {
        cpu: limits.cpu + test.start_up_time,
        idle: limits.idle + test.start_up_time,
        ..limits
    }
}

fn failure_in(
    result: &TestResult,
    program: &Program,
    case: &Case,
    run: &FinishedRun,
    limits: &Limits,
) -> Option<(Verdict, Cause)> {
    Some(match result.status {
        Status::Passed => return None,
        Status::Failed => (Verdict::Wa, Cause::failed_check(&result.headline)),
        Status::Skipped => (Verdict::Wa, Cause::Skipped),
        Status::Absent => (Verdict::Re, Cause::NotInReport),
        Status::TimedOut => (Verdict::Tle, Cause::OverTestsOwnTime),
        Status::Missing | Status::Unfit => (Verdict::Re, cause_of_misfit(result, program)),
        Status::Crashed | Status::Unloaded => match ending::crash(program, run, limits) {
            (verdict, Cause::Ended { exception, .. }) => {
                let cause = match ending::undefined_name(program, case, run) {
                    Some(name) => Cause::Undefined(name),
                    None if result.status == Status::Unloaded => Cause::StoppedLoading(exception),
                    None => Cause::Raised(exception),
                };
                (verdict, cause)
            }
            out_of_memory => out_of_memory,
        },
    })
}

/// A name is told to the student even for a hidden test, so it must be one that gives nothing away.
fn cause_of_misfit(result: &TestResult, program: &Program) -> Cause {
    let name = &result.name;
    let is_in_tests = program
        .driver
        .as_ref()
        .is_some_and(|driver| driver.mentions.contains(name));
    if result.status == Status::Missing && is_in_tests {
        return Cause::Undefined(name.clone());
    }
    let is_in_students_code = program
        .student_sources()
        .any(|(_, source)| memchr::memmem::find(&source, name.as_bytes()).is_some());
    Cause::Unfit((is_in_tests && is_in_students_code).then(|| name.clone()))
}

/// As on Gradescope, the score that a test sets counts even if the test then fails.
fn apply_share(share: Option<f64>, outcome: &mut Outcome) {
    let Some(share) = share else { return };
    if share < 1.0 && !outcome.has_failed() {
        outcome.fail(Verdict::Wa, Cause::PartlyRight);
    }
    if outcome.has_failed() {
        outcome.score = Some(CaseScore::Share(share.clamp(0.0, 1.0)));
    }
}
