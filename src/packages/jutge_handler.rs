//! A Jutge folder's `handler.yml`. Each key is honoured, changes no verdict, or is refused by its name.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::unsupported::unsupported;
use super::yaml::as_number;
use crate::compare::JutgeRule;
use crate::files;
use crate::verdict::Verdict;

/// A library that is not installed gives no mark, so `pylibs` needs no more.
const IDLE_KEYS: &[&str] = &[
    "func_name",
    "invisible_main",
    "pylibs",
    "continue_on_ee",
    "visibility",
    "del_files",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Handler {
    handler: Option<String>,
    pub solution: Option<String>,
    source_modifier: Option<String>,
    pub compilers: Value,
    checker: Option<String>,
    presentation_error: Value,
    time_factor: Value,
    time_constant: Value,
    separator: Option<String>,
    separator1: Option<String>,
    separator2: Option<String>,
    starting: String,
    ending: String,
    epsilon: Value,
    relative: Value,
    external_program: Option<String>,
    pub external_timeout: Option<f64>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

pub enum Checker {
    Rule(JutgeRule),
    Program(String),
}

impl Handler {
    pub fn read(path: &Path) -> Result<Self> {
        let own: Self = files::read_yaml(path)?;
        let other_than = |key: &str, value: &Option<String>, known: &[&str]| {
            value
                .as_ref()
                .filter(|own| !known.contains(&own.as_str()))
                .map(|own| format!("`{key}: {own}`"))
        };
        let lacking = [
            other_than("handler", &own.handler, &["std"]),
            other_than(
                "source_modifier",
                &own.source_modifier,
                &["none", "no_main", "structs"],
            ),
            (own.compilers.to_string().contains("\"Run") && !own.runs_its_input())
                .then(|| format!("`compilers: {}`", own.compilers)),
            own.rest
                .keys()
                .find(|key| !IDLE_KEYS.contains(&key.as_str()))
                .map(|key| format!("the key `{key}`")),
        ];
        lacking
            .into_iter()
            .flatten()
            .next()
            .map_or(Ok(own), |feature| Err(unsupported(path, &feature)))
    }

    pub fn has_own_main(&self) -> bool {
        self.source_modifier
            .as_ref()
            .is_some_and(|own| own != "none")
    }

    /// Each input is Python, which follows the student's.
    pub fn runs_its_input(&self) -> bool {
        self.compilers == "RunPython"
    }

    /// For fast, medium and slow languages.
    pub fn time_factors(&self) -> [f64; 3] {
        by_speed(&self.time_factor).unwrap_or([2.0; 3])
    }

    pub fn time_constants(&self) -> [f64; 3] {
        by_speed(&self.time_constant).unwrap_or([0.1; 3])
    }

    pub fn checker(&self, path: &Path) -> Result<Checker> {
        let is_on = |value: &Value| *value == true || *value == 1;
        let has_pe = self.presentation_error.is_null() || is_on(&self.presentation_error);
        let misspaced = if has_pe { Verdict::Pe } else { Verdict::Wa };
        let missing = |key| format!("{}: this checker needs `{key}`", path.display());
        let needed = |key, value: &Option<String>| {
            value
                .clone()
                .filter(|own| !own.is_empty())
                .with_context(|| missing(key))
        };
        Ok(Checker::Rule(
            match self.checker.as_deref().unwrap_or("std") {
                "std" => JutgeRule::Standard { misspaced },
                "loosy" => JutgeRule::Standard {
                    misspaced: Verdict::Ac,
                },
                "elastic" | "elastic1" => JutgeRule::Elastic {
                    separator: needed("separator", &self.separator)?,
                    misspaced,
                },
                "elastic2" => JutgeRule::DoublyElastic {
                    separators: [
                        needed("separator1", &self.separator1)?,
                        needed("separator2", &self.separator2)?,
                    ],
                    brackets: [self.starting.clone(), self.ending.clone()],
                    misspaced,
                },
                "epsilon" => JutgeRule::Epsilon {
                    epsilon: as_number(&self.epsilon).with_context(|| missing("epsilon"))?,
                    relative: is_on(&self.relative),
                },
                "external" => {
                    return needed("external_program", &self.external_program)
                        .map(Checker::Program);
                }
                other => return Err(unsupported(path, &format!("the checker `{other}`"))),
            },
        ))
    }
}

fn by_speed(stated: &Value) -> Option<[f64; 3]> {
    let fast = as_number(stated)
        .or_else(|| as_number(&stated[0]))
        .filter(|own| (0.0..1e6).contains(own))?;
    let medium = as_number(&stated[1]).unwrap_or(5.0 * fast);
    Some([fast, medium, as_number(&stated[2]).unwrap_or(2.0 * medium)])
}
