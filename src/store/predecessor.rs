//! What the last grading knew about each student or team.
//!
//! A student can have another id in the next download of submissions. So the student as the last
//! grading knew them is called the predecessor, and the same student now is the successor.
//!
//! An owner is the student or the team that a submission belongs to. A row holds the results of one
//! owner's submission.

use super::problem_map::ProblemMap;
use crate::marks::Override;
use crate::moment::Moment;
use crate::results::{Results, Row, Terms};
use crate::submission::Owner;

pub struct Predecessor {
    pub owner: Owner,
    /// Their row in the earlier results, if they had one.
    pub row: Option<Row>,
    /// The mark or comment that the teacher gave them by hand.
    pub teacher_override: Option<Override>,
    /// Whether they are known to have handed in a submission, even if it was not graded.
    pub has_handed_in: bool,
    /// The index of the same student or team in the present class.
    pub successor: Option<usize>,
}

impl Predecessor {
    /// Lists everybody in the earlier results. None of them has a successor yet.
    ///
    /// Problems may have been renamed, added or removed since. So each row and override is
    /// converted to the problems of `present_terms`, which describes the assignment as it is now.
    pub fn list_from(earlier: &Results, present_terms: &Terms) -> Vec<Self> {
        let problem_map = ProblemMap::new(&earlier.terms, present_terms);
        let mut predecessors = Vec::new();
        for row in &earlier.rows {
            let mut predecessor = Self::without_row(&row.owner, earlier, &problem_map);
            predecessor.row = Some(problem_map.convert_row(row));
            if !row.is_no_show() {
                predecessor.has_handed_in = true;
            }
            predecessors.push(predecessor);
        }
        for owner in &earlier.owners_without_row {
            predecessors.push(Self::without_row(owner, earlier, &problem_map));
        }
        predecessors
    }

    /// Gathers what the earlier results say about an owner, apart from their row.
    fn without_row(owner: &Owner, earlier: &Results, problem_map: &ProblemMap) -> Self {
        let teacher_override = earlier.overrides.get(&owner.id);
        Self {
            owner: owner.clone(),
            row: None,
            teacher_override: teacher_override.map(|stored| problem_map.convert_override(stored)),
            has_handed_in: earlier.ungraded_ids.contains(&owner.id),
            successor: None,
        }
    }

    /// When they handed in, by the teacher's word or else the platform's.
    pub fn handed_in(&self) -> Option<Moment> {
        let given_time = self
            .teacher_override
            .as_ref()
            .and_then(|given| given.handed_in);
        given_time.or(self.row.as_ref()?.arrival.handed_in)
    }

    /// Their row, unless it only records that they handed in nothing.
    pub fn row_with_submission(&self) -> Option<&Row> {
        self.row.as_ref().filter(|row| !row.is_no_show())
    }
}
