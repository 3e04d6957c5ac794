//! A declaration says how one of an ICPC package's example solutions should fare when it is graded.
//!
//! It comes from the name of the solution's folder, from a comment in the solution's source, or
//! from an entry in `submissions.yaml`.
//!
//! The package format has four verdicts: AC (accepted), WA (wrong answer), TLE (time limit
//! exceeded) and RTE (run-time error).

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use globset::{Glob, GlobBuilder};
use serde::Deserialize;
use serde_json::Value;

use crate::packages::yaml::as_number;
use crate::problem::{DeclaredSolution, Expectation};
use crate::verdict::Verdict;
use crate::{files, text};

/// These keys of `submissions.yaml` are ignored, since they have no effect on verdicts.
const IGNORED_KEYS: &[&str] = &["language", "authors", "model_solution"];
/// Matches a comment such as `@EXPECTED-RESULTS@: CORRECT, TIMELIMIT`, and captures the verdicts.
const EXPECTED_RESULTS_COMMENT: &str = r"@EXPECTED-RESULTS@:([A-Z, -]+)";

#[derive(Clone, Default, Deserialize)]
pub struct Declaration {
    /// Every case must get one of these verdicts.
    pub permitted: Option<Vec<String>>,
    /// At least one case must get one of these verdicts.
    pub required: Option<Vec<String>>,
    /// The exact score, or a list of the least and the greatest score.
    score: Option<Value>,
    /// Text that the checker must print for some case.
    message: Option<String>,
    /// Whether the solution's running time is used to work out the time limit.
    pub use_for_time_limit: Option<Value>,
    /// The file or the class at which the solution starts.
    entrypoint: Option<String>,
    /// Any other key is a glob of case names, and holds a declaration for just those cases.
    #[serde(flatten)]
    other_keys: BTreeMap<String, Value>,
}

impl Declaration {
    /// Returns what the name of a folder such as `wrong_answer` says about the solutions in that
    /// folder. `is_legacy` is true for the oldest package format, which permits more verdicts.
    pub fn from_folder_name(folder_name: &str, is_legacy: bool) -> Self {
        let declaration = Self::default();
        match folder_name {
            "accepted" => declaration.permit(&["AC"]),
            "wrong_answer" => declaration.permit(&["AC", "WA"]).require(&["WA"]),
            "time_limit_exceeded" if is_legacy => {
                declaration.permit(&["AC", "WA", "TLE"]).require(&["TLE"])
            }
            "time_limit_exceeded" => declaration.permit(&["AC", "TLE"]).require(&["TLE"]),
            "run_time_error" if is_legacy => declaration.require(&["RTE"]),
            "run_time_error" => declaration.permit(&["AC", "RTE"]).require(&["RTE"]),
            "rejected" => declaration.require(&["WA", "TLE", "RTE"]),
            "brute_force" => declaration
                .permit(&["AC", "TLE", "RTE"])
                .require(&["TLE", "RTE"]),
            "compiler_error" => declaration.require(&["COMPILER-ERROR"]),
            "output_limit" => declaration.require(&["OUTPUT-LIMIT"]),
            "no_output" => declaration.require(&["NO-OUTPUT"]),
            _ => declaration,
        }
    }

    /// Reads the verdicts from a comment in a source file, as the contest system DOMjudge does.
    /// Returns `None` if there is no such comment, or if the comment names an unknown verdict.
    pub fn from_source_comment(path: &Path) -> Option<Self> {
        let source = files::read_document(path).ok()?;
        // After this, `@expected_results@: wrong_answer` reads `@EXPECTED-RESULTS@: WRONG-ANSWER`.
        let normalised_source = source.to_uppercase().replace('_', "-");
        let captures = text::regex(EXPECTED_RESULTS_COMMENT).captures(&normalised_source)?;

        let verdict_list = captures[1].replace(',', " ");
        let names: Vec<&str> = verdict_list.split_whitespace().collect();
        if names.iter().any(|name| parse_verdict(name).is_err()) {
            return None;
        }
        // The comment lists alternatives, of which the solution must get at least one.
        Some(Self::default().require(&names))
    }

    fn permit(mut self, verdict_names: &[&str]) -> Self {
        self.permitted = Some(verdict_names.iter().map(ToString::to_string).collect());
        self
    }

    fn require(mut self, verdict_names: &[&str]) -> Self {
        self.required = Some(verdict_names.iter().map(ToString::to_string).collect());
        self
    }

    /// Adds everything that is declared here to what is expected of a solution.
    pub fn apply_to(&self, solution: &mut DeclaredSolution) -> Result<()> {
        let all_cases = None;
        self.apply_to_cases(solution, all_cases)
    }

    /// The declaration covers the cases that match `case_pattern`, or all cases if that is `None`.
    fn apply_to_cases(
        &self,
        solution: &mut DeclaredSolution,
        case_pattern: Option<&str>,
    ) -> Result<()> {
        let expectation = Expectation {
            cases: case_pattern.map(parse_glob).transpose()?,
            permitted_verdicts: parse_verdicts(self.permitted.as_deref().unwrap_or_default())?,
            required_verdicts: parse_verdicts(self.required.as_deref().unwrap_or_default())?,
            points_range: self.score.as_ref().map(parse_score_range).transpose()?,
            message: self.message.clone(),
            // Only the folder `partially_accepted` sets this. A declaration gives `score` instead.
            is_partial: false,
        };
        if self.expects_anything() {
            solution.expectations.push(expectation);
        }
        if let Some(entry_point) = &self.entrypoint {
            solution.entry_point = Some(entry_point.clone());
        }

        // Any other key is a pattern of cases, such as `secret/*`, with a declaration of its own.
        for (key, value) in &self.other_keys {
            if IGNORED_KEYS.contains(&key.as_str()) {
                continue;
            }
            let Ok(nested) = serde_json::from_value::<Self>(value.clone()) else {
                bail!("fleetgrade does not know the key `{key}`; correct or remove it");
            };
            nested.apply_to_cases(solution, Some(key))?;
        }
        Ok(())
    }

    fn expects_anything(&self) -> bool {
        self.permitted.is_some()
            || self.required.is_some()
            || self.score.is_some()
            || self.message.is_some()
    }
}

/// Reads `50` or `[40, 60]` as the least and the greatest score.
fn parse_score_range(score: &Value) -> Result<(f64, f64)> {
    if let Some(exact) = as_number(score) {
        return Ok((exact, exact));
    }
    match (as_number(&score[0]), as_number(&score[1])) {
        (Some(least), Some(greatest)) => Ok((least, greatest)),
        // The forms allowed are `score: 30` and `score: [20, 40]`.
        _ => bail!("`score` is neither a number nor two"),
    }
}

fn parse_verdicts(names: &[String]) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for name in names {
        verdicts.extend_from_slice(parse_verdict(name)?);
    }
    Ok(verdicts)
}

/// Translates the name of a verdict. The package format has only AC, WA, TLE and RTE, so one name
/// may cover several of fleetgrade's verdicts. The longer names come from DOMjudge.
///
/// `Pe` is a presentation error, and `Ce` a compile error. `Mle` and `Ole` mean that the memory or
/// the output limit was exceeded. Too much output can count as either WA or RTE.
fn parse_verdict(name: &str) -> Result<&'static [Verdict]> {
    match name {
        "AC" | "CORRECT" | "ACCEPTED" => Ok(&[Verdict::Ac]),
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => Ok(&[Verdict::Wa, Verdict::Pe, Verdict::Ole]),
        "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Ok(&[Verdict::Tle]),
        "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => Ok(&[Verdict::Re, Verdict::Mle, Verdict::Ole]),
        "OUTPUT-LIMIT" => Ok(&[Verdict::Ole]),
        "COMPILER-ERROR" => Ok(&[Verdict::Ce]),
        _ => bail!("`{name}` is not one of AC, WA, TLE and RTE"),
    }
}

/// Parses a pattern of solutions or of cases, such as `secret/{small, large}/*`.
pub fn parse_glob(pattern: &str) -> Result<Glob> {
    // No name in a package may hold a space, so a space in a pattern is only there for looks.
    let without_spaces = pattern.replace(' ', "");
    let glob = GlobBuilder::new(&without_spaces)
        // A `*` does not match a `/`.
        .literal_separator(true)
        // An alternative may be empty, as in `case{,-big}`.
        .empty_alternates(true)
        .build()?;
    Ok(glob)
}
