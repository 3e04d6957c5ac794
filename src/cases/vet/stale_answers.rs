//! Finds stale answers in a case set that the command `gen` wrote.
//!
//! An answer is stale if its input has changed since `gen` wrote the two. This happens when a
//! teacher edits an input and forgets its answer. It also happened when the `gen` of fleetgrade's
//! first release was killed halfway. The set's manifest records the files as `gen` wrote them.

use std::iter;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use crate::cases::case_files::CaseFiles;
use crate::cases::manifest::{FileState, Manifest};
use crate::problem::{Case, Problem};
use crate::text;

/// Refuses a set with a stale answer. `files_of_cases` holds the paths of `cases`, in the same
/// order.
pub fn refuse_stale_answers(
    problem: &Problem,
    manifest: &Manifest,
    folder: &Path,
    cases: &[Case],
    files_of_cases: &[CaseFiles],
) -> Result<()> {
    // An edit need not change the answer, so the solution is run to confirm each suspect case.
    let inputs_with_stale_answers: Vec<_> = cases
        .par_iter()
        .zip(files_of_cases)
        .filter(|(_, case_files)| has_only_input_changed(manifest, folder, case_files))
        .filter(|(case, _)| solution_fails(problem, case))
        .map(|(_, case_files)| case_files.input.display())
        .collect();
    ensure!(
        inputs_with_stale_answers.is_empty(),
        "the set is half written: these inputs changed after `gen`, and still have their old \
         answers: {}. Renew the answers with `fleetgrade solve --force`, or the set with \
         `fleetgrade gen --force`",
        text::list(inputs_with_stale_answers)
    );
    Ok(())
}

fn has_only_input_changed(manifest: &Manifest, folder: &Path, case_files: &CaseFiles) -> bool {
    let Some(answer_path) = &case_files.answer else {
        return false;
    };
    let mut input_paths = iter::once(&case_files.input).chain(&case_files.extras.arguments_file);
    input_paths.any(|path| state_of(manifest, folder, path) == FileState::Changed)
        && state_of(manifest, folder, answer_path) == FileState::Unchanged
}

fn state_of(manifest: &Manifest, folder: &Path, path: &Path) -> FileState {
    match path.strip_prefix(folder) {
        Ok(path_in_set) => manifest.state_of_file(folder, &path_in_set.to_string_lossy()),
        Err(_) => FileState::NotGenerated,
    }
}

/// Whether the teacher's solution fails the case, judged by the stored answer. If the solution or
/// the judging cannot run, nothing is known against the answer, so this returns false.
fn solution_fails(problem: &Problem, case: &Case) -> bool {
    let Ok(solved_case) = problem.solve_case_like(case, case.input.clone()) else {
        return false;
    };
    let judging = problem.judging_of(&case.name);
    judging
        .rejects_run(case, &solved_case.expected)
        .unwrap_or(false)
}
