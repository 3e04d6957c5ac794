//! The class list: who should have handed something in.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};

use super::class::Class;
use super::gather::Submission;
use super::note::Note;
use super::people::{Arrival, People, Person};
use super::who::{Ownership, Uncertainty, Work, match_people};
use crate::sheet::Sheet;
use crate::text;

pub struct Roster {
    pub people: Vec<Person>,
    arrivals: Vec<Arrival>,
    has_header: bool,
}

/// What the teacher must be told after a roster is applied.
pub struct Unmatched {
    pub lacks_header: bool,
    pub strangers: Vec<String>,
    /// The students who get no row, since they may have handed in after all.
    pub uncertain: BTreeMap<Uncertainty, Vec<String>>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let sheet = Sheet::read(path)?;
        let listed = People::of(&sheet);
        let mut roster =
            Self { people: Vec::new(), arrivals: Vec::new(), has_header: listed.header.is_some() };
        let mut names: HashMap<String, String> = HashMap::new();
        for (person, (row, arrival)) in listed.people.into_iter().zip(listed.rows) {
            let name = text::folded(&person.name);
            if let Some(earlier) = names.insert(text::id_key(person.id()), name.clone()) {
                let place = sheet.place(&sheet.rows[row]);
                ensure!(
                    earlier == name,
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

    /// Gives the submissions their members, and adds an empty one for each student who is surely absent.
    pub fn apply(self, class: &mut Class) -> Result<Unmatched> {
        let works: Vec<Work> =
            class.submissions.iter().map(|own| Work { id: &own.id, origin: &own.origin }).collect();
        let ownerships = match_people(&self.people, &works);
        ensure!(
            self.has_header || ownerships.iter().any(|own| matches!(own, Ownership::Of(_))),
            "the roster has no heading such as `id` or `name`, and no row that matches a submission; is it the right file?"
        );
        let mut unmatched =
            Unmatched { lacks_header: !self.has_header, strangers: Vec::new(), uncertain: BTreeMap::new() };
        let (mut members, mut absent) = (vec![Vec::new(); works.len()], Vec::new());
        for ((person, arrival), ownership) in self.people.into_iter().zip(self.arrivals).zip(ownerships) {
            match ownership {
                Ownership::Of(work) => {
                    class.submissions[work].arrival.learn(arrival);
                    members[work].push(person);
                }
                Ownership::Absent => absent.push(person),
                Ownership::Unknown(why) => {
                    unmatched.uncertain.entry(why).or_default().push(person.id().to_owned())
                }
            }
        }
        let known: HashSet<String> =
            members.iter().flatten().flat_map(|own| &own.ids).map(|id| text::id_key(id)).collect();
        for (submission, members) in class.submissions.iter_mut().zip(members) {
            // `s01.c` and `s01.py` are both s01's.
            let is_a_second_entry =
                submission.id.rsplit_once('.').is_some_and(|(stem, _)| known.contains(&text::id_key(stem)));
            match &members[..] {
                [] if is_a_second_entry => {}
                [] => {
                    unmatched.strangers.push(submission.id.clone());
                    submission.notes.push(Note::NotOnRoster);
                    continue;
                }
                [only] if !only.name.is_empty() && !submission.is_of_team(only) => {
                    submission.name = Some(only.name.clone())
                }
                _ => {}
            }
            submission.origin.members = members;
        }
        let mut taken: HashSet<String> = class.submissions.iter().map(|own| own.id.clone()).collect();
        for person in absent {
            let mut id = person.id().to_owned();
            while !taken.insert(id.clone()) {
                id.push('+');
            }
            let mut empty = Submission::empty(id, Some(person.name.clone()).filter(|name| !name.is_empty()));
            empty.origin.members.push(person);
            class.submissions.push(empty);
        }
        Ok(unmatched)
    }
}
