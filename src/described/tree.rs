//! The syntax tree of a description, which is a teacher's few lines about the form of an input.
//!
//! A description has fields in braces, such as `{n: int 1..100}`, and directives, such as
//! `@repeat n`. Nodes refer to sites and to names by their indices in the `Description`.

use std::ops::Range;

use super::decimal::{Decimal, NO_DECIMALS};
use super::expression::{Expression, NameIndex};
use super::interval::Interval;

/// The characters that look plainest in an input, the plainest first.
const PLAIN_CHARACTERS: &[u8] = b"aA0.";

/// The byte that stands for `Node::ArgumentEnd`. No argument can hold it.
pub const ARGUMENT_END: u8 = 0;

/// An index into `Description::sites`.
pub type SiteIndex = usize;

pub struct Description {
    pub body: Block,
    /// Whether the first line of the body describes the command-line arguments.
    pub has_arguments: bool,
    /// Whether standard input is described.
    pub has_stdin: bool,
    pub sites: Vec<Site>,
    /// The names that the teacher gave to fields, such as the `n` of `{n: int 1..100}`.
    pub names: Vec<String>,
    /// Whether the writer gives up at once on a `distinct` list that is longer than there are
    /// different texts. That saves many random draws, and so changes what a seed gives.
    pub rejects_crowded_lists: bool,
}

/// A place where the description leaves a choice open: a number, a count, a character or a branch.
/// Every choice is stored as a whole number. A site inside a list or a repeat has one choice for
/// each item.
pub struct Site {
    /// What the site is called in the names of generated cases. The case `n-at-most` has the site
    /// `n` at its greatest value. The inner parts of a regular expression have no label.
    pub label: Option<String>,
    pub kind: SiteKind,
    /// Whether the site lies inside a list, a repeat or a regular expression.
    pub is_repeated: bool,
    /// The list whose numbers are chosen at this site, if there is one.
    pub list: Option<List>,
}

/// What is chosen at a site.
#[derive(PartialEq)]
pub enum SiteKind {
    /// An `int` or a `real`, which is stored multiplied by `unit`. With two decimals, `unit` is
    /// 100, and 1.50 is stored as 150.
    Number { unit: i128 },
    /// A count, such as the length of a list. A number such as `n` is a count too if some length
    /// depends on it.
    Count,
    /// An index into `class`, which holds the allowed characters in ascending order.
    Character { class: Vec<u8> },
    /// The index of one of `count` alternatives.
    Branch { count: usize },
    /// The index of a row or a column of a grid.
    Cell,
    /// The node at one end of an edge of a graph.
    Edges { is_tree: bool },
}

/// A run of nodes that is generated again as a whole when a constraint inside it is not met.
#[derive(Default)]
pub struct Block {
    pub nodes: Vec<Node>,
    /// The indices of all the sites inside the block.
    pub sites: Range<SiteIndex>,
}

pub enum Node {
    /// Text that stands for itself.
    Literal(Vec<u8>),
    LineEnd,
    /// The end of one command-line argument.
    ArgumentEnd,
    Number(Number),
    Text(Text),
    Characters(Characters),
    Repeat(Repeat),
    Either(Either),
    Grid(Grid),
    Graph(Graph),
    /// The condition of a `@require` line.
    Require(Expression, Quote),
}

/// A field or a directive as the teacher wrote it, so that messages can show it.
#[derive(Clone, Default)]
pub struct Quote {
    /// The byte of the description at which the text starts.
    pub offset: usize,
    pub text: String,
    /// The names that the text mentions.
    pub names: Vec<NameIndex>,
    /// The sites that give those names their values. If the text is a constraint that is not met,
    /// the choices at these sites are made again.
    pub deciding_sites: Vec<SiteIndex>,
}

/// The two ends of a range such as `1..2*n`. For a single number, both ends are the same.
#[derive(Clone)]
pub struct Bounds {
    pub low: Expression,
    pub high: Expression,
    pub low_as_written: String,
    pub high_as_written: String,
    pub quote: Quote,
}

/// How many there are of something, as in `n` or `1..5`.
#[derive(Clone)]
pub struct Count {
    pub bounds: Bounds,
    /// The site at which the count is chosen. Only a count that is a range has a site.
    pub site: Option<SiteIndex>,
}

/// An `int` or a `real` field.
pub struct Number {
    pub site: SiteIndex,
    pub name: Option<NameIndex>,
    pub bounds: Bounds,
    pub decimals: u32,
    /// Whether other digits can follow with nothing in between, as in `{int 0..99}{int 0..9}`.
    pub may_touch_digits: bool,
}

/// A `text` or a `chars` field.
pub struct Text {
    /// In expressions, this name stands for the length of the text.
    pub name: Option<NameIndex>,
    pub nodes: Vec<Node>,
    pub quote: Quote,
}

/// A run of characters from one class, such as `[a-z]{1,5}`.
pub struct Characters {
    pub site: SiteIndex,
    pub count: Count,
}

/// A `@repeat` block, a `list` field, or a repetition in a regular expression.
pub struct Repeat {
    pub count: Count,
    pub body: Block,
    /// This is `Some` for a `list` field, whose items have spaces between them.
    pub list: Option<List>,
}

#[derive(Clone, Copy)]
pub struct List {
    /// In expressions, this name stands for the length of the list.
    pub name: Option<NameIndex>,
    pub is_sorted: bool,
    pub is_distinct: bool,
    /// Whether each item is a command-line argument. It then ends as an argument does, and no space
    /// stands between the items.
    pub holds_arguments: bool,
}

/// An `@either` block, or an alternation in a regular expression.
pub struct Either {
    pub site: SiteIndex,
    pub branches: Vec<Block>,
}

pub struct Grid {
    pub rows: Count,
    /// The characters of one row.
    pub cells: Characters,
    /// The characters that occur exactly once in the grid, such as a start and a goal.
    pub markers: Vec<u8>,
    /// The site at which each marker's row and column are chosen.
    pub marker_site: SiteIndex,
}

/// A `graph` or a `tree` field.
pub struct Graph {
    pub site: SiteIndex,
    pub node_count: Count,
    /// A tree has no count of edges, since its nodes decide that.
    pub edge_count: Option<Count>,
    pub is_connected: bool,
}

impl Description {
    /// The characters that a site chooses from. A site of another kind has none.
    pub fn character_class(&self, site: SiteIndex) -> &[u8] {
        match &self.sites[site].kind {
            SiteKind::Character { class } => class,
            _ => &[],
        }
    }
}

impl Site {
    pub fn is_number(&self) -> bool {
        matches!(self.kind, SiteKind::Number { .. })
    }

    pub fn is_count(&self) -> bool {
        self.kind == SiteKind::Count
    }

    pub fn is_character(&self) -> bool {
        matches!(self.kind, SiteKind::Character { .. })
    }

    /// The choice that is easiest for a student to read, even if the bounds do not allow it. For a
    /// number that is zero. For a character it is the index, in the class, of a plain character
    /// such as `a`.
    pub fn plainest_choice(&self) -> i128 {
        let SiteKind::Character { class } = &self.kind else {
            return 0;
        };

        for plain_character in PLAIN_CHARACTERS {
            if let Some(index) = class
                .iter()
                .position(|character| character == plain_character)
            {
                return index as i128;
            }
        }
        let first_visible = class.iter().position(|&character| character != b' ');
        first_visible.unwrap_or(0) as i128
    }
}

impl Bounds {
    /// Whether neither end depends on another field.
    pub fn are_constant(&self) -> bool {
        self.low.first_name().is_none() && self.high.first_name().is_none()
    }

    /// The numbers within the bounds, counted in steps of their last decimal. With two `decimals`,
    /// `0.5..2` gives 50 to 200. Returns `None` if there are no such numbers.
    ///
    /// `name_values` holds the current value of each name, such as the `n` of `1..n`.
    pub fn interval(&self, name_values: &[Decimal], decimals: u32) -> Option<Interval> {
        let low = self.low.evaluate(name_values)?.units_rounded_up(decimals)?;
        let high = self
            .high
            .evaluate(name_values)?
            .units_rounded_down(decimals)?;
        (low <= high).then_some(Interval { low, high })
    }
}

impl Count {
    /// The allowed counts, which are never negative. Returns `None` if no count is allowed.
    pub fn interval(&self, name_values: &[Decimal]) -> Option<Interval> {
        let not_negative = Interval::new(0, i128::MAX);
        self.bounds
            .interval(name_values, NO_DECIMALS)?
            .overlap(not_negative)
    }

    pub fn quote(&self) -> &Quote {
        &self.bounds.quote
    }
}

impl List {
    /// The byte that separates an item from the next.
    pub fn separator(self) -> u8 {
        if self.holds_arguments {
            ARGUMENT_END
        } else {
            b' '
        }
    }
}

impl Graph {
    pub fn is_tree(&self) -> bool {
        self.edge_count.is_none()
    }

    /// How many edges this kind of graph can have when it has `node_count` nodes.
    pub fn possible_edge_counts(&self, node_count: usize) -> Interval {
        let nodes = node_count as i128;
        let edges_of_tree = (nodes - 1).max(0);
        let pairs_of_nodes = nodes * (nodes - 1) / 2;

        let fewest = if self.is_connected { edges_of_tree } else { 0 };
        let most = if self.is_tree() {
            edges_of_tree
        } else {
            pairs_of_nodes
        };
        Interval::new(fewest, most)
    }
}

impl Node {
    /// The count that decides how many items a repeat, a grid or a graph has. The items of a grid
    /// are its rows, and the items of a graph are its edges. A tree has no count of edges, so its
    /// count of nodes is returned.
    pub fn item_count(&self) -> Option<&Count> {
        match self {
            Self::Repeat(repeat) => Some(&repeat.count),
            Self::Grid(grid) => Some(&grid.rows),
            Self::Graph(graph) => Some(graph.edge_count.as_ref().unwrap_or(&graph.node_count)),
            _ => None,
        }
    }

    /// The name that the teacher gave to a number, a text or a list.
    pub fn name(&self) -> Option<NameIndex> {
        match self {
            Self::Number(number) => number.name,
            Self::Text(text) => text.name,
            Self::Repeat(repeat) => repeat.list?.name,
            _ => None,
        }
    }
}
