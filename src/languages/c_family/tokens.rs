//! Splits a C or C++ file into tokens, and follows its `#if` lines as far as the file alone allows.
//!
//! A syntax tree is of no use for that, since the text under `#if 0` need not be code at all. A
//! *branch* is the text between two of `#if`, `#elif`, `#else` and `#endif`.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::languages::edits::blank_out;
use crate::text;

/// A function's body is looked for only within this many tokens from its name.
const MAX_HEAD_TOKENS: usize = 300;

/// A comment or a string need not be closed. Otherwise each unclosed one would be searched to the
/// end of the file.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(
        r##"(?xs)
        /\*.*?(?:\*/|\z) | //(?:\\\n|[^\n])*                                # a comment
        | \#(?:\\\n|"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\z)|[^\n])*             # a directive
        | R"\(.*?(?:\)"|\z) | "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'?   # a literal
        | [0-9](?:'?\w)* | \w+ | :: | -> | \S"##,
    )
});

/// Captures the `ifdef` and the `TEST` of `#ifdef TEST // comment`.
static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"(?s)^#\s*(\w*)\s*(.*?)\s*(?:/[/*].*)?$"));

/// Matches a condition of one word, such as `0`, `(TEST)` or `!defined(TEST)`.
static SIMPLE_CONDITION: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"^(!)?[\s(]*(?:defined\b)?[\s(]*(\w+)[\s)]*$"));

/// Whether the compiler sees a branch. The order is from the least to the most likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    Off,
    /// The branch needs a macro that the file does not define, as under `#ifdef TEST`.
    ProbablyOff,
    Unknown,
    ProbablyOn,
    On,
}

impl Switch {
    fn opposite(self) -> Self {
        match self {
            Self::Off => Self::On,
            Self::ProbablyOff => Self::ProbablyOn,
            Self::Unknown => Self::Unknown,
            Self::ProbablyOn => Self::ProbablyOff,
            Self::On => Self::Off,
        }
    }
}

/// A word, a literal, a sign, or a whole directive such as `#include <stdio.h>`.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
    pub switch: Switch,
}

impl<'a> Token<'a> {
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        let starts_word = |first: char| first.is_alphabetic() || first == '_';
        self.text.starts_with(starts_word) && !self.text.ends_with('"')
    }

    pub fn is_directive(&self) -> bool {
        self.text.starts_with('#')
    }

    /// A directive's keyword, and the text after it.
    pub fn directive(&self) -> Option<(&'a str, &'a str)> {
        if !self.is_directive() {
            return None;
        }
        let (_, [keyword, rest]) = DIRECTIVE.captures(self.text)?.extract();
        Some((keyword, rest))
    }

    /// The macro that a `#define` or an `#undef` is about.
    pub fn changed_macro(&self) -> Option<&'a str> {
        let ("define" | "undef", rest) = self.directive()? else {
            return None;
        };
        rest.split(|character: char| !character.is_alphanumeric() && character != '_')
            .next()
    }
}

/// The tokens that the compiler may see. Comments and the branches that are off are left out.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = all_tokens(text);
    tokens.retain(|token| token.switch != Switch::Off);
    tokens
}

/// The text with spaces in the place of the branches that are off.
pub fn compiled_text(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for token in all_tokens(text) {
        if token.switch == Switch::Off {
            blank_out(&mut bytes[token.range()]);
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// An `#if` whose `#endif` is yet to come.
struct OpenCondition {
    /// The switch of the text around the `#if`.
    outside: Switch,
    /// Whether one of the branches so far was taken.
    taken: Switch,
}

fn all_tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut macros = BTreeSet::new();
    let mut open_conditions: Vec<OpenCondition> = Vec::new();
    let mut switch = Switch::On;

    for found in TOKEN.find_iter(text) {
        let mut token = Token {
            text: found.as_str(),
            offset: found.start(),
            switch,
        };
        if token.text.starts_with("//") || token.text.starts_with("/*") {
            continue;
        }
        let (keyword, condition) = token.directive().unwrap_or_default();
        if keyword.starts_with("if") {
            open_conditions.push(OpenCondition {
                outside: switch,
                taken: Switch::Off,
            });
        }
        let starts_branch = keyword.starts_with("if") || keyword.starts_with("el");
        if starts_branch && let Some(open) = open_conditions.last_mut() {
            let holds = evaluate(keyword, condition, &macros);
            switch = open.outside.min(open.taken.opposite()).min(holds);
            open.taken = open.taken.max(holds);
            token.switch = open.outside;
        } else if keyword == "endif"
            && let Some(closed) = open_conditions.pop()
        {
            switch = closed.outside;
            token.switch = switch;
        } else if switch > Switch::ProbablyOff {
            macros.extend(token.changed_macro());
        }
        tokens.push(token);
    }
    tokens
}

/// Whether a branch's condition holds. `macros` are those that the file has defined or undefined.
fn evaluate(keyword: &str, condition: &str, macros: &BTreeSet<&str>) -> Switch {
    if keyword == "else" {
        return Switch::On;
    }
    let Some(captures) = SIMPLE_CONDITION.captures(condition) else {
        return Switch::Unknown;
    };
    let holds = match &captures[2] {
        "0" | "false" => Switch::Off,
        "1" => Switch::On,
        // A name such as `__linux__` is the compiler's.
        word if macros.contains(word) || word == "true" => Switch::Unknown,
        word if word.starts_with(char::is_alphabetic) => Switch::ProbablyOff,
        _ => Switch::Unknown,
    };
    let is_negated = keyword.ends_with("ndef") || captures.get(1).is_some();
    if is_negated { holds.opposite() } else { holds }
}

/// A function's definition at the top of a file, in the old style of C too.
pub struct FunctionTokens<'a> {
    pub name: Token<'a>,
    /// The words before the name, such as `static int`.
    pub specifiers: Vec<Token<'a>>,
    /// Whether the definition starts with its name, as `main() { }` does.
    pub is_untyped: bool,
    /// The tokens from the name to the closing brace. It is empty if that brace is not found.
    pub rest: Vec<Token<'a>>,
}

/// The functions that are defined outside any class or namespace.
pub fn top_level_functions<'a>(tokens: &[Token<'a>]) -> Vec<FunctionTokens<'a>> {
    let mut functions = Vec::new();
    let mut next_free_index = 0;
    for index in indices_outside_braces(tokens) {
        if index < next_free_index {
            continue;
        }
        let head_end = tokens.len().min(index + MAX_HEAD_TOKENS);
        let Some(body_index) = body_after(&tokens[..head_end], index) else {
            continue;
        };
        next_free_index = body_index;

        let earlier_tokens = tokens[..index].iter().rev();
        let specifiers = earlier_tokens.take_while(|token| token.is_word() || token.text == "::");
        let rest = match closing_index(tokens, body_index, "}") {
            Some(end) => tokens[index..=end].to_vec(),
            None => Vec::new(),
        };
        let is_untyped = tokens[..index]
            .last()
            .is_none_or(|token| token.is_directive() || matches!(token.text, ";" | "}"));
        functions.push(FunctionTokens {
            is_untyped,
            name: tokens[index],
            specifiers: specifiers.copied().collect(),
            rest,
        });
    }
    functions
}

/// The words outside every function's body, class and namespace.
pub fn words_outside_braces<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    indices_outside_braces(tokens)
        .into_iter()
        .filter(|&index| tokens[index].is_word())
        .map(|index| tokens[index].text)
        .collect()
}

fn indices_outside_braces(tokens: &[Token]) -> Vec<usize> {
    let mut indices = Vec::new();
    let mut depth = 0_usize;
    // Two branches may each open the same block. So each starts at the depth of its `#if`.
    let mut depths_at_ifs = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.directive().unwrap_or_default() {
            ("if" | "ifdef" | "ifndef", _) => depths_at_ifs.push(depth),
            ("elif" | "else", _) => depth = depths_at_ifs.last().copied().unwrap_or(depth),
            ("endif", _) => {
                depths_at_ifs.pop();
            }
            _ => {}
        }
        // The braces of `extern "C" { }` make no scope.
        let follows_linkage = index > 0 && tokens[index - 1].text == "\"C\"";
        match token.text {
            "{" if !follows_linkage => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ if depth == 0 => indices.push(index),
            _ => {}
        }
    }
    indices
}

/// If a function's definition has its name at `name_index`, returns where its body opens.
fn body_after(tokens: &[Token], name_index: usize) -> Option<usize> {
    let is_member = name_index > 0 && tokens[name_index - 1].text == "::";
    let has_parameters = tokens.get(name_index + 1)?.text == "(";
    let name = tokens[name_index];
    if !name.is_word() || name.text == "__attribute__" || is_member || !has_parameters {
        return None;
    }

    let parameters_end = closing_index(tokens, name_index + 1, ")")?;
    let parameters = &tokens[name_index + 1..parameters_end];
    // The old style of C declares the parameters between the brackets and the body.
    let mut declares_parameter = false;
    for (index, token) in tokens.iter().enumerate().skip(parameters_end + 1) {
        match token.text {
            "{" => return Some(index),
            ";" if declares_parameter => declares_parameter = false,
            ";" | "(" | ")" | "=" | "}" => return None,
            word => {
                let is_parameter = parameters.iter().any(|parameter| parameter.text == word);
                declares_parameter |= token.is_word() && is_parameter;
            }
        }
    }
    None
}

/// The index of the bracket that closes the one at `opening_index`.
fn closing_index(tokens: &[Token], opening_index: usize, closing_text: &str) -> Option<usize> {
    let opening_text = tokens[opening_index].text;
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(opening_index) {
        if token.text == opening_text {
            depth += 1;
        } else if token.text == closing_text {
            depth -= 1;
            if depth == 0 {
                return Some(index);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn function_names(text: &str) -> Vec<&str> {
        let functions = top_level_functions(&tokens(text));
        functions
            .iter()
            .map(|function| function.name.text)
            .collect()
    }

    #[test]
    fn definitions_are_found_in_every_style_and_prototypes_are_not() {
        let text = r#"int later(int n); int size = count(2);
            old(a, b) int a; char *b; { return inner(a); }
            auto arrow() -> int { }
            extern "C" { void linked() { } }
            struct Box { void method() { } };
            void Box::outside() { }"#;
        assert_eq!(function_names(text), ["old", "arrow", "linked"]);
    }

    /// Generates nested branches with constant conditions. The second text has only the words that
    /// a preprocessor keeps.
    fn branches() -> impl Strategy<Value = (String, String)> {
        let word = "[a-z]{3}".prop_map(|word| (format!("{word}\n"), word));
        word.prop_recursive(4, 24, 2, |inner| {
            (any::<bool>(), inner.clone(), inner).prop_map(|(holds, first, second)| {
                let condition = u8::from(holds);
                let text = format!("#if {condition}\n{}#else\n{}#endif\n", first.0, second.0);
                (text, if holds { first.1 } else { second.1 })
            })
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn only_the_branch_that_is_taken_is_seen((text, kept_word) in branches()) {
            prop_assert_eq!(words_outside_braces(&tokens(&text)), [kept_word]);
        }

        #[test]
        fn any_text_keeps_its_offsets(text in r#"(#if 0\n|#else\n|#endif\n|main|[(){};"'/*\\é\n]){0,30}"#) {
            function_names(&text);
            prop_assert_eq!(compiled_text(&text).len(), text.len());
        }
    }
}
