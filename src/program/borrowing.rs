//! Picks the files that one problem's program *borrows* from the student's other problems.
//!
//! In an assignment with several problems, `ex2.py` may import a function from `ex1.py`.

use anyhow::Result;

use super::survey::SurveyedFile;
use crate::files::{self, DOCUMENT_LIMIT};
use crate::languages::Languages;
use crate::text::split_extension;
use crate::tree::NamedFile;

/// Reads those of `borrowable_files` that `problem_files` may need, directly or indirectly.
///
/// A file is borrowed whenever it could be needed, since a spare file seldom does harm. We still do
/// not take every file, because a change to any borrowed file makes the cached results useless.
pub fn read_needed_files(
    problem_files: &[SurveyedFile],
    mut borrowable_files: Vec<&NamedFile>,
    languages: &Languages,
) -> Result<Vec<SurveyedFile>> {
    if borrowable_files.is_empty() {
        return Ok(Vec::new());
    }

    let mut borrowed_files = Vec::new();
    let mut files_to_scan: Vec<SurveyedFile> = problem_files
        .iter()
        .filter(|file| file.is_code())
        .cloned()
        .collect();
    while let Some(using_file) = files_to_scan.pop() {
        let lowercase_text = using_file.source.text.to_lowercase();
        // The needed files leave `borrowable_files`, so that each file is borrowed only once.
        let needed_files = borrowable_files.extract_if(.., |file| {
            is_named_in(&lowercase_text, file)
                || may_use_without_naming(&using_file, file, languages)
        });
        for needed_file in needed_files {
            let surveyed_file = SurveyedFile::read(needed_file, languages)?;
            if surveyed_file.is_code() {
                files_to_scan.push(surveyed_file.clone());
            }
            if !would_always_be_built(&surveyed_file) {
                borrowed_files.push(surveyed_file);
            }
        }
    }
    Ok(borrowed_files)
}

/// Whether a text contains the file's name without its extension, or the name of one of its
/// folders.
fn is_named_in(lowercase_text: &str, file: &NamedFile) -> bool {
    let lowercase_path = file.name.to_lowercase();
    let (path_without_extension, _) = split_extension(&lowercase_path);
    path_without_extension
        .split('/')
        .any(|part| lowercase_text.contains(part))
}

/// Whether `using_file` may need a file in the same language even though it does not name the file.
/// For example, Java code names a class, and the class's file may be called something else.
fn may_use_without_naming(
    using_file: &SurveyedFile,
    file: &NamedFile,
    languages: &Languages,
) -> bool {
    let (_, extension) = split_extension(&file.name);
    let Some(language) = languages.for_extension(&extension) else {
        return false;
    };
    if !using_file.source.is_in_language(language.support) {
        return false;
    }

    // The file is passed as a closure, so that it is read only if the language needs its text.
    let read_text = || {
        let bytes = files::read(&file.path, DOCUMENT_LIMIT).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    };
    language
        .support
        .may_use_without_naming(&using_file.source.text, &read_text)
}

/// Whether borrowing a file would put it into the build, even if the program does not need it.
///
/// This happens in a language that the teacher added. We cannot parse such a language to see which
/// files are needed, so `{sources}` in its commands stands for every file in that language.
fn would_always_be_built(file: &SurveyedFile) -> bool {
    let Some(language) = file.language() else {
        return false;
    };
    // A dialect describes a language's syntax to our parser.
    let can_be_parsed = language.support.dialect().is_some();
    let commands = &language.commands;
    let mut command_words = commands.build.iter().chain(&commands.run);
    !can_be_parsed && command_words.any(|word| word.contains("{sources}"))
}
