//! The column "what went wrong" in the table of marks. A cell has remarks in square brackets, and
//! then the main failure in a few words: "[late] [3 skipped] main.c:12: looped without end".
//!
//! A row is one submission with its mark. Its `facts` say what its programs did.

use super::breaches::breach_text;
use super::mistakes::mistake_names;
use super::phrases::score_or;
use crate::results::{FindingKind, MarkedRow, ProblemResult, Row};
use crate::text;
use crate::verdict::Verdict;

const MAX_FAILURE_CHARS: usize = 90;

pub fn remarks_text(row: &MarkedRow) -> String {
    let mut remarks = remarks_on_mark(row);
    remarks.extend(remarks_on_programs(row.facts));

    // The deciding problem is the problem that gave the submission its verdict.
    if let Some(result) = row.facts.deciding_problem() {
        // If there are several problems, the name of the problem is put first, as in "ex1: ...".
        let failure = result.label.prefix_message(&brief_failure(result));
        remarks.push(text::one_line(failure, MAX_FAILURE_CHARS));
    }
    remarks.join(" ")
}

/// Says how the teacher or lateness changed the mark that was computed from the cases.
fn remarks_on_mark(row: &MarkedRow) -> Vec<String> {
    let mark = &row.mark;
    // The word "none" stands in if no mark could be computed.
    let computed_text = score_or(mark.computed_score, "none");

    let mut remarks = Vec::new();
    if mark.awaits_marker {
        remarks.push(format!("[to mark by hand; computed {computed_text}]"));
    }
    if mark.teachers_score().is_some() {
        remarks.push(format!("[override; computed {computed_text}]"));
    }
    if mark.late_deduction > 0.0 {
        let deduction = text::format_number(mark.late_deduction);
        // An example is "[late; computed 8, less 2]", for a mark of 8 that lost 2 points.
        remarks.push(format!(
            "[late; computed {computed_text}, less {deduction}]"
        ));
    } else if row.lateness.is_late {
        remarks.push("[late]".to_owned());
    }
    if mark.adjustment() != 0.0 {
        remarks.push(format!(
            "[adjusted by {}]",
            text::format_number(mark.adjustment())
        ));
    }
    remarks
}

/// Says what was unusual about a submission's programs, or about how they were run.
fn remarks_on_programs(row: &Row) -> Vec<String> {
    let mut remarks = Vec::new();
    // A breach is a place where the source breaks a rule of the teacher's. Only the first is shown.
    if let Some(breach) = row.breaches().next() {
        remarks.push(format!("[{}]", breach_text(breach)));
    }

    let skipped_count = row.count_verdict(Verdict::Skip);
    if skipped_count > 0 {
        remarks.push(format!("[{skipped_count} skipped]"));
    }
    if row.is_nondeterministic() {
        remarks.push("[not deterministic]".to_owned());
    }

    // A program may have been graded on another edition, which is a variant of the usual problem.
    for result in &row.problems {
        if let Some(edition) = &result.program.edition {
            remarks.push(format!("[as {edition}]"));
        }
    }
    remarks
}

/// Gives the most useful thing that is known about a failure. That is the name of a known mistake,
/// or else the faulty source line, or else the first failed case.
fn brief_failure(result: &ProblemResult) -> String {
    let explanation = &result.explanation;
    if !explanation.mistakes.is_empty() {
        return mistake_names(explanation);
    }
    // A judge error (JE) is no fault of the program, so the program's lines and cases do not
    // matter.
    if result.verdict == Verdict::Je {
        return result.message.clone();
    }
    // A finding is a faulty source line. A mere warning is too uncertain to be given as the cause,
    // and the wrong text says more than the line that printed it.
    if let Some(finding) = explanation.findings.first()
        && !matches!(
            finding.kind,
            FindingKind::Warning | FindingKind::WrongOutput
        )
    {
        return format!(
            "{}{}: {}",
            finding.file,
            finding.place_in_file(),
            finding.cause
        );
    }

    let Some(failure) = &explanation.failure else {
        return result.message.clone();
    };
    let is_in_standard_output = failure.output_file_name.is_none() && !failure.differs_in_stderr;
    match &failure.difference {
        Some(difference) if is_in_standard_output => {
            format!(
                "{}, line {}: {}",
                failure.case_name, difference.line, difference.summary
            )
        }
        _ => format!("{}: {}", failure.case_name, result.message),
    }
}
