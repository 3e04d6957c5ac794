//! Fills in the placeholders of a command, such as `{main}` in `python3 {main}`.
//!
//! The values include students' file names. Inside a shell script they are quoted, so that a file
//! name can never be run as code.

use std::path::Path;

/// Each placeholder, with the words that replace it.
pub type Values<'a> = [(&'a str, Vec<String>)];

const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh"];

/// Fills in a command. A placeholder that is a whole argument becomes one argument for each of its
/// words, so `{sources}` may become `a.c` and `b.c`. A placeholder inside a longer argument, as in
/// `-Xmx{memory}m`, is replaced within that argument.
pub fn expand(command: &[String], values: &Values) -> Vec<String> {
    let mut expanded = Vec::new();
    for (index, argument) in command.iter().enumerate() {
        let earlier_arguments = &command[..index];
        let is_shell_script = is_followed_by_script(earlier_arguments);
        if is_shell_script {
            expanded.push(fill(argument, values, ArgumentKind::ShellScript));
        } else if let Some((_, words)) = values.iter().find(|(name, _)| name == argument) {
            expanded.extend_from_slice(words);
        } else {
            expanded.push(fill(argument, values, ArgumentKind::Plain));
        }
    }
    expanded
}

pub fn is_shell(tool: &str) -> bool {
    SHELLS.iter().any(|name| Path::new(tool).ends_with(name))
}

#[derive(Clone, Copy)]
enum ArgumentKind {
    Plain,
    ShellScript,
}

/// Whether the next argument after these is a script, as it is after `sh -c` or `bash -ec`.
fn is_followed_by_script(arguments: &[String]) -> bool {
    let ends_with_c_option = arguments
        .last()
        .is_some_and(|option| option.starts_with('-') && option.ends_with('c'));
    ends_with_c_option && arguments.iter().any(|word| is_shell(word))
}

/// Replaces the placeholders inside one argument. It makes a single pass, so a value that itself
/// looks like a placeholder is left alone.
fn fill(argument: &str, values: &Values, kind: ArgumentKind) -> String {
    let mut filled = String::new();
    let mut unread = argument;
    // This is the quote character that the script has opened and not yet closed, if any.
    let mut open_quote = None;

    while let Some(character) = unread.chars().next() {
        if let Some((name, words)) = values.iter().find(|(name, _)| unread.starts_with(name)) {
            let replacement = match kind {
                ArgumentKind::Plain => words.join(" "),
                ArgumentKind::ShellScript => quote_for_shell(words, open_quote),
            };
            filled += &replacement;
            unread = &unread[name.len()..];
            continue;
        }

        // The character is not part of a placeholder. If it is a quotation mark, it opens or closes
        // a quote, unless a backslash escapes it. Inside single quotes, a backslash escapes
        // nothing.
        let is_escaped = filled.ends_with('\\') && open_quote != Some('\'');
        if matches!(character, '"' | '\'') && !is_escaped {
            if open_quote.is_none() {
                open_quote = Some(character);
            } else if open_quote == Some(character) {
                open_quote = None;
            }
        }
        filled.push(character);
        unread = &unread[character.len_utf8()..];
    }
    filled
}

/// Puts each word in single quotes.
///
/// If the script has a quote open at this point, that quote is closed before the words and opened
/// again after them. So for the file `a b.c`, the script's `"{main}"` becomes `""'a b.c'""`. The
/// shell reads that as three parts of one word: an empty `""`, the name, and another empty `""`.
fn quote_for_shell(words: &[String], open_quote: Option<char>) -> String {
    let quoted_words: Vec<String> = words.iter().map(|word| in_single_quotes(word)).collect();
    let joined = quoted_words.join(" ");
    match open_quote {
        Some(quote) => format!("{quote}{joined}{quote}"),
        None => joined,
    }
}

/// Quotes one word. A shell has no escapes inside single quotes, so an apostrophe is put between
/// two quoted parts: `it's` becomes `'it'\''s'`.
pub fn in_single_quotes(word: &str) -> String {
    let escaped_word = word.replace('\'', r"'\''");
    format!("'{escaped_word}'")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Proptest generates strings from this pattern, such as `a'$ {binary}`. They mix letters,
    /// characters that a shell treats specially, and the placeholder `{binary}`.
    const AWKWARD_NAME: &str = r#"(\{binary\}|[a-z '"$`;\\*é]){1,8}"#;
    /// Generates a single quote, a double quote or nothing.
    const OPTIONAL_QUOTE: &str = "['\"]?";

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_file_name_stays_one_word_of_a_script_however_the_teacher_quoted_it(
            name in AWKWARD_NAME,
            quote in OPTIONAL_QUOTE,
        ) {
            let script = format!("cc {quote}{{main}}{quote} -o {{binary}}");
            let command = ["sh".to_owned(), "-c".to_owned(), script];
            let values = [("{main}", vec![name.clone()]), ("{binary}", vec!["out".into()])];

            let expanded = expand(&command, &values);

            let expanded_script = &expanded[2];
            let script_words = shlex::split(expanded_script).unwrap();
            prop_assert_eq!(script_words, ["cc", &name, "-o", "out"]);
        }
    }
}
