//! A package's `submissions/`, with the verdicts that their folders and `submissions.yaml` declare.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use globset::GlobBuilder;
use serde::Deserialize;

use crate::files;
use crate::problem::DeclaredSolution;
use crate::tools::files_of;
use crate::verdict::Verdict::{self, Ac, Mle, Ole, Pe, Re, Tle, Wa};

#[derive(Default, Deserialize)]
struct Expectation {
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
}

/// The format has four verdicts, and counts ours among them.
fn verdicts<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Result<Vec<Verdict>> {
    let ours = |name: S| match name.as_ref() {
        "AC" => Ok(vec![Ac]),
        "WA" => Ok(vec![Wa, Pe, Ole]),
        "TLE" => Ok(vec![Tle]),
        "RTE" => Ok(vec![Re, Mle, Ole]),
        other => bail!("`{other}` is not one of AC, WA, TLE and RTE"),
    };
    Ok(names.into_iter().map(ours).collect::<Result<Vec<_>>>()?.concat())
}

pub fn declared(submissions: &Path, is_legacy: bool) -> Result<Vec<DeclaredSolution>> {
    let path = submissions.join("submissions.yaml");
    let expectations: BTreeMap<String, Option<Expectation>> = files::read_yaml(&path)?;
    let mut solutions = Vec::new();
    for folder in files::entries(submissions).unwrap_or_default().into_iter().filter(|entry| entry.is_dir()) {
        let kind = files::name_of(&folder);
        let any = "AC WA TLE RTE";
        let (permitted, required) = match (kind.as_str(), is_legacy) {
            ("accepted", _) => ("AC", "AC"),
            ("wrong_answer", _) => ("AC WA", "WA"),
            ("time_limit_exceeded", true) => ("AC WA TLE", "TLE"),
            ("time_limit_exceeded", false) => ("AC TLE", "TLE"),
            ("run_time_error", true) => (any, "RTE"),
            ("run_time_error", false) => ("AC RTE", "RTE"),
            ("rejected" | "partially_accepted", _) => (any, "WA TLE RTE"),
            ("brute_force", _) => ("AC TLE RTE", "TLE RTE"),
            _ => (any, any),
        };
        for entry in files::entries(&folder)? {
            let name = format!("{kind}/{}", files::name_of(&entry));
            let mut solution = DeclaredSolution {
                files: files_of(&entry)?,
                permitted: verdicts(permitted.split(' '))?,
                required: verdicts(required.split(' '))?,
                name,
            };
            for (pattern, expectation) in &expectations {
                let apply = |solution: &mut DeclaredSolution| {
                    let glob = GlobBuilder::new(pattern).literal_separator(true).build()?.compile_matcher();
                    let Some(expectation) = expectation
                        .as_ref()
                        .filter(|_| glob.is_match(&solution.name) || glob.is_match(&kind))
                    else {
                        return Ok(());
                    };
                    for (own, stated) in [
                        (&mut solution.permitted, &expectation.permitted),
                        (&mut solution.required, &expectation.required),
                    ] {
                        if let Some(names) = stated {
                            *own = verdicts(names)?;
                        }
                    }
                    anyhow::Ok(())
                };
                apply(&mut solution).with_context(|| format!("{}: under `{pattern}`", path.display()))?;
            }
            solutions.push(solution);
        }
    }
    Ok(solutions)
}
