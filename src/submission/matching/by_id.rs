//! The rules that pair a student in a sheet with a submission by an id.
//!
//! An equal id is not always enough. Platforms number their users and teams themselves, and such a
//! number may equal the id that the university's registrar gave to somebody else.
//!
//! A submission is represented by its `Owner`, which has the id and the name from the download. A
//! *candidate* is the index of a person in the sheet who might be that owner. An *id key* is an id
//! in the normalised form in which ids are compared.

use std::collections::BTreeSet;

use super::pairing::{Lookup, Pair, Pairing};
use crate::submission::names;
use crate::submission::owner::Owner;
use crate::submission::person::{Numbering, Person, moodle_participant_number};
use crate::submission::platform::Layout;
use crate::text;

/// Pairs people with the submissions that already list them as members, as a Gradescope export or
/// an earlier grading's results do.
pub fn pair_known_members(pairing: &mut Pairing) {
    let people_by_id = unpaired_people_by_id(pairing, Person::id_keys);

    let mut proposals = Vec::new();
    for (owner_index, owner) in pairing.unpaired_owners() {
        for member in owner.members() {
            let people_sharing_an_id: BTreeSet<usize> = member
                .id_keys()
                .iter()
                .flat_map(|id| people_by_id.get(id))
                .collect();
            let candidates: Vec<usize> = people_sharing_an_id
                .into_iter()
                .filter(|&index| pairing.people[index].is_same_person(member))
                .collect();
            if let [person_index] = candidates[..] {
                proposals.push(Pair {
                    person_index,
                    owner_index,
                });
            }
        }
    }
    pairing.add_unambiguous(&proposals);
}

/// Pairs each submission with the person who has its id.
pub fn pair_by_whole_id(pairing: &mut Pairing) {
    let directory = Directory::new(pairing);

    let mut proposals = Vec::new();
    for (owner_index, owner) in pairing.unpaired_owners() {
        // An anonymous submission has a random id, which identifies nobody.
        if owner.is_anonymous_on_canvas() {
            continue;
        }
        if let [person_index] = directory.candidates_for(owner)[..] {
            proposals.push(Pair {
                person_index,
                owner_index,
            });
        }
    }
    pairing.add_unambiguous(&proposals);
}

/// Pairs each submission with the person whose id is a part of the submission's id, as `s01` is a
/// part of `lab1-s01` and of `s01.py`.
pub fn pair_by_part_of_id(pairing: &mut Pairing) {
    let people_by_id = unpaired_people_by_id(pairing, Person::id_keys);

    let unpaired_owners: Vec<(usize, &Owner)> = pairing.unpaired_owners().collect();
    for (owner_index, owner) in unpaired_owners {
        let candidates: Vec<usize> = parts_of_id(owner)
            .into_iter()
            .flat_map(|part| people_by_id.get(&text::id_key(part)))
            .collect();
        // One person can be paired with several submissions here, such as `s01.c` and `s01.py`. So
        // the pair is added at once, and not through `add_unambiguous` as in the rules above.
        if let [person_index] = candidates[..] {
            pairing.add(Pair {
                person_index,
                owner_index,
            });
        }
    }
}

/// The parts of a submission's id that may be a student's id.
fn parts_of_id(owner: &Owner) -> Vec<&str> {
    match owner.origin.layout {
        // A repository's name ends with the student's login, as in `lab1-s01`.
        Layout::Repositories => owner.id_endings_after_hyphens(),
        // In a plain folder, an id usually has no extension. But if a student handed in both
        // `s01.c` and `s01.py`, each id keeps its extension, which is removed here.
        Layout::Plain => match owner.id.rsplit_once('.') {
            Some((stem, _extension)) => vec![stem],
            None => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// Indexes the unpaired people by the ids that `ids_of` gives for each of them.
fn unpaired_people_by_id(pairing: &Pairing, ids_of: fn(&Person) -> Vec<String>) -> Lookup<String> {
    let mut people_by_id = Lookup::new();
    for (index, person) in pairing.unpaired_people() {
        for id in ids_of(person) {
            people_by_id.insert(id, index);
        }
    }
    people_by_id
}

/// The unpaired people, indexed by their ids and by their names.
struct Directory<'a> {
    people: &'a [Person],
    /// This index has only the ids that can occur in a Canvas download.
    by_canvas_id: Lookup<String>,
    /// This index has only the ids that can occur in a Moodle download.
    by_moodle_id: Lookup<String>,
    by_any_id: Lookup<String>,
    /// The key is a name's letters in sorted order, so that the order of its words does not matter.
    by_letters_of_name: Lookup<Vec<char>>,
}

impl<'a> Directory<'a> {
    fn new(pairing: &Pairing<'a>) -> Self {
        let mut by_letters_of_name = Lookup::new();
        for (index, person) in pairing.unpaired_people() {
            by_letters_of_name.insert(names::sorted_letters(&person.name), index);
        }
        Self {
            people: pairing.people,
            by_canvas_id: unpaired_people_by_id(pairing, |person| {
                person.id_keys_on(Numbering::Canvas)
            }),
            by_moodle_id: unpaired_people_by_id(pairing, |person| {
                person.id_keys_on(Numbering::Moodle)
            }),
            by_any_id: unpaired_people_by_id(pairing, Person::id_keys),
            by_letters_of_name,
        }
    }

    /// The people who have the owner's id, without those who seem to have it only by chance. The
    /// test for that depends on the `layout`, which is the platform that the download came from.
    fn candidates_for(&self, owner: &Owner) -> Vec<usize> {
        let mut candidates = self.people_with_id_of(owner);
        match owner.origin.layout {
            Layout::Moodle => {
                candidates.retain(|&index| may_own_moodle_number(&self.people[index], owner));
            }
            Layout::Canvas => self.narrow_on_canvas(&mut candidates, owner),
            // Brightspace uses different numbers in its downloads and in its sheets, so an equal
            // number is always chance.
            Layout::Brightspace => candidates.clear(),
            Layout::Plain | Layout::Blackboard | Layout::Gradescope | Layout::Repositories => {
                // A person has several ids, and one person's login may equal another's number. The
                // person who has the id as their main id is then preferred.
                if candidates.len() > 1 {
                    candidates.retain(|&index| text::same_id(self.people[index].id(), &owner.id));
                }
                candidates.retain(|&index| !belongs_to_somebody_else(&self.people[index], owner));
            }
        }
        candidates
    }

    fn people_with_id_of(&self, owner: &Owner) -> Vec<usize> {
        let people_by_id = match owner.numbering() {
            Some(Numbering::Canvas) => &self.by_canvas_id,
            Some(Numbering::Moodle) => &self.by_moodle_id,
            None => &self.by_any_id,
        };

        let mut people = people_by_id.get(&text::id_key(&owner.id));
        if let Some(alternative_id) = &owner.origin.alternative_id {
            people.extend(people_by_id.get(&text::id_key(alternative_id)));
        }
        people
    }

    /// Uses the name in a Canvas download to choose among the people who have its number.
    fn narrow_on_canvas(&self, candidates: &mut Vec<usize>, owner: &Owner) {
        let name = owner.downloaded_name();
        let has_the_name =
            |&index: &usize| names::is_same_or_shortened(&self.people[index].name, name);

        if candidates.iter().any(has_the_name) {
            candidates.retain(has_the_name);
            return;
        }

        // No candidate has the name. If somebody else in the sheet has the name, the submission is
        // probably that person's.
        let people_with_same_letters = self.by_letters_of_name.get(&names::sorted_letters(name));
        let somebody_else_has_the_name = people_with_same_letters.iter().any(has_the_name);
        if somebody_else_has_the_name {
            // A registrar's id can equal a Canvas number by chance, so such candidates are dropped.
            // A candidate whose number came from the platform itself is still trusted.
            candidates.retain(|&index| self.people[index].has_platform_number());
        }
    }
}

/// Whether a Moodle submission that has this person's number may be theirs.
///
/// Moodle numbers teams too, so an equal number might be a team's. The names must therefore agree.
/// Where there are no names to compare, it is enough that nothing suggests a team.
fn may_own_moodle_number(person: &Person, owner: &Owner) -> bool {
    let name = owner.downloaded_name();
    if names::is_same_or_shortened(&person.name, name) {
        return true;
    }

    let has_no_name_to_compare = person.name.is_empty() || is_moodle_placeholder(name);
    let suggests_a_team = !person.team.is_empty() || names::looks_like_a_team(name);
    has_no_name_to_compare && !suggests_a_team
}

/// Whether a name is the word "Participant", which Moodle writes for everybody in blind marking.
fn is_moodle_placeholder(name: &str) -> bool {
    // The parser expects a number after the word, as in "Participant 12", so a dummy is added.
    let with_any_number = format!("{name} 0");
    moodle_participant_number(&with_any_number).is_some()
}

/// Whether the submission is known to belong to somebody else, although it has this person's id.
///
/// For example, one student's id at the registrar is 107, and the submission `107` lists that
/// student as its member. A second student's number in a Canvas gradebook happens to be 107 too,
/// but the submission is not the second student's.
fn belongs_to_somebody_else(person: &Person, owner: &Owner) -> bool {
    // Only a platform's number can clash in this way, and only a name can reveal the clash.
    if !person.has_platform_number() || person.name.is_empty() {
        return false;
    }
    owner
        .members()
        .iter()
        .any(|member| !member.name.is_empty() && !person.is_same_person(member))
}
