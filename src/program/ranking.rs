//! Ranks the files in which a submission's program could start, mostly by their names.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::selection::MAX_CANDIDATES;
use super::starts::Start;
use super::survey::SurveyedFile;
use crate::text;

/// If more files than this share a name, they are probably a course's side exercises, each in its
/// own folder.
const MOST_FILES_WITH_ONE_NAME: usize = MAX_CANDIDATES / 2;

// These add up to a name's rank. Each outweighs all the later ones together.
const RANK_OF_REQUESTED_CLASS: u8 = 4;
const RANK_OF_TELLING_NAME: u8 = 2;
const RANK_OF_CARGO_MAIN: u8 = 1;

/// Sorts the starts by their roles. Within a role, side exercises go last, a better name goes
/// first, and then a file that is nearer to the top of the submission goes first.
pub fn sort_likeliest_first(starts: &mut [Start], problem_names: &[String]) {
    let mut count_by_stem: HashMap<&str, usize> = HashMap::new();
    for start in starts.iter() {
        *count_by_stem.entry(start.file.source.stem()).or_default() += 1;
    }

    starts.sort_by_cached_key(|start| {
        let source = &start.file.source;
        let is_side_exercise = count_by_stem[source.stem()] > MOST_FILES_WITH_ONE_NAME;
        let rank = name_rank(start.file, problem_names);
        let depth = source.name.matches('/').count();
        (start.role.clone(), is_side_exercise, Reverse(rank), depth)
    });
}

/// How strongly a file's name suggests that it should be graded. Higher is stronger.
pub fn name_rank(file: &SurveyedFile, problem_names: &[String]) -> u8 {
    let stem = normalise(file.source.stem());
    let is_named_after_problem = problem_names.iter().any(|name| normalise(name) == stem);

    let mut rank = 0;
    if has_requested_main_class(file) {
        rank += RANK_OF_REQUESTED_CLASS;
    }
    if stem == "main" || is_named_after_problem {
        rank += RANK_OF_TELLING_NAME;
    }
    if file.source.name.ends_with("src/main.rs") {
        rank += RANK_OF_CARGO_MAIN;
    }
    rank
}

/// Whether the file has a `main` in the Java class that the teacher's settings name.
fn has_requested_main_class(file: &SurveyedFile) -> bool {
    let Some(language) = file.language() else {
        return false;
    };
    let Some(main_class) = &language.commands.main_class else {
        return false;
    };
    language.support.starts_in_class(&file.source, main_class)
}

/// A name without letter case, accents or punctuation: `Two_Sum` becomes `twosum`.
fn normalise(name: &str) -> String {
    text::plain_words(name).replace(' ', "")
}
