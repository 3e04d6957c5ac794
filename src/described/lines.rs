//! Parses a description's lines and its `@` directives.

use super::fields::{Fields, field_length};
use super::scanner::Slip;
use super::tree::{Block, Description, Node, Repeat, Role};

const MOST_BYTES: usize = 32 * 1024;
const MOST_NESTING: usize = 16;

pub fn parse(text: &str) -> Result<Description, Slip> {
    let mut lines = Lines {
        text: text.trim_end(),
        next: text.len() - text.trim_start().len(),
        ..Lines::default()
    };
    let slip = |offset, message: &str| {
        Err(Slip {
            offset,
            message: message.to_owned(),
        })
    };
    if text.trim().is_empty() {
        return slip(
            0,
            "the description is empty; write a line such as {int 1..100}",
        );
    }
    if text.len() > MOST_BYTES {
        return slip(0, "a description may have 32 KiB; shorten it with @repeat");
    }
    match lines.block()? {
        (body, Closer::Nothing) => {
            let names = lines
                .fields
                .scanner
                .names
                .into_iter()
                .map(|name| name.text)
                .collect();
            Ok(Description {
                body,
                sites: lines.fields.sites,
                names,
            })
        }
        (_, Closer::End(at) | Closer::Or(at)) => {
            slip(at, "no @repeat or @either is open here; remove this line")
        }
    }
}

/// What ended a block, and where.
enum Closer {
    Nothing,
    End(usize),
    Or(usize),
}

#[derive(Default)]
struct Lines<'a> {
    text: &'a str,
    /// Where the next line starts.
    next: usize,
    /// Of the line being read, from 1.
    number: usize,
    depth: usize,
    fields: Fields<'a>,
}

impl Lines<'_> {
    fn advance(&mut self) -> bool {
        let Some(rest) = self.text.get(self.next..) else {
            return false;
        };
        let line = rest.split('\n').next().unwrap_or_default();
        let scanner = &mut self.fields.scanner;
        (scanner.text, scanner.at) = (&self.text[..self.next + line.trim_end().len()], self.next);
        scanner.skip_spaces();
        (self.next, self.number) = (self.next + line.len() + 1, self.number + 1);
        true
    }

    fn block(&mut self) -> Result<(Block, Closer), Slip> {
        let (first_site, first_name) = (self.fields.sites.len(), self.fields.scanner.names.len());
        let (mut nodes, mut closer) = (Vec::new(), Closer::Nothing);
        while matches!(closer, Closer::Nothing) && self.advance() {
            let start = self.fields.scanner.at;
            if !self.fields.scanner.rest().starts_with('@') {
                self.line(&mut nodes)?;
                continue;
            }
            self.fields.begin(self.fields.scanner.rest().len());
            self.fields.scanner.take("@");
            match self.fields.scanner.word().to_lowercase().as_str() {
                "repeat" => nodes.push(self.repeat(start)?),
                "either" => nodes.push(self.either(start)?),
                "require" => self.require(&mut nodes)?,
                "end" => closer = self.expect_line_end().map(|()| Closer::End(start))?,
                "or" => closer = self.expect_line_end().map(|()| Closer::Or(start))?,
                _ => {
                    let message = "expected @repeat, @either, @or, @end or @require; an @ that stands for itself is \\@";
                    return self.fields.scanner.slip(start, message);
                }
            }
        }
        self.fields.scanner.names[first_name..]
            .iter_mut()
            .for_each(|name| name.is_in_scope = false);
        Ok((
            Block {
                nodes,
                sites: first_site..self.fields.sites.len(),
            },
            closer,
        ))
    }

    fn inner_block(&mut self, opener: usize) -> Result<(Block, Closer), Slip> {
        if self.depth == MOST_NESTING {
            return self.fields.scanner.slip(
                opener,
                format!("blocks may nest {MOST_NESTING} deep; flatten them"),
            );
        }
        self.depth += 1;
        let (block, closer) = self.block()?;
        self.depth -= 1;
        match closer {
            Closer::Nothing => self
                .fields
                .scanner
                .slip(opener, "this is never closed; add @end"),
            _ => Ok((block, closer)),
        }
    }

    fn repeat(&mut self, start: usize) -> Result<Node, Slip> {
        let count = self.fields.count(format!("line-{}-repeats", self.number))?;
        self.expect_line_end()?;
        self.fields.repeats += 1;
        let (body, closer) = self.inner_block(start)?;
        self.fields.repeats -= 1;
        match closer {
            Closer::Or(at) => self
                .fields
                .scanner
                .slip(at, "a @repeat is still open; close it with @end first"),
            _ => Ok(Node::Repeat(Repeat {
                count,
                body,
                list: None,
            })),
        }
    }

    fn either(&mut self, start: usize) -> Result<Node, Slip> {
        self.expect_line_end()?;
        let site = self.fields.add_site(
            Some(format!("line-{}", self.number)),
            Role::Branch { count: 0 },
        );
        let mut branches = Vec::new();
        loop {
            let (branch, closer) = self.inner_block(start)?;
            branches.push(branch);
            if matches!(closer, Closer::End(_)) {
                self.fields.sites[site].role = Role::Branch {
                    count: branches.len(),
                };
                return Ok(Node::Either { site, branches });
            }
        }
    }

    /// It moves up to the last field that it mentions, so that no long list is drawn in vain.
    fn require(&mut self, nodes: &mut Vec<Node>) -> Result<(), Slip> {
        let (condition, source) = (self.fields.scanner.condition()?, self.fields.source());
        self.expect_line_end()?;
        let is_mentioned = |node: &Node| {
            let name = match node {
                Node::Number(number) => number.name,
                Node::Text { name, .. } => *name,
                Node::Repeat(repeat) => repeat.list.and_then(|list| list.name),
                _ => None,
            };
            name.is_some_and(|name| source.names.contains(&name))
        };
        nodes.insert(
            nodes.iter().rposition(is_mentioned).map_or(0, |at| at + 1),
            Node::Require(condition, source),
        );
        Ok(())
    }

    fn expect_line_end(&mut self) -> Result<(), Slip> {
        let at = self.fields.scanner.skip_spaces();
        match self.fields.scanner.rest() {
            "" => Ok(()),
            _ => self.fields.scanner.slip(
                at,
                "the line should end here; remove the rest, or move it to a line of its own",
            ),
        }
    }

    fn line(&mut self, nodes: &mut Vec<Node>) -> Result<(), Slip> {
        let (first, mut fields) = (nodes.len(), 0);
        while let Some(next) = self.fields.scanner.rest().chars().next() {
            let (start, rest) = (self.fields.scanner.at, self.fields.scanner.rest());
            if next == '{' {
                fields += 1;
                let is_alone = fields == 1 && !rest[field_length(rest)..].contains('{');
                let suffix = if is_alone {
                    String::new()
                } else {
                    format!("-field-{fields}")
                };
                let node = self.fields.field(format!("line-{}{suffix}", self.number))?;
                if matches!(node, Node::Grid(_) | Node::Graph(_)) {
                    if nodes.len() > first || !self.fields.scanner.rest().is_empty() {
                        return self.fields.scanner.slip(
                            start,
                            "this field stands for whole lines; give it a line of its own",
                        );
                    }
                    nodes.push(node);
                    return Ok(());
                }
                nodes.push(node);
                continue;
            }
            let is_escape = next == '\\' && rest[1..].starts_with(['{', '}', '@']);
            let text = if is_escape {
                &rest[1..2]
            } else {
                &rest[..next.len_utf8()]
            };
            self.fields.scanner.at += text.len() + usize::from(is_escape);
            match nodes[first..].last_mut() {
                Some(Node::Literal(earlier)) => earlier.extend(text.bytes()),
                _ => nodes.push(Node::Literal(text.into())),
            }
        }
        nodes.push(Node::LineEnd);
        Ok(())
    }
}
