//! Formats counts, lists, numbers and paragraphs for messages, and reduces a text to plain words.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// A number with its noun: "1 case", "2 cases".
pub fn count(amount: usize, noun: &str) -> String {
    let plural_ending = if amount == 1 { "" } else { "s" };
    format!("{amount} {noun}{plural_ending}")
}

/// Joins names with commas. A long list is cut short, and ends with words such as "and 3 more".
pub fn list(names: impl IntoIterator<Item = impl ToString>) -> String {
    list_with_unnamed(names, 0)
}

/// Like `list`, but "and 3 more" also counts `unnamed_count` things whose names are not known.
pub fn list_with_unnamed(
    names: impl IntoIterator<Item = impl ToString>,
    unnamed_count: usize,
) -> String {
    const MAX_SHOWN: usize = 12;
    let names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    let (shown, hidden) = names.split_at(names.len().min(MAX_SHOWN));
    match hidden.len() + unnamed_count {
        0 => shown.join(", "),
        more_count => format!("{} and {more_count} more", shown.join(", ")),
    }
}

/// A mark or a limit with up to two decimals and no trailing zeros.
pub fn format_number(value: f64) -> String {
    // Adding zero turns -0.0 into 0.0, so that no mark is printed as "-0".
    format!("{:.2}", value + 0.0)
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

/// A paragraph, indented by `indent` spaces and wrapped for an 80-column terminal.
pub fn wrap(paragraph: &str, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let max_line_width = 79;
    let options = textwrap::Options::new(max_line_width)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent(&margin)
        .subsequent_indent(&margin);
    textwrap::fill(paragraph, options) + "\n"
}

/// The words of a name or a heading, without letter case, accents or punctuation.
/// "Número d'ID" becomes "numero d id".
pub fn plain_words(text: &str) -> String {
    // The Unicode form NFKD splits `é` into `e` and a separate accent, which can then be dropped.
    let plain_letters: String = text
        .nfkd()
        .filter(|&character| !is_combining_mark(character))
        .flat_map(char::to_lowercase)
        .collect();
    let words: Vec<&str> = plain_letters
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn things_without_names_are_counted_with_those_that_are_cut_off() {
        assert_eq!(list_with_unnamed(["a", "b"], 0), "a, b");
        assert_eq!(list_with_unnamed(["a", "b"], 3), "a, b and 3 more");
        assert!(list_with_unnamed(1..=14, 3).ends_with("11, 12 and 5 more"));
    }
}
