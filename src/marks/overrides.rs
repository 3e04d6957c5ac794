//! Overrides: the scores, adjustments, extensions and comments that a teacher gives by hand.
//!
//! The scale of a mark is its highest possible value, such as 10 or 100. It can change between
//! gradings, so an override records the scale that it was given on.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::rounding::rescale;
use crate::moment::Moment;

/// How far rounding to two decimals can move a mark, with a little to spare.
const ROUNDING_ERROR: f64 = 0.0055;

/// What the teacher has decided about one submission, or about one problem in it.
///
/// The numbers stay as the teacher gave them, whatever scale the marks get later.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Override {
    /// The mark to give in place of the computed one.
    pub score: Option<f64>,
    /// The points to add after the late penalty. A negative number takes points away.
    pub adjust: f64,
    /// The scale that `score` and `adjust` were given on, if it is known.
    pub out_of: Option<f64>,
    /// An earlier scale on which the teacher gave exactly the same numbers. If there is one, the
    /// teacher may have forgotten to convert the numbers, so they could be meant for either scale.
    pub first_out_of: Option<f64>,
    pub comment: String,
    /// Whether the late penalty is waived.
    pub waive_late: bool,
    /// An extended deadline.
    pub due: Option<Moment>,
    /// The time at which the work counts as handed in.
    pub handed_in: Option<Moment>,
    /// The computed mark that `score` replaced. It is `None` for a score that has only just been
    /// given, which replaces the present computed mark.
    pub replaced: Option<ReplacedMark>,
    /// The overrides for single problems, by the problems' labels.
    pub problems: BTreeMap<String, Override>,
}

/// A computed mark that the teacher's score replaced, with the scale that it was on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReplacedMark {
    pub computed_score: Option<f64>,
    pub out_of: f64,
}

impl Override {
    /// Converts the override to a scale whose highest mark is `highest`.
    pub fn scaled_to(&self, highest: f64) -> Self {
        let mut converted = self.clone();
        converted.out_of = Some(highest);
        if let Some(out_of) = self.out_of
            && out_of != highest
        {
            converted.score = self.score.map(|score| rescale(score, out_of, highest));
            converted.adjust = rescale(self.adjust, out_of, highest);
        }
        converted
    }

    /// Whether the override has a score or an adjustment.
    pub fn changes_the_mark(&self) -> bool {
        self.score.is_some() || self.adjust != 0.0
    }

    /// Whether the computed mark has changed since `score` replaced it.
    pub fn is_outdated(&self, computed: Option<f64>, highest: f64) -> bool {
        let Some(replaced) = self.replaced else {
            return false;
        };
        self.score.is_some() && !replaced.is_same_mark(computed, highest)
    }

    /// Merges in another override for the same student, such as a second teacher's. Both must be
    /// on the same scale. Fails if they give different scores or times.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.score = agreed_value(self.score, other.score, "score")?;
        self.due = agreed_value(self.due, other.due, "due")?;
        self.handed_in = agreed_value(self.handed_in, other.handed_in, "handed-in")?;

        self.adjust += other.adjust;
        self.waive_late |= other.waive_late;
        self.out_of = self.out_of.or(other.out_of);
        self.first_out_of = self.first_out_of.or(other.first_out_of);
        self.replaced = self.replaced.or(other.replaced);

        if !self.comment.is_empty() && !other.comment.is_empty() {
            self.comment.push('\n');
        }
        self.comment += &other.comment;

        for (label, others_override) in &other.problems {
            let problem_override = self.problems.entry(label.clone()).or_default();
            problem_override.merge(others_override)?;
        }
        Ok(())
    }

    /// Merges in the override for another member of the same team, since a team has one mark.
    ///
    /// A comment that both have counts once. The team gets the later deadline and the earlier time
    /// of handing in.
    pub fn merge_teammate(&mut self, teammate: &Self) -> Result<()> {
        let mut teammate = teammate.on_scale_of(self);
        ensure!(
            self.adjust == 0.0 || teammate.adjust == 0.0,
            "both have an `adjust`, and a team has one mark; keep one"
        );
        ensure!(
            !contradict(&self.score, &teammate.score),
            "they have different scores, and a team has one mark; keep one"
        );

        // These fields are taken out of `teammate`, so that `merge` does not handle them again.
        if let Some(due) = teammate.due.take()
            && self
                .due
                .is_none_or(|current| due.local_datetime() >= current.local_datetime())
        {
            self.due = Some(due);
        }
        if let Some(time) = teammate.handed_in.take()
            && self
                .handed_in
                .is_none_or(|current| time.local_datetime() < current.local_datetime())
        {
            self.handed_in = Some(time);
        }
        if teammate.comment == self.comment {
            teammate.comment.clear();
        }
        for (label, teammates_override) in std::mem::take(&mut teammate.problems) {
            let problem_override = self.problems.entry(label).or_default();
            problem_override.merge_teammate(&teammates_override)?;
        }

        self.merge(&teammate)
    }

    /// Takes over what is remembered about an earlier override that this one repeats: the computed
    /// mark that its score replaced, and the scale that its numbers were first given on.
    pub fn inherit_history(&mut self, earlier: &Self) {
        if self.score == earlier.on_scale_of(self).score {
            self.replaced = earlier.replaced;
        }

        let has_same_numbers = self.score == earlier.score && self.adjust == earlier.adjust;
        let depends_on_the_scale =
            self.score.is_some_and(|score| score > 0.0) || self.adjust != 0.0;
        if has_same_numbers && depends_on_the_scale {
            let first_scale = earlier.first_out_of.or(earlier.out_of);
            self.first_out_of = if first_scale == self.out_of {
                None
            } else {
                first_scale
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
        (earlier.score.is_none() || earlier.score == self.score)
            && (earlier.adjust == 0.0 || earlier.adjust == self.adjust)
            && (earlier.due.is_none() || earlier.due == self.due)
            && (earlier.handed_in.is_none() || earlier.handed_in == self.handed_in)
            && (!earlier.waive_late || self.waive_late)
            && self.comment.contains(&earlier.comment)
    }

    /// Converts this override to the scale of `other`, if that scale is known.
    fn on_scale_of(&self, other: &Self) -> Self {
        match other.out_of {
            Some(highest) => self.scaled_to(highest),
            None => self.clone(),
        }
    }
}

impl ReplacedMark {
    /// Converts the replaced mark to a scale whose highest mark is `highest`.
    pub fn scaled_to(self, highest: f64) -> Option<f64> {
        Some(rescale(self.computed_score?, self.out_of, highest))
    }

    /// Whether `computed` out of `highest` is the same mark, allowing for the rounding of both.
    fn is_same_mark(self, computed: Option<f64>, highest: f64) -> bool {
        let (Some(old_mark), Some(new_mark)) = (self.computed_score, computed) else {
            return self.computed_score.is_none() && computed.is_none();
        };
        // Any mark converts to 0 out of 0, but 0 out of 0 converts to no other mark.
        if highest == 0.0 {
            return true;
        }
        if self.out_of == 0.0 {
            return false;
        }

        let old_share = old_mark / self.out_of;
        let new_share = new_mark / highest;
        let tolerance = ROUNDING_ERROR / self.out_of + ROUNDING_ERROR / highest;
        (old_share - new_share).abs() < tolerance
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
            replaced: Some(ReplacedMark {
                computed_score: Some(6.67),
                out_of: 10.0,
            }),
            ..Override::default()
        }
    }

    #[test]
    fn a_finer_scale_alone_does_not_outdate_a_score() {
        assert!(!score_replacing_two_thirds().is_outdated(Some(66.67), 100.0));
    }

    #[test]
    fn a_changed_or_missing_computed_mark_outdates_a_score() {
        assert!(score_replacing_two_thirds().is_outdated(Some(67.0), 100.0));
        assert!(score_replacing_two_thirds().is_outdated(None, 10.0));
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
            adjust: -5.0,
            ..Override::default()
        };
        assert!(adjustment.clone().merge_teammate(&adjustment).is_err());
    }
}
