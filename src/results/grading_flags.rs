//! The flags that say what a class is graded on, and how. A results folder remembers them, as
//! `store/memory.rs` describes.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::omit_defaults::is_default;

const LATENESS_KEYS: &[&str] = &["due", "zone", "grace", "late-penalty", "late-per-day"];

/// Each field is stored under the name of its flag.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GradingFlags {
    #[serde(default, skip_serializing_if = "is_default")]
    pub cases: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub problem: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub config: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub roster: Option<PathBuf>,
    #[serde(rename = "plain", default, skip_serializing_if = "is_default")]
    pub is_plain_layout: bool,
    /// The flags that are also settings. A switch that is off is not among them.
    #[serde(flatten)]
    pub settings: Table,
}

impl GradingFlags {
    /// Whether the flags say what to grade on.
    pub fn names_assignment(&self) -> bool {
        self.cases.is_some() || self.problem.is_some() || self.settings.contains_key("tests")
    }

    pub fn lateness_settings(&self) -> Table {
        let mut settings = self.settings.clone();
        settings.retain(|key, _| LATENESS_KEYS.contains(&key));
        settings
    }

    /// Only the flags that bear on the runs, which are those that `diff` takes too.
    pub fn without_roster_and_lateness(&self) -> Self {
        let mut flags = self.clone();
        flags.roster = None;
        flags
            .settings
            .retain(|key, _| !LATENESS_KEYS.contains(&key));
        flags
    }

    /// The flags as the words of a command, in the order of their names.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        for (name, value) in self.values_by_name() {
            let flag = format!("--{name}");
            match value {
                Value::Boolean(_) => arguments.push(flag),
                Value::String(text) => arguments.extend([flag, text]),
                Value::Array(texts) => {
                    for text in texts.iter().filter_map(Value::as_str) {
                        arguments.extend([flag.clone(), text.to_owned()]);
                    }
                }
                number => arguments.extend([flag, number.to_string()]),
            }
        }
        arguments
    }

    fn values_by_name(&self) -> Table {
        let mut values = self.settings.clone();
        let paths = [
            ("cases", &self.cases),
            ("config", &self.config),
            ("roster", &self.roster),
        ];
        for (name, given_path) in paths {
            if let Some(path) = given_path {
                values.insert(name.to_owned(), path.display().to_string().into());
            }
        }
        if let Some(problem) = &self.problem {
            values.insert("problem".to_owned(), problem.clone().into());
        }
        if self.is_plain_layout {
            values.insert("plain".to_owned(), true.into());
        }
        values
    }
}
