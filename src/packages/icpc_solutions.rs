//! A package's `submissions/`, with what their folders and `submissions.yaml` declare.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use globset::{Glob, GlobBuilder};
use serde::Deserialize;
use serde_json::Value;

use super::yaml::as_number;
use crate::problem::{DeclaredSolution, Expectation};
use crate::tools::files_of;
use crate::verdict::Verdict::{self, Ac, Ce, Mle, Ole, Pe, Re, Tle, Wa};
use crate::{files, text};

const IDLE_KEYS: &[&str] = &["language", "authors", "model_solution"];

/// What stands under a pattern of solutions, or under one of cases inside that.
#[derive(Clone, Default, Deserialize)]
struct Entry {
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
    score: Option<Value>,
    message: Option<String>,
    use_for_time_limit: Option<Value>,
    entrypoint: Option<String>,
    #[serde(flatten)]
    by_cases: BTreeMap<String, Value>,
}

/// The format has four verdicts, and counts ours among them. The longer names are DOMjudge's.
fn verdicts<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Result<Vec<Verdict>> {
    let ours = |name: S| match name.as_ref() {
        "AC" | "CORRECT" | "ACCEPTED" => Ok(vec![Ac]),
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => Ok(vec![Wa, Pe, Ole]),
        "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Ok(vec![Tle]),
        "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => Ok(vec![Re, Mle, Ole]),
        "OUTPUT-LIMIT" => Ok(vec![Ole]),
        "COMPILER-ERROR" => Ok(vec![Ce]),
        other => bail!("`{other}` is not one of AC, WA, TLE and RTE"),
    };
    Ok(names
        .into_iter()
        .map(ours)
        .collect::<Result<Vec<_>>>()?
        .concat())
}

/// What a folder's name declares.
fn of_folder(name: &str, is_legacy: bool) -> Entry {
    let (permitted, required) = match (name, is_legacy) {
        ("accepted", _) => ("AC", ""),
        ("wrong_answer", _) => ("AC WA", "WA"),
        ("time_limit_exceeded", true) => ("AC WA TLE", "TLE"),
        ("time_limit_exceeded", false) => ("AC TLE", "TLE"),
        ("run_time_error", true) => ("", "RTE"),
        ("run_time_error", false) => ("AC RTE", "RTE"),
        ("rejected", _) => ("", "WA TLE RTE"),
        ("brute_force", _) => ("AC TLE RTE", "TLE RTE"),
        ("compiler_error", _) => ("", "COMPILER-ERROR"),
        ("output_limit", _) => ("", "OUTPUT-LIMIT"),
        ("no_output", _) => ("", "NO-OUTPUT"),
        _ => ("", ""),
    };
    let list =
        |names: &str| (!names.is_empty()).then(|| names.split(' ').map(str::to_owned).collect());
    Entry {
        permitted: list(permitted),
        required: list(required),
        ..Entry::default()
    }
}

/// DOMjudge lets a comment in the source overrule the folder.
fn of_comment(path: &Path) -> Option<Entry> {
    let source = files::read_document(path)
        .ok()?
        .to_uppercase()
        .replace('_', "-");
    let names = text::pattern(r"@EXPECTED-RESULTS@:([A-Z, -]+)").captures(&source)?[1].to_owned();
    let names: Vec<String> = names
        .split([',', ' '])
        .filter(|own| !own.is_empty())
        .map(str::to_owned)
        .collect();
    verdicts(&names).ok().map(|_| Entry {
        required: Some(names),
        ..Entry::default()
    })
}

/// No name in a package has a space, so those in `{a, b}` mean nothing.
fn glob(pattern: &str) -> Result<Glob> {
    Ok(GlobBuilder::new(&pattern.replace(' ', ""))
        .literal_separator(true)
        .empty_alternates(true)
        .build()?)
}

fn matches(pattern: &str, name: &str) -> Result<bool> {
    let matcher = glob(pattern)?.compile_matcher();
    Ok(Path::new(name)
        .ancestors()
        .any(|part| matcher.is_match(part)))
}

impl Entry {
    fn add_to(&self, solution: &mut DeclaredSolution, cases: Option<&str>) -> Result<()> {
        let score = self.score.as_ref().map(|own| {
            as_number(own)
                .map(|exact| (exact, exact))
                .or_else(|| as_number(&own[0]).zip(as_number(&own[1])))
                .context("`score` is neither a number nor two")
        });
        let expectation = Expectation {
            cases: cases.map(glob).transpose()?,
            permitted: verdicts(self.permitted.iter().flatten())?,
            required: verdicts(self.required.iter().flatten())?,
            points: score.transpose()?,
            message: self.message.clone(),
            is_partial: false,
        };
        if self.permitted.is_some()
            || self.required.is_some()
            || self.score.is_some()
            || self.message.is_some()
        {
            solution.expectations.push(expectation);
        }
        solution.entry = self.entrypoint.clone().or(solution.entry.take());
        for (pattern, inner) in self
            .by_cases
            .iter()
            .filter(|(key, _)| !IDLE_KEYS.contains(&key.as_str()))
        {
            let inner: Self = serde_json::from_value(inner.clone())
                .ok()
                .with_context(|| {
                    format!("fleetgrade does not know the key `{pattern}`; correct or remove it")
                })?;
            inner.add_to(solution, Some(pattern))?;
        }
        Ok(())
    }
}

pub fn declared(submissions: &Path, is_legacy: bool) -> Result<Vec<DeclaredSolution>> {
    let path = submissions.join("submissions.yaml");
    let entries: BTreeMap<String, Option<Entry>> = files::read_yaml(&path)?;
    let mut solutions = Vec::new();
    for folder in files::entries(submissions)
        .unwrap_or_default()
        .into_iter()
        .filter(|entry| entry.is_dir())
    {
        let kind = files::name_of(&folder);
        let mut usual = of_folder(&kind, is_legacy);
        // Only the folder's own name replaces what it declares. Any other pattern adds to that.
        if let Some(Some(stated)) = entries.get(&kind) {
            usual.permitted.take_if(|_| stated.permitted.is_some());
            usual.required.take_if(|_| stated.required.is_some());
        }
        for source in files::entries(&folder)? {
            let mut solution = DeclaredSolution::new(
                format!("{kind}/{}", files::name_of(&source)),
                files_of(&source)?,
            );
            of_comment(&source)
                .unwrap_or(usual.clone())
                .add_to(&mut solution, None)?;
            solution
                .expectations
                .extend((kind == "partially_accepted").then(|| Expectation {
                    is_partial: true,
                    ..Expectation::default()
                }));
            let mut stated_use = None;
            for (pattern, entry) in entries
                .iter()
                .filter_map(|(pattern, own)| Some((pattern, own.as_ref()?)))
            {
                let place = || format!("{}: under `{pattern}`", path.display());
                if matches(pattern, &solution.name).with_context(place)? {
                    entry.add_to(&mut solution, None).with_context(place)?;
                    stated_use = entry.use_for_time_limit.as_ref().or(stated_use);
                }
            }
            let never_times_out = |own: &Expectation| {
                own.cases.is_none() && !own.permitted.is_empty() && !own.permitted.contains(&Tle)
            };
            let is_usually_timed = if is_legacy {
                kind == "accepted"
            } else {
                solution.expectations.iter().any(never_times_out)
            };
            solution.sets_time_limit = stated_use.map_or(is_usually_timed, |own| {
                *own == "lower" || (*own == true && is_usually_timed)
            });
            solutions.push(solution);
        }
    }
    Ok(solutions)
}
