//! Decides which files a program finds around it when it runs.
//!
//! A program is built once, in a *scratch copy* of the submission. Each run then gets a fresh *run
//! folder*, which is filled from the scratch copy so that it looks like the student's own folder.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::survey::SurveyedFile;
use super::trial_inputs::{is_trial_input, quoted_texts};
use crate::files::MIB;

/// We try to copy the whole submission into the run folder. That is done again for every run, so
/// the copy may not exceed this amount.
const WHOLE_COPY_LIMIT: Amount = Amount {
    file_count: 200,
    bytes: 2 * MIB,
};

/// Data files that the source code names are copied even from a larger submission, up to this
/// amount.
const NAMED_DATA_LIMIT: Amount = Amount {
    file_count: 1000,
    bytes: 16 * MIB,
};

#[derive(Clone, Default, Serialize)]
pub struct RunFolder {
    /// Maps each path in the run folder to the file of the scratch copy that goes there.
    pub files: BTreeMap<String, String>,
    /// The subfolder that the program starts in, with a `/` at its end. It is empty for the top.
    pub working_subfolder: String,
    /// Whether the folder holds all the program's code, so that an interpreter can run it there.
    pub has_all_code: bool,
    /// Whether the submission has its own build, such as `make`. The run folder then holds whatever
    /// that build leaves behind, and the field `files` is not used.
    pub is_build_output: bool,
}

/// A file that goes into the scratch copy, with the name that it has there.
#[derive(Clone, Copy)]
pub struct CopiedFile<'a> {
    pub original: &'a SurveyedFile,
    pub scratch_name: &'a str,
}

impl RunFolder {
    /// The run folder of the program that starts in `main_folder` and is made of `files`.
    pub(super) fn new(main_folder: &str, files: &[CopiedFile], is_interpreted: bool) -> Self {
        // A trial input is a file that the student tried the program on, such as `input.txt`. It is
        // withheld unless it is marked as needed, because a program that finds it might read it in
        // place of the case's input.
        let mut allowed_files = files.to_vec();
        allowed_files
            .retain(|file| file.original.is_needed_as_data || !is_trial_input(file.original));

        // An interpreted program always needs the submission copied. A compiled program has no use
        // for its source code, so it needs the copy only if the submission has data files.
        let has_data = allowed_files.iter().any(|file| file.original.is_data());
        let mut folder = Self::default();
        let needs_whole_copy = is_interpreted || has_data;
        if needs_whole_copy
            && let Some(copied_files) = files_within_whole_copy_limit(&allowed_files)
        {
            for file in copied_files {
                let name = file.scratch_name;
                folder.files.insert(name.to_owned(), name.to_owned());
            }
            // The program starts in the folder of its main file. The exception is a program of just
            // one file: the scratch copy has that file at its top, so the program starts there.
            let is_lone_file = files.len() == 1;
            if !is_lone_file {
                main_folder.clone_into(&mut folder.working_subfolder);
            }
            folder.has_all_code = is_interpreted;
        }

        // Any text that the code has in quotes may be the name of a data file.
        let string_literals = quoted_texts(files.iter().map(|file| file.original));
        folder.add_named_data(&allowed_files, &string_literals);
        folder.add_teacher_data(files, main_folder);
        folder
    }

    /// Adds each data file that the code names in quotes. If the code says `"data/words.txt"`, the
    /// file is put where that path leads from the folder in which the program starts.
    fn add_named_data(&mut self, files: &[CopiedFile], quoted_texts: &HashSet<&str>) {
        let mut total = Amount::default();
        for file in files.iter().filter(|file| file.original.is_data()) {
            let Some(path) = find_quoted_path(file.scratch_name, quoted_texts) else {
                continue;
            };
            total.add(file.original);
            if total.is_within(&NAMED_DATA_LIMIT) {
                self.files
                    .entry(format!("{}{path}", self.working_subfolder))
                    .or_insert(file.scratch_name.to_owned());
            }
        }
    }

    /// Puts the teacher's data files where the program starts, however large they are.
    fn add_teacher_data(&mut self, files: &[CopiedFile], main_folder: &str) {
        for file in files {
            if file.original.is_teachers && file.original.is_data() {
                let name = file.scratch_name;
                let path = name.strip_prefix(main_folder).unwrap_or(name);
                self.files
                    .insert(format!("{}{path}", self.working_subfolder), name.to_owned());
            }
        }
    }
}

/// Returns all the code and as many data files as fit, or `None` if even the code does not fit.
fn files_within_whole_copy_limit<'a>(files: &[CopiedFile<'a>]) -> Option<Vec<CopiedFile<'a>>> {
    // The code comes first and then the small data files, so a large report cannot crowd them out.
    let mut sorted_files = files.to_vec();
    sorted_files.sort_by_key(|file| (file.original.is_data(), file.original.size));

    let mut fitting_files = Vec::new();
    let mut total = Amount::default();
    for file in sorted_files {
        total.add(file.original);
        if total.is_within(&WHOLE_COPY_LIMIT) {
            fitting_files.push(file);
        } else if !file.original.is_data() {
            // A data file can be left out, but a file of code cannot.
            return None;
        }
    }
    Some(fitting_files)
}

/// The path by which the code names a file, going by the texts that the code has in quotes.
///
/// The code may name `lab/data/words.txt` in full, as `data/words.txt` or as `words.txt`. That
/// depends on the folder in which the student's IDE starts programs. The longest match is taken.
fn find_quoted_path<'a>(whole_path: &'a str, quoted_texts: &HashSet<&str>) -> Option<&'a str> {
    let mut path = whole_path;
    while !quoted_texts.contains(path) {
        let (_first_folder, shorter_path) = path.split_once('/')?;
        path = shorter_path;
    }
    Some(path)
}

/// A number of files, and their total size.
#[derive(Default)]
struct Amount {
    file_count: usize,
    bytes: u64,
}

impl Amount {
    fn add(&mut self, file: &SurveyedFile) {
        self.file_count += 1;
        self.bytes += file.size;
    }

    fn is_within(&self, limit: &Self) -> bool {
        self.file_count <= limit.file_count && self.bytes <= limit.bytes
    }
}
