//! Recognises the same student or team from one grading to the next.
//!
//! An `Owner` is the student or team behind a submission. A new download or a new roster may give
//! an owner another id. An *old* owner is from the earlier grading, and a *new* owner is from the
//! later grading. An old owner's *successor* is the new owner who is the same student or team.
//!
//! A *download* is the bundle of submissions from a course platform, such as Canvas or Moodle. An
//! owner's `layout` says which platform that was.

use std::collections::HashMap;

use super::matching::{Ownership, match_people};
use super::names;
use super::owner::Owner;
use super::person::Person;
use super::platform::Layout;
use crate::text::same_id;

/// Returns, for each of the `old_owners`, the index of its successor in `new_owners`, if it has
/// one.
///
/// Several owners may have the same successor, as when two students who had handed in nothing now
/// hand in together.
pub fn successors(old_owners: &[&Owner], new_owners: &[&Owner]) -> Vec<Option<usize>> {
    let mut search = SuccessorSearch {
        old_owners,
        new_owners,
        successors: vec![None; old_owners.len()],
    };

    // The surest evidence comes first. Each step looks only at owners with no successor yet.
    search.pair_equal_ids_if(have_same_name_in_download);
    // Teams come before bare ids, since a team's old id may now be that of a member who left it.
    search.pair_one_to_one(is_same_team);
    search.pair_equal_ids_if(no_further_condition);
    search.pair_many_to_one(new_owner_once_had_old_id);
    search.pair_many_to_one(is_now_a_member);
    search.pair_one_to_one(have_same_id_in_any_spelling);
    search.successors
}

/// A condition on an old owner and a new owner, in that order.
type Relation = fn(&Owner, &Owner) -> bool;

struct SuccessorSearch<'a> {
    old_owners: &'a [&'a Owner],
    new_owners: &'a [&'a Owner],
    /// The successor that has been found so far for each old owner, as an index into `new_owners`.
    successors: Vec<Option<usize>>,
}

impl SuccessorSearch<'_> {
    /// Pairs owners who have exactly the same id, and who also meet `condition`.
    fn pair_equal_ids_if(&mut self, condition: Relation) {
        let mut new_index_by_id = HashMap::new();
        for new_index in self.unpaired_new_indices() {
            new_index_by_id.insert(self.new_owners[new_index].id.as_str(), new_index);
        }

        for old_index in self.unpaired_old_indices() {
            let old = self.old_owners[old_index];
            let Some(&new_index) = new_index_by_id.get(old.id.as_str()) else {
                continue;
            };
            let new = self.new_owners[new_index];
            if condition(old, new) && !share_id_by_chance(old, new) {
                self.successors[old_index] = Some(new_index);
            }
        }
    }

    /// Pairs an old owner with a new owner if they are alike, and the match is unique on both
    /// sides. That is, no other unpaired owner is like either of the two.
    fn pair_one_to_one(&mut self, are_alike: Relation) {
        let old_indices = self.unpaired_old_indices();
        let new_indices = self.unpaired_new_indices();
        for &old_index in &old_indices {
            let old = self.old_owners[old_index];
            let mut similar_new_indices = new_indices.clone();
            similar_new_indices.retain(|&index| are_alike(old, self.new_owners[index]));
            let [new_index] = similar_new_indices[..] else {
                continue;
            };

            let new = self.new_owners[new_index];
            let similar_old_count = old_indices
                .iter()
                .filter(|&&index| are_alike(self.old_owners[index], new))
                .count();
            if similar_old_count == 1 {
                self.successors[old_index] = Some(new_index);
            }
        }
    }

    /// Pairs each old owner with the only new owner that it has become a part of, as when a student
    /// joins a team. The new owner may be somebody else's successor already.
    fn pair_many_to_one(&mut self, is_part_of: Relation) {
        for old_index in self.unpaired_old_indices() {
            let old = self.old_owners[old_index];
            let matching_indices: Vec<usize> = (0..self.new_owners.len())
                .filter(|&index| is_part_of(old, self.new_owners[index]))
                .collect();
            if let [new_index] = matching_indices[..] {
                self.successors[old_index] = Some(new_index);
            }
        }
    }

    /// The indices of the old owners who have no successor yet.
    fn unpaired_old_indices(&self) -> Vec<usize> {
        (0..self.old_owners.len())
            .filter(|&index| self.successors[index].is_none())
            .collect()
    }

    /// The indices of the new owners who are nobody's successor yet.
    fn unpaired_new_indices(&self) -> Vec<usize> {
        (0..self.new_owners.len())
            .filter(|&index| !self.successors.contains(&Some(index)))
            .collect()
    }
}

fn no_further_condition(_old: &Owner, _new: &Owner) -> bool {
    true
}

fn have_same_name_in_download(old: &Owner, new: &Owner) -> bool {
    old.downloaded_name_or_id() == new.downloaded_name_or_id()
}

/// Whether the ids differ at most as `S01` and `s01` do, and mean the same owner.
fn have_same_id_in_any_spelling(old: &Owner, new: &Owner) -> bool {
    same_id(&old.id, &new.id) && !share_id_by_chance(old, new)
}

/// Whether `new` lists the id of `old` among the ids that it had before.
fn new_owner_once_had_old_id(old: &Owner, new: &Owner) -> bool {
    new.had_id(&old.id)
}

/// Whether `old` was a single student, who is now a member of `new`.
fn is_now_a_member(old: &Owner, new: &Owner) -> bool {
    matches!(old.members(), [person] if new.includes(person))
}

/// Whether two owners are the same team. A team's id may depend on which member uploaded, so a team
/// is recognised by its name, or by its members if it has been renamed.
fn is_same_team(old: &Owner, new: &Owner) -> bool {
    if !seems_a_team(old) && !seems_a_team(new) {
        return false;
    }
    if is_same_team_name(old.downloaded_name_or_id(), new.downloaded_name_or_id()) {
        return true;
    }

    let are_listed_as_teams = old.is_team() && new.is_team();
    are_listed_as_teams
        && (is_same_team_name(old.team_name(), new.team_name()) || have_same_members(old, new))
}

/// Whether a roster shows the owner to be a team, or its name in a platform's download suggests so.
fn seems_a_team(owner: &Owner) -> bool {
    let is_named_by_platform = matches!(owner.origin.layout, Layout::Canvas | Layout::Moodle);
    owner.is_team()
        || (is_named_by_platform && names::looks_like_a_team(owner.downloaded_name_or_id()))
}

fn is_same_team_name(old_name: &str, new_name: &str) -> bool {
    names::letters_and_digits(old_name) == names::letters_and_digits(new_name)
}

fn have_same_members(old: &Owner, new: &Owner) -> bool {
    old.members().len() == new.members().len()
        && old.members().iter().all(|person| new.includes(person))
}

/// Whether two owners with the same id are nevertheless different people. For example, a team's
/// number on Moodle might happen to equal a student's id on the roster.
fn share_id_by_chance(old: &Owner, new: &Owner) -> bool {
    // On one platform, an id always means the same owner.
    if old.origin.layout == new.origin.layout {
        return false;
    }
    // Without any members there is nothing to compare, so the id is trusted.
    if old.members().is_empty() && new.members().is_empty() {
        return false;
    }

    let have_a_person_in_common =
        anybody_matches(old.members(), new) || anybody_matches(new.members(), old);
    !have_a_person_in_common
}

/// Whether any of the people could be this owner. The test treats the people as a roster, and asks
/// whether the owner's submission would be matched with somebody on that roster.
fn anybody_matches(people: &[Person], owner: &Owner) -> bool {
    match_people(people, &[owner])
        .iter()
        .any(|ownership| matches!(ownership, Ownership::Submission(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submission::Origin;

    fn person(id: &str, team: &str) -> Person {
        Person {
            ids: vec![id.into()],
            name: format!("Student N{id}"),
            team: team.into(),
            numbered_by: None,
        }
    }

    fn owner_in_download(layout: Layout, id: &str, name: &str, members: Vec<Person>) -> Owner {
        let origin = Origin {
            layout,
            name: Some(name.into()),
            members,
            ..Origin::default()
        };
        Owner {
            origin,
            ..Owner::with_id(id)
        }
    }

    /// A member of the team Reds who is on the roster, but has handed in nothing.
    fn no_show(id: &str) -> Owner {
        let mut owner = Owner::with_id(id);
        owner.set_members(vec![person(id, "Reds")]);
        owner
    }

    /// The team of the students 107 and 108. Canvas gives it the id of the member who uploaded.
    fn reds_uploaded_by(id: &str) -> Owner {
        let members = vec![person("107", "Reds"), person("108", "Reds")];
        owner_in_download(Layout::Canvas, id, "reds", members)
    }

    #[test]
    fn a_team_is_the_same_whoever_uploads() {
        let old = reds_uploaded_by("107");
        let new = reds_uploaded_by("108");
        assert_eq!(successors(&[&old], &[&new]), [Some(0)]);
    }

    #[test]
    fn a_team_is_recognised_by_name_when_no_roster_lists_its_members() {
        let old = reds_uploaded_by("107");
        let new = owner_in_download(Layout::Canvas, "108", "reds", Vec::new());
        assert_eq!(successors(&[&old], &[&new]), [Some(0)]);
    }

    #[test]
    fn a_team_is_not_succeeded_by_the_uploader_who_left_it() {
        let old_team = reds_uploaded_by("107");
        // Student 107 now hands in alone. Canvas spells "Student N107" as `n107student`.
        let no_team = "";
        let leaver = owner_in_download(
            Layout::Canvas,
            "107",
            "n107student",
            vec![person("107", no_team)],
        );
        let new_team =
            owner_in_download(Layout::Canvas, "108", "reds", vec![person("108", "Reds")]);
        assert_eq!(successors(&[&old_team], &[&leaver, &new_team]), [Some(1)]);
    }

    #[test]
    fn students_who_had_handed_in_nothing_are_followed_into_their_team() {
        let no_shows = [&no_show("107"), &no_show("108")];
        let team = reds_uploaded_by("107");
        assert_eq!(successors(&no_shows, &[&team]), [Some(0), Some(0)]);
    }

    #[test]
    fn namesakes_with_different_ids_are_different_people() {
        let old = owner_in_download(Layout::Canvas, "1", "leeann", Vec::new());
        let new = owner_in_download(Layout::Canvas, "2", "leeann", Vec::new());
        assert_eq!(successors(&[&old], &[&new]), [None]);
    }

    #[test]
    fn a_teams_number_on_moodle_is_not_the_student_with_that_number() {
        let student = no_show("13");
        let members = vec![person("11", "Blues"), person("12", "Blues")];
        let team = owner_in_download(Layout::Moodle, "13", "Blues", members);
        // The team has taken the id 13, so the student's id gets a `+` to stay distinct.
        let renumbered_student = Owner {
            id: "13+".into(),
            ..no_show("13")
        };
        assert_eq!(
            successors(&[&student], &[&team, &renumbered_student]),
            [Some(1)]
        );
    }

    #[test]
    fn an_id_is_followed_into_another_letter_case() {
        let upper = Owner::with_id("S01");
        let lower = Owner::with_id("s01");
        assert_eq!(successors(&[&upper], &[&lower]), [Some(0)]);
    }

    #[test]
    fn an_id_is_not_followed_into_a_spelling_that_somebody_else_had() {
        let upper = Owner::with_id("S01");
        let lower = Owner::with_id("s01");
        // The old class had both owners, and only `s01` is left. So `S01` has no successor.
        assert_eq!(successors(&[&upper, &lower], &[&lower]), [None, Some(0)]);
    }
}
