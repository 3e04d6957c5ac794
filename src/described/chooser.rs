//! What the writer of an input asks whenever the description leaves something open.
//!
//! One chooser answers at random, to generate an input. Another replays the simplified choices of
//! an earlier input, to shrink it.

use super::edges::Edge;
use super::interval::Interval;

pub trait Chooser {
    /// Chooses a number. If it lies outside the allowed range, the writer takes the nearer end.
    fn choose_number(&mut self, question: &Question) -> i128;

    /// Proposes the edges of a graph. The writer replaces any edges that would make it invalid.
    fn choose_edges(&mut self, site: usize, node_count: usize, edge_count: usize) -> Vec<Edge>;

    /// Whether a second attempt could give other answers, and so is worth making.
    fn is_random(&self) -> bool;

    /// The length to which every list, text and repeat is cut, whatever the description says. Only
    /// a chooser that makes a quick trial, and needs no valid input, sets a limit.
    fn length_limit(&self) -> i128 {
        i128::MAX
    }
}

/// A request to choose one number.
pub struct Question {
    /// The index of the place in the description that the number is for.
    pub site: usize,
    pub allowed: Interval,
    /// Where the number stands in the innermost list, text or repeat, if it stands in one.
    pub position: Option<SeriesPosition>,
    /// Whether an earlier attempt broke a constraint, perhaps because of this site's number.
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
