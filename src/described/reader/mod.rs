//! Turns an input back into choices, or says which constraint it breaks.
//!
//! It keeps its own stack of what is left to read, since a repeat may run a million times, and copies
//! that stack wherever there is another way to go on.

mod series;
mod state;
mod values;

use std::collections::VecDeque;

use super::decimal::Decimal;
use super::events::{Event, Record};
use super::tokens::{self, Broken};
use super::tree::{Description, Node};
use crate::problem::Flaw;
use state::{Reader, State, Task};

pub fn read(description: &Description, input: &[u8], record: Record) -> Result<Vec<Event>, Flaw> {
    let count = description.names.len();
    let (tasks, names) = (
        vec![Task::Nodes(&description.body.nodes)],
        vec![Decimal::default(); count],
    );
    let state = State {
        tasks,
        at: 0,
        names,
        givers: vec![None; count],
    };
    let mut reader = Reader {
        description,
        input,
        record,
        state,
        events: Vec::new(),
        forks: VecDeque::new(),
        steps: 0,
    };
    // The way that got farthest is most likely the one that was meant.
    let (mut reach, mut farthest, mut is_one_of_several) = (0, None::<Broken>, false);
    loop {
        let Err(broken) = reader.run() else {
            return Ok(reader.events);
        };
        let own_reach = broken.0.max(reader.state.at);
        if farthest.is_none() || own_reach > reach {
            (reach, farthest, is_one_of_several) = (own_reach, Some(broken), false);
        } else if farthest
            .as_ref()
            .is_some_and(|own| own.0 == broken.0 && own.1 != broken.1)
        {
            is_one_of_several = true;
        }
        let Some((state, events)) = reader
            .forks
            .pop_back()
            .filter(|_| reader.is_within_budget())
        else {
            break;
        };
        reader.state = state;
        reader.events.truncate(events);
    }
    let (offset, mut rule) = farthest.unwrap_or_default();
    if is_one_of_several {
        rule += "; nothing else that may stand here fits either";
    }
    if !reader.is_within_budget() {
        rule += "; the search for another reading was given up, so put a sign between fields that can run together";
    }
    Err(Flaw::at(input, offset.min(input.len()), None, rule))
}

impl<'a> Reader<'a> {
    fn run(&mut self) -> Result<(), Broken> {
        while let Some(task) = self.state.tasks.pop() {
            self.steps += 1;
            match task {
                _ if !self.is_within_budget() => {
                    return Err((self.state.at, "this was not understood".to_owned()));
                }
                Task::Nodes([]) => {}
                Task::Nodes([node, rest @ ..]) => {
                    self.state.tasks.push(Task::Nodes(rest));
                    self.node(node)?;
                }
                Task::Take(node, length) => self.take(node, length)?,
                Task::Branch {
                    site,
                    branches,
                    branch,
                } => {
                    if branch + 1 < branches.len() {
                        self.fork(Task::Branch {
                            site,
                            branches,
                            branch: branch + 1,
                        });
                    }
                    self.chose(site, branch as i128, (0, branches.len() as i128 - 1));
                    self.state.tasks.push(Task::Nodes(&branches[branch].nodes));
                }
                Task::Continue(node, series) => self.next_item(node, series)?,
                Task::Leave(node, series) => self.leave(node, series)?,
                Task::EndText { name: None, .. } => {}
                Task::EndText {
                    name: Some(name),
                    start,
                    ..
                } => {
                    self.state.names[name] = Decimal::whole((self.state.at - start) as i128);
                }
            }
        }
        match self
            .rest()
            .iter()
            .position(|byte| !byte.is_ascii_whitespace())
        {
            Some(blank) => {
                self.state.at += blank;
                Err(self.expected("the end of the input", None))
            }
            None => Ok(()),
        }
    }

    fn node(&mut self, node: &'a Node) -> Result<(), Broken> {
        match node {
            Node::Literal(text) => self.literal(text)?,
            Node::LineEnd => self.line_end(None)?,
            Node::Number(number) => {
                self.take(node, tokens::number_length(self.rest(), number.decimals))?
            }
            Node::Text {
                name,
                nodes,
                source,
            } => {
                self.state.tasks.push(Task::EndText {
                    name: *name,
                    start: self.state.at,
                    source,
                });
                self.state.tasks.push(Task::Nodes(nodes));
            }
            Node::Characters(own) => {
                let (class, (_, most)) =
                    (self.description.class(own.site), self.range(&own.count)?);
                let fitting = self
                    .rest()
                    .iter()
                    .take(most)
                    .take_while(|byte| class.binary_search(byte).is_ok());
                let length = fitting.count();
                self.steps += length;
                self.take(node, length)?;
            }
            Node::Either { site, branches } => self.state.tasks.push(Task::Branch {
                site: *site,
                branches,
                branch: 0,
            }),
            Node::Require(condition, _) if condition.holds(&self.state.names) => {}
            Node::Require(_, source) => {
                return Err(self.broken(self.state.at, "a condition fails", source));
            }
            Node::Repeat(_) | Node::Grid(_) | Node::Graph(_) => self.enter(node)?,
        }
        Ok(())
    }
}
