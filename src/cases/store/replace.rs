//! Writes a generated case set into a folder, in place of any set that was generated there before.
//!
//! The folder's manifest lists the generated files. It also lists the hunted files, which the
//! command `hunt --add` wrote. The hunted cases stay when the set is replaced.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::naming::{CaseNaming, add_cases_to_batch, is_case_file};
use crate::cases::extras::{ExtraName, extras_to_store};
use crate::cases::find::find_cases;
use crate::cases::manifest::{self, FileHashes, Manifest};
use crate::cases::spec::SetSpec;
use crate::files::{self, Batch};
use crate::problem::{Case, Expected, Invocation, Problem, SizeBounds};
use crate::text;
use crate::tree::Tree;

const NO_FILE_LIMIT: usize = usize::MAX;

/// The files that a folder's manifest listed before the new set was written.
#[derive(Default)]
struct EarlierFiles {
    /// The files that are removed unless they are written again.
    replaced: FileHashes,
    hunted: FileHashes,
}

/// What `gen` did not write, and has left in the folder beside the new set.
#[derive(Default)]
pub struct Strays {
    pub case_names: Vec<String>,
    /// Files such as `001-all-zero.exit`, which count as part of a new case because of their names.
    pub extra_names: Vec<String>,
}

/// Replaces the set in `folder`. Returns what else stays in the folder.
///
/// `problem_folder` is where the teacher defined the problem, or `None` for a built-in problem.
/// `spec` holds the options with which the cases were generated.
pub fn write_set(
    folder: &Path,
    cases: &[Case],
    problem: &Problem,
    problem_folder: Option<&Path>,
    spec: &SetSpec,
    naming: CaseNaming,
) -> Result<Strays> {
    files::ensure_writable(folder)?;
    let mut earlier_files = read_earlier_files(folder);

    // The batch holds the new files back until `commit` moves them all into place.
    let mut batch = Batch::default();
    // An interactive problem is a game that a referee judges, so it has no answers to renew.
    let is_interactive = problem.referee().is_some();
    if !is_interactive && !earlier_files.hunted.is_empty() {
        renew_hunted_answers(&mut batch, folder, problem, &mut earlier_files)?;
    }

    // For a teacher's problem, the manifest records where the problem is. It also records how the
    // problem is judged, in case the set is later moved away from it.
    let mut path_to_problem = None;
    let mut judged_by = None;
    if let Some(problem_folder) = problem_folder {
        path_to_problem = Some(relative_path(folder, problem_folder)?);
        judged_by = Some(problem.judging.describe());
    }
    let hashes = add_cases_to_batch(&mut batch, folder, cases, naming)?;
    // The fields are named as the keys of `manifest.json` are.
    let mut manifest = Manifest {
        format: manifest::FORMAT,
        problem: problem.display_name().to_owned(),
        problem_folder: path_to_problem,
        judged_by,
        seed: spec.seed,
        count: spec.count,
        mutants: spec.catches_mutants,
        parameters: size_flags_as_text(&spec.sizes),
        generator_version: problem.generator_version(),
        hashes,
        hunted: earlier_files.hunted,
        replacing: Some(earlier_files.replaced.clone()),
    };

    // No system can rename many files in one step. So the manifest is written twice: first with
    // `replacing`, which marks the set as half written, and then without it.
    let manifest_path = folder.join(manifest::FILE_NAME);
    files::write(&manifest_path, &manifest.to_json()?)?;
    batch.commit()?;
    remove_leftover_files(folder, &earlier_files.replaced, &manifest)?;
    let strays = find_strays(folder, &manifest.hashes)?;

    manifest.replacing = None;
    files::write(&manifest_path, &manifest.to_json()?)?;
    Ok(strays)
}

fn read_earlier_files(folder: &Path) -> EarlierFiles {
    let Ok(Some(manifest)) = Manifest::read(folder) else {
        return EarlierFiles::default();
    };
    // `replacing` is only present if the last `gen` was stopped halfway. It lists the files of an
    // even older set, which may still be in the folder too.
    let mut replaced = manifest.replacing.unwrap_or_default();
    replaced.extend(manifest.hashes);
    EarlierFiles {
        replaced,
        hunted: manifest.hunted,
    }
}

/// Runs the solution on the hunted cases again, since the teacher may have corrected it. An answer
/// that the teacher has edited by hand is left alone.
fn renew_hunted_answers(
    batch: &mut Batch,
    folder: &Path,
    problem: &Problem,
    earlier_files: &mut EarlierFiles,
) -> Result<()> {
    for case_files in find_cases(folder)?.case_files {
        let Some(answer_path) = &case_files.answer else {
            continue;
        };
        let answer_name = name_in_set(answer_path, folder)?;
        if !earlier_files.hunted.contains_key(&answer_name) {
            continue;
        }
        let case = case_files.read()?;
        let old_files = files_of_answer(&answer_name, case.expected)?;
        let was_edited = old_files.iter().any(|(name, content)| {
            earlier_files.hunted.get(name) != Some(&manifest::hash(content))
        });
        if was_edited {
            continue;
        }

        let new_answer = problem.answer(&case.input).with_context(|| {
            let input_path = case_files.input.display();
            format!("{input_path} is from `hunt --add`, and has no answer now; move it away")
        })?;
        for (name, content) in old_files {
            earlier_files.hunted.remove(&name);
            earlier_files
                .replaced
                .insert(name, manifest::hash(&content));
        }
        for (name, content) in files_of_answer(&answer_name, new_answer)? {
            batch.add(&folder.join(&name), &content)?;
            earlier_files.hunted.insert(name, manifest::hash(&content));
        }
    }
    Ok(())
}

/// The name and the content of each file that stores an answer, whose output is in `output_name`.
fn files_of_answer(output_name: &str, answer: Expected) -> Result<Vec<(String, Vec<u8>)>> {
    let (stem, _) = text::split_extension(output_name);
    let case = Case::new(stem, Invocation::default(), answer);
    let mut answer_files = extras_to_store(stem, &case)?;
    answer_files.push((output_name.to_owned(), case.expected.stdout));
    Ok(answer_files)
}

fn size_flags_as_text(sizes: &SizeBounds) -> BTreeMap<String, String> {
    let SizeBounds(ranges) = sizes;
    ranges
        .iter()
        .map(|(&flag, range)| (flag.to_owned(), range.to_string()))
        .collect()
}

/// Removes the files of the old set that the new set, which `manifest` lists, has not overwritten.
fn remove_leftover_files(folder: &Path, old_set: &FileHashes, manifest: &Manifest) -> Result<()> {
    // A tampered manifest could list any path. So this walks the folder instead of the list, and
    // removes only files that belong to cases.
    for file in Tree::read(folder, NO_FILE_LIMIT)?.files {
        let is_leftover = old_set.contains_key(&file.name) && !manifest.lists(&file.name);
        if is_case_file(&file.name) && is_leftover {
            fs::remove_file(&file.path).with_context(|| {
                format!("cannot remove the earlier case {}", file.path.display())
            })?;
            remove_emptied_folders(folder, &file.name);
        }
    }
    Ok(())
}

/// Removes the folder such as `1.expect` that held a removed file, if nothing else is in it.
fn remove_emptied_folders(set_folder: &Path, removed_name: &str) {
    let Some(extra) = ExtraName::of_file(removed_name) else {
        return;
    };
    for parent in Path::new(removed_name).ancestors().skip(1) {
        // `remove_dir` refuses a folder that is not empty.
        if !parent.starts_with(extra.extra_path) || fs::remove_dir(set_folder.join(parent)).is_err()
        {
            break;
        }
    }
}

fn find_strays(folder: &Path, set: &FileHashes) -> Result<Strays> {
    let mut strays = Strays::default();
    for case_files in find_cases(folder)?.case_files {
        if !set.contains_key(&name_in_set(&case_files.input, folder)?) {
            strays.case_names.push(case_files.name);
            continue;
        }
        for path in case_files.paths() {
            let name = name_in_set(path, folder)?;
            if !is_in_set(&name, set) {
                strays.extra_names.push(name);
            }
        }
    }
    Ok(strays)
}

/// Whether the set has this file, or a file inside this folder.
fn is_in_set(name: &str, set: &FileHashes) -> bool {
    let folder_prefix = format!("{name}/");
    let next_entry = set.range(folder_prefix.clone()..).next();
    set.contains_key(name)
        || next_entry.is_some_and(|(next_name, _)| next_name.starts_with(&folder_prefix))
}

/// A file's path as the manifest lists it.
fn name_in_set(path: &Path, set_folder: &Path) -> Result<String> {
    let relative = path.strip_prefix(set_folder)?;
    Ok(relative.to_string_lossy().into_owned())
}

/// The path from one folder to another, such as `../sum`. `target` must be an absolute path. The
/// manifest stores a relative path so that a set and its problem can be moved together.
fn relative_path(start: &Path, target: &Path) -> Result<PathBuf> {
    let start = start.canonicalize()?;
    let shared_depth = start
        .components()
        .zip(target.components())
        .take_while(|(start_part, target_part)| start_part == target_part)
        .count();

    let mut path = PathBuf::new();
    for _ in shared_depth..start.components().count() {
        path.push("..");
    }
    path.extend(target.components().skip(shared_depth));

    if path.as_os_str().is_empty() {
        return Ok(PathBuf::from("."));
    }
    Ok(path)
}
