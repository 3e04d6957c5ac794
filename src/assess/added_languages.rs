//! Finds the failures that may come from the teacher's commands for an added language.
//!
//! An *added language* is one that the teacher defined in the settings. Fleetgrade has no right
//! program with which to try its commands, so the class's programs are the evidence. One program
//! that builds proves the build command, and one that passes a case proves the run command. Until
//! then, every failure of that command is in doubt.

use std::collections::HashSet;

use crate::grade::ProgramStatus;
use crate::program::Program;
use crate::results::{Doubt, DoubtKind, ProblemResult, ProblemTerms, Results};
use crate::text;
use crate::verdict::Verdict;

const MAX_QUOTED_LINES: usize = 3;
const MAX_QUOTED_LINE_LENGTH: usize = 160;

/// If a program in an added language fails to build or crashes, returns what its command said, on
/// one line. The text is empty if the command said nothing.
pub fn find_command_error(program: &Program, status: &ProgramStatus) -> Option<String> {
    if !program.language.is_added() {
        return None;
    }
    if let ProgramStatus::CompileError(compiler_message) = status {
        return Some(telling_lines(compiler_message));
    }
    let outcomes = status.outcomes();
    let first_crash = outcomes.iter().find(|outcome| outcome.seems_to_crash())?;
    Some(telling_lines(&first_crash.stderr))
}

/// Picks the last lines of a message. A long message may end with a stack trace, so there the first
/// line that speaks of an error is picked instead, if there is one.
fn telling_lines(message: &str) -> String {
    let mut lines = Vec::new();
    for line in message.lines().map(str::trim) {
        if !line.is_empty() {
            lines.push(text::one_line(line, MAX_QUOTED_LINE_LENGTH));
        }
    }
    let surplus_count = lines.len().saturating_sub(MAX_QUOTED_LINES);
    if surplus_count > 0
        && let Some(error_line) = lines
            .iter()
            .find(|line| line.to_lowercase().contains("error"))
    {
        return error_line.clone();
    }
    lines[surplus_count..].join(" ")
}

/// A language, with the commands that it had when a program was run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LanguageCommands<'a> {
    language_name: &'a str,
    /// The problems of a lab may have different commands, and so may a row that was kept from an
    /// earlier grading.
    commands_hash: Option<&'a str>,
}

impl<'a> LanguageCommands<'a> {
    fn used_by(result: &'a ProblemResult, terms: &'a ProblemTerms) -> Option<Self> {
        let basis = result.stale_basis.as_ref().unwrap_or(&terms.basis);
        Some(Self {
            language_name: result.program.language.as_deref()?,
            commands_hash: basis.conditions.languages_hash.as_deref(),
        })
    }
}

/// The commands that the class's programs have shown to work.
#[derive(Default)]
pub struct ProvenCommands<'a> {
    builds: HashSet<LanguageCommands<'a>>,
    runs: HashSet<LanguageCommands<'a>>,
}

impl<'a> ProvenCommands<'a> {
    pub fn gather(results: &'a Results) -> Self {
        let mut proven = Self::default();
        for row in &results.rows {
            for (result, terms) in row.problems.iter().zip(&results.terms.problems) {
                proven.add(result, terms);
            }
        }
        proven
    }

    fn add(&mut self, result: &'a ProblemResult, terms: &'a ProblemTerms) {
        let Some(commands) = LanguageCommands::used_by(result, terms) else {
            return;
        };
        let cases = &result.cases;
        if !cases.is_empty() {
            self.builds.insert(commands);
        }
        if cases.iter().any(|case| case.verdict.has_right_content()) {
            self.runs.insert(commands);
        }
    }

    /// Returns a doubt if the program failed in a command that no program has shown to work.
    pub fn doubt_about(&self, result: &ProblemResult, terms: &ProblemTerms) -> Option<Doubt> {
        let command_error = result.command_error.as_deref()?;
        let commands = LanguageCommands::used_by(result, terms)?;
        let language = commands.language_name;
        let (proven, failure, proof, key) = if result.verdict == Verdict::Ce {
            (&self.builds, "did not build", "been built", "build")
        } else {
            (&self.runs, "crashed", "passed a case", "run")
        };
        if proven.contains(&commands) {
            return None;
        }

        let quotation = match command_error {
            "" => "with no message",
            words => words,
        };
        let message = format!(
            "{failure} ({quotation}), and no program in {language} has {proof} yet. If the source \
             is not at fault, install what is missing, or mend `{key}` under \
             [languages.{language}], where `environment` sets variables and `read` opens folders."
        );
        Some(Doubt {
            kind: DoubtKind::SharedCause,
            message,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_message_is_quoted_whole() {
        let message = "HOME_OF_TOOL is not set\n\nerror: giving up\n";
        assert_eq!(
            telling_lines(message),
            "HOME_OF_TOOL is not set error: giving up"
        );
    }

    #[test]
    fn a_long_message_gives_its_error_or_else_its_end() {
        assert_eq!(
            telling_lines("a\nError: b\n  at c\n  at d\ne\n"),
            "Error: b"
        );
        assert_eq!(telling_lines("a\nb\nc\nd\ne\n"), "c d e");
    }
}
