//! Records which students have been paired with which submissions so far.
//!
//! A submission is represented by its `Owner`, which has the id and the name from the download.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use crate::submission::owner::Owner;
use crate::submission::person::Person;

/// The people in a teacher's spreadsheet, such as a class roster, the owners of the submissions,
/// and the pairs among them.
///
/// A person has at most one submission, but a team's submission has several people.
pub struct Pairing<'a> {
    pub people: &'a [Person],
    pub owners: &'a [&'a Owner],
    /// For each person, the index of the owner that they are paired with.
    owner_of_person: Vec<Option<usize>>,
    /// For each owner, whether some person has been found for it.
    is_owner_paired: Vec<bool>,
}

/// A person and an owner that seem to belong together, for example because their ids are equal.
#[derive(Clone, Copy)]
pub struct Pair {
    pub person_index: usize,
    pub owner_index: usize,
}

impl<'a> Pairing<'a> {
    pub fn new(people: &'a [Person], owners: &'a [&'a Owner]) -> Self {
        Self {
            people,
            owners,
            owner_of_person: vec![None; people.len()],
            is_owner_paired: vec![false; owners.len()],
        }
    }

    /// The index of the owner that a person is paired with.
    pub fn owner_of(&self, person_index: usize) -> Option<usize> {
        self.owner_of_person[person_index]
    }

    pub fn is_owner_paired(&self, owner_index: usize) -> bool {
        self.is_owner_paired[owner_index]
    }

    /// The people who have no submission yet, each with their index.
    pub fn unpaired_people(&self) -> impl Iterator<Item = (usize, &'a Person)> {
        self.people
            .iter()
            .enumerate()
            .filter(|&(index, _)| self.owner_of(index).is_none())
    }

    /// The owners for which no person has been found yet, each with its index.
    pub fn unpaired_owners(&self) -> impl Iterator<Item = (usize, &'a Owner)> {
        self.owners
            .iter()
            .copied()
            .enumerate()
            .filter(|&(index, _)| !self.is_owner_paired(index))
    }

    /// Records a pair.
    ///
    /// A student may have handed in twice, as with `s01.c` and `s01.py`. Both owners then count as
    /// paired, but the student keeps the submission that was paired first.
    pub fn add(&mut self, pair: Pair) {
        self.is_owner_paired[pair.owner_index] = true;
        if self.owner_of(pair.person_index).is_none() {
            self.owner_of_person[pair.person_index] = Some(pair.owner_index);
        }
    }

    /// Records the proposed pairs, except where one person is proposed for several owners.
    pub fn add_unambiguous(&mut self, proposals: &[Pair]) {
        let mut owners_by_person = Lookup::new();
        for pair in proposals {
            owners_by_person.insert(pair.person_index, pair.owner_index);
        }

        for &pair in proposals {
            if owners_by_person.get(&pair.person_index).len() == 1 {
                self.add(pair);
            }
        }
    }
}

/// Maps a key, such as an id, to the indices of all the people or owners that have this key.
pub struct Lookup<Key> {
    indices_by_key: HashMap<Key, BTreeSet<usize>>,
}

impl<Key: Hash + Eq> Lookup<Key> {
    pub fn new() -> Self {
        Self {
            indices_by_key: HashMap::new(),
        }
    }

    pub fn insert(&mut self, key: Key, index: usize) {
        self.indices_by_key.entry(key).or_default().insert(index);
    }

    /// The indices that have this key, in ascending order and each once.
    pub fn get(&self, key: &Key) -> Vec<usize> {
        match self.indices_by_key.get(key) {
            Some(indices) => indices.iter().copied().collect(),
            None => Vec::new(),
        }
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.indices_by_key.contains_key(key)
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.indices_by_key.keys()
    }
}
