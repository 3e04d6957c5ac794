//! Who is who from one grading to the next, where a new download or a new roster gives other ids.

use std::collections::HashMap;

use super::names;
use super::owner::Owner;
use super::people::Person;
use super::platform::Layout;
use super::who::{Ownership, ids_of, is_one_person, match_people};
use crate::text::same_id;

/// For each of the `earlier` owners, the position of the `later` one who is the same person or team.
///
/// Several may have one successor, as when two students who had handed in nothing now hand in together.
pub fn successors(earlier: &[&Owner], later: &[&Owner]) -> Vec<Option<usize>> {
    let mut succession = Succession {
        earlier,
        later,
        found: vec![None; earlier.len()],
    };
    succession.by_id(|old, new| old.called() == new.called());
    succession.by_likeness(is_same_team);
    succession.by_id(|_, _| true);
    succession.by_inclusion(|old, new| new.had_id(&old.id));
    succession.by_inclusion(|old, new| matches!(old.members(), [person] if new.includes(person)));
    succession.by_likeness(|old, new| same_id(&old.id, &new.id) && !are_strangers(old, new));
    succession.found
}

struct Succession<'a> {
    earlier: &'a [&'a Owner],
    later: &'a [&'a Owner],
    found: Vec<Option<usize>>,
}

impl Succession<'_> {
    /// Pairs owners with the very same id, who also meet `condition`.
    fn by_id(&mut self, condition: fn(&Owner, &Owner) -> bool) {
        let mut free_by_id = HashMap::new();
        for position in self.without_predecessor() {
            free_by_id.insert(self.later[position].id.as_str(), position);
        }
        for old_position in self.without_successor() {
            let old = self.earlier[old_position];
            let Some(&new_position) = free_by_id.get(old.id.as_str()) else {
                continue;
            };
            let new = self.later[new_position];
            if condition(old, new) && !are_strangers(old, new) {
                self.found[old_position] = Some(new_position);
            }
        }
    }

    /// Pairs owners who are alike, where neither is like anybody else who is left.
    fn by_likeness(&mut self, are_alike: fn(&Owner, &Owner) -> bool) {
        let old_positions = self.without_successor();
        let new_positions = self.without_predecessor();
        for &old in &old_positions {
            let is_like_old = |new: usize| are_alike(self.earlier[old], self.later[new]);
            let Some(new) = the_only(&new_positions, is_like_old) else {
                continue;
            };
            let is_like_new = |other: usize| are_alike(self.earlier[other], self.later[new]);
            if the_only(&old_positions, is_like_new).is_some() {
                self.found[old] = Some(new);
            }
        }
    }

    /// Follows owners into the submission that they are now a part of, even if others are followed there too.
    fn by_inclusion(&mut self, is_part_of: fn(&Owner, &Owner) -> bool) {
        let everybody: Vec<usize> = (0..self.later.len()).collect();
        for old in self.without_successor() {
            self.found[old] = the_only(&everybody, |new| {
                is_part_of(self.earlier[old], self.later[new])
            });
        }
    }

    fn without_successor(&self) -> Vec<usize> {
        (0..self.earlier.len())
            .filter(|&position| self.found[position].is_none())
            .collect()
    }

    fn without_predecessor(&self) -> Vec<usize> {
        (0..self.later.len())
            .filter(|&position| !self.found.contains(&Some(position)))
            .collect()
    }
}

fn the_only(positions: &[usize], fits: impl Fn(usize) -> bool) -> Option<usize> {
    let mut fitting = positions.iter().copied().filter(|&position| fits(position));
    fitting.next().filter(|_| fitting.next().is_none())
}

/// A team is the same team whoever uploads. It is known by its name, or after a renaming by its members.
fn is_same_team(old: &Owner, new: &Owner) -> bool {
    if !old.seems_a_team() && !new.seems_a_team() {
        return false;
    }
    let is_same_name = |one: &str, other: &str| names::squashed(one) == names::squashed(other);
    let are_known_teams = old.is_team() && new.is_team();
    let have_same_members = || {
        old.members().len() == new.members().len()
            && old.members().iter().all(|person| new.includes(person))
    };
    is_same_name(old.called(), new.called())
        || (are_known_teams
            && (is_same_name(old.team_name(), new.team_name()) || have_same_members()))
}

/// Whether two owners only happen to share an id, as a team's number on Moodle may equal a student's.
fn are_strangers(one: &Owner, other: &Owner) -> bool {
    let could_have_handed_in =
        |people: &[Person], work: &Owner| match_people(people, &[work]).contains(&Ownership::Of(0));
    let is_on_one_platform = one.origin.layout == other.origin.layout;
    let knows_nobody = one.members().is_empty() && other.members().is_empty();
    if is_on_one_platform || knows_nobody {
        return false;
    }
    !could_have_handed_in(one.members(), other) && !could_have_handed_in(other.members(), one)
}

impl Owner {
    /// Whether this person, as any sheet lists them, is one of its members.
    pub fn includes(&self, person: &Person) -> bool {
        let ids = ids_of(person, None);
        let shares_an_id = |member: &Person| ids_of(member, None).iter().any(|id| ids.contains(id));
        self.members().iter().any(|member| {
            member == person || (shares_an_id(member) && is_one_person(member, person))
        })
    }

    /// Without a sheet, only the name in a platform's download can show that.
    fn seems_a_team(&self) -> bool {
        let is_named_by_platform = matches!(self.origin.layout, Layout::Canvas | Layout::Moodle);
        self.is_team() || (is_named_by_platform && names::looks_like_a_team(self.called()))
    }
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

    fn from(layout: Layout, id: &str, name: &str, members: Vec<Person>) -> Owner {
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

    fn no_show(id: &str) -> Owner {
        let mut owner = Owner::with_id(id);
        owner.set_members(vec![person(id, "Reds")]);
        owner
    }

    fn reds(uploader: &str) -> Owner {
        from(
            Layout::Canvas,
            uploader,
            "reds",
            vec![person("107", "Reds"), person("108", "Reds")],
        )
    }

    #[test]
    fn a_team_is_the_same_whoever_uploads_even_if_no_roster_says_so_now() {
        assert_eq!(successors(&[&reds("107")], &[&reds("108")]), [Some(0)]);
        let unlisted = from(Layout::Canvas, "108", "reds", Vec::new());
        assert_eq!(successors(&[&reds("107")], &[&unlisted]), [Some(0)]);
    }

    #[test]
    fn a_team_does_not_leave_with_the_member_who_uploaded() {
        let alone = from(
            Layout::Canvas,
            "107",
            "n107student",
            vec![person("107", "")],
        );
        let rest = from(Layout::Canvas, "108", "reds", vec![person("108", "Reds")]);
        assert_eq!(successors(&[&reds("107")], &[&alone, &rest]), [Some(1)]);
    }

    #[test]
    fn students_who_had_handed_in_nothing_are_followed_into_their_team() {
        assert_eq!(
            successors(&[&no_show("107"), &no_show("108")], &[&reds("107")]),
            [Some(0), Some(0)]
        );
    }

    #[test]
    fn namesakes_are_not_one_person() {
        let [one, other] = ["1", "2"].map(|id| from(Layout::Canvas, id, "ones", Vec::new()));
        assert_eq!(successors(&[&one], &[&other]), [None]);
    }

    #[test]
    fn a_teams_number_on_moodle_is_not_the_student_with_that_number() {
        let team = from(
            Layout::Moodle,
            "13",
            "Blues",
            vec![person("11", "Blues"), person("12", "Blues")],
        );
        let renumbered = Owner {
            id: "13+".into(),
            ..no_show("13")
        };
        assert_eq!(
            successors(&[&no_show("13")], &[&team, &renumbered]),
            [Some(1)]
        );
    }

    #[test]
    fn another_spelling_of_an_id_is_followed_unless_it_was_somebody_elses() {
        let [upper, lower] = ["S01", "s01"].map(Owner::with_id);
        assert_eq!(successors(&[&upper], &[&lower]), [Some(0)]);
        assert_eq!(successors(&[&upper, &lower], &[&lower]), [None, Some(0)]);
    }
}
