//! Header files, which count as a language of their own because they may be either C or C++.
//!
//! The functions at the end answer questions about `#include`, for C and C++ files too.

use std::path::Path;

use super::dialect::CPP_DIALECT;
use super::outline::outline;
use super::{driven, tampering};
use crate::languages::commands::Commands;
use crate::languages::dialect::Dialect;
use crate::languages::escapes::Escapes;
use crate::languages::obstacle::Obstacle;
use crate::languages::outline::Outline;
use crate::languages::plan::Plan;
use crate::languages::reader::Reader;
use crate::languages::support::{DrivenFiles, LanguageSupport, Recoding, Source};
use crate::languages::tampering::TamperingSign;

const EXTENSIONS: &[&str] = &["h", "hh", "hpp", "hxx", "inc", "ipp", "tpp"];

/// The headers that well-known courses and judges provide start with one of these.
const COURSE_HEADER_PREFIXES: &[&str] = &[
    "bits/stdc++.h",
    "ext/pb_ds/",
    "atcoder/",
    "boost/",
    "cs50.h",
    "simpio.h",
];

/// C and C++ files keep their encoding. The compilers accept any bytes in comments and literals,
/// and converting a file to UTF-8 would change its literals. So only their line ends are changed.
pub const RECODING: Recoding = Recoding::UnixLineEnds;

pub struct Header;

impl Header {
    /// Whether headers have this extension, which must be in lower case.
    pub fn has_extension(extension: &str) -> bool {
        EXTENSIONS.contains(&extension)
    }

    /// Whether the file at `path` is a header, going by its extension.
    pub fn is_header_path(path: &Path) -> bool {
        let Some(extension) = path.extension() else {
            return false;
        };
        Self::has_extension(&extension.to_string_lossy().to_lowercase())
    }
}

impl LanguageSupport for Header {
    fn name(&self) -> &'static str {
        "header"
    }

    /// Sums up what a header defines and uses. The C++ grammar is used for C headers too.
    fn outline(&self, text: &str) -> Outline {
        outline(&CPP_DIALECT, text)
    }

    /// Would plan how to build a program that starts in this file. No program starts in a header,
    /// so this always fails. The reason given is that the extension does not name a language.
    fn plan(&self, _: &Source, _: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        Err(Obstacle::UnnamedLanguage)
    }

    fn recoding(&self, _text: &str) -> Recoding {
        RECODING
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&CPP_DIALECT)
    }

    /// A driver is the teacher's code that calls the student's functions. It has its own `main`, so
    /// this removes the student's `main`.
    fn adapt_to_driver(&self, file: &Source, files: &DrivenFiles) -> Option<String> {
        driven::without_trial(file, files)
    }

    fn escapes(&self) -> Option<&'static Escapes> {
        Some(&tampering::ESCAPES)
    }

    fn tampering_signs(&self, text: &str, teacher_files: &[Source]) -> Vec<TamperingSign> {
        tampering::signs(&Self, text, teacher_files)
    }

    fn reader(&self) -> Option<&'static Reader> {
        Some(&super::reading::READER)
    }

    fn is_course_library(&self, import: &str) -> bool {
        is_course_header(import)
    }

    fn reports_missing_import(&self, import: &str, message: &str) -> bool {
        reports_missing_header(import, message)
    }
}

pub fn is_course_header(header: &str) -> bool {
    COURSE_HEADER_PREFIXES
        .iter()
        .any(|prefix| header.starts_with(prefix))
}

/// Whether a compiler's message says that this header was not found.
pub fn reports_missing_header(header: &str, message: &str) -> bool {
    let gcc_error = format!("fatal error: {header}: No such file");
    let clang_error = format!("fatal error: '{header}' file not found");
    message.contains(&gcc_error) || message.contains(&clang_error)
}

/// An `#include` line to add at the top of a file. The `#line 1` after it restarts the count of
/// lines, so that the file's original lines keep their numbers in error messages. `quoted_name`
/// includes its quotes, as in `"sum.c"`.
pub fn include_line(quoted_name: &str) -> String {
    format!("#include {quoted_name}\n#line 1\n")
}

/// Tells the teacher how to make a course's header available to the language of this name.
pub fn library_remedy(header: &str, language_name: &str) -> String {
    // The other libraries are made of headers alone, and need no linking.
    if header == "cs50.h" {
        return format!(
            "put cs50.h and cs50.c beside fleetgrade.toml and add \
             `provide = [\"cs50.h\", \"cs50.c\"]`, or install it and add `flags = \"-lcs50\"` under \
             [languages.{language_name}]"
        );
    }
    format!(
        "put it in a folder `library` beside fleetgrade.toml and add `flags = \"-Ilibrary\"` under \
         [languages.{language_name}]"
    )
}
