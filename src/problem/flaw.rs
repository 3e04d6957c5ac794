//! A broken or doubtful rule, at a place in an input.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text;

const SHOWN_WIDTH: usize = 76;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Flaw {
    /// The line and column, from 1, where they are known.
    pub place: Option<(usize, usize)>,
    pub rule: String,
    /// The offending lines, drawn.
    quote: String,
}

impl Flaw {
    pub fn new(rule: String) -> Self {
        Self {
            place: None,
            rule,
            quote: String::new(),
        }
    }

    /// A flaw at a byte of the input. `earlier` is a byte of a line above that takes part in it.
    pub fn at(
        input: &[u8],
        offset: usize,
        earlier: Option<usize>,
        rule: impl Into<String>,
    ) -> Self {
        let (line, start) = line_at(input, offset);
        let (first_line, first_start) = line_at(input, earlier.unwrap_or(offset));
        let end =
            memchr::memchr(b'\n', &input[offset..]).map_or(input.len(), |length| offset + length);
        let [before, after] =
            [first_start..offset, offset..end].map(|part| text::printable(&input[part]));
        let caret = AnnotationKind::Primary.span(before.len()..before.len());
        let lines = Snippet::source(before + &after)
            .line_start(first_line)
            .fold(false)
            .annotation(caret);
        let group = Group::with_level(Level::ERROR).element(lines);
        let quote = Renderer::plain().term_width(SHOWN_WIDTH).render(&[group]);
        Self {
            place: Some((line, offset - start + 1)),
            rule: rule.into(),
            quote: format!("\n{quote}"),
        }
    }

    /// The flaw as a compiler would report it: `file:line:column: rule`, then the lines.
    pub fn in_file(&self, file: impl fmt::Display) -> String {
        format!(
            "{file}:{}{self}",
            if self.place.is_some() { "" } else { " " }
        )
    }
}

/// Puts the name of the input's file into an error from validating or solving it.
pub fn located(error: anyhow::Error, file: impl fmt::Display) -> anyhow::Error {
    match error.downcast::<Flaw>() {
        Ok(flaw) => anyhow::anyhow!(flaw.in_file(file)),
        Err(other) => other.context(file.to_string()),
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.place {
            write!(formatter, "{line}:{column}: ")?;
        }
        write!(formatter, "{}{}", self.rule, self.quote)
    }
}

/// The number of the line that holds a byte, and where that line starts.
fn line_at(input: &[u8], offset: usize) -> (usize, usize) {
    let start = memchr::memrchr(b'\n', &input[..offset]).map_or(0, |end| end + 1);
    (
        memchr::memchr_iter(b'\n', &input[..start]).count() + 1,
        start,
    )
}
