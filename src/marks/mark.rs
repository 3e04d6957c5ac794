//! Computes a submission's final mark from the share, from 0 to 1, that it earned on each problem.
//!
//! The late penalty and the teacher's override are applied here. An override can replace the mark
//! with a score of the teacher's, and can adjust it by some points. A submission's override can
//! also hold a separate override for each problem.

use super::overrides::Override;
use super::rounding::{rescale, round_points};
use super::rubric::PartMark;
use super::scheme::{Lateness, Scheme};
use crate::problem::ProblemLabel;

/// Lateness is charged on the total, and never on a single problem.
const NO_LATE_PENALTY: f64 = 0.0;

/// The mark of a whole submission, or of one problem in it.
#[derive(Clone, Debug, Default)]
pub struct Mark {
    /// The final mark. It is `None` if a problem could not be judged and the teacher has not yet
    /// given a score, or if a part of the rubric is still to be marked.
    pub score: Option<f64>,
    /// The mark that the program's runs give, before lateness and overrides.
    pub computed_score: Option<f64>,
    /// The highest possible mark.
    pub max_score: f64,
    /// The points that lateness cost.
    pub late_deduction: f64,
    /// The teacher's override, with its numbers converted to be out of `max_score`.
    pub teacher_override: Option<Override>,
    /// The parts of the rubric. Only a total has any.
    pub rubric: Vec<PartMark>,
    /// Whether the programs were judged, and only the rubric keeps the final mark from being known.
    pub awaits_marker: bool,
}

/// What one problem's cases earned, after any penalty for a broken rule.
pub struct ProblemShare<'a> {
    pub label: &'a ProblemLabel,
    /// The problem's weight, relative to the other problems.
    pub points: f64,
    /// The share earned, or `None` if the problem could not be judged.
    pub share: Option<f64>,
}

pub struct SubmissionMarks {
    pub total: Mark,
    pub problems: Vec<Mark>,
}

/// Computes the mark for each problem of a submission, and the total. A student who has handed in
/// no work needs no marker.
pub fn compute_marks(
    scheme: &Scheme,
    problems: &[ProblemShare],
    teacher_override: Option<&Override>,
    lateness: &Lateness,
    has_work: bool,
) -> SubmissionMarks {
    let all_points = sum_of_points(problems);
    let mut problem_marks = Vec::new();
    let mut computed_shares = Vec::new();
    let mut shares_after_overrides = Vec::new();
    for problem in problems {
        let max_score = scheme.max_score_for(problem.points, all_points);
        let computed_score = problem.share.map(|share| round_points(max_score * share));
        let problem_override = teacher_override.and_then(|submission_override| {
            submission_override.problems.get(problem.label.as_str())
        });
        let mut mark = Mark::without_final_score(computed_score, max_score, problem_override);
        mark.set_final_score(computed_score, NO_LATE_PENALTY);

        computed_shares.push(problem.share);
        shares_after_overrides.push(mark.share_given_by_teacher().or(problem.share));
        problem_marks.push(mark);
    }

    // The first total is what the runs alone would give. The final score starts from the second
    // total, which includes the overrides of single problems.
    let computed_total = total_of_shares(scheme, problems, &computed_shares);
    let total_after_problem_overrides = total_of_shares(scheme, problems, &shares_after_overrides);
    let mut total = Mark::without_final_score(computed_total, scheme.max_score, teacher_override);
    total.rubric = part_marks(scheme, teacher_override, has_work);
    let rubric_points: Option<f64> = total.rubric.iter().map(|part| part.score).sum();
    let earned_score = total_after_problem_overrides
        .zip(rubric_points)
        .map(|(from_cases, from_marker)| from_cases + from_marker);
    total.set_final_score(earned_score, lateness.penalty_percent);
    total.awaits_marker = total.score.is_none() && total_after_problem_overrides.is_some();
    SubmissionMarks {
        total,
        problems: problem_marks,
    }
}

fn part_marks(
    scheme: &Scheme,
    teacher_override: Option<&Override>,
    has_work: bool,
) -> Vec<PartMark> {
    let share_if_unmarked = (!has_work).then_some(0.0);
    let mut marks = Vec::new();
    for part in &scheme.rubric {
        let given_share = teacher_override.and_then(|given| given.rubric_shares.get(&part.name));
        let share = given_share.copied().or(share_if_unmarked);
        marks.push(PartMark {
            name: part.name.clone(),
            score: share.map(|known_share| part.points_for(known_share)),
            max_score: round_points(part.points),
        });
    }
    marks
}

fn sum_of_points(problems: &[ProblemShare]) -> f64 {
    problems.iter().map(|problem| problem.points).sum()
}

/// The total mark, where `shares` has the share earned on each of `problems`. Returns `None` if a
/// problem has no share, because it could not be judged.
///
/// Only the sum is rounded, so that three thirds add up to the whole.
fn total_of_shares(
    scheme: &Scheme,
    problems: &[ProblemShare],
    shares: &[Option<f64>],
) -> Option<f64> {
    let mut earned_points = 0.0;
    for (problem, &share) in problems.iter().zip(shares) {
        earned_points += share? * problem.points;
    }
    let total_share = earned_points / sum_of_points(problems);
    Some(round_points(scheme.max_score_of_cases() * total_share))
}

impl Mark {
    /// A mark whose final score is still to be set.
    fn without_final_score(
        computed_score: Option<f64>,
        max_score: f64,
        teacher_override: Option<&Override>,
    ) -> Self {
        Self {
            score: None,
            computed_score,
            max_score,
            late_deduction: 0.0,
            // The teacher may have given the override when the highest mark was different.
            teacher_override: teacher_override.map(|original| original.scaled_to(max_score)),
            ..Self::default()
        }
    }

    /// Sets the final score. It starts from the teacher's score if there is one, and otherwise from
    /// the earned mark less the late penalty. The teacher's adjustment is added last.
    fn set_final_score(&mut self, earned_score: Option<f64>, late_percent: f64) {
        let unadjusted = if let Some(teachers_score) = self.teachers_score() {
            teachers_score
        } else if let Some(earned_score) = earned_score {
            // The deduction is rounded too, so that the numbers in a report add up exactly.
            let after_penalty = round_points(earned_score * (1.0 - late_percent / 100.0));
            self.late_deduction = round_points(earned_score - after_penalty);
            earned_score - self.late_deduction
        } else {
            // The program could not be judged, and the teacher has given no score.
            return;
        };
        let adjusted = unadjusted + self.adjustment();
        self.score = Some(round_points(adjusted.clamp(0.0, self.max_score)));
    }

    /// The names of the parts that are still to be marked. A score of the teacher's needs none.
    pub fn unmarked_parts(&self) -> Vec<&str> {
        let is_needed = self.teachers_score().is_none();
        let unmarked = self
            .rubric
            .iter()
            .filter(|part| is_needed && part.score.is_none());
        unmarked.map(|part| part.name.as_str()).collect()
    }

    /// Whether there is no mark because a program could not be judged.
    pub fn is_unjudged(&self) -> bool {
        self.score.is_none() && !self.awaits_marker
    }

    /// The score that the teacher put in place of the computed mark.
    pub fn teachers_score(&self) -> Option<f64> {
        self.teacher_override.as_ref()?.score
    }

    /// The points that the teacher added, or took away if the number is negative.
    pub fn adjustment(&self) -> f64 {
        match &self.teacher_override {
            Some(teacher_override) => teacher_override.adjustment,
            None => 0.0,
        }
    }

    /// The teacher's comment, which may be empty.
    pub fn comment(&self) -> &str {
        match &self.teacher_override {
            Some(teacher_override) => &teacher_override.comment,
            None => "",
        }
    }

    /// Whether the computed mark has changed since the teacher's score replaced it.
    pub fn has_changed_since_override(&self) -> bool {
        match &self.teacher_override {
            Some(teacher_override) => {
                teacher_override.is_outdated(self.computed_score, self.max_score)
            }
            None => false,
        }
    }

    /// Whether the teacher has checked the computed mark, as it is now.
    pub fn is_checked(&self) -> bool {
        self.teacher_override
            .as_ref()
            .is_some_and(|teacher_override| {
                teacher_override.has_checked(self.computed_score, self.max_score)
            })
    }

    /// Whether the teacher checked a computed mark that has changed since.
    pub fn has_changed_since_check(&self) -> bool {
        let teacher_override = self.teacher_override.as_ref();
        teacher_override.is_some_and(|decision| decision.is_checked) && !self.is_checked()
    }

    /// Converts the mark so that it is out of `max_score`.
    pub fn scaled_to(&self, max_score: f64) -> Self {
        let convert = |points: f64| rescale(points, self.max_score, max_score);
        let teacher_override = self.teacher_override.as_ref();
        Self {
            score: self.score.map(convert),
            computed_score: self.computed_score.map(convert),
            max_score,
            late_deduction: convert(self.late_deduction),
            rubric: self
                .rubric
                .iter()
                .map(|part| part.rescaled(self.max_score, max_score))
                .collect(),
            awaits_marker: self.awaits_marker,
            teacher_override: teacher_override.map(|original| original.scaled_to(max_score)),
        }
    }

    /// The final score as a share, or `None` if no override has changed the score.
    fn share_given_by_teacher(&self) -> Option<f64> {
        let teacher_override = self.teacher_override.as_ref()?;
        if !teacher_override.changes_the_mark() {
            return None;
        }
        let score = self.score?;
        // A problem can be worth nothing, and dividing by that would give no number.
        if self.max_score > 0.0 {
            Some(score / self.max_score)
        } else {
            Some(0.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A submission to up to three problems, which are labelled `a`, `b` and `c`.
    #[derive(Default)]
    struct Submission {
        points: Vec<f64>,
        shares: Vec<Option<f64>>,
        teacher_override: Option<Override>,
        late_percent: f64,
    }

    impl Submission {
        /// A submission to problems of equal weight.
        fn with_shares(shares: &[Option<f64>]) -> Self {
            Self {
                points: vec![1.0; shares.len()],
                shares: shares.to_vec(),
                ..Self::default()
            }
        }

        /// Overrides the mark of a problem that is worth `max_score`.
        fn give_full_marks(&mut self, label: &str, max_score: f64) {
            let problem_override = Override {
                score: Some(max_score),
                max_score: Some(max_score),
                ..Override::default()
            };
            self.override_problem(label, problem_override);
        }

        fn override_problem(&mut self, label: &str, problem_override: Override) {
            let submission_override = self.teacher_override.get_or_insert_default();
            submission_override
                .problems
                .insert(label.to_owned(), problem_override);
        }

        /// The final mark out of 100.
        fn total(&self) -> Option<f64> {
            let labels = ["a", "b", "c"].map(ProblemLabel::named);
            let mut problems = Vec::new();
            for (index, &share) in self.shares.iter().enumerate() {
                problems.push(ProblemShare {
                    label: &labels[index],
                    points: self.points[index],
                    share,
                });
            }
            let lateness = Lateness {
                penalty_percent: self.late_percent,
                ..Lateness::default()
            };
            let teacher_override = self.teacher_override.as_ref();
            let has_work = true;
            let marks = compute_marks(
                &Scheme::default(),
                &problems,
                teacher_override,
                &lateness,
                has_work,
            );
            marks.total.score
        }
    }

    /// The mark out of 100 for one problem with this share, after the teacher's adjustment.
    fn adjusted_total(share: Option<f64>, adjustment: f64) -> Option<f64> {
        let mut submission = Submission::with_shares(&[share]);
        submission.teacher_override = Some(Override {
            adjustment,
            ..Override::default()
        });
        submission.total()
    }

    #[test]
    fn the_total_is_rounded_only_once() {
        let submission = Submission::with_shares(&[Some(1.0), Some(1.0), Some(0.5)]);
        // The problems are worth a third each, so the exact total is 83.333...
        assert_eq!(submission.total(), Some(83.33));
    }

    #[test]
    fn there_is_no_total_until_an_unjudged_problem_gets_a_score() {
        let mut submission = Submission::with_shares(&[Some(1.0), None, Some(1.0)]);
        assert_eq!(submission.total(), None);

        let third_of_100 = 33.33;
        submission.give_full_marks("b", third_of_100);
        assert_eq!(submission.total(), Some(100.0));
    }

    #[test]
    fn full_marks_from_the_teacher_stay_full_when_a_problem_gains_weight() {
        let mut submission = Submission::with_shares(&[Some(0.0), Some(0.0)]);
        let half_of_100 = 50.0;
        submission.give_full_marks("a", half_of_100);
        // Problem `a` now carries three quarters of the weight.
        submission.points = vec![3.0, 1.0];
        assert_eq!(submission.total(), Some(75.0));
    }

    #[test]
    fn an_adjustment_is_added_to_the_computed_mark() {
        assert_eq!(adjusted_total(Some(0.8), -2.5), Some(77.5));
    }

    #[test]
    fn an_adjustment_keeps_the_mark_in_range() {
        assert_eq!(adjusted_total(Some(0.99), 5.0), Some(100.0));
        assert_eq!(adjusted_total(Some(0.01), -5.0), Some(0.0));
    }

    #[test]
    fn an_adjustment_alone_gives_an_unjudged_submission_no_mark() {
        assert_eq!(adjusted_total(None, 5.0), None);
    }

    #[test]
    fn an_adjustment_is_added_to_the_teachers_score() {
        let mut submission = Submission::with_shares(&[None]);
        submission.teacher_override = Some(Override {
            score: Some(40.0),
            adjustment: 5.0,
            ..Override::default()
        });
        assert_eq!(submission.total(), Some(45.0));
    }

    #[test]
    fn lateness_takes_a_percentage_of_the_earned_mark() {
        let mut submission = Submission::with_shares(&[Some(0.8)]);
        submission.late_percent = 50.0;
        assert_eq!(submission.total(), Some(40.0));
    }

    #[test]
    fn lateness_takes_nothing_from_the_teachers_score() {
        let mut submission = Submission::with_shares(&[Some(1.0)]);
        submission.late_percent = 50.0;
        submission.teacher_override = Some(Override {
            score: Some(40.0),
            ..Override::default()
        });
        assert_eq!(submission.total(), Some(40.0));
    }

    #[test]
    fn an_adjustment_to_one_problem_reaches_the_total() {
        let mut submission = Submission::with_shares(&[Some(1.0), Some(1.0)]);
        let five_points_off = Override {
            adjustment: -5.0,
            ..Override::default()
        };
        submission.override_problem("a", five_points_off);
        assert_eq!(submission.total(), Some(95.0));
    }

    #[test]
    fn a_comment_on_one_problem_leaves_the_total_as_it_was() {
        let two_thirds = Some(2.0 / 3.0);
        let mut submission = Submission::with_shares(&[two_thirds, two_thirds]);
        let comment = Override {
            comment: "Well laid out".into(),
            ..Override::default()
        };
        submission.override_problem("a", comment);
        // Starting from the problem's rounded mark of 33.33 would give 66.66.
        assert_eq!(submission.total(), Some(66.67));
    }

    #[test]
    fn a_score_for_a_problem_that_is_worth_nothing_leaves_the_total_as_it_was() {
        let mut submission = Submission::with_shares(&[Some(0.8), Some(0.0)]);
        submission.points = vec![1.0, 0.0];
        submission.give_full_marks("b", 0.0);
        assert_eq!(submission.total(), Some(80.0));
    }
}
