//! The facts about one submission: whose it is, when it came, and what it did on each problem.
//!
//! The terms of a grading are its problems, cases and settings. When a class is graded again, a
//! student's row can be kept from the earlier grading. Such a row may have been run under other
//! terms than the present terms.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::doubt::Doubt;
use super::failure::{FailsWhen, Failure, SmallestFailure, SourceText};
use super::finding::WordedFinding;
use super::terms::{Basis, ProblemTerms};
use crate::compare::ShapeKind;
use crate::marks::{Breach, CaseResult, Earnings};
use crate::problem::{Picture, ProblemLabel};
use crate::submission::{Arrival, Layout, Owner};
use crate::verdict::Verdict;

/// One student's or team's entry in the results. It holds no mark.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub owner: Owner,
    /// When the submission was handed in.
    pub arrival: Arrival,
    /// The notes about the submission as a whole.
    pub notes: Notes,
    /// The arguments with which `fleetgrade diff` can run this submission again. The list is empty
    /// if the row was graded from the same folder and with the same flags as the other rows.
    pub grading_arguments: Vec<String>,
    /// Whether the teacher revealed the hidden cases to this student in particular.
    pub is_revealed: bool,
    /// Whether the submission is known to hold no file at all.
    pub is_empty: bool,
    /// A result for each problem, in the order that the terms list them.
    pub problems: Vec<ProblemResult>,
}

/// Remarks about what fleetgrade chose for a student, such as which file to grade or leave out.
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
    /// Describes the first failure, or says why nothing was run.
    pub message: String,
    /// How many cases the problem had.
    pub case_count: usize,
    /// The result of each case. The list is empty if nothing was run. A large class has many, so the
    /// stored document shares them and makes no copy.
    pub cases: Arc<Vec<CaseResult>>,
    pub notes: Notes,
    /// Reasons for the teacher to look at this result, as far as the program's runs show them.
    /// Reasons that depend on the marks are added later, to the `MarkedProblem`.
    pub doubts: Vec<Doubt>,
    /// Where the source code breaks the teacher's rules.
    pub breaches: Vec<Breach>,
    /// The missing header, module or file that made the program fail.
    pub missing_dependency: Option<String>,
    /// In a language that the teacher added, what the build or the first crash said.
    pub command_error: Option<String>,
    pub program: GradedProgram,
    pub explanation: Explanation,
    /// A basis is the cases, limits and settings that a program is run with. If this result was
    /// kept from an earlier grading whose basis differs from the present basis, this is that
    /// earlier basis.
    pub stale_basis: Option<Basis>,
    /// The points earned, in results from fleetgrade's first release. That release did not record
    /// how it divided a mark among the cases, so its points cannot be computed again.
    pub recorded_earnings: Option<Earnings>,
}

/// The program that was graded. All fields are empty if the submission had no program.
#[derive(Clone, Debug, Default)]
pub struct GradedProgram {
    pub language: Option<String>,
    /// The main file, under the name that the student gave it.
    pub main_file: Option<String>,
    /// Some problems have several variants, called editions. Under `--any-edition`, this is the
    /// edition that the program was graded on.
    pub edition: Option<String>,
    /// A hash that is equal for identical programs.
    pub code_hash: Option<String>,
    pub compiler_message: String,
    pub sources: Vec<SourceText>,
}

/// Why a program fails. Nothing here affects the mark.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// The first case that the program failed.
    pub failure: Option<Failure>,
    /// Later public cases that it failed, each for another reason.
    pub public_failures: Vec<Failure>,
    pub fails_when: Option<FailsWhen>,
    /// The smallest input that was found on which the program fails.
    pub smallest_failure: Option<SmallestFailure>,
    /// The source lines at which the program goes wrong, with the likeliest cause first.
    pub findings: Vec<WordedFinding>,
    /// The names of the known mistakes that explain the program's output.
    pub mistakes: Vec<String>,
    /// Sets of mistakes that explain the output equally well, if the cases cannot tell them apart.
    pub alternative_mistakes: Vec<Vec<String>>,
    /// The advice for each of the mistakes, by its name.
    pub advice: BTreeMap<String, String>,
    /// If the program solves another edition (variant) of the problem than the teacher assigned,
    /// this is the name of that edition.
    pub other_edition: Option<String>,
    pub is_nondeterministic: bool,
    /// A hash that is equal for programs that fail the same cases in the same way.
    pub behaviour_hash: Option<String>,
    /// A drawing of the boards at the end of a game.
    pub final_boards: Option<Picture>,
}

impl Row {
    /// The problem that gives the whole submission its verdict: the first with a judge error (JE),
    /// or else the first that is not accepted (AC).
    pub fn deciding_problem(&self) -> Option<&ProblemResult> {
        let problems = &self.problems;
        if let Some(unjudged) = problems.iter().find(|result| result.verdict == Verdict::Je) {
            return Some(unjudged);
        }
        problems.iter().find(|result| result.verdict != Verdict::Ac)
    }

    pub fn verdict(&self) -> Verdict {
        self.deciding_problem()
            .map_or(Verdict::Ac, |result| result.verdict)
    }

    /// Describes the first failure, or says why nothing was run.
    pub fn message(&self) -> String {
        self.deciding_problem()
            .map(|result| result.label.prefix_message(&result.message))
            .unwrap_or_default()
    }

    /// How many cases of all the problems have this verdict.
    pub fn count_verdict(&self, verdict: Verdict) -> usize {
        self.problems
            .iter()
            .map(|result| result.count_verdict(verdict))
            .sum()
    }

    /// How many cases all the problems have together.
    pub fn case_count(&self) -> usize {
        self.problems.iter().map(|result| result.case_count).sum()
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

    /// Adds what a sheet says about the student's time and deadlines. The time in a sheet is that of
    /// their own hand-in, and says nothing about one that the teacher added.
    pub fn add_arrival(&mut self, addition: Arrival) {
        self.arrival.merge(addition);
        if self.owner.hand_ins.counts_added() {
            self.arrival = self.arrival.without_time();
        }
    }

    /// Whether the student handed in nothing at all.
    ///
    /// Every problem must have the verdict "not submitted" (NS). A row from a course platform's
    /// download never counts, because a student is in the download only if they uploaded something.
    pub fn is_no_show(&self) -> bool {
        let is_from_a_platform = self.owner.origin.layout != Layout::Plain;
        let has_no_work = self
            .problems
            .iter()
            .all(|result| result.verdict == Verdict::Ns);
        has_no_work && !is_from_a_platform
    }

    /// Whether a marker has anything to look at. A report with no program may still earn points.
    pub fn has_work_to_mark(&self) -> bool {
        let has_files = !self.owner.hand_ins.is_empty() && !self.is_empty;
        has_files || !self.is_no_show()
    }
}

impl ProblemResult {
    /// A placeholder for a problem that was added to the assignment after this row was graded.
    pub fn added_later(problem: &ProblemTerms) -> Self {
        Self {
            label: problem.label.clone(),
            // A judge error leaves the student without a mark, instead of giving a mark of zero.
            verdict: Verdict::Je,
            message: "this problem was added after the submission was graded; grade it again"
                .to_owned(),
            case_count: problem.cases.len(),
            ..Self::default()
        }
    }

    /// The shapes of the wrong outputs, by which a report groups students. A named mistake says
    /// more, so a program that has one has none.
    pub fn shapes(&self) -> BTreeSet<ShapeKind> {
        if !self.explanation.mistakes.is_empty() {
            return BTreeSet::new();
        }
        let compared_cases = self
            .cases
            .iter()
            .filter(|case| !case.shape_message.is_empty());
        compared_cases.filter_map(|case| case.shape).collect()
    }

    /// How many cases have this verdict.
    pub fn count_verdict(&self, verdict: Verdict) -> usize {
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
