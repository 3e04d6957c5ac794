//! Puts findings into words that a beginner understands.
//!
//! A *finding* is a source line at which a failing program goes wrong. Its *defect* is what is
//! wrong there. It may come from a compiler's warning, an exception or a memory checker.

use super::outcome::exception_text;
use super::shapes::shape_cause;
use super::wrong_output::{advice_sentence, role_sentence, values_sentence};
use crate::explain::{Defect, Finding};
use crate::languages::{CompilerWarning, Exception};
use crate::program::Program;
use crate::results::{FindingKind, WordedFinding};
use crate::text;

const MAX_VARIABLE_NAME_CHARS: usize = 40;
const MAX_SOURCE_LINE_CHARS: usize = 160;

/// Describes a finding in a student's program. Returns `None` if the finding's line is not in one
/// of the student's own files.
pub fn describe_finding(finding: &Finding, program: &Program) -> Option<WordedFinding> {
    let place = finding.place.as_ref()?;
    let (file, source_line) = program.name_and_code_at(place)?;
    let mut wording = describe_defect(&finding.defect, place.line);
    // The detail is a tool's message. The grader may have renamed a file for the build, so the
    // student's name for that file is put back.
    let mut detail = program.restore_file_name(&finding.detail);
    // Every student reads the message, so the values of a hidden case go into the detail.
    if let Defect::WrongOutput(wrong_output) = &finding.defect {
        let values = values_sentence(&wrong_output.values);
        if finding.is_public && !values.is_empty() {
            wording.message += &format!(" {values}");
        } else {
            detail = values;
        }
        let with_advice = format!("{} {}", wording.message, advice_sentence(wrong_output));
        wording.message = with_advice.trim_end().to_owned();
    }
    let input = finding.input.as_ref();
    Some(WordedFinding {
        kind: wording.kind,
        file,
        line: place.line,
        cell: program.cell_of_line(&place.file, place.line),
        message: wording.message,
        cause: wording.cause,
        line_text: text::one_line(source_line, MAX_SOURCE_LINE_CHARS),
        case_name: input.map(|found| found.case_name.clone()),
        is_on_shrunk_input: input.is_some_and(|found| found.is_shrunk),
        detail,
        // A finding is public if its detail reveals nothing of a case that is hidden from students.
        public: finding.is_public,
    })
}

/// The words for one defect.
struct Wording {
    kind: FindingKind,
    /// A phrase for the teacher, which completes a sentence such as "3 students ...".
    cause: String,
    /// A sentence for the student, which is shown under the faulty line.
    message: String,
}

impl Wording {
    fn new(kind: FindingKind, cause: &str, message: &str) -> Self {
        Self {
            kind,
            cause: cause.to_owned(),
            message: message.to_owned(),
        }
    }
}

/// Describes a defect that was found on the source line with the number `line`.
#[expect(clippy::too_many_lines, reason = "this is one flat table")]
fn describe_defect(defect: &Defect, line: usize) -> Wording {
    match defect {
        Defect::UnsetVariable {
            name,
            declared_on,
            is_array_or_struct,
        } => describe_unset_variable(name, *is_array_or_struct, *declared_on, line),
        Defect::Exception(exception) => describe_exception(*exception),
        Defect::Warning(warning) => describe_warning(*warning),
        Defect::UnsetMemory => Wording::new(
            FindingKind::Uninitialised,
            "read an unset variable",
            "This uses memory that has never been given a value.",
        ),
        Defect::BadIndex => Wording::new(
            FindingKind::OutOfBounds,
            "went outside an array",
            "This goes outside an array, a vector or a string; check the index and the size.",
        ),
        Defect::StrayPointer => Wording::new(
            FindingKind::OutOfBounds,
            "used a stray pointer",
            "This uses memory that is not the program's; check the pointer or the index.",
        ),
        Defect::NullPointer => Wording::new(
            FindingKind::NullPointer,
            "used a null pointer",
            "This follows a pointer that is null.",
        ),
        Defect::FreedMemory => Wording::new(
            FindingKind::FreedMemory,
            "used freed memory",
            "This uses memory that has been freed, or whose block has ended.",
        ),
        Defect::Overlap => Wording::new(
            FindingKind::OutOfBounds,
            "copied memory onto itself",
            "This copies between two places that overlap, which only `memmove` may do.",
        ),
        Defect::Overflow => Wording::new(
            FindingKind::Overflow,
            "overflowed an integer",
            "The result of this calculation does not fit its integer type.",
        ),
        Defect::DivisionByZero => Wording::new(
            FindingKind::DivisionByZero,
            "divided by zero",
            "This divides by zero.",
        ),
        Defect::MissingReturn => Wording::new(
            FindingKind::MissingReturn,
            "left out a return",
            "This function promises a value, and ends without returning one.",
        ),
        Defect::RunawayRecursion => Wording::new(
            FindingKind::StackOverflow,
            "recursed too deeply",
            "This call repeats until the stack is full; check the base case.",
        ),
        Defect::HugeLocals => Wording::new(
            FindingKind::StackOverflow,
            "filled the stack",
            "The local arrays here do not fit on the stack; check their sizes.",
        ),
        Defect::EndlessLoop => Wording::new(
            FindingKind::EndlessLoop,
            "looped without end",
            "This loop was still running long after it should have ended; check its condition, \
             and what changes it.",
        ),
        // One of several nested loops is endless, but it is not known which.
        Defect::EndlessNest => Wording::new(
            FindingKind::EndlessLoop,
            "looped without end",
            "The program was still here long after it should have ended; check this loop, and \
             any around it.",
        ),
        Defect::NeverFinishes => Wording::new(
            FindingKind::EndlessLoop,
            "finished no case in time",
            "The program was here when it was stopped; it finishes no case, so look for a loop \
             that goes on too long.",
        ),
        Defect::Slow => Wording::new(
            FindingKind::Warning,
            "ran out of time on larger inputs",
            "The program was still working here when it was stopped; the method may be too slow \
             for this input.",
        ),
        Defect::LastPause => Wording::new(
            FindingKind::Exception,
            "waited for a key at the end",
            "The program has printed its answer, and waits here for more input. There is none \
             when it is graded, so take this last pause out.",
        ),
        Defect::ReadingLoop => Wording::new(
            FindingKind::Exception,
            "went on reading after the input ended",
            "The loop around this line goes on reading after the input has ended; check when it \
             should stop.",
        ),
        Defect::WrongOutput(wrong_output) => Wording::new(
            FindingKind::WrongOutput,
            shape_cause(wrong_output.shape.kind()),
            role_sentence(wrong_output),
        ),
        Defect::Leak => Wording::new(
            FindingKind::Leak,
            "leaked memory",
            "The memory that is allocated here is never freed.",
        ),
    }
}

fn describe_unset_variable(
    name: &str,
    is_array_or_struct: bool,
    declaration_line: usize,
    reading_line: usize,
) -> Wording {
    let mut subject = format!("`{}`", text::one_line(name, MAX_VARIABLE_NAME_CHARS));
    if is_array_or_struct {
        subject = format!("Part of {subject}");
    }
    if declaration_line != reading_line {
        subject += &format!(", declared on line {declaration_line},");
    }

    let message = format!(
        "{subject} is read before it has been given a value, so it holds whatever was in memory."
    );
    Wording::new(
        FindingKind::Uninitialised,
        "read an unset variable",
        &message,
    )
}

fn describe_exception(exception: Exception) -> Wording {
    let reason = exception_text(exception);
    Wording {
        kind: FindingKind::Exception,
        cause: format!("stopped because {reason}"),
        message: format!("The program stopped here because {reason}."),
    }
}

fn describe_warning(warning: CompilerWarning) -> Wording {
    let (cause, message) = match warning {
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
            "This does not control the statements that it seems to; look for a stray `;` or \
             missing braces.",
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
    };
    Wording::new(FindingKind::Warning, cause, message)
}
