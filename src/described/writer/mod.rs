//! Turns choices into an input that meets a teacher's description. Whatever is chosen, an input
//! that comes out is valid.
//!
//! This file walks through the description, and asks a `Chooser` at each site. A site is a place
//! where the description leaves a choice open, such as the `1..9` of `{int 1..9}`. When a
//! constraint fails, the sites that it depends on are blamed, and the innermost block that holds
//! one of them is written again. `state` has the writer's basic steps, and `series` writes lists,
//! repeats, grids and graphs.

mod series;
mod state;

use super::chooser::Chooser;
use super::decimal::Decimal;
use super::tree::{Block, Description, Either, Node, Number, Text};
use state::{MAX_ATTEMPTS, WriteResult, Writer};
pub use state::{MAX_INPUT_BYTES, WriteError};

/// A block is not tried again once its attempts have taken this many steps together. A step is
/// about one choice.
const MAX_WASTED_STEPS: usize = 100_000;

pub fn write_input<'a>(
    description: &'a Description,
    chooser: &mut impl Chooser,
) -> WriteResult<'a, Vec<u8>> {
    let mut writer = Writer::new(description, chooser);
    writer.write_block(&description.body)?;
    Ok(writer.output)
}

impl<'a, C: Chooser> Writer<'a, '_, C> {
    /// Writes a block, and tries again while a constraint fails because of a choice inside it.
    fn write_block(&mut self, block: &'a Block) -> WriteResult<'a> {
        let output_start = self.output.len();
        let first_step = self.steps;
        let start_position = self.position;
        let mut sites_blamed_here = Vec::new();

        let mut result = self.write_nodes(&block.nodes);
        for _ in 0..MAX_ATTEMPTS {
            let Err(WriteError::Unmet { blamed_sites, .. }) = &result else {
                break;
            };
            let has_steps_left = self.steps - first_step < MAX_WASTED_STEPS;
            let is_cause_inside = blamed_sites.iter().any(|site| block.sites.contains(site));
            let is_worth_retrying = self.chooser.is_random() && has_steps_left && is_cause_inside;
            if !is_worth_retrying {
                break;
            }

            // The chooser is told which sites are blamed, until this block is finished.
            for &site in blamed_sites {
                if !sites_blamed_here.contains(&site) {
                    sites_blamed_here.push(site);
                    self.blame_counts[site] += 1;
                }
            }
            self.output.truncate(output_start);
            self.position = start_position;
            result = self.write_nodes(&block.nodes);
        }

        for site in sites_blamed_here {
            self.blame_counts[site] -= 1;
        }
        result
    }

    fn write_nodes(&mut self, nodes: &'a [Node]) -> WriteResult<'a> {
        for node in nodes {
            match node {
                Node::Literal(literal) => self.output.extend(literal),
                Node::LineEnd => self.output.push(b'\n'),
                Node::Number(number) => self.write_number(number)?,
                Node::Text(text) => self.write_text(text)?,
                Node::Characters(characters) => {
                    let length = self.choose_count(&characters.count)?;
                    self.write_characters(characters, length)?;
                }
                Node::Repeat(repeat) => {
                    let result = self.write_repeat(repeat);
                    // If a constraint inside the repeat fails, another count might avoid that.
                    result.map_err(|error| error.also_blaming(repeat.count.site))?;
                }
                Node::Either(either) => self.write_either(either)?,
                Node::Grid(grid) => self.write_grid(grid)?,
                Node::Graph(graph) => self.write_graph(graph)?,
                Node::Require(condition, quote) => {
                    if !condition.holds(&self.name_values) {
                        return Err(WriteError::unmet(quote));
                    }
                }
            }
        }
        Ok(())
    }

    fn write_number(&mut self, number: &'a Number) -> WriteResult<'a> {
        let allowed = self.allowed_values(number)?;
        let value = Decimal {
            units: self.choose(number.site, allowed),
            decimals: number.decimals,
        };
        value.write(&mut self.output);
        self.set_name(number.name, value);
        Ok(())
    }

    fn write_text(&mut self, text: &'a Text) -> WriteResult<'a> {
        let start = self.output.len();
        self.write_nodes(&text.nodes)?;

        let length = self.output.len() - start;
        self.set_name(text.name, Decimal::whole(length as i128));
        Ok(())
    }

    fn write_either(&mut self, either: &'a Either) -> WriteResult<'a> {
        let branch = self.choose_index(either.site, either.branches.len());
        let result = self.write_block(&either.branches[branch]);
        // If a constraint inside the branch fails, another branch might avoid that.
        result.map_err(|error| error.also_blaming(Some(either.site)))
    }
}
