//! Finds stale answers in a case set that the command `gen` wrote.
//!
//! An answer is stale if its input has changed since `gen`, and the answer is unchanged and now
//! wrong. Editing an input leaves such an answer behind. So did killing `gen` in the first release.

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use crate::cases::manifest::{FileState, Manifest};
use crate::cases::pair::CaseFiles;
use crate::problem::{Case, Problem};
use crate::text;

/// Refuses a set with a stale answer. `pairs` holds the paths of `cases`, in the same order.
pub fn refuse_stale_answers(
    problem: &Problem,
    manifest: &Manifest,
    folder: &Path,
    cases: &[Case],
    pairs: &[CaseFiles],
) -> Result<()> {
    let inputs_with_stale_answers: Vec<_> = cases
        .par_iter()
        .zip(pairs)
        .filter(|(_, pair)| has_only_input_changed(manifest, folder, pair))
        .filter(|(case, _)| solution_fails(problem, case))
        .map(|(_, pair)| pair.input.display())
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

fn has_only_input_changed(manifest: &Manifest, folder: &Path, pair: &CaseFiles) -> bool {
    let Some(answer_path) = &pair.answer else {
        return false;
    };
    state_of(manifest, folder, &pair.input) == FileState::Changed
        && state_of(manifest, folder, answer_path) == FileState::Unchanged
}

fn state_of(manifest: &Manifest, folder: &Path, path: &Path) -> FileState {
    match path.strip_prefix(folder) {
        Ok(path_in_set) => manifest.state_of_file(folder, &path_in_set.to_string_lossy()),
        Err(_) => FileState::NotGenerated,
    }
}

/// Whether the teacher's solution gives an output that the case's stored answer rejects.
fn solution_fails(problem: &Problem, case: &Case) -> bool {
    let Ok(answer) = problem.answer(&case.input) else {
        return false;
    };
    let judging = problem.judging_of(&case.name);
    judging
        .rejects_output(case, &answer.stdout)
        .unwrap_or(false)
}
