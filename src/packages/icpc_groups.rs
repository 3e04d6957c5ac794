//! The settings of a package's groups and cases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::unsupported::unsupported;
use super::yaml::words;
use crate::files;
use crate::tree::Tree;

#[rustfmt::skip]
const HONOURED_KEYS: &[&str] = &[
    "args", "output_validator_args", "output_validator_flags", "input_validator_args", "input_validator_flags",
    "scoring", "max_score", "score_aggregation", "require_pass", "grading", "reject_score", "range",
];
const LEGACY_SCORING_KEYS: &[&str] = &["on_reject", "grader_flags", "accept_score"];
const IDLE_KEYS: &[&str] = &[
    "hint",
    "description",
    "full_feedback",
    "input_visualizer_args",
    "output_visualizer_args",
];

pub struct Groups {
    /// By the path of the group or case below `data`; the top is the empty path.
    tables: BTreeMap<String, BTreeMap<String, Value>>,
    data: PathBuf,
}

pub fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(parent, _)| parent)
}

impl Groups {
    pub fn read(data: &Path) -> Result<Self> {
        let mut tables = BTreeMap::new();
        let Tree {
            files: plain,
            links,
        } = Tree::read(data, usize::MAX)?;
        let is_graded = |name: &str| {
            !name.contains(".files/")
                && name
                    .split_once('/')
                    .is_none_or(|(top, _)| top == "sample" || top == "secret")
        };
        for file in plain
            .iter()
            .chain(&links)
            .filter(|file| is_graded(&file.name))
        {
            let Some(stem) = file.name.strip_suffix(".yaml") else {
                continue;
            };
            let table: BTreeMap<String, Value> = files::read_yaml(&file.path)?;
            let known = [HONOURED_KEYS, LEGACY_SCORING_KEYS, IDLE_KEYS].concat();
            if let Some(key) = table.keys().find(|key| !known.contains(&key.as_str())) {
                return Err(unsupported(&file.path, &format!("the key `{key}`")));
            }
            if table
                .values()
                .any(|value| words(value).iter().any(|word| word.contains("{{")))
            {
                return Err(unsupported(&file.path, "`constants` in a group's settings"));
            }
            let is_group = matches!(
                files::name_of(&file.path).as_str(),
                "testdata.yaml" | "test_group.yaml"
            );
            tables.insert(if is_group { parent(stem) } else { stem }.to_owned(), table);
        }
        Ok(Self {
            tables,
            data: data.to_owned(),
        })
    }

    pub fn own(&self, name: &str, key: &str) -> Option<&Value> {
        let table = self.tables.get(name)?;
        // The 2023-07 draft nests these keys, under shorter names.
        let nested = || {
            table
                .get("scoring")?
                .get(key.trim_start_matches("max_").trim_start_matches("score_"))
        };
        table.get(key).or_else(nested)
    }

    pub fn inherited(&self, name: &str, key: &str) -> Option<&Value> {
        self.own(name, key).or_else(|| {
            if name.is_empty() {
                None
            } else {
                self.inherited(parent(name), key)
            }
        })
    }

    pub fn output_validator_arguments(&self, case_name: &str) -> Vec<String> {
        let keys = ["output_validator_args", "output_validator_flags"];
        keys.iter()
            .find_map(|key| self.inherited(case_name, key))
            .map(words)
            .unwrap_or_default()
    }

    /// The submission's, for each group or case that has any.
    pub fn arguments(&self) -> BTreeMap<String, Vec<String>> {
        let of_name = |name: &String| Some((name.clone(), words(self.inherited(name, "args")?)));
        self.tables.keys().filter_map(of_name).collect()
    }

    fn has_key(&self, fits: impl Fn(&str) -> bool) -> bool {
        self.tables
            .values()
            .flat_map(BTreeMap::keys)
            .any(|key| fits(key))
    }

    pub fn has_input_validator_arguments(&self) -> bool {
        self.has_key(|key| key.starts_with("input_validator_"))
    }

    /// As problemtools reads the 2023-07 draft.
    pub fn has_legacy_scoring(&self) -> bool {
        self.has_key(|key| LEGACY_SCORING_KEYS.contains(&key))
    }

    /// The groups and cases that have settings of their own.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.tables.keys().filter(|name| !name.is_empty())
    }

    pub fn refusal(&self, group: &str, feature: &str) -> anyhow::Error {
        unsupported(&self.data.join(group), feature)
    }
}
