//! Makes a case of each test of a framework that fleetgrade starts itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::listing::{FileListing, ListedTest, list_tests};
use super::trial::open_solution;
use super::wanted;
use crate::execute::Executor;
use crate::languages::{TestName, public_copy, sources_of_tests};
use crate::log::Log;
use crate::problem::{self, Caption, Case, Expected, LoneTest, UnitTest, matching_cases};
use crate::program::{TestBench, TestSet, UnitTests};
use crate::resolve::{self, FoundTests, Points, ProblemSetup, Settings};
use crate::text;

const MAX_TESTS: usize = 2000;

pub fn make_cases(
    setup: &mut ProblemSetup,
    executor: &Arc<Executor>,
    log: &dyn Log,
) -> Result<Vec<(Case, UnitTest)>> {
    let mut found = resolve::find_tests(setup, log)?;
    let listings = list_with_or_without_solution(setup, &mut found, executor, log)?;
    let mut tests = found.tests;
    refuse_files_without_tests(&tests, &listings, log)?;
    let listed = enabled_tests(listings, log)?;
    ensure!(
        !tests.wanted_files.is_empty(),
        "the tests use no file that is left for students to write; name that file under `submit` in \
         fleetgrade.toml"
    );

    let places: Vec<TestName> = listed.iter().map(ListedTest::place).collect();
    let sources = sources_of_tests(tests.support, &tests.all.files, &places);
    let visibility = decide_visibility(&listed, &setup.settings)?;
    let mut cases = Vec::new();
    for ((test, source), &is_public) in listed.iter().zip(sources).zip(&visibility) {
        let how_to_run = LoneTest {
            selector: test.selector.clone(),
            is_public,
            start_up_time: tests.support.start_up_time(),
        };
        cases.push((
            make_case(test, source, is_public),
            UnitTest::Alone(how_to_run),
        ));
    }

    log.note(&describe_tests(&tests, &visibility));
    let public_places = places
        .into_iter()
        .zip(visibility)
        .filter(|(_, is_public)| *is_public);
    tests.public = public_set(
        &tests,
        &Vec::from_iter(public_places.map(|(place, _)| place)),
    );
    add_weights(&listed, &mut setup.settings)?;
    setup.recipe.tests = Some(tests);
    Ok(cases)
}

/// Also sets the wanted files, in `found` and in the recipe.
fn list_with_or_without_solution(
    setup: &mut ProblemSetup,
    found: &mut FoundTests,
    executor: &Arc<Executor>,
    log: &dyn Log,
) -> Result<Vec<FileListing>> {
    let submitted_names = wanted::named_under_submit(setup, found);
    found.tests.wanted_files.extend(submitted_names);
    let bench = TestBench::new(&found.tests, &setup.recipe.provided_files, &setup.languages)?;
    let mut listings = list_tests(
        Arc::new(bench.program_for_listing()),
        &found.tests,
        executor,
    )?;
    found.tests.wanted_files = wanted::wanted_files(setup, found, &listings)?;
    setup.recipe.submit = wanted::add_to_submit(&found.tests.wanted_files, &setup.recipe.submit)?;
    setup.recipe.tests = Some(found.tests.clone());

    let mut remedy = "mend that, or name a `solution` if it takes a student's code to list them";
    let is_whole = listings.iter().all(|listing| listing.error.is_empty());
    if !is_whole && let Some(solution) = open_solution(setup, executor)? {
        listings = list_tests(solution, &found.tests, executor)?;
        remedy = "mend that, or the solution";
        log.warn(
            "it took the solution to list the tests; if a student's code gives a test more sets of \
             parameters than yours does, the further ones are not run",
        );
    }
    if let Some(broken) = listings.iter().find(|listing| !listing.error.is_empty()) {
        bail!(
            "the tests in {} cannot be listed, so nobody was graded; {remedy}\n{}",
            broken.file,
            broken.error
        );
    }
    Ok(listings)
}

/// A file without tests is a slip, unless it is there for the other files to use.
fn refuse_files_without_tests(
    tests: &UnitTests,
    listings: &[FileListing],
    log: &dyn Log,
) -> Result<()> {
    for listing in listings.iter().filter(|listing| listing.tests.is_empty()) {
        let (stem, _) = text::split_extension(text::base_name(&listing.file));
        let is_helper = tests.all.files.iter().any(|file| {
            file.name != listing.file
                && tests
                    .support
                    .code(file)
                    .outline()
                    .mentioned_names
                    .contains(stem)
        });
        let file = &listing.file;
        if listing.is_skipped {
            log.warn(&format!("{file} skips all its tests, so they are no cases"));
        } else if !is_helper {
            bail!("{file} has no tests; mend it, or leave it out of `tests`");
        }
    }
    Ok(())
}

fn enabled_tests(listings: Vec<FileListing>, log: &dyn Log) -> Result<Vec<ListedTest>> {
    let files = text::list(listings.iter().map(|listing| &listing.file));
    let all_tests = listings.into_iter().flat_map(|listing| listing.tests);
    let (disabled, mut enabled): (Vec<_>, Vec<_>) = all_tests.partition(|test| test.is_disabled);
    if !disabled.is_empty() {
        log.warn(&format!(
            "these tests are disabled, expected to fail or only for a leaderboard, and are no cases: \
             {}; `run-disabled-tests = true` includes those that are only marked as disabled",
            text::list(disabled.iter().map(ListedTest::case_name))
        ));
    }
    // JUnit finds a nested class both by itself and through the class around it.
    let mut selectors = BTreeSet::new();
    enabled.retain(|test| selectors.insert(test.selector.clone()));
    ensure!(
        !enabled.is_empty(),
        "there is no test to run in {files}; add or enable one"
    );
    ensure!(
        enabled.len() <= MAX_TESTS,
        "{files} has more than {MAX_TESTS} tests; keep fewer"
    );

    let mut names = BTreeSet::new();
    for name in enabled.iter().map(ListedTest::case_name) {
        ensure!(
            names.insert(name.clone()),
            "two tests are both named {name}; rename one, or its file"
        );
    }
    Ok(enabled)
}

/// The key `public` comes first, then Gradescope's `@visibility`, and then the test's name.
fn decide_visibility(listed: &[ListedTest], settings: &Settings) -> Result<Vec<bool>> {
    let names: Vec<String> = listed.iter().map(ListedTest::case_name).collect();
    let descriptions = settings
        .cases
        .describe(&Vec::from_iter(names.iter().map(String::as_str)))?;
    let mut visibility = Vec::new();
    let mut by_function = BTreeMap::new();
    for ((test, name), description) in listed.iter().zip(&names).zip(descriptions) {
        let declared = description.caption.is_public.or(test.is_visible);
        let is_in_hidden_folder = problem::has_hidden_part(Path::new(&test.file));
        let is_public = declared.unwrap_or(problem::is_public_test(name) && !is_in_hidden_folder);
        let first_set = by_function
            .entry((&test.file, &test.classes, &test.function))
            .or_insert(is_public);
        ensure!(
            *first_set == is_public,
            "{name} has one source for all its sets of parameters; make them all public, or none"
        );
        visibility.push(is_public);
    }
    Ok(visibility)
}

/// The test's source stands as the case's input, so that reports show it and a regrade sees it change.
fn make_case(test: &ListedTest, source_in_file: String, is_public: bool) -> Case {
    let source = match test.source.as_str() {
        "" => source_in_file,
        examples => format!("{}\n", examples.trim_end()),
    };
    Case {
        name: test.case_name(),
        input: source.into_bytes().into(),
        expected: Expected::default(),
        caption: Caption {
            title: test.title.clone(),
            hint: String::new(),
            is_public: Some(is_public),
        },
    }
}

fn public_set(tests: &UnitTests, public_tests: &[TestName]) -> Option<TestSet> {
    if public_tests.is_empty() {
        return None;
    }
    let files = public_copy(tests.support, &tests.all.files, public_tests);
    let data = resolve::public_data(&tests.all.data, &tests.all.files, &files);
    Some(TestSet { files, data })
}

/// Adds the weight that a test declares, unless the settings give it one or put it in a group.
fn add_weights(listed: &[ListedTest], settings: &mut Settings) -> Result<()> {
    let mut patterns = Vec::from_iter(settings.weights.keys().cloned());
    patterns.extend(settings.cases.weights().into_keys());
    patterns.extend(settings.groups.iter().flat_map(|group| group.cases.clone()));
    for test in listed {
        let Some(weight) = test.weight else { continue };
        let name = test.case_name();
        let matches_it = |pattern: &String| {
            matching_cases(pattern, &[&name]).is_ok_and(|found| !found.is_empty())
        };
        if !patterns.iter().any(matches_it) {
            let points = Points::try_from(weight).map_err(anyhow::Error::msg);
            let context = || format!("the weight of {name} is {weight}; correct it");
            settings
                .weights
                .insert(name.clone(), points.with_context(context)?);
        }
    }
    Ok(())
}

fn describe_tests(tests: &UnitTests, visibility: &[bool]) -> String {
    let public_count = visibility.iter().filter(|&&is_public| is_public).count();
    let mut note = format!(
        "found {} of {} ({public_count} public)",
        text::count(visibility.len(), "test"),
        text::list(&tests.wanted_files)
    );
    let helpers = tests
        .all
        .files
        .iter()
        .filter(|file| !file.has_tests)
        .map(|file| &file.name);
    let given_names: Vec<&String> = helpers
        .chain(tests.all.data.iter().map(|file| &file.name))
        .collect();
    if !given_names.is_empty() {
        note += &format!("; they run beside your {}", text::list(given_names));
    }
    note
}
