//! Changes pieces of a source file, and keeps every line's number, so that a compiler's message
//! still points at the line that the student sees.

use std::ops::Range;

/// Puts `text` in the place of some bytes of a file.
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { range, text }
    }

    pub fn remove(range: Range<usize>) -> Self {
        Self::replace(range, "")
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(offset..offset, text)
    }
}

/// The edited text, or `None` if there are no edits. The line breaks in a replaced range stay. An
/// edit that starts inside another is dropped.
pub fn apply_edits(text: &str, mut edits: Vec<Edit>) -> Option<String> {
    if edits.is_empty() {
        return None;
    }
    // At one offset an insertion comes first, and then the widest edit.
    edits.sort_by_key(|Edit { range, .. }| {
        (range.start, !range.is_empty(), std::cmp::Reverse(range.end))
    });

    let mut edited_text = String::new();
    let mut offset = 0;
    for edit in edits {
        if edit.range.start < offset {
            continue;
        }
        edited_text += &text[offset..edit.range.start];
        edited_text += &edit.text;
        offset = edit.range.end;
        edited_text.extend(text[edit.range].matches('\n'));
    }
    Some(edited_text + &text[offset..])
}

/// Turns all but the line breaks into spaces, so that offsets and lines stay as they are.
pub fn blank_out(bytes: &mut [u8]) {
    for byte in bytes {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_inside_a_removed_range_is_dropped_and_the_lines_stay() {
        let edits = vec![
            Edit::replace(2..3, "inner"),
            Edit::remove(2..5),
            Edit::insert(2, "+"),
        ];
        assert_eq!(apply_edits("a b\nc d", edits).unwrap(), "a +\n d");
    }
}
