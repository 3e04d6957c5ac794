//! Writes an input that meets a *description*, which is the teacher's template for valid inputs.
//!
//! The description is a tree of nodes. A *block* is a sequence of nodes, such as the body of a
//! loop. A *site* is a place where the description leaves a value open, such as `{int 1..9}`. This
//! file walks through the tree, and asks a `Chooser` for the value at each site.
//!
//! Whatever is chosen, an input that comes out is valid. When a constraint such as `a < b` fails,
//! the sites that it depends on are *blamed*. The innermost block that holds a blamed site is then
//! written again.
//!
//! `state.rs` has the writer's basic steps, and `series.rs` writes lists, repeats, grids and
//! graphs.

mod series;
mod state;

use super::chooser::Chooser;
use super::decimal::Decimal;
use super::tree::{ARGUMENT_END, Block, Description, Either, Node, Number, Text};
pub use state::WriteError;
use state::{MAX_ATTEMPTS, WriteResult, Writer};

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
        // This is the writer's position in the list or the repeat around the block.
        let start_position = self.position;
        let mut sites_blamed_here = Vec::new();

        let mut result = self.write_nodes(&block.nodes);
        for _ in 0..MAX_ATTEMPTS {
            let Err(WriteError::Unmet { blamed_sites, .. }) = &result else {
                break;
            };
            let has_steps_left = self.steps - first_step < MAX_WASTED_STEPS;
            let is_cause_inside = blamed_sites.iter().any(|site| block.sites.contains(site));
            // A chooser that is not random only replays recorded values, so it gets no second try.
            let is_worth_retrying = self.chooser.is_random() && has_steps_left && is_cause_inside;
            if !is_worth_retrying {
                break;
            }

            // While a site's count is above zero, the chooser is told that the site is blamed. Each
            // block raises a count at most once, and lowers it again after the loop.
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
                Node::ArgumentEnd => self.output.push(ARGUMENT_END),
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
                // `quote` is the constraint as the teacher wrote it, for use in a message.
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
        // A number is chosen without its decimal point, so 1.25 is 125 units with 2 decimals.
        let value = Decimal {
            units: self.choose(number.site, allowed),
            decimals: number.decimals,
        };
        value.write(&mut self.output);
        // If the number has a name, such as `n`, later bounds and constraints can use its value.
        self.set_name(number.name, value);
        Ok(())
    }

    fn write_text(&mut self, text: &'a Text) -> WriteResult<'a> {
        let start = self.output.len();
        self.write_nodes(&text.nodes)?;

        // In later bounds and constraints, the name of a text stands for its length.
        let length = self.output.len() - start;
        self.set_name(text.name, Decimal::whole(length as i128));
        Ok(())
    }

    /// Chooses one of several alternative blocks, and writes it.
    fn write_either(&mut self, either: &'a Either) -> WriteResult<'a> {
        let branch = self.choose_index(either.site, either.branches.len());
        let result = self.write_block(&either.branches[branch]);
        // If a constraint inside the branch fails, another branch might avoid that.
        result.map_err(|error| error.also_blaming(Some(either.site)))
    }
}
