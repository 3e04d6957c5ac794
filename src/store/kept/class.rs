//! Decides whose kept hand-ins take part in a grading.

use std::collections::HashSet;

use anyhow::Result;

use super::keeper::Keeper;
use crate::log::Log;
use crate::results::Results;
use crate::store::naming::list_ids;
use crate::submission::{
    Class, Owner, Ownership, Roster, Submission, match_people, successors, take_unused_id,
};

/// The owners whom `grade RESULTS` grades again. Somebody who lost their row, because a later download
/// lacked them, comes back only if the roster lists them.
pub fn owners_to_grade<'a>(
    results: &'a Results,
    keeper: &Keeper,
    roster: Option<&Roster>,
    log: &dyn Log,
) -> Vec<&'a Owner> {
    let owners = results.owners();
    let mut listed_indices = HashSet::new();
    let people = roster.map_or(&[][..], |given_roster| &given_roster.people);
    if !results.owners_without_row.is_empty() {
        for ownership in match_people(people, &owners) {
            if let Ownership::Submission(index) = ownership {
                listed_indices.insert(index);
            }
        }
    }

    let mut graded_owners = Vec::new();
    let mut dropped_owners = Vec::new();
    for (index, owner) in owners.into_iter().enumerate() {
        if !keeper.holds_work_of(owner) {
            continue;
        }
        // `owners` starts with those who have a row. After an interrupt, the others were not reached.
        let is_in_class = index < results.rows.len() || !results.is_complete;
        if is_in_class || listed_indices.contains(&index) {
            graded_owners.push(owner);
        } else {
            dropped_owners.push(owner);
        }
    }
    if !dropped_owners.is_empty() {
        log.note(&format!(
            "these students have no row, since a later download lacked them; --only ID grades what \
             the folder keeps of one: {}",
            list_ids(&dropped_owners)
        ));
    }
    graded_owners
}

/// Adds to a download's class the students who are not in it, but for whom a hand-in was added.
pub fn add_absent_owners(
    class: &mut Class,
    earlier: &Results,
    keeper: &Keeper,
    roster: Option<&Roster>,
) -> Result<()> {
    let earlier_owners = earlier.owners();
    if !earlier_owners
        .iter()
        .any(|owner| owner.hand_ins.counts_added())
    {
        return Ok(());
    }

    // A student may be in the download under another id, which only the roster shows. It is tried on
    // copies, since the real class is matched with the roster once it is whole.
    let mut copies: Vec<Submission> = Vec::new();
    copies.extend(class.owners().into_iter().cloned().map(Submission::empty));
    if let Some(given_roster) = roster {
        given_roster.take_attendance(&mut copies)?;
    }
    let present_owners: Vec<&Owner> = copies.iter().map(|copy| &copy.owner).collect();
    let present_indices = successors(&earlier_owners, &present_owners);

    let mut taken_ids = present_owners
        .iter()
        .map(|owner| owner.id.clone())
        .collect();
    for (owner, present_index) in earlier_owners.into_iter().zip(present_indices) {
        if owner.hand_ins.counts_added() && present_index.is_none() {
            let mut submission = keeper.submission_of(owner);
            // A member who has since handed in alone is graded on that.
            let members = &mut submission.owner.origin.members;
            members.retain(|member| !present_owners.iter().any(|found| found.includes(member)));
            if members.is_empty() && owner.is_team() && owner.hand_ins.latest_own().is_none() {
                continue;
            }
            submission.owner.id = take_unused_id(&owner.id, &mut taken_ids);
            submission.owner.remember_ids_of(owner);
            class.submissions.push(submission);
        }
    }
    Ok(())
}
