//! Reads stored cases into memory, and converts them to UTF-8 where that is needed.

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::case_files::CaseFiles;
use crate::problem::Case;
use crate::{files, text};

/// A whole set is held in memory, so it may have at most 8 GiB.
const MAX_SET_BYTES: u64 = 8 * 1024 * files::MIB;

/// Reads the cases that were found in `folder`. `needs_answers` is false for an interactive
/// problem, which is judged without stored answers.
pub fn read_cases(
    folder: &Path,
    files_of_cases: &[CaseFiles],
    needs_answers: bool,
) -> Result<Vec<Case>> {
    if needs_answers {
        refuse_missing_answers(folder, files_of_cases)?;
    }
    ensure!(
        total_bytes(files_of_cases) <= MAX_SET_BYTES,
        "{} holds more than 8 GiB of cases; split the set",
        folder.display()
    );

    // If several cases fail, the error of the first should be reported, whichever thread was
    // fastest. So all the results are collected before any error is returned.
    let results: Vec<Result<Case>> = files_of_cases.par_iter().map(CaseFiles::read).collect();
    results.into_iter().collect()
}

fn refuse_missing_answers(folder: &Path, files_of_cases: &[CaseFiles]) -> Result<()> {
    let unanswered_inputs: Vec<_> = files_of_cases
        .iter()
        .filter(|case_files| case_files.answer.is_none())
        .map(|case_files| case_files.input.display())
        .collect();
    ensure!(
        unanswered_inputs.is_empty(),
        "there is no answer for {}; write what is missing with `fleetgrade solve {}`",
        text::list(unanswered_inputs),
        // The path is quoted, so that the suggested command can be pasted into a shell.
        shlex::try_quote(&folder.to_string_lossy()).unwrap_or_default()
    );
    Ok(())
}

fn total_bytes(files_of_cases: &[CaseFiles]) -> u64 {
    let mut total = 0;
    for case_files in files_of_cases {
        total += file_size(&case_files.input);
        if let Some(answer) = &case_files.answer {
            total += file_size(answer);
        }
    }
    total
}

/// The size of a file in bytes, or 0 if the file cannot be read.
fn file_size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

/// The indices of the cases, from the smallest input to the largest.
pub fn indices_by_size<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<usize> {
    let sizes: Vec<usize> = cases.into_iter().map(|case| case.input.size()).collect();
    let mut indices: Vec<usize> = (0..sizes.len()).collect();
    indices.sort_by_key(|&index| sizes[index]);
    indices
}

/// Converts the inputs and answers that were saved in an older encoding to UTF-8, which is what
/// programs print. Returns that encoding, or `None` if nothing had to be converted.
pub fn convert_to_utf8(cases: &mut [Case]) -> Option<text::SavedAs> {
    let texts_to_convert: Vec<&mut Vec<u8>> = cases
        .iter_mut()
        .flat_map(|case| {
            let streams = [&mut case.input.stdin, &mut case.expected.stdout];
            streams.into_iter().chain(&mut case.expected.stderr)
        })
        .filter(|bytes| is_text_but_not_utf8(bytes))
        .collect();
    if texts_to_convert.is_empty() {
        return None;
    }

    // One editor probably saved all the files, and more text gives a better guess at the encoding.
    let mut all_text = Vec::new();
    for bytes in &texts_to_convert {
        all_text.extend_from_slice(bytes);
        all_text.push(b'\n');
    }
    let (_, encoding) = text::decode(&all_text);

    for bytes in texts_to_convert {
        *bytes = encoding.decode(bytes).into_bytes();
    }
    Some(encoding)
}

fn is_text_but_not_utf8(bytes: &[u8]) -> bool {
    // A zero byte shows that the data is binary.
    std::str::from_utf8(bytes).is_err() && !bytes.contains(&0)
}
