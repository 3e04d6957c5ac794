//! Gives everybody one place in the results of a regrade: a new row, a kept row, or the list of the absent.

use std::collections::HashSet;

use crate::results::{Results, Row};
use crate::submission::{Owner, unused_id};

/// Keeps ids distinct, and each person in one row.
pub struct Register {
    pub results: Results,
    /// The owners of the new rows.
    graded: Vec<Owner>,
    taken_ids: HashSet<String>,
}

impl Register {
    /// `results` holds the new rows alone.
    pub fn of(results: Results) -> Self {
        let graded: Vec<Owner> = results.rows.iter().map(|row| row.owner.clone()).collect();
        let taken_ids = graded.iter().map(|owner| owner.id.clone()).collect();
        Self {
            results,
            graded,
            taken_ids,
        }
    }

    pub fn has_new_row(&self, owner: &Owner) -> bool {
        self.graded.iter().any(|graded| graded.id == owner.id)
    }

    /// Adds an owner who has no new row, with the row that they keep or else as absent. Returns their id now.
    ///
    /// A team loses any member who has a new row.
    pub fn add(&mut self, owner: &Owner, kept_row: Option<&Row>) -> String {
        let id = unused_id(&owner.id, &mut self.taken_ids);
        let mut added = Owner {
            id: id.clone(),
            ..owner.clone()
        };
        if owner.is_team() {
            added
                .origin
                .members
                .retain(|person| !self.graded.iter().any(|graded| graded.includes(person)));
        }
        match kept_row {
            Some(row) => self.results.rows.push(Row {
                owner: added,
                ..row.clone()
            }),
            None => self.results.absent.push(added),
        }
        id
    }
}
