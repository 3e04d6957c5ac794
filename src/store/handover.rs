//! Hands the earlier overrides to the rows that their students have now.

use std::collections::{BTreeMap, HashSet};

use super::decisions::described;
use crate::log::Log;
use crate::marks::Override;
use crate::results::Results;
use crate::submission::{Owner, unused_id};
use crate::text;

#[derive(Default)]
pub struct Handover<'a> {
    /// By the id that they now go under.
    joined: BTreeMap<String, Override>,
    /// Those that contradict another override of the same hand-in.
    conflicting: Vec<(&'a Owner, &'a Override)>,
    /// The earlier owner of each of the others, with their id now.
    followed: Vec<(&'a Owner, &'a str)>,
}

impl<'a> Handover<'a> {
    /// `id` is the one that the earlier owner has now. Several owners may have become one.
    pub fn add(&mut self, owner: &'a Owner, id: &'a str, decision: &'a Override) {
        let mut joined = self.joined.get(id).cloned().unwrap_or_default();
        if joined.join_teammate(decision).is_ok() {
            self.joined.insert(id.to_owned(), joined);
            self.followed.push((owner, id));
        } else {
            self.conflicting.push((owner, decision));
        }
    }

    pub fn joined(self) -> BTreeMap<String, Override> {
        self.joined
    }

    /// An override that contradicts another is never dropped. It waits under an id that is not `taken`.
    pub fn apply(self, results: &mut Results, taken: &mut HashSet<String>, log: &dyn Log) {
        for (earlier_owner, id) in self.followed {
            let Some(row) = results.rows.iter().find(|row| row.owner.id == id) else { continue };
            let has_joined_a_team = earlier_owner.members().len() < 2 && row.owner.members().len() > 1;
            if earlier_owner.id != id || has_joined_a_team {
                let earlier_id = text::one_line(&earlier_owner.id, 40);
                log.warn(&format!("the override for {earlier_id} now changes {}", described(&row.owner)));
            }
        }
        results.overrides = self.joined;
        for (owner, decision) in self.conflicting {
            log.warn(&format!(
                "the override for {} contradicts another one for the same hand-in; give --overrides with the one that counts",
                text::one_line(&owner.id, 40)
            ));
            let id = unused_id(&owner.id, taken);
            results.overrides.insert(id.clone(), decision.clone());
            results.absent.push(Owner { id, ..owner.clone() });
        }
    }
}
