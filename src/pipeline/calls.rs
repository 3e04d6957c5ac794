//! Refuses a case that cannot run, where each case's input holds *calls* such as `area(2, 3)`.
//!
//! Such a case would fail every student, so it must be found before anybody is marked.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use crate::cases;
use crate::execute::Machine;
use crate::grade::Suite;
use crate::languages::Python;
use crate::problem::{Case, Invocation};
use crate::resolve::ProblemSetup;
use crate::sandbox::interrupt;
use crate::text;
use crate::tools::{CacheReuse, ToolOpener};

const MAX_REASON_LENGTH: usize = 300;

/// A mistake in a case: the case's index, the line, and the explanation.
type Slip = (usize, usize, String);

pub fn vet_calls(setup: &ProblemSetup, suite: &Suite, machine: &Arc<Machine>) -> Result<()> {
    if !setup.recipe.inputs_are_calls {
        return Ok(());
    }

    // If Python itself does not work here, each student's judge error will say so.
    let slip = find_slip(setup, suite, machine).unwrap_or_default();
    interrupt::check()?;
    if let Some((case_index, line, reason)) = slip {
        let case = &suite.judged_cases[case_index].case;
        bail!(
            "{}:{line}: {}; mend the case. Nobody was graded",
            file_of(case, setup.set_folder.as_deref()),
            text::one_line(reason, MAX_REASON_LENGTH)
        );
    }

    if setup.settings.solution.is_some() {
        run_solution_on_every_case(setup, suite)?;
    }
    Ok(())
}

/// Has the students' own Python read every case.
fn find_slip(setup: &ProblemSetup, suite: &Suite, machine: &Arc<Machine>) -> Result<Option<Slip>> {
    let folder = machine.workspace()?.create_folder()?;
    let path = folder.join("vet_calls.py");
    fs::write(&path, Python::calls_vetter())?;
    let tools = ToolOpener::new(machine, &setup.languages, CacheReuse::BuildsAndRuns);
    let tool = tools.open("check of the cases", &path)?;

    let texts: Vec<_> = suite
        .cases()
        .map(|case| String::from_utf8_lossy(&case.input.stdin))
        .collect();
    let recipe = &setup.recipe;
    let provided_names = recipe.provided_files.iter().map(|file| &file.name);
    let own_modules: Vec<&str> = provided_names
        .chain(recipe.submit.patterns())
        .filter_map(|name| name.split(['.', '/']).next())
        .collect();
    let request = serde_json::to_vec(&(texts, own_modules))?;
    let reply = tool.output(&Invocation::from(request))?;
    Ok(serde_json::from_slice(&reply)?)
}

/// Only a run shows a slip such as a misspelt function. The first such case is reported.
fn run_solution_on_every_case(setup: &ProblemSetup, suite: &Suite) -> Result<()> {
    let first_failure = suite.judged_cases.par_iter().find_map_first(|judged_case| {
        let case = &judged_case.case;
        let error = suite
            .problem
            .solve_case_like(case, case.input.clone())
            .err()?;
        Some((case, error))
    });
    let Some((case, error)) = first_failure else {
        return Ok(());
    };
    Err(error).with_context(|| {
        let file = file_of(case, setup.set_folder.as_deref());
        format!("{file} cannot run with the reference solution, so nobody was graded")
    })
}

/// The path of a case's input, or else the case's name.
fn file_of(case: &Case, set_folder: Option<&Path>) -> String {
    let listing = set_folder.and_then(|folder| cases::find_cases(folder).ok());
    let mut case_files = listing.into_iter().flat_map(|listing| listing.case_files);
    match case_files.find(|files| files.name == case.name) {
        Some(files) => files.input.display().to_string(),
        None => case.name.clone(),
    }
}
