//! Colours. They only repeat what the words say, and are stripped where they are not wanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::verdict::Verdict;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn verdict(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Ac => GOOD,
        Verdict::Pe | Verdict::Je => DOUBTFUL,
        Verdict::Ns | Verdict::Skip => FAINT,
        _ => BAD,
    };
    paint(style, verdict)
}

pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

pub(super) fn heading(title: &str) -> String {
    format!("\n{}\n", paint(STRONG, title))
}

pub fn indented(block: &str) -> String {
    block
        .lines()
        .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
        .collect()
}
