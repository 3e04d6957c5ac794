//! Recognises *trial inputs*: files such as `input.txt`, on which a student tried their program.
//!
//! Many programs read such a file in place of standard input if they find it, and would then ignore
//! the test case. So trial inputs are normally *withheld*: the running program does not get them.
//! But a file of such a name may be data that the program really needs, and only running the
//! program both ways can tell.
//!
//! A `SurveyedFile` is a file of a submission, with what is known about its kind.

use std::collections::HashSet;

use super::survey::SurveyedFile;
use crate::text::split_extension;

/// A file that is named with one of these words is very likely to be an input.
const INPUT_WORDS: &[&str] = &["in", "inp", "input", "entrada"];
/// A file that is named with one of these words is as likely to be data as to be an input.
const EXAMPLE_WORDS: &[&str] = &["sample", "test"];
const INPUT_EXTENSIONS: &[&str] = &["", "txt", "dat", "in", "inp", "input"];

/// A text such as `sample_{n}.txt` is taken for a pattern of file names only if its fixed start is
/// this long. A shorter start would match a file's name by chance.
const MIN_PREFIX_LENGTH: usize = 4;

pub fn is_trial_input(file: &SurveyedFile) -> bool {
    let (_, extension) = split_extension(file.source.base_name());
    file.is_data()
        && !file.is_teachers
        && INPUT_EXTENSIONS.contains(&extension.as_str())
        && (is_named_with(file, INPUT_WORDS) || is_named_with(file, EXAMPLE_WORDS))
}

/// Returns up to two copies of `files`, to try running the program with. In each copy, some trial
/// inputs are marked as needed, so that the program gets them. An input is marked only if its name
/// appears in the program's code.
///
/// A program may have both real data and a trial input. So the first copy marks only the files that
/// are likelier to be data, such as `sample.txt`, and the second marks `input.txt` too.
pub fn file_lists_with_trial_inputs(files: &[&SurveyedFile]) -> Vec<Vec<SurveyedFile>> {
    let mut input_indices: Vec<usize> = (0..files.len())
        .filter(|&index| is_trial_input(files[index]))
        .collect();
    if input_indices.is_empty() {
        return Vec::new();
    }

    let quoted_texts = quoted_texts(files.iter().copied());
    input_indices.retain(|&index| {
        let file_name = files[index].source.base_name();
        quoted_texts
            .iter()
            .any(|text| may_name_file(text, file_name))
    });
    let mut likely_data_indices = input_indices.clone();
    likely_data_indices.retain(|&index| !is_named_with(files[index], INPUT_WORDS));

    let mut file_lists = Vec::new();
    if !likely_data_indices.is_empty() {
        file_lists.push(mark_as_data(files, &likely_data_indices));
    }
    if input_indices != likely_data_indices {
        file_lists.push(mark_as_data(files, &input_indices));
    }
    file_lists
}

/// A copy of `files` in which the files at these indices are marked as needed.
fn mark_as_data(files: &[&SurveyedFile], indices: &[usize]) -> Vec<SurveyedFile> {
    let mut copies: Vec<SurveyedFile> = files.iter().map(|&file| file.clone()).collect();
    for &index in indices {
        copies[index].is_needed_as_data = true;
    }
    copies
}

/// The pieces of text between quote marks in the source files and scripts, without a leading `./`.
///
/// The code between two string literals is such a piece too. That does no harm, since we only look
/// for file names among the pieces.
pub fn quoted_texts<'a>(files: impl Iterator<Item = &'a SurveyedFile>) -> HashSet<&'a str> {
    files
        .filter(|file| file.is_source() || file.is_script())
        .flat_map(|file| file.source.text.split(['"', '\'']))
        .map(|text| text.trim_start_matches("./"))
        .collect()
}

/// Whether a quoted text has a file's name, or is a template for that name. For example,
/// `data/sample_{n}.txt` is a template for `sample_1.txt`.
fn may_name_file(quoted_text: &str, file_name: &str) -> bool {
    let has_whole_name = quoted_text
        .split_whitespace()
        .any(|word| word.ends_with(file_name));

    // For `data/sample_{n}.txt`, the template is `sample_{n}.txt` and its prefix is `sample_`.
    let template = quoted_text.rsplit(['/', '\\']).next().unwrap_or_default();
    let fixed_prefix = template.split(['{', '%', '*']).next().unwrap_or_default();
    let is_template =
        fixed_prefix.len() >= MIN_PREFIX_LENGTH && file_name.starts_with(fixed_prefix);

    has_whole_name || is_template
}

/// Whether a file's name starts with one of `words` or has it as its extension. Both `in2.txt` and
/// `big.in` are named with `in`, but `index.txt` is not.
fn is_named_with(file: &SurveyedFile, words: &[&str]) -> bool {
    let (stem, extension) = split_extension(file.source.base_name());
    let first_word: String = stem
        .to_lowercase()
        .chars()
        .take_while(|character| character.is_alphabetic())
        .collect();
    words.contains(&first_word.as_str()) || words.contains(&extension.as_str())
}
