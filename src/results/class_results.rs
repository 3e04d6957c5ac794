//! Everything that is known about a class after a grading.
//!
//! An owner is the student or the team that a submission belongs to. A row holds the facts about
//! one owner's submission, such as its verdicts. A sheet is a list of students that was exported
//! from a learning platform, such as Moodle.

use std::collections::{BTreeMap, BTreeSet};

use super::row::Row;
use super::terms::Terms;
use crate::marks::{Marking, Override};
use crate::submission::{Layout, Origin, Owner, Ownership, StudentsInSheet, match_people};
use crate::verdict::Verdict;

/// The facts of a grading and the teacher's overrides. It holds no marks: `MarkedResults` computes
/// them.
#[derive(Clone, Debug, Default)]
pub struct Results {
    /// What was graded, and how it is marked.
    pub terms: Terms,
    /// The facts about each submission, sorted by the owner's id.
    pub rows: Vec<Row>,
    /// The owners who are known but have no row at present. They are remembered so that nobody
    /// else is mistaken for them in a later grading.
    pub owners_without_row: Vec<Owner>,
    /// The ids of the owners who handed in a submission, but who have no row for it. A student who
    /// handed in nothing gets a mark of zero, and these owners must not be taken for such students.
    pub ungraded_ids: BTreeSet<String>,
    /// The marks and comments that the teacher gave by hand, by the owner's id. The owner may be in
    /// `rows` or in `owners_without_row`.
    pub overrides: BTreeMap<String, Override>,
    /// What was entered in `marks.csv` or on the page. It counts as one more marker.
    pub marking: Marking,
    /// This is false if the grading was interrupted before every submission had a row.
    pub is_complete: bool,
}

impl Results {
    /// The owners of the rows in their order, followed by the owners without a row.
    pub fn owners(&self) -> Vec<&Owner> {
        let row_owners = self.rows.iter().map(|row| &row.owner);
        row_owners.chain(&self.owners_without_row).collect()
    }

    pub fn row_of(&self, owner: &Owner) -> Option<&Row> {
        self.rows.iter().find(|row| row.owner.id == owner.id)
    }

    /// Says for each person in a sheet which row is theirs, if any.
    pub fn match_rows_with_sheet(&self, sheet: &StudentsInSheet) -> Vec<Ownership> {
        let owners: Vec<Owner> = self
            .rows
            .iter()
            .map(|row| owner_with_origin(row, sheet))
            .collect();
        let owner_refs: Vec<&Owner> = owners.iter().collect();
        match_people(&sheet.people, &owner_refs)
    }
}

/// A row's owner, with their origin filled in if it is missing.
///
/// The origin says which platform a submission came from, and how that platform spells the owner's
/// name. Fleetgrade's first release did not record it. If the sheet is Moodle's, a downloaded
/// submission from that release is assumed to come from Moodle too.
pub fn owner_with_origin(row: &Row, sheet: &StudentsInSheet) -> Owner {
    let mut owner = row.owner.clone();
    let is_origin_missing = owner.origin == Origin::default();
    if is_origin_missing {
        // NS stands for "not submitted".
        let has_handed_in = row.verdict() != Verdict::Ns;
        // A submission in a plain folder has only an id. A platform's download gives a name too.
        let is_from_a_download = owner.name.is_some() && has_handed_in;
        if sheet.is_moodle_worksheet() && is_from_a_download {
            owner.origin.layout = Layout::Moodle;
        }
        owner.origin.name = owner.name.clone();
    }
    owner
}
