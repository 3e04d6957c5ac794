//! A broken or doubtful rule, at a place in an input.

use std::fmt;

use crate::text;

const SHOWN_WIDTH: usize = 64;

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
        Self { place: None, rule, quote: String::new() }
    }

    /// A flaw at a byte of the input. `earlier` is a byte of another line that takes part in it.
    pub fn at(input: &[u8], offset: usize, earlier: Option<usize>, rule: impl Into<String>) -> Self {
        let (line, column, _) = locate(input, offset);
        let skipped = (column - 1).saturating_sub(SHOWN_WIDTH / 2) * usize::from(column > SHOWN_WIDTH - 8);
        let ellipsis = if skipped > 0 { "…" } else { "" };
        let mut quote = String::new();
        for (number, _, bytes) in earlier.into_iter().chain([offset]).map(|offset| locate(input, offset)) {
            let shown = text::one_line(&bytes[skipped.min(bytes.len())..], SHOWN_WIDTH).replace("\\t", " ");
            quote += &format!("\n{number:>7} | {ellipsis}{shown}");
        }
        quote +=
            &format!("\n{:>7} | {:>width$}", "", "^", width = column - skipped + usize::from(skipped > 0));
        Self { place: Some((line, column)), rule: rule.into(), quote }
    }

    /// The flaw as a compiler would report it: `file:line:column: rule`, then the lines.
    pub fn in_file(&self, file: impl fmt::Display) -> String {
        format!("{file}:{}{self}", if self.place.is_some() { "" } else { " " })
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

fn locate(input: &[u8], offset: usize) -> (usize, usize, &[u8]) {
    let start = memchr::memrchr(b'\n', &input[..offset]).map_or(0, |end| end + 1);
    let end = memchr::memchr(b'\n', &input[offset..]).map_or(input.len(), |length| offset + length);
    (memchr::memchr_iter(b'\n', &input[..start]).count() + 1, offset - start + 1, &input[start..end])
}
