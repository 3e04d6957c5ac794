//! Who is in the class, from the download, the roster and the earlier rows together.

use std::collections::HashSet;

use anyhow::Result;

use crate::log::Log;
use crate::results::Results;
use crate::submission::{Attendance, Class, Owner, Roster, Uncertainty, successors};
use crate::text;

pub struct Enrolment {
    /// For each of the earlier owners, the position in the class of the same person or team.
    pub successors: Vec<Option<usize>>,
    /// The ids of the earlier rows whose students are on the roster, and not in this download.
    pub left_out: Vec<String>,
}

/// Gives each hand-in its members, and adds an empty one for each student on the roster who has never had any.
pub fn enrol(
    class: &mut Class,
    roster: Option<&Roster>,
    earlier: &mut Results,
    log: &dyn Log,
) -> Result<Enrolment> {
    let mut left_out = Vec::new();
    if let Some(roster) = roster {
        let mut attendance = roster.take_attendance(&mut class.submissions)?;
        left_out = find_earlier_work(&mut attendance, class, earlier);
        let ids = class.owners().into_iter().map(|owner| owner.id.clone());
        let taken: HashSet<String> = ids.chain(left_out.iter().cloned()).collect();
        class.submissions.extend(attendance.no_shows(taken));
        tell_attendance(&attendance, log);
    }

    let predecessors = earlier.owners();
    let successors = successors(&predecessors, &class.owners());
    for (predecessor, successor) in predecessors.into_iter().zip(&successors) {
        let Some(position) = *successor else { continue };
        let owner = &mut class.submissions[position].owner;
        owner.remember_ids_of(predecessor);
        if roster.is_none() && owner.members().is_empty() {
            owner.set_members(predecessor.members().to_vec());
        }
    }
    Ok(Enrolment { successors, left_out })
}

/// Looks for those whom the download lacks among the earlier rows. Returns the ids of the rows that are theirs.
fn find_earlier_work(attendance: &mut Attendance, class: &Class, earlier: &mut Results) -> Vec<String> {
    let successors = successors(&earlier.owners(), &class.owners());
    let mut unclaimed = Vec::new();
    for (row, successor) in earlier.rows.iter_mut().zip(successors) {
        if successor.is_none() && !row.is_no_show() {
            unclaimed.push(row);
        }
    }
    let owners: Vec<&Owner> = unclaimed.iter().map(|row| &row.owner).collect();
    let listings = attendance.find_earlier(&owners).unwrap_or_default();

    let mut ids = Vec::new();
    for (row, listing) in unclaimed.into_iter().zip(listings) {
        if !listing.members.is_empty() {
            row.owner.set_members(listing.members);
            row.arrival.learn(listing.arrival);
            ids.push(row.owner.id.clone());
        }
    }
    ids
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
        log.warn(&format!("these students get no row and no zero, since {reason}: {}", every_id(&ids)));
    }
}

/// The teacher must look at each of them, so the list is never cut short.
fn every_id(ids: &[impl AsRef<[u8]>]) -> String {
    ids.iter().map(|id| text::one_line(id, 60)).collect::<Vec<_>>().join(", ")
}
