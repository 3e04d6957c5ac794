//! Reads the YAML files in an ICPC package's `data` folder, which hold settings for groups and
//! cases.
//!
//! An ICPC package is a problem in the format of contest judges such as Kattis.
//! A group is a folder of cases. Groups and cases are both named by their path below `data`, such
//! as `secret/small` or `secret/small/1`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::files;
use crate::packages::unsupported::unsupported;
use crate::packages::yaml::words;
use crate::tree::Tree;

/// The name of the group that holds everything, which is the `data` folder itself.
pub const ROOT_GROUP: &str = "";

/// A file with one of these names holds the settings of its folder. Any other YAML file, such as
/// `1.yaml`, holds the settings of one case.
const GROUP_SETTINGS_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// fleetgrade applies these keys.
const APPLIED_KEYS: &[&str] = &[
    "args",
    "output_validator_args",
    "output_validator_flags",
    "input_validator_args",
    "input_validator_flags",
    "scoring",
    "max_score",
    "score_aggregation",
    "require_pass",
    "grading",
    "reject_score",
    "range",
];
/// These keys are applied too. Only the oldest package format, which is called legacy, has them.
const LEGACY_SCORING_KEYS: &[&str] = &["on_reject", "grader_flags", "accept_score"];
/// These keys are ignored, since they have no effect on verdicts.
const IGNORED_KEYS: &[&str] = &[
    "hint",
    "description",
    "full_feedback",
    "input_visualizer_args",
    "output_visualizer_args",
];

type Settings = BTreeMap<String, Value>;

pub struct Groups {
    /// The settings of each group or case that has a YAML file.
    settings_by_name: BTreeMap<String, Settings>,
    data_folder: PathBuf,
}

/// The name of the group that directly holds this group or case.
pub fn parent_group(name: &str) -> &str {
    match name.rsplit_once('/') {
        Some((parent, _)) => parent,
        None => ROOT_GROUP,
    }
}

impl Groups {
    pub fn read(data_folder: &Path) -> Result<Self> {
        let no_file_limit = usize::MAX;
        let tree = Tree::read(data_folder, no_file_limit)?;
        let mut settings_by_name = BTreeMap::new();
        for file in tree.files.iter().chain(&tree.links) {
            let Some(stem) = file.name.strip_suffix(".yaml") else {
                continue;
            };
            if !can_hold_settings(&file.name) {
                continue;
            }

            // `secret/testdata.yaml` is for the group `secret`, and `secret/1.yaml` is for the case
            // `secret/1`.
            let is_for_group = GROUP_SETTINGS_FILES.contains(&files::name_of(&file.path).as_str());
            let name = if is_for_group {
                parent_group(stem)
            } else {
                stem
            };
            settings_by_name.insert(name.to_owned(), read_settings(&file.path)?);
        }
        Ok(Self {
            settings_by_name,
            data_folder: data_folder.to_owned(),
        })
    }

    /// The value that this very group or case gives to a key.
    pub fn direct_value(&self, name: &str, key: &str) -> Option<&Value> {
        let settings = self.settings_by_name.get(name)?;
        if let Some(value) = settings.get(key) {
            return Some(value);
        }

        // The package format's draft of 2023-07 nests the scoring keys in a table `scoring`, and
        // gives two of them shorter names there.
        let draft_key = match key {
            "max_score" => "score",
            "score_aggregation" => "aggregation",
            _ => key,
        };
        settings.get("scoring")?.get(draft_key)
    }

    /// The value that this group or case gives to a key. If it gives none, the value is inherited
    /// from the nearest enclosing group that gives one.
    pub fn inherited_value(&self, name: &str, key: &str) -> Option<&Value> {
        if let Some(value) = self.direct_value(name, key) {
            return Some(value);
        }
        if name == ROOT_GROUP {
            return None;
        }
        self.inherited_value(parent_group(name), key)
    }

    /// The arguments for the program that judges the outputs of this group or case.
    pub fn output_validator_arguments(&self, name: &str) -> Vec<String> {
        // Older versions of the format call this key `output_validator_flags`.
        let value = self
            .inherited_value(name, "output_validator_args")
            .or_else(|| self.inherited_value(name, "output_validator_flags"));
        value.map(words).unwrap_or_default()
    }

    /// The arguments for the student's program, for each group or case that has any.
    pub fn program_arguments(&self) -> BTreeMap<String, Vec<String>> {
        let mut arguments_by_name = BTreeMap::new();
        for name in self.settings_by_name.keys() {
            if let Some(arguments) = self.inherited_value(name, "args") {
                arguments_by_name.insert(name.clone(), words(arguments));
            }
        }
        arguments_by_name
    }

    pub fn has_input_validator_arguments(&self) -> bool {
        self.all_keys()
            .any(|key| key.starts_with("input_validator_"))
    }

    /// Whether any group uses a scoring key of the legacy format. Such a package is scored in the
    /// legacy way even if it claims a newer format. The format's own tool, `problemtools`, does the
    /// same.
    pub fn has_legacy_scoring_keys(&self) -> bool {
        self.all_keys()
            .any(|key| LEGACY_SCORING_KEYS.contains(&key.as_str()))
    }

    fn all_keys(&self) -> impl Iterator<Item = &String> {
        self.settings_by_name.values().flat_map(Settings::keys)
    }

    /// The groups and cases that have settings, apart from the root group.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let names = self.settings_by_name.keys();
        names.filter(|name| *name != ROOT_GROUP)
    }

    /// The error for a feature that this group or case asks for, and that fleetgrade lacks.
    pub fn unsupported_in(&self, name: &str, feature: &str) -> anyhow::Error {
        unsupported(&self.data_folder.join(name), feature)
    }
}

/// Whether a YAML file at this path holds settings. It must lie directly in `data`, or below
/// `sample` or `secret`. A folder such as `1.files/` is left out, since it holds files that a case
/// gives to the program.
fn can_hold_settings(path_in_data: &str) -> bool {
    if path_in_data.contains(".files/") {
        return false;
    }
    match path_in_data.split_once('/') {
        Some((top_folder, _)) => top_folder == "sample" || top_folder == "secret",
        None => true,
    }
}

/// Reads one YAML file, and refuses it if it asks for something that fleetgrade cannot do.
fn read_settings(path: &Path) -> Result<Settings> {
    let settings: Settings = files::read_yaml(path)?;

    let known_keys = [APPLIED_KEYS, LEGACY_SCORING_KEYS, IGNORED_KEYS].concat();
    for key in settings.keys() {
        if !known_keys.contains(&key.as_str()) {
            return Err(unsupported(path, &format!("the key `{key}`")));
        }
    }
    if settings.values().any(mentions_a_constant) {
        return Err(unsupported(path, "`constants` in a group's settings"));
    }
    Ok(settings)
}

/// Whether a value refers to one of the package's constants, as in `{{max_n}}`.
fn mentions_a_constant(value: &Value) -> bool {
    words(value).iter().any(|word| word.contains("{{"))
}
