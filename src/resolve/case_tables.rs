//! All the tables under `[cases]`: the cases that they write, and what they say of any case.
//!
//! Several tables may describe one case. Each key then comes from the strongest table that has it:
//! the case's own name beats a pattern, and a longer pattern beats a shorter one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::case_table::CaseTable;
use super::values::CompareMode;
use crate::cases::{TablePlace, WrittenCase};
use crate::problem::{Caption, matching_cases, pattern_strength};
use crate::text;

const MAX_TABLES: usize = 2000;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct CaseTables(BTreeMap<String, CaseTable>);

/// What the tables say of one case.
#[derive(Clone, Default)]
pub struct CaseDescription {
    pub caption: Caption,
    pub compare: Option<CompareMode>,
}

impl CaseTables {
    /// Finds the line at which each table stands in its file.
    pub(super) fn locate(&mut self, file: &Path, document: &str) -> Result<()> {
        #[derive(Deserialize)]
        struct TableNames {
            cases: BTreeMap<Spanned<String>, IgnoredAny>,
        }

        if self.0.is_empty() {
            return Ok(());
        }
        ensure!(
            self.0.len() <= MAX_TABLES,
            "{} has more than {MAX_TABLES} tables under [cases]; keep so many cases in files",
            file.display()
        );
        let names: TableNames = toml::from_str(document)?;
        for name in names.cases.keys() {
            if let Some(table) = self.0.get_mut(name.get_ref()) {
                table.place = TablePlace {
                    file: file.to_owned(),
                    line: text::line_at(document, name.span().start),
                };
            }
        }
        Ok(())
    }

    pub(super) fn override_with(&mut self, nearer: &Self) {
        for (name, table) in &nearer.0 {
            self.0.entry(name.clone()).or_default().override_with(table);
        }
    }

    /// Keeps only what can apply to a single input, which is graded without the rest of its set.
    pub(super) fn keep_only_descriptions(&mut self) {
        self.0.retain(|_, table| !table.is_case());
        for table in self.0.values_mut() {
            table.weight = None;
        }
    }

    pub fn has_written_cases(&self) -> bool {
        self.0.values().any(CaseTable::is_case)
    }

    pub fn has_comparisons(&self) -> bool {
        self.0.values().any(|table| table.compare.is_some())
    }

    /// The written cases, in the order of their files.
    pub fn written_cases(&self) -> Result<Vec<WrittenCase>> {
        let mut tables: Vec<_> = self.0.iter().filter(|(_, table)| table.is_case()).collect();
        tables.sort_by_key(|(_, table)| &table.place);
        tables
            .into_iter()
            .map(|(name, table)| table.to_written_case(name))
            .collect()
    }

    /// Where the case of this name is written, if it is a written case.
    pub fn place_of(&self, case_name: &str) -> Option<&TablePlace> {
        let table = self.0.get(case_name)?;
        table.is_case().then_some(&table.place)
    }

    /// The weights, by the name or the pattern that each is for.
    pub fn weights(&self) -> BTreeMap<String, f64> {
        let mut weights = BTreeMap::new();
        for (name, table) in &self.0 {
            if let Some(weight) = table.weight {
                weights.insert(name.clone(), weight.value());
            }
        }
        weights
    }

    /// What the tables say of each of these cases.
    pub fn describe(&self, case_names: &[&str]) -> Result<Vec<CaseDescription>> {
        let mut weakest_first: Vec<_> = self.0.iter().collect();
        weakest_first.sort_by_cached_key(|(name, _)| pattern_strength(name, case_names));

        let mut descriptions = vec![CaseDescription::default(); case_names.len()];
        for (name, table) in weakest_first {
            for index in cases_of_table(name, table, case_names)? {
                descriptions[index].add(table);
            }
        }
        Ok(descriptions)
    }

    /// Checks the tables against the names of a whole set, written cases included. A table that
    /// matches no case gives a warning, or an error if it was meant to change a mark or hide a case.
    pub fn check_names(&self, case_names: &[&str]) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for (name, table) in &self.0 {
            let place = &table.place;
            let indices = cases_of_table(name, table, case_names)?;
            if table.is_case() {
                ensure!(
                    indices.len() == 1,
                    "{place}: the name `{name}` is taken by another case, or by a folder of cases; \
                     rename one. To describe that case, keep only keys such as `title` here"
                );
            } else if indices.is_empty() {
                let message = format!(
                    "{place}: `{name}` matches no case; correct it, or make it a case with `input` \
                     and `output`. The cases are {}",
                    text::list(case_names)
                );
                let bears_on_marks = table.weight.is_some() || table.compare.is_some();
                ensure!(!bears_on_marks && table.public.is_none(), message);
                warnings.push(message);
            }
        }
        Ok(warnings)
    }
}

fn cases_of_table(name: &str, table: &CaseTable, case_names: &[&str]) -> Result<Vec<usize>> {
    matching_cases(name, case_names).with_context(|| {
        format!(
            "{}: `{name}` is not a valid pattern; correct it",
            table.place
        )
    })
}

impl CaseDescription {
    fn add(&mut self, stronger_table: &CaseTable) {
        if let Some(title) = &stronger_table.title {
            title.trim().clone_into(&mut self.caption.title);
        }
        if let Some(hint) = &stronger_table.hint {
            hint.trim().clone_into(&mut self.caption.hint);
        }
        self.caption.is_public = stronger_table.public.or(self.caption.is_public);
        self.compare = stronger_table.compare.or(self.compare);
    }
}
