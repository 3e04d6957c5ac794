//! The teacher's own marks and comments.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::rounding::rescaled;
use crate::moment::Moment;

/// How far rounding may have moved a mark, with a little to spare.
const ROUNDING: f64 = 0.0055;

/// What the teacher has decided about one submission. It stays as it was given, whatever scale the marks get later.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Override {
    pub score: Option<f64>,
    /// Points added or taken after lateness.
    pub adjust: f64,
    /// The highest mark when `score` and `adjust` were given. `None` if that is unknown.
    pub out_of: Option<f64>,
    /// What `out_of` was when these very numbers were first given, if it was another. They may be meant for either.
    pub first_out_of: Option<f64>,
    pub comment: String,
    pub waive_late: bool,
    pub due: Option<Moment>,
    pub handed_in: Option<Moment>,
    /// The computed mark that `score` took the place of. `None` while it replaces the present one.
    pub replaced: Option<Replaced>,
    /// The decisions about single problems, by their labels.
    pub problems: BTreeMap<String, Override>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Replaced {
    pub computed: Option<f64>,
    pub out_of: f64,
}

impl Override {
    /// The same decision where the highest mark is `highest`.
    pub fn on_scale(&self, highest: f64) -> Self {
        let mut scaled = Self {
            out_of: Some(highest),
            ..self.clone()
        };
        if let Some(out_of) = self.out_of.filter(|&out_of| out_of != highest) {
            scaled.score = self.score.map(|score| rescaled(score, out_of, highest));
            scaled.adjust = rescaled(self.adjust, out_of, highest);
        }
        scaled
    }

    /// Whether it gives or takes any points.
    pub fn changes_the_mark(&self) -> bool {
        self.score.is_some() || self.adjust != 0.0
    }

    /// Whether the computed mark has changed since `score` replaced it.
    pub fn is_outdated(&self, computed: Option<f64>, highest: f64) -> bool {
        self.score.is_some()
            && self
                .replaced
                .is_some_and(|replaced| !replaced.equals(computed, highest))
    }

    /// Adds another marker's decision to this one. Both must be on one scale.
    pub fn join(&mut self, other: &Self) -> Result<()> {
        self.score = agreed(self.score, other.score, "score")?;
        self.due = agreed(self.due, other.due, "due")?;
        self.handed_in = agreed(self.handed_in, other.handed_in, "handed-in")?;
        self.adjust += other.adjust;
        self.waive_late |= other.waive_late;
        self.out_of = self.out_of.or(other.out_of);
        self.first_out_of = self.first_out_of.or(other.first_out_of);
        self.replaced = self.replaced.or(other.replaced);
        if !self.comment.is_empty() && !other.comment.is_empty() {
            self.comment.push('\n');
        }
        self.comment += &other.comment;
        for (problem, decision) in &other.problems {
            self.problems
                .entry(problem.clone())
                .or_default()
                .join(decision)?;
        }
        Ok(())
    }

    /// Adds the decision about another member of the same team, who share one mark.
    ///
    /// What is said of both counts once, and the team gets the longest extension.
    pub fn join_teammate(&mut self, teammate: &Self) -> Result<()> {
        let mut other = self.alike_in_scale(teammate);
        ensure!(
            self.adjust == 0.0 || other.adjust == 0.0,
            "both have an `adjust`, and a team has one mark; keep one"
        );
        ensure!(
            agreed(self.score, other.score, "score").is_ok(),
            "they have different scores, and a team has one mark; keep one"
        );
        self.due = self
            .due
            .into_iter()
            .chain(other.due.take())
            .max_by_key(|due| due.on_the_clock());
        self.handed_in = self
            .handed_in
            .into_iter()
            .chain(other.handed_in.take())
            .min_by_key(|time| time.on_the_clock());
        if other.comment == self.comment {
            other.comment.clear();
        }
        for (problem, decision) in std::mem::take(&mut other.problems) {
            self.problems
                .entry(problem)
                .or_default()
                .join_teammate(&decision)?;
        }
        self.join(&other)
    }

    /// A score that is given again still replaces what it first did.
    pub fn inherit(&mut self, earlier: &Self) {
        if self.score == self.alike_in_scale(earlier).score {
            self.replaced = earlier.replaced;
        }
        let has_same_numbers = self.score == earlier.score && self.adjust == earlier.adjust;
        let depends_on_the_scale =
            self.score.is_some_and(|score| score > 0.0) || self.adjust != 0.0;
        if has_same_numbers && depends_on_the_scale {
            self.first_out_of = earlier
                .first_out_of
                .or(earlier.out_of)
                .filter(|&first| Some(first) != self.out_of);
        }
        for (problem, decision) in &mut self.problems {
            if let Some(earlier_decision) = earlier.problems.get(problem) {
                decision.inherit(earlier_decision);
            }
        }
    }

    /// Whether it says all that `earlier` did.
    pub fn includes(&self, earlier: &Self) -> bool {
        let scaled = self.alike_in_scale(earlier);
        let includes_problem = |(problem, decision): (&String, &Self)| {
            self.problems
                .get(problem)
                .is_some_and(|later| later.includes(decision))
        };
        (scaled.score.is_none() || scaled.score == self.score)
            && (scaled.adjust == 0.0 || scaled.adjust == self.adjust)
            && (earlier.due.is_none() || earlier.due == self.due)
            && (earlier.handed_in.is_none() || earlier.handed_in == self.handed_in)
            && (!earlier.waive_late || self.waive_late)
            && self.comment.contains(&earlier.comment)
            && earlier.problems.iter().all(includes_problem)
    }

    /// `other` on the scale of this one.
    fn alike_in_scale(&self, other: &Self) -> Self {
        self.out_of
            .map_or_else(|| other.clone(), |out_of| other.on_scale(out_of))
    }
}

impl Replaced {
    /// The mark that was replaced, where the highest is `highest`.
    pub fn on_scale(self, highest: f64) -> Option<f64> {
        self.computed
            .map(|computed| rescaled(computed, self.out_of, highest))
    }

    /// Both marks were rounded, each on its own scale.
    fn equals(self, computed: Option<f64>, highest: f64) -> bool {
        let (Some(then), Some(now)) = (self.computed, computed) else {
            return self.computed == computed;
        };
        if self.out_of == 0.0 || highest == 0.0 {
            return highest == 0.0;
        }
        (then / self.out_of - now / highest).abs() < ROUNDING / self.out_of + ROUNDING / highest
    }
}

fn agreed<T: PartialEq>(one: Option<T>, other: Option<T>, column: &str) -> Result<Option<T>> {
    ensure!(
        one.is_none() || other.is_none() || one == other,
        "an earlier file gives another `{column}`; keep one"
    );
    Ok(one.or(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finer_scale_alone_does_not_outdate_a_score() {
        let replaced = Some(Replaced {
            computed: Some(6.67),
            out_of: 10.0,
        });
        let decision = Override {
            score: Some(8.0),
            replaced,
            ..Override::default()
        };
        assert!(!decision.is_outdated(Some(66.67), 100.0));
        assert!(decision.is_outdated(Some(67.0), 100.0));
        assert!(decision.is_outdated(None, 10.0));
    }

    #[test]
    fn teammates_share_a_comment_and_the_longest_extension_but_no_two_adjustments() {
        let extended = |due: &str| Override {
            due: due.parse().ok(),
            comment: "Ill".into(),
            ..Override::default()
        };
        let mut team = extended("2026-03-05");
        team.join_teammate(&extended("2026-03-03")).unwrap();
        assert_eq!(team, extended("2026-03-05"));

        let adjusted = Override {
            adjust: -5.0,
            ..Override::default()
        };
        assert!(adjusted.clone().join_teammate(&adjusted).is_err());
    }
}
