//! An error or a warning about a case's input, which points at the offending place.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text;

/// Quoted lines are trimmed to this many columns.
const QUOTE_WIDTH: usize = 76;

/// A rule of the problem's statement that an input breaks, or may break.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Flaw {
    /// The line and the column, both counted from 1, if they are known.
    pub line_and_column: Option<(usize, usize)>,
    /// What is wrong, in words.
    pub message: String,
    /// The offending lines, with a caret under the place. It is empty if the place is unknown.
    quote: String,
}

impl Flaw {
    /// Makes a flaw whose place is unknown.
    pub fn new(message: String) -> Self {
        Self {
            line_and_column: None,
            message,
            quote: String::new(),
        }
    }

    /// Makes a flaw that points at the byte at `offset` in the input.
    ///
    /// Normally only the line of that byte is quoted. To quote earlier lines too, pass the offset
    /// of any byte in the first of those lines as `quote_from`.
    pub fn at_offset(
        input: &[u8],
        offset: usize,
        quote_from: Option<usize>,
        message: impl Into<String>,
    ) -> Self {
        let line = Line::containing(input, offset);
        let column = offset - line.start + 1;

        let first_quoted_line = Line::containing(input, quote_from.unwrap_or(offset));
        let quote = quote_with_caret(input, &first_quoted_line, offset);

        Self {
            line_and_column: Some((line.number, column)),
            message: message.into(),
            // The quote starts on a new line after the message.
            quote: format!("\n{quote}"),
        }
    }

    /// Words the flaw as a compiler would: `file:line:column: message`, and then the quoted lines.
    pub fn describe_in_file(&self, file: impl fmt::Display) -> String {
        if self.line_and_column.is_some() {
            // The flaw itself prints as `line:column: message`.
            format!("{file}:{self}")
        } else {
            format!("{file}: {self}")
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.line_and_column {
            write!(formatter, "{line}:{column}: ")?;
        }
        write!(formatter, "{}{}", self.message, self.quote)
    }
}

/// Adds the name of an input's file to an error that came from validating or solving the input.
pub fn add_file_to_error(error: anyhow::Error, file: impl fmt::Display) -> anyhow::Error {
    match error.downcast::<Flaw>() {
        Ok(flaw) => anyhow::anyhow!(flaw.describe_in_file(file)),
        Err(other_error) => other_error.context(file.to_string()),
    }
}

/// A line of an input.
struct Line {
    /// The line's number, counted from 1.
    number: usize,
    /// The offset of the line's first byte.
    start: usize,
}

impl Line {
    fn containing(input: &[u8], offset: usize) -> Self {
        let start = match memchr::memrchr(b'\n', &input[..offset]) {
            Some(previous_newline) => previous_newline + 1,
            None => 0,
        };
        let earlier_lines = memchr::memchr_iter(b'\n', &input[..start]).count();
        Self {
            number: earlier_lines + 1,
            start,
        }
    }
}

/// Quotes the input from `first_line` to the line that holds `offset`, with a caret under `offset`.
fn quote_with_caret(input: &[u8], first_line: &Line, offset: usize) -> String {
    let line_end = match memchr::memchr(b'\n', &input[offset..]) {
        Some(distance) => offset + distance,
        None => input.len(),
    };
    let before_caret = text::printable(&input[first_line.start..offset]);
    let after_caret = text::printable(&input[offset..line_end]);

    let caret_offset = before_caret.len();
    let caret = AnnotationKind::Primary.span(caret_offset..caret_offset);
    let snippet = Snippet::source(before_caret + &after_caret)
        .line_start(first_line.number)
        // Every line is shown, and none is folded away.
        .fold(false)
        .annotation(caret);
    let group = Group::with_level(Level::ERROR).element(snippet);
    Renderer::plain().term_width(QUOTE_WIDTH).render(&[group])
}
