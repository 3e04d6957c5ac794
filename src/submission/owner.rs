//! The owner of a submission, who is a student or a team, and how to find an owner by id or name.
//!
//! What is known of an owner comes from the course platform's download, and from any sheet that
//! lists the class, such as a roster or a gradebook.

use serde::{Deserialize, Serialize};

use super::hand_ins::HandIns;
use super::names;
use super::person::{Numbering, Person};
use super::platform::Layout;
use crate::text::same_id;

/// The student or the team that a submission, and so a row of the results, belongs to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Owner {
    /// The id in the download. The next download may give the same owner another id.
    pub id: String,
    /// The best name that is known, from a sheet or else from the download.
    pub name: Option<String>,
    pub origin: Origin,
    /// What the results folder keeps of this owner's work.
    #[serde(skip_serializing_if = "HandIns::is_empty")]
    pub hand_ins: HandIns,
    /// The key under which marks by hand are kept, if that is not the present id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub marking_key: Option<String>,
}

/// Where a submission came from. This is needed to send marks and feedback back to the platform.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The platform that the download came from, such as Canvas, or else a plain folder.
    pub layout: Layout,
    /// The owner's name as the download spells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// One of the files that the owner uploaded to Canvas. The file of feedback that goes back to
    /// Canvas is named after this file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload: Option<CanvasUpload>,
    /// A second number that may be the owner's id, if a Canvas file name can be read in two ways.
    #[serde(rename = "other_id", skip_serializing_if = "Option::is_none")]
    pub alternative_id: Option<String>,
    /// The students that the submission belongs to, as far as a sheet or the download shows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Person>,
    /// The ids that the owner had in earlier gradings, which the teacher's files may still use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former_ids: Vec<String>,
}

/// A file that was uploaded to Canvas. It is stored as the pair `[number, file_name]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(String, String)", into = "(String, String)")]
pub struct CanvasUpload {
    /// Canvas's number for the file.
    pub number: String,
    pub file_name: String,
}

impl From<(String, String)> for CanvasUpload {
    fn from((number, file_name): (String, String)) -> Self {
        Self { number, file_name }
    }
}

impl From<CanvasUpload> for (String, String) {
    fn from(upload: CanvasUpload) -> Self {
        (upload.number, upload.file_name)
    }
}

impl Owner {
    pub fn with_id(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            ..Self::default()
        }
    }

    /// Whether the hand-in that counts came from a platform that marks late submissions in its
    /// download, so that an unmarked one is known to be on time.
    pub fn has_lateness_flagged(&self) -> bool {
        self.origin.layout == Layout::Canvas && !self.hand_ins.counts_added()
    }

    /// Unlike the id, this stays the same from one download to the next.
    pub fn marking_key(&self) -> &str {
        self.marking_key.as_deref().unwrap_or(&self.id)
    }

    pub fn set_marking_key(&mut self, key: &str) {
        self.marking_key = (key != self.id).then(|| key.to_owned());
    }

    /// The member of this id or name.
    pub fn find_member(&self, id_or_name: &str) -> Option<&Person> {
        let has_id = |person: &&Person| person.ids.iter().any(|id| same_id(id, id_or_name));
        let has_name = |person: &&Person| names::is_same(&person.name, id_or_name);
        let members = self.members();
        members
            .iter()
            .find(has_id)
            .or_else(|| members.iter().find(has_name))
    }

    pub fn members(&self) -> &[Person] {
        &self.origin.members
    }

    /// Records the people that a sheet gives for the submission. A single student takes their name
    /// from the sheet, which spells it better than the download does.
    pub fn set_members(&mut self, members: Vec<Person>) {
        self.origin.members = members;
        if let [person] = self.members()
            && !person.name.is_empty()
            && !self.is_team()
        {
            self.name = Some(person.name.clone());
        }
    }

    /// Whether a sheet has shown that the owner is a team. An owner with a single member is a team
    /// only if the submission is named after that member's team.
    pub fn is_team(&self) -> bool {
        match self.members() {
            [] => false,
            [person] => {
                !person.team.is_empty()
                    && names::letters_and_digits(&person.team)
                        == names::letters_and_digits(self.downloaded_name_or_id())
            }
            _ => true,
        }
    }

    /// Whether this person is a member.
    pub fn includes(&self, person: &Person) -> bool {
        if self.members().contains(person) {
            return true;
        }
        // Another sheet might describe the same student differently. Two students can also share an
        // id by chance, so `is_same_person` looks for more evidence, such as the name.
        self.members()
            .iter()
            .any(|member| member.shares_an_id_with(person) && member.is_same_person(person))
    }

    /// Whether a member has this id.
    pub fn has_member_with_id(&self, id: &str) -> bool {
        self.members()
            .iter()
            .flat_map(|person| &person.ids)
            .any(|member_id| same_id(member_id, id))
    }

    /// Whether this is the owner's id, a member's id, or an id that the owner once had.
    pub fn is_known_as(&self, id: &str) -> bool {
        same_id(&self.id, id) || self.has_member_with_id(id) || self.had_id(id)
    }

    /// Whether the owner had this id in an earlier grading.
    pub(super) fn had_id(&self, id: &str) -> bool {
        self.origin.former_ids.iter().any(|former| former == id)
    }

    /// Remembers all the ids of `predecessor`, who is this student or team in an earlier grading.
    pub fn remember_ids_of(&mut self, predecessor: &Self) {
        for id in &predecessor.origin.former_ids {
            self.remember_id(id);
        }
        self.remember_id(&predecessor.id);
    }

    fn remember_id(&mut self, id: &str) {
        if !same_id(id, &self.id) && !self.had_id(id) {
            self.origin.former_ids.push(id.to_owned());
        }
    }

    /// The name to show in reports, such as "First Last" or "Reds, a team of 3".
    pub fn display_name(&self) -> Option<String> {
        match self.members().len() {
            0 | 1 => self.name.clone(),
            size => Some(format!("{}, a team of {size}", self.team_name())),
        }
    }

    /// The team's name in the sheet, or else in the download.
    pub(super) fn team_name(&self) -> &str {
        self.members()
            .iter()
            .map(|person| person.team.as_str())
            .find(|team| !team.is_empty())
            .unwrap_or(self.downloaded_name_or_id())
    }

    /// The owner's name in the download, which is empty if the download gives none.
    pub(super) fn downloaded_name(&self) -> &str {
        self.origin.name.as_deref().unwrap_or_default()
    }

    pub(super) fn downloaded_name_or_id(&self) -> &str {
        self.origin.name.as_deref().unwrap_or(&self.id)
    }

    /// Whether Canvas has hidden the owner's name, and replaced their id with a random one.
    pub(super) fn is_anonymous_on_canvas(&self) -> bool {
        self.origin.layout == Layout::Canvas && self.downloaded_name().is_empty()
    }

    /// The platform that gave the owner its id, if the id is a Canvas or a Moodle number.
    pub(super) fn numbering(&self) -> Option<Numbering> {
        match self.origin.layout {
            Layout::Canvas => Some(Numbering::Canvas),
            Layout::Moodle => Some(Numbering::Moodle),
            _ => None,
        }
    }

    /// What follows each hyphen in the id: `lab-1-s01` gives `1-s01` and `s01`.
    pub(super) fn id_endings_after_hyphens(&self) -> Vec<&str> {
        self.id
            .match_indices('-')
            .map(|(hyphen_index, _)| &self.id[hyphen_index + 1..])
            .collect()
    }

    /// Whether `name` is the owner's name, the team's name, or a member's name or id. Punctuation,
    /// accents and the order of the words do not matter.
    pub fn is_named(&self, name: &str) -> bool {
        let mut known_names: Vec<&str> = Vec::new();
        if let Some(owner_name) = &self.name {
            known_names.push(owner_name);
        }
        for person in self.members() {
            known_names.push(&person.name);
            known_names.extend(person.ids.iter().map(String::as_str));
        }
        if self.is_team() {
            known_names.push(self.team_name());
        }

        // `is_same` accepts a reordered spelling such as `lastfirst` only as its second argument.
        // Either name may be spelt like that, so both orders are tried.
        known_names
            .into_iter()
            .any(|known_name| names::is_same(known_name, name) || names::is_same(name, known_name))
    }
}

/// Tests whether an id or a name that the teacher wrote refers to an owner.
type Matcher = fn(&Owner, &str) -> bool;

/// The ways in which an id or a name can refer to an owner, the surest first.
const MATCHERS: [Matcher; 5] = [
    |owner, id| owner.id == id,
    |owner, id| same_id(&owner.id, id),
    Owner::has_member_with_id,
    Owner::had_id,
    Owner::is_named,
];

/// The index of the only owner that an id or a name refers to. A member's refers to their team.
///
/// Tries the matchers in order, until one matches any owner. Returns that owner's index, or `None`
/// if the matcher matches several.
pub fn find_by_id_or_name(owners: &[&Owner], id_or_name: &str) -> Option<usize> {
    for matcher in MATCHERS {
        let matching_indices: Vec<usize> = (0..owners.len())
            .filter(|&index| matcher(owners[index], id_or_name))
            .collect();
        match matching_indices[..] {
            [] => {}
            [only_index] => return Some(only_index),
            _ => return None,
        }
    }
    None
}
