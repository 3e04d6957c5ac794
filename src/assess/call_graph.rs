//! Follows the links between the pieces of a program's reading, to find recursion and the code that
//! can run. A piece is a function, a variable or the like, and is known by its index.

use crate::languages::{LinkKind, Place, Reading, Role};

/// Says which links to follow.
#[derive(Clone, Copy, PartialEq)]
pub enum Follow {
    /// Only those that the language's tools are sure of.
    Certain,
    /// Also those that only a run could show.
    Possible,
}

impl Follow {
    fn allows(self, kind: LinkKind) -> bool {
        self == Self::Possible || kind != LinkKind::MayCall
    }

    fn allows_call(self, kind: LinkKind) -> bool {
        self.allows(kind) && kind != LinkKind::Needs
    }
}

/// Says for each piece whether a piece that always runs leads to it.
pub fn reached_pieces(reading: &Reading, follow: Follow) -> Vec<bool> {
    let pieces = &reading.pieces;
    let mut is_reached: Vec<bool> = pieces
        .iter()
        .map(|piece| piece.role == Role::Entry)
        .collect();
    let mut unvisited: Vec<usize> = (0..pieces.len())
        .filter(|&index| is_reached[index])
        .collect();
    while let Some(index) = unvisited.pop() {
        for link in &pieces[index].links {
            if follow.allows(link.kind) && !is_reached[link.target] {
                is_reached[link.target] = true;
                unvisited.push(link.target);
            }
        }
    }
    is_reached
}

/// Each call in the student's code that leads back to the piece that makes it, with that piece.
pub fn recursive_calls(reading: &Reading, follow: Follow) -> Vec<(usize, &Place)> {
    let mut callees = Vec::new();
    for piece in &reading.pieces {
        let calls = piece
            .links
            .iter()
            .filter(|link| follow.allows_call(link.kind));
        callees.push(calls.map(|link| link.target).collect());
    }
    let circles = circle_of_each(&callees);

    let mut calls = Vec::new();
    for (index, piece) in reading.pieces.iter().enumerate() {
        for link in &piece.links {
            if follow.allows_call(link.kind) && circles[link.target] == circles[index] {
                calls.extend(link.place.as_ref().map(|place| (index, place)));
            }
        }
    }
    calls
}

/// Gives two pieces the same number if each leads to the other. This is Kosaraju's algorithm.
fn circle_of_each(callees: &[Vec<usize>]) -> Vec<Option<usize>> {
    let mut callers = vec![Vec::new(); callees.len()];
    for (caller, targets) in callees.iter().enumerate() {
        for &target in targets {
            callers[target].push(caller);
        }
    }

    let mut circles = vec![None; callees.len()];
    for first in callees_first(callees).into_iter().rev() {
        let mut unvisited = vec![first];
        while let Some(piece) = unvisited.pop() {
            if circles[piece].is_none() {
                circles[piece] = Some(first);
                unvisited.extend(&callers[piece]);
            }
        }
    }
    circles
}

/// The pieces in the order in which a depth-first search is done with them. The search keeps its
/// own stack, since a chain of calls may be long.
fn callees_first(callees: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; callees.len()];
    for first in 0..callees.len() {
        let mut path = Vec::new();
        if !std::mem::replace(&mut is_seen[first], true) {
            path.push((first, callees[first].iter()));
        }
        while let Some((piece, targets)) = path.last_mut() {
            if let Some(&next) = targets.find(|&&target| !is_seen[target]) {
                is_seen[next] = true;
                path.push((next, callees[next].iter()));
            } else {
                order.push(*piece);
                path.pop();
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PIECE_COUNT: usize = 7;

    fn leads_to(callees: &[Vec<usize>], start: usize, end: usize) -> bool {
        let mut reached = vec![start];
        for _ in 0..PIECE_COUNT {
            let next: Vec<usize> = reached
                .iter()
                .flat_map(|&piece| callees[piece].clone())
                .collect();
            reached.extend(next);
            reached.sort_unstable();
            reached.dedup();
        }
        reached.contains(&end)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn two_pieces_share_a_circle_only_if_each_leads_to_the_other(
            callees in prop::collection::vec(prop::collection::vec(0..PIECE_COUNT, 0..3), PIECE_COUNT),
        ) {
            let circles = circle_of_each(&callees);
            for first in 0..PIECE_COUNT {
                for second in 0..PIECE_COUNT {
                    let is_mutual = leads_to(&callees, first, second) && leads_to(&callees, second, first);
                    prop_assert_eq!(circles[first] == circles[second], is_mutual);
                }
            }
        }
    }
}
