//! Finds a submission's *entry points*: the files that could be the student's main file.
//!
//! The teacher's `submit` setting may ask for files of certain names. The teacher may also supply a
//! *driver*: code that starts the program and calls the student's functions. An entry point is then
//! the student's file that the driver calls.
//!
//! A `SurveyedFile` is a submitted file whose kind is known: source code, a script and so on. Its
//! *outline* has facts from parsing it, such as whether it has a `main`. An `Assembler` holds the
//! teacher's files, and joins them with the student's files to make a program.

use std::collections::HashSet;

use super::assembler::Assembler;
use super::kind::FileKind;
use super::selection::{Role, SelectionHints};
use super::survey::SurveyedFile;
use super::value::Program;
use crate::languages::{Obstacle, Source};
use crate::text;

/// A file that could be the student's main file, and why we think so.
pub struct EntryPoint<'a> {
    pub file: &'a SurveyedFile,
    pub role: Role,
}

impl<'a> EntryPoint<'a> {
    pub fn new(file: &'a SurveyedFile, role: Role) -> Self {
        Self { file, role }
    }

    /// Assembles the program that has this main file, out of the submission's `files`.
    /// An `Obstacle` says why no program can be made.
    pub fn assemble(
        &self,
        files: &[&SurveyedFile],
        assembler: &Assembler,
    ) -> Result<Program, Obstacle> {
        let recipe = assembler.recipe;
        let mut usable_files = files.to_vec();

        // A driver loads the student's code by the name that the teacher asked for, such as
        // `sum.py`. To try `sum_v2.py` under that name, we must leave out the real `sum.py`. Unit tests
        // may need several of the student's files, and see to that themselves.
        let has_other_name = matches!(self.role, Role::SimilarName | Role::OtherName);
        if has_other_name
            && recipe.has_driver()
            && recipe.tests.is_none()
            && let Some(language) = self.file.source.language_support
        {
            usable_files.retain(|file| {
                let is_displaced = recipe.submit.matches(&file.source.name)
                    && file.source.is_in_language(language);
                !is_displaced
            });
        }
        assembler.assemble(self.file, &usable_files)
    }
}

/// Finds every entry point of a submission for one problem.
///
/// `problem_files` are the files that belong to this problem. In an assignment of several problems,
/// a program may also import the student's files for the other problems. Those files are called
/// *borrowed*, and `all_files` includes them.
pub fn find_entry_points<'a>(
    problem_files: &[&'a SurveyedFile],
    all_files: &[&'a SurveyedFile],
    hints: SelectionHints,
    assembler: &Assembler,
) -> Vec<EntryPoint<'a>> {
    if let Some(entry) = hints.entry_file {
        return entry_points_named_by_teacher(entry, problem_files);
    }

    let mut entry_points = preferred_entry_points(problem_files, assembler);
    let with_other_names = entry_points_with_other_names(problem_files, &entry_points, assembler);
    let in_borrowed_files = entry_points_in_borrowed_files(
        all_files,
        hints.import_only_files,
        &entry_points,
        assembler,
    );
    entry_points.extend(with_other_names);
    entry_points.extend(in_borrowed_files);
    entry_points
}

/// `entry` is the main file that the teacher's settings name for this student. Returns the file
/// with exactly that path, or else every file of code whose path ends in `entry`.
fn entry_points_named_by_teacher<'a>(
    entry: &str,
    files: &[&'a SurveyedFile],
) -> Vec<EntryPoint<'a>> {
    let entry_path = entry.trim_start_matches("./");
    let mut named_files = files.to_vec();
    named_files.retain(|file| file.path_ends_with(entry_path) && is_program_or_header(file));
    prefer(&mut named_files, |file| file.submitted_name == entry_path);
    as_ordinary_programs(&named_files)
}

/// The entry points that best match what the teacher asked for.
fn preferred_entry_points<'a>(
    files: &[&'a SurveyedFile],
    assembler: &Assembler,
) -> Vec<EntryPoint<'a>> {
    let submit = &assembler.recipe.submit;
    let mut remaining_files = files.to_vec();
    // A file does not count if one of the teacher's files will take its place.
    remaining_files.retain(|file| !assembler.provides_replacement_for(file));

    if !assembler.has_driver_for_any_language() {
        prefer(&mut remaining_files, |file| {
            can_start_by_itself(file) && submit.matches(&file.source.name)
        });
        return standalone_entry_points(&remaining_files);
    }

    // A driver has the `main`, so the student's file needs none, and may even be a header. Each of
    // these preferences narrows down the files that the earlier preferences have left.
    prefer(&mut remaining_files, |file| {
        is_program_or_header(file) && submit.matches(&file.source.name)
    });
    prefer(&mut remaining_files, |file| {
        file.is_source() && !file.source.outline().is_test
    });
    // If the previous step found a source file, no header is left, and this step does nothing.
    // Otherwise the student's code is probably in a header.
    prefer(&mut remaining_files, SurveyedFile::is_header);
    prefer(&mut remaining_files, |file| {
        assembler.driver_refers_to(file)
    });
    remaining_files.retain(|file| is_program_or_header(file));
    as_ordinary_programs(&remaining_files)
}

/// Keeps only the preferred files, unless that would leave none.
fn prefer(files: &mut Vec<&SurveyedFile>, is_preferred: impl Fn(&SurveyedFile) -> bool) {
    if files.iter().any(|file| is_preferred(file)) {
        files.retain(|file| is_preferred(file));
    }
}

/// Whether a file can be run without a driver. A source file needs a `main` for that, and a script
/// or a binary does not.
fn can_start_by_itself(file: &SurveyedFile) -> bool {
    if file.is_source() {
        file.source.outline().has_main
    } else {
        file.kind.may_be_program()
    }
}

fn is_program_or_header(file: &SurveyedFile) -> bool {
    file.kind.may_be_program() || file.is_header()
}

fn as_ordinary_programs<'a>(files: &[&'a SurveyedFile]) -> Vec<EntryPoint<'a>> {
    files
        .iter()
        .map(|file| EntryPoint::new(file, Role::Ordinary))
        .collect()
}

/// Finds the entry points that were passed over only because of their names. For example, the
/// teacher asked for `sum.py`, which is `preferred`, but the student's work is in `sum_v2.py`.
fn entry_points_with_other_names<'a>(
    files: &[&'a SurveyedFile],
    preferred: &[EntryPoint],
    assembler: &Assembler,
) -> Vec<EntryPoint<'a>> {
    let submit = &assembler.recipe.submit;
    let were_chosen_by_name = preferred
        .iter()
        .any(|entry_point| submit.matches(&entry_point.file.source.name));
    if !were_chosen_by_name {
        return Vec::new();
    }

    let mut other_files = files.to_vec();
    other_files.retain(|file| !submit.matches(&file.source.name));

    // We repeat the search as if the files with the requested names were not there.
    let mut entry_points = Vec::new();
    for EntryPoint { file, role } in preferred_entry_points(&other_files, assembler) {
        let can_start = match file.kind {
            FileKind::Source(_) => {
                assembler.has_driver_for_any_language() || file.source.outline().has_main
            }
            FileKind::Script { .. } => true,
            _ => false,
        };
        // A file with the wrong name is worth trying only if it is clearly a program.
        let is_clearly_a_program = role == Role::Ordinary && can_start;
        if !is_clearly_a_program {
            continue;
        }

        let has_similar_name = preferred
            .iter()
            .any(|entry_point| is_named_like(&file.source, &entry_point.file.source));
        if has_similar_name {
            entry_points.push(EntryPoint::new(file, Role::SimilarName));
        } else {
            entry_points.push(EntryPoint::new(file, Role::OtherName));
        }
    }
    entry_points
}

/// Whether a file's name is like the name of `requested`. For `ex2`, both `ex2_final` and
/// `exercise2` are alike, but `ex21` is not.
fn is_named_like(file: &Source, requested: &Source) -> bool {
    // `name` is a whole path, and `stem` is the file's name without its extension. The paths are
    // compared too, since `week1/ex.py` is not like `week2/ex.py`.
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

/// The files of other problems that define the same functions as a `preferred` file does.
///
/// The student may have written the answers to all the problems in `ex1.py`, and left the template
/// `ex2.py` untouched.
fn entry_points_in_borrowed_files<'a>(
    files: &[&'a SurveyedFile],
    borrowed_names: &[String],
    preferred: &[EntryPoint],
    assembler: &Assembler,
) -> Vec<EntryPoint<'a>> {
    if !assembler.recipe.has_driver() || borrowed_names.is_empty() {
        return Vec::new();
    }
    let wanted_functions: HashSet<String> = preferred
        .iter()
        .flat_map(|entry_point| entry_point.file.function_names())
        .collect();

    let mut entry_points = Vec::new();
    for &file in files {
        if !borrowed_names.contains(&file.submitted_name) {
            continue;
        }
        // Searching the text first spares us from parsing most files.
        let mentions_function = wanted_functions
            .iter()
            .any(|function| file.source.text.contains(function));
        if !mentions_function {
            continue;
        }
        let defines_wanted_function = !file.function_names().is_disjoint(&wanted_functions);
        if defines_wanted_function {
            entry_points.push(EntryPoint::new(file, Role::OtherName));
        }
    }
    entry_points
}

/// The files that could start a program without a driver.
fn standalone_entry_points<'a>(files: &[&'a SurveyedFile]) -> Vec<EntryPoint<'a>> {
    // Only the likeliest kind of file is considered: source files, or else scripts, and so on.
    // The likeliest kind has the lowest rank.
    let Some(best_rank) = files.iter().filter_map(|file| file.kind.rank()).min() else {
        return Vec::new();
    };
    if files.len() == 1 {
        // There is nothing to choose between, so the file need not be parsed.
        return as_ordinary_programs(files);
    }
    let mut best_files = files.to_vec();
    best_files.retain(|file| file.kind.rank() == Some(best_rank));

    let imported_modules = imported_module_names(&best_files);
    let mut entry_points = Vec::new();
    for &file in &best_files {
        if let Some(role) = standalone_role(file, &imported_modules) {
            entry_points.push(EntryPoint::new(file, role));
        }
    }

    // If we can see no `main`, every file is tried, and the compiler says what is wrong.
    let has_ordinary_program = entry_points
        .iter()
        .any(|entry_point| entry_point.role == Role::Ordinary);
    if !has_ordinary_program {
        entry_points = as_ordinary_programs(&best_files);
    }

    // Scripts were passed over if there are source files. But a script may be what starts those
    // files, so each script is added as a less likely choice.
    if best_files[0].is_source() {
        for &file in files {
            if file.is_script() {
                entry_points.push(EntryPoint::new(file, Role::Script));
            }
        }
    }
    entry_points
}

/// The role of a program that starts in `file`, or `None` if no program can start there.
fn standalone_role(file: &SurveyedFile, imported_modules: &HashSet<&str>) -> Option<Role> {
    if !file.is_source() {
        return Some(Role::Ordinary);
    }
    let source = &file.source;
    let outline = source.outline();
    // In a language such as Python, any file can be run, and any file can be imported.
    let is_python_like = source.runs_without_main();

    if outline.is_test {
        // A file of unit tests is normally no program. But a Python program can hold its own tests,
        // so such a file is kept, in the less likely role of a module.
        return is_python_like.then_some(Role::Module);
    }
    let is_build_script = source
        .language_support
        .is_some_and(|support| support.is_build_script(source.base_name()));
    if !outline.has_main || is_build_script {
        return None;
    }

    // A Python file that another file imports is probably only a module. It is still a program if
    // it is named `main.py`, or if it has `if __name__ == "__main__"`.
    let is_imported =
        is_python_like && source.stem() != "main" && imported_modules.contains(source.stem());
    if is_imported && !outline.has_main_guard {
        Some(Role::Module)
    } else {
        Some(Role::Ordinary)
    }
}

/// The modules that the Python files import, such as `logic` for `import src.logic`. Imports by
/// unit tests do not count, and nor does a file's import of its own name.
fn imported_module_names<'a>(files: &[&'a SurveyedFile]) -> HashSet<&'a str> {
    let mut module_names = HashSet::new();
    for file in files {
        let source = &file.source;
        let is_python_like = source.runs_without_main();
        if !is_python_like || source.outline().is_test {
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
