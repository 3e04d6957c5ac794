//! Colours, headings and indentation for text in a terminal.
//!
//! A colour only repeats what the words say, so colours can be stripped where they are not wanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::text;
use crate::verdict::Verdict;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();

/// Puts the terminal's escape codes for a style around a text.
pub fn paint(style: Style, text: impl Display) -> String {
    // `{style}` turns the style on, and `{style:#}` turns it off.
    format!("{style}{text}{style:#}")
}

/// A verdict's abbreviation, such as `AC`, in its colour.
pub fn paint_verdict(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Ac => GOOD,
        // These are a presentation error (wrong spacing) and a failure of the grader itself.
        Verdict::Pe | Verdict::Je => DOUBTFUL,
        // These are a missing submission and a skipped case.
        Verdict::Ns | Verdict::Skip => FAINT,
        _ => BAD,
    };
    paint(style, verdict)
}

/// Removes all escape codes from a text.
pub fn strip_styles(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

/// A blank line, and then a title in bold.
pub(super) fn heading(title: &str) -> String {
    format!("\n{}\n", paint(STRONG, title))
}

/// Wraps prose into lines that start at the left margin.
pub(super) fn paragraph(prose: &str) -> String {
    let indent = 0;
    text::wrap(prose, indent)
}

/// Wraps prose into lines that are indented to stand under a heading.
pub(super) fn indented_paragraph(prose: &str) -> String {
    let indent = 2;
    text::wrap(prose, indent)
}

/// Indents each line of a quoted text, such as an input, without wrapping it.
pub fn indented(block: &str) -> String {
    let mut output = String::new();
    for line in block.lines() {
        let indented_line = format!("    {line}");
        output += indented_line.trim_end();
        output.push('\n');
    }
    output
}
