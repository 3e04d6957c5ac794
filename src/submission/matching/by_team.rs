//! The rule that pairs all the members of a team with the submission that is named after the team.
//!
//! The people and their teams come from a sheet, which is a roster or a gradebook. A submission is
//! represented by its `Owner`, which has the id and the name from the download.
//!
//! Platforms drop punctuation from names, so teams are compared by a simplified name, their *key*.
//! Two teams, such as "T-1" and "T1", may have the same key.

use std::collections::HashMap;

use super::pairing::{Lookup, Pair, Pairing};
use crate::submission::owner::Owner;
use crate::submission::platform::Layout;

/// Turns the name of a team into its key.
type KeyFunction = fn(&str) -> String;

/// Pairs the members of each team in the sheet with the submission that has the team's key.
pub fn pair_by_team(pairing: &mut Pairing, key_of: KeyFunction) {
    let mut people_by_key = Lookup::new();
    // This maps each owner that an earlier rule has paired to one of the people paired with it.
    let mut person_by_owner = HashMap::new();
    for (person_index, person) in pairing.people.iter().enumerate() {
        if !person.team.is_empty() {
            people_by_key.insert(key_of(&person.team), person_index);
        }
        if let Some(owner_index) = pairing.owner_of(person_index) {
            person_by_owner.insert(owner_index, person_index);
        }
    }
    let owners_by_key = owners_by_team_key(pairing, &people_by_key, key_of);

    for key in owners_by_key.keys().filter(|key| !key.is_empty()) {
        let people_with_key = people_by_key.get(key);
        let owners_with_key = owners_by_key.get(key);
        for &owner_index in &owners_with_key {
            // If one of these people is already paired with the submission, then the submission
            // belongs to that person's team.
            if let Some(&person_index) = person_by_owner.get(&owner_index)
                && people_with_key.contains(&person_index)
            {
                let team = &pairing.people[person_index].team;
                pair_members(pairing, team, &people_with_key, owner_index);
                continue;
            }

            // Otherwise the key must belong to only one submission, and to only one team.
            let is_only_submission_with_key = owners_with_key.len() == 1;
            if is_only_submission_with_key
                && !pairing.is_owner_paired(owner_index)
                && let Some(team) = common_team(pairing, &people_with_key)
            {
                pair_members(pairing, team, &people_with_key, owner_index);
            }
        }
    }
}

/// Finds the owners that are named after a team in the sheet. Returns their indices, each under the
/// key of its team.
fn owners_by_team_key(
    pairing: &Pairing,
    people_by_key: &Lookup<String>,
    key_of: KeyFunction,
) -> Lookup<String> {
    let mut owners_by_key = Lookup::new();
    for (owner_index, owner) in pairing.owners.iter().enumerate() {
        if pairing.is_owner_paired(owner_index) && !may_have_more_members(owner) {
            continue;
        }
        let key_in_sheet = possible_team_names(owner)
            .into_iter()
            .map(key_of)
            .find(|key| people_by_key.contains(key));
        if let Some(key) = key_in_sheet {
            owners_by_key.insert(key, owner_index);
        }
    }
    owners_by_key
}

/// Whether a submission that has been paired with somebody may belong to other people as well.
fn may_have_more_members(owner: &Owner) -> bool {
    match owner.origin.layout {
        // Canvas files a team's submission under the user number of one member. Only that member
        // has been paired so far.
        Layout::Canvas => true,
        // A Moodle submission is known to be a team's if an earlier sheet gave a team for one of
        // its members. That sheet may not have listed the whole team.
        Layout::Moodle => owner.members().iter().any(|member| !member.team.is_empty()),
        _ => false,
    }
}

/// Lists the team names that a submission may be named after, the likeliest first.
fn possible_team_names(owner: &Owner) -> Vec<&str> {
    match owner.origin.layout {
        // In a plain folder, which comes from no platform, the id is the name of a file or folder.
        Layout::Plain => vec![&owner.id],
        // A repository is named either `team` or `assignment-team`.
        Layout::Repositories => {
            let mut names = vec![owner.id.as_str()];
            names.extend(owner.id_endings_after_hyphens());
            names
        }
        _ => vec![owner.downloaded_name()],
    }
}

/// The name of the team that all these people are in, or `None` if they are in different teams.
fn common_team<'a>(pairing: &Pairing<'a>, person_indices: &[usize]) -> Option<&'a str> {
    let people = pairing.people;
    let first_team = people[*person_indices.first()?].team.as_str();
    let is_common = person_indices
        .iter()
        .all(|&index| people[index].team == first_team);
    is_common.then_some(first_team)
}

/// Pairs the owner with each of these people who is in `team` and has no submission yet.
fn pair_members(pairing: &mut Pairing, team: &str, person_indices: &[usize], owner_index: usize) {
    for &person_index in person_indices {
        let is_in_team = pairing.people[person_index].team == team;
        if is_in_team && pairing.owner_of(person_index).is_none() {
            pairing.add(Pair {
                person_index,
                owner_index,
            });
        }
    }
}
