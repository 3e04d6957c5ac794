//! The class list: who should have handed something in.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};

use super::claim::unused_id;
use super::gather::Submission;
use super::note::Note;
use super::owner::Owner;
use super::people::{Arrival, People, Person};
use super::who::{Ownership, Uncertainty, match_people};
use crate::log::Log;
use crate::sheet::Sheet;
use crate::text;

pub struct Roster {
    pub people: Vec<Person>,
    /// What the sheet says of each person's submission.
    arrivals: Vec<Arrival>,
    pub has_header: bool,
    /// Whether it has a column that says when work came, as Moodle's worksheet does.
    pub tells_times: bool,
}

/// Who on a roster has been found with a submission, and who has not.
pub struct Attendance<'a> {
    pub roster: &'a Roster,
    /// The ids of the submissions that belong to nobody on it.
    pub strangers: Vec<String>,
    /// The positions of the people with no submission, each with any reason why they may have one after all.
    missing: BTreeMap<usize, Option<Uncertainty>>,
}

/// What a roster says of one submission.
#[derive(Clone, Default)]
pub struct Listing {
    pub members: Vec<Person>,
    pub arrival: Arrival,
}

impl Roster {
    pub fn read(path: &Path, log: &dyn Log) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let listed = People::of(&sheet);
        for &position in listed.summaries.iter().rev() {
            let row = &sheet.rows[position];
            let shown = text::one_line(row.cells.join(" ").trim(), 60);
            log.note(&format!(
                "{}: passed over the row `{shown}`, which is no student",
                sheet.place(row)
            ));
        }
        let mut roster = Self {
            people: Vec::new(),
            arrivals: Vec::new(),
            has_header: listed.header.is_some(),
            tells_times: listed.tells_times,
        };
        let mut names_by_id: HashMap<String, String> = HashMap::new();
        for (person, (row, arrival)) in listed.people.into_iter().zip(listed.rows) {
            let name = text::folded(&person.name);
            if let Some(earlier_name) = names_by_id.insert(text::id_key(person.id()), name.clone())
            {
                let place = sheet.place(&sheet.rows[row]);
                ensure!(
                    earlier_name == name,
                    "{place}: the id {} is given to two students; correct one",
                    person.id()
                );
                continue;
            }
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

    /// Gives each submission its members and their times, and finds out who has none.
    pub fn take_attendance(&self, submissions: &mut [Submission]) -> Result<Attendance<'_>> {
        let missing = (0..self.people.len())
            .map(|position| (position, None))
            .collect();
        let mut attendance = Attendance {
            roster: self,
            strangers: Vec::new(),
            missing,
        };
        let owners: Vec<&Owner> = submissions
            .iter()
            .map(|submission| &submission.owner)
            .collect();
        let ownerships = attendance.match_missing(&owners);
        let listings = attendance.record(ownerships, owners.len());
        ensure!(
            self.has_header || attendance.missing.len() < self.people.len(),
            "the roster has no heading such as `id` or `name`, and no row that matches a submission; is it the right file?"
        );

        let members = listings.iter().flat_map(|listing| &listing.members);
        let found_ids: HashSet<String> = members
            .flat_map(|person| &person.ids)
            .map(|id| text::id_key(id))
            .collect();
        for (submission, listing) in submissions.iter_mut().zip(listings) {
            // `s01.c` and `s01.py` are both s01's.
            let stem = submission
                .owner
                .id
                .rsplit_once('.')
                .map(|(stem, _)| text::id_key(stem));
            let is_a_second_entry = stem.is_some_and(|stem| found_ids.contains(&stem));
            if !listing.members.is_empty() {
                submission.arrival.learn(listing.arrival);
                submission.owner.set_members(listing.members);
            } else if !is_a_second_entry {
                attendance.strangers.push(submission.owner.id.clone());
                submission.notes.push(Note::NotOnRoster);
            }
        }
        Ok(attendance)
    }
}

impl Attendance<'_> {
    /// Looks for the missing people among the owners of earlier submissions. `None` if nobody is there.
    pub fn find_earlier(&mut self, owners: &[&Owner]) -> Option<Vec<Listing>> {
        let ownerships = self.match_missing(owners);
        let has_found_anybody = ownerships
            .iter()
            .any(|(_, ownership)| matches!(ownership, Ownership::Of(_)));
        has_found_anybody.then(|| self.record(ownerships, owners.len()))
    }

    /// An empty submission for each person who surely has none, under an id that is not `taken`.
    pub fn no_shows(&self, mut taken: HashSet<String>) -> Vec<Submission> {
        let mut no_shows = Vec::new();
        for (&position, _) in self
            .missing
            .iter()
            .filter(|(_, uncertainty)| uncertainty.is_none())
        {
            let person = &self.roster.people[position];
            let mut owner = Owner::with_id(&unused_id(person.id(), &mut taken));
            owner.set_members(vec![person.clone()]);
            no_shows.push(Submission::empty(owner));
        }
        no_shows
    }

    /// The ids of the people who get no row, since they may have handed in after all.
    pub fn uncertain(&self) -> BTreeMap<Uncertainty, Vec<&str>> {
        let mut ids_by_reason: BTreeMap<Uncertainty, Vec<&str>> = BTreeMap::new();
        for (&position, &uncertainty) in &self.missing {
            if let Some(reason) = uncertainty {
                ids_by_reason
                    .entry(reason)
                    .or_default()
                    .push(self.roster.people[position].id());
            }
        }
        ids_by_reason
    }

    /// Each missing person's position on the roster, with what they own among `owners`.
    fn match_missing(&self, owners: &[&Owner]) -> Vec<(usize, Ownership)> {
        let people: Vec<Person> = self
            .missing
            .keys()
            .map(|&position| self.roster.people[position].clone())
            .collect();
        self.missing
            .keys()
            .copied()
            .zip(match_people(&people, owners))
            .collect()
    }

    /// Takes those who were found off the missing, and returns a listing for each submission.
    fn record(&mut self, ownerships: Vec<(usize, Ownership)>, hand_ins: usize) -> Vec<Listing> {
        let mut listings = vec![Listing::default(); hand_ins];
        for (position, ownership) in ownerships {
            match ownership {
                Ownership::Of(hand_in) => {
                    self.missing.remove(&position);
                    listings[hand_in]
                        .members
                        .push(self.roster.people[position].clone());
                    listings[hand_in]
                        .arrival
                        .learn(self.roster.arrivals[position]);
                }
                Ownership::Unknown(reason) => {
                    self.missing.insert(position, Some(reason));
                }
                Ownership::Absent => {}
            }
        }
        listings
    }
}
