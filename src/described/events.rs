//! What reading an input records of the choices that make it.

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Record {
    Nothing,
    /// Numbers, counts and branches.
    Numbers,
    Everything,
}

#[derive(Clone, Copy)]
pub enum Event {
    Chose {
        site: usize,
        value: i128,
        is_least: bool,
        is_most: bool,
    },
    /// The events from `start` were one item of a series, whose length the event at `governor` decides.
    Item {
        governor: usize,
        index: usize,
        start: usize,
    },
}

/// Each choice with the position of its event, and its site.
pub fn choices(events: &[Event]) -> impl Iterator<Item = (usize, usize, i128)> {
    events
        .iter()
        .enumerate()
        .filter_map(|(at, event)| match *event {
            Event::Chose { site, value, .. } => Some((at, site, value)),
            Event::Item { .. } => None,
        })
}
