//! One program: its language, its files as they go into the scratch copy, and its identity.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::kind::FileKind;
use super::recipe::{Driver, Streams};
use super::run_folder::RunFolder;
use super::survey::Surveyed;
use crate::files::{self, DATA_LIMIT};
use crate::languages::{Checks, Header, Language, Plan, Recoding, Support};
use crate::text;

/// The name of a lone file in the scratch copy, so that equal programs are built and run once.
pub(super) const LONE_STEM: &str = "handed_in";

/// Serialises alike for programs that are built and run in the same way from the same files.
#[derive(Clone, Serialize)]
pub struct Program {
    pub language: Arc<Language>,
    pub(super) files: Vec<ProgramFile>,
    /// Those that a student's own build may expect, even with no file in them.
    pub(super) folders: BTreeSet<String>,
    /// The file that the program starts in.
    pub main: String,
    /// The student's main file. It is another where a driver starts the program.
    pub(super) work: String,
    /// With the files' names in the scratch copy.
    pub plan: Plan,
    pub run_folder: RunFolder,
    pub streams: Streams,
    pub driver: Option<Driver>,
}

#[derive(Clone, Serialize)]
pub(super) struct ProgramFile {
    pub name: String,
    #[serde(skip)]
    pub handed_in_as: String,
    #[serde(skip)]
    pub path: PathBuf,
    pub hash: String,
    pub recoding: Recoding,
    pub is_teachers: bool,
    /// Whether other problems of the assignment use it too.
    #[serde(skip)]
    pub is_shared: bool,
    /// What the scratch copy holds, where that is not the file.
    pub edited: Option<String>,
    #[serde(skip)]
    pub support: Option<&'static dyn Support>,
}

impl Program {
    /// The main file as the student named it.
    pub fn entry(&self) -> &str {
        self.files
            .iter()
            .find(|file| file.name == self.work)
            .map_or(&self.work, |file| &file.handed_in_as)
    }

    /// The files that are compiled, by the student's names.
    pub(super) fn built_from(&self) -> impl Iterator<Item = &str> {
        self.compiled().map(|file| file.handed_in_as.as_str())
    }

    /// Equal for copies of one program in different folders of a submission.
    pub(super) fn code_hash_of_build(&self) -> String {
        // With a driver, a header and its source file are two ways into one program.
        let is_built_in = self.driver.is_some()
            && self.compiled().any(|file| !file.is_teachers)
            && !self.language.support.can_run_any_file();
        let main = self
            .files
            .iter()
            .filter(|file| file.name == self.work && !is_built_in);
        let mut hashes: Vec<&String> = self.compiled().map(|file| &file.hash).collect();
        let folder = &self.work[..self.work.rfind('/').map_or(0, |at| at + 1)];
        let is_header =
            |file: &&ProgramFile| file.support.is_some_and(|own| own.name() == Header.name());
        hashes.extend(
            self.files
                .iter()
                .filter(is_header)
                .filter(|file| file.name.starts_with(folder))
                .map(|file| &file.hash),
        );
        hashes.sort();
        hashes.dedup();
        files::hash(main.map(|file| &file.hash).chain(hashes))
    }

    pub fn has_file_ending_in(&self, end: &str) -> bool {
        self.files.iter().any(|file| file.name.ends_with(end))
    }

    pub(super) fn compiled(&self) -> impl Iterator<Item = &ProgramFile> {
        let names: HashSet<&String> = self.plan.attempts[0].sources.iter().collect();
        self.files
            .iter()
            .filter(move |file| names.contains(&file.name))
    }

    /// The source files by the student's names, the main one first.
    pub fn sources(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        let mut sources: Vec<_> = self
            .files
            .iter()
            .filter(|file| file.is_students_code())
            .collect();
        let compiled: HashSet<&str> = self.built_from().collect();
        sources.sort_by_key(|file| {
            (
                file.name != self.work,
                !compiled.contains(&*file.handed_in_as),
            )
        });
        let read = |file: &ProgramFile| {
            Some((
                file.handed_in_as.clone(),
                file.content(Recoding::Utf8).ok()?,
            ))
        };
        sources.into_iter().filter_map(read)
    }

    /// The files in its language, the teacher's too, with the one that it starts in first.
    pub fn texts(&self) -> Vec<String> {
        let is_code = |file: &&ProgramFile| {
            file.support
                .is_some_and(|own| own.name() == self.language.support.name())
        };
        let mut files: Vec<_> = self.files.iter().filter(is_code).collect();
        files.sort_by_key(|file| file.name != self.main);
        files
            .into_iter()
            .map(|file| file.text().unwrap_or_default())
            .collect()
    }

    /// The student's main file, as it is compiled.
    pub fn main_source(&self) -> Result<String> {
        let file = self
            .files
            .iter()
            .find(|file| file.name == self.work)
            .context("the program has no main file")?;
        Ok(String::from_utf8_lossy(&file.copied()?).into_owned())
    }

    pub fn with_main_source(&self, text: String) -> Self {
        self.with_source(&self.work, text)
    }

    /// The same program, with other text in one of its files.
    pub fn with_source(&self, name: &str, text: String) -> Self {
        let mut changed = self.clone();
        if let Some(file) = changed.files.iter_mut().find(|file| file.name == name) {
            file.edited = Some(text);
        }
        changed
    }

    pub fn with_checks(&self, checks: &Checks) -> Self {
        let mut changed = self.with_flags(&checks.flags);
        if let Some((name, text)) = checks.helper {
            let (name, edited) = (name.to_owned(), Some(text.to_owned()));
            changed
                .plan
                .attempts
                .iter_mut()
                .for_each(|attempt| attempt.sources.push(name.clone()));
            changed.files.push(ProgramFile {
                name,
                edited,
                is_teachers: true,
                ..self.files[0].clone()
            });
        }
        changed
    }

    /// The same program, built with more flags.
    pub fn with_flags(&self, flags: &[&str]) -> Self {
        let mut changed = self.clone();
        for attempt in &mut changed.plan.attempts {
            attempt
                .flags
                .extend(flags.iter().map(|&flag| flag.to_owned()));
        }
        // A header that was precompiled under other flags is of no use.
        changed.plan.leading_includes.clear();
        changed
    }

    /// Puts the student's name for a lone file back into a compiler's or a crash's message.
    pub fn with_own_names(&self, message: &str) -> String {
        if !self.main.starts_with(LONE_STEM) {
            return message.to_owned();
        }
        message.replace(&self.main, &text::one_line(self.entry(), 200))
    }

    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        for name in self.folders.iter().filter(|name| !name.is_empty()) {
            fs::create_dir_all(files::below(folder, name)?)
                .context("cannot write a scratch copy")?;
        }
        for file in &self.files {
            crate::sandbox::interrupt::check()?;
            let content = file.copied()?;
            let copy = files::below(folder, &file.name)?;
            let written = fs::create_dir_all(files::folder_of(&copy)).and_then(|()| {
                // A student's own build may start their scripts.
                fs::File::options()
                    .write(true)
                    .create(true)
                    .truncate(true)
                    .mode(0o700)
                    .open(&copy)?
                    .write_all(&content)
            });
            written.with_context(|| {
                format!("cannot write the scratch copy of {}", file.handed_in_as)
            })?;
        }
        Ok(())
    }
}

impl ProgramFile {
    pub fn of(file: &Surveyed, name: String) -> Self {
        let source = &file.source;
        Self {
            name,
            handed_in_as: file.handed_in_as.clone(),
            path: file.path.clone(),
            hash: file.hash.clone(),
            recoding: match (&file.kind, source.support) {
                (FileKind::Script(..), _) => Recoding::Clean,
                (_, Some(support)) => support.recoding(&source.text),
                (_, None) => Recoding::None,
            },
            is_teachers: file.is_teachers,
            is_shared: file.is_shared,
            edited: file.is_edited.then(|| source.text.clone()),
            support: source.support,
        }
    }

    fn is_students_code(&self) -> bool {
        self.recoding != Recoding::None && !self.is_teachers
    }

    /// What goes into the scratch copy.
    pub fn copied(&self) -> Result<Vec<u8>> {
        self.edited.as_ref().map_or_else(
            || self.content(self.recoding),
            |text| Ok(text.clone().into_bytes()),
        )
    }

    pub fn text(&self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.copied().ok()?).into_owned())
    }

    fn content(&self, recoding: Recoding) -> Result<Vec<u8>> {
        let bytes = files::read(&self.path, DATA_LIMIT)?;
        ensure!(
            files::hash([&bytes]) == self.hash,
            "{} changed during grading; grade again",
            self.handed_in_as
        );
        Ok(match recoding {
            Recoding::None => bytes,
            Recoding::Clean => text::clean(bytes),
            Recoding::Utf8 => text::decode(&text::clean(bytes)).0.into_bytes(),
        })
    }
}
