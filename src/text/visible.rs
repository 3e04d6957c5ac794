//! Makes anybody's bytes safe to print: nothing in them can steer a terminal or hide.

use unicode_width::UnicodeWidthChar;

/// A character as itself, or as an escape if it would not be seen.
pub fn draw_character(character: char) -> String {
    match character {
        '\t' => "\\t".to_owned(),
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        _ if character.is_ascii_control() => format!("\\x{:02X}", u32::from(character)),
        _ if is_unseen(character) => format!("\\u{{{:X}}}", u32::from(character)),
        _ => character.to_string(),
    }
}

fn is_unseen(character: char) -> bool {
    let is_accent = ('\u{300}'..='\u{1DFF}').contains(&character) && character != '\u{61C}';
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || (character.width() == Some(0) && !is_accent)
}

/// Text of several lines, with everything but line ends and tabs made visible.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), &['\n', '\t'])
}

/// A name or a message as one line of at most `most` characters.
pub fn one_line(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let bytes = bytes.as_ref();
    let text = escape(
        &bytes[..bytes.len().min(most.saturating_add(1).saturating_mul(4))],
        &[],
    );
    if text.chars().count() <= most {
        return text;
    }
    text.chars()
        .take(most.saturating_sub(1))
        .chain(['…'])
        .collect()
}

/// The start of a text, printable, with a remark where it was cut.
pub fn excerpt(bytes: impl AsRef<[u8]>, most_lines: usize, most_bytes: usize) -> String {
    let bytes = bytes.as_ref();
    let mut end = bytes.len().min(most_bytes);
    if let Some(last_line_end) = memchr::memchr_iter(b'\n', &bytes[..end]).nth(most_lines - 1) {
        end = last_line_end + 1;
    }
    let text = printable(&bytes[..end]);
    match bytes.len() - end {
        0 => text,
        left => format!("{}\n[{left} more bytes]\n", text.trim_end_matches('\n')),
    }
}

fn escape(bytes: &[u8], kept: &[char]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if matches!(character, ' '..='~') || kept.contains(&character) {
                text.push(character);
            } else {
                text += &draw_character(character);
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_bad_bytes_and_direction_marks_are_escaped() {
        assert_eq!(printable(b"\x1b[2Ja\xE0\r\n"), "\\x1B[2Ja\\xE0\\r\n");
        assert_eq!(one_line("é\u{202E}\u{9B}\n", 40), "é\\u{202E}\\u{9B}\\n");
    }

    #[test]
    fn long_texts_are_cut_and_say_so() {
        assert_eq!(excerpt("1\n2\n3\n", 2, 100), "1\n2\n[2 more bytes]\n");
        assert_eq!(one_line("abcdef", 4), "abc…");
    }
}
