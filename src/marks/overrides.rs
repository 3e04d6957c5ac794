//! Overrides: the scores, adjustments, extensions and comments that a teacher gives by hand. The
//! teacher may also say that they have *checked* a mark, which settles the doubts about it.
//!
//! The scale of a mark is its highest possible value, such as 10 or 100. It can change between
//! gradings, so an override records the scale that it was given on.

use std::cmp;
use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::rounding::rescale;
use crate::moment::Moment;

/// How far rounding to two decimals can move a mark, with a little to spare.
const ROUNDING_ERROR: f64 = 0.0055;

/// Two shares that differ by less than this stand for the same points.
const SHARE_ERROR: f64 = 1e-6;

/// What the teacher has decided about one submission, or about one problem in it.
///
/// The numbers stay as the teacher gave them, whatever scale the marks get later.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Override {
    /// The mark to give in place of the computed one.
    pub score: Option<f64>,
    /// The points to add after the late penalty. A negative number takes points away.
    pub adjustment: f64,
    /// The scale that `score` and `adjustment` were given on, if it is known.
    pub max_score: Option<f64>,
    /// An earlier scale on which the teacher gave exactly the same numbers. For example, the
    /// teacher gave a score of 8 when marks were out of 10, and still gives 8 now that they are out
    /// of 100. The teacher may have forgotten to convert the score, and so gets a warning.
    pub earlier_max_score: Option<f64>,
    pub comment: String,
    /// Whether the late penalty is waived.
    pub waives_late_penalty: bool,
    /// An extended deadline.
    pub due: Option<Moment>,
    /// The time at which the work counts as handed in.
    pub handed_in: Option<Moment>,
    /// The mark that the grader had computed when the teacher first gave `score`. If the computed
    /// mark changes later, the score may be out of date. This is `None` for a score that the
    /// present command gives for the first time.
    pub replaced_mark: Option<EarlierMark>,
    /// Whether the teacher has looked at the doubts about the mark, and lets it stand.
    pub is_checked: bool,
    /// The computed mark that the teacher checked. This is `None` until the check is saved together
    /// with a mark.
    pub checked_mark: Option<EarlierMark>,
    /// The overrides for single problems, by the problems' labels.
    pub problems: BTreeMap<String, Override>,
    /// For each part of the rubric that the teacher has marked, the share of its points.
    pub rubric_shares: BTreeMap<String, f64>,
    /// The overrides for single members of a team, by their ids.
    pub members: BTreeMap<String, Override>,
}

/// The computed mark at the time of a decision of the teacher's, with the scale that it was on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierMark {
    pub computed_score: Option<f64>,
    pub max_score: f64,
}

impl Override {
    /// Converts the override to a scale whose highest mark is `new_max_score`.
    pub fn scaled_to(&self, new_max_score: f64) -> Self {
        let mut converted = self.clone();
        converted.max_score = Some(new_max_score);
        if let Some(old_max_score) = self.max_score
            && old_max_score != new_max_score
        {
            converted.score = self
                .score
                .map(|score| rescale(score, old_max_score, new_max_score));
            converted.adjustment = rescale(self.adjustment, old_max_score, new_max_score);
        }
        converted
    }

    /// Whether the override has a score or an adjustment.
    pub fn changes_the_mark(&self) -> bool {
        self.score.is_some() || self.adjustment != 0.0
    }

    /// Whether the computed mark has changed since `score` replaced it.
    pub fn is_outdated(&self, computed_score: Option<f64>, max_score: f64) -> bool {
        let Some(replaced_mark) = self.replaced_mark else {
            return false;
        };
        self.score.is_some() && !replaced_mark.is_same_mark(computed_score, max_score)
    }

    /// Whether the teacher has checked this very mark, and not one that has changed since.
    pub fn has_checked(&self, computed_score: Option<f64>, max_score: f64) -> bool {
        let is_same_mark = self
            .checked_mark
            .is_none_or(|checked_mark| checked_mark.is_same_mark(computed_score, max_score));
        self.is_checked && is_same_mark
    }

    /// Merges in another override for the same student, such as a second teacher's.
    /// Fails if they give different scores or times.
    pub fn merge(&mut self, second: &Self) -> Result<()> {
        let second = &second.on_scale_of(self);
        for (part, &share) in &second.rubric_shares {
            let known_share = *self.rubric_shares.entry(part.clone()).or_insert(share);
            ensure!(
                (known_share - share).abs() < SHARE_ERROR,
                "an earlier file gives another `{part}`; keep one"
            );
        }
        for (id, member_override) in &second.members {
            self.members
                .entry(id.clone())
                .or_default()
                .merge(member_override)?;
        }
        self.score = agreed_value(self.score, second.score, "score")?;
        self.due = agreed_value(self.due, second.due, "due")?;
        self.handed_in = agreed_value(self.handed_in, second.handed_in, "handed-in")?;

        self.adjustment += second.adjustment;
        self.waives_late_penalty |= second.waives_late_penalty;
        self.max_score = self.max_score.or(second.max_score);
        self.earlier_max_score = self.earlier_max_score.or(second.earlier_max_score);
        self.replaced_mark = self.replaced_mark.or(second.replaced_mark);
        self.is_checked |= second.is_checked;
        self.checked_mark = self.checked_mark.or(second.checked_mark);

        if !self.comment.is_empty() && !second.comment.is_empty() {
            self.comment.push('\n');
        }
        self.comment += &second.comment;

        for (label, second_problem_override) in &second.problems {
            let problem_override = self.problems.entry(label.clone()).or_default();
            problem_override.merge(second_problem_override)?;
        }
        Ok(())
    }

    /// The team's override as it is for one member. The member's own values take the place of the
    /// team's, but adjustments add up and comments are joined.
    pub fn for_member(&self, member_override: &Self) -> Self {
        let member = member_override.on_scale_of(self);
        let mut combined = self.clone();
        combined.members.clear();
        combined.max_score = member.max_score;
        if member.score.is_some() {
            combined.score = member.score;
            combined.replaced_mark = member.replaced_mark;
        }
        combined.adjustment += member.adjustment;
        combined.due = member.due.or(self.due);
        combined.handed_in = member.handed_in.or(self.handed_in);
        combined.waives_late_penalty |= member.waives_late_penalty;
        combined.rubric_shares.extend(member.rubric_shares);
        combined.comment = format!("{}\n{}", self.comment, member.comment)
            .trim()
            .to_owned();
        combined
    }

    /// Merges in the override for another member of the same team, since a team has one mark.
    ///
    /// A comment that both have counts once. The team gets the later deadline and the earlier time
    /// of handing in.
    pub fn merge_teammate(&mut self, teammate: &Self) -> Result<()> {
        let mut teammate = teammate.on_scale_of(self);
        ensure!(
            self.adjustment == 0.0 || teammate.adjustment == 0.0,
            "both have an `adjust`, and a team has one mark; keep one"
        );
        ensure!(
            !contradict(&self.score, &teammate.score),
            "they have different scores, and a team has one mark; keep one"
        );

        self.due = later_time(self.due, teammate.due);
        self.handed_in = earlier_time(self.handed_in, teammate.handed_in);
        for (label, teammates_override) in &teammate.problems {
            let problem_override = self.problems.entry(label.clone()).or_default();
            problem_override.merge_teammate(teammates_override)?;
        }

        // What is left of the teammate's override is merged in the ordinary way.
        teammate.due = None;
        teammate.handed_in = None;
        teammate.problems.clear();
        if teammate.comment == self.comment {
            teammate.comment.clear();
        }
        self.merge(&teammate)
    }

    /// Copies the history (`replaced_mark`, `checked_mark` and `earlier_max_score`) from the
    /// student's override in the last grading, where this override says the same again.
    ///
    /// A teacher usually passes the same overrides file to every regrade, and the file itself
    /// remembers nothing.
    pub fn inherit_history(&mut self, earlier: &Self) {
        if self.is_checked {
            self.checked_mark = earlier.checked_mark;
        }

        // A score that is given again is not a new decision, so its `replaced_mark` stays. But a
        // new check confirms the score.
        let earlier_score = earlier.on_scale_of(self).score;
        let is_newly_checked = self.is_checked && !earlier.is_checked;
        if self.score == earlier_score && !is_newly_checked {
            self.replaced_mark = earlier.replaced_mark;
        }

        // The same numbers on a new scale may be an oversight, so their first scale is remembered.
        // A score of zero means the same on every scale.
        let has_same_numbers = self.score == earlier.score && self.adjustment == earlier.adjustment;
        let has_nonzero_number =
            self.score.is_some_and(|score| score > 0.0) || self.adjustment != 0.0;
        if has_same_numbers && has_nonzero_number {
            let first_max_score = earlier.earlier_max_score.or(earlier.max_score);
            self.earlier_max_score = if first_max_score == self.max_score {
                None
            } else {
                first_max_score
            };
        }

        for (label, problem_override) in &mut self.problems {
            if let Some(earlier_override) = earlier.problems.get(label) {
                problem_override.inherit_history(earlier_override);
            }
        }
    }

    /// Whether this override still says everything that `earlier` said.
    pub fn includes(&self, earlier: &Self) -> bool {
        let earlier = earlier.on_scale_of(self);
        for (label, earlier_override) in &earlier.problems {
            let problem_override = self.problems.get(label);
            if !problem_override.is_some_and(|later| later.includes(earlier_override)) {
                return false;
            }
        }

        let keeps_members = earlier.members.iter().all(|(id, earlier_override)| {
            let later_override = self.members.get(id);
            later_override.is_some_and(|later| later.includes(earlier_override))
        });
        let mut earlier_shares = earlier.rubric_shares.iter();
        let keeps_parts =
            earlier_shares.all(|(part, share)| self.rubric_shares.get(part) == Some(share));
        let keeps_score = earlier.score.is_none() || earlier.score == self.score;
        let keeps_adjustment = earlier.adjustment == 0.0 || earlier.adjustment == self.adjustment;
        let keeps_deadline = earlier.due.is_none() || earlier.due == self.due;
        let keeps_time = earlier.handed_in.is_none() || earlier.handed_in == self.handed_in;
        let keeps_waiver = !earlier.waives_late_penalty || self.waives_late_penalty;
        let keeps_check = !earlier.is_checked || self.is_checked;
        let keeps_comment = self.comment.contains(&earlier.comment);
        keeps_score
            && keeps_members
            && keeps_parts
            && keeps_adjustment
            && keeps_deadline
            && keeps_time
            && keeps_waiver
            && keeps_check
            && keeps_comment
    }

    /// Converts this override to the scale of `target`, if that scale is known.
    fn on_scale_of(&self, target: &Self) -> Self {
        match target.max_score {
            Some(max_score) => self.scaled_to(max_score),
            None => self.clone(),
        }
    }
}

impl EarlierMark {
    /// Converts the mark to a scale whose highest mark is `new_max_score`.
    pub fn scaled_to(self, new_max_score: f64) -> Option<f64> {
        Some(rescale(self.computed_score?, self.max_score, new_max_score))
    }

    /// Whether `computed_score` out of `new_max_score` is the same mark, allowing for the rounding
    /// of both.
    fn is_same_mark(self, computed_score: Option<f64>, new_max_score: f64) -> bool {
        let (Some(old_mark), Some(new_mark)) = (self.computed_score, computed_score) else {
            // A program that could not be judged has no mark. Two missing marks are the same.
            return self.computed_score.is_none() && computed_score.is_none();
        };
        // If the problem is now worth nothing, no change in its mark matters.
        if new_max_score == 0.0 {
            return true;
        }
        // If the problem was worth nothing before, the old mark says nothing about the new mark.
        if self.max_score == 0.0 {
            return false;
        }

        let old_share = old_mark / self.max_score;
        let new_share = new_mark / new_max_score;
        let tolerance = ROUNDING_ERROR / self.max_score + ROUNDING_ERROR / new_max_score;
        (old_share - new_share).abs() < tolerance
    }
}

/// The later of two times. If one time is missing, this is the other.
fn later_time(first: Option<Moment>, second: Option<Moment>) -> Option<Moment> {
    match (first, second) {
        (Some(first), Some(second)) => {
            Some(cmp::max_by_key(first, second, |time| time.local_datetime()))
        }
        _ => first.or(second),
    }
}

/// The earlier of two times. If one time is missing, this is the other.
fn earlier_time(first: Option<Moment>, second: Option<Moment>) -> Option<Moment> {
    match (first, second) {
        (Some(first), Some(second)) => {
            Some(cmp::min_by_key(first, second, |time| time.local_datetime()))
        }
        _ => first.or(second),
    }
}

/// The value that two overrides files give in `column`. Fails if they give different values.
fn agreed_value<T: PartialEq>(
    first: Option<T>,
    second: Option<T>,
    column: &str,
) -> Result<Option<T>> {
    ensure!(
        !contradict(&first, &second),
        "an earlier file gives another `{column}`; keep one"
    );
    Ok(first.or(second))
}

fn contradict<T: PartialEq>(first: &Option<T>, second: &Option<T>) -> bool {
    first.is_some() && second.is_some() && first != second
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An override whose score replaced a computed mark of 6.67 out of 10.
    fn score_replacing_two_thirds() -> Override {
        Override {
            score: Some(8.0),
            replaced_mark: Some(EarlierMark {
                computed_score: Some(6.67),
                max_score: 10.0,
            }),
            ..Override::default()
        }
    }

    #[test]
    fn the_same_computed_mark_out_of_100_does_not_outdate_a_score() {
        let computed_score = Some(66.67);
        let max_score = 100.0;
        assert!(!score_replacing_two_thirds().is_outdated(computed_score, max_score));
    }

    #[test]
    fn a_changed_computed_mark_outdates_a_score() {
        let computed_score = Some(67.0);
        let max_score = 100.0;
        assert!(score_replacing_two_thirds().is_outdated(computed_score, max_score));
    }

    #[test]
    fn a_missing_computed_mark_outdates_a_score() {
        let computed_score = None;
        let max_score = 10.0;
        assert!(score_replacing_two_thirds().is_outdated(computed_score, max_score));
    }

    #[test]
    fn a_team_gets_a_common_comment_once_and_the_longest_extension() {
        let extension_to = |due: &str| Override {
            due: due.parse().ok(),
            comment: "Ill".into(),
            ..Override::default()
        };
        let mut team = extension_to("2026-03-05");
        team.merge_teammate(&extension_to("2026-03-03")).unwrap();
        assert_eq!(team, extension_to("2026-03-05"));
    }

    #[test]
    fn a_team_cannot_have_two_adjustments() {
        let adjustment = Override {
            adjustment: -5.0,
            ..Override::default()
        };
        assert!(adjustment.clone().merge_teammate(&adjustment).is_err());
    }

    #[test]
    fn a_first_computed_mark_outdates_a_score_for_an_unjudged_program() {
        let score_for_unjudged = Override {
            replaced_mark: Some(EarlierMark {
                computed_score: None,
                max_score: 10.0,
            }),
            ..score_out_of(8.0, 10.0)
        };
        assert!(!score_for_unjudged.is_outdated(None, 10.0));
        assert!(score_for_unjudged.is_outdated(Some(5.0), 10.0));
    }

    #[test]
    fn a_score_is_not_outdated_once_its_problem_is_worth_nothing() {
        let computed_score = Some(0.0);
        let max_score = 0.0;
        assert!(!score_replacing_two_thirds().is_outdated(computed_score, max_score));
    }

    fn score_out_of(score: f64, max_score: f64) -> Override {
        Override {
            score: Some(score),
            max_score: Some(max_score),
            ..Override::default()
        }
    }

    fn adjustment_out_of(adjustment: f64, max_score: f64) -> Override {
        Override {
            adjustment,
            max_score: Some(max_score),
            ..Override::default()
        }
    }

    #[test]
    fn two_markers_may_give_the_same_score() {
        let mut merged = score_out_of(8.0, 10.0);
        merged.merge(&score_out_of(8.0, 10.0)).unwrap();
        assert_eq!(merged.score, Some(8.0));
    }

    #[test]
    fn a_score_is_not_rounded_while_its_scale_stays_the_same() {
        let score = score_out_of(7.125, 10.0);
        assert_eq!(score.scaled_to(10.0), score);
    }

    #[test]
    fn only_a_score_that_is_given_again_remembers_the_mark_that_it_replaced() {
        let earlier = Override {
            max_score: Some(10.0),
            ..score_replacing_two_thirds()
        };

        let mut same_score = score_out_of(8.0, 10.0);
        same_score.inherit_history(&earlier);
        assert_eq!(same_score.replaced_mark, earlier.replaced_mark);

        let mut new_score = score_out_of(9.0, 10.0);
        new_score.inherit_history(&earlier);
        assert_eq!(new_score.replaced_mark, None);
    }

    #[test]
    fn a_new_check_confirms_a_score_that_is_given_again() {
        let mut checked_score = Override {
            score: Some(8.0),
            is_checked: true,
            ..Override::default()
        };
        checked_score.inherit_history(&score_replacing_two_thirds());
        assert!(!checked_score.is_outdated(Some(5.0), 10.0));
    }

    /// The earlier scale that `later` remembers, which the teacher is then warned about.
    fn remembered_scale(earlier: Override, mut later: Override) -> Option<f64> {
        later.inherit_history(&earlier);
        later.earlier_max_score
    }

    #[test]
    fn the_same_adjustment_on_a_new_scale_remembers_its_first_scale() {
        let earlier = adjustment_out_of(-1.0, 10.0);
        let later = adjustment_out_of(-1.0, 100.0);
        assert_eq!(remembered_scale(earlier, later), Some(10.0));
    }

    #[test]
    fn a_score_that_the_teacher_converted_remembers_no_scale() {
        let earlier = score_out_of(8.0, 10.0);
        let later = score_out_of(80.0, 100.0);
        assert_eq!(remembered_scale(earlier, later), None);
    }

    #[test]
    fn an_adjustment_that_the_teacher_converted_remembers_no_scale() {
        let earlier = adjustment_out_of(-1.0, 10.0);
        let later = adjustment_out_of(-10.0, 100.0);
        assert_eq!(remembered_scale(earlier, later), None);
    }

    #[test]
    fn a_score_of_zero_remembers_no_scale() {
        let earlier = score_out_of(0.0, 10.0);
        let later = score_out_of(0.0, 100.0);
        assert_eq!(remembered_scale(earlier, later), None);
    }

    fn override_with_every_decision() -> Override {
        Override {
            score: Some(8.0),
            adjustment: -1.0,
            due: Some("2026-03-05".parse().unwrap()),
            handed_in: Some("2026-03-04 09:00".parse().unwrap()),
            waives_late_penalty: true,
            is_checked: true,
            ..Override::default()
        }
    }

    #[test]
    fn an_override_includes_an_earlier_one_that_said_the_same_or_less() {
        let later = override_with_every_decision();
        assert!(later.includes(&override_with_every_decision()));
        assert!(later.includes(&Override::default()));
    }

    #[test]
    fn an_override_that_drops_any_decision_does_not_include_the_earlier_one() {
        let earlier = override_with_every_decision();
        let includes_earlier_after = |change: fn(&mut Override)| {
            let mut later = earlier.clone();
            change(&mut later);
            later.includes(&earlier)
        };
        assert!(!includes_earlier_after(|later| later.score = None));
        assert!(!includes_earlier_after(|later| later.adjustment = 0.0));
        assert!(!includes_earlier_after(|later| later.due = None));
        assert!(!includes_earlier_after(|later| later.is_checked = false));
        assert!(!includes_earlier_after(|later| later.handed_in = None));
        assert!(!includes_earlier_after(
            |later| later.waives_late_penalty = false
        ));
    }
}
