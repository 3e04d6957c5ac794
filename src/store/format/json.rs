//! Writes JSON that is safe to print on a terminal.

use anyhow::Result;
use serde::Serialize;

/// The control character DEL.
const DELETE: u8 = 0x7F;
/// In UTF-8, the control characters U+0080 to U+009F all start with this byte.
const HIGH_CONTROL_FIRST_BYTE: u8 = 0xC2;

/// Serialises a value as indented JSON with a final newline.
///
/// JSON itself escapes only the control characters below U+0020. This function escapes the other
/// control characters too, since text from students could otherwise send commands to the teacher's
/// terminal.
pub fn to_printable_json(value: &impl Serialize) -> Result<String> {
    let mut text = serde_json::to_string_pretty(value)?;
    if has_unescaped_controls(&text) {
        text = escape_controls(&text);
    }
    text.push('\n');
    Ok(text)
}

/// Whether the text has a control character that must still be escaped. Only the bytes that can
/// start such a character are searched for, and the text is decoded only there. On a large
/// document, that is much quicker than decoding every character.
fn has_unescaped_controls(text: &str) -> bool {
    let mut offsets = memchr::memchr2_iter(DELETE, HIGH_CONTROL_FIRST_BYTE, text.as_bytes());
    offsets.any(|offset| text[offset..].starts_with(needs_escaping))
}

fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if needs_escaping(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// A raw newline is part of the indentation, so it stays.
fn needs_escaping(character: char) -> bool {
    character.is_control() && character != '\n'
}
