//! Turns an input back into choices, or says which constraint it breaks.
//!
//! It keeps its own stack of what is left to read, since a repeat may run a million times, and copies
//! that stack wherever there is another way to go on.

use std::collections::VecDeque;

use super::decimal::Decimal;
use super::tokens::{self, Broken, found};
use super::tree::{Block, Characters, Count, Description, Graph, Grid, Node, Number, Repeat, Source};
use crate::problem::Flaw;
use crate::text;

/// How many of the latest other ways are kept.
const MOST_FORKS: usize = 10_000;
/// The steps that reading may take: so many, and so many more for each byte.
const BUDGET: (usize, usize) = (2_000_000, 30);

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

#[derive(Clone, Copy)]
enum Task<'a> {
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
        source: &'a Source,
    },
}

/// A repeat, a grid or a graph that is being read.
#[derive(Clone, Copy)]
struct Series {
    range: (usize, usize),
    done: usize,
    /// Where it starts in the input.
    start: usize,
    /// The event of its count, and the first of its latest item.
    governor: Option<usize>,
    item_start: usize,
    /// A grid's width, and the event that decides it.
    columns: (usize, Option<usize>),
}

#[derive(Clone)]
struct State<'a> {
    tasks: Vec<Task<'a>>,
    at: usize,
    names: Vec<Decimal>,
    /// The event that gave each name.
    givers: Vec<Option<usize>>,
}

struct Reader<'a> {
    description: &'a Description,
    input: &'a [u8],
    record: Record,
    state: State<'a>,
    events: Vec<Event>,
    /// Each with the number of events before it.
    forks: VecDeque<(State<'a>, usize)>,
    steps: usize,
}

pub fn read(description: &Description, input: &[u8], record: Record) -> Result<Vec<Event>, Flaw> {
    let count = description.names.len();
    let (tasks, names) = (vec![Task::Nodes(&description.body.nodes)], vec![Decimal::default(); count]);
    let state = State { tasks, at: 0, names, givers: vec![None; count] };
    let mut reader =
        Reader { description, input, record, state, events: Vec::new(), forks: VecDeque::new(), steps: 0 };
    // The way that got farthest is most likely the one that was meant.
    let (mut reach, mut farthest, mut is_one_of_several) = (0, None::<Broken>, false);
    loop {
        let Err(broken) = reader.run() else { return Ok(reader.events) };
        let own_reach = broken.0.max(reader.state.at);
        if farthest.is_none() || own_reach > reach {
            (reach, farthest, is_one_of_several) = (own_reach, Some(broken), false);
        } else if farthest.as_ref().is_some_and(|own| own.0 == broken.0 && own.1 != broken.1) {
            is_one_of_several = true;
        }
        let Some((state, events)) = reader.forks.pop_back().filter(|_| reader.is_within_budget()) else {
            break;
        };
        reader.state = state;
        reader.events.truncate(events);
    }
    let (offset, mut rule) = farthest.unwrap_or_default();
    if is_one_of_several {
        rule += "; nothing else that may stand here fits either";
    }
    if !reader.is_within_budget() {
        rule += "; the search for another reading was given up, so put a sign between fields that can run together";
    }
    Err(Flaw::at(input, offset.min(input.len()), None, rule))
}

impl<'a> Reader<'a> {
    fn is_within_budget(&self) -> bool {
        self.steps <= BUDGET.0 + BUDGET.1 * self.input.len()
    }

    fn run(&mut self) -> Result<(), Broken> {
        while let Some(task) = self.state.tasks.pop() {
            self.steps += 1;
            match task {
                _ if !self.is_within_budget() => {
                    return Err((self.state.at, "this was not understood".to_owned()));
                }
                Task::Nodes([]) => {}
                Task::Nodes([node, rest @ ..]) => {
                    self.state.tasks.push(Task::Nodes(rest));
                    self.node(node)?;
                }
                Task::Take(node, length) => self.take(node, length)?,
                Task::Branch { site, branches, branch } => {
                    if branch + 1 < branches.len() {
                        self.fork(Task::Branch { site, branches, branch: branch + 1 });
                    }
                    self.chose(site, branch as i128, (0, branches.len() as i128 - 1));
                    self.state.tasks.push(Task::Nodes(&branches[branch].nodes));
                }
                Task::Continue(node, series) => self.next_item(node, series)?,
                Task::Leave(node, series) => self.leave(node, series)?,
                Task::EndText { name: None, .. } => {}
                Task::EndText { name: Some(name), start, .. } => {
                    self.state.names[name] = Decimal::whole((self.state.at - start) as i128);
                }
            }
        }
        match self.rest().iter().position(|byte| !byte.is_ascii_whitespace()) {
            Some(blank) => {
                self.state.at += blank;
                Err(self.expected("the end of the input", None))
            }
            None => Ok(()),
        }
    }

    fn rest(&self) -> &'a [u8] {
        self.input.get(self.state.at..).unwrap_or_default()
    }

    fn fork(&mut self, other_way: Task<'a>) {
        let mut state = self.state.clone();
        state.tasks.push(other_way);
        if self.forks.len() == MOST_FORKS {
            self.forks.pop_front();
        }
        self.forks.push_back((state, self.events.len()));
    }

    /// Returns the event's position.
    fn chose(&mut self, site: usize, value: i128, (low, high): (i128, i128)) -> Option<usize> {
        (self.record > Record::Nothing).then(|| {
            self.events.push(Event::Chose { site, value, is_least: value == low, is_most: value == high });
            self.events.len() - 1
        })
    }

    fn end_item(&mut self, governor: Option<usize>, index: usize, start: usize) {
        if let Some(governor) = governor.filter(|_| self.record == Record::Everything) {
            self.events.push(Event::Item { governor, index, start });
        }
    }

    /// Quotes the constraint, with the values of its names.
    fn broken(&self, offset: usize, what: &str, source: &Source) -> Broken {
        let value = |&name: &usize| format!("{} is {}", self.description.names[name], self.state.names[name]);
        let values = source.names.iter().map(value).collect::<Vec<_>>().join(", ");
        let values = if values.is_empty() { values } else { format!(", where {values}") };
        (offset, format!("{what}; the description has `{}`{values}", text::one_line(&source.text, 120)))
    }

    fn expected(&self, what: &str, source: Option<&Source>) -> Broken {
        let what = format!("expected {what}, and found {}", found(self.rest()));
        let enclosing = || {
            self.state.tasks.iter().rev().find_map(|task| match task {
                Task::EndText { source, .. } => Some(*source),
                Task::Continue(node, _) => Some(&count_of(node)?.bounds.source),
                _ => None,
            })
        };
        match source.or_else(enclosing) {
            Some(source) => self.broken(self.state.at, &what, source),
            None => (self.state.at, what),
        }
    }

    fn node(&mut self, node: &'a Node) -> Result<(), Broken> {
        match node {
            Node::Literal(text) => self.literal(text)?,
            Node::LineEnd => self.line_end(None)?,
            Node::Number(number) => self.take(node, tokens::number_length(self.rest(), number.decimals))?,
            Node::Text { name, nodes, source } => {
                self.state.tasks.push(Task::EndText { name: *name, start: self.state.at, source });
                self.state.tasks.push(Task::Nodes(nodes));
            }
            Node::Characters(own) => {
                let (class, (_, most)) = (self.description.class(own.site), self.range(&own.count)?);
                let fitting =
                    self.rest().iter().take(most).take_while(|byte| class.binary_search(byte).is_ok());
                let length = fitting.count();
                self.steps += length;
                self.take(node, length)?;
            }
            Node::Either { site, branches } => {
                self.state.tasks.push(Task::Branch { site: *site, branches, branch: 0 })
            }
            Node::Require(condition, _) if condition.holds(&self.state.names) => {}
            Node::Require(_, source) => return Err(self.broken(self.state.at, "a condition fails", source)),
            Node::Repeat(_) | Node::Grid(_) | Node::Graph(_) => self.enter(node)?,
        }
        Ok(())
    }

    fn literal(&mut self, text: &[u8]) -> Result<(), Broken> {
        let (rest, trimmed) = (self.rest(), text.trim_ascii_end());
        // Editors drop the space before an empty list.
        let ends_line =
            || rest.starts_with(trimmed) && tokens::line_end_length(&rest[trimmed.len()..]).is_some();
        self.state.at += match text {
            _ if rest.starts_with(text) => text.len(),
            _ if ends_line() => trimmed.len(),
            b" " => return Err(self.expected("a space", None)),
            _ => return Err(self.expected(&format!("`{}`", text::one_line(text, 40)), None)),
        };
        Ok(())
    }

    fn line_end(&mut self, source: Option<&Source>) -> Result<(), Broken> {
        let Some(length) = tokens::line_end_length(self.rest()).filter(|_| self.state.at <= self.input.len())
        else {
            self.state.at += self.rest().iter().take_while(|&&byte| byte == b' ').count();
            return Err(self.expected("the end of the line", source));
        };
        self.state.at += length;
        Ok(())
    }

    fn range(&self, count: &Count) -> Result<(usize, usize), Broken> {
        let capped = |end: i128| usize::try_from(end).unwrap_or(usize::MAX);
        let range = count.range(&self.state.names).map(|(low, high)| (capped(low), capped(high)));
        range.ok_or_else(|| self.broken(self.state.at, "no count fits here", &count.bounds.source))
    }

    /// The event that decides a count, which is new if the count is a range.
    fn governor(&mut self, count: &Count, value: usize, (low, high): (usize, usize)) -> Option<usize> {
        match count.site {
            Some(site) => self.chose(site, value as i128, (low as i128, high as i128)),
            None => self.state.givers[count.bounds.low.first_name()?],
        }
    }

    fn take(&mut self, node: &'a Node, length: usize) -> Result<(), Broken> {
        match node {
            Node::Number(number) => {
                if number.is_glued && length > 1 {
                    self.fork(Task::Take(node, length - 1));
                }
                self.number(number, length)
            }
            Node::Characters(own) => {
                let range = self.range(&own.count)?;
                if length < range.0 {
                    self.state.at += length;
                    let more = format!("{} of the class", text::count(range.0 - length, "more character"));
                    return Err(self.expected(&more, Some(&own.count.bounds.source)));
                }
                if length > range.0 {
                    self.fork(Task::Take(node, length - 1));
                }
                let governor = self.governor(&own.count, length, range);
                self.characters(own, length, governor);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn number(&mut self, number: &Number, length: usize) -> Result<(), Broken> {
        let (Number { decimals, bounds, .. }, start) = (number, self.state.at);
        let Some(units) = tokens::number(&self.rest()[..length], *decimals) else {
            let kind = match decimals {
                0 if length > 1 => "a whole number with no leading zero".to_owned(),
                0 => "a whole number".to_owned(),
                _ => format!("a number written with exactly {}", text::count(*decimals as usize, "decimal")),
            };
            return Err(self.expected(&kind, Some(&bounds.source)));
        };
        let value = Decimal { units, decimals: *decimals };
        self.state.at += length;
        let range =
            bounds.range(&self.state.names, *decimals).filter(|(low, high)| (*low..=*high).contains(&units));
        let range =
            range.ok_or_else(|| self.broken(start, &format!("{value} is out of range"), &bounds.source))?;
        let event = self.chose(number.site, units, range);
        if let Some(name) = number.name {
            (self.state.names[name], self.state.givers[name]) = (value, event);
        }
        Ok(())
    }

    /// Moves past characters that have been checked.
    fn characters(&mut self, characters: &Characters, length: usize, governor: Option<usize>) {
        if self.record == Record::Everything {
            let (site, class) = (characters.site, self.description.class(characters.site));
            for (index, byte) in self.rest()[..length].iter().enumerate() {
                let position = class
                    .binary_search(byte)
                    .map_or(self.description.sites[site].plainest(), |at| at as i128);
                self.chose(site, position, (0, class.len() as i128 - 1));
                self.end_item(governor, index, self.events.len() - 1);
            }
            self.steps += length;
        }
        self.state.at += length;
    }

    fn enter(&mut self, node: &'a Node) -> Result<(), Broken> {
        let Some(count) = count_of(node) else { return Ok(()) };
        let mut range = self.range(count)?;
        if let Node::Graph(graph) = node {
            let (least, most) = graph.possible_edges(self.range(&graph.nodes)?.0.min(u32::MAX as usize));
            let own = if graph.edges.is_some() { range } else { (0, usize::MAX) };
            range = (own.0.max(least as usize), own.1.min(most as usize));
            if range.0 > range.1 {
                return Err(self.broken(self.state.at, "no graph has so many edges", &count.bounds.source));
            }
        }
        let governor = self.governor(count, 0, range);
        let mut series =
            Series { range, done: 0, start: self.state.at, governor, item_start: 0, columns: (0, None) };
        if let Node::Grid(grid) = node {
            let widths = self.range(&grid.cells.count)?;
            let width = self.cells_ahead(grid, widths.1).max(widths.0);
            series.columns = (width, self.governor(&grid.cells.count, width, widths));
        }
        self.state.tasks.push(Task::Continue(node, series));
        Ok(())
    }

    fn next_item(&mut self, node: &'a Node, series: Series) -> Result<(), Broken> {
        if series.done > 0 {
            self.end_item(series.governor, series.done - 1, series.item_start);
        }
        if series.done == series.range.1 || (series.done >= series.range.0 && self.rest().is_empty()) {
            return self.leave(node, series);
        }
        if series.done >= series.range.0 {
            self.fork(Task::Leave(node, series));
        }
        let next = Series { done: series.done + 1, item_start: self.events.len(), ..series };
        self.state.tasks.push(Task::Continue(node, next));
        match node {
            Node::Repeat(Repeat { body, list, .. }) => {
                if list.is_some() && series.done > 0 {
                    if !self.rest().starts_with(b" ") {
                        return Err(self.expected(&format!("a space and item {}", next.done), None));
                    }
                    self.state.at += 1;
                }
                self.state.tasks.push(Task::Nodes(&body.nodes));
                Ok(())
            }
            Node::Grid(grid) => self.grid_row(grid, series.columns),
            Node::Graph(graph) => self.edge(graph),
            _ => Ok(()),
        }
    }

    /// How many of the next bytes can be a grid's cells.
    fn cells_ahead(&self, grid: &Grid, most: usize) -> usize {
        let class = self.description.class(grid.cells.site);
        let fits = |byte: &&u8| class.binary_search(byte).is_ok() || grid.once.contains(byte);
        self.rest().iter().take(most).take_while(fits).count()
    }

    fn grid_row(&mut self, grid: &Grid, (width, governor): (usize, Option<usize>)) -> Result<(), Broken> {
        let length = self.cells_ahead(grid, width);
        if length < width {
            self.state.at += length;
            return Err(self.expected(&format!("cell {} of {width}", length + 1), None));
        }
        self.characters(&grid.cells, width, governor);
        self.line_end(None)
    }

    fn edge(&mut self, graph: &Graph) -> Result<(), Broken> {
        let nodes = self.range(&graph.nodes)?.0 as i128;
        for is_last in [false, true] {
            let length = tokens::number_length(self.rest(), 0);
            let node = tokens::number(&self.rest()[..length], 0).filter(|node| (1..=nodes).contains(node));
            let node = node.ok_or_else(|| self.expected(&format!("a node from 1 to {nodes}"), None))?;
            self.chose(graph.site, node - 1, (0, nodes - 1));
            self.state.at += length;
            if is_last { self.line_end(None)? } else { self.literal(b" ")? }
        }
        Ok(())
    }

    /// Checks what holds of a series as a whole.
    fn leave(&mut self, node: &'a Node, series: Series) -> Result<(), Broken> {
        let Some(count) = count_of(node) else { return Ok(()) };
        if let (Some(site), Some(event)) = (count.site, series.governor) {
            let (is_least, is_most) = (series.done == series.range.0, series.done == series.range.1);
            self.events[event] = Event::Chose { site, value: series.done as i128, is_least, is_most };
        }
        let whole = self.input.get(series.start..self.state.at.min(self.input.len())).unwrap_or_default();
        let broken = match node {
            Node::Repeat(Repeat { list: Some(list), body, .. }) => {
                if let Some(name) = list.name {
                    self.state.names[name] = Decimal::whole(series.done as i128);
                }
                self.steps += if list.is_sorted || list.is_distinct { whole.len() } else { 0 };
                tokens::disorder(whole, *list, matches!(body.nodes[..], [Node::Number(_)]))
            }
            Node::Grid(grid) => self.place_once(grid, whole),
            Node::Graph(graph) => {
                self.steps += whole.len();
                tokens::graph_fault(whole, self.range(&graph.nodes)?.0, graph.is_connected)
            }
            _ => None,
        };
        broken.map_or(Ok(()), |(at, what)| Err(self.broken(series.start + at, &what, &count.bounds.source)))
    }

    fn place_once(&mut self, grid: &Grid, cells: &[u8]) -> Option<Broken> {
        for &character in &grid.once {
            let mut places = memchr::memchr_iter(character, cells);
            let at = match (places.next(), places.next()) {
                (Some(at), None) => at,
                (None, _) => return Some((0, format!("the grid has no `{}`", char::from(character)))),
                (_, Some(again)) => {
                    return Some((again, format!("this is a second `{}`", char::from(character))));
                }
            };
            let mut rows = cells[..at].rsplit(|&byte| byte == b'\n');
            let column = rows.next().unwrap_or_default().len();
            for position in [rows.count(), column] {
                self.chose(grid.once_site, position as i128, (0, 0));
            }
        }
        None
    }
}

/// What decides how many items a series has.
fn count_of(node: &Node) -> Option<&Count> {
    match node {
        Node::Repeat(repeat) => Some(&repeat.count),
        Node::Grid(grid) => Some(&grid.rows),
        Node::Graph(graph) => Some(graph.edges.as_ref().unwrap_or(&graph.nodes)),
        _ => None,
    }
}
