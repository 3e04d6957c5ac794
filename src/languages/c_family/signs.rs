//! What the C and C++ compilers, their libraries and the system's loader say when a program fails.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::signs::{Exception, Missing, Signs};
use crate::text;

static NO_HEADER: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"fatal error: '?(\S+?)(?:: No such file|' file not found)"));

pub static SIGNS: Signs = Signs {
    out_of_memory: &["std::bad_alloc"],
    exceptions: &[(Exception::BadIndex, "std::out_of_range")],
    missing: &[(Missing::Header, &NO_HEADER)],
    foreign_builds: &[
        (
            "error while loading shared libraries",
            "the program needs a library that this machine lacks; ask for the source",
        ),
        (
            "' not found (required by",
            "the program needs newer system libraries; ask for the source",
        ),
    ],
    forgotten_header,
    ..Signs::NONE
};

/// GCC names the header for most of the standard library, but not for these types.
const HEADERS_OF_TYPES: [(&str, &str); 5] = [
    ("shared_ptr", "memory"),
    ("unique_ptr", "memory"),
    ("function", "functional"),
    ("tuple", "tuple"),
    ("uint64_t", "cstdint"),
];

fn forgotten_header(message: &str) -> Option<String> {
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| text::pattern(r"'(?:std::)?\w+' is defined in header '<([a-z_]+)>'"));
    let message = message.replace(['‘', '’'], "'");
    if let Some(found) = NAMED.captures(&message) {
        return Some(found[1].to_owned());
    }
    let is_unknown = |name: &str| message.contains(&format!("'{name}' does not name a"));
    let (_, header) = HEADERS_OF_TYPES.iter().find(|(name, _)| is_unknown(name))?;
    Some((*header).to_owned())
}
