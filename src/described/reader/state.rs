//! The state of the reader that checks an input against its description: what is left to read, the
//! other ways in which it could be read, and the events recorded so far. It also words the errors.
//!
//! A description is the teacher's pattern for valid inputs, and is parsed into nodes. It can give a
//! value a name, such as `n`, and use that name later. A `Quote` is a piece of the description's
//! text, which is kept for messages.
//!
//! A site is a place where the description leaves a choice open, such as the `1..9` of
//! `{int 1..9}`. The reader records an event for each choice that it finds, so that the input can
//! be shrunk by changing those choices.

use std::collections::VecDeque;

use super::tokens::{Violation, describe_rest_of_argument, describe_start};
use crate::described::arguments::stdin_start;
use crate::described::decimal::Decimal;
use crate::described::events::{Event, EventIndex, Recording};
use crate::described::interval::Interval;
use crate::described::tree::{
    Characters, Count, Description, Either, Node, Number, Quote, SiteIndex, Text,
};
use crate::text;

/// A fork is a point from which the input could be read in another way. Only this many of the
/// latest forks are kept.
const MAX_FORKS: usize = 10_000;
/// The reader gives up after this much work, plus `WORK_PER_BYTE` for each byte of the input.
const BASE_WORK: usize = 2_000_000;
const WORK_PER_BYTE: usize = 30;
/// A message quotes at most this many characters of the description.
const MAX_QUOTE_WIDTH: usize = 120;

pub type ReadResult<T = ()> = Result<T, Violation>;

pub struct Reader<'a> {
    pub description: &'a Description,
    pub input: &'a [u8],
    /// The offset at which standard input starts. The bytes before it hold the arguments.
    pub stdin_start: usize,
    /// Which kinds of event are recorded.
    pub recording: Recording,
    pub state: State<'a>,
    pub events: Vec<Event>,
    /// The other ways of reading that have not been tried yet, the latest last.
    forks: VecDeque<Fork<'a>>,
    /// The steps taken and the bytes scanned, over all the ways of reading together.
    pub work_done: usize,
}

/// How far one way of reading has got.
#[derive(Clone)]
pub struct State<'a> {
    /// What is left to do, as a stack: the last step is taken first.
    pub steps: Vec<Step<'a>>,
    /// The byte of the input that is read next.
    pub offset: usize,
    /// The latest value of each name in the description.
    pub name_values: Vec<Decimal>,
    /// For each name of a number, the index of the event that recorded its latest value.
    pub name_events: Vec<Option<EventIndex>>,
}

/// A saved state from which the input could be read in another way.
struct Fork<'a> {
    state: State<'a>,
    /// How many events had been recorded when the state was saved.
    event_count: usize,
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    ReadNodes(&'a [Node]),
    /// Reads a number from exactly `length` bytes.
    ReadNumber {
        number: &'a Number,
        length: usize,
    },
    /// Reads exactly `length` characters.
    ReadCharacters {
        characters: &'a Characters,
        length: usize,
    },
    /// Reads one of several alternatives. `either` lists them, and `branch` is an index into that
    /// list.
    ReadBranch {
        either: &'a Either,
        branch: usize,
    },
    /// Reads the next item of a series, or ends the series.
    ContinueSeries(Series<'a>),
    EndSeries(Series<'a>),
    /// Notes the length of the text that began at the byte `start`.
    EndText {
        text: &'a Text,
        start: usize,
    },
}

/// A list, a repeat, a grid or a graph that is being read. A grid's items are its rows, and a
/// graph's items are its edges.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    /// The part of the description that describes this series.
    pub node: &'a Node,
    /// The part of the description that says how many items there are, such as `n` or `1..5`.
    pub count: &'a Count,
    pub allowed_lengths: Lengths,
    pub items_read: usize,
    /// The byte of the input at which the series starts.
    pub start_offset: usize,
    /// The index of the event that chose the number of items.
    pub count_event: Option<EventIndex>,
    /// The index of the first event of the latest item.
    pub first_event_of_item: EventIndex,
    /// The width of a grid. Any other series has a width of 0.
    pub width: usize,
    /// The index of the event that chose the width of a grid.
    pub width_event: Option<EventIndex>,
}

/// How many items or characters there may be.
#[derive(Clone, Copy)]
pub struct Lengths {
    pub min: usize,
    pub max: usize,
}

impl<'a> Reader<'a> {
    pub fn new(description: &'a Description, input: &'a [u8], recording: Recording) -> Self {
        let name_count = description.names.len();
        let state = State {
            steps: vec![Step::ReadNodes(&description.body.nodes)],
            offset: 0,
            name_values: vec![Decimal::default(); name_count],
            name_events: vec![None; name_count],
        };
        Self {
            description,
            input,
            stdin_start: stdin_start(description, input),
            recording,
            state,
            events: Vec::new(),
            forks: VecDeque::new(),
            work_done: 0,
        }
    }

    pub fn is_within_work_limit(&self) -> bool {
        self.work_done <= BASE_WORK + WORK_PER_BYTE * self.input.len()
    }

    /// The part of the input that has not been read yet.
    pub fn remaining(&self) -> &'a [u8] {
        self.input.get(self.state.offset..).unwrap_or_default()
    }

    pub fn is_reading_arguments(&self) -> bool {
        self.state.offset < self.stdin_start
    }

    /// Whether nothing is left of the arguments or of the standard input, whichever is being read.
    pub fn has_run_out(&self) -> bool {
        let is_after_last_argument = self.state.offset + 1 == self.stdin_start;
        is_after_last_argument || self.remaining().is_empty()
    }

    pub fn push_step(&mut self, step: Step<'a>) {
        self.state.steps.push(step);
    }

    /// Saves the current state with another next step, to be tried if this way of reading fails.
    pub fn save_fork(&mut self, other_step: Step<'a>) {
        let mut state = self.state.clone();
        state.steps.push(other_step);

        if self.forks.len() == MAX_FORKS {
            self.forks.pop_front();
        }
        self.forks.push_back(Fork {
            state,
            event_count: self.events.len(),
        });
    }

    pub fn has_fork(&self) -> bool {
        !self.forks.is_empty()
    }

    /// Undoes everything since the latest fork was saved.
    pub fn return_to_latest_fork(&mut self) {
        if let Some(fork) = self.forks.pop_back() {
            self.state = fork.state;
            self.events.truncate(fork.event_count);
        }
    }

    /// The lengths that a count allows, given the values of the names so far.
    pub fn allowed_lengths(&self, count: &Count) -> ReadResult<Lengths> {
        // A count such as `1..n` allows no length at all if `n` is 0.
        let Some(allowed) = count.interval(&self.state.name_values) else {
            return Err(self.violation_here("no count fits here", count.quote()));
        };
        Ok(Lengths {
            min: usize::try_from(allowed.low).unwrap_or(usize::MAX),
            max: usize::try_from(allowed.high).unwrap_or(usize::MAX),
        })
    }

    /// Records a choice and returns the index of its event, unless nothing is being recorded.
    pub fn record_choice(
        &mut self,
        site: SiteIndex,
        value: i128,
        allowed: Interval,
    ) -> Option<EventIndex> {
        if self.recording == Recording::Nothing {
            return None;
        }
        self.events.push(Event::Choice {
            site,
            value,
            is_least: value == allowed.low,
            is_most: value == allowed.high,
        });
        Some(self.events.len() - 1)
    }

    /// Returns the event that decides a length. A count that is a range, such as `1..5`, is a
    /// choice of its own, which is recorded now. A count such as `n` was decided by the event for
    /// `n`. A constant count has no event.
    pub fn record_length(
        &mut self,
        count: &Count,
        length: usize,
        allowed: Lengths,
    ) -> Option<EventIndex> {
        if let Some(site) = count.site {
            let interval = Interval::new(allowed.min as i128, allowed.max as i128);
            return self.record_choice(site, length as i128, interval);
        }
        // The count is a single expression, such as `n`, and its lower bound holds that expression.
        let name = count.bounds.low.first_name()?;
        self.state.name_events[name]
    }

    /// Records the end of an item, so that shrinking can remove the item. A series of constant
    /// length has no `count_event` and cannot lose items, so nothing is recorded for it.
    pub fn record_item_end(
        &mut self,
        count_event: Option<EventIndex>,
        item_index: usize,
        first_event: EventIndex,
    ) {
        if self.recording == Recording::Everything
            && let Some(count_event) = count_event
        {
            self.events.push(Event::ItemEnded {
                count_event,
                item_index,
                first_event,
            });
        }
    }

    /// Words an error, and quotes the constraint with the values of the names that it mentions.
    pub fn violation_at(&self, offset: usize, complaint: &str, constraint: &Quote) -> Violation {
        let constraint_text = text::one_line(&constraint.text, MAX_QUOTE_WIDTH);
        let mut message = format!("{complaint}; the description has `{constraint_text}`");

        let mut values = Vec::new();
        for &name in &constraint.names {
            let value = self.state.name_values[name];
            values.push(format!("{} is {value}", self.description.names[name]));
        }
        if !values.is_empty() {
            message += &format!(", where {}", values.join(", "));
        }
        Violation { offset, message }
    }

    pub fn violation_here(&self, complaint: &str, constraint: &Quote) -> Violation {
        self.violation_at(self.state.offset, complaint, constraint)
    }

    /// Says what should come next, and quotes the constraint that asks for it.
    pub fn error_expecting_for(&self, expectation: &str, constraint: &Quote) -> Violation {
        self.violation_here(&self.mismatch_complaint(expectation), constraint)
    }

    /// Says what should come next, and quotes the text or the series that is being read, if any.
    pub fn error_expecting(&self, expectation: &str) -> Violation {
        match self.innermost_open_quote() {
            Some(constraint) => self.error_expecting_for(expectation, constraint),
            None => Violation::new(self.state.offset, self.mismatch_complaint(expectation)),
        }
    }

    fn mismatch_complaint(&self, expectation: &str) -> String {
        let found = if self.is_reading_arguments() {
            describe_rest_of_argument(self.remaining())
        } else {
            describe_start(self.remaining())
        };
        format!("expected {expectation}, and found {found}")
    }

    /// The part of the description for the innermost text or series that is being read.
    fn innermost_open_quote(&self) -> Option<&'a Quote> {
        self.state.steps.iter().rev().find_map(|step| match step {
            Step::EndText { text, .. } => Some(&text.quote),
            Step::ContinueSeries(series) => Some(series.count.quote()),
            _ => None,
        })
    }
}
