//! Names students and teams in messages to the teacher.
//!
//! Ids and names come from the files that students hand in, so they are shortened and made safe to
//! print.

use crate::submission::Owner;
use crate::text;

const MAX_ID_LENGTH: usize = 40;
const MAX_TEAM_NAME_LENGTH: usize = 80;

pub fn printable_id(id: &str) -> String {
    text::one_line(id, MAX_ID_LENGTH)
}

/// The ids of these students or teams, as a list for a sentence.
pub fn list_ids(owners: &[&Owner]) -> String {
    text::list(owners.iter().map(|owner| printable_id(&owner.id)))
}

/// Describes the owner of a submission. A student gives their id, such as `s01`. A team gives a
/// text such as `all of Team A: s04, s05`.
pub fn describe_owner(owner: &Owner) -> String {
    let members = owner.members();
    match owner.display_name() {
        Some(name) if members.len() > 1 => {
            let team_name = text::one_line(name, MAX_TEAM_NAME_LENGTH);
            let member_ids = text::list(members.iter().map(|person| printable_id(person.id())));
            format!("all of {team_name}: {member_ids}")
        }
        _ => printable_id(&owner.id),
    }
}
