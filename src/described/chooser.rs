//! The trait through which the writer of an input gets its choices.
//!
//! A teacher describes an input with fields such as `{int 1..9}`, which leave the actual number
//! open. The writer is the code that turns such a description into an input. It asks a chooser for
//! each open number.
//!
//! One chooser answers at random, to generate an input. Another chooser repeats the choices of an
//! earlier input with some of them simplified, to make that input smaller.

use super::edges::Edge;
use super::interval::Interval;
use super::tree::SiteIndex;

pub trait Chooser {
    /// Makes one choice. If the choice lies outside the allowed range, the writer uses the nearer
    /// end of the range instead.
    fn choose(&mut self, question: &Question) -> i128;

    /// Proposes the edges of a graph. The writer replaces any edges that would make it invalid.
    fn choose_edges(&mut self, site: SiteIndex, node_count: usize, edge_count: usize) -> Vec<Edge>;

    /// Whether a second attempt could give other answers, and so is worth making.
    fn is_random(&self) -> bool;

    /// The length to which every list, text and repeat is cut, whatever the description says.
    /// Cutting can make the input invalid. So a chooser sets a limit only for a quick trial whose
    /// input is thrown away.
    fn length_limit(&self) -> i128 {
        i128::MAX
    }
}

/// A request for one choice. That is a number, a count, the index of a character, or the index of a
/// branch. A branch is one of several forms that a part of the input can take.
pub struct Question {
    /// The place in the description that the choice is for.
    pub site: SiteIndex,
    pub allowed: Interval,
    /// Where the choice stands in the innermost list, text or repeat. This is `None` outside any of
    /// them.
    pub position: Option<SeriesPosition>,
    /// Whether an earlier attempt at the input broke a constraint that depends on this choice. The
    /// chooser should then try another value.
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
