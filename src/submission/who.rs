//! Who is who: the one place where submissions are matched with the students in a sheet.
//!
//! Each rule pairs only what is alone in fitting it. Whoever is left is absent, unless some submission
//! could still be theirs.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use super::names;
use super::owner::Owner;
use super::people::{Numbering, Person, participant};
use super::platform::Layout;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ownership {
    /// By its position.
    Of(usize),
    Absent,
    Unknown(Uncertainty),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Uncertainty {
    Anonymous,
    /// Some submission is a group's, whose members we do not know.
    Group,
    /// Some submission may be theirs, under another name or number.
    Likeness,
}

/// For each person in turn.
pub fn match_people(people: &[Person], works: &[&Owner]) -> Vec<Ownership> {
    let mut matching = Matching {
        people,
        works,
        owned: vec![None; people.len()],
        is_taken: vec![false; works.len()],
    };
    matching.by_known_members();
    matching.by_number();
    matching.by_team(|name| names::cleaned(name).to_lowercase());
    matching.by_team(names::squashed);
    matching.by_name();
    matching.by_part_of_id();
    matching.ownerships()
}

struct Matching<'a> {
    people: &'a [Person],
    works: &'a [&'a Owner],
    owned: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Owner {
    fn downloaded_name(&self) -> &str {
        self.origin.name.as_deref().unwrap_or_default()
    }

    /// A folder has its team's name, and a repository may have the assignment's before that.
    fn possible_team_names(&self) -> Vec<&str> {
        match self.origin.layout {
            Layout::Plain => vec![&self.id],
            Layout::Repositories => [self.id.as_str()]
                .into_iter()
                .chain(tails(&self.id))
                .collect(),
            _ => vec![self.downloaded_name()],
        }
    }

    fn is_anonymous(&self) -> bool {
        self.origin.layout == Layout::Canvas && self.downloaded_name().is_empty()
    }

    fn is_blind(&self) -> bool {
        self.origin.layout == Layout::Moodle
            && participant(&format!("{} 0", self.downloaded_name())).is_some()
    }

    /// Whose numbers its id is one of.
    fn numbering(&self) -> Option<Numbering> {
        match self.origin.layout {
            Layout::Canvas => Some(Numbering::Canvas),
            Layout::Moodle => Some(Numbering::Moodle),
            _ => None,
        }
    }
}

/// A person's ids, and an address's part before the `@`. A platform's own number means nothing elsewhere.
pub(super) fn ids_of(person: &Person, numbering: Option<Numbering>) -> Vec<String> {
    let own_numbers = person.numbered_by.is_some() && numbering.is_some();
    let ids = match person.numbered_by == numbering {
        true if own_numbers => &person.ids[..1],
        false if own_numbers => &person.ids[1..],
        _ => &person.ids[..],
    };
    ids.iter()
        .flat_map(|id| [id, id.split('@').next().unwrap_or(id)])
        .map(text::id_key)
        .collect()
}

/// For two rows that share an id. Their sheets may number students in different ways.
pub(super) fn is_one_person(one: &Person, other: &Person) -> bool {
    let other_ids = |own: &Person| {
        ids_of(
            &Person {
                ids: own.ids[usize::from(own.numbered_by.is_some())..].to_vec(),
                ..Person::default()
            },
            None,
        )
    };
    let names_agree = names::agrees(&one.name, &other.name);
    match one.numbered_by {
        Some(_) if one.numbered_by == other.numbered_by => {
            one.id() == other.id() && (names_agree || one.name.is_empty() || other.name.is_empty())
        }
        _ => {
            names_agree
                || other_ids(one)
                    .iter()
                    .any(|id| other_ids(other).contains(id))
        }
    }
}

/// Whether a Canvas submission that has this person's number is named after somebody or something else.
fn is_of_unknown_group(person: &Person, work: &Owner) -> bool {
    let is_explained = [&person.name, &person.team]
        .iter()
        .any(|name| names::agrees(name, work.downloaded_name()));
    let is_unlike =
        !person.name.is_empty() && !names::is_spelt_from(&person.name, work.downloaded_name());
    work.origin.layout == Layout::Canvas
        && !is_explained
        && (is_unlike || names::looks_like_a_team(work.downloaded_name()))
}

/// What follows each hyphen in a repository's name, the longest first.
fn tails(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('-')
        .map(|(hyphen, _)| &name[hyphen + 1..])
}

fn index<K: Hash + Eq>(entries: impl Iterator<Item = (K, usize)>) -> HashMap<K, BTreeSet<usize>> {
    let mut index: HashMap<K, BTreeSet<usize>> = HashMap::new();
    for (key, at) in entries {
        index.entry(key).or_default().insert(at);
    }
    index
}

impl<'a> Matching<'a> {
    fn free_people(&self) -> impl Iterator<Item = (usize, &'a Person)> {
        self.people
            .iter()
            .enumerate()
            .filter(|(at, _)| self.owned[*at].is_none())
    }

    fn free_works(&self) -> impl Iterator<Item = (usize, &'a Owner)> {
        self.works
            .iter()
            .copied()
            .enumerate()
            .filter(|(at, _)| !self.is_taken[*at])
    }

    fn people_by_id(&self, numbering: Option<Numbering>) -> HashMap<String, BTreeSet<usize>> {
        index(
            self.free_people()
                .flat_map(|(at, own)| ids_of(own, numbering).into_iter().map(move |id| (id, at))),
        )
    }

    /// Takes each pair of a submission and its one candidate, unless another submission has that candidate too.
    fn pair(&mut self, people_by_work: Vec<(usize, Vec<usize>)>) {
        let mut works_by_person: HashMap<usize, BTreeSet<usize>> = HashMap::new();
        for (work, people) in people_by_work {
            if let [person] = people[..] {
                works_by_person.entry(person).or_default().insert(work);
            }
        }
        for (person, works) in works_by_person {
            if works.len() == 1
                && let Some(&work) = works.first()
            {
                self.owned[person] = Some(work);
                self.is_taken[work] = true;
            }
        }
    }

    fn by_known_members(&mut self) {
        let by_id = self.people_by_id(None);
        let mut candidates = Vec::new();
        for (at, work) in self.free_works() {
            for member in &work.origin.members {
                let sharing: BTreeSet<usize> = ids_of(member, None)
                    .iter()
                    .flat_map(|id| by_id.get(id))
                    .flatten()
                    .copied()
                    .collect();
                candidates.push((
                    at,
                    sharing
                        .into_iter()
                        .filter(|&own| is_one_person(&self.people[own], member))
                        .collect(),
                ));
            }
        }
        self.pair(candidates);
    }

    fn by_number(&mut self) {
        let indices = [None, Some(Numbering::Canvas), Some(Numbering::Moodle)]
            .map(|own| (own, self.people_by_id(own)));
        let by_letters = index(
            self.free_people()
                .map(|(at, own)| (names::letters(&own.name), at)),
        );
        let candidates = |work: &Owner| -> Vec<usize> {
            let by_id = &indices
                .iter()
                .find(|(own, _)| *own == work.numbering())
                .unwrap_or(&indices[0])
                .1;
            let with_id = |id: &str| by_id.get(&text::id_key(id)).into_iter().flatten().copied();
            let is_named =
                |at: &usize| names::agrees(&self.people[*at].name, work.downloaded_name());
            let mut namesakes = by_letters
                .get(&names::letters(work.downloaded_name()))
                .into_iter()
                .flatten();
            let has_a_namesake = namesakes.any(is_named);
            let mut found: Vec<usize> = with_id(&work.id)
                .chain(work.origin.other_id.iter().flat_map(|id| with_id(id)))
                .collect();
            match work.origin.layout {
                // The number may be a team's.
                Layout::Moodle => found.retain(|at| {
                    let own = &self.people[*at];
                    is_named(at)
                        || (own.team.is_empty()
                            && (own.name.is_empty() || work.is_blind())
                            && !names::looks_like_a_team(work.downloaded_name()))
                }),
                Layout::Canvas if found.iter().any(is_named) => found.retain(is_named),
                // A registrar's id may equal another student's number on Canvas.
                Layout::Canvas => {
                    found.retain(|&at| self.people[at].numbered_by.is_some() || !has_a_namesake)
                }
                Layout::Brightspace => found.clear(),
                // A login may equal another student's number, and the best id comes first.
                _ if found.len() > 1 => {
                    found.retain(|&at| text::same_id(self.people[at].id(), &work.id))
                }
                _ => {}
            }
            // Nor is a registrar's id a platform's number, where the two name different people.
            found.retain(|&at| {
                let own = &self.people[at];
                let is_another = |member: &Person| {
                    !own.name.is_empty() && !member.name.is_empty() && !is_one_person(own, member)
                };
                work.numbering().is_some()
                    || own.numbered_by.is_none()
                    || !work.origin.members.iter().any(is_another)
            });
            found
        };
        let found = self
            .free_works()
            .filter(|(_, work)| !work.is_anonymous())
            .map(|(at, work)| (at, candidates(work)))
            .collect();
        self.pair(found);
    }

    /// On Canvas the submission has been paired with one member already.
    fn by_team(&mut self, key: fn(&str) -> String) {
        let in_teams = || {
            self.people
                .iter()
                .enumerate()
                .filter(|(_, own)| !own.team.is_empty())
        };
        let members = index(in_teams().map(|(at, own)| (key(&own.team), at)));
        let owners: HashMap<usize, usize> = self
            .owned
            .iter()
            .enumerate()
            .filter_map(|(person, work)| Some(((*work)?, person)))
            .collect();
        let is_open = |&(at, work): &(usize, &Owner)| match work.origin.layout {
            Layout::Canvas => true,
            Layout::Moodle => {
                !self.is_taken[at] || work.members().iter().any(|person| !person.team.is_empty())
            }
            _ => !self.is_taken[at],
        };
        let team_of = |work: &Owner| {
            work.possible_team_names()
                .into_iter()
                .map(key)
                .find(|name| members.contains_key(name))
        };
        let open_works = self.works.iter().copied().enumerate().filter(is_open);
        let named = index(open_works.filter_map(|(at, work)| Some((team_of(work)?, at))));
        for (name, works) in named.iter().filter(|(name, _)| !name.is_empty()) {
            let members = &members[name];
            for &work in works {
                // Of two teams that come to one name, the member whose number it has tells which is meant.
                let known = owners.get(&work).filter(|person| members.contains(person));
                let teams: BTreeSet<&str> = members
                    .iter()
                    .filter(|at| known.is_none_or(|own| own == *at))
                    .map(|&at| &*self.people[at].team)
                    .collect();
                if teams.len() != 1 || (known.is_none() && (works.len() > 1 || self.is_taken[work]))
                {
                    continue;
                }
                for &member in members
                    .iter()
                    .filter(|&&at| teams.contains(&*self.people[at].team))
                {
                    self.is_taken[work] |= *self.owned[member].get_or_insert(work) == work;
                }
            }
        }
    }

    fn by_name(&mut self) {
        let by_letters = index(
            self.people
                .iter()
                .enumerate()
                .map(|(at, own)| (names::letters(&own.name), at)),
        );
        let candidates = |work: &Owner| -> Vec<usize> {
            let name = work.origin.name.as_deref().unwrap_or(&work.id);
            let mut found: Vec<usize> = by_letters
                .get(&names::letters(name))
                .into_iter()
                .flatten()
                .copied()
                .collect();
            found.retain(|&at| {
                self.owned[at].is_none() && names::is_same(&self.people[at].name, name)
            });
            // Where the sheet has the platform's own numbers, another number is another person.
            found.retain(|&at| {
                work.numbering().is_none() || self.people[at].numbered_by != work.numbering()
            });
            found
        };
        let found = self
            .free_works()
            .map(|(at, work)| (at, candidates(work)))
            .collect();
        self.pair(found);
    }

    /// A repository is `assignment-login`, and `s01.c` beside `s01.py` keeps its extension.
    fn by_part_of_id(&mut self) {
        let by_id = self.people_by_id(None);
        let candidates = |work: &Owner| -> Vec<usize> {
            let parts: Vec<&str> = match work.origin.layout {
                Layout::Repositories => tails(&work.id).collect(),
                Layout::Plain => work
                    .id
                    .rsplit_once('.')
                    .map(|(stem, _)| stem)
                    .into_iter()
                    .collect(),
                _ => Vec::new(),
            };
            parts
                .into_iter()
                .flat_map(|part| by_id.get(&text::id_key(part)))
                .flatten()
                .copied()
                .collect()
        };
        let found: Vec<_> = self
            .free_works()
            .map(|(at, work)| (at, candidates(work)))
            .collect();
        for (work, people) in found {
            if let [person] = people[..] {
                self.is_taken[work] = true;
                self.owned[person].get_or_insert(work);
            }
        }
    }

    fn ownerships(&self) -> Vec<Ownership> {
        let is_from_a_platform =
            |work: &&Owner| !matches!(work.origin.layout, Layout::Plain | Layout::Repositories);
        let strangers: Vec<&Owner> = self
            .free_works()
            .map(|(_, work)| work)
            .filter(is_from_a_platform)
            .collect();
        let pairs = || {
            self.people
                .iter()
                .zip(&self.owned)
                .filter_map(|(person, work)| Some((person, self.works[(*work)?])))
        };
        let has_teams = self.people.iter().any(|own| !own.team.is_empty());
        let for_everyone = match strangers.first() {
            _ if strangers.iter().any(|work| work.is_anonymous()) => Some(Uncertainty::Anonymous),
            _ if pairs().any(|(person, work)| is_of_unknown_group(person, work)) => {
                Some(Uncertainty::Group)
            }
            Some(work)
                if work.origin.layout == Layout::Moodle
                    && (has_teams || pairs().next().is_none()) =>
            {
                Some(Uncertainty::Group)
            }
            _ if strangers
                .iter()
                .any(|work| names::looks_like_a_team(work.downloaded_name())) =>
            {
                Some(Uncertainty::Group)
            }
            Some(_) if pairs().next().is_none() => Some(Uncertainty::Likeness),
            _ => None,
        };
        let ids: BTreeSet<String> = strangers
            .iter()
            .flat_map(|work| {
                [work.id.as_str()]
                    .into_iter()
                    .chain(work.origin.other_id.as_deref())
            })
            .map(text::id_key)
            .collect();
        let ownership = |(person, work): (&Person, &Option<usize>)| {
            let is_alike = || {
                let has_its_number =
                    person.numbered_by.is_some() && ids.contains(&text::id_key(person.id()));
                has_its_number
                    || strangers
                        .iter()
                        .any(|work| names::resembles(&person.name, work.downloaded_name()))
            };
            match (work, for_everyone) {
                (Some(work), _) => Ownership::Of(*work),
                (None, Some(uncertainty)) => Ownership::Unknown(uncertainty),
                (None, None) if is_alike() => Ownership::Unknown(Uncertainty::Likeness),
                (None, None) => Ownership::Absent,
            }
        };
        self.people.iter().zip(&self.owned).map(ownership).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::submission::Origin;

    /// Few letters and much punctuation, so that names and numbers often collide.
    const NAME: &str = "[aé][ab'/_-]{0,2}[ab] [ab][&:.]?[ab]";
    const TEAM: &str = "(T|Team )[12][/_ '-]?[12]?";

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_mark_reaches_a_wrong_row_and_nobody_who_handed_in_is_absent(
            names in prop::collection::vec(NAME, 2..9), teams in prop::collection::btree_set(TEAM, 1..5),
            handed_in: [bool; 8], in_teams: bool, lists_teams: bool, is_moodle: bool,
        ) {
            let teams: Vec<&String> = teams.iter().collect();
            let unit = |person: usize| if in_teams { person % teams.len() } else { person };
            let (layout, numbering) = if is_moodle { (Layout::Moodle, Numbering::Moodle) } else { (Layout::Canvas, Numbering::Canvas) };
            let person = |(at, name): (usize, &String)| Person {
                ids: vec![at.to_string()],
                name: name.clone(),
                team: if in_teams && lists_teams { teams[unit(at)].clone() } else { String::new() },
                numbered_by: Some(numbering),
            };
            let people: Vec<Person> = names.iter().enumerate().map(person).collect();
            let units: Vec<usize> = (0..names.len()).filter(|&at| unit(at) == at && handed_in[at]).collect();
            let download = |&unit: &usize| {
                let name = if in_teams { teams[unit] } else { &names[unit] };
                let name = if is_moodle { names::cleaned(name) } else { name.to_lowercase().replace(|own: char| !own.is_alphanumeric() && own != '_', "") };
                // On Moodle a team's number is any participant's.
                ((unit + usize::from(in_teams && is_moodle)).to_string(), Origin { layout, name: Some(name), ..Origin::default() })
            };
            let downloaded: Vec<(String, Origin)> = units.iter().map(download).collect();
            let owners: Vec<Owner> = downloaded.into_iter().map(|(id, origin)| Owner { id, name: None, origin }).collect();
            let works: Vec<&Owner> = owners.iter().collect();
            for (at, ownership) in match_people(&people, &works).into_iter().enumerate() {
                match ownership {
                    Ownership::Of(work) => prop_assert!(
                        units[work] == unit(at), "{at} got {work}"
                    ),
                    Ownership::Absent => prop_assert!(!handed_in[unit(at)], "{at} is absent"),
                    Ownership::Unknown(_) => prop_assert!(in_teams),
                }
            }
        }
    }
}
