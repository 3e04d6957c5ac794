//! Where a reading stands, the other ways that it could go on, and how it says what is wrong.

use std::collections::VecDeque;

use crate::described::decimal::Decimal;
use crate::described::events::{Event, Record};
use crate::described::tokens::{Broken, found};
use crate::described::tree::{Block, Count, Description, Node, Quote};
use crate::text;

/// How many of the latest other ways are kept.
const MOST_FORKS: usize = 10_000;
/// The steps that reading may take: so many, and so many more for each byte.
const BUDGET: (usize, usize) = (2_000_000, 30);

#[derive(Clone, Copy)]
pub enum Task<'a> {
    Nodes(&'a [Node]),
    /// A number or characters, in just so many bytes.
    Take(&'a Node, usize),
    Branch {
        site: usize,
        branches: &'a [Block],
        branch: usize,
    },
    Continue(&'a Node, Series),
    Leave(&'a Node, Series),
    EndText {
        name: Option<usize>,
        start: usize,
        source: &'a Quote,
    },
}

/// A repeat, a grid or a graph that is being read.
#[derive(Clone, Copy)]
pub struct Series {
    pub range: (usize, usize),
    pub done: usize,
    /// Where it starts in the input.
    pub start: usize,
    /// The event of its count, and the first of its latest item.
    pub governor: Option<usize>,
    pub item_start: usize,
    /// A grid's width, and the event that decides it.
    pub columns: (usize, Option<usize>),
}

#[derive(Clone)]
pub struct State<'a> {
    pub tasks: Vec<Task<'a>>,
    pub at: usize,
    pub names: Vec<Decimal>,
    /// The event that gave each name.
    pub givers: Vec<Option<usize>>,
}

pub struct Reader<'a> {
    pub description: &'a Description,
    pub input: &'a [u8],
    pub record: Record,
    pub state: State<'a>,
    pub events: Vec<Event>,
    /// Each with the number of events before it.
    pub forks: VecDeque<(State<'a>, usize)>,
    pub steps: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn is_within_budget(&self) -> bool {
        self.steps <= BUDGET.0 + BUDGET.1 * self.input.len()
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.input.get(self.state.at..).unwrap_or_default()
    }

    pub(super) fn fork(&mut self, other_way: Task<'a>) {
        let mut state = self.state.clone();
        state.tasks.push(other_way);
        if self.forks.len() == MOST_FORKS {
            self.forks.pop_front();
        }
        self.forks.push_back((state, self.events.len()));
    }

    /// Returns the event's position.
    pub(super) fn chose(
        &mut self,
        site: usize,
        value: i128,
        (low, high): (i128, i128),
    ) -> Option<usize> {
        (self.record > Record::Nothing).then(|| {
            self.events.push(Event::Chose {
                site,
                value,
                is_least: value == low,
                is_most: value == high,
            });
            self.events.len() - 1
        })
    }

    pub(super) fn end_item(&mut self, governor: Option<usize>, index: usize, start: usize) {
        if let Some(governor) = governor.filter(|_| self.record == Record::Everything) {
            self.events.push(Event::Item {
                governor,
                index,
                start,
            });
        }
    }

    /// Quotes the constraint, with the values of its names.
    pub(super) fn broken(&self, offset: usize, what: &str, source: &Quote) -> Broken {
        let value = |&name: &usize| {
            format!(
                "{} is {}",
                self.description.names[name], self.state.names[name]
            )
        };
        let values = source
            .names
            .iter()
            .map(value)
            .collect::<Vec<_>>()
            .join(", ");
        let values = if values.is_empty() {
            values
        } else {
            format!(", where {values}")
        };
        (
            offset,
            format!(
                "{what}; the description has `{}`{values}",
                text::one_line(&source.text, 120)
            ),
        )
    }

    pub(super) fn expected(&self, what: &str, source: Option<&Quote>) -> Broken {
        let what = format!("expected {what}, and found {}", found(self.rest()));
        let enclosing = || {
            self.state.tasks.iter().rev().find_map(|task| match task {
                Task::EndText { source, .. } => Some(*source),
                Task::Continue(node, _) => Some(&node.count()?.bounds.source),
                _ => None,
            })
        };
        match source.or_else(enclosing) {
            Some(source) => self.broken(self.state.at, &what, source),
            None => (self.state.at, what),
        }
    }

    pub(super) fn range(&self, count: &Count) -> Result<(usize, usize), Broken> {
        let capped = |end: i128| usize::try_from(end).unwrap_or(usize::MAX);
        let range = count
            .range(&self.state.names)
            .map(|(low, high)| (capped(low), capped(high)));
        range.ok_or_else(|| self.broken(self.state.at, "no count fits here", &count.bounds.source))
    }

    /// The event that decides a count, which is new if the count is a range.
    pub(super) fn governor(
        &mut self,
        count: &Count,
        value: usize,
        (low, high): (usize, usize),
    ) -> Option<usize> {
        match count.site {
            Some(site) => self.chose(site, value as i128, (low as i128, high as i128)),
            None => self.state.givers[count.bounds.low.first_name()?],
        }
    }
}
