//! The state of an input that is being written, and the basic steps of writing it.
//!
//! The input follows a teacher's description of its form. A site is a place where the description
//! leaves a choice open, such as the `1..9` of `{int 1..9}`. A chooser makes each such choice, for
//! example at random. When a constraint such as `@require a < b` fails, the sites that it depends
//! on are blamed, and their choices are made again.
//!
//! A `Quote` is a piece of the description as the teacher wrote it, which an error message can
//! show.

use crate::described::chooser::{Chooser, Question, SeriesPosition};
use crate::described::decimal::Decimal;
use crate::described::expression::NameIndex;
use crate::described::extremes::MAX_INPUT_BYTES;
use crate::described::interval::Interval;
use crate::described::tree::{Count, Description, Number, Quote, SiteIndex};
use crate::sandbox::interrupt;

/// Steps are limited as well as bytes, since repeating an empty block takes time and writes
/// nothing.
const MAX_STEPS: usize = 2 * MAX_INPUT_BYTES;
/// How often a part of the input is tried again when it breaks a constraint.
pub const MAX_ATTEMPTS: usize = 1000;

pub type WriteResult<'a, T = ()> = Result<T, WriteError<'a>>;

pub enum WriteError<'a> {
    /// The choices so far leave no way to meet a constraint.
    Unmet {
        constraint: &'a Quote,
        /// The sites at which other choices might help.
        blamed_sites: Vec<SiteIndex>,
    },
    /// This piece of the description would make the input too large.
    TooLarge(&'a Quote),
    /// The teacher pressed Ctrl-C.
    Interrupted,
}

impl<'a> WriteError<'a> {
    /// An error for a constraint that is not met, which blames the sites that it depends on.
    pub fn unmet(constraint: &'a Quote) -> Self {
        Self::Unmet {
            constraint,
            blamed_sites: constraint.deciding_sites.clone(),
        }
    }

    /// Blames one more site, whose choice led the writer to the constraint that failed. A fixed
    /// count, such as the 3 of `@repeat 3`, has no site. `site` is then `None`, and nothing
    /// changes.
    pub fn also_blaming(mut self, site: Option<SiteIndex>) -> Self {
        if let Self::Unmet { blamed_sites, .. } = &mut self
            && let Some(site) = site
        {
            blamed_sites.push(site);
        }
        self
    }
}

pub struct Writer<'a, 'c, C> {
    pub description: &'a Description,
    pub chooser: &'c mut C,
    pub output: Vec<u8>,
    /// The latest value of each name in the description, such as the `n` of `{n: int 1..9}`.
    pub name_values: Vec<Decimal>,
    /// For each site, how many failed constraints blame it at the moment. This is a count and not a
    /// flag, because a block that is being tried again can lie inside another such block.
    pub blame_counts: Vec<usize>,
    /// Where the writer is in the innermost list, text or repeat.
    pub position: Option<SeriesPosition>,
    /// A measure of the work so far, which grows with every choice.
    pub steps: usize,
}

impl<'a, 'c, C: Chooser> Writer<'a, 'c, C> {
    pub fn new(description: &'a Description, chooser: &'c mut C) -> Self {
        Self {
            description,
            chooser,
            output: Vec::new(),
            name_values: vec![Decimal::default(); description.names.len()],
            blame_counts: vec![0; description.sites.len()],
            position: None,
            steps: 0,
        }
    }

    /// Asks the chooser for a number, and clamps that number to the allowed range.
    pub fn choose(&mut self, site: SiteIndex, allowed: Interval) -> i128 {
        self.steps += 1;
        let question = Question {
            site,
            allowed,
            position: self.position,
            is_blamed: self.blame_counts[site] > 0,
        };
        allowed.clamp(self.chooser.choose(&question))
    }

    /// Chooses an index into something that has `length` items.
    pub fn choose_index(&mut self, site: SiteIndex, length: usize) -> usize {
        self.choose(site, Interval::of_indices(length)) as usize
    }

    pub fn choose_count(&mut self, count: &'a Count) -> WriteResult<'a, usize> {
        let any_count = Interval::new(0, i128::MAX);
        self.choose_count_within(count, any_count)
    }

    /// Chooses a count that the description allows, and that also lies in `possible`. For example,
    /// the nodes of a graph limit how many edges are possible.
    pub fn choose_count_within(
        &mut self,
        count: &'a Count,
        possible: Interval,
    ) -> WriteResult<'a, usize> {
        let Some(mut described_range) = count.interval(&self.name_values) else {
            return Err(WriteError::unmet(count.quote()));
        };
        // The length limit is normally infinite. In a trial, which only tests quickly whether an
        // input can be written, the limit is small. The range is then extended down to the limit.
        let length_limit = self.chooser.length_limit();
        described_range.low = described_range.low.min(length_limit);
        let Some(allowed) = described_range.overlap(possible) else {
            return Err(WriteError::unmet(count.quote()));
        };

        let chosen_count = match count.site {
            Some(site) => self.choose(site, allowed),
            // A count such as `3` or `n` has no site, since there is nothing to choose.
            None => allowed.low,
        };
        // The count is cut to the length limit, but never below the least possible count. For
        // example, a connected graph of 10 nodes needs 9 edges, even in a trial.
        let max_count = length_limit.max(possible.low);
        let final_count = chosen_count.min(max_count);
        // Each item is expected to take at least one byte, so a huge count is refused at once.
        self.ensure_room_for(final_count, count.quote())?;
        Ok(final_count as usize)
    }

    /// The values that a number may have, given the values of the names so far.
    pub fn allowed_values(&self, number: &'a Number) -> WriteResult<'a, Interval> {
        let allowed = number.bounds.interval(&self.name_values, number.decimals);
        allowed.ok_or_else(|| WriteError::unmet(&number.bounds.quote))
    }

    /// Remembers the value of a field for later expressions, if the field has a name.
    pub fn set_name(&mut self, name: Option<NameIndex>, value: Decimal) {
        if let Some(name) = name {
            self.name_values[name] = value;
        }
    }

    /// Fails if the input would be too large with that many more bytes. Every loop of the writer
    /// comes through here, so this is also where an interrupt is heard.
    pub fn ensure_room_for(&self, more_bytes: i128, quote: &'a Quote) -> WriteResult<'a> {
        if interrupt::was_interrupted() {
            return Err(WriteError::Interrupted);
        }
        let total_bytes = self.output.len() as i128 + more_bytes;
        if total_bytes > MAX_INPUT_BYTES as i128 || self.steps > MAX_STEPS {
            return Err(WriteError::TooLarge(quote));
        }
        Ok(())
    }

    /// Fails if the input has grown too large.
    pub fn ensure_within_limits(&self, quote: &'a Quote) -> WriteResult<'a> {
        let no_more_bytes = 0;
        self.ensure_room_for(no_more_bytes, quote)
    }
}
