//! Finds the files of a submission in which its program could start.
//!
//! The teacher's `submit` setting may ask for files of certain names. The teacher may also supply a
//! *driver*: code that starts the program and calls the student's functions. A start is then the
//! student's file that the driver calls.

use std::collections::HashSet;

use super::fitting::Fitter;
use super::kind::FileKind;
use super::selection::{Role, SelectionHints};
use super::survey::SurveyedFile;
use super::value::Program;
use crate::languages::{Obstacle, Source};
use crate::text;

/// A file that could be the student's main file, and why we think so.
pub struct Start<'a> {
    pub file: &'a SurveyedFile,
    pub role: Role,
}

impl<'a> Start<'a> {
    pub fn new(file: &'a SurveyedFile, role: Role) -> Self {
        Self { file, role }
    }

    /// Assembles the program that has this main file, out of the submission's `files`.
    pub fn assemble(&self, files: &[&SurveyedFile], fitter: &Fitter) -> Result<Program, Obstacle> {
        let recipe = fitter.recipe;
        let mut usable_files = files.to_vec();

        // A driver loads the student's code by the name that the teacher asked for. So a main file
        // with another name takes the place of the files in its language that have that name.
        let has_other_name = matches!(self.role, Role::SimilarName | Role::OtherName);
        if has_other_name
            && recipe.has_driver()
            && let Some(language) = self.file.source.support
        {
            usable_files.retain(|file| {
                let is_displaced = recipe.submit.matches(&file.source.name)
                    && file.source.is_in_language(language);
                !is_displaced
            });
        }
        fitter.fit(self.file, &usable_files)
    }
}

/// Every start of a submission. `all_files` are `problem_files` together with the files that are
/// borrowed from other problems.
pub fn find_starts<'a>(
    problem_files: &[&'a SurveyedFile],
    all_files: &[&'a SurveyedFile],
    hints: SelectionHints,
    fitter: &Fitter,
) -> Vec<Start<'a>> {
    if let Some(entry) = hints.entry {
        return starts_named_by_teacher(entry, problem_files);
    }

    let mut starts = preferred_starts(problem_files, fitter);
    let other_names = starts_with_other_names(problem_files, &starts, fitter);
    let borrowed = starts_in_borrowed_files(all_files, hints.borrowed, &starts, fitter);
    starts.extend(other_names);
    starts.extend(borrowed);
    starts
}

/// The file whose path is `entry`, or else every file of code whose path ends in `entry`.
fn starts_named_by_teacher<'a>(entry: &str, files: &[&'a SurveyedFile]) -> Vec<Start<'a>> {
    let entry_path = entry.trim_start_matches("./");
    let mut named_files = files.to_vec();
    named_files.retain(|file| file.path_ends_with(entry_path) && is_program_or_header(file));
    prefer(&mut named_files, |file| file.submitted_name == entry_path);
    as_programs(&named_files)
}

/// The starts that best match what the teacher asked for.
fn preferred_starts<'a>(files: &[&'a SurveyedFile], fitter: &Fitter) -> Vec<Start<'a>> {
    let submit = &fitter.recipe.submit;
    let mut remaining = files.to_vec();
    remaining.retain(|file| !fitter.replaces(file));

    if !fitter.has_driver_for_any_language() {
        prefer(&mut remaining, |file| {
            let can_start = !file.is_source() || file.source.outline().has_main;
            file.kind.may_be_program() && can_start && submit.matches(&file.source.name)
        });
        return standalone_starts(&remaining);
    }

    // A driver has the `main`, so it can call any source file, and even a header.
    prefer(&mut remaining, |file| {
        is_program_or_header(file) && submit.matches(&file.source.name)
    });
    prefer(&mut remaining, |file| {
        file.is_source() && !file.source.outline().is_test
    });
    prefer(&mut remaining, SurveyedFile::is_header);
    prefer(&mut remaining, |file| fitter.driver_refers_to(file));
    remaining.retain(|file| is_program_or_header(file));
    as_programs(&remaining)
}

/// Keeps only the preferred files, unless that would leave none.
fn prefer(files: &mut Vec<&SurveyedFile>, is_preferred: impl Fn(&SurveyedFile) -> bool) {
    if files.iter().any(|file| is_preferred(file)) {
        files.retain(|file| is_preferred(file));
    }
}

fn is_program_or_header(file: &SurveyedFile) -> bool {
    file.kind.may_be_program() || file.is_header()
}

fn as_programs<'a>(files: &[&'a SurveyedFile]) -> Vec<Start<'a>> {
    files
        .iter()
        .map(|file| Start::new(file, Role::Program))
        .collect()
}

/// The starts that lost to the `preferred` starts only because `submit` does not name their files.
fn starts_with_other_names<'a>(
    files: &[&'a SurveyedFile],
    preferred: &[Start],
    fitter: &Fitter,
) -> Vec<Start<'a>> {
    let submit = &fitter.recipe.submit;
    let were_chosen_by_name = preferred
        .iter()
        .any(|start| submit.matches(&start.file.source.name));
    if !were_chosen_by_name {
        return Vec::new();
    }

    let mut other_files = files.to_vec();
    other_files.retain(|file| !submit.matches(&file.source.name));

    let mut starts = Vec::new();
    for Start { file, role } in preferred_starts(&other_files, fitter) {
        let can_start = match file.kind {
            FileKind::Source(_) => {
                fitter.has_driver_for_any_language() || file.source.outline().has_main
            }
            FileKind::Script { .. } => true,
            _ => false,
        };
        if role != Role::Program || !can_start {
            continue;
        }

        let has_similar_name = preferred
            .iter()
            .any(|start| is_named_like(&file.source, &start.file.source));
        if has_similar_name {
            starts.push(Start::new(file, Role::SimilarName));
        } else {
            starts.push(Start::new(file, Role::OtherName));
        }
    }
    starts
}

/// Whether a file's name is like the name of `requested`. For `ex2`, both `ex2_final` and
/// `exercise2` are alike, but `ex21` is not.
fn is_named_like(file: &Source, requested: &Source) -> bool {
    if have_different_numbers(&file.name, &requested.name)
        || have_different_numbers(file.stem(), requested.stem())
    {
        return false;
    }
    let requested_stem = requested.stem().to_lowercase();
    file.stem().to_lowercase().contains(&requested_stem)
        || text::have_same_first_number(file.stem(), requested.stem())
}

fn have_different_numbers(first_name: &str, second_name: &str) -> bool {
    match (
        text::first_number(first_name),
        text::first_number(second_name),
    ) {
        (Some(first_number), Some(second_number)) => first_number != second_number,
        _ => false,
    }
}

/// The files of other problems that define the same functions as a `preferred` start does.
///
/// The student may have written this problem's functions there, and left its template untouched.
fn starts_in_borrowed_files<'a>(
    files: &[&'a SurveyedFile],
    borrowed_names: &[String],
    preferred: &[Start],
    fitter: &Fitter,
) -> Vec<Start<'a>> {
    if !fitter.recipe.has_driver() || borrowed_names.is_empty() {
        return Vec::new();
    }
    let wanted_functions: HashSet<String> = preferred
        .iter()
        .flat_map(|start| start.file.function_names())
        .collect();

    let mut starts = Vec::new();
    for &file in files {
        if !borrowed_names.contains(&file.submitted_name) {
            continue;
        }
        // Searching the text first spares us from parsing most files.
        let mentions_function = wanted_functions
            .iter()
            .any(|function| file.source.text.contains(function));
        if mentions_function && !file.function_names().is_disjoint(&wanted_functions) {
            starts.push(Start::new(file, Role::OtherName));
        }
    }
    starts
}

/// The files that could start a program without a driver.
fn standalone_starts<'a>(files: &[&'a SurveyedFile]) -> Vec<Start<'a>> {
    let Some(best_rank) = files.iter().filter_map(|file| file.kind.rank()).min() else {
        return Vec::new();
    };
    if files.len() == 1 {
        // There is nothing to choose between, so the file need not be parsed.
        return as_programs(files);
    }
    let mut best_files = files.to_vec();
    best_files.retain(|file| file.kind.rank() == Some(best_rank));

    let imported_modules = imported_module_names(&best_files);
    let mut starts = Vec::new();
    for &file in &best_files {
        if let Some(role) = standalone_role(file, &imported_modules) {
            starts.push(Start::new(file, role));
        }
    }

    // If we can see no `main`, every file is tried, and the compiler says what is wrong.
    if starts.iter().all(|start| start.role != Role::Program) {
        starts = as_programs(&best_files);
    }

    // A script ranks below source files, but may still be what starts them.
    if best_files[0].is_source() {
        for &file in files {
            if file.is_script() {
                starts.push(Start::new(file, Role::Script));
            }
        }
    }
    starts
}

/// The role of a program that starts in `file`, or `None` if no program can start there.
fn standalone_role(file: &SurveyedFile, imported_modules: &HashSet<&str>) -> Option<Role> {
    if !file.is_source() {
        return Some(Role::Program);
    }
    let source = &file.source;
    let outline = source.outline();

    if outline.is_test {
        // A Python program may hold its own unit tests, so it is still worth a try.
        return source.can_run_directly().then_some(Role::Module);
    }
    let is_build_script = source
        .support
        .is_some_and(|support| support.is_build_script(source.base_name()));
    if !outline.has_main || is_build_script {
        return None;
    }

    let is_imported = source.can_run_directly()
        && source.stem() != "main"
        && imported_modules.contains(source.stem());
    if is_imported && !outline.has_main_guard {
        Some(Role::Module)
    } else {
        Some(Role::Program)
    }
}

/// The modules that the Python files import, such as `logic` for `import src.logic`. Imports by
/// unit tests do not count, and nor does a file's import of its own name.
fn imported_module_names<'a>(files: &[&'a SurveyedFile]) -> HashSet<&'a str> {
    let mut module_names = HashSet::new();
    for file in files {
        let source = &file.source;
        if !source.can_run_directly() || source.outline().is_test {
            continue;
        }
        for import in &source.outline().imports {
            let module_name = import.rsplit('.').next().unwrap_or_default();
            if module_name != source.stem() {
                module_names.insert(module_name);
            }
        }
    }
    module_names
}
