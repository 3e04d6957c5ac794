//! Matches the students in a sheet, such as a roster or a gradebook, with the submissions.
//!
//! `match_people` applies a list of rules, the surest first. A rule pairs a student with a
//! submission only where it leaves no choice, because a mark must never reach the wrong student.
//! A student who is left over counts as absent, unless some submission could still be theirs.
//!
//! `pairing.rs` holds the pairs found so far, the files named `by_*.rs` have the rules, and
//! `ownership.rs` draws the conclusion for each student.

mod by_id;
mod by_name;
mod by_team;
mod ownership;
mod pairing;
#[cfg(test)]
mod tests;

use super::names;
use super::owner::Owner;
use super::person::Person;
pub use ownership::{Ownership, Uncertainty};
use pairing::Pairing;

/// Finds each person's submission. `owners` has the owner of each submission, as the download
/// describes them. The result is in the order of `people`.
pub fn match_people(people: &[Person], owners: &[&Owner]) -> Vec<Ownership> {
    let mut pairing = Pairing::new(people, owners);

    // Some submissions already list their members, as those from an earlier grading do.
    by_id::pair_known_members(&mut pairing);
    by_id::pair_by_whole_id(&mut pairing);
    // Platforms simplify a team's name in their downloads. Moodle drops only some punctuation, and
    // others keep nothing but letters and digits. Both ways are tried.
    by_team::pair_by_team(&mut pairing, |name| {
        names::as_moodle_writes(name).to_lowercase()
    });
    by_team::pair_by_team(&mut pairing, names::letters_and_digits);
    by_name::pair_by_name(&mut pairing);
    // The least sure rule finds the student `s01` in an id such as `lab1-s01`.
    by_id::pair_by_part_of_id(&mut pairing);

    ownership::conclude(&pairing)
}
