//! One student as a sheet lists them. A sheet is a roster or a course platform's gradebook.

use serde::{Deserialize, Serialize};

use super::names;
use crate::text;

/// A student in a sheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    /// Every id in the student's row, such as a number, a login and an email address. The first
    /// is the student's main id.
    pub ids: Vec<String>,
    pub name: String,
    /// The name of the student's team, which is empty if the sheet gives none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub team: String,
    /// The platform that assigned the first id. This is set only if the sheet shows that the id is
    /// a platform's number for the student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub numbered_by: Option<Numbering>,
}

/// A platform that numbers its users. One platform's number means nothing on another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Numbering {
    Canvas,
    Moodle,
}

impl Person {
    /// The main id, or the name if the person has no id.
    pub fn id(&self) -> &str {
        self.ids.first().unwrap_or(&self.name)
    }

    /// Whether the main id is a number that Canvas or Moodle assigned.
    pub(super) fn has_platform_number(&self) -> bool {
        self.numbered_by.is_some()
    }

    /// All the person's ids, in the form in which ids are compared.
    pub(super) fn id_keys(&self) -> Vec<String> {
        comparison_keys(&self.ids)
    }

    /// Like `id_keys`, but gives only the ids that can occur in a download from `platform`.
    pub(super) fn id_keys_on(&self, platform: Numbering) -> Vec<String> {
        let usable_ids = if self.numbered_by == Some(platform) {
            // The first id is the very number that the download uses, so no other id is needed.
            &self.ids[..1]
        } else {
            // A number from another platform would mean nothing in this download.
            self.ids_without_platform_number()
        };
        comparison_keys(usable_ids)
    }

    fn ids_without_platform_number(&self) -> &[String] {
        if self.has_platform_number() {
            &self.ids[1..]
        } else {
            &self.ids
        }
    }

    pub(super) fn shares_an_id_with(&self, other_person: &Self) -> bool {
        have_common_id(&self.ids, &other_person.ids)
    }

    /// Whether another sheet's row is this student's, among the few members of one team.
    pub fn is_listed_as(&self, listed: &Self) -> bool {
        let has_same_id = self.shares_an_id_with(listed) && self.is_same_person(listed);
        has_same_id || names::is_same(&self.name, &listed.name)
    }

    /// Whether two people who share an id are really the same student. Their sheets might number
    /// students in different ways, so an id can be shared by chance.
    pub(super) fn is_same_person(&self, other_person: &Self) -> bool {
        let names_agree = names::is_same_or_shortened(&self.name, &other_person.name);

        let have_same_numbering =
            self.has_platform_number() && self.numbered_by == other_person.numbered_by;
        if have_same_numbering {
            // Equal numbers from one platform mean one student, unless the names contradict that.
            let lacks_a_name = self.name.is_empty() || other_person.name.is_empty();
            return self.id() == other_person.id() && (names_agree || lacks_a_name);
        }

        // The two people are not numbered by the same platform, so equal platform numbers prove
        // nothing. Only the names or the other ids are evidence.
        names_agree
            || have_common_id(
                self.ids_without_platform_number(),
                other_person.ids_without_platform_number(),
            )
    }
}

fn have_common_id(first_ids: &[String], second_ids: &[String]) -> bool {
    let second_keys = comparison_keys(second_ids);
    comparison_keys(first_ids)
        .iter()
        .any(|key| second_keys.contains(key))
}

/// Puts ids into the form in which they are compared. An email address also gives its login, so
/// `S01@example.edu` gives both `s01@example.edu` and `s01`.
fn comparison_keys(ids: &[String]) -> Vec<String> {
    let mut keys = Vec::new();
    for id in ids {
        keys.push(text::id_key(id));
        if let Some((login, _domain)) = id.split_once('@') {
            keys.push(text::id_key(login));
        }
    }
    keys
}

/// How the word "Participant" starts in each of Moodle's languages.
const PARTICIPANT_PREFIXES: &[&str] = &[
    "particip",
    "partecip",
    "partaide",
    "teilnehmer",
    "deelnemer",
    "deltag",
    "deltak",
    "uczestnik",
    "osallistuja",
    "участник",
];

/// Reads the number in an identifier from Moodle's worksheet: "Participant 12" gives "12".
pub(super) fn moodle_participant_number(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    let number = &cell[word.len()..];
    if number.is_empty() {
        return None;
    }

    let lowercase_word = word.to_lowercase();
    let is_participant = PARTICIPANT_PREFIXES
        .iter()
        .any(|prefix| lowercase_word.starts_with(prefix));
    is_participant.then_some(number)
}
