//! The sum that leads from each problem's share to the mark that counts.

use super::overrides::Override;
use super::rounding::{rescaled, rounded};
use super::scheme::{Lateness, Scheme};
use crate::problem::ProblemLabel;

/// The mark of a whole submission, or of one problem in it.
#[derive(Clone, Debug, Default)]
pub struct Mark {
    /// The mark that counts. `None` while the teacher has to look.
    pub score: Option<f64>,
    /// What the runs give, before lateness and the teacher's decisions.
    pub computed: Option<f64>,
    pub highest: f64,
    /// The points that lateness cost.
    pub late_deduction: f64,
    /// The teacher's decision, on the scale of this mark.
    pub decision: Option<Override>,
}

/// What one problem's cases earned, after any penalty for a broken rule.
pub struct ProblemShare<'a> {
    pub label: &'a ProblemLabel,
    /// What the problem is worth beside the others.
    pub points: f64,
    /// From 0 to 1. `None` if the problem could not be judged.
    pub share: Option<f64>,
}

pub struct Reckoning {
    pub total: Mark,
    pub problems: Vec<Mark>,
}

/// The total is summed from shares that are not rounded, so that thirds add up to the whole.
pub fn reckon(
    scheme: &Scheme,
    problems: &[ProblemShare],
    decision: Option<&Override>,
    lateness: &Lateness,
) -> Reckoning {
    let all_points: f64 = problems.iter().map(|problem| problem.points).sum();
    let mut marks = Vec::new();
    let mut counted_shares = Vec::new();
    for problem in problems {
        let highest = scheme.worth_of(problem.points, all_points);
        let computed = problem.share.map(|share| rounded(highest * share));
        let problem_decision =
            decision.and_then(|whole| whole.problems.get(problem.label.as_str()));
        let mark = Mark::decided(computed, computed, highest, problem_decision, 0.0);
        counted_shares.push(mark.share_given_by_teacher().or(problem.share));
        marks.push(mark);
    }

    let total_of = |shares: Vec<Option<f64>>| {
        let mut points = 0.0;
        for (problem, share) in problems.iter().zip(shares) {
            points += share? * problem.points;
        }
        Some(rounded(scheme.max_score * (points / all_points)))
    };
    let computed = total_of(problems.iter().map(|problem| problem.share).collect());
    let earned = total_of(counted_shares);
    let total = Mark::decided(
        computed,
        earned,
        scheme.max_score,
        decision,
        lateness.percent,
    );
    Reckoning {
        total,
        problems: marks,
    }
}

impl Mark {
    /// Takes lateness from what was `earned`, and applies the decision. Nothing is taken from the teacher's own score.
    fn decided(
        computed: Option<f64>,
        earned: Option<f64>,
        highest: f64,
        decision: Option<&Override>,
        late_percent: f64,
    ) -> Self {
        let decision = decision.map(|decision| decision.on_scale(highest));
        let mut mark = Self {
            score: None,
            computed,
            highest,
            late_deduction: 0.0,
            decision,
        };
        let mut before_adjustment = mark.teachers_score();
        if let (None, Some(earned)) = (before_adjustment, earned) {
            mark.late_deduction = rounded(earned - rounded(earned * (1.0 - late_percent / 100.0)));
            before_adjustment = Some(earned - mark.late_deduction);
        }
        mark.score =
            before_adjustment.map(|score| rounded((score + mark.adjustment()).clamp(0.0, highest)));
        mark
    }

    /// The score that the teacher put in place of the computed one.
    pub fn teachers_score(&self) -> Option<f64> {
        self.decision.as_ref()?.score
    }

    pub fn adjustment(&self) -> f64 {
        self.decision
            .as_ref()
            .map_or(0.0, |decision| decision.adjust)
    }

    pub fn comment(&self) -> &str {
        self.decision
            .as_ref()
            .map_or("", |decision| &decision.comment)
    }

    /// Whether the computed mark has changed since the teacher's score replaced it.
    pub fn has_outdated_score(&self) -> bool {
        self.decision
            .as_ref()
            .is_some_and(|decision| decision.is_outdated(self.computed, self.highest))
    }

    /// The same mark where the highest is `highest`.
    pub fn out_of(&self, highest: f64) -> Self {
        let scaled = |points: f64| rescaled(points, self.highest, highest);
        Self {
            score: self.score.map(scaled),
            computed: self.computed.map(scaled),
            highest,
            late_deduction: scaled(self.late_deduction),
            decision: self
                .decision
                .as_ref()
                .map(|decision| decision.on_scale(highest)),
        }
    }

    fn share_given_by_teacher(&self) -> Option<f64> {
        self.decision
            .as_ref()
            .filter(|decision| decision.changes_the_mark())?;
        self.score.map(|score| {
            if self.highest > 0.0 {
                score / self.highest
            } else {
                0.0
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The total of problems `a`, `b` and so on, each with its points and its share.
    fn total(
        problems: &[(f64, Option<f64>)],
        decision: Option<&Override>,
        late_percent: f64,
    ) -> Option<f64> {
        let labels = ["a", "b", "c"].map(ProblemLabel::named);
        let shares: Vec<ProblemShare> = problems
            .iter()
            .zip(&labels)
            .map(|(&(points, share), label)| ProblemShare {
                label,
                points,
                share,
            })
            .collect();
        let lateness = Lateness {
            percent: late_percent,
            ..Lateness::default()
        };
        reckon(&Scheme::default(), &shares, decision, &lateness)
            .total
            .score
    }

    fn for_problem(label: &str, score: f64, out_of: f64) -> Override {
        let decision = Override {
            score: Some(score),
            out_of: Some(out_of),
            ..Override::default()
        };
        Override {
            problems: [(label.to_owned(), decision)].into(),
            ..Override::default()
        }
    }

    #[test]
    fn a_total_is_exact_and_waits_for_every_problem() {
        assert_eq!(
            total(
                &[(1.0, Some(1.0)), (1.0, Some(1.0)), (1.0, Some(0.5))],
                None,
                0.0
            ),
            Some(83.33)
        );
        let one_unjudged = [(1.0, Some(1.0)), (1.0, None), (1.0, Some(1.0))];
        assert_eq!(total(&one_unjudged, None, 0.0), None);
        assert_eq!(
            total(&one_unjudged, Some(&for_problem("b", 33.33, 33.33)), 0.0),
            Some(100.0)
        );
    }

    #[test]
    fn a_score_for_one_problem_keeps_its_share_under_other_points() {
        let full_marks_for_a = for_problem("a", 50.0, 50.0);
        assert_eq!(
            total(
                &[(3.0, Some(0.0)), (1.0, Some(0.0))],
                Some(&full_marks_for_a),
                0.0
            ),
            Some(75.0)
        );
    }

    #[test]
    fn an_adjustment_follows_any_score_and_keeps_the_mark_in_range() {
        for (share, score, adjust, mark) in [
            (Some(0.8), None, -2.5, Some(77.5)),
            (Some(0.99), None, 5.0, Some(100.0)),
            (Some(0.01), None, -5.0, Some(0.0)),
            (None, None, 5.0, None),
            (None, Some(40.0), 5.0, Some(45.0)),
        ] {
            let decision = Override {
                score,
                adjust,
                ..Override::default()
            };
            assert_eq!(total(&[(1.0, share)], Some(&decision), 0.0), mark);
        }
    }

    #[test]
    fn lateness_takes_nothing_from_the_teachers_own_score() {
        let decision = Override {
            score: Some(40.0),
            ..Override::default()
        };
        assert_eq!(total(&[(1.0, Some(0.8))], None, 50.0), Some(40.0));
        assert_eq!(
            total(&[(1.0, Some(1.0))], Some(&decision), 50.0),
            Some(40.0)
        );
    }
}
