//! Reads fixed text, numbers and characters.

use super::state::{Reader, Task};
use crate::described::decimal::Decimal;
use crate::described::events::Record;
use crate::described::tokens::{self, Broken};
use crate::described::tree::{Characters, Node, Number, Quote};
use crate::text;

impl<'a> Reader<'a> {
    pub(super) fn literal(&mut self, text: &[u8]) -> Result<(), Broken> {
        let (rest, trimmed) = (self.rest(), text.trim_ascii_end());
        // Editors drop the space before an empty list.
        let ends_line = || {
            rest.starts_with(trimmed) && tokens::line_end_length(&rest[trimmed.len()..]).is_some()
        };
        self.state.at += match text {
            _ if rest.starts_with(text) => text.len(),
            _ if ends_line() => trimmed.len(),
            b" " => return Err(self.expected("a space", None)),
            _ => return Err(self.expected(&format!("`{}`", text::one_line(text, 40)), None)),
        };
        Ok(())
    }

    pub(super) fn line_end(&mut self, source: Option<&Quote>) -> Result<(), Broken> {
        let Some(length) =
            tokens::line_end_length(self.rest()).filter(|_| self.state.at <= self.input.len())
        else {
            self.state.at += self.rest().iter().take_while(|&&byte| byte == b' ').count();
            return Err(self.expected("the end of the line", source));
        };
        self.state.at += length;
        Ok(())
    }

    pub(super) fn take(&mut self, node: &'a Node, length: usize) -> Result<(), Broken> {
        match node {
            Node::Number(number) => {
                if number.is_glued && length > 1 {
                    self.fork(Task::Take(node, length - 1));
                }
                self.number(number, length)
            }
            Node::Characters(own) => {
                let range = self.range(&own.count)?;
                if length < range.0 {
                    self.state.at += length;
                    let more = format!(
                        "{} of the class",
                        text::count(range.0 - length, "more character")
                    );
                    return Err(self.expected(&more, Some(&own.count.bounds.source)));
                }
                if length > range.0 {
                    self.fork(Task::Take(node, length - 1));
                }
                let governor = self.governor(&own.count, length, range);
                self.characters(own, length, governor);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn number(&mut self, number: &Number, length: usize) -> Result<(), Broken> {
        let (
            Number {
                decimals, bounds, ..
            },
            start,
        ) = (number, self.state.at);
        let Some(units) = tokens::number(&self.rest()[..length], *decimals) else {
            let kind = match decimals {
                0 if length > 1 => "a whole number with no leading zero".to_owned(),
                0 => "a whole number".to_owned(),
                _ => format!(
                    "a number written with exactly {}",
                    text::count(*decimals as usize, "decimal")
                ),
            };
            return Err(self.expected(&kind, Some(&bounds.source)));
        };
        let value = Decimal {
            units,
            decimals: *decimals,
        };
        self.state.at += length;
        let range = bounds
            .range(&self.state.names, *decimals)
            .filter(|(low, high)| (*low..=*high).contains(&units));
        let range = range.ok_or_else(|| {
            self.broken(start, &format!("{value} is out of range"), &bounds.source)
        })?;
        let event = self.chose(number.site, units, range);
        if let Some(name) = number.name {
            (self.state.names[name], self.state.givers[name]) = (value, event);
        }
        Ok(())
    }

    /// Moves past characters that have been checked.
    pub(super) fn characters(
        &mut self,
        characters: &Characters,
        length: usize,
        governor: Option<usize>,
    ) {
        if self.record == Record::Everything {
            let (site, class) = (characters.site, self.description.class(characters.site));
            for (index, byte) in self.rest()[..length].iter().enumerate() {
                let position = class
                    .binary_search(byte)
                    .map_or(self.description.sites[site].plainest(), |at| at as i128);
                self.chose(site, position, (0, class.len() as i128 - 1));
                self.end_item(governor, index, self.events.len() - 1);
            }
            self.steps += length;
        }
        self.state.at += length;
    }
}
