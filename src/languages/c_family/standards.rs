//! The other standards under which a C or C++ program is tried, if the usual one refuses it.
//!
//! Compilers differ in their default standard, and in what they let pass. A program that built on
//! its student's computer should build here too. A *fallback* is the flags for one more attempt,
//! which come after the command's own flags and so override them.

use crate::languages::commands::Commands;
use crate::languages::plan::{Attempt, Concession};
use crate::languages::support::LanguageSupport;

/// These flags allow what was only a warning before GCC 14 and Clang 16, such as an implicit `int`.
/// A compiler ignores `-Wno-NAME` for a warning that it does not know, but GCC refuses such a
/// `-Wno-error=NAME`.
const OLD_HABITS: &[&str] = &[
    "-Wno-implicit-int",
    "-Wno-implicit-function-declaration",
    "-Wno-declaration-missing-parameter-type",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-incompatible-function-pointer-types",
    "-Wno-return-mismatch",
    "-Wno-error=return-type",
    "-Wno-error=parentheses",
];

pub struct Fallback {
    concession: Concession,
    flags: &'static [&'static str],
    /// Whether `OLD_HABITS` are allowed too.
    allows_old_habits: bool,
    /// Whether the fallback is tried even if the teacher has turned warnings into errors.
    suits_strict_teacher: bool,
}

pub const C_FALLBACKS: &[Fallback] = &[
    Fallback {
        concession: Concession::OlderStandard,
        flags: &[],
        allows_old_habits: true,
        suits_strict_teacher: false,
    },
    // This is for a program with its own `getline`, or a variable `y1`.
    Fallback {
        concession: Concession::NoExtensions,
        flags: &["-std=c17"],
        allows_old_habits: true,
        suits_strict_teacher: false,
    },
    // C23 is the default from GCC 15 on. Before GCC 13 it is called C2x, and still lacks `bool`.
    Fallback {
        concession: Concession::NewerStandard,
        flags: &["-std=gnu2x", "-include", "stdbool.h"],
        allows_old_habits: false,
        suits_strict_teacher: false,
    },
];

/// C++17 is the default of GCC 11 to 15. A C++ build is slow, so no other standard is tried.
pub const CPP_FALLBACKS: &[Fallback] = &[Fallback {
    concession: Concession::OlderStandard,
    flags: &["-std=gnu++17"],
    allows_old_habits: false,
    suits_strict_teacher: true,
}];

/// The variants of `attempt` under each fallback. There are none if the teacher has a build command
/// of their own, or has chosen a standard.
pub fn fallback_attempts(
    attempt: &Attempt,
    fallbacks: &[Fallback],
    language: &dyn LanguageSupport,
    commands: &Commands,
) -> Vec<Attempt> {
    let default_build = language.default_commands().build;
    let Some(teachers_flags) = commands.build.strip_prefix(default_build.as_slice()) else {
        return Vec::new();
    };
    if teachers_flags.iter().any(|flag| chooses_standard(flag)) {
        return Vec::new();
    }
    let is_teacher_strict = teachers_flags.iter().any(|flag| makes_errors(flag));

    let mut variants = Vec::new();
    for fallback in fallbacks {
        if is_teacher_strict && !fallback.suits_strict_teacher {
            continue;
        }
        let mut flags = fallback.flags.to_vec();
        if fallback.allows_old_habits {
            flags.extend(OLD_HABITS);
        }
        let mut variant = attempt.clone();
        variant.flags.extend(flags.into_iter().map(str::to_owned));
        variant.concession = Some(fallback.concession);
        variants.push(variant);
    }
    variants
}

fn chooses_standard(flag: &str) -> bool {
    flag.starts_with("-std=") || flag.starts_with("--std") || flag == "-ansi"
}

/// Whether a flag turns warnings into errors.
fn makes_errors(flag: &str) -> bool {
    flag.starts_with("-Werror") || flag == "-pedantic-errors"
}
