//! Records what became of one program: whether it could be run, and what it did on each case.

use super::outcome::Outcome;
use super::suite::{OtherEdition, Suite};
use crate::languages::{Concession, Renaming, RenamingKind};
use crate::program::SelectionFailure;
use crate::verdict::Verdict;

/// How far a program got.
pub enum ProgramStatus<'a> {
    /// No program could be selected from the student's files.
    NoProgramSelected(SelectionFailure),
    /// The machine, the problem or the grader failed, with this message.
    Fault(String),
    /// The compiler rejected the program, with this message.
    CompileError(String),
    Ran(Runs<'a>),
}

/// What one program did on each case of a suite, which is a problem with its cases.
pub struct Runs<'a> {
    pub suite: &'a Suite,
    /// One outcome for each case, in the suite's order.
    pub outcomes: Vec<Outcome>,
    /// How the usual build command was relaxed, if the program would not build otherwise. For
    /// example, the option `-std=` might have been left out.
    pub concession: Option<Concession>,
    /// The student's names that the build changed on a guess, to keep them from a driver.
    pub renamings: Vec<Renaming>,
    /// Some problems exist in several editions, which differ in the format of input or output. This
    /// is set if the student wrote the program for the wrong edition. It holds what the program did
    /// on the cases of that edition, and the edition itself.
    pub intended_edition: Option<(Box<Runs<'a>>, &'a OtherEdition)>,
}

impl ProgramStatus<'_> {
    /// The verdict of the program as a whole. `Ns` means "no submission", `Je` "judge error", `Ce`
    /// "compile error" and `Ac` "accepted".
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::NoProgramSelected(SelectionFailure::NoProgram(_)) => Verdict::Ns,
            // The teacher must step in here, for example to choose among several programs.
            Self::NoProgramSelected(_) | Self::Fault(_) => Verdict::Je,
            Self::CompileError(_) => Verdict::Ce,
            Self::Ran(runs) => match runs.deciding_case_index() {
                Some(index) => runs.outcomes[index].verdict,
                None => Verdict::Ac,
            },
        }
    }

    /// The outcome of each case. The list is empty if the program was not run.
    pub fn outcomes(&self) -> &[Outcome] {
        match self {
            Self::Ran(runs) => &runs.outcomes,
            _ => &[],
        }
    }
}

impl Runs<'_> {
    /// The index of the case whose verdict becomes the program's. That is the first case that could
    /// not be judged, or else the first case that failed.
    pub fn deciding_case_index(&self) -> Option<usize> {
        let first_unjudged = self
            .outcomes
            .iter()
            .position(|outcome| outcome.verdict == Verdict::Je);
        first_unjudged.or_else(|| self.outcomes.iter().position(Outcome::has_failed))
    }

    /// The standard error of a program that crashes in the same words on every case, without
    /// reading its input. Such words give no hidden case away.
    pub fn error_before_any_input(&self) -> Option<&str> {
        let stderr = &self.outcomes.first()?.stderr;
        let always_crashes_alike = self.outcomes.iter().all(|outcome| {
            outcome.verdict == Verdict::Re && !outcome.read_input && outcome.stderr == *stderr
        });
        // The sandbox sees only reads of standard input. So the words could still quote an input,
        // unless the inputs differ.
        let first_input = &self.suite.cases().next()?.input;
        let inputs_differ = self.suite.cases().any(|case| case.input != *first_input);
        (always_crashes_alike && inputs_differ && !stderr.is_empty()).then_some(stderr)
    }

    /// The renamings that may have decided the mark. A library function may have earned the passes,
    /// and a variable that was split in two may have caused a failure.
    pub fn doubtful_renamings(&self) -> impl Iterator<Item = &Renaming> {
        let has_failed = self.outcomes.iter().any(Outcome::has_failed);
        self.renamings
            .iter()
            .filter(move |renaming| has_failed || renaming.kind == RenamingKind::LibraryFunction)
    }

    /// How many cases got this verdict.
    pub fn count_verdict(&self, verdict: Verdict) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.verdict == verdict)
            .count()
    }
}
