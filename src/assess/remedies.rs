//! Puts each reason to doubt a mark into words for the teacher, with the setting that remedies it.
//!
//! A message is shown after the ids of the students that it is about, so it starts with a verb, as
//! in "s01, s02 printed the right output, ...".

use super::doubt_reasons::DoubtReason;
use crate::compare::AcceptingComparisons;
use crate::explain::{Dependence, ZEROING_FLAG, Zeroing};
use crate::grade::Risk;
use crate::program::{Fate, MAX_CANDIDATES, Tampering};
use crate::results::{Doubt, DoubtKind};
use crate::text;

const MAX_PRINTED_NAME_LENGTH: usize = 80;

/// This is for a program that passed because only the end of its output is compared. It may have
/// printed several guesses, of which the last was right.
const STRAY_NUMBERS_MESSAGE: &str = "\
    passed with numbers before the answer that are neither the input's nor a prompt's. \
    `compare = \"numbers\"` or `extract` is stricter.";
const EXIT_CODE_MESSAGE: &str = "\
    printed the right output, and lost the case to the exit code alone. \
    `exit-code = \"any\"` forgives that.";
/// "Half as much time again" means 1.5 times the limit.
const NEAR_LIMIT_MESSAGE: &str = "\
    lost a case to the time limit, where half as much time again would have done. \
    --time-limit gives more.";
/// The confinement is the sandbox. The teacher can let programs read another folder, or can grade
/// this one student (`--only`) without the sandbox.
const CONFINEMENT_MESSAGE: &str = "\
    failed after the confinement refused something. `read` under [languages] opens a folder of \
    yours; if the source is harmless, --only with --sandbox off allows anything.";
const UNSET_MEMORY: &str = "memory that was never set";
const NO_ZEROING: &str = "\
    Your compiler cannot fill such memory with zeros, as GCC 12 and Clang 16 can. Grade with one of \
    those, or give your own mark with --overrides.";

/// Describes a reason for doubt. `graded_file` is the main file of the program that was graded.
pub fn describe_doubt(reason: &DoubtReason, graded_file: &str) -> Doubt {
    let (kind, message) = match reason {
        DoubtReason::Prompts(comparisons) => (DoubtKind::Prompts, prompts_message(*comparisons)),
        // Stray numbers are also text around the answer, so they share the kind `Prompts`.
        DoubtReason::StrayNumbers => (DoubtKind::Prompts, STRAY_NUMBERS_MESSAGE.to_owned()),
        DoubtReason::ExitCode => (DoubtKind::ExitCode, EXIT_CODE_MESSAGE.to_owned()),
        DoubtReason::NearLimit => (DoubtKind::NearLimit, NEAR_LIMIT_MESSAGE.to_owned()),
        DoubtReason::Confinement => (DoubtKind::Confinement, CONFINEMENT_MESSAGE.to_owned()),
        DoubtReason::MissingInclude(header) => {
            (DoubtKind::MissingInclude, missing_include_message(header))
        }
        DoubtReason::UndefinedBehaviour(dependence) => (
            DoubtKind::UndefinedBehaviour,
            undefined_behaviour_message(*dependence),
        ),
        DoubtReason::TrialCode { place, fate } => {
            (DoubtKind::TrialCode, trial_code_message(place, *fate))
        }
        DoubtReason::Tampering(tampering) => (DoubtKind::Tampering, tampering_message(tampering)),
        DoubtReason::ChosenFile(risk) => (
            DoubtKind::ChosenFile,
            chosen_file_message(graded_file, risk),
        ),
    };
    Doubt { kind, message }
}

/// Suggests a setting under which the program's outputs would have been accepted. The comparison
/// `ending` looks only at the end of an output, and `numbers` looks only at its numbers.
fn prompts_message(accepting_comparisons: AcceptingComparisons) -> String {
    let setting = if accepting_comparisons.ending {
        "`compare = \"ending\"`"
    } else if accepting_comparisons.numbers {
        "`compare = \"numbers\"`"
    } else {
        "A pattern in `extract`"
    };
    format!("printed the answer with other text around it, such as prompts. {setting} allows that.")
}

fn missing_include_message(header: &str) -> String {
    format!(
        "did not include <{header}>, which some compilers do not need. \
         `flags = \"-include {header}\"` under [languages.cpp] forgives that."
    )
}

/// Suggests a compiler flag that makes the program behave predictably. The program has already been
/// tried in that way on one case that it failed, and the message says if that did not help.
fn undefined_behaviour_message(dependence: Dependence) -> String {
    let (cause, remedy) = match dependence {
        Dependence::UnsetMemory(Zeroing::Unsupported) => (UNSET_MEMORY, NO_ZEROING.to_owned()),
        Dependence::UnsetMemory(zeroing) => (
            UNSET_MEMORY,
            flag_advice(ZEROING_FLAG, zeroing == Zeroing::Passes),
        ),
        Dependence::Optimiser {
            passes_without_optimiser,
        } => (
            "the optimiser",
            flag_advice("-O0", passes_without_optimiser),
        ),
    };
    format!(
        "gave a result that depends on {cause}, and may differ on the student's machine. {remedy}"
    )
}

fn flag_advice(compiler_flag: &str, passes_with_flag: bool) -> String {
    let effect = if passes_with_flag {
        "forgives that"
    } else {
        "often forgives that, but did not pass the case that was tried"
    };
    format!("`flags = \"{compiler_flag}\"` under [languages] {effect}.")
}

fn trial_code_message(place: &str, fate: Fate) -> String {
    format!(
        "failed a case, perhaps because the grader {}. Read that line; --overrides gives your own \
         mark.",
        fate.describe(place)
    )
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
