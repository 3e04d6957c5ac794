//! All that is known of a class after a grading.

use std::collections::{BTreeMap, BTreeSet};

use super::row::Row;
use super::terms::Terms;
use crate::marks::Override;
use crate::submission::{Layout, Owner, Ownership, People, match_people};
use crate::verdict::Verdict;

/// The facts and the teacher's decisions. It holds no mark: `Marked` makes those again each time.
#[derive(Clone, Debug, Default)]
pub struct Results {
    pub terms: Terms,
    /// Sorted by id.
    pub rows: Vec<Row>,
    /// Those who are known and have no row now. They are remembered, so that nobody else is taken for them.
    pub absent: Vec<Owner>,
    /// The ids of those who were seen to hand in, and whose work has no row. A roster gives them no zero.
    pub ungraded: BTreeSet<String>,
    /// By the id of a row's owner, or of an absent one.
    pub overrides: BTreeMap<String, Override>,
    /// False if grading was interrupted, and some submissions have no row.
    pub is_complete: bool,
}

impl Results {
    /// The owners of the rows in their order, and then the absent.
    pub fn owners(&self) -> Vec<&Owner> {
        self.rows
            .iter()
            .map(|row| &row.owner)
            .chain(&self.absent)
            .collect()
    }

    /// For each person in a platform's sheet, which row is theirs.
    pub fn ownerships(&self, sheet: &People) -> Vec<Ownership> {
        let owners: Vec<Owner> = self
            .rows
            .iter()
            .map(|row| owner_on_platform(row, sheet))
            .collect();
        match_people(&sheet.people, &owners.iter().collect::<Vec<_>>())
    }
}

/// The first release did not record a row's platform. It is taken to be that of the sheet.
pub fn owner_on_platform(row: &Row, sheet: &People) -> Owner {
    let mut owner = row.owner.clone();
    if owner.origin == Default::default() {
        let is_from_a_download = owner.name.is_some() && row.verdict() != Verdict::Ns;
        if sheet.is_moodle_worksheet() && is_from_a_download {
            owner.origin.layout = Layout::Moodle;
        }
        owner.origin.name = owner.name.clone();
    }
    owner
}
