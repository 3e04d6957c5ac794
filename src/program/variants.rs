//! Makes *variants* of a program: programs with the same main file, but other files beside it.
//!
//! A *candidate* is a program that the submission could mean. Where we cannot tell which files the
//! student meant, each variant becomes one more candidate, and running them shows which is right.

use std::collections::HashSet;
use std::sync::Arc;

use super::assembler::Assembler;
use super::entry_points::EntryPoint;
use super::selection::{Candidate, LOWEST_NAME_RANK, MAX_CANDIDATES, Role};
use super::survey::SurveyedFile;
use super::trial_inputs::file_lists_with_trial_inputs;
use super::value::Program;

/// The variants of `program` in which one helper file is swapped for a rival.
///
/// A *helper* is a source file that is built into the program, other than `main`. Its *rivals* are
/// the unused files that define the same things, as `stack_v2.c` may for `stack.c`.
///
/// `borrowed_names` lists the files that the student wrote for other problems, and that this
/// program merely imports. Those files are never swapped.
pub fn variants_with_other_helpers(
    main: &SurveyedFile,
    program: &Program,
    files: &[&SurveyedFile],
    borrowed_names: &[String],
    assembler: &Assembler,
) -> Vec<Candidate> {
    let compiled_names: HashSet<&str> = program.compiled_submitted_names().collect();
    let (helpers, unused_files): (Vec<&SurveyedFile>, Vec<&SurveyedFile>) = files
        .iter()
        .copied()
        .filter(|&file| file.is_source() && !is_same_file(file, main))
        .filter(|file| !borrowed_names.contains(&file.submitted_name))
        .partition(|file| compiled_names.contains(file.submitted_name.as_str()));

    let mut variants = Vec::new();
    for &helper in helpers.iter().take(MAX_CANDIDATES) {
        let mut rivals = unused_files.clone();
        rivals.retain(|file| is_rival(file, helper));

        let room_left = MAX_CANDIDATES.saturating_sub(variants.len());
        for &chosen_rival in rivals.iter().take(room_left) {
            // Of the helper and all its rivals, only the chosen rival stays.
            let mut variant_files = files.to_vec();
            variant_files.retain(|&file| {
                let is_competing = is_same_file(file, helper) || is_among(file, &rivals);
                !is_competing || is_same_file(file, chosen_rival)
            });
            if let Ok(variant) = assembler.assemble(main, &variant_files) {
                variants.push(Candidate {
                    program: Arc::new(variant),
                    role: Role::WithHelper(chosen_rival.submitted_name.clone()),
                    // The rank says how strongly a file's name speaks for a candidate.
                    name_rank: LOWEST_NAME_RANK,
                });
            }
        }
    }
    variants
}

/// Whether `file` could take the place of `helper`, and is not a mere copy of it.
fn is_rival(file: &SurveyedFile, helper: &SurveyedFile) -> bool {
    file.hash != helper.hash && !file.source.outline().has_main && file.clashes_with(helper)
}

/// Whether two references point at the very same file, and not merely at equal files.
fn is_same_file(first: &SurveyedFile, second: &SurveyedFile) -> bool {
    std::ptr::eq(first, second)
}

fn is_among(file: &SurveyedFile, files: &[&SurveyedFile]) -> bool {
    files.iter().any(|&listed| is_same_file(listed, file))
}

/// The variants of `candidates` that also get the student's trial inputs, which are files such as
/// `input.txt` that the student tried the program on. Such files are normally withheld, but a
/// program may really need them as data.
pub fn variants_with_trial_inputs(
    candidates: &[Candidate],
    files: &[&SurveyedFile],
    assembler: &Assembler,
) -> Vec<Candidate> {
    let mut variants = Vec::new();
    for file_list in file_lists_with_trial_inputs(files) {
        let variant_files: Vec<&SurveyedFile> = file_list.iter().collect();
        for candidate in candidates {
            if let Some(variant) = reassemble(candidate, &variant_files, assembler) {
                variants.push(Candidate {
                    program: Arc::new(variant),
                    role: Role::WithTrialInputs,
                    name_rank: candidate.name_rank,
                });
            }
        }
    }
    variants
}

/// Assembles a candidate's program again from `files`. Returns `None` for an unlikely candidate,
/// such as a module or a script, which is not worth a second try.
fn reassemble(
    candidate: &Candidate,
    files: &[&SurveyedFile],
    assembler: &Assembler,
) -> Option<Program> {
    // `SimilarName` is the role of `sum (1).py` when the teacher asked for `sum.py`.
    if !matches!(candidate.role, Role::Ordinary | Role::SimilarName) {
        return None;
    }
    let main = files
        .iter()
        .find(|file| file.submitted_name == candidate.program.submitted_main_name())?;
    let entry_point = EntryPoint::new(main, candidate.role.clone());
    entry_point.assemble(files, assembler).ok()
}
