//! Reads the cases that a teacher wrote by hand, which become part of every generated case set.
//!
//! These are the public samples in the problem's folder, and the cases in the folder that the
//! setting `extra-cases` names. Both are read into a `Sample`.

use std::path::Path;

use anyhow::{Result, ensure};

use super::case_files::CaseFiles;
use super::find::find_cases;
use super::find_single::find_case_of_input;
use crate::files;
use crate::problem::{Problem, Sample, add_file_to_error, is_public};

/// Reads the public samples in a problem's folder. A sample with arguments is left out unless the
/// problem `takes_arguments`, so that a seed keeps giving the same set.
pub fn read_samples(folder: &Path, takes_arguments: bool) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for case_files in find_cases(folder)?.case_files {
        // A case's name says whether it is public. Only the part before any `/` is looked at, so
        // `sample1` and `samples/1` are samples. `cases/sample1` is skipped, since it belongs to a
        // set that was generated earlier.
        let first_part = case_files.name.split('/').next().unwrap_or_default();
        let extras = &case_files.extras;
        let has_files = extras.input_folder.is_some();
        let has_unwanted_arguments = extras.arguments_file.is_some() && !takes_arguments;
        if is_public(first_part) && !has_files && !has_unwanted_arguments {
            samples.push(read_sample(&case_files)?);
        }
    }
    Ok(samples)
}

/// Reads and validates the inputs in the folder that the setting `extra-cases` names.
pub fn read_extra_cases(folder: &Path, problem: &Problem) -> Result<Vec<Sample>> {
    let mut files_of_cases = find_cases(folder)?.case_files;
    // A teacher might also save an input as `tricky.txt`, which `find_cases` does not pick up.
    for path in files::entries(folder)? {
        if is_input_saved_as_txt(&path) {
            let case_files = find_case_of_input(&path);
            // `find_cases` has taken a `tricky.args` for a case of its own.
            files_of_cases.retain(|found| found.has_stdin() || found.name != case_files.name);
            files_of_cases.push(case_files);
        }
    }
    ensure!(
        !files_of_cases.is_empty(),
        "{} holds no inputs, such as 1.in; check `extra-cases`",
        folder.display()
    );

    files_of_cases
        .iter()
        .map(|case_files| read_extra_case(case_files, problem))
        .collect()
}

fn is_input_saved_as_txt(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_readme = files::name_of(path).to_lowercase().starts_with("readme");
    path.is_file() && extension.eq_ignore_ascii_case("txt") && !is_readme
}

fn read_extra_case(case_files: &CaseFiles, problem: &Problem) -> Result<Sample> {
    let input_path = case_files.input.display();
    ensure!(
        case_files.extras.input_folder.is_none(),
        "{input_path}: a generated set has no input files; move this case away"
    );
    let mut extra_case = read_sample(case_files)?;
    if let Err(error) = problem.validate(&extra_case.input) {
        return Err(add_file_to_error(error, input_path));
    }

    // A case's name decides whether students may see it. Only a case whose name starts with
    // "sample" should be public here, so every other name gets a prefix that makes it hidden.
    if !extra_case.name.to_lowercase().starts_with("sample") {
        extra_case.name.insert_str(0, "extra-");
    }
    Ok(extra_case)
}

fn read_sample(case_files: &CaseFiles) -> Result<Sample> {
    let case = case_files.read()?;
    let mut stored_answer = None;
    if let Some(answer_path) = &case_files.answer {
        let path_for_messages = answer_path.display().to_string();
        stored_answer = Some((path_for_messages, case.expected.stdout));
    }
    Ok(Sample {
        name: case.name.replace('/', "-"),
        input: case.input,
        stored_answer,
    })
}
