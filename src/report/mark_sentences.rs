//! The sentences that tell a student their mark, and why it differs from what the cases gave. For
//! example: "Mark: 75 of 100, set by your teacher (the cases gave 50). Passed 1 of 2 cases."

use super::phrases::win_rates;
use super::style;
use crate::marks::Mark;
use crate::results::{MarkedProblem, MarkedRow};
use crate::text;
use crate::verdict::Verdict;

const NO_MARK_YET: &str = "Mark: none yet. Your teacher needs to look at this submission; it does \
                           not count as a zero.";

/// The facts that the sentences are made from.
pub struct MarkSentences<'a> {
    mark: &'a Mark,
    verdict: Verdict,
    passed_cases: usize,
    total_cases: usize,
    /// How often the program won against each opponent. It is empty unless the problem is a game.
    win_rates: String,
    days_late: u32,
    /// Whether the teacher has changed the mark of one of the problems that make up this total. It
    /// is always false for the mark of a single problem.
    has_overridden_problem: bool,
}

impl<'a> MarkSentences<'a> {
    /// Describes the total mark of a submission.
    pub fn for_submission(row: &'a MarkedRow) -> Self {
        // `computed_score` is what the cases gave, and `score` includes the teacher's overrides.
        let has_overridden_problem = row
            .problems
            .iter()
            .any(|problem| problem.mark.score != problem.mark.computed_score);
        Self {
            mark: &row.mark,
            verdict: row.facts.verdict(),
            // `Ac` (accepted) is the verdict of a passed case.
            passed_cases: row.facts.count_verdict(Verdict::Ac),
            total_cases: row.facts.case_count(),
            win_rates: win_rates(row.wins()),
            days_late: row.lateness.days.unwrap_or(0),
            has_overridden_problem,
        }
    }

    /// Describes the mark for one of several problems. Lateness affects only the total.
    pub fn for_problem(problem: &'a MarkedProblem) -> Self {
        Self {
            mark: &problem.mark,
            verdict: problem.result.verdict,
            passed_cases: problem.result.count_verdict(Verdict::Ac),
            total_cases: problem.result.case_count,
            win_rates: win_rates(&problem.earnings.wins),
            days_late: 0,
            has_overridden_problem: false,
        }
    }

    /// The sentences, wrapped into lines.
    pub fn paragraph(&self) -> String {
        style::paragraph(&self.text())
    }

    /// The sentences, on one line.
    pub fn text(&self) -> String {
        let Some(score) = self.mark.score else {
            return NO_MARK_YET.to_owned();
        };

        let mut output = self.score_sentence(score);
        // A judge error (JE) means that the grader failed. The number of passed cases then says
        // nothing about the program.
        if self.verdict != Verdict::Je {
            let total = text::count(self.total_cases, "case");
            output += &format!(" Passed {} of {total}.", self.passed_cases);
        }
        if !self.win_rates.is_empty() {
            output += &format!(" Wins: {}.", self.win_rates);
        }
        output
    }

    fn score_sentence(&self, score: f64) -> String {
        let max_score = text::format_number(self.mark.max_score);
        let mut sentence = format!("Mark: {} of {max_score}", text::format_number(score));

        let changes = self.changes();
        if !changes.is_empty() {
            sentence += &format!(", {}", changes.join(", "));
            if let Some(computed_score) = self.mark.computed_score {
                sentence += &format!(" (the cases gave {})", text::format_number(computed_score));
            }
        }
        sentence + "."
    }

    /// A phrase for each thing that made the mark differ from what the cases gave.
    fn changes(&self) -> Vec<String> {
        let mut changes = Vec::new();
        if self.mark.teachers_score().is_some() {
            changes.push("set by your teacher".to_owned());
        }
        if self.has_overridden_problem {
            // The teacher changed the marks of single problems, from which this total is made.
            changes.push("with your teacher's own marks".to_owned());
        }
        let points_by_hand: f64 = self.mark.rubric.iter().filter_map(|part| part.score).sum();
        if points_by_hand > 0.0 && self.mark.teachers_score().is_none() {
            changes.push(format!(
                "with {} given by hand",
                text::format_number(points_by_hand)
            ));
        }
        if self.mark.late_deduction > 0.0 {
            changes.push(self.late_penalty_phrase());
        }

        let adjustment = self.mark.adjustment();
        if adjustment != 0.0 {
            let points = text::format_number(adjustment.abs());
            let verb = if adjustment > 0.0 { "added" } else { "taken" };
            changes.push(format!("with {points} {verb} by your teacher"));
        }
        changes
    }

    /// A phrase such as "after the penalty for lateness of 2 days, which took 20".
    fn late_penalty_phrase(&self) -> String {
        let mut phrase = "after the penalty for lateness".to_owned();
        if self.days_late > 0 {
            phrase += &format!(" of {}", text::count(self.days_late as usize, "day"));
        }
        let deduction = text::format_number(self.mark.late_deduction);
        format!("{phrase}, which took {deduction}")
    }
}
