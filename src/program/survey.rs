//! One file of a submission, read and known for what it is.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::kind::{FileKind, binary_kind, is_for_python_2, text_kind};
use crate::files::{self, DATA_LIMIT, MIB};
use crate::languages::{Defined, Header, Language, Languages, Obstacle, Source, Support};
use crate::text::{self, split_extension};
use crate::tree::NamedFile;

/// No source file is longer; a longer one is left to its compiler unread.
const SOURCE_LIMIT: usize = 8 * MIB as usize;
/// Files of these kinds lie beside many a program, as its build's scripts and by-products.
const SELDOM_THE_WORK: &[&str] = &["asm", "bat", "class", "d", "ps1"];
/// Text with any other extension may be source in a language that we have never heard of.
#[rustfmt::skip]
const DOCUMENTS: &[&str] = &[
        "", "ans", "cfg", "css", "csv", "dat", "doc", "docx", "htm", "html", "iml", "in", "ini", "json", "lock", "log", "md",
    "odt", "out", "pdf", "rtf", "svg", "tex", "toml", "tsv", "txt", "url", "xml", "yaml", "yml",
];

#[derive(Clone)]
pub struct Surveyed {
    /// Its name there has an extension that its compiler knows.
    pub source: Source,
    pub handed_in_as: String,
    pub path: PathBuf,
    pub hash: String,
    pub size: u64,
    pub kind: FileKind,
    pub is_teachers: bool,
    /// Whether its text here takes the place of the file's.
    pub is_edited: bool,
    /// Whether other problems of the assignment use it too.
    pub is_shared: bool,
    /// Whether the program gets it even if it looks like a trial input.
    pub is_wanted: bool,
}

impl Surveyed {
    pub fn read(file: &NamedFile, languages: &Languages) -> Result<Self> {
        let bytes = files::read(&file.path, DATA_LIMIT)?;
        let (hash, size) = (files::hash([&bytes]), bytes.len() as u64);
        // Notepad adds `.txt`, and some platforms accept nothing else.
        let without_txt = split_extension(&file.name);
        let hides_source = without_txt.1 == "txt"
            && languages
                .with_extension(&split_extension(without_txt.0).1)
                .is_some();
        let (stem, extension) = split_extension(if hides_source {
            without_txt.0
        } else {
            &file.name
        });
        let (kind, text) = match binary_kind(&bytes, &extension, languages) {
            Some(kind) => (kind, String::new()),
            None => {
                let text = as_text(bytes);
                (text_kind(&text, &extension, languages), text)
            }
        };
        let (name, support): (String, Option<&dyn Support>) = match &kind {
            FileKind::Source(language) => {
                let known = &language.commands.extensions;
                let extension = if known.contains(&extension) {
                    &extension
                } else {
                    &known[0]
                };
                (format!("{stem}.{extension}"), Some(language.support))
            }
            FileKind::Header => (file.name.clone(), Some(&Header)),
            _ => (file.name.clone(), None),
        };
        let source = Source::new(name, text, support);
        Ok(Self {
            source,
            handed_in_as: file.name.clone(),
            path: file.path.clone(),
            hash,
            size,
            kind,
            is_teachers: false,
            is_edited: false,
            is_shared: false,
            is_wanted: false,
        })
    }

    /// A source file of our own.
    pub fn of_text(name: &str, text: String, language: &Arc<Language>) -> Self {
        Self {
            source: Source::new(name.to_owned(), text, Some(language.support)),
            handed_in_as: name.to_owned(),
            path: PathBuf::new(),
            hash: String::new(),
            size: 0,
            kind: FileKind::Source(language.clone()),
            is_teachers: true,
            is_edited: true,
            is_shared: false,
            is_wanted: false,
        }
    }

    pub fn moved(&self, name: String) -> Self {
        Self {
            source: self.source.with_name(name),
            ..self.clone()
        }
    }

    pub fn with_text(&self, text: String) -> Self {
        let source = Source::new(self.source.name.clone(), text, self.source.support);
        Self {
            source,
            is_edited: true,
            ..self.clone()
        }
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        if let FileKind::Source(language) = &self.kind {
            Some(language)
        } else {
            None
        }
    }

    /// The languages that it may be in, the likeliest first. A script goes by its interpreter.
    pub fn language_names(&self) -> Vec<&str> {
        match &self.kind {
            FileKind::Source(language) => vec![&language.name],
            FileKind::Header => vec!["cpp", "c"],
            FileKind::Script(interpreter, _) => vec![if interpreter == "sh" {
                "bash"
            } else {
                interpreter
            }],
            _ => Vec::new(),
        }
    }

    /// In Python and the like, any file could start a program.
    pub fn is_compiled_main(&self) -> bool {
        self.source.outline().has_main
            && self.source.outline().mentions.contains("main")
            && !self.source.can_run_directly()
    }

    /// The functions that it offers to other files.
    pub fn functions(&self) -> HashSet<String> {
        let dialect = self.source.support.and_then(|support| support.dialect());
        let usage = dialect
            .and_then(|dialect| dialect.usage(&self.source.text, true))
            .unwrap_or_default();
        let offered = usage
            .definitions
            .into_iter()
            .filter(|defined| defined.kind == Defined::Function && defined.within.is_none());
        offered
            .map(|defined| defined.name)
            .filter(|name| name != "main")
            .collect()
    }

    /// Whether the two could not be in one program.
    pub fn defines_some_of(&self, other: &Self) -> bool {
        self.source
            .outline()
            .defines
            .iter()
            .any(|own| other.source.outline().defines.contains(own))
    }

    pub fn is_source(&self) -> bool {
        matches!(self.kind, FileKind::Source(_))
    }

    /// Whether it is text that may name other files to use.
    pub fn is_code(&self) -> bool {
        matches!(
            self.kind,
            FileKind::Source(_) | FileKind::Script(..) | FileKind::Header
        )
    }

    /// Why this file, if it is the student's real work beside a starter or a test, could not be graded.
    pub fn may_hide_work(&self, files: &[&Self]) -> Option<Obstacle> {
        let is_of_a_page = |extension: &str| {
            extension == "js" && files.iter().any(|file| file.source.name.ends_with(".html"))
        };
        match &self.kind {
            // A course's pages and settings quote code.
            FileKind::Unsupported {
                obstacle: Obstacle::UnnamedLanguage,
                ..
            } if !["", "txt"].contains(&split_extension(&self.source.name).1.as_str()) => None,
            FileKind::Unsupported {
                obstacle: Obstacle::UnknownLanguage(extension),
                ..
            } if SELDOM_THE_WORK.contains(&extension.as_str()) || is_of_a_page(extension) => None,
            FileKind::Unsupported {
                obstacle:
                    obstacle @ (Obstacle::UnknownLanguage(_)
                    | Obstacle::UnnamedLanguage
                    | Obstacle::UnopenedArchive),
                ..
            } => Some(obstacle.clone()),
            // Python 3 may do, and is tried first.
            FileKind::Source(_) if is_for_python_2(&self.source.text) => {
                Some(Obstacle::NeedsPython2)
            }
            _ => None,
        }
    }

    /// The same for text of an unknown kind, in a submission that has no program at all.
    pub fn may_be_source(&self) -> Option<Obstacle> {
        let (extension, text) = (split_extension(&self.source.name).1, &self.source.text);
        let is_text = !text.trim().is_empty() && !text.contains('\0');
        (matches!(self.kind, FileKind::Data) && is_text && !DOCUMENTS.contains(&extension.as_str()))
            .then_some(Obstacle::UnknownLanguage(extension))
    }

    /// Whether `entry` is this file's path, or the end of it.
    pub fn is_named(&self, entry: &str) -> bool {
        std::path::Path::new(&self.handed_in_as).ends_with(entry.trim_start_matches("./"))
    }
}

fn as_text(bytes: Vec<u8>) -> String {
    if bytes.len() > SOURCE_LIMIT {
        String::new()
    } else {
        String::from_utf8(text::clean(bytes))
            .unwrap_or_else(|error| text::decode(error.as_bytes()).0)
    }
}
