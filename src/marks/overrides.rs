//! The teacher's own marks and comments.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::moment::Moment;
use crate::text::{self, same_id};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub score: Option<f64>,
    pub comment: String,
    pub waive_late: bool,
    /// Points added or taken after lateness.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub adjust: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<Moment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handed_in: Option<Moment>,
    /// Present where the computed mark has changed since `score` replaced it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<Replaced>,
    /// For single problems of a lab, by their names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub problems: BTreeMap<String, Override>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replaced {
    pub computed_score: Option<f64>,
}

pub(super) fn is_zero(number: &f64) -> bool {
    *number == 0.0
}

impl Override {
    /// Joins another marker's row to this one.
    fn join(&mut self, other: &Self) -> Result<()> {
        fn agreed<T: PartialEq + Copy>(own: Option<T>, other: Option<T>, column: &str) -> Result<Option<T>> {
            ensure!(
                own.is_none() || other.is_none() || own == other,
                "an earlier file gives another `{column}`; keep one"
            );
            Ok(own.or(other))
        }
        self.score = agreed(self.score, other.score, "score")?;
        self.due = agreed(self.due, other.due, "due")?;
        self.handed_in = agreed(self.handed_in, other.handed_in, "handed-in")?;
        let comments = [&*self.comment, &*other.comment].into_iter().filter(|own| !own.is_empty());
        self.comment = comments.collect::<Vec<_>>().join("\n");
        (self.adjust, self.waive_late) = (self.adjust + other.adjust, self.waive_late || other.waive_late);
        Ok(())
    }

    /// Keeps the record of what was replaced only while it differs from what is computed now.
    pub fn compare_with(&mut self, computed: Option<f64>) {
        // Rescaling may move a mark by its last decimal.
        let is_same = |own: &mut Replaced| {
            own.computed_score
                .zip(computed)
                .map_or(own.computed_score == computed, |(then, now)| (then - now).abs() < 0.011)
        };
        let has_score = self.score.is_some();
        self.replaced.take_if(|own| !has_score || is_same(own));
    }

    /// A score that is given again still replaces what it first did.
    pub fn inherit(&mut self, earlier: &Self) {
        self.replaced = earlier.replaced.filter(|_| self.score == earlier.score);
        for (name, own) in &mut self.problems {
            earlier.problems.get(name).inspect(|earlier| own.inherit(earlier));
        }
    }

    /// What the teacher wrote, and no more.
    pub fn as_given(&self) -> Self {
        let problems = self.problems.iter().map(|(name, own)| (name.clone(), own.as_given())).collect();
        Self { replaced: None, problems, ..self.clone() }
    }
}

/// An override as the teacher wrote it.
pub struct OverrideRow {
    pub id: String,
    /// Empty for the whole hand-in.
    pub problem: String,
    /// Where it was written, for messages.
    pub place: String,
    /// The position of its file among those given.
    pub file: usize,
    pub value: Override,
}

/// Each override by its student's exact id. Refuses a row that matches nobody, or a mark out of range.
/// `shares` are the highest marks of a lab's problems.
pub fn match_overrides(
    rows: &[OverrideRow],
    ids: &[&str],
    max_score: f64,
    shares: &[(String, f64)],
) -> Result<BTreeMap<String, Override>> {
    let (mut matched, mut seen) = (BTreeMap::<String, Override>::new(), BTreeSet::new());
    for OverrideRow { id, problem, place, file, value } in rows {
        let alike: Vec<&str> = ids.iter().copied().filter(|own| same_id(own, id)).collect();
        let student = alike.iter().find(|own| alike.len() == 1 || *own == id).with_context(|| {
            let ids = text::list(ids.iter().map(|id| text::one_line(id, 40)));
            format!("{place}: the override for `{id}` matches nobody; the ids are {ids}")
        })?;
        let share = shares.iter().find(|(name, _)| name.eq_ignore_ascii_case(problem));
        ensure!(
            problem.is_empty() || share.is_some(),
            "{place}: no problem of this grading is named `{problem}`; correct it, or leave the cell empty"
        );
        let max_score = share.map_or(max_score, |(_, highest)| *highest);
        let in_range = value.score.is_none_or(|score| (0.0..=max_score).contains(&score));
        ensure!(in_range, "{place}: the score of {id} must be from 0 to {}", text::number(max_score));
        ensure!(
            seen.insert((*file, *student, share.map(|(name, _)| name))),
            "{place}: {id} has a row already; keep one"
        );
        let whole = matched.entry((*student).to_owned()).or_default();
        let joined = match share {
            // Lateness is of the whole hand-in.
            Some((name, _)) => {
                let Override { waive_late, due, handed_in, .. } = *value;
                let of_whole = whole.join(&Override { waive_late, due, handed_in, ..Override::default() });
                of_whole.and(whole.problems.entry(name.clone()).or_default().join(value))
            }
            None => whole.join(value),
        };
        joined.with_context(|| format!("{place}: for {id}"))?;
    }
    Ok(matched)
}
