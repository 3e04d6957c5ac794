//! The sentences that tell a student their mark, and how the computed one became it.

use super::table::win_rates;
use crate::marks::Mark;
use crate::results::{MarkedProblem, MarkedRow};
use crate::text;
use crate::verdict::Verdict;

pub struct MarkSentences<'a> {
    mark: &'a Mark,
    verdict: Verdict,
    passed: usize,
    total: usize,
    wins: String,
    days_late: u32,
    /// Whether the teacher changed the mark of a problem inside this one.
    has_decisions_within: bool,
}

impl<'a> MarkSentences<'a> {
    pub fn of_row(row: &'a MarkedRow) -> Self {
        Self {
            mark: &row.mark,
            verdict: row.facts.verdict(),
            passed: row.facts.count(Verdict::Ac),
            total: row.facts.total(),
            wins: win_rates(row.wins()),
            days_late: row.lateness.days.unwrap_or(0),
            has_decisions_within: row
                .problems
                .iter()
                .any(|problem| problem.mark.score != problem.mark.computed),
        }
    }

    pub fn of_problem(problem: &'a MarkedProblem) -> Self {
        Self {
            mark: &problem.mark,
            verdict: problem.facts.verdict,
            passed: problem.facts.count(Verdict::Ac),
            total: problem.facts.total,
            wins: win_rates(&problem.earned.wins),
            days_late: 0,
            has_decisions_within: false,
        }
    }

    pub fn paragraph(&self) -> String {
        text::wrap(&self.text(), 0)
    }

    pub fn text(&self) -> String {
        let Some(score) = self.mark.score else {
            return "Mark: none yet. Your teacher needs to look at this submission; it does not count as a zero.".to_owned();
        };
        let mut text = format!(
            "Mark: {} of {}",
            text::number(score),
            text::number(self.mark.highest)
        );
        let steps = self.steps();
        for step in &steps {
            text += &format!(", {step}");
        }
        if let Some(computed) = self.mark.computed.filter(|_| !steps.is_empty()) {
            text += &format!(" (the cases gave {})", text::number(computed));
        }
        text.push('.');
        if self.verdict != Verdict::Je {
            text += &format!(
                " Passed {} of {}.",
                self.passed,
                text::count(self.total, "case")
            );
        }
        if !self.wins.is_empty() {
            text += &format!(" Wins: {}.", self.wins);
        }
        text
    }

    /// What made the mark differ from the computed one.
    fn steps(&self) -> Vec<String> {
        let mut steps = Vec::new();
        if self.mark.teachers_score().is_some() {
            steps.push("set by your teacher".to_owned());
        }
        if self.has_decisions_within {
            steps.push("with your teacher's own marks".to_owned());
        }
        if self.mark.late_deduction > 0.0 {
            let days = match self.days_late {
                0 => String::new(),
                days => format!(" of {}", text::count(days as usize, "day")),
            };
            steps.push(format!(
                "after the penalty for lateness{days}, which took {}",
                text::number(self.mark.late_deduction)
            ));
        }
        let adjustment = self.mark.adjustment();
        if adjustment != 0.0 {
            let verb = if adjustment > 0.0 { "added" } else { "taken" };
            steps.push(format!(
                "with {} {verb} by your teacher",
                text::number(adjustment.abs())
            ));
        }
        steps
    }
}
