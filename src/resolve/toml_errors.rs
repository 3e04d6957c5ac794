//! Words a fault in a settings file as `FILE:LINE: what is wrong; what to do`.

use std::path::Path;

use anyhow::anyhow;

use super::settings::Settings;
use crate::text;

pub fn explain_toml_error(error: &toml::de::Error, path: &Path, document: &str) -> anyhow::Error {
    let offset = error.span().map_or(0, |span| span.start);
    let line_number = text::line_at(document, offset);
    let line = document
        .lines()
        .nth(line_number - 1)
        .unwrap_or_default()
        .trim();
    let message = error.message().trim_end();
    anyhow!(
        "{}:{line_number}: {message}; {}",
        path.display(),
        remedy(message, line)
    )
}

fn remedy(message: &str, line: &str) -> &'static str {
    let is_unknown_key = message.starts_with("unknown field");
    if message.contains("escape") || message.contains("unicode value") {
        // That comes from text such as "C:\data" or "\d+" in double quotes.
        "put text with backslashes in single quotes"
    } else if line.trim_start_matches('[').starts_with("cases")
        && line.starts_with('[')
        && !message.contains("duplicate")
    {
        "write the heading as [cases.NAME], with quotes around a name that has a dot, a space or a `*`"
    } else if is_unknown_key && is_key_of_whole_file(line) {
        "move that line up, above the first heading in brackets"
    } else if message.contains("expected a map") && line.contains('.') {
        "put the file's name in quotes"
    } else if message.contains("sequence, expected a string") {
        "write one text, with \"\"\" around several lines"
    } else if message.contains("list of strings") {
        "put each value in quotes"
    } else if message.contains("expected a string") {
        "put the value in quotes"
    } else if message.starts_with("invalid basic string") && !line.contains("\"\"\"") {
        "close the quotes on that line, or put text of several lines between \"\"\" and \"\"\""
    } else if message.contains("expected u8") {
        "write a number from 0 to 255, without quotes"
    } else {
        "correct or remove that line"
    }
}

/// In TOML, a key belongs to the last heading above it, even after a blank line.
fn is_key_of_whole_file(line: &str) -> bool {
    toml::from_str::<Settings>(line).is_ok()
}
