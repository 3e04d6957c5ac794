//! Carries the teacher's overrides from the last grading over to the new results.
//!
//! An owner is the student or the team that a submission belongs to. Owners can change between
//! gradings: an id may be spelled differently, or two students may have become a team.

use std::collections::BTreeMap;

use super::naming::{describe_owner, printable_id};
use super::results_builder::ResultsBuilder;
use crate::log::Log;
use crate::marks::Override;
use crate::submission::Owner;
use crate::text;

#[derive(Default)]
pub struct EarlierOverrides<'a> {
    /// The overrides by their owners' present ids. The overrides of new teammates are merged.
    pub by_present_id: BTreeMap<String, Override>,
    /// The earlier owner of each override in `by_present_id`, and that owner's present id.
    carried: Vec<(&'a Owner, &'a str)>,
    /// The overrides that could not be merged with a teammate's, with their earlier owners.
    conflicting: Vec<(&'a Owner, &'a Override)>,
}

impl<'a> EarlierOverrides<'a> {
    pub fn add(
        &mut self,
        earlier_owner: &'a Owner,
        present_id: &'a str,
        teacher_override: &'a Override,
    ) {
        let mut merged = self
            .by_present_id
            .get(present_id)
            .cloned()
            .unwrap_or_default();
        if merged.merge_teammate(teacher_override).is_ok() {
            self.by_present_id.insert(present_id.to_owned(), merged);
            self.carried.push((earlier_owner, present_id));
        } else {
            self.conflicting.push((earlier_owner, teacher_override));
        }
    }

    /// Puts the overrides into the new results, and warns of any that now affect other students.
    pub fn apply(self, builder: &mut ResultsBuilder, log: &dyn Log) {
        for (earlier_owner, present_id) in self.carried {
            let rows = &builder.results.rows;
            if let Some(row) = rows.iter().find(|row| row.owner.id == present_id) {
                warn_if_owner_changed(earlier_owner, &row.owner, log);
            }
        }
        builder.results.overrides = self.by_present_id;

        // A conflicting override is never dropped. It is kept under a separate id that has no row.
        for (earlier_owner, teacher_override) in self.conflicting {
            log.warn(&format!(
                "the override for {} contradicts another one for the same submission; give \
                 --overrides with the one that counts",
                printable_id(&earlier_owner.id)
            ));
            let id = builder.add_absent(earlier_owner);
            builder
                .results
                .overrides
                .insert(id, teacher_override.clone());
        }
    }
}

fn warn_if_owner_changed(earlier: &Owner, present: &Owner, log: &dyn Log) {
    let earlier_id = printable_id(&earlier.id);
    let has_joined_a_team = earlier.members().len() <= 1 && present.members().len() > 1;
    if earlier.id != present.id || has_joined_a_team {
        log.warn(&format!(
            "the override for {earlier_id} now changes {}",
            describe_owner(present)
        ));
    }

    let moved_ids = members_who_left_or_joined(earlier, present);
    if !moved_ids.is_empty() {
        log.warn(&format!(
            "the override for {earlier_id} stays with that team, though {} joined or left it; if \
             it was meant for one student, give --overrides again",
            text::list(moved_ids)
        ));
    }
}

/// The ids of the students who left or joined a team. The list is empty if its present members are
/// unknown.
fn members_who_left_or_joined(earlier: &Owner, present: &Owner) -> Vec<String> {
    if !earlier.is_team() || present.members().is_empty() {
        return Vec::new();
    }
    let leavers = earlier
        .members()
        .iter()
        .filter(|person| !present.includes(person));
    let joiners = present
        .members()
        .iter()
        .filter(|person| !earlier.includes(person));
    leavers
        .chain(joiners)
        .map(|person| printable_id(person.id()))
        .collect()
}
