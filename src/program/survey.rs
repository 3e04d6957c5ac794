//! Tells what kind of file each one is, by its name and its first bytes.

use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::files::{self, DATA_LIMIT, MIB};
use crate::languages::{Header, Language, Languages, Obstacle, Source, Support};
use crate::text::{self, split_extension};
use crate::tree::NamedFile;

/// No source file is longer; a longer one is left to its compiler unread.
const SOURCE_LIMIT: usize = 8 * MIB as usize;
const LEFTOVER_EXTENSIONS: &[&str] =
    &["o", "obj", "gch", "pch", "pyc", "so", "a", "dll", "rlib", "rmeta", "pdb"];
const UNLISTED_LANGUAGES: &[&str] = &[
    "adb", "asm", "bat", "class", "clj", "cs", "d", "dart", "erl", "ex", "f90", "fs", "go", "groovy", "hs",
    "ipynb", "jl", "js", "kt", "kts", "lisp", "lua", "m", "ml", "nim", "pas", "php", "pl", "ps1", "r", "rb",
    "rkt", "scala", "swift", "ts", "vb", "zig",
];
/// Files of these kinds lie beside many a program, as its build's scripts and by-products.
const SELDOM_THE_WORK: &[&str] = &["asm", "bat", "class", "d", "ps1"];
const UNOPENED_ARCHIVES: &[&str] =
    &["7z", "bz2", "gz", "lz", "lzma", "rar", "tbz", "tbz2", "txz", "tzst", "xz", "zst"];
/// Text with any other extension may be source in a language that we have never heard of.
#[rustfmt::skip]
const DOCUMENTS: &[&str] = &[
        "", "ans", "cfg", "css", "csv", "dat", "doc", "docx", "htm", "html", "iml", "in", "ini", "json", "lock", "log", "md",
    "odt", "out", "pdf", "rtf", "svg", "tex", "toml", "tsv", "txt", "url", "xml", "yaml", "yml",
];

#[derive(Clone)]
pub enum Kind {
    Source(Arc<Language>),
    /// A script with its interpreter's name and arguments.
    Script(String, Vec<String>),
    /// A jar, with Java and its main class.
    Jar(Arc<Language>, String),
    Binary,
    /// Code or a container that we cannot run.
    Unsupported {
        obstacle: Obstacle,
        is_source: bool,
    },
    Header,
    /// What an earlier build left. It is not copied.
    Leftover,
    Data,
}

#[derive(Clone)]
pub struct Surveyed {
    /// Its name there has an extension that its compiler knows.
    pub source: Source,
    pub handed_in_as: String,
    pub path: PathBuf,
    pub hash: String,
    pub size: u64,
    pub kind: Kind,
    pub is_teachers: bool,
    /// Whether its text here takes the place of the file's.
    pub is_edited: bool,
}

impl Kind {
    /// Lower ranks win: source beats the scripts that build it and the binaries built from it.
    pub fn rank(&self) -> Option<u8> {
        match self {
            Self::Source(_) => Some(0),
            Self::Script(..) => Some(1),
            Self::Jar(..) | Self::Binary => Some(3),
            Self::Unsupported { is_source, .. } => Some(if *is_source { 2 } else { 4 }),
            Self::Header | Self::Leftover | Self::Data => None,
        }
    }
}

impl Surveyed {
    pub fn read(file: &NamedFile, languages: &Languages) -> Result<Self> {
        let bytes = files::read(&file.path, DATA_LIMIT)?;
        let (hash, size) = (files::hash([&bytes]), bytes.len() as u64);
        // Notepad adds `.txt`, and some platforms accept nothing else.
        let without_txt = split_extension(&file.name);
        let hides_source =
            without_txt.1 == "txt" && languages.with_extension(&split_extension(without_txt.0).1).is_some();
        let (stem, extension) = split_extension(if hides_source { without_txt.0 } else { &file.name });
        let (kind, text) = match binary_kind(&bytes, &extension, languages) {
            Some(kind) => (kind, String::new()),
            None => {
                let text = as_text(bytes);
                (text_kind(&text, &extension, languages), text)
            }
        };
        let (name, support): (String, Option<&dyn Support>) = match &kind {
            Kind::Source(language) => {
                let known = &language.commands.extensions;
                let extension = if known.contains(&extension) { &extension } else { &known[0] };
                (format!("{stem}.{extension}"), Some(language.support))
            }
            Kind::Header => (file.name.clone(), Some(&Header)),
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
            kind: Kind::Source(language.clone()),
            is_teachers: true,
            is_edited: true,
        }
    }

    pub fn moved(&self, name: String) -> Self {
        Self { source: self.source.renamed(name), ..self.clone() }
    }

    pub fn with_text(&self, text: String) -> Self {
        let source = Source::new(self.source.name.clone(), text, self.source.support);
        Self { source, is_edited: true, ..self.clone() }
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        if let Kind::Source(language) = &self.kind { Some(language) } else { None }
    }

    /// The languages that it may be in, the likeliest first. A script goes by its interpreter.
    pub fn language_names(&self) -> Vec<&str> {
        match &self.kind {
            Kind::Source(language) => vec![&language.name],
            Kind::Header => vec!["cpp", "c"],
            Kind::Script(interpreter, _) => vec![if interpreter == "sh" { "bash" } else { interpreter }],
            _ => Vec::new(),
        }
    }

    /// In Python and the like, any file could start a program.
    pub fn is_compiled_main(&self) -> bool {
        self.source.outline().has_main
            && self.source.outline().mentions.contains("main")
            && !self.source.is_run_as_it_is()
    }

    /// Whether the two could not be in one program.
    pub fn defines_some_of(&self, other: &Self) -> bool {
        self.source.outline().defines.iter().any(|own| other.source.outline().defines.contains(own))
    }

    pub fn is_source(&self) -> bool {
        matches!(self.kind, Kind::Source(_))
    }

    /// Why this file, if it is the student's real work beside a starter or a test, could not be graded.
    pub fn may_hide_work(&self, files: &[&Self]) -> Option<Obstacle> {
        let is_of_a_page = |extension: &str| {
            extension == "js" && files.iter().any(|file| file.source.name.ends_with(".html"))
        };
        match &self.kind {
            // A course's pages and settings quote code.
            Kind::Unsupported { obstacle: Obstacle::UnnamedLanguage, .. }
                if !["", "txt"].contains(&split_extension(&self.source.name).1.as_str()) =>
            {
                None
            }
            Kind::Unsupported { obstacle: Obstacle::UnknownLanguage(extension), .. }
                if SELDOM_THE_WORK.contains(&extension.as_str()) || is_of_a_page(extension) =>
            {
                None
            }
            Kind::Unsupported {
                obstacle:
                    obstacle @ (Obstacle::UnknownLanguage(_)
                    | Obstacle::UnnamedLanguage
                    | Obstacle::UnopenedArchive),
                ..
            } => Some(obstacle.clone()),
            // Python 3 may do, and is tried first.
            Kind::Source(_) if is_for_python_2(&self.source.text) => Some(Obstacle::NeedsPython2),
            _ => None,
        }
    }

    /// The same for text of an unknown kind, in a hand-in that has no program at all.
    pub fn may_be_source(&self) -> Option<Obstacle> {
        let (extension, text) = (split_extension(&self.source.name).1, &self.source.text);
        let is_text = !text.trim().is_empty() && !text.contains('\0');
        (matches!(self.kind, Kind::Data) && is_text && !DOCUMENTS.contains(&extension.as_str()))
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
        String::from_utf8(text::clean(bytes)).unwrap_or_else(|error| text::decode(error.as_bytes()).0)
    }
}

fn binary_kind(bytes: &[u8], extension: &str, languages: &Languages) -> Option<Kind> {
    let unsupported = |obstacle| Kind::Unsupported { obstacle, is_source: false };
    let foreign = |system| unsupported(Obstacle::ForeignBinary(system));
    let on_macos = cfg!(target_os = "macos");
    Some(match bytes {
        _ if LEFTOVER_EXTENSIONS.contains(&extension) => Kind::Leftover,
        _ if extension == "jar" => match (languages.named("java"), jar_main_class(bytes)) {
            (Some(java), Some(class)) => Kind::Jar(java.clone(), class),
            _ => Kind::Data,
        },
        _ if extension == "class" => foreign("an unknown Java version"),
        [0x7F, b'E', b'L', b'F', ..] if on_macos => foreign("Linux"),
        [0x7F, b'E', b'L', b'F', ..] if !is_for_this_processor(bytes) => foreign("another kind of processor"),
        [0x7F, b'E', b'L', b'F', ..] => Kind::Binary,
        [0xCF | 0xCE, 0xFA, 0xED, 0xFE, ..] | [0xCA, 0xFE, 0xBA, 0xBE, ..] if on_macos => Kind::Binary,
        [0xCF | 0xCE, 0xFA, 0xED, 0xFE, ..] | [0xCA, 0xFE, 0xBA, 0xBE, ..] => foreign("macOS"),
        [b'M', b'Z', ..] if bytes.contains(&0) => foreign("Windows"),
        [b'R', b'a', b'r', b'!', 0x1A, ..] | [b'7', b'z', 0xBC, 0xAF, ..] | [0xFD, b'7', b'z', b'X', ..] => {
            unsupported(Obstacle::UnopenedArchive)
        }
        _ if UNOPENED_ARCHIVES.contains(&extension) => unsupported(Obstacle::UnopenedArchive),
        _ => return None,
    })
}

fn is_for_this_processor(elf: &[u8]) -> bool {
    let machine: u8 = match std::env::consts::ARCH {
        "x86_64" => 62,
        "aarch64" => 183,
        _ => return true,
    };
    elf.get(18..20) == Some(&[machine, 0])
}

fn jar_main_class(jar: &[u8]) -> Option<String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(jar)).ok()?;
    let mut manifest = String::new();
    archive.by_name("META-INF/MANIFEST.MF").ok()?.take(MIB).read_to_string(&mut manifest).ok()?;
    // A manifest folds long lines.
    let unfolded = manifest.replace("\r\n", "\n").replace("\n ", "");
    let class = unfolded.lines().find_map(|line| line.strip_prefix("Main-Class:"))?.trim();
    class.starts_with(char::is_alphabetic).then(|| class.to_owned())
}

fn text_kind(text: &str, extension: &str, languages: &Languages) -> Kind {
    let source = |name| languages.named(name).cloned().map_or(Kind::Data, Kind::Source);
    let unsupported = |obstacle| Kind::Unsupported { obstacle, is_source: true };
    match (languages.with_extension(extension), interpreter(text)) {
        _ if is_for_python_2(text) && std::path::Path::new("/usr/bin/python2").is_file() => {
            Kind::Script("python2".to_owned(), Vec::new())
        }
        (Some(language), _) => source(language.support.really_in(text).unwrap_or(&language.name)),
        (None, Some((name, _))) if name.starts_with("python") => source("python"),
        (None, Some((name, arguments))) => Kind::Script(name, arguments),
        _ if extension == "sh" => Kind::Script("bash".to_owned(), Vec::new()),
        _ if Header::has_extension(extension) => Kind::Header,
        _ if UNLISTED_LANGUAGES.contains(&extension) => {
            unsupported(Obstacle::UnknownLanguage(extension.to_owned()))
        }
        _ if extension != "md" && looks_like_code(text) => unsupported(Obstacle::UnnamedLanguage),
        _ => Kind::Data,
    }
}

/// The interpreter that a script's first line names, without its folder, and that line's arguments.
fn interpreter(text: &str) -> Option<(String, Vec<String>)> {
    let line = text.strip_prefix("#!")?.lines().next()?;
    let name = |word: &str| text::base_name(word).to_owned();
    let mut words = line.split_whitespace().skip_while(|word| name(word) == "env" || *word == "-S");
    Some((name(words.next()?), words.map(str::to_owned).collect()))
}

fn is_for_python_2(text: &str) -> bool {
    interpreter(text).is_some_and(|(name, _)| name.starts_with("python2"))
}

fn looks_like_code(text: &str) -> bool {
    let reads_and_prints = text.contains("print(") && (text.contains("input(") || text.contains("stdin"));
    !text.contains('\0') && (reads_and_prints || (text.contains("main") && Header.outline(text).has_main))
}
