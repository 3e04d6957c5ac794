//! Why one submission's mark deserves a look. A plainly wrong program raises no doubt.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::{Graded, Hint, Outcome, Risk, Standing};
use crate::program::Program;
use crate::sandbox::Confinement;
use crate::text::pattern;
use crate::verdict::Verdict;

pub enum Suspicion {
    Prompts,
    ExitCode,
    NearLimit,
    Confinement,
    ChosenFile(Risk),
    /// A standard header that the student's compiler included for them.
    MissingInclude(String),
}

/// What a submission failed for want of. It matters when others lack the same.
pub enum Lack {
    Header(String),
    Module(String),
    File(String),
    /// The language's own command fails, with this message.
    WorkingCommand {
        language: String,
        message: String,
    },
}

pub fn suspicions<E>(graded: &Graded<E>, confinement: &Confinement) -> Vec<Suspicion> {
    static FORGOTTEN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"'std::\w+' is defined in header '<([\w.]+)>'"));
    let outcomes = graded.standing.outcomes();
    let count = |hint| outcomes.iter().filter(|outcome| outcome.hint == Some(hint)).count();
    // Prompts are printed on every case, so a program that passes one has none.
    let passes_none = outcomes.iter().all(|outcome| outcome.verdict != Verdict::Ac);
    let mut found = Vec::new();
    if passes_none && 2 * count(Hint::AnswerInside) > outcomes.len() {
        found.push(Suspicion::Prompts);
    }
    if count(Hint::OnlyExitCode) > 0 {
        found.push(Suspicion::ExitCode);
    }
    if count(Hint::NearLimit) > 0 {
        found.push(Suspicion::NearLimit);
    }
    if count(Hint::Refused) > 0 || was_refused_silently(graded, confinement) {
        found.push(Suspicion::Confinement);
    }
    found.extend(graded.choice.risk.clone().map(Suspicion::ChosenFile));
    if let Standing::Rejected(message) = &*graded.standing
        && let Some(forgotten) = FORGOTTEN.captures(&message.replace(['‘', '’'], "'"))
    {
        found.push(Suspicion::MissingInclude(forgotten[1].to_owned()));
    }
    found
}

/// A compiler's refusal is in its message. C's `tmpfile` just gives null.
fn was_refused_silently<E>(graded: &Graded<E>, confinement: &Confinement) -> bool {
    let uses_tmp = |program: &Program| {
        let has = |source: &[u8], word| memchr::memmem::find(source, word).is_some();
        program.sources().any(|(_, source)| has(&source, b"tmpfile") || has(&source, b"/tmp/"))
    };
    match &*graded.standing {
        Standing::Rejected(message) => message.lines().any(|line| line.ends_with(": Permission denied")),
        Standing::Ran(runs, _) => {
            confinement.closes_tmp()
                && runs.outcomes.iter().any(Outcome::has_failed)
                && graded.program.as_deref().is_some_and(uses_tmp)
        }
        _ => false,
    }
}

pub fn lack<E>(graded: &Graded<E>) -> Option<Lack> {
    type Sign = (Regex, fn(String) -> Lack);
    static SIGNS: LazyLock<[Sign; 6]> = LazyLock::new(|| {
        [
            (pattern(r"fatal error: '?(\S+?)(?:: No such file|' file not found)"), Lack::Header),
            (pattern(r"No module named '([^']+)'"), Lack::Module),
            (pattern(r"error: package (\S+) does not exist"), Lack::Module),
            (pattern(r"No such file or directory: '([^']+)'"), Lack::File),
            (pattern(r"FileNotFoundException: (.+) \(No such file"), Lack::File),
            (pattern(r"NoSuchFileException: (.+)"), Lack::File),
        ]
    });
    let said = match &*graded.standing {
        Standing::Rejected(message) => message,
        Standing::Ran(runs, _) => {
            &runs.outcomes.iter().find(|outcome| outcome.verdict == Verdict::Re)?.stderr
        }
        _ => return None,
    };
    if let Some(lack) = SIGNS.iter().find_map(|(sign, lack)| Some(lack(sign.captures(said)?[1].to_owned()))) {
        return Some(lack);
    }
    // No known program vouches for a language that the teacher added.
    let language = &graded.program.as_ref()?.language;
    let never_started =
        graded.standing.outcomes().iter().all(|own| own.verdict == Verdict::Re && !own.read_input);
    let is_unproven = language.support.known_program().is_none() && !language.commands.extensions.is_empty();
    let message = said.lines().next().unwrap_or_default().to_owned();
    (is_unproven && never_started).then(|| Lack::WorkingCommand { language: language.name.clone(), message })
}
