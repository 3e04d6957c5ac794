//! Hands the earlier overrides to the rows that their students have now.

use std::collections::BTreeMap;

use super::decisions::described;
use super::register::Register;
use crate::log::Log;
use crate::marks::Override;

use crate::submission::Owner;
use crate::text;

#[derive(Default)]
pub struct Handover<'a> {
    /// By the id that they now go under.
    joined: BTreeMap<String, Override>,
    /// Those that contradict another override of the same submission.
    conflicting: Vec<(&'a Owner, &'a Override)>,
    /// The earlier owner of each of the others, with their id now.
    followed: Vec<(&'a Owner, &'a str)>,
}

impl<'a> Handover<'a> {
    /// `id` is the one that the earlier owner has now. Several owners may have become one.
    pub fn add(&mut self, owner: &'a Owner, id: &'a str, decision: &'a Override) {
        let mut joined = self.joined.get(id).cloned().unwrap_or_default();
        if joined.merge_teammate(decision).is_ok() {
            self.joined.insert(id.to_owned(), joined);
            self.followed.push((owner, id));
        } else {
            self.conflicting.push((owner, decision));
        }
    }

    pub fn joined(self) -> BTreeMap<String, Override> {
        self.joined
    }

    /// An override that contradicts another is never dropped. It waits under an id of its own.
    pub fn apply(self, register: &mut Register, log: &dyn Log) {
        for (earlier_owner, id) in self.followed {
            let Some(row) = register.results.rows.iter().find(|row| row.owner.id == id) else {
                continue;
            };
            let earlier_id = text::one_line(&earlier_owner.id, 40);
            let has_joined_a_team =
                earlier_owner.members().len() < 2 && row.owner.members().len() > 1;
            if earlier_owner.id != id || has_joined_a_team {
                log.warn(&format!(
                    "the override for {earlier_id} now changes {}",
                    described(&row.owner)
                ));
            }
            let moved = moved_members(earlier_owner, &row.owner);
            if !moved.is_empty() {
                log.warn(&format!("the override for {earlier_id} stays with that team, though {} joined or left it; if it was meant for one student, give --overrides again", text::list(moved)));
            }
        }
        register.results.overrides = self.joined;
        for (owner, decision) in self.conflicting {
            log.warn(&format!(
        "the override for {} contradicts another one for the same submission; give --overrides with the one that counts",
        text::one_line(&owner.id, 40)
    ));
            let id = register.add(owner, None);
            register.results.overrides.insert(id, decision.clone());
        }
    }
}

/// The ids of those who were in a team and are no longer, or the other way round.
fn moved_members(before: &Owner, now: &Owner) -> Vec<String> {
    if !before.is_team() || now.members().is_empty() {
        return Vec::new();
    }
    let left = before
        .members()
        .iter()
        .filter(|person| !now.includes(person));
    let joined = now
        .members()
        .iter()
        .filter(|person| !before.includes(person));
    left.chain(joined)
        .map(|person| text::one_line(person.id(), 40))
        .collect()
}
