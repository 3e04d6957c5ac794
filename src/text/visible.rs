//! Makes any bytes safe to print. Control codes and invisible characters become escapes such as
//! `\x1B`, so that they can neither control a terminal nor hide from the reader.

use std::ops::RangeInclusive;

use unicode_width::UnicodeWidthChar;

/// A character as itself, or as an escape if it would not be seen.
pub fn draw_character(character: char) -> String {
    match character {
        '\t' => "\\t".to_owned(),
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        _ if character.is_ascii_control() => format!("\\x{:02X}", u32::from(character)),
        // This writes the character's code in hexadecimal, as in `\u{202E}`.
        _ if is_unseen(character) => format!("\\u{{{:X}}}", u32::from(character)),
        _ => character.to_string(),
    }
}

fn is_unseen(character: char) -> bool {
    let is_odd_space = character.is_whitespace() && character != ' ';
    let takes_no_room = character.width() == Some(0);
    character.is_control() || is_odd_space || (takes_no_room && !may_be_an_accent(character))
}

/// Whether a character with no width could be an accent or a vowel sign. Such marks are visible,
/// since they are drawn on the letter before them.
fn may_be_an_accent(character: char) -> bool {
    /// This character is in the range below, but it is no accent. It is an invisible mark that
    /// changes the direction of the text.
    const ARABIC_LETTER_MARK: char = '\u{61C}';
    const ACCENTS_AND_ALPHABETS: RangeInclusive<char> = '\u{300}'..='\u{1DFF}';
    ACCENTS_AND_ALPHABETS.contains(&character) && character != ARABIC_LETTER_MARK
}

/// Makes text of several lines safe to print. Line ends and tabs stay as they are.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), &['\n', '\t'])
}

/// Turns a name or a message into one line that is safe to print. A line of more than `max_chars`
/// characters is cut off with `…`.
pub fn one_line(bytes: impl AsRef<[u8]>, max_chars: usize) -> String {
    const MAX_BYTES_IN_A_CHARACTER: usize = 4;

    // The text may be huge, so only enough is escaped to show whether it is too long.
    let bytes = bytes.as_ref();
    let enough_bytes = max_chars
        .saturating_add(1)
        .saturating_mul(MAX_BYTES_IN_A_CHARACTER);
    let no_exceptions = [];
    let line = escape(&bytes[..bytes.len().min(enough_bytes)], &no_exceptions);
    if line.chars().count() <= max_chars {
        return line;
    }

    let start: String = line.chars().take(max_chars.saturating_sub(1)).collect();
    format!("{start}…")
}

/// The start of a text, safe to print, with a remark at the end if some was cut off.
pub fn excerpt(bytes: impl AsRef<[u8]>, max_lines: usize, max_bytes: usize) -> String {
    let bytes = bytes.as_ref();
    let mut end = bytes.len().min(max_bytes);
    let mut line_ends = memchr::memchr_iter(b'\n', &bytes[..end]);
    if let Some(last_line_end) = line_ends.nth(max_lines - 1) {
        end = last_line_end + 1;
    }

    let text = printable(&bytes[..end]);
    let bytes_cut = bytes.len() - end;
    if bytes_cut == 0 {
        return text;
    }
    format!(
        "{}\n[{bytes_cut} more bytes]\n",
        text.trim_end_matches('\n')
    )
}

/// Escapes invalid UTF-8, and every unseen character that is not among the `exceptions`.
fn escape(bytes: &[u8], exceptions: &[char]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let is_plain_ascii = matches!(character, ' '..='~');
            if is_plain_ascii || exceptions.contains(&character) {
                text.push(character);
            } else {
                text += &draw_character(character);
            }
        }
        for byte in chunk.invalid() {
            text += &format!("\\x{byte:02X}");
        }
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
        let max_lines = 2;
        let max_bytes = 100;
        assert_eq!(
            excerpt("1\n2\n3\n", max_lines, max_bytes),
            "1\n2\n[2 more bytes]\n"
        );
        assert_eq!(one_line("abcdef", 4), "abc…");
    }
}
