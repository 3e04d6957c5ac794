//! Reads the inputs that a teacher wrote by hand, which become part of every generated case set.
//!
//! A `Pair` holds the paths of one case's input and answer. Its extras are any further files, such
//! as arguments.

use std::path::Path;

use anyhow::{Result, ensure};

use super::find::find_cases;
use super::find_single::find_case_of_input;
use super::pair::CaseFiles;
use crate::files;
use crate::problem::{Problem, Sample, add_file_to_error, is_public};

/// Reads the public samples in a problem's folder.
pub fn read_samples(folder: &Path) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for pair in find_cases(folder)?.pairs {
        // `sample1` and `samples/1` count. `cases/sample1` belongs to a set that was generated
        // earlier, so only the first part of the name is looked at.
        let first_part = pair.name.split('/').next().unwrap_or_default();
        if is_public(first_part) && !has_arguments_or_files(&pair) {
            samples.push(read_sample(&pair)?);
        }
    }
    Ok(samples)
}

/// Reads and validates the inputs in the folder that the setting `extra-cases` names.
pub fn read_extra_cases(folder: &Path, problem: &Problem) -> Result<Vec<Sample>> {
    let mut pairs = find_cases(folder)?.pairs;
    for path in files::entries(folder)? {
        if is_input_saved_as_txt(&path) {
            pairs.push(find_case_of_input(&path));
        }
    }
    ensure!(
        !pairs.is_empty(),
        "{} holds no inputs, such as 1.in; check `extra-cases`",
        folder.display()
    );

    pairs
        .iter()
        .map(|pair| read_extra_case(pair, problem))
        .collect()
}

fn is_input_saved_as_txt(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_readme = files::name_of(path).to_lowercase().starts_with("readme");
    path.is_file() && extension.eq_ignore_ascii_case("txt") && !is_readme
}

fn has_arguments_or_files(pair: &CaseFiles) -> bool {
    pair.extras.input_path().is_some()
}

fn read_extra_case(pair: &CaseFiles, problem: &Problem) -> Result<Sample> {
    let input_path = pair.input.display();
    ensure!(
        !has_arguments_or_files(pair),
        "{input_path}: a generated set has no arguments or files; move this case away"
    );
    let mut extra_case = read_sample(pair)?;
    if let Err(error) = problem.validate(&extra_case.input) {
        return Err(add_file_to_error(error, input_path));
    }

    // A case's name decides whether it is public. The prefix hides every case but the samples.
    if !extra_case.name.to_lowercase().starts_with("sample") {
        extra_case.name.insert_str(0, "extra-");
    }
    Ok(extra_case)
}

fn read_sample(pair: &CaseFiles) -> Result<Sample> {
    let case = pair.read()?;
    let answer_path = pair.answer.as_ref().map(|path| path.display().to_string());
    Ok(Sample {
        name: case.name.replace('/', "-"),
        input: case.input.stdin,
        stored_answer: answer_path.map(|path| (path, case.expected.stdout)),
    })
}
