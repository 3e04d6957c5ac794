//! Fills in an ICPC package's constants, which `problem.yaml` defines and which the package's
//! programs and statements refer to as `{{name}}`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::bytes::{Captures, Regex};
use serde_json::Value;

use crate::execute::Machine;
use crate::files::{self, DATA_LIMIT};
use crate::packages::yaml::as_text;
use crate::tree::Tree;

/// The folders whose files may refer to constants.
const FOLDERS_WITH_CONSTANTS: [&str; 8] = [
    "input_format_validators",
    "output_validators",
    "problem_statement",
    "input_validators",
    "output_validator",
    "include",
    "submissions",
    "statement",
];
/// Matches a reference such as `{{max_n}}` or `{{max_n.tex}}`. A constant may have variants, which
/// are other ways to write it, such as one for a statement in TeX.
const REFERENCE: &str = r"\{\{(?<name>\w+)(?:\.(?<variant>\w+))?\}\}";
/// `{{max_n}}` is short for `{{max_n.value}}`.
const DEFAULT_VARIANT: &str = "value";

type Constants = BTreeMap<String, Value>;

/// Copies the package's programs and statements with the constants filled in, and returns the
/// folder of the copy. A package that has no constants is not copied, and its own folder is
/// returned. `machine` provides the temporary folder for the copy.
pub fn substitute_constants(
    package: &Path,
    constants: &Constants,
    machine: &Machine,
) -> Result<PathBuf> {
    if constants.is_empty() {
        return Ok(package.to_owned());
    }

    let reference_pattern = Regex::new(REFERENCE)?;
    let copy = machine.workspace()?.create_lasting_folder()?;
    for folder_name in FOLDERS_WITH_CONSTANTS {
        let folder = package.join(folder_name);
        if !folder.is_dir() {
            continue;
        }

        let max_files = usize::MAX;
        let tree = Tree::read(&folder, max_files)?;
        for file in tree.files.iter().chain(&tree.links) {
            // A symbolic link is copied only if it leads to a file.
            if !file.path.is_file() {
                continue;
            }
            let original = files::read(&file.path, DATA_LIMIT)?;
            let filled_in = reference_pattern.replace_all(&original, |reference: &Captures| {
                replacement_for(reference, constants)
            });
            let target = copy.join(folder_name).join(&file.name);
            fs::create_dir_all(files::folder_of(&target))?;
            fs::write(target, filled_in)?;
        }
    }
    Ok(copy)
}

fn replacement_for(reference: &Captures, constants: &Constants) -> Vec<u8> {
    let name = String::from_utf8_lossy(&reference["name"]);
    let variant = match reference.name("variant") {
        Some(capture) => String::from_utf8_lossy(capture.as_bytes()),
        None => DEFAULT_VARIANT.into(),
    };

    let Some(value) = look_up(&name, &variant, constants) else {
        // The braces may be ordinary code, such as the C array `{{1}}`, so they stay as they are.
        let whole_match = &reference[0];
        return whole_match.to_vec();
    };
    as_text(value).into_bytes()
}

/// The value of one variant of a constant. A constant is either a map of variants, or a single
/// value, which serves as its default variant.
fn look_up<'a>(name: &str, variant: &str, constants: &'a Constants) -> Option<&'a Value> {
    match constants.get(name)? {
        Value::Object(variants) => variants.get(variant),
        single_value if variant == DEFAULT_VARIANT => Some(single_value),
        _ => None,
    }
}
