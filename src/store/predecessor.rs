//! What the last grading knew of each person or team.

use super::counterparts::Counterparts;
use crate::marks::Override;
use crate::results::{Results, Row, Terms};
use crate::submission::Owner;

pub struct Predecessor {
    pub owner: Owner,
    /// With a result for each of the present problems. `None` for one of the absent.
    pub row: Option<Row>,
    pub decision: Option<Override>,
    /// Whether they were seen to hand in, even if that work has no row.
    pub has_handed_in: bool,
    /// The position of the same person or team in the present class.
    pub successor: Option<usize>,
}

impl Predecessor {
    /// Everybody in the earlier results, carried over to the problems of `terms`. None has a successor yet.
    pub fn all_in(earlier: &Results, terms: &Terms) -> Vec<Self> {
        let counterparts = Counterparts::between(&earlier.terms, terms);
        let predecessor = |owner: &Owner, row: Option<&Row>| Self {
            owner: owner.clone(),
            row: row.map(|row| counterparts.carry_row(row)),
            decision: earlier
                .overrides
                .get(&owner.id)
                .map(|decision| counterparts.carry_override(decision)),
            has_handed_in: earlier.ungraded.contains(&owner.id)
                || row.is_some_and(|row| !row.is_no_show()),
            successor: None,
        };
        let with_rows = earlier
            .rows
            .iter()
            .map(|row| predecessor(&row.owner, Some(row)));
        with_rows
            .chain(earlier.absent.iter().map(|owner| predecessor(owner, None)))
            .collect()
    }

    /// Their row, unless it is for handing in nothing.
    pub fn work(&self) -> Option<&Row> {
        self.row.as_ref().filter(|row| !row.is_no_show())
    }
}
