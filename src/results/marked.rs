//! A read-only view of a grading's results, with the marks computed. Every report is made from it.
//!
//! The view also carries doubts, which are reasons for the teacher to look at a mark before
//! publishing it. The terms are the problems, cases and settings of the grading. A share is a
//! fraction of a mark, from 0 to 1. An override is a change that the teacher made to a mark by
//! hand.

use super::by_hand::HandMarks;
use super::class_results::Results;
use super::doubt::{Doubt, DoubtKind};
use super::row::{ProblemResult, Row};
use super::terms::{ProblemTerms, Terms};
use crate::marks::{
    Division, Earnings, Lateness, Mark, Override, ProblemShare, WinRecord, compute_marks, rescale,
    share_left_after_penalties,
};
use crate::problem::Part;
use crate::submission::Person;
use crate::verdict::Verdict;

/// The results of a whole class, with marks.
pub struct MarkedResults<'a> {
    pub results: &'a Results,
    pub terms: &'a Terms,
    pub rows: Vec<MarkedRow<'a>>,
}

/// One submission, with its marks.
#[derive(Clone)]
pub struct MarkedRow<'a> {
    /// Whose submission this is, when it came, and what its programs did.
    pub facts: &'a Row,
    /// The total mark.
    pub mark: Mark,
    pub lateness: Lateness,
    pub problems: Vec<MarkedProblem<'a>>,
    /// The doubts about each of the submission's problems, and about its total.
    pub doubts: Vec<Doubt>,
    pub by_hand: HandMarks,
    /// The members of a team whom the teacher has treated apart, each with the row as it is for them.
    pub members: Vec<(&'a Person, MarkedRow<'a>)>,
}

/// What one submission did on one problem, with its mark.
#[derive(Clone)]
pub struct MarkedProblem<'a> {
    pub terms: &'a ProblemTerms,
    pub result: &'a ProblemResult,
    /// What the cases earned, before penalties and overrides.
    pub earnings: Earnings,
    pub mark: Mark,
    pub doubts: Vec<Doubt>,
    /// The doubts that the teacher has taken off the list by checking the mark.
    pub checked_doubts: Vec<Doubt>,
}

impl<'a> MarkedResults<'a> {
    /// Computes the marks, and leaves the lists of doubts empty. A caller that needs the doubts
    /// uses `assess::mark_with_doubts` instead.
    pub fn without_doubts(results: &'a Results) -> Self {
        let problems = &results.terms.problems;
        let scorers: Vec<ProblemScorer> = problems.iter().map(ProblemScorer::new).collect();
        let rows = results
            .rows
            .iter()
            .map(|row| MarkedRow::new(row, results, &scorers))
            .collect();
        Self {
            results,
            terms: &results.terms,
            rows,
        }
    }

    /// The id of each row's student or team.
    pub fn ids(&self) -> Vec<&'a str> {
        self.rows.iter().map(MarkedRow::id).collect()
    }
}

impl<'a> MarkedRow<'a> {
    /// Computes the marks of one row, with no doubts. The size of the class does not matter to it.
    pub fn alone(facts: &'a Row, results: &'a Results) -> Self {
        let problems = &results.terms.problems;
        let scorers: Vec<ProblemScorer> = problems.iter().map(ProblemScorer::new).collect();
        Self::new(facts, results, &scorers)
    }

    fn new(facts: &'a Row, results: &'a Results, scorers: &[ProblemScorer<'a>]) -> Self {
        // No command saves results in which markers disagree. In any others, the files count.
        let decisions = results
            .all_decisions(&facts.owner)
            .unwrap_or_else(|_| results.overrides.get(&facts.owner.id).cloned());
        let mut row = Self::with_override(facts, results, scorers, decisions.as_ref());
        let team_override = decisions.unwrap_or_default();
        for (id, member_override) in &team_override.members {
            if let Some(person) = facts.owner.find_member(id) {
                let combined = team_override.for_member(member_override);
                let member_row = Self::with_override(facts, results, scorers, Some(&combined));
                row.members.push((person, member_row));
            }
        }
        row
    }

    fn with_override(
        facts: &'a Row,
        results: &'a Results,
        scorers: &[ProblemScorer<'a>],
        teacher_override: Option<&Override>,
    ) -> Self {
        // The scheme holds the maximum score and the rules for lateness.
        let scheme = &results.terms.scheme;
        // Some course platforms, such as Canvas, mark each late submission in their download.
        let platform_flags_lateness = facts.owner.has_lateness_flagged();
        let lateness = scheme.lateness(facts.arrival, teacher_override, platform_flags_lateness);

        let mut problems = Vec::with_capacity(scorers.len());
        for (scorer, result) in scorers.iter().zip(&facts.problems) {
            problems.push(MarkedProblem {
                terms: scorer.terms,
                result,
                earnings: scorer.earnings(result),
                // The mark is set below, once the share of every problem is known.
                mark: Mark::default(),
                doubts: Vec::new(),
                checked_doubts: Vec::new(),
            });
        }

        let shares: Vec<ProblemShare> = problems.iter().map(MarkedProblem::contribution).collect();
        let marks = compute_marks(
            scheme,
            &shares,
            teacher_override,
            &lateness,
            facts.has_work_to_mark(),
        );
        for (problem, mark) in problems.iter_mut().zip(marks.problems) {
            problem.mark = mark;
        }
        Self {
            facts,
            mark: marks.total,
            lateness,
            problems,
            doubts: Vec::new(),
            by_hand: results.hand_marks(facts),
            members: Vec::new(),
        }
    }

    /// The row as it is for one of the people whose submission this is.
    pub fn for_person(&self, person: &Person) -> &Self {
        let mut members = self.members.iter();
        let member = members.find(|(member, _)| member.is_listed_as(person));
        member.map_or(self, |(_, row)| row)
    }

    /// Whether a marker has still to look at this submission.
    pub fn is_left_to_mark(&self) -> bool {
        let is_finished = if self.mark.rubric.is_empty() {
            self.by_hand.is_done || !self.facts.has_work_to_mark()
        } else {
            self.mark.unmarked_parts().is_empty()
        };
        !is_finished || self.by_hand.has_changed_code
    }

    pub fn id(&self) -> &'a str {
        &self.facts.owner.id
    }

    pub fn problem_named(&self, name: &str) -> Option<&MarkedProblem<'a>> {
        self.problems
            .iter()
            .find(|problem| problem.terms.label.as_str() == name)
    }

    /// How often the submission beat each computer opponent, in all problems that are games.
    pub fn wins(&self) -> impl Iterator<Item = &WinRecord> {
        self.problems
            .iter()
            .flat_map(|problem| &problem.earnings.wins)
    }

    /// The doubts that the teacher has not settled by giving a score.
    pub fn open_doubts(&self) -> impl Iterator<Item = &Doubt> {
        self.doubts
            .iter()
            .filter(|doubt| is_open(doubt, &self.mark))
    }

    /// Converts all marks so that the total is out of `max_score`.
    pub fn scaled_to(&self, max_score: f64) -> Self {
        let mut converted = self.clone();
        converted.mark = self.mark.scaled_to(max_score);
        for comment in &mut converted.by_hand.comments {
            comment.points = rescale(comment.points, self.mark.max_score, max_score);
        }
        for problem in &mut converted.problems {
            // Each problem keeps its proportion of the total.
            let problem_max_score = rescale(problem.mark.max_score, self.mark.max_score, max_score);
            problem.mark = problem.mark.scaled_to(problem_max_score);
        }
        converted
    }
}

impl<'a> MarkedProblem<'a> {
    /// What the problem contributes to the total, after the penalties for breaking the teacher's
    /// rules. After a judge error (JE) the share is `None` rather than zero, since the student is
    /// not at fault.
    pub fn contribution(&self) -> ProblemShare<'a> {
        let share = if self.result.verdict == Verdict::Je {
            None
        } else {
            Some(self.earnings.share * share_left_after_penalties(&self.result.breaches))
        };
        ProblemShare {
            label: &self.terms.label,
            points: self.terms.points,
            share,
        }
    }

    /// The doubts that the teacher has not settled by giving a score.
    pub fn open_doubts(&self) -> impl Iterator<Item = &Doubt> {
        self.doubts
            .iter()
            .filter(|doubt| is_open(doubt, &self.mark))
    }
}

/// A score from the teacher settles every doubt, except a doubt about that score itself.
fn is_open(doubt: &Doubt, mark: &Mark) -> bool {
    mark.teachers_score().is_none() || doubt.kind == DoubtKind::Override
}

/// Works out what each submission earned on one problem.
struct ProblemScorer<'a> {
    terms: &'a ProblemTerms,
    /// The names of the problem's present cases.
    case_names: Vec<&'a str>,
    /// How the points are divided among those cases. A part is some points and the cases that must
    /// pass to earn them. The parts are computed once for the whole class.
    parts: Vec<Part>,
}

impl<'a> ProblemScorer<'a> {
    fn new(terms: &'a ProblemTerms) -> Self {
        let case_names: Vec<&str> = terms.cases.iter().map(|case| case.name.as_str()).collect();
        let parts = match &terms.weighting.division {
            Some(division) => division.parts(&case_names),
            None => Vec::new(),
        };
        Self {
            terms,
            case_names,
            parts,
        }
    }

    fn earnings(&self, result: &ProblemResult) -> Earnings {
        let weighting = &self.terms.weighting;
        // A division is the rule by which the points are divided among the cases.
        let Some(division) = &weighting.division else {
            // Only results from fleetgrade's first release lack a division. That release recorded
            // the points earned instead.
            return result.recorded_earnings.clone().unwrap_or_default();
        };

        let names_of_cases_run: Vec<&str> =
            result.cases.iter().map(|case| case.name.as_str()).collect();
        let was_not_run = names_of_cases_run.is_empty();
        if was_not_run || names_of_cases_run == self.case_names {
            return weighting.earnings(&self.parts, &result.cases);
        }

        // The result is from an earlier grading with other cases, so the points are divided among
        // those earlier cases instead. If the division gives none of them any points, each of them
        // gets the same weight.
        let mut parts = division.parts(&names_of_cases_run);
        if !parts.iter().any(|part| part.points > 0.0) {
            let equal_weights = Division::default();
            parts = equal_weights.parts(&names_of_cases_run);
        }
        weighting.earnings(&parts, &result.cases)
    }
}
