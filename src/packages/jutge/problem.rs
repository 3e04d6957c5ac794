//! Turns a problem's folder from Jutge.org into a `Problem`. The folder's `handler.yml` says how
//! programs are judged.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::case_options::largest_memory_limit;
use super::handler::Checker;
use super::package::{JutgePackage, sources_named};
use crate::compare::Comparison;
use crate::files;
use crate::problem::{DeclaredSolution, Expectation, Judging, Problem, TimeLimit};
use crate::program::Recipe;
use crate::tools::{
    CheckerProgram, Convention, ScorePolicy, SolutionProgram, ToolOpener, program_files,
};
use crate::verdict::Verdict;

/// The time limit is rounded up to a whole second.
const TIME_STEP_SECONDS: f64 = 1.0;

impl JutgePackage {
    /// Makes the problem. `blank_problem` has the folder's name, and default values for the rest.
    /// `recipe` says how the solution is built and run. `tools` opens the package's programs.
    pub fn to_problem(
        &self,
        blank_problem: Problem,
        recipe: &Recipe,
        tools: &ToolOpener,
    ) -> Result<Problem> {
        let mut problem = blank_problem;
        problem.judging = self.open_judging(tools)?;
        // Caveats tell the teacher where Jutge.org itself would judge differently.
        problem.caveats = self.caveats.clone();

        let solution_paths = sources_named(&self.folder, "solution");
        let main_solution = self.choose_main_solution(&solution_paths);
        if let Some(path) = main_solution {
            let tool = tools.open_with_recipe("solution", path, recipe)?;
            problem.solution = Some(Arc::new(SolutionProgram::new(tool)));
            // The time limit is the solution's time multiplied by `factor`, plus `margin`.
            // Jutge.org has separate factors and margins for fast, medium and slow languages. The
            // values for fast languages such as C++ are used here, and slower languages later get a
            // multiple of the limit.
            problem.limits.time = TimeLimit::FromSolutions {
                factor: self.handler.time_factors().fast,
                margin: self.handler.time_constants().fast,
                step: TIME_STEP_SECONDS,
            };
        }

        let entries = files::entries(&self.folder)?;
        problem.about.statement = match entries.iter().find(|path| is_statement(path)) {
            Some(path) => files::read_document(path)?,
            None => String::new(),
        };

        // A case can have an options file that asks for more memory. The largest request applies to
        // all cases, but the limit never drops below the default.
        let default_memory_mib = problem.limits.memory_mib;
        problem.limits.memory_mib = largest_memory_limit(&entries)?.max(default_memory_mib);

        // Every solution in the package is recorded as one that must pass, so that this can be
        // checked.
        for path in &solution_paths {
            let mut solution = declare_as_accepted(path)?;
            solution.sets_time_limit = main_solution == Some(path);
            problem.declared_solutions.push(solution);
        }
        Ok(problem)
    }

    /// Decides how outputs are judged: by a built-in rule of comparison, or by a checker program.
    fn open_judging(&self, tools: &ToolOpener) -> Result<Judging> {
        match self.handler.checker(&self.handler_path())? {
            Checker::Rule(rule) => Ok(Judging::Compare(Comparison::Jutge(rule))),
            Checker::Program(file_name) => {
                let checker = tools.open("checker", &self.folder.join(file_name))?;
                Ok(Judging::Check(Arc::new(CheckerProgram {
                    tools: vec![checker],
                    convention: Convention::Jutge,
                    arguments: Vec::new(),
                    // The checker cannot give partial credit for a case.
                    scores: ScorePolicy::Forbidden,
                    time_limit: self.handler.time_for_checker(),
                })))
            }
        }
    }

    /// Chooses the solution that gives the answers and the time limit. That is the solution in the
    /// language that `handler.yml` names, or else the first solution.
    fn choose_main_solution<'a>(&self, solution_paths: &'a [PathBuf]) -> Option<&'a PathBuf> {
        let language = self.handler.solution_language();
        let in_named_language = solution_paths
            .iter()
            .find(|path| is_written_in(language, path));
        in_named_language.or(solution_paths.first())
    }
}

/// Whether a source file is in the language that Jutge.org calls by this name.
fn is_written_in(language: &str, source: &Path) -> bool {
    let extension = source.extension().unwrap_or_default();
    match language {
        "C++" => extension == "cc" || extension == "cpp",
        "C" => extension == "c",
        "Java" => extension == "java",
        "Python3" | "Python" => extension == "py",
        "Rust" => extension == "rs",
        _ => false,
    }
}

/// Whether a file has a name such as `problem.en.tex`.
fn is_statement(path: &Path) -> bool {
    let name = files::name_of(path);
    name.starts_with("problem.") && name.ends_with(".tex")
}

/// Describes a solution that must pass every case.
fn declare_as_accepted(path: &Path) -> Result<DeclaredSolution> {
    let mut solution = DeclaredSolution::new(files::name_of(path), program_files(path)?);
    solution.expectations = vec![Expectation {
        permitted_verdicts: vec![Verdict::Ac],
        ..Expectation::default()
    }];
    Ok(solution)
}
