//! Reads words, symbols and regular expressions from one line of a description.
//!
//! A *description* is how a teacher states the form of a problem's input. It has *fields* in
//! braces, such as `{int 1..9}` or `{text /[a-z]{1,5}/}`. A regular expression is also called a
//! *pattern*.

use super::error::{ParseResult, fail_at};

/// The words that may follow a regular expression inside a field.
const WORDS_AFTER_PATTERN: [&str; 3] = ["once", "sorted", "distinct"];

/// A cursor in a line. The methods that take something skip any spaces before it.
#[derive(Default)]
pub struct Scanner<'a> {
    /// The description from its very start to the end of the current line. Offsets into this text
    /// are therefore offsets into the description.
    pub text: &'a str,
    /// The byte that is read next.
    pub offset: usize,
}

/// A regular expression as it stands between two slashes.
pub struct PatternSource<'a> {
    pub text: &'a str,
    /// The byte of the description at which the text starts.
    pub offset: usize,
}

impl<'a> Scanner<'a> {
    /// The part of the line that has not been read yet.
    pub fn remaining(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// Moves past any spaces, and returns the new offset.
    pub fn skip_spaces(&mut self) -> usize {
        self.offset = self.text.len() - self.remaining().trim_start().len();
        self.offset
    }

    /// Moves past `symbol` if it comes next, and returns whether it did.
    pub fn take(&mut self, symbol: &str) -> bool {
        let is_next = self.remaining().trim_start().starts_with(symbol);
        if is_next {
            self.skip_spaces();
            self.offset += symbol.len();
        }
        is_next
    }

    /// Moves past `symbol`, or fails with a message that ends in `remedy`.
    pub fn expect(&mut self, symbol: &str, remedy: &str) -> ParseResult<()> {
        if self.take(symbol) {
            return Ok(());
        }
        let offset = self.skip_spaces();
        fail_at(offset, &format!("expected `{symbol}` here; {remedy}"))
    }

    pub fn expect_line_end(&mut self) -> ParseResult<()> {
        let offset = self.skip_spaces();
        if self.remaining().is_empty() {
            return Ok(());
        }
        let message = "the line should end here; remove the rest, or move it to a line of its own";
        fail_at(offset, message)
    }

    /// Returns the next word without moving past it. It is empty if no word comes next.
    pub fn peek_word(&self) -> &'a str {
        let remaining = self.remaining().trim_start();
        // A word can hold digits, but whatever starts with a digit is a number.
        if starts_with_digit(remaining) {
            return "";
        }
        let word_end = remaining.find(|character| !is_word_character(character));
        &remaining[..word_end.unwrap_or(remaining.len())]
    }

    /// Moves past the next word, and returns it. It is empty if no word comes next.
    pub fn take_word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.take(word);
        word
    }

    /// Moves past `keyword` if it is the next word, in upper or lower case. Returns whether it did.
    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        let is_next = self.peek_word().eq_ignore_ascii_case(keyword);
        if is_next {
            self.take_word();
        }
        is_next
    }

    /// Moves past a regular expression between slashes, such as `/[a-z]/`.
    pub fn take_pattern(&mut self) -> ParseResult<PatternSource<'a>> {
        self.expect("/", "a pattern stands between slashes, as in /[a-z]/")?;
        let Some(pattern) = text_before_closing_slash(self.remaining()) else {
            let opening_slash = self.offset - 1;
            return fail_at(opening_slash, "this pattern has no end; close it with `/`");
        };

        let source = PatternSource {
            text: pattern,
            offset: self.offset,
        };
        self.offset += pattern.len() + "/".len();
        Ok(source)
    }

    /// Whether a slash comes next that opens a regular expression, as in `{chars n /[ab]/}`. Any
    /// other slash is a division, as in `{list n/2 int 1..9}`.
    pub fn is_pattern_next(&self) -> bool {
        let Some(after_slash) = self.remaining().trim_start().strip_prefix('/') else {
            return false;
        };
        // A divisor never starts with one of these characters, so the slash must open a pattern.
        if after_slash.starts_with(['[', '\\', '.']) {
            return true;
        }

        // Otherwise it is a pattern only if it looks like one. First, it needs a closing slash.
        let Some(pattern) = text_before_closing_slash(after_slash) else {
            return false;
        };
        // In `{int 1..n/2} {int 1..m/2}`, the second slash belongs to another field.
        if pattern.contains('}') {
            return false;
        }
        // Last, the field's closing brace or a word such as `sorted` must follow the closing slash.
        let after_pattern = after_slash[pattern.len() + "/".len()..]
            .trim_start()
            .to_lowercase();
        after_pattern.starts_with('}')
            || WORDS_AFTER_PATTERN
                .iter()
                .any(|word| after_pattern.starts_with(word))
    }
}

pub fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The text up to the first slash that no backslash escapes, or `None` if there is no such slash.
fn text_before_closing_slash(text: &str) -> Option<&str> {
    let mut is_escaped = false;
    for (index, byte) in text.bytes().enumerate() {
        if is_escaped {
            is_escaped = false;
        } else if byte == b'\\' {
            is_escaped = true;
        } else if byte == b'/' {
            return Some(&text[..index]);
        }
    }
    None
}
