//! Parses what stands between braces.

use super::pattern::Pattern;
use super::scanner::{Meaning, Name, Scanner, Slip};
use super::tree::{
    Block, Bounds, Characters, Count, Graph, Grid, List, Node, Number, Quote, Repeat, Role, Site,
};

const KINDS: &str = "int, real, text, chars, grid, list, tree or graph";

#[derive(Default)]
pub struct Fields<'a> {
    pub scanner: Scanner<'a>,
    pub sites: Vec<Site>,
    /// How many repeats and lists are open.
    pub repeats: usize,
    /// The field or the directive that is being read.
    source: Quote,
}

impl Fields<'_> {
    /// Reads from an opening brace. `unnamed` is its label if it has no name.
    pub fn field(&mut self, unnamed: String) -> Result<Node, Slip> {
        self.begin(field_length(self.scanner.rest()));
        self.scanner.take("{");
        let (start, word) = (self.scanner.skip_spaces(), self.scanner.word());
        let is_named = !word.is_empty() && self.scanner.take(":");
        if !is_named {
            self.scanner.at = start;
        } else if self
            .scanner
            .names
            .iter()
            .any(|own| own.is_in_scope && own.text == word)
        {
            return self
                .scanner
                .slip(start, format!("the name `{word}` is taken; choose another"));
        }
        let (first_site, name) = (
            self.sites.len(),
            is_named.then_some(self.scanner.names.len()),
        );
        let mut node = self.body(if is_named { word } else { &unnamed }, name)?;
        self.scanner.expect(
            "}",
            "close the field, and write numbers with no commas or spaces inside",
        )?;
        if let Node::Number(number) = &mut node {
            number.is_glued = self
                .scanner
                .rest()
                .starts_with(|own: char| own == '{' || own.is_ascii_digit());
        }
        if is_named {
            let meaning = match &node {
                Node::Number(own) => Meaning::Number {
                    site: own.site,
                    decimals: own.decimals,
                },
                Node::Grid(_) | Node::Graph(_) => Meaning::Label,
                _ => Meaning::Length,
            };
            let causes = self
                .source()
                .causes
                .into_iter()
                .chain(first_site..self.sites.len())
                .collect();
            self.scanner.names.push(Name {
                text: word.to_owned(),
                meaning,
                causes,
                is_in_scope: true,
            });
        }
        Ok(node)
    }

    /// Starts on a field or a directive of so many bytes.
    pub fn begin(&mut self, length: usize) {
        self.scanner.begin();
        let text = self.scanner.rest()[..length].to_owned();
        self.source = Quote {
            offset: self.scanner.at,
            text,
            ..Quote::default()
        };
    }

    /// The field or directive, with what it has mentioned so far.
    pub fn source(&self) -> Quote {
        let mut names = self.scanner.mentioned.clone();
        names.sort_unstable();
        names.dedup();
        let mut causes: Vec<usize> = names
            .iter()
            .flat_map(|&name| &self.scanner.names[name].causes)
            .copied()
            .collect();
        causes.sort_unstable();
        causes.dedup();
        Quote {
            names,
            causes,
            ..self.source.clone()
        }
    }

    pub fn add_site(&mut self, label: Option<String>, role: Role) -> usize {
        self.sites.push(Site {
            label,
            role,
            is_repeated: self.repeats > 0,
            list: None,
        });
        self.sites.len() - 1
    }

    /// A number or a range, whose names from then on stand for sizes.
    pub fn count(&mut self, label: String) -> Result<Count, Slip> {
        let (start, earlier) = (self.scanner.skip_spaces(), self.scanner.mentioned.len());
        self.scanner.decimals = 0;
        let (bounds, is_range) = self.bounds()?;
        if self.scanner.decimals > 0 {
            return self
                .scanner
                .slip(start, "a count is a whole number; take out the decimals");
        }
        for &name in &self.scanner.mentioned[earlier..] {
            if let Meaning::Number { site, .. } = self.scanner.names[name].meaning {
                self.sites[site].role = Role::Size;
            }
        }
        let count = Count {
            bounds,
            site: is_range.then(|| self.add_site(Some(label), Role::Size)),
        };
        if count.bounds.source.names.is_empty() && count.range(&[]).is_none() {
            return self.scanner.slip(
                start,
                "no count lies in this range; write the smaller end first, from 0 up",
            );
        }
        Ok(count)
    }

    fn body(&mut self, label: &str, name: Option<usize>) -> Result<Node, Slip> {
        let (start, kind) = (
            self.scanner.skip_spaces(),
            self.scanner.word().to_lowercase(),
        );
        match kind.as_str() {
            "int" | "real" => self.number(label, name, kind == "real"),
            "text" => {
                let (pattern, source) = (Pattern::parse(self.scanner.pattern()?)?, self.source());
                Ok(Node::Text {
                    name,
                    nodes: pattern.nodes(&source, label, &mut self.sites)?,
                    source,
                })
            }
            "chars" => {
                let nodes = vec![Node::Characters(
                    self.characters(format!("{label}-length"))?,
                )];
                Ok(Node::Text {
                    name,
                    nodes,
                    source: self.source(),
                })
            }
            "list" => self.list(label, name),
            "grid" => self.grid(label),
            "tree" | "graph" => {
                let nodes = self.count(format!("{label}-nodes"))?;
                if nodes.site.is_some() {
                    return self.scanner.slip(
                        start,
                        "the edges do not show how many nodes there are; name that number first",
                    );
                }
                let edges = (kind == "graph")
                    .then(|| self.count(format!("{label}-edges")))
                    .transpose()?;
                let is_connected = self.scanner.take_word("connected") || edges.is_none();
                Ok(Node::Graph(Graph {
                    site: self.add_site(
                        None,
                        Role::Edges {
                            is_tree: edges.is_none(),
                        },
                    ),
                    nodes,
                    edges,
                    is_connected,
                }))
            }
            _ => self.scanner.slip(
                start,
                format!("expected {KINDS} here; a brace that stands for itself is \\{{"),
            ),
        }
    }

    /// Also says whether it is a range.
    fn bounds(&mut self) -> Result<(Bounds, bool), Slip> {
        let end = |scanner: &mut Scanner| {
            let (start, value) = (scanner.skip_spaces(), scanner.sum()?);
            Ok((value, scanner.text[start..scanner.at].to_owned()))
        };
        let low = end(&mut self.scanner)?;
        let is_range = self.scanner.take("..");
        let high = if is_range {
            end(&mut self.scanner)?
        } else {
            low.clone()
        };
        Ok((
            Bounds {
                low: low.0,
                high: high.0,
                spelt: [low.1, high.1],
                source: self.source(),
            },
            is_range,
        ))
    }

    fn number(&mut self, label: &str, name: Option<usize>, is_real: bool) -> Result<Node, Slip> {
        let start = self.scanner.skip_spaces();
        self.scanner.decimals = 0;
        let (bounds, is_range) = self.bounds()?;
        if !is_range {
            self.scanner
                .expect("..", "a range is written as in 1..100")?;
        }
        let decimals = if is_real { self.scanner.decimals } else { 0 };
        if bounds.source.names.is_empty() && !is_real && self.scanner.decimals > 0 {
            return self.scanner.slip(
                start,
                "an `int` has no decimals; write `real`, or take them out",
            );
        }
        if is_real && decimals == 0 {
            return self.scanner.slip(
                start,
                "the bounds of a `real` show its decimals; write them as in 0.00..9.99",
            );
        }
        if bounds.source.names.is_empty() && bounds.range(&[], decimals).is_none() {
            return self.scanner.slip(
                start,
                "no number lies in this range; write the smaller end first",
            );
        }
        let site = self.add_site(
            Some(label.to_owned()),
            Role::Value {
                unit: 10_i128.pow(decimals),
            },
        );
        Ok(Node::Number(Number {
            site,
            name,
            bounds,
            decimals,
            is_glued: false,
        }))
    }

    fn characters(&mut self, label: String) -> Result<Characters, Slip> {
        let count = self.count(label)?;
        let class = Pattern::parse(self.scanner.pattern()?)?.class()?;
        Ok(Characters {
            site: self.add_site(None, Role::Character { class }),
            count,
        })
    }

    fn list(&mut self, label: &str, name: Option<usize>) -> Result<Node, Slip> {
        let count = self.count(format!("{label}-length"))?;
        let (is_braced, first) = (self.scanner.take("{"), self.sites.len());
        let start = self.scanner.skip_spaces();
        if !["int", "real", "text", "chars"]
            .contains(&self.scanner.next_word().to_lowercase().as_str())
        {
            return self.scanner.slip(
                start,
                "expected int, real, text or chars here; for lines of lists, use @repeat",
            );
        }
        self.repeats += 1;
        let item = self.body(&format!("{label}-item"), None)?;
        self.repeats -= 1;
        if is_braced {
            self.scanner.expect("}", "close the item")?;
        }
        let mut is_sorted = self.scanner.take_word("sorted");
        let is_distinct = self.scanner.take_word("distinct");
        is_sorted |= self.scanner.take_word("sorted");
        let body = Block {
            nodes: vec![item],
            sites: first..self.sites.len(),
        };
        if (is_sorted || is_distinct) && self.may_hold_a_space(&body.nodes) {
            return self.scanner.slip(
                start,
                "items that may hold a space cannot be told apart; take it out of the pattern",
            );
        }
        let list = Some(List {
            name,
            is_sorted,
            is_distinct,
        });
        if let [Node::Number(number)] = &body.nodes[..] {
            self.sites[number.site].list = list;
        }
        Ok(Node::Repeat(Repeat { count, body, list }))
    }

    fn may_hold_a_space(&self, nodes: &[Node]) -> bool {
        nodes.iter().any(|node| match node {
            Node::Literal(text) => text.contains(&b' '),
            Node::Characters(own) => {
                matches!(&self.sites[own.site].role, Role::Character { class } if class.contains(&b' '))
            }
            Node::Text { nodes, .. } | Node::Repeat(Repeat { body: Block { nodes, .. }, .. }) => {
                self.may_hold_a_space(nodes)
            }
            Node::Either { branches, .. } => {
                branches.iter().any(|branch| self.may_hold_a_space(&branch.nodes))
            }
            _ => false,
        })
    }

    fn grid(&mut self, label: &str) -> Result<Node, Slip> {
        let rows = self.count(format!("{label}-rows"))?;
        let cells = self.characters(format!("{label}-columns"))?;
        let mut once = Vec::new();
        if self.scanner.take_word("once") {
            self.scanner
                .expect("\"", "write the characters as in once \"SG\"")?;
            let (start, listed) = (
                self.scanner.at,
                self.scanner.rest().split('"').next().unwrap_or_default(),
            );
            self.scanner.at += listed.len();
            self.scanner.expect("\"", "close the quote")?;
            once = listed.as_bytes().to_vec();
            if (0..once.len())
                .any(|at| !once[at].is_ascii_graphic() || once[..at].contains(&once[at]))
            {
                return self.scanner.slip(
                    start,
                    "these must be different ASCII characters, with no space; correct them",
                );
            }
            if let Role::Character { class } = &mut self.sites[cells.site].role {
                class.retain(|own| !once.contains(own));
                if class.is_empty() {
                    return self.scanner.slip(
                        start,
                        "nothing is left for the other cells; widen the class",
                    );
                }
            }
        }
        Ok(Node::Grid(Grid {
            rows,
            cells,
            once,
            once_site: self.add_site(None, Role::Cell),
        }))
    }
}

/// Up to the brace that closes the first, or else all of the text. It serves only to quote and name the field.
pub fn field_length(text: &str) -> usize {
    let mut depth = 0;
    let is_closed = |byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    };
    text.bytes()
        .position(is_closed)
        .map_or(text.len(), |at| at + 1)
}
