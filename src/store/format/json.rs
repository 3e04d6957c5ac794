//! JSON text that is safe to print.

use anyhow::Result;
use serde::Serialize;

/// JSON escapes only some control characters. This escapes them all, since it may go to a terminal.
pub fn json(value: &impl Serialize) -> Result<String> {
    let mut json = serde_json::to_string_pretty(value)?;
    let is_raw_control = |character: char| character.is_control() && character != '\n';
    // In UTF-8 each such character starts with one of these bytes, and a search for them is quick.
    let mut starts = memchr::memchr2_iter(0x7F, 0xC2, json.as_bytes());
    if starts.any(|start| json[start..].starts_with(is_raw_control)) {
        let escaped = |c: char| {
            if is_raw_control(c) {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.to_string()
            }
        };
        json = json.chars().map(escaped).collect();
    }
    json.push('\n');
    Ok(json)
}
