//! The trait through which the writer of an input gets its choices.
//!
//! A teacher describes an input with fields such as `{int 1..9}`, which leave the actual number
//! open. The writer asks a chooser for each such number. One chooser answers at random, to generate
//! an input. Another replays the simplified choices of an earlier input, to shrink that input.

use super::edges::Edge;
use super::interval::Interval;
use super::tree::SiteIndex;

pub trait Chooser {
    /// Makes one choice. The writer moves an answer that is out of range to the nearer end of the
    /// range.
    fn choose(&mut self, question: &Question) -> i128;

    /// Proposes the edges of a graph. The writer replaces any edges that would make it invalid.
    fn choose_edges(&mut self, site: SiteIndex, node_count: usize, edge_count: usize) -> Vec<Edge>;

    /// Whether a second attempt could give other answers, and so is worth making.
    fn is_random(&self) -> bool;

    /// The length to which every list, text and repeat is cut, whatever the description says. Only
    /// a chooser that makes a quick trial, and needs no valid input, sets a limit.
    fn length_limit(&self) -> i128 {
        i128::MAX
    }
}

/// A request for one choice: a number, a count, or the index of a character or a branch.
pub struct Question {
    /// The place in the description that the choice is for.
    pub site: SiteIndex,
    pub allowed: Interval,
    /// Where the choice stands in the innermost list, text or repeat. This is `None` outside any of
    /// them.
    pub position: Option<SeriesPosition>,
    /// Whether the input is being written again because a constraint failed that depends on this
    /// choice.
    pub is_blamed: bool,
}

/// A position in a series, which is a list, a text or a repeat.
#[derive(Clone, Copy)]
pub struct SeriesPosition {
    /// A number that tells this series from every other series of the input.
    pub series_id: usize,
    pub index: usize,
    pub length: usize,
}
