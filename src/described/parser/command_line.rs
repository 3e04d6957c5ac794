//! Parses the setting `arguments`, which is one line such as `-n {int 1..9} {text /[a-z ]{1,5}/}`.
//!
//! Spaces outside the braces separate the arguments. Whatever a field gives stays inside its
//! argument, except that each item of a list is an argument of its own.

use super::error::{ParseResult, fail_at};
use super::scanner::Scanner;
use super::state::Parser;
use crate::described::tree::Node;

impl<'a> Parser<'a> {
    pub(super) fn parse_command_line(&mut self, text: &'a str) -> ParseResult<Vec<Node>> {
        self.scanner = Scanner {
            text: text.trim_end(),
            offset: 0,
        };
        let start = self.scanner.skip_spaces();
        if let Some(distance) = self.scanner.remaining().find('\n') {
            let message =
                "`arguments` is one line; join the lines, and put any @require in `input`";
            return fail_at(start + distance, message);
        }

        self.is_in_arguments = true;
        let mut nodes = Vec::new();
        let mut argument_number = 0;
        while !self.scanner.remaining().is_empty() {
            argument_number += 1;
            nodes.extend(self.parse_argument(argument_number)?);
            self.scanner.skip_spaces();
        }
        self.is_in_arguments = false;
        nodes.push(Node::LineEnd);
        Ok(nodes)
    }

    /// Parses fields and fixed text up to the next space.
    fn parse_argument(&mut self, argument_number: usize) -> ParseResult<Vec<Node>> {
        if self.scanner.remaining().starts_with('@') {
            let message = "a directive belongs in `input`; an @ that stands for itself is \\@";
            return fail_at(self.scanner.offset, message);
        }

        let mut nodes = Vec::new();
        let mut field_number = 0;
        while !self.is_at_end_of_argument() {
            let start = self.scanner.offset;
            if !self.scanner.remaining().starts_with('{') {
                nodes.push(self.parse_fixed_part()?);
                continue;
            }

            field_number += 1;
            let field = self.parse_field(&default_label(argument_number, field_number))?;
            match field {
                Node::Grid(_) | Node::Graph(_) => {
                    return fail_at(
                        start,
                        "this field stands for whole lines; move it to `input`",
                    );
                }
                // A list includes the ends of its arguments.
                Node::Repeat(_) if nodes.is_empty() && self.is_at_end_of_argument() => {
                    return Ok(vec![field]);
                }
                Node::Repeat(_) => {
                    let message = "each item of a list is an argument; put spaces around the list";
                    return fail_at(start, message);
                }
                _ => nodes.push(field),
            }
        }
        nodes.push(Node::ArgumentEnd);
        Ok(nodes)
    }

    fn is_at_end_of_argument(&self) -> bool {
        let next_character = self.scanner.remaining().chars().next();
        next_character.is_none_or(char::is_whitespace)
    }

    /// A teacher who writes a quote means it as in a shell, and the program would get it as it is.
    /// So quotes are refused.
    fn parse_fixed_part(&mut self) -> ParseResult<Node> {
        let start = self.scanner.offset;
        let literal = self.parse_literal(char::is_whitespace);
        let as_written = &self.scanner.text[start..self.scanner.offset];

        if let Some(distance) = as_written.find(['"', '\'']) {
            let message = "take this quote out: a field stays one argument, even with spaces, as \
                           in {text /two words/}";
            return fail_at(start + distance, message);
        }
        if let Some(distance) = as_written.find(char::is_control) {
            return fail_at(
                start + distance,
                "an argument is printable text; take this out",
            );
        }
        Ok(literal)
    }
}

/// The label of a field that has no name, such as `argument-2`.
fn default_label(argument_number: usize, field_number: usize) -> String {
    if field_number == 1 {
        format!("argument-{argument_number}")
    } else {
        format!("argument-{argument_number}-field-{field_number}")
    }
}
