//! Shrinks an input by simplifying the choices that it was read into, and writing them out again.
//!
//! Each choice was made at a site, which is a place in the description of the input. A series is
//! anything with a count of items, such as a list, a text or a repeat. Reading the input recorded
//! an event for each choice, and for the end of each item.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use super::chooser::{Chooser, Question};
use super::edges::Edge;
use super::events::{Event, RecordedChoice, recorded_choices};
use super::tree::{Description, Site};
use super::writer::write_input;
use crate::problem::shrinking::ranges_to_remove;

/// A character is only tried as the plainest character and as its neighbour.
const TRIES_PER_CHARACTER: usize = 2;

/// One way to simplify the choices.
enum Edit {
    /// Leaves these items out of every series whose length one event chose, and lowers that length.
    RemoveItems {
        count_event: usize,
        items: Range<usize>,
    },
    /// Gives every choice at one site its plainest value.
    MakePlainest { site: usize },
    /// Replaces the magnitude of every number by its rank, so that `70 -900 70` becomes `1 -2 1`.
    /// That keeps every tie, every sign and the order.
    UseRanks {
        rank_by_magnitude: BTreeMap<i128, i128>,
    },
    /// Replaces a number wherever it occurs.
    ReplaceEverywhere { old_value: i128, new_value: i128 },
    /// Replaces the value of one choice.
    ReplaceOne { event_index: usize, new_value: i128 },
}

/// Yields simpler inputs, the boldest first: shorter series, then plainer values all at once, and
/// then plainer values one by one. Each input is only written when it is asked for.
pub fn simpler_inputs(
    description: &Description,
    events: Vec<Event>,
) -> impl Iterator<Item = Vec<u8>> {
    let sites = &description.sites;
    let lengths = series_lengths(&events);
    // A choice of a length only changes when items are removed.
    let choices: Vec<RecordedChoice> = recorded_choices(&events)
        .filter(|choice| !lengths.contains_key(&choice.event_index))
        .collect();

    let edits = removals(lengths)
        .chain(sweeping_edits(sites, &choices))
        .chain(edits_of_tied_numbers(sites, &choices))
        .chain(edits_of_single_choices(sites, choices));
    edits.filter_map(move |edit| replay(description, edit.apply(sites, &events)))
}

/// For each event that chose a length, how many items its longest series has.
fn series_lengths(events: &[Event]) -> BTreeMap<usize, usize> {
    let mut lengths = BTreeMap::new();
    for event in events {
        if let Event::ItemEnded {
            count_event,
            item_index,
            ..
        } = *event
        {
            let length: &mut usize = lengths.entry(count_event).or_default();
            *length = (*length).max(item_index + 1);
        }
    }
    lengths
}

/// For each series, edits that remove halves of it, then quarters, and so on down to single items.
fn removals(lengths: BTreeMap<usize, usize>) -> impl Iterator<Item = Edit> {
    lengths.into_iter().flat_map(|(count_event, length)| {
        ranges_to_remove(length).map(move |items| Edit::RemoveItems { count_event, items })
    })
}

/// The edits that change many choices at once.
fn sweeping_edits(sites: &[Site], choices: &[RecordedChoice]) -> Vec<Edit> {
    let used_sites: BTreeSet<usize> = choices.iter().map(|choice| choice.site).collect();
    let mut edits = Vec::new();
    for site in used_sites {
        if !sites[site].is_size() {
            edits.push(Edit::MakePlainest { site });
        }
    }

    // Zero is always among the magnitudes, so that no other number gets the rank 0.
    let mut magnitudes = BTreeSet::from([0]);
    for choice in choices {
        if sites[choice.site].is_value() {
            magnitudes.insert(choice.value.abs());
        }
    }
    let mut rank_by_magnitude = BTreeMap::new();
    for (rank, magnitude) in magnitudes.into_iter().enumerate() {
        rank_by_magnitude.insert(magnitude, rank as i128);
    }
    edits.push(Edit::UseRanks { rank_by_magnitude });
    edits
}

/// Edits that move equal numbers towards zero together, since a tie is often what matters.
fn edits_of_tied_numbers(
    sites: &[Site],
    choices: &[RecordedChoice],
) -> impl Iterator<Item = Edit> + use<> {
    let mut occurrences: BTreeMap<i128, usize> = BTreeMap::new();
    for choice in choices {
        if sites[choice.site].is_value() {
            *occurrences.entry(choice.value).or_default() += 1;
        }
    }
    occurrences.retain(|_, count| *count > 1);

    occurrences.into_keys().flat_map(|old_value| {
        let new_values = values_towards(0, old_value);
        new_values.map(move |new_value| Edit::ReplaceEverywhere {
            old_value,
            new_value,
        })
    })
}

/// Edits that move one choice at a time towards its plainest value.
fn edits_of_single_choices(
    sites: &[Site],
    choices: Vec<RecordedChoice>,
) -> impl Iterator<Item = Edit> {
    choices.into_iter().flat_map(|choice| {
        let site = &sites[choice.site];
        let max_tries = if site.is_character() {
            TRIES_PER_CHARACTER
        } else {
            usize::MAX
        };
        let new_values = values_towards(site.plainest_choice(), choice.value).take(max_tries);
        new_values.map(move |new_value| Edit::ReplaceOne {
            event_index: choice.event_index,
            new_value,
        })
    })
}

/// A few values that are nearer to the goal than `value` is, starting with the goal itself.
fn values_towards(goal: i128, value: i128) -> impl Iterator<Item = i128> {
    let gap = value - goal;
    let smaller_gaps = [
        0,
        gap.signum(),
        gap / 1000,
        gap / 10,
        gap / 2,
        gap - gap / 4,
        gap - gap / 16,
        gap - gap.signum(),
    ];
    smaller_gaps
        .into_iter()
        .filter(move |new_gap| new_gap.abs() < gap.abs())
        .map(move |new_gap| goal + new_gap)
}

impl Edit {
    /// The choices of the events, as they are after this edit.
    fn apply(&self, sites: &[Site], events: &[Event]) -> Vec<RecordedChoice> {
        let is_removed = self.removed_events(events);
        let mut choices = Vec::new();
        for mut choice in recorded_choices(events) {
            if !is_removed[choice.event_index] {
                choice.value = self.value_after(choice, &sites[choice.site]);
                choices.push(choice);
            }
        }
        choices
    }

    /// For each event, whether it belongs to an item that this edit removes.
    fn removed_events(&self, events: &[Event]) -> Vec<bool> {
        let mut is_removed = vec![false; events.len()];
        let Self::RemoveItems {
            count_event: edited_count_event,
            items,
        } = self
        else {
            return is_removed;
        };

        for (event_index, event) in events.iter().enumerate() {
            if let Event::ItemEnded {
                count_event,
                item_index,
                first_event,
            } = *event
                && count_event == *edited_count_event
                && items.contains(&item_index)
            {
                is_removed[first_event..event_index].fill(true);
            }
        }
        is_removed
    }

    /// The value that a choice has after this edit. Most choices keep their value.
    fn value_after(&self, choice: RecordedChoice, site_of_choice: &Site) -> i128 {
        let is_number = site_of_choice.is_value();
        match self {
            Self::RemoveItems { count_event, items } if *count_event == choice.event_index => {
                choice.value - items.len() as i128
            }
            Self::MakePlainest { site } if *site == choice.site => site_of_choice.plainest_choice(),
            Self::UseRanks { rank_by_magnitude } if is_number => {
                choice.value.signum() * rank_by_magnitude[&choice.value.abs()]
            }
            Self::ReplaceEverywhere {
                old_value,
                new_value,
            } if is_number && *old_value == choice.value => *new_value,
            Self::ReplaceOne {
                event_index,
                new_value,
            } if *event_index == choice.event_index => *new_value,
            _ => choice.value,
        }
    }
}

/// Writes the input that these choices give. Returns `None` if they break a constraint.
pub fn replay(description: &Description, choices: Vec<RecordedChoice>) -> Option<Vec<u8>> {
    let mut values_by_site = vec![VecDeque::new(); description.sites.len()];
    for choice in choices {
        values_by_site[choice.site].push_back(choice.value);
    }

    let mut chooser = ReplayChooser {
        sites: &description.sites,
        values_by_site,
    };
    write_input(description, &mut chooser).ok()
}

/// Gives each site its recorded values in turn, and the plainest value once they run out.
struct ReplayChooser<'a> {
    sites: &'a [Site],
    values_by_site: Vec<VecDeque<i128>>,
}

impl Chooser for ReplayChooser<'_> {
    fn choose_number(&mut self, question: &Question) -> i128 {
        match self.values_by_site[question.site].pop_front() {
            Some(value) => value,
            None => self.sites[question.site].plainest_choice(),
        }
    }

    fn choose_edges(&mut self, site: usize, node_count: usize, edge_count: usize) -> Vec<Edge> {
        let recorded_nodes = &mut self.values_by_site[site];
        let mut edges = Vec::new();
        while edges.len() < edge_count
            && let Some(from) = recorded_nodes.pop_front()
            && let Some(to) = recorded_nodes.pop_front()
        {
            // The graph may have fewer nodes now than when it was recorded.
            let last_node = node_count - 1;
            edges.push((last_node.min(from as usize), last_node.min(to as usize)));
        }
        edges
    }

    fn is_random(&self) -> bool {
        false
    }
}
