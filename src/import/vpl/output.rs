//! Reads one of VPL's outputs. Its look decides how it is compared.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;

use crate::import::notes::quote;
use crate::text;

/// Python's patterns lack these classes of POSIX, and would read them as lists of letters.
const POSIX_CLASSES: [(&str, &str); 12] = [
    ("[:alnum:]", "0-9A-Za-z"),
    ("[:alpha:]", "A-Za-z"),
    ("[:blank:]", r" \t"),
    ("[:cntrl:]", r"\x00-\x1f\x7f"),
    ("[:digit:]", "0-9"),
    ("[:graph:]", "!-~"),
    ("[:lower:]", "a-z"),
    ("[:print:]", " -~"),
    ("[:punct:]", r"!-/:-@\[-`{-~"),
    ("[:space:]", r"\s"),
    ("[:upper:]", "A-Z"),
    ("[:xdigit:]", "0-9A-Fa-f"),
];

#[derive(Clone)]
pub struct Output {
    pub kind: Kind,
    /// The output in the form that `check.py` reads.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Text in quotes, which must be printed as it is.
    Quoted,
    Integers,
    Decimals,
    /// The output must end with these words, whatever its capitals and punctuation.
    Words,
    Pattern,
    /// Any other form, such as one with a leading `*`.
    Other,
}

impl Output {
    pub fn parse(value: &str) -> Result<Self> {
        if let Some(after_slash) = value.strip_prefix('/')
            && let Some((pattern, flags)) = after_slash.rsplit_once('/')
        {
            return Ok(Self {
                kind: Kind::Pattern,
                text: python_pattern(pattern, flags)?,
            });
        }
        Ok(Self {
            kind: kind_of(value),
            text: value.to_owned(),
        })
    }
}

fn kind_of(value: &str) -> Kind {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| text::regex(r#"(?s)^\*?".*"$"#));
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| text::regex(r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"));

    let without_stars = value.replace('*', " ");
    let is_numbers = without_stars
        .split_whitespace()
        .all(|piece| NUMBER.is_match(piece));
    let is_quoted = QUOTED.is_match(value);
    let compares_only_end = value.starts_with('*') && (is_quoted || is_numbers);
    if compares_only_end || !(is_quoted || value.contains(char::is_alphanumeric)) {
        Kind::Other
    } else if is_quoted {
        Kind::Quoted
    } else if !is_numbers && value.contains(|character: char| character.is_ascii_digit()) {
        // Among words VPL compares digits as text, where `ending` would take 2.5 for 2.50.
        Kind::Other
    } else if !is_numbers {
        Kind::Words
    } else if value.contains(['.', 'e', 'E']) {
        Kind::Decimals
    } else {
        Kind::Integers
    }
}

fn python_pattern(posix_pattern: &str, flags: &str) -> Result<String> {
    ensure!(
        flags.chars().all(|flag| matches!(flag, 'i' | 'm' | ' ')),
        "VPL reads this output as a /pattern/, and {} are not its flags `i` and `m`; correct them, \
         or put the output in quotes",
        quote(flags)
    );
    let mut pattern = posix_pattern.to_owned();
    for (class, characters) in POSIX_CLASSES {
        pattern = pattern.replace(class, characters);
    }
    let case_flag = if flags.contains('i') { "i" } else { "" };
    // In POSIX a dot matches a line end, unless the pattern works line by line.
    let line_flag = if flags.contains('m') { "m" } else { "s" };
    Ok(format!("/{pattern}/{case_flag}{line_flag}"))
}
