//! Reads or generates a problem's cases, and checks that they belong to the problem.
//!
//! The result is a suite: the problem with its cases, in memory. A manifest is the file that
//! records what problem a stored case set was made for. A `ProblemSetup` holds what the teacher's
//! flags and settings say about the problem.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::gathered_cases::{GatheredCases, drop_uncompared_errors};
use crate::cases::{self, CaseFiles, Manifest, SetSpec};
use crate::files;
use crate::grade::Suite;
use crate::log::{Log, SilentLog};
use crate::problem::{self, About, Case, Judging, Problem};
use crate::resolve::ProblemSetup;
use crate::results::ProblemTerms;

/// Generates the problem's default cases with the newest version of its generator.
///
/// If an earlier grading used the cases of an older version, those are generated instead, so that
/// a regrade does not change the cases. `earlier_terms` is what that grading recorded.
pub fn generate_suite(
    setup: &ProblemSetup,
    earlier_terms: Option<&ProblemTerms>,
    log: &dyn Log,
) -> Result<Suite> {
    let problem = setup.problem()?;
    let newest_suite = generate_default_suite(setup, problem.clone(), log)?;
    let Some(earlier_terms) = earlier_terms else {
        return Ok(newest_suite);
    };
    let earlier_hash = &earlier_terms.basis.cases_hash;
    let is_another_problem = earlier_terms.title.name != problem.name;
    if is_another_problem || *earlier_hash == newest_suite.hash() {
        return Ok(newest_suite);
    }

    // The results do not record the version, so each older version is tried until the hash matches.
    let newest_version = problem.generator_version();
    for version in (1..newest_version).rev() {
        let older_problem = problem.clone().with_generator_version(version)?;
        let older_suite = generate_default_suite(setup, older_problem, &SilentLog)?;
        if older_suite.hash() == *earlier_hash {
            log.note(&format!(
                "keeping the earlier results' cases of {}, from generator version {version}; for \
                 those of version {newest_version}, grade into another folder, or make a set with \
                 `gen` and name it with --cases",
                problem.display_name(),
            ));
            return Ok(older_suite);
        }
    }
    Ok(newest_suite)
}

fn generate_default_suite(setup: &ProblemSetup, problem: Problem, log: &dyn Log) -> Result<Suite> {
    let cases = cases::compose_set(&problem, &SetSpec::default())?;
    let mut gathered = GatheredCases::new(setup, problem, log);
    gathered.add_generated(cases);
    gathered.add_written()?;
    gathered.into_suite()
}

/// Reads the case set that is stored in a folder.
pub fn read_suite(setup: &ProblemSetup, folder: &Path, log: &dyn Log) -> Result<Suite> {
    let manifest = Manifest::read(folder)?;
    let listing = cases::find_cases(folder)?;
    let mut lost_files_warning = None;
    if let Some(manifest) = &manifest {
        manifest.refuse_half_written(folder)?;
        lost_files_warning = manifest.missing_files_warning(folder);
    }
    for warning in &listing.warnings {
        log.warn(warning);
    }
    if let Some(warning) = lost_files_warning {
        log.warn(&warning);
    }

    // The referee of an interactive problem judges without answer files.
    let needs_answers = match &setup.named_problem {
        Some(problem) => problem.referee().is_none(),
        None => true,
    };
    let case_files = &listing.case_files;
    ensure!(
        !case_files.is_empty() || setup.settings.cases.has_written_cases(),
        "{} holds no cases, such as 1.in with 1.out; check the path, or make a set with \
         `fleetgrade gen`",
        folder.display()
    );
    let cases = cases::read_cases(folder, case_files, needs_answers)?;

    refuse_readable_answers(setup, folder, case_files)?;

    let problem = problem_for_cases(setup, &cases)?;
    // An answer is stale if its generated input has been edited since, and the answer has not.
    if let Some(manifest) = &manifest
        && manifest.problem == problem.display_name()
    {
        cases::refuse_stale_answers(&problem, manifest, folder, &cases, case_files)?;
    }
    let mut gathered =
        gather_checked_cases(setup, problem, manifest.as_ref(), cases, case_files, log)?;
    gathered.add_written()?;
    gathered.into_suite()
}

/// Refuses a setting such as `read` if it opens a part of the set that holds an answer. The sandbox
/// keeps the set closed only inside a larger folder that is open.
fn refuse_readable_answers(
    setup: &ProblemSetup,
    set_folder: &Path,
    case_files: &[CaseFiles],
) -> Result<()> {
    let real_set_folder = set_folder.canonicalize()?;
    for language in setup.languages.all() {
        let commands = &language.commands;
        for path in commands.readable_paths.iter().chain(&commands.class_path) {
            let Ok(path_in_set) = path.strip_prefix(&real_set_folder) else {
                continue;
            };
            let open_path = set_folder.join(path_in_set);
            let mut answers = case_files.iter().filter_map(|case| case.answer.as_ref());
            ensure!(
                !answers.any(|answer| answer.starts_with(&open_path)),
                "in [languages.{}]: {} would let programs read the answers; keep what they need in \
                 a folder of its own",
                language.name,
                path.display()
            );
        }
    }
    Ok(())
}

/// Makes a suite of one input file. If there is no answer file, the solution gives the answer.
pub fn read_single_case(setup: &ProblemSetup, input: &Path, log: &dyn Log) -> Result<Suite> {
    let files_of_case = cases::find_case_of_input(input);
    let mut case = files_of_case.read()?;
    if files_of_case.answer.is_none() {
        let problem = setup.problem()?;
        // An interactive problem has a referee, which needs no answer.
        if problem.referee().is_none() {
            case.expected = problem
                .answer(&case.input)
                .map_err(|error| problem::add_file_to_error(error, input.display()))?;
        }
    }

    let cases = vec![case];
    let manifest = Manifest::read(files::folder_of(input))?;
    let problem = problem_for_cases(setup, &cases)?;
    let case_files = [files_of_case];
    gather_checked_cases(setup, problem, manifest.as_ref(), cases, &case_files, log)?.into_suite()
}

/// Runs the teacher's solution on the smallest case. This shows, before anybody is graded, whether
/// the parts that the teacher adds to every program work. Those parts are a driver that calls the
/// student's functions, a project's build commands, and any provided files.
pub fn try_solution(setup: &ProblemSetup, suite: &Suite) -> Result<()> {
    let recipe = &setup.recipe;
    let has_something_to_try =
        recipe.has_driver() || recipe.project.is_some() || !recipe.provided_files.is_empty();
    // A solution to unit tests has been tried on them all.
    if !has_something_to_try || setup.settings.solution.is_none() || setup.settings.has_tests() {
        return Ok(());
    }

    let smallest_case_index = suite.indices_by_size[0];
    let case = &suite.judged_cases[smallest_case_index].case;
    suite
        .problem
        .solve_case_like(case, case.input.clone())
        .with_context(|| {
            format!(
                "the reference solution fails on {} with your driver, files or commands; nobody \
                 was graded",
                case.name
            )
        })?;
    Ok(())
}

/// The problem that the cases belong to. If the cases belong to no known problem, a bare problem is
/// made up, which says only how to judge an output.
fn problem_for_cases(setup: &ProblemSetup, cases: &[Case]) -> Result<Problem> {
    if let Some(problem) = setup.problem_for_cases(cases)? {
        return Ok(problem);
    }

    // Only the name in the teacher's settings describes the bare problem. If there is such a name,
    // students' files are expected to be called after it.
    let mut bare_problem = setup.named_problem.clone().unwrap_or_default();
    bare_problem.name.clone_from(&setup.settings.name);
    bare_problem.about = About::default();
    if let Some(name) = &setup.settings.name {
        bare_problem.about.file_names = vec![name.clone()];
    }
    setup.apply_settings(bare_problem)
}

/// Checks the cases that were read from files, whose paths `case_files` has.
fn gather_checked_cases<'a>(
    setup: &'a ProblemSetup,
    problem: Problem,
    manifest: Option<&Manifest>,
    mut cases: Vec<Case>,
    case_files: &[CaseFiles],
    log: &'a dyn Log,
) -> Result<GatheredCases<'a>> {
    drop_uncompared_errors(setup, &mut cases, log);
    if let Judging::Compare(comparison) = &problem.judging
        && comparison.compares_text()
    {
        let original_encoding = cases::convert_to_utf8(&mut cases);
        if let Some(encoding) = original_encoding {
            log.warn(&format!(
                "some case files are not UTF-8, and are read as {}; --compare exact keeps their \
                 bytes",
                encoding.name()
            ));
        }
    }

    let sources: Vec<String> = case_files
        .iter()
        .map(|files| files.input.display().to_string())
        .collect();
    if let Some(manifest) = manifest
        && is_for_another_built_in_problem(manifest, setup, &problem)
    {
        cases = rewrite_from_edition(&manifest.problem, &problem, cases, &sources, log)?;
    } else {
        // This refuses an invalid input, and tidies an input whose spacing is loose.
        for warning in cases::vet_and_tidy_stored_cases(&problem, &mut cases, &sources)? {
            log.warn(&warning);
        }
    }

    // The problem is "lost" if the set was made for a problem that is no longer beside the set.
    if let Some(manifest) = manifest
        && setup.is_problem_lost
    {
        check_set_of_lost_problem(setup, manifest, &problem, log)?;
    }
    let mut gathered = GatheredCases::new(setup, problem, log);
    match manifest {
        Some(_) => gathered.add_generated(cases),
        None => gathered.add_stored(cases, case_files),
    }
    Ok(gathered)
}

fn is_for_another_built_in_problem(
    manifest: &Manifest,
    setup: &ProblemSetup,
    problem: &Problem,
) -> bool {
    // A built-in problem is one that has no folder.
    let are_both_built_in = manifest.problem_folder.is_none() && setup.problem_folder.is_none();
    are_both_built_in && manifest.problem != problem.display_name()
}

/// Rewrites cases that were made for `other_name`, which must be an edition of `problem`. Editions
/// are variants of one problem that write their inputs and answers differently.
fn rewrite_from_edition(
    other_name: &str,
    problem: &Problem,
    mut cases: Vec<Case>,
    sources: &[String],
    log: &dyn Log,
) -> Result<Vec<Case>> {
    let name = problem.display_name();
    let is_an_edition = problem
        .editions
        .iter()
        .flat_map(|editions| editions.other_editions())
        .any(|edition| edition.problem.display_name() == other_name);
    ensure!(
        is_an_edition,
        "these cases were made for {other_name}, and not for {name}; check --problem and --cases"
    );

    // An invalid input is still refused. Mere warnings are dropped, since the cases are rewritten.
    cases::vet_and_tidy_stored_cases(problem, &mut cases, sources)?;
    log.note(&format!(
        "the cases of {other_name} are rewritten for {name}"
    ));
    cases
        .iter()
        .map(|case| cases::rewrite_for_edition(problem, case))
        .collect()
}

/// Warns about a case set that was moved away from its problem's folder.
///
/// Without that problem, the cases might be judged differently: for example by a plain comparison
/// in place of the problem's checker. That is an error, unless the teacher chose the comparison on
/// purpose with the setting `compare`. `substitute_problem` is used in place of the lost problem.
fn check_set_of_lost_problem(
    setup: &ProblemSetup,
    manifest: &Manifest,
    substitute_problem: &Problem,
    log: &dyn Log,
) -> Result<()> {
    let explanation = format!(
        "these cases were made for the problem {}, which is no longer beside them",
        manifest.problem
    );
    if let Some(original_judging) = &manifest.judged_by
        && *original_judging != substitute_problem.judging.describe()
        && setup.settings.compare.is_none()
    {
        bail!(
            "{explanation}, and which judges them by {original_judging}; name its folder with \
             --problem"
        );
    }
    log.warn(&format!(
        "{explanation}, so its limits and weights do not apply; name its folder with --problem"
    ));
    Ok(())
}
