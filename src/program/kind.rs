//! Tells what kind of file one is, by its name and its first bytes.

use std::io::{Cursor, Read};
use std::sync::Arc;

use crate::files::MIB;
use crate::languages::{Header, Language, Languages, Obstacle, Support};
use crate::text;

const LEFTOVER_EXTENSIONS: &[&str] = &[
    "o", "obj", "gch", "pch", "pyc", "so", "a", "dll", "rlib", "rmeta", "pdb",
];
const UNLISTED_LANGUAGES: &[&str] = &[
    "adb", "asm", "bat", "class", "clj", "cs", "d", "dart", "erl", "ex", "f90", "fs", "go",
    "groovy", "hs", "ipynb", "jl", "js", "kt", "kts", "lisp", "lua", "m", "ml", "nim", "pas",
    "php", "pl", "ps1", "r", "rb", "rkt", "scala", "swift", "ts", "vb", "zig",
];
const UNOPENED_ARCHIVES: &[&str] = &[
    "7z", "bz2", "gz", "lz", "lzma", "rar", "tbz", "tbz2", "txz", "tzst", "xz", "zst",
];

#[derive(Clone)]
pub enum FileKind {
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

impl FileKind {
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

pub fn binary_kind(bytes: &[u8], extension: &str, languages: &Languages) -> Option<FileKind> {
    let unsupported = |obstacle| FileKind::Unsupported {
        obstacle,
        is_source: false,
    };
    let foreign = |system| unsupported(Obstacle::ForeignBinary(system));
    let on_macos = cfg!(target_os = "macos");
    Some(match bytes {
        _ if LEFTOVER_EXTENSIONS.contains(&extension) => FileKind::Leftover,
        _ if extension == "jar" => match (languages.named("java"), jar_main_class(bytes)) {
            (Some(java), Some(class)) => FileKind::Jar(java.clone(), class),
            _ => FileKind::Data,
        },
        _ if extension == "class" => foreign("an unknown Java version"),
        [0x7F, b'E', b'L', b'F', ..] if on_macos => foreign("Linux"),
        [0x7F, b'E', b'L', b'F', ..] if !is_for_this_processor(bytes) => {
            foreign("another kind of processor")
        }
        [0x7F, b'E', b'L', b'F', ..] => FileKind::Binary,
        [0xCF | 0xCE, 0xFA, 0xED, 0xFE, ..] | [0xCA, 0xFE, 0xBA, 0xBE, ..] if on_macos => {
            FileKind::Binary
        }
        [0xCF | 0xCE, 0xFA, 0xED, 0xFE, ..] | [0xCA, 0xFE, 0xBA, 0xBE, ..] => foreign("macOS"),
        [b'M', b'Z', ..] if bytes.contains(&0) => foreign("Windows"),
        [b'R', b'a', b'r', b'!', 0x1A, ..]
        | [b'7', b'z', 0xBC, 0xAF, ..]
        | [0xFD, b'7', b'z', b'X', ..] => unsupported(Obstacle::UnopenedArchive),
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
    archive
        .by_name("META-INF/MANIFEST.MF")
        .ok()?
        .take(MIB)
        .read_to_string(&mut manifest)
        .ok()?;
    // A manifest folds long lines.
    let unfolded = manifest.replace("\r\n", "\n").replace("\n ", "");
    let class = unfolded
        .lines()
        .find_map(|line| line.strip_prefix("Main-Class:"))?
        .trim();
    class
        .starts_with(char::is_alphabetic)
        .then(|| class.to_owned())
}

pub fn text_kind(text: &str, extension: &str, languages: &Languages) -> FileKind {
    let source = |name| {
        languages
            .named(name)
            .cloned()
            .map_or(FileKind::Data, FileKind::Source)
    };
    let unsupported = |obstacle| FileKind::Unsupported {
        obstacle,
        is_source: true,
    };
    match (languages.with_extension(extension), interpreter(text)) {
        _ if is_for_python_2(text) && std::path::Path::new("/usr/bin/python2").is_file() => {
            FileKind::Script("python2".to_owned(), Vec::new())
        }
        (Some(language), _) => source(
            language
                .support
                .true_language(text)
                .unwrap_or(&language.name),
        ),
        (None, Some((name, _))) if name.starts_with("python") => source("python"),
        (None, Some((name, arguments))) => FileKind::Script(name, arguments),
        _ if extension == "sh" => FileKind::Script("bash".to_owned(), Vec::new()),
        _ if Header::has_extension(extension) => FileKind::Header,
        _ if UNLISTED_LANGUAGES.contains(&extension) => {
            unsupported(Obstacle::UnknownLanguage(extension.to_owned()))
        }
        _ if extension != "md" && looks_like_code(text) => unsupported(Obstacle::UnnamedLanguage),
        _ => FileKind::Data,
    }
}

/// The interpreter that a script's first line names, without its folder, and that line's arguments.
fn interpreter(text: &str) -> Option<(String, Vec<String>)> {
    let line = text.strip_prefix("#!")?.lines().next()?;
    let name = |word: &str| text::base_name(word).to_owned();
    let mut words = line
        .split_whitespace()
        .skip_while(|word| name(word) == "env" || *word == "-S");
    Some((name(words.next()?), words.map(str::to_owned).collect()))
}

pub fn is_for_python_2(text: &str) -> bool {
    interpreter(text).is_some_and(|(name, _)| name.starts_with("python2"))
}

fn looks_like_code(text: &str) -> bool {
    let reads_and_prints =
        text.contains("print(") && (text.contains("input(") || text.contains("stdin"));
    !text.contains('\0')
        && (reads_and_prints || (text.contains("main") && Header.outline(text).has_main))
}
