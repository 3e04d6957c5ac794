//! A Jutge.org problem folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::yaml::as_number;
use crate::compare::{Comparison, JutgeRule};
use crate::files;
use crate::problem::{About, DeclaredSolution, Judging, Part, Problem, ProblemLimits, TimeLimit};
use crate::tools::{CheckerProgram, Convention, SolutionProgram, Tools, files_of, unsupported};
use crate::verdict::Verdict;

pub fn open(named: Problem, folder: &Path, tools: &Tools) -> Result<Problem> {
    let path = folder.join("handler.yml");
    let entries = files::entries(folder)?;
    if !path.exists() && entries.iter().any(|entry| entry.join("handler.yml").exists()) {
        return Err(unsupported(folder, "one folder for each language (name one of them with --problem)"));
    }
    if let Some(options) = entries.iter().find(|entry| entry.extension().is_some_and(|end| end == "ops")) {
        return Err(unsupported(options, "limits for one case (.ops files)"));
    }
    let handler: BTreeMap<String, Value> = files::read_yaml(&path)?;
    let word = |key: &str, default: &'static str| handler.get(key).and_then(Value::as_str).unwrap_or(default);
    let is_on = |key: &str, default| handler.get(key).map_or(default, |value| *value == true || *value == 1);
    for (key, plain) in [("handler", "std"), ("source_modifier", "none")] {
        if word(key, plain) != plain {
            return Err(unsupported(&path, &format!("`{key}: {}`", word(key, plain))));
        }
    }
    if let Some(key) = ["func_name", "pylibs"]
        .into_iter()
        .find(|key| handler.get(*key).is_some_and(|value| !value.is_null()))
    {
        return Err(unsupported(&path, &format!("`{key}`")));
    }

    let misspaced = if is_on("presentation_error", true) { Verdict::Pe } else { Verdict::Wa };
    let needed = |key| format!("{}: this checker needs `{key}`", path.display());
    let mut checker = None;
    let rule = match word("checker", "std") {
        "std" => JutgeRule::Standard { misspaced },
        "loosy" => JutgeRule::Standard { misspaced: Verdict::Ac },
        "elastic" | "elastic1" => {
            ensure!(!word("separator", "").is_empty(), needed("separator"));
            JutgeRule::Elastic { separator: word("separator", "").to_owned(), misspaced }
        }
        "epsilon" => {
            let epsilon = handler.get("epsilon").and_then(as_number);
            JutgeRule::Epsilon {
                epsilon: epsilon.with_context(|| needed("epsilon"))?,
                relative: is_on("relative", false),
            }
        }
        "external" => {
            ensure!(!word("external_program", "").is_empty(), needed("external_program"));
            let tools = vec![tools.open("checker", &folder.join(word("external_program", "")))?];
            checker = Some(CheckerProgram { tools, convention: Convention::Jutge, arguments: Vec::new() });
            JutgeRule::STANDARD
        }
        other => return Err(unsupported(&path, &format!("the checker `{other}`"))),
    };

    let extensions: &[&str] = match word("solution", "C++") {
        "C" => &["c"],
        "Java" => &["java"],
        "Python3" | "Python" => &["py"],
        "Rust" => &["rs"],
        _ => &["cc", "cpp"],
    };
    let source =
        extensions.iter().map(|end| folder.join(format!("solution.{end}"))).find(|path| path.is_file());
    let solution = source.as_ref().map(|path| tools.open("solution", path)).transpose()?;
    let declared = |path: &std::path::PathBuf| {
        anyhow::Ok(DeclaredSolution {
            name: files::name_of(path),
            files: files_of(path)?,
            permitted: vec![Verdict::Ac],
            required: vec![Verdict::Ac],
        })
    };
    let factor = handler.get("time_factor").and_then(|value| value.as_f64().or_else(|| value[0].as_f64()));
    let margin = handler.get("time_constant").and_then(|value| value.as_f64().or_else(|| value[0].as_f64()));
    let statement = entries.iter().find(|entry| {
        files::name_of(entry).starts_with("problem.") && files::name_of(entry).ends_with(".tex")
    });
    let statement = statement.map(|path| files::read_document(path)).transpose()?.unwrap_or_default();
    let derived =
        TimeLimit::FromSolutions { factor: factor.unwrap_or(2.0), margin: margin.unwrap_or(0.1), step: 1.0 };
    Ok(Problem {
        about: About { statement, ..named.about },
        limits: ProblemLimits {
            time: if solution.is_some() { derived } else { named.limits.time },
            ..named.limits
        },
        judging: checker
            .map_or(Judging::Compare(Comparison::Jutge(rule)), |checker| Judging::Check(Arc::new(checker))),
        solutions: source.iter().map(declared).collect::<Result<_>>()?,
        reference: solution.map(|tool| {
            Arc::new(SolutionProgram { tool, validator: None, exit_code: Default::default() }) as _
        }),
        ..named
    })
}

/// The parts in the `scores.yml` of a folder of cases, if it has one.
pub fn jutge_parts(folder: &Path, case_names: &[&str]) -> Result<Option<Vec<Part>>> {
    #[derive(Deserialize)]
    struct Score {
        part: Value,
        prefix: Value,
        points: f64,
    }
    let path = folder.join("scores.yml");
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let part = |score: Score| {
        let (name, prefix) = (text(&score.part), text(&score.prefix));
        let cases: Vec<usize> =
            (0..case_names.len()).filter(|&at| case_names[at].starts_with(&prefix)).collect();
        ensure!(
            !cases.is_empty(),
            "{}: no case starts with `{prefix}`; correct the prefix of {name}",
            path.display()
        );
        ensure!(
            (0.0..1e9).contains(&score.points),
            "{}: the points of {name} must be 0 or more",
            path.display()
        );
        Ok(Part { name, points: score.points, cases })
    };
    let parts = files::read_yaml::<Vec<Score>>(&path)?.into_iter().map(part).collect::<Result<Vec<_>>>()?;
    Ok(Some(parts).filter(|parts| !parts.is_empty()))
}
