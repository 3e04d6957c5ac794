//! Why one submission's mark deserves a look. A plainly wrong program raises no doubt.

use std::collections::HashSet;

use crate::compare::{self, EarlierNumber, Fitting};
use crate::explain::Dependence;
use crate::grade::{Choice, Hint, Outcome, ProgramStatus, Risk};
use crate::languages::Missing;
use crate::program::Program;
use crate::sandbox::Confinement;
use crate::verdict::Verdict;

pub enum DoubtReason {
    /// With the comparisons that would accept every such output.
    Prompts(Fitting),
    /// `ending` passed over numbers that came from nowhere.
    StrayNumbers,
    ExitCode,
    NearLimit,
    Confinement,
    ChosenFile(Risk),
    /// A standard header that the student's compiler included for them.
    MissingInclude(String),
    UndefinedBehaviour(Dependence),
}

/// What a submission failed for want of. It matters when others lack the same.
pub enum Lack {
    Named(Missing, String),
    /// No reference has shown that the driver for this language works.
    WorkingDriver(String),
    /// The language's own command fails, with this message.
    WorkingCommand {
        language: String,
        message: String,
    },
}

pub fn doubt_reasons(
    program: &Program,
    status: &ProgramStatus,
    choice: &Choice,
    confinement: &Confinement,
) -> Vec<DoubtReason> {
    let outcomes = status.outcomes();
    let count = |hint| {
        outcomes
            .iter()
            .filter(|outcome| outcome.hint == Some(hint))
            .count()
    };
    // Prompts are printed on every case, so a program that passes one has none.
    let passes_none = outcomes
        .iter()
        .all(|outcome| outcome.verdict != Verdict::Ac);
    let mut found = Vec::new();
    let inside = outcomes.iter().filter_map(|own| {
        if let Some(Hint::AnswerInside(fit)) = own.hint {
            Some(fit)
        } else {
            None
        }
    });
    let inside: Vec<Fitting> = inside.collect();
    if passes_none && 2 * inside.len() > outcomes.len() && !gives_another_cases_answer(status) {
        let (ending, numbers) = (
            inside.iter().all(|own| own.ending),
            inside.iter().all(|own| own.numbers),
        );
        found.push(DoubtReason::Prompts(Fitting { ending, numbers }));
    }
    if has_stray_numbers(outcomes) {
        found.push(DoubtReason::StrayNumbers);
    }
    if count(Hint::OnlyExitCode) > 0 {
        found.push(DoubtReason::ExitCode);
    }
    if count(Hint::NearLimit) > 0 {
        found.push(DoubtReason::NearLimit);
    }
    if count(Hint::Refused) > 0 || was_refused_silently(program, status, confinement) {
        found.push(DoubtReason::Confinement);
    }
    found.extend(choice.risk.clone().map(DoubtReason::ChosenFile));
    if let ProgramStatus::Rejected(message) = status {
        found.extend(
            program
                .language
                .messages()
                .forgotten_header(message)
                .map(DoubtReason::MissingInclude),
        );
    }
    found
}

/// `not prime` for `prime` is a wrong answer, and no prompt.
fn gives_another_cases_answer(status: &ProgramStatus) -> bool {
    let ProgramStatus::Ran(runs) = status else {
        return false;
    };
    let answers: HashSet<u64> = runs
        .suite
        .cases()
        .map(|case| compare::fingerprint(&case.expected.stdout))
        .collect();
    runs.outcomes
        .iter()
        .any(|own| own.hint.is_some() && answers.contains(&own.fingerprint))
}

fn has_stray_numbers(outcomes: &[Outcome]) -> bool {
    let passed = || outcomes.iter().filter(|own| own.verdict == Verdict::Ac);
    let is_in_a_prompt = |number: &EarlierNumber| {
        passed().all(|own| {
            own.earlier_numbers
                .iter()
                .any(|other| other.text == number.text)
        })
    };
    passed()
        .flat_map(|own| &own.earlier_numbers)
        .any(|number| !number.is_in_input && !is_in_a_prompt(number))
}

/// A compiler's refusal is in its message. C's `tmpfile` just gives null.
fn was_refused_silently(
    program: &Program,
    status: &ProgramStatus,
    confinement: &Confinement,
) -> bool {
    let uses_tmp = |program: &Program| {
        let has = |source: &[u8], word| memchr::memmem::find(source, word).is_some();
        program
            .sources()
            .any(|(_, source)| has(&source, b"tmpfile") || has(&source, b"/tmp/"))
    };
    match status {
        ProgramStatus::Rejected(message) => message
            .lines()
            .any(|line| line.ends_with(": Permission denied")),
        ProgramStatus::Ran(runs) => {
            confinement.closes_tmp()
                && runs.outcomes.iter().any(Outcome::has_failed)
                && uses_tmp(program)
        }
        _ => false,
    }
}

pub fn lack(program: &Program, status: &ProgramStatus) -> Option<Lack> {
    let said = match status {
        ProgramStatus::Rejected(message) => message,
        ProgramStatus::Ran(runs) => {
            &runs
                .outcomes
                .iter()
                .find(|outcome| outcome.verdict == Verdict::Re)?
                .stderr
        }
        _ => return None,
    };
    if let Some((kind, name)) = program.language.messages().missing(said) {
        return Some(Lack::Named(kind, name));
    }
    let is_in_driver = match status {
        ProgramStatus::Rejected(_) => said
            .lines()
            .find(|line| line.contains(&program.main) || line.contains("error")),
        _ => said
            .lines()
            .rfind(|line| line.trim_start().starts_with("File ")),
    };
    if program.driver.as_ref().is_some_and(|own| !own.is_proven)
        && status
            .outcomes()
            .iter()
            .all(|own| own.verdict == Verdict::Re)
        && is_in_driver.is_some_and(|line| line.contains(crate::text::base_name(&program.main)))
    {
        return Some(Lack::WorkingDriver(program.language.name.clone()));
    }
    // No known program vouches for a language that the teacher added.
    let language = &program.language;
    let never_started = status
        .outcomes()
        .iter()
        .all(|own| own.verdict == Verdict::Re && !own.read_input);
    let is_unproven =
        language.support.known_program().is_none() && !language.commands.extensions.is_empty();
    let message = said.lines().next().unwrap_or_default().to_owned();
    (is_unproven && never_started).then(|| Lack::WorkingCommand {
        language: language.name.clone(),
        message,
    })
}
