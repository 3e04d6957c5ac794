//! What a program finds around it when it runs: a fresh copy of its own folder, as at home.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::kind::FileKind;
use super::survey::Surveyed;
use crate::files::MIB;
use crate::text::split_extension;

/// The files are copied for every run, so only this much of a submission is.
const WHOLE_LIMIT: (usize, u64) = (200, 2 * MIB);
/// For the data files that the source names, which are copied from any submission.
const NAMED_LIMIT: (usize, u64) = (1000, 16 * MIB);

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "entrada"];
const EXAMPLE_WORDS: [&str; 2] = ["sample", "test"];

#[derive(Clone, Default, Serialize)]
pub struct RunFolder {
    /// Each path in the scratch folder, with the file of the scratch copy that goes there.
    pub files: BTreeMap<String, String>,
    /// The folder below it that the program starts in, with a `/` at its end.
    pub start_in: String,
    /// Whether it holds the whole program, so that an interpreter can start there.
    pub is_whole: bool,
    /// Whether it is what the student's own build leaves, and not `files`.
    pub is_built: bool,
}

/// `files` have their names in the scratch copy beside them.
pub fn run_folder(main: &Surveyed, files: &[(&Surveyed, &str)], is_interpreted: bool) -> RunFolder {
    let mut offered = files.to_vec();
    offered.retain(|(file, _)| file.is_wanted || !is_a_trial_input(file));
    let mut folder = RunFolder::default();
    let has_use_for_it = is_interpreted
        || offered
            .iter()
            .any(|(file, _)| matches!(file.kind, FileKind::Data));
    // A large report must not keep the program from its neighbours, so the code and the small files come first.
    let mut copied = offered.clone();
    copied.sort_by_key(|(file, _)| (matches!(file.kind, FileKind::Data), file.size));
    let sums = copied.iter().scan(0, |sum, (file, _)| {
        *sum += file.size;
        Some(*sum)
    });
    let fitting = sums
        .take(WHOLE_LIMIT.0)
        .take_while(|sum| *sum <= WHOLE_LIMIT.1)
        .count();
    let left_out = copied.split_off(fitting);
    if has_use_for_it
        && left_out
            .iter()
            .all(|(file, _)| matches!(file.kind, FileKind::Data))
    {
        let start_in = if files.len() == 1 {
            ""
        } else {
            main.source.folder()
        };
        let everything = copied
            .iter()
            .map(|(_, name)| ((*name).to_owned(), (*name).to_owned()));
        folder = RunFolder {
            files: everything.collect(),
            start_in: start_in.to_owned(),
            is_whole: is_interpreted,
            is_built: false,
        };
    }

    // An IDE starts a program in the project's folder, so a path may start from there too.
    let quoted = quoted_paths(files.iter().map(|(file, _)| *file));
    let (mut count, mut bytes) = (0, 0);
    for (file, name) in offered
        .iter()
        .filter(|(file, _)| matches!(file.kind, FileKind::Data))
    {
        let tails = name.match_indices('/').map(|(at, _)| &name[at + 1..]);
        let Some(path) = [*name]
            .into_iter()
            .chain(tails)
            .find(|path| quoted.contains(path))
        else {
            continue;
        };
        (count, bytes) = (count + 1, bytes + file.size);
        if count <= NAMED_LIMIT.0 && bytes <= NAMED_LIMIT.1 {
            folder
                .files
                .entry(format!("{}{path}", folder.start_in))
                .or_insert((*name).to_owned());
        }
    }
    for (_, name) in files
        .iter()
        .filter(|(file, _)| file.is_teachers && matches!(file.kind, FileKind::Data))
    {
        let path = name.strip_prefix(main.source.folder()).unwrap_or(name);
        folder
            .files
            .insert(format!("{}{path}", folder.start_in), (*name).to_owned());
    }
    folder
}

/// Copies of the list of files, in which some are wanted that look like trial inputs and that the source names.
///
/// Only running the program both ways tells a list of words from an input that would replace the case's. A
/// program may have both, so the first copy leaves out the likeliest inputs, and the last has all.
pub fn with_named_inputs(files: &[&Surveyed]) -> Vec<Vec<Surveyed>> {
    if !files.iter().any(|file| is_a_trial_input(file)) {
        return Vec::new();
    }
    let quoted = quoted_paths(files.iter().copied());
    let is_named = |file: &Surveyed| {
        is_a_trial_input(file)
            && quoted
                .iter()
                .any(|path| may_name(path, file.source.base_name()))
    };
    let all: Vec<bool> = files.iter().map(|file| is_named(file)).collect();
    let likely_data: Vec<bool> = files
        .iter()
        .map(|file| is_named(file) && !is_called(file, &INPUT_WORDS))
        .collect();
    let mut selections = vec![likely_data, all];
    selections.dedup();
    selections.retain(|wanted| wanted.contains(&true));
    let copy = |(file, is_wanted): (&&Surveyed, bool)| Surveyed {
        is_wanted,
        ..(*file).clone()
    };
    selections
        .into_iter()
        .map(|wanted| files.iter().zip(wanted).map(copy).collect())
        .collect()
}

/// Whether a quoted text is a file's name, or the start from which a program makes it, as `sample_{n}.txt` is.
fn may_name(quoted: &str, name: &str) -> bool {
    const SHORTEST_START: usize = 4;
    let last_part = quoted.rsplit(['/', '\\']).next().unwrap_or_default();
    let start = last_part.split(['{', '%', '*']).next().unwrap_or_default();
    quoted.split_whitespace().any(|word| word.ends_with(name))
        || (start.len() >= SHORTEST_START && name.starts_with(start))
}

fn quoted_paths<'a>(files: impl Iterator<Item = &'a Surveyed>) -> HashSet<&'a str> {
    let sources =
        files.filter(|file| file.is_source() || matches!(file.kind, FileKind::Script(..)));
    sources
        .flat_map(|file| file.source.text.split(['"', '\'']))
        .map(|path| path.trim_start_matches("./"))
        .collect()
}

/// Many programs read such a file in place of standard input if they find it.
fn is_a_trial_input(file: &Surveyed) -> bool {
    let extension = split_extension(file.source.base_name()).1;
    matches!(file.kind, FileKind::Data)
        && !file.is_teachers
        && ["", "txt", "dat", "in", "inp", "input"].contains(&extension.as_str())
        && (is_called(file, &INPUT_WORDS) || is_called(file, &EXAMPLE_WORDS))
}

/// Whether the first word of a file's name, or its extension, is one of these.
fn is_called(file: &Surveyed, words: &[&str]) -> bool {
    let (stem, extension) = split_extension(file.source.base_name());
    let first_word: String = stem
        .to_lowercase()
        .chars()
        .take_while(|letter| letter.is_alphabetic())
        .collect();
    words.contains(&first_word.as_str()) || words.contains(&extension.as_str())
}
