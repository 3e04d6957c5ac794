//! The edges of graphs in inputs: how to draw them at random, and how to make a list of them valid.
//!
//! A valid list has no loop, which joins a node to itself, and no edge twice.

use std::collections::HashSet;

use crate::problem::Rng;

/// The chance that a graph of no special shape starts from a tree.
const TREE_PERCENT: usize = 70;

/// Two nodes, which are numbered from 0.
pub type Edge = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
pub enum GraphShape {
    Any,
    /// All the nodes lie in one line.
    Path,
    /// One node is joined to all the others.
    Star,
}

impl GraphShape {
    /// Draws a shape, which is most often `Any`.
    pub fn random(rng: &mut Rng) -> Self {
        rng.pick(&[
            Self::Any,
            Self::Any,
            Self::Any,
            Self::Any,
            Self::Path,
            Self::Star,
        ])
    }
}

/// Draws `edge_count` edges. It usually starts with a tree of the given shape, or with as much of
/// that tree as `edge_count` allows. The remaining edges join random nodes. The list may hold loops
/// and double edges, which `repair_edges` removes.
pub fn draw_edges(
    shape: GraphShape,
    node_count: usize,
    edge_count: usize,
    rng: &mut Rng,
) -> Vec<Edge> {
    // The tree is built over the positions 0, 1, 2 and so on. `labels` gives each position the
    // number that its node has in the input.
    let labels = shuffled_labels(shape, node_count, rng);
    // For the shape `Any`, a child's parent is at most this many positions before it. A small
    // distance gives a deep tree, and `node_count` gives a shallow one.
    let max_parent_distance = rng.pick(&[2, 4, node_count]);
    let starts_with_tree = shape != GraphShape::Any || rng.percent_chance(TREE_PERCENT);

    let mut edges = Vec::with_capacity(edge_count);
    if starts_with_tree {
        // Every position but the root adds one edge, which leads to its parent.
        for child in (1..node_count).take(edge_count) {
            let parent = match shape {
                GraphShape::Path => child - 1,
                GraphShape::Star => 0,
                GraphShape::Any => {
                    rng.between(child.saturating_sub(max_parent_distance)..=child - 1)
                }
            };
            let is_child_first = rng.percent_chance(50);
            if is_child_first {
                edges.push((labels[child], labels[parent]));
            } else {
                edges.push((labels[parent], labels[child]));
            }
        }
    }

    while edges.len() < edge_count {
        let from = rng.below(node_count);
        let to = rng.below(node_count);
        edges.push((from, to));
    }
    rng.shuffle(&mut edges);
    edges
}

/// The nodes in a random order, so that their numbers do not give the shape away.
fn shuffled_labels(shape: GraphShape, node_count: usize, rng: &mut Rng) -> Vec<usize> {
    let mut labels: Vec<usize> = (0..node_count).collect();
    if shape == GraphShape::Path && node_count > 0 {
        // Programs often start a search from the first node. That node stays at the path's end, so
        // that such a search goes as deep as possible.
        rng.shuffle(&mut labels[1..]);
    } else {
        rng.shuffle(&mut labels);
    }
    labels
}

/// Returns exactly `edge_count` valid edges. It keeps as many of the proposed edges as it can, so
/// a list that is already valid comes back unchanged.
pub fn repair_edges(
    proposed_edges: Vec<Edge>,
    node_count: usize,
    edge_count: usize,
    must_be_connected: bool,
) -> Vec<Edge> {
    let mut graph = GrowingGraph::new(node_count);
    let mut edges = Vec::with_capacity(edge_count);

    // If too few of the proposed edges are valid, the list is filled up from all possible edges.
    for edge in proposed_edges.into_iter().chain(all_edges(node_count)) {
        let edges_left = edge_count - edges.len();
        if edges_left == 0 {
            break;
        }
        // Connecting 4 components takes 3 edges. So if only 3 edges are left to add, each of them
        // must join two components.
        let must_join_components = must_be_connected && edges_left < graph.component_count;
        if must_join_components && graph.lies_in_one_component(edge) {
            continue;
        }
        let was_added = graph.try_add(edge);
        if was_added {
            edges.push(edge);
        }
    }
    edges
}

/// Every possible edge, starting with those between nodes whose numbers are nearest.
fn all_edges(node_count: usize) -> impl Iterator<Item = Edge> {
    // For 3 nodes, the gap 1 gives (0, 1) and (1, 2), and then the gap 2 gives (0, 2).
    let edges_with_gap = move |gap: usize| (gap..node_count).map(move |to| (to - gap, to));
    (1..node_count).flat_map(edges_with_gap)
}

/// A graph to which edges are added one by one. It tracks its components by union-find.
pub struct GrowingGraph {
    /// Each node's parent in the union-find forest. The root of a component is its own parent.
    parents: Vec<usize>,
    edges: HashSet<Edge>,
    pub component_count: usize,
}

impl GrowingGraph {
    pub fn new(node_count: usize) -> Self {
        Self {
            parents: (0..node_count).collect(),
            edges: HashSet::new(),
            component_count: node_count,
        }
    }

    /// Adds an edge and returns true, unless the edge is a loop or is already there.
    pub fn try_add(&mut self, (from, to): Edge) -> bool {
        if from == to {
            return false;
        }
        // An edge has no direction, so it is stored with its smaller node first.
        let is_new = self.edges.insert((from.min(to), from.max(to)));
        if !is_new {
            return false;
        }

        // Once at most one component is left, there is nothing to join.
        if self.component_count > 1 && !self.lies_in_one_component((from, to)) {
            let from_root = self.find_root(from);
            let to_root = self.find_root(to);
            self.parents[from_root] = to_root;
            self.component_count -= 1;
        }
        true
    }

    fn lies_in_one_component(&mut self, (from, to): Edge) -> bool {
        self.find_root(from) == self.find_root(to)
    }

    /// Finds the root of a node's component, and shortens the way there for the next search.
    fn find_root(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            let grandparent = self.parents[self.parents[node]];
            self.parents[node] = grandparent;
            node = grandparent;
        }
        node
    }
}
