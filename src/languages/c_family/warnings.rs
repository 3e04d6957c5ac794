//! Picks out the C and C++ compiler warnings that are worth a beginner's attention.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::text;

/// The kinds of warning that nearly always mean a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompilerWarning {
    FormatMismatch,
    MissingAmpersand,
    AssignmentAsCondition,
    /// An example is `a < b < c`.
    ChainedComparison,
    MisleadingIndentation,
    NoEffect,
    /// The result depends on an order that the language leaves open, as in `i = i++`.
    OrderOfEvaluation,
    AddressOfLocal,
    ComparedPointers,
    NoReturn,
}

/// One such warning in a compiler's output.
pub struct MistakeWarning<'a> {
    pub kind: CompilerWarning,
    /// The start of the warning's line, such as `sum.c:4:9:`.
    pub place: &'a str,
    /// The rest of the line, after the word `warning:`.
    pub text: &'a str,
}

/// Each kind of warning, with the phrases that must all be in its text. The kinds that are
/// likeliest to explain a failure come first. Where a kind has two wordings, GCC's is before Clang's.
#[rustfmt::skip]
const PATTERNS: &[(CompilerWarning, &[&str])] = &[
    // `refine_kind` looks at the types, and may find a missing `&` or a harmless mismatch.
    (CompilerWarning::FormatMismatch, &["-Wformat", "argument", "has type"]),
    (CompilerWarning::FormatMismatch, &["-Wformat", "expects a matching"]),
    (CompilerWarning::FormatMismatch, &["-Wformat-insufficient-args"]),
    (CompilerWarning::FormatMismatch, &["-Wformat-extra-args"]),
    (CompilerWarning::AssignmentAsCondition, &["assignment used as truth value"]),
    (CompilerWarning::AssignmentAsCondition, &["an assignment as a condition"]),
    (CompilerWarning::ChainedComparison, &["do not have their mathematical meaning"]),
    (CompilerWarning::ChainedComparison, &["chained comparison"]),
    (CompilerWarning::AddressOfLocal, &["-Wreturn-local-addr"]),
    (CompilerWarning::AddressOfLocal, &["-Wreturn-stack-address"]),
    (CompilerWarning::ComparedPointers, &["comparison with string literal"]),
    (CompilerWarning::ComparedPointers, &["comparison against a string literal"]),
    (CompilerWarning::ComparedPointers, &["comparison between pointer and integer"]),
    (CompilerWarning::OrderOfEvaluation, &["-Wsequence-point"]),
    (CompilerWarning::OrderOfEvaluation, &["-Wunsequenced"]),
    (CompilerWarning::MisleadingIndentation, &["-Wempty-body"]),
    (CompilerWarning::MisleadingIndentation, &["-Wmisleading-indentation"]),
    (CompilerWarning::NoReturn, &["-Wreturn-type", "non-void"]),
    (CompilerWarning::NoEffect, &["-Wunused-value", "value computed is not used"]),
    (CompilerWarning::NoEffect, &["-Wunused-value", "expression result unused"]),
    (CompilerWarning::NoEffect, &["-Wunused-value", "operand of comma"]),
];

/// Captures the type that a format wants and the type that it got. GCC writes `expects argument of
/// type 'int *', but argument 2 has type 'int'`, and Clang writes `specifies type 'int *' but the
/// argument has type 'int'`. Another name for the type may follow, and then the warning's option.
static MISMATCHED_TYPES: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"type '([^']+)'.* has type (.+) \[-W"));

/// If an argument has one of these types, a mismatched format still works in practice. Examples are
/// `printf("%d", sizeof row)` and `scanf("%s", &text)`.
const HARMLESS_ARGUMENT_TYPES: &[&str] = &["long unsigned", "unsigned long", "size_t", "char (*)"];

/// The warnings in a compiler's output that point to a mistake, with the likeliest cause of a
/// failure first. The caller must have replaced GCC's curly quotes with plain quotes.
pub fn likely_mistake_warnings(compiler_output: &str) -> Vec<MistakeWarning<'_>> {
    // A warning's rank is the index of its pattern, so a lower rank means a likelier cause.
    let mut ranked_warnings = Vec::new();
    for line in compiler_output.lines() {
        if let Some((place, text)) = line.split_once(" warning: ")
            && let Some(rank) = first_matching_pattern(text)
        {
            let (pattern_kind, _) = PATTERNS[rank];
            if let Some(kind) = refine_kind(pattern_kind, text) {
                ranked_warnings.push((rank, MistakeWarning { kind, place, text }));
            }
        }
    }

    ranked_warnings.sort_by_key(|(rank, _)| *rank);
    ranked_warnings
        .into_iter()
        .map(|(_, warning)| warning)
        .collect()
}

/// The index of the first of `PATTERNS` that a warning's text matches.
fn first_matching_pattern(text: &str) -> Option<usize> {
    PATTERNS
        .iter()
        .position(|(_, phrases)| phrases.iter().all(|phrase| text.contains(phrase)))
}

/// The true kind of a warning that matched a pattern of `pattern_kind`, or `None` if it is
/// harmless. Only a warning about the type of a format's argument needs this second look.
fn refine_kind(pattern_kind: CompilerWarning, text: &str) -> Option<CompilerWarning> {
    let Some(types) = MISMATCHED_TYPES.captures(text) else {
        return Some(pattern_kind);
    };
    let wanted_type = &types[1];
    let argument_type = &types[2];

    let wants_address_of_value = match wanted_type {
        // This is right for `%s` too, and only GCC says which format it is.
        "char *" => text.contains("'%c'"),
        "void *" => false,
        _ => wanted_type.ends_with('*'),
    };
    let is_pointer_or_array = argument_type.contains(['*', '[']);
    if wants_address_of_value && !is_pointer_or_array {
        return Some(CompilerWarning::MissingAmpersand);
    }

    let is_harmless = HARMLESS_ARGUMENT_TYPES
        .iter()
        .any(|harmless_type| argument_type.contains(harmless_type));
    if is_harmless {
        return None;
    }
    Some(pattern_kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind_of(text: &str) -> Option<CompilerWarning> {
        let output = format!("sum.c:4:9: warning: {text}");
        Some(likely_mistake_warnings(&output).first()?.kind)
    }

    #[test]
    fn both_compilers_words_for_a_format_give_the_same_kind() {
        let missing_ampersand = Some(CompilerWarning::MissingAmpersand);
        let mismatch = Some(CompilerWarning::FormatMismatch);
        for (format, wanted, given, kind) in [
            ("%d", "int *", "int", missing_ampersand),
            ("%lu", "unsigned long *", "size_t", missing_ampersand),
            ("%d", "int *", "double *", mismatch),
            ("%s", "char *", "int", mismatch),
            ("%p", "void *", "int", mismatch),
            ("%d", "int", "double", mismatch),
            ("%d", "int", "size_t", None),
            ("%s", "char *", "char (*)[9]", None),
        ] {
            let by_gcc = format!(
                "format '{format}' expects argument of type '{wanted}', but argument 2 has type \
                 '{given}' [-Wformat=]"
            );
            let by_clang = format!(
                "format specifies type '{wanted}' but the argument has type '{given}' [-Wformat]"
            );
            assert_eq!(kind_of(&by_gcc), kind, "{by_gcc}");
            assert_eq!(kind_of(&by_clang), kind, "{by_clang}");
        }
    }
}
