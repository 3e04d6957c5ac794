//! A description, parsed.

use std::ops::Range;

use super::decimal::Decimal;
use super::expression::Expression;

pub struct Description {
    pub body: Block,
    pub sites: Vec<Site>,
    pub names: Vec<String>,
}

/// A place in the description at which choices are made.
pub struct Site {
    /// What cases and boundaries call it. The inner parts of a pattern have none.
    pub label: Option<String>,
    pub role: Role,
    pub is_repeated: bool,
    /// The list that it is an item of.
    pub list: Option<List>,
}

#[derive(PartialEq)]
pub enum Role {
    /// `unit` is the value of 1.
    Value {
        unit: i128,
    },
    /// It decides how long the input is.
    Size,
    /// A position in the class.
    Character {
        class: Vec<u8>,
    },
    Branch {
        count: usize,
    },
    /// A row or a column of a grid.
    Cell,
    Edges {
        is_tree: bool,
    },
}

/// What is drawn again when a constraint inside it is not met.
#[derive(Default)]
pub struct Block {
    pub nodes: Vec<Node>,
    pub sites: Range<usize>,
}

pub enum Node {
    Literal(Vec<u8>),
    LineEnd,
    Number(Number),
    /// Its name stands for its length.
    Text {
        name: Option<usize>,
        nodes: Vec<Node>,
        source: Quote,
    },
    Characters(Characters),
    Repeat(Repeat),
    Either {
        site: usize,
        branches: Vec<Block>,
    },
    Grid(Grid),
    Graph(Graph),
    Require(Expression, Quote),
}

/// A field or a line as the teacher wrote it.
#[derive(Clone, Default)]
pub struct Quote {
    pub offset: usize,
    pub text: String,
    /// The names that it mentions.
    pub names: Vec<usize>,
    /// The sites whose choices decide whether it can be met.
    pub causes: Vec<usize>,
}

#[derive(Clone)]
pub struct Bounds {
    pub low: Expression,
    pub high: Expression,
    /// Both, as they were written.
    pub spelt: [String; 2],
    pub source: Quote,
}

#[derive(Clone)]
pub struct Count {
    pub bounds: Bounds,
    /// Present if it is a range, from which the count is chosen.
    pub site: Option<usize>,
}

pub struct Number {
    pub site: usize,
    pub name: Option<usize>,
    pub bounds: Bounds,
    pub decimals: u32,
    /// Whether digits that are not its own may follow at once.
    pub is_glued: bool,
}

pub struct Characters {
    pub site: usize,
    pub count: Count,
}

pub struct Repeat {
    pub count: Count,
    pub body: Block,
    /// Present where spaces stand between the items.
    pub list: Option<List>,
}

#[derive(Clone, Copy)]
pub struct List {
    pub name: Option<usize>,
    pub is_sorted: bool,
    pub is_distinct: bool,
}

pub struct Grid {
    pub rows: Count,
    pub cells: Characters,
    pub once: Vec<u8>,
    pub once_site: usize,
}

pub struct Graph {
    pub site: usize,
    pub nodes: Count,
    /// `None` for a tree.
    pub edges: Option<Count>,
    pub is_connected: bool,
}

impl Description {
    pub fn class(&self, site: usize) -> &[u8] {
        if let Role::Character { class } = &self.sites[site].role {
            class
        } else {
            &[]
        }
    }
}

impl Site {
    /// The plainest choice, whether or not the bounds allow it.
    pub fn plainest(&self) -> i128 {
        let Role::Character { class } = &self.role else {
            return 0;
        };
        let position = |wanted| class.iter().position(|own| own == wanted);
        b"aA0."
            .iter()
            .find_map(position)
            .or(class.iter().position(|&own| own != b' '))
            .unwrap_or(0) as i128
    }
}

impl Bounds {
    /// Both ends in units of so many decimals. `None` if nothing lies between them.
    pub fn range(&self, names: &[Decimal], decimals: u32) -> Option<(i128, i128)> {
        let (low, high) = (
            self.low.value(names)?.ceiling(decimals)?,
            self.high.value(names)?.floor(decimals)?,
        );
        (low <= high).then_some((low, high))
    }
}

impl Count {
    pub fn range(&self, names: &[Decimal]) -> Option<(i128, i128)> {
        self.bounds
            .range(names, 0)
            .filter(|(_, high)| *high >= 0)
            .map(|(low, high)| (low.max(0), high))
    }
}

impl Graph {
    /// How many edges so many nodes can have.
    pub fn possible_edges(&self, nodes: usize) -> (i128, i128) {
        let (nodes, spanning) = (nodes as i128, nodes.saturating_sub(1) as i128);
        let most = if self.edges.is_some() {
            nodes * spanning / 2
        } else {
            spanning
        };
        (if self.is_connected { spanning } else { 0 }, most)
    }
}

impl Node {
    /// What decides how many items a series has.
    pub fn count(&self) -> Option<&Count> {
        match self {
            Self::Repeat(repeat) => Some(&repeat.count),
            Self::Grid(grid) => Some(&grid.rows),
            Self::Graph(graph) => Some(graph.edges.as_ref().unwrap_or(&graph.nodes)),
            _ => None,
        }
    }
}
