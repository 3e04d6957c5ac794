//! Reads the example solutions of an ICPC package, which lie in folders such as
//! `submissions/accepted` and `submissions/wrong_answer`.
//!
//! A `Declaration` says which verdicts a solution should get. Each folder's name makes one
//! declaration, and the file `submissions.yaml` may make more.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::declaration::{Declaration, parse_glob};
use crate::files;
use crate::problem::{DeclaredSolution, Expectation};
use crate::tools::program_files;
use crate::verdict::Verdict;

struct SolutionReader {
    yaml_path: PathBuf,
    /// What `submissions.yaml` declares for each glob of solutions. An empty entry is `None`.
    declarations: BTreeMap<String, Option<Declaration>>,
    /// Whether the package is in the oldest format.
    is_legacy: bool,
}

pub fn read_solutions(submissions_folder: &Path, is_legacy: bool) -> Result<Vec<DeclaredSolution>> {
    let yaml_path = submissions_folder.join("submissions.yaml");
    let reader = SolutionReader {
        declarations: files::read_yaml(&yaml_path)?,
        yaml_path,
        is_legacy,
    };

    let mut solutions = Vec::new();
    for folder in files::entries(submissions_folder).unwrap_or_default() {
        if !folder.is_dir() {
            continue;
        }
        let folder_name = files::name_of(&folder);
        for source in files::entries(&folder)? {
            solutions.push(reader.read_solution(&folder_name, &source)?);
        }
    }
    Ok(solutions)
}

impl SolutionReader {
    fn read_solution(&self, folder_name: &str, source: &Path) -> Result<DeclaredSolution> {
        let name = format!("{folder_name}/{}", files::name_of(source));
        let mut solution = DeclaredSolution::new(name, program_files(source)?);

        // A comment in the source overrules the name of the folder.
        let basic_declaration = Declaration::from_source_comment(source)
            .unwrap_or_else(|| self.declaration_of_folder(folder_name));
        basic_declaration.apply_to(&mut solution)?;
        if folder_name == "partially_accepted" {
            // Such a solution must earn less than full points.
            solution.expectations.push(Expectation {
                is_partial: true,
                ..Expectation::default()
            });
        }

        // Every matching entry of `submissions.yaml` is applied too. If several of them set
        // `use_for_time_limit`, the last value counts.
        let mut use_for_time_limit: Option<&Value> = None;
        for (pattern, entry) in &self.declarations {
            let Some(declaration) = entry else {
                continue;
            };
            let location = || format!("{}: under `{pattern}`", self.yaml_path.display());
            if !matches_solution(pattern, &solution.name).with_context(location)? {
                continue;
            }
            declaration.apply_to(&mut solution).with_context(location)?;
            if let Some(value) = &declaration.use_for_time_limit {
                use_for_time_limit = Some(value);
            }
        }

        // A package may leave its time limit to be worked out from the running times of the
        // solutions that must finish in time. `use_for_time_limit` can change which those are.
        solution.sets_time_limit = match use_for_time_limit {
            None | Some(Value::Bool(true)) => self.must_finish_in_time(folder_name, &solution),
            // `lower` makes this solution's time a lower bound for the limit.
            Some(value) if value == "lower" => true,
            // The value is `false`, or `upper` for a solution that is meant to be too slow.
            Some(_) => false,
        };
        Ok(solution)
    }

    /// Returns what a folder's name declares.
    ///
    /// An entry in `submissions.yaml` with exactly the folder's name may give its own list of
    /// permitted or required verdicts. That list replaces the folder's usual list, so the usual
    /// list is dropped here. The entry itself is applied later, like every other entry.
    fn declaration_of_folder(&self, folder_name: &str) -> Declaration {
        let mut declaration = Declaration::from_folder_name(folder_name, self.is_legacy);
        if let Some(entry) = self.declarations.get(folder_name)
            && let Some(replacement) = entry
        {
            if replacement.permitted.is_some() {
                declaration.permitted = None;
            }
            if replacement.required.is_some() {
                declaration.required = None;
            }
        }
        declaration
    }

    fn must_finish_in_time(&self, folder_name: &str, solution: &DeclaredSolution) -> bool {
        if self.is_legacy {
            return folder_name == "accepted";
        }
        solution.expectations.iter().any(forbids_any_timeout)
    }
}

fn forbids_any_timeout(expectation: &Expectation) -> bool {
    // `cases` is a glob that limits the expectation to some cases.
    let covers_all_cases = expectation.cases.is_none();
    // An empty list permits every verdict.
    let permits_timeout = expectation.permitted_verdicts.is_empty()
        || expectation.permitted_verdicts.contains(&Verdict::Tle);
    covers_all_cases && !permits_timeout
}

/// Whether a glob matches a solution's name, such as `accepted/sum.c`, or the name of its folder.
fn matches_solution(pattern: &str, solution_name: &str) -> Result<bool> {
    let matcher = parse_glob(pattern)?.compile_matcher();
    let mut name_and_folders = Path::new(solution_name).ancestors();
    Ok(name_and_folders.any(|path| matcher.is_match(path)))
}
