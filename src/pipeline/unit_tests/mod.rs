//! Turns the teacher's unit tests into a suite, in which each test is a case.
//!
//! `listing.rs` asks the framework which tests there are, and `wanted.rs` what they expect of a
//! student. `lone_tests.rs` makes the cases of them, and `reported_tests.rs` those of a framework
//! that is known only by its report. `trial.rs` then tries the solution on every case.

mod listing;
mod lone_tests;
mod reported_tests;
mod trial;
mod wanted;

use std::sync::Arc;

use anyhow::Result;

use super::confinement::confined_executor;
use super::gathered_cases::GatheredCases;
use crate::execute::Machine;
use crate::grade::Suite;
use crate::log::{Log, SilentLog};
use crate::problem::{Judging, Problem};
use crate::resolve::{ProblemSetup, subject_of};
use crate::sandbox::SandboxPolicy;
use crate::{cases, files};

/// Also completes the setup, with the tests for its recipe and the weights that they declare.
pub fn load_tests(
    setup: &mut ProblemSetup,
    machine: &Arc<Machine>,
    log: &dyn Log,
) -> Result<Suite> {
    // The tests are confined from the start, so that whatever they lack there shows at once.
    let policy = SandboxPolicy {
        sandbox: setup.settings.sandbox.unwrap_or_default(),
        ..SandboxPolicy::default()
    };
    let executor = confined_executor(machine, setup.languages.clone(), policy, &SilentLog)?;
    let mut problem = bare_problem(setup)?;
    let cases_and_tests = match setup.recipe.test_report.clone() {
        Some(file) => reported_tests::make_cases(setup, &file, &problem, &executor, log)?,
        None => lone_tests::make_cases(setup, &executor, log)?,
    };
    warn_of_other_cases(setup, log);

    let mut cases = Vec::new();
    for (case, test) in cases_and_tests {
        problem
            .judging_by_name
            .insert(case.name.clone(), Judging::Test(test));
        cases.push(case);
    }
    let mut gathered = GatheredCases::new(setup, problem, log);
    gathered.add_tests(cases);
    gathered.add_written()?;
    let suite = gathered.into_suite()?;
    if setup.recipe.tests.is_some() {
        trial::try_solution(setup, &suite, &executor, log)?;
    }
    Ok(suite)
}

/// A problem with no name of its own is named after its first file of tests.
fn bare_problem(setup: &ProblemSetup) -> Result<Problem> {
    let named = setup.named_problem.clone().unwrap_or_default();
    let first_name = setup
        .settings
        .test_paths()
        .first()
        .map(|path| files::name_of(path));
    let mut problem = Problem {
        name: named.name.or(first_name.clone()),
        about: named.about,
        ..Problem::default()
    };
    problem
        .about
        .file_names
        .extend(first_name.as_deref().map(subject_of));
    setup.apply_settings(problem)
}

fn warn_of_other_cases(setup: &ProblemSetup, log: &dyn Log) {
    let Some(folder) = &setup.set_folder else {
        return;
    };
    let data = setup.recipe.tests.iter().flat_map(|tests| &tests.all.data);
    let given_files: Vec<_> = data.chain(&setup.recipe.provided_files).collect();
    let listing = cases::find_cases(folder)
        .map(|found| found.case_files)
        .unwrap_or_default();
    let unused_case = listing.iter().find(|case| {
        case.answer.is_some()
            && given_files
                .iter()
                .all(|file| !files::is_same_file(&file.path, &case.input))
    });
    if let Some(case) = unused_case {
        log.warn(&format!(
            "only the unit tests count, and no case such as {}; make a lab of two problems for both",
            case.input.display()
        ));
    }
}
