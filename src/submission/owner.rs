//! Whose a submission is: one person's, or a team's.

use serde::{Deserialize, Serialize};

use super::names;
use super::people::Person;
use super::platform::Layout;
use crate::text::same_id;

/// The person or the team that a submission, and so a row of the results, belongs to.
///
/// The id is the download's, and the next download may give another. `identity.rs` sees through that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Owner {
    pub id: String,
    pub name: Option<String>,
    pub origin: Origin,
}

/// What the download said of a submission, which the way back to its platform needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub layout: Layout,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Canvas's number for one of its files, and that file's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload: Option<(String, String)>,
    /// Another number in a Canvas name that could have been the user's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_id: Option<String>,
    /// Those whom a sheet or the download has shown it to belong to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Person>,
    /// The ids that it had in earlier gradings, which the teacher's files may still use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former_ids: Vec<String>,
}

impl Origin {
    /// Whether the platform would have said so, had it been late.
    pub fn flags_lateness(&self) -> bool {
        self.layout == Layout::Canvas
    }
}

impl Owner {
    pub fn with_id(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            ..Self::default()
        }
    }

    /// Remembers the ids of an earlier owner who is the same person or team.
    pub fn remember_ids_of(&mut self, predecessor: &Self) {
        for id in predecessor
            .origin
            .former_ids
            .iter()
            .chain([&predecessor.id])
        {
            if !same_id(id, &self.id) && !self.had_id(id) {
                self.origin.former_ids.push(id.clone());
            }
        }
    }

    pub fn members(&self) -> &[Person] {
        &self.origin.members
    }

    /// Takes the people that a sheet gives the submission. A lone person's name there is better than the download's.
    pub fn set_members(&mut self, members: Vec<Person>) {
        self.origin.members = members;
        if let [person] = self.members()
            && !person.name.is_empty()
            && !self.is_team()
        {
            self.name = Some(person.name.clone());
        }
    }

    /// Whether a sheet has shown that the submission is a team's. A team may have one member.
    pub fn is_team(&self) -> bool {
        match self.members() {
            [] => false,
            [person] => {
                !person.team.is_empty()
                    && names::squashed(&person.team) == names::squashed(self.called())
            }
            _ => true,
        }
    }

    /// What the download calls the submission.
    pub(super) fn called(&self) -> &str {
        self.origin.name.as_deref().unwrap_or(&self.id)
    }

    /// The sheet's name for the team, or else the download's.
    pub(super) fn team_name(&self) -> &str {
        let mut listed = self.members().iter().map(|person| person.team.as_str());
        listed
            .find(|team| !team.is_empty())
            .unwrap_or(self.called())
    }

    /// The name in reports. It says so where several people share the mark.
    pub fn shown_name(&self) -> Option<String> {
        match self.members().len() {
            0 | 1 => self.name.clone(),
            size => Some(format!("{}, a team of {size}", self.team_name())),
        }
    }

    /// Whether this is the id of the submission or of one of its members, or once was.
    pub fn is_known_as(&self, id: &str) -> bool {
        same_id(&self.id, id) || self.has_member(id) || self.had_id(id)
    }

    pub(super) fn had_id(&self, id: &str) -> bool {
        self.origin.former_ids.iter().any(|former| former == id)
    }

    pub fn has_member(&self, id: &str) -> bool {
        self.members()
            .iter()
            .flat_map(|person| &person.ids)
            .any(|known| same_id(known, id))
    }

    fn is_named(&self, wanted: &str) -> bool {
        let mut known: Vec<&str> = self.name.as_deref().into_iter().collect();
        for person in self.members() {
            known.push(&person.name);
            known.extend(person.ids.iter().map(String::as_str));
        }
        if self.is_team() {
            known.push(self.team_name());
        }
        known
            .into_iter()
            .any(|name| names::is_same(name, wanted) || names::is_same(wanted, name))
    }
}

/// A way in which a word of the teacher's may mean an owner.
type Meaning = fn(&Owner, &str) -> bool;

/// The surest first.
const BY_ID: [Meaning; 4] = [
    |owner, id| owner.id == id,
    |owner, id| same_id(&owner.id, id),
    Owner::has_member,
    Owner::had_id,
];

/// The position of the one owner that an id means. A member's id means their team.
pub fn find_by_id(owners: &[&Owner], id: &str) -> Option<usize> {
    find(owners, id, &BY_ID)
}

/// As `find_by_id`, but a person's or a team's name will do too.
pub fn find_by_id_or_name(owners: &[&Owner], wanted: &str) -> Option<usize> {
    find(owners, wanted, &[&BY_ID[..], &[Owner::is_named]].concat())
}

/// The first meaning that fits anybody decides, and it must fit one alone.
fn find(owners: &[&Owner], wanted: &str, meanings: &[Meaning]) -> Option<usize> {
    for meaning in meanings {
        let mut fitting = (0..owners.len()).filter(|&position| meaning(owners[position], wanted));
        if let Some(first) = fitting.next() {
            return fitting.next().is_none().then_some(first);
        }
    }
    None
}
