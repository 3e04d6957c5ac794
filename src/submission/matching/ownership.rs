//! Concludes, for each student in a sheet, whether they have a submission.
//!
//! An absent student gets a zero, so a student counts as absent only if no submission could be
//! theirs. A submission is represented by its `Owner`. A *stranger* is an owner in a download from
//! a course platform, such as Canvas or Moodle, who has not been paired with any student.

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
        .filter(|owner| is_from_a_platform(owner))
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

fn is_from_a_platform(owner: &Owner) -> bool {
    !matches!(owner.origin.layout, Layout::Plain | Layout::Repositories)
}

/// Finds a reason why any unpaired person may have handed in, whatever their name and number.
fn uncertainty_for_everybody(pairing: &Pairing, strangers: &[&Owner]) -> Option<Uncertainty> {
    if strangers.iter().any(|owner| owner.is_anonymous_on_canvas()) {
        return Some(Uncertainty::Anonymous);
    }
    if has_canvas_team_with_unknown_members(pairing) {
        return Some(Uncertainty::UnknownTeam);
    }

    // The remaining reasons all need a stranger.
    let first_stranger = strangers.first()?;
    // The strangers are all from one download, so any of them shows its platform.
    let is_moodle_download = first_stranger.origin.layout == Layout::Moodle;
    let is_nobody_paired = pairing.unpaired_people().count() == pairing.people.len();
    let sheet_has_teams = pairing.people.iter().any(|person| !person.team.is_empty());

    // Moodle gives a team's submission the team's name and number, which match no student. So if
    // nobody at all was paired, the class probably works in teams, even if the sheet lists none.
    let may_be_moodle_team = is_moodle_download && (sheet_has_teams || is_nobody_paired);
    let any_is_named_like_a_team = strangers
        .iter()
        .any(|owner| names::looks_like_a_team(owner.downloaded_name()));

    if may_be_moodle_team || any_is_named_like_a_team {
        Some(Uncertainty::UnknownTeam)
    } else if is_nobody_paired {
        // The sheet and the download seem to identify students in different ways.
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
    if names::is_same_or_shortened(&person.name, name)
        || names::is_same_or_shortened(&person.team, name)
    {
        return false;
    }

    if names::looks_like_a_team(name) {
        return true;
    }

    // If the sheet gives no name, the name in the download might well be the person's.
    if person.name.is_empty() {
        return false;
    }
    // A name that has nothing to do with the person's, such as "reds", is taken for a team's.
    let is_form_of_persons_name = names::is_longer_or_shorter_form(&person.name, name);
    !is_form_of_persons_name
}

/// Every id that these owners may have, in the form in which ids are compared.
fn id_keys_of(owners: &[&Owner]) -> BTreeSet<String> {
    let mut ids = BTreeSet::new();
    for owner in owners {
        ids.insert(text::id_key(&owner.id));
        if let Some(alternative_id) = &owner.origin.alternative_id {
            ids.insert(text::id_key(alternative_id));
        }
    }
    ids
}

/// Whether the sheet gives the person a platform's number, and that number is one of `ids`.
fn has_number_among(person: &Person, ids: &BTreeSet<String>) -> bool {
    person.has_platform_number() && ids.contains(&text::id_key(person.id()))
}

fn resembles_any(person: &Person, owners: &[&Owner]) -> bool {
    owners
        .iter()
        .any(|owner| names::resembles(&person.name, owner.downloaded_name()))
}
