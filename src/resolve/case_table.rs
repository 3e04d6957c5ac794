//! One table `[cases.NAME]` of a settings file.
//!
//! A table with a key such as `input` or `output` is a *written case*. Any other table only
//! describes the cases that its name matches, and that name may be a pattern such as `*-large`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::values::{self, Arguments, CompareMode, Points};
use crate::cases::{TablePlace, WrittenCase, with_last_line_end};
use crate::files;
use crate::problem::{Case, Expected, Invocation, NamedBytes};

const PATTERN_SIGNS: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table, as in [cases.NAME]"
)]
pub struct CaseTable {
    // Any of these keys makes the table a case.
    input: Option<String>,
    args: Option<Arguments>,
    /// The files that the program starts with, by their names.
    files: BTreeMap<String, String>,
    output: Option<String>,
    error: Option<String>,
    exit: Option<u8>,
    /// The files that the program must write, by their names.
    expect: BTreeMap<String, String>,

    // These keys describe a case.
    pub title: Option<String>,
    pub hint: Option<String>,
    pub weight: Option<Points>,
    pub public: Option<bool>,
    #[serde(deserialize_with = "values::in_any_case")]
    pub compare: Option<CompareMode>,

    #[serde(skip)]
    pub place: TablePlace,
}

impl CaseTable {
    pub fn is_case(&self) -> bool {
        self.input.is_some() || self.args.is_some() || !self.files.is_empty() || self.has_answer()
    }

    fn has_answer(&self) -> bool {
        self.output.is_some()
            || self.error.is_some()
            || self.exit.is_some()
            || !self.expect.is_empty()
    }

    /// Takes over the table of the same name from a nearer settings file. A nearer case replaces
    /// this one whole, since half of each would be no case at all.
    pub(super) fn override_with(&mut self, nearer: &Self) {
        let farther = self.clone();
        if nearer.is_case() || !farther.is_case() {
            self.clone_from(nearer);
        }
        self.title = nearer.title.clone().or(farther.title);
        self.hint = nearer.hint.clone().or(farther.hint);
        self.weight = nearer.weight.or(farther.weight);
        self.public = nearer.public.or(farther.public);
        self.compare = nearer.compare.or(farther.compare);
    }

    pub(super) fn to_written_case(&self, name: &str) -> Result<WrittenCase> {
        let case = self.to_case(name).with_context(|| self.place.to_string())?;
        Ok(WrittenCase {
            case,
            place: self.place.clone(),
            has_answer: self.has_answer(),
        })
    }

    fn to_case(&self, name: &str) -> Result<Case> {
        ensure!(
            !name.contains(PATTERN_SIGNS),
            "`{name}` is a pattern, which can only describe cases that exist; give this case a plain name"
        );
        ensure!(
            is_path_in_folder(name),
            "`{name}` cannot be the name of a case; choose one such as `empty-list`"
        );
        let input = Invocation {
            stdin: self
                .input
                .as_deref()
                .map(with_last_line_end)
                .unwrap_or_default(),
            arguments: self.args.clone().map(Vec::from).unwrap_or_default(),
            files: named_files(&self.files)?,
            empty_folders: Vec::new(),
        };
        let expected = Expected {
            stdout: self
                .output
                .as_deref()
                .map(with_last_line_end)
                .unwrap_or_default(),
            exit_code: self.exit,
            files: named_files(&self.expect)?,
            stderr: self.error.as_deref().map(with_last_line_end),
            ignores_stdout: self.has_answer() && self.output.is_none(),
        };
        Ok(Case::new(name, input, expected))
    }
}

fn is_path_in_folder(name: &str) -> bool {
    let has_odd_character = name.contains(char::is_control) || name.ends_with('/');
    !has_odd_character && files::join_inside(Path::new(""), name).is_ok()
}

fn named_files(texts_by_name: &BTreeMap<String, String>) -> Result<Vec<NamedBytes>> {
    let mut named = Vec::new();
    for (name, text) in texts_by_name {
        ensure!(
            is_path_in_folder(name),
            "`{name}` is no file in the program's folder; choose a name such as `data.txt`"
        );
        named.push(NamedBytes {
            name: name.clone(),
            bytes: with_last_line_end(text),
        });
    }
    Ok(named)
}
