//! Tells what kind of file a student handed in, by its extension and its content.

use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::files::MIB;
use crate::languages::{Header, Language, Languages, Notebook, NotebookError, Obstacle};
use crate::text;

/// The extensions of what compilers leave behind.
const LEFTOVER_EXTENSIONS: &[&str] = &[
    "o", "obj", "gch", "pch", "pyc", "so", "a", "dll", "rlib", "rmeta", "pdb",
];

/// The extensions of programming languages that fleetgrade recognises, but has no support for.
const OTHER_LANGUAGE_EXTENSIONS: &[&str] = &[
    "adb", "asm", "bat", "class", "clj", "cs", "d", "dart", "erl", "ex", "f90", "fs", "go",
    "groovy", "hs", "jl", "js", "kt", "kts", "lisp", "lua", "m", "mjs", "ml", "nim", "pas", "php",
    "pl", "ps1", "r", "rb", "rkt", "scala", "swift", "ts", "vb", "zig",
];

/// The extensions of the archives that we cannot open.
const ARCHIVE_EXTENSIONS: &[&str] = &[
    "7z", "bz2", "gz", "lz", "lzma", "rar", "tbz", "tbz2", "txz", "tzst", "xz", "zst",
];

// A file of each format starts with these bytes.
const ELF_MAGIC: &[u8] = b"\x7FELF";
const WINDOWS_MAGIC: &[u8] = b"MZ";
/// These are for 64-bit, 32-bit and universal macOS binaries.
const MACOS_MAGICS: &[&[u8]] = &[
    b"\xCF\xFA\xED\xFE",
    b"\xCE\xFA\xED\xFE",
    b"\xCA\xFE\xBA\xBE",
];
/// These are for RAR, 7-Zip and xz archives.
const ARCHIVE_MAGICS: &[&[u8]] = &[b"Rar!\x1A", b"7z\xBC\xAF", b"\xFD7zX"];

#[derive(Clone)]
pub enum FileKind {
    Source(Arc<Language>),
    Script {
        /// The interpreter's name, without its folder.
        interpreter: String,
        /// The arguments that follow the interpreter on the `#!` line.
        arguments: Vec<String>,
    },
    /// The file is a jar that can be run.
    Jar {
        java: Arc<Language>,
        main_class: String,
    },
    /// The file is an executable for this machine.
    Binary,
    /// The file is source code, a binary or an archive that we cannot run. The obstacle says why.
    Unsupported {
        obstacle: Obstacle,
        is_source: bool,
    },
    /// The file is a C or C++ header.
    Header,
    /// An earlier build left the file behind, as it does `main.o`.
    Leftover,
    Data,
}

/// The kinds of file that may be a submission's program, from the likeliest to the least likely.
/// Source comes before the scripts that build it, and before the binaries that are built from it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Source,
    Script,
    UnsupportedSource,
    Binary,
    UnsupportedBinary,
}

impl FileKind {
    /// How likely a file of this kind is to be the program. Returns `None` for a kind of file that
    /// is never the program.
    pub fn rank(&self) -> Option<Rank> {
        match self {
            Self::Source(_) => Some(Rank::Source),
            Self::Script { .. } => Some(Rank::Script),
            Self::Jar { .. } | Self::Binary => Some(Rank::Binary),
            Self::Unsupported {
                is_source: true, ..
            } => Some(Rank::UnsupportedSource),
            Self::Unsupported { .. } => Some(Rank::UnsupportedBinary),
            Self::Header | Self::Leftover | Self::Data => None,
        }
    }

    pub fn may_be_program(&self) -> bool {
        self.rank().is_some()
    }

    fn script_without_arguments(interpreter: &str) -> Self {
        Self::Script {
            interpreter: interpreter.to_owned(),
            arguments: Vec::new(),
        }
    }

    fn source_in(language_name: &str, languages: &Languages) -> Self {
        match languages.named(language_name) {
            Some(language) => Self::Source(language.clone()),
            None => Self::Data,
        }
    }

    fn unsupported_source(obstacle: Obstacle) -> Self {
        Self::Unsupported {
            obstacle,
            is_source: true,
        }
    }

    fn unsupported_binary(obstacle: Obstacle) -> Self {
        Self::Unsupported {
            obstacle,
            is_source: false,
        }
    }

    /// A binary that was built for another system, such as "Windows".
    fn foreign_binary(system: &'static str) -> Self {
        Self::unsupported_binary(Obstacle::ForeignBinary(system))
    }
}

/// The kind of a file in a binary format that we know. Returns `None` for any other file.
pub fn binary_kind(bytes: &[u8], extension: &str, languages: &Languages) -> Option<FileKind> {
    if LEFTOVER_EXTENSIONS.contains(&extension) {
        return Some(FileKind::Leftover);
    }
    if extension == "jar" {
        return Some(jar_kind(bytes, languages));
    }
    if extension == "class" {
        // We do not run class files outside a jar. The teacher is told that the file was built for
        // "an unknown Java version", in the place where another binary has "Windows".
        return Some(FileKind::foreign_binary("an unknown Java version"));
    }
    if let Some(kind) = executable_kind(bytes) {
        return Some(kind);
    }
    if starts_with_any(bytes, ARCHIVE_MAGICS) || ARCHIVE_EXTENSIONS.contains(&extension) {
        return Some(FileKind::unsupported_binary(Obstacle::UnopenedArchive));
    }
    None
}

/// The kind of an executable for Linux, macOS or Windows. Returns `None` for any other file.
fn executable_kind(bytes: &[u8]) -> Option<FileKind> {
    let is_on_macos = cfg!(target_os = "macos");

    if bytes.starts_with(ELF_MAGIC) {
        if is_on_macos {
            return Some(FileKind::foreign_binary("Linux"));
        }
        if !is_for_this_processor(bytes) {
            return Some(FileKind::foreign_binary("another kind of processor"));
        }
        return Some(FileKind::Binary);
    }
    if starts_with_any(bytes, MACOS_MAGICS) {
        if !is_on_macos {
            return Some(FileKind::foreign_binary("macOS"));
        }
        return Some(FileKind::Binary);
    }
    // A text can start with "MZ" too, but has no zero byte.
    if bytes.starts_with(WINDOWS_MAGIC) && bytes.contains(&0) {
        return Some(FileKind::foreign_binary("Windows"));
    }
    None
}

fn starts_with_any(bytes: &[u8], prefixes: &[&[u8]]) -> bool {
    prefixes.iter().any(|prefix| bytes.starts_with(prefix))
}

/// Checks the `e_machine` field of an ELF header, whose two bytes identify the processor.
fn is_for_this_processor(elf: &[u8]) -> bool {
    const MACHINE_FIELD: std::ops::Range<usize> = 18..20;
    const EM_X86_64: u16 = 62;
    const EM_AARCH64: u16 = 183;

    let this_machine = match std::env::consts::ARCH {
        "x86_64" => EM_X86_64,
        "aarch64" => EM_AARCH64,
        // On any other processor we cannot tell, so the binary is given a try.
        _ => return true,
    };
    elf.get(MACHINE_FIELD) == Some(&this_machine.to_le_bytes())
}

/// A jar that names no main class is only a library, and so counts as data.
fn jar_kind(jar: &[u8], languages: &Languages) -> FileKind {
    match (languages.named("java"), jar_main_class(jar)) {
        (Some(java), Some(main_class)) => FileKind::Jar {
            java: java.clone(),
            main_class,
        },
        _ => FileKind::Data,
    }
}

fn jar_main_class(jar: &[u8]) -> Option<String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(jar)).ok()?;
    let manifest_file = archive.by_name("META-INF/MANIFEST.MF").ok()?;
    let mut manifest = String::new();
    manifest_file.take(MIB).read_to_string(&mut manifest).ok()?;

    // A manifest breaks a long line, and starts the next part with a space.
    let unbroken_manifest = manifest.replace("\r\n", "\n").replace("\n ", "");
    let class_name = unbroken_manifest
        .lines()
        .find_map(|line| line.strip_prefix("Main-Class:"))?
        .trim();

    // The name goes into the `java` command, where it must not pass for an option.
    if !class_name.starts_with(char::is_alphabetic) {
        return None;
    }
    Some(class_name.to_owned())
}

/// The kind of a Jupyter notebook, and its code.
pub fn notebook_kind(bytes: Vec<u8>, languages: &Languages) -> (FileKind, String) {
    let obstacle = match Notebook::to_source(bytes) {
        Ok(code) => return (FileKind::source_in("python", languages), code),
        Err(NotebookError::Unreadable) => Obstacle::UnreadableNotebook,
        Err(NotebookError::NotPython(language)) => Obstacle::NotebookNotInPython(language),
    };
    (FileKind::unsupported_source(obstacle), String::new())
}

/// Whether a file is code that can be run or built, going by its extension or its `#!` line.
pub fn is_declared_as_code(start_of_text: &str, extension: &str, languages: &Languages) -> bool {
    languages.for_extension(extension).is_some()
        || Header::has_extension(extension)
        || extension == "sh"
        || start_of_text.starts_with("#!")
}

/// The kind of a file that is not in a binary format that we know.
pub fn text_kind(text: &str, extension: &str, languages: &Languages) -> FileKind {
    // The language "python" is Python 3, so a Python 2 file can only be run as a script.
    if asks_for_python_2(text) && Path::new("/usr/bin/python2").is_file() {
        return FileKind::script_without_arguments("python2");
    }
    if let Some(language) = languages.for_extension(extension) {
        // The extension may mislead, as when a `.c` file holds C++.
        let corrected_language_name = language.support.true_language(text);
        let language_name = corrected_language_name.unwrap_or(&language.name);
        return FileKind::source_in(language_name, languages);
    }
    if let Some((interpreter, arguments)) = parse_shebang(text) {
        if interpreter.starts_with("python") {
            return FileKind::source_in("python", languages);
        }
        return FileKind::Script {
            interpreter,
            arguments,
        };
    }

    if extension == "sh" {
        FileKind::script_without_arguments("bash")
    } else if Header::has_extension(extension) {
        FileKind::Header
    } else if OTHER_LANGUAGE_EXTENSIONS.contains(&extension) {
        FileKind::unsupported_source(Obstacle::UnknownLanguage(extension.to_owned()))
    } else if extension != "md" && looks_like_code(text) {
        // The text is code, but its extension names no language. Markdown never counts as code,
        // since a README often quotes some.
        FileKind::unsupported_source(Obstacle::UnnamedLanguage)
    } else {
        FileKind::Data
    }
}

/// The interpreter and the arguments that a `#!` line names. For `#!/usr/bin/env -S perl -w`, they
/// are `perl` and `-w`.
fn parse_shebang(text: &str) -> Option<(String, Vec<String>)> {
    let command = text.strip_prefix("#!")?.lines().next()?;
    // `env` and its option `-S` only launch the real interpreter.
    let mut words = command
        .split_whitespace()
        .skip_while(|word| text::base_name(word) == "env" || *word == "-S");
    let interpreter = text::base_name(words.next()?).to_owned();
    let arguments = words.map(str::to_owned).collect();
    Some((interpreter, arguments))
}

/// Whether a file's `#!` line names Python 2.
pub fn asks_for_python_2(text: &str) -> bool {
    parse_shebang(text).is_some_and(|(interpreter, _)| interpreter.starts_with("python2"))
}

/// Whether a text reads input and prints as Python does, or has a `main` as C does.
fn looks_like_code(text: &str) -> bool {
    if text.contains('\0') {
        return false;
    }
    let reads_input = text.contains("input(") || text.contains("stdin");
    if reads_input && text.contains("print(") {
        return true;
    }
    // This matches `int main(`, `void main(` and `main() {`. The text is not parsed, because most
    // texts that come here are data, on which a parser is very slow.
    static MAIN_FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
        text::regex(
            r"\b(int|int32_t|void|signed|auto|fn)\s+main\s*\(|\bmain\s*\([^()]*\)\s*(\{|//|/\*)",
        )
    });
    MAIN_FUNCTION.is_match(text)
}
