//! Fills in a command's `{placeholders}`. A student's file name stays text, even inside a shell's script.

use std::path::Path;

/// Each placeholder with its words.
pub type Values<'a> = [(&'a str, Vec<String>)];

pub fn is_shell(tool: &str) -> bool {
    ["sh", "bash", "dash", "zsh"]
        .iter()
        .any(|name| Path::new(tool).ends_with(name))
}

pub fn expand(command: &[String], values: &Values) -> Vec<String> {
    let mut words = Vec::new();
    for (at, word) in command.iter().enumerate() {
        let follows_c =
            at > 0 && command[at - 1].starts_with('-') && command[at - 1].ends_with('c');
        let is_script = follows_c && command[..at].iter().any(|earlier| is_shell(earlier));
        match values.iter().find(|(name, _)| name == word) {
            Some((_, own)) if !is_script => words.extend_from_slice(own),
            _ => words.push(fill(word, values, is_script)),
        }
    }
    words
}

/// Goes through the word once, so that what was filled in is never read for more.
fn fill(mut rest: &str, values: &Values, is_script: bool) -> String {
    let (mut filled, mut open_quote) = (String::new(), None);
    while let Some(next) = rest.chars().next() {
        if let Some((name, words)) = values.iter().find(|(name, _)| rest.starts_with(name)) {
            filled += &if is_script {
                quoted(words, open_quote)
            } else {
                words.join(" ")
            };
            rest = &rest[name.len()..];
            continue;
        }
        let is_escaped = filled.ends_with('\\') && open_quote != Some('\'');
        if matches!(next, '"' | '\'') && !is_escaped && open_quote.is_none_or(|open| open == next) {
            open_quote = open_quote.xor(Some(next));
        }
        filled.push(next);
        rest = &rest[next.len_utf8()..];
    }
    filled
}

/// Steps out of the teacher's own quotes, and back in after the words.
fn quoted(words: &[String], open_quote: Option<char>) -> String {
    let quote = open_quote.map(String::from).unwrap_or_default();
    let words: Vec<String> = words
        .iter()
        .map(|word| format!("'{}'", word.replace('\'', r"'\''")))
        .collect();
    format!("{quote}{}{quote}", words.join(" "))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_name_is_one_word_of_a_script_however_the_teacher_quoted_it(
            name in r#"(\{binary\}|[a-z '"$`;\\*é]){1,8}"#, quote in "['\"]?",
        ) {
            let command = ["sh", "-c", &format!("cc {quote}{{main}}{quote} -o {{binary}}")].map(str::to_owned);
            let expanded = expand(&command, &[("{main}", vec![name.clone()]), ("{binary}", vec!["out".into()])]);
            prop_assert_eq!(shlex::split(&expanded[2]).unwrap(), ["cc", &name, "-o", "out"]);
        }
    }
}
