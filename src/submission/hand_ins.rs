//! The hand-ins that a results folder keeps for one student or team, and which of them counts.
//!
//! A hand-in is the student's *own* if it came in a download, and *added* if the teacher gave it with
//! `--as`. The files themselves are in `store/kept/`.

use serde::{Deserialize, Serialize};

use crate::moment::Moment;

/// The oldest comes first, and the last one counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct HandIns(Vec<HandIn>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    /// The key under which the results folder keeps it.
    pub key: String,
    /// The name of the download that it first came in, or of the added file.
    #[serde(rename = "from")]
    pub source_name: String,
    #[serde(rename = "added", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_added: bool,
    /// The time of the hand-in before this one. If this one is given the same time, that may come from
    /// an outdated worksheet or override.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_time: Option<Moment>,
}

impl HandIn {
    pub fn new(key: &str, source_name: &str, is_added: bool) -> Self {
        Self {
            key: key.to_owned(),
            source_name: source_name.to_owned(),
            is_added,
            earlier_time: None,
        }
    }
}

/// Why a hand-in counts, where there is something to explain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CountingReason {
    IsLatest,
    IsAdded,
    /// The student's own hand-in has changed since the file of this name was added.
    FollowsAdded(String),
}

impl HandIns {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn all(&self) -> &[HandIn] {
        &self.0
    }

    pub fn counted(&self) -> Option<&HandIn> {
        self.0.last()
    }

    pub fn counts_added(&self) -> bool {
        self.counted().is_some_and(|hand_in| hand_in.is_added)
    }

    pub fn latest_own(&self) -> Option<&HandIn> {
        self.0.iter().rfind(|hand_in| !hand_in.is_added)
    }

    /// Makes a hand-in count. Giving the one that counts once more changes nothing.
    pub fn push(&mut self, hand_in: HandIn) {
        let counts_already = self.counted().is_some_and(|counted| {
            counted.key == hand_in.key && counted.is_added == hand_in.is_added
        });
        if !counts_already {
            self.0.push(hand_in);
        }
    }

    pub fn set_earlier_time(&mut self, time: Option<Moment>) {
        if let Some(counted) = self.0.last_mut() {
            counted.earlier_time = time;
        }
    }

    /// Records that the latest own hand-in has come again with the same files. Its key may be new,
    /// since that covers its time too.
    pub fn renew_latest_own(&mut self, key: &str) {
        let Some(old_key) = self.latest_own().map(|hand_in| hand_in.key.clone()) else {
            return;
        };
        for hand_in in self.0.iter_mut().filter(|hand_in| hand_in.key == old_key) {
            key.clone_into(&mut hand_in.key);
        }
    }

    /// Joins the lists of students who have become one team. An added hand-in goes on counting.
    pub fn join<'a>(lists: impl Iterator<Item = &'a Self>) -> Self {
        let mut sorted_lists: Vec<&Self> = lists.collect();
        sorted_lists.sort_by_key(|list| list.counts_added());
        let hand_ins = sorted_lists.into_iter().flat_map(Self::all);
        Self(hand_ins.cloned().collect())
    }

    /// Returns `None` if there is only the student's own hand-in, or none.
    pub fn counting_reason(&self) -> Option<CountingReason> {
        match &self.0[..] {
            [.., counted] if counted.is_added => Some(CountingReason::IsAdded),
            // The teacher can also take an added hand-in back, by giving the student's own again.
            [older @ .., earlier, counted]
                if earlier.is_added && older.iter().all(|old| old.key != counted.key) =>
            {
                Some(CountingReason::FollowsAdded(earlier.source_name.clone()))
            }
            [_, .., _] => Some(CountingReason::IsLatest),
            _ => None,
        }
    }
}
