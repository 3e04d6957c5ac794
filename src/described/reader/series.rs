//! Reads the series of an input item by item: lists, repeats, the rows of grids and the edges of
//! graphs.
//!
//! The input is read against the teacher's *description* of it, such as `{list 1..5 int 0..9}`. A
//! *site* is a place where the description leaves a choice open, such as the `1..5`. The reader
//! records an *event* for each choice that the input made, so that the input can be shrunk later.
//! A *quote* is the piece of the description that an error message shows.
//!
//! A series first takes as many items as it can. Wherever it could also stop, the reader saves a
//! *fork*, which is another way of reading that it tries if the rest of the input does not fit.

use super::state::{Lengths, ReadResult, Reader, Series, Step};
use super::tokens::{self, Violation};
use crate::described::decimal::{Decimal, NO_DECIMALS};
use crate::described::events::Event;
use crate::described::interval::Interval;
use crate::described::tree::{Graph, Grid, Node, Repeat};

/// A graph is treated as having at most this many nodes, so that its count of edges cannot
/// overflow.
const MAX_NODES: usize = u32::MAX as usize;

impl<'a> Reader<'a> {
    /// Starts to read the series that `node`, a part of the description, describes.
    pub(super) fn start_series(&mut self, node: &'a Node) -> ReadResult {
        let Some(count) = node.item_count() else {
            // Only a series has a count, so any other node leaves nothing to do.
            return Ok(());
        };
        let mut allowed_lengths = self.allowed_lengths(count)?;
        if let Node::Graph(graph) = node {
            allowed_lengths = self.allowed_edge_counts(graph, allowed_lengths)?;
            if allowed_lengths.min > allowed_lengths.max {
                return Err(self.violation_here("no graph has so many edges", count.quote()));
            }
        }

        // The length is not known yet, so `end_series` corrects this event later.
        let length_so_far = 0;
        let count_event = self.record_length(count, length_so_far, allowed_lengths);
        let mut series = Series {
            node,
            count,
            allowed_lengths,
            items_read: 0,
            start_offset: self.state.offset,
            count_event,
            // These fields get their real values later, if the series has items or is a grid.
            first_event_of_item: 0,
            width: 0,
            width_event: None,
        };

        // The first row of a grid decides how wide all its rows must be.
        if let Node::Grid(grid) = node {
            let allowed_widths = self.allowed_lengths(&grid.cells.count)?;
            let first_row_width = self.count_cells_ahead(grid, allowed_widths.max);
            // If the first row is too short, `read_grid_row` will report the missing cells.
            series.width = first_row_width.max(allowed_widths.min);
            series.width_event =
                self.record_length(&grid.cells.count, series.width, allowed_widths);
        }
        self.push_step(Step::ContinueSeries(series));
        Ok(())
    }

    /// The counts of edges that both the description and the number of nodes allow. The description
    /// gives no count of edges for a tree, so `described_counts` is then ignored.
    fn allowed_edge_counts(&self, graph: &Graph, described_counts: Lengths) -> ReadResult<Lengths> {
        let possible_counts = graph.possible_edge_counts(self.node_count(graph)?.min(MAX_NODES));
        let mut allowed = Lengths {
            min: possible_counts.low as usize,
            max: possible_counts.high as usize,
        };
        if !graph.is_tree() {
            allowed.min = allowed.min.max(described_counts.min);
            allowed.max = allowed.max.min(described_counts.max);
        }
        Ok(allowed)
    }

    fn node_count(&self, graph: &Graph) -> ReadResult<usize> {
        // A count of nodes is never a range, so its least value is its only value.
        Ok(self.allowed_lengths(&graph.node_count)?.min)
    }

    /// Reads the next item of a series, or ends the series if no more can follow.
    pub(super) fn continue_series(&mut self, series: Series<'a>) -> ReadResult {
        if series.items_read > 0 {
            let item_index = series.items_read - 1;
            self.record_item_end(series.count_event, item_index, series.first_event_of_item);
        }

        let must_end = series.items_read == series.allowed_lengths.max;
        let may_end = series.items_read >= series.allowed_lengths.min;
        if must_end || (may_end && self.has_run_out()) {
            return self.end_series(series);
        }
        if may_end {
            self.save_fork(Step::EndSeries(series));
        }

        // The reader keeps its pending steps on a stack. So the step that continues the series is
        // pushed first, and runs after the steps that read this item.
        self.push_step(Step::ContinueSeries(Series {
            items_read: series.items_read + 1,
            first_event_of_item: self.events.len(),
            ..series
        }));
        match series.node {
            Node::Repeat(repeat) => self.start_repeat_item(repeat, series.items_read),
            Node::Grid(grid) => self.read_grid_row(grid, series),
            Node::Graph(graph) => self.read_edge(graph),
            _ => Ok(()),
        }
    }

    fn start_repeat_item(&mut self, repeat: &'a Repeat, item_index: usize) -> ReadResult {
        const END_OF_ARGUMENT: &[Node] = &[Node::ArgumentEnd];

        if repeat.list.is_some_and(|list| list.holds_arguments) {
            // The steps are a stack, so this one is taken after the item has been read.
            self.push_step(Step::ReadNodes(END_OF_ARGUMENT));
        } else if repeat.list.is_some() && item_index > 0 {
            if !self.remaining().starts_with(b" ") {
                return Err(self.error_expecting(&format!("a space and item {}", item_index + 1)));
            }
            self.state.offset += 1;
        }
        self.push_step(Step::ReadNodes(&repeat.body.nodes));
        Ok(())
    }

    /// Counts how many of the next bytes can be cells of the grid, up to `limit`.
    fn count_cells_ahead(&self, grid: &Grid, limit: usize) -> usize {
        // A cell is one of the allowed characters, which are sorted, or a marker such as a start
        // `S`.
        let class = self.description.character_class(grid.cells.site);
        self.remaining()
            .iter()
            .take(limit)
            .take_while(|byte| class.binary_search(byte).is_ok() || grid.markers.contains(byte))
            .count()
    }

    fn read_grid_row(&mut self, grid: &Grid, series: Series) -> ReadResult {
        let width = series.width;
        let cell_count = self.count_cells_ahead(grid, width);
        if cell_count < width {
            // The offset is moved so that the error points at the first missing cell.
            self.state.offset += cell_count;
            return Err(self.error_expecting(&format!("cell {} of {width}", cell_count + 1)));
        }
        self.accept_characters(&grid.cells, width, series.width_event);
        self.read_line_end()
    }

    fn read_edge(&mut self, graph: &Graph) -> ReadResult {
        let node_count = self.node_count(graph)?;
        self.read_graph_node(graph, node_count)?;
        self.read_literal(b" ")?;
        self.read_graph_node(graph, node_count)?;
        self.read_line_end()
    }

    fn read_graph_node(&mut self, graph: &Graph, node_count: usize) -> ReadResult {
        let length = tokens::number_length(self.remaining(), NO_DECIMALS);
        let node_number = match tokens::parse_number(&self.remaining()[..length], NO_DECIMALS) {
            Some(number) if (1..=node_count as i128).contains(&number) => number,
            _ => return Err(self.error_expecting(&format!("a node from 1 to {node_count}"))),
        };

        // An input numbers its nodes from 1, and the choices number them from 0.
        self.record_choice(
            graph.site,
            node_number - 1,
            Interval::of_indices(node_count),
        );
        self.state.offset += length;
        Ok(())
    }

    /// Records how long a series turned out to be, and checks what must hold of it as a whole.
    pub(super) fn end_series(&mut self, series: Series<'a>) -> ReadResult {
        // If the length was a choice, `start_series` recorded it as 0. Now it is known.
        if let Some(site) = series.count.site
            && let Some(count_event) = series.count_event
        {
            self.events[count_event] = Event::Choice {
                site,
                value: series.items_read as i128,
                is_least: series.items_read == series.allowed_lengths.min,
                is_most: series.items_read == series.allowed_lengths.max,
            };
        }

        // If the input lacks its final line end, the reader pretends to have read that byte. The
        // offset is then one too large for slicing.
        let end_offset = self.state.offset.min(self.input.len());
        let bytes = self
            .input
            .get(series.start_offset..end_offset)
            .unwrap_or_default();
        let check_result = match series.node {
            Node::Repeat(repeat) => self.end_repeat(repeat, series.items_read, bytes),
            Node::Grid(grid) => self.find_markers(grid, bytes),
            Node::Graph(graph) => {
                // `work_done` counts scanned bytes, so that the reader can give up on a long
                // search.
                self.work_done += bytes.len();
                tokens::check_edges(bytes, self.node_count(graph)?, graph.is_connected)
            }
            _ => Ok(()),
        };

        // The checks count their offsets from the start of the series.
        check_result.map_err(|violation| {
            let offset = series.start_offset + violation.offset;
            self.violation_at(offset, &violation.message, series.count.quote())
        })
    }

    /// If the repeat is a list, notes its length and checks that it is sorted or distinct as asked.
    fn end_repeat(&mut self, repeat: &Repeat, length: usize, bytes: &[u8]) -> ReadResult {
        let Some(list) = repeat.list else {
            return Ok(());
        };
        // If the list has a name, later fields can use its length as `len(name)`.
        if let Some(name_index) = list.name {
            self.state.name_values[name_index] = Decimal::whole(length as i128);
        }
        if !list.is_sorted && !list.is_distinct {
            return Ok(());
        }

        self.work_done += bytes.len();
        let holds_numbers = matches!(repeat.body.nodes[..], [Node::Number(_)]);
        tokens::check_list(bytes, list, holds_numbers)
    }

    /// Checks that each of a grid's markers, such as a start `S`, occurs exactly once, and records
    /// its row and column.
    fn find_markers(&mut self, grid: &Grid, cells: &[u8]) -> ReadResult {
        for &marker in &grid.markers {
            let marker_character = char::from(marker);
            let mut occurrences = memchr::memchr_iter(marker, cells);
            let Some(offset) = occurrences.next() else {
                let start_of_grid = 0;
                return Err(Violation::new(
                    start_of_grid,
                    format!("the grid has no `{marker_character}`"),
                ));
            };
            if let Some(second_offset) = occurrences.next() {
                return Err(Violation::new(
                    second_offset,
                    format!("this is a second `{marker_character}`"),
                ));
            }

            let before_marker = &cells[..offset];
            let row = memchr::memchr_iter(b'\n', before_marker).count();
            let column = before_marker
                .iter()
                .rev()
                .take_while(|&&byte| byte != b'\n')
                .count();
            // `record_choice` takes a range, to note whether the value is the least or the greatest
            // possible. That note is never read for a marker's position, so any range will do.
            let unused_range = Interval::new(0, 0);
            self.record_choice(grid.marker_site, row as i128, unused_range);
            self.record_choice(grid.marker_site, column as i128, unused_range);
        }
        Ok(())
    }
}
