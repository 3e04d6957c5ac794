//! Simplifies the choices that an input was read into, and writes each result out again.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::rc::Rc;

use super::edges::Edge;
use super::events::{Event, choices};
use super::tree::{Description, Role};
use super::writer::{Choice, Chooser, write};
use crate::problem::shrinking::stretches;

enum Edit {
    /// Leaves out these items of every series that one choice governs, and lowers that choice to match.
    Cut {
        governor: usize,
        items: Range<usize>,
    },
    /// Changes the values that a test picks out, to those that it gives.
    Change(Box<dyn Fn(usize, usize, i128) -> Option<i128>>),
}

/// Gives each site the values that were chosen there, in turn, and the plainest when they run out.
struct Replay<'a> {
    description: &'a Description,
    queues: Vec<VecDeque<i128>>,
}

impl Chooser for Replay<'_> {
    fn number(&mut self, choice: &Choice) -> i128 {
        self.queues[choice.site]
            .pop_front()
            .unwrap_or_else(|| self.description.sites[choice.site].plainest())
    }

    fn edges(&mut self, site: usize, nodes: usize, count: usize) -> Vec<Edge> {
        let mut node = || {
            self.queues[site]
                .pop_front()
                .map(|node| (node as usize).min(nodes - 1))
        };
        std::iter::from_fn(|| node().zip(node()))
            .take(count)
            .collect()
    }

    fn varies(&self) -> bool {
        false
    }
}

/// The input that these choices give, if they meet the constraints.
pub fn replay(
    description: &Description,
    choices: impl Iterator<Item = (usize, i128)>,
) -> Option<Vec<u8>> {
    let mut queues = vec![VecDeque::new(); description.sites.len()];
    choices.for_each(|(site, value)| queues[site].push_back(value));
    write(
        description,
        &mut Replay {
            description,
            queues,
        },
    )
    .ok()
}

/// Shorter series first, then plainer values: all at once, and then one by one.
pub fn simpler(description: &Description, events: Vec<Event>) -> impl Iterator<Item = Vec<u8>> {
    let mut lengths: BTreeMap<usize, usize> = BTreeMap::new();
    for event in &events {
        if let Event::Item {
            governor, index, ..
        } = *event
        {
            lengths
                .entry(governor)
                .and_modify(|length| *length = (index + 1).max(*length))
                .or_insert(index + 1);
        }
    }
    let values: Vec<_> = choices(&events)
        .filter(|(at, ..)| !lengths.contains_key(at))
        .collect();
    let cuts = lengths.into_iter().flat_map(|(governor, length)| {
        stretches(length).map(move |items| Edit::Cut { governor, items })
    });
    let edits = cuts
        .chain(bold_changes(description, &values))
        .chain(small_changes(description, values));
    edits.filter_map(move |edit| replay(description, edited(&events, &edit).into_iter()))
}

fn is_value(description: &Description, site: usize) -> bool {
    matches!(description.sites[site].role, Role::Value { .. })
}

fn bold_changes(description: &Description, values: &[(usize, usize, i128)]) -> Vec<Edit> {
    let sites: BTreeSet<usize> = values.iter().map(|&(_, site, _)| site).collect();
    let numbers: Rc<BTreeSet<usize>> = Rc::new(
        sites
            .iter()
            .copied()
            .filter(|&site| is_value(description, site))
            .collect(),
    );
    // Ranks keep every tie, every sign and the order.
    let sizes = values
        .iter()
        .filter(|(_, site, _)| numbers.contains(site))
        .map(|(.., value)| value.abs());
    let ranks: BTreeMap<i128, i128> = sizes
        .chain([0])
        .collect::<BTreeSet<_>>()
        .into_iter()
        .zip(0..)
        .collect();
    let ranked = move |_, site, value: i128| {
        numbers
            .contains(&site)
            .then(|| value.signum() * ranks[&value.abs()])
    };
    let all_plain = |site: usize| {
        let plainest = description.sites[site].plainest();
        Edit::Change(Box::new(move |_, own, _| (own == site).then_some(plainest)))
    };
    let flattened = sites
        .into_iter()
        .filter(|&site| description.sites[site].role != Role::Size)
        .map(all_plain);
    flattened.chain([Edit::Change(Box::new(ranked))]).collect()
}

/// Equal values move together first, since a tie is often what matters.
fn small_changes(
    description: &Description,
    values: Vec<(usize, usize, i128)>,
) -> impl Iterator<Item = Edit> {
    let mut counts: BTreeMap<i128, usize> = BTreeMap::new();
    for &(.., value) in values
        .iter()
        .filter(|(_, site, _)| is_value(description, *site))
    {
        *counts.entry(value).or_default() += 1;
    }
    let numbers: Rc<Vec<bool>> = Rc::new(
        (0..description.sites.len())
            .map(|site| is_value(description, site))
            .collect(),
    );
    let tied = counts
        .into_iter()
        .filter(|(_, count)| *count > 1)
        .flat_map(|(value, _)| nearer(value, 0).map(move |to| (value, to)));
    let together = tied.map(move |(from, to)| {
        let numbers = numbers.clone();
        Edit::Change(Box::new(move |_, site, value| {
            (numbers[site] && value == from).then_some(to)
        }))
    });
    let alone = values.into_iter().flat_map(|(at, site, value)| {
        let steps = if matches!(description.sites[site].role, Role::Character { .. }) {
            2
        } else {
            usize::MAX
        };
        let goals = nearer(value, description.sites[site].plainest()).take(steps);
        goals.map(move |to| Edit::Change(Box::new(move |own, _, _| (own == at).then_some(to))))
    });
    together.chain(alone)
}

/// A few values between the goal and this one, the boldest first.
fn nearer(value: i128, goal: i128) -> impl Iterator<Item = i128> {
    let gap = value - goal;
    let gaps = [
        0,
        gap.signum(),
        gap / 1000,
        gap / 10,
        gap / 2,
        gap - gap / 4,
        gap - gap / 16,
        gap - gap.signum(),
    ];
    gaps.into_iter()
        .filter(move |own| own.abs() < gap.abs())
        .map(move |own| goal + own)
}

fn edited(events: &[Event], edit: &Edit) -> Vec<(usize, i128)> {
    match edit {
        Edit::Change(change) => choices(events)
            .map(|(at, site, value)| (site, change(at, site, value).unwrap_or(value)))
            .collect(),
        Edit::Cut { governor, items } => {
            let mut is_cut = vec![false; events.len()];
            for (end, event) in events.iter().enumerate() {
                if let Event::Item {
                    governor: own,
                    index,
                    start,
                } = event
                    && own == governor
                    && items.contains(index)
                {
                    is_cut[*start..end].fill(true);
                }
            }
            let lowering = |at: usize| {
                if at == *governor {
                    items.len() as i128
                } else {
                    0
                }
            };
            choices(events)
                .filter(|(at, ..)| !is_cut[*at])
                .map(|(at, site, value)| (site, value - lowering(at)))
                .collect()
        }
    }
}
