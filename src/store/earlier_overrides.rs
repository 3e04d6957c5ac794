//! Carries the teacher's overrides from the last grading over to the new results. An override is a
//! mark or a comment that the teacher gave by hand.
//!
//! An owner is the student or the team that a submission belongs to. Owners can change between
//! gradings: an id may be spelled differently, or two students may have become a team.

use std::collections::BTreeMap;

use super::naming::{describe_owner, printable_id};
use super::results_builder::ResultsBuilder;
use crate::log::Log;
use crate::marks::Override;
use crate::submission::Owner;
use crate::text;

#[derive(Default)]
pub struct EarlierOverrides<'a> {
    /// The overrides by their owners' present ids. The overrides of new teammates are merged.
    pub by_present_id: BTreeMap<String, Override>,
    /// For each override in `by_present_id`, its earlier owner and the id that it belongs to now.
    transfers: Vec<Transfer<'a>>,
    /// The overrides that could not be merged with a teammate's, with their earlier owners.
    conflicting: Vec<(&'a Owner, &'a Override)>,
}

struct Transfer<'a> {
    earlier_owner: &'a Owner,
    present_id: &'a str,
}

impl<'a> EarlierOverrides<'a> {
    /// Adds one earlier override. If a teammate's override is already there, the two are merged.
    /// The merge fails if they contradict each other, for example by giving different scores.
    pub fn add(
        &mut self,
        earlier_owner: &'a Owner,
        present_id: &'a str,
        teacher_override: &'a Override,
    ) {
        // The merge works on a copy, so that a failed merge leaves the stored override as it was.
        let mut merged = self
            .by_present_id
            .get(present_id)
            .cloned()
            .unwrap_or_default();
        let merge_result = merged.merge_teammate(teacher_override);
        if merge_result.is_ok() {
            self.by_present_id.insert(present_id.to_owned(), merged);
            self.transfers.push(Transfer {
                earlier_owner,
                present_id,
            });
        } else {
            self.conflicting.push((earlier_owner, teacher_override));
        }
    }

    /// Puts the overrides into the new results, and warns of any that now affect other students.
    pub fn apply(self, builder: &mut ResultsBuilder, log: &dyn Log) {
        for transfer in self.transfers {
            let rows = &builder.results.rows;
            if let Some(row) = rows.iter().find(|row| row.owner.id == transfer.present_id) {
                warn_if_owner_changed(transfer.earlier_owner, &row.owner, log);
            }
        }
        builder.results.overrides = self.by_present_id;

        // A conflicting override is never dropped. Its earlier owner is added to the results
        // without a row, which means without a graded submission. The override is stored under that
        // owner, and so changes no mark.
        for (earlier_owner, teacher_override) in self.conflicting {
            log.warn(&format!(
                "the override for {} contradicts another one for the same submission; give \
                 --overrides with the one that counts",
                printable_id(&earlier_owner.id)
            ));
            let separate_id = builder.add_without_row(earlier_owner);
            builder
                .results
                .overrides
                .insert(separate_id, teacher_override.clone());
        }
    }
}

fn warn_if_owner_changed(earlier: &Owner, present: &Owner, log: &dyn Log) {
    let earlier_id = printable_id(&earlier.id);
    let has_joined_a_team = earlier.members().len() <= 1 && present.members().len() > 1;
    if earlier.id != present.id || has_joined_a_team {
        log.warn(&format!(
            "the override for {earlier_id} now changes {}",
            describe_owner(present)
        ));
    }

    let moved_ids = members_who_left_or_joined(earlier, present);
    if !moved_ids.is_empty() {
        log.warn(&format!(
            "the override for {earlier_id} stays with that team, though {} joined or left it; if \
             it was meant for one student, give --overrides again",
            text::list(moved_ids)
        ));
    }
}

/// The ids of the students who left or joined a team. The list is empty if the team's present
/// members are unknown.
fn members_who_left_or_joined(earlier: &Owner, present: &Owner) -> Vec<String> {
    if !earlier.is_team() || present.members().is_empty() {
        return Vec::new();
    }
    let leavers = earlier
        .members()
        .iter()
        .filter(|person| !present.includes(person));
    let joiners = present
        .members()
        .iter()
        .filter(|person| !earlier.includes(person));
    leavers
        .chain(joiners)
        .map(|person| printable_id(person.id()))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::results::examples::graded;
    use crate::submission::Person;

    #[derive(Default)]
    struct WarningLog {
        warnings: RefCell<Vec<String>>,
    }

    impl Log for WarningLog {
        fn note(&self, _: &str) {}

        fn warn(&self, message: &str) {
            self.warnings.borrow_mut().push(message.to_owned());
        }
    }

    fn owner_with_members(id: &str, member_ids: &[&str]) -> Owner {
        let mut owner = Owner::with_id(id);
        for &member_id in member_ids {
            owner.origin.members.push(Person {
                ids: vec![member_id.to_owned()],
                ..Person::default()
            });
        }
        owner
    }

    fn warnings_about_change(earlier: &Owner, present: &Owner) -> Vec<String> {
        let log = WarningLog::default();
        warn_if_owner_changed(earlier, present, &log);
        log.warnings.into_inner()
    }

    #[test]
    fn a_score_that_contradicts_a_new_teammates_is_kept_apart_with_a_warning() {
        let override_with_score = |score| Override {
            score: Some(score),
            ..Override::default()
        };
        let (first_student, first_score) = (Owner::with_id("s01"), override_with_score(80.0));
        let (second_student, second_score) = (Owner::with_id("s02"), override_with_score(60.0));
        let mut overrides = EarlierOverrides::default();
        overrides.add(&first_student, "reds", &first_score);
        overrides.add(&second_student, "reds", &second_score);

        let mut builder = ResultsBuilder::new(graded(&["reds AC AC"]));
        let log = WarningLog::default();
        overrides.apply(&mut builder, &log);

        assert_eq!(builder.results.overrides["reds"], first_score);
        assert_eq!(builder.results.overrides["s02"], second_score);
        let warnings = log.warnings.into_inner().join("\n");
        assert!(warnings.contains("the override for s02 contradicts another one"));
    }

    #[test]
    fn an_override_for_the_same_student_or_team_brings_no_warning() {
        let student = Owner::with_id("s01");
        assert!(warnings_about_change(&student, &student).is_empty());

        let team = owner_with_members("reds", &["s01", "s02"]);
        assert!(warnings_about_change(&team, &team).is_empty());
    }

    #[test]
    fn an_override_for_a_student_who_now_uploads_for_a_team_brings_one_warning() {
        let student = owner_with_members("s01", &["s01"]);
        let team = owner_with_members("s01", &["s01", "s02"]);
        assert_eq!(
            warnings_about_change(&student, &team),
            ["the override for s01 now changes all of s01, a team of 2: s01, s02"]
        );
    }

    #[test]
    fn nobody_is_said_to_have_left_a_team_whose_members_are_now_unknown() {
        let team = owner_with_members("reds", &["s01", "s02"]);
        assert!(warnings_about_change(&team, &Owner::with_id("reds")).is_empty());
    }
}
