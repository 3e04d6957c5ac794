//! Header files, which count as a language of their own because they may be either C or C++.
//!
//! C and C++ both pass their questions about `#include` on to `Header`.

use std::path::Path;

use super::dialect::CPP_DIALECT;
use super::outline::outline;
use crate::languages::commands::Commands;
use crate::languages::dialect::Dialect;
use crate::languages::obstacle::Obstacle;
use crate::languages::outline::Outline;
use crate::languages::plan::Plan;
use crate::languages::support::{Recoding, Source, Support};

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

impl Support for Header {
    fn name(&self) -> &'static str {
        "header"
    }

    fn outline(&self, text: &str) -> Outline {
        outline(&CPP_DIALECT, text)
    }

    /// There is never a plan, since no program starts in a header.
    fn plan(&self, _: &Source, _: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        Err(Obstacle::UnnamedLanguage)
    }

    /// The compilers accept any bytes in comments and literals, and converting the file to UTF-8
    /// would change the literals.
    fn recoding(&self, _text: &str) -> Recoding {
        Recoding::Clean
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&CPP_DIALECT)
    }

    fn is_course_library(&self, import: &str) -> bool {
        COURSE_HEADER_PREFIXES
            .iter()
            .any(|prefix| import.starts_with(prefix))
    }

    fn reports_missing_import(&self, import: &str, message: &str) -> bool {
        let gcc_error = format!("fatal error: {import}: No such file");
        let clang_error = format!("fatal error: '{import}' file not found");
        message.contains(&gcc_error) || message.contains(&clang_error)
    }
}

/// Code for the top of a file that includes another. `#line` lets the first file's lines keep their
/// numbers.
pub fn include_line(quoted_name: &str) -> String {
    format!("#include {quoted_name}\n#line 1\n")
}
