//! Works out which hand-ins a results folder should keep, and which of them counts.
//!
//! An "owner" is the student or the team that hands in. A hand-in is their "own" if it came in a
//! download, and "added" if the teacher gave it with `--as`.

use std::collections::BTreeMap;

use super::course::{Course, OWNER_COUNT, Platform, Submission};

#[derive(Clone, Default)]
pub struct KeptHandIns {
    latest_own: BTreeMap<usize, Submission>,
    /// Every own hand-in that has counted, with its owner.
    all_own: Vec<(usize, Submission)>,
    /// The added hand-ins that still count.
    added: BTreeMap<usize, Submission>,
}

impl KeptHandIns {
    pub fn has_work_of(&self, owner: usize) -> bool {
        self.latest_own.contains_key(&owner) || self.added.contains_key(&owner)
    }

    pub fn owners_with_added(&self) -> Vec<usize> {
        self.added.keys().copied().collect()
    }

    /// Adding an owner's own programs once more makes their own hand-in count again.
    pub fn add(&mut self, owner: usize, submission: Submission, course: &Course) {
        let latest_own = self.latest_own.get(&owner);
        if latest_own.is_some_and(|&earlier| have_same_programs(earlier, submission, course)) {
            self.added.remove(&owner);
        } else {
            self.added.insert(owner, submission);
        }
    }

    /// Takes an owner's hand-in from a download. If its programs are new, an added one stops counting.
    pub fn receive(&mut self, owner: usize, course: &Course) {
        let submission = course.submissions[owner].unwrap();
        let is_same = |earlier: &Submission| have_same_programs(*earlier, submission, course);
        let has_come_before = self
            .all_own
            .iter()
            .any(|(earlier_owner, earlier)| *earlier_owner == owner && is_same(earlier));
        let is_unchanged = self.latest_own.get(&owner).is_some_and(is_same);
        if !has_come_before {
            self.added.remove(&owner);
        }
        if is_unchanged || !self.added.contains_key(&owner) {
            self.latest_own.insert(owner, submission);
            self.all_own.push((owner, submission));
        }
    }

    /// The course with the hand-ins that count in place of those on the platform. `in_roster` is the
    /// course as it was when the roster was written, from which Moodle's times come.
    pub fn as_course(&self, course: &Course, in_roster: &Course) -> Course {
        let mut kept_course = course.clone();
        for owner in 0..OWNER_COUNT {
            let Some(&counted) = self.added.get(&owner).or(self.latest_own.get(&owner)) else {
                continue;
            };
            let mut submission = counted;
            if course.platform == Platform::Moodle {
                let listed = in_roster.submissions[owner];
                submission.is_late = listed.is_some_and(|found| found.is_late);
            }
            kept_course.submissions[owner] = Some(submission);
        }
        kept_course
    }
}

fn have_same_programs(first: Submission, second: Submission, course: &Course) -> bool {
    (0..course.program_count()).all(|index| first.outputs(index) == second.outputs(index))
}
