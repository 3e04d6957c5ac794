//! The phrases by which the C and C++ compilers, their libraries and the system's loader say why a
//! program failed.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::error_phrases::{ErrorPhrases, Exception, ForeignBuild, Missing};
use crate::text;

pub static ERROR_PHRASES: ErrorPhrases = ErrorPhrases {
    out_of_memory: &["std::bad_alloc"],
    exceptions: &[(Exception::BadIndex, "std::out_of_range")],
    missing: &[(Missing::Header, &MISSING_HEADER)],
    // A student might hand in a binary that was built on another machine. The loader prints these
    // phrases if such a binary cannot start here.
    foreign_builds: &[
        ForeignBuild {
            phrase: "error while loading shared libraries",
            remedy: "the program needs a library that this machine lacks; ask for the source",
        },
        ForeignBuild {
            // This is the middle of "version `GLIBC_2.38' not found (required by ./main)".
            phrase: "' not found (required by",
            remedy: "the program needs newer system libraries; ask for the source",
        },
    ],
    find_forgotten_header,
    ..ErrorPhrases::NONE
};

/// Captures the `cs50.h` in GCC's `fatal error: cs50.h: No such file`, and in Clang's
/// `fatal error: 'cs50.h' file not found`.
static MISSING_HEADER: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"fatal error: '?(\S+?)(?:: No such file|' file not found)"));

/// Captures the `memory` in GCC's hint `'std::make_shared' is defined in header '<memory>'`.
static HEADER_HINT: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"'(?:std::)?\w+' is defined in header '<([a-z_]+)>'"));

/// The types for which GCC gives no such hint, each with its header.
const HEADERS_BY_TYPE: [(&str, &str); 5] = [
    ("shared_ptr", "memory"),
    ("unique_ptr", "memory"),
    ("function", "functional"),
    ("tuple", "tuple"),
    ("uint64_t", "cstdint"),
];

/// The standard header that the source lacks, going by the compiler's message.
fn find_forgotten_header(message: &str) -> Option<String> {
    // GCC prints curly quotes in some locales, and the patterns expect straight quotes.
    let message = message.replace(['‘', '’'], "'");
    if let Some(captures) = HEADER_HINT.captures(&message) {
        return Some(captures[1].to_owned());
    }
    for (type_name, header) in HEADERS_BY_TYPE {
        // The sentence goes on with either "type" or "template type".
        if message.contains(&format!("'{type_name}' does not name a")) {
            return Some(header.to_owned());
        }
    }
    None
}
