//! Adds the students who were not graded this time to the results of a regrade. Each of them either
//! keeps an earlier row, or is remembered without a row.
//!
//! An owner is the student or the team that a submission belongs to. A row holds the results of one
//! submission.

use std::collections::HashSet;

use crate::results::{Results, Row};
use crate::submission::{Owner, take_unused_id};

/// Builds the results, and makes sure that ids stay distinct and that nobody is in two rows.
pub struct ResultsBuilder {
    pub results: Results,
    /// The owners of the rows that were graded this time.
    graded_owners: Vec<Owner>,
    taken_ids: HashSet<String>,
}

impl ResultsBuilder {
    /// Starts from results that hold only the newly graded rows.
    pub fn new(results: Results) -> Self {
        let graded_owners: Vec<Owner> = results.rows.iter().map(|row| row.owner.clone()).collect();
        let taken_ids = graded_owners.iter().map(|owner| owner.id.clone()).collect();
        Self {
            results,
            graded_owners,
            taken_ids,
        }
    }

    pub fn has_new_row(&self, owner: &Owner) -> bool {
        self.graded_owners
            .iter()
            .any(|graded_owner| graded_owner.id == owner.id)
    }

    /// Adds an owner with their earlier row. Returns their id in the results, which is a new id if
    /// somebody else has taken theirs.
    pub fn add_with_earlier_row(&mut self, owner: &Owner, row: &Row) -> String {
        let owner = self.make_distinct(owner);
        let id = owner.id.clone();
        self.results.rows.push(Row {
            owner,
            ..row.clone()
        });
        id
    }

    /// Adds an owner without a row. Returns their id in the results, which is a new id if somebody
    /// else has taken theirs.
    pub fn add_without_row(&mut self, owner: &Owner) -> String {
        let owner = self.make_distinct(owner);
        let id = owner.id.clone();
        self.results.owners_without_row.push(owner);
        id
    }

    /// Copies an owner under an id that nobody else has, and marks that id as taken. A team loses
    /// any member who has a new row, since nobody may be in two rows.
    fn make_distinct(&mut self, owner: &Owner) -> Owner {
        let mut distinct = owner.clone();
        distinct.id = take_unused_id(&owner.id, &mut self.taken_ids);
        if owner.is_team() {
            for graded_owner in &self.graded_owners {
                distinct
                    .origin
                    .members
                    .retain(|member| !graded_owner.includes(member));
            }
        }
        distinct
    }
}
