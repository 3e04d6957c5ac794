//! Works out who is in the class, from three sources: the download of submissions, the teacher's
//! roster, and the last grading.
//!
//! A no-show is a student on the roster who handed in nothing, and gets a zero. A student who is
//! missing from this download but handed in earlier must not be mistaken for a no-show.
//!
//! A predecessor is a student or team as the last grading knew them. Their successor is the same
//! student or team in the present class.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::naming::printable_id;
use super::predecessor::Predecessor;
use crate::log::Log;
use crate::submission::{
    Attendance, Class, Owner, Roster, Uncertainty, successors, take_unused_id,
};
use crate::text;

/// The length at which an id is cut off in a list that the teacher must act on.
const MAX_LISTED_ID_LENGTH: usize = 60;

/// Says who is in the download, and who is missing from it though they handed in earlier.
#[derive(Default)]
pub struct Enrolment {
    /// How many of the class's submissions are from the download. The no-shows come after them.
    downloaded_count: usize,
    /// The ids of the missing students whose earlier submission still has its row in the results.
    missing_with_row: Vec<String>,
    /// The ids of the other missing students. They are known to have handed in, but the results
    /// hold no marks for that submission.
    missing_without_row: Vec<String>,
}

/// Matches the download with the roster and with the last grading.
///
/// This records in `class` which students each submission belongs to, and adds an empty submission
/// for each no-show. It also sets the successor of each predecessor.
pub fn enrol(
    class: &mut Class,
    roster: Option<&Roster>,
    predecessors: &mut [Predecessor],
    log: &dyn Log,
) -> Result<Enrolment> {
    let mut enrolment = Enrolment {
        downloaded_count: class.submissions.len(),
        ..Enrolment::default()
    };

    if let Some(roster) = roster {
        // The attendance says who on the roster has a submission, and who has none.
        let mut attendance = roster.take_attendance(&mut class.submissions)?;
        // A predecessor who is left with no successor here is not in the download.
        set_successors(predecessors, class);
        enrolment.find_missing_students(&mut attendance, predecessors);

        // A no-show must not get an id that is already somebody else's.
        let mut taken_ids = HashSet::new();
        taken_ids.extend(class.owners().iter().map(|owner| owner.id.clone()));
        taken_ids.extend(enrolment.missing_with_row.clone());
        taken_ids.extend(enrolment.missing_without_row.clone());
        let no_show_submissions = attendance.make_empty_submissions(taken_ids);
        class.submissions.extend(no_show_submissions);
        warn_about_attendance(&attendance, log);
    }

    // If there was a roster, the successors were set above. They are set again, because the
    // no-shows that have just been added can be successors too.
    set_successors(predecessors, class);
    hand_down_marking_keys(predecessors, class);
    for predecessor in predecessors {
        let Some(class_index) = predecessor.successor else {
            continue;
        };
        let owner = &mut class.submissions[class_index].owner;
        owner.remember_ids_of(&predecessor.owner);
        // With no roster to say who the members are, they are taken over from the last grading.
        if roster.is_none() && owner.members().is_empty() {
            owner.set_members(predecessor.owner.members().to_vec());
        }
    }
    Ok(enrolment)
}

/// Each owner keeps their predecessor's key. A newcomer must not get a key that somebody else has had.
fn hand_down_marking_keys(predecessors: &[Predecessor], class: &mut Class) {
    let mut taken_keys = HashSet::new();
    let mut inherited_keys = HashMap::new();
    for predecessor in predecessors {
        let key = predecessor.owner.marking_key();
        taken_keys.insert(key.to_owned());
        // Of several students who have become a team, one who had handed in may have been marked.
        if let Some(class_index) = predecessor.successor
            && (predecessor.has_handed_in || !inherited_keys.contains_key(&class_index))
        {
            inherited_keys.insert(class_index, key.to_owned());
        }
    }
    for (class_index, submission) in class.submissions.iter_mut().enumerate() {
        let owner = &mut submission.owner;
        let key = inherited_keys
            .remove(&class_index)
            .unwrap_or_else(|| take_unused_id(&owner.id, &mut taken_keys));
        owner.set_marking_key(&key);
    }
}

fn set_successors(predecessors: &mut [Predecessor], class: &Class) {
    let earlier_owners: Vec<&Owner> = predecessors
        .iter()
        .map(|predecessor| &predecessor.owner)
        .collect();
    let class_indices = successors(&earlier_owners, &class.owners());
    for (predecessor, class_index) in predecessors.iter_mut().zip(class_indices) {
        predecessor.successor = class_index;
    }
}

impl Enrolment {
    /// Whether the submission at this index in the class is from the download, and not a no-show's.
    pub fn is_in_download(&self, class_index: usize) -> bool {
        class_index < self.downloaded_count
    }

    /// Whether the download lacks somebody on the roster who is known to have handed in.
    pub fn has_missing_students(&self) -> bool {
        !self.missing_with_row.is_empty() || !self.missing_without_row.is_empty()
    }

    pub fn warn_about_missing_students(&self, log: &dyn Log) {
        if !self.missing_with_row.is_empty() {
            let ids = text::list(self.missing_with_row.iter().map(|id| printable_id(id)));
            log.warn(&format!(
                "these students are not in this download, and keep the rows that they had: {ids}"
            ));
        }
        if !self.missing_without_row.is_empty() {
            // "No row and no zero" means that they are left out of the results, and not marked as
            // no-shows. "That one" is the earlier download.
            log.warn(&format!(
                "these students get no row and no zero, since an earlier download had their work; \
                 grade that one again into this folder: {}",
                list_every_id(&self.missing_without_row)
            ));
        }
    }

    /// Records the students who are on the roster and handed in earlier, but are not in this
    /// download. Their team members and times of handing in are updated from the roster.
    fn find_missing_students(
        &mut self,
        attendance: &mut Attendance,
        predecessors: &mut [Predecessor],
    ) {
        let not_in_download: Vec<&mut Predecessor> = predecessors
            .iter_mut()
            .filter(|predecessor| predecessor.has_handed_in && predecessor.successor.is_none())
            .collect();
        let owners: Vec<&Owner> = not_in_download
            .iter()
            .map(|predecessor| &predecessor.owner)
            .collect();
        // A listing is what the roster says about one owner: its members, and when it handed in.
        // There is a listing for each of `owners`, or none at all if none of them is on the roster.
        let roster_listings = attendance
            .find_among_earlier_owners(&owners)
            .unwrap_or_default();

        for (predecessor, listing) in not_in_download.into_iter().zip(roster_listings) {
            let is_on_roster = !listing.members.is_empty();
            if !is_on_roster {
                continue;
            }
            predecessor.owner.set_members(listing.members);
            let id = predecessor.owner.id.clone();
            if let Some(row) = &mut predecessor.row
                && !row.is_no_show()
            {
                row.add_arrival(listing.arrival);
                self.missing_with_row.push(id);
            } else {
                self.missing_without_row.push(id);
            }
        }
    }
}

/// Tells the teacher where the roster and the download could not be matched for certain.
fn warn_about_attendance(attendance: &Attendance, log: &dyn Log) {
    if !attendance.roster.has_header {
        log.warn(
            "the roster has no heading such as `id` or `name`, so every row is read as an id and a \
             name",
        );
    }
    if !attendance.unlisted_ids.is_empty() {
        log.warn(&format!(
            "these submissions match nobody on the roster: {}",
            list_every_id(&attendance.unlisted_ids)
        ));
    }
    let absent_partner_ids = attendance.absent_partner_ids();
    if !absent_partner_ids.is_empty() {
        log.warn(&format!(
            "these students count as absent, though one other member of their group handed in: {}. \
             If that work is the team's, add it for each with `grade FILE --as ID`",
            list_every_id(&absent_partner_ids)
        ));
    }
    for (uncertainty, ids) in attendance.uncertain_ids_by_reason() {
        let reason = match uncertainty {
            Uncertainty::Anonymous => "the download is anonymous, so nobody can tell who handed in",
            Uncertainty::UnknownTeam => {
                "they may be in a group that handed in; a column `group` in the roster would tell"
            }
            Uncertainty::SimilarSubmission => {
                "a submission that matches nobody may be theirs; correct the roster's id or name"
            }
        };
        log.warn(&format!(
            "these students get no row and no zero, since {reason}: {}",
            list_every_id(&ids)
        ));
    }
}

/// Lists all the ids, however many there are, since the teacher must look at each of them.
fn list_every_id(ids: &[impl AsRef<[u8]>]) -> String {
    let printable_ids: Vec<String> = ids
        .iter()
        .map(|id| text::one_line(id, MAX_LISTED_ID_LENGTH))
        .collect();
    printable_ids.join(", ")
}
