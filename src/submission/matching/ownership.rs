//! Concludes, for each student in a sheet, whether they have a submission.
//!
//! A student for whom no submission was found gets a zero, so they count as absent only if no
//! submission could be theirs. A submission is represented by its `Owner`. A *stranger* is an owner
//! in a platform's download for whom no student was found.

use std::collections::BTreeSet;

use super::pairing::Pairing;
use crate::submission::names;
use crate::submission::owner::Owner;
use crate::submission::person::Person;
use crate::submission::platform::Layout;
use crate::text;

/// Which submission, if any, is a person's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ownership {
    /// The person's submission has this index.
    Submission(usize),
    /// The person has surely handed in nothing.
    Absent,
    /// No submission was found for the person, but one may be theirs.
    Unknown(Uncertainty),
}

/// Why a person for whom no submission was found may have handed in after all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Uncertainty {
    /// Some submission is anonymous.
    Anonymous,
    /// Some submission is by a team whose members are not known.
    UnknownTeam,
    /// Some submission may be theirs under another name or number.
    SimilarSubmission,
}

/// The ownership of each person, once every rule for pairing has been applied.
pub fn conclude(pairing: &Pairing) -> Vec<Ownership> {
    let strangers: Vec<&Owner> = pairing
        .unpaired_owners()
        .map(|(_, owner)| owner)
        .filter(|owner| !matches!(owner.origin.layout, Layout::Plain | Layout::Repositories))
        .collect();
    let stranger_ids = id_keys_of(&strangers);
    let general_uncertainty = uncertainty_for_everybody(pairing, &strangers);

    let mut ownerships = Vec::new();
    for (person_index, person) in pairing.people.iter().enumerate() {
        let ownership = if let Some(owner_index) = pairing.owner_of(person_index) {
            Ownership::Submission(owner_index)
        } else if let Some(uncertainty) = general_uncertainty {
            Ownership::Unknown(uncertainty)
        } else if has_number_among(person, &stranger_ids) || resembles_any(person, &strangers) {
            Ownership::Unknown(Uncertainty::SimilarSubmission)
        } else {
            Ownership::Absent
        };
        ownerships.push(ownership);
    }
    ownerships
}

/// A reason why any unpaired person may have handed in, whatever their name and number.
fn uncertainty_for_everybody(pairing: &Pairing, strangers: &[&Owner]) -> Option<Uncertainty> {
    if strangers.iter().any(|owner| owner.is_anonymous_on_canvas()) {
        return Some(Uncertainty::Anonymous);
    }
    if has_canvas_team_with_unknown_members(pairing) {
        return Some(Uncertainty::UnknownTeam);
    }

    let first_stranger = strangers.first()?;
    let is_nobody_paired = pairing.unpaired_people().count() == pairing.people.len();
    let sheet_has_teams = pairing.people.iter().any(|person| !person.team.is_empty());
    // Moodle names a team's submission after the team alone, so it matches none of the members.
    let may_be_moodle_team =
        first_stranger.origin.layout == Layout::Moodle && (sheet_has_teams || is_nobody_paired);
    let any_is_named_like_a_team = strangers
        .iter()
        .any(|owner| names::looks_like_a_team(owner.downloaded_name()));

    if may_be_moodle_team || any_is_named_like_a_team {
        Some(Uncertainty::UnknownTeam)
    } else if is_nobody_paired {
        Some(Uncertainty::SimilarSubmission)
    } else {
        None
    }
}

/// Whether some Canvas submission is paired with one member of a team that the sheet does not list.
fn has_canvas_team_with_unknown_members(pairing: &Pairing) -> bool {
    for (person_index, person) in pairing.people.iter().enumerate() {
        let Some(owner_index) = pairing.owner_of(person_index) else {
            continue;
        };
        let owner = pairing.owners[owner_index];
        if owner.origin.layout == Layout::Canvas && is_named_after_unlisted_team(owner, person) {
            return true;
        }
    }
    false
}

/// Whether a person's submission is named after neither them nor their team in the sheet. Canvas
/// gives a team's submission the name of the team and the number of one member.
fn is_named_after_unlisted_team(owner: &Owner, person: &Person) -> bool {
    let name = owner.downloaded_name();
    if names::agrees(&person.name, name) || names::agrees(&person.team, name) {
        return false;
    }

    let is_unlike_the_person = !person.name.is_empty() && !names::is_spelt_from(&person.name, name);
    is_unlike_the_person || names::looks_like_a_team(name)
}

/// Every id that these owners may have, in the form in which ids are compared.
fn id_keys_of(owners: &[&Owner]) -> BTreeSet<String> {
    let mut ids = BTreeSet::new();
    for owner in owners {
        ids.insert(text::id_key(&owner.id));
        if let Some(other_id) = &owner.origin.other_id {
            ids.insert(text::id_key(other_id));
        }
    }
    ids
}

/// Whether the sheet gives the person a platform's number, and that number is one of `ids`.
fn has_number_among(person: &Person, ids: &BTreeSet<String>) -> bool {
    person.numbered_by.is_some() && ids.contains(&text::id_key(person.id()))
}

fn resembles_any(person: &Person, owners: &[&Owner]) -> bool {
    owners
        .iter()
        .any(|owner| names::resembles(&person.name, owner.downloaded_name()))
}
