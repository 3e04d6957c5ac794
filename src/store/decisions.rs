//! Gives each row of the teacher's overrides to its student or team.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use crate::log::Log;
use crate::marks::Override;
use crate::results::Terms;
use crate::submission::{Owner, find_by_id};
use crate::text;

/// An override as the teacher wrote it.
pub struct OverrideRow {
    pub id: String,
    /// Empty for the whole submission.
    pub problem: String,
    /// Where it was written, for messages.
    pub place: String,
    /// The position of its file among those given.
    pub file: usize,
    pub value: Override,
}

/// Each override by the position of its owner. Refuses a row that matches nobody, or a mark out of range.
pub fn match_overrides(
    rows: &[OverrideRow],
    owners: &[&Owner],
    terms: &Terms,
    log: &dyn Log,
) -> Result<BTreeMap<usize, Override>> {
    let mut by_owner: BTreeMap<usize, Override> = BTreeMap::new();
    let mut remarks = BTreeSet::new();
    for markers_rows in rows.chunk_by(|one, other| one.file == other.file) {
        let mut markers_decisions: BTreeMap<usize, (&OverrideRow, Override)> = BTreeMap::new();
        let mut seen = BTreeSet::new();
        for row in markers_rows {
            let position = owner_of(row, owners)?;
            let decision = decision_in(row, terms)?;
            let is_first =
                seen.insert((position, text::id_key(&row.id), row.problem.to_lowercase()));
            ensure!(
                is_first,
                "{}: {} has a row already; keep one",
                row.place,
                row.id
            );
            remarks.extend(whom_it_changes(&row.id, position, owners));

            let (first_row, joined) = markers_decisions
                .entry(position)
                .or_insert((row, Override::default()));
            if text::same_id(&first_row.id, &row.id) {
                joined
                    .merge(&decision)
                    .with_context(|| format!("{}: for {}", row.place, row.id))?;
            } else {
                let context = || {
                    format!(
                        "{}: {} and {} have one submission",
                        row.place, first_row.id, row.id
                    )
                };
                joined.merge_teammate(&decision).with_context(context)?;
            }
        }
        for (position, (row, decision)) in markers_decisions {
            let joined = by_owner.entry(position).or_default();
            joined
                .merge(&decision)
                .with_context(|| format!("{}: for {}", row.place, row.id))?;
        }
    }
    for remark in remarks {
        log.warn(&remark);
    }
    Ok(by_owner)
}

fn owner_of(row: &OverrideRow, owners: &[&Owner]) -> Result<usize> {
    find_by_id(owners, &row.id).with_context(|| {
        let ids = text::list(owners.iter().map(|owner| text::one_line(&owner.id, 40)));
        format!(
            "{}: the override for `{}` matches nobody; the ids are {ids}",
            row.place, row.id
        )
    })
}

/// The row as a decision about a whole submission, which records the scale that it is given on.
fn decision_in(row: &OverrideRow, terms: &Terms) -> Result<Override> {
    let OverrideRow {
        id,
        problem: name,
        place,
        value,
        ..
    } = row;
    let on_scale = |highest: f64| {
        let is_in_range = value
            .score
            .is_none_or(|score| (0.0..=highest).contains(&score));
        ensure!(
            is_in_range,
            "{place}: the score of {id} must be from 0 to {}",
            text::number(highest)
        );
        Ok(Override {
            out_of: Some(highest),
            ..value.clone()
        })
    };
    if name.is_empty() {
        return on_scale(terms.scheme.max_score);
    }
    let problem = terms.problem_named(name).with_context(|| {
        format!("{place}: no problem of this grading is named `{name}`; correct it, or leave the cell empty")
    })?;
    // Lateness is about the whole submission, whichever problem's row gives it.
    Ok(Override {
        out_of: Some(terms.scheme.max_score),
        waive_late: value.waive_late,
        due: value.due,
        handed_in: value.handed_in,
        problems: [(
            problem.label.as_str().to_owned(),
            on_scale(terms.worth_of(problem))?,
        )]
        .into(),
        ..Override::default()
    })
}

/// A remark where an id may not mean the one student that the teacher had in mind.
fn whom_it_changes(id: &str, position: usize, owners: &[&Owner]) -> Option<String> {
    let owner = owners[position];
    let is_also_anothers = !owner.has_member(id) && owners.iter().any(|other| other.has_member(id));
    let warning = if is_also_anothers {
        ". That number is also another student's; use another id of theirs if you meant them"
    } else {
        ""
    };
    (owner.members().len() > 1 || is_also_anothers).then(|| {
        format!(
            "the override for {id} changes {}{warning}",
            described(owner)
        )
    })
}

/// An owner as a message names them, with every member of a team.
pub fn described(owner: &Owner) -> String {
    let id = text::one_line(&owner.id, 40);
    match owner.shown_name() {
        Some(name) if owner.members().len() > 1 => {
            let members = owner
                .members()
                .iter()
                .map(|person| text::one_line(person.id(), 40));
            format!(
                "all of {}: {}",
                text::one_line(name, 80),
                text::list(members)
            )
        }
        _ => id,
    }
}
