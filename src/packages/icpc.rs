//! An ICPC or Kattis problem package, in the legacy, 2023-07 or 2025-09 format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::icpc_groups::Groups;
use super::icpc_solutions;
use super::yaml::words;
use crate::compare::{Comparison, IcpcRule};
use crate::files;
use crate::problem::{About, Judging, Problem, ProblemLimits, TimeLimit};
use crate::tools::{
    CheckerProgram, Convention, Interactor, SolutionProgram, Tool, Tools, ValidatorPrograms, unsupported,
};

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

pub fn open(named: Problem, folder: &Path, tools: &Tools) -> Result<Problem> {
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

    let output_validators =
        if is_legacy && !is("custom") { Vec::new() } else { output_validators(folder, tools)? };
    ensure!(
        !(is("custom") || is("interactive")) || !output_validators.is_empty(),
        "{} asks for an output validator, and the package has none",
        path.display()
    );
    let groups = Groups::read(&folder.join("data"), is_legacy)?;
    let judging_of = |name: &str| {
        let arguments =
            [words(&description.validator_flags), groups.output_validator_arguments(name)].concat();
        judging(&output_validators, arguments, is("interactive"))
            .with_context(|| format!("in the package's flags for data/{name}"))
    };
    let accepted = entries(folder, &["submissions/accepted"]).into_iter().filter(|_| !is("interactive"));
    let solution = accepted.flat_map(|path| tools.open("solution", &path)).next();

    Ok(Problem {
        about: about(&description, folder, named.about.clone())?,
        limits: ProblemLimits {
            time: time_limit(&description.limits, is_legacy, folder)?,
            memory_mib: description.limits.memory.unwrap_or(2048.0),
            output_mib: Some(description.limits.output.unwrap_or(8.0)),
            ..named.limits
        },
        judging: judging_of("")?,
        judging_by_name: groups
            .names()
            .map(|name| Ok((name.clone(), judging_of(name)?)))
            .collect::<Result<_>>()?,
        reference: solution.map(|tool| {
            Arc::new(SolutionProgram { tool, validator: None, exit_code: Default::default() }) as _
        }),
        validator: input_validators(folder, &groups, tools).map(|validators| Arc::new(validators) as _),
        solutions: icpc_solutions::declared(&folder.join("submissions"), is_legacy)?,
        scoring: is("scoring").then(|| Arc::new(groups) as _),
        ..named
    })
}

/// What lies in any of these folders of the package.
fn entries(package: &Path, folders: &[&str]) -> Vec<PathBuf> {
    folders.iter().flat_map(|name| files::entries(&package.join(name)).unwrap_or_default()).collect()
}

fn programs(package: &Path, folders: &[&str]) -> Vec<PathBuf> {
    const NOT_PROGRAMS: &[&str] = &["h", "hpp", "ctd", "viva", "md"];
    let mut paths = entries(package, folders);
    paths.retain(|path| !path.extension().is_some_and(|end| NOT_PROGRAMS.iter().any(|other| end == *other)));
    paths
}

fn output_validators(package: &Path, tools: &Tools) -> Result<Vec<Arc<Tool>>> {
    let single = package.join("output_validator");
    let paths = if single.is_dir() { vec![single] } else { programs(package, &["output_validators"]) };
    paths.iter().map(|path| tools.open("output validator", path)).collect()
}

fn input_validators(package: &Path, groups: &Groups, tools: &Tools) -> Option<ValidatorPrograms> {
    // One in a language that is not in our table only costs a check of the inputs.
    let paths = programs(package, &["input_validators", "input_format_validators"]);
    let found: Vec<_> = paths.iter().flat_map(|path| tools.open("input validator", path)).collect();
    let is_present = !found.is_empty();
    // Their arguments differ from group to group, and an input alone has no group.
    let tools = if groups.has_input_validator_arguments() { Vec::new() } else { found };
    is_present.then_some(ValidatorPrograms { tools, accepting: &[42] })
}

fn judging(validators: &[Arc<Tool>], arguments: Vec<String>, is_interactive: bool) -> Result<Judging> {
    Ok(match validators {
        [] => Judging::Compare(Comparison::Icpc(IcpcRule::from_flags(&arguments)?)),
        [tool, ..] if is_interactive => Judging::Play(Arc::new(Interactor { tool: tool.clone(), arguments })),
        tools => Judging::Check(Arc::new(CheckerProgram {
            tools: tools.to_vec(),
            convention: Convention::Kattis,
            arguments,
        })),
    })
}

fn about(description: &Description, package: &Path, of_folder: About) -> Result<About> {
    let title = description.name.as_str().or_else(|| description.name["en"].as_str());
    let is_text = |path: &PathBuf| path.extension().is_some_and(|end| end == "md" || end == "tex");
    let statement = entries(package, &["statement", "problem_statement"]).into_iter().find(is_text);
    Ok(About {
        title: title.map_or(of_folder.title, str::to_owned),
        statement: statement.map(|path| files::read_document(&path)).transpose()?.unwrap_or_default(),
        ..of_folder
    })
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
