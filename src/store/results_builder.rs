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
        distinct.set_marking_key(owner.marking_key());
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::examples::graded;
    use crate::submission::Person;

    fn owner_with_members(id: &str, member_ids: &[&str]) -> Owner {
        let members = member_ids.iter().map(|&member_id| Person {
            ids: vec![member_id.to_owned()],
            ..Person::default()
        });
        let mut owner = Owner::with_id(id);
        owner.set_members(members.collect());
        owner
    }

    /// A builder whose only new row is that of the team t1, which consists of s01 and s02.
    fn builder_with_graded_team() -> ResultsBuilder {
        let mut results = graded(&["t1 AC AC"]);
        results.rows[0].owner = owner_with_members("t1", &["s01", "s02"]);
        ResultsBuilder::new(results)
    }

    #[test]
    fn a_kept_team_loses_a_member_who_has_a_new_row() {
        let mut builder = builder_with_graded_team();
        let team = owner_with_members("t2", &["s02", "s03", "s04"]);
        builder.add_with_earlier_row(&team, &Row::default());

        let without_s02 = owner_with_members("t2", &["s03", "s04"]);
        assert_eq!(builder.results.rows[1].owner, without_s02);
    }

    #[test]
    fn a_single_student_who_has_joined_a_graded_team_is_still_known_as_that_person() {
        let mut builder = builder_with_graded_team();
        let student = owner_with_members("s02", &["s02"]);
        builder.add_without_row(&student);
        assert_eq!(builder.results.owners_without_row, [student]);
    }
}
