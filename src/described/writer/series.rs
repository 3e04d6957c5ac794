//! Writes the parts of an input that are series of items: texts, lists, repeats, grids and graphs.
//!
//! The input follows a teacher's description of its form. A site is a place where the description
//! leaves a choice open, such as the `1..9` of `{int 1..9}`. The chooser picks the value at each
//! site. A site that is blamed for a failed attempt is likelier to get a different value next time.
//!
//! A `Quote` is a piece of the description as the teacher wrote it. Each error carries the quote of
//! the field that could not be written, so that the message can show that field.

use std::collections::HashSet;

use super::state::{MAX_ATTEMPTS, WriteError, WriteResult, Writer};
use crate::described::chooser::{Chooser, SeriesPosition};
use crate::described::decimal::Decimal;
use crate::described::edges::repair_edges;
use crate::described::extremes::count_texts;
use crate::described::tree::{Block, Characters, Graph, Grid, List, Node, Number, Quote, Repeat};

impl<'a, C: Chooser> Writer<'a, '_, C> {
    /// Calls `write_item` once for each item of a series. Meanwhile `self.position` tells the
    /// chooser which item is being written, so that it can make the items ascending, for example.
    fn write_series(
        &mut self,
        length: usize,
        quote: &'a Quote,
        mut write_item: impl FnMut(&mut Self) -> WriteResult<'a>,
    ) -> WriteResult<'a> {
        let outer_position = self.position;
        // `steps` counts the work so far, so that a runaway input can be stopped. It only grows, so
        // it can also serve as a unique id.
        let series_id = self.steps;
        // All the items are counted as work now, since a chooser may draw all their values when it
        // is asked for the first.
        self.steps += length;

        for index in 0..length {
            // A single item cannot be put in any order, so it keeps its position in the enclosing
            // series. Take a list of one-letter words, such as `a c f`. Each word is a series of
            // one letter, and the chooser must see the word's position to make the list ascending.
            self.position = if length == 1 {
                outer_position
            } else {
                Some(SeriesPosition {
                    series_id,
                    index,
                    length,
                })
            };
            write_item(self)?;
            self.ensure_within_limits(quote)?;
        }
        self.position = outer_position;
        Ok(())
    }

    pub(super) fn write_characters(
        &mut self,
        characters: &'a Characters,
        length: usize,
    ) -> WriteResult<'a> {
        let allowed_characters = self.description.character_class(characters.site);
        self.write_series(length, characters.count.quote(), |writer| {
            let index = writer.choose_index(characters.site, allowed_characters.len());
            writer.output.push(allowed_characters[index]);
            Ok(())
        })
    }

    pub(super) fn write_repeat(&mut self, repeat: &'a Repeat) -> WriteResult<'a> {
        let length = self.choose_count(&repeat.count)?;
        match repeat.list {
            Some(list) => self.write_list(repeat, list, length),
            None => self.write_series(length, repeat.count.quote(), |writer| {
                writer.write_block(&repeat.body)
            }),
        }
    }

    fn write_list(&mut self, repeat: &'a Repeat, list: List, length: usize) -> WriteResult<'a> {
        // In later expressions, the list's name stands for its length.
        self.set_name(list.name, Decimal::whole(length as i128));
        if length == 0 {
            return Ok(());
        }

        match &repeat.body.nodes[..] {
            [Node::Number(number)] => self.write_numbers(number, list, length)?,
            _ => self.write_words(repeat, list, length)?,
        }
        if !list.holds_arguments {
            // This removes the space after the last item.
            self.output.pop();
        }
        self.ensure_within_limits(repeat.count.quote())
    }

    /// Writes a list of numbers, with a separator after each.
    fn write_numbers(&mut self, number: &'a Number, list: List, length: usize) -> WriteResult<'a> {
        let quote = &number.bounds.quote;
        let allowed = self.allowed_values(number)?;
        let allowed_count = allowed.high - allowed.low + 1;
        if list.is_distinct && allowed_count < length as i128 {
            return Err(WriteError::unmet(quote));
        }
        // Each number takes at least a digit and a space.
        self.ensure_room_for(2 * length as i128, quote)?;

        let mut values = Vec::with_capacity(length);
        self.write_series(length, quote, |writer| {
            values.push(writer.choose(number.site, allowed));
            Ok(())
        })?;
        if list.is_distinct {
            make_distinct(&mut values, allowed.high);
        }
        if list.is_sorted {
            values.sort_unstable();
        }

        // A value counts units of its last decimal. With two decimals, 150 is written as `1.50`.
        let decimals = number.decimals;
        for units in values {
            Decimal { units, decimals }.write(&mut self.output);
            self.output.push(list.separator());
            self.ensure_within_limits(quote)?;
        }
        Ok(())
    }

    /// Writes a list of texts, with a separator after each.
    fn write_words(&mut self, repeat: &'a Repeat, list: List, length: usize) -> WriteResult<'a> {
        if list.is_distinct
            && self.description.rejects_crowded_lists
            && let Some(different_texts) = count_texts(self.description, &repeat.body.nodes)
            && different_texts < length as i128
        {
            return Err(WriteError::unmet(repeat.count.quote()));
        }

        let list_start = self.output.len();
        let mut earlier_words = HashSet::new();
        self.write_series(length, repeat.count.quote(), |writer| {
            if list.is_distinct {
                writer.write_new_word(repeat, &mut earlier_words)?;
            } else {
                writer.write_nodes(&repeat.body.nodes)?;
            }
            writer.output.push(list.separator());
            Ok(())
        })?;

        if list.is_sorted {
            let unsorted_list = self.output.split_off(list_start);
            let mut words: Vec<&[u8]> = unsorted_list
                .split_inclusive(|&byte| byte == list.separator())
                .collect();
            words.sort_unstable_by_key(|word| word.strip_suffix(&[list.separator()]));
            self.output.extend(words.concat());
        }
        Ok(())
    }

    /// Writes one item of a list, and tries again until it differs from all the earlier items.
    fn write_new_word(
        &mut self,
        repeat: &'a Repeat,
        earlier_words: &mut HashSet<Vec<u8>>,
    ) -> WriteResult<'a> {
        let word_start = self.output.len();
        for attempt in 0..MAX_ATTEMPTS {
            self.output.truncate(word_start);
            if attempt == 0 {
                self.write_nodes(&repeat.body.nodes)?;
            } else {
                self.write_with_all_sites_blamed(&repeat.body)?;
            }

            let is_new = earlier_words.insert(self.output[word_start..].to_vec());
            if is_new {
                return Ok(());
            }
        }
        Err(WriteError::unmet(repeat.count.quote()))
    }

    /// Writes a block again, with each of its sites blamed while it does so.
    fn write_with_all_sites_blamed(&mut self, block: &'a Block) -> WriteResult<'a> {
        for site in block.sites.clone() {
            self.blame_counts[site] += 1;
        }
        let result = self.write_nodes(&block.nodes);
        for site in block.sites.clone() {
            self.blame_counts[site] -= 1;
        }
        result
    }

    pub(super) fn write_grid(&mut self, grid: &'a Grid) -> WriteResult<'a> {
        let rows = self.choose_count(&grid.rows)?;
        let columns = self.choose_count(&grid.cells.count)?;
        let cell_count = rows * columns;
        let quote = grid.cells.count.quote();
        // A marker is a character that must occur exactly once, so each needs a cell.
        if cell_count < grid.markers.len() {
            return Err(WriteError::unmet(quote)
                .also_blaming(grid.cells.count.site)
                .also_blaming(grid.rows.site));
        }
        self.ensure_room_for(cell_count as i128, quote)?;

        let grid_start = self.output.len();
        self.write_series(rows, quote, |writer| {
            writer.write_characters(&grid.cells, columns)?;
            writer.output.push(b'\n');
            Ok(())
        })?;

        let mut taken_cells = Vec::new();
        for &marker in &grid.markers {
            let row = self.choose_index(grid.marker_site, rows);
            let column = self.choose_index(grid.marker_site, columns);
            let mut cell = row * columns + column;
            // If another marker is already there, the next free cell is used.
            while taken_cells.contains(&cell) {
                cell = (cell + 1) % cell_count;
            }
            taken_cells.push(cell);

            let line_ends_before_cell = cell / columns;
            self.output[grid_start + cell + line_ends_before_cell] = marker;
        }
        Ok(())
    }

    pub(super) fn write_graph(&mut self, graph: &'a Graph) -> WriteResult<'a> {
        let node_count = self.choose_count(&graph.node_count)?;
        let possible_edge_counts = graph.possible_edge_counts(node_count);
        let edge_count = match &graph.edge_count {
            Some(count) => self.choose_count_within(count, possible_edge_counts)?,
            // A tree has only one possible count of edges.
            None => possible_edge_counts.high as usize,
        };

        // The graph's size is estimated before it is made. Each edge is written as two numbers. A
        // graph with many nodes and few edges is short, but takes much memory to make. So the
        // estimate has at least one number for each node.
        let number_count = (2 * edge_count).max(node_count);
        let bytes_per_number = node_count.to_string().len() + " ".len();
        self.ensure_room_for(
            (number_count * bytes_per_number) as i128,
            graph.node_count.quote(),
        )?;
        self.steps += node_count + edge_count;

        let proposed_edges = self
            .chooser
            .choose_edges(graph.site, node_count, edge_count);
        // The chooser's edges may break the graph's rules, for example by leaving it unconnected.
        let valid_edges = repair_edges(proposed_edges, node_count, edge_count, graph.is_connected);
        for (from, to) in valid_edges {
            // An input numbers its nodes from 1.
            Decimal::whole(from as i128 + 1).write(&mut self.output);
            self.output.push(b' ');
            Decimal::whole(to as i128 + 1).write(&mut self.output);
            self.output.push(b'\n');
        }
        Ok(())
    }
}

/// Moves equal values apart, as little as it takes, keeping their order and never passing
/// `highest`. With a `highest` of 9, `3 3 9 9` becomes `3 4 8 9`.
fn make_distinct(values: &mut [i128], highest: i128) {
    let mut indices_by_value: Vec<usize> = (0..values.len()).collect();
    // Of two equal values, the later is normally raised: `3 3` becomes `3 4`. A descending list
    // must stay descending, so `7 3 3` must become `7 4 3`. Reversing the indices achieves that,
    // because the sort below keeps equal values in the order in which it finds them.
    if values.is_sorted_by(|earlier, later| earlier >= later) {
        indices_by_value.reverse();
    }
    indices_by_value.sort_by_key(|&index| values[index]);

    // Going up, each value is pushed above the one before it.
    for neighbours in indices_by_value.windows(2) {
        let lower_index = neighbours[0];
        let upper_index = neighbours[1];
        values[upper_index] = values[upper_index].max(values[lower_index] + 1);
    }

    // Going down, the values that were pushed too high are brought back.
    let mut ceiling = highest;
    for &index in indices_by_value.iter().rev() {
        values[index] = values[index].min(ceiling);
        ceiling -= 1;
    }
}
