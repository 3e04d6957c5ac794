//! Refuses a case that cannot run, where each case's input holds *calls* such as `area(2, 3)`.
//!
//! Such a case would fail every student, so it must be found before anybody is marked. A case that
//! only may mislead gets a warning.

use std::fs;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use crate::cases;
use crate::compare::Comparison;
use crate::execute::Machine;
use crate::grade::{JudgedCase, Suite};
use crate::languages::Python;
use crate::log::Log;
use crate::problem::{Case, Invocation, Judging};
use crate::resolve::ProblemSetup;
use crate::sandbox::interrupt;
use crate::text;
use crate::tools::{CacheReuse, ToolOpener};

const MAX_REASON_LENGTH: usize = 300;

/// What is wrong with a case: the case's index, the line, and the explanation.
type Remark = (usize, usize, String);
/// The first case that cannot run, and the warnings.
type Review = (Option<Remark>, Vec<Remark>);

pub fn vet_calls(
    setup: &ProblemSetup,
    suite: &Suite,
    machine: &Arc<Machine>,
    log: &dyn Log,
) -> Result<()> {
    if !setup.recipe.inputs_are_calls {
        return Ok(());
    }

    // If Python itself does not work here, each student's judge error will say so.
    let (slip, warnings) = review_cases(setup, suite, machine).unwrap_or_default();
    interrupt::check()?;
    let describe = |(case_index, line, reason): Remark| {
        let case = &suite.judged_cases[case_index].case;
        let file = file_of(case, setup);
        format!(
            "{file}:{line}: {}",
            text::one_line(reason, MAX_REASON_LENGTH)
        )
    };
    if let Some(slip) = slip {
        bail!("{}; mend the case. Nobody was graded", describe(slip));
    }
    for warning in warnings {
        log.warn(&describe(warning));
    }

    if setup.settings.solution.is_some() {
        run_solution_on_every_case(setup, suite)?;
    }
    Ok(())
}

/// Has the students' own Python read every case.
fn review_cases(setup: &ProblemSetup, suite: &Suite, machine: &Arc<Machine>) -> Result<Review> {
    let folder = machine.workspace()?.create_folder()?;
    let path = folder.join("vet_calls.py");
    fs::write(&path, Python::calls_vetter())?;
    let tools = ToolOpener::new(machine, &setup.languages, CacheReuse::BuildsAndRuns);
    let tool = tools.open("check of the cases", &path)?;

    let mut texts = Vec::new();
    for judged_case in &suite.judged_cases {
        let calls = String::from_utf8_lossy(&judged_case.case.input.stdin);
        texts.push((calls, answer_without_order(judged_case)));
    }
    // A solution that is a folder is not read, which at worst leaves a needless warning.
    let solution_path = setup.settings.solution_path();
    let solution = solution_path.and_then(|file| fs::read_to_string(file).ok());
    let recipe = &setup.recipe;
    let provided_names = recipe.provided_files.iter().map(|file| &file.name);
    let own_modules: Vec<&str> = provided_names
        .chain(recipe.submit.patterns())
        .filter_map(|name| name.split(['.', '/']).next())
        .collect();
    let request = serde_json::to_vec(&(texts, own_modules, solution.unwrap_or_default()))?;
    let reply = tool.output(&Invocation::from(request))?;
    Ok(serde_json::from_slice(&reply)?)
}

/// A case's answer if it has a dictionary whose order is not compared, and otherwise nothing.
fn answer_without_order(judged_case: &JudgedCase) -> &str {
    let answer = str::from_utf8(&judged_case.case.expected.stdout).unwrap_or_default();
    let is_by_value = matches!(
        judged_case.judging,
        Judging::Compare(Comparison::ByValue(_))
    );
    if is_by_value && answer.contains('{') && !answer.contains("OrderedDict(") {
        answer
    } else {
        ""
    }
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
        let file = file_of(case, setup);
        format!("{file} cannot run with the reference solution, so nobody was graded")
    })
}

/// Where a case's input stands, or else the case's name.
fn file_of(case: &Case, setup: &ProblemSetup) -> String {
    if let Some(place) = setup.settings.cases.place_of(&case.name) {
        return format!("{place}: the input of `{}`", case.name);
    }
    let listing = setup
        .set_folder
        .as_ref()
        .and_then(|folder| cases::find_cases(folder).ok());
    let mut case_files = listing.into_iter().flat_map(|listing| listing.case_files);
    match case_files.find(|files| files.name == case.name) {
        Some(files) => files.input.display().to_string(),
        None => case.name.clone(),
    }
}
