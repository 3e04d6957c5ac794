//! Shrinks an input by simplifying the choices that would generate it, and writing it again.
//!
//! A teacher's *description* gives the form of an input, such as "a number `n`, and then a list of
//! `n` numbers". These words are used here:
//!
//! - A *site* is a place where the description leaves a value open, such as `{int 1..9}`.
//! - A *choice* is one value that was taken at a site. The site of a list's numbers has many.
//! - A *series* is anything with a count of items, such as a list or a text.
//! - An *event* is recorded for each choice, and for the end of each item of a series, when an
//!   input is read. A *count event* is the choice that gave a series its length.
//! - The *plainest* value is zero for a number, and a letter such as `a` for a character.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use super::chooser::{Chooser, Question};
use super::edges::Edge;
use super::events::{Event, EventIndex, RecordedChoice, recorded_choices};
use super::tree::{Description, Site, SiteIndex};
use super::writer::write_input;
use crate::problem::shrinking::ranges_to_remove;

/// Only two replacements are tried for a character: the plainest character and its neighbour, such
/// as `a` and `b`.
const TRIES_PER_CHARACTER: usize = 2;

/// One way to simplify the choices.
enum Edit {
    /// Removes the items at these indices, and lowers the length that `count_event` chose. If
    /// several series have that length, such as two lists of `n` numbers, all of them lose these
    /// items.
    RemoveItems {
        count_event: EventIndex,
        items: Range<usize>,
    },
    /// Gives every choice at one site its plainest value.
    MakePlainest { site: SiteIndex },
    /// Replaces the smallest magnitude among the numbers by 1, the next by 2, and so on. So `70
    /// -900 70` becomes `1 -2 1`. Equal numbers stay equal, and signs and order are kept.
    UseRanks {
        rank_by_magnitude: BTreeMap<i128, i128>,
    },
    /// Replaces a number wherever it occurs.
    ReplaceEverywhere { old_value: i128, new_value: i128 },
    /// Replaces the value of one choice.
    ReplaceOne {
        event_index: EventIndex,
        new_value: i128,
    },
}

/// Yields simpler inputs, the greatest changes first: shorter series, then plainer values all at
/// once, and then plainer values one by one. Each input is only written when it is asked for.
pub fn simpler_inputs(
    description: &Description,
    events: Vec<Event>,
) -> impl Iterator<Item = Vec<u8>> {
    let sites = &description.sites;
    let lengths_by_count_event = series_lengths(&events);
    // A length must match its series, so only `RemoveItems` may change it. The other edits get the
    // remaining choices.
    let choices: Vec<RecordedChoice> = recorded_choices(&events)
        .filter(|choice| !lengths_by_count_event.contains_key(&choice.event_index))
        .collect();

    let edits = removals(lengths_by_count_event)
        .chain(edits_of_many_choices(sites, &choices))
        .chain(edits_of_tied_numbers(sites, &choices))
        .chain(edits_of_single_choices(sites, choices));
    // An edit whose choices break a constraint gives no input, and is skipped.
    edits.filter_map(move |edit| replay(description, edit.apply(sites, &events)))
}

/// For each count event, the length that it chose. If several series depend on one count event,
/// this is the length of the longest.
fn series_lengths(events: &[Event]) -> BTreeMap<EventIndex, usize> {
    let mut lengths_by_count_event = BTreeMap::new();
    for event in events {
        if let Event::ItemEnded {
            count_event,
            item_index,
            ..
        } = *event
        {
            let length: &mut usize = lengths_by_count_event.entry(count_event).or_default();
            *length = (*length).max(item_index + 1);
        }
    }
    lengths_by_count_event
}

/// For each series, edits that remove halves of it, then quarters, and so on down to single items.
fn removals(lengths_by_count_event: BTreeMap<EventIndex, usize>) -> impl Iterator<Item = Edit> {
    lengths_by_count_event
        .into_iter()
        .flat_map(|(count_event, length)| {
            ranges_to_remove(length).map(move |items| Edit::RemoveItems { count_event, items })
        })
}

/// Edits that make all the choices of one site plain, and then an edit that makes all numbers
/// small.
fn edits_of_many_choices(sites: &[Site], choices: &[RecordedChoice]) -> Vec<Edit> {
    let used_sites: BTreeSet<SiteIndex> = choices.iter().map(|choice| choice.site).collect();
    let mut edits = Vec::new();
    for site in used_sites {
        // A count is left alone, since it must match the items of its series.
        if !sites[site].is_count() {
            edits.push(Edit::MakePlainest { site });
        }
    }

    // Zero is always among the magnitudes, so that no other number gets the rank 0.
    let mut magnitudes = BTreeSet::from([0]);
    for choice in choices {
        if sites[choice.site].is_number() {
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

/// Edits that move equal numbers towards zero together, since a program often fails because two
/// numbers are equal.
fn edits_of_tied_numbers(
    sites: &[Site],
    choices: &[RecordedChoice],
) -> impl Iterator<Item = Edit> + use<> {
    let mut occurrences: BTreeMap<i128, usize> = BTreeMap::new();
    for choice in choices {
        if sites[choice.site].is_number() {
            *occurrences.entry(choice.value).or_default() += 1;
        }
    }
    occurrences.retain(|_, count| *count > 1);

    occurrences.into_keys().flat_map(|old_value| {
        let goal = 0;
        let new_values = values_towards(goal, old_value);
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

/// A few values between the goal and `value`, starting with the goal itself. With the goal 0, the
/// value 8000 gives 0, 1, 8, 800, 4000, 6000, 7500 and 7999.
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
                // The item's events run from its first event up to this one, which ends the item.
                is_removed[first_event..event_index].fill(true);
            }
        }
        is_removed
    }

    /// The value that a choice has after this edit. Most choices keep their value.
    fn value_after(&self, choice: RecordedChoice, site_of_choice: &Site) -> i128 {
        let is_number = site_of_choice.is_number();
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
    fn choose(&mut self, question: &Question) -> i128 {
        match self.values_by_site[question.site].pop_front() {
            Some(value) => value,
            None => self.sites[question.site].plainest_choice(),
        }
    }

    /// Replays the edges of a graph. Each edge was recorded as two choices, which are its nodes.
    fn choose_edges(&mut self, site: SiteIndex, node_count: usize, edge_count: usize) -> Vec<Edge> {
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
