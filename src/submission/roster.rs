//! Reads the roster, which is the teacher's list of the class, and finds out which of its students
//! have handed something in. An `Owner` is the student or team behind a submission.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};

use super::arrival::Arrival;
use super::claim::take_unused_id;
use super::gather::Submission;
use super::matching::{Ownership, Uncertainty, match_people};
use super::note::Note;
use super::owner::Owner;
use super::people::StudentsInSheet;
use super::person::Person;
use crate::log::Log;
use crate::sheet::Sheet;
use crate::text;

const MAX_QUOTED_ROW_CHARS: usize = 60;

/// The students who should have handed something in.
pub struct Roster {
    pub people: Vec<Person>,
    /// When each person's submission arrived according to the sheet, in the order of `people`.
    arrivals: Vec<Arrival>,
    pub has_header: bool,
    /// Whether the sheet has a column of submission times, as Moodle's grading worksheet does.
    pub has_time_column: bool,
}

/// The result of comparing a roster with the submissions.
pub struct Attendance<'a> {
    pub roster: &'a Roster,
    /// The ids of the submissions that belong to nobody on the roster.
    pub unlisted_ids: Vec<String>,
    /// The people for whom no submission was found, by their index on the roster.
    missing: BTreeMap<usize, Absence>,
}

/// Whether a person for whom no submission was found has really handed in nothing.
#[derive(Clone, Copy, PartialEq)]
enum Absence {
    Certain,
    /// The person might have handed in after all, for example in an anonymous submission.
    Uncertain(Uncertainty),
}

/// What a roster says of one submission: whose it is, and when it arrived.
#[derive(Clone, Default)]
pub struct Listing {
    pub members: Vec<Person>,
    pub arrival: Arrival,
}

impl Roster {
    /// Reads a roster from a CSV file. A student who is listed twice is kept once.
    pub fn read(path: &Path, log: &dyn Log) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let students = StudentsInSheet::from_sheet(&sheet);
        // A summary row, such as `Total` at the end of the sheet, only looks like a student.
        for &row_index in &students.summary_rows {
            let row = &sheet.rows[row_index];
            let row_text = text::one_line(row.cells.join(" ").trim(), MAX_QUOTED_ROW_CHARS);
            log.note(&format!(
                "{}: passed over the row `{row_text}`, which is no student",
                sheet.location_of(row)
            ));
        }

        if let Some(warning) = &students.warning_about_times {
            log.warn(warning);
        }

        let mut roster = Self {
            people: Vec::new(),
            arrivals: Vec::new(),
            has_header: students.header_row.is_some(),
            has_time_column: students.has_time_column,
        };
        let mut names_by_id: HashMap<String, String> = HashMap::new();
        for (person, (row_index, arrival)) in students.people.into_iter().zip(students.rows) {
            let id = text::id_key(person.id());
            let name = text::plain_words(&person.name);
            // A repeated id with the same name is skipped. With another name it is an error.
            if let Some(earlier_name) = names_by_id.get(&id) {
                ensure!(
                    *earlier_name == name,
                    "{}: the id {} is given to two students; correct one",
                    sheet.location_of(&sheet.rows[row_index]),
                    person.id()
                );
                continue;
            }
            names_by_id.insert(id, name);
            roster.people.push(person);
            roster.arrivals.push(arrival);
        }

        ensure!(
            !roster.people.is_empty(),
            "{} lists no students; it needs a column headed `id`",
            path.display()
        );
        Ok(roster)
    }

    /// Gives each submission its members and its time of arrival from the roster, and finds out who
    /// has no submission.
    pub fn take_attendance(&self, submissions: &mut [Submission]) -> Result<Attendance<'_>> {
        // Everybody is missing until a submission is found for them.
        let mut attendance = Attendance {
            roster: self,
            unlisted_ids: Vec::new(),
            missing: (0..self.people.len())
                .map(|index| (index, Absence::Certain))
                .collect(),
        };
        let owners: Vec<&Owner> = submissions
            .iter()
            .map(|submission| &submission.owner)
            .collect();
        let ownerships = attendance.match_missing_people(&owners);
        let listings = attendance.record_matches(ownerships, owners.len());

        let has_found_anybody = attendance.missing.len() < self.people.len();
        ensure!(
            self.has_header || has_found_anybody,
            "the roster has no heading such as `id` or `name`, and no row that matches a \
             submission; is it the right file?"
        );

        let matched_ids: HashSet<String> = listings
            .iter()
            .flat_map(|listing| &listing.members)
            .flat_map(|person| &person.ids)
            .map(|id| text::id_key(id))
            .collect();
        for (submission, listing) in submissions.iter_mut().zip(listings) {
            if !listing.members.is_empty() {
                submission.arrival.merge(listing.arrival);
                submission.owner.set_members(listing.members);
            } else if !is_second_submission(&submission.owner, &matched_ids) {
                attendance.unlisted_ids.push(submission.owner.id.clone());
                submission.notes.push(Note::NotOnRoster);
            }
        }
        Ok(attendance)
    }
}

/// Whether a submission is named after a student who has been matched with another submission. For
/// example, the files `s01.c` and `s01.py` are two submissions by the student s01. Such a
/// submission keeps the file's extension in its id.
fn is_second_submission(owner: &Owner, matched_ids: &HashSet<String>) -> bool {
    let Some((stem, _extension)) = owner.id.rsplit_once('.') else {
        return false;
    };
    matched_ids.contains(&text::id_key(stem))
}

impl Attendance<'_> {
    /// Looks for the missing people among the owners of an earlier grading's submissions. Returns a
    /// listing for each owner, or `None` if none of the missing people is among them.
    pub fn find_among_earlier_owners(&mut self, owners: &[&Owner]) -> Option<Vec<Listing>> {
        let ownerships = self.match_missing_people(owners);
        let has_found_anybody = ownerships
            .values()
            .any(|ownership| matches!(ownership, Ownership::Submission(_)));
        if !has_found_anybody {
            return None;
        }
        Some(self.record_matches(ownerships, owners.len()))
    }

    /// Makes an empty submission for each person who has surely handed in nothing. If a person's id
    /// is in `taken_ids`, their submission gets a variant of it, such as `s01+`.
    pub fn make_empty_submissions(&self, mut taken_ids: HashSet<String>) -> Vec<Submission> {
        let mut empty_submissions = Vec::new();
        for (&person_index, &absence) in &self.missing {
            if absence != Absence::Certain {
                continue;
            }
            let person = &self.roster.people[person_index];
            let mut owner = Owner::with_id(&take_unused_id(person.id(), &mut taken_ids));
            owner.set_members(vec![person.clone()]);
            empty_submissions.push(Submission::empty(owner));
        }
        empty_submissions
    }

    /// The ids of the missing people who may have handed in after all, grouped by the reason. They
    /// get no row in the results.
    pub fn uncertain_ids_by_reason(&self) -> BTreeMap<Uncertainty, Vec<&str>> {
        let mut ids_by_reason: BTreeMap<Uncertainty, Vec<&str>> = BTreeMap::new();
        for (&person_index, &absence) in &self.missing {
            if let Absence::Uncertain(reason) = absence {
                let id = self.roster.people[person_index].id();
                ids_by_reason.entry(reason).or_default().push(id);
            }
        }
        ids_by_reason
    }

    /// The ids of the absent people in whose group exactly one member has handed in. That may have
    /// been for the whole team. Where several have, the group is more likely a class than a team.
    pub fn absent_partner_ids(&self) -> Vec<&str> {
        let people = &self.roster.people;
        let mut present_count_by_team: HashMap<&str, usize> = HashMap::new();
        for (person_index, person) in people.iter().enumerate() {
            if !person.team.is_empty() && !self.missing.contains_key(&person_index) {
                *present_count_by_team.entry(&person.team).or_default() += 1;
            }
        }

        let mut ids = Vec::new();
        for (&person_index, &absence) in &self.missing {
            let person = &people[person_index];
            let present_count = present_count_by_team.get(person.team.as_str());
            if absence == Absence::Certain && present_count == Some(&1) {
                ids.push(person.id());
            }
        }
        ids
    }

    /// Looks for each missing person among `owners`. The result is keyed by the person's index on
    /// the roster. Each `Ownership` says which submission is that person's, if any.
    fn match_missing_people(&self, owners: &[&Owner]) -> BTreeMap<usize, Ownership> {
        let indices: Vec<usize> = self.missing.keys().copied().collect();
        let people: Vec<Person> = indices
            .iter()
            .map(|&index| self.roster.people[index].clone())
            .collect();
        let ownerships = match_people(&people, owners);
        indices.into_iter().zip(ownerships).collect()
    }

    /// Removes the people who were found from `missing`, and returns a listing for each submission.
    fn record_matches(
        &mut self,
        ownerships: BTreeMap<usize, Ownership>,
        submission_count: usize,
    ) -> Vec<Listing> {
        let mut listings = vec![Listing::default(); submission_count];
        for (person_index, ownership) in ownerships {
            match ownership {
                Ownership::Submission(submission_index) => {
                    self.missing.remove(&person_index);
                    let person = self.roster.people[person_index].clone();
                    let listing = &mut listings[submission_index];
                    listing.members.push(person);
                    listing.arrival.merge(self.roster.arrivals[person_index]);
                }
                Ownership::Unknown(reason) => {
                    self.missing
                        .insert(person_index, Absence::Uncertain(reason));
                }
                // The person stays in `missing`.
                Ownership::Absent => {}
            }
        }
        listings
    }
}
