//! The teacher's own marks and comments.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::text::{self, same_id};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub score: Option<f64>,
    pub comment: String,
    pub waive_late: bool,
    /// For single problems of a lab, by their names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub problems: BTreeMap<String, Override>,
}

/// An override as the teacher wrote it.
pub struct OverrideRow {
    pub id: String,
    /// Empty for the whole hand-in.
    pub problem: String,
    /// Where it was written, for messages.
    pub place: String,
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
    for OverrideRow { id, problem, place, value } in rows {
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
            seen.insert((*student, share.map(|(name, _)| name))),
            "{place}: {id} has a row already; keep one"
        );
        let whole = matched.entry((*student).to_owned()).or_default();
        whole.waive_late |= value.waive_late;
        match share {
            Some((name, _)) => drop(whole.problems.insert(name.clone(), value.clone())),
            None => (whole.score, whole.comment) = (value.score, value.comment.clone()),
        }
    }
    Ok(matched)
}
