//! The teacher's own marks and comments.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::text::{self, same_id};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub score: Option<f64>,
    pub comment: String,
    pub waive_late: bool,
}

/// An override as the teacher wrote it.
pub struct OverrideRow {
    pub id: String,
    /// Where it was written, for messages.
    pub place: String,
    pub value: Override,
}

/// Each override by its student's exact id. Refuses a row that matches nobody, or a mark out of range.
pub fn match_overrides(
    rows: &[OverrideRow],
    ids: &[&str],
    max_score: f64,
) -> Result<BTreeMap<String, Override>> {
    let mut matched = BTreeMap::new();
    for OverrideRow { id, place, value } in rows {
        let alike: Vec<&str> = ids.iter().copied().filter(|own| same_id(own, id)).collect();
        let student = alike.iter().find(|own| alike.len() == 1 || *own == id).with_context(|| {
            let ids = text::list(ids.iter().map(|id| text::one_line(id, 40)));
            format!("{place}: the override for `{id}` matches nobody; the ids are {ids}")
        })?;
        let in_range = value.score.is_none_or(|score| (0.0..=max_score).contains(&score));
        ensure!(in_range, "{place}: the score of {id} must be from 0 to {}", text::number(max_score));
        let earlier = matched.insert((*student).to_owned(), value.clone());
        ensure!(earlier.is_none(), "{place}: {id} has a row already; keep one");
    }
    Ok(matched)
}
