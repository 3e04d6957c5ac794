//! Findings in plain words, for one student and for the class.

use std::collections::BTreeMap;

use super::style::{STRONG, heading, indented, paint};
use super::wording::exception_text;
use crate::explain::{self, Defect};
use crate::languages::CompilerWarning;
use crate::program::Program;
use crate::results::{FindingKind, Results, WordedFinding};
use crate::text;

/// `None` unless its line is one of the student's.
pub fn finding_in_words(found: &explain::Finding, program: &Program) -> Option<WordedFinding> {
    let place = found.place.as_ref()?;
    let (file, source) = program.quote(place)?;
    let (kind, cause, message) = words(&found.defect, place.line);
    let (source, detail) = (
        text::one_line(source, 160),
        program.with_own_names(&found.detail),
    );
    Some(WordedFinding {
        kind,
        file,
        line: place.line,
        message,
        cause,
        source,
        detail,
        public: found.is_public,
    })
}

/// The kind, what its students did, and one sentence for a student.
fn words(defect: &Defect, line: usize) -> (FindingKind, String, String) {
    use FindingKind::*;
    let (kind, cause, message) = match defect {
        Defect::UnsetVariable {
            name,
            declared_on,
            has_parts,
        } => {
            let subject = format!(
                "{}`{}`",
                if *has_parts { "Part of " } else { "" },
                text::one_line(name, 40)
            );
            let origin = if *declared_on == line {
                String::new()
            } else {
                format!(", declared on line {declared_on},")
            };
            let message = format!(
                "{subject}{origin} is read before it has been given a value, so it holds whatever was in memory."
            );
            return (Uninitialised, "read an unset variable".to_owned(), message);
        }
        Defect::Exception(exception) => {
            let what = exception_text(*exception);
            return (
                Exception,
                format!("stopped because {what}"),
                format!("The program stopped here because {what}."),
            );
        }
        Defect::Warning(telling) => {
            let (cause, message) = warning_words(*telling);
            (Warning, cause, message)
        }
        Defect::UnsetMemory => (
            Uninitialised,
            "read an unset variable",
            "This uses memory that has never been given a value.",
        ),
        Defect::BadIndex => (
            OutOfBounds,
            "went outside an array",
            "This goes outside an array, a vector or a string; check the index and the size.",
        ),
        Defect::StrayPointer => (
            OutOfBounds,
            "used a stray pointer",
            "This uses memory that is not the program's; check the pointer or the index.",
        ),
        Defect::NullPointer => (
            NullPointer,
            "used a null pointer",
            "This follows a pointer that is null.",
        ),
        Defect::FreedMemory => (
            FreedMemory,
            "used freed memory",
            "This uses memory that has been freed, or whose block has ended.",
        ),
        Defect::Overlap => (
            OutOfBounds,
            "copied memory onto itself",
            "This copies between two places that overlap, which only `memmove` may do.",
        ),
        Defect::Overflow => (
            Overflow,
            "overflowed an integer",
            "The result of this calculation does not fit its integer type.",
        ),
        Defect::DivisionByZero => (DivisionByZero, "divided by zero", "This divides by zero."),
        Defect::MissingReturn => (
            MissingReturn,
            "left out a return",
            "This function promises a value, and ends without returning one.",
        ),
        Defect::RunawayRecursion => (
            StackOverflow,
            "recursed too deeply",
            "This call repeats until the stack is full; check the base case.",
        ),
        Defect::HugeLocals => (
            StackOverflow,
            "filled the stack",
            "The local arrays here do not fit on the stack; check their sizes.",
        ),
        Defect::EndlessLoop => (
            EndlessLoop,
            "looped without end",
            "This loop was still running long after it should have ended; check its condition, and what changes it.",
        ),
        Defect::EndlessNest => (
            EndlessLoop,
            "looped without end",
            "The program was still here long after it should have ended; check this loop, and any around it.",
        ),
        Defect::NeverFinishes => (
            EndlessLoop,
            "finished no case in time",
            "The program was here when it was stopped; it finishes no case, so look for a loop that goes on too long.",
        ),
        Defect::Slow => (
            Warning,
            "ran out of time on larger inputs",
            "The program was still working here when it was stopped; the method may be too slow for this input.",
        ),
        Defect::Leak => (
            Leak,
            "leaked memory",
            "The memory that is allocated here is never freed.",
        ),
    };
    (kind, cause.to_owned(), message.to_owned())
}

fn warning_words(telling: CompilerWarning) -> (&'static str, &'static str) {
    match telling {
        CompilerWarning::FormatMismatch => (
            "used a wrong format",
            "The format here does not match the arguments.",
        ),
        CompilerWarning::MissingAmpersand => (
            "left out an `&`",
            "This format needs an address; an `&` is probably missing.",
        ),
        CompilerWarning::AssignmentAsCondition => (
            "wrote `=` in a condition",
            "This condition assigns with `=`; comparing is `==`.",
        ),
        CompilerWarning::ChainedComparison => (
            "chained comparisons",
            "`a < b < c` compares true or false with `c`; write `a < b && b < c`.",
        ),
        CompilerWarning::MisleadingIndentation => (
            "misplaced a `;` or braces",
            "This does not control the statements that it seems to; look for a stray `;` or missing braces.",
        ),
        CompilerWarning::NoEffect => (
            "threw a value away",
            "A value is worked out here and then thrown away.",
        ),
        CompilerWarning::OrderOfEvaluation => (
            "changed a variable twice at once",
            "This changes a variable and uses it again, in an order that the language leaves open.",
        ),
        CompilerWarning::AddressOfLocal => (
            "returned a local's address",
            "This returns the address of a local variable, which ends with the function.",
        ),
        CompilerWarning::ComparedPointers => (
            "compared addresses",
            "This compares an address, and not the text or the character that is there.",
        ),
        CompilerWarning::NoReturn => (
            "left out a return",
            "This function may end without returning a value.",
        ),
    }
}

/// What a tool said of a hidden case is shown only if `reveals`.
pub fn findings_text(findings: &[WordedFinding], reveals: bool) -> String {
    let of_one = |own: &WordedFinding| {
        let place = paint(
            STRONG,
            text::one_line(format!("{}:{}", own.file, own.line), 120),
        );
        let detail =
            Some(&own.detail).filter(|detail| !detail.is_empty() && (own.public || reveals));
        format!(
            "  {place}\n{}{}",
            indented(&own.source),
            text::wrap(&own.message, 2)
        ) + &detail
            .map(|detail| text::wrap(&format!("({detail})"), 2))
            .unwrap_or_default()
    };
    match findings.iter().map(of_one).collect::<Vec<_>>() {
        all if all.is_empty() => String::new(),
        all => heading("Where it went wrong") + &all.join("\n"),
    }
}

/// The class by each failing program's likeliest cause, the commonest first.
pub fn causes_text(results: &Results) -> String {
    let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for row in &results.rows {
        for finding in row
            .problems
            .iter()
            .filter_map(|result| result.explanation.findings.first())
        {
            groups
                .entry(&finding.cause)
                .or_default()
                .push(text::one_line(&row.owner.id, 40));
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.iter_mut().for_each(|(_, ids)| ids.dedup());
    groups.sort_by_key(|(_, ids)| std::cmp::Reverse(ids.len()));
    let line = |(cause, ids): (&str, Vec<String>)| {
        text::wrap(
            &format!(
                "{} {cause}: {}",
                text::count(ids.len(), "student"),
                text::list(&ids)
            ),
            0,
        )
    };
    groups.into_iter().map(line).collect()
}
