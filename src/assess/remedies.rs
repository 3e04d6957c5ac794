//! The doubts of one run in words, each with its remedy.

use super::doubt_reasons::{DoubtReason, Lack};
use crate::compare::Fitting;
use crate::explain::Dependence;
use crate::grade::Risk;
use crate::languages::Missing;
use crate::program::MOST_CANDIDATES;
use crate::results::{Doubt, DoubtKind};
use crate::text;

pub fn doubt_of(doubt_reason: &DoubtReason, entry: &str) -> Doubt {
    let (kind, message) = match doubt_reason {
        DoubtReason::Prompts(fitting) => {
            let setting = match fitting {
                Fitting { ending: true, .. } => "`compare = \"ending\"`",
                Fitting { numbers: true, .. } => "`compare = \"numbers\"`",
                _ => "A pattern in `extract`",
            };
            (DoubtKind::Prompts, format!("printed the answer with other text around it, such as prompts. {setting} allows that."))
        }
        DoubtReason::StrayNumbers => (
            DoubtKind::Prompts,
            "passed with numbers before the answer that are neither the input's nor a prompt's. `compare = \"numbers\"` \
             or `extract` is stricter."
                .to_owned(),
        ),
        DoubtReason::ExitCode => (
            DoubtKind::ExitCode,
            "printed the right output, and lost the case to the exit code alone. `exit-code = \"any\"` forgives that."
                .to_owned(),
        ),
        DoubtReason::NearLimit => (
            DoubtKind::NearLimit,
            "lost a case to the time limit, where half as much time again would have done. --time-limit gives more."
                .to_owned(),
        ),
        DoubtReason::Confinement => (
            DoubtKind::Confinement,
            "failed after the confinement refused something. `read` under [languages] opens a folder of yours; \
             if the source is harmless, --only with --sandbox off allows anything."
                .to_owned(),
        ),
        DoubtReason::MissingInclude(header) => (
            DoubtKind::MissingInclude,
            format!(
                "did not include <{header}>, which some compilers do not need. `flags = \"-include {header}\"` under \
                 [languages.cpp] forgives that."
            ),
        ),
        DoubtReason::UndefinedBehaviour(dependence) => (DoubtKind::UndefinedBehaviour, dependence_text(*dependence)),
        DoubtReason::ChosenFile(risk) => {
            let shown = |name: &str| text::one_line(name, 80);
            let risk = match risk {
                Risk::RivalDidBetter(name) => format!("{} does better", shown(name)),
                Risk::RivalDidNotCompile(name) => format!("{} does not compile", shown(name)),
                Risk::RivalCannotRun(name) => format!("{} cannot be run here", shown(name)),
                Risk::TooManyToTry => format!("only {MOST_CANDIDATES} of the programs were tried"),
            };
            (DoubtKind::ChosenFile, format!("had {} graded, and {risk}. [entries] names the file that counts.", shown(entry)))
        }
    };
    Doubt { kind, message }
}

fn dependence_text(dependence: Dependence) -> String {
    let (what, flag, does_forgive) = match dependence {
        Dependence::UnsetMemory { passes_with_zeros } => (
            "memory that was never set",
            "-ftrivial-auto-var-init=zero",
            passes_with_zeros,
        ),
        Dependence::Optimiser { passes_without } => ("the optimiser", "-O0", passes_without),
    };
    let effect = if does_forgive {
        "forgives that"
    } else {
        "often forgives that, but did not pass the case that was tried"
    };
    format!(
        "gave a result that depends on {what}, and may differ on the student's machine. `flags = \"{flag}\"` under [languages] {effect}."
    )
}

pub fn lack_text(lack: &Lack) -> String {
    let shown = |name: &str| text::one_line(name, 120);
    match lack {
        Lack::Named(Missing::Header, name) => format!("the header {}", shown(name)),
        Lack::Named(Missing::Module, name) => format!("the module {}", shown(name)),
        Lack::Named(Missing::File, name) => format!("the file {}", shown(name)),
        Lack::Named(Missing::Tool, name) => format!("the tool {}", shown(name)),
        Lack::WorkingDriver(language) => format!("a driver in {language} that is known to work"),
        Lack::WorkingCommand { language, message } => {
            format!(
                "a working command under [languages.{language}] ({})",
                shown(message)
            )
        }
    }
}
