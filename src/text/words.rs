//! Small pieces of wording that messages share.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// "1 case", "2 cases".
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

/// "a, b, c", cut short after a dozen.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    const MOST: usize = 12;
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(MOST)
        .map(|item| item.to_string())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A mark or a limit with up to two decimals and no trailing zeros.
pub fn number(value: f64) -> String {
    format!("{:.2}", value + 0.0)
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

/// A paragraph indented by `indent` spaces and folded for an 80-column terminal.
pub fn wrap(paragraph: &str, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let options = textwrap::Options::new(79).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(
        paragraph,
        options.initial_indent(&margin).subsequent_indent(&margin),
    ) + "\n"
}

/// The words of a name or a heading, without letter case, accents or punctuation.
pub fn folded(text: &str) -> String {
    let plain: String = text
        .nfkd()
        .filter(|&c| !is_combining_mark(c))
        .flat_map(char::to_lowercase)
        .collect();
    plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
