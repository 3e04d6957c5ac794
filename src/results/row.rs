//! The facts about one submission: whose it is, when it came, and what it did on each problem.

use std::collections::BTreeMap;

use super::doubt::Doubt;
use super::failure::{Failure, Smallest, SourceText};
use super::finding::WordedFinding;
use super::terms::{Basis, ProblemTerms};
use crate::marks::{Breach, CaseResult, Earned};
use crate::problem::{Picture, ProblemLabel};
use crate::submission::{Arrival, Layout, Owner};
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub owner: Owner,
    pub arrival: Arrival,
    /// About the submission as a whole.
    pub notes: Notes,
    /// The arguments for `diff`, where the row was graded from another place or with other flags than the rest.
    pub graded_from: Vec<String>,
    /// Whether hidden cases were revealed to this student alone.
    pub is_revealed: bool,
    /// Whether it is known to hold no file at all.
    pub is_empty: bool,
    /// One for each problem of the terms, in their order.
    pub problems: Vec<ProblemResult>,
}

/// What was chosen or left out on a student's behalf.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub for_teacher: Vec<String>,
    pub for_student: Vec<String>,
}

/// What one submission did on one problem.
#[derive(Clone, Debug, Default)]
pub struct ProblemResult {
    pub label: ProblemLabel,
    pub verdict: Verdict,
    /// The first failure, or why nothing was run.
    pub message: String,
    /// How many cases the problem had.
    pub total: usize,
    /// Empty if nothing was run.
    pub cases: Vec<CaseResult>,
    pub notes: Notes,
    /// The doubts that the runs raised. Those that depend on marks are added to the `MarkedProblem`.
    pub doubts: Vec<Doubt>,
    pub breaches: Vec<Breach>,
    /// The header, module or file for want of which it failed.
    pub lacks: Option<String>,
    pub program: GradedProgram,
    pub explanation: Explanation,
    /// Present if it was run on other cases, limits or settings than the terms give.
    pub ran_under: Option<Basis>,
    /// The first release did not record how it divided a mark, so there the points are a fact.
    pub recorded_earnings: Option<Earned>,
}

/// The program that counted. It is empty if there was none.
#[derive(Clone, Debug, Default)]
pub struct GradedProgram {
    pub language: Option<String>,
    /// Its main file, as the student named it.
    pub entry: Option<String>,
    /// The edition that it was graded in, under `--any-edition`.
    pub edition: Option<String>,
    /// Equal for identical programs.
    pub code_hash: Option<String>,
    pub compiler_message: String,
    pub sources: Vec<SourceText>,
}

/// Why a program fails. None of it bears on the mark.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub failure: Option<Failure>,
    pub smallest: Option<Smallest>,
    /// The likeliest cause first.
    pub findings: Vec<WordedFinding>,
    pub mistakes: Vec<String>,
    /// Where the cases cannot tell sets of mistakes apart, each of those sets.
    pub alternatives: Vec<Vec<String>>,
    /// The advice for each of the mistakes, by its name.
    pub advice: BTreeMap<String, String>,
    /// The other edition that the program was written for.
    pub written_for: Option<String>,
    pub is_nondeterministic: bool,
    /// Equal for programs that fail the same cases in the same way.
    pub behaviour: Option<String>,
    pub final_boards: Option<Picture>,
}

impl Row {
    /// The first problem that could not be judged, or else the first that is not fully right.
    pub fn deciding_problem(&self) -> Option<&ProblemResult> {
        let unjudged = self
            .problems
            .iter()
            .find(|result| result.verdict == Verdict::Je);
        unjudged.or_else(|| {
            self.problems
                .iter()
                .find(|result| result.verdict != Verdict::Ac)
        })
    }

    pub fn verdict(&self) -> Verdict {
        self.deciding_problem()
            .map_or(Verdict::Ac, |result| result.verdict)
    }

    /// The first failure, or why nothing was run.
    pub fn message(&self) -> String {
        self.deciding_problem()
            .map(|result| result.label.prefix(&result.message))
            .unwrap_or_default()
    }

    /// How many cases of all the problems have this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.problems
            .iter()
            .map(|result| result.count(verdict))
            .sum()
    }

    pub fn total(&self) -> usize {
        self.problems.iter().map(|result| result.total).sum()
    }

    pub fn is_nondeterministic(&self) -> bool {
        self.problems
            .iter()
            .any(|result| result.explanation.is_nondeterministic)
    }

    pub fn breaches(&self) -> impl Iterator<Item = &Breach> {
        self.problems.iter().flat_map(|result| &result.breaches)
    }

    pub fn findings(&self) -> impl Iterator<Item = &WordedFinding> {
        self.problems
            .iter()
            .flat_map(|result| &result.explanation.findings)
    }

    /// Whether it holds no work, and no platform says that anything was handed in.
    pub fn is_no_show(&self) -> bool {
        self.owner.origin.layout == Layout::Plain
            && self
                .problems
                .iter()
                .all(|result| result.verdict == Verdict::Ns)
    }
}

impl ProblemResult {
    /// Stands in a kept row for a problem that its assignment did not have then.
    pub fn added_later(problem: &ProblemTerms) -> Self {
        Self {
            label: problem.label.clone(),
            verdict: Verdict::Je,
            message: "this problem was added after the submission was graded; grade it again"
                .to_owned(),
            total: problem.cases.len(),
            ..Self::default()
        }
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases
            .iter()
            .filter(|case| case.verdict == verdict)
            .count()
    }
}

impl Notes {
    pub fn add_for_both(&mut self, note: String) {
        self.for_student.push(note.clone());
        self.for_teacher.push(note);
    }
}
