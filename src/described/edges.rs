//! Graphs: what is wrong with a list of edges, the nearest list that is right, and the shapes worth trying.

use std::collections::HashSet;

use crate::problem::Rng;

/// Between nodes that are numbered from 0.
pub type Edge = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
pub enum GraphShape {
    Any,
    Path,
    Star,
}

/// The edges so far, and which nodes they join.
pub struct Network {
    leaders: Vec<usize>,
    edges: HashSet<Edge>,
    pub pieces: usize,
}

impl Network {
    pub fn new(nodes: usize) -> Self {
        Self {
            leaders: (0..nodes).collect(),
            edges: HashSet::new(),
            pieces: nodes,
        }
    }

    /// False for a loop or a double edge, which is left out.
    pub fn add(&mut self, (from, to): Edge) -> bool {
        if from == to || !self.edges.insert((from.min(to), from.max(to))) {
            return false;
        }
        if self.pieces > 1 && !self.joins((from, to)) {
            let (from, to) = (self.leader(from), self.leader(to));
            (self.leaders[from], self.pieces) = (to, self.pieces - 1);
        }
        true
    }

    pub fn joins(&mut self, (from, to): Edge) -> bool {
        self.leader(from) == self.leader(to)
    }

    fn leader(&mut self, mut node: usize) -> usize {
        while self.leaders[node] != node {
            self.leaders[node] = self.leaders[self.leaders[node]];
            node = self.leaders[node];
        }
        node
    }
}

/// Just `count` edges, with as many of the wishes as the rules allow. Right wishes come back unchanged.
pub fn repaired(wishes: Vec<Edge>, nodes: usize, count: usize, is_connected: bool) -> Vec<Edge> {
    let (mut network, mut edges) = (Network::new(nodes), Vec::with_capacity(count));
    let neighbours = (1..nodes).flat_map(|gap| (gap..nodes).map(move |to| (to - gap, to)));
    for edge in wishes.into_iter().chain(neighbours) {
        let is_spare = !is_connected || count - edges.len() >= network.pieces;
        if edges.len() == count {
            break;
        } else if (is_spare || !network.joins(edge)) && network.add(edge) {
            edges.push(edge);
        }
    }
    edges
}

/// A tree of that outline if there are edges enough, and then any edges.
pub fn drawn(outline: GraphShape, nodes: usize, count: usize, rng: &mut Rng) -> Vec<Edge> {
    let mut labels: Vec<usize> = (0..nodes).collect();
    // Programs often start from node 1, where a path is deepest if it stays at the end.
    rng.shuffle(&mut labels[usize::from(outline == GraphShape::Path).min(nodes)..]);
    let (reach, has_tree) = (
        rng.pick(&[2, 4, nodes]),
        outline != GraphShape::Any || rng.percent(70),
    );
    let mut edges = Vec::with_capacity(count);
    for child in (1..nodes).take(if has_tree { count } else { 0 }) {
        let parent = match outline {
            GraphShape::Path => child - 1,
            GraphShape::Star => 0,
            GraphShape::Any => rng.between(child.saturating_sub(reach)..=child - 1),
        };
        let (child, parent) = (labels[child], labels[parent]);
        edges.push(if rng.percent(50) {
            (child, parent)
        } else {
            (parent, child)
        });
    }
    while edges.len() < count {
        edges.push((rng.below(nodes), rng.below(nodes)));
    }
    rng.shuffle(&mut edges);
    edges
}
