//! Who is in the class, from the download, the roster and the earlier rows together.

use std::collections::HashSet;

use anyhow::Result;

use super::predecessor::Predecessor;
use crate::log::Log;

use crate::submission::{Attendance, Class, Owner, Roster, Uncertainty, successors};
use crate::text;

#[derive(Default)]
pub struct Enrolment {
    /// How many of the class's submissions are from the download. The no-shows come after them.
    pub hand_ins: usize,
    /// The ids of the earlier rows whose students are on the roster, and not in this download.
    pub left_out: Vec<String>,
    /// The ids of the others whom this download lacks, though an earlier one had their work.
    pub still_ungraded: Vec<String>,
}

/// Gives each submission its members, and adds an empty one for each student on the roster who has never had any.
///
/// Each predecessor learns who they are in the class.
pub fn enrol(
    class: &mut Class,
    roster: Option<&Roster>,
    predecessors: &mut [Predecessor],
    log: &dyn Log,
) -> Result<Enrolment> {
    let mut enrolment = Enrolment {
        hand_ins: class.submissions.len(),
        ..Enrolment::default()
    };
    if let Some(roster) = roster {
        let mut attendance = roster.take_attendance(&mut class.submissions)?;
        find_successors(predecessors, class);
        enrolment.find_earlier_work(&mut attendance, predecessors);
        let mut taken: HashSet<String> = class
            .owners()
            .into_iter()
            .map(|owner| owner.id.clone())
            .collect();
        taken.extend(
            enrolment
                .left_out
                .iter()
                .chain(&enrolment.still_ungraded)
                .cloned(),
        );
        class.submissions.extend(attendance.no_shows(taken));
        tell_attendance(&attendance, log);
    }

    find_successors(predecessors, class);
    for predecessor in predecessors {
        let Some(position) = predecessor.successor else {
            continue;
        };
        let owner = &mut class.submissions[position].owner;
        owner.remember_ids_of(&predecessor.owner);
        if roster.is_none() && owner.members().is_empty() {
            owner.set_members(predecessor.owner.members().to_vec());
        }
    }
    Ok(enrolment)
}

fn find_successors(predecessors: &mut [Predecessor], class: &Class) {
    let owners: Vec<&Owner> = predecessors
        .iter()
        .map(|predecessor| &predecessor.owner)
        .collect();
    let found = successors(&owners, &class.owners());
    for (predecessor, successor) in predecessors.iter_mut().zip(found) {
        predecessor.successor = successor;
    }
}

impl Enrolment {
    /// Whether the download lacks somebody on the roster who is known to have handed in.
    pub fn is_partial(&self) -> bool {
        !self.left_out.is_empty() || !self.still_ungraded.is_empty()
    }

    /// Names those whom the download lacks.
    pub fn tell(&self, log: &dyn Log) {
        if !self.left_out.is_empty() {
            let ids = text::list(self.left_out.iter().map(|id| text::one_line(id, 40)));
            log.warn(&format!(
                "these students are not in this download, and keep the rows that they had: {ids}"
            ));
        }
        if !self.still_ungraded.is_empty() {
            log.warn(&format!(
                "these students get no row and no zero, since an earlier download had their work; grade that one again into this folder: {}",
                every_id(&self.still_ungraded)
            ));
        }
    }

    /// Looks for those whom the download lacks among the earlier submissions.
    fn find_earlier_work(&mut self, attendance: &mut Attendance, predecessors: &mut [Predecessor]) {
        let mut unclaimed: Vec<&mut Predecessor> = predecessors.iter_mut().collect();
        unclaimed
            .retain(|predecessor| predecessor.successor.is_none() && predecessor.has_handed_in);
        let owners: Vec<&Owner> = unclaimed
            .iter()
            .map(|predecessor| &predecessor.owner)
            .collect();
        let listings = attendance.find_earlier(&owners).unwrap_or_default();

        for (predecessor, listing) in unclaimed.into_iter().zip(listings) {
            if listing.members.is_empty() {
                continue;
            }
            predecessor.owner.set_members(listing.members);
            let id = predecessor.owner.id.clone();
            match predecessor.row.as_mut().filter(|row| !row.is_no_show()) {
                Some(row) => {
                    row.arrival.learn(listing.arrival);
                    self.left_out.push(id);
                }
                None => self.still_ungraded.push(id),
            }
        }
    }
}

fn tell_attendance(attendance: &Attendance, log: &dyn Log) {
    if !attendance.roster.has_header {
        log.warn(
            "the roster has no heading such as `id` or `name`, so every row is read as an id and a name",
        );
    }
    if !attendance.strangers.is_empty() {
        log.warn(&format!(
            "these submissions match nobody on the roster: {}",
            every_id(&attendance.strangers)
        ));
    }
    for (uncertainty, ids) in attendance.uncertain() {
        let reason = match uncertainty {
            Uncertainty::Anonymous => "the download is anonymous, so nobody can tell who handed in",
            Uncertainty::Group => {
                "they may be in a group that handed in; a column `group` in the roster would tell"
            }
            Uncertainty::Likeness => {
                "a submission that matches nobody may be theirs; correct the roster's id or name"
            }
        };
        log.warn(&format!(
            "these students get no row and no zero, since {reason}: {}",
            every_id(&ids)
        ));
    }
}

/// The teacher must look at each of them, so the list is never cut short.
fn every_id(ids: &[impl AsRef<[u8]>]) -> String {
    ids.iter()
        .map(|id| text::one_line(id, 60))
        .collect::<Vec<_>>()
        .join(", ")
}
