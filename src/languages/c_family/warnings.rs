//! Picks out the C and C++ compiler warnings that are worth a beginner's attention.

use serde::{Deserialize, Serialize};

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
/// likeliest to explain a failure come first.
#[rustfmt::skip]
const PATTERNS: &[(CompilerWarning, &[&str])] = &[
    // This matches `expects argument of type 'int *', but argument 2 has type 'int'`, which comes
    // from `scanf("%d", n)`. `refine_kind` then checks that an `&` would really mend the call.
    (CompilerWarning::MissingAmpersand, &["-Wformat", "*', but argument"]),
    (CompilerWarning::FormatMismatch, &["-Wformat", "but argument"]),
    (CompilerWarning::FormatMismatch, &["-Wformat", "expects a matching"]),
    (CompilerWarning::FormatMismatch, &["too many arguments for format"]),
    (CompilerWarning::AssignmentAsCondition, &["assignment used as truth value"]),
    (CompilerWarning::ChainedComparison, &["do not have their mathematical meaning"]),
    (CompilerWarning::AddressOfLocal, &["-Wreturn-local-addr"]),
    (CompilerWarning::ComparedPointers, &["comparison with string literal"]),
    (CompilerWarning::ComparedPointers, &["comparison between pointer and integer"]),
    (CompilerWarning::OrderOfEvaluation, &["-Wsequence-point"]),
    (CompilerWarning::MisleadingIndentation, &["-Wempty-body"]),
    (CompilerWarning::MisleadingIndentation, &["-Wmisleading-indentation"]),
    (CompilerWarning::NoReturn, &["-Wreturn-type", "non-void"]),
    (CompilerWarning::NoEffect, &["-Wunused-value", "value computed is not used"]),
    (CompilerWarning::NoEffect, &["-Wunused-value", "left-hand operand of comma"]),
];

/// If an argument has one of these types, a mismatched format still works in practice. Examples are
/// `printf("%d", sizeof row)` and `scanf("%s", &text)`.
const HARMLESS_ARGUMENT_TYPES: &[&str] = &["long unsigned", "size_t", "char (*)"];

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
/// harmless. Only warnings about formats need this second look.
fn refine_kind(pattern_kind: CompilerWarning, text: &str) -> Option<CompilerWarning> {
    let is_about_format = matches!(
        pattern_kind,
        CompilerWarning::MissingAmpersand | CompilerWarning::FormatMismatch
    );
    if !is_about_format {
        return Some(pattern_kind);
    }

    // The text ends like `but argument 2 has type 'int'`.
    let argument_type = match text.rsplit_once("has type '") {
        Some((_, text_from_type_on)) => text_from_type_on,
        None => "",
    };
    // An `&` is no cure if the argument is already an address, or if the format wants a string.
    let is_pointer_or_array = argument_type.contains(['*', '[']);
    let expects_string = text.contains("'%s'");
    let would_ampersand_help = !is_pointer_or_array && !expects_string;
    if pattern_kind == CompilerWarning::MissingAmpersand && would_ampersand_help {
        return Some(CompilerWarning::MissingAmpersand);
    }

    let is_harmless = HARMLESS_ARGUMENT_TYPES
        .iter()
        .any(|harmless_type| argument_type.contains(harmless_type));
    if is_harmless {
        return None;
    }
    Some(CompilerWarning::FormatMismatch)
}
