//! Finds reasons why the teacher should look at one program's mark before publishing it.
//!
//! Each reason is a sign that the mark may be unfair. A plainly wrong program gives no reason. An
//! outcome is what the program did on one case, and its hint says why a failure may be unfair, as
//! when only the exit code was wrong.

use super::named_files::find_files_for_streams;
use super::other_text::find_doubtful_text;
use super::own_wording::fails_by_own_wording;
use super::prompts::{PromptRemedy, find_loss_to_prompts, has_stray_numbers};
use super::typos::find_typo;
use crate::compare::Slip;
use crate::explain::Dependence;
use crate::grade::{Choice, Hint, OtherText, Outcome, ProgramStatus, Risk, Runs};
use crate::languages::{Notebook, Renaming, Silence};
use crate::problem::Expected;
use crate::program::{Fate, Program, Streams, Tampering};
use crate::sandbox::Confinement;
use crate::verdict::Verdict;

pub enum DoubtReason {
    /// The program prints the right answers with other text, such as `Enter a number:`. The value
    /// is the setting that would forgive that.
    Prompts(PromptRemedy),
    /// A verdict depends on whether a hyphen or a comma is mere punctuation, as in `a-2` or `3,9`.
    Joiner,
    /// The program uses these files in place of standard input and output.
    NamedFiles(Streams),
    /// The program passed because only a part of its output is compared, but it printed
    /// unexplained numbers beside the answer.
    StrayNumbers,
    /// Under `contains`, the mark depends on text beside the answer that looks like an answer too.
    OtherText(OtherText),
    /// Every failed case would pass but for this slip in the program's fixed text.
    Typo(Slip),
    /// Under `contains`, the program prints the right numbers with other words than the answer's.
    OwnWording,
    /// The program lost a case only because of its exit code.
    ExitCode,
    /// The program's exit code fails cases that its prompts would fail too.
    ExitCodeBesidePrompts,
    /// The program printed the right output a little after the time limit.
    NearLimit,
    /// The sandbox refused the program something.
    Confinement,
    /// The submission has several programs, and the wrong program may have been graded.
    ChosenFile(Risk),
    /// The program forgot this standard header, which the student's compiler may not have needed.
    MissingInclude(String),
    /// The program's result depends on unset memory or on the optimiser.
    UndefinedBehaviour(Dependence),
    /// The source reaches into the code that checks it, so its passes may be unearned.
    Tampering(Tampering),
    /// A case failed, and what we did with this line of the student's, such as `sum.py:4`, may be
    /// why.
    TrialCode { place: String, fate: Fate },
    /// A cell of this notebook is taken for faulty Python, and that may have cost more than it
    /// would in Jupyter.
    BrokenCell,
    /// The teacher's file of this name took the place of the student's, as a helper of unit tests.
    ContestedHelper(String),
    /// The report of a `test-command` has other text mixed into it.
    GarbledReport,
    /// A `test-command` missed a file, or found a second `main`.
    UnfitForCommand,
    /// We kept the student's definition at this place from the driver, which may have needed it.
    Renaming { place: String, renaming: Renaming },
}

/// Finds the reasons that show in a program's build and runs. `choice` says how this program was
/// chosen among the programs in the submission.
pub fn find_doubt_reasons(
    program: &Program,
    status: &ProgramStatus,
    choice: &Choice,
    confinement: &Confinement,
) -> Vec<DoubtReason> {
    let outcomes = status.outcomes();
    let mut reasons = Vec::new();
    if let ProgramStatus::Ran(runs) = status {
        reasons.extend(reasons_in_input_and_output(program, runs));
    }
    if has_hint(outcomes, Hint::NearLimit) {
        reasons.push(DoubtReason::NearLimit);
    }
    if has_hint(outcomes, Hint::Refused) || may_have_been_refused(program, status, confinement) {
        reasons.push(DoubtReason::Confinement);
    }
    if let Some(risk) = &choice.risk {
        reasons.push(DoubtReason::ChosenFile(risk.clone()));
    }
    let mut remarks = outcomes.iter().flat_map(|outcome| &outcome.loading_remarks);
    if let Some(remark) = remarks.find(|remark| remark.fate.is_our_guess()) {
        let place = program.describe_place(&remark.place);
        reasons.push(DoubtReason::TrialCode {
            place,
            fate: remark.fate,
        });
    }
    if let ProgramStatus::Ran(runs) = status
        && let Some(tampering) = find_tampering(program, runs)
    {
        reasons.push(DoubtReason::Tampering(tampering));
    }
    if let ProgramStatus::Ran(runs) = status {
        for renaming in runs.doubtful_renamings() {
            reasons.push(DoubtReason::Renaming {
                place: program.describe_line(&renaming.file, renaming.line),
                renaming: renaming.clone(),
            });
        }
    }
    reasons.extend(reasons_in_tests_and_notebooks(program, status));
    if let ProgramStatus::CompileError(compiler_message) = status {
        let message_parser = program.language.message_reader();
        if let Some(header) = message_parser.forgotten_header(compiler_message) {
            reasons.push(DoubtReason::MissingInclude(header));
        }
    }
    reasons
}

fn reasons_in_tests_and_notebooks(program: &Program, status: &ProgramStatus) -> Vec<DoubtReason> {
    let outcomes = status.outcomes();
    let mut reasons = Vec::new();
    if let Some(helper) = program
        .runner()
        .and_then(|runner| runner.contested_helper.clone())
    {
        reasons.push(DoubtReason::ContestedHelper(helper));
    }
    if has_hint(outcomes, Hint::GarbledReport) {
        reasons.push(DoubtReason::GarbledReport);
    }
    if has_hint(outcomes, Hint::UnfitForCommand) {
        reasons.push(DoubtReason::UnfitForCommand);
    }
    let is_refused_whole = matches!(status, ProgramStatus::CompileError(_))
        && program.submitted_main_name().ends_with(Notebook::EXTENSION);
    let failed_without_cell =
        outcomes.iter().any(Outcome::has_failed) && !program.broken_cells().is_empty();
    if is_refused_whole || failed_without_cell {
        reasons.push(DoubtReason::BrokenCell);
    }
    reasons
}

fn find_tampering(program: &Program, runs: &Runs) -> Option<Tampering> {
    program.driver.as_ref()?;
    let sign = program.find_tampering();
    sign.or_else(|| program.find_escape(worth_of_silence(runs)))
}

/// Whether the program passed a case that it could have passed by leaving early. The answer to such
/// a case is empty, or is the same for all cases, as `ok` is. A case that names its exit code is
/// meant to test how the program leaves.
fn worth_of_silence(runs: &Runs) -> Silence {
    if runs.suite.problem.has_unit_tests() {
        return Silence::Fails;
    }
    let answers: Vec<&Expected> = runs.suite.cases().map(|case| &case.expected).collect();
    let has_one_answer = answers.iter().all(|answer| *answer == answers[0]);
    for (answer, outcome) in answers.iter().zip(&runs.outcomes) {
        let needs_no_work = has_one_answer || answer.size() == 0;
        if outcome.verdict == Verdict::Ac && needs_no_work && answer.exit_code.is_none() {
            return Silence::MayPass;
        }
    }
    Silence::Fails
}

fn has_hint(outcomes: &[Outcome], hint: Hint) -> bool {
    outcomes.iter().any(|outcome| outcome.hint == Some(hint))
}

/// The reasons that lie in how a program reads, prints and ends.
fn reasons_in_input_and_output(program: &Program, runs: &Runs) -> Vec<DoubtReason> {
    let mut reasons = Vec::new();
    let loss_to_prompts = find_loss_to_prompts(runs);
    let depends_on_joiner = runs
        .outcomes
        .iter()
        .any(|outcome| outcome.depends_on_joiner);
    if depends_on_joiner {
        reasons.push(DoubtReason::Joiner);
    }
    // The remedy for a joiner is a pattern for `extract` too, and is the more exact advice.
    if let Some(loss) = &loss_to_prompts
        && !(depends_on_joiner && loss.remedy == PromptRemedy::Extract)
    {
        reasons.push(DoubtReason::Prompts(loss.remedy));
    }
    let passes = runs
        .outcomes
        .iter()
        .filter(|outcome| outcome.verdict == Verdict::Ac);
    if let Some(other_text) = find_doubtful_text(runs) {
        reasons.push(DoubtReason::OtherText(other_text));
    } else if has_stray_numbers(passes) {
        reasons.push(DoubtReason::StrayNumbers);
    }
    if let Some(slip) = find_typo(program, runs) {
        reasons.push(DoubtReason::Typo(slip.clone()));
    }
    if reasons.is_empty() && fails_by_own_wording(runs) {
        reasons.push(DoubtReason::OwnWording);
    }
    if let Some(streams) = find_files_for_streams(program, runs) {
        reasons.push(DoubtReason::NamedFiles(streams));
    }

    if has_hint(&runs.outcomes, Hint::OnlyExitCode) {
        reasons.push(DoubtReason::ExitCode);
    } else if loss_to_prompts.is_some_and(|loss| loss.has_wrong_exit_code) {
        reasons.push(DoubtReason::ExitCodeBesidePrompts);
    }
    reasons
}

/// Looks for signs that the sandbox refused something, where no run reported a refusal.
fn may_have_been_refused(
    program: &Program,
    status: &ProgramStatus,
    confinement: &Confinement,
) -> bool {
    match status {
        ProgramStatus::CompileError(compiler_message) => compiler_message
            .lines()
            .any(|line| line.ends_with(": Permission denied")),
        // If the sandbox denies access to `/tmp`, C's `tmpfile` fails without printing a message.
        ProgramStatus::Ran(runs) => {
            confinement.denies_access_to_tmp()
                && runs.outcomes.iter().any(Outcome::has_failed)
                && uses_temporary_files(program)
        }
        _ => false,
    }
}

fn uses_temporary_files(program: &Program) -> bool {
    program
        .student_sources()
        .any(|(_file, source)| contains(&source, b"tmpfile") || contains(&source, b"/tmp/"))
}

fn contains(source: &[u8], word: &[u8]) -> bool {
    memchr::memmem::find(source, word).is_some()
}
