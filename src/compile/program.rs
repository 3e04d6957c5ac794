//! One program: its language, its files as they go into the scratch copy, and its identity.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::language::{Family, Language};
use crate::files::{self, DATA_LIMIT};
use crate::text;

/// The name of a lone file in the scratch copy, so that equal programs are built and run once.
pub(super) const LONE_STEM: &str = "handed_in";

#[derive(Clone, Debug)]
pub struct Program {
    pub(super) language: Arc<Language>,
    pub(super) files: Vec<ProgramFile>,
    /// The file that the program starts in.
    pub(super) main: String,
    /// The lists of files to compile. The first that builds is taken.
    pub(super) attempts: Vec<Vec<String>>,
    /// The data files that the source names, each with the path that it opens it by.
    pub(super) data: Vec<(String, String)>,
    /// A folder of its own that Python must also search for modules.
    pub(super) import_root: Option<String>,
    /// Java's main class.
    pub(super) class: String,
    /// Rust's edition.
    pub(super) edition: String,
    /// The headers that a one-file C++ program includes before anything else.
    pub(super) leading_includes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct ProgramFile {
    pub name: String,
    pub handed_in_as: String,
    pub path: PathBuf,
    pub hash: String,
    pub form: Form,
}

/// What is done to a file so that its compiler takes it as the student's editor showed it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Bytes,
    /// C and C++ take any bytes in comments and literals, and recoding would change the literals.
    NoUtf16,
    Utf8,
}

impl Program {
    pub fn language(&self) -> &str {
        &self.language.name
    }

    pub fn time_multiplier(&self) -> f64 {
        self.language.time_multiplier
    }

    /// The main file as the student named it.
    pub fn entry(&self) -> &str {
        self.files.iter().find(|file| file.name == self.main).map_or(&self.main, |file| &file.handed_in_as)
    }

    /// Equal for programs that are built and run in the same way from the same files.
    pub fn identity(&self) -> String {
        let how = format!("{:?}", (&self.language, &self.main, &self.attempts, &self.class, &self.edition));
        files::hash(self.files.iter().flat_map(|file| [&file.name, &file.hash]).chain([&how]))
    }

    /// Equal for programs with the same code, whatever their files are called.
    pub fn code_hash(&self) -> String {
        let is_code = |file: &&ProgramFile| file.form != Form::Bytes || file.name == self.main;
        let mut hashes: Vec<&String> = self.files.iter().filter(is_code).map(|file| &file.hash).collect();
        hashes.sort();
        files::hash(hashes)
    }

    /// The source files by the student's names, the main one first.
    pub fn sources(&self) -> Vec<(String, Vec<u8>)> {
        let mut sources: Vec<_> = self.files.iter().filter(|file| file.form != Form::Bytes).collect();
        sources.sort_by_key(|file| file.name != self.main);
        let read = |file: &ProgramFile| Some((file.handed_in_as.clone(), file.content(Form::Utf8).ok()?));
        sources.into_iter().filter_map(read).collect()
    }

    /// Puts the student's name for a lone file back into a compiler's or a crash's message.
    pub fn with_own_names(&self, message: &str) -> String {
        if !self.main.starts_with(LONE_STEM) {
            return message.to_owned();
        }
        message.replace(&self.main, &text::one_line(self.entry(), 200))
    }

    pub(super) fn copy_to(&self, folder: &Path) -> Result<()> {
        for file in &self.files {
            let (content, copy) = (file.content(file.form)?, folder.join(&file.name));
            let written =
                fs::create_dir_all(files::folder_of(&copy)).and_then(|()| fs::write(&copy, content));
            written.with_context(|| format!("cannot write the scratch copy of {}", file.handed_in_as))?;
        }
        Ok(())
    }
}

impl ProgramFile {
    fn content(&self, form: Form) -> Result<Vec<u8>> {
        let bytes = files::read(&self.path, DATA_LIMIT)?;
        ensure!(
            files::hash([&bytes]) == self.hash,
            "{} changed during grading; grade again",
            self.handed_in_as
        );
        Ok(match form {
            Form::Bytes => bytes,
            Form::NoUtf16 => text::clean(bytes),
            Form::Utf8 => text::decode(&text::clean(bytes)).0.into_bytes(),
        })
    }
}

impl Form {
    pub(super) fn of_source(family: Family, source: &str) -> Self {
        let declares_encoding =
            || source.lines().take(2).any(|line| line.starts_with('#') && line.contains("coding"));
        match family {
            Family::C | Family::Cpp => Self::NoUtf16,
            Family::Python if declares_encoding() && !source.to_lowercase().contains("utf") => Self::NoUtf16,
            _ => Self::Utf8,
        }
    }
}
