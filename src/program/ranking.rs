//! Ranks the files in which a submission's program could start, mostly by their names.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::entry_points::EntryPoint;
use super::selection::MAX_CANDIDATES;
use super::survey::SurveyedFile;
use crate::text;

/// A submission may be a course's whole repository, with a `main.py` in each of many folders. If
/// more files than this share a name, we call them side exercises, and rank them low. Otherwise
/// they would crowd out the real program, since only `MAX_CANDIDATES` programs are ever tried.
const MAX_FILES_WITH_ONE_NAME: usize = MAX_CANDIDATES / 2;

// A name's rank is the sum of the bonuses that it earns in `name_rank`. Each bonus outweighs all
// the smaller bonuses together.
const BONUS_FOR_REQUESTED_CLASS: u8 = 4;
const BONUS_FOR_MAIN_OR_PROBLEM_NAME: u8 = 2;
const BONUS_FOR_CARGO_MAIN: u8 = 1;

/// Sorts the possible main files, with the likeliest first. A file's role matters most: ordinary
/// programs come before modules and scripts. Ties are broken by these rules, in order:
///
/// 1. Side exercises go last.
/// 2. A name with a higher rank goes first.
/// 3. A file that is nearer to the top of the submission goes first.
pub fn sort_likeliest_first(entry_points: &mut [EntryPoint], problem_names: &[String]) {
    let mut count_by_stem: HashMap<&str, usize> = HashMap::new();
    for entry_point in entry_points.iter() {
        *count_by_stem
            .entry(entry_point.file.source.stem())
            .or_default() += 1;
    }

    entry_points.sort_by_cached_key(|entry_point| {
        let source = &entry_point.file.source;
        let is_side_exercise = count_by_stem[source.stem()] > MAX_FILES_WITH_ONE_NAME;
        let rank = name_rank(entry_point.file, problem_names);
        let depth = source.name.matches('/').count();
        (
            entry_point.role.clone(),
            is_side_exercise,
            Reverse(rank),
            depth,
        )
    });
}

/// How strongly a file's name suggests that it should be graded. Higher is stronger.
pub fn name_rank(file: &SurveyedFile, problem_names: &[String]) -> u8 {
    let stem = normalise(file.source.stem());
    let is_named_after_problem = problem_names.iter().any(|name| normalise(name) == stem);

    let mut rank = 0;
    if has_requested_main_class(file) {
        rank += BONUS_FOR_REQUESTED_CLASS;
    }
    if stem == "main" || is_named_after_problem {
        rank += BONUS_FOR_MAIN_OR_PROBLEM_NAME;
    }
    if file.source.name.ends_with("src/main.rs") {
        rank += BONUS_FOR_CARGO_MAIN;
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
