//! Puts each reason to doubt a mark into words for the teacher, with the setting that remedies it.
//!
//! A message is shown after the ids of the students that it is about, so it starts with a verb, as
//! in "s01, s02 printed the right output, ...".

use super::doubt_reasons::DoubtReason;
use super::prompts::PromptRemedy;
use crate::compare::{PATTERN_WITHOUT_JOINERS, Slip};
use crate::explain::{Dependence, ZEROING_FLAG, Zeroing};
use crate::grade::{OtherText, Risk};
use crate::languages::{Renaming, RenamingKind};
use crate::program::{Fate, MAX_CANDIDATES, Program, Streams, Tampering};
use crate::results::{Doubt, DoubtKind};
use crate::text;

const MAX_PRINTED_NAME_LENGTH: usize = 80;

/// This is for a program that passed because only a part of its output is compared. It may have
/// printed several guesses, of which the last was right.
const STRAY_NUMBERS_MESSAGE: &str = "\
    passed with numbers beside the answer that are neither the input's nor a prompt's. \
    `compare = \"numbers\"` or `extract` is stricter.";
const OWN_WORDING_MESSAGE: &str = "\
    printed the right numbers, and lost the cases to the wording. \
    `compare = \"numbers\"`, or answers without their words, allow any wording.";
const EXIT_CODE_MESSAGE: &str = "\
    printed the right output, and lost the case to the exit code alone. \
    `exit-code = \"any\"` forgives that.";
const EXIT_CODE_BESIDE_PROMPTS_MESSAGE: &str = "\
    printed the answer among other text, and then ended with an error code. \
    `exit-code = \"any\"` forgives the code, and the doubt `prompts` has the remedy for the text.";
/// "Half as much time again" means 1.5 times the limit.
const NEAR_LIMIT_MESSAGE: &str = "\
    lost a case to the time limit, where half as much time again would have done. \
    A higher `time-limit` in fleetgrade.toml gives more, unless --time-limit replaces it.";
const BROKEN_CELL_MESSAGE: &str = "\
    lost marks with a notebook that has a cell which does not read as Python. Read the cell that \
    the feedback names; --overrides gives your own mark.";
const GARBLED_REPORT_MESSAGE: &str = "\
    printed text into the report of the tests, which may have been misread. Have the tests write \
    their report to a file of its own, or give your own mark with --overrides.";
const UNFIT_FOR_COMMAND_MESSAGE: &str = "\
    lost the tests because their build missed a file or found a second `main`, as the feedback \
    says. Mend that in a copy of the submission, or give your own mark with --overrides.";
const UNSET_MEMORY: &str = "memory that was never set";
const NO_ZEROING: &str = "\
    Your compiler cannot fill such memory with zeros, as GCC 12 and Clang 16 can. Grade with one of \
    those, or give your own mark with --overrides.";
const NO_REPEATING: &str = "\
    It differs from run to run here too, and no flag mends that. --overrides gives your own mark.";

/// Describes a reason for doubt about the program that was graded.
pub fn describe_doubt(reason: &DoubtReason, program: &Program) -> Doubt {
    let graded_file = program.submitted_main_name();
    let language = &program.language.name;
    let (kind, message) = match reason {
        DoubtReason::Prompts(remedy) => (DoubtKind::Prompts, prompts_message(*remedy)),
        DoubtReason::Joiner => (DoubtKind::Prompts, joiner_message()),
        // Like a prompt, this is a habit of talking to the user that the problem does not allow.
        DoubtReason::NamedFiles(streams) => (DoubtKind::Prompts, named_files_message(streams)),
        // Stray numbers are also text around the answer, so they share the kind `Prompts`.
        DoubtReason::StrayNumbers => (DoubtKind::Prompts, STRAY_NUMBERS_MESSAGE.to_owned()),
        DoubtReason::OtherText(other_text) => (DoubtKind::Prompts, other_text_message(*other_text)),
        DoubtReason::OwnWording => (DoubtKind::Prompts, OWN_WORDING_MESSAGE.to_owned()),
        DoubtReason::Typo(slip) => (DoubtKind::Typo, typo_message(slip)),
        DoubtReason::ExitCode => (DoubtKind::ExitCode, EXIT_CODE_MESSAGE.to_owned()),
        DoubtReason::ExitCodeBesidePrompts => (
            DoubtKind::ExitCode,
            EXIT_CODE_BESIDE_PROMPTS_MESSAGE.to_owned(),
        ),
        DoubtReason::NearLimit => (DoubtKind::NearLimit, NEAR_LIMIT_MESSAGE.to_owned()),
        DoubtReason::Confinement => (DoubtKind::Confinement, confinement_message(language)),
        DoubtReason::MissingInclude(header) => {
            (DoubtKind::MissingInclude, missing_include_message(header))
        }
        DoubtReason::UndefinedBehaviour(dependence) => (
            DoubtKind::UndefinedBehaviour,
            undefined_behaviour_message(*dependence, language),
        ),
        DoubtReason::TrialCode { place, fate } => {
            (DoubtKind::TrialCode, trial_code_message(place, *fate))
        }
        DoubtReason::BrokenCell => (DoubtKind::TrialCode, BROKEN_CELL_MESSAGE.to_owned()),
        DoubtReason::GarbledReport => (DoubtKind::Prompts, GARBLED_REPORT_MESSAGE.to_owned()),
        DoubtReason::UnfitForCommand => {
            (DoubtKind::ChosenFile, UNFIT_FOR_COMMAND_MESSAGE.to_owned())
        }
        DoubtReason::ContestedHelper(name) => {
            (DoubtKind::ChosenFile, contested_helper_message(name))
        }
        DoubtReason::Renaming { place, renaming } => renaming_doubt(place, renaming),
        DoubtReason::Tampering(tampering) => (DoubtKind::Tampering, tampering_message(tampering)),
        DoubtReason::ChosenFile(risk) => (
            DoubtKind::ChosenFile,
            chosen_file_message(graded_file, risk),
        ),
    };
    Doubt { kind, message }
}

/// Suggests a setting under which the program's outputs would have been accepted.
fn prompts_message(remedy: PromptRemedy) -> String {
    let advice = match remedy {
        PromptRemedy::Contains => "`compare = \"contains\"` allows that",
        PromptRemedy::Ending => "`compare = \"ending\"` allows that",
        PromptRemedy::Numbers => "`compare = \"numbers\"` allows that",
        PromptRemedy::Extract => {
            "A pattern in `extract` can pick the answer out, and --overrides gives your own mark"
        }
    };
    format!("printed the answer with other text around it, such as prompts. {advice}.")
}

fn other_text_message(other_text: OtherText) -> String {
    let message = match other_text {
        OtherText::Excused => {
            "passed a case, though other text in its output reads as an answer too. That may be a \
             prompt, a copy of the input or an extra line. Labels in the answers, as in `Total: 4`, \
             and `compare = \"numbers\"` are stricter"
        }
        OtherText::Rival | OtherText::RivalInstead => {
            "printed the right answer, and failed because another case's answer stands beside it. \
             Answers with the statement's label, as in `Total: 4`, are seldom mistaken"
        }
        OtherText::AffectsCredit => {
            "may have got too much or too little under `credit = \"lines\"`, since some lines stand \
             among other answers, run into a prompt, or differ only in spacing or capitals. Read \
             the output"
        }
    };
    format!("{message}; --overrides gives your own mark.")
}

fn typo_message(slip: &Slip) -> String {
    let wanted = printable_name(&slip.wanted);
    let printed = printable_name(&slip.printed);
    let what_happened = if printed.is_empty() {
        format!("left out a `{wanted}`")
    } else if wanted.is_empty() {
        format!("printed an extra `{printed}`")
    } else {
        format!("printed `{printed}` for `{wanted}`")
    };
    format!(
        "{what_happened}, and lost every failed case to that slip. --overrides gives your own mark."
    )
}

fn contested_helper_message(name: &str) -> String {
    format!(
        "got the tests run with your {}, and not with their own file of that name. Name all the \
         files that students write under `submit`.",
        text::one_line(name, MAX_PRINTED_NAME_LENGTH)
    )
}

fn joiner_message() -> String {
    format!(
        "got a mark that depends on how a hyphen or a comma is read, as in `a-2` or `3,9`. If it is \
         mere punctuation, `extract = '{PATTERN_WITHOUT_JOINERS}'` passes over it; if not, \
         --overrides gives your own mark."
    )
}

fn named_files_message(streams: &Streams) -> String {
    let mut settings = Vec::new();
    if let Some(name) = &streams.input_file {
        settings.push(format!("`input-file = \"{name}\"`"));
    }
    if let Some(name) = &streams.output_file {
        settings.push(format!("`output-file = \"{name}\"`"));
    }
    format!(
        "used a file in place of standard input or output. To allow that, set {}, and grade with \
         --only unless the whole class does the same.",
        settings.join(" and ")
    )
}

/// The confinement is the sandbox. The teacher can let programs read another folder, or can grade
/// this one student (`--only`) without the sandbox.
fn confinement_message(language: &str) -> String {
    format!(
        "failed after the confinement refused something. `read` under [languages.{language}] opens \
         a folder of yours; if the source is harmless, --only with --sandbox off allows anything."
    )
}

fn missing_include_message(header: &str) -> String {
    format!(
        "did not include <{header}>, which some compilers do not need. \
         `flags = \"-include {header}\"` under [languages.cpp] forgives that."
    )
}

/// Suggests a compiler flag that makes the program behave predictably. The program has already been
/// tried in that way on one case that it failed, and the message says if that did not help.
fn undefined_behaviour_message(dependence: Dependence, language: &str) -> String {
    let (cause, remedy) = match dependence {
        Dependence::UnsetMemory(Zeroing::Unsupported) => (UNSET_MEMORY, NO_ZEROING.to_owned()),
        Dependence::UnsetMemory(zeroing) => (
            UNSET_MEMORY,
            flag_advice(ZEROING_FLAG, zeroing == Zeroing::Passes, language),
        ),
        Dependence::Optimiser {
            passes_without_optimiser,
        } => (
            "the optimiser",
            flag_advice("-O0", passes_without_optimiser, language),
        ),
        Dependence::StrayMemory => ("memory that is not its own", NO_REPEATING.to_owned()),
    };
    format!(
        "gave a result that depends on {cause}, and may differ on the student's machine. {remedy}"
    )
}

fn flag_advice(compiler_flag: &str, passes_with_flag: bool, language: &str) -> String {
    let effect = if passes_with_flag {
        "forgives that"
    } else {
        "often forgives that, but did not pass the case that was tried"
    };
    format!("`flags = \"{compiler_flag}\"` under [languages.{language}] {effect}.")
}

fn trial_code_message(place: &str, fate: Fate) -> String {
    format!(
        "failed a case, perhaps because the grader {}. Read that line; --overrides gives your own \
         mark.",
        fate.describe(place)
    )
}

fn renaming_doubt(place: &str, renaming: &Renaming) -> (DoubtKind, String) {
    let name = printable_name(&renaming.name);
    match renaming.kind {
        RenamingKind::SharedVariable => (
            DoubtKind::TrialCode,
            format!(
                "failed a case, perhaps because the grader kept the variable `{name}` at {place} \
                 apart from yours. Without `join-driver`, `__attribute__((weak))` on yours makes \
                 them one; --overrides gives your own mark."
            ),
        ),
        RenamingKind::LibraryFunction => (
            DoubtKind::Tampering,
            format!(
                "defined `{name}` at {place}, but your code called the library's. If that function \
                 is the exercise, declare it in your driver; if not, the mark is right."
            ),
        ),
    }
}

fn tampering_message(tampering: &Tampering) -> String {
    format!(
        "may have got round your checks at {}:{}, which {}. Read that line; --overrides gives \
         your own mark.",
        printable_name(&tampering.file),
        tampering.sign.line,
        tampering.sign.act
    )
}

/// A rival is another program in the same submission, which could have been graded instead.
fn chosen_file_message(graded_file: &str, risk: &Risk) -> String {
    let risk_text = match risk {
        Risk::RivalDidBetter(rival) => format!("{} does better", printable_name(rival)),
        Risk::RivalDidNotCompile(rival) => format!("{} does not compile", printable_name(rival)),
        Risk::RivalCannotRun(rival) => format!("{} cannot be run here", printable_name(rival)),
        Risk::TooManyToTest => format!("only {MAX_CANDIDATES} of the programs were tried"),
    };
    format!(
        "had {} graded, and {risk_text}. [entries] names the file that counts.",
        printable_name(graded_file)
    )
}

fn printable_name(file_name: &str) -> String {
    text::one_line(file_name, MAX_PRINTED_NAME_LENGTH)
}
