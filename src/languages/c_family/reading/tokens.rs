//! Splits C or C++ into tokens, which are its names, numbers, literals and signs.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(concat!(
        r"//[^\n]*|/\*(?s:.*?)\*/",
        // A raw string, with or without a word that marks its end.
        r#"|(?:u8|[uUL])?R"(?:\((?s:.*?)\)|\w+\((?s:.*?)\)\w+)""#,
        r#"|"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\.)*'"#,
        // A number may have `'` between its digits.
        r"|\d[\w.']*|[\w$]+|::|->|##|\S",
    ))
});

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// How many bytes of the code come before the token.
    pub offset: usize,
    /// How many line ends come before it.
    pub lines_before: usize,
}

/// The tokens of some code, without its comments.
pub fn tokens(code: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut lines_before = 0;
    let mut counted_bytes = 0;
    for found in TOKEN.find_iter(code) {
        lines_before += code[counted_bytes..found.start()].matches('\n').count();
        counted_bytes = found.start();
        let text = found.as_str();
        if !text.starts_with("//") && !text.starts_with("/*") {
            tokens.push(Token {
                text,
                offset: found.start(),
                lines_before,
            });
        }
    }
    tokens
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_') && !token.ends_with('"')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NOISE: [&str; 8] = [
        "// sum\n",
        "/* sum\n */",
        r#""sum \" sum""#,
        "'\"'",
        "R\"(sum\"\n)\"",
        "R\"x()\"sum)x\"",
        "1'000",
        "\n",
    ];

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn only_a_word_outside_comments_and_literals_is_found(
            before in prop::collection::vec(prop::sample::select(&NOISE[..]), 0..6),
            after in prop::collection::vec(prop::sample::select(&NOISE[..]), 0..6),
        ) {
            let start = before.join(" ");
            let code = format!("{start} sum {}", after.join(" "));
            let words: Vec<Token> = tokens(&code).into_iter().filter(|token| is_word(token.text)).collect();
            prop_assert_eq!(words.len(), 1);
            prop_assert_eq!(words[0].offset, start.len() + 1);
            prop_assert_eq!(words[0].lines_before, start.matches('\n').count());
        }
    }
}
