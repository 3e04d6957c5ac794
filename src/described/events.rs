//! The events that are recorded while an input is read. They are the choices that a generator would
//! have to make in order to write that same input.
//!
//! The input is read against a teacher's description of its form. A site is a place where the
//! description leaves a choice open, such as the `1..9` of `{int 1..9}`. A series is anything with
//! a count of items: a list, a repeat, a text, or the lines of a grid or a graph.

use super::tree::SiteIndex;

/// A position in the list of events.
pub type EventIndex = usize;

/// How much is recorded while an input is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Recording {
    Nothing,
    /// The choices of numbers, counts and branches.
    Numbers,
    /// The same choices, and also every character and the end of every item of a series.
    Everything,
}

#[derive(Clone, Copy)]
pub enum Event {
    /// A value was chosen at a site.
    Choice {
        site: SiteIndex,
        value: i128,
        /// Whether the value is the least that the description allows there.
        is_least: bool,
        /// Whether the value is the greatest that the description allows there.
        is_most: bool,
    },
    /// An item of a series has ended.
    ItemEnded {
        /// The event that chose the length of the series. For `{list n int 1..9}`, that is the
        /// choice of `n`.
        count_event: EventIndex,
        item_index: usize,
        /// The index of the first event that belongs to the item.
        first_event: EventIndex,
    },
}

/// A value that was chosen at a site, with its position in the list of events.
#[derive(Clone, Copy)]
pub struct RecordedChoice {
    pub event_index: EventIndex,
    pub site: SiteIndex,
    pub value: i128,
}

/// Picks the choices out of a list of events.
pub fn recorded_choices(events: &[Event]) -> impl Iterator<Item = RecordedChoice> {
    let numbered_events = events.iter().enumerate();
    numbered_events.filter_map(|(event_index, event)| match *event {
        Event::Choice { site, value, .. } => Some(RecordedChoice {
            event_index,
            site,
            value,
        }),
        Event::ItemEnded { .. } => None,
    })
}
