//! A package's programs, with the values of its `constants` in the place of their `{{names}}`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::bytes::{Captures, Regex};
use serde_json::Value;

use super::yaml::as_text;
use crate::execute::Machine;
use crate::files::{self, DATA_LIMIT};
use crate::tree::Tree;

const FOLDERS: [&str; 8] = [
    "input_format_validators",
    "output_validators",
    "problem_statement",
    "input_validators",
    "output_validator",
    "include",
    "submissions",
    "statement",
];

/// The folder that holds them: the package's own, or else a scratch copy.
pub fn sources(
    package: &Path,
    constants: &BTreeMap<String, Value>,
    machine: &Machine,
) -> Result<PathBuf> {
    if constants.is_empty() {
        return Ok(package.to_owned());
    }
    let sequence = Regex::new(r"\{\{(\w+)(?:\.(\w+))?\}\}")?;
    let value_of = |found: &Captures| {
        let word = |at| {
            found
                .get(at)
                .map(|own| String::from_utf8_lossy(own.as_bytes()))
        };
        let variant = word(2).unwrap_or("value".into());
        let value = match word(1).and_then(|name| constants.get(&*name)) {
            Some(Value::Object(variants)) => variants.get(&*variant),
            scalar => scalar.filter(|_| variant == "value"),
        };
        value.map_or(found[0].to_vec(), |own| as_text(own).into_bytes())
    };
    let copy = machine.workspace()?.lasting_folder()?;
    for name in FOLDERS
        .into_iter()
        .filter(|name| package.join(name).is_dir())
    {
        let Tree { files, links } = Tree::read(&package.join(name), usize::MAX)?;
        for file in files
            .iter()
            .chain(&links)
            .filter(|file| file.path.is_file())
        {
            let (target, text) = (
                copy.join(name).join(&file.name),
                files::read(&file.path, DATA_LIMIT)?,
            );
            std::fs::create_dir_all(files::folder_of(&target))?;
            std::fs::write(target, sequence.replace_all(&text, value_of))?;
        }
    }
    Ok(copy)
}
