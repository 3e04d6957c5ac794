//! Parses a teacher's description of an input, line by line. A line is either a directive, such as
//! `@repeat n`, or stands for a line of the input, with fields such as `{n: int 1..9}`.
//!
//! A site is a place where the description leaves a choice open, such as the `1..9` of
//! `{int 1..9}`. Each site has a label, which appears in the names of cases, as `line-3` does in
//! `line-3-at-most`.

use super::error::{ParseResult, fail_at};
use super::fields::field_length;
use super::scanner::Scanner;
use super::state::Parser;
use crate::described::tree::{Block, Description, Either, Node, Repeat, SiteIndex, SiteKind};

const MAX_DESCRIPTION_BYTES: usize = 32 * 1024;
const MAX_NESTING: usize = 16;

/// What ended a block.
enum BlockEnd {
    EndOfText,
    /// An `@end` line.
    End {
        offset: usize,
    },
    /// An `@or` line.
    Or {
        offset: usize,
    },
}

/// Parses the settings `arguments` and `input`. An error's offset counts from the start of the two
/// texts, joined by a line end.
pub fn parse(arguments: Option<&str>, input: Option<&str>) -> ParseResult<Description> {
    let texts: Vec<&str> = arguments.into_iter().chain(input).collect();
    let joined_text = texts.join("\n");
    let mut parser = Parser {
        text: joined_text.trim_end(),
        // With no `input`, no line is left after the arguments.
        next_line_start: usize::MAX,
        ..Parser::default()
    };

    let mut first_nodes = Vec::new();
    if let Some(text) = arguments {
        check_length(text, 0)?;
        first_nodes = parser.parse_command_line(text)?;
    }
    if let Some(text) = input {
        check_length(text, joined_text.len() - text.len())?;
        parser.next_line_start = joined_text.len() - text.trim_start().len();
    }
    let first_site = 0;
    let (body, block_end) = parser.parse_rest_of_block(first_nodes, first_site)?;
    if let BlockEnd::End { offset } | BlockEnd::Or { offset } = block_end {
        return fail_at(
            offset,
            "no @repeat or @either is open here; remove this line",
        );
    }

    Ok(Description {
        body,
        has_arguments: arguments.is_some(),
        has_stdin: input.is_some(),
        sites: parser.sites,
        names: parser.names.into_iter().map(|name| name.text).collect(),
        rejects_crowded_lists: false,
    })
}

/// Refuses a text that is empty or too long. `start` is the offset at which the text starts.
fn check_length(text: &str, start: usize) -> ParseResult<()> {
    if text.trim().is_empty() {
        let message = "the description is empty; write a line such as {int 1..100}";
        return fail_at(start, message);
    }
    if text.len() > MAX_DESCRIPTION_BYTES {
        // The message states the largest size that is allowed.
        return fail_at(
            start,
            "a description may have 32 KiB; shorten it with @repeat",
        );
    }
    Ok(())
}

impl Parser<'_> {
    /// Parses lines up to an `@end`, an `@or` or the end of the text. The block starts with
    /// `nodes`, which are parsed already, and its sites start at `first_site`.
    fn parse_rest_of_block(
        &mut self,
        mut nodes: Vec<Node>,
        first_site: SiteIndex,
    ) -> ParseResult<(Block, BlockEnd)> {
        let first_name = self.names.len();
        let mut block_end = BlockEnd::EndOfText;
        while self.move_to_next_line() {
            if !self.scanner.remaining().starts_with('@') {
                nodes.extend(self.parse_input_line()?);
            } else if let Some(end_of_this_block) = self.parse_directive(&mut nodes)? {
                block_end = end_of_this_block;
                break;
            }
        }

        // The names that were given inside the block cannot be used after it.
        for name in &mut self.names[first_name..] {
            name.is_in_scope = false;
        }
        let sites = first_site..self.sites.len();
        Ok((Block { nodes, sites }, block_end))
    }

    /// Puts the scanner after the indentation of the next line. Returns false if no line is left.
    fn move_to_next_line(&mut self) -> bool {
        let line_start = self.next_line_start;
        let Some(remaining_lines) = self.text.get(line_start..) else {
            return false;
        };
        let line = remaining_lines.split('\n').next().unwrap_or_default();

        let line_end = line_start + line.trim_end().len();
        self.scanner = Scanner {
            text: &self.text[..line_end],
            offset: line_start,
        };
        self.scanner.skip_spaces();
        self.next_line_start += line.len() + "\n".len();
        self.line_number += 1;
        true
    }

    /// Parses a line that starts with `@`. Returns the end of the block for `@end` and `@or`. Any
    /// other directive is added to `nodes`.
    fn parse_directive(&mut self, nodes: &mut Vec<Node>) -> ParseResult<Option<BlockEnd>> {
        let offset = self.scanner.offset;
        // The parser remembers the text of its current field, so that messages can quote it. A
        // directive counts as one field that takes up the whole line.
        self.start_field(self.scanner.remaining().len());
        self.scanner.take("@");

        match self.scanner.take_word().to_lowercase().as_str() {
            "repeat" => nodes.push(self.parse_repeat(offset)?),
            "either" => nodes.push(self.parse_either(offset)?),
            "require" => self.parse_require(nodes)?,
            "end" => {
                self.scanner.expect_line_end()?;
                return Ok(Some(BlockEnd::End { offset }));
            }
            "or" => {
                self.scanner.expect_line_end()?;
                return Ok(Some(BlockEnd::Or { offset }));
            }
            _ => {
                // An input line that really starts with `@` must be described with `\@`.
                let message = "expected @repeat, @either, @or, @end or @require; \
                               an @ that stands for itself is \\@";
                return fail_at(offset, message);
            }
        }
        Ok(None)
    }

    /// Parses a block that must be closed. `opening_offset` is where its directive starts.
    fn parse_inner_block(&mut self, opening_offset: usize) -> ParseResult<(Block, BlockEnd)> {
        if self.open_blocks == MAX_NESTING {
            let message = format!("blocks may nest {MAX_NESTING} deep; flatten them");
            return fail_at(opening_offset, &message);
        }

        self.open_blocks += 1;
        let (block, block_end) = self.parse_rest_of_block(Vec::new(), self.sites.len())?;
        self.open_blocks -= 1;

        if let BlockEnd::EndOfText = block_end {
            return fail_at(opening_offset, "this is never closed; add @end");
        }
        Ok((block, block_end))
    }

    fn parse_repeat(&mut self, opening_offset: usize) -> ParseResult<Node> {
        let label_of_count = format!("line-{}-repeats", self.line_number);
        let count = self.parse_count(label_of_count)?;
        self.scanner.expect_line_end()?;

        self.open_repeats += 1;
        let (body, block_end) = self.parse_inner_block(opening_offset)?;
        self.open_repeats -= 1;

        if let BlockEnd::Or { offset } = block_end {
            return fail_at(offset, "a @repeat is still open; close it with @end first");
        }
        Ok(Node::Repeat(Repeat {
            count,
            body,
            // A `list` field is also stored as a `Repeat`, but this is a `@repeat` block.
            list: None,
        }))
    }

    fn parse_either(&mut self, opening_offset: usize) -> ParseResult<Node> {
        self.scanner.expect_line_end()?;
        // Sites are numbered in the order of the text, so this one is added before the branches are
        // parsed. Its count of branches is filled in afterwards.
        let label = format!("line-{}", self.line_number);
        let site = self.add_site(Some(label), SiteKind::Branch { count: 0 });

        let mut branches = Vec::new();
        loop {
            // Each branch ends at an `@or`, except for the last, which ends at the `@end`.
            let (branch, block_end) = self.parse_inner_block(opening_offset)?;
            branches.push(branch);
            if let BlockEnd::End { .. } = block_end {
                break;
            }
        }

        self.sites[site].kind = SiteKind::Branch {
            count: branches.len(),
        };
        Ok(Node::Either(Either { site, branches }))
    }

    /// Parses a condition, and inserts it right after the last field that it mentions. It is then
    /// checked as early as possible, so that no long list is generated in vain.
    fn parse_require(&mut self, nodes: &mut Vec<Node>) -> ParseResult<()> {
        let condition = self.parse_condition()?;
        // The quote holds the directive's text, and the names of the fields that it mentions.
        let quote = self.current_quote();
        self.scanner.expect_line_end()?;

        let is_mentioned =
            |node: &Node| node.name().is_some_and(|name| quote.names.contains(&name));
        let position = match nodes.iter().rposition(is_mentioned) {
            Some(index_of_last_field) => index_of_last_field + 1,
            // The condition only mentions fields outside this block, which are known at its start.
            None => 0,
        };
        nodes.insert(position, Node::Require(condition, quote));
        Ok(())
    }

    /// Parses a line that stands for input: fields in braces, and fixed text between them.
    fn parse_input_line(&mut self) -> ParseResult<Vec<Node>> {
        let mut nodes = Vec::new();
        let mut field_number = 0;

        while !self.scanner.remaining().is_empty() {
            if !self.scanner.remaining().starts_with('{') {
                nodes.push(self.parse_literal(|_| false));
                continue;
            }

            let field_start = self.scanner.offset;
            field_number += 1;
            let field = self.parse_field(&self.default_label(field_number))?;
            if matches!(field, Node::Grid(_) | Node::Graph(_)) {
                let shares_line = !nodes.is_empty() || !self.scanner.remaining().is_empty();
                if shares_line {
                    let message = "this field stands for whole lines; give it a line of its own";
                    return fail_at(field_start, message);
                }
                // A grid or a graph includes the ends of its lines.
                return Ok(vec![field]);
            }
            nodes.push(field);
        }

        nodes.push(Node::LineEnd);
        Ok(nodes)
    }

    /// The label that the next field gets if it has no name. The only field on line 3 gets
    /// `line-3`, and the second of several gets `line-3-field-2`.
    fn default_label(&self, field_number: usize) -> String {
        let remaining = self.scanner.remaining();
        let is_last_field = !remaining[field_length(remaining)..].contains('{');
        if field_number == 1 && is_last_field {
            format!("line-{}", self.line_number)
        } else {
            format!("line-{}-field-{field_number}", self.line_number)
        }
    }

    /// Parses fixed text up to the next field, or up to a character for which `is_end` holds. `\{`,
    /// `\}` and `\@` lose their backslash.
    pub(super) fn parse_literal(&mut self, is_end: fn(char) -> bool) -> Node {
        let mut literal = String::new();
        let mut characters = self.scanner.remaining().chars().peekable();

        while let Some(character) = characters.next_if(|&next| next != '{' && !is_end(next)) {
            self.scanner.offset += character.len_utf8();
            if character == '\\'
                && let Some(escaped) = characters.next_if(|next| matches!(next, '{' | '}' | '@'))
            {
                self.scanner.offset += escaped.len_utf8();
                literal.push(escaped);
            } else {
                literal.push(character);
            }
        }
        Node::Literal(literal.into_bytes())
    }
}
