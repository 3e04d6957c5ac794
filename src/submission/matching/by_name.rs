//! The rule that pairs a student in a sheet with the submission that is named after them.
//!
//! A sheet is a roster or a gradebook. A submission is represented by its `Owner`, which has the id
//! and the name from the download.

use super::pairing::{Lookup, Pair, Pairing};
use crate::submission::names;
use crate::submission::owner::Owner;
use crate::submission::person::Person;

/// Pairs each submission with the only unpaired person who has its name.
pub fn pair_by_name(pairing: &mut Pairing) {
    // The words of a name may come in any order, so people are looked up by their sorted letters.
    let mut people_by_letters = Lookup::new();
    for (index, person) in pairing.unpaired_people() {
        people_by_letters.insert(names::sorted_letters(&person.name), index);
    }

    let mut proposals = Vec::new();
    for (owner_index, owner) in pairing.unpaired_owners() {
        let letters = names::sorted_letters(owner.downloaded_name_or_id());
        let mut candidates = people_by_letters.get(&letters);
        candidates.retain(|&index| is_match_by_name(&pairing.people[index], owner));
        if let [person_index] = candidates[..] {
            proposals.push(Pair {
                person_index,
                owner_index,
            });
        }
    }
    // A person who is proposed for several submissions gets none of them.
    pairing.add_unambiguous(&proposals);
}

fn is_match_by_name(person: &Person, owner: &Owner) -> bool {
    // Canvas and Moodle each give their users numbers, and a numbering says which of the two gave
    // an id. If both ids come from the same platform, an earlier rule would have paired them had
    // they been equal. So they differ, and belong to two people even if the names are the same.
    let have_same_numbering =
        owner.numbering().is_some() && person.numbered_by == owner.numbering();
    if have_same_numbering {
        return false;
    }
    names::is_same(&person.name, owner.downloaded_name_or_id())
}
