//! An outcome records what one program did on one case: the verdict, the time and memory that the
//! program used, and the cause of any failure.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::compare::{
    self, Analysis, AnswerInside, Difference, NumberBeforeAnswer, Rejection, Shape, Slip, WrongSpot,
};
use crate::languages::Exception;
use crate::problem::{Case, CaseScore, GameSummary, NamedBytes, Picture};
use crate::program::LoadingRemark;
use crate::sandbox::{Ending, FinishedRun};
use crate::text;
use crate::verdict::Verdict;

const BYTES_PER_KIB: u64 = 1024;
const MAX_HEADLINE_LENGTH: usize = 200;
/// How much is kept of what a unit test says.
const MAX_TEST_MESSAGE_LINES: usize = 100;
const MAX_TEST_MESSAGE_BYTES: usize = 8000;
/// The running hash is rotated by this many bits before each file is mixed in. Without a rotation,
/// two files could swap their contents and leave the hash unchanged.
const HASH_ROTATION: u32 = 7;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub verdict: Verdict,
    pub cpu_ms: u64,
    pub memory_kib: u64,
    /// A hash of the output, by which two failures can be compared. It is 0 if the output was not
    /// hashed.
    pub fingerprint: u64,
    /// Whether the program read anything from stdin.
    pub read_input: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
    /// How a rejected output holds the right answer among other text, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer_inside: Option<Box<AnswerInside>>,
    /// Whether the verdict depends on how a hyphen or a comma is read, as in `a-2` or `3,9`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub depends_on_joiner: bool,
    /// The numbers that the program printed before its answer, where the output ends with that.
    /// They can show that the program printed several guesses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_numbers: Vec<NumberBeforeAnswer>,
    /// What the text beside the answer did to this outcome, under the comparison `contains`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_text: Option<OtherText>,
    /// Why the case failed, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Box<Cause>>,
    /// How the output, standard error or a written file differs from what was expected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysis: Option<Box<Analysis>>,
    /// An excerpt of stderr, if the case failed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// What a unit test said as it failed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test_message: String,
    /// The statements at the top level of the student's files that may be why the case failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub loading_remarks: Vec<LoadingRemark>,
    /// The start of stdout, if the case failed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// Whether `output` may say why the case failed, as a driver's message does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_output_a_message: bool,
    /// The score that a checker or a referee gave, or that the output's right lines earn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<CaseScore>,
    /// How the game went, if the case is a game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<GameSummary>,
    /// Pictures of a game: every round if the case failed, and otherwise only the last round.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replay: Vec<Picture>,
}

/// A sign that a failure is not what it seems.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hint {
    /// The output is right, apart from its spacing, and only the exit code fails the case.
    OnlyExitCode,
    /// The output is right, and the program took at most 1.5 times the time limit.
    NearLimit,
    /// The program's stderr says that an operation was not permitted, probably by the sandbox.
    Refused,
    /// This machine lacks a library that courses usually provide.
    MissingLibrary,
    /// The report of a `test-command` has other text mixed into it.
    GarbledReport,
    /// A `test-command` missed a file, or found a second `main`.
    UnfitForCommand,
}

/// A *rival* is another case's answer, which an output holds beside its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OtherText {
    /// A rival, or the answer itself, may be no more than a prompt or a copy of the input.
    Excused,
    /// The output holds the answer, and fails for a rival.
    Rival,
    /// The answer is only a part of a rival, so the output is plainly wrong.
    RivalInstead,
    /// The output lacks some lines, and other text or its spacing may have changed how many count as right.
    AffectsCredit,
}

/// Why a case failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cause {
    /// The output differs from the expected output.
    Differs(Difference),
    /// The file of this name differs from the expected file.
    FileDiffers(String, Difference),
    /// What the program printed on standard error differs from what the case expects there.
    StderrDiffers(Difference),
    /// The program did not write the file of this name.
    NotWritten(String),
    /// The teacher's code needs a function or class of this name, and the student defined none.
    Undefined(String),
    /// The student's code ended the program before the teacher's code had finished.
    LeftEarly,
    /// An assertion of a unit test failed. This is the first line of its message.
    FailedCheck(String),
    /// An exception that is no failed assertion ended a unit test.
    Raised(Option<Exception>),
    /// An exception ended the loading of the unit tests, before any of them ran.
    StoppedLoading(Option<Exception>),
    /// A unit test gave only a part of its points.
    PartlyRight,
    /// A unit test was skipped as it ran.
    Skipped,
    /// A unit test has a time limit of its own, which ran out.
    OverTestsOwnTime,
    /// A unit test does not compile with the student's code, because of this name if that is known.
    Unfit(Option<String>),
    /// The framework did not come to this unit test, or its report lacks it.
    NotInReport,
    /// The case expects a particular exit code, and the program ended with another.
    OtherExitCode { actual: i32, expected: u8 },
    /// The teacher's checker program, or the referee of a game, rejected the output.
    #[serde(rename = "Ruled")]
    RejectedByCheckerOrReferee {
        message: String,
        /// If `message` is for the teacher alone, this is what the student is told instead.
        for_student: Option<String>,
    },
    /// The program used more CPU time than this limit.
    OverTime(Duration),
    /// The program slept or waited for longer than this limit.
    Slept(Duration),
    /// The program used more memory than this limit.
    OverMemory { bytes: u64 },
    /// The program printed more than this limit. `ending` says on which stream.
    OverOutput { ending: Ending, bytes: u64 },
    /// The program crashed, or was stopped by one of the other limits.
    Ended {
        ending: Ending,
        exception: Option<Exception>,
    },
    /// The output is right, and the only fault is that the program ended with this exit code.
    WrongExitCode(i32),
    /// The machine, the problem or the grader failed, with this message.
    Fault(String),
}

impl Cause {
    pub(super) fn failed_check(message: &str) -> Self {
        let first_line = message.trim().lines().next().unwrap_or_default();
        Self::FailedCheck(text::one_line(first_line, MAX_HEADLINE_LENGTH))
    }
}

impl Outcome {
    /// An outcome with the run's measurements. It is a pass until `fail` is called.
    pub(super) fn pass_with_measurements(run: &FinishedRun) -> Self {
        Self {
            verdict: Verdict::Ac,
            cpu_ms: run.usage.cpu.as_millis() as u64,
            memory_kib: run.usage.memory / BYTES_PER_KIB,
            read_input: run.has_read_input,
            ..Self::default()
        }
    }

    pub fn skipped() -> Self {
        Self {
            verdict: Verdict::Skip,
            ..Self::default()
        }
    }

    pub fn fail(&mut self, verdict: Verdict, cause: Cause) {
        self.verdict = verdict;
        self.cause = Some(Box::new(cause));
        self.analysis = None;
        self.score = None;
    }

    /// Fails the case for a text that a comparison rejected. `cause` says which text that is.
    pub(super) fn reject(&mut self, rejection: Rejection, cause: impl FnOnce(Difference) -> Cause) {
        self.fail(rejection.verdict, cause(rejection.difference));
        self.analysis = Some(Box::new(rejection.analysis));
    }

    pub fn shape(&self) -> Option<Shape> {
        Some(self.analysis.as_ref()?.shape)
    }

    /// Where standard output goes wrong, if that is known.
    pub fn wrong_spot(&self) -> Option<WrongSpot> {
        self.analysis.as_ref()?.wrong_spot
    }

    /// The typo that is all that is wrong with the output, if there is one.
    pub fn slip(&self) -> Option<&Slip> {
        self.analysis.as_ref()?.slip.as_ref()
    }

    pub(super) fn set_test_message(&mut self, message: &str) {
        self.test_message = text::excerpt(message, MAX_TEST_MESSAGE_LINES, MAX_TEST_MESSAGE_BYTES);
    }

    pub fn has_failed(&self) -> bool {
        !matches!(self.verdict, Verdict::Ac | Verdict::Skip)
    }

    /// Whether the program crashed, as far as that can be told. Under `exit-code = "any"`, a crash
    /// is a wrong answer that prints nothing but an error.
    pub fn seems_to_crash(&self) -> bool {
        let prints_only_errors = self.output.is_empty() && !self.stderr.is_empty();
        self.verdict == Verdict::Re || (self.verdict == Verdict::Wa && prints_only_errors)
    }

    /// The verdict, and the kind of crash if there was a crash. Two outcomes that fail in the same
    /// way give equal values, whatever the program printed.
    pub fn failure_kind(&self) -> (Verdict, Option<(Ending, Option<Exception>)>) {
        (self.verdict, self.crash())
    }

    /// How the program ended and what it threw, if it crashed.
    fn crash(&self) -> Option<(Ending, Option<Exception>)> {
        match self.cause.as_deref()? {
            Cause::Ended { ending, exception } => Some((*ending, *exception)),
            Cause::Raised(exception) | Cause::StoppedLoading(exception) => {
                Some((Ending::SUCCESS, *exception))
            }
            _ => None,
        }
    }

    /// Where the output, standard error or a written file differs from what was expected.
    pub fn difference(&self) -> Option<&Difference> {
        match self.cause.as_deref()? {
            Cause::Differs(difference)
            | Cause::FileDiffers(_, difference)
            | Cause::StderrDiffers(difference) => Some(difference),
            _ => None,
        }
    }
}

/// Hashes a run's stdout together with the error and the written files that the case expects.
pub fn fingerprint(case: &Case, stdout: &[u8], stderr: &[u8], written_files: &[NamedBytes]) -> u64 {
    let mut hash = compare::fingerprint(stdout);
    if case.expected.stderr.is_some() {
        hash = hash.rotate_left(HASH_ROTATION) ^ compare::fingerprint(stderr);
    }
    for file in written_files {
        let is_expected = case
            .expected
            .files
            .iter()
            .any(|expected| expected.name == file.name);
        if is_expected {
            hash = hash.rotate_left(HASH_ROTATION) ^ compare::fingerprint(&file.bytes);
        }
    }
    hash
}
