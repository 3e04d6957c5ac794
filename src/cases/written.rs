//! A case that is written in a settings file, and the writing of its answer into that file.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Item, Key, TableLike, Value};

use crate::files::{self, DOCUMENT_LIMIT};
use crate::problem::{Case, Expected};
use crate::text;

#[derive(Clone, Debug)]
pub struct WrittenCase {
    pub case: Case,
    pub place: TablePlace,
    /// Whether the case says anything of what a program must do.
    pub has_answer: bool,
}

/// Where a table stands in a settings file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TablePlace {
    pub file: PathBuf,
    pub line: usize,
}

impl fmt::Display for TablePlace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file.display(), self.line)
    }
}

/// Writes each case's answer into its table. The rest of the file stays as the teacher saved it,
/// with its comments, its line ends and its encoding.
pub fn write_answers_into_settings(file: &Path, solved_cases: &[Case]) -> Result<()> {
    // A link must stay a link, so the file that it leads to is replaced.
    let real_file = file.canonicalize()?;
    let (old_text, saved_as) = text::decode(&files::read(file, DOCUMENT_LIMIT)?);
    let line_end = ["\r\n", "\r"]
        .into_iter()
        .find(|end| old_text.contains(end))
        .unwrap_or("\n");
    let new_text =
        with_answers(&old_text.replace(line_end, "\n"), solved_cases)?.replace('\n', line_end);

    let bytes = saved_as.encode(&new_text);
    ensure!(
        text::decode(&bytes).0 == new_text,
        "{} is saved as {}, which cannot hold the answers; save it as UTF-8",
        file.display(),
        saved_as.name()
    );
    let permissions = fs::metadata(&real_file)?.permissions();
    ensure!(
        !permissions.readonly(),
        "{} is read-only; make it writable",
        file.display()
    );
    files::write(&real_file, &bytes)?;
    Ok(fs::set_permissions(&real_file, permissions)?)
}

fn with_answers(settings: &str, solved_cases: &[Case]) -> Result<String> {
    let mut document: DocumentMut = settings.parse()?;
    for Case { name, expected, .. } in solved_cases {
        let table = document
            .get_mut("cases")
            .and_then(|cases| cases.get_mut(name))
            .and_then(Item::as_table_like_mut)
            .with_context(|| format!("the case `{name}` is no longer there; run `solve` again"))?;
        set_answer(table, expected).with_context(|| format!("in the case `{name}`"))?;
    }
    Ok(document.to_string())
}

fn set_answer(table: &mut dyn TableLike, answer: &Expected) -> Result<()> {
    if !answer.ignores_stdout {
        set_value(table, "output", text_value(&answer.stdout)?);
    }
    if let Some(stderr) = &answer.stderr {
        set_value(table, "error", text_value(stderr)?);
    }
    if answer.exit_code.is_some() || table.contains_key("exit") {
        set_value(
            table,
            "exit",
            i64::from(answer.exit_code.unwrap_or(0)).into(),
        );
    }
    for file in &answer.files {
        let expected_files = table
            .entry("expect")
            .or_insert(toml_edit::value(toml_edit::InlineTable::new()))
            .as_table_like_mut()
            .context("`expect` is no table")?;
        set_value(expected_files, &file.name, text_value(&file.bytes)?);
    }
    Ok(())
}

/// A value that is replaced keeps its comment, and a new key is indented like the one above it.
fn set_value(table: &mut dyn TableLike, key: &str, mut value: Value) {
    if let Some(old_value) = table.get_mut(key).and_then(Item::as_value_mut) {
        if !says_the_same(old_value, &value) {
            *value.decor_mut() = old_value.decor().clone();
            *old_value = value;
        }
        return;
    }
    let last_key = table.iter().last().and_then(|(name, _)| table.key(name));
    let text_before = last_key.and_then(|above| above.leaf_decor().prefix()?.as_str());
    let mut new_key = Key::new(key);
    if let Some(indent) = text_before.and_then(|text| text.rsplit('\n').next()) {
        new_key.leaf_decor_mut().set_prefix(indent);
    }
    table.entry_format(&new_key).or_insert(Item::Value(value));
}

fn says_the_same(first: &Value, second: &Value) -> bool {
    match (first.as_str(), second.as_str()) {
        (Some(text), Some(other_text)) => {
            with_last_line_end(text) == with_last_line_end(other_text)
        }
        _ => first.as_integer() == second.as_integer(),
    }
}

/// What a text in the settings stands for.
pub fn with_last_line_end(text: impl AsRef<[u8]>) -> Vec<u8> {
    let mut bytes = text.as_ref().to_vec();
    if !bytes.is_empty() && !bytes.ends_with(b"\n") {
        bytes.push(b'\n');
    }
    bytes
}

/// A single line is written without its line end, which it gains again when it is read.
fn text_value(bytes: &[u8]) -> Result<Value> {
    let text = str::from_utf8(bytes)
        .ok()
        .context("the answer is not UTF-8 text; keep this case in files")?;
    match text.strip_suffix('\n') {
        Some(line) if !line.is_empty() && !line.contains('\n') => Ok(line.into()),
        _ => Ok(text.into()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::Invocation;

    fn answered(settings: &str, output: &str) -> String {
        let case = Case::new(
            "a",
            Invocation::default(),
            output.as_bytes().to_vec().into(),
        );
        with_answers(settings, &[case]).unwrap()
    }

    #[test]
    fn comments_and_indents_stay() {
        let settings = "# top\n[cases.a]  # first\n  # why\n  input  = '1'\n\n# next\n[cases.b]\n";
        assert_eq!(
            answered(settings, "2\n"),
            "# top\n[cases.a]  # first\n  # why\n  input  = '1'\n  output = \"2\"\n\n# next\n[cases.b]\n"
        );
        assert_eq!(
            answered("[cases.a]\noutput = '1' # old\nhint = 'x'\n", "2\n"),
            "[cases.a]\noutput = \"2\" # old\nhint = 'x'\n"
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_answer_is_read_back_from_any_form_of_table(output in "[a\"'\\\\\n\t #é]{0,12}\n") {
            for settings in ["[cases.a]\ninput = '1'", "[cases]\na.input = '1'", "cases = { a = { input = '1' } }"] {
                let table: toml::Table = answered(settings, &output).parse().unwrap();
                let written = table["cases"]["a"]["output"].as_str().unwrap();
                prop_assert!(written == output || written.to_owned() + "\n" == output);
            }
        }
    }
}
