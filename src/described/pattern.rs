//! A regular expression as the same nodes that the rest of a description is made of.

use regex_syntax::hir::{Class, Hir, HirKind, Look};

use super::decimal::Decimal;
use super::expression::Expression;
use super::scanner::Slip;
use super::tree::{Block, Bounds, Characters, Count, Node, Quote, Repeat, Role, Site};

const MOST_NESTING: u32 = 20;

pub struct Pattern {
    tree: Hir,
    offset: usize,
}

impl Pattern {
    pub fn parse((text, offset): (&str, usize)) -> Result<Self, Slip> {
        if let Some(at) = text.find(|own: char| !own.is_ascii()) {
            let message = "a pattern is ASCII; put other letters outside the braces, under @either"
                .to_owned();
            return Err(Slip {
                offset: offset + at,
                message,
            });
        }
        let mut parser = regex_syntax::ParserBuilder::new();
        let parsed = parser
            .unicode(false)
            .utf8(false)
            .nest_limit(MOST_NESTING)
            .build()
            .parse(text);
        parsed.map(|tree| Self { tree, offset }).map_err(|error| {
            let (at, cause) = match &error {
                regex_syntax::Error::Parse(own) => {
                    (own.span().start.offset, own.kind().to_string())
                }
                regex_syntax::Error::Translate(own) => {
                    (own.span().start.offset, own.kind().to_string())
                }
                other => (0, other.to_string()),
            };
            Slip {
                offset: offset + at,
                message: format!("{cause}; correct the pattern"),
            }
        })
    }

    /// The characters of a pattern that stands for just one.
    pub fn class(&self) -> Result<Vec<u8>, Slip> {
        class_of(&self.tree)
            .ok_or_else(|| self.slip("expected one printable character here, as in /[a-z]/"))
    }

    /// `label` names the first length that is free.
    pub fn nodes(
        &self,
        source: &Quote,
        label: &str,
        sites: &mut Vec<Site>,
    ) -> Result<Vec<Node>, Slip> {
        let first = sites.len();
        let nodes = self.nodes_of(&self.tree, source, sites)?;
        if let Some(length) = sites[first..]
            .iter_mut()
            .find(|site| site.role == Role::Size)
        {
            length.label = Some(format!("{label}-length"));
        }
        Ok(nodes)
    }

    fn nodes_of(
        &self,
        tree: &Hir,
        source: &Quote,
        sites: &mut Vec<Site>,
    ) -> Result<Vec<Node>, Slip> {
        let block = |tree: &Hir, sites: &mut Vec<Site>| {
            let first = sites.len();
            let nodes = self.nodes_of(tree, source, sites)?;
            Ok(Block {
                nodes,
                sites: first..sites.len(),
            })
        };
        let characters = |class, count, sites: &mut Vec<Site>| {
            Node::Characters(Characters {
                site: add(sites, Role::Character { class }),
                count,
            })
        };
        Ok(vec![match tree.kind() {
            HirKind::Empty | HirKind::Look(Look::Start | Look::End) => return Ok(Vec::new()),
            HirKind::Capture(group) => return self.nodes_of(&group.sub, source, sites),
            HirKind::Concat(parts) => {
                let each = parts.iter().map(|part| self.nodes_of(part, source, sites));
                return Ok(each
                    .collect::<Result<Vec<_>, _>>()?
                    .into_iter()
                    .flatten()
                    .collect());
            }
            HirKind::Literal(text)
                if text
                    .0
                    .iter()
                    .all(|&byte| is_printable(byte) || byte == b'\t') =>
            {
                Node::Literal(text.0.to_vec())
            }
            HirKind::Class(_) if let Some(class) = class_of(tree) => {
                characters(class, count(1, 1, source, sites), sites)
            }
            HirKind::Repetition(repetition) => {
                let unbounded =
                    || self.slip("this pattern has no greatest length; write {1,10} for + or *");
                let count = count(
                    repetition.min,
                    repetition.max.ok_or_else(unbounded)?,
                    source,
                    sites,
                );
                match class_of(&repetition.sub) {
                    Some(class) => characters(class, count, sites),
                    None => Node::Repeat(Repeat {
                        count,
                        body: block(&repetition.sub, sites)?,
                        list: None,
                    }),
                }
            }
            HirKind::Alternation(branches) => Node::Either {
                site: add(
                    sites,
                    Role::Branch {
                        count: branches.len(),
                    },
                ),
                branches: branches
                    .iter()
                    .map(|own| block(own, sites))
                    .collect::<Result<_, _>>()?,
            },
            _ => {
                return Err(
                    self.slip("a pattern stands for printable text on one line; take out the rest")
                );
            }
        }])
    }

    fn slip(&self, message: &str) -> Slip {
        Slip {
            offset: self.offset,
            message: message.to_owned(),
        }
    }
}

fn add(sites: &mut Vec<Site>, role: Role) -> usize {
    sites.push(Site {
        label: None,
        role,
        is_repeated: true,
        list: None,
    });
    sites.len() - 1
}

fn count(least: u32, most: u32, source: &Quote, sites: &mut Vec<Site>) -> Count {
    let [low, high] = [least, most].map(|end| Expression::Constant(Decimal::whole(end.into())));
    let bounds = Bounds {
        low,
        high,
        spelt: [least, most].map(|end| end.to_string()),
        source: source.clone(),
    };
    Count {
        bounds,
        site: (least < most).then(|| add(sites, Role::Size)),
    }
}

fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

/// Nobody means control codes by `.`, `\s` or `[^a]`. A tab counts where it is the only one.
fn class_of(tree: &Hir) -> Option<Vec<u8>> {
    let mut class: Vec<u8> = match tree.kind() {
        HirKind::Literal(text) if text.0.len() == 1 => text.0.to_vec(),
        HirKind::Class(Class::Bytes(class)) => class
            .iter()
            .flat_map(|own| own.start()..=own.end())
            .collect(),
        HirKind::Class(Class::Unicode(class)) => class
            .to_byte_class()?
            .iter()
            .flat_map(|own| own.start()..=own.end())
            .collect(),
        _ => return None,
    };
    if class
        .iter()
        .any(|&byte| !is_printable(byte) && byte != b'\t')
    {
        class.retain(|&byte| is_printable(byte));
    }
    (!class.is_empty()).then_some(class)
}
