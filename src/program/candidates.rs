//! Lists the *candidates* of a submission: the programs that its files could mean.
//!
//! Each candidate starts from an *entry point*, which is a file that could be the main file.
//! Nothing is run here. The candidates' results on the cases decide among them later.
//!
//! A candidate's *role* is `Ordinary` if it looks like a real main program. Other roles mark
//! fallbacks, such as a module that another file imports. A file is *obstructed* if it could be the
//! student's program but cannot be run here, such as `sum.kt` when Kotlin is not set up.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::assembler::Assembler;
use super::borrowing::read_needed_files;
use super::entry_points::{EntryPoint, find_entry_points};
use super::project::assemble_project;
use super::ranking::{name_rank, sort_likeliest_first};
use super::recipe::{ProjectCommands, Recipe};
use super::selection::{
    Candidate, Candidates, LOWEST_NAME_RANK, MAX_CANDIDATES, Role, SelectionFailure, SelectionHints,
};
use super::survey::SurveyedFile;
use super::value::Program;
use super::variants::{variants_with_other_helpers, variants_with_trial_inputs};
use crate::languages::{Languages, Obstacle};
use crate::sandbox::interrupt;
use crate::tree::NamedFile;

/// The largest number of programs that are assembled for one submission. It is more than the number
/// that are kept, because many may turn out to be copies of each other.
const MAX_ASSEMBLED: usize = 4 * MAX_CANDIDATES;

/// Finds the programs among a submission's files.
///
/// The outer error is a failure of ours, such as a file that cannot be read. The inner error says
/// why the submission has no program.
pub fn find_candidates(
    files: &[NamedFile],
    languages: &Languages,
    hints: SelectionHints,
) -> Result<Result<Candidates, SelectionFailure>> {
    let surveyed_files = survey_files(files, languages, hints)?;
    let all_files: Vec<&SurveyedFile> = surveyed_files.iter().collect();
    // `all_files` also has files that are borrowed from the student's other problems. A program can
    // import those but cannot start in them, so `problem_files` leaves them out.
    let mut problem_files = all_files.clone();
    problem_files.retain(|file| !hints.import_only_files.contains(&file.submitted_name));

    // The recipe lists what the teacher adds to every submission, which by default is nothing.
    let default_recipe = Recipe::default();
    let recipe = hints.recipe.unwrap_or(&default_recipe);
    let assembler = Assembler::new(recipe, languages, &problem_files)?;
    if let Some(commands) = &recipe.project {
        return Ok(project_candidate(commands, &assembler, &problem_files));
    }

    let mut entry_points = find_entry_points(&problem_files, &all_files, hints, &assembler);
    sort_likeliest_first(&mut entry_points, hints.problem_names);
    interrupt::check()?;

    let mut candidates = assemble_candidates(&entry_points, &all_files, hints, &assembler);
    // Ordinary candidates are sorted first.
    let has_ordinary_program = candidates
        .ranked
        .first()
        .is_some_and(|first| first.role == Role::Ordinary);
    if !has_ordinary_program {
        let reason = why_no_program(candidates.obstructed_file, &problem_files, hints.entry_file);
        return Ok(Err(reason));
    }

    add_variants(
        &mut candidates.ranked,
        &entry_points,
        &all_files,
        hints,
        &assembler,
    );
    // Even with candidates, the student's real program could be an obstructed file. That is ruled
    // out if the teacher has named the main file.
    if hints.entry_file.is_none() && candidates.obstructed_file.is_none() {
        candidates.obstructed_file = find_obstructed_file(&problem_files);
    }
    Ok(Ok(candidates))
}

/// Like `find_candidates`, but fails unless one program is clearly the likeliest. This is for the
/// teacher's programs, where no cases can decide among several.
pub fn select_single_program(
    files: &[NamedFile],
    languages: &Languages,
    hints: SelectionHints,
) -> Result<Result<Arc<Program>, SelectionFailure>> {
    let selection = find_candidates(files, languages, hints)?;
    Ok(selection.and_then(|candidates| clear_favourite(&candidates.ranked)))
}

/// The first of the sorted candidates, unless another is just as likely.
fn clear_favourite(candidates: &[Candidate]) -> Result<Arc<Program>, SelectionFailure> {
    let favourite = &candidates[0];
    let equally_likely_names: Vec<String> = candidates
        .iter()
        .filter(|candidate| candidate.role == Role::Ordinary)
        .filter(|candidate| candidate.name_rank == favourite.name_rank)
        .map(|candidate| candidate.program.submitted_main_name().to_owned())
        .collect();
    // The favourite itself is always in the list.
    if equally_likely_names.len() != 1 {
        return Err(SelectionFailure::SeveralPrograms(equally_likely_names));
    }
    Ok(favourite.program.clone())
}

/// Reads this problem's files, and then any files of other problems that they may need. A file is
/// marked as shared if another problem could use it too.
fn survey_files(
    files: &[NamedFile],
    languages: &Languages,
    hints: SelectionHints,
) -> Result<Vec<SurveyedFile>> {
    let (borrowable_files, problem_files): (Vec<&NamedFile>, Vec<&NamedFile>) = files
        .iter()
        .partition(|file| hints.import_only_files.contains(&file.name));

    let mut surveyed_files = Vec::new();
    for file in problem_files {
        interrupt::check()?;
        surveyed_files.push(SurveyedFile {
            is_shared: hints.common_files.contains(&file.name),
            ..SurveyedFile::read(file, languages)?
        });
    }
    for borrowed_file in read_needed_files(&surveyed_files, borrowable_files, languages)? {
        surveyed_files.push(SurveyedFile {
            is_shared: true,
            ..borrowed_file
        });
    }
    keep_notebooks_apart(&mut surveyed_files);
    Ok(surveyed_files)
}

/// The source of `sum.ipynb` is named `sum.py`, unless the student has a file of that name too.
fn keep_notebooks_apart(files: &mut [SurveyedFile]) {
    let other_names: HashSet<String> = files
        .iter()
        .filter(|file| !file.is_notebook())
        .map(|file| file.source.name.clone())
        .collect();
    for file in files {
        if file.is_notebook() && other_names.contains(&file.source.name) {
            let (stem, extension) = crate::text::split_extension(&file.source.name);
            *file = file.with_name(format!("{stem}_notebook.{extension}"));
        }
    }
}

/// The only candidate of a submission that has its own build, such as a makefile.
fn project_candidate(
    commands: &ProjectCommands,
    assembler: &Assembler,
    files: &[&SurveyedFile],
) -> Result<Candidates, SelectionFailure> {
    let Some(program) = assemble_project(commands, assembler, files) else {
        // A project's commands say how it starts, so no main file is looked for by name.
        let no_entry_file = None;
        let obstructed_file = find_obstructed_file(files);
        return Err(why_no_program(obstructed_file, files, no_entry_file));
    };
    let candidate = Candidate {
        program: Arc::new(program),
        role: Role::Ordinary,
        // The rank of a file's name only matters when there are several candidates.
        name_rank: LOWEST_NAME_RANK,
    };
    Ok(Candidates {
        ranked: vec![candidate],
        untried_count: 0,
        obstructed_file: None,
    })
}

/// Assembles a program for each entry point, and drops the programs that copy an earlier program.
/// The list that results may be empty.
fn assemble_candidates(
    entry_points: &[EntryPoint],
    files: &[&SurveyedFile],
    hints: SelectionHints,
    assembler: &Assembler,
) -> Candidates {
    let mut candidates = Candidates {
        ranked: Vec::new(),
        untried_count: 0,
        obstructed_file: None,
    };
    let mut seen_hashes = HashSet::new();

    for (index, entry_point) in entry_points.iter().enumerate() {
        if candidates.ranked.len() == MAX_CANDIDATES || index == MAX_ASSEMBLED {
            candidates.untried_count = entry_points[index..]
                .iter()
                .filter(|untried| untried.role == Role::Ordinary)
                .count();
            break;
        }

        match entry_point.assemble(files, assembler) {
            Ok(program) => {
                let is_new = seen_hashes.insert(program.built_code_hash());
                if is_new {
                    candidates.ranked.push(Candidate {
                        program: Arc::new(program),
                        role: entry_point.role.clone(),
                        name_rank: name_rank(entry_point.file, hints.problem_names),
                    });
                }
            }
            Err(obstacle) => {
                if entry_point.role == Role::Ordinary && candidates.obstructed_file.is_none() {
                    candidates.obstructed_file =
                        Some((entry_point.file.submitted_name.clone(), obstacle));
                }
            }
        }
    }
    candidates
}

/// Adds the candidates that have the same main file as an earlier candidate, but other files beside
/// it. `candidates` must not be empty.
fn add_variants(
    candidates: &mut Vec<Candidate>,
    entry_points: &[EntryPoint],
    files: &[&SurveyedFile],
    hints: SelectionHints,
    assembler: &Assembler,
) {
    let likeliest = &candidates[0].program;
    let likeliest_entry_point = entry_points
        .iter()
        .find(|entry_point| entry_point.file.submitted_name == likeliest.submitted_main_name());
    // These variants swap one helper file for another, such as `stack_v2.c` for `stack.c`.
    if let Some(entry_point) = likeliest_entry_point {
        let helper_variants = variants_with_other_helpers(
            entry_point.file,
            likeliest,
            files,
            hints.import_only_files,
            assembler,
        );
        candidates.extend(helper_variants);
        candidates.truncate(MAX_CANDIDATES);
    }

    // These variants also get the student's own test inputs, such as `input.txt`. Such files are
    // normally withheld, but a program could need them as data.
    let input_variants = variants_with_trial_inputs(candidates, files, assembler);
    candidates.extend(input_variants);
}

/// The name of a file that may be the student's real program, and why it cannot be run here.
fn find_obstructed_file(files: &[&SurveyedFile]) -> Option<(String, Obstacle)> {
    for file in files {
        if let Some(obstacle) = file.obstacle_if_real_program(files) {
            return Some((file.submitted_name.clone(), obstacle));
        }
    }
    None
}

/// Explains why `files` gave no program. `entry` is the main file that the settings name, if any.
fn why_no_program(
    obstructed_file: Option<(String, Obstacle)>,
    files: &[&SurveyedFile],
    entry: Option<&str>,
) -> SelectionFailure {
    if let Some((file, obstacle)) = obstructed_file {
        return SelectionFailure::Obstructed { file, obstacle };
    }

    let file_names = files.iter().map(|file| file.source.name.clone()).collect();
    if let Some(entry) = entry {
        return SelectionFailure::NoSuchEntry {
            entry: entry.to_owned(),
            files: file_names,
        };
    }

    // Text with an extension that we have never heard of may be a program in an unknown language.
    for file in files {
        if let Some(extension) = file.unfamiliar_text_extension() {
            return SelectionFailure::Obstructed {
                file: file.submitted_name.clone(),
                obstacle: Obstacle::UnknownLanguage(extension),
            };
        }
    }
    SelectionFailure::NoProgram(file_names)
}
