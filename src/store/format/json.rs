//! JSON text that is safe to print.

use anyhow::Result;
use serde::Serialize;

/// JSON escapes only some control characters. This escapes them all, since it may go to a terminal.
pub fn json(value: &impl Serialize) -> Result<String> {
    let mut json = serde_json::to_string_pretty(value)?;
    let is_raw_control = |character: char| character.is_control() && character != '\n';
    if json.contains(is_raw_control) {
        let escaped =
            |c: char| if is_raw_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
        json = json.chars().map(escaped).collect();
    }
    json.push('\n');
    Ok(json)
}
