//! Reads `problem.yaml`, the main file of an ICPC problem package.
//!
//! Fleetgrade silently ignores a key only if the key has no effect on verdicts. For any other key
//! that it cannot apply, the teacher gets an error or a warning that names the key.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::limits::Limits;
use crate::files;
use crate::packages::unsupported::unsupported;
use crate::packages::yaml::words;

const SUPPORTED_VERSIONS: &[&str] = &[
    "legacy",
    "legacy-icpc",
    "2023-07",
    "2023-07-draft",
    "2025-09",
];
/// The words that may stand under `type`. The oldest package format, which is called legacy, has
/// some of them under `validation` instead.
const SUPPORTED_TYPES: &[&str] = &[
    "pass-fail",
    "scoring",
    "interactive",
    "default",
    "custom",
    "score",
];
/// These keys are ignored, since they have no effect on verdicts.
const IGNORED_KEYS: &[&str] = &[
    "uuid",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "keywords",
    "version",
    "embargo_until",
    "allow_file_writing",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Description {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    problem_type: Value,
    /// The problem's title, or a table with its title in each language.
    name: Value,
    /// The legacy format's way to ask for a validator program, as in `custom interactive`.
    validation: Value,
    /// The arguments for the validator that judges outputs.
    pub validator_flags: Value,
    /// Says under `objective` whether a higher or a lower score is better.
    #[serde(alias = "scoring")]
    grading: Value,
    /// The programming languages that submissions may use.
    languages: Value,
    /// Named values that are substituted into the package's programs and statements.
    pub constants: BTreeMap<String, Value>,
    pub limits: Limits,
    #[serde(flatten)]
    /// Every key that has no field above.
    other_keys: BTreeMap<String, Value>,
}

impl Description {
    /// Reads the file, and refuses it if it asks for something that fleetgrade cannot do.
    pub fn read(path: &Path) -> Result<Self> {
        let description: Self = files::read_yaml(path)?;
        match description.first_unsupported_feature() {
            Some(feature) => Err(unsupported(path, &feature)),
            None => Ok(description),
        }
    }

    fn first_unsupported_feature(&self) -> Option<String> {
        if let Some(version) = &self.problem_format_version
            && !SUPPORTED_VERSIONS.contains(&version.as_str())
        {
            return Some(format!("the format version `{version}`"));
        }
        for problem_type in self.types() {
            if !SUPPORTED_TYPES.contains(&problem_type.as_str()) {
                return Some(format!("`{problem_type}` problems"));
            }
        }
        for key in self.other_keys.keys() {
            if !IGNORED_KEYS.contains(&key.as_str()) {
                return Some(format!("the key `{key}`"));
            }
        }
        if let Some(key) = self.limits.first_unknown_key() {
            return Some(format!("the limit `{key}`"));
        }
        if self.grading["objective"] == "min" {
            return Some("`objective: min`".to_owned());
        }
        None
    }

    /// The words under `type` and under `validation`, together.
    fn types(&self) -> Vec<String> {
        [words(&self.problem_type), words(&self.validation)].concat()
    }

    /// Whether a word such as `interactive` stands under `type` or under `validation`.
    pub fn has_type(&self, wanted_type: &str) -> bool {
        self.types().iter().any(|word| word == wanted_type)
    }

    /// Whether the package is in the oldest format, which is also the default.
    pub fn is_legacy(&self) -> bool {
        match &self.problem_format_version {
            Some(version) => version.starts_with("legacy"),
            None => true,
        }
    }

    /// The problem's only title, or else its English title.
    pub fn title(&self) -> Option<&str> {
        self.name.as_str().or_else(|| self.name["en"].as_str())
    }

    /// Returns a warning for each setting of the package that fleetgrade does not apply.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        // These are limits, such as the compile time, for which fleetgrade uses its own values.
        for key in self.limits.unapplied_keys() {
            caveats.push(format!(
                "the package's `{key}` is not applied; fleetgrade's own limit is"
            ));
        }

        let restricts_languages = words(&self.languages).iter().any(|word| word != "all");
        if restricts_languages {
            // Fleetgrade does not refuse a program for being in a language that is not listed.
            let caveat = "the package lists its `languages`, and a program in another is graded \
                          all the same";
            caveats.push(caveat.to_owned());
        }
        caveats
    }
}
