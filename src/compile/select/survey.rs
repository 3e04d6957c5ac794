//! Tells what kind of file each one is, by its name and its first bytes.

use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::compile::language::{Family, Language, Languages};
use crate::compile::syntax;
use crate::files::{self, DATA_LIMIT, MIB};
use crate::text;
use crate::tree::NamedFile;

/// No source file is longer; a longer one is left to its compiler unread.
const SOURCE_LIMIT: usize = 8 * MIB as usize;
const HEADER_EXTENSIONS: &[&str] = &["h", "hh", "hpp", "hxx", "inc", "ipp", "tpp"];
const LEFTOVER_EXTENSIONS: &[&str] =
    &["o", "obj", "gch", "pch", "pyc", "so", "a", "dll", "rlib", "rmeta", "pdb"];
const UNLISTED_LANGUAGES: &[&str] = &[
    "adb", "asm", "bat", "class", "clj", "cs", "d", "dart", "erl", "ex", "f90", "go", "hs", "ipynb", "jl",
    "js", "kt", "lisp", "lua", "m", "ml", "nim", "pas", "php", "pl", "ps1", "r", "rb", "rkt", "scala",
    "swift", "ts", "vb", "zig",
];
const UNOPENED_ARCHIVES: &[&str] = &["7z", "bz2", "gz", "rar", "xz", "zst"];

pub enum Kind {
    Source(Arc<Language>),
    /// A script with its interpreter's name and arguments.
    Script(String, Vec<String>),
    /// A jar with its main class.
    Jar(String),
    Binary,
    /// Code or a container that we cannot run, and what the teacher can do about it.
    Unsupported {
        remedy: String,
        is_source: bool,
    },
    Header,
    /// What an earlier build left. It is not copied.
    Leftover,
    Data,
}

pub struct Surveyed {
    /// The name with an extension that its compiler knows.
    pub name: String,
    pub handed_in_as: String,
    pub path: PathBuf,
    pub hash: String,
    pub kind: Kind,
    /// Empty unless it is a text file.
    pub text: String,
    pub imports: Vec<String>,
}

impl Kind {
    /// Lower ranks win: source beats the scripts that build it and the binaries built from it.
    pub fn rank(&self) -> Option<u8> {
        match self {
            Self::Source(_) => Some(0),
            Self::Script(..) => Some(1),
            Self::Jar(_) | Self::Binary => Some(3),
            Self::Unsupported { is_source, .. } => Some(if *is_source { 2 } else { 4 }),
            Self::Header | Self::Leftover | Self::Data => None,
        }
    }
}

impl Surveyed {
    pub fn read(file: &NamedFile, languages: &Languages) -> Result<Self> {
        let bytes = files::read(&file.path, DATA_LIMIT)?;
        let hash = files::hash([&bytes]);
        // Notepad adds `.txt`, and some platforms accept nothing else.
        let without_txt = split_extension(&file.name);
        let hides_source =
            without_txt.1 == "txt" && languages.with_extension(&split_extension(without_txt.0).1).is_some();
        let (stem, extension) = split_extension(if hides_source { without_txt.0 } else { &file.name });
        let (kind, text) = match binary_kind(&bytes, &extension) {
            Some(kind) => (kind, String::new()),
            None => {
                let text = if bytes.len() > SOURCE_LIMIT {
                    String::new()
                } else {
                    text::decode(&text::clean(bytes)).0
                };
                (text_kind(&text, &extension, languages), text)
            }
        };
        let name = match &kind {
            Kind::Source(language) if language.extensions.contains(&extension) => {
                format!("{stem}.{extension}")
            }
            Kind::Source(language) => format!("{stem}.{}", language.extensions[0]),
            _ => file.name.clone(),
        };
        let is_python = matches!(&kind, Kind::Source(language) if language.family == Family::Python);
        let imports = if is_python { syntax::python_imports(&text) } else { Vec::new() };
        Ok(Self { name, handed_in_as: file.name.clone(), path: file.path.clone(), hash, kind, text, imports })
    }

    pub fn family(&self) -> Option<Family> {
        match &self.kind {
            Kind::Source(language) => Some(language.family),
            _ => None,
        }
    }

    pub fn is_source(&self) -> bool {
        matches!(self.kind, Kind::Source(_))
    }

    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// The start of its name, up to and with the last `/`.
    pub fn folder(&self) -> &str {
        &self.name[..self.name.len() - self.base_name().len()]
    }

    pub fn stem(&self) -> &str {
        split_extension(self.base_name()).0
    }

    /// Whether `entry` is this file's path, or the end of it.
    pub fn is_named(&self, entry: &str) -> bool {
        std::path::Path::new(&self.handed_in_as).ends_with(entry.trim_start_matches("./"))
    }

    /// Unit tests need a framework and start no program.
    pub fn is_test(&self) -> bool {
        match self.family() {
            Some(Family::Java) => self.text.contains("org.junit") || self.name.contains("src/test/"),
            Some(Family::Python) => {
                self.name.to_lowercase().contains("test")
                    && self.imports.iter().any(|name| name == "pytest" || name == "unittest")
            }
            Some(Family::C | Family::Cpp) => ["gtest/gtest.h", "catch2/", "catch.hpp", "doctest.h"]
                .iter()
                .any(|name| self.text.contains(name)),
            _ => false,
        }
    }

    /// Whether its name is one that editors and people give to a spare copy.
    pub fn is_spare_copy(&self) -> bool {
        const MARKS: &[&str] = &["tempcoderunnerfile", "copy", "copia", "kopie", "old", "backup", "bak"];
        self.stem().ends_with(')') || text::folded(&self.name).split(' ').any(|word| MARKS.contains(&word))
    }
}

/// The name before its extension, and the extension in lower case.
pub fn split_extension(name: &str) -> (&str, String) {
    match name.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => (stem, extension.to_lowercase()),
        _ => (name, String::new()),
    }
}

fn binary_kind(bytes: &[u8], extension: &str) -> Option<Kind> {
    let foreign = |system: &str| Kind::Unsupported {
        remedy: format!("is a program for {system}, which this machine cannot run; ask for the source"),
        is_source: false,
    };
    let on_macos = cfg!(target_os = "macos");
    Some(match bytes {
        _ if LEFTOVER_EXTENSIONS.contains(&extension) => Kind::Leftover,
        _ if extension == "jar" => jar_main_class(bytes).map_or(Kind::Data, Kind::Jar),
        _ if extension == "class" => foreign("an unknown Java version"),
        [0x7F, b'E', b'L', b'F', ..] if on_macos => foreign("Linux"),
        [0x7F, b'E', b'L', b'F', ..] if !is_for_this_processor(bytes) => foreign("another kind of processor"),
        [0x7F, b'E', b'L', b'F', ..] => Kind::Binary,
        [0xCF | 0xCE, 0xFA, 0xED, 0xFE, ..] | [0xCA, 0xFE, 0xBA, 0xBE, ..] if on_macos => Kind::Binary,
        [0xCF | 0xCE, 0xFA, 0xED, 0xFE, ..] | [0xCA, 0xFE, 0xBA, 0xBE, ..] => foreign("macOS"),
        [b'M', b'Z', ..] if bytes.contains(&0) => foreign("Windows"),
        _ if UNOPENED_ARCHIVES.contains(&extension) => Kind::Unsupported {
            remedy: "is a kind of archive that fleetgrade cannot open; unpack it into a folder".to_owned(),
            is_source: false,
        },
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
    let source = |family| languages.of_family(family).cloned().map_or(Kind::Data, Kind::Source);
    let unsupported = |remedy| Kind::Unsupported { remedy, is_source: true };
    match (languages.with_extension(extension), syntax::interpreter(text)) {
        (Some(language), _) if language.family == Family::C && syntax::looks_like_cpp(text) => {
            source(Family::Cpp)
        }
        (Some(language), _) => Kind::Source(language.clone()),
        (None, Some((name, _))) if name.starts_with("python") => source(Family::Python),
        (None, Some((name, arguments))) => Kind::Script(name, arguments),
        _ if extension == "sh" => Kind::Script("bash".to_owned(), Vec::new()),
        _ if HEADER_EXTENSIONS.contains(&extension) => Kind::Header,
        _ if UNLISTED_LANGUAGES.contains(&extension) => unsupported(format!(
            "is in a language that is not set up; add .{extension} to [languages] in fleetgrade.toml"
        )),
        _ if extension != "md" && looks_like_code(text) => {
            unsupported("looks like source code; give it the extension of its language".to_owned())
        }
        _ => Kind::Data,
    }
}

fn looks_like_code(text: &str) -> bool {
    let reads_and_prints = text.contains("print(") && (text.contains("input(") || text.contains("stdin"));
    !text.contains('\0') && (reads_and_prints || syntax::has_main(Family::C, text))
}
