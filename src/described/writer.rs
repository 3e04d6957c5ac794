//! Turns choices into an input. Whatever is chosen, what comes out is valid.

use std::collections::HashSet;

use super::decimal::Decimal;
use super::edges::{Edge, repaired};
use super::tree::{
    Block, Characters, Count, Description, Graph, Grid, List, Node, Number, Quote, Repeat,
};

pub const MOST_BYTES: usize = 64 << 20;
/// A block whose constraints are not met is drawn again so often, or until it has made so many choices.
const MOST_ATTEMPTS: usize = 1000;
const MOST_WASTED_STEPS: usize = 100_000;

pub trait Chooser {
    /// What it returns is moved into the range.
    fn number(&mut self, choice: &Choice) -> i128;

    /// They are repaired where they break a rule.
    fn edges(&mut self, site: usize, nodes: usize, count: usize) -> Vec<Edge>;

    /// Whether a second attempt could turn out otherwise.
    fn varies(&self) -> bool;

    /// Longer series are cut to this, by a chooser that only tries whether a plan applies.
    fn longest(&self) -> i128 {
        i128::MAX
    }
}

pub struct Choice {
    pub site: usize,
    pub low: i128,
    pub high: i128,
    pub place: Option<Place>,
    /// Whether an earlier attempt failed, perhaps because of this site.
    pub is_blamed: bool,
}

/// Where a choice stands in the innermost list, text or repeat.
#[derive(Clone, Copy)]
pub struct Place {
    /// Different for each such series.
    pub series: usize,
    pub index: usize,
    pub length: usize,
}

pub enum Stop<'a> {
    /// With the sites to blame.
    Unmet(&'a Quote, Vec<usize>),
    TooLarge(&'a Quote),
}

pub fn write<'a>(
    description: &'a Description,
    chooser: &mut impl Chooser,
) -> Result<Vec<u8>, Stop<'a>> {
    let (names, blame) = (
        vec![Decimal::default(); description.names.len()],
        vec![0; description.sites.len()],
    );
    let mut writer = Writer {
        description,
        chooser,
        output: Vec::new(),
        names,
        blame,
        place: None,
        steps: 0,
    };
    writer.block(&description.body)?;
    Ok(writer.output)
}

struct Writer<'a, 'c, C> {
    description: &'a Description,
    chooser: &'c mut C,
    output: Vec<u8>,
    names: Vec<Decimal>,
    /// For each site, how many of the open blocks blame it.
    blame: Vec<usize>,
    place: Option<Place>,
    steps: usize,
}

fn unmet(source: &Quote) -> Stop<'_> {
    Stop::Unmet(source, source.causes.clone())
}

/// Adds a site whose choice led to the failure.
fn blaming(site: Option<usize>, mut stop: Stop) -> Stop {
    if let Stop::Unmet(_, blamed) = &mut stop {
        blamed.extend(site);
    }
    stop
}

impl<'a, C: Chooser> Writer<'a, '_, C> {
    fn block(&mut self, block: &'a Block) -> Result<(), Stop<'a>> {
        let (start, first_step, place) = (self.output.len(), self.steps, self.place);
        let (mut result, mut blamed) = (self.nodes(&block.nodes), Vec::new());
        for _ in 0..MOST_ATTEMPTS {
            let Err(Stop::Unmet(_, sites)) = &result else {
                break;
            };
            let is_hopeful = self.chooser.varies() && self.steps - first_step < MOST_WASTED_STEPS;
            if !is_hopeful || !sites.iter().any(|site| block.sites.contains(site)) {
                break;
            }
            for &site in sites {
                if !blamed.contains(&site) {
                    blamed.push(site);
                    self.blame[site] += 1;
                }
            }
            self.output.truncate(start);
            self.place = place;
            result = self.nodes(&block.nodes);
        }
        blamed.into_iter().for_each(|site| self.blame[site] -= 1);
        result
    }

    fn nodes(&mut self, nodes: &'a [Node]) -> Result<(), Stop<'a>> {
        for node in nodes {
            match node {
                Node::Literal(text) => self.output.extend(text),
                Node::LineEnd => self.output.push(b'\n'),
                Node::Number(number) => {
                    let (low, high) = self.range_of(number)?;
                    let units = self.choose(number.site, low, high);
                    let value = Decimal {
                        units,
                        decimals: number.decimals,
                    };
                    value.write(&mut self.output);
                    self.name(number.name, value);
                }
                Node::Text { name, nodes, .. } => {
                    let start = self.output.len();
                    self.nodes(nodes)?;
                    self.name(*name, Decimal::whole((self.output.len() - start) as i128));
                }
                Node::Characters(characters) => {
                    let count = self.count(&characters.count)?;
                    self.characters(characters, count)?;
                }
                Node::Repeat(repeat) => self
                    .repeat(repeat)
                    .map_err(|stop| blaming(repeat.count.site, stop))?,
                Node::Either { site, branches } => {
                    let branch = self.choose(*site, 0, branches.len() as i128 - 1) as usize;
                    self.block(&branches[branch])
                        .map_err(|stop| blaming(Some(*site), stop))?;
                }
                Node::Grid(grid) => self.grid(grid)?,
                Node::Graph(graph) => self.graph(graph)?,
                Node::Require(condition, _) if condition.holds(&self.names) => {}
                Node::Require(_, source) => return Err(unmet(source)),
            }
        }
        Ok(())
    }

    fn choose(&mut self, site: usize, low: i128, high: i128) -> i128 {
        self.steps += 1;
        let choice = Choice {
            site,
            low,
            high,
            place: self.place,
            is_blamed: self.blame[site] > 0,
        };
        self.chooser.number(&choice).clamp(low, high)
    }

    fn name(&mut self, name: Option<usize>, value: Decimal) {
        if let Some(name) = name {
            self.names[name] = value;
        }
    }

    fn range_of(&self, number: &'a Number) -> Result<(i128, i128), Stop<'a>> {
        number
            .bounds
            .range(&self.names, number.decimals)
            .ok_or_else(|| unmet(&number.bounds.source))
    }

    fn count(&mut self, count: &'a Count) -> Result<usize, Stop<'a>> {
        self.count_within(count, (0, i128::MAX))
    }

    fn count_within(
        &mut self,
        count: &'a Count,
        (least, most): (i128, i128),
    ) -> Result<usize, Stop<'a>> {
        let source = &count.bounds.source;
        let range = count
            .range(&self.names)
            .map(|(low, high)| (low.min(self.chooser.longest()).max(least), high.min(most)));
        let (low, high) = range
            .filter(|(low, high)| low <= high)
            .ok_or_else(|| unmet(source))?;
        let chosen = count.site.map_or(low, |site| self.choose(site, low, high));
        let chosen = chosen.min(self.chooser.longest().max(least));
        self.ensure_room(chosen, source).map(|()| chosen as usize)
    }

    fn ensure_room(&self, bytes: i128, source: &'a Quote) -> Result<(), Stop<'a>> {
        // Steps count too, since a block may write nothing.
        let is_full =
            self.output.len() as i128 + bytes > MOST_BYTES as i128 || self.steps > 2 * MOST_BYTES;
        if is_full {
            Err(Stop::TooLarge(source))
        } else {
            Ok(())
        }
    }

    /// Does `item` so many times, as one series.
    fn series(
        &mut self,
        length: usize,
        source: &'a Quote,
        mut item: impl FnMut(&mut Self, usize) -> Result<(), Stop<'a>>,
    ) -> Result<(), Stop<'a>> {
        let (outer, series) = (self.place, self.steps);
        // A chooser may draw the whole series at its first item.
        self.steps += length;
        for index in 0..length {
            // A lone character is an item of the series around it.
            self.place = if length == 1 {
                outer
            } else {
                Some(Place {
                    series,
                    index,
                    length,
                })
            };
            item(self, index)?;
            self.ensure_room(0, source)?;
        }
        self.place = outer;
        Ok(())
    }

    fn characters(&mut self, characters: &'a Characters, count: usize) -> Result<(), Stop<'a>> {
        let class = self.description.class(characters.site);
        self.series(count, &characters.count.bounds.source, |own, _| {
            let position = own.choose(characters.site, 0, class.len() as i128 - 1);
            own.output.push(class[position as usize]);
            Ok(())
        })
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Result<(), Stop<'a>> {
        let (count, source) = (self.count(&repeat.count)?, &repeat.count.bounds.source);
        let Some(list) = repeat.list else {
            return self.series(count, source, |own, _| own.block(&repeat.body));
        };
        self.name(list.name, Decimal::whole(count as i128));
        let start = self.output.len();
        match &repeat.body.nodes[..] {
            _ if count == 0 => return Ok(()),
            [Node::Number(number)] => self.numbers(number, count, list)?,
            _ => self.words(repeat, count, list)?,
        }
        self.output.truncate(start.max(self.output.len() - 1));
        self.ensure_room(0, source)
    }

    /// Each is followed by a space.
    fn numbers(&mut self, number: &'a Number, count: usize, list: List) -> Result<(), Stop<'a>> {
        let ((low, high), source) = (self.range_of(number)?, &number.bounds.source);
        if list.is_distinct && high - low + 1 < count as i128 {
            return Err(unmet(source));
        }
        self.ensure_room(2 * count as i128, source)?;
        let mut values = Vec::with_capacity(count);
        self.series(count, source, |own, _| {
            values.push(own.choose(number.site, low, high));
            Ok(())
        })?;
        if list.is_distinct {
            spread(&mut values, high);
        }
        if list.is_sorted {
            values.sort_unstable();
        }
        values.into_iter().try_for_each(|units| {
            Decimal {
                units,
                decimals: number.decimals,
            }
            .write(&mut self.output);
            self.output.push(b' ');
            self.ensure_room(0, source)
        })
    }

    /// Each is followed by a space.
    fn words(&mut self, repeat: &'a Repeat, count: usize, list: List) -> Result<(), Stop<'a>> {
        let (start, source, mut seen) = (
            self.output.len(),
            &repeat.count.bounds.source,
            HashSet::new(),
        );
        self.series(count, source, |own, _| {
            let start = own.output.len();
            for attempt in 0..MOST_ATTEMPTS {
                let blame = usize::from(attempt > 0);
                own.output.truncate(start);
                repeat
                    .body
                    .sites
                    .clone()
                    .for_each(|site| own.blame[site] += blame);
                let written = own.nodes(&repeat.body.nodes);
                repeat
                    .body
                    .sites
                    .clone()
                    .for_each(|site| own.blame[site] -= blame);
                written?;
                if !list.is_distinct || seen.insert(own.output[start..].to_vec()) {
                    own.output.push(b' ');
                    return Ok(());
                }
            }
            Err(unmet(source))
        })?;
        if list.is_sorted {
            let written = self.output.split_off(start);
            let mut words: Vec<&[u8]> = written.split_inclusive(|&byte| byte == b' ').collect();
            words.sort_unstable_by_key(|word| &word[..word.len() - 1]);
            self.output.extend(words.concat());
        }
        Ok(())
    }

    fn grid(&mut self, grid: &'a Grid) -> Result<(), Stop<'a>> {
        let (rows, columns) = (self.count(&grid.rows)?, self.count(&grid.cells.count)?);
        let (start, source) = (self.output.len(), &grid.cells.count.bounds.source);
        if rows * columns < grid.once.len() {
            return Err(blaming(
                grid.rows.site,
                blaming(grid.cells.count.site, unmet(source)),
            ));
        }
        self.ensure_room((rows * columns) as i128, source)?;
        self.series(rows, source, |own, _| {
            own.characters(&grid.cells, columns)
                .map(|()| own.output.push(b'\n'))
        })?;
        let mut taken = Vec::new();
        for &character in &grid.once {
            let [row, column] =
                [rows, columns].map(|count| self.choose(grid.once_site, 0, count as i128 - 1));
            let mut cell = row as usize * columns + column as usize;
            while taken.contains(&cell) {
                cell = (cell + 1) % (rows * columns);
            }
            taken.push(cell);
            self.output[start + cell + cell / columns] = character;
        }
        Ok(())
    }

    fn graph(&mut self, graph: &'a Graph) -> Result<(), Stop<'a>> {
        let (nodes, source) = (self.count(&graph.nodes)?, &graph.nodes.bounds.source);
        let possible = graph.possible_edges(nodes);
        let count = graph
            .edges
            .as_ref()
            .map_or(Ok(possible.1 as usize), |own| {
                self.count_within(own, possible)
            })?;
        self.ensure_room(
            ((count * 2).max(nodes) * (nodes.to_string().len() + 1)) as i128,
            source,
        )?;
        self.steps += nodes + count;
        let wishes = self.chooser.edges(graph.site, nodes, count);
        for (from, to) in repaired(wishes, nodes, count, graph.is_connected) {
            for (node, after) in [(from, b' '), (to, b'\n')] {
                Decimal::whole(node as i128 + 1).write(&mut self.output);
                self.output.push(after);
            }
        }
        Ok(())
    }
}

/// Moves equal values apart, as little as it takes and keeping their order.
fn spread(values: &mut [i128], high: i128) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    if values.is_sorted_by(|a, b| a >= b) {
        order.reverse();
    }
    order.sort_by_key(|&at| values[at]);
    for pair in order.windows(2) {
        values[pair[1]] = values[pair[1]].max(values[pair[0]] + 1);
    }
    for (&at, highest) in order.iter().rev().zip(0..) {
        values[at] = values[at].min(high - highest);
    }
}
