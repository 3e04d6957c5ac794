//! An ICPC or Kattis problem package, in the legacy, 2023-07 or 2025-09 format.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::checker::ProgramChecker;
use super::icpc_groups::{Groups, words};
use super::interactor::Interactor;
use super::own::validate_with;
use super::workshop::{Tool, Workshop};
use super::{icpc_solutions, unsupported};
use crate::compare::{Comparison, IcpcRule};
use crate::files;
use crate::problem::{About, Judging, Part, Problem, TimeLimit, Valid};
use crate::settings::Convention;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Description {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Value,
    name: Value,
    validation: Value,
    validator_flags: Value,
    #[serde(alias = "scoring")]
    grading: Value,
    languages: Value,
    constants: BTreeMap<String, Value>,
    limits: PackageLimits,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PackageLimits {
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: BTreeMap<String, f64>,
    memory: Option<f64>,
    output: Option<f64>,
}

/// The keys of problem.yaml that change no verdict.
const DESCRIPTIVE_KEYS: &[&str] = &[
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

struct Package {
    about: About,
    groups: Groups,
    flags: Vec<String>,
    is_scored: bool,
    output_validators: Arc<[Tool]>,
    input_validators: Vec<Tool>,
    reference: Option<Tool>,
}

pub fn open(about: About, folder: &Path, workshop: &Arc<Workshop>) -> Result<Arc<dyn Problem>> {
    let path = folder.join("problem.yaml");
    let description: Description = files::read_yaml(&path)?;
    let is_legacy = match description.problem_format_version.as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2023-07" | "2023-07-draft" | "2025-09") => false,
        Some(other) => return Err(unsupported(&path, &format!("the format version `{other}`"))),
    };
    let kinds = [words(&description.kind), words(&description.validation)].concat();
    let is = |kind: &str| kinds.iter().any(|word| word == kind);
    refuse_what_we_lack(&description, &kinds, folder)?;

    let programs = |names: &[&str]| -> Vec<PathBuf> {
        names.iter().flat_map(|name| files::entries(&folder.join(name)).unwrap_or_default()).collect()
    };
    let is_program = |path: &PathBuf| {
        !path
            .extension()
            .is_some_and(|end| ["h", "hpp", "ctd", "viva", "md"].iter().any(|other| end == *other))
    };
    let open_all = |role, paths: Vec<PathBuf>| -> Result<Vec<Tool>> {
        paths.into_iter().filter(is_program).map(|path| Tool::open(role, &path, workshop)).collect()
    };
    let output_validators = match folder.join("output_validator") {
        _ if is_legacy && !is("custom") => Vec::new(),
        single if single.is_dir() => vec![single],
        _ => programs(&["output_validators"]),
    };
    let output_validators: Arc<[Tool]> = open_all("output validator", output_validators)?.into();
    ensure!(
        !(is("custom") || is("interactive")) || !output_validators.is_empty(),
        "{} asks for an output validator, and the package has none",
        path.display()
    );
    // One in a language that is not in our table only costs a check of the inputs.
    let input_validators =
        programs(&["input_validators", "input_format_validators"]).into_iter().filter(is_program);
    let input_validators: Vec<Tool> =
        input_validators.flat_map(|path| Tool::open("input validator", &path, workshop)).collect();
    let accepted = programs(&["submissions/accepted"]).into_iter().filter(|_| !is("interactive"));
    let reference = accepted.flat_map(|path| Tool::open("solution", &path, workshop)).next();

    let title = description
        .name
        .as_str()
        .or_else(|| description.name["en"].as_str())
        .unwrap_or(&about.name)
        .to_owned();
    let is_text = |path: &PathBuf| path.extension().is_some_and(|end| end == "md" || end == "tex");
    let statement = programs(&["statement", "problem_statement"]).into_iter().find(is_text);
    let about = About {
        title,
        statement: statement.map(|path| files::read_document(&path)).transpose()?.unwrap_or_default(),
        time_limit: time_limit(&description.limits, is_legacy, folder)?,
        memory_mib: description.limits.memory.unwrap_or(2048.0),
        output_mib: Some(description.limits.output.unwrap_or(8.0)),
        solutions: icpc_solutions::declared(&folder.join("submissions"), is_legacy)?,
        has_reference: reference.is_some(),
        has_validator: !input_validators.is_empty(),
        is_interactive: is("interactive"),
        case_folder: Some(folder.join("data")),
        ..about
    };
    let groups = Groups::read(&folder.join("data"), is_legacy)?;
    let flags = words(&description.validator_flags);
    Ok(Arc::new(Package {
        about,
        groups,
        flags,
        is_scored: is("scoring"),
        output_validators,
        input_validators,
        reference,
    }))
}

fn refuse_what_we_lack(description: &Description, kinds: &[String], folder: &Path) -> Result<()> {
    let path = folder.join("problem.yaml");
    let known_kinds = ["pass-fail", "scoring", "interactive", "default", "custom"];
    let lacking = [
        kinds
            .iter()
            .find(|kind| !known_kinds.contains(&kind.as_str()))
            .map(|kind| format!("`{kind}` problems")),
        description
            .rest
            .keys()
            .find(|key| !DESCRIPTIVE_KEYS.contains(&key.as_str()))
            .map(|key| format!("the key `{key}`")),
        (!description.constants.is_empty()).then(|| "`constants`".to_owned()),
        (description.grading["objective"] == "min").then(|| "`objective: min`".to_owned()),
        words(&description.languages)
            .iter()
            .any(|language| language != "all")
            .then(|| "a list of `languages`".to_owned()),
    ];
    if let Some(feature) = lacking.into_iter().flatten().next() {
        return Err(unsupported(&path, &feature));
    }
    let folders = [
        ("include", "included code"),
        ("graders", "custom graders"),
        ("static_validator", "static validators"),
    ];
    let present = folders
        .iter()
        .find(|(name, _)| files::entries(&folder.join(name)).is_ok_and(|entries| !entries.is_empty()));
    present.map_or(Ok(()), |(name, feature)| Err(unsupported(&folder.join(name), feature)))
}

fn time_limit(limits: &PackageLimits, is_legacy: bool, folder: &Path) -> Result<TimeLimit> {
    let from_file = |name: &str, key: &str| -> Option<f64> {
        let document = files::read_document(&folder.join(name)).ok()?;
        let value = document.lines().find_map(|line| line.trim().strip_prefix(key))?;
        value.trim_matches([' ', '=', '\'', '"']).parse().ok()
    };
    let stated = limits
        .time_limit
        .or_else(|| from_file(".timelimit", ""))
        .or_else(|| from_file("domjudge-problem.ini", "timelimit"));
    let factor = limits.time_multiplier.or(limits.time_multipliers.get("ac_to_time_limit").copied());
    let (factor, step) =
        (factor.unwrap_or(if is_legacy { 5.0 } else { 2.0 }), limits.time_resolution.unwrap_or(1.0));
    let numbers = [stated, Some(factor), Some(step), limits.memory, limits.output];
    ensure!(
        numbers.iter().flatten().all(|number| (0.001..1e6).contains(number)),
        "{}: every limit must be a positive number under a million",
        folder.join("problem.yaml").display()
    );
    Ok(stated.map_or(TimeLimit::FromSolutions { factor, margin: 0.0, step }, TimeLimit::Seconds))
}

impl Problem for Package {
    fn about(&self) -> &About {
        &self.about
    }

    fn validate(&self, input: &[u8]) -> Result<Valid> {
        // Their arguments differ from group to group, and an input alone has no group.
        if !self.groups.has_input_validator_arguments() {
            self.input_validators.iter().try_for_each(|tool| validate_with(tool, &[], input, &[42]))?;
        }
        Ok(Valid::default())
    }

    fn solve(&self, input: &[u8], answer: &mut dyn Write) -> Result<()> {
        let Some(reference) = &self.reference else { return self.about.solve(input, answer) };
        Ok(answer.write_all(&reference.output(&[], input)?)?)
    }

    fn judging(&self, case_name: &str) -> Result<Judging> {
        let arguments = [self.flags.clone(), self.groups.output_validator_arguments(case_name)].concat();
        let tools = self.output_validators.clone();
        Ok(if self.about.is_interactive {
            Judging::Play(Arc::new(Interactor { tools, arguments }))
        } else if tools.is_empty() {
            let rule = IcpcRule::from_flags(&arguments)
                .with_context(|| format!("in the package's flags for {case_name}"))?;
            Judging::Compare(Comparison::Icpc(rule))
        } else {
            Judging::Check(Arc::new(ProgramChecker { tools, convention: Convention::Kattis, arguments }))
        })
    }

    fn parts(&self, case_names: &[&str]) -> Result<Option<Vec<Part>>> {
        self.is_scored.then(|| self.groups.parts(case_names)).transpose()
    }
}
