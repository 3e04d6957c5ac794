//! Reads repeats, grids and graphs, item by item.

use super::state::{Reader, Series, Task};
use crate::described::decimal::Decimal;
use crate::described::events::Event;
use crate::described::tokens::{self, Broken};
use crate::described::tree::{Graph, Grid, Node, Repeat};

impl<'a> Reader<'a> {
    pub(super) fn enter(&mut self, node: &'a Node) -> Result<(), Broken> {
        let Some(count) = node.count() else {
            return Ok(());
        };
        let mut range = self.range(count)?;
        if let Node::Graph(graph) = node {
            let (least, most) =
                graph.possible_edges(self.range(&graph.nodes)?.0.min(u32::MAX as usize));
            let own = if graph.edges.is_some() {
                range
            } else {
                (0, usize::MAX)
            };
            range = (own.0.max(least as usize), own.1.min(most as usize));
            if range.0 > range.1 {
                return Err(self.broken(
                    self.state.at,
                    "no graph has so many edges",
                    &count.bounds.source,
                ));
            }
        }
        let governor = self.governor(count, 0, range);
        let mut series = Series {
            range,
            done: 0,
            start: self.state.at,
            governor,
            item_start: 0,
            columns: (0, None),
        };
        if let Node::Grid(grid) = node {
            let widths = self.range(&grid.cells.count)?;
            let width = self.cells_ahead(grid, widths.1).max(widths.0);
            series.columns = (width, self.governor(&grid.cells.count, width, widths));
        }
        self.state.tasks.push(Task::Continue(node, series));
        Ok(())
    }

    pub(super) fn next_item(&mut self, node: &'a Node, series: Series) -> Result<(), Broken> {
        if series.done > 0 {
            self.end_item(series.governor, series.done - 1, series.item_start);
        }
        if series.done == series.range.1
            || (series.done >= series.range.0 && self.rest().is_empty())
        {
            return self.leave(node, series);
        }
        if series.done >= series.range.0 {
            self.fork(Task::Leave(node, series));
        }
        let next = Series {
            done: series.done + 1,
            item_start: self.events.len(),
            ..series
        };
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

    fn grid_row(
        &mut self,
        grid: &Grid,
        (width, governor): (usize, Option<usize>),
    ) -> Result<(), Broken> {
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
            let node =
                tokens::number(&self.rest()[..length], 0).filter(|node| (1..=nodes).contains(node));
            let node =
                node.ok_or_else(|| self.expected(&format!("a node from 1 to {nodes}"), None))?;
            self.chose(graph.site, node - 1, (0, nodes - 1));
            self.state.at += length;
            if is_last {
                self.line_end(None)?
            } else {
                self.literal(b" ")?
            }
        }
        Ok(())
    }

    /// Checks what holds of a series as a whole.
    pub(super) fn leave(&mut self, node: &'a Node, series: Series) -> Result<(), Broken> {
        let Some(count) = node.count() else {
            return Ok(());
        };
        if let (Some(site), Some(event)) = (count.site, series.governor) {
            let (is_least, is_most) =
                (series.done == series.range.0, series.done == series.range.1);
            self.events[event] = Event::Chose {
                site,
                value: series.done as i128,
                is_least,
                is_most,
            };
        }
        let whole = self
            .input
            .get(series.start..self.state.at.min(self.input.len()))
            .unwrap_or_default();
        let broken = match node {
            Node::Repeat(Repeat {
                list: Some(list),
                body,
                ..
            }) => {
                if let Some(name) = list.name {
                    self.state.names[name] = Decimal::whole(series.done as i128);
                }
                self.steps += if list.is_sorted || list.is_distinct {
                    whole.len()
                } else {
                    0
                };
                tokens::disorder(whole, *list, matches!(body.nodes[..], [Node::Number(_)]))
            }
            Node::Grid(grid) => self.place_once(grid, whole),
            Node::Graph(graph) => {
                self.steps += whole.len();
                tokens::graph_fault(whole, self.range(&graph.nodes)?.0, graph.is_connected)
            }
            _ => None,
        };
        broken.map_or(Ok(()), |(at, what)| {
            Err(self.broken(series.start + at, &what, &count.bounds.source))
        })
    }

    fn place_once(&mut self, grid: &Grid, cells: &[u8]) -> Option<Broken> {
        for &character in &grid.once {
            let mut places = memchr::memchr_iter(character, cells);
            let at = match (places.next(), places.next()) {
                (Some(at), None) => at,
                (None, _) => {
                    return Some((0, format!("the grid has no `{}`", char::from(character))));
                }
                (_, Some(again)) => {
                    return Some((
                        again,
                        format!("this is a second `{}`", char::from(character)),
                    ));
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
