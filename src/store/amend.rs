//! Changes saved results in the ways that need no program to be run again: the late penalties, the
//! revealing of hidden cases, the members of teams, and the overrides. An override is a mark or a
//! comment that the teacher gives by hand.
//!
//! A row is the result of one submission, and its owner is the student or team that handed it in.
//! The terms are the settings of the grading, and their scheme holds the rules for lateness.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::override_rows::{OverrideRow, match_overrides};
use crate::log::Log;
use crate::marks::LateTerms;
use crate::results::{Results, Row, owner_with_origin};
use crate::submission::{Numbering, Ownership, Person, StudentsInSheet};

/// The changes that one command asks for.
#[derive(Default)]
pub struct Amendment<'a> {
    /// The deadline and the late penalties. The command may leave out any of them.
    pub late_terms: LateTerms,
    /// The flags that gave `late_terms`, which the folder must remember.
    pub lateness_flags: toml::Table,
    /// Whether the feedback may now quote hidden cases.
    pub reveals_hidden_cases: bool,
    /// If the command writes marks into a course platform's gradebook, these are the students that
    /// the gradebook lists. Moodle calls its gradebook a grading worksheet.
    pub gradebook_students: Option<&'a StudentsInSheet>,
    /// New overrides, which replace all the earlier ones.
    pub overrides: Option<&'a [OverrideRow]>,
}

impl Amendment<'_> {
    /// Returns the amended results, or `None` if the amendment changes nothing.
    pub fn apply_to(&self, saved: &Results, log: &dyn Log) -> Result<Option<Results>> {
        // A lateness setting that the command leaves out keeps its saved value.
        let mut results = saved.clone();
        results
            .terms
            .scheme
            .set_lateness(self.late_terms, &saved.terms.scheme);
        if let Some(remembered) = &mut results.terms.remembered_flags {
            remembered.settings.extend(self.lateness_flags.clone());
        }
        results.terms.reveals_hidden_cases |= self.reveals_hidden_cases;
        let mut has_changed = results.terms.scheme != saved.terms.scheme
            || results.terms.remembered_flags != saved.terms.remembered_flags
            || results.terms.reveals_hidden_cases != saved.terms.reveals_hidden_cases;

        if let Some(worksheet) = self.gradebook_students
            && worksheet.is_moodle_worksheet()
        {
            if let Some(warning) = &worksheet.warning_about_times {
                log.warn(warning);
            }
            remove_outdated_members(&mut results, worksheet);
            add_members_and_times(&mut results, worksheet);
            for (row, saved_row) in results.rows.iter().zip(&saved.rows) {
                has_changed |= !has_same_owner_and_time(row, saved_row, worksheet);
            }
        }

        if let Some(override_rows) = self.overrides {
            let owners = results.owners();
            let overrides_by_owner_index =
                match_overrides(override_rows, &owners, &results.terms, log)?;
            results.overrides = overrides_by_owner_index
                .into_iter()
                .map(|(index, teacher_override)| (owners[index].id.clone(), teacher_override))
                .collect();
            has_changed = true;
        }
        Ok(has_changed.then_some(results))
    }
}

/// Copies from Moodle's grading worksheet what its download of submissions lacks: the members of
/// each team, and the times at which work was handed in.
fn add_members_and_times(results: &mut Results, worksheet: &StudentsInSheet) {
    // For each person in the worksheet, an ownership says which row of the results is theirs.
    let ownerships = results.match_rows_with_sheet(worksheet);
    for (person_index, ownership) in ownerships.into_iter().enumerate() {
        let Ownership::Submission(row_index) = ownership else {
            continue;
        };
        let row = &mut results.rows[row_index];
        // An owner's origin says which platform the submission came from. Fleetgrade's first
        // release did not record the origin, so it is filled in here.
        row.owner = owner_with_origin(row, worksheet);

        add_member(
            &mut row.owner.origin.members,
            &worksheet.people[person_index],
        );

        let (_sheet_row, arrival) = worksheet.rows[person_index];
        row.add_arrival(arrival);
    }
}

/// Adds a person from the worksheet to the members of a submission, unless they are there already.
fn add_member(members: &mut Vec<Person>, person: &Person) {
    if members.contains(person) {
        return;
    }
    // A member whom no platform has numbered came from an ordinary list of students. The worksheet
    // is a better source, so such members are dropped.
    members.retain(|member| member.numbered_by.is_some());
    // An older entry for the same person is replaced.
    members.retain(|member| member.id() != person.id());
    members.push(person.clone());
}

/// Removes the members who came from an earlier worksheet, if this worksheet contradicts it.
fn remove_outdated_members(results: &mut Results, worksheet: &StudentsInSheet) {
    let mut people_by_id: HashMap<&str, &Person> = HashMap::new();
    let mut names: HashSet<&str> = HashSet::new();
    for person in &worksheet.people {
        people_by_id.insert(person.id(), person);
        names.insert(&person.name);
    }

    for row in &mut results.rows {
        let members = &mut row.owner.origin.members;
        members.retain(|member| !is_outdated(member, &people_by_id, &names));
    }
}

/// Whether the worksheet now gives this member another id or team, or gives their id to somebody
/// else. Moodle's ids are participant numbers, which can change between downloads.
fn is_outdated(
    member: &Person,
    worksheet_people: &HashMap<&str, &Person>,
    worksheet_names: &HashSet<&str>,
) -> bool {
    let is_from_a_worksheet = member.numbered_by == Some(Numbering::Moodle);
    if !is_from_a_worksheet {
        return false;
    }
    let Some(listed_person) = worksheet_people.get(member.id()) else {
        // The id is gone from the worksheet. If the name is still listed, the member has been given
        // another id. If the name is gone too, the worksheet contradicts nothing.
        return worksheet_names.contains(member.name.as_str());
    };
    let is_in_another_team = !listed_person.team.is_empty() && listed_person.team != member.team;
    listed_person.name != member.name || is_in_another_team
}

/// Whether a row has the same owner and time of arrival as its saved version. A missing origin is
/// filled in on both sides first, so that adding the origin alone does not count as a change.
fn has_same_owner_and_time(row: &Row, saved_row: &Row, worksheet: &StudentsInSheet) -> bool {
    owner_with_origin(row, worksheet) == owner_with_origin(saved_row, worksheet)
        && row.arrival == saved_row.arrival
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log::SilentLog;
    use crate::results::examples::graded;
    use crate::sheet::Sheet;
    use crate::submission::Layout;

    fn amend_with_gradebook(saved: &Results, csv: &str) -> Option<Results> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), csv).unwrap();
        let students = StudentsInSheet::from_sheet(&Sheet::read(file.path()).unwrap());
        let amendment = Amendment {
            gradebook_students: Some(&students),
            ..Amendment::default()
        };
        amendment.apply_to(saved, &SilentLog).unwrap()
    }

    fn amend_with_worksheet(saved: &Results, rows: &[&str]) -> Option<Results> {
        let header = "Identifier,Full name,Group,Last modified (submission)";
        amend_with_gradebook(saved, &format!("{header}\n{}\n", rows.join("\n")))
    }

    /// The results of a download from Moodle with one submission, by the team `Reds`.
    fn team_without_members() -> Results {
        let mut results = graded(&["7 AC AC"]);
        let origin = &mut results.rows[0].owner.origin;
        origin.layout = Layout::Moodle;
        origin.name = Some("Reds".into());
        results
    }

    /// The same results, after a worksheet has put `s01` and `s02` in the team.
    fn team_of_two() -> Results {
        let rows = ["Participant 1,s01,Reds,", "Participant 2,s02,Reds,"];
        amend_with_worksheet(&team_without_members(), &rows).unwrap()
    }

    fn member_names(results: &Results) -> Vec<&str> {
        let members = results.rows[0].owner.members();
        members.iter().map(|member| member.name.as_str()).collect()
    }

    #[test]
    fn a_new_late_penalty_alone_amends_the_results() {
        let mut amendment = Amendment::default();
        amendment.late_terms.penalty = Some(10.0);
        let amended = amendment
            .apply_to(&graded(&["s01 AC AC"]), &SilentLog)
            .unwrap();
        assert_eq!(amended.unwrap().terms.scheme.late_penalty, 10.0);
    }

    #[test]
    fn a_gradebook_that_is_not_moodles_changes_nothing() {
        let gradebook = "Username,Lab [Total Pts: 100]\ns01,\n";
        assert!(amend_with_gradebook(&graded(&["s01 AC AC"]), gradebook).is_none());
    }

    #[test]
    fn a_worksheet_gives_a_team_its_members() {
        assert_eq!(member_names(&team_of_two()), ["s01", "s02"]);
    }

    #[test]
    fn the_same_worksheet_in_another_order_changes_nothing() {
        let rows = ["Participant 2,s02,Reds,", "Participant 1,s01,Reds,"];
        assert!(amend_with_worksheet(&team_of_two(), &rows).is_none());
    }

    #[test]
    fn a_worksheet_that_names_no_teams_leaves_the_members_in_their_team() {
        let rows = ["Participant 1,s01,,", "Participant 2,s02,,"];
        let amended = amend_with_worksheet(&team_of_two(), &rows).unwrap();
        assert_eq!(member_names(&amended), ["s01", "s02"]);
    }

    #[test]
    fn a_member_whose_number_is_now_somebody_elses_is_removed() {
        let rows = ["Participant 1,s01,,", "Participant 2,s03,,"];
        let amended = amend_with_worksheet(&team_of_two(), &rows).unwrap();
        assert_eq!(member_names(&amended), ["s01"]);
    }

    #[test]
    fn a_worksheet_that_adds_only_a_time_amends_the_results() {
        let rows = [
            "Participant 1,s01,Reds,2026-03-02 09:00",
            "Participant 2,s02,Reds,2026-03-02 09:00",
        ];
        let amended = amend_with_worksheet(&team_of_two(), &rows).unwrap();
        let handed_in = "2026-03-02 09:00".parse().unwrap();
        assert_eq!(amended.rows[0].arrival.handed_in, Some(handed_in));
    }
}
